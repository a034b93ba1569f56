import html
import json
import re
import sys
import tomllib
from datetime import date
from pathlib import Path

import docx
import pypdf
import pytest
from click.testing import CliRunner

from ll144.cli import main
from ll144.commands.notice.document import linked
from tests.commands.post.registers import write_catalog
from tests.making import heavy_but

FACTS = {
    "--employer": "Example Employer, Inc.",
    "--tool": "Example Screener",
    "--assesses": "Typing speed",
    "--accommodation": "Call 212-555-0100.",
    "--data-type": "Your résumé",
    "--data-source": "Your application.",
    "--retention": "Three years.",
    "--data-requests": "privacy@example.com",
}
FLAGS = [part for pair in FACTS.items() for part in pair]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(sys.modules["ll144.cli.notice"], "can_ask", lambda: True)


def run(*arguments, **options):
    return CliRunner().invoke(main, ["notice", *arguments], catch_exceptions=False, **options)


def texts(stem="notice/notice-candidates"):
    """What a reader sees in the page and in the Word file."""
    page = Path(f"{stem}.html").read_text(encoding="utf-8").partition("<body>")[2]
    word = " ".join(paragraph.text for paragraph in docx.Document(f"{stem}.docx").paragraphs)
    return [" ".join(text.split()) for text in (html.unescape(re.sub("<.*?>", "", page)), word)]


def checklist(audience="candidates"):
    (page,) = pypdf.PdfReader(f"notice/checklist-{audience}.pdf").pages
    return " ".join(page.extract_text().split())


def test_the_notice_holds_each_fact_and_each_required_statement():
    assert run(*FLAGS).exit_code == 0
    required = [
        "will use Example Screener, an automated employment decision tool",
        "job qualifications and characteristics",
        "alternative selection process",
        "reasonable accommodation",
        "ask in writing",
        "within 30 days",
    ]
    for text in texts():
        assert [item for item in (*FACTS.values(), *required) if item not in text] == []
    assert checklist().count("Not known") == 3
    assert not re.search(r"20\d\d", checklist())


def test_with_no_terminal_all_that_is_missing_is_listed():
    result = run("--employer", "Example", "--tool", " ", "--assesses", "")
    assert result.exit_code == 2
    assert re.findall(r"^  (--\S+)", result.stderr, re.MULTILINE) == list(FACTS)[1:]
    assert list(Path().iterdir()) == []


@pytest.mark.usefixtures("terminal")
def test_on_a_terminal_it_asks_until_it_has_an_answer():
    answers = ["employees", "", "Ranker", "Sales", "Tenure", "", "Call us.", "Reviews", ""]
    answers += ["HR files", "A year", "hr@example.com", "3/9/26", "2026-03-09", "", ""]
    result = run("--employer", "Example", input="\n".join(answers) + "\n")
    assert result.exit_code == 0
    assert '"3/9/26" is not a possible date' in result.stderr
    assert "in assessing you for promotion" in texts("notice/notice-employees")[1]
    assert "written policy or procedure" in checklist("employees")
    kept = tomllib.loads(re.search(r"config file:\n(.*?)The law", result.stderr, re.DOTALL)[1])
    assert (kept["tool"], kept["notice"]["assesses"]) == ({"name": "Ranker"}, ["Sales", "Tenure"])


@pytest.mark.usefixtures("terminal")
def test_breaking_off_the_questions_writes_nothing():
    assert run(input="candidates\n").exit_code == 130
    assert list(Path().iterdir()) == []


def test_a_config_gives_what_it_can_and_a_flag_overrules_it():
    Path("job").mkdir()
    Path("job/audit.toml").write_text(
        '[audit]\nemployer = "Example"\ndate = 2026-03-02\n[input]\nfiles = ["absent.csv"]\n'
        '[tool]\nname = "Ranker"\npurpose = "rank résumés"\n[notice]\nretention = "For ever."\n'
        'assesses = "Zeal"\n',
        encoding="utf-8",
    )
    result = run("job/audit.toml", *FLAGS[6:])
    assert "Audit valid through: March 2, 2027." in result.stdout
    for text in texts("job/notice/notice-candidates"):
        assert all(part in text for part in ("used to rank résumés.", "Zeal", "Three years."))
        assert "For ever" not in text


def test_the_checklist_gives_the_dates_on_one_page_whatever_clashes():
    dates = ["--audit-date", "2025-11-20", "--posted-on", "2026-10-30", "--last-use", "2026-11-19"]
    run(*FLAGS, *dates)
    assert all(d in checklist() for d in ("November 18, 2026", "November 20, 2026", "May 19, 2027"))
    result = run(*FLAGS, *dates[2:4], "--audit-date", "2024-01-01", "--last-use", "2026-11-02")
    assert result.stderr.count("Warning:") == 3
    assert "A new audit is needed first" in checklist()


def test_markup_stays_text():
    fact = "<script>x</script> {tool} **{{ 1 }}** =1+1 &amp;"
    run(*FLAGS, "--employer", fact, "--retention", fact)
    assert "<script" not in Path("notice/notice-candidates.html").read_text(encoding="utf-8")
    assert all(f"Our retention policy: {fact}" in text for text in texts())


