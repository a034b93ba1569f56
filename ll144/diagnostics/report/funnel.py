"""Builds the section that shows at which stage of the funnel a gap arises."""

from collections.abc import Iterator
from dataclasses import replace

from ll144.diagnostics.report.maps import map_note, ratio_map, ratio_scale, steps_scale, widest_gap
from ll144.diagnostics.report.measure_choice import result_of
from ll144.render.blocks import Block, Heading, Line, LineChart, Note, Paragraph, Text
from ll144.report.words import Words, joined
from ll144.results.audit import Results
from ll144.results.diagnostics import DiagnosticsResult, FunnelMap

_COLUMNS_PER_TABLE = 7


def section(found: DiagnosticsResult, results: Results, words: Words) -> Iterator[Block]:
    if (funnel := found.funnel) is None or not funnel.rows:
        return
    columns = [result_of(key, results) for key in funnel.measures]
    stages = [result.measure.name for result in columns if result.measure.kind == "stage"]
    yield Paragraph(_lead(funnel, stages, words))
    if funnel.reference and funnel.curves and len(stages) > 1:
        yield from _chart(funnel, funnel.reference, stages, words)
    headers = [
        (result.measure.name or words("diagnostics.funnel.end_to_end"))
        + "\n"
        + words(
            "diagnostics.funnel.moved_on", selected=result.selected, applicants=result.applicants
        )
        for result in columns
    ]
    yield Heading(words("diagnostics.funnel.table"), 3)
    for start in range(0, len(headers), _COLUMNS_PER_TABLE):
        part = slice(start, start + _COLUMNS_PER_TABLE)
        rows = [row.model_copy(update={"cells": row.cells[part]}) for row in funnel.rows]
        yield ratio_map(headers[part], rows, words)
    yield map_note(words, words("diagnostics.funnel.note"))


def _lead(funnel: FunnelMap, stages: list[str], words: Words) -> Text:
    rows = [row.model_copy(update={"cells": row.cells[: len(stages)]}) for row in funnel.rows]
    if (gap := widest_gap(rows)) is None:
        overall = widest_gap(funnel.rows)
        if overall is None:
            return words.rich("diagnostics.funnel.none")
        who, ratio = words.people(overall[0].category), words.figures.ratio(overall[2].ratio)
        return words.rich("diagnostics.funnel.adds_up", who=who, ratio=ratio)
    row, index, cell = gap
    others = [
        words("common.quoted", text=stage)
        for at, stage in enumerate(stages)
        if at != index and any((c := r.cells[at]) and c.mark == "significant" for r in rows)
    ]
    lead = words.rich(
        "diagnostics.funnel.lead",
        stage=stages[index],
        who=words.people(row.category),
        ratio=words.figures.ratio(cell.ratio),
    )
    if others:
        return joined([lead, words("diagnostics.funnel.also", stages=words.series(others))])
    return joined([lead, words("diagnostics.funnel.only") if len(stages) > 1 else ""])


def _chart(funnel: FunnelMap, reference: str, stages: list[str], words: Words) -> Iterator[Block]:
    lines = tuple(
        Line(words.category(curve.category), tuple(enumerate((1.0, *curve.ratios))))
        for curve in funnel.curves
    )
    names = [words("diagnostics.funnel.start")]
    names += [words("diagnostics.funnel.after", stage=stage) for stage in stages]
    label = words("diagnostics.funnel.axis", reference=words.people(reference))
    x = replace(steps_scale(names), low=-0.15)
    yield LineChart(x, ratio_scale(lines, label, words), lines, words("diagnostics.funnel.chart"))
    yield Note(words("diagnostics.funnel.chart_note"))
