import csv
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest

from ll144 import eeo1, law
from ll144.commands.check.analysis import check_published
from ll144.commands.check.published import COLUMNS, read_typed
from ll144.config.method import Method
from ll144.formats.source import from_path


def shown(value, places, percent=False, rounding=ROUND_HALF_UP):
    near = (Decimal(value.numerator) / value.denominator).quantize(Decimal(10) ** -places, rounding)
    return (f"{near.scaleb(2):f}%" if percent else f"{near:f}"), Fraction(near)


def honest_audit(
    cells,
    *,
    rate_places=3,
    ratio_places=2,
    percent=True,
    from_printed=False,
    with_selected=False,
    exclude=False,
    rounding=ROUND_HALF_UP,
    measure="selection",
):
    """The rows that a careful auditor would print, by category, from (people, selected) cells."""
    everyone = sum(people for people, _ in cells.values())
    rows = {}
    for table, categories in law.TABLES.items():
        counts = {}
        for category in categories:
            own = [n for key, n in cells.items() if set(category.split("+")) <= set(key)]
            counts[category] = sum(n for n, _ in own), sum(k for _, k in own)
        exact = {c: Fraction(k, n) for c, (n, k) in counts.items() if n}
        printed = {c: shown(rate, rate_places, percent, rounding) for c, rate in exact.items()}
        kept = [c for c in exact if not (exclude and counts[c][0] * 50 < everyone)]
        rates = {c: printed[c][1] for c in kept}
        if not from_printed or not any(rates.values()):
            rates = {c: exact[c] for c in kept}
        top = max(rates.values(), default=0)
        for category, (people, selected) in counts.items():
            keys = category.split("+")
            has_ratio = top and category in rates
            ratio = has_ratio and shown(rates[category] / top, ratio_places, False, rounding)[0]
            rows[category] = {
                "measure": measure,
                "table": table,
                "sex": next((key for key in keys if key in eeo1.SEXES), ""),
                "race": next((key for key in keys if key in eeo1.RACES), ""),
                "applicants": people,
                "selected": selected if with_selected else "",
                "rate": printed[category][0] if people else "N/A",
                "impact_ratio": ratio or "N/A",
            }
    unknown = sum(people for key, (people, _) in cells.items() if "unknown" in key)
    rows["unknown"] = {"measure": measure, "table": "unknown", "applicants": unknown}
    return rows


@pytest.fixture(scope="session")
def printed():
    return honest_audit


@pytest.fixture(scope="session")
def checked(tmp_path_factory):
    """Check rows of one measure by way of a file, as a user would."""
    path = tmp_path_factory.mktemp("check") / "audit.csv"

    def check(rows):
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, COLUMNS)
            writer.writeheader()
            writer.writerows(rows.values())
        (measure,) = check_published(read_typed(from_path(path)), Method(), None).measures
        return measure

    return check
