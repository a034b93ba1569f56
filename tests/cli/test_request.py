"""`ll144 init --request`, and the reports as Word files."""

import shutil
import subprocess

import docx
import pytest

import ll144
from tests.making import DEMO, pdf_text, run


def test_the_request_names_each_column_of_a_sample_that_is_audited_unasked(tmp_path):
    assert run("init", "--request", "--out", tmp_path).exit_code == 0
    result = ll144.audit(tmp_path / "synthetic-sample.xlsx")
    assert (result.sample.people, result.open_questions) == (32, ())
    columns, facts = docx.Document(tmp_path / "data-request.docx").tables
    asked = [row.cells[0].text for row in columns.rows[1:]]
    assert asked == [one.column for one in result.profile]
    assert any("distribution date" in row.cells[0].text for row in facts.rows)


def test_a_request_that_was_edited_is_not_overwritten(tmp_path):
    (tmp_path / "data-request.docx").write_text("mine")
    done = run("init", "--request", "--out", tmp_path)
    assert (done.exit_code, "already exists" in done.output) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.fixture(scope="module")
def word_files(tmp_path_factory):
    config, out = ll144.load_config(DEMO / "audit.toml"), tmp_path_factory.mktemp("word")
    report = config.report.model_copy(update={"word": True})
    ll144.audit(config.model_copy(update={"report": report, "counterfactual": None})).write(out)
    return out / "confidential"


@pytest.mark.heavy
def test_the_word_files_have_real_headings_tables_and_charts(word_files):
    summary, appendix = (docx.Document(word_files / f"{x}.docx") for x in ("summary", "appendix"))
    headings = [one.text for one in summary.paragraphs if one.style.name == "Heading 1"]
    assert headings[0] == "What the audit found"
    rows = [" ".join(c.text for c in row.cells) for table in summary.tables for row in table.rows]
    assert any(row.startswith("Black or African American 1,125 319 28.4% 0.73") for row in rows)
    assert len(appendix.element.xpath("//w:drawing")) > 20


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is absent")
def test_libreoffice_opens_them(word_files, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    files = sorted(word_files.glob("*.docx"))
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", tmp_path]
    subprocess.run([*command, *files], check=True, capture_output=True, timeout=300)
    assert "What the audit found" in pdf_text(tmp_path / "summary.pdf")
    assert "Checklist of the rule" in pdf_text(tmp_path / "appendix.pdf")
