"""A column's collation and a client's settings change nothing in the result."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from datetime import datetime

import pytest
from click.testing import CliRunner

from ll144.cli import main
from ll144.warehouse.query.dialects import DIALECTS
from tests.warehouse.both_ways import Case, assert_same, figures
from tests.warehouse.engines import create, in_quotes, records
from tests.warehouse.messy import messy_case

HEAVY = pytest.mark.heavy
CASELESS = (
    "CREATE COLLATION IF NOT EXISTS caseless "
    "(provider = icu, locale = 'und-u-ks-level1', deterministic = false)"
)
COLLATIONS = {"postgres": ["caseless", '"C"', '"sv-x-icu"'], "duckdb": ["NOCASE.NOACCENT"]}
SETTINGS = {
    "columns": {"id": "ID", "sex": "Sex", "race": "none", "by": "Job", "date": "Day"},
    "selection": {"column": "Passed"},
    "input": {"repeats": "latest"},
    "joins": [{"on": "ID", "match": "exact"}],
    "scope": {"filters": [{"column": "Office", "keep": ["new york"], "match": "part"}]},
}
TABLES = {
    "applicants": {
        "ID": ["ab", "AB", "áb", "c", "c", "d"],
        "Job": ["Resume", "Résumé", "Resume", "IT", "IT", "IT"],
        "Day": [f"2025-03-0{day}" for day in range(1, 7)],
        "Office": ["New York", "NEW YORK, NY", "new york", "New York", "New York", "Néw York"],
        "Passed": ["Yes", "No", "Yes", "No", "Yes", "Yes"],
    },
    "answers": {"ID": ["ab", "AB", "áb", "c"], "Sex": ["Female", "Male", "Male", "Female"]},
}


@pytest.fixture
def engine(request):
    return request.getfixturevalue(request.param)


@dataclass
class Prepared:
    """An engine that runs some statements before the query."""

    engine: object
    statements: list

    @property
    def dialect(self):
        return self.engine.dialect

    def run(self, tables, query):
        return self.engine.run(tables, query, self.statements)


def collated(engine, tables):
    """The engine, with the columns of text in each of its collations in turn."""
    names = COLLATIONS[engine.dialect]
    texts = [
        f"ALTER TABLE {in_quotes(name)} ALTER {in_quotes(column)} TYPE TEXT"
        for name, table in tables.items()
        for column, values in table.items()
        if any(isinstance(value, str) for value in values)
    ]
    altered = [f"{text} COLLATE {names[at % len(names)]}" for at, text in enumerate(texts)]
    return Prepared(engine, [CASELESS] * (engine.dialect == "postgres") + altered)


@pytest.mark.parametrize("engine", ["duck", pytest.param("postgres", marks=HEAVY)], indirect=True)
def test_collated_columns_are_compared_letter_by_letter(engine, tmp_path):
    counted = assert_same(Case(SETTINGS, TABLES), collated(engine, TABLES), tmp_path)
    cells = counted.tally.slices[0].cells
    rates = {group.sex: (cell.selected, cell.applicants) for group, cell in cells.items()}
    assert rates == {"female": (2, 2), "male": (1, 2)}


@HEAVY
def test_so_they_are_where_duckdb_has_a_default_collation(duck, tmp_path):
    caseless = Prepared(duck, ["SET default_collation = 'NOCASE.NOACCENT'"])
    assert_same(Case(SETTINGS, TABLES), caseless, tmp_path)


@HEAVY
@pytest.mark.parametrize("seed", range(3000, 3004))
@pytest.mark.parametrize("engine", ["duck", "postgres"], indirect=True)
def test_collations_change_no_row_of_a_messy_result(engine, seed):
    case = messy_case(seed)
    query = case.query(engine.dialect)
    plain, other = (e.run(case.tables, query)[1] for e in (engine, collated(engine, case.tables)))
    assert sorted(other) == sorted(plain)


@HEAVY
@pytest.mark.parametrize("style", ["SQL, DMY", "Postgres, MDY", "German"])
def test_stored_dates_do_not_depend_on_the_clients_date_style(style, postgres, tmp_path):
    table = {"Sex": ["Male"] * 2, "Passed": [1, 0]}
    table["Day"] = [datetime(2025, 3, 4, 9, 5), datetime(2025, 4, 3)]
    settings = {
        "columns": {"id": "none", "sex": "Sex", "race": "none", "date": "Day"},
        "selection": {"column": "Passed"},
        "input": {"date_order": "month_first"},
        "scope": {"end": "2025-03-31"},
    }
    client = Prepared(postgres, [f"SET DateStyle = '{style}'"])
    counted = assert_same(Case(settings, {"t": table}), client, tmp_path)
    assert str(counted.account.last_date) == "2025-03-04"


# In UTF-8, Á and ” hold bytes that Windows-1252 has no letter for.
FOREIGN = Case(
    {
        "columns": {"id": "Nº", "sex": 'Género "Á" \\', "race": "none", "by": "部门 😀"},
        "selection": {"column": "Passed", "selected": ["Sí”"], "rejected": ["No"]},
        "input": {"repeats": "best"},
        "scope": {"filters": [{"column": "部门 😀", "drop": ["Ávila"]}]},
    },
    {
        "año": {
            "Nº": ["–", "–", "—", "1", "1", "2"],
            'Género "Á" \\': ["Female", "Male", "Male", "Female", "Female", "Male"],
            "部门 😀": ["Łódź 100%", "销售 😀", "Génie", "Génie", "Génie", "Ávila"],
            "Passed": ["Sí”", "No", "Sí”", "No", "Sí”", "No"],
        }
    },
)


@HEAVY
@pytest.mark.parametrize("encoding", ["WIN1252", "SJIS", "UTF8"])
def test_psql_in_any_encoding(encoding, postgres, tmp_path):
    if not shutil.which("psql"):
        pytest.skip("psql is not installed")
    ((name, table),) = FOREIGN.tables.items()
    rows = ", ".join("('" + "', '".join(row) + "')" for row in records(table))
    setup = f"\\encoding UTF8\n{create(name, table)}; INSERT INTO {name} VALUES {rows};"
    (tmp_path / "setup.sql").write_text(f"{setup}\n\\encoding {encoding}\n", encoding="utf-8")
    (tmp_path / "counts.sql").write_text(FOREIGN.query("postgres"), encoding="utf-8")
    server = ["-h", postgres.folder, "-p", "5432", "-U", "tester", "-d", "postgres"]
    files = ["--file", "setup.sql", "--file", "counts.sql", "--output", "counts.csv"]
    done = subprocess.run(
        ["psql", "-Xq", "-v", "ON_ERROR_STOP=1", "--csv", *server, *files],
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"]},
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "counts.csv").read_bytes().isascii()
    counted = FOREIGN.from_counts(tmp_path / "counts.csv")
    assert figures(counted) == figures(FOREIGN.from_rows(tmp_path))
    assert {part.segment for part in counted.tally.slices} == {"", "Łódź 100%", "销售 😀", "Génie"}
    assert counted.account.people_used == 4


@pytest.mark.parametrize("dialect", DIALECTS)
def test_only_a_name_can_put_more_than_ascii_into_a_query(dialect):
    settings = SETTINGS | {"scope": {"filters": [{"column": "Office", "keep": ["Ávila 😀"]}]}}
    assert Case(settings, TABLES).query(dialect).isascii()


def test_nor_can_a_name_in_postgres():
    assert FOREIGN.query("postgres").isascii()


def test_out_writes_the_query_in_utf_8_and_over_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = '[columns]\nid = "ID"\nsex = "Género"\nrace = "none"\n[selection]\ncolumn = "Passed"'
    (tmp_path / "audit.toml").write_text(config, encoding="utf-8")

    def sql(*flags):
        arguments = ["sql", "audit.toml", "--dialect", "duckdb", "--table", "t", *flags]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    written = sql("--out", "for them/counts.sql")
    assert (written.exit_code, written.stdout) == (0, "")
    assert "counts.sql" in written.stderr
    saved = (tmp_path / "for them/counts.sql").read_bytes()
    assert saved == sql().stdout_bytes
    assert '"Género"'.encode() in saved
    for out, cause in (("audit.toml", "already exists"), ("audit.toml/a.sql", "cannot be written")):
        refused = sql("--out", out)
        assert (refused.exit_code, refused.stdout) == (2, "")
        assert cause in refused.stderr
    assert (tmp_path / "audit.toml").read_text(encoding="utf-8") == config
