import pytest

import ll144
from ll144.report.warnings import warning_text
from ll144.report.words import default_words
from tests.making import audit_counts, config, counts, frame, notices

WHY = "Too few people."


def readings(result, table="race", segment=""):
    rows = result.table(table, segment=segment).rows
    return {row.category: row.reading for row in rows if row.applicants}


def test_every_category_has_a_row_even_with_nobody_in_it():
    result = audit_counts(("F", "White", 0, 5), ("M", "White", 2, 5))
    assert [len(table.rows) for table in result.measures[0].tables] == [2, 7, 14]
    assert result.table("race").row("asian").reading == "empty"


def test_the_unknown_are_never_the_reference():
    result = audit_counts(
        ("F", "White", 20, 100), ("M", "White", 25, 100), ("Decline to state", "White", 90, 100)
    )
    assert result.table("sex").reference == "male"
    assert result.table("sex").row("female").impact_ratio == 0.8


def test_each_table_holds_everyone_known_for_it_unless_told_otherwise():
    rows = [
        ("F", "Asian", 1, 4),
        ("", "Asian", 2, 3),
        ("M", "", 1, 2),
        ("Non-binary", "White", 1, 1),
    ]
    result = audit_counts(*rows)
    assert counts(result, "race") == {"asian": (3, 7), "white": (1, 1), "unknown": (1, 2)}
    assert counts(result, "sex") == {"female": (1, 4), "male": (1, 2), "unknown": (3, 4)}
    assert [table.unknown.non_binary for table in result.measures[0].tables] == [1, 0, 1]
    strict = audit_counts(*rows, settings=config(method={"known_on_both": True}))
    assert counts(strict, "race") == {"asian": (1, 4), "unknown": (4, 6)}


@pytest.mark.parametrize(("others", "excluded"), [(980, False), (981, True)])
def test_exclusion_needs_strictly_under_two_percent(others, excluded):
    rows = [("F", "White", 100, others - 400), ("F", "Black", 80, 400), ("F", "Asian", 19, 20)]
    table = audit_counts(*rows, exclude_small=WHY).table("race")
    assert (table.row("asian").reading == "excluded") == excluded
    assert table.reference == ("black" if excluded else "asian")
    assert table.row("asian").rate == 0.95


def test_nothing_is_excluded_unasked():
    result = audit_counts(("F", "White", 100, 1000), ("F", "Asian", 1, 1))
    assert result.table("race").reference == "asian"


def test_the_unknown_do_not_make_a_category_excludable():
    rows = [("F", "White", 50, 100), ("F", "Asian", 5, 10), ("F", "", 0, 5000)]
    assert readings(audit_counts(*rows, exclude_small=WHY))["asian"] == "too_few"


def test_an_exclusion_that_hides_something_is_warned_of():
    rows = [("", "White", 500, 1000), ("", "Black", 450, 1000), ("", "Asian", 9, 10)]
    result = audit_counts(*rows, ("", "Two or more races", 1, 10), exclude_small=WHY)
    assert notices(result)["excluded_highest"]["category"] == "asian"
    assert notices(result)["excluded_below"]["ratio"] == 0.2


def test_a_published_row_of_under_five_is_warned_of():
    assert "revealing" in notices(audit_counts(("F", "White", 1, 4), ("M", "White", 1, 5)))
    assert "revealing" not in notices(audit_counts(("F", "White", 1, 5), ("M", "White", 1, 5)))


def both_sexes(*rows):
    return [(sex, *row) for row in rows for sex in "FM"]


@pytest.mark.parametrize(
    ("rows", "outcome"),
    [
        (both_sexes(("White", 50, 100), ("Black", 40, 100)), "none_under"),
        (both_sexes(("White", 50, 100), ("Black", 39, 100)), "under"),
        (both_sexes(("White", 50, 100), ("Black", 45, 100), ("Asian", 3, 3)), "none_under"),
        (both_sexes(("White", 50, 100), ("Black", 45, 100), ("Asian", 6, 20)), "none_under"),
        (both_sexes(("White", 90, 100), ("Black", 85, 100), ("Asian", 1, 20)), "under"),
        (both_sexes(("White", 50, 100), ("Black", 10, 20)), "unsettled"),
        (both_sexes(("White", 0, 3)), "unsettled"),
    ],
)
def test_the_gate(rows, outcome):
    assert audit_counts(*rows, fail_under=0.8).gate.outcome == outcome


@pytest.mark.parametrize("published", [False, True])
def test_the_warning_of_small_rows_names_them_and_says_what_to_do(published):
    rows = "Sex,Job,Selected\n" + "Male,Cook,Yes\nMale,Driver,No\n" * 99 + "Female,Cook,No\n" * 3
    report = {"publish_segments": published, "approved_values": {"Job": ["Cook", "Driver"]}}
    result = ll144.audit(frame(rows), ll144.Config(columns={"by": ["Job"]}, report=report))
    (warning,) = (one for one in result.notices if one.code == "revealing")
    text = warning_text(warning, result, default_words())
    assert f"This concerns: Female{'; Female (Cook)' * published}." in text
    assert "ask counsel" in text
    assert ("leave them out of the summary" in text) == published
