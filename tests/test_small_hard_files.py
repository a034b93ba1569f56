"""Small documents and settings that once gave a traceback, or took minutes or gigabytes."""

import io
import json
import zipfile
from datetime import date
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest
from reportlab.pdfgen.canvas import Canvas

from ll144 import ConfigError, InputError, resources
from ll144.commands.check.document import markup, outline, read_document
from ll144.commands.check.document.pdf_text import _without_marks
from ll144.commands.check.document.terms import is_dimension
from ll144.commands.verify.summary import _check_sums
from ll144.config.loading import place_of, problems_in
from ll144.config.toml import read_toml
from ll144.counterfactual.scorers.replies import from_chat
from ll144.counterfactual.twins import word_reading
from ll144.counterfactual.twins.documents import UnusableError, document_text
from ll144.formats.source import from_bytes
from ll144.intake.count_tables import grid
from ll144.intake.fields import flag
from ll144.results.summary import SummaryRecord
from ll144.warranty.contract import reading
from ll144.warranty.contract.clause import read_clause
from ll144.warranty.contract.numbers import shares
from ll144.warranty.contract.weakening import weakenings
from tests.warehouse.test_counts_file import CASE

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"
W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
MAIN = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
PROMISE = "Vendor warrants that the impact ratio will be at least 0.8 for each of the groups."
TABLE = "Sex,Applicants,Selected\nMale,100,50\nFemale,100,40\n"


