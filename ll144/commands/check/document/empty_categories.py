"""Fills in the categories that a document says it leaves out for having no applicants."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ll144 import eeo1, law
from ll144.commands.check.document.model import Passage
from ll144.commands.check.document.statements import sentences
from ll144.commands.check.transcript import PrintedFigure, TranscribedRow

_EMPTY = (
    r"(?:(?:categor(?:y|ies)|groups?|rows?) (?:with|that ha[ds]|that have|having|containing) "
    r"(?:no|zero|0) (?:applica\w+|candidates?|people|individuals?|members)"
    r"|(?:categor(?:y|ies)|groups?|rows?) without (?:any )?(?:applica\w+|candidates)"
    r"|empty (?:categor(?:y|ies)|groups?|rows?))"
)
_SAYS_SO = re.compile(
    rf"(?i)\b{_EMPTY}(?: in \w+ \w+)? (?:is|are|was|were|ha(?:s|ve) been) "
    r"(?:not (?:listed|shown|reported|displayed|included)|omitted|left out|excluded)"
    rf"|(?<!not )\b(?:omits?|omitted|leaves? out|left out|not (?:list|show)) (?:any |the )?{_EMPTY}"
)

Tables = Mapping[str, Sequence[TranscribedRow]]


def with_empty_categories(
    rows: Sequence[TranscribedRow], passages: Sequence[Passage]
) -> list[TranscribedRow]:
    """`rows`, and one of 0 applicants for each left out, unless the counts say otherwise."""
    if not any(_SAYS_SO.search(text) for one in passages for text in sentences(one)):
        return list(rows)
    parts: dict[tuple[str, str], dict[str, list[TranscribedRow]]] = defaultdict(dict)
    for row in rows:
        parts[row.measure, row.segment].setdefault(row.table, []).append(row)
    filled: list[TranscribedRow] = []
    for tables in parts.values():
        for name, own in tables.items():
            filled += own
            read = {row.category for row in own}
            if name not in law.TABLES or read == {eeo1.UNKNOWN} or _is_short(name, tables):
                continue
            nobody = {"applicants": PrintedFigure(text="0", page=own[0].page)}
            filled += [
                own[0].model_copy(update={"category": key, "figures": nobody})
                for key in law.TABLES[name]
                if key not in read and not _has_people(key, tables)
            ]
    return filled


def _people(rows: Sequence[TranscribedRow]) -> int:
    counts = (re.sub(r"[,.' ]", "", row.text("applicants")) for row in rows)
    return sum(int(count) for count in counts if count.isdecimal() and len(count) < 13)


def _is_short(name: str, tables: Tables) -> bool:
    """Whether another table accounts for more people, so that a row is missing or was missed."""
    own = list(tables[name])
    if all(row.category != eeo1.UNKNOWN for row in own):
        own += tables.get(eeo1.UNKNOWN, ())
    has_unknown = any(row.category == eeo1.UNKNOWN for row in own)
    return has_unknown and _people(own) < max(map(_people, tables.values()))


def _has_people(category: str, tables: Tables) -> bool:
    """Whether the intersectional table counts anyone of this sex or race/ethnicity."""
    cells = tables.get("intersectional", ())
    return _people([row for row in cells if category in row.category.split("+")]) > 0
