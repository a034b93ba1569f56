"""Counts applicants and selections by sex and race, for each measure and segment."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ll144 import eeo1
from ll144.config.intake import Attribute
from ll144.intake.demographics import RACE, SEX
from ll144.intake.fields import natural_order
from ll144.intake.groupings import SEGMENT, attribute_field, attribute_values
from ll144.intake.outcomes import MEDIAN_THRESHOLD, PEOPLE, MeasureFormula
from ll144.intake.people import People
from ll144.intake.repeat_counts import repeat_applicants
from ll144.results.impact import Measure, Median
from ll144.results.tally import Cells, Count, Group, RepeatApplicants, Slice, Tally


def count_people(
    people: People, attributes: Sequence[Attribute], medians: Mapping[Measure, Median] | None = None
) -> Tally:
    """The counts and medians that the analysis needs, for the whole sample and each segment.

    With `medians`, the whole sample's scores are held against those, and not their own.
    """
    whole = people.frame.with_columns(pl.lit("").alias(SEGMENT))
    formulas, histories = people.formulas, people.histories
    slices = [
        part
        for one in formulas
        for part in _slices(whole, histories, one, attributes, (medians or {}).get(one.measure))
    ]
    if SEGMENT in people.frame.columns:
        parts = [part for one in formulas for part in _slices(people.frame, histories, one, ())]
        slices += sorted(parts, key=lambda part: natural_order(part.segment))
    # In a funnel, those who never reached the tool's stage were not assessed by it.
    own = [formula for formula in people.formulas if formula.measure.published] or people.formulas
    assessed = pl.max_horizontal(formula.applicants for formula in own)
    if not (everyone := cells(whole, assessed, assessed * 0)):
        assessed = pl.col(PEOPLE)
        everyone = cells(whole, assessed, assessed * 0)
    repeats = repeats_among(whole, histories, assessed, assessed * 0)
    individuals = repeats.individuals if repeats else None
    return Tally(people.plan.tables, everyone, tuple(slices), individuals)


def sums(
    frame: pl.DataFrame, by: Sequence[str], applicants: pl.Expr, selected: pl.Expr
) -> Iterator[tuple[tuple[str, ...], Count]]:
    """The count for each combination of `by` that has applicants."""
    counts = frame.lazy().select(*by, applicants=applicants, selected=selected).group_by(by).sum()
    for *key, people, chosen in counts.sort(by).collect().iter_rows():
        if people:
            yield tuple(key), Count(people, chosen)


def cells(frame: pl.DataFrame, applicants: pl.Expr, selected: pl.Expr) -> Cells:
    """The count for each combination of sex and race that has applicants."""
    return {Group(*key): count for key, count in sums(frame, (SEX, RACE), applicants, selected)}


def repeats_among(
    frame: pl.DataFrame, histories: pl.DataFrame | None, applicants: pl.Expr, selected: pl.Expr
) -> RepeatApplicants | None:
    """The people behind `applicants`, whatever their segments. None if nobody has two."""
    if histories is None:
        return None
    whole, counts = (
        frame.with_columns(pl.lit("").alias(SEGMENT)),
        cells(frame, applicants, selected),
    )
    return repeat_applicants(whole, histories, applicants, selected, {"": counts}).get("")


def with_median(
    frame: pl.DataFrame, formula: MeasureFormula
) -> tuple[pl.DataFrame, dict[str, Median]]:
    """For a scoring rate, `frame` with the score that each row must beat, and each median."""
    if formula.measure.kind != "scoring":
        return frame, {}
    middles = _middles(frame, formula.score)
    medians = {segment: _median(*middle) for segment, *middle in middles.iter_rows()}
    # No score lies between the two middle ones, so beating the nearer is beating the median.
    bar = middles["high" if formula.measure.lower_is_better else "low"]
    bars = pl.col(SEGMENT).replace_strict(middles[SEGMENT], bar, default=None)
    return frame.with_columns(bars.cast(pl.Float64).alias(MEDIAN_THRESHOLD)), medians


def _slices(
    frame: pl.DataFrame,
    histories: pl.DataFrame | None,
    formula: MeasureFormula,
    attributes: Sequence[Attribute],
    given: Median | None = None,
) -> Iterator[Slice]:
    if given:
        frame, medians = frame.with_columns(pl.lit(given.value).alias(MEDIAN_THRESHOLD)), {}
        at_median = frame.filter(pl.col(formula.score) == given.value)[PEOPLE].sum()
        medians[""] = Median(value=given.value, tied=int(at_median))
    else:
        frame, medians = with_median(frame, formula)
    segments: dict[str, dict[Group, Count]] = defaultdict(dict)
    if _is_whole(frame):
        segments[""] = {}
    for (segment, *group), count in sums(
        frame, (SEGMENT, SEX, RACE), formula.applicants, formula.selected
    ):
        segments[segment][Group(*group)] = count
    by_attribute = {
        attribute.title: _attribute_counts(frame, attribute_field(index), attribute, formula)
        for index, attribute in enumerate(attributes)
    }
    repeats = repeat_applicants(frame, histories, formula.applicants, formula.selected, segments)
    for segment, counts in segments.items():
        median = medians.get(segment)
        yield Slice(formula.measure, segment, counts, median, by_attribute, repeats.get(segment))


def _attribute_counts(
    frame: pl.DataFrame, field: str, attribute: Attribute, formula: MeasureFormula
) -> dict[str, Count]:
    counts = dict.fromkeys((*attribute_values(attribute, frame[field]), eeo1.UNKNOWN), Count())
    for (value,), count in sums(frame, (field,), formula.applicants, formula.selected):
        counts[value or eeo1.UNKNOWN] = count
    return counts


def _is_whole(frame: pl.DataFrame) -> bool:
    """Whether `frame` is one sample, and not divided into segments."""
    # Taking the whole column would make millions of copies of its one value.
    return bool(frame.head(1)[SEGMENT][0] == "")


def _middles(frame: pl.DataFrame, score: str) -> pl.DataFrame:
    """Each segment's two middle scores, and how many people hold the lower."""
    if _is_whole(frame):
        parts = {("",): frame.select(score, PEOPLE)}
    else:
        parts = frame.select(SEGMENT, score, PEOPLE).partition_by(SEGMENT, as_dict=True)
    scored = {
        segment: part.drop_nulls(score) if part[score].has_nulls() else part
        for (segment,), part in parts.items()
    }
    rows = [
        (segment, *_middle(part[score].to_numpy(), part[PEOPLE].to_numpy()))
        for segment, part in scored.items()
        if len(part)
    ]
    schema = {SEGMENT: pl.String, "low": pl.Float64, "high": pl.Float64, "at_low": pl.Int64}
    return pl.DataFrame(rows, schema, orient="row")


def _middle(scores: NDArray[np.float64], people: NDArray[np.int64]) -> tuple[float, float, int]:
    """The two middle scores, weighted by `people`, and how many people hold the lower.

    Exact, and only the scores that could be in the middle are sorted.
    """
    everyone = int(people.sum())
    places = [(everyone + 1) // 2, everyone // 2 + 1]
    # Rows that stand for several people shift a position by at most their extra people.
    ends = max(0, places[0] - 1 - (everyone - len(scores))), min(places[1], len(scores)) - 1
    least, most = (np.partition(scores, at)[at] for at in ends)
    under = scores < least
    near = np.flatnonzero(~under & (scores <= most))
    near = near[scores[near].argsort()]
    reached = np.einsum("i,i", people, under) + people[near].cumsum()
    low, high = scores[near[reached.searchsorted(places)]].tolist()
    return low, high, int(people[near[scores[near] == low]].sum())


def _median(low: float, high: float, at_low: int) -> Median:
    # In decimal, so that the median of 0.1 and 0.2 is 0.15.
    value = float((Decimal(repr(low)) + Decimal(repr(high))) / 2)
    return Median(value=value, tied=at_low if low == high else 0)