def word(*lines, body=None, root="document"):
    body = body or "".join(f"<p><r><t>{line}</t></r></p>" for line in lines)
    parts = {
        "word/document.xml": f'<{root} xmlns="{W}" xmlns:w="{W}"><body>{body}</body></{root}>',
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types">'
        f'<Override PartName="/word/document.xml" ContentType="{MAIN}"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{PACKAGE}/relationships">'
        f'<Relationship Id="a" Type="{OFFICE}" Target="word/document.xml"/></Relationships>',
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


def published(content):
    return read_document(from_bytes("audit", content))


@pytest.fixture
def saved(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return saved


def test_a_published_word_file_with_no_body():
    with pytest.raises(InputError, match="audit is a Word document that is truncated or damaged"):
        published(word("Text", root="other"))


def test_a_word_cell_whose_span_has_thousands_of_digits():
    cell = f'<tc><tcPr><gridSpan w:val="{"9" * 5000}"/></tcPr><p><r><t>a</t></r></p></tc>'
    (table,) = markup.word_items("audit", word(body=f"<tbl><tr>{cell * 3}</tr></tbl>"))
    assert table.rows[0].cells == ("a",) * 200


def test_a_published_pdf_whose_page_has_no_height():
    canvas = Canvas(file := io.BytesIO(), pagesize=(612, 792))
    canvas.drawString(50, 700, "Synthetic audit")
    canvas.save()
    assert not published(file.getvalue().replace(b"0 0 612 792", b"0 0 612 000")).rows


def test_a_long_line_of_small_print_beside_large():
    def char(x, size, bottom=20):
        place = {"x0": x, "x1": x + 5, "top": bottom - size, "bottom": bottom}
        return {"text": "1", "size": size, **place}

    line = [char(0, 12), char(5, 7, 15), *(char(20 + 7 * n, 10) for n in range(10_000))]
    assert list(_without_marks(line)) == [line[0], *line[2:]]
    assert line[0]["marked"]


def test_a_header_of_one_word_over_and_over():
    assert not is_dimension("category" * 60 + " other")
    assert is_dimension("Intersectional categories")


def test_a_published_row_of_thousands_of_cells():
    (table,) = outline(from_bytes("audit", (TABLE + "Male" + ",1" * 3_000).encode()))
    assert [len(row) for row in table] == [3, 3, 3, 200]


def test_a_web_page_has_the_same_limit_on_rows_as_a_sheet(monkeypatch):
    monkeypatch.setattr(markup, "MOST_ROWS", 2)
    with pytest.raises(InputError, match="audit has more than 2 rows"):
        published(b"<html><table>" + b"<tr><td>Male<td>1" * 3 + b"</table>")


def test_a_month_with_a_long_s():
    transcript = published(f"Date of audit: ſeptember 3 2025\n\n{TABLE}".encode())
    assert transcript.statements["audit_date"].day == date(2025, 9, 3)


@pytest.mark.parametrize("words", ["four-fıfths", "FOUR-FİFTHS", "eıghty percent", "point eıght"])
def test_a_contracts_number_with_a_letter_that_only_looks_like_i(words):
    assert [share.value for share in shares(words)] == [Fraction(4, 5)]


def test_a_contracts_period_and_dates_with_such_a_letter():
    text = f"{PROMISE[:-1]}, semı-annually, from Aprıl 3, 2025 to May 4, 2026."
    stated = {one.key: one.value for one in read_clause(text)}
    assert (stated["months"], stated["start"]) == (6, date(2025, 4, 3))


@pytest.mark.parametrize(
    ("line", "what"),
    [(PROMISE, "promise fairness"), ("Section 4.1 of the Agreement is amended.", "amend others")],
)
def test_a_contract_that_says_one_thing_too_often(monkeypatch, line, what):
    monkeypatch.setattr(reading, "_MOST_OF_A_KIND", 2)
    assert reading.read_contract({"a.docx": word(line, line)}).points
    with pytest.raises(InputError, match=f"a.docx: has more than 2 passages that {what}"):
        reading.read_contract({"a.docx": word(line, line, line)})


def test_a_word_of_many_thousand_letters_in_a_contract():
    (found,) = weakenings("x" * 50_000 + ", as Vendor deems fit")
    assert (found.kind, found.start) == ("discretion", 50_005)


def test_a_long_opening_of_a_long_list():
    content = word("It is for the " * 2000 + ":", *["(a) it is so;"] * 200)
    with pytest.raises(InputError, match="more than 5,000,000 characters"):
        reading.read_contract({"a.docx": content})


def test_a_resume_whose_zip_directory_points_before_the_file(saved):
    content = word("Jordan Example")
    start = int.from_bytes(content[-6:-2], "little") + 5
    with pytest.raises(UnusableError, match="damaged"):
        document_text(saved("a.docx", content[:-6] + start.to_bytes(4, "little") + content[-2:]))


def test_a_word_resume_that_is_no_document_inside(saved):
    assert document_text(saved("a.docx", word("Jordan", root="fldChar"))) == "Jordan\n"
    with pytest.raises(UnusableError, match="damaged"):
        document_text(saved("a.docx", word("Jordan Example", root="t")))


def test_a_word_resume_with_a_long_run_of_spaces(saved):
    content = word("Jordan" + " " * 90_000 + "Example  ", " ", "")
    assert document_text(saved("a.docx", content)) == "Jordan" + " " * 90_000 + "Example\n"


def test_a_word_resume_is_not_read_to_the_end_of_endless_blanks(saved, monkeypatch):
    monkeypatch.setattr(word_reading, "_MOST_CHARACTERS", 100)
    with pytest.raises(UnusableError, match="too_large"):
        document_text(saved("a.docx", word("Jordan Example" + " " * 100)))


@pytest.mark.parametrize("piece", ["<!--", "<script>", "![", " "])
def test_markdown_that_opens_without_end(saved, piece):
    run = piece * (99_000 // len(piece))
    path = saved("a.md", f"Jordan<!-- unseen --> Example{run}end")
    assert document_text(path) == f"Jordan Example{run}end\n"


def test_a_warehouses_cell_that_lacks_a_field_under_a_sound_checksum(saved):
    text = (FORMATS / "counts-v1.csv").read_text("utf-8")
    checksum = int(text.split(",")[-1])
    text = text.replace("=1%2B1~above~at~", "=1%2B1~above~~")
    text = text.replace(f",{checksum}\n", f",{checksum - 2}\n")
    with pytest.raises(InputError, match="its rows contradict each other"):
        CASE.from_counts(saved("counts.csv", text))


def test_a_reply_out_of_more_than_any_number():
    assert from_chat("8/" + "9" * 400, "score").reason == "no_score"


def test_a_summary_of_more_people_than_an_audit_takes():
    record = json.loads((FORMATS / "summary-v2.json").read_bytes())
    measure = record["figures"]["measures"][0]
    measure["applicants"] += 10**11
    for table in measure["tables"]:
        table["rows"][0]["applicants"] += 10**11
    findings = _check_sums(SummaryRecord.model_validate(record).figures, "summary.pdf")
    assert {one.code for one in findings} == {"impossible"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('"\\' * 100_000, "never closed"),
        ('a = """' + '\\"""\n' * 50_000, "never closed"),
        ("a." * 30_000 + "a = 1", "a key with over 100 dots"),
    ],
    ids=["quotes", "triple quotes", "dots"],
)
def test_a_config_of_one_mark_over_and_over(saved, text, cause):
    with pytest.raises(ConfigError, match=cause):
        read_toml(saved("audit.toml", text))


def test_thousands_of_problems_are_counted_and_not_all_listed():
    lines = str(problems_in("a.toml", [f"number {n}" for n in range(5_000)])).splitlines()
    assert lines[0] == "a.toml: 5,000 problems."
    assert lines[-2:] == ["  number 49", "  and 4,950 more"]


def test_a_very_long_key_is_cut_short_in_a_message():
    assert place_of(("input", "k" * 100_000)) == 'input."' + "k" * 80 + '…"'


def test_a_flag_to_paste_does_not_fill_the_screen():
    assert flag("--map", "F" * 100_000) == '--map "' + "F" * 2_000 + '…"'


def test_a_repeated_cell_of_a_count_table_is_read_as_a_heading_once(monkeypatch):
    read = []
    monkeypatch.setattr(grid, "read_heading", lambda text, folder: read.append(text))
    rows = {line: ["Sex", "Pass"] for line in range(2, 9)}
    table = SimpleNamespace(header=["Sex", "Pass"], rows=rows, above=(), malformed=())
    grid.name_stacked_grids(table, None)
    assert read == ["Sex"]


def test_dots_in_a_configs_text_and_comments_are_no_key(saved):
    dots = "." * 200
    assert read_toml(saved("audit.toml", f'a = "{dots}"  # {dots}')) == {"a": dots}


@pytest.mark.parametrize("value", ["[" * 2000, "9" * 5000], ids=["brackets", "digits"])
def test_a_users_spellings_that_python_cannot_parse(saved, value):
    with pytest.raises(ConfigError, match=r"race\.toml: not valid TOML"):
        resources.parse_toml(saved("race.toml", f"a = {value}"))
