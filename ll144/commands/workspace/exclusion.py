"""What excluding the categories under 2% would change, for the auditor to see before choosing."""

from typing import NamedTuple

from ll144.analysis.measures import measure_results
from ll144.config.method import Method
from ll144.results.impact import Measure, Row
from ll144.results.tally import Tally


class AffectedRow(NamedTuple):
    """A category whose ratio or reading depends on the exclusion."""

    measure: Measure
    included: Row
    excluded: Row


class Exclusion(NamedTuple):
    categories: list[str]
    """Those that the rule allows to be excluded."""
    changes: list[AffectedRow]

    @property
    def knock_on(self) -> int:
        """How many rows of the categories that stay would change."""
        return sum(change.excluded.reading != "excluded" for change in self.changes)


def exclusion(tally: Tally, method: Method) -> Exclusion:
    """The published tables of the whole sample, with and without the exclusion."""
    whole = [part for part in tally.slices if not part.segment and part.measure.published]
    included, excluded = (
        measure_results(whole, tally, method.model_copy(update={"exclude_small": justification}))
        for justification in ("", "any")
    )
    changes = [
        AffectedRow(before.measure, old, new)
        for before, after in zip(included, excluded, strict=True)
        for table, other in zip(before.tables, after.tables, strict=True)
        for old, new in zip(table.rows, other.rows, strict=True)
        if (old.impact_ratio, old.reading) != (new.impact_ratio, new.reading)
    ]
    small = (one.excluded.category for one in changes if one.excluded.reading == "excluded")
    return Exclusion(list(dict.fromkeys(small)), changes)
