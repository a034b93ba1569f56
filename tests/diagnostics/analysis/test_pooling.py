import re
from random import Random

import pytest

import ll144
from ll144.stats.stratified import homogeneity, mantel_haenszel

BY_JOB = {"by": "job", "selected_count": "x"}


def test_berkeley(reference_data, prose):
    file = reference_data / "sets" / "berkeley_counts.csv"
    result = ll144.audit(file, selected="Admit=Admitted", count="Freq", by="Dept")
    [row] = result.diagnostics.pooling[0].rows
    assert (round(row.pooled_ratio, 2), round(row.ratio, 2), row.alert) == (0.68, 1.06, "reversed")
    assert row.varies
    men = result.record.findings[0]
    assert (men.basis, men.ratio) == ("in_segments", pytest.approx(512 / 825 / (89 / 108)))
    assert "is 0.68 pooled, but 1.06 within segments" in prose(result)


@pytest.mark.parametrize(
    ("women", "men", "category", "alert"),
    [
        # Seven tenths of men's rate in both jobs, but women apply to the easier one.
        ([(336, 800), (14, 200)], [(240, 400), (60, 600)], "female", "hidden"),
        # The pooled reference is the one held back.
        ([(240, 400), (60, 600)], [(336, 800), (14, 200)], "male", "hidden"),
        ([(120, 200), (80, 800)], [(480, 800), (20, 200)], "female", "explained"),
        ([(140, 200), (96, 800)], [(480, 800), (20, 200)], "female", "reversed"),
        ([(100, 500), (245, 500)], [(250, 500), (100, 500)], "female", "averaged"),
        ([(100, 500), (50, 500)], [(200, 500), (100, 500)], "female", None),
        ([(195, 500), (95, 500)], [(200, 500), (100, 500)], "female", None),
    ],
)
def test_alerts(audit, prose, women, men, category, alert):
    rows = [
        (sex, job, *counts)
        for sex, jobs in (("Female", women), ("Male", men))
        for job, counts in zip("AB", jobs, strict=True)
    ]
    result = audit("sex job x n", rows, columns=BY_JOB)
    alerts = {row.category: row.alert for row in result.diagnostics.pooling[0].rows}
    assert alerts[category] == alert
    assert ("Alert: pooling" in prose(result)) == bool(alert)
    assert ("different proportions" in prose(result)) == (alert not in (None, "averaged"))
    if alert == "hidden":
        found = {finding.category: finding for finding in result.record.unanswered}[category]
        assert (found.basis, found.ratio) == ("across_segments", pytest.approx(0.7))


def test_segments_that_share_no_categories(audit, prose):
    result = audit("sex job x n", [("Female", "A", 20, 90), ("Male", "B", 40, 90)], columns=BY_JOB)
    assert "No ratio within segments exists" in prose(result)


def test_the_map_keeps_to_the_segments_with_findings(audit):
    rows = [("Male", f"Job {job}", 50, 100 + job) for job in range(30)]
    rows += [("Female", f"Job {job}", 10 if job == 2 else 50, 100) for job in range(30)]
    [found] = audit("sex job x n", rows, columns=BY_JOB).diagnostics.maps
    assert found.segments == ("Job 2", *(f"Job {job}" for job in range(24, 30)))
    cell = found.rows[1].cells[1]
    assert (cell.ratio, cell.mark) == (pytest.approx(0.1 * 102 / 50), "significant")


def test_the_funnel_names_the_stage(audit, prose):
    rows = [("Male", "Screen", 500), ("Male", "Test", 250), ("Male", "Hired", 250)]
    rows += [("Female", "Screen", 550), ("Female", "Test", 360), ("Female", "Hired", 90)]
    funnel = {"column": "stage", "stages": ["Screen", "Test", "Hired"]}
    result = audit("sex stage n", rows, funnel=funnel)
    found = result.diagnostics.funnel
    assert [cell.ratio for cell in found.rows[1].cells] == [0.9, 0.4, 0.36]
    assert found.curves[0].ratios == (0.9, 0.36)
    assert "the lowest is at “Test”: 0.40, for women" in prose(result)


