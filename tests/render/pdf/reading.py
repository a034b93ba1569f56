"""Reads a PDF back with pypdf, which shares no code with what wrote it."""

from io import BytesIO

from pypdf import PdfReader
from pypdf.generic import ContentStream, DictionaryObject

from ll144.render.pdf import render
from ll144.render.theme import load_theme
from tests.render.pdf.samples import document

THEME = load_theme()


def opened(content):
    return PdfReader(BytesIO(content), strict=True)


def drawn(*blocks, theme=THEME, **changes):
    """The blocks as a PDF, with nothing in its margins unless `changes` asks for it."""
    return opened(render(document(*blocks, **{"footer": "", "page_label": ""} | changes), theme))


def texts(reader):
    return [" ".join(page.extract_text().split()) for page in reader.pages]


def operations(page):
    return ContentStream(page.get_contents(), page.pdf).operations


def line_boxes(page):
    """The left, right and baseline of each line's ink, from the widths in the file's fonts."""
    fonts, tracking = page["/Resources"]["/Font"], 0
    for operands, operator in operations(page):
        if operator == b"Tm":
            left = x = right = float(operands[4])
            y = float(operands[5])
        elif operator == b"Tc":
            tracking = float(operands[0])
        elif operator == b"Tf":
            widths, size = fonts[operands[0]]["/Widths"], float(operands[1])
        elif operator == b"Tj":
            for code in operands[0].original_bytes:
                x += widths[code] * size / 1000 + tracking
                right = right if code == ord(" ") else x
        elif operator == b"ET":
            yield left, right, y


def elements(reader, role):
    """The structure elements of one kind, in reading order."""

    def walk(element):
        if element.get("/S") == f"/{role}":
            yield element
        for child in element.get("/K", ()):
            if isinstance(child.get_object(), DictionaryObject):
                yield from walk(child.get_object())

    return list(walk(reader.root_object["/StructTreeRoot"]["/K"]))
