"""A report verifies by the reading of the release that made it, or is said to be unsettled."""

import polars as pl
import pytest

import ll144
from ll144.commands.verify.earlier_reading import EARLIER_ANSWERS, as_found
from ll144.questions.building import check_answers
from ll144.questions.collector import assuming
from ll144.results.audit import RunOptions
from tests.making import config, heavy_but, save_workbook

PEOPLE = pl.DataFrame(
    {
        "ID": [f"A{n}" for n in range(60)],
        "Sex": ["Male", "Female"] * 30,
        "Race": ["White", "Black", "Asian"] * 20,
        "Hired": ["Yes"] * 24 + ["No"] * 36,
    }
)
# For each: the columns to add, the flags of the run, and those that imitate its reading.
CASES = {
    "hispanic": ({"Q4": ["Hispanic or Latino", "Not Hispanic"] * 30}, {}, {"hispanic": "none"}),
    "second race": ({"Race 2": ["Asian"] * 2 + [""] * 58}, {}, {"race": "Race"}),
    "whose": ({"AI Verdict": ["Advance", "Reject"] * 30}, {}, {}),
    "placeholder": ({"ID": ["unknown"] * 6 + list(map(str, range(54)))}, {"repeats": "first"}, {}),
    "bad yes": ({"Declined": ["Y", "N", "N"] * 20}, {"selected": "Declined"}, {}),
}


def earlier_report(folder, case, release="0.1.1", change=lambda account: {}):
    more, flags, reading = CASES[case]
    data = folder / "people.csv"
    PEOPLE.with_columns(pl.Series(*one) for one in more.items()).write_csv(data)
    with assuming(EARLIER_ANSWERS):
        result = as_found(ll144.audit(data, **flags, **reading), reading)
    update = {"ll144_version": release, "questions": (), "profile": ()}
    update["options"] = None if release == "0.1.0" else RunOptions(flags=flags)
    update["account"] = result.account.model_copy(update=change(result.account))
    result.model_copy(update=update).write(folder / "out")
    return data, folder / "out"


def test_every_assumed_answer_is_a_choice():
    check_answers({f"{kind}: any": key for kind, key in EARLIER_ANSWERS.items()})


@pytest.mark.parametrize("release", heavy_but(["0.1.0", "0.1.1"], "0.1.0"))
@pytest.mark.parametrize("case", CASES)
def test_the_earlier_reading_is_reproduced_and_doubted(tmp_path, verify, case, release):
    code, said = verify(*earlier_report(tmp_path, case, release))
    assert code == 0, said
    assert "may be wrong" in said or "the figures are wrong" in said


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("case", "expected"), [("hispanic", 0), ("second race", 0), ("whose", 0), ("placeholder", 3)]
)
def test_a_posted_summary_is_tried_by_the_earlier_readings(tmp_path, verify, case, expected):
    data, report = earlier_report(tmp_path, case)
    assert verify(data, report / "public/summary.pdf")[0] == expected
    data.write_text(data.read_text().replace("Female", "Male", 1))
    assert verify(data, report / "public/summary.pdf")[0] == (
        3 if case == "whose" else expected or 1
    )


def test_a_reading_that_cannot_be_reproduced_is_unsettled(tmp_path, verify):
    def misread(account):
        first, *rest = account.labels
        return {"labels": (first.model_copy(update={"meaning": "unknown"}), *rest)}

    data, report = earlier_report(tmp_path, "whose", change=misread)
    code, said = verify(data, report)
    assert (code, "reads the data differently" in said, "these values" in said) == (3, True, True)
    data.write_text(data.read_text().replace("Female", "Male", 1))
    assert verify(data, report)[0] == 1


def test_a_question_that_cannot_be_assumed_away_is_unsettled(tmp_path, verify, monkeypatch):
    made = earlier_report(tmp_path, "whose")
    monkeypatch.delitem(EARLIER_ANSWERS, "whose_decision")
    code, said = verify(*made)
    assert (code, "reads the data differently" in said, "AI Verdict" in said) == (3, True, True)


def test_a_report_of_this_release_is_given_no_such_help(tmp_path, verify):
    assert verify(*earlier_report(tmp_path, "hispanic", ll144.__version__))[0] == 1


@pytest.mark.heavy
def test_a_sheet_that_is_now_followed_onto_the_next_is_read_alone(tmp_path, verify):
    header, *rows = PEOPLE.write_csv().splitlines()
    sheets = {"Sheet1": "\n".join([header, *rows[:30]]), "Sheet2": "\n".join(rows[30:])}
    book, out = save_workbook(tmp_path / "people.xlsx", sheets), tmp_path / "out"
    assert ll144.audit(book).sample.people == 60
    update = {"version": 2, "questions": (), "options": RunOptions(flags={})}
    ll144.audit(book, config(input={"sheets": ["Sheet1"]})).model_copy(update=update).write(out)
    for report in (out, out / "public/summary.pdf"):
        code, said = verify(book, report)
        assert (code, "may be wrong" in said) == (0, True), said


def test_scores_that_were_misread_from_a_workbook_are_unsettled(tmp_path, verify):
    def book(start):
        rows = (f"{'MF'[n % 2]},{start + n}" for n in range(40))
        return save_workbook(tmp_path / "people.xlsx", {"S": "\n".join(["Sex,Score", *rows])})

    misread, data = ll144.audit(book(20)), book(10)
    update = {"version": 2, "account": ll144.audit(data).account}
    misread.model_copy(update=update).write(tmp_path / "out")
    code, said = verify(data, tmp_path / "out")
    assert (code, "other numbers" in said) == (3, True)
