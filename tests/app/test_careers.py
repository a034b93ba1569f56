"""“Post and give notice”, used through its pages."""

import re
import tomllib
import zipfile
from datetime import date, timedelta
from io import BytesIO

import pytest

from ll144.app.forms import day
from ll144.commands.post.review import review_register
from ll144.config.register import load_register
from tests.app.driving import crawl
from tests.commands.post.registers import MAKER, audit, text_of, tool, written
from tests.making import run
from tests.test_app_forms import JARGON

TODAY = date.today()
FOLDER = "Careers page of Example Employer"
DETAILS = {
    "How to ask for an alternative or an accommodation": "Call 212-555-0100.",
    "Where to send a written request about the data": "privacy@example.com",
    "How long you keep the data": "Three years.",
}
TOOL = {
    "The tool's name": "Example Interviewer",
    "The qualifications and characteristics that it assesses": "- Clarity\n\n- Tact",
    "The types of data collected for it": "A recording",
    "Where that data comes from": "You.",
    "First use": str(TODAY + timedelta(40)),
}
AUDIT = {
    "The summary's PDF": {"Their audit.PDF": MAKER["vendor_audit"]()},
    "Date of the audit": str(TODAY - timedelta(30)),
    "Whose data did it use?": "Other employers",
    "If the data was not yours alone, which is true?": "We had never used",
}


def stored(app):
    return tomllib.loads((app.root / FOLDER / "tools.toml").read_text("utf-8"))


def receive(app, *tools, **tables):
    (app.root / FOLDER).mkdir()
    written(app.root / FOLDER, *tools, **tables)
    return app.get("/").follow("Post and give notice")


@pytest.fixture
def adding_tool(app):
    start = app.get("/").follow("Post and give notice")
    return start.submit("Start", {"The employer's name": "Example Employer"}).submit(
        "Save", DETAILS
    )


@pytest.mark.heavy
def test_a_vendors_pdf_is_posted_as_the_command_would_post_it(app, adding_tool, tmp_path):
    overview = adding_tool.submit("Save", TOOL).submit("Save", AUDIT)
    assert stored(app)["tools"][0]["assesses"] == ["Clarity", "Tact"]
    publishing = overview.follow("Get the page")
    assert "may rely on it because" in publishing.follow("Read the page first").text
    with zipfile.ZipFile(BytesIO(publishing.submit("Download the page").content)) as package:
        run("post", app.root / FOLDER / "tools.toml", "--out", tmp_path / "out")
        public = tmp_path / "out/public"
        assert {name: package.read(name) for name in package.namelist()} == {
            path.relative_to(public).as_posix(): path.read_bytes()
            for path in public.rglob("*")
            if path.is_file()
        }
    assert publishing.submit("Download the calendar").content.startswith(b"BEGIN:VCALENDAR")
    with zipfile.ZipFile(BytesIO(publishing.submit("Download the record").content)) as record:
        assert day(TODAY) in text_of(record.read("record.html"))
    assert len(list((app.root / FOLDER).glob("posting/records/*"))) == 1


def test_posting_the_page_is_recorded_as_notice_to_candidates_and_not_to_employees(app):
    both = ["hiring", "promotion"]
    entry = tool(decisions=both, candidates_notified_on="", audits=[audit(posted_on="")])
    page = receive(app, entry).follow("Get the page").follow("the day that you posted it")
    assert "an earlier day" in page.submit("Save", {"On which day?": "2999-01-01"}).alerts
    page.submit("Save", {"On which day?": str(TODAY)})
    (saved,) = stored(app)["tools"]
    assert saved["candidates_notified_on"] == saved["audits"][0]["posted_on"] == TODAY
    assert "employees_notified_on" not in saved


def test_the_home_page_shows_what_is_overdue_and_leads_to_its_field(app):
    receive(app, requests=[{"received_on": TODAY - timedelta(31), "reference": "HR-7"}])
    home = app.get("/")
    while "still being worked out" in home.text:
        home = app.get("/")
    assert f"{day(TODAY - timedelta(1))} Overdue Request HR-7" in home.text
    after = home.follow("Request HR-7").submit("Save", {"Answered on": str(TODAY)})
    assert "Answer by" not in after.text


def test_an_audit_that_may_not_be_relied_on_is_said_so_before_the_download(adding_tool):
    in_use = TOOL | {"First use": str(TODAY - timedelta(200))}
    page = adding_tool.submit("Save", in_use).submit("Save", AUDIT).follow("Get the page")
    assert "You may not rely on Their audit.pdf" in page.alerts
    with zipfile.ZipFile(BytesIO(page.submit("Download the page anyway").content)) as package:
        assert not [name for name in package.namelist() if name.endswith(".pdf")]


