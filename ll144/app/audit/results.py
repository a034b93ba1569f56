"""The Results page, the effect of the 2% exclusion, and the appendix's analyses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from flask import abort, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ll144 import eeo1
from ll144.app.audit.current import Audit
from ll144.app.audit.saving import edit, setting
from ll144.app.audit.steps import RESULTS
from ll144.app.blocks import shown
from ll144.app.forms import Field, Form, Option
from ll144.commands.workspace.exclusion import Exclusion, exclusion
from ll144.commands.workspace.points_to_check import points_to_check
from ll144.diagnostics.report import trend
from ll144.pipeline.appendix_sections import APPENDIX
from ll144.render.blocks import (
    Block,
    Cell,
    Contents,
    Heading,
    Note,
    Paragraph,
    Span,
    Table,
    Text,
    Title,
)
from ll144.report.appendix import appendix as appendix_document
from ll144.report.appendix import employers
from ll144.report.cards import cards, cards_note
from ll144.report.findings import findings
from ll144.report.readings import row_words
from ll144.report.tables import impact_block, overall_text, table_note
from ll144.report.words import Words, joined
from ll144.results.audit import Results
from ll144.results.impact import ImpactTable, MeasureResult, Row, headline_results


def ready_results(audit: Audit) -> Results:
    """The results, or else the page that says what they are waiting for."""
    return audit.results() or abort(make_response(audit.page("waiting", review=audit.review())))


def results(key: str) -> ResponseReturnValue:
    audit = Audit.open(key, RESULTS)
    found = ready_results(audit)
    words, result = audit.words_for(found), _chosen(found)
    measures = [Option(x.measure.key, _measure_title(x, words)) for x in found.measures]
    segments = dict.fromkeys(x.segment for x in found.segments)
    choices = [Field("measure", "Measure", "select", result.measure.key, measures)] * (
        len(measures) > 1
    )
    if segments:
        options = [Option("", "Everyone"), *(Option(segment, segment) for segment in segments)]
        choices.append(Field("segment", "Segment", "select", result.segment, options))
    said = findings(found.measures, words)
    title = ": ".join(filter(None, (words.measure(result.measure), result.segment)))
    return audit.page(
        "results",
        results=found,
        findings=shown(said, "Findings"),
        employers=found.employers and shown(employers.section(found, words), "Employers"),
        employers_lead=found.employers and shown([Paragraph(employers.lead(found, words))], ""),
        trend=shown(trend.section(found, words), "Trend"),
        form=Form(choices),
        tables=shown(_tables(result, title, words, linked=bool(found.profile)), title),
        warnings=audit.file.outside_files() + points_to_check(found, words, date.today()),
        small=_exclusion(audit),
    )


def _measure_title(result: MeasureResult, words: Words) -> str:
    return words.measure(result.measure) + " (not published)" * (not result.measure.published)


def _chosen(found: Results) -> MeasureResult:
    first = next(iter(headline_results(found.measures)), found.measures[0])
    key, segment = request.args.get("measure", first.measure.key), request.args.get("segment", "")
    own = [one for one in (*found.measures, *found.segments) if one.measure.key == key]
    return next((one for one in own if one.segment == segment), next(iter(own), first))


def _tables(result: MeasureResult, title: str, words: Words, *, linked: bool) -> Iterator[Block]:
    yield Heading(title)
    yield Paragraph(overall_text(result, words))
    if result.measure.favourable:
        # The whole sample's findings stand at the top of the page.
        if result.segment or not result.measure.published:
            yield from findings([result], words)
        yield from (cards(result, words), cards_note([result], words))
    for table in (*result.tables, *result.attributes):
        block = impact_block([table], result, words)
        yield Heading(words.table(table.table), 2)
        if linked and result.measure.kind != "top":
            yield _with_links(block, table, result)
            rows = _rows_address(result, table, eeo1.UNKNOWN, selected=False)
            see = (Span("See the unknown.", link=rows),) * bool(table.unknown.applicants)
            yield Note(joined([table_note(table, words), see]))
        else:
            yield from (block, Note(table_note(table, words)))


def _rows_address(
    result: MeasureResult, table: ImpactTable, category: str, *, selected: bool
) -> str:
    return url_for(
        "audit.rows.rows",
        measure=result.measure.key,
        segment=result.segment or None,
        table=table.table,
        category=category,
        selected=1 if selected else None,
    )


def _with_links(block: Table, table: ImpactTable, result: MeasureResult) -> Table:
    """`block`, in which each of a category's two counts leads to its rows."""

    def linked(cell: object, count: int, category: str, selected: bool) -> Text:
        assert isinstance(cell, str)
        address = _rows_address(result, table, category, selected=selected)
        return (Span(cell, link=address),) if count else cell

    def with_links(row: Row, cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
        at = 1 if row.individuals is None else 2
        applied = linked(cells[at], row.applicants, row.category, False)
        chosen = linked(cells[at + 1], row.selected, row.category, True)
        return *cells[:at], applied, chosen, *cells[at + 2 :]

    return replace(block, rows=tuple(map(with_links, table.rows, block.rows)))


def _exclusion(audit: Audit) -> Exclusion:
    inputs, config = audit.review().inputs, audit.config
    assert inputs
    return audit.from_data("exclusion", lambda _: exclusion(inputs.tally, config.method))


def small_categories(key: str) -> ResponseReturnValue:
    audit = Audit.open(key, RESULTS)
    words = audit.words_for(ready_results(audit))
    hint = (
        "In your own words. It is published. Leave it blank to give every category its ratio. "
        "The counts and rates of excluded categories are published either way."
    )
    label = "Your justification for excluding them"
    form = edit(
        audit,
        lambda: [
            setting(
                audit,
                "method.exclude_small",
                label,
                "prose",
                hint=hint,
                citation="6 RCNY § 5-301(d)",
            )
        ],
    )
    if form.is_saved:
        return redirect(url_for(RESULTS.view), 303)
    return audit.page(
        "small_categories",
        form.status,
        form=form,
        effect=_exclusion(audit),
        words=words,
        row_words=row_words,
    )


def appendix(key: str) -> ResponseReturnValue:
    audit = Audit.open(key, RESULTS)
    found = ready_results(audit)
    words = audit.words_for(found)
    sections = audit.computed(
        "appendix",
        audit.file.version(),
        lambda: _sections(appendix_document(found, words, APPENDIX).blocks),
    )
    title = request.args.get("section", "")
    title = title if title in sections else next(iter(sections))
    blocks = shown([Heading(title), *sections[title]], title)
    return audit.page("appendix", titles=list(sections), title=title, blocks=blocks)


def _sections(blocks: Sequence[Block]) -> dict[str, list[Block]]:
    """The blocks under each top heading, less the printed table of contents."""
    own: list[Block] = []
    sections = {"Overview": own}
    for block in blocks:
        if isinstance(block, Heading) and block.level == 1:
            own = sections.setdefault(block.text, [])
        elif not isinstance(block, Title | Contents):
            own.append(block)
    return {title: own for title, own in sections.items() if own}
