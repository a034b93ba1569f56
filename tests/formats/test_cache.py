import gzip
import io
import json
import os
import random
from dataclasses import replace
from functools import partial

import polars as pl
import pytest

import ll144
from ll144.errors import InputError, in_app
from ll144.formats import ReadOptions, cache, delimited, open_table, open_tables, sheets, source
from ll144.formats.aggregation import RowKeys
from ll144.formats.cache import TableCache
from ll144.progress import listener

SEEDS = int(os.environ.get("LL144_EXAMPLES", "40"))
HEADER = ["id", "sex", "race", "selected"]
OTHER_HEADER = ["no", "kind", "group", "result"]
KINDS = ["csv", "gzip", "zip", "json", "xlsx", "xls", "ods", "xlsb", "xml", "html", "mhtml"]
NAMES = [(), HEADER, OTHER_HEADER, HEADER + OTHER_HEADER]
OPTIONS = {
    "sheet": [None, None, "Data", "Data (2)", "Other", "Table 2"],
    "sheets": [(), (), ("Data", "Data (2)"), ("Other", "Data")],
    "hidden_rows": [None, "keep", "leave_out"],
    "encoding": [None, "utf-8", "cp1252"],
    "separator": [None, ",", ";"],
    "header_line": [None, None, 1, 2, 3],
    "expected": [frozenset(names).__contains__ for names in NAMES],
    "config_table": [("input",), ("joins", 0)],
    "hidden_rows_table": [("input",), ("joins", 0)],
}


class Cancelled(BaseException):
    pass


def people(count, start=0):
    races = ["Asian", "Métis", "White"]
    return [[n, "FM"[n % 2], races[n % 3], int(n % 5 < 2)] for n in range(start, start + count)]


def as_csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


def all_rows(path):
    table = open_table(path, ReadOptions())
    return table.read(table.columns).frame.rows()


def outcome(path, options, columns):
    """All that can be seen of a file, or the error."""

    def seen(rows):
        return rows.frame.rows(), rows.frame.schema, replace(rows, frame=None)

    found = []
    try:
        for table in open_tables(path, options):
            found += [table, table.sheet, seen(table.sample(5)), seen(table.sample(100))]
            found.append(seen(table.read(table.columns[columns])))
            keys = RowKeys(table.columns[:1], table.columns[:1])
            found += [seen(table.read(table.columns, keys)), list(map(list, keys.seen))]
    except InputError as error:
        found += [str(error), error.questions]
    return found


@pytest.fixture
def export(workbook, zipped):
    def export(kind, draw):
        top = draw.choice([[], [["Report"]], [OTHER_HEADER]])
        end = draw.choice([[], [], [["Total", "", "", 3]], [["Page 1"]], [[1, 2, 3, 4, 5]]])
        rows = [*top, HEADER, *people(draw.randint(8, 20), draw.randint(10, 50)), *end]
        other = [OTHER_HEADER, *people(6, 70)]
        if kind == "json":
            lists = {"a": [HEADER, *people(draw.randint(3, 9))], "b": other}
            records = {
                key: [dict(zip(head, row, strict=True)) for row in rest]
                for key, (head, *rest) in lists.items()
            }
            return json.dumps(records).encode()
        if kind in ("csv", "gzip", "zip"):
            text = as_csv(rows)
            both = zipped({"a.txt": text, "b.txt": as_csv(other)})
            return {"csv": text, "gzip": gzip.compress(text), "zip": both}[kind]
        more = draw.choice([{}, {"Data (2)": people(9, 80)}, {"Other": other}])
        merges = draw.choice([(), [(4, 5, 1, 2)]]) if kind in ("xlsx", "xlsb") else ()
        hidden_rows = draw.choice([(), (6,)])
        return workbook(kind, {"Data": rows, **more}, merges=merges, hidden_rows=hidden_rows)

    return export


@pytest.fixture
def parses(monkeypatch):
    """A list that grows whenever the rows of a sheet or a text file are parsed."""
    calls = []

    def counted(parse, *arguments, **keywords):
        calls.append(parse)
        return parse(*arguments, **keywords)

    for module, name in ((sheets, "_load"), (delimited, "_batches")):
        monkeypatch.setattr(module, name, partial(counted, getattr(module, name)))
    return calls


def cancelled_run(store, steps, work):
    """Run `work`, and cancel it at its report number `steps` if it gets that far."""
    left = iter(range(steps))

    def report(_):
        if next(left, None) is None:
            raise Cancelled

    token = listener.set(report)
    try:
        with store.in_use():
            work()
    except Cancelled:
        pass
    finally:
        listener.reset(token)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_cached_equals_uncached_whatever_changes(seed, export, tmp_path, monkeypatch):
    draw = random.Random(seed)
    monkeypatch.setattr(source, "BLOCK_BYTES", draw.choice([200, 1 << 20]))
    store = TableCache(draw.choice([cache.MAX_BYTES, cache.MAX_BYTES, 30_000]))
    kind, path = KINDS[seed % len(KINDS)], tmp_path / "a"
    versions = [export(kind, draw), export(kind, draw)]
    versions.append(versions[0].replace(b",F,", b",M,"))
    path.write_bytes(versions[0])
    options = ReadOptions(expected=OPTIONS["expected"][1])
    for _ in range(25):
        change = draw.choice([*OPTIONS, "expected", "bytes", "bytes", "name", "cancel", "nothing"])
        columns = draw.choice([slice(None), slice(1, 3)])
        if change in OPTIONS:
            options = replace(options, **{change: draw.choice(OPTIONS[change])})
        elif change == "bytes":
            path.write_bytes(draw.choice(versions))
        elif change == "name":
            path = path.rename(tmp_path / draw.choice("ab"))
        elif change == "cancel":
            store.clear()
            cancelled_run(store, draw.randrange(15), partial(outcome, path, options, columns))
        token = in_app.set(draw.random() < 0.9)
        try:
            with store.in_use():
                cached = outcome(path, options, columns)
            assert cached == outcome(path, options, columns)
        finally:
            in_app.reset(token)
        assert store.held_bytes <= store.max_bytes


