"""`ll144 check`: checks whether someone else's published audit is consistent and complete.

Start with `check_file`. `published/` reads the tables, `analysis/` checks them, and `report.py`
puts the findings into words.
"""

from datetime import date, timedelta
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ll144 import eeo1, law
from ll144.commands.check.published import COLUMNS, read_published
from ll144.commands.check.results import Check
from ll144.config.fields import Date
from ll144.config.method import Method
from ll144.errors import ConfigError, OutputError, quoted
from ll144.report.csv_files import csv_text
from ll144.report.output_folder import is_taken, write_new
from ll144.report.words import Words


def check_file(
    path: Path, *, sheet: str | None = None, audit_date: str | None = None, today: date
) -> Check:
    """Check the tables in `path` and, given the audit's date, whether it has lapsed by `today`."""
    from ll144.commands.check.analysis import check_published, validity_on

    validity = None if audit_date is None else validity_on(today, _past_day(audit_date, today))
    return check_published(read_published(path, sheet=sheet), Method(), validity)


def _past_day(text: str, today: date) -> date:
    try:
        day: date = TypeAdapter(Date).validate_python(text)
    except ValidationError:
        raise ConfigError(
            f"--audit-date: {quoted(text)} is not a possible date. "
            "Write year-month-day, as in 2026-03-02."
        ) from None
    # A day's grace, since the auditor may be in another time zone than this clock.
    if day > today + timedelta(days=1):
        raise ConfigError(
            f"--audit-date: {day} is in the future. Give the date that the audit bears."
        )
    return day


def template(words: Words) -> str:
    """A CSV table to fill in, with a row for every category that the rule requires."""
    rows = []
    for table, categories in law.TABLES.items():
        for category in categories:
            keys = category.split("+")
            sex, race = (
                next((words.category(key) for key in keys if key in kind), "")
                for kind in (eeo1.SEXES, eeo1.RACES)
            )
            rows.append(["selection", "", table, sex, race])
    rows.append(["selection", "", eeo1.UNKNOWN, "", ""])
    return csv_text(COLUMNS, (row + [""] * (len(COLUMNS) - len(row)) for row in rows))


def write_template(path: Path, words: Words) -> None:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise OutputError(
            f"{path}: the blank table is a CSV file, which any spreadsheet opens. "
            f"Name it {path.with_suffix('.csv').name}."
        )
    if is_taken(path):
        raise OutputError(
            f"{path}: already exists, so nothing was written. Choose another name, or leave out "
            "--template to check it."
        )
    write_new(path, template(words).encode())
