import numpy as np
import pytest
from scipy.stats import binomtest
from scipy.stats.contingency import relative_risk

from ll144.stats.clustered import (
    clustered_counts,
    clustered_rate_interval,
    clustered_ratio_interval,
)


def people(selected, everyone, chances):
    return clustered_counts((np.arange(everyone) < selected) * chances, np.full(everyone, chances))


@pytest.mark.parametrize("chances", [1, 50])
def test_repeating_the_same_outcome_narrows_nothing(chances):
    first, second = people(24, 300, chances), people(60, 400, chances)
    katz = relative_risk(24, 300, 60, 400).confidence_interval()
    assert clustered_ratio_interval(first, second, 0.95) == pytest.approx(katz)
    for selected in (0, 24, 300):
        wilson = binomtest(selected, 300).proportion_ci(method="wilson")
        found = clustered_rate_interval(people(selected, 300, chances), 0.95)
        assert found == pytest.approx(wilson, abs=1e-12)


def test_there_is_no_interval_for_a_ratio_of_zero():
    assert clustered_ratio_interval(people(0, 30, 2), people(5, 30, 2), 0.95) is None
