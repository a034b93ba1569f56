"""In any state and for any input, every page is a plain one, and users' text stays text."""

import random
import re
from pathlib import Path

import pytest
from werkzeug.datastructures import MultiDict

from ll144.app.audit import tool
from tests.app.applicants import PEOPLE, STAGES, adding, as_csv, renamed, settings
from tests.app.driving import App, Page, crawl, text_of
from tests.making import save_workbook
from tests.test_app_forms import JARGON

FORMATS = Path(__file__).parents[2] / "fixtures" / "formats"
UNLINKED = ("labels", "tool/decision", "tool/scores", "tool/classes", "tool/funnel", "tool/groups")
UNLINKED += ("counted/filter?column=Job", "results/appendix", "results/small-categories", "rows")
UNLINKED += ("results/responses", "sign/check", "download/questions.docx", "download/page-1.png")
COUNTED_ELSEWHERE = settings(
    input={"files": "counts.csv"},
    columns={"id": "ID", "sex": "Sex", "race": "none", "by": "Job", "date": "Day"},
    selection={"column": "Passed"},
    scores=[{"column": "Score"}],
    scope={"start": "2025-01-01"},
)
STATES = {
    "empty": lambda app: app.start(),
    "unreadable": lambda app: app.start({"a.xlsx": b"PK\3\4broken"}),
    "missing": lambda app: app.receive(settings()),
    "blocked": lambda app: app.start({"a.csv": as_csv(adding(PEOPLE * 2, Gender="78"))}),
    "no output": lambda app: app.start({"a.csv": "Gender,Note\nMale,x\nFemale,y\n"}),
    "nobody left": lambda app: app.receive(
        settings(scope={"end": "2001-01-01"}), {"export.csv": as_csv(PEOPLE)}
    ),
    "warehouse": lambda app: app.receive(
        COUNTED_ELSEWHERE, {"counts.csv": (FORMATS / "counts-v1.csv").read_bytes()}
    ),
    "ranking": lambda app: app.receive(
        '[retrieval]\nresults = "r.json"\napplicants = true\ndepth = 5\n',
        {"r.json": (FORMATS / "retrieval-v1.json").read_bytes()},
    ),
    "broken": lambda app: app.receive("version = 2\n[tool\n"),
    "unknown key": lambda app: app.receive("version = 2\n[tool]\nnmae = 1\n"),
}


def check_plain(page):
    assert page.status in (200, 404, 409, 422), page
    if not page.is_html:
        assert page.status == 200
        return
    assert page.title, page
    assert page.tree.xpath("//a[@href='/']"), page
    ids = page.tree.xpath("//@id")
    assert len(ids) == len(set(ids)), page
    # Whoever edited the file by hand is shown its fault in the file's own terms.
    if not page.path.startswith("/help") and not page.title.endswith("cannot be read"):
        found = JARGON.search(text := page.text.replace(str(page.app.root), ""))
        assert not found, (page.address, text[max(found.start() - 150, 0) : found.end() + 80])


@pytest.mark.parametrize("state", STATES)
@pytest.mark.heavy
def test_every_link_leads_to_a_plain_page(app, state):
    audit = STATES[state](app)
    for page in crawl(app):
        check_plain(page)
        assert page.status != 404, page
    for page in map(audit.page, UNLINKED):
        check_plain(page)
        if page.is_html and page.tree.xpath("//button[starts-with(., 'Save')]"):
            check_plain(page.submit("Save"))


@pytest.mark.heavy
def test_every_link_of_the_example_leads_to_a_plain_page(app):
    assert app.get("/").submit("Open the synthetic example").title == "Results"
    for page in crawl(app, each_value_of="section"):
        check_plain(page)
        assert page.status == 200, page
    assert "The vendor's warranty" in app.get("/audits/Synthetic example/results").text


def test_every_link_of_the_manual_leads_to_a_page_and_a_heading(app):
    pages = {link: app.get(link) for link in app.get("/help/").links if "/help/" in link}
    for page in pages.values():
        assert {x for x in page.links if "/help/" in x and not x.endswith(".png")} <= set(pages)
    templates = Path(app.flask.root_path, "templates").rglob("*.html")
    topics = {x.read_text("utf-8").partition('topic = "')[2].partition('"')[0] for x in templates}
    assert topics - {""} <= set(pages["/help/app"].tree.xpath("//@id"))


MARKUP = "\"'><b id=x>{{7*7}}&amp;%s"


