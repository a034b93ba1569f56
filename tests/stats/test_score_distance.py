import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ks_2samp, wasserstein_distance

from ll144.stats.score_distance import score_distance

tied_scores = st.lists(st.integers(-6, 6).map(lambda n: n / 4), min_size=1, max_size=40)


@given(tied_scores, tied_scores)
def test_small_tied_samples_agree_with_scipy(first, second):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        test = ks_2samp(first, second)
    expected = test.statistic, test.pvalue, wasserstein_distance(first, second)
    assert score_distance(np.array(first), np.array(second)) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("size", [7, 3_000, 12_000])
def test_large_samples_agree_with_scipy(size):
    random = np.random.default_rng(size)
    first, second = random.normal(0.03, 1, size), random.normal(0, 1.05, 40_000)
    test = ks_2samp(first, second)
    expected = test.statistic, test.pvalue, wasserstein_distance(first, second)
    assert score_distance(first, second) == pytest.approx(expected, rel=1e-9)
