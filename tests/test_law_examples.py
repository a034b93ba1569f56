"""The two worked examples of 6 RCNY § 5-301, and tables whose statistics others have published."""

import json
from decimal import ROUND_HALF_UP, Decimal

import polars as pl
import pytest

import ll144
from tests.making import audit_counts, run, write

LABELS = {
    "": "",
    "male": "Male",
    "female": "Female",
    "hispanic": "Hispanic or Latino",
    "white": "White (Not Hispanic or Latino)",
    "black": "Black or African American (Not Hispanic or Latino)",
    "pacific_islander": "Native Hawaiian or Pacific Islander (Not Hispanic or Latino)",
    "asian": "Asian (Not Hispanic or Latino)",
    "native_american": "Native American or Alaska Native (Not Hispanic or Latino)",
    "two_or_more": "Two or More Races (Not Hispanic or Latino)",
}

# 6 RCNY § 5-301(b): sex, race, applicants, selected, and the rate and ratio as printed.
SELECTION = {
    "sex": [
        ("male", "", 1390, 667, "48", "1.00"),
        ("female", "", 1181, 555, "47", "0.979"),
    ],
    "race": [
        ("", "hispanic", 408, 204, "50", "0.97"),
        ("", "white", 797, 412, "52", "1.00"),
        ("", "black", 390, 170, "44", "0.84"),
        ("", "pacific_islander", 119, 52, "44", "0.85"),
        ("", "asian", 616, 302, "49", "0.95"),
        ("", "native_american", 41, 18, "44", "0.85"),
        ("", "two_or_more", 213, 96, "45", "0.87"),
    ],
    "intersectional": [
        ("male", "hispanic", 205, 90, "43.9", "0.841"),
        ("female", "hispanic", 190, 82, "43.2", "0.827"),
        ("male", "white", 412, 215, "52.2", "1.000"),
        ("male", "black", 226, 95, "42.0", "0.806"),
        ("male", "pacific_islander", 87, 37, "42.5", "0.815"),
        ("male", "asian", 321, 167, "52.0", "0.997"),
        ("male", "native_american", 24, 11, "45.8", "0.878"),
        ("male", "two_or_more", 115, 52, "45.2", "0.866"),
        ("female", "white", 385, 197, "51.2", "0.981"),
        ("female", "black", 164, 75, "45.7", "0.876"),
        ("female", "pacific_islander", 32, 15, "46.9", "0.898"),
        ("female", "asian", 295, 135, "45.8", "0.877"),
        ("female", "native_american", 17, 7, "41.2", "0.789"),
        ("female", "two_or_more", 98, 44, "44.9", "0.860"),
    ],
}
SELECTION_UNKNOWN = 250

# 6 RCNY § 5-301(c), printed after (d). The rule gives no count above the median: each here is the
# only one that fits the printed rate.
SCORING = {
    "sex": [
        ("male", "", 92, 50, "54.3", "1.00"),
        ("female", "", 76, 34, "44.7", "0.82"),
    ],
    "race": [
        ("", "hispanic", 28, 18, "64.2", "1.00"),
        ("", "white", 40, 15, "37.5", "0.58"),
        ("", "black", 32, 16, "50.0", "0.78"),
        ("", "pacific_islander", 8, 5, "62.5", "0.97"),
        ("", "asian", 24, 10, "41.7", "0.65"),
        ("", "native_american", 16, 10, "62.5", "0.97"),
        ("", "two_or_more", 20, 10, "50.0", "0.78"),
    ],
    "intersectional": [
        ("male", "hispanic", 16, 12, "75", "1.00"),
        ("female", "hispanic", 12, 6, "50", "0.67"),
        ("male", "white", 20, 7, "35", "0.47"),
        ("male", "black", 20, 10, "50", "0.67"),
        ("male", "pacific_islander", 4, 3, "75", "1.00"),
        ("male", "asian", 12, 7, "58.3", "0.78"),
        ("male", "native_american", 8, 5, "62.5", "0.83"),
        ("male", "two_or_more", 12, 6, "50", "0.67"),
        ("female", "white", 20, 8, "40", "0.53"),
        ("female", "black", 12, 6, "50", ".67"),
        ("female", "pacific_islander", 4, 2, "50", "0.67"),
        ("female", "asian", 12, 3, "25", "0.33"),
        ("female", "native_american", 8, 5, "62.5", "0.83"),
        ("female", "two_or_more", 8, 4, "50", "0.67"),
    ],
}
SCORING_UNKNOWN = 15


def category(sex, race):
    return "+".join(filter(None, (sex, race)))


def as_printed(value, printed):
    return Decimal(repr(value)).quantize(Decimal(printed), ROUND_HALF_UP) == Decimal(printed)


def assert_printed(table, rows):
    assert len(table.rows) == len(rows)
    for sex, race, applicants, selected, rate, ratio in rows:
        found = table.row(category(sex, race))
        assert (found.applicants, found.selected) == (applicants, selected), found
        # The rule cuts 18/28 = 64.29% short.
        assert as_printed(found.rate * 100, rate.replace("64.2", "64.3")), found
        assert as_printed(found.impact_ratio, ratio), found


