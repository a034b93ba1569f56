"""One planted fault at a time, in tables that are otherwise honest."""

from datetime import date
from typing import get_args

import pytest

from ll144.commands.check.analysis import validity_on
from ll144.commands.check.results import Discrepancy, Remark
from ll144.config.method import Method
from ll144.report.words import load_words

# By sex: 226 of 470 and 178 of 440. White applicants have the highest rate, 150 of 300.
CELLS = {
    ("male", "hispanic"): (80, 38),
    ("female", "hispanic"): (70, 28),
    ("male", "white"): (160, 88),
    ("female", "white"): (140, 62),
    ("male", "black"): (90, 36),
    ("female", "black"): (110, 34),
    ("male", "pacific_islander"): (4, 1),
    ("female", "pacific_islander"): (6, 2),
    ("male", "asian"): (75, 36),
    ("female", "asian"): (60, 29),
    ("male", "native_american"): (25, 11),
    ("female", "native_american"): (24, 10),
    ("male", "two_or_more"): (36, 16),
    ("female", "two_or_more"): (30, 13),
    ("unknown", "unknown"): (20, 9),
}


def found(measure):
    return [(d.code, d.category) for d in measure.discrepancies]


def remarked(measure):
    return [(r.code, r.category) for r in measure.remarks]


@pytest.fixture
def rows(printed):
    return printed(CELLS)


def test_the_tables_are_silent_before_a_fault_is_planted(rows, checked):
    measure = checked(rows)
    assert (found(measure), remarked(measure)) == ([], [])


@pytest.mark.parametrize(
    ("category", "change", "code"),
    [
        ("black", {"selected": 70, "rate": "38.0%"}, "rate_mismatch"),
        ("female+native_american", {"rate": "43.0%", "impact_ratio": "0.78"}, "rate_no_count"),
        ("female+native_american", {"applicants": 0}, "rate_no_count"),
        ("black", {"impact_ratio": "0.74"}, "ratio_mismatch"),
        ("black", {"impact_ratio": "0.71"}, "ratio_mismatch"),
        ("asian", {"impact_ratio": "1.04"}, "ratio_above_one"),
        ("black", {"impact_ratio": "0.80"}, "ratio_hides_below"),
        ("black", {"selected": 270}, "selected_over_applicants"),
        ("black", {"impact_ratio": "N/A"}, "missing_ratio"),
        ("male+native_american", {"impact_ratio": "<2%"}, "missing_ratio"),
        ("black", {"rate": ""}, "missing_rate"),
        ("black", {"applicants": "*"}, "missing_applicants"),
        ("pacific_islander", {"rate": "–", "impact_ratio": "–"}, "excluded_without_rate"),
    ],
)
def test_a_fault_in_one_row_is_reported_once(rows, checked, category, change, code):
    rows[category] |= change
    assert found(checked(rows)) == [(code, category)]


def test_a_reference_that_is_not_the_highest(rows, checked):
    rows["male"]["impact_ratio"], rows["female"]["impact_ratio"] = "1.19", "1.00"
    measure = checked(rows)
    assert found(measure) == [("ratio_above_one", "male"), ("reference_not_highest", "female")]
    assert measure.discrepancies[1].others == ("male",)


def test_a_lower_reference_can_hide_a_ratio_below_four_fifths(rows, checked):
    rows["female"] |= {"rate": "40.5%", "impact_ratio": "1.00"}
    rows["male"] |= {"rate": "60.0%", "impact_ratio": "N/A"}
    assert {("reference_not_highest", "female"), ("ratio_hides_below", "female")} < set(
        found(checked(rows))
    )


def test_the_unknown_as_reference(rows, checked):
    rows["male"]["impact_ratio"], rows["female"]["impact_ratio"] = "0.96", "0.81"
    rows["unknown"] |= {"table": "sex", "sex": "Declined", "rate": "50%", "impact_ratio": "1.00"}
    assert found(checked(rows)) == [("reference_unknown", "unknown")]


def test_a_category_of_the_audits_own_may_be_the_reference(rows, checked):
    rows["male"]["impact_ratio"], rows["female"]["impact_ratio"] = "0.96", "0.81"
    rows["own"] = rows["male"] | {"sex": "Non-binary", "applicants": 20, "rate": "50%"}
    rows["own"]["impact_ratio"] = "1.00"
    assert found(checked(rows)) == []


def test_a_ratio_that_only_rounding_lifts_to_four_fifths(printed, checked):
    # 35/80 over 88/160 is 0.7955.
    measure = checked(printed(CELLS | {("male", "hispanic"): (80, 35)}))
    assert (found(measure), remarked(measure)) == ([("ratio_rounded_up", "male+hispanic")], [])
    assert measure.discrepancies[0].high == pytest.approx(0.7955, abs=1e-4)


def test_a_ratio_of_exactly_four_fifths_is_not_below_it(rows, checked):
    assert (rows["male+native_american"]["impact_ratio"], remarked(checked(rows))) == ("0.80", [])


