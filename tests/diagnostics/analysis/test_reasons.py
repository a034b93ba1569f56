import pytest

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
    assert "the ratio for women would rise from 0.50 to 0.90" in prose(result)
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
    assert "“Gap” does more than any other" in text
    assert "from 0.40 to 0.42" in text


def test_a_gap_against_a_small_category_is_followed_against_it(audit, prose):
    rows = [("Female", "Yes", "", 10), ("Female", "No", "", 10), ("Male", "Yes", "", 100)]
    rows += [("Male", "No", "Gap", 250), ("Male", "No", "", 650)]
    text = prose(audit("sex selected why n", rows, diagnostics={"reasons": "why"}))
    assert "the ratio for men would rise from 0.20 to 0.70" in text
