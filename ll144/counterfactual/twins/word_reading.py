"""Reads a Word résumé as text whose every character can be traced to its place in the file.

Only what the page's layout needs is kept. Pictures, comments, tracked changes, the targets of links
and the file's properties can all name a person where no search of the text would see it.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from ll144.counterfactual.twins.spans import normalize_characters

Element = Any
"""An element of lxml, which unlike the standard library keeps the prefixes that Word insists on."""

BLANK_PICTURE = "word/media/blank.png"

_TEXT_PARTS = ("header", "document", "footnotes", "endnotes", "footer")
_KEPT = re.compile(
    rf"word/(?:{'|'.join(_TEXT_PARTS)}|styles|numbering|settings|theme/theme)\d*\.xml"
)
_REMOVED = {
    *("del", "moveFrom", "Fallback", "sdtPr", "bookmarkStart", "bookmarkEnd", "ffData", "extLst"),
    *("commentRangeStart", "commentRangeEnd", "commentReference", "permStart", "permEnd", "object"),
    *("hlinkClick", "hlinkHover", "textpath", "altChunk", "smartTagPr", "customXmlPr", "docVars"),
}
_UNWRAPPED = ("hyperlink", "ins", "moveTo", "smartTag", "customXml")
_SETTINGS = ("compat", "defaultTabStop", "evenAndOddHeaders", "mirrorMargins", "footnotePr")
_PAGE_FIELD = re.compile(r"\s*(?:NUM)?PAGES?\b")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MOST_CHARACTERS = 1_000_000
"""Blanks included. Each takes about 100 bytes."""


class TooLongError(Exception):
    """The file has far more text than any résumé."""


class Character(NamedTuple):
    """A character of the text, and the number of the element that it comes from."""

    text: str
    element: int


@dataclass(frozen=True)
class WordResume:
    """The cleaned parts of a Word file, and its text."""

    parts: Mapping[str, bytes]
    text_parts: tuple[str, ...]
    """In reading order. Their elements are numbered through, in the order of the file."""
    copies: Mapping[str, str]
    """Each header or footer that says the same as an earlier one, which stands in for it."""
    characters: tuple[Character, ...]
    footer_lines: int

    @property
    def text(self) -> str:
        return "".join(character.text for character in self.characters)


def parse(xml: bytes) -> Element:
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    root = etree.fromstring(xml, parser)
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root


def serialized(root: Element) -> bytes:
    from lxml import etree

    return bytes(etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True))


def tag(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def read_word(files: Mapping[str, bytes]) -> WordResume:
    """The résumé in the XML `files` of a .docx: headers first and footers last, as on a page."""
    parts = _cleaned_parts(files)
    characters: list[Character] = []
    read: dict[str, str] = {}
    names, copies, offset, footer_lines = [], {}, 0, 0
    for kind in _TEXT_PARTS:
        for name in sorted(n for n in parts if re.fullmatch(rf"word/{kind}\d*\.xml", n)):
            root = parse(parts[name])
            if tag(root) in ("p", "t", *_CHARACTERS):
                raise ValueError("not a part that holds paragraphs")
            numbers = {element: offset + index for index, element in enumerate(root.iter())}
            own = list(islice(_characters(root, numbers), _MOST_CHARACTERS + 1))
            if len(characters) + len(own) > _MOST_CHARACTERS:
                raise TooLongError
            own = _trimmed(own)
            text = "".join(character.text for character in own)
            # First, odd and even pages often have the same header.
            if text in read and kind != "document":
                copies[name] = read[text]
            elif text.strip():
                read[text] = name
                names.append(name)
                characters += own
                offset += len(numbers)
                footer_lines += text.count("\n") if kind in _TEXT_PARTS[2:] else 0
    return WordResume(parts, tuple(names), copies, tuple(characters), footer_lines)


def _characters(element: Element, numbers: Mapping[Element, int]) -> Iterator[Character]:
    name, number = tag(element), numbers[element]
    if name == "pPr":
        styles = [value for child in element for value in child.attrib.values()]
        if any(tag(child) == "numPr" for child in element) or "ListBullet" in styles:
            yield from (Character(character, number) for character in "- ")
        return
    text = (element.text or "") if name == "t" else _CHARACTERS.get(name, "")
    yield from (Character(c, number) for c in ("\n" if name == "txbxContent" else text))
    for child in element:
        yield from _characters(child, numbers)
    if name == "p":
        yield Character("\n", number)


def _trimmed(characters: list[Character]) -> list[Character]:
    """Without spaces at the ends of lines, or blank lines at the top and bottom."""
    text = "".join(character.text for character in characters)
    spare = re.finditer(r"\A\s*\n|(?<![^\S\n])[^\S\n]+(?=\n)", text)
    dropped = {index for found in spare for index in range(*found.span())}
    if (last_break := text.find("\n", len(text.rstrip()))) >= 0:
        dropped.update(range(last_break + 1, len(text)))
    return [character for index, character in enumerate(characters) if index not in dropped]


def _cleaned_parts(files: Mapping[str, bytes]) -> dict[str, bytes]:
    kept = [name for name in files if _KEPT.fullmatch(name)]
    parts = {}
    for name in ("", *kept):
        folder, file = posixpath.split(name)
        links_name, ids = posixpath.join(folder, "_rels", f"{file}.rels"), set()
        if links_name in files:
            links = parse(files[links_name])
            for link in list(links):
                target = posixpath.normpath(posixpath.join(folder, link.get("Target", "")))
                if link.get("Type", "").endswith("/image"):
                    link.set("Target", posixpath.relpath(BLANK_PICTURE, folder or "."))
                    link.attrib.pop("TargetMode", None)
                elif target.lstrip("/") not in kept:
                    links.remove(link)
            ids = {link.get("Id") for link in links}
            parts[links_name] = serialized(links)
        if name:
            parts[name] = serialized(_cleaned(parse(files[name]), ids))
    if (types_name := "[Content_Types].xml") in files:
        types = parse(files[types_name])
        for entry in list(types):
            extension, part = entry.get("Extension", "").lower(), entry.get("PartName", "")
            if extension not in ("xml", "rels") and part.lstrip("/") not in parts:
                types.remove(entry)
        default = types.tag.replace("Types", "Default")
        types.insert(0, types.makeelement(default, Extension="png", ContentType="image/png"))
        parts = {types_name: serialized(types)} | parts
    return parts


def _cleaned(root: Element, links: set[str]) -> Element:
    """`root` without all that is not its visible text or layout. `links` are the ids still good."""
    _remove_fields(root)
    for element in list(root.iterdescendants()):
        name, parent = tag(element), element.getparent()
        instruction = next((v for k, v in element.attrib.items() if k.endswith("}instr")), None)
        if name in _UNWRAPPED or (instruction is not None and not _PAGE_FIELD.match(instruction)):
            for child in list(element):
                element.addprevious(child)
            parent.remove(element)
        elif (
            name in _REMOVED
            or re.search(r"Change$|^move(?:From|To)Range", name)
            or (tag(parent) == "settings" and name not in _SETTINGS)
        ):
            parent.remove(element)
        elif any("relationships}" in k and v and v not in links for k, v in element.attrib.items()):
            whole = next((a for a in element.iterancestors() if tag(a) == "drawing"), element)
            if whole.getparent() is not None:
                whole.getparent().remove(whole)
        elif name == "t":
            element.text = re.sub(
                r"[\n\r\x85\u2028\u2029]", " ", normalize_characters(element.text or "")
            )
        for key in list(element.attrib):
            if key.rpartition("}")[2] in ("descr", "title", "alt", "href", "author", "gfxdata"):
                del element.attrib[key]
        if name in ("docPr", "cNvPr"):
            element.set("name", "Shape")
    return root


def _remove_fields(root: Element) -> None:
    """Leave each field as its text, unless it is a page number: its code may hold an address."""
    opened: list[list[Element]] = []
    fields = []
    for element in root.iterdescendants("{*}fldChar", "{*}instrText"):
        kinds = set(element.attrib.values())
        if "begin" in kinds or not opened:
            opened.append([])
            fields.append(opened[-1])
        opened[-1].append(element)
        if "end" in kinds:
            opened.pop()
    for field in fields:
        if not _PAGE_FIELD.match("".join(element.text or "" for element in field)):
            for element in field:
                element.getparent().remove(element)