def test_both_audiences_share_a_folder_and_an_edited_file_is_kept():
    run(*FLAGS)
    before = {path: path.read_bytes() for path in Path("notice").iterdir()}
    run(*FLAGS, "--audience", "employees")
    run(*FLAGS)
    assert {path: path.read_bytes() for path in before} == before
    assert Path("notice/notice-employees.docx").exists()
    Path("notice/notice-candidates.docx").write_bytes(b"edited")
    result = run(*FLAGS)
    assert (result.exit_code, "was changed after ll144 wrote it" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--posted-on", "03/09/2026"], '--posted-on: "03/09/2026" is not a possible date'),
        (["--closed-on", "soon"], '--closed-on: "soon" is not a possible date'),
        (["applicants.csv"], "The notice needs no data"),
    ],
)
def test_bad_input_exits_2(arguments, message):
    result = run(*FLAGS, *arguments)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_second_tools_notice_goes_beside_the_first_and_each_replaces_only_its_own():
    for tool, assesses in (("A+", "1"), ("A", "2"), ("A-", "3"), ("A", "4"), ("A+", "5")):
        done = run(*FLAGS, "--tool", tool, "--assesses", f"Skill {assesses}")
        assert ("another tool's notice" in done.output) == (tool != "A+")
    for ending, skill in (("", 5), ("-a", 4), ("-a_2", 3)):
        assert all(f"Skill {skill}" in text for text in texts(f"notice/notice-candidates{ending}"))


def test_a_lapsed_audit_is_warned_of_unless_the_tools_use_ended_first():
    assert "lapsed after March 3, 2024" in run(*FLAGS, "--audit-date", "2023-03-03").output
    ended = run(*FLAGS, "--audit-date", "2023-03-03", "--last-use", "2024-03-03")
    assert "lapsed" not in ended.output
    assert "lapsed" not in run(*FLAGS, "--audit-date", str(date.today())).output


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (
            "Call (212) 555-0100, or a.b@hr.example.com.",
            ["tel:+12125550100", "mailto:a.b@hr.example.com"],
        ),
        ("(See https://example.com/a?b=1&c=2).", ["https://example.com/a?b=1&c=2"]),
        ("www.example.com/a_(b), today", ["https://www.example.com/a_(b)"]),
        ("josé.ruiz@example.com", ["mailto:josé.ruiz@example.com"]),
        ("请访问https://example.com/résumé了解", ["https://example.com/résumé"]),
        ("Case 2026-555-0100, or +44 207 555 0100", []),
    ],
)
def test_addresses_become_links_and_keep_their_text(text, links):
    spans = linked(text)
    assert [span.link for span in spans if span.link] == links
    assert "".join(span.text for span in spans) == text


def test_the_employers_own_words_are_translated_in_the_same_config():
    own = '[notice.translations.es]\nassesses = "Velocidad"\ndata_types = "Su currículo"\n'
    Path("audit.toml").write_text(own, encoding="utf-8")
    done = run("audit.toml", *FLAGS, "--language", "es")
    assert "typed them: data_source, retention, accommodation." in done.output
    more = 'data_source = "Usted."\nretention = "Tres años."\naccommodation = "Llame."'
    Path("audit.toml").write_text(own + more, encoding="utf-8")
    assert "typed them" not in run("audit.toml", *FLAGS, "--language", "es").output
    for text in texts("notice/notice-candidates-es"):
        assert "Velocidad" in text
        assert not re.search("Typing|Your|Three|Call", text)


def test_a_right_to_left_language_needs_only_the_notices_sentences():
    write_catalog(Path("own"), "fa", "می\u200cشود")
    Path("audit.toml").write_text('[report]\ntemplates = "own"')
    assert run("audit.toml", *FLAGS, "--language", "fa").exit_code == 0
    page = Path("notice/notice-candidates-fa.html").read_text("utf-8")
    assert '<html lang="fa" dir="rtl">' in page
    assert "می\u200cشود" in page
    assert "automated" not in page
    assert "Posting checklist" in checklist("candidates-fa")


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("moved", heavy_but(["", "html", "docx"], ""))
def test_a_rerun_for_the_same_tool_keeps_its_names(is_old, moved):
    named = [*FLAGS, "--tool", "R&D <Screener>"]
    run(*named)
    if is_old:
        manifest = Path("notice/.manifest-candidates.json")
        kept = json.loads(manifest.read_bytes())
        manifest.write_text(json.dumps({key: kept[key] for key in ("format", "version", "files")}))
    Path(f"notice/notice-candidates.{moved}").unlink(missing_ok=True)
    assert "another tool's" in run(*FLAGS, "--tool", "<Screener>").output
    assert "another tool's" not in run(*named, "--employer", "Respelled, Inc.").output
    assert all("Respelled" in text for text in texts())


def test_assessing_more_under_the_same_date_is_warned_of():
    for skill, day, warned in (("A", "09", False), ("B", "09", True), ("C", "10", False)):
        done = run(*FLAGS, "--assesses", skill, "--posted-on", f"2026-03-{day}")
        assert ("has the same date" in " ".join(done.output.split())) == warned