def test_a_truncated_ratio_is_a_remark(rows, checked):
    rows["male+black"]["impact_ratio"] = "0.72"  # 0.7273
    measure = checked(rows)
    assert (found(measure), remarked(measure)) == ([], [("ratio_truncated", "male+black")])


def test_cells_that_exceed_their_totals(rows, checked):
    rows["male+black"]["applicants"] = 100
    assert found(checked(rows)) == [
        ("cells_exceed_applicants", "male"),
        ("cells_exceed_applicants", "black"),
    ]


def test_cells_that_select_more_than_their_totals(rows, checked):
    rows["female+black"] |= {"rate": "40.0%", "impact_ratio": "0.73"}
    assert [(d.code, d.count, d.total) for d in checked(rows).discrepancies] == [
        ("cells_exceed_selected", 188, 178),
        ("cells_exceed_selected", 80, 70),
    ]


def test_a_repeated_row_is_not_also_added_to_the_totals(rows, checked):
    rows["again"] = rows["male+asian"]
    assert found(checked(rows)) == [("repeated_row", "male+asian")]


def test_figures_copied_to_another_category(printed, checked):
    measure = checked(printed(CELLS | {("female", "white"): (160, 88)}))
    assert ("same_figures", "female+white") in remarked(measure)


def test_a_missing_category_table_and_unknown_count(rows, checked):
    del rows["unknown"], rows["male"], rows["female"], rows["female+asian"]
    assert [(d.code, d.table, d.others) for d in checked(rows).discrepancies] == [
        ("missing_table", "sex", ()),
        ("missing_unknown", None, ()),
        ("missing_categories", "intersectional", ("female+asian",)),
    ]


@pytest.mark.parametrize(("unknown", "codes"), [(290, ["missing_ratio"]), (291, [])])
def test_exactly_two_percent_needs_a_ratio(rows, checked, unknown, codes):
    # 24 of 910 known and 290 unknown people.
    rows["female+native_american"]["impact_ratio"] = "N/A"
    rows["unknown"]["applicants"] = unknown
    assert [d.code for d in checked(rows).discrepancies] == codes


@pytest.mark.parametrize(
    ("share", "segment", "discrepancies", "remarks"),
    [
        (0.5, "", [], []),
        (0.75, "", ["scoring_high"], []),
        (0.75, "Sales", [], ["scoring_high_in_segment"]),
        (0.25, "", ["scoring_low"], []),
        (0.25, "Sales", [], ["scoring_low_in_segment"]),
    ],
)
def test_a_scoring_rate_far_from_half(printed, checked, share, segment, discrepancies, remarks):
    cells = {group: (4 * n, int(4 * n * share)) for group, (n, _) in CELLS.items()}
    rows = printed(cells, measure="Scoring", with_selected=True)
    measure = checked({key: row | {"segment": segment} for key, row in rows.items()})
    assert [d.code for d in measure.discrepancies] == discrepancies
    assert [r.code for r in measure.remarks if r.code.startswith("scoring")] == remarks


def sexes(*figures):
    columns = ("sex", "applicants", "rate", "impact_ratio")
    return {row[0]: dict(zip(columns, row, strict=True), table="sex") for row in figures}


def test_a_count_is_inferred_where_one_fits(checked):
    (table,) = checked(sexes(("M", 300, "30.0%", "1.00"), ("F", 120, "15.0%", "0.50"))).tables
    women = table.rows[1]
    assert (women.selected_low, women.selected_high, women.ratio_low) == (18, 18, 0.5)
    assert women.readings == ("below_significant",)
    assert women.ci_low < 0.5 < women.ci_high < 0.8


def test_no_count_is_picked_where_several_fit(checked):
    (table,) = checked(sexes(("M", 1000, "10%", "1.00"), ("F", 1000, "8%", "0.80"))).tables
    women = table.rows[1]
    assert (women.selected_low, women.selected_high) == (75, 85)
    assert (women.ratio_low, women.ratio_high) == pytest.approx((75 / 105, 85 / 95))
    assert women.readings == ("below_uncertain", "above")


def test_nothing_is_read_against_a_highest_rate_that_has_no_count(checked):
    (table,) = checked(sexes(("M", 10, "55%", "1.00"), ("F", 100, "44%", "0.80"))).tables
    assert [row.readings for row in table.rows] == [(), ()]


def test_a_ratio_where_nobody_was_selected(checked):
    measure = checked(sexes(("M", 3, "0%", "1.00"), ("F", 3, "0%", "1.00")))
    assert remarked(measure) == [("ratio_undefined", "male")]


@pytest.mark.parametrize(("today", "lapsed"), [(date(2027, 3, 2), False), (date(2027, 3, 3), True)])
def test_an_audit_lapses_after_a_year(today, lapsed):
    assert validity_on(today, date(2026, 3, 2)).lapsed is lapsed


def test_every_finding_has_a_sentence_that_accuses_nobody():
    sentences = load_words(Method()).sentences
    for code in (*get_args(Discrepancy), *get_args(Remark)):
        key = f"check.finding.{code}"
        assert "wrong" not in (sentences.get(key) or sentences[f"{key}.other"])
