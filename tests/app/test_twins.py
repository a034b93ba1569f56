"""Matched twins in the app, from the résumés to the appendix. Every tool is on loopback."""

import csv
import json
import re
import shutil
from io import BytesIO, StringIO
from itertools import count
from pathlib import Path
from zipfile import ZipFile

import pytest

from ll144.commands.workspace.twins import TwinAnswers
from tests.app.driving import App, Audit
from tests.app.twins import NAMELESS, RESUMES, Tool, score
from tests.counterfactual.rig import serving
from tests.making import pdf_text
from tests.test_app_forms import JARGON

pytestmark = pytest.mark.heavy

KEY = "sk-synthetic-0123456789"
ENTITLED = {"I am entitled to test this tool, and to send it these twins": True}
SIGNS = "Which signs of identity should the twins differ in?"
FORMAT = "If they are submitted by hand, in what form?"
FOUND = "Black women's names” scored 6.00 worse"


@pytest.fixture(autouse=True)
def _seeds_in_turn(monkeypatch):
    seeds = count()
    monkeypatch.setattr("ll144.commands.workspace.twins.randbelow", lambda _: next(seeds))


def add(audit, files):
    page = audit.page("twins/resumes")
    return page.submit("Add", {page.tree.xpath("//label[@for='files']")[0].text: files})


def make(audit):
    return audit.page("twins/make").submit("Make the twins", {SIGNS: "Names", FORMAT: "Plain"})


@pytest.fixture
def audit(audit_of):
    made = audit_of()
    add(made, {path.name: path.read_bytes() for path in RESUMES})
    assert make(made).title == "Test 1"
    return made


def filled_sheet(audit, test=1, scorer=score):
    kit = ZipFile(BytesIO(audit.page("download/blind-kit.zip", test=test).content))
    assert not any("kit.json" in name or "manifest" in name for name in kit.namelist())
    rows = csv.DictReader(StringIO(kit.read("sheet.csv").decode("utf-8-sig")))
    return "id,score\n" + "".join(
        f"{r['id']},{scorer(kit.read(r['file']).decode())}\n" for r in rows
    )


def upload(audit, sheet, test=1, name="sheet.csv"):
    page = audit.page("twins/test", test=test)
    return page.submit("Read the scores", {"Drop the filled-in sheet here": {name: sheet}})


def send(audit, url, **answers):
    answers = {"The tool's address": url, "The API key": KEY} | ENTITLED | answers
    return audit.page("twins/endpoint", test=1).submit("Send the twins", answers)


def finished(audit, page):
    for job in page.tree.xpath("//form[@data-job]/@action"):
        while not audit.app.request("GET", job).json["finished"]:
            pass
    return audit.page("twins/test", test=1)


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_penalty_goes_from_the_blind_kit_into_the_appendix(audit, tmp_path):
    page = upload(audit, filled_sheet(audit))
    assert FOUND in page.text
    assert not JARGON.search(page.text)
    assert audit.settings()["counterfactual"] == {"results": ["twins/test-1/analysis.json"]}
    assert FOUND in page.follow("Read it there").text
    (tmp_path / "a.pdf").write_bytes(audit.page("download/draft-appendix.pdf").content)
    assert FOUND in pdf_text(tmp_path / "a.pdf")

    page = page.submit("Work out", {"The score that passes": "60"})
    assert "A score of 60 or better counts as selected" in page.text
    assert (
        "Enter 0 or more"
        in page.submit("Work out", {"A difference too small to matter": "-1"}).alerts
    )
    wrong_way = audit.page("twins/test", test=1).submit(
        "Work out", {"What do the figures mean?": "A lower"}
    )
    assert "The test is invalid" in wrong_way.text

    audit.page("twins").follow("Remove Test 1").submit("Yes")
    assert "counterfactual" not in audit.settings()
    assert list(audit.app.root.glob("ll144 bin/*/test-1/scores/sheet.csv"))


