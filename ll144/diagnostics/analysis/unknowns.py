"""Computes how few people of unknown category it would take to put a ratio under the threshold."""

import math
from collections.abc import Iterator

from ll144 import eeo1
from ll144.analysis.categories import category_of
from ll144.config.fields import exact
from ll144.config.method import Method
from ll144.diagnostics.analysis.ratios import compared_counts
from ll144.results.diagnostics import TippingPoint, Unknowns, UnknownTable
from ll144.results.impact import ImpactTable, MeasureResult
from ll144.results.tally import Cells, Count, Group


def unknowns(result: MeasureResult, cells: Cells, method: Method) -> Unknowns:
    """For each table, the rate among people of known category, and each tipping point."""
    tables = []
    for table in result.tables:
        known = sum((Count(row.applicants, row.selected) for row in table.rows), Count())
        tables.append(
            UnknownTable(
                table=table.table,
                known_rate=float(known.rate) if known.applicants else None,
                rows=tuple(_tipping_points(table, cells, method)),
            )
        )
    return Unknowns(measure=result.measure.key, tables=tuple(tables))


def _possible_categories(group: Group, table: str, method: Method) -> set[str]:
    """The categories that a missing answer could put `group` in. Non-binary is an answer."""
    sexes = eeo1.SEXES if group.sex == eeo1.UNKNOWN else (group.sex,)
    races = eeo1.RACES if group.race == eeo1.UNKNOWN else (group.race,)
    return {category_of(Group(s, r), table, method.known_on_both) for s in sexes for r in races}


def _tipping_points(table: ImpactTable, cells: Cells, method: Method) -> Iterator[TippingPoint]:
    """For each ratio not under the threshold, how many rejected unknowns would put it under."""
    counts = compared_counts(table)
    rejected = [
        (_possible_categories(group, table.table, method), count.applicants - count.selected)
        for group, count in cells.items()
        if category_of(group, table.table, method.known_on_both) == eeo1.UNKNOWN
    ]
    for row in table.rows:
        if row.impact_ratio is None or row.below:
            continue
        available = sum(people for possible, people in rejected if row.category in possible)
        # The best of the others, which becomes the reference if this category is it now.
        bar = exact(method.threshold) * max(n.rate for c, n in counts.items() if c != row.category)
        fewest = math.floor(row.selected / bar) + 1 - row.applicants if bar else available + 1
        yield TippingPoint(
            category=row.category,
            ratio=row.impact_ratio,
            available=available,
            fewest=fewest if fewest <= available else None,
        )
