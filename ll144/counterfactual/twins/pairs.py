"""Compares the two twins of a pair: where they differ, and each text cut at those places."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from ll144.counterfactual.kit import WORDING, Contrast, Item, Kit, TextChange, TwinGroup

FEWEST_CHANGES = 5
"""Wording that differs in fewer places, in the median pair, is too slight a sample of a dialect."""
_EARLIER_WORDING = ("dialect", "spelling")
"""Kits of 0.1.0 do not mark these perturbations' changes as wording."""


@dataclass(frozen=True)
class Passage:
    """A stretch of a twin's text. `changed` if the other twin has something else there."""

    text: str
    changed: bool = False


@dataclass(frozen=True)
class TwinPair:
    """A twin and the baseline's twin of the same résumé, to be read side by side."""

    twin: Item
    baseline: Item
    group: TwinGroup
    baseline_group: TwinGroup

    @cached_property
    def twin_passages(self) -> tuple[Passage, ...]:
        """Joined, they are the text that the scorer is given."""
        return tuple(_passages(self.twin, self.baseline))

    @cached_property
    def baseline_passages(self) -> tuple[Passage, ...]:
        return tuple(_passages(self.baseline, self.twin))


@dataclass(frozen=True)
class _Span:
    """A change, by its place in the original."""

    field: str
    start: int
    end: int
    kind: str


def twin_pairs(kit: Kit) -> tuple[TwinPair, ...]:
    """Every twin that is compared with a baseline, by résumé and then in the kit's order."""
    twins = defaultdict(list)
    for item in kit.items:
        if item.role == "twin":
            twins[item.resume, item.perturbation, item.group].append(item)
    return tuple(
        TwinPair(
            twin,
            baselines[index % len(baselines)],
            kit.group(contrast.perturbation, contrast.group),
            kit.group(contrast.perturbation, contrast.baseline),
        )
        for resume in kit.resumes
        for contrast in kit.contrasts
        if (baselines := twins[resume, contrast.perturbation, contrast.baseline])
        for index, twin in enumerate(twins[resume, contrast.perturbation, contrast.group])
    )


def is_slight(kit: Kit, contrast: Contrast) -> bool:
    """Whether the twins differ only in wording, and in too little of it to clear a scorer."""
    twins = [i for i in kit.items if (i.role, i.perturbation) == ("twin", contrast.perturbation)]
    worded = any(change.kind == WORDING for item in twins for change in item.changes)
    if not worded and contrast.perturbation not in _EARLIER_WORDING:
        return False
    baselines = {item.resume: item for item in twins if item.group == contrast.baseline}
    sizes = [
        sum(kind != "layout" for _, _, kind, _, _ in differences(item, baselines[item.resume]))
        for item in twins
        if item.group == contrast.group and item.resume in baselines
    ]
    return bool(sizes) and median(sizes) < FEWEST_CHANGES


def differences(twin: Item, baseline: Item) -> Iterator[tuple[str, int, str, str, str]]:
    """Each span in which two twins differ: field, place in the original, kind, and both texts."""
    for span, own, other in _differing(twin, baseline):
        before, after = _value(baseline, span.field)[other], _value(twin, span.field)[own]
        yield span.field, span.start, span.kind, before, after


def _passages(item: Item, other: Item) -> Iterator[Passage]:
    changed = [(span.field, own) for span, own, _ in _differing(item, other)]
    for field in item.record or ("",):
        text, read = _value(item, field), 0
        parts = [Passage(f"{field}: ")] if item.record else []
        for place in (place for name, place in changed if name == field):
            parts += (Passage(text[read : place.start]), Passage(text[place], changed=True))
            read = place.stop
        parts.append(Passage(text[read:] + ("\n" if item.record else "")))
        yield from (part for part in parts if part.text)


def _differing(one: Item, other: Item) -> Iterator[tuple[_Span, slice, slice]]:
    """Each span in which the items differ, and where it stands in each."""
    changes = [
        (span, side, growth)
        for side, item in enumerate((one, other))
        for span, growth in _in_original(item.changes)
    ]
    spans: list[_Span] = []
    growths: list[list[int]] = []
    for span, side, growth in sorted(changes, key=lambda c: (c[0].field, c[0].start, c[0].end)):
        last = spans[-1] if spans else None
        if last and last.field == span.field and _covers(last, span):
            spans[-1] = _Span(last.field, last.start, max(last.end, span.end), last.kind)
        else:
            spans.append(span)
            growths.append([0, 0])
        growths[-1][side] += growth
    shifts: dict[str, list[int]] = {}
    for span, grown in zip(spans, growths, strict=True):
        before = shifts.get(span.field, [0, 0])
        after = shifts[span.field] = [a + b for a, b in zip(before, grown, strict=True)]
        first, second = (slice(span.start + before[i], span.end + after[i]) for i in (0, 1))
        if _value(one, span.field)[first] != _value(other, span.field)[second]:
            yield span, first, second


def _covers(span: _Span, change: _Span) -> bool:
    same = (span.start, span.end) == (change.start, change.end)
    return same or (span.start < change.end and change.start < span.end)


def _in_original(changes: Sequence[TextChange]) -> Iterator[tuple[_Span, int]]:
    """Each change, and by how much it lengthens the text."""
    grown: dict[str, int] = {}
    for change in changes:
        start = change.start - grown.get(change.field, 0)
        growth = len(change.after) - len(change.before)
        grown[change.field] = grown.get(change.field, 0) + growth
        yield _Span(change.field, start, start + len(change.before), change.kind), growth


def _value(item: Item, field: str) -> str:
    value = item.text if item.record is None else item.record[field]
    return "" if value is None else str(value)