@pytest.mark.parametrize("kind", ["csv", "xlsx", "xls", "ods", "xlsb", "xml"])
def test_a_file_is_parsed_once_whatever_is_answered(kind, workbook, parses, tmp_path):
    rows, path, store = [HEADER, *people(30)], tmp_path / "a", TableCache()
    path.write_bytes(as_csv(rows) if kind == "csv" else workbook(kind, rows))
    answers = [
        ReadOptions(),
        ReadOptions(expected=HEADER.__contains__),
        ReadOptions(sheet="Data", hidden_rows="keep", header_line=1, config_table=("joins", 0)),
    ]
    for options, column in zip(answers, HEADER, strict=False):
        with store.in_use():
            open_table(path, options).read([column])
    assert len(parses) == 1
    all_rows(path)
    assert len(parses) == 2


def test_an_audit_is_the_same_after_an_answer_and_parses_nothing(workbook, parses, tmp_path):
    rows = [[n, sex, "Asian" if n % 3 else "White", won] for n, sex, _, won in people(90)]
    (tmp_path / "a.xlsx").write_bytes(workbook("xlsx", [HEADER, *rows]))
    store = TableCache()
    with store.in_use():
        ll144.audit(tmp_path / "a.xlsx", selected="selected=1")
    with store.in_use():
        cached = ll144.audit(tmp_path / "a.xlsx", selected="selected=0")
    assert len(parses) == 1
    assert cached == ll144.audit(tmp_path / "a.xlsx", selected="selected=0")


@pytest.mark.parametrize("step", [cache._TIMESTAMP_STEP_NS, 0])
def test_a_rewrite_with_the_same_size_and_date_is_seen(step, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_TIMESTAMP_STEP_NS", step)
    path = tmp_path / "a.csv"
    path.write_text("id,sex\n1,F\n")
    before = path.stat()
    with TableCache().in_use():
        assert all_rows(path) == [(2, "1", "F")]
        path.write_text("id,sex\n1,M\n")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        while not step and os.name == "posix" and path.stat().st_ctime_ns == before.st_ctime_ns:
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert all_rows(path) == [(2, "1", "M")]


def test_rows_read_after_a_rewrite_are_not_kept_under_the_earlier_hash(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,sex\n1,F\n")
    with TableCache().in_use():
        table = open_table(path, ReadOptions())
        path.write_text("id,sex\n1,M\n")
        table.read(table.columns)
        path.write_text("id,sex\n1,F\n")
        assert all_rows(path) == [(2, "1", "F")]


def test_a_text_file_that_is_too_large_is_not_held_and_frees_the_rest(parses, tmp_path):
    path, store = tmp_path / "a.csv", TableCache(100_000)
    path.write_bytes(as_csv([HEADER, *people(10_000)]))
    with store.in_use():
        store.put("earlier", bytes(100))
    with store.in_use():
        assert all_rows(path) == all_rows(path)
    assert store.get("earlier") is None
    assert len(parses) == 2
    assert store.held_bytes < 50_000


def test_a_long_sheet_is_held_compressed(workbook, parses, tmp_path):
    path, store = tmp_path / "a.xlsx", TableCache(600_000)
    path.write_bytes(workbook("xlsx", [HEADER, *people(10_000)]))
    with store.in_use():
        assert all_rows(path) == all_rows(path)
        cached = all_rows(path)
    assert len(parses) == 1
    assert cached == all_rows(path)


def test_a_run_keeps_what_it_uses_and_drops_what_earlier_runs_left():
    store = TableCache(25_000)
    with store.in_use():
        for key in "abc":
            store.put(key, bytes(10_000))
    with store.in_use():
        assert store.get("a")
        assert store.get("c") is None
        store.put("d", bytes(10_000))
    assert [key for key in "abcd" if store.get(key)] == ["a", "d"]


def test_a_file_full_of_malformed_rows_is_refused_alike(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(as_csv([HEADER, *people(300), *[[1, 2]] * 2_000]))
    arguments = path, ReadOptions(), slice(None)
    with TableCache().in_use():
        first, second = outcome(*arguments), outcome(*arguments)
    assert first == second == outcome(*arguments)


def test_parquet_is_read_alike(tmp_path):
    buffer, path = io.BytesIO(), tmp_path / "a"
    pl.DataFrame(people(9), HEADER, orient="row").write_parquet(buffer)
    path.write_bytes(buffer.getvalue())
    with TableCache().in_use():
        first, second = all_rows(path), all_rows(path)
    assert first == second == all_rows(path)
