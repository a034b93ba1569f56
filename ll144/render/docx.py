"""Renders a document as a Word file, for text that the user will go on to edit."""

import re
import zipfile
from datetime import date, datetime, time
from io import BytesIO

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Inches, Pt, RGBColor
from docx.styles.style import ParagraphStyle
from docx.text.paragraph import Paragraph as WordParagraph

from ll144.render import blocks
from ll144.render.blocks import Block, Document, Span, Text, spans
from ll144.render.theme import Theme

# Word draws with the reader's own fonts, and every reader has this one.
_FONT = "Arial"
_BODY_POINTS = 10.5
_PAGE, _MARGIN = (8.5, 11), 1
_WIDTH = _PAGE[0] - 2 * _MARGIN
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_MAX_PROPERTY_LENGTH = 255
_ZIP_EPOCH = date(1980, 1, 1)
_ALIGNMENTS = {
    "left": WD_ALIGN_PARAGRAPH.LEFT,
    "right": WD_ALIGN_PARAGRAPH.RIGHT,
    "center": WD_ALIGN_PARAGRAPH.CENTER,
}


def render(document: Document, theme: Theme) -> bytes:
    """The document as a .docx file. The same document and theme always give the same bytes.

    A drawing is replaced by its description, and a table of contents is left to Word's own.
    """
    file = docx.Document()
    _set_metadata(file, document)
    _define_styles(file, theme, document.language)
    _set_up_page(file, document, theme)
    for index, block in enumerate(document.blocks):
        _draw(file, block, theme, first=index == 0)
    saved = BytesIO()
    file.save(saved)
    return _without_timestamps(saved)


