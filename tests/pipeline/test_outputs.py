"""All the files of a report together."""

import csv
import json
import shutil
import subprocess

import pytest
from openpyxl import load_workbook
from pypdf import PdfReader

from ll144.commands.verify import verify
from ll144.commands.verify.findings import outcome
from ll144.render.pdf.strips import LEFT, PAGE_WIDTH
from tests.making import heavy_but
from tests.render.html.parsing import Parsed
from tests.render.pdf.reading import line_boxes, texts
from tests.report.audits import COUNTS, counted, demo, reported, write_rows

TRICKS = (
    "=1+1 {{7*7}} {tool} **b** ${x} [y]",
    "@SUM(A1) ]]></ll144:figures>&amp;\\",
    "<r><script>x()</script><img src=x></r>",
)
PROSE = {
    "audit": ("employer",),
    "tool": ("name", "vendor", "purpose"),
    "data": ("source", "explanation", "demographics", "why_limited"),
    "auditor": (
        "name",
        "involvement",
        "employment",
        "financial_interest",
        "commentary",
        "signed_by",
    ),
    "method": ("exclude_small",),
}


def squeezed(text):
    return "".join(text.split())


def report_saying(folder, text):
    """`text` as every name, note, header, label, class, segment and attribute."""
    quoted = json.dumps(text)
    # The other class is called ~, so that the two come in the same order whatever the text.
    rows = [
        (sex, race or text, people, text, f"{text} {people % 3}", text if chosen % 2 else "~")
        for sex, race, people, chosen in COUNTS
    ]
    write_rows(folder / "people.csv", ("Sex", text, "People", "Site", "Group", "Class"), rows)
    config = "".join(
        f"[{table}]\n" + "".join(f"{key} = {quoted}\n" for key in keys)
        for table, keys in PROSE.items()
    )
    (folder / "audit.toml").write_text(
        f'{config}[input]\nfiles = ["people.csv"]\n[classes]\ncolumn = "Class"\n'
        f'[columns]\nrace = {quoted}\ncount = "People"\nby = "Site"\n'
        f'[labels.race]\n{quoted} = "unknown"\n[[attributes]]\ncolumn = "Group"\nname = {quoted}\n'
        "[report]\npublish_segments = true\n"
    )
    return reported(folder / "audit.toml")


def occurrences(report, text):
    """How often each file shows `text`, and what in the file is more than text."""
    counts, active = {}, {}
    for path in sorted(report.rglob("*.*")):
        if path.suffix == ".pdf":
            # The margins repeat on as many pages as there happen to be.
            pages = (
                page.extract_text().rpartition("Bias audit of")[0] for page in PdfReader(path).pages
            )
            shown = "".join(pages)
        elif path.suffix == ".html":
            parsed = Parsed(path.read_text(encoding="utf-8"))
            shown, active[path.name] = parsed.text, sorted(tag for tag, _ in parsed.tags)
        elif path.suffix == ".xlsx":
            cells = [cell for sheet in load_workbook(path) for row in sheet for cell in row]
            shown = "".join(cell.value for cell in cells if cell.data_type == "s")
            active[path.name] = sum(cell.data_type == "f" for cell in cells)
        elif path.suffix == ".csv":
            cells = [c for row in csv.reader(path.read_text("utf-8").splitlines()) for c in row]
            shown, active[path.name] = (
                "".join(cells),
                [c for c in cells if c[:1] in ("=", "@", "+")],
            )
        else:
            continue
        counts[path.name] = squeezed(shown).count(squeezed(text))
    return counts, active


@pytest.fixture(scope="module")
def harmless(tmp_path_factory):
    return occurrences(report_saying(tmp_path_factory.mktemp("harmless"), "Aqqq"), "Aqqq")


@pytest.mark.parametrize("text", heavy_but(TRICKS, TRICKS[0]))
def test_markup_formulas_and_templates_come_out_as_text(tmp_path, harmless, text):
    report = report_saying(tmp_path, text)
    assert min(harmless[0].values()) > 0
    assert occurrences(report, text) == harmless
    page = (report / "public/summary-fragment.html").read_text()
    assert "{{" not in page
    assert outcome(verify([report / "public/summary.pdf"])) == "agrees"


def assert_within_margins(path):
    for page in PdfReader(path).pages:
        for left, right, baseline in line_boxes(page):
            assert LEFT - 1 <= left <= right <= PAGE_WIDTH - LEFT + 1
            assert baseline > 20


@pytest.mark.heavy
def test_long_names_in_other_scripts_stay_on_the_page(tmp_path):
    name = "Zażółć gęślą jaźń Ярославский завод " * 6 + "Щ" * 90
    report = report_saying(tmp_path, name)
    for path in report.rglob("*.pdf"):
        assert_within_margins(path)
        assert squeezed(name) in squeezed("".join(texts(PdfReader(path))))
    assert outcome(verify([report])) == "agrees"


@pytest.mark.heavy
@pytest.mark.parametrize("sites", [200, 201])
def test_hundreds_of_segments_are_laid_out_and_verify(tmp_path, sites):
    rows = [
        (sex, race, people + n, chosen if n % 50 == 0 else (people + n) // 3, f"Łódź Ярославль {n}")
        for n in range(sites)
        for sex, race, people, chosen in COUNTS[:4]
    ]
    report = reported(counted(tmp_path, rows, "[report]\npublish_segments = true"))
    assert_within_margins(report / "public/summary.pdf")
    shown = (report / "public/summary.html").read_text(encoding="utf-8").count(": Selection</h3>")
    assert shown == (200 if sites == 200 else 5)
    assert outcome(verify([report / "public/summary.pdf"])) == "agrees"


@pytest.fixture(scope="module")
def demo_report(tmp_path_factory):
    return demo(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="module")
def spanish_report(tmp_path_factory):
    return demo(tmp_path_factory.mktemp("spanish"), language="es")


@pytest.mark.heavy
def test_the_spanish_demo_stays_within_its_margins(spanish_report):
    assert_within_margins(spanish_report / "public/summary.pdf")
    assert_within_margins(spanish_report / "confidential/appendix.pdf")


@pytest.mark.heavy
def test_each_measure_of_the_demo_has_its_three_tables_on_one_page(demo_report):
    pages = texts(PdfReader(demo_report / "public/summary.pdf"))
    assert [page.count("not in this table") for page in pages[:4]] == [0, 3, 3, 0]


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("verapdf"), reason="verapdf is not on PATH")
@pytest.mark.parametrize("flavour", ["ua1", "2a"])
@pytest.mark.parametrize("report", ["demo_report", "spanish_report"])
def test_verapdf_passes_both_pdfs_of_the_demo(request, report, flavour):
    folder = request.getfixturevalue(report)
    files = ("public/summary.pdf", "confidential/appendix.pdf")
    command = [shutil.which("verapdf"), "--flavour", flavour, "--format", "text", "-v", *files]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert [line[:4] for line in run.stdout.splitlines()] == ["PASS", "PASS"], run.stdout
