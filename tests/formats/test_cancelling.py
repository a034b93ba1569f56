import json
import threading
from contextlib import contextmanager, nullcontext

import polars as pl
import pytest

from ll144.formats import ReadOptions, open_table, parquet, source
from ll144.formats.cache import TableCache
from ll144.formats.prefetch import prefetch
from ll144.progress import ROWS_A_REPORT, listener, report_progress

ROWS = [["id", "sex"], *([n, "FM"[n % 2]] for n in range(ROWS_A_REPORT + 1))]


class Cancelled(BaseException):
    pass


@contextmanager
def listening(callback):
    token = listener.set(callback)
    try:
        yield
    finally:
        listener.reset(token)


def cancel_at(words):
    def callback(step):
        if words in step:
            raise Cancelled

    return listening(callback)


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods", "xlsb", "xml", "html", "json"])
def test_opening_a_long_file_can_be_cancelled(kind, workbook, tmp_path):
    records = json.dumps([{"id": n, "sex": sex} for n, sex in ROWS[1:]]).encode()
    (tmp_path / "a").write_bytes(records if kind == "json" else workbook(kind, ROWS))
    with cancel_at(" rows"), pytest.raises(Cancelled):
        open_table(tmp_path / "a", ReadOptions())


@pytest.mark.parametrize("cached", [False, True])
def test_a_cancelled_read_leaves_no_thread(cached, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_BYTES", 500)
    (tmp_path / "a").write_text("".join(f"{n},{sex}\n" for n, sex in ROWS))
    before = set(threading.enumerate())
    with TableCache().in_use() if cached else nullcontext():
        table = open_table(tmp_path / "a", ReadOptions())
        with cancel_at("Reading"), pytest.raises(Cancelled) as caught:
            table.read(["sex"])
        # The traceback, which holds the readers' frames, is still alive.
        assert caught.tb
        assert set(threading.enumerate()) <= before
        assert len(table.read(["sex"]).frame) == len(ROWS) - 1


def test_progress_and_cancelling_cross_the_prefetch_thread():
    def items():
        yield 1
        report_progress("second")
        yield 2

    with cancel_at("second"):
        coming = prefetch(items())
        assert next(coming) == 1
        with pytest.raises(Cancelled):
            next(coming)


def test_the_trial_of_a_parquet_file_can_be_cancelled(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_TRIAL", "import threading; threading.Event().wait()")
    monkeypatch.setattr(parquet, "_SECONDS_A_REPORT", 0.01)
    pl.DataFrame({"id": [1]}).write_parquet(tmp_path / "a")
    with cancel_at("Checking"), pytest.raises(Cancelled):
        open_table(tmp_path / "a", ReadOptions())
