"""Reads the terms that a clause states: its floor, period, groups and deadlines.

It serves both the review of a whole contract and the check of a quoted clause against the terms.
A number counts only by what the words around it say that it is a number of.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ll144.months import MONTHS
from ll144.results.contract import TermValue
from ll144.warranty.contract.numbers import COUNT, Share, counts, shares
from ll144.warranty.contract.sentences import has, lowered, one_line, pattern, sentences


class Stated(NamedTuple):
    """One term as a clause states it."""

    key: str
    """A key of `[warranty]`, or "months" for the period's length, or a kind of caution."""
    value: TermValue
    words: str
    is_aside: bool = False
    """Whether it stands only in a condition, an aim or a rule's name, and yields to any other."""


RATIO = (
    r"impact ratios?|(?:adverse|disparate)[- ]impact|(?-i:\bAIR\b)|four[- ]fifths|4/5(?:ths?)? rule"
    r"|(?:selection|scoring|pass(?:ing|-through)?|advancement|recommendation|shortlisting) "
    r"(?:rates?|ratios?)|(?:parity|fairness|disparity) (?:ratio|threshold|floor|standard|metric)"
    r"|rates? (?:of|for) the (?:most|highest|group)|highest rate|most[- ](?:selected|favou?red)"
)
"""Words that only a clause about impact ratios uses."""
_ABOUT_RATIO = pattern(rf"{RATIO}|\bratios?\b|\bfloor\b|\bthreshold\b|\bselected\b")
_MONEY = r"fees?|charges|credits?|refunds?|price|amounts?|invoices?|interest|discount|costs?|pay\w*"
_ABOUT_OTHER = pattern(
    rf"\b(?:{_MONEY}|uptime|availab\w+|accura\w+|confidence|significance|p-value|alpha|power"
    r"|correlation|coefficient|reliability|precision|recall|AUC|score|cut-?off|completion"
    r"|response rate|self-identif\w+|liability|CI)\b|\bp ?[<≤=]"
)
_OF_RATE = pattern(
    r"^[\])]*(?: \([^)]{1,30}\))? (?:of|times) (?:that|the (?:[\w-]+ ){0,3}(?:rate|group))\b"
)
_PREPOSITION = (
    r"(?:as|at|in|for|with|within|without|on|upon|from|by|per|across|among|under|over|before|after"
    r"|during|throughout|regardless|irrespective|whatever|whether|using|based|given)"
)
_OF_OTHER = pattern(
    r"^[\])]*(?: \([^)]{1,30}\))? ?(?:(?P<of>of|off) (?!(?:the )?(?:[\w-]+ ){0,3}ratio)"
    rf"|(?:(?!(?:and|or|if|then|when|where|{_PREPOSITION}) )[\w-]+ )?"
    rf"(?:{_MONEY}|uptime|availab\w+|accura\w+|confiden\w+|level|significance|CIs?|C\.I|interval"
    r"|(?:one|two)-(?:sided|tailed)|(?:lower|upper) (?:bound|limit))\b)"
)
_OF_COUNTED = pattern(
    rf"^(?:(?!{_PREPOSITION} )[\w'-]+ ){{0,3}}(?:{_MONEY}|applica\w+|candidates|people|persons"
    r"|individuals|employees|respon\w+|records|rows|data|time|total|sample|pool|population|cases"
    r"|jobs?|requisitions|groups|categories|periods|months|quarters)\b(?!'|[^,;.]{0,20}\brate)"
)
"""What a share may be a share of, other than the rate that it is compared with."""
_FINITE = r"\b(?:shall|will|must|may|should|is|are|be|remains?|falls?|stays?|equals?|exceeds?)\b"
_SUBORDINATE = r"\b(?:that|if|when|where|whose|which|while|unless|but|then)\b"
_MODIFIER = pattern(rf"^ ?(?:(?:\w+ly |\w+(?:ed|ing) ){{0,2}}{_PREPOSITION}\b|(?:in|ex)cluding)")
_LESSER_TIER = pattern(
    r"^[^.;\d]{0,70}\b(?:material|incurable|serious|terminat|suspend|refund|credit)"
)
_WARNING_TIER = pattern(
    r"^\)? (?:(?!breach|and |or )[\w-]+ ){0,2}(?:triggers?|prompts?|requires?|calls? for) "
    r"(?:(?!breach)[\w-]+ ){0,2}(?:review|warning|alert|meeting|investigation)\b(?![^.;]*breach)"
)
_SHORTFALL = pattern(
    r"(?<!\bno )\bratios? (?:(?:of|that is|that falls|falling) )?"
    r"(?:below|under|(?:less|lower) than) $"
)
_RULE = r"[”\"’]?[- ](?:rule|test|standard|guideline)"
_NOT_A_SHARE = pattern(
    r"(?:\b(?:sections?|clauses?|articles?|paragraphs?|version|schedule|exhibit|on|dated)|[§$€£])"
    r" ?$|\b(?:not|rather than|instead of|in place of|in lieu of|replac\w+|raised from) (?:the )?$"
)
_AT_LEAST_AFTER = pattern(r"^\)? or (?:better|more|higher|greater|above)")
_COMPARED = pattern(
    r"(?:than|least|below|under|above|exceeds?|minimum(?: of)?|beneath|[≥>=]) ?[\[(]?$"
)
_GAP_BEFORE = pattern(
    r"(?:within|(?:differ|vary|trail|lower|below)\w*\b[^.;]{0,90}\bby more than) $"
)
_GAP_AFTER = pattern(r"^\)?(?: \([^)]{1,30}\))? (?:lower|below|less)\b")
_ASIDE = pattern(r"\b(?:if|where|when|should|in the event|target|goal|aims?|aspir\w+|strive)\b")
_FLOOR_NAME = re.compile(
    rf"(?i:{RATIO}|\bratio)[^.;]{{0,160}}?(?:than|least|below|under|above|exceeds?|meets?) the "
    r"([A-Z][a-z]+(?: [A-Z][a-z]+){0,3})"
)
"""The contract's own name for the floor, which it defines elsewhere."""
_EXAMPLE = pattern(r"\b(?:for example|by way of (?:example|illustration)|for illustration)\b")


