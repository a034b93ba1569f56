"""Checks a summary PDF against itself: its counts, derived figures, fingerprint and pages."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.dates import format_date
from pydantic import ValidationError

from ll144 import eeo1, law
from ll144.analysis.impact import TableRequest, impact_tables
from ll144.commands.verify.cards import Tables, check_gaps, check_lowest_ratios
from ll144.commands.verify.differences import differences, format_value, place
from ll144.commands.verify.findings import VerifyFinding, finding, problems_or_agreement
from ll144.commands.verify.posted_pdf import PostedSummary, without_spaces
from ll144.commands.verify.rows import (
    FIGURES,
    RATIO,
    PrintedRow,
    matches_printed,
    numbers_in,
    printed_rows,
)
from ll144.commands.verify.tables import check_printed_tables
from ll144.commands.verify.text import appears_in_lines, check_text, match_pages
from ll144.config.method import Method
from ll144.formats.limits import MAX_PEOPLE
from ll144.report.figures import NO_FIGURE
from ll144.report.readings import label_key
from ll144.results.impact import Row
from ll144.results.summary import (
    PrintedWording,
    SummaryFigures,
    SummaryMeasure,
    SummaryRecord,
    SummaryRow,
    SummaryTable,
    summary_table,
)
from ll144.results.tally import Count

_STATISTICS = re.compile(
    rf"(?<!\S)−?(?P<z>{RATIO}|{NO_FIGURE}) (?P<shortfall>\d[\d.,'’ ]*|{NO_FIGURE})$", re.MULTILINE
)


class _Expected(NamedTuple):
    measure: SummaryMeasure
    table: SummaryTable
    row: SummaryRow
    computed: Row

    @property
    def place(self) -> str:
        return place(
            self.measure.measure, self.measure.segment, self.table.table, self.row.category
        )


def check_summary(
    posted: PostedSummary, original: PostedSummary | None = None
) -> list[VerifyFinding]:
    """Recompute the embedded figures from their counts, and compare them with the pages.

    Given the report's own summary as `original`, the pages must also look like its pages.
    """
    from ll144.commands.verify.appearance import check_appearance

    name, record = posted.name, posted.record
    if record is None:
        return list(check_printed_tables(posted))
    try:
        method = Method.model_validate(dict(record.figures.settings))
    except ValidationError:
        return [finding("differs.damaged", name)]
    findings = list(_check_sums(record.figures, name))
    if any(one.code == "impossible" for one in findings):
        return findings
    tables = _tables(record.figures, method)
    figures = _recomputed(record.figures, tables)
    findings += problems_or_agreement(
        (
            finding("differs.derived", name, **one._asdict())
            for one in differences(record.figures, figures)
        ),
        finding("agrees.recomputed", name),
    )
    if not posted.has_text:
        return [*findings, *_check_fingerprint(posted, record), finding("unchecked.no_text", name)]
    findings += problems_or_agreement(
        _check_fingerprint(posted, record),
        finding("agrees.fingerprint", name, fingerprint=record.fingerprint),
    )
    record = record.model_copy(update={"printing": _as_printed(record.printing, posted)})
    findings += _check_tables(posted, figures, tables, record)
    if record.version == 1:
        findings += check_lowest_ratios(posted, figures, record.printing)
    else:
        findings += check_gaps(posted, tables, record.printing)
    findings += _check_opening(posted, figures)
    findings += _check_revision(posted, record)
    if not posted.original_pages:
        return [*findings, finding("unchecked.no_copy", name)]
    places = match_pages(posted)
    text, seen = list(check_text(posted, places)), check_appearance(posted, places, original)
    findings += text + seen
    if all(one.kind == "note" for one in text):
        findings.append(finding("agrees.text", name))
        findings += [finding("agrees.visible", name)] * all(one.kind == "note" for one in seen)
    return findings


def prints_fingerprint(posted: PostedSummary, fingerprint: str) -> bool:
    """Whether `fingerprint` is printed on any page."""
    return any(fingerprint in without_spaces(page) for page in reversed(posted.pages))


def _as_printed(wording: PrintedWording, posted: PostedSummary) -> PrintedWording:
    labels = {
        name: {key: posted.as_printed(text) for key, text in getattr(wording, name).items()}
        for name in ("categories", "readings", "groups")
    }
    return wording.model_copy(update={**labels, "card": posted.as_printed(wording.card)})


def _check_sums(figures: SummaryFigures, name: str) -> Iterator[VerifyFinding]:
    for measure in figures.measures + figures.segments:
        for table in measure.tables:
            where = place(measure.measure, measure.segment, table.table)
            people = table.unknown + sum(row.applicants for row in table.rows)
            categories = tuple(row.category for row in table.rows)
            if (
                categories != law.TABLES.get(table.table)
                or any(row.selected > row.applicants for row in table.rows)
                or people > MAX_PEOPLE
            ):
                yield finding("differs.impossible", name, place=where)
            elif people != measure.applicants:
                yield finding(
                    "differs.total", name, place=where, found=people, expected=measure.applicants
                )


def _tables(figures: SummaryFigures, method: Method) -> Tables:
    """Every table, computed from the embedded counts."""

    def request(measure: SummaryMeasure, table: SummaryTable) -> TableRequest:
        counts = {row.category: Count(row.applicants, row.selected) for row in table.rows}
        people = {row.category: row.individuals or 0 for row in table.rows}
        people[eeo1.UNKNOWN] = table.unknown_individuals or 0
        return TableRequest(
            table.table,
            counts | {eeo1.UNKNOWN: Count(table.unknown)},
            excluded={row.category for row in table.rows if row.excluded},
            design_effect=measure.design_effect,
            individuals=None if measure.individuals is None else people,
        )

    requests = {
        (measure.measure, measure.segment, table.table): request(measure, table)
        for measure in figures.measures + figures.segments
        for table in measure.tables
    }
    return dict(zip(requests, impact_tables(list(requests.values()), method), strict=True))


def _recomputed(figures: SummaryFigures, tables: Tables) -> SummaryFigures:
    def measure(one: SummaryMeasure) -> SummaryMeasure:
        own = (tables[one.measure, one.segment, table.table] for table in one.tables)
        return one.model_copy(update={"tables": tuple(map(summary_table, own))})

    every = {name: tuple(map(measure, getattr(figures, name))) for name in ("measures", "segments")}
    return figures.model_copy(update=every)


def _check_fingerprint(posted: PostedSummary, record: SummaryRecord) -> Iterator[VerifyFinding]:
    actual = record.figures.fingerprint
    if actual != record.fingerprint:
        yield finding("differs.fingerprint", posted.name, found=actual, expected=record.fingerprint)
    elif posted.has_text and not prints_fingerprint(posted, actual):
        yield finding("differs.fingerprint_unprinted", posted.name, expected=actual)


def _check_opening(posted: PostedSummary, figures: SummaryFigures) -> Iterator[VerifyFinding]:
    """Check that the names and dates that the fingerprint covers are the ones printed."""
    rows = printed_rows(posted.pages)
    opening = rows[0].before if rows else "\n".join(posted.pages)
    in_title, in_cells = (figures.employer, figures.tool), [figures.auditor]
    with suppress(ValueError, UnknownLocaleError):
        locale = Locale.parse(posted.language, sep="-")
        days = filter(None, (figures.audit_date, figures.distribution_date))
        in_cells += [format_date(day, "long", locale=locale) for day in days]
    absent = [text for text in in_title if without_spaces(text) not in without_spaces(opening)]
    absent += [text for text in in_cells if not appears_in_lines(text, opening.splitlines())]
    return (finding("differs.unnamed", posted.name, expected=text) for text in absent)


def _check_revision(posted: PostedSummary, record: SummaryRecord) -> list[VerifyFinding]:
    """Check that a revision prints the number, the reason and the fingerprint that it carries."""
    if not (revision := record.figures.revision):
        return []
    title, text = record.printing.revision, without_spaces("".join(posted.pages))
    if revision.number not in numbers_in(title):
        title = f"{title} ({revision.number})"
    # A long reason runs on past a page's footer, so it is looked for word by word.
    parts = (title, *revision.reason.split(), revision.supersedes)
    absent, at = [], 0
    for part in parts:
        if (found := text.find(without_spaces(posted.as_printed(part)), at)) < 0:
            absent.append(finding("differs.unnamed", posted.name, expected=part))
        at = max(at, found)
    return problems_or_agreement(absent, finding("agrees.revision", posted.name, **dict(revision)))


def _check_tables(
    posted: PostedSummary, figures: SummaryFigures, tables: Tables, record: SummaryRecord
) -> list[VerifyFinding]:
    """Check the printed rows against `figures`, which were recomputed from the counts."""
    listed = [one for at, one in enumerate(figures.segments) if at in record.printing.segments]
    expected = [
        _Expected(
            measure,
            table,
            row,
            tables[measure.measure, measure.segment, table.table].row(row.category),
        )
        for measure in (*figures.measures, *listed)
        for table in measure.tables
        for row in table.rows
        if row.applicants or not measure.segment
    ]
    rows, name = printed_rows(posted.pages), posted.name
    if len(rows) != len(expected):
        return [finding("differs.row_count", name, found=len(rows), expected=len(expected))]
    problems = (
        problem
        for row, wanted in zip(rows, expected, strict=True)
        for problem in (
            *_check_row(row.split_at(wanted.row.applicants), wanted, record, name),
            *_check_totals(row, wanted, name),
        )
    )
    return problems_or_agreement(problems, finding("agrees.rows", name, count=len(rows)))


def _check_row(
    row: PrintedRow, wanted: _Expected, record: SummaryRecord, name: str
) -> Iterator[VerifyFinding]:
    printing, threshold = record.printing, record.figures.settings.threshold

    def differs(code: str, field: str, found: str | int) -> VerifyFinding:
        where, expected = place(wanted.place, field), format_value(getattr(wanted.row, field))
        return finding(code, name, page=row.page, place=where, found=found, expected=expected)

    for field in ("applicants", "selected"):
        if getattr(row, field) != getattr(wanted.row, field):
            yield differs("differs.printed_count", field, getattr(row, field))
    for field in FIGURES:
        mark = threshold if field == "impact_ratio" else None
        if not matches_printed(row.figures[field], getattr(wanted.row, field), mark):
            yield differs("differs.printed", field, row.figures[field])
    category = printing.categories.get(wanted.row.category, wanted.row.category)
    favorable = wanted.measure.measure not in printing.unranked
    key = (
        wanted.row.reading
        if record.version == 1
        else label_key(wanted.computed, favorable=favorable)
    )
    reading, before = printing.readings.get(key, key), without_spaces(row.before)
    if (people := wanted.row.individuals) is not None:
        digits = before[len(before.rstrip("0123456789.,'’")) :]
        before = before.removesuffix(digits)
        if re.sub(r"\D", "", digits) != str(people):
            yield differs("differs.printed_count", "individuals", digits)
    if printing.statistics:
        yield from _check_statistics(row, wanted, favorable, name)
    for words, present in (
        (category, before.endswith(without_spaces(category))),
        (reading, without_spaces(row.after).startswith(without_spaces(reading))),
    ):
        if not present:
            yield finding(
                "differs.printed_words", name, page=row.page, place=wanted.place, expected=words
            )


def _check_statistics(
    row: PrintedRow, wanted: _Expected, favorable: bool, name: str
) -> Iterator[VerifyFinding]:
    found = _STATISTICS.search(row.after)
    z, shortfall = wanted.computed.z, wanted.computed.shortfall if favorable else None
    agrees = {
        "z": found and matches_printed(found["z"], z and abs(z)),
        "shortfall": found
        and re.sub(r"\D", "", found["shortfall"]) == str(shortfall or 0) * (shortfall is not None),
    }
    for field, value in (("z", z), ("shortfall", shortfall)):
        if not agrees[field]:
            yield finding(
                "differs.printed",
                name,
                page=row.page,
                place=place(wanted.place, field),
                found=found[field] if found else NO_FIGURE,
                expected=format_value(value),
            )


def _check_totals(row: PrintedRow, wanted: _Expected, name: str) -> Iterator[VerifyFinding]:
    """Check the totals above a measure's first table, and the unknown count below each table."""
    measure, table, counts = wanted.measure, wanted.table, []
    if measure.segment:
        return
    if table is measure.tables[0] and wanted.row is table.rows[0] and measure.applicants:
        counts += [("applicants", measure.applicants, row.before)]
        counts += [("selected", measure.selected, row.before)]
    if wanted.row is table.rows[-1]:
        counts += [(place(table.table, eeo1.UNKNOWN), table.unknown, row.after)]
        if table.unknown_individuals is not None:
            counts += [
                (place(table.table, "unknown_individuals"), table.unknown_individuals, row.after)
            ]
    for field, count, text in counts:
        if count not in numbers_in(text):
            where = place(measure.measure, field)
            yield finding("differs.unprinted", name, place=where, expected=count)
