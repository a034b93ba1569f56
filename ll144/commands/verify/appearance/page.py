"""Draws a PDF's page in layers, and finds on it the characters and shapes that ll144 printed.

Lengths are points, and y runs up from the foot of the page.
"""

import math
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from ctypes import addressof, c_double, c_float, c_uint, c_ushort, create_string_buffer
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain, takewhile
from operator import attrgetter
from typing import Any, NamedTuple, Self

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from ll144.commands.verify.annotations import Annotation, Area
from ll144.commands.verify.posted_pdf import normalized_text
from ll144.commands.verify.rows import ROW
from ll144.render.pdf.prose import SIGNATURE_HEIGHT, SIGNATURE_WIDTH
from ll144.render.pdf.strips import PAGE_WIDTH

Pixels = NDArray[np.int16]
"""How dark each pixel is, from 0 for white to 255 for black."""
Region = tuple[slice, slice]

_PIXELS_PER_POINT = 2
_MOST_PIXELS = 8_000_000
_ENLARGED_HEIGHT = 96
_AROUND_SIGNATURE = 60.0
_RECTANGLE = 5
"""The points in the path of one."""


class PageFont(NamedTuple):
    address: int
    """Tells apart two fonts of one name."""
    name: str


class PageObject(NamedTuple):
    """A piece of text, a shape or a picture."""

    handle: Any
    kind: int
    forms: tuple[Any, ...]
    """The groups that it is inside, from the outermost."""
    matrix: pypdfium2.PdfMatrix
    """From its group's coordinates to the page's."""

    @property
    def area(self) -> Area:
        edges = [c_float() for _ in range(4)]
        raw.FPDFPageObj_GetBounds(self.handle, *edges)
        return Area(*self.matrix.on_rect(*(edge.value for edge in edges)))

    @property
    def group(self) -> int:
        return _address(self.forms[-1]) if self.forms else 0

    @property
    def is_tagged(self) -> bool:
        return bool(raw.FPDFPageObj_CountMarks(self.handle) > 0)

    @property
    def is_masked(self) -> bool:
        """Whether it is see-through or cut to an odd shape, which can take part of a digit away."""
        clips = map(raw.FPDFPageObj_GetClipPath, (self.handle, *self.forms))
        return bool(raw.FPDFPageObj_HasTransparency(self.handle)) or any(
            raw.FPDFClipPath_CountPathSegments(clip, at) > _RECTANGLE
            for clip in clips
            for at in range(raw.FPDFClipPath_CountPaths(clip))
        )

    @property
    def font(self) -> PageFont:
        font, name = raw.FPDFTextObj_GetFont(self.handle), create_string_buffer(256)
        raw.FPDFFont_GetBaseFontName(font, name, len(name))
        return PageFont(_address(font), name.value.decode("latin-1").rpartition("+")[2])


class Character(NamedTuple):
    text: str
    area: Area
    """Of its ink."""
    baseline: float
    owner: int
    """The index of its object."""
    at: int = 0
    """Its place in the text that ll144 printed."""

    @property
    def is_plain(self) -> bool:
        """Whether it is one of A to Z or 0 to 9, whose size and ink can be relied on."""
        return self.text.isascii() and self.text.isalnum()


