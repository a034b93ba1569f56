"""A ranking's cut as a measure of the main audit, and as what a warranty is about."""

import json

import polars as pl
import pytest

import ll144
from ll144.errors import ConfigError
from tests.making import counts, pdf_text, run, write

RANKING = '[retrieval]\nresults = "retrieval-report/retrieval.json"\ndepth = 100\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Of 200 women and 200 men, 30 and 70 are in the top 100. Only 100 of the women qualify."""
    folder = tmp_path_factory.mktemp("ranking")
    order = ["F"] * 30 + ["M"] * 200 + ["F"] * 170
    people = pl.DataFrame({"sex": order}).with_row_index("candidate")
    people.with_columns(
        query=pl.lit("nurse"), score=1000 - pl.col("candidate"), ok=pl.col("candidate") < 300
    ).write_csv(folder / "ranks.csv")
    flags = ["--depth=100", "--depth=300", "--qualified=ok", "--out", folder / "retrieval-report"]
    assert run("retrieval", folder / "ranks.csv", *flags).exit_code == 0
    write(folder, "other.csv", "sex,selected\nF,1\nM,0")
    return folder


def test_a_cut_of_applicants_is_a_published_measure_even_with_no_other_data(folder):
    result = ll144.audit(write(folder, "a.toml", f"{RANKING}applicants = true"))
    assert counts(result, "sex", "top_100") == {"female": (30, 200), "male": (70, 200)}
    result.write(folder / "out")
    text = pdf_text(folder / "out/public/summary.pdf")
    assert "is selected if any of the tool's searches has them in its top 100" in text
    assert "tied with the last place is selected too" in text
    assert "In a ranking the unit is one person" in text
    assert "application to one position" not in text
    assert "data of its own" not in text


@pytest.mark.parametrize(
    ("applied", "keys"), [("true", ["selection", "top_100"]), ("false", ["selection"])]
)
def test_beside_other_data_only_a_cut_of_applicants_is_a_measure(folder, applied, keys):
    config = write(folder, "b.toml", f"{RANKING}applicants = {applied}")
    result = ll144.audit(folder / "other.csv", config)
    assert [one.measure.key for one in result.measures] == keys
    result.write(folder / "out")
    said = "The ranking has data of its own" in pdf_text(folder / "out/public/summary.pdf")
    assert said == (applied == "true")


@pytest.mark.parametrize(
    ("terms", "ratio", "code"),
    [("", 3 / 7, 1), ('qualified = "ok"', 6 / 7, 0), ('stages = "Top 300"', 0.5, 1)],
)
def test_the_warranty_at_a_depth(folder, terms, ratio, code):
    text = f'{RANKING}applicants = false\n[warranty]\ngroups = "sex"\n{terms}'
    done = run("warranty", write(folder, "c.toml", text), "--format=json")
    (comparison,) = json.loads(done.stdout)["comparisons"]
    (women,) = (group for group in comparison["groups"] if group["category"] == "female")
    assert (women["ratio"], done.exit_code) == (pytest.approx(ratio), code)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("[scope]\nstart = 2026-01-01", "cannot limit a ranking"),
        ("[scope]\nevery_nth = 2", "cannot limit a ranking"),
        ('[warranty]\nqualified = "licensed"', 'took the qualified from "ok"'),
        ('[input]\nfiles = "other.csv"\n[warranty]\nfloor = 0.8', 'as in stages = ."top_100".'),
    ],
)
def test_what_a_ranking_cannot_honour_is_refused(folder, more, cause):
    with pytest.raises(ConfigError, match=cause):
        ll144.audit(write(folder, "d.toml", f"{RANKING}applicants = true\n{more}"))


def test_the_warranty_tells_a_blank_from_not_qualified(tmp_path):
    rows = "x,a,M,3,yes\ny,a,M,1,\nx,b,F,2,no\ny,b,F,2,\nx,c,F,1,\ny,c,F,3,"
    table = write(tmp_path, "s.csv", f"query,candidate,sex,score,ok\n{rows}")
    run("retrieval", table, "--depth=1", "--qualified=ok", "--out", tmp_path / "r")
    text = '[retrieval]\nresults = "r"\napplicants = true\n[warranty]\nqualified = "OK"'
    people = ll144.audit(write(tmp_path, "a.toml", text)).warranty.population
    assert (people.qualified, people.not_qualified, people.unmarked) == (1, 1, 1)
