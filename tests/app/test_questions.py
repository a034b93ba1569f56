"""Each question can be answered on its page, and the answer changed afterward."""

from io import BytesIO
from statistics import median

import docx
import pytest

from tests.app.applicants import PEOPLE, adding, applicants, as_csv, only, renamed, tally
from tests.app.driving import text_of

SCORED = only(
    adding(PEOPLE, Score=[*range(40, 100), *[-1] * 20]), "Applicant ID", "Gender", "Score"
)
SHARES = [
    x | {"Score": (at % 70 + 25) / 100}
    for at, x in enumerate(only(applicants(60, 5, 5001), "Applicant ID", "Gender"))
]
REAL = [row for row in SCORED if row["Score"] > 0]
NUMBERED = [row | {"Applicant ID": f"00{at + 1000}"} for at, row in enumerate(PEOPLE)]
UNPADDED = [row | {"Applicant ID": row["Applicant ID"][2:]} for row in NUMBERED[:40]]
MAILED = [
    {"Email": f"p{at % 120}@example.com"} | row
    for at, row in enumerate(
        only(PEOPLE, "Gender", "Selected") + only(PEOPLE[:40], "Gender", "Selected")
    )
]
STRANGERS = applicants(seed=9)


def scoring(rows):
    middle = median(row["Score"] for row in rows)
    return tally(rows, lambda row: row["Score"] > middle)


CASES = {
    "a code among the scores": (
        [SCORED],
        {"-1 means that there is no score": scoring(REAL), "-1 is a real score": scoring(SCORED)},
    ),
    "two scales": (
        [REAL, SHARES],
        {
            "No: multiply": scoring(
                REAL + [x | {"Score": round(x["Score"] * 100)} for x in SHARES]
            ),
            "Yes: use the scores as they are": scoring(REAL + SHARES),
        },
    ),
    "two spellings of an ID": (
        [NUMBERED, UNPADDED],
        {
            "They are the same people": tally(PEOPLE),
            "They are different people": tally(PEOPLE + UNPADDED),
        },
    ),
    "a column that may be the tool's": (
        [adding(PEOPLE, Tier="ABC")],
        {"No, leave it out": tally(PEOPLE), "Yes, the tool sorts": tally(PEOPLE)},
    ),
}


def answer(page, choice):
    """Make `choice`, and for any question about repeats beside it, count the best row."""
    answers = {}
    for group in page.tree.xpath("//*[@class='question']//fieldset"):
        offered = [text_of(label) for label in group.iter("label")]
        for wanted in (choice, "The one with the best"):
            if any(text.startswith(wanted) for text in offered):
                answers.setdefault(text_of(group.find("legend")), wanted)
    assert choice in answers.values(), page
    form = page.form("Save").fill(answers)
    form.send_only()
    assert not form.send().alerts


@pytest.mark.parametrize("case", CASES)
@pytest.mark.heavy
def test_an_answer_gives_its_figures_and_can_be_changed(app, case):
    files, choices = CASES[case]
    audit = app.start({f"{at}.csv": as_csv(rows) for at, rows in enumerate(files)})
    (first, before), (second, after) = choices.items()
    answer(audit.page(), first)
    assert audit.counts() == before
    answer(audit.page("questions").submit("Change the answer"), second)
    assert audit.counts() == after


def test_codes_are_answered_one_by_one_with_their_rows_and_listed_for_the_client(app):
    coded = [row | {"Gender": {"Male": "7", "Female": "8"}[row["Gender"]]} for row in PEOPLE]
    audit = app.start({"a.csv": as_csv(coded)})
    page, expected = audit.page(), tally(PEOPLE)
    assert f"{expected['Male'][1]} rows" in page.follow("See the rows of 7").text
    document = docx.Document(BytesIO(page.follow("list to send the client").content))
    words = " ".join(paragraph.text for paragraph in document.paragraphs)
    assert ("Gender" in words, "A1001" in words) == (True, False)
    form = page.form("Save")
    form.fill({"“7”": "Female"}).autosave()
    form.fill({"“7”": "Male", "“8”": "Female"}).send()
    assert audit.counts() == expected
    audit.page("labels").submit("Save", {"“7”": "Female", "“8”": "Male"})
    assert audit.counts() == {"Male": expected["Female"], "Female": expected["Male"]}


def test_two_tabs_that_answer_one_question_differently_conflict(app):
    audit = app.start({"a.csv": as_csv(SCORED)})
    first, second = audit.page(), audit.page()
    answer(first, "-1 means")
    question = text_of(second.tree.find(".//legend"))
    assert second.submit("Save", {question: "-1 is a real score"}).status == 409
    assert audit.counts() == scoring(REAL)


def test_an_id_that_was_declined_is_taken_up_on_the_columns_page(app):
    audit = app.start({"a.csv": as_csv(MAILED)})
    answer(audit.page(), "No")
    assert audit.counts() == tally(MAILED)
    answer(audit.page("columns").submit("Save", {"Use “Email” as": "ID"}), "The one with the best")
    assert audit.counts() == tally(PEOPLE)


def test_a_race_that_was_called_inferred_is_left_out_until_the_user_says_otherwise(app):
    audit = app.start({"a.csv": as_csv(renamed(PEOPLE, {"Race": "Name Ethnicity"}))})
    answer(audit.page(), "No, it was inferred")
    assert not any("category=asian" in link for link in audit.page("results").links)
    page = audit.page("columns").submit("Save", {"Use “Name Ethnicity” as": "Race/ethnicity"})
    answer(page, "Yes, they reported it")
    assert audit.counts(table="race") == tally(PEOPLE, by="Race")


@pytest.mark.heavy
def test_that_each_file_numbers_afresh_can_be_taken_back(app):
    audit = app.start({"a.csv": as_csv(PEOPLE), "b.csv": as_csv(STRANGERS)})
    answer(audit.page(), "No: they are one employer's")
    assert audit.counts() == tally(PEOPLE + STRANGERS)
    label = "Each file numbers its applicants afresh, so equal IDs are different people"
    audit.page("files").follow("how b.csv is used").submit("Save", {label: False})
    answer(audit.page(), "No: each file is another")
    assert audit.counts() == tally(PEOPLE + STRANGERS)


def test_the_steps_do_not_say_that_none_is_open_while_columns_has_a_question(audit_of):
    text = text_of(audit_of(renamed(PEOPLE, {"Selected": "Zzz"})).page("questions").tree)
    assert "1 open under Columns" in text
    assert "None open" not in text
