import json
import shutil
import subprocess
from io import BytesIO
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

import ll144
from ll144.errors import ConfigError
from ll144.render.theme import load_theme
from ll144.report.words import load_words
from ll144.report.workpapers import tables, workpapers
from tests.report.audits import COUNTS, counted, demo, reported

# The ratio 0.80 exactly; nobody selected; one category; nobody known; a small reference.
EDGES = (
    ("Female", "White", 3, 2, "Exact"),
    ("Male", "White", 6, 5, "Exact"),
    ("Female", "Asian", 30, 0, "None"),
    ("Male", "White", 30, 0, "None"),
    ("Male", "White", 9, 4, "One"),
    ("", "", 7, 1, "_x0041_"),
    *((*row, "Usual") for row in COUNTS),
)


def written(config, **flags):
    result = ll144.audit(config, **flags)
    return workpapers(result, load_words(result.method), load_theme())


def opened(content, **options):
    return load_workbook(BytesIO(content), **options)


def table(sheet, title):
    """The rows under a title, by their first cells."""
    rows = list(sheet.iter_rows(values_only=True))
    rows = rows[[row[0] for row in rows].index(title) + 1 :]
    end = next((at for at, row in enumerate(rows) if row[0] is None), None)
    return {row[0]: row for row in rows[:end]}


def test_rates_and_ratios_are_formulas_with_their_values(tmp_path):
    content = written(counted(tmp_path))
    live = table(opened(content)["Tables"], "Selection · Sex")["Female"]
    assert live[1:3] == (1606, 547)
    assert live[4] == '=IF(B5=0,"–",C5/B5)'
    assert live[5].startswith("=IF(")
    shown = table(opened(content, data_only=True)["Tables"], "Selection · Sex")["Female"]
    assert shown[4:7] == pytest.approx((547 / 1606, 547 / 1606 / (701 / 1923), "No"))


def test_a_figure_that_does_not_exist_is_a_dash(tmp_path):
    book = opened(written(counted(tmp_path), exclude_small="Few"), data_only=True)
    rows = table(book["Tables"], "Selection · Race/ethnicity")
    assert rows["Native American or Alaska Native"][4:7] == ("–", "–", "–")
    assert rows["Two or More Races"][3:7] == pytest.approx((1, 5 / 6, "–", "–"))
    assert rows["Highest rate compared"][4] == pytest.approx(859 / 2241)


def test_the_ledger_the_labels_and_the_settings_are_there(tmp_path):
    book = opened(written(counted(tmp_path)), data_only=True)
    assert book.sheetnames == ["About", "Tables", "Ledger", "Labels", "Settings"]
    ledger = table(book["Ledger"], "The applicants' files")
    assert (ledger["Read"][1], ledger["Read, less used and left out"][1]) == (9, 0)
    assert ("Race", "White", "White", "Its spelling", 3) in book["Labels"].values
    ((sheet, cell),) = book.defined_names["Threshold"].destinations
    assert book[sheet][cell].value == 0.8


def test_the_bytes_do_not_depend_on_the_clock(tmp_path):
    content = written(counted(tmp_path))
    assert content == written(tmp_path / "audit.toml")
    assert {part.date_time[0] for part in ZipFile(BytesIO(content)).infolist()} == {1980}
    assert ZipFile(BytesIO(content)).read("docProps/core.xml").count(b"2026-03-02T12:00:00Z") == 2


def test_segments_run_on_to_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MOST_ROWS", 60)
    book = opened(written(counted(tmp_path, EDGES)))
    sheets = [sheet for sheet in book if sheet.title.startswith("Segments")]
    assert sheets[1].title == "Segments 2"
    assert max(sheet.max_row for sheet in sheets) <= 60
    assert sum(row[0] == "Unknown" for sheet in sheets for row in sheet.values) == 5 * 3


def test_an_impossible_name_for_a_sheet_is_explained(tmp_path):
    (tmp_path / "own/wording").mkdir(parents=True)
    (tmp_path / "own/wording/workpapers.toml").write_text('sheet.ledger = "In/out"')
    with pytest.raises(ConfigError, match='"In/out" cannot name a sheet'):
        reported(counted(tmp_path, more='[report]\ntemplates = "own"'))


def recalculated(folder, books):
    """openpyxl saves formulas without their values, so every value read back is LibreOffice's."""
    for name, book in books.items():
        book.save(folder / name)
        assert load_workbook(folder / name, data_only=True)["Tables"]["E4"].value is None
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "done", *books]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
    return {name: load_workbook(folder / "done" / name, data_only=True) for name in books}


def near(values):
    return [pytest.approx(one, rel=1e-12) if isinstance(one, float) else one for one in values]


def assert_agrees(sheet, results):
    """Row by row with results.json."""
    expected = [
        row
        for result in results
        for table in result["tables"] + result["attributes"]
        for row in (
            *(r for r in table["rows"] if r["applicants"] or not result["segment"]),
            table["unknown"],
        )
    ]
    rows = [row for row in sheet.iter_rows(min_row=2, values_only=True) if row[1] is not None]
    assert len(rows) == len(expected) > 0
    for row, wanted in zip(rows, expected, strict=True):
        below = None if wanted.get("impact_ratio") is None else ("No", "Yes")[wanted["below"]]
        keys = ("applicants", "selected", "rate", "impact_ratio", "ratio_to_large")
        found = [None if row[at] == "–" else row[at] for at in (1, 2, 4, 5, 7, 6)]
        assert found == near([*map(wanted.get, keys), below]), row


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_libreoffice_recalculates_the_same_figures_and_follows_a_change(tmp_path):
    for name in ("demo", "edges", "excluded"):
        (tmp_path / name).mkdir()
    reports = {
        "demo.xlsx": demo(tmp_path / "demo"),
        "edges.xlsx": reported(counted(tmp_path / "edges", EDGES)),
        "excluded.xlsx": reported(counted(tmp_path / "excluded", EDGES), exclude_small="Few"),
    }
    paths = {name: report / "confidential/workpapers.xlsx" for name, report in reports.items()}
    changed = load_workbook(paths["edges.xlsx"])
    for cell, count in {"B4": 1000, "C4": 300, "B5": 800, "C5": 180}.items():
        changed["Tables"][cell] = count
    books = {name: load_workbook(path) for name, path in paths.items()}
    done = recalculated(tmp_path, books | {"changed.xlsx": changed})

    for name, report in reports.items():
        results = json.loads((report / "confidential/results.json").read_bytes())
        assert_agrees(done[name]["Tables"], results["measures"])
        assert_agrees(done[name]["Segments"], results["segments"])
        for sheet in load_workbook(paths[name], data_only=True):
            for stored, fresh in zip(sheet.values, done[name][sheet.title].values, strict=True):
                assert list(stored) == near(fresh) or "_x0041_" in stored[0]
    assert "_x0041_ · Selection · Sex" in [row[0] for row in done["edges.xlsx"]["Segments"].values]
    exact = table(done["edges.xlsx"]["Segments"], "Exact · Selection · Sex")["Female"]
    assert exact[5:7] == pytest.approx((0.8, "No"))
    female = table(done["changed.xlsx"]["Tables"], "Selection · Sex")["Female"]
    assert female[4:7] == pytest.approx((0.225, 0.75, "Yes"))
