from fractions import Fraction

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from ll144.commands.check.published import read_typed
from ll144.errors import InputError
from ll144.formats.source import from_path

HEADER = "measure,segment,table,sex,race,applicants,selected,rate,impact_ratio\n"


@pytest.fixture
def read(tmp_path):
    def reading(text, header=HEADER):
        (tmp_path / "audit.csv").write_text(header + text, encoding="utf-8")
        return read_typed(from_path(tmp_path / "audit.csv"))

    return reading


def rows(published):
    return [row for measure in published.measures for table in measure.tables for row in table.rows]


def bounds(figure):
    return figure and (float(figure.low), float(figure.high))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("76%", "50%", (0.755, 0.765)),
        ("0.76", "0.5", (0.755, 0.765)),
        (".67", "0.5", (0.665, 0.675)),
        ("0.760", "0.5", (0.7595, 0.7605)),
        ("62.5", "75%", (0.6245, 0.6255)),
        ("0.9", "12", (0.0085, 0.0095)),
        ("0.9", "12%", (0.0085, 0.0095)),
        ('"64,2 %"', "50%", (0.6415, 0.6425)),
        ("48%*", "50%", (0.475, 0.485)),
        ("1", "0.52", (0.995, 1.005)),
        ("0%", "50%", (0, 0.005)),
        ("<1%", "5%", (0, 0.01)),
        *((text, "50%", None) for text in ("N/A", "n.a.", "*", "–", "—", "<2%", "", "Excluded")),
    ],
)
def test_a_rate_keeps_the_range_of_its_precision(read, first, second, expected):
    published = read(f",,sex,Male,,100,,{first},1\n,,sex,Female,,100,,{second},1\n")
    assert bounds(rows(published)[0].rate) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("97%", (0.965, 0.975)), ("1.12", (1.115, 1.125)), ("Ref.", (1, 1)), ("0.8", (0.75, 0.85))],
)
def test_ratios(read, text, expected):
    published = read(f",,sex,Male,,100,,5%,{text}\n,,sex,Female,,100,,5%,0.93\n")
    assert bounds(rows(published)[0].impact_ratio) == expected


@pytest.mark.parametrize("text", ['"1,390"', "1.390", "1 390", "1390.0", "1390†"])
def test_counts(read, text):
    assert rows(read(f",,sex,Male,,{text},,48%,1.00\n"))[0].applicants == 1390


def test_the_layout_of_the_rules_intersectional_table(read):
    published = read(
        "Intersectional,Hispanic or Latino,Male,,16,75%,1.00\n"
        ",,Female,,12,50%,0.67\n"
        ",Non/Hispanic or Latino,Male,White,20,35%,0.47\n"
        ",,,Native American or Alaska Native,8,62.5,0.83\n"
        ",,Female,White,20,40%,0.53\n"
        ",,,Black or African American,12,50%,.67\n"
        "Note: The AEDT was used to assess 15 individuals with an unknown sex.\n",
        "Table,Ethnicity,Sex,Race,# of Applicants,Scoring Rate,Impact Ratio\n",
    )
    assert [row.category for row in rows(published)] == [
        "male+hispanic",
        "female+hispanic",
        "male+white",
        "male+native_american",
        "female+white",
        "female+black",
    ]
    assert (published.measures[0].scoring, published.set_aside) == (True, (8,))


def test_a_workbook_with_merged_cells_and_percentage_formats(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "audit.xlsx") as book:
        sheet, percent = book.add_worksheet(), book.add_format({"num_format": "0.0%"})
        sheet.write_row(0, 0, HEADER.strip().split(","))
        sheet.merge_range("C2:C4", "intersectional")
        sheet.merge_range("D2:D4", "Male")
        figures = [("White", 0.583, 1), ("Asian", 0.5, 0.86), ("Black", 0.466, 0.8)]
        for line, (race, rate, ratio) in enumerate(figures, 1):
            sheet.write_row(line, 4, [race, 1200])
            sheet.write(line, 7, rate, percent)
            sheet.write(line, 8, ratio)
    read = rows(read_typed(from_path(tmp_path / "audit.xlsx")))
    assert [row.category for row in read] == ["male+white", "male+asian", "male+black"]
    assert [bounds(row.rate) for row in read[:2]] == [(0.5825, 0.5835), (0.495, 0.505)]
    assert [row.impact_ratio.text for row in read] == ["1.00", "0.86", "0.80"]


