"""Works out each row's measure, segment, table and category, filling merged cells down."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

from ll144 import eeo1, law
from ll144.commands.check.published.labels import LABELS, RowLabel, read_label, table_named
from ll144.commands.check.published.records import FIGURES, PublishedRecord, PublishedRecords
from ll144.errors import InputError, counted, quoted
from ll144.labels import Vocabulary, fold

_WHOLE_SAMPLE = ("all", "overall", "total", "whole sample", "-", "–", "—")


@dataclass(frozen=True)
class ClassifiedRow:
    entry: PublishedRecord
    measure: str
    segment: str
    table: str
    """One of `law.TABLES`; "unknown" for a count that serves all three; "" for a row set aside."""
    category: str
    filled_down: bool
    """Whether any of this was filled in from a row above."""


def classify_rows(entries: PublishedRecords, vocabulary: Vocabulary) -> Iterator[ClassifiedRow]:
    """Classify the rows that hold anything in a column of figures."""
    labels = _read_labels(entries, vocabulary)
    measure = segment = table = ""
    above = RowLabel()
    spellings: dict[str, str] = {}

    def first_spelling(name: str) -> str:
        return spellings.setdefault(_name_key(name), name)

    for entry in entries.rows:
        if _is_total(entry):
            yield ClassifiedRow(entry, "", "", "", "", False)
            continue
        before = measure, segment, table
        # A blank segment is the whole sample, unless a cell beside it is carried down too.
        continues = (measure and not entry["measure"]) or (table and not entry["table"])
        measure, table = first_spelling(entry["measure"]) or measure, entry["table"] or table
        continues = continues and measure == before[0]
        segment = first_spelling(entry["segment"]) or (segment if continues else "")
        if (measure, segment, table) != before:
            above = RowLabel()
        kind = table_named(table)
        if kind == eeo1.UNKNOWN:
            table = ""
        place = _measure(measure, entries), "" if fold(segment) in _WHOLE_SAMPLE else segment
        if table and not kind:
            _refuse_misspelled(table, entries, entry)
            yield ClassifiedRow(entry, *place, "", "", False)
            continue
        given = _combine_labels(
            [labels[column, entry[column]] for column in LABELS], entries, entry
        )
        named = _filled_from_above(given, above) if kind == "intersectional" else given
        above = named
        if any(entry[column] for column in FIGURES):
            carried = named != given or bool(segment and not entry["segment"]) or not table
            yield ClassifiedRow(entry, *place, *_category(kind, named, entries, entry), carried)


def _name_key(name: str) -> str:
    """Typed by hand, one name comes in several cases, spacings and encodings of its accents."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split()).rstrip(".:") or name


def _is_total(entry: PublishedRecord) -> bool:
    """A row that starts with "Total" and names no category."""
    names = [name for column in ("measure", "segment", "table") if (name := entry[column])]
    unlabelled = not any(entry[column] for column in LABELS) and not table_named(entry["table"])
    return unlabelled and any(re.search(r"(?i)\b(sub)?totals?\b", name) for name in names)


def _refuse_misspelled(table: str, entries: PublishedRecords, entry: PublishedRecord) -> None:
    if near := get_close_matches(fold(table), (*law.TABLES, eeo1.UNKNOWN), n=1, cutoff=0.65):
        raise InputError(
            f"{entries.at(entry.line)}: {quoted(table)} is not a table. Did you mean "
            f"{quoted(near[0])}? If it is a table beyond the law's three, delete its rows."
        )


def _measure(text: str, entries: PublishedRecords) -> str:
    if not text:
        header = fold(entries.headers["rate"])
        return "scoring" if "scoring" in header and "selection" not in header else "selection"
    found = re.fullmatch(r"(selection|scoring)( rates?)?", _name_key(text))
    return found[1] if found else text


def _read_labels(
    entries: PublishedRecords, vocabulary: Vocabulary
) -> Mapping[tuple[str, str], RowLabel]:
    labels: dict[tuple[str, str], RowLabel] = {}
    unclear: dict[tuple[str, str], int] = {}
    table = ""
    for entry in entries.rows:
        table = table if _is_total(entry) else entry["table"] or table
        if table and not table_named(table):
            continue
        for key in ((column, entry[column]) for column in LABELS):
            if key not in labels and key not in unclear:
                if named := read_label(key[1], key[0], vocabulary):
                    labels[key] = named
                else:
                    unclear[key] = entry.line
    if unclear:
        lines = "\n".join(
            f"  {quoted(text)} under {quoted(entries.headers[column])}, "
            f"first on {entries.place} {line:,}"
            for (column, text), line in list(unclear.items())[:30]
        )
        raise InputError(
            f"{entries.name}: {counted(len(unclear), 'label')} cannot be read as one category."
            f"\n\n{lines}\n\nRetype each as one of {', '.join((*eeo1.SEXES, *eeo1.RACES))} or "
            'unknown.\nFor a category of the audit\'s own, put "other:" before its label.'
        )
    return labels


def _combine_labels(
    cells: list[RowLabel], entries: PublishedRecords, entry: PublishedRecord
) -> RowLabel:
    sexes, races = {cell.sex for cell in cells} - {""}, {cell.race for cell in cells} - {""}
    if len(sexes) > 1 or len(races) > 1:
        raise InputError(
            f"{entries.at(entry.line)}: this row names both "
            f"{' and '.join(sorted(sexes if len(sexes) > 1 else races))}. Give one sex and one "
            "race/ethnicity at most."
        )
    return RowLabel(
        min(sexes, default=""),
        min(races, default=""),
        any(cell.not_hispanic for cell in cells),
        any(cell.total for cell in cells),
    )


def _filled_from_above(named: RowLabel, above: RowLabel) -> RowLabel:
    if named.total or eeo1.UNKNOWN in (named.sex, named.race) or not (named.sex or named.race):
        return named
    race = named.race or ("" if named.not_hispanic else above.race)
    return replace(named, sex=named.sex or above.sex, race=race)


def _category(
    table: str | None, named: RowLabel, entries: PublishedRecords, entry: PublishedRecord
) -> tuple[str, str]:
    sex, race = named.sex, named.race
    known = [label for label in (sex, race) if label not in ("", eeo1.UNKNOWN)]
    if table == eeo1.UNKNOWN or (not table and not known and (sex or race)):
        return eeo1.UNKNOWN, eeo1.UNKNOWN
    if named.total and (not (sex or race) or table == "intersectional"):
        return "", ""
    table = table or ("intersectional" if sex and race else "sex" if sex else "race")
    # "N/A" in the column that a table does not use reads as unknown, and says nothing.
    needed = {"sex": [sex], "race": [race], "intersectional": [sex, race]}[table]
    if (eeo1.UNKNOWN in needed or (not known and (sex or race))) and set(known) <= set(needed):
        return table, eeo1.UNKNOWN
    if all(needed) and known == needed:
        return table, "+".join(needed)
    wanted = {"sex": "a sex only", "race": "a race/ethnicity only"}
    raise InputError(
        f"{entries.at(entry.line)}: a row of the {table} table needs "
        f"{wanted.get(table, 'a sex and a race/ethnicity')}, and this one has "
        f"{' and '.join(map(quoted, known)) or 'neither'}. Fill in its table, sex and race."
    )