def test_a_finding_against_a_small_category_is_checked_too(audit):
    rows = [("Female", "A", 38, 42), ("Female", "B", 1, 5)]
    rows += [("Male", "A", 92, 100), ("Male", "B", 180, 900)]
    result = audit("sex job x n", rows, columns={"by": "job", "selected_count": "x"})
    (row,) = result.diagnostics.pooling[0].rows
    assert (row.category, row.alert) == ("male", "reversed")
    assert row.pooled_ratio == pytest.approx(0.272 / (39 / 47))


def test_a_map_of_no_segments_does_not_introduce_them(audit, prose):
    rows = [(sex, f"Job {job}", 10, 20) for job in range(201) for sex in ("Male", "Female")]
    text = prose(audit("sex job x n", rows, columns={"by": "job", "selected_count": "x"}))
    assert "None of the 201 segments" in text
    assert "These are the" not in text


CLAIMS = {
    "A ratio is below 0.80 within segments": lambda pooled, within: within <= 0.8 <= pooled,
    "A ratio is below 0.80 pooled": lambda pooled, within: pooled <= 0.8 <= within,
    "The gap is wider within segments": lambda pooled, within: within < pooled <= 0.8,
    "The gap runs the other way": lambda pooled, within: pooled < 1 < within,
    "The segments differ": lambda pooled, within: True,
}


@pytest.mark.heavy
def test_each_alert_holds_for_the_figures_under_it(audit, first_page):
    random, seen = Random(5), set()
    for _ in range(60):
        women = random.choice([0.6, 0.7, 1, 1.3])
        rows = [
            (sex, job, round(n * rate * factor * random.uniform(0.85, 1.15)), n)
            for job, rate in (("A", 0.6), ("B", 0.2))
            for sex, factor in (("Male", 1), ("Female", women))
            for n in [random.choice([40, 150, 600])]
        ]
        result = audit("sex job x n", rows, columns=BY_JOB)
        if line := first_page(result).get("Pooling"):
            [claim] = (claim for claim in CLAIMS if line.startswith(claim))
            figures = re.search(r"is ([\d.]+) pooled,? \w+ ([\d.]+) within", line).groups()
            assert CLAIMS[claim](*map(float, figures)), line
            seen.add(claim)
    assert len(seen) >= 4


def test_a_pooled_gap_that_is_the_wider_is_not_said_to_be_averaged_away(audit, first_page):
    # Pooled, women have 30/60 against 380/640, with no strong evidence; in job A, 0.22.
    rows = [("Female", "A", 4, 30), ("Female", "B", 26, 30)]
    rows += [("Male", "A", 360, 600), ("Male", "B", 20, 40)]
    line = first_page(audit("sex job x n", rows, columns=BY_JOB))["Pooling"]
    assert line.startswith("The segments differ. The ratio of women to men is 0.84 pooled and")


def test_a_gap_within_segments_with_some_evidence_is_stated(audit, prose):
    rows = [(sex, job, x, 50) for job in "AB" for sex, x in (("Male", 23), ("Female", 15))]
    text = prose(audit("sex job x n", rows, columns=BY_JOB))
    assert "within segments is below 0.80 with some evidence for women" in text


def test_a_design_effect_counts_as_that_many_times_fewer_people():
    people = [[30, 12], [100, 80], [45, 40], [100, 90]]
    thrice = [[3 * n for n in counts] for counts in people]
    once, scaled = mantel_haenszel(*people, 0.95), mantel_haenszel(*thrice, 0.95, 3)
    assert (scaled.ratio, scaled.low, scaled.high) == pytest.approx(
        (once.ratio, once.low, once.high)
    )
    # Only the corrections for whole people differ.
    assert scaled.chi2 == pytest.approx(once.chi2, rel=0.05)
    assert homogeneity(*thrice, 3).p == pytest.approx(homogeneity(*people).p)
