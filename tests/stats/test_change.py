import numpy as np
import pytest

from ll144.stats.significance import change_p


def test_by_hand():
    # ln(0.9) over the root of 3 × 0.6/400 + 0.64/360 is −1.33.
    assert change_p((40, 100, 40, 100), (40, 100, 40, 100)) == 1
    assert change_p((400, 1000, 400, 1000), (360, 1000, 400, 1000)) == pytest.approx(
        0.183, abs=2e-3
    )


@pytest.mark.parametrize(("size", "rate"), [(15, 0.1), (15, 0.95), (60, 0.3), (2_000, 0.3)])
def test_no_change_is_seldom_called_one(size, rate):
    random = np.random.default_rng(5)
    draws = random.binomial([size, 500, size, 500], [0.7 * rate, rate] * 2, (4_000, 4))
    found = [change_p((a, size, b, 500), (c, size, d, 500)) < 0.05 for a, b, c, d in draws]
    assert np.mean(found) < 0.06
