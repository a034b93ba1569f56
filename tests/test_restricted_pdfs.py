"""A PDF that opens with no password is read, whatever it forbids."""

import tomllib
from io import BytesIO
from pathlib import Path

import pytest
from pypdf import PdfWriter
from pypdf.constants import UserAccessPermissions
from reportlab.pdfgen.canvas import Canvas

from ll144.commands.check.document.pdf_text import pdf_pages
from ll144.commands.verify.posted_pdf import read_posted
from ll144.commands.workspace.vendor_audits import page_picture
from ll144.counterfactual.twins.documents import _pdf_text
from ll144.warranty.contract.pdf_file import read_pdf
from tests.making import run

ROOT = Path(__file__).parents[1]


def restricted(content, algorithm):
    writer = PdfWriter(clone_from=BytesIO(content))
    writer.encrypt("", "owner", permissions_flag=UserAccessPermissions(0), algorithm=algorithm)
    writer.write(locked := BytesIO())
    return locked.getvalue()


@pytest.mark.parametrize("algorithm", ["RC4-40", "RC4-128", "AES-128", "AES-256"])
def test_every_reader_reads_it_as_it_does_the_open_file(tmp_path, algorithm):
    canvas = Canvas(plain := BytesIO(), (400, 200))
    for y in range(40, 160, 20):
        canvas.drawString(20, y, f"The vendor warrants the tool, in synthetic line {y}.")
    canvas.save()

    def readings(content):
        (path := tmp_path / "a.pdf").write_bytes(content)
        return (
            *(repr(pdf_pages("a.pdf", content)), read_pdf("a.pdf", content), _pdf_text(content)),
            *(read_posted(path).pages, page_picture(path, 1)),
        )

    found = readings(restricted(plain.getvalue(), algorithm))
    assert found == readings(plain.getvalue())
    assert "The vendor warrants" in found[2]


def test_a_restricted_summary_verifies(tmp_path):
    content = (ROOT / "fixtures/formats/summary-v1.pdf").read_bytes()
    (tmp_path / "posted.pdf").write_bytes(restricted(content, "AES-256"))
    assert run("verify", tmp_path / "posted.pdf").exit_code == 0


def test_a_plain_install_brings_the_cipher_that_this_needs():
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert any(one.startswith("pypdf[crypto]") for one in needed)
