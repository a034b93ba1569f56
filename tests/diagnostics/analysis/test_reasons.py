import pytest
from scipy.stats import hypergeom

from benchmarks.random_reasons import Case, shares_named
from ll144.errors import InputError

HEADER, NAMED = "sex selected why n", {"reasons": "why"}
ROWS = [
    ("Male", "Yes", "", 100),
    ("Male", "No", "Score", 90),
    ("Male", "No", "Gap", 10),
    ("Female", "Yes", "", 48),
    ("Female", "Yes", "Gap", 2),
    ("Female", "No", "score", 60),
    ("Female", "No", "Gap", 49),
    ("Female", "No", "Gap; Score;GAP", 30),
    ("Female", "No", "N/A", 10),
    ("Female", "No", "Asked for Jo's old job", 1),
]


def test_only_a_sole_reason_moves_anyone_forward(audit, prose):
    result = audit(HEADER, ROWS, diagnostics=NAMED)
    [found] = result.diagnostics.reasons
    gap = found.reasons[0]
    women = gap.row("female")
    assert (gap.name, gap.cited, gap.sole) == ("Gap", 89, 59)
    assert (women.rate, women.impact_ratio_without) == (79 / 200, 99 / 110)
    assert (found.without_reason, found.selected_with_reason, found.rare) == (10, 2, 1)
    assert "Most of the gap for women traces to “Gap”" in prose(result)
    assert "the ratio of women to men would be 0.90, not 0.50" in prose(result)
    # Women have 79 of the 89 among 150 of 250 rejections. Two reasons are tested, two-sided.
    assert gap.test.adjusted_p == pytest.approx(4 * hypergeom.sf(78, 250, 89, 150))
    assert "Jo's" not in result.to_json()


def test_first_reasons_give_an_upper_bound(audit, prose):
    text = prose(audit(HEADER, ROWS[:7], diagnostics=NAMED))
    assert "Nobody has more than one reason on record" in text
    assert "upper bound" in text


def test_commas(audit):
    def names(reason, **settings):
        rows = [*ROWS[:4], ("Female", "No", reason, 9)]
        [found] = audit(HEADER, rows, diagnostics=NAMED | settings).diagnostics.reasons
        return {reason.name for reason in found.reasons} - {"Gap", "Score"}

    assert names("No nights, weekends") == {"No nights, weekends"}
    assert names("Gap, Score", reason_separator=",") == set()
    assert names("Gap; Score", reason_separator="none") == {"Gap; Score"}
    with pytest.raises(
        InputError, match=r"(?s)one reason or several.*Gap, Score.*reason_separator"
    ):
        names("Gap, Score")


def test_bad_columns(audit):
    with pytest.raises(InputError, match=r'there is no column "whyy"\. Did you mean "why"'):
        audit(HEADER, ROWS, diagnostics={"reasons": "whyy"})
    with pytest.raises(InputError, match="201 different reasons"):
        audit(HEADER, [("Male", "No", f"Note {n}", 1) for n in range(201)], diagnostics=NAMED)


def test_scores_alone_reject_nobody(audit, prose):
    result = audit("sex score why", [("Male", 1, "Gap"), ("Female", 2, "")], diagnostics=NAMED)
    assert "nothing to explain" in prose(result)


def test_a_slight_reason_is_not_said_to_account_for_most_of_a_gap(audit, prose):
    rows = [("Male", "Yes", "", 500), ("Male", "No", "", 500), ("Female", "Yes", "", 200)]
    rows += [("Female", "No", "Gap", 10), ("Female", "No", "", 790)]
    text = prose(audit("sex selected why n", rows, diagnostics={"reasons": "why"}))
    assert "“Gap” accounts for part of the gap for women" in text
    assert "would be 0.42, not 0.40" in text
    assert "only if reasons were recorded alike for both groups" in text


def test_a_gap_against_a_small_category_is_followed_against_it(audit, prose):
    rows = [("Female", "Yes", "", 10), ("Female", "No", "", 10), ("Male", "Yes", "", 100)]
    rows += [("Male", "No", "Gap", 250), ("Male", "No", "", 650)]
    text = prose(audit("sex selected why n", rows, diagnostics={"reasons": "why"}))
    assert "No recorded reason is shown to be behind the gap for men" in text
    assert "Their ratio to women is 0.20" in text


def test_a_reason_that_follows_the_rejections_is_no_cause(audit, first_page):
    # Nine rejections in ten give it, so without it the ratio would rise from 0.40 to 0.97.
    rows = [("Male", "Yes", "", 500), ("Male", "No", "Filled", 450), ("Male", "No", "Pay", 50)]
    rows += [
        ("Female", "Yes", "", 200),
        ("Female", "No", "Filled", 720),
        ("Female", "No", "Pay", 80),
    ]
    line = first_page(audit(HEADER, rows, diagnostics=NAMED))["Reasons"]
    assert line.startswith("No recorded reason is shown to be behind the gap for women")
    assert "Filled" not in line


@pytest.mark.parametrize(("selected", "named"), [(7, True), (9, False)])
def test_a_reason_that_the_selected_have_too_is_another_stages(audit, first_page, selected, named):
    # 80 of the rejected have it, and there are as many selected as rejected.
    rows = [("Male", "Yes", "", 300 - selected), ("Male", "Yes", "No show", selected)]
    rows += [("Male", "No", "", 100), ("Female", "Yes", "", 100)]
    rows += [("Female", "No", "No show", 80), ("Female", "No", "", 220)]
    line = first_page(audit(HEADER, rows, diagnostics=NAMED))["Reasons"]
    assert ("No show" in line, "cannot be tied to this decision" in line) == (named, not named)


def test_each_stage_has_its_own_reasons(audit):
    rows = [
        ("Male", "Screen", "Gap", 100),
        ("Male", "Test", "Failed", 100),
        ("Male", "Hired", "", 300),
    ]
    rows += [("Female", "Screen", "Gap", 100), ("Female", "Test", "Failed", 300)]
    rows += [("Female", "Hired", "", 100), ("Female", "Screen", "Failed", 6)]
    funnel = {"column": "stage", "stages": ["Screen", "Test", "Hired"], "tool_decides": "Screen"}
    [found] = audit("sex stage why n", rows, funnel=funnel, diagnostics=NAMED).diagnostics.reasons
    assert {one.name: one.other_stage for one in found.reasons} == {"Gap": False, "Failed": True}


def test_a_reason_has_the_figure_of_the_first_pages(audit, first_page):
    rows = [("Asian", "Yes", "", 2), ("White", "Yes", "", 100), ("White", "No", "Score", 100)]
    rows += [("Black", "Yes", "", 50), ("Black", "No", "Score", 100), ("Black", "No", "Gap", 50)]
    result = audit("race selected why n", rows, diagnostics=NAMED)
    assert result.table("race").row("black").impact_ratio == 0.25
    assert "to White applicants would be 1.00, not 0.50" in first_page(result)["Reasons"]


@pytest.mark.heavy
@pytest.mark.parametrize("case", [Case(2_000, 3), Case(1_000, 3, applications=4)])
def test_random_reasons_are_seldom_named(case):
    assert shares_named(case, 200)[0] <= 0.05


def test_a_real_reason_is_named():
    assert shares_named(Case(2_000, 10, real=True), 20)[1] >= 0.8
