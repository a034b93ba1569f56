"""Builds the appendix section that accounts for every column of the input, used or not."""

from collections.abc import Iterator

from ll144.render.blocks import Block, Column, Heading, Note, Span, Table, Text
from ll144.report.figures import NO_FIGURE
from ll144.report.words import Words
from ll144.results.audit import Results
from ll144.results.profile import ColumnProfile

_LONGEST_HEADER = 120
# A survey's export can have thousands. results.json has them all.
_UNUSED_LISTED = 150


def every_column(results: Results, words: Words) -> Iterator[Block]:
    if not results.profile:
        return
    yield Heading(words("appendix.profile.heading"))
    yield Note(words("appendix.profile.note"))
    headings = (
        Column(words("appendix.labels.column"), 2.2),
        Column(words("appendix.profile.use"), 2.6),
        Column(words("appendix.profile.filled"), 0.8, "right"),
        Column(words("appendix.profile.common"), 3),
    )
    for file in dict.fromkeys(column.file for column in results.profile):
        columns = [column for column in results.profile if column.file == file]
        unlisted = [one for one in columns if not one.role][_UNUSED_LISTED:]
        skipped = {one.column for one in unlisted}
        rows = tuple(_row(one, words) for one in columns if one.column not in skipped)
        sampled = max(one.sampled for one in columns)
        yield Heading(words("appendix.profile.file", file=file, count=sampled), 2)
        yield Table(headings, rows)
        if unlisted:
            yield Note(words("appendix.profile.unlisted", count=len(unlisted)))


def _row(column: ColumnProfile, words: Words) -> tuple[Text, ...]:
    common = (f"{one.value} ({words.figures.number(one.rows)})" for one in column.common)
    distinct = words("appendix.profile.distinct", count=column.distinct) if column.sampled else ""
    return (
        _shortened(column.column),
        _use(column, words),
        NO_FIGURE if column.share_filled is None else words.figures.percent(column.share_filled),
        "; ".join(common) or (Span(distinct, tone="muted"),),
    )


def _shortened(header: str) -> str:
    """A long question's start and end, since the end most often says what is asked."""
    half = _LONGEST_HEADER // 2
    return header if len(header) <= _LONGEST_HEADER else f"{header[:half]} … {header[-half:]}"


def _use(column: ColumnProfile, words: Words) -> Text:
    if not column.role:
        key = "ignored" if column.basis == "user" else "unused"
        return (Span(words(f"appendix.profile.{key}"), tone="muted"),)
    known = f"appendix.labels.roles.{column.role}"
    return words.rich(
        "appendix.profile.used" if column.used else "appendix.profile.looks_like",
        role=words(known if known in words.sentences else f"appendix.profile.roles.{column.role}"),
        certainty=words(f"appendix.profile.certainty.{column.certainty}"),
        basis=words(f"appendix.profile.basis.{column.basis}"),
    )
