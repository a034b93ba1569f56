"""Reads what can lie over a PDF's page: comments, stamps, form fields and signatures."""

from contextlib import suppress
from typing import Any, Literal, NamedTuple, Self

from pypdf import PageObject
from pypdf.generic import BooleanObject, DictionaryObject, StreamObject

_HIDDEN, _NOT_ON_SCREEN = 2, 32
_MARKUP = ("/Highlight", "/Underline", "/Squiggly", "/Text", "/Link")
"""Kinds that a viewer draws without hiding what is under them, unless they bring a drawing."""
_DEEPEST_FIELD = 20
_WIDEST_BORDER = 1


class Area(NamedTuple):
    """A rectangle in points, with y running up."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def grown(self, x: float, y: float) -> Self:
        return type(self)(self.left - x, self.bottom - y, self.right + x, self.top + y)

    def meets(self, other: "Area") -> bool:
        return (self.left < other.right and other.left < self.right) and (
            self.bottom < other.top and other.bottom < self.top
        )

    def holds(self, other: "Area") -> bool:
        return (self.left <= other.left and other.right <= self.right) and (
            self.bottom <= other.bottom and other.top <= self.top
        )


class Annotation(NamedTuple):
    kind: Literal["signature", "text", "drawing", "markup"]
    area: Area
    text: str
    """All that it says: its value, its comment and the words in its drawing."""
    varies: bool
    """Whether what it shows depends on the viewer, or on what the reader does."""


def annotations_of(page: PageObject) -> tuple[Annotation, ...]:
    notes = (note.get_object() for note in page.annotations or ())
    return tuple(
        _annotation(page, note)
        for note in notes
        if isinstance(note, DictionaryObject) and _has_area(note)
        if _subtype(note) != "/Popup" or _entry(note, "/Open") == BooleanObject(True)
    )


def has_scripts(root: DictionaryObject, pages: list[PageObject]) -> bool:
    """Whether the PDF has a program that runs as it is read, or a form that replaces its pages."""
    notes = (note.get_object() for page in pages for note in page.annotations or ())
    # A field's own actions, which format a date, only change that field.
    triggers = [_entry(one, "/AA") for one in (root, *pages)]
    actions = [_entry(root, "/OpenAction")]
    actions += [one[key] for one in triggers if isinstance(one, dict) for key in one]
    actions += [_entry(note, "/AA", key) for note in notes for key in ("/PO", "/PV")]
    return bool(
        _entry(root, "/AcroForm", "/XFA")
        or any(_entry(root, "/Names", "/JavaScript", key) for key in ("/Names", "/Kids"))
        or any(_entry(action, "/JS") for action in actions)
    )


def _annotation(page: PageObject, note: DictionaryObject) -> Annotation:
    subtype, drawing = _subtype(note), _entry(note, "/AP", "/N")
    x, y, far_x, far_y = (float(edge.get_object()) for edge in _entry(note, "/Rect")[:4])
    area = Area(min(x, far_x), min(y, far_y), max(x, far_x), max(y, far_y))
    # A link's description is for screen readers.
    texts = [_inherited(note, "/V"), None if subtype == "/Link" else _entry(note, "/Contents")]
    if isinstance(drawing, StreamObject):
        with suppress(Exception):  # A drawing that cannot be read is still looked at.
            texts.append(page.extract_xform_text(drawing))  # type: ignore[arg-type]
    said = dict.fromkeys(one.strip() for one in texts if isinstance(one, str) and one.strip())
    text = "\n".join(said)
    if subtype == "/Widget" and _inherited(note, "/FT") == "/Sig":
        return Annotation("signature", area, text, varies=drawing is None)
    flags = _entry(note, "/F")
    varies = (
        subtype in ("/Widget", "/FreeText", "/Redact")
        or (drawing is None and (subtype not in _MARKUP or _has_wide_border(note)))
        or (isinstance(flags, int) and bool(flags & (_HIDDEN | _NOT_ON_SCREEN)))
        or any(_entry(note, "/AP", key) is not None for key in ("/R", "/D"))
    )
    if text and subtype in ("/Widget", "/FreeText", "/Text"):
        return Annotation("text", area, text, varies)
    return Annotation("markup" if subtype in _MARKUP else "drawing", area, text, varies)


def _has_wide_border(note: DictionaryObject) -> bool:
    border = _entry(note, "/Border")
    widths = [_entry(note, "/BS", "/W"), *(border[2:3] if isinstance(border, list) else ())]
    return any(isinstance(width, int | float) and width > _WIDEST_BORDER for width in widths)


def _has_area(note: DictionaryObject) -> bool:
    edges = _entry(note, "/Rect")
    return isinstance(edges, list) and len(edges) >= 4


def _subtype(note: DictionaryObject) -> Any:
    return _entry(note, "/Subtype")


def _entry(found: Any, *keys: str) -> Any:
    for key in keys:
        found = found[key] if isinstance(found, dict) and key in found else None
    return found


def _inherited(field: Any, key: str) -> Any:
    for _ in range(_DEEPEST_FIELD):
        if (found := _entry(field, key)) is not None:
            return found
        field = _entry(field, "/Parent")
    return None
