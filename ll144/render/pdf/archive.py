"""Adds the file-level parts that PDF/A-2a and PDF/UA-1 require and reportlab does not write.

This reaches into reportlab's document object; the veraPDF tests show whether a new version
of it still fits.
"""

import hashlib
import re
from collections.abc import Sequence
from datetime import date
from io import BytesIO
from pathlib import Path
from typing import Any

from reportlab.pdfbase import pdfdoc
from reportlab.pdfgen.canvas import Canvas

from ll144.render.blocks import Document
from ll144.render.characters import metadata_text
from ll144.render.pdf.metadata import packet
from ll144.render.pdf.strips import PAGE_HEIGHT, PAGE_WIDTH
from ll144.render.pdf.tags import Link, RawPdfObject, Tag, string, write_tree

# Little CMS's built-in sRGB ("No copyright, use freely"). Kept as a file, because a generated
# profile holds a timestamp.
_PROFILE = Path(__file__).with_name("srgb.icc")


class ArchiveCanvas(Canvas):
    """A reportlab canvas whose `finish` returns a reproducible PDF/A file."""

    _doc: Any

    def __init__(self, document: Document) -> None:
        super().__init__(
            BytesIO(),
            pagesize=(PAGE_WIDTH, PAGE_HEIGHT),
            invariant=1,
            pageCompression=1,
            pdfVersion=(1, 7),
            lang=document.language.replace("_", "-"),
        )
        self.pdf = self._doc
        self._document = document

    def _make_preamble(self) -> None:
        # reportlab's own selects Helvetica, which is not embedded.
        self._preamble = ""

    def finish(
        self,
        root: Tag,
        tagged: Sequence[Sequence[Tag]],
        links: Sequence[Link],
        texts: Sequence[str],
    ) -> bytes:
        """Adds the structure tree, metadata and color profile, and returns the file.

        For each page, `tagged` has the tag of each marked piece, and `texts` has its text.
        """
        pdf, document = self.pdf, self._document
        metadata = packet(document, texts)
        identity = hashlib.sha256(metadata)
        for number, page in enumerate(pdf.Pages.pages):
            identity.update(page.stream.encode())
            contents = pdf.Reference(_compressed(page.stream))
            _set(page, Contents=contents, StructParents=number, Tabs="/S", Annots=[], Trans=None)
        profile = pdf.Reference(_compressed(_PROFILE.read_bytes(), N=3))
        intent = {
            "Type": "/OutputIntent",
            "S": "/GTS_PDFA1",
            "OutputConditionIdentifier": "(sRGB)",
            "DestOutputProfile": profile,
        }
        kind = pdfdoc.PDFDictionary({"Type": "/Metadata", "Subtype": "/XML"})
        _set(
            pdf.Catalog,
            StructTreeRoot=write_tree(pdf, root, tagged, links),
            MarkInfo=RawPdfObject("<</Marked true>>"),
            ViewerPreferences=RawPdfObject("<</DisplayDocTitle true>>"),
            Metadata=pdf.Reference(pdfdoc.PDFStream(kind, metadata)),
            OutputIntents=pdfdoc.PDFArray([pdfdoc.PDFDictionary(intent)]),
        )
        pdf.info = _Info(document.title, document.author, document.date)
        pdf._ID = b"[<%s><%s>]" % ((identity.hexdigest()[:32].encode(),) * 2)

        while pdf.delayedFonts:
            pdf.delayedFonts.pop(0).addObjects(pdf)
        for name, item in pdf.idToObject.items():
            if name.startswith("toUnicodeCMap:"):
                item.content = re.sub("<([0-9A-F]{5,6})>", _as_surrogates, item.content)
            if isinstance(item, pdfdoc.PDFStream | pdfdoc.PDFImageXObject):
                pdf.idToObject[name] = _EndedStream(item)
        return bytes(pdf.GetPDFData(self))


class _Info(pdfdoc.PDFInfo):
    """The Info dictionary. It matches the XMP, and has no date unless the document has one."""

    def __init__(self, title: str, author: str, day: date | None) -> None:
        self._entries = f"/Title{string(title)}/Creator(ll144)/Producer(ReportLab)"
        if metadata_text(author):
            self._entries += f"/Author{string(author)}"
        if day:
            stamp = f"(D:{day.isoformat().replace('-', '')}120000Z)"
            self._entries += f"/CreationDate{stamp}/ModDate{stamp}"

    def format(self, document: Any) -> bytes:
        return f"<<{self._entries}>>".encode()


class _EndedStream(pdfdoc.PDFObject):
    """A stream with the line end that PDF/A wants before `endstream`."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def format(self, document: Any) -> bytes:
        return bytes(self._stream.format(document)).removesuffix(b"endstream\n") + b"\nendstream\n"


def _compressed(content: str | bytes, **entries: int) -> pdfdoc.PDFStream:
    return pdfdoc.PDFStream(pdfdoc.PDFDictionary(entries), content, [pdfdoc.PDFZCompress])


def _set(owner: Any, **entries: object) -> None:
    """Sets entries on a page or the catalog, even ones that reportlab does not know."""
    owner.__NoDefault__ = [*owner.__NoDefault__, *entries]
    for key, value in entries.items():
        setattr(owner, key, value)


def _as_surrogates(match: re.Match[str]) -> str:
    """reportlab writes a character past U+FFFF as its number, where readers expect UTF-16."""
    return f"<{chr(int(match[1], 16)).encode('utf-16-be').hex()}>"
