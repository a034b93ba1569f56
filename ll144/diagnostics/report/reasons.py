"""Builds the section on rejection reasons: whom each affects, and the ratios without it."""

from collections.abc import Iterator, Sequence

from ll144.diagnostics.report.maps import (
    map_note,
    marked_text,
    percent_scale,
    ratio_map,
    widest_gap,
    worth_a_row,
)
from ll144.diagnostics.report.measure_choice import by_measure
from ll144.render.blocks import Bar, Block, Cell, Column, Heading, Note, Paragraph, Table, Text
from ll144.report.words import Words, joined
from ll144.results.audit import Results
from ll144.results.diagnostics import DiagnosticsResult, MapRow, Reason, Reasons

_LISTED, _IN_DETAIL = 12, 4
_NAME_LENGTH = 80


def verdicts(found: DiagnosticsResult, _: Results, words: Words) -> Iterator[tuple[str, Text]]:
    for part in [one for one in found.reasons or () if one.reasons and widest_gap(one.now)][:1]:
        yield words("diagnostics.reasons.label"), _lead(part, words)


def section(found: DiagnosticsResult, results: Results, words: Words) -> Iterator[Block]:
    if found.reasons == ():
        yield Paragraph(words("diagnostics.reasons.no_decision"))
    yield from by_measure(
        found.reasons or (),
        lambda part: widest_gap(part.now) is not None,
        lambda part: _blocks(part, words),
        results,
        words,
    )


def _name(reason: Reason) -> str:
    return reason.name if len(reason.name) <= _NAME_LENGTH else f"{reason.name[:_NAME_LENGTH]}…"


def _lead(part: Reasons, words: Words) -> Text:
    reason = part.reasons[0]
    now = next((row.cells[0] for row in part.now if row.category == part.focus), None)
    without = reason.row(part.focus).without if part.focus else None
    if not (part.focus and now and without):
        return words.rich("diagnostics.reasons.commonest", reason=_name(reason))
    if now.mark != "significant":
        key = "no_gap"
    elif without.ratio >= words.method.threshold:
        key = "closes"
    else:
        key = "narrows" if without.ratio > now.ratio else "remains"
    return words.rich(
        f"diagnostics.reasons.{key}",
        reason=_name(reason),
        who=words.people(part.focus),
        now=words.figures.ratio(now.ratio),
        without=words.figures.ratio(without.ratio),
    )


def _blocks(part: Reasons, words: Words) -> Iterator[Block]:
    if not part.reasons:
        yield Paragraph(joined([words("diagnostics.reasons.none"), *_count_sentences(part, words)]))
        return
    yield Paragraph(_lead(part, words))
    yield _overview(part, words)
    yield Note(joined(_count_sentences(part, words)))
    detailed = part.reasons[:_IN_DETAIL]
    rows = [
        row.model_copy(
            update={"cells": (*row.cells, *(r.row(row.category).without for r in detailed))}
        )
        for row in part.now
    ]
    if not rows:
        return
    yield Heading(words("diagnostics.reasons.rates"), 3)
    yield _rates(detailed, [row for row in rows if worth_a_row(row)], words)
    yield Heading(words("diagnostics.reasons.ratios"), 3)
    headers = [words("diagnostics.reasons.without", reason=_name(reason)) for reason in detailed]
    yield ratio_map([words("diagnostics.reasons.as_it_is"), *headers], rows, words)
    bound = "diagnostics.reasons." + ("several" if part.several else "first_only")
    yield map_note(words, words("diagnostics.reasons.method"), words.rich(bound))


def _count_sentences(part: Reasons, words: Words) -> Iterator[str]:
    """Sentences that count the rejections, and what the table of reasons leaves out."""
    counts = {
        "rejected": part.rejected,
        "without_reason": part.without_reason,
        "selected_with_reason": part.selected_with_reason,
        "rare": part.rare,
        "unlisted": len(part.reasons[_LISTED:]),
    }
    for key, count in counts.items():
        if count:
            yield words(f"diagnostics.reasons.{key}", count=count)


def _overview(part: Reasons, words: Words) -> Table:
    columns = [
        Column(words("diagnostics.reasons.reason"), 200),
        Column(words("diagnostics.reasons.cited"), 80, "right"),
        Column(words("diagnostics.reasons.sole"), 80, "right"),
    ]
    if part.focus:
        header = words("diagnostics.reasons.focus", who=words.people(part.focus))
        columns.append(Column(header, 170, "right"))

    def cells(reason: Reason) -> Iterator[Cell]:
        yield from (_name(reason), *map(words.figures.number, (reason.cited, reason.sole)))
        if part.focus:
            yield marked_text(reason.row(part.focus).without, words)

    return Table(tuple(columns), tuple(tuple(cells(reason)) for reason in part.reasons[:_LISTED]))


def _rates(reasons: Sequence[Reason], rows: Sequence[MapRow], words: Words) -> Table:
    """Each reason's rate, with a bar for the first."""
    first, *others = reasons
    axis = percent_scale(max(first.row(row.category).rate for row in rows), words)
    columns = (
        Column(words("common.column.category"), 170),
        Column(_name(first), 70, "right"),
        Column(words("diagnostics.reasons.bar", reason=_name(first)), 120, axis=axis),
        *(Column(_name(reason), 70, "right") for reason in others),
    )

    def cells(category: str) -> tuple[Cell, ...]:
        shown, *rest = (words.figures.percent(reason.row(category).rate) for reason in reasons)
        return words.category(category), shown, Bar(first.row(category).rate, "plain", shown), *rest

    return Table(columns, tuple(cells(row.category) for row in rows))
