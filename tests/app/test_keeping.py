"""Nothing is lost: not a comment, not another tab's answer, not what was typed."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest

from tests.app.applicants import PEOPLE, STAGES, adding, as_csv, only, picture, tally, without
from tests.app.driving import App, Audit
from tests.making import DEMO, heavy_but, run

FIXTURES = Path(__file__).parents[2] / "fixtures"
RELEASED = FIXTURES / "releases" / "0.1.0" / "inputs"
FORMS = ("columns", "questions", "labels", "tool/decision", "tool/scores", "tool/classes")
FORMS += ("tool/funnel", "tool/groups", "counted", "results/small-categories", "statements", "sign")
BY_HAND = r"""# Written in Notepad
version = 2
tool.name = "Screener"  # dotted
tool.purpose = '''rank
applicants '''
auditor = { name = "Example Audit", signed_on = "March 2, 2026" }  # inline
scores = [{ column = "Score", cutoff = 50.0 }]

[input]
files = "data\new.csv"  # a Windows path

[[joins]]
file = 'data\self id.csv'
on = "Applicant ID"

[columns]
sex = "gender"
by = "job"

[selection]
column = "selected"
selected = "yes"

[classes]
column = "Tier"
order = ["c", "A", "B"]

[funnel]
column = "Reached"
stages = ["Screen", "Interview", "Offer"]

[[scope.filters]]
column = "job"
keep = ["night driver", "Cook", "Driver"]

[[scope.filters]]
column = "Tier"
drop = "Z"

