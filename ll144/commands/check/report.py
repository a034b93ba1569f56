"""Builds the output of `ll144 check`, as blocks or CSV: the audit's tables and the findings."""

from collections.abc import Iterator, Sequence
from typing import Literal

from ll144 import eeo1, law
from ll144.commands.check.results import (
    Check,
    CheckedMeasure,
    CheckedRow,
    CheckedTable,
    CheckFinding,
    SmallReference,
    VendorCheck,
)
from ll144.commands.check.transcript import TOPICS, Doubt
from ll144.render.blocks import Block, Bullets, Cell, Column, Heading, Note, Paragraph, Table, Text
from ll144.report.csv_files import csv_text
from ll144.report.figures import NO_FIGURE
from ll144.report.guidelines import standing
from ll144.report.readings import label_text
from ll144.report.words import Words

_NOT_IN_CSV = ("page", "labels", "small_reference")
_ROW_COLUMNS = tuple(name for name in CheckedRow.model_fields if name not in _NOT_IN_CSV)
CSV_COLUMNS = ("measure", "segment", "table", *_ROW_COLUMNS, "discrepancies", "remarks")
_LINES_SHOWN = 20
_DOUBTS_SHOWN = 12
_MOST_PLACES = 6
_WIDTHS = (0.9, 1.1, 0.85, 0.75, 1.25, 1.2)


def check_blocks(check: Check, words: Words) -> Iterator[Block]:
    """The tables and then the findings, which come last so that a terminal leaves them in view."""
    if check.measures:
        yield from table_blocks(check, words)
    yield from finding_blocks(check, words, lines=not check.document)
    yield Heading(words("check.title", file=check.file))
    yield from map(Paragraph, verdicts(check, words))
    if check.measures:
        yield Note(words("check.verdict.limits_read" if check.document else "check.verdict.limits"))


def table_blocks(check: Check, words: Words, level: Literal[1, 2] = 1) -> Iterator[Block]:
    for measure in check.measures:
        for table in measure.tables:
            title = measure_title(measure, table.table, words)
            if pages := sorted({row.page for row in table.rows if row.page}):
                shown = words.series(map(str, pages))
                title = words("check.at.pages", place=title, pages=shown, count=len(pages))
            yield Heading(title, level)
            yield _table(table, measure, words)
    if level == 1:
        yield Paragraph("")
    yield from map(Note, _notes(check, words))


def finding_blocks(check: Check, words: Words, *, lines: bool) -> Iterator[Block]:
    """What a document says beside its tables, what was not read, and the findings."""

    def findings(kind: str) -> list[Text]:
        return [
            finding_text(finding, measure, check, words, lines=lines, found=kind != "not_found")
            for measure in check.measures
            for finding in getattr(measure, kind) or ()
        ]

    read = check.document
    state = "absent" if read and read.confirmed else "not_found"
    lacking = [
        words(
            f"check.lacking.{state}",
            item=words(f"check.item_name.{item}"),
            rule=words(f"check.rule.{item}"),
        )
        for item in (check.lacking if check.measures else ())
    ]
    is_doubtful = bool(read and read.doubts)
    sections = {
        "statements": list(_statements(check, words)),
        "remarks": findings("remarks"),
        state: [*findings("not_found"), *lacking],
        "unread": doubt_texts(read.doubts if read and check.measures else (), words),
        "doubtful" if is_doubtful else "discrepancies": findings("discrepancies"),
    }
    for kind, items in sections.items():
        if items:
            yield Heading(words(f"check.heading.{kind}"))
            yield Bullets(tuple(items))


def doubt_texts(doubts: Sequence[Doubt], words: Words) -> list[Text]:
    texts: list[Text] = []
    for doubt in doubts[:_DOUBTS_SHOWN]:
        text = words(f"check.doubt.{doubt.code}", text=doubt.text)
        texts.append(words("check.on_page", page=doubt.page, text=text) if doubt.page else text)
    more = len(doubts) - _DOUBTS_SHOWN
    return [*texts, words("check.doubt.more", count=more)] if more > 0 else texts


def _statements(check: Check, words: Words) -> Iterator[Text]:
    said = check.document.statements if check.document else {}
    for topic in (topic for topic in TOPICS if topic in said):
        one, label = said[topic], words(f"check.topic.{topic}")
        if one.page:
            label = words("check.at.pages", place=label, pages=str(one.page), count=1)
        day = f"{words.figures.day(one.day)}." if one.day else ""
        quote = words("common.quoted", text=one.quote) if one.quote else ""
        yield words.rich("check.statement", label=label, text=f"{day} {quote}".strip())


