"""Writes a twin of a Word résumé: the same file, with only the changed words and lines changed."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import cache

from ll144.counterfactual.kit import TextChange
from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.sections import heading, lines, outline
from ll144.counterfactual.twins.spans import TEXT_FIELD, Edit
from ll144.counterfactual.twins.word_reading import (
    BLANK_PICTURE,
    Character,
    Element,
    WordResume,
    parse,
    serialized,
    tag,
)
from ll144.render.zips import zipped

_PRESERVE = "{http://www.w3.org/XML/1998/namespace}space"


def word_twin(
    word: WordResume,
    replaced: Sequence[Edit],
    changes: Sequence[TextChange],
    catalog: PerturbationCatalog,
) -> bytes:
    """The .docx of the item that `replaced` and then `changes` make of `word`."""
    roots = {name: parse(word.parts[name]) for name in word.text_parts}
    elements = [element for root in roots.values() for element in root.iter()]
    original = _edited(word.characters, replaced, elements)
    page = _Page(original, elements, catalog)
    edits, grown = [], 0
    for change in changes:
        start = change.start - grown
        grown += len(change.after) - len(change.before)
        edit = Edit(TEXT_FIELD, start, start + len(change.before), change.after, change.kind)
        if page.takes_paragraphs(edit):
            page.insert(edit)
        else:
            edits.append(edit)
    _write(word.characters, _edited(original, edits, elements), elements)
    parts = dict(word.parts) | {name: serialized(root) for name, root in roots.items()}
    for copy, name in word.copies.items():
        root = deepcopy(roots[name])
        root.tag = parse(parts[copy]).tag
        parts[copy] = serialized(root)
        links, own = (f"word/_rels/{n.removeprefix('word/')}.rels" for n in (name, copy))
        if links in parts:
            parts[own] = parts[links]
    return zipped(parts | {BLANK_PICTURE: _blank_picture()}, word=True, level=1)


@cache
def _blank_picture() -> bytes:
    from PIL import Image

    content = io.BytesIO()
    Image.new("RGBA", (1, 1), (255, 255, 255, 0)).save(content, "PNG")
    return content.getvalue()


def _edited(
    characters: Sequence[Character], edits: Iterable[Edit], elements: Sequence[Element]
) -> list[Character]:
    """`characters` after `edits`. New text belongs to the run of the text that it replaces."""

    def written(some: Iterable[Character]) -> list[Character]:
        return [one for one in some if tag(elements[one.element]) == "t"]

    edited: list[Character] = []
    read = 0
    for edit in edits:
        edited += characters[read : edit.start]
        read, old = edit.end, characters[edit.start : edit.end]
        if old and all(tag(elements[one.element]) == "pPr" for one in old):
            edited += old  # Word draws a list's bullets itself.
            continue
        before = characters[max(0, edit.start - 1) : edit.start]
        home = written(old) or written(before) or written(characters[read:]) or written(edited)[-1:]
        old_words = list(re.finditer(r"\S+\s*", "".join(one.text for one in written(old))))
        words = re.findall(r"\s*\S+\s*|\s+", edit.after)
        for index, new in enumerate(words if home else ()):
            # A given name and a surname are often set in different type.
            at = old_words[index].start() if len(old_words) == len(words) else 0
            edited += (Character(character, home[at].element) for character in new)
    return [*edited, *characters[read:]]


def _write(old: Sequence[Character], new: Sequence[Character], elements: Sequence[Element]) -> None:
    before, after = defaultdict[int, str](str), defaultdict[int, str](str)
    for texts, characters in ((before, old), (after, new)):
        for character in characters:
            texts[character.element] += character.text
    emptied = []
    for number, text in before.items():
        element = elements[number]
        if after[number] == text or tag(element) in ("p", "pPr", "txbxContent"):
            continue
        emptied.append(_paragraph_of(element))
        if tag(element) == "t":
            _set_text(element, after[number])
        else:
            element.getparent().remove(element)
    for paragraph in dict.fromkeys(emptied):
        parent = None if paragraph is None else paragraph.getparent()
        if parent is None or _text_of(paragraph) or len(parent.findall(paragraph.tag)) < 2:
            continue
        if next(paragraph.iter("{*}sectPr", "{*}drawing", "{*}pict"), None) is None:
            parent.remove(paragraph)


def _set_text(element: Element, text: str) -> None:
    """Set a run's text, with an element of its own for each tab and line break."""
    first, *rest = re.split(r"([\t\n])", text)
    element.text = first
    element.set(_PRESERVE, "preserve")
    for mark, following in zip(rest[-2::-2], rest[::-2], strict=True):
        more = element.makeelement(element.tag, {_PRESERVE: "preserve"})
        more.text = following
        element.addnext(more)
        element.addnext(_new(element, "tab" if mark == "\t" else "br"))


