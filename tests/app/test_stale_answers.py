"""An answer never outlives what it was about, and figures never outlive their data."""

import pytest

from ll144.commands.workspace.config_file import ConfigFile
from tests.app.applicants import PEOPLE, as_csv

CODED = "Gender,Selected\n1,Yes\n1,Yes\n2,No\n2,Yes\n"
CODES = '[input]\nfiles = ["a.csv"]\n[labels.sex]\n1 = "male"\n2 = "female"\n'


def test_codes_are_asked_about_again_for_another_export(app):
    audit = app.receive(CODES, {"a.csv": CODED})
    assert audit.counts() == {"Male": (2, 2), "Female": (1, 2)}
    audit.page("files").follow("Remove").submit("Yes")
    audit.page("files").submit("Add", {"Drop the files here": {"b.csv": CODED + "1,No\n"}})
    assert "Which sex does each of these values" in audit.page("questions").text


def test_a_file_beside_the_config_can_be_used_again_once_restored(app):
    audit = app.receive(CODES, {"a.csv": CODED})
    audit.page("files").follow("Remove").submit("Yes")
    app.get("/bin").submit("Restore")
    assert "a.csv" in audit.page("files").text


def test_a_corrected_export_is_not_rescaled_as_the_old_one_was(app):
    config = '[input]\nfiles = ["x.csv", "y.csv"]\nmultiply = { "y.csv" = { Score = 100 } }\n'
    files = {"x.csv": "Sex,Score\nM,80\nF,40\n", "y.csv": "Sex,Score\nM,0.3\nF,0.2\n"}
    audit = app.receive(config, files)
    page = audit.page("files/replace", name="y.csv")
    page.submit("Replace", {"Drop the new file here": {"y2.csv": "Sex,Score\nM,30\nF,20\n"}})
    assert audit.counts() == {"Male": (1, 2), "Female": (1, 2)}
    assert "multiply" not in audit.settings()["input"]


@pytest.mark.parametrize("choice", [0, -1])
def test_changing_an_answer_asks_again_or_changes_nothing(app, choice):
    rows = "".join(f"{'MF'[n % 2]},{('Yes', 'No', 'No')[n % 3]},{n}\n" for n in range(30))
    audit = app.start({"a.csv": "Sex,Hired,Score\n" + rows})
    form = audit.page("columns").form("Save and continue")
    form.element.xpath(".//input[@type='radio']")[choice].checked = True
    form.send()
    assert "the tool's decision, or a person's" in audit.page("questions").submit("Change").text
    assert audit.page("columns").tree.find_class("question")


@pytest.mark.heavy
def test_a_statement_for_another_kind_of_data_stops_the_issue_until_cleared(audit_of):
    audit = audit_of(stated=True, data={"pooled_basis": "never_used"})
    page = audit.page("sign/check")
    assert not page.tree.xpath("//button")
    label = "Why this employer may rely on pooled data"
    page.follow("Clear what was said").submit("Save", {label: "Clear this answer"})
    audit.issue()
    assert "never used" not in (audit.folder / "audit-report/public/summary.html").read_text()


def test_a_version_is_that_of_the_files_as_they_were_when_the_config_was_read(audit_of):
    audit = audit_of()
    before, same = (ConfigFile.read(audit.app.state.workspace, audit.folder) for _ in range(2))
    version = same.version()
    (audit.folder / "export.csv").write_text(as_csv(PEOPLE[1:]))
    assert before.version() == version != ConfigFile.read(before.workspace, audit.folder).version()


@pytest.mark.heavy
def test_issuing_leaves_other_files_in_the_reports_folder_alone(audit_of):
    audit = audit_of(stated=True, report={"out": "."})
    (other := audit.folder / "confidential" / "notes.txt").parent.mkdir()
    other.write_text("mine")
    assert audit.issue().title == "The report is issued"
    assert other.read_text() == "mine"


@pytest.mark.parametrize(("others", "kept"), [(["x.csv"], False), (["x.csv", "z.csv"], True)])
def test_a_files_factor_stays_while_there_is_another_scale_to_bring_it_to(app, others, kept):
    config = f"[input]\nfiles = {[*others, 'y.csv']}\nmultiply = {{ 'y.csv' = {{ Score = 2 }} }}\n"
    files = {name: f"Sex,Score\nM,{at}\nF,4\n" for at, name in enumerate([*others, "y.csv"])}
    audit = app.receive(config, files)
    audit.page("files/remove", name="x.csv").submit("Yes")
    assert ("multiply" in audit.settings()["input"]) == kept
