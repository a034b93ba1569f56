"""What `ll144 post` writes, held to 6 RCNY §§ 5-303 and 5-304."""

import email.policy
import hashlib
import re
import shutil
import zipfile
from datetime import date
from pathlib import Path

import pytest
import vobject

from ll144.commands.post.files import posting_files
from ll144.config.loading import keys
from ll144.config.register import Register
from ll144.report.words import default_words
from tests.commands.post.registers import (
    EMPLOYER,
    audit,
    page_of,
    reviewed,
    text_of,
    tool,
    written,
)
from tests.making import run


@pytest.fixture(scope="module")
def demo(demo_folder, tmp_path_factory):
    folder = shutil.copytree(demo_folder, tmp_path_factory.mktemp("posted") / "demo")
    done = run("post", folder / "tools.toml", "--out", folder / "careers", "--as-of", "2026-03-16")
    assert done.exit_code == 0, done.output
    return folder / "careers"


@pytest.mark.parametrize(
    "required",
    [
        # § 5-303(a)(1) and (2), for a tool in use, a new one and one on a linked audit.
        "audit March 2, 2026 Distribution date (when we began using it) June 3, 2024",
        "audit January 20, 2026 Distribution date (when our use begins) April 1, 2026",
        "audit March 4, 2026 Distribution date (when we began using it) September 2, 2025",
        # § 20-871(b)(1) and (2).
        "will use Example Interviewer, an automated employment decision tool",
        "job qualifications and characteristics: Clarity of spoken answers",
        # § 5-304(a).
        "alternative selection process, or for a reasonable accommodation under other laws",
        "Write to accommodations@example.com",
        # § 5-304(d)(1) to (3).
        "collected for the tool: A recording of your interview",
        "Where it comes from: You record it",
        "Our retention policy: We delete the recording after one year.",
        "Our retention policy: We keep it for three years",
        "We will answer within 30 days",
        "Where to write privacy@example.com",
        "interfere with a law enforcement investigation, we will explain why",
    ],
)
def test_the_page_and_the_fragment_have_what_the_law_requires(demo, required):
    for name in ("index.html", "fragment.html"):
        assert required in text_of((demo / "public" / name).read_bytes())


def test_each_link_works_in_the_folder_and_says_that_it_leads_to_results(demo):
    public, site = demo / "public", "https://example.com/careers/automated-tools/"
    pages = [*public.glob("*.html"), *public.glob("notices/*.html")]
    for path in pages:
        tree = page_of(path.read_bytes())
        assert not tree.xpath("//script")
        for link in tree.iter("a"):
            address = link.get("href")
            if "audits/" in address:
                assert re.match("Results of the bias audit|Resultados de la", link.text)
            if address.startswith("#"):
                assert tree.get_element_by_id(address[1:]) is not None
            elif "fragment" in path.name and "example/" not in address:
                assert (
                    re.match("mailto:|tel:", address) or (public / address.split(site)[1]).is_file()
                )
            elif ":" not in address:
                assert (path.parent / address).is_file()
    links = page_of((public / "index.html").read_bytes()).xpath("//a/@href")
    assert {"tel:+12125550100", "mailto:privacy@example.com", "index-es.html"} <= set(links)


def test_nothing_private_is_public(demo):
    for path in (demo / "public").rglob("*.html"):
        assert not re.search("(?i)warranty|HR-1042|Ohio", text_of(path.read_bytes())), path
    with zipfile.ZipFile(next((demo / "records").iterdir())) as kept:
        assert "calendar.ics" not in kept.namelist()
        assert "warranty" not in text_of(kept.read("record.html"))


def test_the_spanish_has_no_english(demo):
    texts = [text_of(path.read_bytes()) for path in demo.glob("public/**/*-es.html")]
    texts += [path.read_text("utf-8") for path in demo.glob("notices/*-es.txt")]
    assert len(texts) == 14
    for text in texts:
        assert not re.search(r"(?i)\b(the|and|of|your|you|we|with|is)\b", text)


def test_each_form_of_notice_is_whole_and_names_only_its_audiences_tools(demo):
    for audience, names in (("candidates", 3), ("employees", 1)):
        stem = demo / f"notices/all-tools-{audience}"
        mail = email.message_from_bytes(
            Path(f"{stem}-email.eml").read_bytes(), policy=email.policy.default
        )
        assert not mail.defects
        assert mail["Subject"].endswith("Example Employer, Inc.")
        for text in (
            mail.get_body("plain").get_content(),
            text_of(mail.get_body("html").get_content().encode()),
            Path(f"{stem}-job-posting.txt").read_text("utf-8"),
            text_of((demo / f"public/notices/all-tools-{audience}.html").read_bytes()),
        ):
            assert text.count(", an automated employment decision tool, ") == names
            assert "Clarity of spoken answers" in text
            assert "accommodations@example.com" in text
            assert ("Skills Test" in text) == (audience == "candidates")


