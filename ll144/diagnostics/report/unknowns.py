"""Builds the section on people of unknown category, and how few of them could change a result."""

from collections.abc import Iterator

from ll144.diagnostics.report.maps import percent_scale
from ll144.diagnostics.report.measure_choice import by_measure, result_of
from ll144.render.blocks import Bar, Block, Column, Heading, Note, Paragraph, Table
from ll144.report.words import Words, joined
from ll144.results.audit import Results
from ll144.results.diagnostics import DiagnosticsResult, TippingPoint, Unknowns
from ll144.results.impact import MeasureResult

_LISTED = 8


def section(found: DiagnosticsResult, results: Results, words: Words) -> Iterator[Block]:
    parts = [
        part
        for part in found.unknowns
        if any(table.unknown.applicants for table in result_of(part.measure, results).tables)
    ]
    # Unknown people are the same in every measure, so showing one measure is enough.
    tipped = [part for part in parts if _tipping(part, result_of(part.measure, results), words)]
    yield from by_measure(
        parts,
        lambda part: part in tipped[:1],
        lambda part: _blocks(part, result_of(part.measure, results), words),
        results,
        words,
    )


def _tipping(part: Unknowns, result: MeasureResult, words: Words) -> list[TippingPoint]:
    """The categories that unknowns could put under the threshold, the easiest first."""
    judged = _of_size(result, words.method.too_few_under)
    rows = (row for table in part.tables for row in table.rows)
    return sorted(
        (row for row in rows if row.fewest and row.category in judged),
        key=lambda row: row.fewest or 0,
    )


def _of_size(result: MeasureResult, size: int) -> set[str]:
    return {row.category for table in result.tables for row in table.rows if row.applicants >= size}


def _blocks(part: Unknowns, result: MeasureResult, words: Words) -> Iterator[Block]:
    figures, tipping = words.figures, _tipping(part, result, words)
    large = _of_size(result, words.method.directional_under)
    large_tipping = [row for row in tipping if row.category in large]
    # Small categories tip easily, and must not crowd the others out of the table.
    kept = [*tipping[:1], *large_tipping, *tipping]
    listed = sorted(list(dict.fromkeys(kept))[:_LISTED], key=tipping.index)

    def column(key: str, width: float) -> Column:
        return Column(words(f"diagnostics.unknowns.column.{key}"), width, "right")

    if tipping:
        first = tipping[0]
        lead = words.rich(
            "diagnostics.unknowns.lead",
            count=first.fewest or 0,
            who=words.people(first.category),
            ratio=figures.ratio(first.ratio),
        )
        if large_tipping and large_tipping[0] != first:
            fewest, who = large_tipping[0].fewest or 0, words.people(large_tipping[0].category)
            lead = joined([lead, words("diagnostics.unknowns.firm", fewest=fewest, who=who)])
    else:
        lead = words.rich("diagnostics.unknowns.none")
    yield Paragraph(lead)
    yield Table(
        (
            Column(words("diagnostics.unknowns.column.table"), 170),
            *(column(key, 90) for key in ("people", "share", "rate", "known_rate")),
        ),
        tuple(
            (
                words.table(table.table),
                figures.number(table.unknown.applicants),
                figures.percent(table.unknown.share),
                figures.percent(table.unknown.rate),
                figures.percent(own.known_rate),
            )
            for table, own in zip(result.tables, part.tables, strict=True)
        ),
    )
    if not tipping:
        return

    def bar(row: TippingPoint) -> Bar:
        fewest = row.fewest or 0
        text = words("diagnostics.unknowns.bar", fewest=fewest, available=row.available)
        return Bar(fewest / row.available, "plain", text)

    yield Heading(words("diagnostics.unknowns.table"), 3)
    yield Table(
        (
            Column(words("common.column.category"), 170),
            Column(words("common.column.ratio"), 50, "right"),
            column("fewest", 90),
            column("available", 90),
            Column(words("diagnostics.unknowns.column.bar"), 130, axis=percent_scale(1, words)),
        ),
        tuple(
            (
                words.category(row.category),
                figures.ratio(row.ratio),
                figures.number(row.fewest),
                figures.number(row.available),
                bar(row),
            )
            for row in listed
        ),
    )
    more = len(tipping[_LISTED:])
    unlisted = words("diagnostics.unknowns.unlisted", count=more) if more else ""
    yield Note(joined([words("diagnostics.unknowns.note"), unlisted]))
