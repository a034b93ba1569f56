import csv
import io
import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from ll144.cli import main
from tests.counterfactual.rig import merit_scorer, serving, small_kit, write_kit

KIT = small_kit(8)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_kit(tmp_path / "kit", KIT)


def ll144(*arguments):
    return CliRunner().invoke(main, ["counterfactual", *arguments], catch_exceptions=False)


def test_from_an_endpoint_to_a_gate_without_a_secret_written(monkeypatch, tmp_path):
    monkeypatch.setenv("ATS_KEY", "secret-key")
    score = merit_scorer(6)

    def answer(body, request):
        if "Brad\nfile 3" in body["resume"]:
            return 422, {}, f"{request.headers['X-Key']} {request.path}".encode()
        return score(body["resume"])

    with serving(answer) as url:
        address = url.replace("//", "//me:secret-word@") + "/score?token=secret-token"
        ran = ll144("run", "kit", "--url", address, "--key-env", "ATS_KEY", "--key-header", "X-Key")
    assert (ran.exit_code, ran.stdout) == (0, "")
    assert "1 call failed, and counts as missing: http_422" in ran.stderr
    assert f"{len(KIT.items)} of {len(KIT.items)} calls" in ran.stderr

    shown = ll144("analyze", "kit", "--max-gap", "2")
    assert shown.exit_code == 1
    assert re.search(r"Women vs\. Men +8 +−6\.00 .* Sensitive", shown.stdout)
    assert ll144("analyze", "kit/calls.jsonl", "--max-gap", "6").exit_code == 0
    written = [path.read_text(encoding="utf-8") for path in tmp_path.glob("kit/*")]
    assert "secret" not in "".join([ran.output, shown.output, *written])


def test_a_sheet_filled_in_by_hand():
    score = merit_scorer(6)
    rows = [f"{item.id};{score(item.text):.1f}".replace(".", ",") for item in KIT.items]
    Path("filled.csv").write_text("\n".join(["id;score", *rows]))
    printed = ll144("analyze", "kit", "filled.csv", "--format", "json").stdout
    assert printed == Path("kit/filled.analysis.json").read_text(encoding="utf-8")
    analysis = json.loads(printed)
    assert (analysis["origin"]["kind"], analysis["effects"][0]["difference"]) == ("sheet", -6)


def test_a_table_with_other_names_and_a_key_of_two_columns():
    rows = ["a,1,m,1", "a,1,=f,2", "b,1,m,1", "b,1,=f,4"]
    Path("t.csv").write_text("\n".join(["Job,Run,Who,Place", *rows]))
    flags = ["--resume=job", "--resume=run", "--group=who", "--score=place", "--kind=rank"]
    result = ll144("analyze", "t.csv", *flags, "--format=csv", "--max-gap=1")
    (row,) = csv.DictReader(io.StringIO(result.stdout))
    assert result.exit_code == 3
    shown = [row[key] for key in ("group", "baseline", "difference", "rank_displacement")]
    assert shown == ["'=f", "m", "2.0", "0.5"]
    assert row["noise_floor"] == row["flips_against"] == ""


def test_the_results_never_replace_another_file():
    content = "resume,group,score\na,x,3\na,y,4\n"
    Path("t.csv").write_text(content)
    assert ll144("analyze", "t.csv", "--out", "t.csv").exit_code == 2
    assert Path("t.csv").read_text() == content


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "kit"], "No scorer is named"),
        (["run", "absent", "--function", "builtins:len"], "ll144 counterfactual make"),
        (["analyze", "kit"], "has no scores yet"),
        (["analyze", "kit", "a.csv", "b.csv"], "Name one table"),
        (["analyze", "kit", "a.csv", "--baseline", "men"], "--baseline is for a table"),
        (["analyze", "absent.csv"], "absent.csv"),
    ],
)
def test_mistakes(arguments, message):
    result = ll144(*arguments)
    assert (result.exit_code, message in result.stderr) == (2, True)