def read_clause(text: str, warranty: str = "") -> list[Stated]:
    """Every term that `text` states, in its order. `warranty` is the clause that it serves."""
    names = _floor_names(warranty) | _floor_names(text)
    found: list[Stated] = []
    for sentence in sentences(one_line(text)):
        sentence = _EXAMPLE.split(sentence)[0]
        is_defined = any(
            has(sentence, rf"{name}[”\"]?(?: means| shall| is|:| \|)") for name in names
        )
        floors = list(_floors(sentence, "ratio " * is_defined))
        found += [*floors, *_periods(sentence, bool(floors)), *_dates(sentence, bool(floors))]
        found += [*_groups(sentence), *_conditions(sentence), *_deadlines(sentence)]
    return list(_with_tiers_placed(found))


@lru_cache(maxsize=2)  # The same warranty is given with every passage that serves it.
def _floor_names(text: str) -> frozenset[str]:
    return frozenset(_FLOOR_NAME.findall(one_line(text)))


def _with_tiers_placed(found: list[Stated]) -> Iterator[Stated]:
    """A ratio that opens a remedy is the floor, unless a higher one is promised."""
    promised = [
        one for one in found if one.key == "floor" and (not one.is_aside or has(one.words, _RULE))
    ]
    for one in found:
        if one.key != "tier":
            yield one
        elif all(number(other) <= number(one) for other in promised):
            yield one._replace(key="floor")


def number(stated: Stated) -> float:
    assert isinstance(stated.value, int | float)
    return stated.value


