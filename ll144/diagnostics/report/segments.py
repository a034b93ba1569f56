"""Builds the section on segments: a heat map of their ratios, and whether pooling them misleads."""

from collections.abc import Iterator, Sequence

from ll144.diagnostics.report.maps import map_note, ratio_map, widest_gap
from ll144.diagnostics.report.measure_choice import by_measure
from ll144.render.blocks import (
    Block,
    Callout,
    Column,
    Heading,
    Note,
    Paragraph,
    Span,
    Table,
    Text,
    Tone,
)
from ll144.report.tables import interval_mark, ratio_axis, ratio_cell
from ll144.report.warnings import measure_title
from ll144.report.words import Words, joined
from ll144.results.audit import Results
from ll144.results.diagnostics import DiagnosticsResult, PooledRow, Pooling, SegmentMap

_ALERTS_SHOWN = 4


def verdicts(
    found: DiagnosticsResult, results: Results, words: Words
) -> Iterator[tuple[str, Text]]:
    alerts = [(part, row) for part in found.pooling for row in part.rows if row.alert]
    label = words("diagnostics.pooling.label")
    if alerts:
        part, row = alerts[0]
        name = measure_title(part.measure, results, words)
        first = words.rich("diagnostics.in_measure", text=_alert(row, words), measure=name)
        yield label, joined([first, _more(len(alerts) - 1, words)])
    elif any(row.ratio is not None for part in found.pooling for row in part.rows):
        yield label, words("diagnostics.pooling.no_alert")


def section(found: DiagnosticsResult, results: Results, words: Words) -> Iterator[Block]:
    maps = {one.measure: one for one in found.maps}

    def notable(part: Pooling) -> bool:
        flagged = any(row.alert or row.significant or row.varies for row in part.rows)
        return flagged or bool(maps[part.measure].with_findings)

    def compose(part: Pooling) -> Iterator[Block]:
        yield from _map(maps[part.measure], words)
        yield from _pooling(part, words)

    # An alert must not be crowded out by measures that merely have findings.
    parts = [part for part in found.pooling if part.rows and maps[part.measure].rows]
    parts.sort(key=lambda part: not any(row.alert for row in part.rows))
    yield from by_measure(parts, notable, compose, results, words)


def _map(found: SegmentMap, words: Words) -> Iterator[Block]:
    inside = [row.model_copy(update={"cells": row.cells[1:]}) for row in found.rows]
    if gap := widest_gap(inside):
        row, index, cell = gap
        lead = words.rich(
            "diagnostics.segments.lead",
            count=found.with_findings,
            segments=found.of_segments,
            segment=found.segments[index],
            who=words.people(row.category),
            ratio=words.figures.ratio(cell.ratio),
        )
    else:
        lead = words.rich("diagnostics.segments.none", segments=found.of_segments)
    yield Paragraph(lead)
    yield ratio_map([words("diagnostics.segments.all"), *found.segments], found.rows, words)
    cut = 0 < len(found.segments) < found.of_segments
    yield map_note(words, words("diagnostics.segments.cut", count=len(found.segments)) * cut)


def _more(count: int, words: Words) -> str:
    return words("diagnostics.pooling.more", count=count) if count > 0 else ""


def _alert(row: PooledRow, words: Words) -> Text:
    return words.rich(
        f"diagnostics.pooling.{row.alert}",
        who=words.people(row.category),
        against=words.people(row.against),
        pooled=words.figures.ratio(row.pooled_ratio),
        within=words.figures.ratio(row.ratio),
    )


def _pooling(part: Pooling, words: Words) -> Iterator[Block]:
    if all(row.ratio is None for row in part.rows):
        yield Paragraph(words.rich("diagnostics.pooling.apart"))
        return
    if alerts := [_alert(row, words) for row in part.rows if row.alert]:
        # Only the other alerts come of how the categories are spread over the segments.
        averaged = all(row.alert in (None, "averaged") for row in part.rows)
        why = words("diagnostics.pooling." + ("advice_averaged" if averaged else "advice"))
        advice = [_more(len(alerts) - _ALERTS_SHOWN, words), why]
        paragraphs = (*alerts[:_ALERTS_SHOWN], joined(advice))
        yield Callout(words("diagnostics.pooling.alert"), paragraphs, "alert")
    lead = [] if alerts else [words.rich("diagnostics.pooling.lead")]
    lead.append(words.rich("diagnostics.pooling.intro"))
    if varying := [words.people(row.category) for row in part.rows if row.varies]:
        lead.append(words.rich("diagnostics.pooling.varies", who=words.series(varying)))
    yield Paragraph(joined(lead))
    rows = [
        row
        for row in part.rows
        if row.table != "intersectional" or row.alert or row.significant or row.varies
    ]
    yield Heading(words("diagnostics.pooling.table"), 3)
    yield _table(rows, words)
    yield Note(words.rich("diagnostics.pooling.note"))


def _table(rows: Sequence[PooledRow], words: Words) -> Table:
    figures, alpha = words.figures, words.method.alpha

    def column(key: str, width: float) -> Column:
        return Column(words(f"diagnostics.pooling.column.{key}"), width, "right")

    def tone(row: PooledRow) -> Tone:
        return "alert" if row.significant else "caution" if row.alert else "plain"

    axis = ratio_axis((row.ratio for row in rows), words)
    columns = (
        Column(words("common.column.category"), 125),
        Column(words("diagnostics.against"), 90),
        column("pooled", 36),
        column("within", 44),
        Column(words("common.column.interval"), 50, "right"),
        Column(words("common.column.plot"), 100, axis=axis),
        column("p", 38),
        column("homogeneity", 42),
    )
    cells = tuple(
        (
            words.category(row.category),
            (Span(words.category(row.against), tone="muted"),),
            figures.ratio(row.pooled_ratio),
            ratio_cell(row.ratio, words),
            (Span(figures.interval(row.ci_low, row.ci_high), tone="muted"),),
            interval_mark(row.ratio, row.ci_low, row.ci_high, tone(row), words),
            figures.p_value(row.p, alpha),
            figures.p_value(row.homogeneity_p, alpha),
        )
        for row in rows
    )
    return Table(columns, cells)