def test_a_sheet_that_does_not_fit_changes_nothing(audit):
    first = filled_sheet(audit)
    assert make(audit).title == "Test 2"
    upload(audit, filled_sheet(audit, 2), 2)
    before = everything_in(audit.folder)
    for name, sheet, cause in (
        ("old.csv", first, "add the sheet to the test that it came from"),
        ("blank.csv", filled_sheet(audit, 2, lambda _: ""), "is empty"),
        ("kit.zip", b"PK", "is not the sheet"),
    ):
        alerts = upload(audit, sheet, 2, name).alerts
        assert (name in alerts, cause in alerts, "scratch" in alerts) == (True, True, False)
    assert everything_in(audit.folder) == before


def test_a_name_that_is_not_found_is_asked_for_and_replaced(audit_of):
    audit = audit_of()
    page = add(audit, {"../../cv.txt": NAMELESS, "run.py": "1", "a.txt": RESUMES[0].read_bytes()})
    assert '"run.py" is not a Word' in page.alerts
    assert "1 résumé needs a name" in audit.page("twins/make").text
    late = (
        audit.page("twins/resumes").form("Save and continue").fill({"Name in cv.txt": "Other Tab"})
    )
    page = page.submit("Save and continue", {"Name in cv.txt": "Nobody Here"})
    assert "is not in it" in page.text
    assert late.send().status == 409
    page = page.submit("Save and continue", {"Name in cv.txt": "zq quillfeather"})
    assert "cannot show that the tool treats twins alike" in page.text
    twice = page.form("Make the twins")
    assert (twice.send().title, twice.send().title) == ("Test 1", "Test 1")
    assert b"quillfeather" not in (audit.folder / "twins/test-1/kit.json").read_bytes()

    pair = audit.page("twins/pairs", test=1).submit("Show", {"Résumé": "cv.txt"})
    sides = pair.tree.xpath("//div[@class='pair']//p")
    unmarked = ["".join(side.xpath("./text()")) for side in sides]
    assert unmarked[0] == unmarked[1]
    assert "<b>SQL</b>" in unmarked[0]
    assert sides[0].xpath("./mark/text()") != sides[1].xpath("./mark/text()")
    assert pair.follow("Next pair").text != pair.text


def test_a_run_is_cancelled_and_resumed_after_a_restart_and_keeps_no_key(audit):
    tool, pages = Tool(pause_at=20), []
    with serving(tool) as url:
        page = send(audit, f"{url}/score?token=secret-token")
        assert tool.paused.wait(60)
        assert audit.page("results").title == "Results"
        assert "Cancel that first" in audit.page("twins/remove", test=1).alerts
        pages.append(stopped := finished(audit, page.submit("Cancel")))
        assert "19 of" in stopped.text
        assert "counterfactual" not in audit.settings()
        pages += [page, audit.page("twins/endpoint", test=1)]
        tool.go_on.set()

        audit.app.close()
        again = Audit(App(audit.app.root), "Acme")
        try:
            # The folder names the tool, and that is not enough to call it.
            refused = again.app.post(f"{again.address}twins/test?test=1", {"action": "resume"})
            assert "keeps no address" in refused.alerts
            form = again.page("twins/endpoint", test=1).form("Send the twins")
            assert (form.value("The tool's address"), len(tool.keys)) == ("", 20)
            pages.append(other := send(again, f"{url}/other"))
            assert "this is another tool" in other.alerts
            pages.append(finished(again, send(again, f"{url}/score?token=secret-token")))
        finally:
            again.app.close()
    items = json.loads((audit.folder / "twins/test-1/kit.json").read_bytes())["items"]
    assert tool.keys == [f"Bearer {KEY}"] * (len(items) + 1)
    assert FOUND in pages[-1].text
    seen = everything_in(audit.app.root) + b"".join(page.content for page in pages)
    assert (KEY.encode() in seen, b"secret-token" in seen) == (False, False)


def test_a_chat_model_that_refuses_for_a_while(audit):
    tool, refusing = Tool(), [True]

    def answer(body, request):
        if refusing and len(tool.keys) >= 30:
            return 403, {}, f"Quota of {KEY} is used up".encode()
        return tool(body, request)

    chat = {"What is at that address?": "A chat", "The model's name": "m", "The prompt": "{resume}"}
    with serving(answer) as url:
        page = finished(audit, send(audit, url, **chat))
        assert "Quota of [hidden] is used up" in page.alerts
        assert not JARGON.search(page.text)
        assert "The test is invalid" in page.submit("Use the scores so far").text
        refusing.clear()
        page = finished(audit, page.submit("Resume"))
    assert (FOUND in page.text, "0 missing" in page.text, page.alerts) == (True, True, "")