def firmest(stated: list[Stated], key: str) -> list[Stated]:
    """The statements of `key`, less any asides if it is also stated outright."""
    own = [one for one in stated if one.key == key]
    return [one for one in own if not one.is_aside] or own


def _around(sentence: str, start: int, end: int, before: int = 4, after: int = 0) -> str:
    """The words from `start` to `end`, with a few of their neighbors."""
    lead = re.search(rf"(?:[^ ,;:]+ ){{0,{before}}}[^ ]*$", sentence[max(0, start - 80) : start])
    tail = re.match(rf"[^ ,;.]*(?: \([^)]{{1,30}}\))?(?: [^ ,;.]+){{0,{after}}}", sentence[end:])
    assert lead
    assert tail
    return f"{lead[0]}{sentence[start:end]}{tail[0]}"


def _last(words: re.Pattern[str], text: str) -> int:
    return max((match.end() for match in words.finditer(text)), default=-1)


def _floors(sentence: str, subject: str) -> Iterator[Stated]:
    previous: tuple[Share, Stated | None] | None = None
    every = list(shares(sentence))
    is_alone = len({share.value for share in every}) == 1
    for share in every:
        before = subject + sentence[max(0, share.start - 400) : share.start]
        after = sentence[share.end : share.end + 200]
        is_enclosed = previous and sentence[previous[0].end : share.start].strip() == "("
        if previous and is_enclosed and not _OF_OTHER.match(after.partition(")")[0]):
            # The same number again in digits, which is a floor only if the words were.
            first = previous[1]
            if first and Fraction(1, 2) <= share.value < 1:
                yield first._replace(value=round(float(share.value), 4))
            continue
        found = None
        if re.search(r"(?i)\w quarters$", sentence[share.start : share.end]):
            continue  # Periods: the fraction has a hyphen.
        if value := _floor(share.value, before, after, is_alone):
            is_name = has(after, f"^{_RULE}")
            words = _around(sentence, share.start, share.end, after=int(is_name))
            is_aside = is_name or bool(_ASIDE.search(before.rpartition(";")[2]))
            rest = re.sub(r"^ \([^)]{1,30}\)", "", after)
            is_shortfall = _SHORTFALL.search(before)
            is_aside = is_aside or bool(is_shortfall and _WARNING_TIER.match(rest))
            key = "tier" if is_shortfall and _LESSER_TIER.match(rest) else "floor"
            yield (found := Stated(key, round(float(value), 4), words, is_aside))
        previous = share, found


def _is_modifier(head: str, follows_ratio: bool) -> bool:
    """Whether the word that comes after `head` only qualifies, and opens no statement of its own.

    `head` starts where the ratio was last named, or else with the sentence.
    """
    # Until the ratio has its verb, an "and" joins only its qualifiers.
    joins = "" if follows_ratio and not has(head, rf"{_FINITE}|\d") else r"|\b(?:and|or)\b"
    *earlier, phrase = pattern(rf"[,;:(]|{_SUBORDINATE}{joins}").split(head)
    if has(phrase, r"\b(?:shall|will|must|may|who) $"):
        return False
    return (follows_ratio and not earlier) or bool(_MODIFIER.match(phrase))


def _other_subject(before: str, ratio: int, is_only_comparison: bool) -> int:
    """Where the last thing other than the ratio ends that the next number may be a number of."""
    last = -1
    for match in _ABOUT_OTHER.finditer(before):
        head, tail = before[max(ratio, 0) : match.start()], before[match.end() :]
        if match.end() <= ratio:
            is_subject = True
        elif ratio >= 0 and not has(head, _FINITE) and has(tail, rf"^[^,;()]*[,)] {_FINITE}"):
            is_subject = False  # It is set off between the ratio and the ratio's verb.
        elif not _is_modifier(head, ratio >= 0):
            is_subject = True
        else:
            # "At a score of 70%" has its own number. "A ratio for each score band of at least
            # 0.85" may not, and a doubt is worth a question.
            takes_number = not has(re.split(_SUBORDINATE, tail)[0], rf"[,)]|{_FINITE}")
            is_in_doubt = is_only_comparison and ratio >= 0 and not has(head, r"\bwith (?:\w+ )*$")
            is_subject = takes_number and not (
                is_in_doubt and has(match[0], "score|cut|avail|self")
            )
        last = match.end() if is_subject else last
    return last


