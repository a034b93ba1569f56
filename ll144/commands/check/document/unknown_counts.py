"""Finds the number of people of unknown category in prose.

A number counts only if the words tie it to those people. One that is missed is "not found".
"""

import re
from collections.abc import Iterator, Sequence

from ll144 import eeo1
from ll144.commands.check.document.model import Passage
from ll144.commands.check.document.statements import DATE, sentences
from ll144.commands.check.document.terms import UNKNOWN_WORDS

_COUNT = re.compile(
    r"(?<![\w.,§/-])(?<!Law )(?<!Table )(?<!§ )(?<!page )(\d{1,3}(?:,\d{3})+|\d+)"
    r"(?![\w/-]|[.,]\d| ?%| percent| RCNY| (?:categor|employer|job|position|month|group))"
)
_SEX, _RACE = re.compile(r"(?i)\b(sex|gender)"), re.compile(r"(?i)\b(race|racial|ethnic)")
_PEOPLE = r"\b(?:applica\w+|candidates?|individuals?|people|persons?|records?|employees?)\b"
_TRAIT = r"(?:sex|gender|race|ethnicity|both)"
_LIST = re.compile(rf"(?i){_TRAIT}(?:(?:[ ,/]|\band\b|\bor\b|\btheir\b)+{_TRAIT})*")
_BY_TABLE = re.compile(r"(?i)(\d+(?:,\d{3})*) \(((?:sex|gender|race|ethnicity)[a-z /]*)\)")
"""As in "Unknown: 41 (sex), 19 (race/ethnicity)"."""
_ASIDE = re.compile(r"\([^()]*\)|, (or )?[\d.]+ ?%[^,]*,|,(?= (who|whose|for whom)\b)")
_TURN = re.compile(
    r"(?i)[;,]|\b(and|but|while|after|before|once|except|other than|apart|aside|less|minus|net"
    r"|plus|those|some|any|none|no|of (whom|which)|known|remain\w*|leav\w+|left with|final"
    r"|includ(es?|ing)|exclud(es?|ing)|(remov|omitt|dropp|ignor|discard|sett|filter|count)ing)\b"
)
"""Words after which a sentence speaks of other people."""
_LEAVES_OUT = re.compile(
    r"(?i)\b(after|once|without|except|net of|other than|not counting|excl(uding|\.)|removing)"
)
_LEADS_TO_COUNT = re.compile(
    r"(?i)([:=(–—-]|\b(for|by|in|is|are|was|were|total\w*( of)?|number\w*|c[oa]mes? to"
    rf"|amount\w* to|ma[kd]e up|categor\w+|{_TRAIT})|^)\W*$"
)
_BOUND = re.compile(r"(?i)(than|at (least|most)|up to|over|under|[<>≤≥]) ?$")
_ELLIPSIS = re.compile(
    rf"(?i)(?:[\W\d]|{_PEOPLE}|\b(?:{_TRAIT}|for|by|of|on|their|a|further|another|others?|and)\b)*"
)
_NOBODY = re.compile(rf"(?i)^(there (were|are|was) )?no (\w+ )?(?={_PEOPLE}|one\b)")
_TREATMENT = re.compile(
    r"(?i)\b(includ|exclud|remov|omit|drop|count|used|left|appear|shown|analy[sz]ed|impute|infer"
    r"|reject|penali|assign|treat|tables?\b|calculat|unless|because|if\b)"
)


def unknown_counts(passage: Passage) -> Iterator[tuple[str, str, str]]:
    """Each count of people of unknown category, with its table and its sentence."""
    for sentence in sentences(passage):
        text = DATE.sub("", sentence)
        if not UNKNOWN_WORDS.search(text) or re.match(r"(?i)of (them|these|those)", text):
            continue
        about = _SEX.search(text) or _RACE.search(text) or re.search("(?i)unknown|demograph", text)
        if not about:
            continue
        if re.match(r"(?i)unknown: ", text) and (listed := _BY_TABLE.findall(text)):
            for count, name in listed:
                has_sex, has_race = _SEX.search(name), _RACE.search(name)
                kind = "intersectional" if has_sex and has_race else "sex" if has_sex else "race"
                yield eeo1.UNKNOWN if " or " in name else kind, count, sentence
            continue
        # "980 of the 7,595" counts 980, and so does "Of the 7,595, 980".
        text = re.sub(r"(?i)\b(out )?of (the |all |a total of )?\d[\d,]*\d(?! ?%)", _whole, text)
        text = re.sub(r"(?i)\b(in|of|for|during|from|to) 20[12]\d\b(?! [a-z]+s\b)", "", text)
        # "No one of unknown sex was counted" does not say that there was no one.
        if not _COUNT.search(text) and not _TREATMENT.search(text):
            text = _NOBODY.sub("0 ", text)
        counts = _COUNT.findall(text)
        clauses = re.split(r"(?=[;(]|(?: (?:and|while|but) |, )\D*\d)", text)
        clauses = _each_with_a_count(clauses) if len(counts) > 1 else [text]
        follows = False
        for clause in clauses:
            own = list(_COUNT.finditer(clause))
            sex, race = _SEX.search(clause), _RACE.search(clause)
            if len(own) != 1 or (re.search(r"(?i)\b(both|neither)\b", clause) and len(counts) > 2):
                continue
            # "Sex is unknown for 12, and race for 40."
            is_short = follows and bool(sex) != bool(race) and _ELLIPSIS.fullmatch(clause)
            if is_short or _is_tied(own[0]):
                follows = True
                table = eeo1.UNKNOWN if bool(sex) == bool(race) else "sex" if sex else "race"
                yield table, own[0][0], sentence


def _is_tied(count: re.Match[str]) -> bool:
    """Whether the people counted are the ones that the clause calls unknown."""
    before, after = count.string[: count.start()], count.string[count.end() :]
    if _BOUND.search(before):
        return False
    if word := UNKNOWN_WORDS.search(after):
        gap = _plain(after[: word.start()])
        is_direct = len(re.findall(f"(?i){_PEOPLE}", gap)) < 2 and "(" not in gap
        if is_direct and not _TURN.search(gap):
            return True
    if words := list(UNKNOWN_WORDS.finditer(before)):
        gap = _plain(before[words[-1].end() :])
        is_rest = (
            (_LEAVES_OUT.search(before[: words[-1].start()]) and "(" not in gap)
            or re.match(r"(?i)\W*(\w+ )?(remain|(were|are) (left$|analy))", after)
            or re.search(r"(?i)\b(sample|resulting)\b", gap)
        )
        return not is_rest and not _TURN.search(gap) and bool(_LEADS_TO_COUNT.search(gap))
    return False


def _plain(text: str) -> str:
    return _LIST.sub("sex", _ASIDE.sub("", text))


def _whole(found: re.Match[str]) -> str:
    """Drop the size of the whole sample, but not the count in "a total of 980"."""
    is_count = re.search(
        r"(?i)(total|number|count|sex|gender|race|ethnicity) $", found.string[: found.start()]
    )
    return found[0] if is_count else ""


def _each_with_a_count(clauses: Sequence[str]) -> list[str]:
    joined = [""]
    for clause in clauses:
        if _COUNT.search(joined[-1]) and _COUNT.search(clause):
            joined.append("")
        joined[-1] += clause
    return joined
