import datetime as dt
import gzip
import io
import json
import subprocess
import sys
from decimal import Decimal

import pandas as pd
import polars as pl
import pytest

RECORDS = [{"sex": "F", "score": 1.5}, {"sex": "M", "score": 2.0}]
CELLS = [["F", "1.5"], ["M", "2"]]
NESTED = [
    {"id": 1, "eeo": {"sex": "F", "race": ["Asian", "White"]}, "tags": [{"n": "a"}, {"n": "b"}]},
    {"id": 2, "eeo": {"sex": None, "race": []}, "tags": [{"n": "c"}]},
]


def parquet(frame):
    frame.write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2).encode("utf-16"),
        json.dumps({"n": 2, "links": [{"to": "x"}], "result": {"people": RECORDS}}),
        json.dumps({"sex": ["F", "M"], "score": [1.5, 2]}),
        json.dumps({"a": RECORDS[0], "b": RECORDS[1]}),
        "\n".join(map(json.dumps, RECORDS)),
        "\n".join(json.dumps(record, indent=1) for record in RECORDS),
        '[["sex", "score"], ["F", 1.5], ["M", 2]]',
        '[{"sex": "F", "score": 1.5}, {"Score": 2, " SEX": "M"}]',
        *(
            pd.DataFrame(RECORDS).to_json(orient=orient)
            for orient in ("columns", "index", "split", "table")
        ),
    ],
)
def test_shapes_of_json(read, text):
    found = read(text, "sex", "score")
    assert (found.cells, found.rows.decimal) == (CELLS, {"score": "."})


@pytest.mark.parametrize("save", [json.dumps, pl.DataFrame, lambda r: parquet(pl.DataFrame(r))])
def test_nested_values(read, save):
    found = read(save(NESTED))
    assert found.table.columns == ("id", "eeo.sex", "eeo.race", "tags.n")
    assert found.cells == [["1", "F", "Asian; White", "a; b"], ["2", "", "", "c"]]


def test_json_lines_are_numbered_by_line(read):
    found = read('{"id": 1}\n\n{"id": 12345678901234567891, "late": true}\n{}\n{"id": NaN}\n')
    assert found.cells == [["1", ""], ["12345678901234567891", "true"]]
    assert (found.lines, found.skipped) == ([1, 3], {"blank": [2, 4, 5]})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[{"sex": "F"}, {"sex": "M', "truncated"),
        ('{"sex": "F"}\n{"sex": tr', "truncated"),
        ('{"sex": "F"}\n{"sex" "M"}\n{"sex": "F"}', "line 2: the JSON is malformed"),
        ('[{"sex": "F"}, 3]', "record 2: this is not a record"),
        ('[{"sex": "F", "sex": "M"}]', '"sex" is there twice'),
        ('[{"a.b": 1, "a": {"b": 2}}]', '"a.b" is there twice'),
        (json.dumps({"hired": RECORDS, "rejected": RECORDS}), "several lists"),
        ('[["sex", "score"], ["F"]]', "record 2: this is not a list as long"),
        ('// people\n{"sex": "F", "id": 1}', "line 2: JSON starts here"),
        (f"```json\n{json.dumps(RECORDS, indent=1)}\n```", "line 2: JSON starts here"),
        ("[]", "is empty"),
        ('{"people": []}', "is empty"),
    ],
)
def test_bad_json(refusal, text, words):
    assert words in refusal(text)


TYPED = {
    "score": [0.1 + 0.2, 3.0, float("nan"), 1e15],
    "n": [1, None, 2**60 + 1, -4],
    "selected": [True, False, None, True],
    "day": [dt.date(2025, 3, 4), None, None, None],
    "at": [dt.datetime(2025, 3, 4, 5, 6), dt.datetime(2025, 3, 4), None, None],
    "sex": [" F ", None, "M", ""],
}
TYPED_CELLS = [
    ["0.30000000000000004", "1", "true", "2025-03-04", "2025-03-04 05:06:00", "F"],
    ["3", "", "false", "", "2025-03-04", ""],
    ["", "1152921504606846977", "", "", "", "M"],
    ["1000000000000000", "-4", "true", "", "", ""],
]


