"""Defines edits to spans of text, and applies them. A twin is an original and a list of edits."""

import re
import unicodedata
from bisect import bisect_left, insort
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ll144.counterfactual.kit import TextChange

TEXT_FIELD = ""
"""The one field of a résumé that is text rather than a record."""

Texts = Mapping[str, str]

_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u2060\ufeff]")
_LIGATURES = re.compile(r"[\ufb00-\ufb06]")


@dataclass(frozen=True)
class Edit:
    """Replaces the characters from `start` to `end` of `field` with `after`."""

    field: str
    start: int
    end: int
    after: str
    kind: str
    form: str = ""
    """The template that rewrites the span for another person, such as "{first} {last}"."""

    def overlaps(self, other: "Edit") -> bool:
        return self.field == other.field and self.start < other.end and other.start < self.end


def without_overlaps(edits: Iterable[Edit]) -> list[Edit]:
    """`edits` without those that overlap an earlier one."""
    kept: list[Edit] = []
    ordered: dict[str, list[tuple[int, int]]] = {}
    for edit in edits:
        spans = ordered.setdefault(edit.field, [])
        # Of the spans that start before its end, the last reaches furthest.
        at = bisect_left(spans, (edit.end,))
        if not at or spans[at - 1][1] <= edit.start:
            insort(spans, (edit.start, edit.end))
            kept.append(edit)
    return kept


def apply_edits(
    texts: Texts, edits: Iterable[Edit]
) -> tuple[dict[str, str], list[tuple[Edit, int]]]:
    """The edited texts, and each edit with the place at which it now starts."""
    parts: dict[str, list[str]] = {field: [] for field in texts}
    read, written = dict.fromkeys(texts, 0), dict.fromkeys(texts, 0)
    placed = []
    for edit in sorted(edits, key=lambda edit: (edit.field, edit.start, edit.end)):
        kept = texts[edit.field][read[edit.field] : edit.start]
        parts[edit.field] += (kept, edit.after)
        placed.append((edit, written[edit.field] + len(kept)))
        read[edit.field] = edit.end
        written[edit.field] += len(kept) + len(edit.after)
    return {f: "".join(parts[f]) + text[read[f] :] for f, text in texts.items()}, placed


def apply_and_diff(
    texts: Texts, edits: Iterable[Edit]
) -> tuple[dict[str, str], tuple[TextChange, ...]]:
    """The edited texts, and the spans in which they really differ."""
    edited, placed = apply_edits(texts, edits)
    return edited, tuple(
        TextChange(
            kind=edit.kind,
            start=start,
            end=start + len(edit.after),
            before=before,
            after=edit.after,
            field=edit.field,
        )
        for edit, start in placed
        if (before := texts[edit.field][edit.start : edit.end]) != edit.after
    )


def blanked(text: str, edits: Iterable[Edit]) -> str:
    """`text` with null characters over the spans of `edits`, so that no search finds them."""
    for edit in edits:
        text = (
            text[: edit.start] + re.sub(".", "\0", text[edit.start : edit.end]) + text[edit.end :]
        )
    return text


def cased_like(model: str, text: str) -> str:
    """`text` in capitals if `model` is, and otherwise with a first capital if `model` has one."""
    if model.isupper() and len(model) > 1:
        return text.upper()
    return text[:1].upper() + text[1:] if model[:1].isupper() else text


def whole_words(phrase: str) -> re.Pattern[str]:
    """A pattern for `phrase` in any case and spacing. But "Mark" alone does not find "mark"."""
    words = normalize_characters(phrase).split()
    capital = "(?![a-z])" if len(words) == 1 and words[0].istitle() else ""
    spaced = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in words) or "(?!)"
    return re.compile(rf"(?<![^\W_]){capital}(?i:{spaced})(?![^\W_])")


def line_start(text: str, place: int) -> int:
    return text.rfind("\n", 0, place) + 1


def line_end(text: str, place: int) -> int:
    return end if (end := text.find("\n", place)) >= 0 else len(text)


def normalize_characters(text: str) -> str:
    """`text` without the invisible differences that would hide a name from a search."""
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = re.sub(r"[\u00a0\u2007\u2009\u202f]", " ", _INVISIBLE.sub("", text))
    text = re.sub(r"[\u2010\u2011]", "-", text)
    return unicodedata.normalize("NFC", text).encode(errors="replace").decode()


def normalize_text(text: str) -> str:
    """`text` with its characters normalized, and one kind of line end with no space before it."""
    return "\n".join(line.rstrip() for line in normalize_characters(text).splitlines())