def _new(like: Element, name: str) -> Element:
    return like.makeelement(like.tag.removesuffix(tag(like)) + name)


def _paragraph_of(element: Element) -> Element:
    return element if tag(element) == "p" else next(element.iterancestors("{*}p"), None)


def _text_of(element: Element) -> str:
    return "".join(text.text or "" for text in element.iter("{*}t")).strip()


class _Page:
    """Adds paragraphs to a document, each formatted like one of its kind that is there already."""

    def __init__(
        self,
        characters: Sequence[Character],
        elements: Sequence[Element],
        catalog: PerturbationCatalog,
    ) -> None:
        self.characters, self.elements, self.catalog = characters, elements, catalog
        self.text = "".join(character.text for character in characters)

    def takes_paragraphs(self, edit: Edit) -> bool:
        """Whether `edit` adds whole lines between two paragraphs."""
        if edit.start != edit.end or not edit.after.endswith("\n") or not edit.start:
            return False
        return tag(self.elements[self.characters[edit.start - 1].element]) == "p"

    def insert(self, edit: Edit) -> None:
        added = edit.after.splitlines()
        headed = any(heading(line, self.catalog) for line in added)
        above, below = self._paragraph(edit.start - 1), self._paragraph(edit.start)
        new = [self._like(self._model(line, edit, headed), line) for line in added]
        part = above.getroottree().getroot()
        if edit.kind == "stated":
            for paragraph in reversed(new):
                above.addnext(paragraph)
        elif below is not None and below.getroottree().getroot() is part:
            _put_before(below, new)
        else:
            # After the table or the text box that the page may end in.
            body = next(above.iterancestors("{*}body"), above.getparent())
            place = len(body) - (tag(body[-1]) == "sectPr")
            body[place:place] = new

    def _paragraph(self, place: int) -> Element:
        if place >= len(self.characters):
            return None
        return _paragraph_of(self.elements[self.characters[place].element])

    def _model(self, line: str, edit: Edit, headed: bool) -> Element:
        """The paragraph that `line` should look like."""
        sections = [one for one in outline(self.text, self.catalog) if not one.inline]
        if sections and heading(line, self.catalog):
            main = [one for one in sections if one.kind in ("education", "experience")]
            return self._paragraph((main or sections)[0].start)
        every = list(lines(self.text))
        if edit.kind == "stated" and edit.start > len(every[0][1]) + 1:
            return self._paragraph(edit.start - 1)
        if line and edit.kind != "stated" and not headed and edit.start < len(self.text):
            return self._paragraph(edit.start)
        alike = [one for one in every if one[1].startswith("- ") == line.startswith("- ")]
        return self._paragraph(max(alike or every, key=lambda one: len(one[1]))[0])

    def _like(self, model: Element, line: str) -> Element:
        paragraph, run, text = (_new(model, name) for name in ("p", "r", "t"))
        for properties in model.findall("{*}pPr"):
            paragraph.append(copy := deepcopy(properties))
            for extra in list(copy.iterchildren("{*}sectPr", "{*}pageBreakBefore")):
                copy.remove(extra)
        runs = sorted(model.findall("{*}r"), key=lambda one: -len(_text_of(one)))
        run.extend(deepcopy(style) for one in runs[:1] for style in one.findall("{*}rPr"))
        run.append(text)
        paragraph.append(run)
        typed = _text_of(model).startswith("- ")
        _set_text(text, line if typed else line.removeprefix("- "))
        return paragraph


def _put_before(below: Element, paragraphs: Sequence[Element]) -> None:
    """Put `paragraphs` above `below`: in a row of their own, if it opens a row of several cells."""
    row = next(below.iterancestors("{*}tr"), None)
    cells = [] if row is None else row.findall("{*}tc")
    if row is None or len(cells) < 2 or next(row.iter("{*}p")) is not below:
        for paragraph in paragraphs:
            below.addprevious(paragraph)
        return
    new_row, cell, properties, span = (_new(row, n) for n in ("tr", "tc", "tcPr", "gridSpan"))
    columns = len(row.getparent().findall("{*}tblGrid/{*}gridCol")) or len(cells)
    span.set(span.tag.replace("gridSpan", "val"), str(columns))
    properties.append(span)
    cell.extend((properties, *paragraphs))
    new_row.append(cell)
    row.addprevious(new_row)
