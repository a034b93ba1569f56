import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.contingency_tables import StratifiedTable

from ll144.stats.stratified import homogeneity, mantel_haenszel

A, B = (30, 100, 50, 110), (12, 60, 31, 70)


def columns(*strata):
    return np.array(strata).T


# Women against men, in Berkeley's six largest departments in 1973.
BERKELEY = (
    (89, 108, 512, 825),
    (17, 25, 353, 560),
    (202, 593, 120, 325),
    (131, 375, 138, 417),
    (94, 393, 53, 191),
    (24, 341, 22, 373),
)
DOLL_AND_HILL = (647, 1269, 2, 29), (41, 69, 19, 51)


@pytest.mark.parametrize(
    ("strata", "figures"),
    [
        # mantelhaen.test in R 4.6.1, with the continuity correction.
        (BERKELEY, {"chi2": "1.426946229", "p": "0.2322634628"}),
        # BreslowDayTest in R's DescTools 0.99.59, with Tarone's correction.
        (BERKELEY, {"tarone_chi2": "18.82550125", "tarone_p": "0.002071401398"}),
        # The ratio from statsmodels, and its limits from Greenland and Robins's formula.
        (BERKELEY, {"ratio": "1.058307424", "low": "0.970439153", "high": "1.154131714"}),
        # The tests of R's contingencytables 3.0.1, after Fagerland, Lydersen and Laake.
        (DOLL_AND_HILL, {"ratio": "2.4751", "low": "1.5831", "high": "3.8698"}),
        (DOLL_AND_HILL, {"tarone_chi2": "5.175", "tarone_p": "0.022919"}),
    ],
)
def test_published_figures(strata, figures):
    pooled, alike = mantel_haenszel(*columns(*strata), 0.95), homogeneity(*columns(*strata))
    for name, printed in figures.items():
        ours = getattr(alike if "tarone" in name else pooled, name.removeprefix("tarone_"))
        last_digit = 10.0 ** -len(printed.partition(".")[2])
        assert ours == pytest.approx(float(printed), abs=max(last_digit, 1e-8)), name


@given(st.lists(st.tuples(*[st.integers(25, 400)] * 4), min_size=2, max_size=6))
def test_agrees_with_statsmodels(cells):
    table = StratifiedTable([np.reshape(cell, (2, 2)) for cell in cells])
    counts = columns(*((a, a + b, c, c + d) for a, b, c, d in cells))
    pooled = mantel_haenszel(*counts, 0.95)
    assert pooled.ratio == pytest.approx(table.riskratio_pooled)
    if pooled.chi2:
        assert pooled.p == pytest.approx(table.test_null_odds(correction=True).pvalue)
    alike = homogeneity(*counts)
    if alike and alike.strata == len(cells) and abs(table.oddsratio_pooled - 1) > 1e-3:
        theirs = table.test_equal_odds(adjust=True).statistic
        assert alike.chi2 == pytest.approx(theirs, abs=1e-6)


@pytest.mark.parametrize("idle", [(0, 0, 0, 0), (1, 1, 0, 0), (0, 0, 3, 9), (0, 20, 0, 20)])
def test_strata_that_compare_nothing_change_nothing(idle):
    before, after = (mantel_haenszel(*columns(A, B, *more), 0.95) for more in ([], [idle]))
    assert (after.ratio, after.low, after.p) == (before.ratio, before.low, before.p)
    assert homogeneity(*columns(A, B, idle)) == homogeneity(*columns(A, B))


def test_an_odds_ratio_of_exactly_one():
    # Each stratum is 10 from its expected 20, with a variance of 5: 2 × 100 ÷ 5.
    assert homogeneity(*columns((30, 40, 10, 40), (10, 40, 30, 40))).chi2 == pytest.approx(40)


def test_figures_that_do_not_exist():
    assert mantel_haenszel(*columns((3, 9, 0, 9)), 0.95).ratio is None
    nobody = mantel_haenszel(*columns((0, 9, 4, 9)), 0.95)
    assert (nobody.ratio, nobody.low) == (0, None)
    everyone = mantel_haenszel(*columns((9, 9, 4, 4)), 0.95)
    assert (everyone.ratio, everyone.p) == (1, None)
    assert homogeneity(*columns(A)) is None


def test_huge_counts_do_not_overflow():
    counts = columns(*[(200_000_000, 500_000_000, 250_000_000, 500_000_000)] * 2)
    assert mantel_haenszel(*counts, 0.95).high == pytest.approx(0.8, abs=1e-3)


def test_many_small_strata_are_not_called_different():
    random, size = np.random.default_rng(3), np.full(10_000, 15)
    draws = (
        (random.binomial(size, 0.45), size, random.binomial(size, 0.55), size) for _ in range(40)
    )
    assert sum(homogeneity(*counts).p < 0.05 for counts in draws) <= 5
