"""Renders a document as a Word file, for text that the user will go on to edit.

Start with `render`. python-docx keeps the package and its parts. `styles` defines the look, so
that a firm can change it in one place, and `body` writes the blocks as XML, because python-docx
has no drawings and is slow at long tables.
"""

import re
import zipfile
from datetime import date, datetime, time
from io import BytesIO

import docx
from docx.document import Document as WordFile
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.shared import Pt

from ll144.render.blocks import Document
from ll144.render.docx.body import body
from ll144.render.docx.markup import MARGIN, PAGE, cleaned, paragraph, parsed, runs, w
from ll144.render.docx.styles import define_styles
from ll144.render.theme import Theme
from ll144.render.zips import zipped

__all__ = ["render"]

_MAX_PROPERTY_LENGTH = 255
_ZIP_EPOCH = date(1980, 1, 1)
_FIELDS = {"{page}": "PAGE", "{pages}": "NUMPAGES"}


def render(document: Document, theme: Theme) -> bytes:
    """The document as a .docx file. The same document and theme always give the same bytes."""
    file = docx.Document()
    _set_metadata(file, document)
    define_styles(file, theme, document.language)
    _set_up_page(file, document)
    # The page's setup stays last.
    file.element.body[:0] = parsed(body(document, theme, file.part))
    saved = BytesIO()
    file.save(saved)
    # python-docx dates each part by the clock.
    with zipfile.ZipFile(saved) as parts:
        return zipped({name: parts.read(name) for name in parts.namelist()}, word=True)


def _set_metadata(file: WordFile, document: Document) -> None:
    """Replaces the metadata of python-docx's blank template with the document's own."""
    properties = file.core_properties
    properties.title = cleaned(document.title)[:_MAX_PROPERTY_LENGTH]
    properties.author = cleaned(document.author)[:_MAX_PROPERTY_LENGTH]
    properties.language, properties.comments = document.language, ""
    properties.created = properties.modified = datetime.combine(document.date or _ZIP_EPOCH, time())
    links = file.part.package.rels
    for key in [key for key in links if links[key].reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del links[key]
    # Without this, Word opens the file in the "Compatibility Mode" of an old release.
    for setting in file.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")


def _set_up_page(file: WordFile, document: Document) -> None:
    """Sets the page size, the margins, the stamp in the header, and the footer."""
    section = file.sections[0]
    section.page_width, section.page_height = map(Pt, PAGE)
    section.left_margin = section.right_margin = Pt(MARGIN)
    section.top_margin = section.bottom_margin = Pt(MARGIN)
    section.header_distance = section.footer_distance = Pt(MARGIN / 2)
    if document.stamp:
        section.header._element[:] = parsed(paragraph(runs(document.stamp), "Stamp"))
    label = "".join(
        w("fldSimple", runs("1"), instr=_FIELDS[piece]) if piece in _FIELDS else runs(piece)
        for piece in re.split(r"(\{pages?\})", document.page_label)
    )
    section.footer._element[:] = parsed(paragraph(runs(f"{document.footer}\t") + label, "Footer"))
