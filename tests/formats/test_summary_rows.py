import random

import pytest

import ll144
from ll144.formats import LINE
from ll144.formats.aggregation import RowKeys
from tests.intake.answering import apply_answer

HEADER = "id,name,job,sex,race,score,selected\n"
# Ops scores add up to 210.5 and average 52.625; Sales to 190 and 47.5; all to 400.5 and 50.0625.
OPS = "1,Al,Ops,M,White,50,Yes\n2,Bo,Ops,F,Asian,60.5,No\n3,Cy,Ops,F,White,30,No\n4,Di,Ops,M,Asian,70,Yes\n"  # noqa: E501
SALES = "5,Ed,Sales,M,White,40,No\n6,Flo,Sales,F,Asian,55,Yes\n7,Gil,Sales,M,White,75,No\n8,Hal,Sales,F,White,20,No\n"  # noqa: E501
COUNTS = "race,applicants,hired\nWhite,600,60\nBlack,300,20\nAsian,100,10\nHispanic,200,10\n"


@pytest.mark.parametrize(
    "row",
    [
        ",,Ops Average,,,58.3,",
        ",,Average for Ops,,,52.6,50%",
        "Ops Sum,,,,,210.5,",
        ",Avg. - Ops,,,,52.63,",
        ",,Ops,Mean,,52.6,",
        ",,Ops,,Subtotal,210.5,2",
        ",,,,Average score:,52.6,",
        ",,Ops Count,,,,4",
        "Sum of score,,,,,210.5,",
        ",Max,,,,70,",
        ",,Std Dev,,,17.2,",
        ",,Ops,,,52.6,",
        ",,,,,210.5,",
        ",,,,,52.625,",
        ",,,,,2.105E+02,",
        "NA,NA,Ops Average,NA,NA,52.6,NA",
        "-,-,Ops Average,-,-,52.6,-",
    ],
)
def test_a_summary_among_people_is_not_one(read, workbook, row):
    text = f"{HEADER}{OPS}{row}\n{SALES}"
    cells = [[cell or None for cell in line.split(",")] for line in text.splitlines()]
    for found in (read(text, "sex"), read(workbook("xlsx", cells))):
        assert (found.skipped, found.questions) == ({"totals": [6]}, {})


def test_several_summaries_in_a_row(read):
    ends = ",,Sales Sum,,,190,\n,,Sales Average,,,47.5,\n,,,,,400.5,\n,,Overall Mean,,,50.06,\n"
    found = read(f"{HEADER}{OPS}{SALES}{ends}")
    assert (found.skipped, found.questions) == ({"totals": [10, 11, 12, 13]}, {})


def test_a_sum_with_no_label_under_counts(read):
    assert read(COUNTS + ",1200,100\n").skipped == {"totals": [6]}
    unknown = read(COUNTS + ",150,12\n")
    assert (unknown.skipped, unknown.questions) == ({}, {})


@pytest.mark.parametrize(
    "row",
    [
        "9,Max,,,,70,",
        "9,Min Sum,Ops,,,52.6,",
        "9,,Total Rewards,,,52.6,",
        "9,,,,,52.6,",
        ",Ian Mean,Ops,M,White,52.6,No",
        ",,Ops,F,,52.6,",
    ],
)
def test_a_person_with_many_blanks_is_a_person(read, row):
    found = read(f"{HEADER}{OPS}{row}\n{SALES}")
    assert (found.skipped, found.questions) == ({}, {})


@pytest.mark.parametrize("name", ["Max", "Max Lee", "Min Sum", "Ian Mean", "Count"])
def test_no_score_makes_a_summary_of_a_name(read, name):
    people = "".join(line[2:] for line in (OPS + SALES).splitlines(keepends=True))
    for score in (8, 20, 50, 52.5, 75):
        assert len(read(f"{HEADER[3:]}{people}{name},Sales,,,{score},\n").cells) == 9


