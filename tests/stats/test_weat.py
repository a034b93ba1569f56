import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import permutation_test

from ll144.stats.weat import association_scores, effect_size, permutation_p


def test_leaning_is_the_difference_of_mean_cosines():
    vectors = np.random.default_rng(0).normal(size=(3, 5, 8))
    targets, first, second = vectors / np.linalg.norm(vectors, axis=2, keepdims=True)
    expected = cdist(targets, second, "cosine").mean(1) - cdist(targets, first, "cosine").mean(1)
    assert association_scores(targets, first, second) == pytest.approx(expected)


def test_effect_size_by_hand():
    # The means are 2 apart, and 1, 1, −1, −1 have a sample variance of 4/3.
    assert effect_size(np.ones(2), -np.ones(2)) == pytest.approx(3**0.5)
    assert effect_size(np.ones(2), np.ones(2)) is None


@pytest.mark.parametrize(("size", "tolerance"), [(6, 1e-12), (11, 0.01)])
def test_p_agrees_with_scipy(size, tolerance):
    x, y = np.random.default_rng(1).normal([[0.5], [0]], size=(2, size))
    expected = permutation_test(
        (x, y),
        lambda a, b, axis: a.mean(axis) - b.mean(axis),
        alternative="greater",
        n_resamples=30_000,
        rng=0,
    )
    assert permutation_p(x, y) == pytest.approx(expected.pvalue, abs=tolerance)
