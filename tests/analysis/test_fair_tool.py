"""The two targets of `benchmarks/fair_tool.py`, on enough audits that luck does not decide.

A true 4% comes out over 5% in about one of five runs of 200 audits. With 3,000, each target is over
two standard errors from its true figure. That many are quick only without the intervals, which do
not bear on being significantly below.
"""

import pytest

from benchmarks import fair_tool
from benchmarks.fair_tool import PENALIZED, audits, false_findings, samples, samples_with_gap
from ll144.analysis.evidence import adjusted_tests_each
from ll144.config.method import Method

TRIALS = 3_000


def significantly_below(requests):
    tables = adjusted_tests_each([(one.compared().counts, 1) for one in requests], Method())
    return [{name for name, test in table.items() if test.significantly_below} for table in tables]


def in_each_audit(drawn):
    found = significantly_below(request for sample in drawn for request in sample)
    return [set().union(*found[first : first + 3]) for first in range(0, len(found), 3)]


def test_leaving_out_the_intervals_changes_no_finding():
    whole = [
        {row.category for row in rows if row.reading == "below_significant"}
        for rows in audits(samples_with_gap(40), Method())
    ]
    assert any(whole)
    assert in_each_audit(samples_with_gap(40)) == whole


@pytest.mark.heavy
@pytest.mark.parametrize(("people", "rate"), [(500, 0.3), (2_000, 0.1), (20_000, 0.02)])
def test_a_fair_tool_is_rarely_called_significantly_below(people, rate):
    assert sum(map(bool, in_each_audit(samples(people, rate, TRIALS)))) <= 0.05 * TRIALS


@pytest.mark.heavy
def test_a_real_gap_is_found():
    found = significantly_below(by_both for _, _, by_both in samples_with_gap(TRIALS))
    assert sum(PENALIZED in names for names in found) >= 0.54 * TRIALS


def test_a_fair_tool_usually_dips_below_and_often_shows_some_evidence():
    found = false_findings(500, 0.1, trials=100)
    assert found.below > 0.85
    assert found.some > 0.4


@pytest.mark.parametrize(
    ("false", "found", "code"), [(0.05, 0.54, 0), (0.051, 0.9, 1), (0.01, 0.539, 1)]
)
def test_a_missed_target_fails_the_benchmark(monkeypatch, false, found, code):
    monkeypatch.setattr(fair_tool, "false_findings", lambda *_: fair_tool.Findings(1, 1, 1, false))
    monkeypatch.setattr(fair_tool, "power", lambda *_: found)
    assert fair_tool.main() == code