class DrawnPage:
    """One page, upright, with its objects in the order in which they are painted."""

    def __init__(self, pdf: pypdfium2.PdfDocument, index: int) -> None:
        self._page = pdf[index]
        self._page.set_rotation(0)
        _draw_fields_as_stamps(self._page)
        self.area = area = Area(*self._page.get_bbox())
        """The part that a viewer shows."""
        width, height = max(area.width, 1), max(area.height, 1)
        scale = min(_PIXELS_PER_POINT, math.sqrt(_MOST_PIXELS / (width * height)))
        self.pixels_per_point = scale
        self._size = math.ceil(width * scale), math.ceil(height * scale)
        self._scales = self._size[0] / width, self._size[1] / height
        count = raw.FPDFPage_CountObjects(self._page)
        handles = (raw.FPDFPage_GetObject(self._page, at) for at in range(count))
        self.objects = list(_objects(handles, (), pypdfium2.PdfMatrix()))
        self._active = set(range(len(self.objects)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._page.close()

    def characters(self) -> list[Character]:
        """Every character but spaces, seen or not, in the order in which they are painted."""
        owners = {_address(one.handle): at for at, one in enumerate(self.objects)}
        text = self._page.get_textpage()
        handle, found = text.raw, list[Character]()
        left, right, bottom, top, x, y = (c_double() for _ in range(6))
        for at in range(text.count_chars()):
            char = chr(min(raw.FPDFText_GetUnicode(handle, at), 0x10FFFF))
            if char.isspace() or not (owner := raw.FPDFText_GetTextObject(handle, at)):
                continue
            if found and "\udc00" <= char <= "\udfff":
                pair = (found[-1].text + char).encode("utf-16", "surrogatepass")
                found[-1] = found[-1]._replace(text=pair.decode("utf-16", "replace"))
            elif (index := owners.get(_address(owner))) is not None:
                raw.FPDFText_GetCharBox(handle, at, left, right, bottom, top)
                raw.FPDFText_GetCharOrigin(handle, at, x, y)
                area = Area(left.value, bottom.value, right.value, top.value)
                found.append(Character(char, area, y.value, index))
        text.close()
        return sorted(found, key=lambda one: one.owner)

    def draw(self, only: Collection[int] | None = None, *, on_paper: bool = False) -> Pixels:
        """The page as a reader sees it, or `only` those of its objects, without annotations."""
        flags = raw.FPDF_ANNOT * (only is None) | raw.FPDF_PRINTING * on_paper
        return self._render(only, self._size, (0, 0, *self._size), flags).astype(np.int16)

    def enlarged(self, character: Character) -> NDArray[np.uint8]:
        """One character, drawn to fill the picture."""
        area, page = character.area, self.area
        scale = _ENLARGED_HEIGHT / max(area.height, area.width, 1)
        size = max(round(area.width * scale), 1), max(round(area.height * scale), 1)
        place = (page.left - area.left, area.top - page.top, page.width, page.height)
        return self._render({character.owner}, size, [round(x * scale) for x in place], 0)

    def _render(
        self, only: Collection[int] | None, size: tuple[int, int], place: Sequence[int], flags: int
    ) -> NDArray[np.uint8]:
        wanted = set(range(len(self.objects)) if only is None else only)
        for at in wanted ^ self._active:
            raw.FPDFPageObj_SetIsActive(self.objects[at].handle, at in wanted)
        self._active = wanted
        white = np.full(size[::-1], 255, np.uint8)
        bitmap = raw.FPDFBitmap_CreateEx(*size, raw.FPDFBitmap_Gray, white.ctypes.data, size[0])
        raw.FPDF_RenderPageBitmap(bitmap, self._page, *place, 0, flags)
        raw.FPDFBitmap_Destroy(bitmap)
        return ~white

    def draw_ink(self, texts: Collection[int]) -> Pixels:
        """The objects `texts` alone, in black whatever their color."""
        colors = []
        for at in texts:
            for get, put in _PAINTS:
                parts = [c_uint() for _ in range(4)]
                if get(handle := self.objects[at].handle, *parts):
                    colors.append((put, handle, parts))
                    put(handle, 0, 0, 0, 255)
        pixels = self.draw(texts)
        for put, handle, parts in colors:
            put(handle, *parts)
        return pixels

    def pixels_of(self, area: Area, margin: int = 0) -> Region:
        """The rows and columns of a drawing that `area` touches, and `margin` more each way."""
        return self.pixels_of_each([area], margin)[0]

    def pixels_of_each(self, areas: Sequence[Area], margin: int = 0) -> list[Region]:
        (across, down), page = self._scales, self.area
        edges = np.fromiter(chain.from_iterable(areas), float).reshape(-1, 4)
        edges = (edges - (page.left, page.top) * 2) * ((across, -down) * 2)
        starts, ends = np.floor(edges[:, [3, 0]]) - margin, np.ceil(edges[:, [1, 2]]) + margin
        corners = np.nan_to_num(np.hstack([starts, ends])).clip(0, _MOST_PIXELS).astype(int)
        return [(slice(y, far_y), slice(x, far_x)) for y, x, far_y, far_x in corners.tolist()]

    def has_ink(self) -> bool:
        return bool(self.draw().any())

    def picture_share(self, annotations: Sequence[Annotation]) -> float:
        """How much of the page its pictures and stamps take up."""
        areas = [one.area for one in self.objects if one.kind == raw.FPDF_PAGEOBJ_IMAGE]
        areas += [one.area for one in annotations if one.kind == "drawing"]
        return sum(one.width * one.height for one in areas) / max(
            self.area.width * self.area.height, 1
        )


_PAINTS = (
    (raw.FPDFPageObj_GetFillColor, raw.FPDFPageObj_SetFillColor),
    (raw.FPDFPageObj_GetStrokeColor, raw.FPDFPageObj_SetStrokeColor),
)


@dataclass(frozen=True)
class PrintedPage:
    """What ll144 printed on a page."""

    page: DrawnPage
    text: str
    characters: list[Character]
    text_objects: frozenset[int]
    objects: frozenset[int]
    """Its text, shapes and pictures. Any other object was added."""
    rows: list[list[Character]]
    """The figures of each row of an impact table."""
    signature_line: Area | None

    @property
    def signature_place(self) -> Area | None:
        """The width of the page, around the line that is left for the signature."""
        line = self.signature_line
        return line and line.grown(PAGE_WIDTH, _AROUND_SIGNATURE)

    def is_by_signature(self, one: Character) -> bool:
        return bool((place := self.signature_place) and place.meets(one.area))

    def within(self, start: int, end: int) -> list[Character]:
        return _within(self.characters, start, end)

    def phrases(self, characters: Iterable[Character]) -> list[str]:
        """Each unbroken run of words that has one of `characters`."""
        places, runs, last = {one.at for one in characters}, list[list[str]](), -2
        for number, word in enumerate(re.finditer(r"\S+", self.text) if places else ()):
            if not places.isdisjoint(range(*word.span())):
                if number > last + 1:
                    runs.append([])
                runs[-1].append(word[0])
                last = number
        return list(dict.fromkeys(map(" ".join, runs)))


def printed_page(page: DrawnPage, original: str, is_last: bool) -> PrintedPage | str:
    """Finds the text `original` on `page`, or else gives the first words that are not there."""
    text, drawn = normalized_text(original), page.characters()
    wanted = [(at, letter) for at, char in enumerate(text) for letter in _letters(char)]
    found = [(at, letter) for at, one in enumerate(drawn) for letter in _letters(one.text)]
    sought, there = ("".join(letter for _, letter in one) for one in (wanted, found))
    if not sought or (start := there.find(sought)) < 0:
        return _first_absent(text, [at for at, _ in wanted], sought, there)
    places = {index: at for (index, _), (at, _) in zip(found[start:], wanted, strict=False)}
    first = _past_signs(drawn[min(places) :: -1], text[: wanted[0][0]])
    last = _past_signs(drawn[max(places) :], text[wanted[-1][0] + 1 :])
    characters, at = [], 0
    for index, one in enumerate(drawn):
        if first <= one.owner <= last:
            # A sign is placed with the letter before it.
            characters.append(Character(*one[:4], at := places.get(index, at)))
    kinds = enumerate(one.kind for one in page.objects[: last + 1])
    texts = frozenset(at for at, kind in kinds if at >= first and kind == raw.FPDF_PAGEOBJ_TEXT)
    objects = texts | _own_shapes(page.objects[: last + 1], texts)
    rows = [_within(characters, *match.span()) for match in ROW.finditer(text)]
    line = _signature_line(page, objects) if is_last else None
    if line and any(one.area.bottom < line.top + _AROUND_SIGNATURE for row in rows for one in row):
        line = None
    return PrintedPage(page, text, characters, texts, objects, rows, line)


def _past_signs(outward: Sequence[Character], signs: str) -> int:
    """The object of the outermost of the `signs`, such as a bullet, beside a page's end letter."""
    beside = outward[1 : 1 + len("".join(signs.split()))]
    own = takewhile(lambda one: normalized_text(one.text) in signs, beside)
    return [outward[0], *own][-1].owner


def _own_shapes(objects: Sequence[PageObject], texts: Collection[int]) -> set[int]:
    """ll144 paints a page's footer last, and tags all that it paints."""
    groups = {objects[at].group for at in texts}
    has_tags = all(objects[at].is_tagged for at in texts)

    def is_own(one: PageObject) -> bool:
        if one.group not in groups or (has_tags and not one.is_tagged):
            return False
        if one.kind == raw.FPDF_PAGEOBJ_IMAGE:  # A logo is smaller than a signature.
            return one.area.width < SIGNATURE_WIDTH + 1 and one.area.height < SIGNATURE_HEIGHT + 1
        return bool(one.kind == raw.FPDF_PAGEOBJ_PATH)

    return {at for at, one in enumerate(objects) if is_own(one)}


def _signature_line(page: DrawnPage, own: Collection[int]) -> Area | None:
    shapes = (page.objects[at] for at in sorted(own, reverse=True))
    areas = (one.area for one in shapes if one.kind == raw.FPDF_PAGEOBJ_PATH)
    # A page that was fitted to other paper is a little smaller.
    return next((x for x in areas if x.height < 2 and 0.85 < x.width / SIGNATURE_WIDTH < 1.1), None)


def _within(characters: Sequence[Character], start: int, end: int) -> list[Character]:
    first, last = (bisect_left(characters, at, key=attrgetter("at")) for at in (start, end))
    return [one for one in characters[first:last] if one.text.isalnum()]


@lru_cache(maxsize=4096)
def _letters(char: str) -> str:
    """Only letters and digits are matched, since PDFium rewrites hyphens and drops spaces."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", char)))


def _first_absent(text: str, places: Sequence[int], sought: str, there: str) -> str:
    for change, start, end, _, _ in SequenceMatcher(None, sought, there).get_opcodes():
        if change != "equal" and end > start:
            rest = text[places[end - 1] :].partition(" ")[0]
            return text[text.rfind(" ", 0, places[start]) + 1 : places[end - 1]] + rest
    return text


def _draw_fields_as_stamps(page: pypdfium2.PdfPage) -> None:
    """PDFium leaves form fields and signatures to a viewer's own code, and draws a stamp itself."""
    stamp = (c_ushort * 6)(*b"Stamp")
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, at):
            if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_WIDGET:
                raw.FPDFAnnot_SetStringValue(annotation, b"Subtype", stamp)
            raw.FPDFPage_CloseAnnot(annotation)


def _objects(
    handles: Iterable[Any], forms: tuple[Any, ...], matrix: pypdfium2.PdfMatrix
) -> Iterator[PageObject]:
    for handle in handles:
        if (kind := raw.FPDFPageObj_GetType(handle)) != raw.FPDF_PAGEOBJ_FORM:
            yield PageObject(handle, kind, forms, matrix)
            continue
        raw.FPDFPageObj_GetMatrix(handle, own := raw.FS_MATRIX())
        count = raw.FPDFFormObj_CountObjects(handle)
        yield from _objects(
            (raw.FPDFFormObj_GetObject(handle, at) for at in range(count)),
            (*forms, handle),
            pypdfium2.PdfMatrix.from_raw(own).multiply(matrix),
        )


def _address(handle: Any) -> int:
    return addressof(handle.contents)