def verdicts(check: Check, words: Words) -> Iterator[Text]:
    """The closing sentences: whether the figures add up, what they show, and any lapse."""
    count, read = check.discrepancies, check.document
    if read and not check.measures:
        is_scan = any(doubt.code == "scan" for doubt in read.doubts)
        yield words.rich("check.verdict.scan" if is_scan else "check.verdict.unread")
    elif read and read.doubts:
        yield words.rich("check.verdict.doubtful")
    else:
        if count or not check.unsettled:
            yield words.rich("check.verdict.some" if count else "check.verdict.none", count=count)
        if check.unsettled:
            yield words.rich("check.verdict.not_found" if count else "check.verdict.partial")
        yield from _shown(check, words)
    if validity := check.validity:
        key = "check.verdict.lapsed" if validity.lapsed else "check.verdict.valid"
        yield words.rich(key, date=validity.audit_date, last=validity.last_valid_day)
    if check.possible_dates:
        dates = words.series(map(words.figures.day, check.possible_dates))
        yield words.rich("check.verdict.which_date", dates=dates)
    if read and check.measures and check.lacking:
        items = words.series(words(f"check.item_name.{item}") for item in check.lacking)
        yield words.rich("check.verdict." + ("absent" if read.confirmed else "look"), items=items)
    if lines := check.set_aside:
        shown = [*map(str, lines[:_LINES_SHOWN]), *["…"] * (len(lines) > _LINES_SHOWN)]
        yield words(f"check.verdict.set_aside.{check.place}", lines=", ".join(shown))


def _shown(check: Check, words: Words) -> Iterator[Text]:
    below = check.below
    if not (rows := below or check.ratios):
        yield words.rich("check.shows.nothing")
        return
    strong = sum(one.is_strong for one in below)
    first = rows[0]
    people = people_named(first.row.category, words)
    if len(check.measures) > 1:
        people += f" ({measure_title(first.measure, None, words)})"
    key = "strong" if strong else "below" if below else "none"
    if key == "below" and not any(one.row.readings for one in below):
        key = "uncounted"
    ratio = ratio_text(first.row, words)
    yield words.rich(f"check.shows.{key}", count=strong or len(below), people=people, ratio=ratio)
    if first.row.small_reference:
        yield reference_text(first.row.small_reference, words)
    if strong and len(below) > strong:
        yield words("check.shows.weaker", count=len(below) - strong)
    every = (row for part in check.measures for table in part.tables for row in table.rows)
    if few := sum(bool({"too_few", "excluded"} & set(row.readings)) for row in every):
        yield words("check.shows.unjudged", count=few)


def reference_text(small: SmallReference, words: Words, key: str = "check.shows.against") -> str:
    """Whom a ratio is against, since an audit may quote the one against a larger group."""
    figures = words.figures
    return words(
        f"{key}_large" if small.large else key,
        people=people_named(small.category, words),
        applicants=small.applicants,
        others=people_named(small.large, words) if small.large else "",
        size=words.method.directional_under,
        ratio=_between(figures.ratio(small.ratio_low), figures.ratio(small.ratio_high)),
    )


def ratio_text(row: CheckedRow, words: Words) -> str:
    if row.ratio_low is None:
        return _short(row.printed_ratio)
    return _between(words.figures.ratio(row.ratio_low), words.figures.ratio(row.ratio_high))


def measure_title(measure: CheckedMeasure, table: str | None, words: Words) -> str:
    title = measure.measure
    if title in ("selection", "scoring"):
        title = words(f"common.measure.{title}")
    if table:
        title = words(f"check.table.{table}", measure=title)
    if measure.segment:
        return words("check.segment", measure=title, segment=measure.segment)
    return title


def _is_legal_category(category: str) -> bool:
    return any(category in categories for categories in law.TABLES.values())


def people_named(category: str, words: Words) -> str:
    if category == eeo1.UNKNOWN:
        return words("check.unknown_people")
    return (
        words.people(category)
        if _is_legal_category(category)
        else words("common.quoted", text=category)
    )


def finding_text(
    finding: CheckFinding,
    measure: CheckedMeasure,
    check: Check,
    words: Words,
    *,
    lines: bool,
    found: bool = True,
) -> Text:
    place = measure_title(measure, finding.table, words)
    if finding.page:
        place = words("check.at.pages", place=place, pages=str(finding.page), count=1)
    elif finding.line and lines:
        place = words(f"check.at.{check.place}", place=place, line=finding.line)
    nobody = finding.code == "rate_no_count" and not finding.total
    others = [people_named(category, words) for category in finding.others]
    if finding.other_table:
        others = [words.table(finding.other_table).lower()]
    code: str = "rate_of_nobody" if nobody else finding.code
    if code == "missing_unknown" and not lines:
        code = "no_unknown"
    text = words.rich(
        f"check.{'finding' if found else 'unfound'}.{code}",
        people=people_named(finding.category, words) if finding.category else "",
        others=words.series(others),
        printed=finding.printed or "",
        due=_expected_text(finding, words),
        count=finding.count or 0,
        total=finding.total or 0,
    )
    return words.rich("check.item", place=place, text=text)


def _expected_text(finding: CheckFinding, words: Words) -> str:
    """What the other figures give, with a digit more than was printed, so the gap can be seen."""
    printed = finding.printed or ""
    places = sum(map(str.isdigit, printed.partition(".")[2]))
    places = min(places + (0 if printed.endswith("%") else -2), _MOST_PLACES)
    if finding.code.startswith("ratio"):
        marks = (0, 1, words.method.threshold)
        digits = max(places + 3, 3)
        ends = [words.figures.decimal(end, digits, marks) for end in (finding.low, finding.high)]
    else:
        digits = max(places + 1, 1)
        ends = [words.figures.percent(end, digits) for end in (finding.low, finding.high)]
    return ends[0] if ends[0] == ends[1] else words("check.range", low=ends[0], high=ends[1])


