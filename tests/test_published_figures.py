"""Real data sets, against figures that others computed."""

import re

import pytest

from tests.making import csv_rows, run

RACES = {
    "A": "asian",
    "B": "black",
    "H": "hispanic",
    "W": "white",
    "afam": "black",
    "cauc": "white",
}
SEXES = {"M": "male", "W": "female"}
MAPS = [f"--map=race:{code}={RACES[code]}" for code in "ABHW"]
FLAGS = {
    "ricci.csv": ["--score=Combine", "--cutoff=70", "--by=Position", *MAPS],
    "resume_callbacks.csv": ["--selected=call"],
    "employer_callbacks.csv": ["--selected=cb"],
    "gpt_rankings.csv": ["--selected=top", "--by=model", "--by=job", *MAPS],
    "berkeley_counts.csv": ["--selected=Admit=Admitted", "--count=Freq", "--by=Dept"],
}


@pytest.fixture(scope="module")
def audited(reference_data, tmp_path_factory):
    def audit(name):
        file, out = reference_data / "sets" / name, tmp_path_factory.mktemp("report")
        done = run("audit", file, *FLAGS[name], "--format=csv", "--out", out)
        assert done.exit_code == 0, done.stderr
        return {(r["measure"], r["segment"], r["category"]): r for r in csv_rows(done.stdout)}

    return {name: audit(name) for name in FLAGS}


def test_every_independently_computed_figure(reference_data, audited):
    expected = csv_rows((reference_data / "sets" / "expected.csv").read_text())
    assert {row["file"] for row in expected} == set(FLAGS)
    for row in expected:
        place = re.match(r"(?:dept )?(.*?)(:|$)", row["analysis"])[1]
        segment = "" if place == "pooled" or " = " in place else place
        parts = dict(zip(row["by"].split(" x "), row["group"].split(" + "), strict=True))
        names = [(SEXES, parts.get("sex")), (RACES, parts.get("race"))]
        category = "+".join(codes.get(name, name.lower()) for codes, name in names if name)
        median = re.search(r"median ([\d.]+)", row["analysis"])
        found = audited[row["file"]]["scoring" if median else "selection", segment, category]
        assert (found["applicants"], found["selected"]) == (row["n"], row["selected"]), row
        assert found["median"] == (median[1] if median else "")
        for figure in ("rate", "impact_ratio"):
            assert float(found[figure]) == pytest.approx(float(row[figure]), abs=1e-10), row


def test_all_of_bloombergs_published_ratios(reference_data, audited):
    published = csv_rows((reference_data / "sets" / "gpt_rankings_published.csv").read_text())
    assert len(published) == 64
    for row in published:
        race, sex = row["demo"].split("_")
        key = "selection", f"{row['model']} / {row['job']}", f"{SEXES[sex]}+{RACES[race]}"
        ratio = float(audited["gpt_rankings.csv"][key]["impact_ratio"])
        assert ratio == pytest.approx(float(row["disparate_impact_ratio"]), abs=1e-12)