def typed_pandas():
    frame = pd.DataFrame(TYPED | {"n": pd.array(TYPED["n"], dtype="Int64")})
    return frame.assign(at=frame["at"].dt.tz_localize("Asia/Tokyo")).astype({"sex": "category"})


def typed_polars():
    zoned = pl.col("at").dt.replace_time_zone("Asia/Tokyo")
    return pl.DataFrame(TYPED).with_columns(zoned, pl.col("sex").cast(pl.Categorical))


@pytest.mark.parametrize(
    "make",
    [typed_polars, typed_pandas, lambda: typed_polars().lazy(), lambda: parquet(typed_polars())],
)
def test_typed_columns(read, make):
    found = read(make())
    assert (found.cells, found.lines) == (TYPED_CELLS, [1, 2, 3, 4])
    assert found.rows.decimal == {"score": ".", "n": "."}


def test_narrow_floats_and_decimals_read_as_they_were_written(read):
    frame = pl.DataFrame({"a": pl.Series([0.1, 10], dtype=pl.Float32)})
    frame = frame.with_columns(b=pl.Series([Decimal("1.50"), Decimal("100.00")]))
    assert read(frame).cells == [["0.1", "1.5"], ["10", "100"]]


def test_a_frames_hash_follows_its_values(read):
    first = read(typed_polars()).table
    assert (first.name, first.sha256) == ("data frame", read(typed_pandas()).table.sha256)
    assert first.sha256 != read(typed_polars().reverse()).table.sha256


def test_pandas_named_index_mixed_column_and_repeated_name(read):
    frame = pd.DataFrame([[1.5, "F", "F"], ["n/a", "M", "M"]], columns=["score", "sex", "sex"])
    found = read(frame.rename_axis("id"))
    assert found.cells == [["0", "1.5", "F"], ["1", "n/a", "M"]]
    assert found.rows.decimal == {"id": ".", "score": "."}


def test_frames_that_hold_nothing(refusal):
    assert "no columns" in refusal(pl.DataFrame())
    assert "no rows of data" in refusal(pd.DataFrame({"sex": []}))
    assert "cannot be collected" in refusal(pl.LazyFrame({"a": [1]}).select("b"))
    assert "The data is a list" in refusal([1])


def test_truncated_parquet(refusal):
    assert "Parquet file that is truncated" in refusal(parquet(typed_polars())[:-20])


def test_parquet_that_makes_polars_panic_prints_nothing(refusal, capfd):
    buffer = io.BytesIO()
    frame = pl.DataFrame({"sex": ["F", "M"]})
    frame.write_parquet(buffer, compression="uncompressed", statistics=False)
    data = bytearray(buffer.getvalue())
    data[37] ^= 1
    assert "truncated or damaged" in refusal(bytes(data))
    assert capfd.readouterr().err == ""


def test_parquet_in_gzip(read):
    assert read(gzip.compress(parquet(pl.DataFrame(RECORDS)))).cells == CELLS


def test_pandas_is_not_imported():
    code = "import sys, ll144.formats; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps({"people": RECORDS}, indent=2),
        "\n".join(map(json.dumps, RECORDS)),
        '[\n["sex", "score"],\n["F", 1]\n]',
    ],
)
@pytest.mark.parametrize(
    ("around", "line"),
    [
        ("```json\n%s\n```", 2),
        ("```json %s```", 1),
        ('The "data", at last:\n\n~~~\n%s\n~~~\nMore?', 4),
    ],
)
def test_json_in_a_code_fence_is_called_that(refusal, content, around, line):
    assert f"line {line}: JSON starts here, inside a code fence" in refusal(around % content)


def test_half_a_code_fence_is_called_that(refusal):
    assert "line 2: there is a code fence (```)" in refusal(f"{json.dumps(RECORDS)}\n```\n")


def test_a_code_fence_in_a_cell_is_text(read):
    assert read('sex,answer\nF,"Here:\n```json\n{""a"": 1}\n```"\nM,\n').lines == [2, 6]


def test_two_lists_on_a_line_do_not_become_one_row(refusal):
    assert "line 2: there are two lists" in refusal('["sex", "id"]\n["F", 1] ["M", 2]\n')
