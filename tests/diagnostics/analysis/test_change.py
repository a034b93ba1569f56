import pytest

from ll144.errors import ConfigError, InputError

THEN = [("Male", 380, 1000), ("Female", 400, 1000)]
NOW = [("Male", 400, 1000), ("Female", 240, 1000)]


@pytest.fixture
def compare(audit, tmp_path):
    def run(rows, day, **tables):
        columns = {"selected_count": "x"} | ({"date": "day"} if day else {})
        return audit("sex x n day", [(*row, day) for row in rows], columns=columns, **tables)

    def both(now=NOW, days=("2023-05-01", "2024-05-01"), earlier=None, overlaps=None, **tables):
        file = tmp_path / "results.json"
        file.write_text(run(THEN, days[0], **earlier or {}).to_json(), encoding="utf-8")
        settings = {"earlier_results": file, "earlier_overlaps": overlaps}
        return run(now, days[1], diagnostics=settings, **tables)

    return both


def test_both_ratios_are_against_one_reference(compare, prose, tmp_path):
    result = compare()
    [row] = result.diagnostics.change.measures[0].rows
    assert (row.against, row.earlier, row.now, row.beyond_chance) == ("male", 400 / 380, 0.6, True)
    assert "moved by more than chance: that for women, from 1.05 to 0.60" in prose(result)
    assert tmp_path.name not in result.to_json()


def test_a_small_move_could_be_chance(compare, prose):
    assert "No ratio has moved" in prose(compare([("Male", 400, 1000), ("Female", 385, 1000)]))


@pytest.mark.parametrize(
    ("days", "overlaps", "samples"),
    [
        (("2024-05-01", "2024-05-01"), None, "overlapping"),
        (("", ""), None, "unknown"),
        (("", ""), False, "separate"),
        (("2023-05-01", "2024-05-01"), True, "overlapping"),
    ],
)
def test_only_separate_samples_are_tested(compare, prose, days, overlaps, samples):
    result = compare(days=days, overlaps=overlaps)
    change = result.diagnostics.change
    assert change.samples == samples
    assert (change.measures[0].rows[0].adjusted_p is not None) == (samples == "separate")
    assert ("plain differences" in prose(result)) == (samples != "separate")


def test_a_draft_on_the_same_data(compare, prose):
    result = compare(THEN, days=("", ""))
    assert result.diagnostics.change.samples == "overlapping"
    assert "No ratio has changed" in prose(result)
    with pytest.raises(ConfigError, match="very same data"):
        compare(THEN, days=("", ""), overlaps=False)


def test_changes_of_method_and_tool(compare, prose, tmp_path):
    old, new = tmp_path / "old.txt", tmp_path / "new.txt"
    old.write_text("one")
    new.write_text("two")
    result = compare(
        earlier={"record": {"prompt_file": old, "rules_file": old}},
        record={"prompt_file": old, "rules_file": new, "rubric_file": new},
        method={"alpha": 0.01, "fail_under": 0.8},
    )
    change = result.diagnostics.change
    assert change.files == {"prompt": "same", "rules": "changed", "rubric": "unknown"}
    assert [(d.key, d.earlier, d.now) for d in change.method] == [("method.alpha", "0.05", "0.01")]
    assert "Level of significance was “0.05” and is “0.01”." in prose(result)
    assert "The tool has changed. The method has changed." in prose(result)


def test_the_wrong_file(compare, audit, tmp_path):
    with pytest.raises(ConfigError, match="after this one"):
        compare(earlier={"audit": {"date": "2025-02-01"}}, audit={"date": "2025-01-01"})
    (file := tmp_path / "other.json").write_text("{}")
    with pytest.raises(InputError, match="does not hold the results"):
        audit("sex selected", [("Male", "Yes")], diagnostics={"earlier_results": file})
    with pytest.raises(ConfigError, match="earlier_overlaps goes with earlier_results"):
        audit("sex selected", [("Male", "Yes")], diagnostics={"earlier_overlaps": False})