def test_overall_and_all_are_not_taken_for_subtotals(read):
    published = read(
        "selection,Overall,sex,Male,All,30,15,50%,1.00\n"
        "selection,A,sex,Male,All,10,5,50%,1.00\n"
        "selection,B,sex,Male,N/A,20,10,50%,1.00\n"
        "selection,B,sex,Total,,20,10,50%,\n"
        "selection,B,age,40+,,20,10,50%,1.00\n"
    )
    assert [measure.segment for measure in published.measures] == ["", "A", "B"]
    assert [row.applicants for row in rows(published)] == [30, 10, 20]
    assert published.set_aside == (5, 6)


def test_one_name_typed_in_two_ways_is_one_segment(read):
    published = read(
        "Selection.,Café staff,sex,Male,,30,,50%,1.00\n"
        "Total,,,,,30,,50%,\n"
        "selection,CAFE\u0301  staff,,Female,,10,,50%,1.00\n"
    )
    assert [(m.measure, m.segment) for m in published.measures] == [("selection", "Café staff")]
    assert (len(rows(published)), published.set_aside) == (2, (3,))


def test_unknown_counts_and_categories_of_the_audits_own(read):
    (measure,) = read(
        ",,sex,Non-binary,,5,,40%,0.8\n,,,Declined,,7,,,\n"
        ",,race,,other: Asian/Pacific Islander,9,,33%,1\n,,unknown,,,15,,,\n"
    ).measures
    sex, race = measure.tables
    assert [sex.rows[0].category, race.rows[0].category] == ["Non-binary", "Asian/Pacific Islander"]
    assert (sex.unknown[0].applicants, measure.unknown) == (7, 15)


@pytest.mark.parametrize("label", ["female+black", "Black women", '"Black, female"'])
def test_one_column_may_hold_both_labels(read, label):
    published = read(f"{label},12,50%,0.67\n", "Category,Applicants,Rate,Impact ratio\n")
    assert rows(published)[0].category == "female+black"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",,sex,Male,,12.5,,50%,1\n", 'line 2: "12.5" in column "applicants" is not a whole'),
        (",,sex,Male,,12,,-5%,1\n", 'line 2: "-5%" in column "rate" is not a figure'),
        (",,race,,Asian/Pacific Islander,12,,50%,1\n", "1 label cannot be read as one category"),
        (",,sex,Male,White,12,,50%,1\n", "line 2: a row of the sex table needs a sex only"),
        (",,intersectional,,White,12,,50%,1\n", "needs a sex and a race/ethnicity"),
        (",,rase,,White,12,,50%,1\n", 'line 2: "rase" is not a table. Did you mean "race"'),
        (",,sex,Male,,,,,\n", "has no figures for any category"),
        (",,sex,Male,,1,390,,48%,1\n,,sex,Female,,9,,48%,1\n", "line 2: this row has 10 cells"),
        (
            ",,race,,White,8,,0.5,1\n,,race,,Asian,8,,0.5,1\n,,race,,Black,8,,62.5,1\n",
            "line 4: the rate 62.5 stands among rates of 1 or less",
        ),
        (
            ",,intersectional,Male,White,8,,50%,1\n,,,,White,6,,50%,1\n",
            'line 3: this and line 2 both read as "male\\+white"',
        ),
    ],
)
def test_what_cannot_be_read_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_file_of_applicants_is_refused(read):
    with pytest.raises(InputError, match="no column for applicants, rate, impact_ratio"):
        read("1,Male,White\n", "id,sex,race\n")


@given(st.integers(1, 400), st.integers(0, 1000))
def test_the_counts_of_a_rate_are_all_that_round_to_it(read, people, thousandths):
    (row,) = rows(read(f",,sex,Male,,{people},,{thousandths / 10:.1f}%,1\n"))
    near = [k for k in range(people + 1) if abs(Fraction(1000 * k, people) - thousandths) <= 0.5]
    assert list(row.rate.counts(people)) == near
