import pytest


@pytest.fixture(autouse=True)
def _counts_are_the_point(without_small_samples):
    """These tests run whole audits, and look only at what was read."""