def selection_table(name, **flags):
    """One at a time, since the rule's three tables cannot be of the same people."""
    rows = [(LABELS[sex], LABELS[race], chosen, n) for sex, race, n, chosen, *_ in SELECTION[name]]
    return audit_counts(*rows, ("", "", SELECTION_UNKNOWN, SELECTION_UNKNOWN), **flags).table(name)


@pytest.mark.parametrize("name", SELECTION)
def test_the_rules_selection_example(name):
    table = selection_table(name)
    assert_printed(table, SELECTION[name])
    assert table.unknown.applicants == SELECTION_UNKNOWN


def test_one_category_of_the_selection_example_is_below_four_fifths():
    below = [row.category for row in selection_table("intersectional").rows if row.below]
    assert below == ["female+native_american"]


def test_three_categories_of_the_selection_example_may_be_excluded():
    # 2% of 2,571 is 51.42.
    rows = selection_table("intersectional", exclude_small="Too few people.").rows
    assert {row.applicants for row in rows if row.reading == "excluded"} == {17, 24, 32}


def test_the_rules_scoring_example():
    people = [
        (LABELS[sex], LABELS[race], 80 if person < above else 20)
        for sex, race, applicants, above, *_ in SCORING["intersectional"]
        for person in range(applicants)
    ] + [("", "", 50)] * SCORING_UNKNOWN
    result = ll144.audit(pl.DataFrame(people, schema=["sex", "race", "score"], orient="row"))
    for name, rows in SCORING.items():
        assert_printed(result.table(name), rows)
        assert result.table(name).unknown.applicants == SCORING_UNKNOWN
    # Of the two at 75%, the larger.
    assert result.table("intersectional").reference == "male+hispanic"


def test_the_selection_rate_that_the_definition_gives_as_an_example():
    # 6 RCNY § 5-300, "Selection Rate".
    result = audit_counts(("Female", "Hispanic or Latino", 40, 100))
    assert result.table("intersectional").row("female+hispanic").rate == 0.4


def checked(folder, measure, tables, unknown, with_selected):
    lines = [
        "measure,segment,table,sex,race,applicants,selected,rate,impact_ratio",
        *(
            f"{measure},,{name},{LABELS[sex]},{LABELS[race]},{n},{chosen if with_selected else ''},"
            f"{rate}%,{ratio}"
            for name, rows in tables.items()
            for sex, race, n, chosen, rate, ratio in rows
        ),
        f"{measure},,unknown,,,{unknown},,,",
    ]
    done = run("check", write(folder, "audit.csv", "\n".join(lines)), "--format=json")
    (found,) = json.loads(done.stdout)["measures"]
    return found


def told(findings):
    return [(one["code"], one["category"], one["count"], one["total"]) for one in findings]


@pytest.mark.parametrize("with_selected", [False, True])
def test_a_check_of_the_scoring_example_finds_one_truncated_rate(tmp_path, with_selected):
    found = checked(tmp_path, "scoring", SCORING, SCORING_UNKNOWN, with_selected)
    assert found["discrepancies"] == []
    assert told(found["remarks"]) == [("rate_truncated", "hispanic", 18, 28)]
    assert found["remarks"][0]["printed"] == "64.2%"
    assert {
        row["category"]: (row["selected_low"], row["selected_high"])
        for table in found["tables"]
        for row in table["rows"]
    } == {
        category(sex, race): (above, above)
        for rows in SCORING.values()
        for sex, race, _, above, *_ in rows
    }


def test_a_check_finds_that_the_selection_tables_cannot_be_of_the_same_people(tmp_path):
    # 395 Hispanic applicants of known sex include 223 not selected; all 408 include only 204.
    found = checked(tmp_path, "selection", SELECTION, SELECTION_UNKNOWN, with_selected=True)
    assert told(found["discrepancies"]) == [("cells_exceed_rejected", "hispanic", 223, 204)]


@pytest.mark.parametrize(
    ("women", "men", "figures"),
    [
        # The tests of R's ratesci 1.0.0, after Fagerland and Newcombe.
        ((24, 73), (53, 65), {"ci_low": "0.280", "ci_high": "0.560"}),
        ((29, 55), (11, 11), {"ci_low": "0.397", "ci_high": "0.742"}),
        # The tests of R's contingencytables 3.0.1, after Fagerland, Lydersen and Laake.
        ((0, 16), (15, 72), {"fisher_p": "0.06287"}),
        # Caughlin, R for HR, on disparate impact.
        ((42, 114), (70, 160), {"z": "-1.146481", "fisher_p": "0.2643"}),
        # The README of R's adverseimpact, with data from Morris (2017).
        ((2, 10), (15, 25), {"z": "-2.138963"}),
        # By hand: of the 20 ways to choose three of six, two choose one sex alone.
        ((0, 3), (3, 3), {"impact_ratio": "0.000000", "fisher_p": "0.100000"}),
        # By hand: 0.24% against 0.44% is 6/11.
        ((24, 10_000), (176, 40_000), {"impact_ratio": "0.545455"}),
    ],
)
def test_an_audit_gives_the_statistics_that_others_computed(women, men, figures):
    result = audit_counts(("Female", "White", *women), ("Male", "White", *men))
    row = result.table("sex").row("female")
    for name, printed in figures.items():
        assert as_printed(getattr(row, name), printed), name
