"""Warns of the text that a PDF shows as marks, and refuses to show a name that way."""

import unicodedata

from ll144.errors import OutputError, advice, config_name, listed, quoted
from ll144.notes import report_warning
from ll144.render.blocks import Document
from ll144.render.characters import MISSING_MARK, cleaned, needs_shaping
from ll144.render.drawing.typeset import Typesetter

_LISTED = 4


def report_missing_glyphs(document: Document, setter: Typesetter) -> None:
    """Call once all of `document` is set. Raises `OutputError` if one of its names has a mark."""
    if not (marked := list(setter.marked)):
        return
    for name in map(cleaned, document.names):
        for word in name.split():
            if (char := setter.first_lacking(word)) and any(word in text for text in marked):
                raise OutputError(_refusal(name, char))
    marked = list(dict.fromkeys(text.strip(".,:;()“”") for text in marked))
    # A table measures each word apart, so the parts of a phrase are there too.
    words = {word for text in marked if " " in text for word in text.split()}
    report_warning(
        f"The PDF {quoted(document.title)} has the mark {MISSING_MARK} in place of characters that "
        f"it cannot show, in {listed((x for x in marked if x not in words), _LISTED)}. No figure "
        "is affected. If its readers need those words, write them in Latin letters."
    )


def _refusal(name: str, char: str) -> str:
    code = f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip()
    problem = f"The public summary cannot show {quoted(char)} ({code}) in {quoted(name)}"
    if needs_shaping(char):
        return (
            f"{problem}: its script runs from right to left or joins its letters, and would come "
            "out misspelled. Write this name in Latin letters, "
            + advice(
                terminal=f"in {config_name()}.",
                app="on the Statements page, or wherever else you typed it.",
            )
        )
    return f"{problem}: no font has it. " + advice(
        terminal="Change the name, or name a TrueType font that has this character, with "
        f'font = "..." under [report] in {config_name()}.',
        app="Change this name on the Statements page, or wherever else you typed it.",
    )
