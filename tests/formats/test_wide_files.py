"""A wide text file has only some of its columns parsed, and gives what parsing them all gives."""

import csv
import io
import os
import random

import numpy as np
import pytest

from ll144.errors import InputError
from ll144.formats import bitmaps, delimited, records, source, totals

SEEDS = range(int(os.environ.get("LL144_EXAMPLES", 25)))
NOTES = [
    "", "", "fine", "New York, NY", 'a "hybrid" job', "two\nlines", " padded ", "José’s", "N/A",
    "all good", "Total", "Average", "\ttab", "ends\n", "-",
]  # fmt: skip


def messy_text(draw):
    header = [draw.choice(["id", "ref"]), "sex", "race", "score", *(f"n{at}" for at in range(9))]
    notes, rows = draw.sample(NOTES, draw.randint(1, 6)), []
    for number in range(60):
        person = [f"A{number}", draw.choice(["F", "M", ""]), draw.choice(["Asian", "White"])]
        rows.append([*person, draw.randrange(100), *draw.choices(notes, k=9)])
    total, none = sum(row[3] for row in rows), [""] * 9
    others = [
        header, [], [""] * 13, ["--"] * 13, ["Total", "", "", total, *none], ["Total", 60],
        ["", "", "", total, *none], ["Max", "", "", 99, *none], ["", *rows[0][1:]],
        ["", "Average", "", f"{total / 60:.2f}", *none], ["", "", "", "", *none[1:], "a note"],
        ["B1", "", "", 7, *none[1:], "Grand Total"], rows[1][:-1], [*rows[2], "more"],
    ]  # fmt: skip
    for row in draw.sample(others, draw.randrange(4)):
        rows.insert(draw.choice([len(rows), draw.randrange(len(rows))]), row)
    rows = [*draw.choice([[], [["Applicants"], []]]), header, *rows]
    rows += draw.choice([[], [[], ["Generated on 2025-01-01"]], [["61 rows"]]])
    if draw.random() < 0.2:
        rows = [[*row, "x" if draw.random() < 0.01 else ""] for row in rows]
    buffer, quoting = io.StringIO(), draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending, mark = draw.choice(["\n", "\r\n"]), draw.choice(",;\t")
    csv.writer(buffer, delimiter=mark, lineterminator=ending, quoting=quoting).writerows(rows)
    text = buffer.getvalue()
    at = draw.randrange(len(text))
    return text[:at] + '"' * (draw.random() < 0.1) + text[at:]


@pytest.mark.parametrize("seed", SEEDS)
def test_parsing_some_columns_gives_what_parsing_all_does(read, monkeypatch, seed):
    draw = random.Random(seed)
    text, columns = messy_text(draw), draw.sample(["sex", "score", "n0", "n8"], 2)
    monkeypatch.setattr(source, "BLOCK_BYTES", draw.choice([1500, 1 << 20]))

    def outcome():
        try:
            found = read(text, *columns)
        except InputError as error:
            return str(error)
        return found.cells, found.lines, found.skipped, found.questions

    quick = outcome()
    monkeypatch.setattr(delimited, "WIDE_FROM_COLUMNS", 1000)
    monkeypatch.setattr(records, "_has_rare_padding", lambda *_: True)

    def every_row(data):
        return np.arange(len(data) if len(totals.hints(data)) else 0)

    monkeypatch.setattr(delimited, "hints", every_row)
    assert outcome() == quick


def test_only_the_needed_columns_of_a_wide_file_are_parsed(read, monkeypatch):
    parse, sizes = delimited._parse, []
    monkeypatch.setattr(
        delimited, "_parse", lambda *given: sizes.append((one := parse(*given)).shape) or one
    )
    rows = "".join(f"{number},F{',x' * 20}\n" for number in range(600))
    read("id,sex" + "".join(f",n{at}" for at in range(20)) + "\n" + rows, "sex")
    assert [size for size in sizes if size[0] == 600] == [(600, 3)]


@pytest.mark.parametrize("word", ["SUBTOTAL", "All", "_count", "Média Total", "(avg)"])
def test_a_word_like_total_is_found_across_any_chunk(word):
    for shift in range(len(word) + 1):
        text = b"tall,\n" + b"x" * (bitmaps.CHUNK_BYTES - 8 - shift) + f"\n,{word},1\nx\n".encode()
        assert records.lines_at(text, totals.hints(text)).tolist() == [2]


def test_each_word_like_total_is_placed():
    assert totals.hints("Sum,é\nall\nball,mean\n".encode()).tolist() == [2, 9, 19]
    assert totals.hints(b"").size == 0


@pytest.mark.parametrize("size", [0, 1, 63, 64, 65, 1000])
@pytest.mark.parametrize("share", [0.005, 0.3])
def test_bitmaps_agree_with_plain_arrays(size, share):
    flags = np.random.default_rng(size).random(size) < share
    (bits,) = bitmaps.where_equal(flags.astype(np.uint8), 1)
    places = np.flatnonzero(flags).tolist()

    def listed(bitmap):
        return [at for at in bitmaps.positions(bitmap).tolist() if at < size]

    assert listed(bits) == places
    assert listed(bitmaps.just_before(bits)) == [at - 1 for at in places if at]
    assert listed(bitmaps.just_after(bits)) == [at + 1 for at in (-1, *places) if at + 1 < size]
    assert listed(bitmaps.between_pairs(bits)) == np.flatnonzero(flags.cumsum() % 2).tolist()
    assert bitmaps.count_before(bits, np.arange(size)).tolist() == (flags.cumsum() - flags).tolist()


def test_every_label_of_a_summary_row_is_found():
    words = ["Totals", "Sum", "Sums", "Suma", "Count", "Averages", "Avg", "Means", "Median"]
    words += ["Promedio", "Media", "Min", "Minimum", "Max", "Maximum", "StDev", "Std. Deviation"]
    starts = ["", "Grand", "Sub", "Overall", "Group", "Weighted", "Sub-", "Ops "]
    labels = [start + word for start in starts for word in words]
    text = "".join(f"{x},1\n" for x in [*labels, "Social Media", "Admin", "Account"]).encode()
    assert set(records.lines_at(text, totals.hints(text)).tolist()) == set(range(len(labels)))
