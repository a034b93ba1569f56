"""Reads a published audit from the document itself. Start with `read_document`.

    PDF ─▶ pdf_text ─▶ pdf_tables ─┐
    web page, Word, sheet ─▶ markup ┴▶ grids ─▶ meanings ─▶ parts ─▶ Transcript

No layout is known in advance. What cannot be placed becomes a `Doubt`, and is never dropped.
Only ll144's own PDFs take a shorter way, through `own_summary`.
"""

import csv
import io
import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import PurePath

from ll144.commands.check.document import markup
from ll144.commands.check.document.empty_categories import with_empty_categories
from ll144.commands.check.document.grids import blocks_of
from ll144.commands.check.document.model import CellRow, Cells, Item, Passage
from ll144.commands.check.document.parts import transcribe
from ll144.commands.check.document.pdf_tables import page_items
from ll144.commands.check.document.pdf_text import PageText, pdf_pages, text_of, typed_page
from ll144.commands.check.document.statements import data_kind, find_statements
from ll144.commands.check.document.terms import is_data
from ll144.commands.check.transcript import Doubt, Transcript
from ll144.errors import InputError
from ll144.file_types import is_pdf
from ll144.formats import archive, html_tables
from ll144.formats.encoding import find_encoding, markup_text
from ll144.formats.opening import visible_sheets
from ll144.formats.source import ByteSource
from ll144.formats.xml_spreadsheet import is_xml_spreadsheet
from ll144.results.summary import SUMMARY_FORMAT

LARGEST_DOCUMENT = 100_000_000
_FEWEST_WORDS = 25
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff")
_OWN_RECORD = SUMMARY_FORMAT.encode()
_STOCK_NAME = re.compile(
    r"(?i)(?:[\W\d_]|summary|report|bias|audit|results|index|document|download|final|nyc|ll|aedt)*"
)
_TITLE = re.compile(r"(?i)(?:independent )?bias audit(?: report| summary)?(?: of| for|:) (.{2,80})")
_OLD_WORD = "WordDocument".encode("utf-16-le")


def is_picture(start: bytes) -> bool:
    return bool(_PICTURE.match(start))


def is_prose(source: ByteSource) -> bool:
    """Whether it is a kind of file that cannot be a table typed under our own headers."""
    start = source.start()
    return is_pdf(start) or is_picture(start) or _is_word(source) or _is_old_word(start)


def _is_old_word(start: bytes) -> bool:
    return start.startswith(rb"{\rtf") or (start.startswith(b"\xd0\xcf") and _OLD_WORD in start)


def _is_word(source: ByteSource) -> bool:
    if not source.start().startswith(b"PK\x03\x04"):
        return False
    with archive.open_archive(source) as zipped:
        if "word/document.xml" not in zipped.parts:
            return False
        source.check_unpacked(sum(p.file_size for p in zipped.parts.values()), 5 * LARGEST_DOCUMENT)
        return True


def read_document(source: ByteSource, sheet: str | None = None) -> Transcript:
    """All that can be read. A scan gives no rows, and a doubt that says why.

    Raises:
        InputError: if the file cannot be opened at all.
    """
    if source.size > LARGEST_DOCUMENT:
        raise InputError(f"{source.name} is over 100 MB, which no published audit is.")
    content = b"".join(source.blocks())
    if is_pdf(content) and _OWN_RECORD in content:
        from ll144.commands.check.document.own_summary import read_own_summary

        if own := read_own_summary(source, content):
            return own
    pages = pdf_pages(source.name, content) if is_pdf(content) else []
    items = page_items(pages) if pages else _items(source, content, sheet)
    if sum(len(item.rows) for item in items if isinstance(item, Cells)) > markup.MOST_ROWS:
        raise markup.too_long(source.name)
    blocks = blocks_of(items)
    rows, doubts = transcribe(blocks)
    passages = [block for block in blocks if isinstance(block, Passage)]
    doubts += _picture_doubts(pages)
    if not rows:
        is_scan = is_picture(content) or (pages and all(map(_is_wordless, pages)))
        doubts = [Doubt(code="scan")] if is_scan else [Doubt(code="no_tables"), *doubts]
    return Transcript(
        file=source.name,
        sha256=source.sha256,
        pages=len(pages) or is_picture(content),
        vendor=_tool_named(source.name, passages),
        rows=tuple(with_empty_categories(rows, passages)),
        statements=find_statements(passages),
        data_kind=data_kind(passages),
        doubts=tuple(dict.fromkeys(doubts)),
    )


