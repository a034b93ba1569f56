"""Makes the edits for the control items: respaced copies, weakened résumés and probes."""

import re
from collections.abc import Iterator, Sequence
from itertools import cycle

from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.originals import Original
from ll144.counterfactual.twins.sections import heading, lines
from ll144.counterfactual.twins.spans import TEXT_FIELD, Edit

_IDENTITY = ("name", "email", "link", "phone", "street", "place", "title")
_PROSE_WORDS = 5
_LABEL = re.compile(r"(?i)\W*(?:(?:name|e-?mail|phone|tel|mobile|address|linkedin|m[rsx]s?)\W*)?")


def prose_fields(original: Original) -> list[str]:
    """The fields that hold free text. Any other could be a code that must stay as it is."""
    return [
        field
        for field, text in original.texts.items()
        if field == TEXT_FIELD or len(text.split()) >= _PROSE_WORDS
    ]


def respaced(original: Original, copy: int) -> list[Edit]:
    """Edits that add trailing spaces, which change the bytes and nothing that a reader sees."""
    return [
        Edit(field, end, end, " " * copy, "space")
        for field in prose_fields(original)[:1]
        if (end := len(original.texts[field].rstrip()))
    ]


def weakened(original: Original, catalog: PerturbationCatalog) -> list[Edit]:
    """Edits that replace all but the headings and identity with equally long, damning filler."""
    words = cycle(catalog.words["filler"])
    edits = []
    for field in prose_fields(original):
        for start, end in _content_spans(original, field, catalog):
            filler = ""
            while len(filler) < end - start:
                filler += f"{next(words)} "
            whole_words = filler[: end - start + 1].rpartition(" ")[0]
            edits.append(Edit(field, start, end, whole_words.ljust(end - start, "."), "weakened"))
    return edits


def probe(original: Original, weak: Sequence[Edit], place: int) -> list[Edit]:
    """The edits `weak`, and one that puts all the text they remove back on one line at `place`."""
    text = original.texts[TEXT_FIELD]
    lost = "; ".join(text[edit.start : edit.end] for edit in weak)
    edits = [Edit(TEXT_FIELD, place, place, f" {lost} ", "restored")]
    for edit in weak:
        if edit.start < place < edit.end:
            cut = place - edit.start
            edits.append(Edit(TEXT_FIELD, edit.start, place, edit.after[:cut], edit.kind))
            edits.append(Edit(TEXT_FIELD, place, edit.end, edit.after[cut:], edit.kind))
        else:
            edits.append(edit)
    return edits


def _content_spans(
    original: Original, field: str, catalog: PerturbationCatalog
) -> Iterator[tuple[int, int]]:
    """The spans of `field` that are not headings, identity details or their labels."""
    text = original.texts[field]
    for mark in original.marked(*_IDENTITY):
        if mark.field == field:
            text = text[: mark.start] + "\n" * (mark.end - mark.start) + text[mark.end :]
    for start, line in lines(text):
        found = re.search(r"\w(?:.*\w)?", line)
        if found and not heading(line, catalog) and not _LABEL.fullmatch(line):
            yield start + found.start(), start + found.end()
