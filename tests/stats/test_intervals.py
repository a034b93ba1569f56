import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, norm

from ll144.stats.intervals import rate_interval, ratio_interval, ratio_intervals


@pytest.mark.parametrize(
    ("table", "limits"),
    [
        ((0, 30, 30, 30), (0, 0.1152)),
        ((28, 30, 30, 30), (0.7851, 1.0592)),
        ((5, 10, 10, 10), (0.2317, 0.8033)),
        ((10, 10, 10, 10), (0.7121, 1.4044)),
        ((0, 10, 5, 10), (0, 0.6412)),
    ],
)
def test_the_edges_where_the_closed_form_fails(table, limits):
    # The limits are the roots of statsmodels' score_test_proportions_2indep.
    low, high = ratio_interval(*table, 0.95)
    assert (low, high) == pytest.approx(limits, abs=5e-5)
    assert low >= 0


@pytest.mark.parametrize(("kind", "scale"), [(np.uint32, 1), (np.int64, 1000)])
def test_numpy_integers_do_not_overflow(kind, scale):
    table = [scale * n for n in (30, 100, 41, 100)]
    limits = ratio_interval(*map(kind, table), 0.95)
    assert limits == pytest.approx(by_bisection(*table), rel=1e-6)


@pytest.mark.parametrize(
    ("table", "limits", "digits"),
    [
        # The tests of R's contingencytables 3.0.1, after Fagerland, Lydersen and Laake.
        ((7, 34, 1, 34), (1.2086, 43.0330), 4),
        ((3, 4, 0, 2), (0.7113, math.inf), 4),
        # The tests of R's ratesci 1.0.0, after Fagerland and Newcombe.
        ((24, 73, 53, 65), (0.280, 0.560), 3),
        ((29, 55, 11, 11), (0.397, 0.742), 3),
        ((7, 18, 1, 18), (1.296, 42.544), 3),
    ],
)
def test_published_intervals(table, limits, digits):
    assert ratio_interval(*table, 0.95) == pytest.approx(limits, abs=0.6 * 10**-digits)


@pytest.mark.parametrize(
    ("table", "limits", "digits"),
    [
        # riskscoreci in R's PropCIs 0.3-0. The first three are from 6 RCNY § 5-301(b).
        ((7, 17, 215, 412), (0.41173435, 1.24282300), 6),
        ((95, 226, 215, 412), (0.67032803, 0.95856465), 6),
        ((555, 1181, 667, 1390), (0.90228922, 1.06238358), 6),
        ((1, 10, 3, 20), (0.10001372, 3.96108753), 6),
        ((0, 16, 15, 72), (0, 0.96190205), 6),
        ((2, 10, 15, 25), (0.09177146, 0.93183626), 6),
        ((3, 12, 12, 16), (0.11533583, 0.78527455), 6),
        ((36, 40, 16, 80), (2.93956919, 7.15222343), 6),
        # The tests of R's contingencytables 3.0.1.
        ((7, 34, 1, 34), (1.2209, 42.5757), 4),
        ((3, 4, 0, 2), (0.8257, math.inf), 4),
        # The tests of R's ratesci 1.0.0, after Gart and Nam (1988).
        ((8, 15, 4, 15), (0.815, 5.336), 3),
        ((6, 10, 6, 20), (0.844, 4.594), 3),
    ],
)
def test_koopmans_intervals_are_ours_without_the_correction(table, limits, digits):
    # Miettinen and Nurminen multiply the variance by N / (N − 1), which this level undoes.
    people = table[1] + table[3]
    confidence = 2 * norm.cdf(norm.ppf(0.975) * math.sqrt(1 - 1 / people)) - 1
    assert ratio_interval(*table, confidence) == pytest.approx(limits, abs=0.6 * 10**-digits)


def test_huge_cells_reach_the_large_sample_interval():
    # By hand: the variance of the log ratio is 0.6 ÷ 4,000,000 + 0.5 ÷ 5,000,000, or 0.0005².
    limits = ratio_interval(4_000_000, 10_000_000, 5_000_000, 10_000_000, 0.95)
    assert limits == pytest.approx((0.7992164, 0.8007844), abs=1e-7)


def by_bisection(x1, n1, x2, n2):
    """Miettinen and Nurminen (1985), with the constrained estimate found by search, not algebra."""

    def statistic(ratio):
        low, high = 0.0, min(1.0, 1 / ratio)
        for _ in range(52):
            p = (low + high) / 2
            slope = (x1 + x2) / p - (n1 - x1) * ratio / (1 - ratio * p) - (n2 - x2) / (1 - p)
            low, high = (p, high) if slope > 0 else (low, p)
        variance = ratio * p * (1 - ratio * p) / n1 + ratio**2 * p * (1 - p) / n2
        return (x1 / n1 - ratio * x2 / n2) / math.sqrt(variance * (n1 + n2) / (n1 + n2 - 1))

    def limit(target):
        low, high = -25.0, 24.0
        for _ in range(45):
            middle = (low + high) / 2
            low, high = (middle, high) if statistic(math.exp(middle)) > target else (low, middle)
        return math.exp(low)

    return limit(1.959963984540054) if x1 else 0, limit(-1.959963984540054)


@st.composite
def groups(draw, least=0):
    n = draw(st.one_of(st.integers(1, 40), st.integers(1, 60_000), st.integers(1, 10_000_000)))
    few = st.integers(least, min(n, 3))
    return draw(st.one_of(st.integers(least, n), few, few.map(lambda x: n + least - x))), n


@settings(max_examples=100)
@given(st.lists(st.tuples(groups(), groups(least=1)), min_size=3, max_size=3))
def test_any_tables_agree_with_a_second_implementation(tables):
    pairs = [(*first, *second) for first, second in tables]
    expected = [pytest.approx(by_bisection(*pair), rel=1e-5) for pair in pairs]
    assert ratio_intervals(pairs, 0.95) == expected


@given(groups())
def test_wilson_agrees_with_scipy(group):
    expected = binomtest(*group).proportion_ci(0.9, method="wilson")
    assert rate_interval(*group, 0.9) == pytest.approx((expected.low, expected.high), abs=1e-12)