def test_an_issued_audit_joins_in_one_step_and_only_once(app, audit_of):
    issued = audit_of(stated=True)
    page = issued.issue()
    for _ in range(2):
        overview = page.submit("Add it to the careers page")
    (saved,) = stored(app)["tools"]
    assert (saved["name"], saved["first_use"]) == ("Example Tool", date(2024, 6, 3))
    ((path,),) = (one.values() for one in saved["audits"])
    summary = issued.folder / "audit-report/public/summary.pdf"
    assert (app.root / FOLDER / path).read_bytes() == summary.read_bytes()
    assert "Audit of March 2, 2026" in overview.text
    assert "Give the qualifications" in overview.text
    register = load_register(app.root / FOLDER / "tools.toml")
    web_page = review_register(register, TODAY).tools[0].latest.web_page
    assert web_page == summary.with_suffix(".html").read_bytes()


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("listed", "audited", "count"),
    [("C# Test", "C++ Test", 2), ("Test 42", "Test 4.2", 2), ("c++  test", "C++ Test", 1)],
)
def test_an_audit_joins_only_the_tool_of_its_name(app, audit_of, listed, audited, count):
    receive(app, tool(name=listed))
    audit_of(stated=True, tool={"name": audited}).issue().submit("Add it to the careers page")
    assert len(stored(app)["tools"]) == count


@pytest.mark.heavy
@pytest.mark.parametrize("is_listed", [False, True])
@pytest.mark.parametrize("audience", ["", "candidates"])
def test_a_promotion_audit_adds_its_decision_and_its_notice(app, audit_of, audience, is_listed):
    receive(app, tool(name="Example Tool" if is_listed else "Other"))
    notice = {"posted_on": "2024-05-01"} | ({"audience": audience} if audience else {})
    issued = audit_of(stated=True, tool={"decision": "promotion"}, notice=notice)
    issued.issue().submit("Add it to the careers page")
    saved = stored(app)["tools"][-1]
    assert saved["decisions"] == ["hiring"] * is_listed + ["promotion"]
    assert saved.get("employees_notified_on") == (None if audience else date(2024, 5, 1))


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        ({"The auditor": "Example LLP"}, {"read_through", "posted_on"}),
        (
            {"The summary's PDF": {"same.pdf": MAKER["vendor_audit"]()}},
            {"read_through", "posted_on"},
        ),
        ({"The summary's PDF": {"new.pdf": MAKER["vendor_audit"](opening=())}}, set()),
        (
            {
                "The summary's PDF": {"new.pdf": MAKER["vendor_audit"](opening=())},
                "Posted on": str(TODAY),
            },
            {"posted_on"},
        ),
    ],
)
def test_another_pdf_is_neither_read_nor_posted(app, adding_tool, change, kept):
    done = {
        "I have read it through, and it is complete": True,
        "Posted on": str(TODAY - timedelta(9)),
    }
    overview = adding_tool.submit("Save", TOOL).submit("Save", AUDIT | done)
    address = next(x for x in overview.links if x.endswith("audits.0"))
    after = app.get(address).submit("Save", change)
    assert stored(app)["tools"][0]["audits"][0].keys() & {"read_through", "posted_on"} == kept
    assert ("is cleared" in after.text) == ("read_through" not in kept)


def test_a_mistake_keeps_what_was_typed_and_the_file_that_was_chosen(app, adding_tool):
    assert "Fill this in" in adding_tool.submit("Save", TOOL | {"The tool's name": ""}).alerts
    adding = adding_tool.submit("Save", TOOL)
    assert "not a PDF" in adding.submit("Save", {"The summary's PDF": {"a.pdf": "x"}}).alerts
    refused = adding.submit("Save", AUDIT | {"The summary's web address": "vendor"})
    assert (refused.status, "audits" in stored(app)["tools"][0]) == (422, False)
    refused.submit("Save", {"The summary's web address": ""})
    (saved,) = stored(app)["tools"][0]["audits"]
    assert (saved["summary"], saved["basis"]) == ("summaries/Their audit.pdf", "never_used")


def test_a_double_click_adds_one_request_and_a_second_visit_another(app):
    overview = receive(app)
    for expected in (1, 2):
        form = overview.follow("Record a request").form("Save").fill({"Received on": str(TODAY)})
        form.send()
        form.send()
        assert len(stored(app)["requests"]) == expected


def test_a_stale_tab_changes_neither_another_tool_nor_anothers_edit(app):
    overview = receive(app, tool(name="A"), tool(name="B"))
    stale, removal = overview.follow("Change A"), overview.follow("Change A").follow("Remove this")
    overview.follow("Change A").submit("Save", {"Its vendor": "First"})
    assert stale.submit("Save", {"Its vendor": "Second"}).status == 409
    removal.submit("Yes")
    assert removal.submit("Yes").status == stale.submit("Save", {"Its vendor": "X"}).status == 422
    assert stored(app)["tools"] == [tool(name="B")]
    assert app.state.workspace.binned()


def test_coverage_and_a_second_language_are_recorded(app):
    overview = receive(app)
    conclusion = {"In your judgment, does Local Law 144 cover it?": "No"}
    assert "Say why" in overview.follow("does not cover it").submit("Save", conclusion).alerts
    page = overview.follow("employer's details").submit("Save", {"Other languages": ["Spanish"]})
    label = "The qualifications and characteristics that it assesses, in Spanish"
    page.follow("Fix : Example Tool").submit("Save", {label: "Velocidad"})
    assert stored(app)["tools"][0]["translations"] == {"es": {"assesses": ["Velocidad"]}}
    after = overview.follow("does not cover it").submit("Save", conclusion | {"Why": "It sorts."})
    assert "not on the page" in after.text


