import datetime as dt

import polars as pl
import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from ll144.errors import InputError
from ll144.formats import LINE, ReadOptions, Rows, open_table
from ll144.intake.values import counts, dates, numbers

TABLE = open_table(pl.DataFrame({"x": [1]}), ReadOptions())


def parse(parser, cells, setting=None, *, separator=",", typed=False):
    frame = pl.DataFrame({LINE: range(2, len(cells) + 2), "x": pl.Series(cells, dtype=pl.String)})
    rows = Rows(frame, (), {"x": "."} if typed else {}, separator)
    return parser(rows, "x", TABLE, setting).to_list()


def refusal(*arguments, **options):
    with pytest.raises(InputError) as caught:
        parse(*arguments, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["92.808", "1", ".5", "+2", "1e-3", "7."], [92.808, 1, 0.5, 2, 0.001, 7]),
        (["1", "", "NA", "n/a", "NULL", "NaN", "-", "#N/A"], [1, *[None] * 7]),
        (["1,5", "1,234", "NaN"], [1.5, 1.234, None]),
        (["0,234", "1,234"], [0.234, 1.234]),
        (["1,234", "1.5"], [1234, 1.5]),
        (["1,234", "1,234,567", "12,34,567"], [1234, 1234567, 1234567]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1 234,5", "1\u202f000", "2\xa0000"], [1234.5, 1000, 2000]),
        (["1'234.5", "1’000"], [1234.5, 1000]),
        (["85%", "7,5 %", "0", "72"], [85, 7.5, 0, 72]),
        (["−1,5", "1,5E+3"], [-1.5, 1500]),
        ([], []),
    ],
)
def test_numbers(cells, values):
    assert parse(numbers, cells) == values


@pytest.mark.parametrize(
    "bad",
    ["#DIV/0!", "inf", "-Infinity", "1e999", "high", "1,23,4", "1 2", "0x10", "1_0", "3/5", "%"],
)
def test_what_is_not_a_number_is_listed(bad):
    assert f'"{bad}"   2 rows, first on row 3' in refusal(numbers, ["1", bad, bad])


@pytest.mark.parametrize(
    ("cell", "separator", "point", "comma"),
    [("1,234", ",", 1234, 1.234), ("1,234", ";", 1234, 1.234), ("1.234", ";", 1.234, 1234)],
)
def test_a_mark_that_could_be_either_is_asked_about(cell, separator, point, comma):
    assert 'decimal = "." or ","' in refusal(numbers, [cell, "7", "."], separator=separator)
    assert parse(numbers, [cell], ".", separator=separator) == [point]
    assert parse(numbers, [cell], ",", separator=separator) == [comma]


def test_one_clear_value_settles_a_semicolon_file():
    assert parse(numbers, ["1.234", "0.5"], separator=";") == [1.234, 0.5]


def test_contradictions():
    assert "mixes decimal points with decimal commas" in refusal(numbers, ["1.5", "2,5"])
    assert 'do not fit decimal = ","' in refusal(numbers, ["1.5"], ",")
    assert "mixes percentages" in refusal(numbers, ["85%", "0.85"])


def test_stored_numbers_ignore_the_setting():
    assert parse(numbers, ["1.234", "2,5"], ",", typed=True) == [1.234, 2.5]


def test_counts():
    assert parse(counts, ["1,234", "12.0", "", "0"]) == [1234, 12, None, 0]
    assert parse(counts, ["1,000", "7"]) == [1000, 7]
    assert parse(counts, ["1.234", "7"], separator=";") == [1234, 7]
    assert "decimal =" in refusal(counts, ["12.000"])


@pytest.mark.parametrize("bad", ["-1", "1.5", "50%", "1e30", "<5"])
def test_what_is_not_a_count_is_listed(bad):
    assert f'"{bad}"   1 row, on row 3' in refusal(counts, ["1", bad])


