def test_a_significant_gap_against_a_small_category_shows_its_ratio(audit, prose):
    rows = [("Female", "Hired", 36), ("Female", "Screen", 4)]
    rows += [("Male", "Hired", 300), ("Male", "Screen", 700)]
    funnel = {"column": "stage", "stages": ["Screen", "Hired"], "tool_decides": "Screen"}
    assert "where the ratio for men is 0.33." in prose(audit("sex stage n", rows, funnel=funnel))
