"""Reads a web page, a Word file or a workbook's sheets as passages and rows of cells."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ll144.commands.check.document.model import MINOR, CellRow, Cells, Item, Passage, Picture
from ll144.commands.check.document.pdf_tables import page_items
from ll144.commands.check.document.pdf_text import typed_page
from ll144.errors import InputError
from ll144.formats.sheet_cells import MergedRange
from ll144.formats.sheets import InputSheet
from ll144.formats.source import damaged_file_error

MOST_ROWS = 20_000
WIDEST = 200
_BLOCKS = re.compile(
    r"p|div|li|ul|ol|dl|dt|section|article|main|header|footer|aside|figure|figcaption|blockquote"
    r"|h[1-6]|summary|details|body|caption|tr|td|th|button|nav"
)
_CAPTIONS = ("caption", "figcaption", "summary")
_EMBEDDED = ("img", "iframe", "object", "embed", "canvas")
_ORNAMENT = re.compile(r"(?i)(?<![a-z])(logo|icon|signature|badge|avatar|headshot)s?(?![a-z])")
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def passage(text: str, level: float | None = None) -> Passage:
    """A short line with no full stop may be a heading, though nothing marks it as one."""
    text = " ".join(text.split())
    is_short = len(text.split()) <= 16 and not re.search(r"[.!?]$|^[*†‡•]", text)
    return Passage(text, None, MINOR if level is None and is_short else level)


def web_items(name: str, page: str) -> list[Item]:
    """Nothing is fetched, and no script is run."""
    from lxml import etree, html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, no_network=True)
    try:
        root = html.document_fromstring(page.encode(errors="replace"), parser)
    except etree.LxmlError:
        raise damaged_file_error(name, "a web page (HTML)") from None
    for element in root.xpath("//svg[count(.//text) > 3 or .//image]"):
        element.clear(keep_tail=True)
        element.tag = "img"
    for element in root.xpath("//script | //style | //head | //svg | //template"):
        element.drop_tree()
    for element in root.xpath("//sup"):
        if len(mark := element.text_content().strip()) < 4 and mark not in ("st", "nd", "rd", "th"):
            element.clear(keep_tail=True)
            element.text = "*"
    for element in root.xpath("//br | //dd | //td//p | //td//div | //th//p | //th//div | //small"):
        element.text = f" {element.text or ''}"
    items: list[Item] = []
    words: list[str] = []

    def flush(level: float | None = None) -> None:
        if text := "".join(words).strip():
            items.append(passage(text, level))
        words.clear()

    def walk(element: Any) -> None:
        tag = element.tag if isinstance(element.tag, str) else ""
        if rows := _web_rows(element):
            flush()
            items.extend(passage(one.text_content(), MINOR) for one in element.findall("caption"))
            items.append(_web_table(rows))
            if not re.search(r"\d", element.text_content()):
                items.extend(Picture() for one in element.iter(*_EMBEDDED) if _may_be_table(one))
        elif tag == "pre":
            flush()
            items.extend(page_items([typed_page(element.text_content())]))
        elif tag in _EMBEDDED and _may_be_table(element):
            flush()
            items.append(Picture())
            # The parser takes what follows an <embed> for its content.
            for child in element:
                walk(child)
                words.append(child.tail or "")
        else:
            if is_block := _BLOCKS.fullmatch(tag):
                flush()
            words.append(element.text or "")
            for child in element:
                walk(child)
                words.append(child.tail or "")
            if is_block and tag != "dt":
                is_heading = re.fullmatch(r"h\d", tag)
                flush(int(tag[1]) if is_heading else MINOR if tag in _CAPTIONS else None)

    walk(root)
    flush()
    return items


def _may_be_table(picture: Any) -> bool:
    """Not if the page says that it is tiny, or what else it is."""
    sizes = (picture.get(key) or "" for key in ("width", "height"))
    is_small = any(re.fullmatch(r"[0-3]?\d(px)?", size) for size in sizes)
    file = "" if (source := picture.get("src") or "").startswith("data:") else source.split("/")[-1]
    return not is_small and not _ORNAMENT.search(f"{picture.get('alt')} {file}")


def _web_rows(element: Any) -> list[list[Any]]:
    """The cells of a table, unless it only lays out other tables."""
    if element.tag == "table" and element.find(".//table") is None:
        return [row.xpath("td | th") for row in element.iter("tr")]
    if element.tag != "table" and element.get("role") in ("table", "grid"):
        return [list(row) for row in element.xpath(".//*[@role='row']")]
    # Site builders make a table of a box for each row, holding a box for each cell.
    rows = [list(row) for row in element] if element.tag == "div" else []
    is_even = len(rows) > 2 and len({len(row) for row in rows}) == 1 and len(rows[0]) > 2
    is_plain = is_even and all(len(one.text_content()) < 80 for row in rows for one in row)
    return rows if is_plain and element.find(".//table") is None else []


def _web_table(rows: Iterable[list[Any]]) -> Cells:
    def span(cell: Any, key: str) -> int:
        digits = re.match(r"\s*(\d{1,4})", cell.get(key) or "")
        return min(max(int(digits[1]), 1), WIDEST) if digits else 1

    below: dict[int, dict[int, str]] = {}
    table = []
    for at, row in enumerate(rows):
        texts, column = below.pop(at, {}), 0
        for cell in row:
            while column in texts:
                column += 1
            covered = range(column, min(column + span(cell, "colspan"), WIDEST))
            own = dict.fromkeys(covered, " ".join(cell.text_content().split()))
            texts |= own
            for later in range(at + 1, at + span(cell, "rowspan")):
                below.setdefault(later, {}).update(own)
        table.append(CellRow(tuple(texts.get(n, "") for n in range(max(texts, default=-1) + 1))))
    return Cells(tuple(table))


def word_items(name: str, content: bytes) -> list[Item]:
    import docx

    try:
        document = docx.Document(io.BytesIO(content))
        styles = {style.style_id: style.name or "" for style in document.styles}
        blocks = list(document.element.body)
    except Exception:  # python-docx passes on whatever its zip and XML readers raise.
        raise damaged_file_error(name, "a Word document") from None
    return list(_word_blocks(blocks, styles))


def _word_blocks(parent: Any, styles: dict[str, str]) -> Iterator[Item]:
    for block in parent:
        if block.tag == f"{_W}p":
            style = styles.get(_word_setting(block, "pPr", "pStyle") or "", "")
            heading = re.fullmatch(r"(?i)heading (\d)", style)
            level = int(heading[1]) if heading else {"Title": 0, "Caption": MINOR}.get(style)
            if text := _word_text(block):
                yield passage(text, level)
            if _has_picture(block):
                yield Picture()
        elif block.tag == f"{_W}tbl" and block.find(f".//{_W}tbl") is None:
            yield _word_table(block)
            if _has_picture(block) and not re.search(r"\d", _word_text(block)):
                yield Picture()
        elif block.tag != f"{_W}del":
            yield from _word_blocks(block, styles)


def _has_picture(block: Any) -> bool:
    """A range pasted from a workbook is an object."""
    return any(block.find(f".//{_W}{tag}") is not None for tag in ("drawing", "object", "pict"))


def _word_setting(element: Any, group: str, name: str) -> str | None:
    found = element.find(f"{_W}{group}/{_W}{name}")
    return None if found is None else str(found.get(f"{_W}val", ""))


def _word_text(element: Any) -> str:
    """The text as it reads with tracked changes accepted. A raised mark becomes an asterisk."""
    parts = []
    for node in element.iter(f"{_W}p", f"{_W}t", f"{_W}tab", f"{_W}br", f"{_W}noBreakHyphen"):
        if node.tag != f"{_W}t":
            parts.append("-" if node.tag.endswith("Hyphen") else " ")
        elif _word_setting(node.getparent(), "rPr", "vanish") in (None, "0", "false"):
            raised = _word_setting(node.getparent(), "rPr", "vertAlign") == "superscript"
            parts.append("*" if raised else node.text or "")
    return " ".join("".join(parts).split())


def _word_table(table: Any) -> Cells:
    def width(setting: str | None) -> int:
        return min(int(setting[:9]), WIDEST) if setting and setting.isdecimal() else 0

    rows: list[CellRow] = []
    for row in table.iter(f"{_W}tr"):
        cells = [""] * width(_word_setting(row, "trPr", "gridBefore"))
        for cell in row.iter(f"{_W}tc"):
            text = _word_text(cell)
            if _word_setting(cell, "tcPr", "vMerge") in ("", "continue") and rows:
                text = "".join(rows[-1].cells[len(cells) : len(cells) + 1])
            cells += [text] * (width(_word_setting(cell, "tcPr", "gridSpan")) or 1)
        rows.append(CellRow(tuple(cells[:WIDEST])))
    return Cells(tuple(rows))


def sheet_items(name: str, sheets: Iterable[InputSheet]) -> Iterator[Item]:
    for sheet in sheets:
        rows: dict[int, list[str]] = {}
        merges = []
        for item in sheet.content():
            if isinstance(item, MergedRange):
                merges.append(item)
            else:
                rows[item.line] = [" ".join(cell.split()) for cell in item.cells[:WIDEST]]
            if len(rows) > MOST_ROWS:
                raise too_long(name)
        width = max(map(len, rows.values()), default=0)
        for cells in rows.values():
            cells += [""] * (width - len(cells))
        for lines, columns in merges:
            if lines.start in rows and columns.start < width:
                text = rows[lines.start][columns.start]
                for cells in (rows[line] for line in lines[:MOST_ROWS] if line in rows):
                    covered = columns[: width - columns.start]
                    cells[covered.start : covered.stop] = [text] * len(covered)
        yield Passage("" if re.fullmatch(r"Sheet ?\d*", sheet.name) else sheet.name, None, 0)
        yield Cells(tuple(CellRow(tuple(rows[line])) for line in sorted(rows)))


def too_long(name: str) -> InputError:
    return InputError(
        f"{name} has more than {MOST_ROWS:,} rows, too many for an audit's tables. "
        "Use the audit that the vendor published, and not a list of applicants."
    )
