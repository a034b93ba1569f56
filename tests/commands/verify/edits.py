"""What people and programs do to a PDF after it is written."""

import hashlib
import html
import json
import re
from contextlib import contextmanager
from io import BytesIO

from pypdf import PdfReader, PdfWriter
from pypdf.generic import DecodedStreamObject
from reportlab.pdfgen.canvas import Canvas


@contextmanager
def rewritten(path):
    writer = PdfWriter(clone_from=BytesIO(path.read_bytes()))
    yield writer
    writer.write(path)


def reprint(path, old, new):
    """Changes text on the pages, in the codes of each font that has all its characters."""
    changed = False
    with rewritten(path) as writer:
        for page in writer.pages:
            data = before = page["/Contents"].get_object().get_data().decode("latin-1")
            for name, font in page["/Resources"]["/Font"].items():
                table = font["/ToUnicode"].get_data().decode()
                codes = {
                    chr(int(c, 16)): k.lower() for k, c in re.findall(r"<(..)> <(....)>", table)
                }
                if set(old + new) <= codes.keys():
                    was, now = ("".join(map(codes.get, text)) for text in (old, new))
                    shown = rf"({re.escape(name)} [\d.]+ Tf <(?:\w\w)*?){was}"
                    data = re.sub(shown, rf"\g<1>{now}", data)
            stream = DecodedStreamObject()
            stream.set_data(data.encode("latin-1"))
            page.replace_contents(stream)
            changed |= data != before
    assert changed, old


def change_metadata(path, change):
    with rewritten(path) as writer:
        packet = writer.root_object["/Metadata"].get_object()
        before = packet.get_data().decode()
        assert change(before) != before
        packet.set_data(change(before).encode())


def forge_text(path, old, new):
    """Changes the pages and the copy of their text alike."""
    reprint(path, old, new)
    change_metadata(
        path,
        lambda xmp: re.sub("<ll144:pages>.*", lambda m: m[0].replace(old, new), xmp, flags=re.S),
    )


def carried(path):
    packet = PdfReader(path).root_object["/Metadata"].get_data().decode()
    return json.loads(html.unescape(re.search("<ll144:figures>(.*)</ll144:figures>", packet)[1]))


def fingerprint_of(figures):
    """As docs/stored-formats.md describes it."""
    derived = {"rate", "impact_ratio", "ratio_to_large", "ci_low", "ci_high", "reading"}
    basis = json.loads(
        json.dumps(figures), object_hook=lambda d: {k: d[k] for k in d if k not in derived}
    )
    return hashlib.sha256(
        json.dumps(basis, sort_keys=True, separators=(",", ":")).encode()
    ).hexdigest()


def drop_metadata(path):
    source, writer = PdfReader(BytesIO(path.read_bytes())), PdfWriter()
    for page in source.pages:
        writer.add_page(page)
    writer.write(path)


def page_saying(*lines):
    content = BytesIO()
    canvas = Canvas(content)
    for number, line in enumerate(lines):
        canvas.drawString(40, 775 - 14 * number, line)
    canvas.showPage()
    canvas.save()
    return PdfReader(content).pages[0]
