"""Builds the appendix's ledger: how many rows were used or left out, and why.

It covers the applicant files and each joined file.
"""

from collections.abc import Iterator, Sequence

from ll144 import eeo1
from ll144.render.blocks import Block, Column, Heading, Note, Paragraph, Table
from ll144.report.warnings import measure_title
from ll144.report.words import Words, joined
from ll144.results.account import InputFile, JoinAccount, Ledger, LeftOut
from ll144.results.audit import Results


def ledger_sum(ledger: Ledger, words: Words) -> str:
    """One sentence with the numbers of rows read, used and left out."""
    return words(
        "appendix.ledger.sum",
        read=ledger.rows_read,
        used=ledger.rows_used,
        left_out=ledger.rows_left_out,
    )


def left_out_lines(ledger: Ledger, words: Words, indent: str = "") -> Iterator[str]:
    """A line for each reason that rows were left out, with their number."""
    for entry in ledger.left_out:
        yield f"{indent}{reason_text(entry, words)}: {words.figures.number(entry.rows)}"


def reason_text(entry: LeftOut, words: Words) -> str:
    """The display text for the reason that rows were left out."""
    key = "appendix.ledger.reason_detail" if entry.detail else "appendix.ledger.reason"
    return words(key, reason=words(f"common.left_out.{entry.reason}"), detail=entry.detail)


def join_summary(join: JoinAccount, words: Words) -> str:
    """A sentence with a join's key columns and how many applicants it matched."""
    keys = (words("appendix.ledger.join_key", left=a, right=b) for a, b in join.on.items())
    return words(
        "appendix.ledger.join_summary",
        keys=words.series(keys),
        matched=join.applicants_matched,
        unmatched=join.applicants_unmatched,
    )


def file_ledgers(files: Sequence[InputFile]) -> Iterator[tuple[str, Ledger]]:
    """The name and ledger of each file that is pooled with others."""
    return ((file.name, file.ledger) for file in files if file.ledger)


def ledger_section(results: Results, words: Words) -> Iterator[Block]:
    """The ledger section: rows, people missing from a measure, employers and joins."""
    account, number = results.account, words.figures.number
    people = Column(words("appendix.ledger.people"), 1, "right")
    notes = [words("appendix.ledger.note")]
    if (used := account.people_used or results.sample.people) != account.ledger.rows_used:
        notes.append(words("appendix.ledger.counts", people=used))
    yield Heading(words("appendix.ledger.heading"), new_page=True)
    yield _ledger_table(account.ledger, words)
    yield Note(joined(notes))
    for name, ledger in file_ledgers(account.inputs):
        yield Heading(words("appendix.ledger.file", file=name), 2)
        yield _ledger_table(ledger, words)
    if account.gaps:
        yield Heading(words("appendix.ledger.gaps"), 2)
        yield Table(
            (
                Column(words("common.column.measure"), 2),
                Column(words("appendix.ledger.why"), 3),
                people,
            ),
            tuple(
                (
                    measure_title(gap.measure, results, words),
                    words(f"common.left_out.{gap.reason}"),
                    number(gap.people),
                )
                for gap in account.gaps
            ),
        )
    if account.employers:
        yield Heading(words("appendix.ledger.employers"), 2)
        yield Table(
            (Column(words("appendix.ledger.employer"), 5), people),
            tuple((employer.name, number(employer.people)) for employer in account.employers),
        )
    for join in account.joins:
        yield from _join(join, words)


def _ledger_table(ledger: Ledger, words: Words) -> Table:
    rows = [
        (words("appendix.ledger.used"), ledger.rows_used),
        *((reason_text(entry, words), entry.rows) for entry in ledger.left_out),
        (words("appendix.ledger.read"), ledger.rows_read),
    ]
    return Table(
        (
            Column(words("appendix.ledger.what"), 5),
            Column(words("appendix.ledger.rows"), 1, "right"),
        ),
        tuple((what, words.figures.number(count)) for what, count in rows),
        total=True,
    )


def _join(join: JoinAccount, words: Words) -> Iterator[Block]:
    yield Heading(words("appendix.ledger.join", file=join.file), 2)
    yield Paragraph(join_summary(join, words))
    yield _ledger_table(join.ledger, words)
    rows = tuple(
        (
            words("appendix.ledger.unknown_in", table=words.table(one.table))
            if one.category == eeo1.UNKNOWN
            else words.category(one.category),
            words.figures.number(one.applicants),
            words.figures.number(one.rows),
        )
        for one in join.unmatched
        if one.applicants or one.rows
    )
    if rows:
        columns = (
            Column(words("common.column.category"), 2),
            Column(words("appendix.ledger.unmatched_applicants"), 1, "right"),
            Column(words("appendix.ledger.unmatched_rows"), 1.3, "right"),
        )
        yield Table(columns, rows)