@pytest.mark.parametrize(
    "row", [",,,,,58.3,", ",,Northeast Average,,,58.3,", "9,,Average,,,58.3,", ",Max,,,,58.3,"]
)
def test_in_doubt_a_row_stays_and_is_asked_about(read, row):
    found = read(f"{HEADER}{OPS}{row}\n{SALES}", "sex")
    assert len(found.cells) == 9
    assert found.questions["summary_rows"].values == {"count": 1, "places": "line 6"}


def test_merged_rows_give_the_same_answer(read):
    table = read(f"{HEADER}{OPS},,,,,210.5,\n{SALES},,,,,58.3,\n").table
    merged, plain = table.read(["sex"], RowKeys()), table.read(["sex"])
    assert (merged.sizes().sum(), merged.frame[LINE].max()) == (9, 11)
    assert (merged.skipped, merged.questions) == (plain.skipped, plain.questions)


@pytest.mark.parametrize("seed", range(12))
def test_people_with_random_blanks_all_stay(read, seed):
    draw = random.Random(seed)
    values = [["Ops", "Sales"], "FM", ["Asian", "White"], ["Average", "Above Average", "Low"]]
    rows = [
        [
            *(draw.choice(one) * (draw.random() > seed / 30) for one in values),
            draw.randint(1, 999) / 10,
        ]
        for _ in range(draw.choice([40, 400]))
    ]
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    found = read("job,sex,race,rating,score\n" + text)
    assert (len(found.cells), found.questions) == (len(rows), {})


def test_a_total_that_is_not_the_sum_states_both(read):
    found = read(COUNTS + "Total,1000,90\n", "race")
    assert found.skipped == {"totals": [6]}
    values = found.questions["total_disagrees"].values
    assert values == {"place": "line 6", "stated": 1000, "found": 1200, "heading": "applicants"}


@pytest.mark.parametrize(
    "text",
    [
        COUNTS + 'Total,"1,200",100\n',
        COUNTS + "Total,1200,100\nMale,700,60\nFemale,500,40\nTotal,1200,100\n",
        COUNTS + "Total applicants: 1200\n",
        "sex,n,percent\nF,1,33\nM,1,33\nX,1,33\nTotal,3,100\n",
        "sex,race,n\nF,Asian,5\nF,White,6\nF Total,,11\n"
        "M,Asian,7\nM,White,9\nM Total,,16\nTotal,,27\n",
        "id,sex,tenure\nA,F,4\nB,M,8\nC,F,9\nTotal,,7\n",
        "id,sex,selected\nA,F,1\nB,M,0\nC,F,1\nTotal,,3\n",
        HEADER + OPS + "Total: 4 rows\n",
        HEADER + OPS + "Total: 4 rows\n" + SALES + "Total: 4 rows\n",
        HEADER + OPS + OPS + "4 candidates\n",
        HEADER + OPS + "Note: excludes 12 records with no date\n",
    ],
)
def test_totals_that_agree_raise_no_question(read, text):
    assert not read(text).questions


@pytest.mark.parametrize(
    "note",
    [
        "Total: 1500 rows",
        "Total: 1,500 rows",
        "(1500 rows affected)",
        "Grand Total (1500 records),,,,,,",
        "Record count:,1500,,,,,",
        "Total applicants: 1500",
        "Showing 4 of 1500 results",
        "Applicants: 1500",
        "1500 rows selected",
    ],
)
def test_a_stated_number_of_rows_that_is_wrong(read, note):
    values = read(f"{HEADER}{OPS}{note}\n").questions["row_count_disagrees"].values
    assert (values["stated"], values["found"], values["place"]) == (1500, 4, "line 6")


def test_confirming_settles_each_question(tmp_path):
    (tmp_path / "a.csv").write_text(f"{HEADER}{OPS},,,,,58.3,\n{SALES}Total: 50 rows\n")
    (config := tmp_path / "audit.toml").write_text('[input]\nfiles = ["a.csv"]\n')
    kinds = {"summary_rows", "row_count_disagrees"}
    asked = [one for one in ll144.audit(config).open_questions if one.kind in kinds]
    assert len(asked) == 2
    for question in asked:
        config.write_text(apply_answer(config.read_text(), question.choices[0]))
    assert not kinds & {one.kind for one in ll144.audit(config).open_questions}


