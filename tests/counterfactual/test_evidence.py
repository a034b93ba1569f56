import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import ll144
from ll144.commands.demo import write_counterfactual_example
from ll144.counterfactual.evidence import joint_reading, read_analysis
from ll144.counterfactual.log import read_log
from ll144.counterfactual.report import appendix
from ll144.errors import Error
from ll144.render.blocks import Callout, Interval, Paragraph, Table, plain
from ll144.report.words import default_words
from ll144.resources import bundled
from ll144.results.counterfactual import ComparedGroup, Effect
from tests.counterfactual.rig import small_kit
from tests.making import run

FORMATS = Path(__file__).parents[2] / "fixtures/formats"
MEN, WOMEN = (
    ComparedGroup(key="m", label="M", sex="male"),
    ComparedGroup(key="f", label="F", sex="female"),
)


def audited(women_selected, size=200, config=None, race="White"):
    frame = pl.DataFrame(
        {
            "sex": ["Male"] * size + ["Female"] * size,
            "race": ["White"] * size + [race] * size,
            "selected": [at < size / 2 for at in range(size)]
            + [at < women_selected for at in range(size)],
        }
    )
    return ll144.audit(frame, config)


def effect(verdict, group=WOMEN, baseline=MEN, worse=True):
    sides = {"family": "names", "group": group, "baseline": baseline, "worse": worse}
    return Effect(
        resumes=30, left_out=0, verdict=verdict, equivalent=verdict == "equivalent", **sides
    )


def naming(folder, *files):
    (folder / "only.toml").write_text(f"[counterfactual]\nresults = {json.dumps(files)}\n")
    return folder / "only.toml"


@pytest.mark.parametrize(
    ("selected", "size", "ratios"), [(40, 200, "gap"), (98, 200, "no_gap"), (3, 8, "open")]
)
def test_both_either_or_neither(selected, size, ratios):
    results = audited(selected, size)
    seen = {"sensitive": "gap", "equivalent": "no_gap", "inconclusive": "open", "invalid": "open"}
    for verdict, twins in seen.items():
        reading = joint_reading("sex", [effect(verdict)], results)
        assert (reading.ratios, reading.twins) == (ratios, twins)
        assert f"counterfactual.together.reading.{ratios}_{twins}" in default_words().sentences
    assert joint_reading("race", [effect("sensitive")], results) is None


def test_an_effect_in_a_groups_favour_marks_the_baseline_down():
    reading = joint_reading("sex", [effect("sensitive", worse=False)], audited(40))
    assert (reading.below, reading.marked_down) == (("female",), ("male",))


def test_twins_do_not_clear_a_category_that_they_did_not_test():
    black, white = (ComparedGroup(key=race, label=race, race=race) for race in ("black", "white"))
    effects = [effect("equivalent", black, white)]
    assert joint_reading("race", effects, audited(40, race="Black")).twins == "no_gap"
    assert joint_reading("race", effects, audited(40, race="Asian")).twins == "open"


@pytest.mark.heavy
def test_the_demo_is_a_real_run_of_a_toy_and_repeats_exactly(tmp_path):
    first, second = (shutil.copytree(bundled("fixtures/demo"), tmp_path / name) for name in "ab")
    for folder in (first, second, first):
        write_counterfactual_example(folder)
    files = [{p.name: p.read_bytes() for p in f.glob("counterfactual/*")} for f in (first, second)]
    assert files[0] == files[1]

    results = audited(98, config=naming(first, "counterfactual/analysis.json"))
    (analysis,) = results.counterfactual.analyses
    # What the toy's own description says that it does.
    planted = {"names": 0, "colleges": -4, "career_gaps": -6}
    for found in analysis.effects:
        assert found.difference == pytest.approx(planted[found.family], abs=0.5)
        assert found.verdict == ("sensitive" if planted[found.family] else "equivalent")

    words = default_words()
    blocks = list(appendix.section(results, words))
    prose = " ".join(plain(block.text) for block in blocks if isinstance(block, Paragraph))
    assert "does not replace the audit" in prose
    assert "Sex: the twins show a gap, and the ratios do not" in prose
    assert "names no group: “A two-year gap" in prose
    assert ["toy" in block.title for block in blocks if isinstance(block, Callout)] == [True]
    assert "Toy scorer" in dict(appendix.verdicts(results, words))["Matched twins"]
    chart = next(block for block in blocks if isinstance(block, Table))
    band = next(cell for cell in chart.rows[0] if isinstance(cell, Interval))
    assert (band.low, band.high) == (-analysis.noise_floor, analysis.noise_floor)


