"""Small inputs for tests."""

import csv
import io

import polars as pl
import pytest
from click.testing import CliRunner
from pypdf import PdfReader

import ll144
from ll144.cli import main
from ll144.resources import bundled
from tests.formats.writers import WRITERS

DEMO = bundled("fixtures/demo")

STATEMENTS = {
    "audit": {"date": "2026-03-02", "employer": "Example Employer"},
    "tool": {"name": "Example Tool", "distribution_date": "2024-06-03"},
    "data": {
        "kind": "historical",
        "source": "The tracking system.",
        "explanation": "Every application.",
        "demographics": "Self-reported.",
    },
    "auditor": {
        "name": "Example Audit",
        "involvement": "Never involved.",
        "employment": "Never employed.",
        "financial_interest": "No interest.",
        "signed_by": "A. Signer",
        "signed_on": "2026-03-02",
    },
}


def heavy_but(cases, *quick):
    """Values of one parameter, of which only those in `quick` run in `make test`."""
    return [pytest.param(case, marks=() if case in quick else pytest.mark.heavy) for case in cases]


def config(**tables):
    return ll144.Config.model_validate(tables)


def complete(**changes):
    """A config with every required statement, and `changes` laid over its tables."""
    tables = {name: dict(table) for name, table in STATEMENTS.items()}
    for name, table in changes.items():
        tables[name] = tables[name] | table if name in tables else table
    return config(**tables)


def frame(text):
    rows = list(csv.reader(line.strip() for line in text.strip().splitlines()))
    return pl.DataFrame(rows[1:], schema=dict.fromkeys(rows[0], pl.String), orient="row")


def audit_counts(*rows, settings=None, **flags):
    """The audit of (sex, race, selected, applicants) rows."""
    data = pl.DataFrame(rows, schema=["sex", "race", "chosen", "n"], orient="row")
    return ll144.audit(data, settings, count="n", selected_count="chosen", **flags)


def counts(result, table, measure=None, segment=""):
    """{category: (selected, applicants)} for the categories that have people."""
    found = result.table(table, measure, segment)
    cells = {row.category: (row.selected, row.applicants) for row in found.rows if row.applicants}
    unknown = found.unknown
    return cells | (
        {"unknown": (unknown.selected, unknown.applicants)} if unknown.applicants else {}
    )


def left_out(result):
    return {entry.reason: entry.rows for entry in result.account.ledger.left_out}


def notices(result):
    return {notice.code: notice.values for notice in result.notices}


def write(folder, name, text):
    path = folder / name
    path.write_text("\n".join(line.strip() for line in text.strip().splitlines()) + "\n", "utf-8")
    return path


def save_workbook(path, sheets, merges=()):
    """An xlsx file. `sheets` holds each sheet's rows as comma-separated lines."""
    rows = {
        name: [[int(x) if x.isdigit() else x for x in row] for row in csv.reader(text.splitlines())]
        for name, text in sheets.items()
    }
    WRITERS["xlsx"](path, rows, (), merges, ())
    return path


def run(*arguments, **options):
    return CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False, **options)


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())
