"""Finds what 6 RCNY § 5-303 wants said beside the tables: dates, the data, and exclusions."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise

from ll144.commands.check.document.model import Passage
from ll144.commands.check.transcript import DataKind, Statement, Topic

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th|\*)?"
DATE = re.compile(
    rf"(?i)\b(?:{_MONTH} {_DAY},? ?20\d\d|{_DAY}(?: day)?(?: of)?[ -]{_MONTH},?[ -]20\d\d"
    rf"|20\d\d[-/]\d\d?[-/]\d\d?|\d\d?[/.-]\d\d?[/.-]20\d\d|\d\d?/\d\d?/\d\d"
    rf"|{_MONTH},? 20\d\d)(?!\d)"
)
_RANGE = re.compile(r"(?i)\s*(to|through|thru|until|and|[-–—])\s*")
_SENTENCE_END = re.compile(
    r"(?<=[A-Za-z\d)%]{2}[.!?])(?<!Inc\.)(?<!Ltd\.)(?<!No\.)\s+(?=[A-Z\d*†])"
)
_NOT_OURS = re.compile(
    r"(?i)\b(next|previous|prior|earlier|due|valid|expir\w+|renew\w*|period|pulled|extracted"
    r"|exported|collected|retrieved|enacted|enforce\w*|took effect|guidelines)\b"
)
_OF_SOMETHING_ELSE = re.compile(
    r"(?i)\b(since|effective|from|after|before|between|until|starting|beginning|ending|ended"
    r"|in (effect|force)|adopted|amended|passed|received|submitted|applied|hired|assessed|screened"
    r"|(data|records|applica\w+|candidates|rules?|law( 144)?( of 2021)?)(?= (as of|of|dated)|\W*$))"
    r"( (on|in|as of|of|dated))?( the)?\W*$"
)
"""The words just before a date of the law or of the data, in a sentence about the audit."""
_LABEL = r"date of (\w+ ){0,4}audit|audit(ed)?\W+(\w+ )?date|\baudited\b"
_IN_FIGURES = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d+)")
_CUES: tuple[tuple[Topic, int, str], ...] = (
    ("distribution_date", 0, r"distribut"),
    (
        "distribution_date",
        1,
        r"(began|started|first|begun) (to )?us(e|ing|ed)|in (use|production|service)|deploy"
        r"|launch|went live|go.live|(first|made) (available|released|offered)|into use"
        r"|(tool|aedt) was released|(used|using) .{0,40}since",
    ),
    ("audit_date", 0, _LABEL),
    (
        "audit_date",
        0,
        r"audit\b.{0,90}\b(conducted|completed|performed|concluded|finished|carried out|dated"
        r"|took place)|(conducted|completed|performed|concluded|finished|carried out)\b.{0,50}"
        r"\baudit|(recent|latest|last) (bias )?audit|audit( of| on|:)? ?$",
    ),
    (
        "audit_date",
        1,
        r"report date|date of (\w+ )?(report|issue|analysis)|prepared|issued|signed|\bdated\b"
        r"|^\W*date\W*$|completed|analysis date",
    ),
    ("audit_date", 2, r"published|publication"),
)
"""The words before a date that say what it is. A lower rank is surer."""
_SOURCES = (
    re.compile(r"(?i)^\W*(data )?sources?( of (the )?data)?\b:? \S+ \S+|^data( used)?: \S+"),
    re.compile(
        r"(?i)\b(data|records|dataset|sample)\b.{0,60}\b(c[oa]mes? from"
        r"|(drawn|taken|pulled|obtained"
        r"|exported|extracted|sourced) from"
        r"|(provided|supplied|collected|generated) (by|from|during))"
        r"|\b(used?|using|uses|on|analy[sz]ed|generated|created)\b.{0,30}\b(historical|test|synthetic)"
        r" (\w+ )?data\b(?! could| was not| were not)"
    ),
    re.compile(r"(?i)\b(historical|test|synthetic) (\w+ )?data\b|applicant tracking system"),
)
_EXCLUSION = re.compile(
    r"(?i)(less than|fewer than|under|below|<) ?(2|two)(\.0)? ?(%|percent)|5-301\(d\)"
    r"|(exclu|omit|not (calculated|reported|shown)).{0,80}(too (few|small)|small (sample|size))"
)
_LONGEST_QUOTE = 400


def sentences(passage: Passage) -> list[str]:
    return _SENTENCE_END.split(passage.text)


def paired(upper: Sequence[str], lower: Sequence[str]) -> Iterator[str]:
    """Names in one row with their dates in the next, as "name: date"."""
    if len(upper) == len(lower) > 1 and not any(map(DATE.search, upper)) and not _cue(lower[0]):
        for name, value in zip(upper, lower, strict=True):
            if len(name) < 60 and _cue(name) and DATE.fullmatch(value):
                yield f"{name}: {value}"


def find_statements(passages: Sequence[Passage]) -> dict[Topic, Statement]:
    found = _dates(passages)
    every = [(text, one.page) for one in passages for text in sentences(one)]
    prose = [(text, page) for text, page in every if len(text.split()) > 3]
    sources = (
        (text, page)
        for form in _SOURCES
        for text, page in prose
        if form.search(text) and not re.fullmatch(r"(?i)source and explanation[\w ]*", text)
    )
    exclusions = ((text, page) for text, page in prose if _EXCLUSION.search(text))
    topics: tuple[tuple[Topic, tuple[str, int | None] | None], ...] = (
        ("source", next(sources, None) or _under_heading(passages)),
        ("exclusion", next(exclusions, None)),
    )
    for topic, place in topics:
        if place:
            found[topic] = Statement(quote=_shortened(place[0]), page=place[1])
    return found


def _under_heading(passages: Sequence[Passage]) -> tuple[str, int | None] | None:
    for heading, text in pairwise(passages):
        about = re.search(r"(?i)\bsources?\b|^\W*(the )?data( used)?$", heading.text)
        if heading.level is not None and about and text.level is None:
            return text.text, text.page
    return None


def data_kind(passages: Sequence[Passage]) -> DataKind | None:
    """None unless the document plainly speaks of one kind."""
    # "May" with a capital is the month.
    denial = re.compile(r"\b(may|(?i:no|not|insufficient|unavailable|lack\w*|if|rather|instead))\b")
    every = [clause for one in passages for clause in re.split(r"[.;,]| so | because ", one.text)]
    said = " . ".join(clause for clause in every if not denial.search(clause))
    test = re.search(r"(?i)\b(test|synthetic|simulated) data", said)
    historical = re.search(r"(?i)\bhistorical\b|applicant tracking system", said)
    if bool(test) == bool(historical):
        return None
    several = r"([2-9]|\d\d+|several|multiple|many|other|all) (\w+ )?(employers|clients|customers)"
    return (
        "test" if test else "pooled" if re.search(f"(?i)pooled|{several}", said) else "historical"
    )


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def _cue(text: str) -> tuple[Topic, int] | None:
    if _NOT_OURS.search(text[-45:]):
        return None
    cue = next(((topic, rank) for topic, rank, form in _CUES if re.search(form, text, re.I)), None)
    return None if cue and cue[0] == "audit_date" and _OF_SOMETHING_ELSE.search(text) else cue


def _dates(passages: Sequence[Passage]) -> dict[Topic, Statement]:
    candidates: dict[Topic, list[tuple[int, Statement]]] = {}
    day_first = _is_day_first(passages)
    for at, passage in enumerate(passages):
        for text in sentences(passage):
            dates = list(DATE.finditer(text))
            gaps = [text[a.end() : b.start()] for a, b in pairwise(dates)]
            befores = [text[: dates[0].start()], *gaps] if dates else []
            for found, before, after in zip(dates, befores, [*gaps, "."], strict=False):
                quote = text
                if not before.strip() and at and len(passages[at - 1].text) < 60:
                    before = passages[at - 1].text
                    quote = f"{before} {text}"
                elif re.fullmatch(r"(?i)on ", before):
                    before = text[found.end() :]
                in_range = _RANGE.fullmatch(after) or re.search(r"([-–—]|through|\bto) ?$", before)
                in_range = in_range and re.search(r"\d", text.replace(found[0], ""))
                if not in_range and not _RANGE.fullmatch(before) and (cue := _cue(before[-160:])):
                    day = _day(found[0], day_first)
                    other = _day(found[0], True) if day and day_first is None else day
                    others = (other,) if other and other != day else None
                    one = Statement(
                        quote=_shortened(quote), page=passage.page, day=day, other_days=others
                    )
                    candidates.setdefault(cue[0], []).append((cue[1], one))
    chosen: dict[Topic, Statement] = {}
    for topic, ranked in candidates.items():
        best = [one for rank, one in ranked if rank == min(rank for rank, _ in ranked)]
        days = {one.day: one for one in reversed(best) if one.day}
        if len(days) > 1:
            quotes = " … ".join(dict.fromkeys(one.quote for one in best))
            chosen[topic] = Statement(quote=_shortened(quotes), page=best[0].page)
        else:
            chosen[topic] = next(iter(days.values()), best[0])
    if "audit_date" in chosen:
        chosen["audit_date"] = _with_rivals(chosen["audit_date"], candidates["audit_date"])
    return chosen


def _with_rivals(best: Statement, ranked: Sequence[tuple[int, Statement]]) -> Statement:
    """Note each later date that may be the audit's, since taking the wrong one makes it lapse."""
    if not (day := best.day):
        return best
    # An audit that gives its date in so many words is published some time after it.
    is_labeled = re.search(_LABEL, best.quote, re.I)
    rivals = [
        one for rank, one in ranked if one.day and one.day > day and not (is_labeled and rank == 2)
    ]
    days = sorted({other for one in (best, *rivals) for other in one.days} - {day})
    quote = _shortened(" … ".join(dict.fromkeys(one.quote for one in (best, *rivals))))
    return best.model_copy(update={"quote": quote, "other_days": tuple(days) or None})


def _is_day_first(passages: Sequence[Passage]) -> bool | None:
    """The order of the document's dates in figures, if some of them can be read only one way."""
    every = (_IN_FIGURES.fullmatch(text) for one in passages for text in DATE.findall(one.text))
    pairs = [(int(found[1]), int(found[2])) for found in every if found]
    orders = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return orders.pop() if len(orders) == 1 else None


def _day(text: str, day_first: bool | None) -> date | None:
    """Figures alone are read as in the United States, month first, unless shown otherwise."""
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    if named := re.search(f"(?i){_MONTH}", text):
        numbers.insert(0, _MONTHS.index(named[0][:3].casefold()) + 1)
    with suppress(ValueError):
        month, day, year = numbers[1:] + numbers[:1] if numbers[0] > 31 else numbers
        if month > 12 or (day_first and day <= 12 and _IN_FIGURES.fullmatch(text)):
            month, day = day, month
        elif "." in text and not named and day_first is None and month != day <= 12:
            return None
        return date(year if year > 99 else 2000 + year, month, day)
    return None