[method]
threshold = 0.80  # no page has this
""".replace("\n", "\r\n")


def by_hand(app):
    rows = adding(PEOPLE, Score=range(100), Tier="ABC", Reached=STAGES)
    files = {"data/new.csv": as_csv(without(rows, "Gender", "Race"))}
    files["data/self id.csv"] = as_csv(only(rows, "Applicant ID", "Gender", "Race"))
    return app.receive(BY_HAND, files)


def demo(app):
    shutil.copytree(DEMO, app.root / "Acme")
    return Audit(app, "Acme")


def by_init(app):
    audit = app.receive("", {"export.csv": as_csv(PEOPLE)})
    audit.config.unlink()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(audit.folder)
        run("init", "export.csv")
    return audit


def sample(path):
    data = {one.name: one.read_bytes() for one in RELEASED.glob("*.csv")}
    return lambda app: app.receive(path.read_bytes(), data)


SAMPLES = [
    *FIXTURES.glob("formats/audit-*.toml"),
    *(RELEASED / f"{name}.toml" for name in ("nobody", "notice", "warehouse")),
]
EXISTING = {"by hand": by_hand, "demo": demo, "init": by_init}
EXISTING |= {path.name: sample(path) for path in sorted(SAMPLES)}


def comments(text):
    return re.findall(r"(?m)(?:^|\s)(# [^\r\n]*)", text)


@pytest.mark.parametrize("kind", heavy_but(EXISTING, *EXISTING.keys() - {"demo"}))
@pytest.mark.heavy
def test_an_existing_config_is_changed_only_where_the_user_changes_it(app, kind):
    audit = EXISTING[kind](app)
    before = audit.config.read_bytes()
    pages = list(map(audit.page, FORMS))
    links = [*audit.page("files").links, *audit.page("counted").links]
    pages += (app.get(x) for x in links if "files/settings" in x or "counted/filter" in x)
    for page in pages:
        for button in ("Save", "Continue"):
            if page.tree.xpath("//form//button[starts-with(., $text)]", text=button):
                form = page.form(button)
                form.send_only()
                assert audit.config.read_bytes() == before, page.address

    answers = {
        "Vendor": 'New "one"',
        "Who made the export": "Al",
        "Your commentary on the results": "a\nb",
    }
    audit.page("statements").submit("Save", answers)
    after = audit.config.read_bytes().decode()
    assert comments(after) == comments(before.decode())
    assert after.count("\r\n") == after.count("\n") * (b"\r" in before)
    expected = tomllib.loads(before.decode().replace("data\\new", "data\\\\new"))
    expected.setdefault("tool", {})["vendor"] = 'New "one"'
    expected.setdefault("record", {})["pulled_by"] = "Al"
    expected.setdefault("auditor", {})["commentary"] = "a\nb"
    assert tomllib.loads(after) == expected


def test_two_tabs_that_change_different_things_both_keep_them(audit_of):
    audit = audit_of()
    first, second = audit.page("statements"), audit.page("statements")
    first.submit("Save", {"Vendor": "One"})
    second.submit("Save", {"Name of the tool": "Two"})
    assert audit.settings()["tool"] == {"vendor": "One", "name": "Two"}


@pytest.mark.parametrize("other", ["tab", "hand"])
def test_a_change_to_the_same_thing_is_a_conflict_that_the_user_settles(audit_of, other):
    audit = audit_of(tool={"vendor": "Old"})
    mine = audit.page("statements")
    if other == "tab":
        audit.page("statements").submit("Save", {"Vendor": "Theirs"})
    else:
        audit.config.write_text(audit.config.read_text().replace("Old", "Theirs"))
    page = mine.submit("Save", {"Vendor": "Mine", "Name of the tool": "Kept"})
    assert (page.status, audit.settings()["tool"]) == (409, {"vendor": "Theirs"})
    assert "Theirs" in page.alerts
    assert page.follow("use what is saved").form("Save").value("Vendor") == "Theirs"
    page.submit("Save")
    assert audit.settings()["tool"] == {"vendor": "Mine", "name": "Kept"}


def test_a_stale_page_does_not_bring_back_a_filter_or_a_decision(audit_of):
    rows = adding(PEOPLE, Zed=["Yes", "No"])
    audit = audit_of(rows, scope={"filters": [{"column": "Job", "keep": ["Cook"]}]})
    stale = [audit.page("counted/filter", column="Job"), audit.page("tool/decision")]
    audit.page("counted/filter", column="Job").submit("Save", {"Remove this filter": True})
    page = audit.page("tool/decision", column="Zed")
    page.submit("Save", {"“Yes”": "Selected", "“No”": "Not selected"})
    before = audit.config.read_bytes()
    for page in stale:
        page.submit("Save")
    assert audit.config.read_bytes() == before
    stale[1].submit("Save", {"“Yes”": "Not selected", "“No”": "Selected"})
    assert audit.config.read_bytes() == before


def test_a_wrong_answer_saves_nothing_and_what_was_typed_stays(audit_of):
    audit = audit_of()
    before = audit.config.read_bytes()
    answers = {"Date of the audit": "2999-01-01", "Source of the data": "Two\nlines"}
    page = audit.page("statements").submit("Save", answers)
    assert (page.status, audit.config.read_bytes()) == (422, before)
    assert "Date of the audit: The date of the audit, January 1, 2999, is in" in page.alerts
    assert page.form("Save").value("Source of the data") == "Two\r\nlines"


def test_autosave_keeps_what_is_sound_and_names_what_is_not(audit_of):
    audit = audit_of()
    form = audit.page("statements").form("Save")
    reply = form.fill({"Vendor": "Ven", "Date of the audit": "2999-01-01"}).autosave()
    assert list(reply["errors"]) == ["audit.date"]
    assert (audit.settings()["tool"], "audit" in audit.settings()) == ({"vendor": "Ven"}, False)
    assert not form.fill({"Vendor": "Vendor", "Date of the audit": ""}).autosave()["errors"]
    assert audit.settings()["tool"] == {"vendor": "Vendor"}
    assert form.fill({"Vendor": ""}).send().status == 200
    assert not audit.settings()["tool"]["vendor"]


def test_autosave_never_overwrites_another_tab(audit_of):
    audit = audit_of()
    form = audit.page("statements").form("Save")
    audit.page("statements").submit("Save", {"Vendor": "Theirs", "Name of the tool": "Tool"})
    for typed in ("M", "Mine"):
        reply = form.fill({"Vendor": typed}).autosave()
        assert "changed elsewhere" in reply["errors"]["tool.vendor"]
    assert reply["fields"]["tool.name"]["tokens"] == ["Tool"]
    assert audit.settings()["tool"]["vendor"] == "Theirs"


def test_a_double_click_starts_one_audit_and_a_taken_name_is_refused(app):
    form = app.get("/new-audit").form("Start").fill({"Name of the audit": "Acme"})
    assert form.send().path == form.send().path == "/audits/Acme/files"
    for text in ('input.files = "a.csv"', "not [ settings"):
        (app.root / "Acme" / "audit.toml").write_text(text)
        assert "already something called" in form.send().alerts


def test_a_removed_audit_comes_back_whole(audit_of):
    audit = audit_of()
    app, before = audit.app, audit.config.read_bytes()
    question = app.get("/").follow("Remove")
    question.submit("Yes")
    assert "Nothing yet" in question.submit("Yes").text
    assert audit.page("results").status == 404
    restoring = app.get("/").follow("The bin has 1 item").form("Restore")
    restoring.send()
    restoring.send()
    assert (audit.config.read_bytes(), audit.counts()) == (before, tally(PEOPLE))


def test_a_change_that_stops_the_audit_is_undone_once_and_never_over_a_later_edit(audit_of):
    audit = audit_of(columns={"date": "Applied Date"})
    before = audit.config.read_bytes()
    undo = audit.page("counted").submit("Update", {"Last day": "2001-01-01"}).form("Undo")
    undo.send()
    undo.send()
    assert audit.config.read_bytes() == before
    audit.page("counted").submit("Update", {"Last day": "2001-01-01"})
    audit.config.write_text(edited := audit.config.read_text() + "# by hand\n")
    undo.send()
    assert audit.config.read_text() == edited


def test_an_edit_that_breaks_the_config_is_left_alone_and_can_be_set_aside(audit_of):
    audit = audit_of()
    before, form = audit.config.read_bytes(), audit.page("statements").form("Save")
    audit.config.write_text("not [ settings")
    page = form.fill({"Vendor": "Mine"}).send()
    assert (page.status, audit.config.read_text()) == (422, "not [ settings")
    page.submit("Go back to the settings before that edit")
    assert audit.config.read_bytes() == before
    assert next(audit.app.root.glob("ll144 bin/*/audit.toml")).read_text() == "not [ settings"


def test_the_next_audit_has_the_auditors_details_and_no_attestation(audit_of):
    audit = audit_of(stated=True)
    answers = {"Auditor or firm": "Firm", "Your involvement with the tool": "None at all."}
    audit.page("statements").submit("Save", answers | {"Your logo": {"a.png": picture()}})
    signature = {"Picture of the signature": {"s.png": picture("black")}}
    form = audit.page("sign").form("Save").fill({"Signed by": "Al", **signature})
    form.send_only()
    assert "signature" in audit.settings()["auditor"]
    following = (restarted := App(audit.app.root)).start(name="Next")
    restarted.close()
    assert following.settings() == {
        "version": 2,
        "auditor": {"name": "Firm", "signed_by": "Al"},
        "report": {"logo": "pictures/logo.png"},
    }
    assert [path.read_bytes() for path in following.folder.glob("pictures/*")] == [picture()]


def test_the_workspace_may_be_one_audits_own_folder(audit_of):
    app = App(audit_of().config)
    home = app.get("/")
    assert "Remove" not in home.text
    assert home.follow("Acme").title == "Results"
    app.post("/audits/.here/remove")
    app.close()
    assert (app.root / "audit.toml").exists()


TWO_DECISIONS = "Sex,First,Second\nM,Yes,No\nF,No,Yes\nM,No,No\nF,Yes,Yes\n"
DECIDED_BY = '[input]\nfiles = ["a.csv"]\n[selection]\ncolumn = "{}"\n'


def test_values_placed_for_a_column_that_was_changed_elsewhere_are_a_conflict(app):
    audit = app.receive(DECIDED_BY.format("First"), {"a.csv": TWO_DECISIONS})
    form = audit.page("tool/decision").form("Save")
    audit.config.write_text(DECIDED_BY.format("Second"))
    page = form.fill({"“Yes”": "Not selected", "“No”": "Selected"}).send()
    assert (page.status, audit.settings()["selection"]) == (409, {"column": "Second"})


def test_a_form_that_meets_a_broken_config_can_be_sent_again(app):
    audit = app.receive("version = 2\n")
    form = audit.page("statements").form("Save and continue").fill({"Vendor": "Acme\u2019s"})
    audit.config.write_text("version = = 2\n")
    page = form.send()
    audit.config.write_text("version = 2\n")
    page.submit("Save it again")
    assert audit.settings()["tool"] == {"vendor": "Acme\u2019s"}


def test_another_column_is_shown_before_it_is_saved(app):
    audit = app.receive(DECIDED_BY.format("First"), {"a.csv": TWO_DECISIONS})
    page = audit.page("tool/decision").submit("Save", {"Which column holds it?": "Second"})
    assert "each value of “Second”" in page.text
    assert audit.settings()["selection"] == {"column": "First"}


COUNTS = "Sex,Applied,Assessed,Passed Screen,Hired\nMale,50,40,20,4\nFemale,60,30,12,3\n"
OTHER_APPLICANTS = {"Use “Applied” as": "Not used", "Use “Assessed” as": "Number of people"}


def test_changing_one_column_of_counts_keeps_the_other_as_it_was_shown(app):
    audit = app.start({"counts.csv": COUNTS})
    audit.page("columns").submit("Save and continue", OTHER_APPLICANTS)
    assert audit.counts() == {"Male": (20, 40), "Female": (12, 30)}


def test_an_answer_never_silently_undoes_a_use_chosen_beside_it(app):
    audit = app.start({"counts.csv": COUNTS})
    form = audit.page("columns").form("Save and continue").fill(OTHER_APPLICANTS)
    form.element.xpath(".//input[@type='radio']")[0].checked = True
    assert "disagrees with your answer" in form.send().alerts
    assert "columns" not in audit.settings()


def test_a_stray_table_beside_an_export_is_not_taken_for_applicants(app):
    audit = app.start({"a.csv": "Sex,Selected\nM,1\nF,0\n", "invoice.csv": "Item,Fee\nAudit,5\n"})
    assert audit.settings()["input"]["files"] == ["data/a.csv"]


def test_many_rows_with_no_result_and_a_lapsed_date_are_pointed_out(app):
    rows = "Sex,Score\n" + "M,1\nF,2\nM,\n" * 4
    audit = app.receive('[input]\nfiles = ["a.csv"]\n[audit]\ndate = 2024-01-02\n', {"a.csv": rows})
    for path in ("results", "sign/check"):
        assert "4 rows, beside 8 that count" in (text := audit.page(path).text)
        assert "until January 2, 2025" in text


def test_a_joined_file_that_lacks_many_applicants_is_pointed_out(app):
    files = {
        "a.csv": "Candidate ID,Selected\n" + "".join(f"C{n},{n % 2}\n" for n in range(10)),
        "b.csv": "Candidate ID,Sex,Race\nC1,M,White\nC2,F,Asian\nC3,F,White\n",
    }
    config = '[input]\nfiles = ["a.csv"]\n[[joins]]\nfile = "b.csv"\non = "Candidate ID"\n'
    text = app.receive(config, files).page("results").text
    assert "7 of 10 applicants have no match in b.csv" in text
    assert "unknown for 7 of 10 people" in text