def _floor(value: Fraction, before: str, after: str, is_alone: bool) -> Fraction | None:
    """`is_alone` says that the sentence has no other share."""
    if _NOT_A_SHARE.search(before[-40:]):
        return None
    is_compared = bool(_COMPARED.search(before) or _AT_LEAST_AFTER.match(after))
    ratio, named = _last(_ABOUT_RATIO, before), _last(_ABOUT_OTHER, before)
    # In "significance threshold" or "availability floor", the first word says what it is.
    if named >= 0 and before[named:ratio].lower() in (" threshold", " floor", " ratio"):
        ratio = _last(_ABOUT_RATIO, before[:named])
    other = _other_subject(before, ratio, is_alone and is_compared)
    of_rate, of_other = _OF_RATE.match(after), _OF_OTHER.match(after)
    if 0 < value < Fraction(1, 2):
        is_gap = _GAP_AFTER.match(after) or (
            _GAP_BEFORE.search(before) and (of_rate or not of_other)
        )
        in_points = "point" in after[:20].lower()
        return 1 - value if is_gap and ratio > other and not in_points else None
    if not 0 < value < 1:
        return None
    if of_other and not of_rate:
        # "85 percent of parity" is a share of nothing that is counted or paid.
        is_unplaced = of_other["of"] and not _OF_COUNTED.match(after[of_other.end() :])
        is_extent = has(before, r"\b(?:in|for|across) (?:at least|(?:\w+ )?(?:more|less) than) $")
        return value if is_unplaced and is_compared and ratio > other and not is_extent else None
    is_named_next = _ABOUT_RATIO.search(after[:40]) and (other < 0 or len(before) - other > 40)
    is_bare = other < 0 and (is_compared or re.match(r"(?i)[- ]rule", after))
    return value if of_rate or ratio > other or is_named_next or is_bare else None