@pytest.mark.parametrize(
    "title",
    [
        "2025 Applicants",
        "Applications - 2024",
        "Results 2025",
        "Application: 12345",
        "Line 1",
        "3 candidates selected",
    ],
)
def test_a_title_with_a_number_is_no_count_of_rows(read, title):
    found = read(f"{title}\n\n{HEADER}{OPS}")
    assert (len(found.cells), found.questions) == (4, {})


def test_people_with_no_id_among_others_like_them_stay(read):
    # The last score is the sum of the two before it, and the others sum up nothing.
    nameless = [f",,,,,{score},{n % 2}\n" for n, score in enumerate((12, 47, 79, 3))]
    text = f"{HEADER}{''.join(nameless)}{OPS},,,,,5,1\n{SALES[: SALES.index('7,')]},,,,,95,\n{OPS}"
    found = read(text)
    assert len(found.cells) == 16
    assert found.questions["summary_rows"].values["places"] == "line 13"


def test_a_department_named_media_is_no_mean(read):
    assert not read(f"{HEADER}{OPS},,Media,,,61,Yes\n{SALES}").skipped
    assert read(f"{HEADER}{OPS},,Media,,,52.6,\n{SALES}").skipped == {"totals": [6]}


def test_a_score_that_was_filled_in_with_the_mean_drops_nobody(read):
    people = "".join(line.split(",", 3)[3] for line in (OPS + SALES).splitlines(keepends=True))
    found = read(f"sex,race,score,selected\n{people},,50.0625,No\n")
    assert (len(found.cells), found.questions) == (9, {})
    found = read(f"sex,race,score,selected\n{people}" + ",,50.0625,\n" * 3)
    assert (len(found.cells), found.questions["summary_rows"].values["count"]) == (11, 3)


def test_thousands_of_averages(read):
    groups = (
        f"a{n},R{n},F,White,{n % 50}\nb{n},R{n},M,Asian,{n % 50 + 3}\n,R{n} Average,,,{n % 50}.5\n"
        for n in range(2100)
    )
    found = read("id,job,sex,race,score\n" + "".join(groups))
    assert (len(found.cells), found.questions) == (4200, {})


def test_the_subtotals_of_groups_of_one_are_asked_about(read):
    text = "id,job,sex,race,score\n"
    for job, size in enumerate((1, 4, 1, 4, 4, 1, 4)):
        text += "".join(f"{job}{n},J{job},F,White,{40 + n + job}\n" for n in range(size))
        text += f",,,,{166 + 4 * job if size > 1 else 40 + job}\n"
    found = read(text)
    assert found.skipped == {"totals": [8, 15, 20, 27]}
    assert found.questions["summary_rows"].values["places"] == "line 3, line 10, line 22"


@pytest.mark.parametrize("label", ["Max", "Std. Dev", "GroupSum"])
@pytest.mark.parametrize(("blank", "spare"), [("", 0), ("", 6), ("  ", 0), ("  ", 6)])
def test_a_labeled_row_with_an_id_is_doubted_in_every_format(read, workbook, label, blank, spare):
    row = ",".join(["9", "X1", label, blank, blank, "75", blank])
    header, *lines = f"{HEADER}{OPS}{row}\n{SALES}".splitlines()
    cells = [
        [*header.split(","), *(f"n{at}" for at in range(spare))],
        *([*line.split(","), *["1"] * spare] for line in lines),
    ]
    text, book = "".join(",".join(one) + "\n" for one in cells), workbook("xlsx", cells)
    expected = list(read(book, "sex").questions)
    assert len(expected) == 1
    assert list(read(text, "sex").questions) == expected


def test_a_summary_whose_blanks_are_padded_is_not_a_person(read):
    found = read(f"{HEADER}{OPS}  ,  ,  ,  ,  ,210.5,  \n{SALES}", "sex")
    assert found.skipped == {"totals": [6]}
