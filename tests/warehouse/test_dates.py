"""A query reads a date in figures, with any time of day, as intake reads it in a file."""

import random
from datetime import datetime, timedelta

import pytest

from ll144.warehouse.query.dates import timestamp
from ll144.warehouse.query.dialects import DIALECTS
from ll144.warehouse.query.statement import SqlStatement
from tests.warehouse.both_ways import Case, assert_same

ENGINES = ["duck", pytest.param("postgres", marks=pytest.mark.heavy)]


@pytest.fixture
def engine(request):
    return request.getfixturevalue(request.param)


def in_query(engine, texts, order):
    sql = SqlStatement(DIALECTS[engine.dialect])
    fields = ["t.place", timestamp(sql, "t.written", order)]
    sql.count("moment", fields, sql.table(["dates"]))
    table = {"place": list(range(len(texts))), "written": texts}
    _, rows = engine.run({"dates": table}, sql.to_sql())
    found = dict(item.split("~")[1:3] for item, *_ in rows)
    return {text: found[str(at)] for at, text in enumerate(texts)}


def drawn(draw, order):
    """A moment, and one way to write it."""
    start = datetime(1969, 1, 1) + timedelta(days=draw.randrange(36_500))
    m = start + timedelta(hours=draw.choice([0, 1, 9, 11, 12, 13, 23]))
    pad, half = draw.choice(["", "02"]), draw.choice(["", "", " AM", "am", "\u202fa. m."])
    month, day, year = f"{m.month:{pad}}", f"{m.day:{pad}}", draw.choice([f"{m:%Y}", f"{m:%y}"])
    forms = {"month_first": (month, day, year), "day_first": (day, month, year)}
    year_first = (f"{m:%Y}", month, day)
    text = draw.choice("/.-").join(draw.choice([year_first, forms.get(order, year_first)]))
    parts = draw.randrange(5)
    if not parts:
        return start, text
    if parts == 1:
        half = draw.choice([" AM", "a.m."])
    text += draw.choice([" ", " ", "T", ", ", "  at "])
    text += f"{(m.hour % 12 or 12) if half else m.hour:{pad}}"
    mark = draw.choice("::.")
    for unit in ("minute", "second")[: parts - 1]:
        m = m.replace(**{unit: draw.randrange(60)})
        text += f"{mark}{getattr(m, unit):02}"
    if parts == 4:
        m, text = m.replace(microsecond=250_000), text + draw.choice([".25", ",2500009"])
    text += half.replace("a", "p").replace("A", "P") if m.hour >= 12 else half
    return m, text + draw.choice(["", "", "Z", " EST", " -0500", "+5:30", " America/New_York"])


@pytest.mark.parametrize("order", [None, "month_first", "day_first"])
@pytest.mark.parametrize("engine", ENGINES, indirect=True)
def test_drawn_moments_read_back(engine, order):
    draw = random.Random(str(order))
    written = {text: moment for moment, text in (drawn(draw, order) for _ in range(300))}
    expected = {text: f"{moment:%Y%m%d%H%M%S%f}" for text, moment in written.items()}
    assert in_query(engine, list(written), order) == expected


@pytest.mark.parametrize("engine", ENGINES, indirect=True)
def test_what_is_no_moment_is_not_read_as_one(engine):
    times = ["24:00", "9:60", "9:5", "9", "13:00 AM", "9:05:61", "9:05 soon", "109:05", "25 PM"]
    days = ["2/29/25", "13/1/2025", "4/29/025", "4/29", "4/29/2025/1", "2025-4-31", "9:05", ""]
    texts = [*(f"4/29/2025 {time}" for time in times), *days]
    assert set(in_query(engine, texts, "month_first").values()) == {""}
    assert in_query(engine, ["4/29/2025 9:05"], None) == {"4/29/2025 9:05": ""}


@pytest.mark.parametrize("engine", ENGINES, indirect=True)
def test_the_latest_of_two_rows_is_the_same_as_from_a_file(engine, tmp_path):
    draw = random.Random(1)
    pairs = [
        ("4/29/2025 10:05", "4/29/2025 9:05"),
        ("4/29/25 1:05 PM", "4/29/2025 11:05 AM"),
        ("4/29/2025 1:00 AM", "4/29/2025 12:30 AM"),
        ("2025/4/29 12:30 America/New_York", "2025-04-29 9:05"),
    ]
    texts = [text for pair in pairs for text in pair]
    texts += [drawn(draw, "month_first")[1] for _ in range(100)]
    table = {
        "ID": [str(at // 2) for at in range(len(texts))],
        "Sex": ["Female"] * 8 + ["Male"] * 100,
        "Passed": ["No", "Yes"] * 54,
        "Day": texts,
    }
    settings = {
        "columns": {"id": "ID", "sex": "Sex", "race": "none", "date": "Day"},
        "selection": {"column": "Passed"},
        "input": {"repeats": "latest", "date_order": "month_first"},
    }
    cells = assert_same(Case(settings, {"t": table}), engine, tmp_path).tally.slices[0].cells
    assert [(c.selected, c.applicants) for g, c in cells.items() if g.sex == "female"] == [(0, 4)]