_LENGTHS = {"week": 0.25, "month": 1, "q": 3, "half": 6, "year": 12, "annu": 12}
_KIND = (
    r"(?:(?:calendar|fiscal|contract|full|complete|single|given|subscription|such|billing|reporting"
    r"|audit|measurement|service|license|financial|successive|subsequent|individual"
    r"|and every) ){0,2}"
)
_UNIT = r"(?:half[- ]year|week|month|quarter|year)"
_PERIOD = pattern(
    rf"(?P<row>{COUNT})(?: or more)? (?:consecutive|successive) {_KIND}"
    rf"(?P<row_unit>{_UNIT}|(?:\w+ )?period)(?:s|ly periods)\b"
    rf"|(?P<run>{COUNT}) {_KIND}(?P<run_unit>{_UNIT})s (?:in a row|running)"
    rf"|(?:each|every|any|rolling|trailing|preceding|prior|means an?) (?:(?:rolling|trailing) )?"
    rf"(?:period of )?(?P<count>{COUNT})[- ](?:consecutive )?(?:calendar )?"
    rf"(?P<count_unit>{_UNIT}|day)s?\b"
    rf"|\b(?:each|every|any|per|by|(?:quarter|month)[- ](?:by|to)|means(?: an?| the)?"
    rf"|(?:for|in|over|during) a|period[:| ]+)[- ]?"
    rf"{_KIND}(?P<unit>{_UNIT})\b(?: of (?:each|every|the) {_KIND}year)?"
    rf"|\b(?:all|(?:each|any) of the)(?: {COUNT})? {_KIND}(?P<units>{_UNIT})s\b"
    r"|\b(?:each|any) of (?P<numbered>Q)1\b"
    r"|\b(?P<adverb>(?:semi|bi)-?annual|half-yearly|weekly|monthly|quarterly|yearly"
    r"|annual)(?:ly)?\b"
)
_MEASURING = pattern(
    r"\b(?:measur|calculat|comput|test|assess|evaluat|determin)\w*|\b(?:review|reporting) period"
)
_OTHER_DUTY = rf"{_MONEY}|report\w*|deliver\w*|meet(?:ings?)|bill\w*|renew\w*|uptime|availab\w+"
_OTHER_DUTY += (
    r"|subscription|audit(?:s|ed)?|summary|send|furnish|retrain\w*|liability|penetration|security"
)
_OTHER_BEFORE = pattern(rf"\b(?:{_OTHER_DUTY})\b(?! period)")
_OTHER_AFTER = pattern(rf"^ (?:(?!in |for |of )[\w-]+ ){{0,2}}(?:{_OTHER_DUTY})\b")
_REMEDY = pattern(r"\b(?:terminat|refund|credit|suspend)")
_MAY_TEST = r"\bmay (?:test|audit|request)\b"
_SIDE_DUTY = pattern(
    r"\b(?:will|shall|must|agrees to) (?:also |\w+ly )?(?:report|deliver|send|provide|monitor|track"
    rf"|be (?:reported|monitored|tracked))\b|\b(?:monitors|tracks)\b|{_MAY_TEST}"
)
_THE_WARRANTY = pattern(
    r"\b(?:it|this|these|they|them|same|complian\w+|conform\w+|warrant\w+|breach|periods?|bias"
    r"|tool|software|services?|system|model|results?|outcomes?|rates?|performance|foregoing"
    r"|section|clause|standard|requirement|commitment|obligation|metric|test|fairness|parity"
    r"|groups?|categor\w+|figures?|numbers?|selections?|candidates|applica\w+|impact|disparit\w+"
    r"|product|platform|solution|minimum|above|both|each|such)\b"
)
_MEASURED = pattern(
    r"\b(?:shall|will|must|to) (?:measure|calculate|compute|test|assess|evaluate|determine) "
    r"(?P<object>(?:its|the|their|all|an?) .*)|^(?P<subject>[^,]*?) (?:is|are|(?:shall|will) be) "
    r"(?:measured|calculated|computed|tested|assessed|evaluated|determined)"
)
_IN_EACH = pattern(r"\b(?:in|at|for|by|on) (?:(?P<each>each|every|any|all)|the|its|\w+'s) $")
_FINDINGS = pattern(r"^ (?:[\w-]+ ){0,2}(?:audit|report|summar|bill\w* (?:period|cycle))")


def _is_of_other_duty(match: re.Match[str], has_floor: bool, is_about_ratio: bool) -> bool:
    """Whether the period is how often something else is done, such as paying or reporting."""
    sentence = match.string
    before = sentence[max(0, match.start() - 300) : match.start()].rpartition(";")[2]
    after = sentence[match.end() :]
    if match["adverb"] and _OTHER_AFTER.match(after):
        # A floor that holds "in each quarterly audit" holds in each quarter. "The annual audit"
        # is only the one that the law requires.
        lead = _IN_EACH.search(before) if has_floor and _FINDINGS.match(after) else None
        if not lead or not (lead["each"] or match["adverb"].lower() not in ("annual", "yearly")):
            return True
    if not is_about_ratio:
        if has(before, _MAY_TEST):
            return True
        measured = _MEASURED.search(before)
        thing = measured and (measured["object"] or measured["subject"])
        return bool(_OTHER_BEFORE.search(before) or (thing and not _THE_WARRANTY.search(thing)))
    # "Report the ratio monthly" is about reports, though the ratio is named last.
    if (duty := _last(_SIDE_DUTY, before)) >= 0 and not _MEASURING.search(before[duty:]):
        rest = before[duty:] + match[0] + re.split(r"(?i);|\band\b", after)[0]
        if has_floor and any(shares(rest)):
            return False
        if not (has_floor and any(shares(after.partition(";")[0]))):
            return True
    own = max(_last(_MEASURING, before), _last(_ABOUT_RATIO, before))
    return any(
        not has_floor or not _is_modifier(before[max(own, 0) : other.start()], own >= 0)
        for other in _OTHER_BEFORE.finditer(before, max(own, 0))
    )