def _set_metadata(file: WordFile, document: Document) -> None:
    """Replaces the metadata of python-docx's blank template with the document's own."""
    properties = file.core_properties
    properties.title = _clean(document.title)[:_MAX_PROPERTY_LENGTH]
    properties.author = _clean(document.author)[:_MAX_PROPERTY_LENGTH]
    properties.language, properties.comments = document.language, ""
    properties.created = properties.modified = datetime.combine(document.date or _ZIP_EPOCH, time())
    links = file.part.package.rels
    for key in [key for key in links if links[key].reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del links[key]
    # Without this, Word opens the file in the "Compatibility Mode" of an old release.
    for setting in file.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")


def _define_styles(file: WordFile, theme: Theme, language: str) -> None:
    colors = theme.colors
    for element in file.styles.element.iter(qn("w:lang")):
        element.set(qn("w:val"), language)
    for name, points, color, bold, before, after in (
        ("Normal", _BODY_POINTS, colors.text, False, 0, 6),
        ("Kicker", 9, colors.muted, True, 0, 3),
        ("Title", 20, colors.accent, True, 0, 4),
        ("Subtitle", 11.5, colors.muted, False, 0, 10),
        ("Heading 1", 13, colors.accent, True, 12, 3),
        ("Heading 2", 11.5, colors.accent, True, 10, 3),
        ("Heading 3", _BODY_POINTS, colors.text, True, 8, 2),
        ("List Bullet", _BODY_POINTS, colors.text, False, 0, 6),
        ("Note", 9, colors.muted, False, 4, 6),
        ("Callout", _BODY_POINTS, colors.text, False, 6, 6),
        ("Cell", 9, colors.text, False, 3, 3),
        ("Header", 9, colors.alert, True, 0, 0),
        ("Footer", 8, colors.muted, False, 0, 0),
    ):
        if name not in file.styles:
            file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
        style: ParagraphStyle = file.styles[name]
        # The blank file's theme fonts, letter spacing, borders and tab stops would overrule ours.
        for element in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:tabs"):
            element.getparent().remove(element)
        style.font.name, style.font.size, style.font.bold = _FONT, Pt(points), bold
        style.font.color.rgb = _color(color)
        layout = style.paragraph_format
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1.08
        layout.widow_control = True
    file.styles["Kicker"].paragraph_format.keep_with_next = True
    callout = file.styles["Callout"]
    borders = _element("pBdr")
    for side in ("top", "left", "bottom", "right"):
        borders.append(_element(side, val="single", sz="4", space="5", color=colors.rule[1:]))
    # The schema fixes the order of a paragraph's properties.
    spacing = callout.element.pPr.find(qn("w:spacing"))
    spacing.addprevious(borders)
    spacing.addprevious(_element("shd", val="clear", color="auto", fill=colors.panel[1:]))
    callout.paragraph_format.keep_together = True


def _set_up_page(file: WordFile, document: Document, theme: Theme) -> None:
    """Sets the page size, the margins, the header and the footer."""
    section = file.sections[0]
    section.page_width, section.page_height = map(Inches, _PAGE)
    section.left_margin = section.right_margin = Inches(_MARGIN)
    section.top_margin = section.bottom_margin = Inches(0.85)
    if document.stamp:
        _write(section.header.paragraphs[0], document.stamp, theme)
    footer = section.footer.paragraphs[0]
    footer.paragraph_format.tab_stops.add_tab_stop(Inches(_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
    _write(footer, f"{document.footer}\t", theme)
    for piece in re.split(r"(\{pages?\})", document.page_label):
        run = footer.add_run(_clean(piece))
        if code := {"{page}": "PAGE", "{pages}": "NUMPAGES"}.get(piece):
            run.text = "1"
            field = _element("fldSimple", instr=code)
            run.element.addprevious(field)
            field.append(run.element)


def _draw(file: WordFile, block: Block, theme: Theme, *, first: bool) -> None:
    def add(text: Text, style: str = "Normal") -> WordParagraph:
        return _write(file.add_paragraph(style=style), text, theme)

    match block:
        case blocks.Title(kicker, title, subtitle):
            lines = (kicker, "Kicker"), (title, "Title"), (subtitle, "Subtitle")
            for index, line in enumerate(line for line in lines if line[0]):
                add(*line).paragraph_format.page_break_before = (not first and not index) or None
        case blocks.Heading(text, level, new_page):
            add(text, f"Heading {level}").paragraph_format.page_break_before = new_page or None
        case blocks.Paragraph(prose):
            add(prose)
        case blocks.Note(prose):
            add(prose, "Note")
        case blocks.Bullets(items):
            for item in items:
                add(item, "List Bullet")
        case blocks.Callout(title, paragraphs, tone):
            if title:
                add((Span(title, True, tone),), "Callout").paragraph_format.keep_with_next = True
            for prose in paragraphs:
                add(prose, "Callout")
        case blocks.Facts(facts):
            for label, value in facts:
                add((Span(f"{label}: ", strong=True), *spans(value)))
        case blocks.Cards(cards):
            for card in cards:
                head = Span(f"{card.label}: {card.figure}", True, card.tone)
                add((head, Span(f"\n{card.detail}\n{card.reading}")))
        case blocks.Table():
            _table(file, block, theme)
        case blocks.LineChart(description=description):
            add(description)
        case blocks.Signature(name, caption):
            add((Span(name, strong=True), Span(f"\n{caption}", tone="muted")))


def _table(file: WordFile, table: blocks.Table, theme: Theme) -> None:
    # Plot columns are dropped: the columns beside them give the same numbers.
    shown = [(at, column) for at, column in enumerate(table.columns) if column.axis is None]
    total_width = sum(column.width for _, column in shown)
    grid = file.add_table(0, len(shown))
    grid.autofit = False
    for word_column, (_, column) in zip(grid.columns, shown, strict=True):
        word_column.width = Inches(_WIDTH * column.width / total_width)
    header = tuple(column.header for column in table.columns)
    for index, cells in enumerate((header, *table.rows)):
        row = grid.add_row()
        row_properties = row._tr.get_or_add_trPr()
        row_properties.extend(
            map(_element, ("cantSplit", "tblHeader") if index == 0 else ("cantSplit",))
        )
        strong = index == 0 or (table.total and index == len(table.rows))
        for cell, (at, column) in zip(row.cells, shown, strict=True):
            rule = _element("tcBorders")
            color = theme.colors.rule if index else theme.colors.accent
            rule.append(_element("bottom", val="single", sz="4", color=color[1:]))
            cell._tc.get_or_add_tcPr().append(rule)
            paragraph = cell.paragraphs[0]
            paragraph.style, paragraph.alignment = file.styles["Cell"], _ALIGNMENTS[column.align]
            text = tuple(
                Span(s.text, s.strong or strong, s.tone) for s in spans(blocks.cell_text(cells[at]))
            )
            _write(paragraph, text, theme)


def _write(paragraph: WordParagraph, text: Text, theme: Theme) -> WordParagraph:
    for span in spans(text):
        run = paragraph.add_run(_clean(span.text))
        run.bold = span.strong or None
        if span.tone != "plain":
            run.font.color.rgb = _color(theme.colors.of(span.tone, theme.colors.text))
    return paragraph


def _clean(text: str) -> str:
    return _NOT_XML.sub(" ", text.replace("\r\n", "\n"))


def _color(color: str) -> RGBColor:
    return RGBColor.from_string(color[1:].upper())


def _element(tag: str, **attributes: str) -> BaseOxmlElement:
    element: BaseOxmlElement = OxmlElement(
        f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()}
    )
    return element


def _without_timestamps(saved: BytesIO) -> bytes:
    """Repacks the zip without timestamps or the host system, so that its bytes are reproducible."""
    packed = BytesIO()
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(packed, "w") as target:
        for name in source.namelist():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 0
            target.writestr(entry, source.read(name), zipfile.ZIP_DEFLATED)
    return packed.getvalue()