@pytest.mark.parametrize("key", ["summary", "warranty", "data"])
def test_nothing_outside_the_workspace_is_read(app, tmp_path, key):
    (tmp_path / "secret.pdf").write_bytes(MAKER["vendor_audit"]())
    (app.root / "other.toml").write_text('[warranty]\n[input]\nfiles = ["../secret.pdf"]')
    entries = {
        "summary": tool(audits=[audit(summary="../../secret.pdf")]),
        "warranty": tool(warranty="../../secret.pdf"),
        "data": tool(warranty="../other.toml"),
    }
    overview = receive(app, entries[key])
    assert "uses nothing outside" in overview.alerts
    assert app.post(f"{overview.path}publish", {"file": "careers-page.zip"}).status == 422


def test_every_page_opens_and_names_no_key(app):
    faulty = tool(name="B", assesses=[], warranty="gone.toml", audits=[audit(data="")])
    jobs = [{"title": "Cook", "location": "office", "covered": False}]
    receive(
        app, tool(), faulty, jobs=jobs, requests=[{"received_on": TODAY}], page={"languages": "es"}
    )
    pages = [page for page in crawl(app) if page.path.startswith("/careers")]
    assert len(pages) > 15
    for page in pages:
        assert page.status == 200
        assert not JARGON.search(re.sub(re.escape(str(app.root)), "", page.text)), page.path


def current(**changes):
    return tool(audits=[audit(TODAY - timedelta(30))], first_use=TODAY - timedelta(20)) | changes


def recording(overview):
    return overview.follow("Get the page").follow("the day that you posted it")


def test_a_change_after_posting_is_due_until_it_is_posted_again(app):
    overview = receive(app, current())
    assert "On the page" in overview.text
    overview.follow("Get the page").submit("Download the page")
    label = "The qualifications and characteristics that it assesses"
    changed = overview.follow("Change Example Tool").submit("Save", {label: "Typing speed\nTact"})
    assert "did not list “Tact”" in changed.text
    assert "To be posted again" in changed.text
    assert "Choose at least one" in recording(changed).submit("Save").alerts
    changed.follow("Get the page").submit("Download the page")
    after = recording(changed).submit("Save")
    assert "lets the tool assess “Tact” from" in after.text
    assert not re.search("out of date|did not list|Overdue", after.text)


def test_an_edit_before_any_download_needs_a_new_notice_that_is_not_backdated(app):
    label = "The qualifications and characteristics that it assesses"
    page = receive(app, current()).follow("Change Example Tool").submit("Save", {label: "Tact"})
    for given, is_due in ((TODAY - timedelta(40), True), (TODAY, False)):
        answer = {"Notice given to candidates": str(given)}
        page = page.follow("Change Example Tool").submit("Save", answer)
        assert ("did not list “Tact”" in page.text) == is_due


def test_a_lapsed_or_unposted_audit_does_not_look_fine(app):
    lapsed = tool(name="A", audits=[audit(TODAY - timedelta(400))])
    overview = receive(app, lapsed, current(audits=[audit(TODAY - timedelta(30), posted_on="")]))
    assert re.findall("Lapsed after|Not posted yet|On the page", overview.text) == [
        "Lapsed after",
        "Not posted yet",
    ]
    assert "Download the page anyway" in overview.follow("Get the page").text


def test_a_summary_that_is_still_to_be_fixed_is_not_checked_as_posted(app):
    entry = current(audits=[audit(TODAY - timedelta(30), posted_on="", summary="a.pdf")])
    (app.root / FOLDER).mkdir()
    (app.root / FOLDER / "a.pdf").write_bytes(MAKER["vendor_audit"]())
    written(app.root / FOLDER, entry)
    page = recording(app.get("/").follow("Post and give notice"))
    assert "still under “Fix before posting”" in page.text
    assert "Choose at least one" in page.submit("Save").alerts


@pytest.mark.heavy
def test_a_spanish_copy_is_warned_of_and_told_from_the_english(app, audit_of):
    audit = audit_of(stated=True)
    audit.issue().submit("Add it to the careers page")
    statements = audit.page("statements")
    assert "model-translated" in statements.text
    signing = statements.submit("Save", {"Language of the report": "Spanish"})
    checking = signing.submit("Save and check")
    assert "Your own text is printed as you wrote it" in checking.text
    assert "model-translated" in checking.text
    issued = checking.submit("Issue the report")
    assert "Signed on March 2, 2026, in Spanish." in issued.text
    assert "The original, signed on March 2, 2026, in English" in issued.text
    overview = issued.submit("Add it to the careers page")
    for language in ("English", "Spanish"):
        assert f"Audit of March 2, 2026, in {language}" in overview.text
    assert overview.text.count("Not posted yet") == 2
