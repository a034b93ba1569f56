import pytest

import ll144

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
    assert "arises at “Test”, where the ratio for women is 0.40" in prose(result)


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