def test_a_tool_that_is_no_longer_used_keeps_its_audit_and_has_no_notice():
    files = posting_files(reviewed("2026-09-01", tool(last_use="2026-08-31", assesses=[])))
    text = text_of(files["public/index.html"])
    assert "audit January 20, 2026 Distribution date (when we began using it) February 2" in text
    assert "Results of the bias audit of Example Tool" in text
    assert "will use" not in text
    assert not [name for name in files if "notices/" in name]


def events(content):
    return {one.summary.value: one for one in vobject.readOne(content.decode()).vevent_list}


def test_a_second_parser_reads_the_calendars_dates(demo):
    found = events((demo / "calendar.ics").read_bytes())
    assert {title: str(one.dtstart.value) for title, one in found.items()} == {
        "First day that the notice to candidates allows use: Example Interviewer": "2026-03-24",
        "First day that the notice to employees allows use: Example Interviewer": "2026-03-24",
        "Last day for notice of the warranty's breach: Example Screener 4.2": "2026-04-01",
        "Last day to answer: Request HR-1042": "2026-04-04",
        "Keep the summary posted through today: Example Skills Test": "2027-05-30",
        "Start the next bias audit: Example Interviewer": "2026-10-22",
        "Start the next bias audit: Example Screener 4.2": "2026-12-02",
        "Last valid day of the bias audit: Example Interviewer": "2027-01-20",
        "Last valid day of the bias audit: Example Screener 4.2": "2027-03-02",
    }


def test_a_renewed_audit_moves_its_event_and_adds_none():
    title = "Last valid day of the bias audit: Example Tool"
    renewed = tool(audits=[audit(), audit("2026-12-01")])
    old, new = (
        events(posting_files(review)["calendar.ics"])[title]
        for review in (reviewed("2026-03-02"), reviewed("2026-12-02", renewed))
    )
    assert (new.uid.value, new.dtstart.value) == (old.uid.value, date(2027, 12, 1))
    assert int(new.sequence.value) > int(old.sequence.value)


def test_every_dated_sentence_has_a_title_for_the_calendar():
    sentences = default_words().sentences
    undated = (
        "was_early",
        "was_late",
        "over",
        "gap",
        "never_given",
        "undated",
        "untested",
        "changed",
        "named",
    )
    for key in sentences:
        if re.match(r"due\.(notice|audit|post|request|warranty)\.", key) and not key.endswith(
            undated
        ):
            assert key.replace("due.", "due.event.") in sentences


def test_the_record_has_each_files_hash_and_owns_up_to_its_date(demo):
    text = text_of((demo / "record.html").read_bytes())
    for path in (one for one in (demo / "public").rglob("*") if one.is_file()):
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        assert f"{path.relative_to(demo).as_posix()} {digest}" in text
    assert f"{date.today().year}, as they would stand on March 16, 2026" in text
    assert "The job is on site in Ohio" in text


def test_a_later_run_drops_what_is_gone_and_keeps_every_record(tmp_path):
    out, arguments = tmp_path / "out", ("--as-of", "2026-03-02", "--out", tmp_path / "out")
    for tools in ([tool(), tool(name="Other")], [tool(), tool(name="Other")], [tool()]):
        assert run("post", written(tmp_path, *tools), *arguments).exit_code == 0
    assert not list(out.rglob("other-*"))
    first, second = (zipfile.ZipFile(path).namelist() for path in sorted(out.glob("records/*")))
    assert "public/notices/other-candidates.html" in set(first) - set(second)


def test_users_text_stays_text_and_like_names_get_their_own_files():
    names = ["<b>A</b>, {tool};\nEND:VEVENT", "b a b tool END VEVENT", "All tools", "筛选", "面试"]
    employer = EMPLOYER | {"name": "X\nBcc: a@example.com", "accommodation": "javascript:alert(1)"}
    files = posting_files(reviewed("2026-03-02", *(tool(name=n) for n in names), employer=employer))
    assert sum(name.startswith("public/notices") for name in files) == len(names) + 1
    page = page_of(files["public/index.html"])
    assert not page.xpath("//b | //a[starts-with(@href, 'javascript')]")
    assert len(events(files["calendar.ics"])) == 2 * len(names)
    assert email.message_from_bytes(files["notices/all-tools-candidates-email.eml"])["Bcc"] is None


def test_english_left_on_a_spanish_page_is_a_problem():
    own = tool(retention="One year.", translations={"es": {"assesses": ["Velocidad"]}})
    employer = EMPLOYER | {"translations": {"es": {"retention": "Tres años."}}}
    review = reviewed("2026-03-02", own, page={"languages": "es"}, employer=employer)
    problems = review.having("problem")
    assert [one.place[0] for one in problems] == ["tools", "employer"]
    assert "how long the data is kept" in problems[0].text
    assert "assesses" not in problems[0].text
    assert "Tres años" not in text_of(posting_files(review)["public/index-es.html"])


