"""Chooses the measures that a diagnostics section shows: of many, only a few notable ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

from ll144.render.blocks import Block, Heading, Note
from ll144.report.warnings import measure_title
from ll144.report.words import Words
from ll144.results.audit import Results
from ll144.results.impact import MeasureResult

_MEASURES_SHOWN = 3


class _OfMeasure(Protocol):
    @property
    def measure(self) -> str: ...


_Part = TypeVar("_Part", bound=_OfMeasure)


def result_of(key: str, results: Results) -> MeasureResult:
    return next(result for result in results.measures if result.measure.key == key)


def by_measure(
    parts: Sequence[_Part],
    notable: Callable[[_Part], bool],
    compose: Callable[[_Part], Iterable[Block]],
    results: Results,
    words: Words,
) -> Iterator[Block]:
    """The first few notable parts, or else just the first part, each under its measure's name."""
    chosen = [part for part in parts if notable(part)][:_MEASURES_SHOWN] or parts[:1]
    for part in chosen:
        if len(results.measures) > 1:
            yield Heading(measure_title(part.measure, results, words), 2)
        yield from compose(part)
    if len(chosen) < len(parts):
        yield Note(words("diagnostics.other_measures", count=len(parts) - len(chosen)))
