"""Defines a document as a list of semantic blocks, which every back end takes as its input.

All text here is plain: a back end escapes it, and a line break in it is a line break.
"""

from dataclasses import dataclass
from datetime import date
from typing import Literal

Tone = Literal["plain", "muted", "caution", "alert"]


@dataclass(frozen=True)
class Span:
    """A run of text in one style. `strong` is bold, and `tone` sets its color."""

    text: str
    strong: bool = False
    tone: Tone = "plain"
    link: str = ""
    """An address. Only HTML follows it, and no audit's report has one."""


Text = str | tuple[Span, ...]


def spans(text: Text) -> tuple[Span, ...]:
    """`text` as spans, whether it is a string or spans already."""
    return (Span(text),) if isinstance(text, str) else text


def plain(text: Text) -> str:
    """`text` as a string, without its styles."""
    return "".join(span.text for span in spans(text))


@dataclass(frozen=True)
class Title:
    """A document's title, with a `kicker` line above it. A later `Title` starts a new page."""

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
    """Labeled values: a grid, or with `columns=1` a list with each label beside its value."""

    items: tuple[tuple[str, Text], ...]
    columns: int = 3


@dataclass(frozen=True)
class Card:
    """A box that features one large figure."""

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
    """A numeric axis. Each tick is a value and its label."""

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
    """Sets the marker's shape as well as its color."""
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
    """A table cell whose background is tinted by its tone, as in a heat map."""

    text: Text
    tone: Tone


Cell = Text | Interval | Bar | Histogram | Shaded


def cell_text(cell: Cell) -> Text:
    """A cell's text, or for a drawing its description."""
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
    """For a column of drawings. Its ticks are shown in place of the header."""


@dataclass(frozen=True)
class Table:
    """A table. The first cell of each row is that row's header."""

    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]
    total: bool = False
    """Whether the last row sums up the others."""


@dataclass(frozen=True)
class Line:
    """One series of a `LineChart`."""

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
    """A table of contents: the level 1 headings that follow, each with its page."""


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
    """The blocks of one document, with its metadata and what is repeated on every page."""

    title: str
    author: str
    date: date | None
    language: str
    footer: str
    page_label: str
    """Holds {page} and {pages}."""
    stamp: str
    """A banner on every page, such as the draft mark. Empty for none."""
    blocks: tuple[Block, ...]
    figures: str = ""
    """JSON for other programs to read, which a PDF embeds in its metadata."""
    right_to_left: bool = False
    """Only HTML can lay out such a language."""
    names: tuple[str, ...] = ()
    """What a PDF must spell out. In any other text, a character that it lacks becomes a mark."""
