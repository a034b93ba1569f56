from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ll144.commands.check.published.model import (
    Figure,
    PublishedAudit,
    PublishedMeasure,
    PublishedRow,
    PublishedTable,
)
from ll144.commands.warranty.published_audit import published_verdict
from ll144.config.method import Method
from ll144.config.warranty import Warranty
from ll144.errors import ConfigError, InputError


def figure(text):
    if text is None:
        return None
    return Figure.rounded(text, Fraction(text), Fraction(1, 10 ** len(text.partition(".")[2])))


def row(category, applicants, rate=None, ratio=None, selected=None):
    return PublishedRow(2, category, applicants, selected, figure(rate), figure(ratio))


def judge(*rows, table="sex", **terms):
    measure = PublishedMeasure("selection", "", False, (PublishedTable(table, rows),))
    published = PublishedAudit("audit.csv", "", "line", (measure,))
    found = published_verdict(Warranty(groups=table, **terms), published, Method())
    return found, {group.category: group for group in found.comparisons[0].groups}


@pytest.mark.parametrize(
    ("men", "women", "outcome"),
    [
        (("0.50", None), ("0.40", None), "not_testable"),
        (("0.50", None), ("0.39", None), "breached"),
        (("0.50", None), ("0.41", None), "met"),
        (("0.50", "1.00"), ("0.40", "0.80"), "not_testable"),
        (("0.50", "1.00"), ("0.40", "0.81"), "met"),
        (("0.50", "1.00"), ("0.40", "0.79"), "breached"),
        ((None, "1.00"), (None, "0.80"), "not_testable"),
        ((None, "1.0"), (None, "0.81"), "met"),
        ((None, "1.00"), (None, "1.30"), "breached"),
        # The rates give 0.60, whatever ratio is printed beside them.
        (("0.50", "1.00"), ("0.30", "0.90"), "not_testable"),
    ],
)
def test_rounding_that_straddles_the_floor_is_not_testable(men, women, outcome):
    assert judge(row("male", 5000, *men), row("female", 5000, *women))[0].outcome == outcome


def test_a_rate_that_only_one_count_gives_is_exact():
    found, groups = judge(row("male", 60, "0.83"), row("female", 60, "0.67"))
    assert (found.outcome, groups["female"].ratio, groups["female"].selected) == ("met", 0.8, 40)


def test_ratios_are_taken_against_the_highest_covered_group():
    rows = row("asian", 10, None, "1.00"), row("white", 900, None, "0.60")
    found, groups = judge(*rows, row("black", 900, None, "0.54"), row("Other", 99), table="race")
    assert (found.outcome, groups["black"].ratio) == ("met", 0.9)
    assert (groups["asian"].standing, groups["hispanic"].standing) == ("too_small", "no_figures")
    assert [gap.name for gap in found.untested] == ["Other"]


def test_significance_needs_rates():
    terms = {"needs_significance": True}
    ratios = row("male", 5000, None, "1.00"), row("female", 5000, None, "0.60")
    assert judge(*ratios, **terms)[1]["female"].standing == "no_test"
    rates = row("male", 5000, "0.50"), row("female", 5000, "0.30")
    assert judge(*rates, **terms)[0].outcome == "breached"
    few = row("male", 300, "0.04"), row("female", 300, "0.02")
    assert judge(*few, **terms)[1]["female"].standing == "not_significant"


@pytest.mark.parametrize(
    "rows",
    [
        [row("male", 90, selected=91)],
        [row("male", 90, "0.5"), row("male", 90, "0.4")],
        [row("male", 90, None, "0.9"), row("male", 90, None, "0.5")],
        [row("male", 90, "1.5")],
    ],
)
def test_impossible_rows_are_refused(rows):
    with pytest.raises(InputError, match=r"audit\.csv, line 2"):
        judge(*rows)


counts = st.integers(50, 3000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


@given(st.lists(counts, min_size=3, max_size=3), st.integers(1, 3), st.integers(0, 3))
def test_rounding_never_turns_a_verdict(truth, digits, with_ratios):
    rates = dict(zip(("white", "black", "asian"), truth, strict=True))
    top = max(Fraction(x, n) for x, n in truth) or 1
    rows = [
        row(name, n, f"{x / n:.{digits}f}", f"{x / n / top:.2f}" if i < with_ratios else None)
        for i, (name, (x, n)) in enumerate(rates.items())
    ]
    for name, group in judge(*rows, table="race")[1].items():
        if group.standing in ("breach", "meets", "highest"):
            under = Fraction(*rates[name]) < top * Fraction(4, 5)
            assert (group.standing == "breach") == under


def test_a_printed_ratio_is_tested_though_its_rate_is_missing():
    rows = row("white", 1000, "0.50", "1.00"), row("black", 1000, None, "0.50")
    found, groups = judge(*rows, row("asian", 60, "0.483"), table="race")
    assert (found.outcome, groups["black"].ratio) == ("breached", 0.5)
    assert groups["asian"].ratio == pytest.approx(29 / 60 / 0.5)


def test_an_excluded_category_does_not_blunt_the_printed_ratios():
    # The rates alone allow 0.075 ÷ 0.105, which is 0.71.
    rows = row("white", 5000, "0.10", "1.00"), row("black", 5000, "0.08", "0.85")
    assert judge(*rows, row("asian", 60, "0.10"), table="race")[0].outcome == "met"


@pytest.mark.parametrize(("people", "outcome"), [(49, "met"), (50, "not_testable")])
def test_leaving_out_a_covered_groups_figures_earns_no_met(people, outcome):
    rows = row("white", 1000, "0.50"), row("asian", 1000, "0.50"), row("black", people)
    assert judge(*rows, table="race")[0].outcome == outcome


def in_segments(segments, **terms):
    table = PublishedTable("sex", (row("male", 100, selected=50), row("female", 100, selected=35)))
    measures = tuple(PublishedMeasure("selection", name, False, (table,)) for name in segments)
    terms = Warranty(names_published_audit=True, **terms)
    return published_verdict(terms, PublishedAudit("audit.csv", "", "line", measures), Method())


@pytest.mark.parametrize(
    ("segments", "wrong", "fix"),
    [(["A", "B"], "together", "separately"), ([""], "separately", "together")],
)
def test_a_binding_verdict_needs_the_segments_as_the_clause_cuts_them(segments, wrong, fix):
    for way in (wrong, "both"):
        with pytest.raises(ConfigError, match=f'set test_segments = "{fix}"'):
            in_segments(segments, test_segments=way)
    assert in_segments(segments, test_segments=fix).outcome == "breached"