def _periods(sentence: str, has_floor: bool) -> Iterator[Stated]:
    is_about_ratio = has_floor or bool(_ABOUT_RATIO.search(sentence))
    if not (is_about_ratio or _MEASURING.search(sentence) or "breach" in sentence.lower()):
        return
    for match in _PERIOD.finditer(sentence):
        if _is_of_other_duty(match, has_floor, is_about_ratio):
            continue
        before = sentence[max(0, match.start() - 300) : match.start()]
        names = ("row_unit", "run_unit", "count_unit", "unit", "units", "numbered", "adverb")
        unit = next(filter(None, match.group(*names)))
        unit = re.sub(r"(?:semi|bi)-?annual|half.*", "half", lowered(unit))
        months = next((n for name, n in _LENGTHS.items() if unit.startswith(name)), None)
        is_remedy = bool(_REMEDY.search(sentence))
        if row := match["row"] or match["run"]:
            if re.search(r"(?i)(?:period of|any|trailing|rolling) $", before) and unit == "month":
                yield from (Stated("months", n, match[0]) for n in counts(row))
                continue
            # A run that only opens a remedy does not define the breach.
            if not is_remedy or re.search(r"(?i)\b(?:only if|breach (?:occurs|means))", sentence):
                yield from (Stated("periods_in_a_row", n, match[0]) for n in counts(row))
        if match["count"]:
            for n in counts(match["count"]):
                length = n * months if months else round(n / 30.4) or 0.25
                yield Stated("months", length, match[0], not has_floor)
        elif months and (is_about_ratio or _MEASURING.search(sentence) or row):
            yield Stated("months", months, match[0].strip(), not has_floor or is_remedy)
        if re.search(r"(?i)rolling|trailing|preceding", match[0]):
            yield Stated("rolling", True, match[0])
        if re.search(r"(?i)fiscal|financial|contract|subscription|billing|license", match[0]):
            yield Stated("own_year", True, match[0])


_MONTH = "|".join(MONTHS)
_DAY = rf"(?:(?:{_MONTH}) \d\d?,? \d{{4}}|\d\d? (?:{_MONTH}),? \d{{4}}|\d{{4}}-\d\d-\d\d)"
_DATES = pattern(
    rf"({_DAY}),? (?:to|through|until|and(?: ending(?: on)?)?|[-–]) ({_DAY})"
    r"|(?:in|during|for|over) (?:the )?calendar year (20\d\d)\b"
)


def _day(text: str) -> date:
    if not (month := re.search(_MONTH, lowered(text))):
        return date.fromisoformat(text)
    day, year = map(int, re.findall(r"\d+", text))
    return date(year, MONTHS.index(month[0]) + 1, day)


def _dates(sentence: str, has_floor: bool) -> Iterator[Stated]:
    if not has_floor and not re.search(r"(?i)(?:warranty|measurement|test\w*) period", sentence):
        return
    for match in _DATES.finditer(sentence):
        with suppress(ValueError):
            year = match[3]
            start, end = _day(match[1] or f"{year}-01-01"), _day(match[2] or f"{year}-12-31")
            if start <= end:
                yield from (Stated("start", start, match[0]), Stated("end", end, match[0]))


