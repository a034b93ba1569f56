"""Builds the section on change since an earlier audit: in the ratios, the method and the tool."""

import re
from collections.abc import Iterator, Sequence

from ll144.diagnostics.report.measure_choice import by_measure
from ll144.render.blocks import (
    Axis,
    Block,
    Cell,
    Column,
    Facts,
    Interval,
    Note,
    Paragraph,
    Span,
    Table,
    Text,
    Tone,
)
from ll144.report.tables import ratio_cell
from ll144.report.warnings import measure_title
from ll144.report.words import Words, joined
from ll144.results.audit import Results
from ll144.results.diagnostics import (
    AuditChange,
    ChangeRow,
    DiagnosticsResult,
    MeasureChange,
    SettingChange,
)

_DIFFERENCES_SHOWN = 10


def verdicts(
    found: DiagnosticsResult, results: Results, words: Words
) -> Iterator[tuple[str, Text]]:
    if change := found.change:
        changed = {
            "tool_changed": bool(change.tool) or "changed" in change.files.values(),
            "method_changed": bool(change.method),
        }
        also = [words(f"diagnostics.change.{key}") for key, on in changed.items() if on]
        yield words("diagnostics.change.label"), joined([_lead(change, results, words), *also])


def section(found: DiagnosticsResult, results: Results, words: Words) -> Iterator[Block]:
    if (change := found.change) is None:
        return
    why = words(f"diagnostics.change.samples.{change.samples}")
    yield Paragraph(joined([_lead(change, results, words), why]))
    facts = {
        "earlier": _earlier(change, results, words),
        "tool": joined(_tool(change, words)),
        "method": joined(_differences(change.method, words)) or words("diagnostics.change.same"),
    }
    if change.unmatched:
        facts["unmatched"] = words.series(change.unmatched)
    yield Facts(tuple((words(f"diagnostics.change.facts.{k}"), v) for k, v in facts.items()), 1)
    yield from by_measure(
        [part for part in change.measures if part.rows],
        lambda part: any(row.beyond_chance for row in part.rows),
        lambda part: _table(part, change.samples == "separate", words),
        results,
        words,
    )


def _lead(change: AuditChange, results: Results, words: Words) -> Text:
    rows = [(part.measure, row) for part in change.measures for row in part.rows]
    beyond = [one for one in rows if one[1].beyond_chance]
    if not rows:
        return words.rich("diagnostics.change.nothing_shared")
    if not any(row.difference for _, row in rows):
        return words.rich("diagnostics.change.identical")
    if change.samples == "separate" and not beyond:
        return words.rich("diagnostics.change.none")
    key, row = max(beyond or rows, key=lambda one: (not one[1].small, abs(one[1].difference)))
    text = words.rich(
        "diagnostics.change." + ("lead" if beyond else "plain"),
        count=len(beyond),
        who=words.people(row.category),
        earlier=words.figures.ratio(row.earlier),
        now=words.figures.ratio(row.now),
    )
    name = measure_title(key, results, words)
    return words.rich("diagnostics.in_measure", text=text, measure=name)


def _earlier(change: AuditChange, results: Results, words: Words) -> Text:
    status = "final" if change.final else "draft"
    text = words(
        f"diagnostics.change.{status if change.audit_date else 'undated'}",
        date=change.audit_date or "",
        people=change.people,
        file=change.file,
    )
    if change.employer and results.audit.employer not in ("", change.employer):
        return joined([text, words.rich("diagnostics.change.employer", employer=change.employer)])
    return text


def _setting(key: str, words: Words) -> str:
    """A setting's name in words. The key of a label, "column: label", is the user's own text."""
    if of_measure := re.fullmatch(r"(cutoff|lower_is_better) \((.*)\)", key):
        return words(f"diagnostics.change.setting.{of_measure[1]}", measure=of_measure[2])
    table, _, name = key.rpartition(".")
    own = f"appendix.inputs.{name}" if table == "method" else f"diagnostics.change.setting.{name}"
    return words(own) if ": " not in key and own in words.sentences else key


def _differences(differences: Sequence[SettingChange], words: Words) -> Iterator[Text]:
    display = {
        "": words("diagnostics.change.unset"),
        "true": words("common.yes"),
        "false": words("common.no"),
    }
    for one in differences[:_DIFFERENCES_SHOWN]:
        earlier, now = (display.get(value, value) for value in (one.earlier, one.now))
        name = _setting(one.key, words)
        yield words.rich("diagnostics.change.difference", key=name, earlier=earlier, now=now)
    if more := len(differences[_DIFFERENCES_SHOWN:]):
        yield words("diagnostics.change.more", count=more)


def _tool(change: AuditChange, words: Words) -> Iterator[Text]:
    for state in ("changed", "same", "unknown"):
        if roles := [role for role, its in change.files.items() if its == state]:
            names = words.series(words(f"diagnostics.change.role.{role}") for role in roles)
            yield words.rich(f"diagnostics.change.files.{state}", files=names)
    if not change.files:
        yield words("diagnostics.change.files.none")
    yield from _differences(change.tool, words)


def _table(part: MeasureChange, tested: bool, words: Words) -> Iterator[Block]:
    figures = words.figures

    def column(key: str, width: float) -> Column:
        return Column(words(f"diagnostics.change.column.{key}"), width, "right")

    def cells(row: ChangeRow) -> Iterator[Cell]:
        difference = figures.decimal(row.difference, 2, [0])
        if row.difference > 0:
            difference = words("diagnostics.change.up", difference=difference)
        yield words.category(row.category)
        yield (Span(words.category(row.against), tone="muted"),)
        yield from (figures.ratio(row.earlier), ratio_cell(row.now, words), difference)
        tone: Tone = "alert" if row.beyond_chance else "plain"
        yield Interval(row.difference, None, None, tone, difference)
        if tested:
            text = words("diagnostics.change." + ("beyond" if row.beyond_chance else "chance"))
            yield (Span(text, row.beyond_chance, "alert" if row.beyond_chance else "muted"),)

    def is_shown(row: ChangeRow) -> bool:
        below = min(row.earlier, row.now) < words.method.threshold and not row.small
        return row.table != "intersectional" or row.beyond_chance or below

    ticks = tuple((tick, figures.decimal(tick, 1)) for tick in (-0.4, 0.0, 0.4))
    axis = Axis(-0.5, 0.5, ticks, parity=0.0)
    columns = (
        Column(words("common.column.category"), 150),
        Column(words("diagnostics.against"), 105),
        column("earlier", 36),
        column("now", 32),
        column("difference", 38),
        Column(words("diagnostics.change.column.difference"), 90, axis=axis),
        *[Column(words("common.column.reading"), 79)] * tested,
    )
    yield Table(columns, tuple(tuple(cells(row)) for row in part.rows if is_shown(row)))
    yield Note(
        joined([words("diagnostics.change.note"), words("diagnostics.change.test") * tested])
    )
