"""Reports the files, columns and rows that a ranking was read from, and the warnings."""

from collections.abc import Iterator

from ll144.render.blocks import Block, Bullets, Heading, Note, Table
from ll144.report.appendix.ledger import ledger_sum, left_out_lines
from ll144.report.warnings import plain_values
from ll144.report.words import Words, joined
from ll144.results.retrieval import RetrievalResults
from ll144.retrieval.report.cells import column


def warnings(results: RetrievalResults, words: Words) -> Iterator[str]:
    for warning in results.notices:
        own = f"retrieval.notice.{warning.code}"
        key = own if {own, f"{own}.other"} & words.sentences.keys() else f"notices.{warning.code}"
        yield words(key, **plain_values(warning))


def _columns(results: RetrievalResults, words: Words) -> Iterator[str]:
    for use in results.account.columns:
        own = f"retrieval.role.{use.role}"
        role = words(own if own in words.sentences else f"appendix.labels.roles.{use.role}")
        yield words(
            "terminal.found" if use.found else "terminal.named", role=role, column=use.column
        )


def _ledger(results: RetrievalResults, words: Words) -> Iterator[str]:
    ledger = results.account.ledger
    yield f"{words('appendix.verdicts.rows')}: {ledger_sum(ledger, words)}"
    yield from left_out_lines(ledger, words)


def printed_account(results: RetrievalResults, words: Words) -> Iterator[str]:
    """The terminal's lines on what was read and how."""
    for file in results.account.inputs:
        yield words("terminal.read", file=file.name, how=file.description)
    yield from (f"  {line}" for line in _columns(results, words))
    yield from _ledger(results, words)
    yield from (words("terminal.warning", text=text) for text in warnings(results, words))


def inputs(results: RetrievalResults, words: Words, digest: str = "") -> Iterator[Block]:
    """The section on the input files. `digest` is the SHA-256 of the stored results, if any."""
    columns = (
        column("retrieval.inputs.file", 150, words, figures=False),
        column("retrieval.inputs.rows", 50, words),
        column("appendix.inputs.sha256", 330, words, figures=False),
    )
    files, model = results.account.inputs, results.geometry.model if results.geometry else ""
    notes = [
        words("retrieval.inputs.computed", version=results.ll144_version),
        words("retrieval.inputs.model", model=model) if model else "",
        words("retrieval.inputs.results", sha256=digest) if digest else "",
    ]
    yield Heading(words("retrieval.inputs.heading"), 2)
    yield Table(columns, tuple((f.name, words.figures.number(f.rows), f.sha256) for f in files))
    yield Note(joined(notes))
    yield Bullets((*_ledger(results, words), *_columns(results, words)))
