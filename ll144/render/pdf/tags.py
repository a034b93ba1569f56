"""Builds the PDF's structure tree, which tells a screen reader what each piece of a page is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reportlab.pdfbase.pdfdoc import PDFObject

from ll144.render.characters import metadata_text

ROW_HEADER = "/O/Table/Scope/Row"
COLUMN_HEADER = "/O/Table/Scope/Column"
BULLETED = "/O/List/ListNumbering/Disc"


@dataclass(eq=False, slots=True)
class Tag:
    """A node of the structure tree. `role` is its PDF type, and `description` its alt text."""

    role: str
    description: str = ""
    attributes: str = ""
    children: list["Tag"] = field(default_factory=list)
    content: list[tuple[int, int]] = field(default_factory=list)
    """The page and the marked-content number of each piece, filled in as it is painted."""

    def add(self, role: str, description: str = "", attributes: str = "") -> "Tag":
        self.children.append(Tag(role, description, attributes))
        return self.children[-1]


class Link(NamedTuple):
    """A clickable rectangle on `page` that leads to a place on `target_page`."""

    page: int
    rectangle: tuple[float, float, float, float]
    target_page: int
    target_y: float
    title: str
    tag: Tag


class RawPdfObject(PDFObject):
    """An object in PDF syntax. reportlab's dictionaries are too slow to make one per table cell."""

    def __init__(self, text: str = "") -> None:
        self.text = text

    def format(self, document: Any) -> bytes:
        return self.text.encode("ascii")


def string(text: str) -> str:
    """`text` as a hexadecimal PDF string, in which no character needs escaping."""
    text = metadata_text(text)
    return f"<{text.encode().hex() if text.isascii() else 'feff' + text.encode('utf-16-be').hex()}>"


def write_tree(
    pdf: Any, root: Tag, tagged: Sequence[Sequence[Tag]], links: Sequence[Link]
) -> RawPdfObject:
    """Adds the tree and the links. `tagged` has, for each page, the owner of each marked piece."""

    def reference(item: PDFObject) -> str:
        return str(pdf.Reference(item).format(pdf).decode())

    pages = [reference(page) for page in pdf.Pages.pages]
    tree = RawPdfObject()
    sources = {tag: RawPdfObject() for tag, _ in _walk(root, None)}
    references = {tag: reference(source) for tag, source in sources.items()}
    parents = [f"[{' '.join(references[tag] for tag in owners)}]" for owners in tagged]

    annotations = {}
    for link in links:
        annotation = RawPdfObject(
            f"<</Type/Annot/Subtype/Link/F 4/Border[0 0 0]/Contents{string(link.title)}"
            f"/Rect[{' '.join(f'{edge:.2f}' for edge in link.rectangle)}]"
            f"/Dest[{pages[link.target_page]}/XYZ null {link.target_y:.2f} null]"
            f"/StructParent {len(parents)}>>"
        )
        parents.append(references[link.tag])
        pdf.Pages.pages[link.page].Annots.append(pdf.Reference(annotation))
        annotations[link.tag] = f"<</Type/OBJR/Pg {pages[link.page]}/Obj {reference(annotation)}>>"

    for tag, parent in _walk(root, None):
        entries = f"/S/{tag.role}/P {references[parent] if parent else reference(tree)}"
        kids = []
        if tag.content:
            first = tag.content[0][0]
            entries += f"/Pg {pages[first]}"
            kids = [
                str(number) if page == first else f"<</Type/MCR/Pg {pages[page]}/MCID {number}>>"
                for page, number in tag.content
            ]
        kids += [references[child] for child in tag.children]
        if tag in annotations:
            kids.append(annotations[tag])
        if tag.description:
            entries += f"/Alt{string(tag.description)}"
        if tag.attributes:
            entries += f"/A<<{tag.attributes}>>"
        sources[tag].text = f"<<{entries}/K[{' '.join(kids)}]>>"

    numbers = "\n".join(f"{key} {value}" for key, value in enumerate(parents))
    tree.text = (
        f"<</Type/StructTreeRoot/K {references[root]}/ParentTreeNextKey {len(parents)}"
        f"/ParentTree {reference(RawPdfObject(f'<</Nums[{numbers}]>>'))}>>"
    )
    return tree


def _walk(tag: Tag, parent: Tag | None) -> Iterator[tuple[Tag, Tag | None]]:
    yield tag, parent
    for child in tag.children:
        yield from _walk(child, tag)
