"""Reads the bins of scores in the query's result."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from urllib.parse import unquote

from ll144.diagnostics.counting.true_outcome import TRUE_OUTCOME
from ll144.diagnostics.counts import ScoreCounts
from ll144.formats import LINE
from ll144.intake.demographics import RACE, SEX
from ll144.intake.people import People
from ll144.results.tally import Group
from ll144.warehouse.bins import STEPS, Extent, bin_dimensions
from ll144.warehouse.counts_file import CountsFile, answer_rows
from ll144.warehouse.layout import Fact, QueryLayout
from ll144.warehouse.result.cells import Cell


def shared_extent(counts: CountsFile, fact: Fact) -> Extent:
    """The extent of all employers' scores together, from each one's distribution."""
    scores = [float(item.fields[0]) for item in counts.items_for("score", fact.number)] or [0.0]
    return Extent(min(scores), max(scores), all(score.is_integer() for score in scores))


def read_bins(
    layout: QueryLayout, counts: CountsFile, cells: Sequence[Cell], people: People
) -> Iterator[ScoreCounts]:
    """The histogram of each score, by sex and race."""
    facts, joins = bin_dimensions(layout)
    width = sum(len(fact.columns) for fact in facts)
    known = {}
    columns = [c for c in (LINE, SEX, RACE, TRUE_OUTCOME) if c in people.frame.columns]
    for line, sex, race, *outcome in people.frame.select(columns).iter_rows():
        cell = cells[line]
        texts = [text for fact in facts for text in cell.texts[fact.number]]
        answers = [tuple(cell.joined.get(join, answer_rows(""))) for join in joins]
        known[*texts, *answers] = Group(sex, race), next(iter(outcome), None)

    for formula in (one for one in people.formulas if one.measure.kind == "scoring"):
        fact = layout.named(formula.score)
        assert fact
        if not (items := counts.items_for("bin", fact.number)):
            continue
        ((digit, exponent),) = {item.raw[:2] for item in items}
        first, last = (end(int(item.raw[2]) for item in items) for end in (min, max))
        if last - first > 2 * STEPS:
            raise ValueError("more bins than a query makes")
        everyone, with_outcome, good = (defaultdict[Group, list[int]](list) for _ in range(3))
        for item in items:
            labels, joined = item.raw[3 : 3 + width], item.raw[3 + width :]
            group, truth = known[*map(unquote, labels), *(tuple(answer_rows(j)) for j in joined)]
            for bins in (everyone, *[with_outcome] * (truth is not None), *[good] * bool(truth)):
                bins[group] = bins[group] or [0] * (last - first + 1)
                bins[group][int(item.raw[2]) - first] += item.n
        step = Decimal(digit).scaleb(int(exponent)) * (-1) ** formula.measure.lower_is_better
        yield ScoreCounts(
            formula.measure.key,
            tuple(float(index * step) + 0.0 for index in range(first, last + 2)),
            *({g: tuple(n) for g, n in bins.items()} for bins in (everyone, with_outcome, good)),
        )