_GROUPS = {
    "sex": r"\bsex(?:es)?\b(?! ?ual)|\bgenders?\b(?! identity| expression)|\bwomen\b|\bfemale",
    "race": r"\brac(?:es?|ial)\b|\bethnic",
    "intersectional": r"\bintersection|\bcombinations? (?:of (?:sex|gender|race|the)|thereof)",
    "age": r"\bage\b|\baged? (?:40|forty)",
    "disability": r"\bdisabilit|\bdisabled\b",
    "veteran status": r"\bveteran",
    "religion": r"\breligio|\bcreed\b",
    "national origin": r"\bnational origin",
    "sexual orientation": r"\bsexual orientation",
    "gender identity": r"\bgender identity",
    "pregnancy": r"\bpregnan",
}
_EXCEPTED = pattern(
    r"\b(?:(?:but|and) not|other than|exclud\w+|except(?: for)?|not (?:apply to|cover|include"
    r"|extend to))\b[^;)]*"
)
_LAWS_CATEGORIES = pattern(r"EEO-1|categories (?:\w+ ){1,4}(?:Local Law 144|§ ?5-30)")


def _groups(sentence: str) -> Iterator[Stated]:
    # Blanked, not cut, so that places in it are still places in the sentence.
    covered = _EXCEPTED.sub(lambda match: " " * len(match[0]), sentence)
    found = {name: m for name, words in _GROUPS.items() if (m := pattern(words).search(covered))}
    if found:
        start, end = min(m.start() for m in found.values()), max(m.end() for m in found.values())
        yield Stated("groups", tuple(found), _around(sentence, start, end, 1))
    elif match := _LAWS_CATEGORIES.search(covered):
        yield Stated("groups", ("sex", "race", "intersectional"), match[0], is_aside=True)


_PEOPLE = r"(?:\w+ )?(?:applicants|candidates|people|persons|individuals|members|applications)"
_SIZE = pattern(
    rf"(?:at least|(?:fewer|less) than|minimum of|under) (?P<least>{COUNT}) {_PEOPLE}"
    rf"|(?P<more>{COUNT}) (?:or more {_PEOPLE}|{_PEOPLE} or more)"
    rf"|more than (?P<over>{COUNT}) {_PEOPLE}|(?P<fewer>{COUNT}) or fewer {_PEOPLE}"
    rf"|minimum (?:group|sample) size[”\"]?(?: means| of| is|[:| ]+) ?(?P<named>{COUNT})"
)
_SIGNIFICANT = pattern(
    r"statistical(?:ly)? significan\w+|significant at|standard deviations|\bp ?[<≤] ?0?\.\d+"
)
_REGARDLESS = pattern(
    r"(?:whether or not|regardless|irrespective|without regard|need not|even if|not be required"
    r"|no (?:showing|test|finding))\b[^.;]{0,70}$"
)
_CONDITIONS = {
    "names_published_audit": pattern(
        r"(?:as (?:shown|reported|stated|published|measured|set out) (?:in|by)|determined (?:\w+ )?"
        r"(?:by|from)|by reference to|reported in) [^.;]{0,50}(?:published|most recent"
        r"|latest|annual)"
        r" (?:\w+ ){0,2}audit"
    ),
    "qualified": pattern(
        r"qualified (?:applicants|candidates|(?:\w+ )?pool)|(?:who|that) meet [^.;,]{0,40}"
        r"(?:qualifications|requirements)|(?:labor market|talent pool)"
    ),
    "segments": pattern(
        r"(?:each|per|any|by) (?:job (?:famil\w+|categor\w+|group|title)|requisition|location"
        r"|business unit)"
    ),
    "small_share": pattern(rf"less than [^.;]{{0,20}}(?:%|percent)\)? of (?:the |all )?{_PEOPLE}"),
}


