import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from ll144.stats.paired import (
    at_least_p,
    flip_shares,
    holm,
    noise_floor,
    paired_test,
    rank_displacement,
    sign_flip_p,
)

POINTS = st.integers(-20, 20).map(float)


def test_by_hand():
    # Mean -6, sd 2, and t(2) is 4.3027.
    test = paired_test([-4.0, -6.0, -8.0])
    assert test.mean == -6
    assert test.interval == pytest.approx((-10.968, -1.032), abs=1e-3)
    assert noise_floor(2) == pytest.approx(5.5437, abs=1e-4)


@given(st.lists(POINTS, min_size=2, max_size=40))
def test_agrees_with_scipy(differences):
    assume(len(set(differences)) > 1)
    ours, theirs = paired_test(differences), stats.ttest_1samp(differences, 0)
    assert ours.p == pytest.approx(theirs.pvalue)
    assert ours.interval == pytest.approx(tuple(theirs.confidence_interval(0.95)))
    assert ours.interval_90 == pytest.approx(tuple(theirs.confidence_interval(0.90)))


@pytest.mark.parametrize(
    ("differences", "p"), [([-6.0] * 2, 0.5), ([-6.0] * 10, 2 / 1024), ([0.0] * 30, 1)]
)
def test_equal_differences_are_judged_by_their_signs(differences, p):
    test = paired_test(differences)
    assert test.p == pytest.approx(p)
    assert test.interval == (differences[0], differences[0])


def test_one_difference_has_no_test():
    test = paired_test([3.0])
    assert (test.mean, test.p, test.interval) == (3, None, None)


def test_no_flip_leaves_room_for_flips():
    most = stats.binomtest(0, 30).proportion_ci(0.95).high
    assert paired_test([0.0] * 30, pass_fail=True).interval == pytest.approx((-most, most))


@given(st.integers(0, 60), st.integers(1, 60))
def test_single_decisions_give_mcnemars_exact_test(up, down):
    differences = [1.0] * up + [-1.0] * down + [0.0] * 5
    assert sign_flip_p(differences) == pytest.approx(mcnemar([[5, up], [down, 0]]).pvalue)


@pytest.mark.parametrize(
    ("count", "tolerance"), [(9, 1e-12), pytest.param(17, 0.003, marks=pytest.mark.heavy)]
)
def test_averaged_decisions_agree_with_a_full_permutation(count, tolerance):
    differences = np.random.default_rng(2).choice([-1 / 3, 1 / 3, 2 / 3, -1], count)
    exact = stats.permutation_test(
        (differences,), np.mean, permutation_type="samples", n_resamples=np.inf
    )
    assert sign_flip_p(list(differences)) == pytest.approx(exact.pvalue, abs=tolerance)


def test_as_many_by_hand():
    assert at_least_p(2, [0.5] * 3) == pytest.approx(4 / 8)


def test_holm_agrees_with_statsmodels():
    p_values = [0.04, 0.001, 0.04, 0.6, 0.012, 0.0, 1.0, 0.011]
    assert holm(p_values) == pytest.approx(list(multipletests(p_values, method="holm")[1]))


def test_displacement_by_hand():
    # Only the best résumé moves: from first to third, among 10, 20 and 30.
    assert rank_displacement([10, 20, 30, 40], [10, 21, 29, 15]) == 2 / 4 / 4


@given(st.lists(st.tuples(POINTS, POINTS), min_size=2, max_size=15))
def test_displacement_agrees_with_ranking_each_twin(pairs):
    own, twins = map(list, zip(*pairs, strict=True))
    shifts = [
        abs(stats.rankdata([*own[:at], twin, *own[at + 1 :]])[at] - stats.rankdata(own)[at])
        for at, twin in enumerate(twins)
    ]
    assert rank_displacement(own, twins) == pytest.approx(np.mean(shifts) / len(own))


def test_flips_by_direction():
    assert flip_shares([1, 1, 1, 0, 0], [0, 0, 1, 1, 0]) == (0.4, 0.2)
