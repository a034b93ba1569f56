"""What the Files pages do to the figures."""

import pytest

from tests.app.applicants import (
    PEOPLE,
    SEX_AND_RACE,
    applicants,
    as_csv,
    only,
    renamed,
    tally,
    without,
)
from tests.making import save_workbook

pytestmark = pytest.mark.heavy

MORE = applicants(60, seed=5, first=5001)
DECISIONS = as_csv(without(PEOPLE, *SEX_AND_RACE))
SELF_ID = as_csv(only(PEOPLE[::-1], "Applicant ID", *SEX_AND_RACE))
EXPORT = {"export.csv": as_csv(PEOPLE)}
TWO = EXPORT | {"more.csv": as_csv(MORE)}


def change(audit, name):
    return audit.page("files").follow(f"how {name} is used")


def test_a_file_is_shown_as_it_was_understood_and_kept_as_it_came(app):
    audit = app.start(EXPORT)
    assert " ".join(PEOPLE[0].values()) in audit.page("files").text
    assert (audit.folder / "data" / "export.csv").read_text() == as_csv(PEOPLE)
    assert audit.counts() == tally(PEOPLE)


def test_files_with_the_same_columns_add_people(app):
    assert app.start(TWO).counts() == tally(PEOPLE + MORE)
    (audit := app.start(EXPORT, "Later")).add({"export.csv": as_csv(MORE)})
    assert audit.counts() == tally(PEOPLE + MORE)


@pytest.mark.parametrize("order", ["together", "decisions first", "self-identification first"])
def test_self_identification_adds_columns_whenever_it_is_added(app, order):
    files = [{"ats.csv": DECISIONS}, {"eeo.csv": SELF_ID}][:: -1 if "self" in order else 1]
    audit = app.start(files[0] | files[1] if order == "together" else files[0])
    audit.add(files[1])
    assert audit.counts() == tally(PEOPLE)
    assert audit.settings()["input"]["files"] == ["data/ats.csv"]
    assert "120 applicants have a match, and 0 have none" in audit.page("files").text


def test_a_key_is_chosen_and_changed_by_hand(app):
    rows = renamed(only(PEOPLE, "Applicant ID", *SEX_AND_RACE), {"Applicant ID": "Badge"})
    shifted = [row | {"Next": rows[at - 1]["Badge"]} for at, row in enumerate(rows)]
    audit = app.start({"ats.csv": DECISIONS, "eeo.csv": as_csv(shifted)})
    ours, theirs = "Column in the applicants' rows", "The same, in these rows"
    answers = {"What does this file add?": "It adds columns", ours: "Applicant ID"}
    assert (
        "who each row is about"
        in change(audit, "eeo.csv").submit("Save", answers | {theirs: "Choose"}).alerts
    )
    change(audit, "eeo.csv").submit("Save", answers | {theirs: "Badge"})
    assert audit.counts() == tally(PEOPLE)
    change(audit, "eeo.csv").submit("Save", {theirs: "Next"})
    moved = [PEOPLE[at - 1] | {"Gender": row["Gender"]} for at, row in enumerate(PEOPLE)]
    assert audit.counts() == tally(moved)


def workbook(tmp_path, **sheets):
    return {"book.xlsx": save_workbook(tmp_path / "book.xlsx", sheets).read_bytes()}


def test_the_sheets_of_one_workbook_add_people_or_columns_as_proposed(app, tmp_path):
    everyone = as_csv(only(PEOPLE + MORE, "Applicant ID", *SEX_AND_RACE))
    second = as_csv(without(MORE, *SEX_AND_RACE))
    audit = app.start(workbook(tmp_path, Spring=DECISIONS, Fall=second, EEO=everyone))
    audit.page("files").follow("Say what each sheet adds").submit("Save")
    assert audit.counts() == tally(PEOPLE + MORE)
    change(audit, "book.xlsx").submit("Save", {"What does sheet “Spring” add?": "It is not used"})
    assert audit.counts() == tally(MORE)
    before = audit.config.read_bytes()
    change(audit, "book.xlsx").submit("Save")
    assert audit.config.read_bytes() == before


def test_a_file_can_be_set_aside_and_taken_up_again(app):
    audit = app.start(TWO)
    change(audit, "export.csv").submit("Save", {"What does this file add?": "It is not used"})
    assert audit.counts() == tally(MORE)
    change(audit, "export.csv").submit("Save", {"What does this file add?": "It adds people"})
    assert audit.counts() == tally(PEOPLE + MORE)


