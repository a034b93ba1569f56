"""The rows behind a count add up to it."""

import random

import pytest

import ll144
from ll144.commands.workspace import rows as finding
from ll144.commands.workspace.config_file import ConfigFile
from ll144.commands.workspace.folders import Workspace
from ll144.commands.workspace.rows import CountedIn, rows_counted
from tests.app.applicants import STAGES, adding, applicants, as_csv, settings
from tests.making import heavy_but

RACES = ["White", "Asian", "Black or African American", "Declined", ""]
MEASURES = [
    {"selection": {"column": "Selected", "undecided": "Withdrawn"}},
    {"scores": [{"column": "Score", "cutoff": 6}]},
    {"classes": {"column": "Tier", "order": ["A", "B", "C"]}},
    {"funnel": {"column": "Reached", "stages": list(STAGES), "tool_decides": "Screen"}},
]


def saved(folder, rows, **tables):
    (folder / "export.csv").write_text(as_csv(rows))
    (folder / "audit.toml").write_text(settings(**tables))
    return ConfigFile.read(Workspace.open(folder), folder)


@pytest.mark.usefixtures("without_small_samples")
@pytest.mark.parametrize("seed", heavy_but(range(4), 1))
def test_the_rows_behind_any_count_add_up_to_it(tmp_path, seed):
    chance = random.Random(seed)
    rows = adding(
        applicants(70, seed) + applicants(20, seed + 100),
        Gender=["Male", "Female", "Female", "Non-binary", ""],
        Race=RACES,
        Selected=["Yes", "No", "Withdrawn"],
        Score=[*range(10), ""],
        Tier="ABC",
        Reached=STAGES,
        Age=[*range(30, 50), ""],
    )
    file = saved(
        tmp_path,
        rows,
        input={"repeats": chance.choice(["first", "latest", "best", "keep_all"])},
        columns={"by": "Job", "date": "Applied Date"},
        attributes=[{"column": "Age", "bands": [40]}],
        method={"known_on_both": seed % 2 == 1},
        scope={"start": chance.choice(["", "2025-03-01"])},
        **MEASURES[seed],
    )
    results = ll144.audit(file.path)
    counts = [
        (CountedIn(one.measure.key, one.segment, table.table, name, selected), count)
        for one in (*results.measures, *results.segments)
        for table in (*one.tables, *one.attributes)
        for name, row in [*((x.category, x) for x in table.rows), ("unknown", table.unknown)]
        for selected, count in ((False, row.applicants), (True, row.selected))
        if count
    ]
    for count, expected in chance.sample(counts, 8):
        listing = rows_counted(file, count, 0)
        assert (listing.people, len(listing.rows)) == (expected, expected), count
        for row in listing.rows:
            source = rows[row.line - 2]
            assert row.cells == tuple(str(source[column]) for column in listing.columns)
            assert count.segment in ("", source["Job"])
            if count.table == "sex" and count.category != "unknown":
                assert source["Gender"].lower() == count.category


def test_the_pages_of_a_listing_hold_each_row_once(tmp_path, monkeypatch):
    monkeypatch.setattr(finding, "PAGE", 20)
    file = saved(tmp_path, rows := applicants(90))
    count = CountedIn("selection", "", "sex", "female", False)
    lines = [row.line for page in range(5) for row in rows_counted(file, count, page).rows]
    assert lines == [at for at, row in enumerate(rows, 2) if row["Gender"] == "Female"]
