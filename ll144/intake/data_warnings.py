"""Builds the warnings about conflicting demographic answers and about suspicious joins."""

from collections.abc import Iterator, Sequence

import polars as pl

from ll144.config.model import Config
from ll144.intake.demographics import HISPANIC, RACE, answered, conflicts
from ll144.intake.groupings import EMPLOYER
from ll144.intake.joins import Joiner
from ll144.intake.outcomes import people_in
from ll144.results.base import AuditWarning, audit_warning

_ROWS_A_PERSON = 5


def conflict_warnings(frame: pl.DataFrame) -> Iterator[AuditWarning]:
    found = conflicts()
    found[HISPANIC] = answered(RACE, "hispanic") & answered(HISPANIC, "no") & ~found[RACE]
    for name, condition in found.items():
        if people := people_in(frame, condition):
            yield audit_warning(f"conflicting_{name}", count=people)


def join_warnings(
    frame: pl.DataFrame, joiners: Sequence[Joiner], config: Config
) -> Iterator[AuditWarning]:
    qualified = config.warranty.qualified if config.warranty else ""
    for joiner in joiners:
        file = joiner.source.name
        if not joiner.fields and not (qualified and joiner.source.has(qualified)):
            yield audit_warning("unused_join", file=file)
        rows, keys = joiner.matched_counts()
        if joiner.join.repeats and rows > _ROWS_A_PERSON * keys:
            yield audit_warning("crowded_keys", file=file, count=rows, keys=keys)
        if EMPLOYER in frame.columns:
            groups = frame.filter(joiner.matched).group_by(joiner.key)
            if shared := int(groups.agg(pl.col(EMPLOYER).n_unique() > 1)[EMPLOYER].sum()):
                yield audit_warning("shared_keys", file=file, count=shared)