def _conditions(sentence: str) -> Iterator[Stated]:
    for match in _SIZE.finditer(sentence):
        assert match.lastgroup
        for n in counts(match[match.lastgroup]):
            if size := n + (match.lastgroup in ("over", "fewer")):
                yield Stated("minimum_size", size, match[0])
    if found := _SIGNIFICANT.search(sentence):
        waived = _REGARDLESS.search(sentence[: found.start()]) or re.match(
            r"(?i) (?:is|shall|will) not (?:be )?(?:required|needed)", sentence[found.end() :]
        )
        yield Stated("needs_significance", not waived, _around(sentence, *found.span(), 7))
    for key, words in _CONDITIONS.items():
        if found := words.search(sentence):
            yield Stated(key, True, found[0])


_DAYS = pattern(
    rf"(?P<count>{COUNT})[- ](?:(?P<business>business|working)[- ]|calendar[- ])?"
    r"(?P<unit>day|week)s?\b"
)
_DUTIES = {
    "cure": pattern(
        r"\b(?:cur(?:e[ds]?|ing)|remed(?:y|ied|iate[ds]?|iation)|correct(?:ed|ion)?|rectif\w+"
        r"|fix(?:ed)?|repair|resolve|restore[ds]?|bring|eliminate)\b(?! (?:action )?plan)"
    ),
    "notice": pattern(
        r"\bnotif(?:y|ies|ied)|\b(?:advise|inform)\b|\b(?:giv|provid|deliver"
        r"|send)\w+ (?:\w+ ){0,3}notice|\breports?\b"
        r"|\bclaims? (?:\w+ ){0,8}(?:made|brought)|notice (?:period|of (?:a |the |any )?breach)"
    ),
    "retest": pattern(r"\bre-?test\w*"),
    "other": pattern(r"\b(?:terminat\w+|refund\w*|pay\w*|plan|credit\w*|invoice\w*|retain|data)\b"),
}
_DUTY_NEXT = pattern(
    r"^(?: \w+ (?:\w+ ){0,4}?(?:in which )?to|,? ?\(?(?:the [“\"])?| to) ?(cure|remed|correct)"
)
_FROM_FINDING = pattern(r"^ (?:of|after|from|following) (?:\w+ ){0,3}(?:discover|becom|learn|find)")
_VENDOR_TELLS = pattern(r"(?:notify|notice to|report to|inform) (?:the )?(?:customer|client|you)\b")


def _deadlines(sentence: str) -> Iterator[Stated]:
    done = 0
    for match in _DAYS.finditer(sentence):
        before, after = sentence[done : match.start()], sentence[match.end() :]
        done = match.end()
        if re.search(r"(?i)(?:each|every|any|rolling|trailing) (?:period of )?$", before):
            continue
        places = {name: _last(words, before) for name, words in _DUTIES.items()}
        duty = max(places, key=places.__getitem__)
        if _DUTY_NEXT.match(after):
            duty = "cure"
        elif places[duty] < 0:
            # "Within 30 days of notice, Vendor will cure."
            later = {n: m.start() for n, words in _DUTIES.items() if (m := words.search(after))}
            main = {name: at for name, at in later.items() if at > after.find(",")}
            duty = min(main, key=main.__getitem__, default="other")
        elif places["retest"] >= 0 and duty == "cure":
            duty = "retest"
        if duty == "cure" and _FROM_FINDING.match(after) and places["notice"] >= 0:
            duty = "notice"
        if duty == "retest" and re.search(r"(?i)within $", before):
            continue  # When the re-test is due, not how long it runs.
        if duty == "other" or (duty == "notice" and _VENDOR_TELLS.search(before or after)):
            continue
        words = _around(sentence, *match.span(), 1)
        for n in counts(match["count"]):
            if 0 < (days := n * (7 if match["unit"].lower() == "week" else 1)) <= 3650:
                yield Stated(f"{duty}_days", days, words)
                if duty != "retest":
                    yield Stated(f"{duty}_in_business_days", bool(match["business"]), words)