def _tool_named(file: str, passages: Sequence[Passage]) -> str:
    """The tool that the title names, for a file with a stock name such as "summary"."""
    if not _STOCK_NAME.fullmatch(PurePath(file).stem):
        return ""
    titles = (_TITLE.fullmatch(one.text) for one in passages[:4] if one.level is not None)
    return next((found[1] for found in titles if found), "")


def outline(source: ByteSource) -> list[str | list[tuple[str, ...]]]:
    """Each paragraph, and each table's rows, before any meaning is given to them."""
    blocks: list[str | list[tuple[str, ...]]] = []
    for item in _items(source, b"".join(source.blocks()), None):
        if isinstance(item, Passage):
            blocks.append(item.text)
        elif isinstance(item, Cells):
            for is_text, run in groupby(item.rows, lambda row: len(set(row.cells) - {""}) < 2):
                rows = [row.cells for row in run]
                blocks += [max(row, default="") for row in rows] if is_text else [rows]
    return list(filter(None, blocks))


def _is_wordless(page: PageText) -> bool:
    words = [word for line in page.lines for word in text_of(line).split() if "(cid:" not in word]
    return len(words) < _FEWEST_WORDS


def _picture_doubts(pages: Sequence[PageText]) -> list[Doubt]:
    doubts = []
    for page in pages:
        has_rows = any(is_data([phrase.text for phrase in line]) for line in page.lines)
        is_garbled = sum("(cid:" in text_of(line) for line in page.lines) * 3 > len(page.lines)
        if page.is_picture and has_rows:
            doubts.append(Doubt(code="recognized_text", page=page.number))
        # A first page is often a cover with a photograph.
        elif is_garbled or (page.is_picture and _is_wordless(page) and page.number != 1):
            doubts.append(Doubt(code="picture", page=page.number))
    return doubts


def _items(source: ByteSource, content: bytes, sheet: str | None) -> list[Item]:
    name = source.name
    if is_picture(content):
        return []
    if _is_old_word(content):
        raise InputError(f"{name} is in an old format of Word's. Save it as .docx or as a PDF.")
    if _is_word(source):
        return markup.word_items(name, content)
    if html_tables.is_web_archive(content):
        pages = html_tables.web_archive_pages(content)
        return [item for page in pages for item in markup.web_items(name, page)]
    text = ""
    if not content.startswith((b"PK", b"\xd0\xcf")):
        text = markup_text(source, find_encoding(source, None))
        start = text[:200_000].encode()
        if html_tables.is_web_page(start) and not is_xml_spreadsheet(start):
            return markup.web_items(name, text)
    with visible_sheets(source, sheet) as sheets:
        if sheets:
            return list(markup.sheet_items(name, sheets))
    if text.count("\n") > markup.MOST_ROWS:
        raise markup.too_long(name)
    return _text_items(text)


def _text_items(text: str) -> list[Item]:
    """Text with a separator between its cells, or else with its columns lined up."""
    tables = []
    for separator in "\t;,|":
        try:
            whole = csv.reader(io.StringIO(text), delimiter=separator)
            rows = (row[: markup.WIDEST] for row in whole)
            tables.append([tuple(" ".join(cell.split()) for cell in row) for row in rows])
        except csv.Error:
            continue
    best = max(tables, key=lambda rows: sum(map(is_data, rows)), default=[])
    page = typed_page(text)
    if sum(is_data([p.text for p in line]) for line in page.lines) > sum(map(is_data, best)):
        return page_items([page])
    return [Cells(tuple(map(CellRow, best)))]