def test_users_text_stays_text_on_every_page_and_in_every_header(app, tmp_path):
    rows = adding(PEOPLE, Job=[f"a{MARKUP}", "b"], Tier=[f"c{MARKUP}", "d"], Note=[MARKUP, "e"])
    rows = renamed(rows, {name: name + MARKUP for name in ("Job", "Tier", "Note")})
    sheets = {"<b id=x>": as_csv(rows), "Other": "a,b\n1,2"}
    name = "<b id=x>\"; é%41#&'"
    text = settings(
        stated=True,
        input={"files": f"{name}.xlsx", "sheet": "<b id=x>"},
        tool={"name": MARKUP},
        auditor={"signed_by": MARKUP, "commentary": f"</textarea>{MARKUP}"},
        columns={"by": f"Job{MARKUP}"},
        selection={"column": "Selected"},
        classes={"column": f"Tier{MARKUP}"},
        attributes=[{"column": f"Note{MARKUP}"}],
        scope={"filters": [{"column": f"Job{MARKUP}", "drop": MARKUP}]},
        record={"responses": [{"category": "female", "action": MARKUP}]},
    )
    book = save_workbook(tmp_path / "book.xlsx", sheets).read_bytes()
    audit = app.receive(text, {f"{name}.xlsx": book}, name)
    pages = [*crawl(app), audit.page("sign/check"), audit.page("tool/funnel")]
    pages += [audit.page("values", column=f"Note{MARKUP}"), audit.page("remove").submit("Yes")]
    for page in [*pages, app.get("/bin")]:
        assert page.status == 200, page
        assert not page.is_html or not page.tree.xpath("//*[@id='x'] | //script[not(@src)]"), page
        assert all(value.isascii() for _, value in page.response.headers)
    assert sum(MARKUP in page.text for page in pages if page.is_html) > 15
    [download] = [page for page in pages if page.path.endswith("draft-summary.pdf")]
    assert "%3Cb%20id%3Dx%3E%22%3B%20" in download.response.headers["Content-Disposition"]


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    app = App(tmp_path_factory.mktemp("work"))
    text = settings(
        columns={"by": "Job", "date": "Applied Date"},
        selection={"column": "Selected"},
        scores=[{"column": "Score"}],
        classes={"column": "Tier"},
        funnel={"column": "Reached", "stages": list(STAGES)},
        attributes=[{"column": "Age"}],
        scope={"filters": [{"column": "Job", "drop": "Cook"}]},
    )
    rows = adding(PEOPLE, Score=range(100), Tier="ABC", Reached=STAGES, Age=(30, 50))
    yield app.receive(text, {"export.csv": as_csv(rows)})
    app.close()


ODD = ["", "-1", "9" * 30, "nan", "inf", "1e300", "\0", "é😀 <", "2026-99-99", "0001-01-01", "sex"]
QUERIES = {
    "rows": [
        {"measure": "selection", "segment": "", "table": "sex", "category": "male", "page": "1"},
        {"column": "Job", "value": "Cook"},
        {"reason": "filter", "detail": "Job"},
        {"question": "x", "item": "0"},
    ],
    "values": [{"column": "Job"}],
    "results": [{"measure": "selection", "segment": "Driver"}],
    "results/appendix": [{"section": "x"}],
    "results/responses": [{"finding": "x"}, {"remove": "x"}],
    "counted/filter": [{"column": "Job", "nth": "0"}],
    "tool/funnel": [{"column": "Reached", "status": "Job"}],
    "tool/decision": [{"column": "Job"}],
    "files/settings": [{"name": "x"}],
}


@pytest.mark.parametrize("path", QUERIES)
def test_an_odd_address_gets_a_plain_page(full, path):
    chance = random.Random(path)
    for query in QUERIES[path]:
        for name in query:
            for odd in ["9" * 30, chance.choice(ODD)]:
                check_plain(full.page(path, **query | {name: odd}))


@pytest.mark.parametrize(
    "path",
    [
        *("columns", "labels", "tool/decision", "tool/scores", "tool/classes", "tool/funnel"),
        *("tool/groups", "counted", "counted/filter?column=Job", "statements", "sign"),
        "files/settings?name=export.csv",
    ],
)
def test_an_odd_value_in_any_field_is_saved_or_gets_a_plain_message(full, path):
    before, form = full.config.read_bytes(), full.page(path).form("Save")
    typed = form.element.xpath(".//input[@type='text']")
    kinds = {(one.get("class"), one.name[-4:] * (path != "statements")): one.name for one in typed}
    others = [name[4:] for name, _ in form.data() if name.startswith("was:")][:3]
    tries = [(name, odd) for name in kinds.values() for odd in ODD]
    for name, odd in tries + [(name, "9") for name in others]:
        data = [*((key, value) for key, value in form.data() if key != name), (name, odd)]
        response = full.app.request("POST", form.action, data=MultiDict(data))
        full.config.write_bytes(before)
        if response.status_code != 303:
            check_plain(page := Page(full.app, form.action, response))
            assert page.alerts, (name, odd)
            assert not re.search("valid (number|integer)|Unable to", page.alerts), page.alerts


def test_a_fault_of_the_apps_own_gets_a_page_without_its_details(full, monkeypatch):
    monkeypatch.setattr(tool, "outputs", lambda *_: 1 / 0)
    response = full.app.request("GET", f"{full.address}tool")
    page = Page(full.app, "", response)
    assert (page.status, page.title) == (500, "Something went wrong in ll144")
    assert "division" not in text_of(page.tree)