@given(
    st.lists(st.integers(-(10**9), 10**9), max_size=5),
    st.sampled_from(["en_US", "de_DE", "fr_FR", "de_CH", "sv_SE", "en_IN"]),
)
def test_numbers_as_each_country_writes_them(thousandths, locale):
    values = [0.5, *(number / 1000 for number in thousandths)]
    assert parse(numbers, [format_decimal(value, locale=locale) for value in values]) == values


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-14", "2025/3/14", "2025.03.14", "20250314", "03142025", "3/14/2025", "14/03/2025",
        "14.03.2025", "3/14/25", "14-Mar-25", "14MAR2025", "March 14th, 2025", "Mar. 14, 2025",
        "Friday, March 14, 2025", "14 de marzo de 2025", "viernes, 14 mar 2025", "2025-Mar-14",
        "45730", "45730.0", "1741910400", "1741910400000", "2025-03-14 12:00 AM",
    ],
)  # fmt: skip
def test_spellings_of_a_day(cell):
    assert parse(dates, [cell, "", "N/A"]) == [dt.datetime(2025, 3, 14), None, None]


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-14T18:00:00Z", "2025-03-14 18:00:00.000", "2025-03-14T18:00:00-05:00",
        "2025-03-14 18:00:00.0000000 +0530", "2025-03-14 18:00 UTC", "3/14/2025 6:00 PM",
        "3/14/2025, 6:00:00\u202fp.m. EDT", "March 14, 2025 at 6pm", "14.03.2025 18:00", "45730.75",
        "45730,75", "20250314T180000Z", "Fri, 14 Mar 2025 18:00:00 GMT", "14MAR2025:18:00:00",
        "Fri Mar 14 18:00:00 EST 2025", "14-MAR-25 06.00.00.000000 PM",
    ],
)  # fmt: skip
def test_times_stay_as_written(cell):
    assert parse(dates, [cell]) == [dt.datetime(2025, 3, 14, 18)]


@pytest.mark.parametrize(
    "bad",
    [
        "2025-02-29", "31/04/2025", "13/13/2025", "2025-14-03", "2025", "March 2025", "soon", "7",
        "2025-03-14 25:00", "2025-03-14 13:00 AM", "0001-01-01", "9999-12-31",
        "2025-02-30 10:00:00", "10:30", "250314",
    ],
)  # fmt: skip
def test_what_is_not_a_date_is_listed(bad):
    assert f'"{bad}"   1 row, on row 3' in refusal(dates, ["2025-01-01", bad])


def test_the_column_settles_the_order_or_it_is_asked():
    assert parse(dates, ["01/02/2025", "13/02/2025"])[0] == dt.datetime(2025, 2, 1)
    assert parse(dates, ["01/02/25", "02/13/25"])[0] == dt.datetime(2025, 1, 2)
    assert parse(dates, ["01/02/25", "13/02/25"])[0] == dt.datetime(2025, 2, 1)
    assert parse(dates, ["01/02/2025"], "day_first") == [dt.datetime(2025, 2, 1)]
    assert parse(dates, ["02/02/2025"]) == [dt.datetime(2025, 2, 2)]
    assert 'date_order = "month_first"' in refusal(dates, ["01/02/2025", "2025-02-13"])
    assert "mixes day-first with month-first" in refusal(dates, ["13/02/2025", "02/13/2025"])
    assert "impossible with date_order" in refusal(dates, ["13/02/2025"], "month_first")


def test_a_short_year_that_may_come_first_is_asked_about():
    assert "start or end with the year" in refusal(dates, ["25-01-03", "25-01-28"])


@given(
    st.lists(st.datetimes(dt.datetime(1970, 1, 1), dt.datetime(2060, 1, 1)), max_size=5),
    st.sampled_from(["%m/%d/%y %I:%M:%S.%f %p", "%d.%m.%Y %H:%M:%S,%f", "%a %d %B %Y %X.%f"]),
)
def test_what_strftime_writes_is_read_back(moments, form):
    moments = [dt.datetime(2025, 3, 14), *moments]
    assert parse(dates, [moment.strftime(form) for moment in moments]) == moments


@pytest.mark.parametrize("parser", [numbers, counts, dates])
@given(st.lists(st.text("0123456789٣²,.-/: %eTamr'", max_size=12), max_size=3))
def test_any_text_gives_values_or_a_message(parser, cells):
    try:
        assert len(parse(parser, cells)) == len(cells)
    except InputError as error:
        assert 'column "x"' in str(error)  # noqa: PT017
