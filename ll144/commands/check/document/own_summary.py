"""Reads a summary PDF that ll144 wrote, in any language, by the figures in its metadata.

Metadata is unseen and can be edited, so it serves only if `verify` finds that the pages show it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import get_args

from ll144 import eeo1
from ll144.commands.check.document.model import Passage
from ll144.commands.check.document.statements import data_kind, find_statements
from ll144.commands.check.transcript import (
    DataKind,
    PrintedFigure,
    Role,
    Statement,
    Topic,
    TranscribedRow,
    Transcript,
)
from ll144.commands.verify.findings import outcome
from ll144.commands.verify.posted_pdf import PostedSummary, posted_from, without_spaces
from ll144.commands.verify.rows import printed_rows
from ll144.commands.verify.summary import check_summary
from ll144.commands.verify.text import appears_in_lines
from ll144.config.method import Method
from ll144.errors import ConfigError, InputError
from ll144.formats.source import ByteSource
from ll144.render.blocks import plain
from ll144.report.page_frame import text_or_placeholder
from ll144.report.words import Words, default_words, load_words
from ll144.results.summary import SummaryRecord


def read_own_summary(source: ByteSource, content: bytes) -> Transcript | None:
    """None unless the pages bear out the metadata. Then only the pages can be gone by."""
    try:
        posted = posted_from(content, source.name)
    except InputError:
        return None
    if not (record := posted.record) or outcome(check_summary(posted)) != "agrees":
        return None
    if not (rows := _rows(posted, record)):
        return None
    words = _words(posted.language)
    lines = [
        Passage(" ".join(line.split()), number)
        for number, page in enumerate(posted.pages, 1)
        for line in page.splitlines()
    ]
    closing = [line for line in lines if (line.page or 0) >= (rows[-1].page or 0)]
    statements = find_statements(lines) | dict(_dates(posted, record, words))
    if said := _source(closing, words):
        statements["source"] = said
        if plain(text_or_placeholder("", words)) in said.quote:
            del statements["source"]
    return Transcript(
        file=source.name,
        sha256=source.sha256,
        vendor=record.figures.tool[:80],
        pages=len(posted.pages),
        rows=tuple(rows),
        statements=statements,
        data_kind=_kind(closing, words) or data_kind(lines),
    )


def _words(language: str) -> Words:
    with suppress(ConfigError):
        return load_words(Method(), language=language.partition("-")[0] or "en")
    return default_words()


def _rows(posted: PostedSummary, record: SummaryRecord) -> list[TranscribedRow]:
    """The rows with their printed digits, or none if a segment is printed under another name."""
    figures, printed, rows = record.figures, iter(printed_rows(posted.pages)), []
    listed = [one for at, one in enumerate(figures.segments) if at in record.printing.segments]
    for part in (*figures.measures, *listed):
        is_named = not part.segment
        if part.segment and not any(row.applicants for one in part.tables for row in one.rows):
            continue
        for table in part.tables:
            cells: dict[str, dict[Role, PrintedFigure]] = {}
            page = None
            for row in table.rows:
                texts: dict[Role, str] = {"applicants": str(row.applicants)}
                # A segment's tables leave out the categories that had no applicants.
                if row.applicants or not part.segment:
                    shown = next(printed)
                    name = posted.as_printed(part.segment)
                    if not (is_named or appears_in_lines(name, shown.before.splitlines())):
                        return []
                    is_named, page = True, shown.page
                    if row.applicants:
                        texts["selected"] = str(row.selected)
                        texts["rate"] = shown.figures["rate"]
                        texts["impact_ratio"] = shown.figures["impact_ratio"]
                cells[row.category] = {
                    role: PrintedFigure(text=text, page=page) for role, text in texts.items()
                }
            cells[eeo1.UNKNOWN] = {"applicants": PrintedFigure(text=str(table.unknown), page=page)}
            rows += [
                TranscribedRow(
                    measure=part.measure,
                    segment=part.segment,
                    table=table.table,
                    category=category,
                    figures=own,
                )
                for category, own in cells.items()
            ]
    return rows


def _dates(
    posted: PostedSummary, record: SummaryRecord, words: Words
) -> Iterator[tuple[Topic, Statement]]:
    """Each date that stands under its own label, since the first page has other dates too."""
    labeled: tuple[tuple[Topic, str, date | None], ...] = (
        ("audit_date", "date", record.figures.audit_date),
        ("distribution_date", "distribution", record.figures.distribution_date),
        ("distribution_date", "distribution_planned", record.figures.distribution_date),
    )
    for topic, key, day in labeled:
        if day:
            label, shown = words(f"summary.fact.{key}"), words.figures.day(day)
            if without_spaces(label + shown) in without_spaces(posted.pages[0]):
                yield topic, Statement(quote=f"{label}: {shown}", page=1, day=day)


def _source(lines: Sequence[Passage], words: Words) -> Statement | None:
    label = words("summary.data.source")
    found = next((line for line in lines if line.text.startswith(f"{label} ")), None)
    if not found:
        return None
    return Statement(quote=f"{label}:{found.text.removeprefix(label)}", page=found.page)


def _kind(lines: Sequence[Passage], words: Words) -> DataKind | None:
    text = without_spaces(" ".join(line.text for line in lines))
    label = words("summary.data.kind")
    kinds: tuple[DataKind, ...] = get_args(DataKind)
    return next(
        (one for one in kinds if without_spaces(label + words(f"summary.data.{one}")) in text), None
    )