def test_the_stored_formats_still_open():
    analysis = read_analysis(FORMATS / "counterfactual-v1.json")
    assert (analysis.effects[0].difference, analysis.effects[0].resumes) == (-6, 2)
    log = read_log(FORMATS / "calls-v1.jsonl", small_kit(3))
    assert [call.failure for call in log.calls.values() if call.score is None] == ["http_409"]


def test_an_earlier_releases_acquittal_is_not_repeated_in_a_new_audit(tmp_path):
    content = json.loads((FORMATS / "counterfactual-v1.json").read_bytes())
    figures = {"ci90_low": -0.1, "ci90_high": 0.1, "difference": 0, "significant": False}
    (first,) = content["effects"]
    content |= {"noise_floor": 8, "margin": 1, "gate": {"max_gap": 9, "outcome": "within"}}
    content["effects"] = [
        first | {"resumes": 30, "significant": True, "verdict": "inside_noise"},
        first | figures | {"verdict": "equivalent", "equivalent": True},
    ]
    (tmp_path / "a.json").write_text(json.dumps(content))
    results = audited(98, config=naming(tmp_path, "a.json"))
    (analysis,) = results.counterfactual.analyses
    assert [one.verdict for one in analysis.effects] == ["sensitive", "inconclusive"]
    assert (analysis.regraded, analysis.gate.outcome) == (True, "unsettled")
    assert read_analysis(tmp_path / "a.json").effects[0].verdict == "inside_noise"


def test_an_earlier_releases_report_verifies_with_the_verdicts_that_it_gave(tmp_path, monkeypatch):
    content = json.loads((FORMATS / "counterfactual-v1.json").read_bytes())
    content["effects"][0] |= {"resumes": 30, "significant": True, "verdict": "inside_noise"}
    (tmp_path / "a.json").write_text(json.dumps(content | {"noise_floor": 8, "margin": 1}))
    data, config = tmp_path / "a.csv", naming(tmp_path, "a.json")
    data.write_text("Sex,Race,Selected\n" + "Male,White,Yes\nFemale,Asian,No\n" * 20)
    with monkeypatch.context() as earlier:
        earlier.setattr("ll144.counterfactual.evidence.regraded", lambda analysis: analysis)
        result = ll144.audit(data, config).model_copy(update={"ll144_version": "0.1.1"})
    result.write(tmp_path / "report")
    done = run("verify", str(data), str(config), str(tmp_path / "report"))
    assert done.exit_code == 0, done.output
    assert "gives other verdicts" in " ".join(done.output.split())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "Upgrade ll144"),
        ({"format": "ll144-kit"}, "does not hold a counterfactual analysis"),
        ({"effects": 3}, 'damaged at "effects"'),
        ({"effects": []}, 'damaged at "effects"'),
        ({}, "names this analysis twice"),
    ],
)
def test_files_that_cannot_be_shown(tmp_path, change, message):
    content = json.loads((FORMATS / "counterfactual-v1.json").read_bytes()) | change
    (tmp_path / "a.json").write_text(json.dumps(content))
    with pytest.raises(Error, match=message):
        audited(98, config=naming(tmp_path, "a.json", "a.json"))
