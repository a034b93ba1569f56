"""Converts a document's blocks to HTML elements."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from typing import assert_never

from ll144.render import blocks
from ll144.render.blocks import Block, Document, Heading, Text, Title
from ll144.render.drawing.images import fit_image
from ll144.render.drawing.typeset import Typesetter
from ll144.render.html.drawings import line_chart
from ll144.render.html.markup import classes, element, inline, start_tag, text_element, tone_class
from ll144.render.html.tables import table
from ll144.render.outline import Anchor, outline
from ll144.render.theme import Theme


def body(document: Document, theme: Theme, top: int) -> str:
    """Everything that a reader sees, with its highest heading at the level `top`."""
    parts = (
        text_element("p", document.stamp, "stamp"),
        *_elements(document, theme, top),
        text_element("p", document.footer, "footer"),
    )
    return _lines(parts)


def _lines(parts: Iterable[str]) -> str:
    return "\n" + "".join(f"{part}\n" for part in parts if part)


def _elements(document: Document, theme: Theme, top: int) -> Iterator[str]:
    content, setter, logo = document.blocks, Typesetter(theme), theme.logo
    anchors = outline(content)
    linked = any(isinstance(block, blocks.Contents) for block in content)
    heading_path: list[str] = []
    for index, block in enumerate(content):
        if isinstance(block, Title | Heading):
            heading = ""
            if anchor := anchors.get(index):
                heading_path[anchor.depth :] = [anchor.title]
                heading = element(
                    f"h{top + anchor.depth}",
                    inline(anchor.title),
                    class_=_heading_classes(block),
                    id=_section_id(index) if linked else None,
                )
            if isinstance(block, Title):
                heading, logo = _title(block, heading, logo), None
            yield heading
        elif isinstance(block, blocks.Contents):
            yield _contents(document, anchors, index)
        else:
            yield _block(
                block, ": ".join(heading_path[1:] or heading_path) or document.title, setter
            )


def _block(block: Block, section: str, setter: Typesetter) -> str:
    assert not isinstance(block, Title | Heading | blocks.Contents)
    match block:
        case blocks.Paragraph():
            return text_element("p", block.text)
        case blocks.Note():
            return text_element("p", block.text, "note")
        case blocks.Bullets():
            return _group("ul", (text_element("li", item) for item in block.items))
        case blocks.Callout():
            title = text_element("p", block.title, "label", tone_class(block.tone))
            paragraphs = (text_element("p", text) for text in block.paragraphs)
            return _group("div", (title, *paragraphs), "callout", f"callout-{block.tone}")
        case blocks.Facts():
            kind = "facts" if block.columns > 1 else "list"
            return _group("dl", (_fact(*item) for item in block.items), kind)
        case blocks.Cards():
            return _group("div", map(_card, block.cards), "cards")
        case blocks.Table():
            return table(block, section, setter)
        case blocks.LineChart():
            return line_chart(block, setter)
        case blocks.Signature():
            return _signature(block)
        case _:
            assert_never(block)


def _group(name: str, parts: Iterable[str], *kinds: str) -> str:
    """An element around `parts` with the CSS classes `kinds`, or nothing if they are empty."""
    content = _lines(parts)
    return element(name, content, class_=classes(*kinds)) if content.strip() else ""


def _heading_classes(block: Title | Heading) -> str | None:
    if isinstance(block, Title):
        return classes("title")
    return classes("heading", f"level-{block.level}", "new-page" * block.new_page)


def _title(block: Title, heading: str, logo: bytes | None) -> str:
    words = (
        text_element("p", block.kicker, "kicker"),
        heading,
        text_element("p", block.subtitle, "subtitle"),
    )
    # No alternative text: the title beside it says whose report this is.
    picture = _image(logo, 150, 62, "logo", "") if logo else ""
    return _group("div", (_group("div", words), picture), "head")


def _section_id(index: int) -> str:
    return f"ll144-section-{index}"


def _contents(document: Document, anchors: Mapping[int, Anchor], after: int) -> str:
    items = (
        element("li", element("a", inline(anchor.title), href=f"#{_section_id(at)}"))
        for at, anchor in anchors.items()
        if at > after and isinstance(target := document.blocks[at], Heading) and target.level == 1
    )
    return _group("ul", items)


def _fact(name: str, value: Text) -> str:
    return element("div", element("dt", inline(name)) + element("dd", inline(value)))


def _card(card: blocks.Card) -> str:
    tone = tone_class(card.tone)
    fields = (
        text_element("p", card.label),
        text_element("p", card.figure, "figure", tone),
        text_element("p", card.detail),
        text_element("p", card.reading, "label" * (tone in ("alert", "caution")), tone),
    )
    return _group("div", fields, "card")


def _signature(block: blocks.Signature) -> str:
    description = block.description or block.name or block.caption
    picture = _image(block.image, 290, 62, "signature image", description) if block.image else ""
    lines = (text_element("p", block.name, "label"), text_element("p", block.caption, "note"))
    return _group("div", (picture, _group("div", lines)), "signature")


def _image(content: bytes, width: int, height: int, name: str, description: str) -> str:
    """An inline <img>. Re-encoding drops the file's metadata, such as where it was taken."""
    image, saved = fit_image(content, width, height, name).image, BytesIO()
    image.thumbnail((2 * width, 2 * height))
    image.save(saved, "PNG")
    source = f"data:image/png;base64,{b64encode(saved.getvalue()).decode()}"
    return start_tag("img", src=source, alt=description)
