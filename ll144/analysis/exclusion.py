"""Which categories are small enough to be left out of the impact ratios: 6 RCNY § 5-301(d)."""

from ll144 import law
from ll144.analysis.categories import by_category, total
from ll144.results.tally import Count, Tally


def excludable_categories(table: str, counts: dict[str, Count], tally: Tally) -> set[str]:
    """Categories strictly under 2% both of this table and of the audit's whole sample."""
    in_table = sum(count.applicants for count in counts.values())
    overall, in_sample = by_category(tally.people, table), total(tally.people).applicants
    return {
        category
        for category, count in counts.items()
        if count.applicants < law.EXCLUDABLE_SHARE * in_table
        and overall[category].applicants < law.EXCLUDABLE_SHARE * in_sample
    }
