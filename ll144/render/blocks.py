"""A report as a list of semantic blocks, which every back end draws alike.

All text here is plain: a back end escapes it, and a line break in it is a line break.
"""

from dataclasses import dataclass
from datetime import date
from typing import Literal

Tone = Literal["plain", "muted", "caution", "alert"]


@dataclass(frozen=True)
class Span:
    text: str
    strong: bool = False
    tone: Tone = "plain"


Text = str | tuple[Span, ...]


def spans(text: Text) -> tuple[Span, ...]:
    return (Span(text),) if isinstance(text, str) else text


def plain(text: Text) -> str:
    return "".join(span.text for span in spans(text))


@dataclass(frozen=True)
class Title:
    """The head of a document. One that is not the first block starts a new page."""

    kicker: str
    title: str
    subtitle: str = ""


@dataclass(frozen=True)
class Heading:
    text: str
    level: Literal[1, 2, 3] = 1
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: Text


@dataclass(frozen=True)
class Note:
    """Small print that belongs to the block above it."""

    text: Text


@dataclass(frozen=True)
class Bullets:
    items: tuple[Text, ...]


@dataclass(frozen=True)
class Callout:
    """Paragraphs set apart in a tinted box: a warning, a verdict, a quoted clause."""

    title: str
    paragraphs: tuple[Text, ...]
    tone: Tone = "plain"


@dataclass(frozen=True)
class Facts:
    """Labels and values: a grid under the title, or with one column a list of label, value."""

    items: tuple[tuple[str, Text], ...]
    columns: int = 3


@dataclass(frozen=True)
class Card:
    label: str
    figure: str
    detail: str
    reading: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Cards:
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]
    label: str = ""
    threshold: float | None = None
    """Drawn as a dashed line."""
    parity: float | None = None
    """Drawn as a faint line."""


@dataclass(frozen=True)
class Interval:
    """A point and its interval, drawn in a table row on its column's axis."""

    point: float
    low: float | None
    high: float | None
    tone: Tone
    """Sets the marker's shape as well as its colour."""
    description: str


@dataclass(frozen=True)
class Bar:
    """A bar from the low end of its column's axis."""

    value: float
    tone: Tone
    description: str


@dataclass(frozen=True)
class Histogram:
    """Equal bins across its column's axis, each with a height from 0 to 1."""

    heights: tuple[float, ...]
    description: str


@dataclass(frozen=True)
class Shaded:
    """A cell of a map, tinted by its tone."""

    text: Text
    tone: Tone


Cell = Text | Interval | Bar | Histogram | Shaded


def cell_text(cell: Cell) -> Text:
    """What stands for a cell where nothing can be drawn."""
    if isinstance(cell, Shaded):
        return cell.text
    return cell if isinstance(cell, str | tuple) else cell.description


@dataclass(frozen=True)
class Column:
    header: str
    width: float = 1
    """Its share of the page, relative to the other columns."""
    align: Literal["left", "right", "center"] = "left"
    axis: Axis | None = None
    """For a column of drawings. Its ticks stand in place of the header."""


@dataclass(frozen=True)
class Table:
    """The first cell of each row is that row's header."""

    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]
    total: bool = False
    """Whether the last row sums up the others."""


@dataclass(frozen=True)
class Line:
    label: str
    points: tuple[tuple[float, float | None], ...]
    """A missing y leaves a gap."""


@dataclass(frozen=True)
class LineChart:
    x: Axis
    y: Axis
    lines: tuple[Line, ...]
    description: str


@dataclass(frozen=True)
class Signature:
    name: str
    caption: str
    image: bytes | None = None
    """A PNG."""
    description: str = ""


@dataclass(frozen=True)
class Contents:
    """The level 1 headings that follow, each with its page."""


Block = (
    Title
    | Heading
    | Paragraph
    | Note
    | Bullets
    | Callout
    | Facts
    | Cards
    | Table
    | LineChart
    | Signature
    | Contents
)


@dataclass(frozen=True)
class Document:
    title: str
    author: str
    date: date | None
    language: str
    footer: str
    page_label: str
    """Holds {page} and {pages}."""
    stamp: str
    """Shown on every page, unless empty."""
    blocks: tuple[Block, ...]
    figures: str = ""
    """JSON for other programs to read, which a PDF carries unseen."""