def test_pooled_files_name_their_employers_and_their_own_columns(app):
    other = as_csv(renamed(MORE, {"Selected": "Moved on"}))
    audit = app.start(EXPORT | {"more.csv": other})
    change(audit, "more.csv").submit("Save", {"What does this file add?": "It adds people"})
    change(audit, "export.csv").submit("Save", {"Whose applicants these are": "North"})
    change(audit, "more.csv").submit(
        "Save", {"Whose applicants these are": "South", "Selected": "Moved on"}
    )
    assert audit.counts() == tally(PEOPLE + MORE)
    own = audit.settings()["input"]["per_file"]
    assert [own[name]["employer"] for name in TWO] == ["North", "South"]


def test_the_layout_of_one_file_is_set_without_touching_the_other(app):
    audit = app.start(TWO)
    (audit.folder / "data" / "more.csv").write_text(as_csv(MORE[:3]) + as_csv(MORE[3:]))
    row = "Number of the row with the column names"
    for wrong in ("0", "-1", "1.5", "nan", "inf", "x"):
        page = change(audit, "more.csv").submit("Save", {row: wrong})
        assert (page.status, page.form("Save").value(row)) == (422, wrong)
    change(audit, "more.csv").submit("Save", {row: "5"})
    assert audit.counts() == tally(PEOPLE + MORE[3:])


@pytest.mark.parametrize("name", ["export.csv", "corrected.csv"])
def test_a_replacement_keeps_the_settings_and_bins_the_old_file(app, name):
    audit = app.start({"export.csv": as_csv(PEOPLE[:1]) + as_csv(PEOPLE)})
    change(audit, "export.csv").submit("Save", {"Number of the row with the column names": "3"})
    new = {"Drop the new file here": {name: as_csv(PEOPLE[:1]) + as_csv(MORE)}}
    form = audit.page("files").follow("Replace").form("Replace").fill(new)
    form.send()
    form.send()
    assert audit.counts() == tally(MORE)
    assert len(list((audit.folder / "data").iterdir())) == 1
    assert "export.csv" in app.get("/bin").text


def test_a_joined_file_can_be_replaced(app):
    audit = app.start({"ats.csv": DECISIONS, "eeo.csv": SELF_ID})
    fewer = as_csv(only(PEOPLE[:100], "Applicant ID", *SEX_AND_RACE))
    page = audit.page("files").follow("Replace eeo.csv")
    page.submit("Replace", {"Drop the new file here": {"new.csv": fewer}})
    assert audit.counts() == tally(PEOPLE[:100])


def test_removing_a_file_asks_first_and_the_bin_gives_it_back(app):
    audit = app.start(TWO)
    question = audit.page("files").follow("Remove more.csv")
    assert audit.counts() == tally(PEOPLE + MORE)
    question.submit("Yes, remove it")
    question.submit("Yes, remove it")
    assert audit.counts() == tally(PEOPLE)
    app.get("/bin").submit("Restore")
    audit.page("files").follow("Say what it adds").submit("Save")
    assert audit.counts() == tally(PEOPLE + MORE)


def test_a_file_of_the_same_name_can_be_added_after_a_removal(app):
    audit = app.start(EXPORT)
    audit.page("files").follow("Remove").submit("Yes")
    audit.page("files").submit("Add", {"Drop the files here": {"export.csv": as_csv(MORE)}})
    assert audit.counts() == tally(MORE)


def test_a_file_that_another_audit_reads_is_not_taken_from_it(app):
    owner = app.start(EXPORT)
    other = app.receive('[input]\nfiles = "../Acme/data/export.csv"\n', name="Other")
    other.page("files").follow("Remove").submit("Yes")
    assert owner.counts() == tally(PEOPLE)


def test_the_same_file_twice_counts_nobody_twice(app):
    audit = app.start(EXPORT)
    assert "Already here" in audit.add({"copy.csv": as_csv(PEOPLE)}).text
    assert audit.counts() == tally(PEOPLE)


@pytest.mark.parametrize("content", [b"", b"%PDF-1.7\n\0\1", b"PK\3\4broken"])
def test_a_file_that_cannot_be_read_is_said_so_and_stops_no_other(app, content):
    audit = app.start({"bad.xlsx": content} | EXPORT)
    assert "bad.xlsx" in audit.page("files").alerts
    change(audit, "bad.xlsx").submit("Save")
    assert audit.counts() == tally(PEOPLE)
