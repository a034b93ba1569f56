"""Whatever the bytes, the readers give a sound table or an InputError."""

import gzip
import io
import json
import zipfile

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ll144.errors import InputError
from tests.formats.writers import WRITERS

ROWS = [["id", "sex", "score"], [1, "F", 1.5], [2, "M", 2], ["Total", None, 3.5]]
PIECES = [*',;\t|"\n\r =', "sex", "id", "Total", "1", "2", "é", "sep=", "Note: x", '""', "\ufeff"]
EDITS = st.lists(st.tuples(st.integers(0), st.integers(0, 2), st.binary(max_size=2)), max_size=4)
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["F", "\ud83d", ""]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["sex", "Sex", "0", "", "data", "columns"]), inner)
    ),
    max_leaves=12,
)


@pytest.fixture(scope="module")
def check(read):
    def check(data):
        try:
            found = read(data)
        except InputError as error:
            assert str(error).startswith("export [1].dat")  # noqa: PT017
            return
        lines = found.lines + [line for lines in found.skipped.values() for line in lines]
        assert len(lines) == len(set(lines))
        assert found.lines == sorted(found.lines)
        assert all(cell == cell.strip(" \t\n") for row in found.cells for cell in row)

    return check


@pytest.fixture(scope="module")
def samples(workbook, zipped):
    pl.DataFrame({"sex": ["F", "M"], "score": [1.5, 2]}).write_parquet(parquet := io.BytesIO())
    text = 'Flow\nid,sex,score\n1,"F\nx",1.5\n2,M,2\nTotal,,3.5\nConfidential\n'
    books = {kind: workbook(kind, ROWS) for kind in WRITERS}
    texts = {"csv": text.encode(), "utf-16": text.encode("utf-16"), "zip": zipped({"a.csv": text})}
    return books | texts | {"gzip": gzip.compress(text.encode()), "parquet": parquet.getvalue()}


@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from(["", "id,sex\n1,F\n"]))
def test_any_text(check, pieces, start):
    check(start + "".join(pieces))


@given(st.lists(JSON, min_size=1, max_size=2))
def test_any_json(check, documents):
    check("\n".join(map(json.dumps, documents)))


@pytest.mark.parametrize("kind", ["csv", "utf-16", "gzip", "zip", *WRITERS])
@given(EDITS)
def test_any_damage(check, samples, kind, edits):
    check(damage(samples[kind], edits))


@pytest.mark.parametrize("kind", ["xlsx", "xlsb", "ods"])
@given(EDITS, st.integers(0))
def test_any_damage_that_the_checksums_miss(check, samples, zipped, kind, edits, which):
    with zipfile.ZipFile(io.BytesIO(samples[kind])) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = list(parts)[which % len(parts)]
    check(zipped(parts | {name: damage(parts[name], edits)}))


@pytest.mark.heavy
@settings(max_examples=4)  # each starts a process
@given(EDITS)
def test_any_damage_to_parquet(check, samples, edits):
    check(damage(samples["parquet"], edits))


def damage(sample, edits):
    data = bytearray(sample)
    for position, length, new in edits:
        at = position % len(data)
        data[at : at + length] = new
    return bytes(data)
