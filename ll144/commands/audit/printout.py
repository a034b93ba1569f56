"""Builds what `ll144 audit` prints: tables for standard output, notes for standard error."""

from collections.abc import Iterable, Iterator
from datetime import date

from ll144.commands.audit import WrittenAudit
from ll144.errors import listed
from ll144.questions.text import question_lines
from ll144.render.blocks import Block, Heading, Note, Paragraph
from ll144.report.appendix.labels import meaning_text
from ll144.report.appendix.ledger import file_ledgers, join_summary, ledger_sum, left_out_lines
from ll144.report.cards import overview
from ll144.report.findings import attribute_findings, findings
from ll144.report.segments import chance_sentence
from ll144.report.summary.opening import measure_blocks
from ll144.report.warnings import gate_text, measure_title, warning_text
from ll144.report.wording import no_longer_used
from ll144.report.words import Words
from ll144.results.account import Ledger
from ll144.results.audit import Results
from ll144.results.impact import headline_results
from ll144.results.questions import Question

_SEGMENT_ROWS = 40
_LABELS_SHOWN = 12


def printed_results(results: Results, words: Words) -> Iterator[Block]:
    published = [result for result in results.measures if result.measure.published]
    for result in published or results.measures:
        yield from measure_blocks(result, words, statistics=results.publish_statistics)
    if published and (others := [m for m in results.measures if not m.measure.published]):
        yield Heading(words("terminal.unpublished"))
        named = [(words.measure(result.measure), result) for result in others]
        yield overview(words("common.column.measure"), named, words)
    if results.segment_findings:
        yield from _segments(results, words)
        yield Note(chance_sentence(results.segment_findings, words))
    yield Heading(words("summary.found.heading"))
    yield from findings(results.measures, words)
    if further := attribute_findings(results.measures, words):
        yield Paragraph(further)


def _segments(results: Results, words: Words) -> Iterator[Block]:
    shown = headline_results(results.segments)
    yield Heading(words("terminal.segments"))
    if len(shown) > _SEGMENT_ROWS:
        shown = [result for result in shown if result.significant][:_SEGMENT_ROWS]
        yield Paragraph(words("terminal.some_segments", count=_SEGMENT_ROWS))
    named = [
        (words("appendix.segments.title", segment=r.segment, measure=words.measure(r.measure)), r)
        for r in shown
    ]
    if named:
        yield overview(words("common.column.segment"), named, words)


def printed_account(results: Results, words: Words, *, each_file: bool) -> Iterator[str]:
    """Lines that say which files, columns and rows were read, and how.

    `each_file` adds the ledgers of pooled files, which a script would not expect.
    """
    account = results.account
    for file in account.inputs:
        yield words("terminal.read", file=file.name, how=file.description)
    by_values = {one.column for one in results.profile if one.basis == "values"}
    for use in account.columns:
        found = "terminal.found_by_values" if use.column in by_values else "terminal.found"
        key = found if use.found else "terminal.named"
        yield "  " + words(key, role=words(f"appendix.labels.roles.{use.role}"), column=use.column)
        labels = [x for x in account.labels if (x.column, x.role) == (use.column, use.role)]
        if use.role == "selected" and len(labels) <= _LABELS_SHOWN:
            for label in labels:
                text = label.label or words("appendix.labels.empty")
                yield f"    {text}: {meaning_text(label, words).lower()}"
    yield from _ledger(words("appendix.verdicts.rows"), account.ledger, words)
    yield from printed_gaps(results, words)
    for name, ledger in file_ledgers(account.inputs) if each_file else ():
        yield from _ledger(name, ledger, words)
    for join in account.joins:
        yield from _ledger(join.file, join.ledger, words)
        yield f"  {join_summary(join, words)}"
    for employer in account.employers[:_LABELS_SHOWN]:
        yield words("terminal.employer", name=employer.name, count=employer.people)


def printed_gaps(results: Results, words: Words) -> Iterator[str]:
    for gap in results.account.gaps:
        if any(m.measure.key == gap.measure and m.measure.published for m in results.measures):
            yield "  " + words(
                "terminal.gap",
                measure=measure_title(gap.measure, results, words),
                reason=words(f"common.left_out.{gap.reason}"),
                count=gap.people,
            )


def _ledger(name: str, ledger: Ledger, words: Words) -> Iterator[str]:
    yield f"{name}: {ledger_sum(ledger, words)}"
    yield from left_out_lines(ledger, words, indent="  ")


def printed_questions(questions: Iterable[Question]) -> Iterator[str]:
    """Each open question, on a line that starts `Question:`, and then its choices."""
    lists: set[object] = set()
    for question in questions:
        first, *rest = question_lines(question)
        yield from (f"Question: {first}", *rest)
        own = {(x.table, x.key) for one in question.choices for x in one.changes if x.add}
        if own & lists:
            yield "  If an answer above sets the same list, keep one line, with the values of both."
        lists |= own


def printed_warnings(results: Results, words: Words, today: date) -> Iterator[str]:
    for warning in results.notices:
        yield words("terminal.warning", text=warning_text(warning, results, words))
    yield from printed_lapse(results, words, today)


def printed_lapse(results: Results, words: Words, today: date) -> Iterator[str]:
    if results.valid_until and results.valid_until < today:
        yield words("terminal.warning", text=words("terminal.lapsed", date=results.valid_until))


def printed_status(written: WrittenAudit, words: Words) -> Iterator[str]:
    """The closing lines: what to know of a translation or a draft, and the gate's outcome."""
    result, report = written.result, written.config.report
    if report.language.lower() != "en":
        from ll144.report.catalog import untranslated

        yield words("terminal.translated")
        if keys := sorted(untranslated(report.language, report.templates)):
            text = words("terminal.untranslated", count=len(keys), keys=listed(keys, 3))
            yield words("terminal.warning", text=text)
    if keys := no_longer_used(report.templates):
        text = words("terminal.no_longer_used", count=len(keys), keys=listed(keys, 3))
        yield words("terminal.warning", text=text)
    if not result.final:
        yield _draft_line(result, words)
    elif count := len(result.open_questions):
        yield words("terminal.warning", text=words("terminal.final_in_doubt", count=count))
    if result.gate:
        yield words("terminal.gate", text=gate_text(result.gate, result, words))
        if count := len(result.open_questions):
            yield words("terminal.warning", text=words("terminal.gate_in_doubt", count=count))


def _draft_line(result: Results, words: Words) -> str:
    if not (missing := result.missing):
        return words("terminal.draft_complete")
    if not (result.options and result.options.had_config):
        return words("terminal.draft_init")
    return words("terminal.draft", count=len(missing), keys=", ".join(missing))
