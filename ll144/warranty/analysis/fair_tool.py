"""Simulates how often a perfectly fair tool would breach a clause, at these group sizes.

The fair tool selects as many people as the real one did, at random. The three tables share one
draw, since they hold the same people. A Tally does not say how stages, segments and further
attributes overlap, so each of those is drawn on its own.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ll144 import law
from ll144.analysis.categories import category_of, total
from ll144.config.fields import exact
from ll144.config.method import Method
from ll144.config.warranty import Warranty
from ll144.results.tally import Slice
from ll144.results.warranty import FairTool
from ll144.warranty.analysis.group_verdicts import Baseline
from ll144.warranty.analysis.statistics import Counts, breaches, random_selections

RUNS, SEED = 10_000, 144

Draw = list[tuple[Baseline, Counts]]
"""The tables that share one random draw, each with the number selected by run and covered group."""


def fair_tool(
    terms: Warranty, parts: Sequence[tuple[Slice | None, Sequence[Baseline]]], method: Method
) -> FairTool | None:
    """The share of simulated runs with a breach, or None if no table has two covered groups.

    Tables with no slice behind them, or measured against a pool, are drawn independently.
    """
    random = np.random.default_rng(SEED)
    alpha = method.alpha if terms.needs_significance else None
    found, draws, pool = np.zeros(RUNS, dtype=bool), 0, terms.pool is not None
    for part, baselines in parts:
        compared = [base for base in baselines if len(base.covered) >= 2]
        for draw in (
            _independent_draws(compared, random, pool=pool)
            if pool or part is None
            else _slice_draws(part, compared, method, random)
        ):
            draws += 1
            for base, selected in draw:
                if (still_clear := ~found).any():
                    sizes = [base.sizes[category] for category in base.covered]
                    found[still_clear] = breaches(
                        selected[still_clear], sizes, exact(terms.floor), alpha, pool=pool
                    )
    if not draws:
        return None
    count = int(found.sum())
    return FairTool(runs=RUNS, breaches=count, share=count / RUNS, seed=SEED, draws=draws)


def _slice_draws(
    part: Slice, baselines: Sequence[Baseline], method: Method, random: np.random.Generator
) -> Iterator[Draw]:
    """One draw shared by the three required tables, then one for each further attribute."""
    everyone, cells = total(part.cells), sorted(part.cells)
    if required := [base for base in baselines if base.table in law.TABLES]:
        sizes = [part.cells[cell].applicants for cell in cells]
        drawn = random_selections(sizes, everyone.selected, RUNS, random)
        draw = []
        for base in required:
            categories = [category_of(cell, base.table, method.known_on_both) for cell in cells]
            draw.append((base, drawn @ np.equal.outer(categories, base.covered).astype(np.int64)))
        yield draw
    for base in baselines:
        if base.table not in law.TABLES:
            sizes = [int(base.sizes[category]) for category in base.covered]
            sizes.append(everyone.applicants - sum(sizes))
            yield [(base, random_selections(sizes, everyone.selected, RUNS, random)[:, :-1])]


def _independent_draws(
    baselines: Sequence[Baseline], random: np.random.Generator, *, pool: bool
) -> Iterator[Draw]:
    for base in baselines:
        sizes = [base.sizes[category] for category in base.covered]
        selected = sum(base.selected[category] for category in base.covered)
        if pool:
            drawn = random.multinomial(selected, [float(size / sum(sizes)) for size in sizes], RUNS)
        else:
            drawn = random_selections([int(size) for size in sizes], selected, RUNS, random)
        yield [(base, drawn)]
