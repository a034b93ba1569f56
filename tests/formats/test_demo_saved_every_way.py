"""The demo's data gives the same results however it was saved."""

import csv
import gzip
import io
import json
from datetime import date

import polars as pl
import pytest

import ll144
from tests.making import DEMO, config, heavy_but

HEADER, *ROWS = csv.reader(io.StringIO((DEMO / "applicants.csv").read_text("utf-8")))
SETTINGS = {
    "scope": {"start": "2025-01-01", "end": "2025-12-31"},
    "funnel": {"column": "Furthest Stage", "stages": ["Screen", "Interview", "Offer", "Hired"]},
    "selection": {"column": "Selected"},
    "scores": [{"column": "Score"}],
}


def figures(source, **tables):
    result = ll144.audit(source, config(**SETTINGS | tables))
    return result.measures, result.account.ledger.rows_used


@pytest.fixture(scope="module")
def expected():
    return figures(DEMO / "applicants.csv")


def text(rows=(HEADER, *ROWS), **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def changed(**changes):
    """The rows, with a function applied to each filled cell of the columns named."""
    by_index = {HEADER.index(name.replace("_", " ")): change for name, change in changes.items()}
    cells = [[by_index.get(i, str)(c) if c else None for i, c in enumerate(row)] for row in ROWS]
    return [HEADER, *cells]


def dated(pattern):
    return text(
        changed(Applied_Date=lambda day: date.fromisoformat(day).strftime(pattern))
    ).encode()


def typed():
    return changed(Applied_Date=date.fromisoformat, Score=int, Selected=lambda cell: cell == "Yes")


def records():
    return [dict(zip(HEADER, row, strict=True)) for row in changed(Score=int)[1:]]


def parquet():
    buffer = io.BytesIO()
    pl.DataFrame(typed()[1:], schema=HEADER, orient="row").write_parquet(buffer)
    return buffer.getvalue()


def as_a_printed_report():
    blank, pad = [""] * len(HEADER), [""] * (len(HEADER) - 1)
    header = [f" {name.upper()} " for name in HEADER]
    top = [["Applicant flow – résumés", *pad], ["Run on 1/12/2026", *pad], blank]
    end = [["Total", *pad], blank, ["Confidential information. Do not distribute.", *pad]]
    return text([*top, header, *ROWS[:50], blank, header, *ROWS[50:], *end]).encode("cp1252")


WAYS = {
    "semicolons": lambda: text(delimiter=";").encode(),
    "bars, all quoted": lambda: text(delimiter="|", quoting=csv.QUOTE_ALL).encode(),
    "sep line": lambda: ("sep=;\r\n" + text(delimiter=";")).encode("utf-8-sig"),
    "tabs in UTF-16": lambda: text(delimiter="\t").encode("utf-16"),
    "bare CR": lambda: text(lineterminator="\r").encode(),
    "gzip": lambda: gzip.compress(text().encode()),
    "a printed report": as_a_printed_report,
    "lower case": lambda: text().lower().encode(),
    "decimal commas": lambda: text(changed(Score=lambda s: f"{s},0"), delimiter=";").encode(),
    "percent signs": lambda: text(changed(Score=lambda s: f"{s}%")).encode(),
    "month first": lambda: dated("%m/%d/%Y 11:30 PM"),
    "day first": lambda: dated("%d.%m.%y"),
    "month names": lambda: dated("%b %d, %Y"),
    "date numbers": lambda: text(
        changed(Applied_Date=lambda day: (date.fromisoformat(day) - date(1899, 12, 30)).days)
    ).encode(),
    "JSON": lambda: json.dumps({"applications": records()}).encode(),
    "JSON Lines": lambda: "\n".join(map(json.dumps, records())).encode(),
    "Parquet": parquet,
}


@pytest.mark.parametrize("way", heavy_but(WAYS, "a printed report", "decimal commas", "Parquet"))
def test_as_a_file(tmp_path, expected, way):
    (tmp_path / "export").write_bytes(WAYS[way]())
    assert figures(tmp_path / "export") == expected


@pytest.mark.heavy
@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_as_a_workbook(tmp_path, workbook, expected, kind):
    sheets = {"Notes": [["Made on Monday"]], "Data": [["Applicant flow"], [], *typed()]}
    (tmp_path / "export").write_bytes(workbook(kind, sheets))
    assert figures(tmp_path / "export", input={"sheet": "Data"}) == expected


def test_with_self_identification_and_scores_in_files_of_their_own(tmp_path, expected):
    data = pl.read_csv(DEMO / "applicants.csv", infer_schema=False)
    personal, key = ["Gender", "Race", "Hispanic or Latino"], pl.col("Application ID").alias("Ref")
    data.drop(*personal, "Score").write_csv(tmp_path / "applications.csv")
    data.select(key, "Score").drop_nulls().reverse().write_csv(tmp_path / "scores.csv")
    one_row_a_race = data.select(key, *personal).with_columns(pl.col("Race").str.split("; "))
    one_row_a_race.explode("Race").write_csv(tmp_path / "self-id.csv")
    joins = [
        {"file": tmp_path / name, "on": {"Application ID": "Ref"}, "row_per_race": True}
        for name in ("scores.csv", "self-id.csv")
    ]
    assert figures(tmp_path / "applications.csv", joins=joins) == expected
