"""An honest table never raises a discrepancy."""

from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ll144 import eeo1
from ll144.commands.check import analysis
from ll144.commands.check.results import CheckedTable

GROUPS = [(sex, race) for sex in (*eeo1.SEXES, "unknown") for race in (*eeo1.RACES, "unknown")]


@st.composite
def samples(draw, sizes=(3, 40, 600, 50_000)):
    random = draw(st.randoms(use_true_random=True))
    size, rate = draw(st.sampled_from(sizes)), draw(st.sampled_from([0.004, 0.05, 0.5, 0.97]))
    cells = {}
    for group in GROUPS:
        people = random.randint(0, size) // random.choice([1, 1, 8, 60])
        cells[group] = people, min(people, round(people * rate * random.uniform(0.5, 1.4)))
    return cells


STYLES = st.fixed_dictionaries(
    {
        "rate_places": st.integers(1, 5),
        "ratio_places": st.integers(1, 4),
        "percent": st.booleans(),
        "from_printed": st.booleans(),
        "with_selected": st.booleans(),
        "exclude": st.booleans(),
        "rounding": st.sampled_from([ROUND_HALF_UP, ROUND_HALF_EVEN]),
    }
)


@pytest.fixture
def without_readings(monkeypatch):
    """They take most of the time, and no finding depends on them."""
    monkeypatch.setattr(
        analysis, "checked_table", lambda name, *_: CheckedTable(table=name, rows=())
    )


@pytest.mark.usefixtures("without_readings")
@settings(max_examples=settings().max_examples * 3)
@given(samples(), STYLES)
def test_true_counts_rounded_in_any_way(printed, checked, cells, style):
    if style["rate_places"] == 1:
        style["percent"] = False  # "50%" would claim a digit that it has not
    measure = checked(printed(cells, **style))
    # An honest rounding can still lift a ratio to 0.80, and that is always reported.
    assert all(d.code == "ratio_rounded_up" and d.high < 0.8 for d in measure.discrepancies)
    assert {remark.code for remark in measure.remarks} <= {"same_figures"}


@pytest.mark.usefixtures("without_readings")
@given(samples(), st.integers(2, 4), st.booleans())
def test_true_counts_cut_short(printed, checked, cells, places, from_printed):
    style = {"rate_places": places, "from_printed": from_printed, "with_selected": True}
    assert checked(printed(cells, rounding=ROUND_DOWN, **style)).discrepancies == ()


@settings(max_examples=4)
@given(samples(sizes=(40, 600)))
def test_the_true_count_and_ratio_lie_in_the_ranges_given(printed, checked, cells):
    truth = printed(cells, with_selected=True, ratio_places=9)
    for table in checked(printed(cells, rate_places=2)).tables:
        for row in table.rows:
            true = truth[row.category]
            assert row.selected_low <= true["selected"] <= row.selected_high
            if row.ratio_low is not None and true["impact_ratio"] != "N/A":
                assert row.ratio_low - 1e-9 <= float(true["impact_ratio"]) <= row.ratio_high + 1e-9
