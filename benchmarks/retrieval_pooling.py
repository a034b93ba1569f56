"""How often a fair ranker is flagged when the same people stand under many similar queries.

Run it from the repository's root: python -m benchmarks.retrieval_pooling
"""

from collections import Counter

import numpy as np
import polars as pl

from ll144 import eeo1, law
from ll144.config.method import Method
from ll144.config.retrieval import Thresholds
from ll144.results.tally import Group
from ll144.retrieval.distributions import distances
from ll144.retrieval.outcomes import cut_at
from ll144.retrieval.people import GROUPS, RankedPeople
from ll144.retrieval.ranking import RankedQuery, top_of

PEOPLE, QUERIES, DEPTH, TRIALS = 2_000, 30, 100, 400
RACE_SHARES = (0.18, 0.40, 0.16, 0.004, 0.21, 0.006, 0.04)


def flags(random: np.random.Generator, likeness: float) -> dict[str, bool]:
    """One audit. `likeness` is the correlation between queries."""
    sexes, races = (
        random.choice(eeo1.SEXES, PEOPLE),
        random.choice(eeo1.RACES, PEOPLE, p=RACE_SHARES),
    )
    groups = np.array([GROUPS.index(Group(*pair)) for pair in zip(sexes, races, strict=True)])
    people = RankedPeople(pl.Series(map(str, range(PEOPLE))), groups, tuple(law.TABLES), Method())
    scores = np.sqrt(likeness) * random.normal(size=PEOPLE)
    scores = scores + np.sqrt(1 - likeness) * random.normal(size=(QUERIES, PEOPLE))
    everyone = np.arange(PEOPLE)
    # Without names the queries get no tables of their own, which are not in question here.
    queries = [
        RankedQuery("", everyone, None, top_of(everyone, row, everyone, people, DEPTH), row)
        for row in scores
    ]
    pooled = cut_at(people, queries, DEPTH, Thresholds()).pooled
    by_sex = [one for one in pooled.standings if one.table == "sex"]
    apart = distances(people, queries, Thresholds(), cosine=False)
    places = np.concatenate([query.top.selected(DEPTH) for query in queries])
    as_rows = people.count(np.tile(everyone, QUERIES), places)
    return {
        "significant": pooled.impact.significant,
        "Fisher, sex": any(one.fisher_flag for one in by_sex),
        "KS, sex": any(one.ks_flag for one in apart if one.table == "sex"),
        "places' interval misses 1, sex": any((one.place_high or 1) < 1 for one in by_sex),
        "significant if rows were people": people.impact(as_rows, DEPTH).significant,
    }


def shares(likeness: float, trials: int) -> dict[str, float]:
    random, counts = np.random.default_rng(0), Counter[str]()
    for _ in range(trials):
        counts.update({name: int(on) for name, on in flags(random, likeness).items()})
    return {name: count / trials for name, count in counts.items()}


def main() -> None:
    print(f"{PEOPLE:,} people, {QUERIES} queries, top {DEPTH}, {TRIALS} audits a line")
    for likeness in (0, 0.5, 0.9):
        found = "; ".join(f"{k} {v:.1%}" for k, v in shares(likeness, TRIALS).items())
        print(f"correlation {likeness}: {found}", flush=True)


if __name__ == "__main__":
    main()
