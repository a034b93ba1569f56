"""Proposes a warranty's terms from its clause, its definitions and the sections that serve it."""

import re
from collections.abc import Iterator, Sequence

from ll144.config.warranty import PERIOD_MONTHS
from ll144.results.contract import ProposedTerm, ProposedValue, ReadingCaution, TermValue
from ll144.warranty.contract.clause import RATIO, Stated, firmest, read_clause
from ll144.warranty.contract.points import BIAS
from ll144.warranty.contract.provisions import Provision, definitions_used, refers_to
from ll144.warranty.contract.sentences import has

TERMS = (
    "floor", "groups", "period", "periods_in_a_row", "start", "end", "minimum_size",
    "needs_significance", "names_published_audit", "notice_days", "notice_in_business_days",
    "cure_days", "cure_in_business_days", "retest_days",
)  # fmt: skip
_UNSETTABLE = ("rolling", "own_year", "qualified", "segments", "small_share")
"""What a clause may say that takes the buyer's own data or judgment to turn into a term."""
_OTHER_SUBJECT = r"uptime|availability|infring|\binvoice|security incident|\bpayment|embedding"
_SAME_SUBJECT = (
    rf"{RATIO}|\bratio\b|\bgroups?\b|warrant|breach|\bcure|non-?(?:conform|compl)|shortfall|failure"
    r"|re-?test|remed|deficienc"
)
_DEADLINES = ("notice_", "cure_", "retest_")

Source = tuple[Provision, str]
"""A provision, and those of its words that bear on the warranty."""


def serves(provision: Provision, clause: Provision) -> bool:
    """Whether `provision` says how the warranty in `clause` is measured or enforced."""
    own, other, text = provision.place, clause.place, provision.text
    if has(text, _OTHER_SUBJECT) and not has(text, RATIO) and not refers_to(text, other):
        return False
    if (
        own.file == other.file
        and refers_to(text, other)
        and (not own.part or not other.part or own.part == other.part)
    ):
        return True
    if refers_to(clause.text, own) or has(text, r"(?:fairness|bias|impact) warranty"):
        return True
    if (own.file, own.part) != (other.file, other.part):
        return False
    is_near = (
        re.split(r"[.(]", own.section)[0] == re.split(r"[.(]", other.section)[0]
        if other.section
        else abs(own.paragraph - other.paragraph) <= 4
    )
    return is_near and (
        has(text, _SAME_SUBJECT)
        or (own.section, own.heading) == (other.section, other.heading) != ("", "")
    )


def sources(clauses: Sequence[Provision], every: Sequence[Provision]) -> list[Source]:
    """The clauses, then what serves them, then the definitions that any of those use."""
    found = [(one, one.text) for one in clauses]
    own = set(clauses)
    for one in every:
        is_amendment = has(
            one.text, r"\b(?:amended|replaced|increased|raised|lowered|reduced)\b", BIAS
        )
        if one not in own and (is_amendment or any(serves(one, c) for c in clauses)):
            found.append((one, one.text))
    used = definitions_used(" ".join(text for _, text in found), every)
    return [*found, *used]


def propose(
    clauses: Sequence[Provision], every: Sequence[Provision]
) -> tuple[list[ProposedTerm], list[ReadingCaution], list[Source]]:
    """The terms, what no term can hold, and the passages beside `clauses` that gave any of it."""
    stated: dict[Stated, Source] = {}
    warranty = " ".join(one.text for one in clauses)
    for source in sources(clauses, every):
        for one in read_clause(source[1], warranty):
            if _belongs(one, source):
                stated.setdefault(one, source)
    terms, cautions, used = [], [], []
    for key in (*TERMS, *_UNSETTABLE):
        values: dict[TermValue, ProposedValue] = {}
        for one in firmest(list(stated), "months" if key == "period" else key):
            place = stated[one][0].place
            used.append(stated[one])
            value = one.value
            if key == "period":
                value = next(
                    (name for name, months in PERIOD_MONTHS.items() if months == value), ""
                )
            if key in _UNSETTABLE or value == "":
                kind = "other_period" if key == "period" else key
                cautions.append(ReadingCaution(kind=kind, file=place.file, detail=one.words))
            else:
                values.setdefault(value, ProposedValue(value=value, words=one.words, place=place))
        if values:
            found = _all_groups(list(values.values())) if key == "groups" else values.values()
            terms.append(ProposedTerm(key=key, values=tuple(found)))
    beside = [source for source in dict.fromkeys(used) if source[0] not in clauses]
    return terms, cautions, beside


def _belongs(stated: Stated, source: Source) -> bool:
    """A deadline counts only if it is one for a breach, and not for an audit or a change."""
    if not stated.key.startswith(_DEADLINES):
        return True
    sentence = next((one for one in source[0].sentences if stated.words in one), source[1])
    if stated.key.startswith("notice"):
        return has(
            sentence, rf"breach|claim|non-?conform|failure|shortfall|notice period|discover|{RATIO}"
        ) and not has(
            sentence,
            r"(?:Vendor|Provider|Supplier) (?:shall|will) (?:\w+ )?(?:notify|report)|indemni",
        )
    return True


def _all_groups(lists: Sequence[ProposedValue]) -> Iterator[ProposedValue]:
    """Groups that are named in several places add up, and do not contradict each other."""
    named = [one.value for one in lists if isinstance(one.value, tuple)]
    every = tuple(dict.fromkeys(name for names in named for name in names))
    longest = lists[named.index(max(named, key=len))]
    yield longest.model_copy(update={"value": every})
