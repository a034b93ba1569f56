import csv
import json
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from pypdf import PdfReader

import ll144
from ll144.cli import main
from ll144.counterfactual.kit import read_kit
from ll144.resources import bundled

DEMO = bundled("fixtures/demo")
SMALL = """
applicants = 40
shortlist = 0.5
resume = "Worked for {Years} years."
[[attributes]]
name = "Gender"
hidden = true
shares = { Male = 0.5, Female = 0.5 }
[[attributes]]
name = "Years"
min = 0
max = 9
"""


@pytest.fixture(autouse=True)
def _in_a_copy_of_the_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DEMO / "simulation" / "simulation.toml", tmp_path)


def run(line, exit_code=0):
    result = CliRunner().invoke(main, shlex.split(line)[1:])
    assert result.exit_code == exit_code, result.output
    return result


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))


def ratio(category, config="simulated/audit.toml"):
    results = csv.DictReader(ll144.audit(config).to_csv().splitlines())
    wanted = (r for r in results if (r["measure"], r["category"]) == ("selection", category))
    return float(next(wanted)["impact_ratio"])


def account():
    return tomllib.loads(Path("simulated/audit.toml").read_text("utf-8"))["data"]["how_generated"]


@pytest.mark.heavy
def test_the_examples_ratio_hides_a_penalty_that_its_twins_find():
    lines = Path("simulation.toml").read_text("utf-8").splitlines()
    for line in (line[1:] for line in lines if line.startswith("#   ll144")):
        run(line)
    assert 0.8 < ratio("female") < 1
    (effect,) = json.loads(Path("kit/rules-sheet.analysis.json").read_bytes())["effects"]
    assert (effect["difference"], effect["verdict"]) == (pytest.approx(-5), "sensitive")
    women = next(row for row in rows("simulated/groups.csv") if row["group"] == "Female")
    assert float(women["rule 2: penalty for women"]) == -5
    assert float(women["rule 3: customer service bonus"]) == pytest.approx(8 * 0.65, abs=0.25)

    pages = PdfReader("simulated/audit-report/public/summary.pdf").pages
    summary = " ".join(" ".join(page.extract_text() for page in pages).split())
    for part in ("seed 144", "Customer service 65%", "−5 where Sex is", "this data cannot show"):
        assert part in summary
    missing = ll144.audit("simulated/audit.toml").missing
    assert [key for key in missing if key.startswith("data.")] == ["data.why_not_historical"]


def test_without_the_offsetting_rule_the_ratio_shows_the_penalty():
    spec = Path("simulation.toml")
    spec.write_bytes(spec.read_bytes().replace(b"points = 8", b"points = 0"))
    run("ll144 simulate simulation.toml")
    assert ratio("female") < 0.7


def test_the_same_spec_gives_the_same_bytes():
    run("ll144 simulate simulation.toml --out a")
    run("ll144 simulate simulation.toml --out b")
    assert Path("a/.written.json").read_bytes() == Path("b/.written.json").read_bytes()


def test_a_scorer_scores_the_pool_and_a_failed_call_is_missing():
    Path("small.toml").write_text(SMALL)
    Path("years.py").write_text(
        "def score(text):\n    n = int(text.split()[2])\n    return None if n == 3 else n"
    )
    run("ll144 simulate small.toml --function years.py:score")
    pool = rows("simulated/pool.csv")
    failed = [row for row in pool if row["Years"] == "3"]
    assert {(row["Score"], row["Shortlisted"]) for row in failed} == {("", "")}
    assert all(float(row["Score"]) == int(row["Years"]) for row in pool if row not in failed)
    assert f"{len(failed)} applications got no score" in account()
    assert 0 < ratio("female") <= 1


@pytest.fixture
def kit():
    run(f"ll144 counterfactual make '{DEMO / 'resumes'}' --perturb names=black_female --sample 10")
    return read_kit(Path("kit"))


def fill_in(kit, result):
    lines = (f"{item.id},{result(item)}\n" for item in kit.items)
    Path("kit/blind/sheet.csv").write_text("id,score\n" + "".join(lines))


def test_a_scored_kit_becomes_test_data(kit):
    # Résumés score 10, 20, ... 100, less 25 for one group: the best ten are 6 and 4.
    worth = {resume: 10 * rank for rank, resume in enumerate(kit.resumes, 1)}
    lost = {"black_female": 25}
    fill_in(kit, lambda i: 0 if i.role == "weakened" else worth[i.resume] - lost.get(i.group, 0))
    assert "--shortlist 0.3" in run("ll144 simulate --from-kit kit", 2).stderr
    run("ll144 simulate --from-kit kit --shortlist 50%")
    assert len(rows("simulated/pool.csv")) == 20
    assert ratio("female+black") == pytest.approx(4 / 6)
    for part in (
        "10 résumés were copied into 20",
        "not independent",
        "weakened résumés scored lower",
    ):
        assert part in account()


def test_the_toy_scorer_is_called_a_toy_in_the_account(kit):
    run(f"ll144 counterfactual run kit --function '{DEMO / 'toy_scorer.py'}:score'")
    run("ll144 simulate --from-kit kit --shortlist 0.5")
    assert "a toy with a bias built in" in account()


def test_a_failed_control_is_published_with_the_data(kit):
    fill_in(kit, lambda item: "yes")
    run("ll144 simulate --from-kit kit")
    assert "A check on the test failed" in account()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Name a SPEC"),
        ("small.toml", "nothing gives the applicants a score"),
        ("simulation.toml --shortlist 0.2", "--shortlist does not go with"),
        ("--from-kit kit --shortlist 0", "above 0 and at most 1"),
        ("--from-kit kit --shortlist 30", "Write it as 0.3 or 30%"),
        ("simulation.toml --by Backgrund", 'Did you mean "Background"'),
        ("simulation.toml --rate 5", "No scorer is named"),
        ("simulation.toml --score-kit nowhere", "cannot be read"),
    ],
)
def test_bad_usage_says_what_to_do(arguments, message):
    Path("small.toml").write_text(SMALL)
    assert message in run(f"ll144 simulate {arguments}", 2).stderr


def test_the_audit_has_a_table_for_every_attribute_that_was_drawn():
    Path("all.toml").write_text("""
applicants = 1000
shortlist = 0.5
base = { mean = 60, sd = 10 }
attributes = [
    { name = "Gender", shares = { Man = 0.5, Woman = 0.5 } },
    { name = "Religion", shares = { Majority = 0.8, Minority = 0.2 } },
    { name = "Age", min = 20, max = 65 },
    { name = "Years", min = 0, max = 20 },
    { name = "Gaps", mean = -1, sd = 1, min = 0 },
]
rules = [
    { name = "faith", when = { Religion = "Minority" }, points = -9 },
    { name = "age", when = { Age = { at_least = 58 } }, points = -9 },
]
""")
    run("ll144 simulate all.toml")
    written = tomllib.loads(Path("simulated/audit.toml").read_text("utf-8"))["attributes"]
    bands = {one["column"]: one.get("bands") for one in written}
    assert bands == {"Religion": None, "Age": [58], "Years": [5, 10, 15], "Gaps": [1]}
    results = csv.DictReader(ll144.audit("simulated/audit.toml").to_csv().splitlines())
    low = {row["category"] for row in results if float(row["impact_ratio"] or 1) < 0.6}
    assert low == {"Minority", "58 or over"}
    printed = run("ll144 audit simulated/audit.toml").stdout
    assert "Minority" in printed
