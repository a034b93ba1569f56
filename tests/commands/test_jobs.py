"""Any front end can call the jobs: they return values, and leave the streams alone."""

import ast
from datetime import date
from pathlib import Path

import ll144
from ll144.commands.audit import run_audit
from ll144.commands.check import check_file
from ll144.commands.counterfactual.analyze import analyze
from ll144.commands.counterfactual.make import KitRequest, make
from ll144.commands.counterfactual.run import score_kit
from ll144.commands.init import write_config
from ll144.commands.simulate import SimulationRequest, simulate
from ll144.commands.verify import verify
from ll144.commands.verify.findings import outcome
from ll144.commands.warranty import check_warranty
from ll144.counterfactual.matched import AnalysisSettings
from ll144.counterfactual.runner import RunCallbacks
from ll144.counterfactual.score_table import TableColumns
from ll144.counterfactual.scorers import ScorerSettings
from tests.making import DEMO, write

PACKAGE = Path(ll144.__file__).parent
TERMINAL = {"print", "input", "exit", "quit", "SystemExit", "sys.exit", "sys.stdout", "sys.stderr"}


def test_nothing_below_the_command_line_prints_prompts_or_exits():
    using = {
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Name | ast.Attribute)
        and isinstance(node.ctx, ast.Load)
        and ast.unparse(node) in TERMINAL
    }
    # That one keeps a user's own scoring function from printing among the results, or exiting.
    below = {name for name in using if not name.startswith("cli/")}
    assert below == {"counterfactual/scorers/function.py"}


def test_a_failed_gate_and_a_breach_are_values(tmp_path, capfd):
    data = write(tmp_path, "counts.csv", "sex,n,hired\nMale,1000,300\nFemale,800,180")
    settings = """[input]
        files = ["counts.csv"]
        [columns]
        count = "n"
        selected_count = "hired"
        [warranty]
        groups = ["sex"]"""
    config = write(tmp_path, "audit.toml", settings)
    assert write_config([data], tmp_path / "new.toml", None)
    written = run_audit([config], fail_under=0.8)
    assert (written.result.gate.outcome, written.folder) == ("under", tmp_path / "audit-report")
    assert outcome(verify([config])) == "agrees"
    assert check_warranty(config, None).result.outcome == "breached"
    published = PACKAGE.parent / "fixtures" / "formats" / "published-1.csv"
    assert check_file(published, today=date(2026, 3, 2)).failed
    assert capfd.readouterr() == ("", "")


def test_twins_are_made_scored_and_analyzed_with_progress_by_callback(tmp_path, capfd):
    made, called, folder = [], [], tmp_path / "kit"
    request = KitRequest(resumes=[DEMO / "resumes"], out=folder, sample=3)
    kit, _ = make(request, lambda *step: made.append(step))
    scorer = ScorerSettings(function=f"{DEMO / 'toy_scorer.py'}:score")
    run = score_kit(folder, scorer, callbacks=RunCallbacks(lambda *step: called.append(step)))
    _, stored = analyze([folder], TableColumns(), AnalysisSettings())
    pool = simulate(SimulationRequest(from_kit=folder, shortlist=0.5, out=tmp_path / "pool")).pool
    assert made == [(1, 3), (2, 3), (3, 3)]
    assert called[-1] == (len(kit.items), run.summary.scored)
    assert stored == folder / "analysis.json"
    assert len(pool) == sum(item.role == "twin" for item in kit.items)
    assert capfd.readouterr() == ("", "")