def test_something_overdue_exits_1_with_or_without_files(tmp_path):
    for more in ((), ("--out", tmp_path / "out")):
        done = run("post", written(tmp_path), "--as-of", "2027-01-21", *more)
        assert (done.exit_code, (tmp_path / "out").exists()) == (1, bool(more))
        assert "in use on a lapsed audit" in done.output


def test_the_template_names_every_key_and_says_what_it_lacks(tmp_path):
    path = tmp_path / "tools.toml"
    assert run("post", "--template", path).exit_code == 0
    assert run("post", "--template", path).exit_code == 2
    rare = {"synthetic", "renewal_days", "templates", "accent", "logo"}
    assert {name for _, name, _ in keys(Register) if name not in path.read_text()} == rare
    done = run("post", path, "--out", tmp_path / "out")
    assert (done.exit_code, (tmp_path / "out").exists()) == (2, False)
    assert "(employer.accommodation)" in done.output
    assert "(tools[1].first_use)" in done.output


@pytest.mark.parametrize(
    ("tools", "tables", "message"),
    [
        ([tool(asseses="x")], {}, 'tools[1].asseses: no such key. Did you mean "assesses"?'),
        ([tool(translations={"es": {"asseses": "x"}})], {}, 'Did you mean "assesses"?'),
        ([tool(), tool(name="example  tool")], {}, "tools[2].name: two tools are called"),
        ([tool(first_use="3/4/2026")], {}, "Write it like 2026-03-02"),
        ([tool(last_use="2020-01-01")], {}, "cannot be before the first"),
        ([tool(audits=[audit(url="javascript:alert(1)")])], {}, "is not a web address"),
        ([tool(audits=[audit(url="")])], {}, "give the summary's PDF"),
        ([tool(coverage={"covered": False})], {}, "say why the law does not cover"),
        ([], {"version": 2}, "Upgrade ll144"),
        ([], {"page": {"languages": ["../x"]}}, "no catalog for the language"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(tmp_path, tools, tables, message):
    done = run("post", written(tmp_path, *tools, **tables), "--out", tmp_path / "out")
    assert (done.exit_code, (tmp_path / "out").exists()) == (2, False)
    assert message in done.output


def test_an_audits_config_and_an_audits_folder_are_refused(demo, tmp_path):
    assert "not a register of tools" in run("post", demo.parent / "audit.toml").output
    report = shutil.copytree(demo.parent / "audit-report", tmp_path / "report")
    for out in (report, report / "public"):
        assert run("post", written(tmp_path), "--out", out).exit_code == 2


@pytest.mark.parametrize("inside", ["site/public/careers", "site/public/a/b", "link/careers"])
def test_nothing_private_is_written_inside_a_public_folder(tmp_path, inside):
    (public := tmp_path / "site/public").mkdir(parents=True)
    (tmp_path / "link").symlink_to(public)
    done = run("post", written(tmp_path), "--out", tmp_path / inside)
    assert (done.exit_code, list(public.iterdir())) == (2, [])
    assert "uploaded whole" in " ".join(done.output.split())


@pytest.mark.parametrize("look", [{"accent": "x"}, {"logo": "gone.png"}, {"logo": "tools.toml"}])
def test_a_bad_look_names_the_registers_table(tmp_path, look):
    done = run("post", written(tmp_path, page=look), "--out", tmp_path / "out")
    assert f"{next(iter(look))} under [page] in" in " ".join(done.output.split())


@pytest.mark.parametrize(
    ("url", "folder"),
    [
        ("https://example.com/careers.php", "https://example.com/"),
        ("https://example.com/jobs/Index.ASPX?p=1", "https://example.com/jobs/"),
        ("https://example.com/jobs/v1.2", "https://example.com/jobs/v1.2/"),
        ("https://example.pl", "https://example.pl/"),
    ],
)
def test_links_lead_beside_a_page_and_into_a_folder(url, folder):
    files = posting_files(reviewed("2026-03-02", page={"url": url}))
    text = files["notices/all-tools-candidates-job-posting.txt"].decode()
    assert f" {folder}notices/all-tools-candidates.html" in text


def test_the_record_has_the_days_without_an_audit_and_no_plan_as_a_fact():
    entry = tool(decisions=["hiring", "promotion"], employees_notified_on="2027-03-01")
    text = text_of(posting_files(reviewed("2027-02-01", entry))["record.html"])
    assert "no audit here covers January 21, 2027 through February 1, 2027" in text
    assert "Notice to employees Not yet: planned for March 1, 2027" in text