def test_wrong_answers_send_nothing_and_name_no_flag(audit):
    tool = Tool()
    chat = {"What is at that address?": "A chat", "The model's name": "m"}
    with serving(tool) as url:
        for answers, cause in (
            (dict.fromkeys(ENTITLED, False), "Confirm this"),
            ({"The tool's address": "python score.py"}, "is not a web address"),
            ({"The tool's address": KEY}, "is not a web address"),
            ({"The API key": "clé"}, "no key has"),
            ({"The key's header": KEY}, "Take it out of there"),
            ({"The key's header": "X: y"}, "only a name"),
            ({"The request": "{"}, "The request: is not JSON"),
            ({"The most calls a minute": "0"}, "0.1 or more"),
            (chat, "needs this"),
            (chat | {"The prompt": "Rate it"}, "The prompt: has no {resume}"),
            (chat | {"The prompt": "{resume} {job}"}, "Enter the job description"),
        ):
            page = send(audit, url, **answers)
            assert (page.status, cause in page.alerts) == (422, True), page.alerts
            assert not JARGON.search(page.text)
            assert KEY.encode() not in page.content
    assert tool.keys == []
    with serving(lambda *_: (401, {}, b"")) as url:
        assert "Enter the key that the vendor" in finished(audit, send(audit, url)).alerts


@pytest.mark.parametrize(
    ("link", "page"),
    [
        ("", "twins"),
        ("resumes", "twins/resumes"),
        ("answers.json", "twins/endpoint"),
        ("test-1", "twins/pairs"),
        ("test-1/blind/README.txt", "download/blind-kit.zip"),
    ],
)
def test_a_link_out_of_the_workspace_is_not_followed(audit, tmp_path, link, page):
    (audit.folder / "twins/answers.json").write_text(TwinAnswers().to_json())
    inside = audit.folder / "twins" / link
    inside.symlink_to(shutil.move(inside, tmp_path / "outside"))
    assert "uses nothing outside" in audit.page(page, test=1).text


def test_signs_that_no_resume_has_make_no_test(audit_of):
    audit = audit_of()
    add(audit, {"a.txt": f"Name: Zoe Sampleton\n\n{NAMELESS}"})
    page = audit.page("twins/make").submit("Make the twins", {SIGNS: "Graduation"})
    assert "No twins could be made" in page.alerts
    assert not JARGON.search(page.text)
    assert not list(audit.folder.glob("twins/test-*"))


def test_a_result_that_is_gone_can_be_removed(audit_of):
    audit = audit_of(counterfactual={"results": ["gone.json"]})
    page = audit.page("results").follow("Matched twins")
    assert "cannot be read" in page.alerts
    page.follow("Remove gone.json").submit("Yes")
    assert audit.page("results").title == "Results"


def test_stored_answers_still_open():
    sample = (Path(__file__).parents[2] / "fixtures/formats/twins-v1.json").read_text("utf-8")
    assert json.loads(TwinAnswers.model_validate_json(sample).to_json()) == json.loads(sample)


def test_other_people_and_details_are_hidden_as_the_user_says(audit_of):
    audit = audit_of()
    job = "Experience\nClerk, Acme, 2015-2019\n- Ran my aunt's stall with Zerelda Quorn\n"
    page = add(audit, {"cv.txt": f"Name: Jane Doe\n{job}".encode()})
    assert "stall with Zerelda Quorn" in page.text
    details = "Other names or details to hide"
    page = page.submit("Save", {"Which of these are people?": "Zerelda", details: "my ant's"})
    assert re.search("No résumé holds .my ant's", page.text)
    page.submit("Save", {details: "my aunt's\nZerelda Quorn"})
    make(audit)
    assert "Ran stall with Pat Morgan" in audit.page("twins/pairs", test=1).text
