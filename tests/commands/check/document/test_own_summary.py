"""A summary by job gets a true verdict, whether ll144 or another firm wrote it."""

from datetime import date
from io import BytesIO

import pytest
from pypdf import PdfWriter

from ll144.commands.check import (
    check_file,
    check_transcript,
    check_vendor,
    check_vendors,
    read_audit,
)
from ll144.commands.check.document.model import Passage
from ll144.commands.check.document.pdf_tables import page_items
from ll144.commands.check.document.pdf_text import pdf_pages
from ll144.commands.check.report import verdicts
from ll144.render.blocks import plain
from ll144.report.words import default_words
from tests.report.audits import counted, reported

TODAY = date(2026, 10, 1)
COUNTS = (
    ("Male", "White", 100, 50, "Driver"),
    ("Male", "Black or African American", 100, 20, "Driver"),
    ("Female", "Asian", 20, 16, "Driver"),
    ("", "White", 7, 2, "Driver"),
    ("Female", "Two or More Races", 2, 1, "Driver"),
    ("Male", "White", 60, 30, "仓库经理"),
    ("Female", "White", 70, 30, "仓库经理"),
    ("Male", "White", 40, 0, "Cook"),
    ("Female", "White", 30, 0, "Cook"),
)
JOBS = {"", "Driver", "仓库经理", "Cook"}


def written(folder, language, more=""):
    report = f'[report]\npublish_segments = true\nlanguage = "{language}"\n'
    config = counted(folder, COUNTS, report + more)
    text = config.read_text("utf-8").replace("[data]", '[data]\nsource = "A made-up export."')
    config.write_text(text.replace("[tool]", "[tool]\ndistribution_date = 2025-01-15"), "utf-8")
    return reported(config) / "public"


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    return written(tmp_path_factory.mktemp("by-job"), "en")


def assert_true_verdict(path):
    read = read_audit(path)
    assert ({row.segment for row in read.rows}, read.vendor) == (JOBS, "Example Screener")
    for confirmed in (False, True):
        check = check_transcript(read.model_copy(update={"confirmed": confirmed}), today=TODAY)
        assert (check.discrepancies, check.lacking, check.complete) == (0, (), True)
    assert check.validity.audit_date == date(2026, 3, 2)
    assert read.statements["distribution_date"].day == date(2025, 1, 15)
    return check


@pytest.mark.parametrize("name", ["summary.pdf", "summary.html"])
def test_our_summary_by_job_is_complete(public, name):
    said = " ".join(map(plain, verdicts(assert_true_verdict(public / name), default_words())))
    # 20 of 100 against 16 of 20, and against the 112 of 307 White applicants.
    assert "The lowest is 0.25, for Black or African American" in said
    assert "With only 20 of them" in said
    assert "50 or more, the ratio is 0.55." in said


@pytest.mark.heavy
def test_our_summary_in_spanish_is_read(tmp_path):
    public = written(tmp_path, "es", '[method]\nexclude_small = "Muy pocos."')
    assert "exclusion" in assert_true_verdict(public / "summary.pdf").document.statements


@pytest.mark.heavy
def test_metadata_that_the_pages_do_not_show_is_not_used(public, tmp_path):
    writer = PdfWriter(clone_from=public / "summary.pdf")
    stream = writer.root_object["/Metadata"].get_object()
    assert b"2026-03-02" in stream.get_data()
    stream.set_data(stream.get_data().replace(b"2026-03-02", b"2026-09-02").replace(b"Cook", b"X"))
    writer.write(tmp_path / "summary.pdf")
    assert_true_verdict(tmp_path / "summary.pdf")


def test_prose_among_small_notes_is_no_heading():
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(file := BytesIO())
    canvas.setFont("Helvetica", 10)
    canvas.drawString(50, 700, sentence := "These are the results for all who applied last year.")
    canvas.setFont("Helvetica", 8)
    canvas.drawString(50, 600, "A long note in small type, of the kind that fills a page. " * 2)
    canvas.save()
    assert page_items(pdf_pages("a.pdf", file.getvalue()))[0] == Passage(sentence, 1, None)


def other_firm(folder, note, white=100, name="audit.html"):
    def table(*rows):
        head = ("", "Applicants", "Selection rate", "Impact ratio")
        return "<table>" + "".join("<tr><td>" + "<td>".join(r) for r in (head, *rows)) + "</table>"

    def half(label, people):
        return label, str(people), "50%", "1.00"

    unknown = ("Unknown", "0", "", "")
    (folder / name).write_text(
        f"<html><body><h1>Bias audit of Example Ranker</h1><p>{note}</p>"
        + table(half("Male", 80), half("Female", 60), unknown)
        + table(half("White", white), half("Asian", 40), unknown)
    )
    return folder / name


@pytest.mark.parametrize(
    ("note", "white", "is_found"),
    [
        ("Groups with no candidates were omitted.", 100, True),
        ("The tables omit empty categories.", 100, True),
        ("The tables do not omit empty categories.", 100, False),
        ("Small categories are not listed.", 100, False),
        ("Groups with no candidates were omitted.", 90, False),
    ],
)
def test_a_category_is_empty_only_if_the_audit_says_so_and_the_counts_allow(
    tmp_path, note, white, is_found
):
    [part] = check_file(other_firm(tmp_path, note, white), today=TODAY).measures
    assert ("missing_categories" not in [one.code for one in part.not_found]) == is_found


@pytest.mark.parametrize(("file", "name"), [("summary (2)", "Example Ranker"), ("acme", "acme")])
def test_only_a_stock_file_name_gives_way_to_the_title(tmp_path, file, name):
    assert check_vendor(other_firm(tmp_path, "", name=f"{file}.html"), today=TODAY).name == name


def test_two_summaries_of_one_tool_are_told_apart(tmp_path):
    folders = [tmp_path / year / "public" for year in ("2025", "2026")]
    for folder in folders:
        folder.mkdir(parents=True)
    vendors = check_vendors([other_firm(folder, "") for folder in folders], today=TODAY)
    assert [one.name for one in vendors] == [f"Example Ranker ({y}, html)" for y in (2025, 2026)]
