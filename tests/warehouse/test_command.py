"""`ll144 sql`: what it writes for each dialect, and what it refuses."""

import pytest
import sqlglot
from click.testing import CliRunner
from sqlglot import exp

from ll144.cli import main
from ll144.warehouse.query.dialects import DIALECTS
from tests.warehouse.both_ways import Case, save
from tests.warehouse.messy import NASTY, messy_case

NAMED = '[columns]\nid = "ID"\nsex = "Sex"\nrace = "none"\n'
PLAIN = NAMED + '[[scores]]\ncolumn = "Score"\n'
JOINED = PLAIN + '[[joins]]\nfile = "self-id.csv"\non = "ID"\n'


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(config, *flags, dialect="duckdb"):
        (tmp_path / "audit.toml").write_text(config, encoding="utf-8")
        tables = () if "--table" in flags else ("--table", "applicants")
        arguments = ["sql", "audit.toml", "--dialect", dialect, *tables, *flags]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return invoke


def test_from_config_to_query_to_audit(run, duck, tmp_path):
    written = run(JOINED, "--table", "applicants", "--table", "ids", "--column", "ids=Sex")
    assert written.stdout.startswith("-- Counts for a bias audit")
    assert "-- What leaves the warehouse:" in written.stdout
    tables = {
        "applicants": {"ID": [1, 2, 3, 4], "Score": [1, 2, 3, 4]},
        "ids": {"ID": [1, 2, 3, 4], "Sex": ["Female", "Male", "Male", "Male"]},
    }
    save(tmp_path / "counts.csv", *duck.run(tables, written.stdout))
    audited = CliRunner().invoke(main, ["audit", "counts.csv", "audit.toml", "--format", "csv"])
    assert audited.exit_code == 0, audited.output
    assert "scoring,,sex,male,3,2," in audited.stdout
    assert "scoring,,sex,female,1,0," in audited.stdout


def test_exact_scores_and_untried_dialects_come_with_a_warning(run):
    written = run(PLAIN, "--scores", "exact", dialect="snowflake")
    assert "close to person-level" in written.stderr
    assert "do not run it" in written.stderr
    assert "EXACT SCORES" in written.stdout
    assert "person-level" not in run(PLAIN).output


@pytest.mark.parametrize("dialect", DIALECTS)
def test_names_and_values_parse_back_as_they_were_given(dialect):
    # BigQuery allows no backslash in a name.
    names = [name for name in NASTY[:5] if dialect != "bigquery" or "\\" not in name]
    filters = [{"column": name, "drop": NASTY[:5]} for name in names]
    settings = {
        "columns": {"id": "none", "sex": "Sex", "race": "none"},
        "selection": {"column": "placeholder_1"},
        "scope": {"filters": filters},
    }
    (tree,) = sqlglot.parse(Case(settings, {"a'; --": {}}).query(dialect), read=dialect)
    assert isinstance(tree, exp.Select)
    read = {column.name for column in tree.find_all(exp.Column) if column.table == "t"}
    assert read == {"Sex", "placeholder_1", *names}
    assert {t.name for t in tree.find_all(exp.Table) if t.alias == "t"} == {"a'; --"}
    assert {value.lower() for value in NASTY[:5]} <= {x.name for x in tree.find_all(exp.Literal)}


@pytest.mark.parametrize("dialect", ["snowflake", "bigquery"])
@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.heavy) for n in range(1, 12))]
)
def test_the_dialects_that_are_not_run_parse_back(dialect, seed):
    case = messy_case(seed, nasty_names=False)
    (tree,) = sqlglot.parse(case.query(dialect), read=dialect)
    assert tree.named_selects == ["ll144_counts", "n", "result_rows", "checksum"]
    steps = {step.alias for step in tree.ctes}
    assert {table.name for table in tree.find_all(exp.Table)} - steps == set(case.tables)


@pytest.mark.parametrize(
    ("table", "dialect", "written"),
    [
        ("hr.applications", "postgres", '"hr"."applications"'),
        ('db."a.b".c', "snowflake", '"db"."a.b"."c"'),
        ("`my-project.hr.applications`", "bigquery", "`my-project`.`hr`.`applications`"),
    ],
)
def test_names_of_tables(table, dialect, written, run):
    assert f"FROM {written} AS t" in run(PLAIN, "--table", table, dialect=dialect).stdout


@pytest.mark.parametrize(
    ("config", "flags", "message"),
    [
        ("[columns]\nrace = 'Race'", [], "id under [columns]\n  sex under [columns]\n  hispanic"),
        (NAMED, [], "column under [selection]"),
        (PLAIN + "[scope]\nstart = 2025-01-01", [], "date under [columns]"),
        (PLAIN + "[input]\nrow_per_race = true", [], "row_per_race under [input]"),
        (PLAIN + "[input]\nrepeats = 'first'", [], "The rows of a table have no order"),
        (PLAIN + "[input]\ndecimal = ','", [], 'decimal = ","'),
        (PLAIN + "[report]\nlist_left_out = true", [], "list_left_out"),
        (PLAIN + "[warranty]\nstart = 2025-01-01", [], "A period under [warranty]"),
        (PLAIN.replace('"Sex"', '"Predicted gender"'), [], "may not use inferred sex"),
        (PLAIN.replace("Score", "Sco\\nre"), [], "cannot be written in a name"),
        (JOINED, [], "it needs 2 tables, and --table names 1"),
        (JOINED, ["--table", "a", "--table", "b"], 'Nothing says which columns stand in "b"'),
        (JOINED, ["--table", "a", "--table", "b", "--column", "c=Sex"], "none of the tables"),
        (JOINED, ["--table", "a", "--table", "b", "--column", "b=Sexx"], 'Did you mean "Sex"?'),
        (PLAIN, ["--table", "a..b"], "is not a table's name"),
        (PLAIN, ["--table", "`a.b.c.d`"], "is not a table's name"),
        (PLAIN, ["--table", "ll144_people"], "one of the query's own steps"),
        (PLAIN, ["--after", "missing.csv"], "missing.csv"),
        (NAMED + "[selection]\ncolumn = 'Passed'", ["--scores", "exact"], "needs a score"),
    ],
)
def test_what_cannot_be_expressed_is_refused_by_name(config, flags, message, run):
    refused = run(config, *flags)
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert message in refused.stderr