def _table(table: CheckedTable, measure: CheckedMeasure, words: Words) -> Table:
    figures = (
        "check.column.people",
        "check.column.above" if measure.scoring else "check.column.selected",
        "check.column.rate",
        "check.column.printed",
        "check.column.ratio",
        "common.column.interval",
    )
    columns = (
        Column(words("common.column.category"), 2.3),
        *(Column(words(key), width, "right") for key, width in zip(figures, _WIDTHS, strict=True)),
        Column(words("common.column.reading"), 2.3),
    )
    return Table(columns, tuple(_cells(row, words) for row in table.rows))


def _cells(row: CheckedRow, words: Words) -> tuple[Cell, ...]:
    figures = words.figures
    selected = _between(figures.number(row.selected_low), figures.number(row.selected_high))
    if row.printed_selected is not None or not row.applicants:
        selected = figures.number(row.printed_selected)
    elif _is_inferred(row):
        selected = words("check.inferred", count=selected)
    return (
        words.category(row.category) if _is_legal_category(row.category) else row.category,
        figures.number(row.applicants),
        selected,
        _short(row.printed_rate),
        _short(row.printed_ratio),
        _between(figures.ratio(row.ratio_low), figures.ratio(row.ratio_high)),
        figures.interval(row.ci_low, row.ci_high),
        evidence_text(row, words) or NO_FIGURE,
    )


def evidence_text(row: CheckedRow, words: Words) -> Text:
    """The row's reading, or both of them. Empty if it has no counts."""
    labels = [label_text(label, words) for label in row.labels or ()]
    if len(labels) == 2:
        return words.rich("check.either", first=labels[0], second=labels[1])
    return labels[0] if labels else ""


def _between(low: str, high: str) -> str:
    return low if low == high else f"{low}–{high}"


def _short(printed: str | None) -> str:
    """Shorten a program's unrounded figure, which would crowd out the table's words."""
    whole, point, rest = (printed or NO_FIGURE).partition(".")
    if len(rest) > _MOST_PLACES + 1:
        rest = f"{rest[:4]}…{'%' * rest.endswith('%')}"
    return whole + point + rest


def _is_inferred(row: CheckedRow) -> bool:
    alone = row.selected_low is not None and row.selected_low == row.selected_high
    return alone and bool(row.applicants) and row.printed_selected is None


def _notes(check: Check, words: Words) -> list[str]:
    rows = [row for measure in check.measures for table in measure.tables for row in table.rows]
    needed = {
        "printed": True,
        "inferred": any(map(_is_inferred, rows)),
        "ranges": any(row.selected_low != row.selected_high for row in rows),
        "uncounted": any(not row.readings for row in rows),
    }
    notes = [words(f"check.note.{key}") for key, shown in needed.items() if shown]
    return [*notes, words("check.note.guidelines", standing=standing(None, words))]


def check_csv(check: Check) -> str:
    """A line for each category, and one more for each finding that has no category's line."""
    columns = (*CSV_COLUMNS, "page", "not_found") if check.document else CSV_COLUMNS
    lines = (line for measure in check.measures for line in _csv_lines(measure))
    return csv_text(columns, ([line.get(name) for name in columns] for line in lines))


def comparison_csv(vendors: Sequence[VendorCheck]) -> str:
    """The lines of `check_csv` for each vendor."""
    columns = ("vendor", *CSV_COLUMNS, "page", "not_found")
    lines = (
        line | {"vendor": vendor.name}
        for vendor in vendors
        for measure in vendor.check.measures
        for line in _csv_lines(measure)
    )
    return csv_text(columns, ([line.get(name) for name in columns] for line in lines))


def _csv_lines(measure: CheckedMeasure) -> Iterator[dict[str, object]]:
    def codes(findings: Sequence[CheckFinding]) -> dict[str, object]:
        return {
            "measure": measure.measure,
            "segment": measure.segment,
            "discrepancies": " ".join(f.code for f in findings if f in measure.discrepancies),
            "not_found": " ".join(f.code for f in findings if f in (measure.not_found or ())),
            "remarks": " ".join(f.code for f in findings if not f.is_discrepancy),
        }

    findings = (*measure.discrepancies, *measure.remarks, *(measure.not_found or ()))
    rows = {row.line: (table.table, row) for table in measure.tables for row in table.rows}
    for line, (table, row) in rows.items():
        own = codes([finding for finding in findings if finding.line == line])
        yield dict(row) | own | {"table": table, "readings": " ".join(row.readings)}
    for finding in findings:
        if finding.line not in rows:
            for category in (finding.category,) if finding.category else finding.others or (None,):
                place = {"table": finding.table, "category": category, "line": finding.line}
                yield codes([finding]) | place
