import json
import re
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from babel import Locale
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import FreeText

import ll144
from ll144.commands.verify.rows import matches_printed, printed_rows
from ll144.render.pdf import render
from ll144.render.theme import load_theme
from ll144.report.figures import Figures
from ll144.report.summary import summary
from ll144.report.words import Words, load_words
from ll144.results.audit import public_part
from ll144.results.summary import SUMMARY_VERSION, SummaryRecord
from tests.commands.verify.edits import (
    carried,
    change_metadata,
    drop_metadata,
    fingerprint_of,
    forge_text,
    page_saying,
    reprint,
    rewritten,
)
from tests.making import config
from tests.report.audits import COUNTS, counted, reported, write_rows

SAMPLES = Path(__file__).parents[3] / "fixtures/formats"


def test_a_summary_is_consistent_and_no_more_is_claimed(pdf, verify):
    code, said = verify(pdf)
    assert code == 0
    assert "23 printed rows" in said
    assert "consistency, not authorship" in said


def test_the_fingerprint_is_as_documented_and_is_printed(pdf):
    expected = fingerprint_of(carried(pdf)["figures"])
    assert expected in "".join(page.extract_text() for page in PdfReader(pdf).pages)
    assert expected in pdf.with_suffix(".html").read_text(encoding="utf-8")


@pytest.mark.parametrize("version", range(1, SUMMARY_VERSION + 1))
def test_a_summary_of_each_version_still_verifies(verify, version):
    assert verify(SAMPLES / f"summary-v{version}.pdf")[0] == 0
    text = (SAMPLES / f"summary-v{version}.json").read_text()
    assert json.loads(text) == carried(SAMPLES / f"summary-v{version}.pdf")
    record = SummaryRecord.model_validate_json(text)
    assert record.figures.fingerprint == record.fingerprint


def test_only_public_figures_are_carried(tmp_path):
    rows = [(*row, "Secret site") for row in COUNTS]
    report = reported(counted(tmp_path, rows), fail_under=0.61)
    record = carried(report / "public/summary.pdf")
    assert record["figures"]["segments"] == []
    assert record["figures"]["measures"][0]["tables"][0]["unknown"] == 41
    assert "fail_under" not in json.dumps(record)
    for file in (report / "public").iterdir():
        assert not re.search(rb"Secret site|counts\.csv", file.read_bytes())
    assert "/EmbeddedFiles" not in PdfReader(report / "public/summary.pdf").root_object.get(
        "/Names", ()
    )


@pytest.mark.parametrize("edit", [reprint, forge_text])
@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("1,200", "1,201", "male+white / applicants: it prints 1,201; it carries 1,200"),
        ("22.0%", "32.0%", "female+black / rate: it prints 32.0%; the counts give 0.22"),
        # 77/350 against 5/6.
        ("0.26", "0.86", "female+black / impact_ratio: it prints 0.86; the counts give 0.264"),
        ("Too few to judge", "Highest rate", "the row should read “Too few to judge”"),
        ("41 people of unknown", "14 people of unknown", "sex / unknown: the figure 41 is not"),
    ],
)
def test_a_changed_page_is_caught(pdf, verify, edit, old, new, named):
    edit(pdf, old, new)
    code, said = verify(pdf)
    assert code == 1
    assert named in said


def test_a_changed_card_is_held_against_the_counts(pdf, verify):
    # Black women against White men, since the reference is six people: 22% ÷ 40%.
    forge_text(pdf, "0.55", "0.95")
    assert "Page 1: no table has the ratio 0.95" in verify(pdf)[1]


def test_changed_standard_deviations_are_held_against_the_counts(tmp_path, verify):
    rows = ("Male", "White", 1000, 300), ("Female", "White", 800, 180)
    pdf = (
        reported(counted(tmp_path, rows, "[report]\npublish_statistics = true"))
        / "public/summary.pdf"
    )
    assert verify(pdf)[0] == 0
    forge_text(pdf, "3.58", "1.58")
    code, said = verify(pdf)
    assert (code, "sex / female / z: it prints 1.58" in said) == (1, True)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("2026", "2027", "March 2, 2026"),
        ("Example Employer", "Sample Employer", "Example Employer"),
    ],
)
def test_a_name_or_date_is_held_against_the_fingerprint(pdf, verify, old, new, named):
    forge_text(pdf, old, new)
    code, said = verify(pdf)
    assert code == 1
    assert f"does not show “{named}”" in said


@pytest.mark.parametrize("name", ["Auditors, Examiners & Co of New York " * 3, "W" * 70])
def test_a_name_that_wraps_raises_no_false_alarm(work, verify, name):
    config = work / "audit.toml"
    config.write_text(f'{config.read_text()}\n[auditor]\nname = "{name}"\n')
    pdf = reported(config) / "public/summary.pdf"
    assert carried(pdf)["figures"]["auditor"] == name.strip()
    code, said = verify(pdf)
    assert code == 0, said


def test_a_changed_sentence_is_caught(pdf, verify):
    reprint(pdf, "Example Employer", "Example Employee")
    code, said = verify(pdf)
    assert code == 1
    assert "Page 1: it says “Employee” where ll144 printed “Employer”" in said


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"selected":77,', '"selected":97,', "The figures that it carries were changed"),
        ('"applicants":350,', '"applicants":351,', "add up to 3,571 people, not 3,570"),
        ('"selected":77,', '"selected":777,', "cannot be true of any people"),
        ('"rate":0.22,', '"rate":0.32,', "it carries 0.32; its counts give 0.22"),
        ('"reading":"too_few"', '"reading":"above"', 'its counts give "too_few"'),
        ('"threshold":0.8', '"threshold":8', "damaged"),
        ('"selected":77,', '"selected":-77,', "damaged"),
        ('{"format"', '{{"format"', "damaged"),
    ],
)
def test_changed_metadata_is_caught(pdf, verify, old, new, named):
    change_metadata(pdf, lambda xmp: xmp.replace(old, new))
    code, said = verify(pdf)
    assert code == 1
    assert named in said


def test_a_changed_fingerprint_is_caught(pdf, verify):
    forge_text(pdf, carried(pdf)["fingerprint"], "0" * 64)
    code, said = verify(pdf)
    assert code == 1
    assert "does not print the fingerprint" in said


def test_a_missing_page_is_caught(pdf, verify):
    with rewritten(pdf) as writer:
        writer.remove_page(0)
    code, said = verify(pdf)
    assert code == 1
    assert "Page 1 of the summary is missing" in said


@pytest.mark.parametrize("over", [True, False])
def test_a_stamp_and_a_certificate_are_named_and_allowed(pdf, verify, over):
    with rewritten(pdf) as writer:
        for page in writer.pages:
            page.merge_page(page_saying("Envelope ID: 4F1C-22", "3/2/2026"), over=over)
        writer.add_page(page_saying("Certificate of completion", "Signed 10:32:11.25", "Pages: 4"))
    code, said = verify(pdf)
    assert code == 0, said
    assert "Envelope ID: 4F1C-22" in said
    assert f"such as a signing certificate: {len(PdfReader(pdf).pages)}." in said


@pytest.mark.parametrize("text", ["97", "0.93", "ratio 0.93"])
@pytest.mark.parametrize("as_comment", [True, False])
def test_figures_laid_over_a_page_are_caught(pdf, verify, text, as_comment):
    with rewritten(pdf) as writer:
        if as_comment:
            writer.add_annotation(1, FreeText(text=text, rect=(50, 50, 90, 70)))
        else:
            writer.pages[1].merge_page(page_saying(text))
    code, said = verify(pdf)
    assert code == 1
    assert f"Page 2: figures were added that ll144 did not print: “{text}”" in said


def test_metadata_behind_an_update_is_still_found(pdf, verify):
    writer = PdfWriter(PdfReader(pdf), incremental=True)
    del writer.root_object["/Metadata"]
    writer.write(pdf.with_name("updated.pdf"))
    assert "/Metadata" not in PdfReader(pdf.with_name("updated.pdf")).root_object
    assert verify(pdf.with_name("updated.pdf"))[0] == 0


def test_without_metadata_the_printed_tables_are_checked(pdf, verify):
    drop_metadata(pdf)
    code, said = verify(pdf)
    assert code == 3
    assert "no longer carries its figures" in said
    # 2 by sex, 5 by race/ethnicity and 7 by both have people in them.
    assert "Printed impact ratios that follow from the printed counts: 14." in said
    reprint(pdf, "0.26", "0.86")
    code, said = verify(pdf)
    assert code == 1
    assert "(77/350) / impact_ratio: it prints 0.86" in said


def test_a_newer_version_asks_for_an_upgrade(pdf, verify):
    change_metadata(pdf, lambda xmp: xmp.replace('"version":2', '"version":3'))
    code, said = verify(pdf)
    assert code == 3
    assert "Upgrade ll144" in said


def test_a_pdf_of_something_else_settles_nothing(tmp_path, verify):
    writer = PdfWriter()
    writer.add_page(page_saying("Male 1390 667 48% 1.00"))
    writer.write(tmp_path / "other.pdf")
    code, said = verify(tmp_path / "other.pdf")
    assert code == 3
    assert "ll144 check" in said


def test_a_file_that_cannot_be_read_is_bad_input(pdf, verify):
    pdf.with_name("short.pdf").write_bytes(pdf.read_bytes()[:900])
    with rewritten(pdf) as writer:
        writer.encrypt("secret", algorithm="RC4-128")
    for name, cause in (("short", "cut short"), ("summary", "encrypted"), ("no", "no such file")):
        code, said = verify(pdf.with_stem(name))
        assert code == 2
        assert cause in said


@pytest.mark.parametrize("language", ["es_US", "es", "fr", "de_CH"])
def test_other_wording_and_other_numbers_read_alike(work, verify, language):
    result = ll144.audit(work / "audit.toml")
    sentences = dict(load_words(result.method).sentences) | {
        "eeo1.white.name": "Grupo 2",
        "common.reading.too_few": "0.80? Muy pocas personas para poder juzgar con certeza",
    }
    words = Words(sentences, Locale.parse(language), result.method)
    (work / "other.pdf").write_bytes(render(summary(public_part(result), words), load_theme()))
    code, said = verify(work / "other.pdf")
    assert code == 0, said
    assert carried(work / "audit-report/public/summary.pdf")["fingerprint"] in said


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("rows", "more", "flags"),
    [
        (COUNTS, "", {"exclude_small": "Too few"}),
        (COUNTS, "", {"race": "none"}),
        (COUNTS, "", {"sex": "none"}),
        (COUNTS, "[method]\nthreshold = 0.825\nclose_under = 0.9\nknown_on_both = true\n", {}),
        ([(*row[:3], 0) for row in COUNTS], "", {}),
        ([(*row[:3], row[2]) for row in COUNTS], "", {}),
        ([("Male", "White", 9_000_000, 8_999_999), ("Female", "Asian", 4_000_000, 1)], "", {}),
        (
            [
                (*row, site)
                for n, site in enumerate(("1 0 –", "Łódź 12", "B"))
                for row in COUNTS[n:]
            ],
            "[report]\npublish_segments = true\nbind = true\n",
            {},
        ),
    ],
)
def test_an_unusual_summary_raises_no_false_alarm(tmp_path, verify, rows, more, flags):
    report = reported(counted(tmp_path, rows, more), **flags)
    pdf = report / "public/summary.pdf"
    code, said = verify(pdf)
    assert code == 0, said
    drop_metadata(pdf)
    for other in (pdf, *(report / "confidential").glob("*.pdf")):
        code, said = verify(other)
        assert code == 3, said


@given(
    st.integers(1, 10**7).flatmap(lambda n: st.tuples(st.just(n), st.integers(0, n))),
    st.sampled_from(["en_US", "es", "fr", "pl"]),
)
def test_a_printed_row_reads_back(counts, language):
    (people, chosen), figures = counts, Figures(Locale.parse(language), (0.8, 0.85))
    rate = chosen / people
    cells = (
        figures.number(people),
        figures.number(chosen),
        figures.percent(rate),
        figures.ratio(rate),
    )
    (row,) = printed_rows([f"Women {' '.join(cells)} – Words"])
    assert (row.applicants, row.selected) == counts
    assert matches_printed(row.figures["rate"], rate)
    assert matches_printed(row.figures["impact_ratio"], rate, 0.8)
    assert not matches_printed(row.figures["impact_ratio"], rate + 0.011)


def test_a_ratio_rounded_up_to_the_threshold_does_not_show_it():
    assert not matches_printed("0.80", 0.7996, 0.8)
    assert matches_printed("0.7996", 0.7996, 0.8)


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("gs"), reason="Ghostscript is not on PATH")
def test_a_copy_printed_anew_falls_back_on_its_tables(pdf, verify):
    copy = pdf.with_stem("printed")
    subprocess.run(["gs", "-q", "-sDEVICE=pdfwrite", "-o", copy, pdf], check=True)
    code, said = verify(copy)
    assert code == 3, said
    assert "Printed impact ratios that follow from the printed counts: 14." in said


@pytest.mark.heavy
@pytest.mark.filterwarnings("ignore:DSA is deprecated")
def test_a_signed_copy_verifies_until_it_is_changed(pdf, verify):
    pytest.importorskip("pyhanko", reason="pyHanko is not installed")
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import rsa
    from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
    from pyhanko.sign import fields, signers

    key, now = rsa.generate_private_key(65537, 2048), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=Example Auditor")
    certificate = x509.CertificateBuilder(
        name, name, key.public_key(), 1, now, now + timedelta(days=1)
    ).sign(key, hashes.SHA256())
    pem, own = serialization.Encoding.PEM, pdf.parent
    (own / "cert.pem").write_bytes(certificate.public_bytes(pem))
    (own / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    signer = signers.SimpleSigner.load(own / "key.pem", own / "cert.pem")
    field = fields.SigFieldSpec("Auditor", on_page=-1, box=(300, 80, 560, 140))
    with pdf.open("rb") as file:
        signed = signers.sign_pdf(
            IncrementalPdfFileWriter(file),
            signers.PdfSignatureMetadata(field_name="Auditor"),
            signer,
            new_field_spec=field,
        ).getvalue()
    assert signed.startswith(pdf.read_bytes())
    assert b"/ByteRange" in signed
    pdf.write_bytes(signed)
    assert verify(pdf)[0] == 0
    reprint(pdf, "1,200", "1,201")
    assert verify(pdf)[0] == 1


@pytest.mark.heavy
@pytest.mark.parametrize(("language", "statistics"), [("en", False), ("es", True)])
def test_a_summary_of_repeat_applicants_is_consistent(tmp_path, verify, language, statistics):
    """Its tables have a column of people, and here a small reference and empty rows too."""
    rows = [
        (f"{sex}{race}{at // 2}", at % 2, sex, race, int(at < chosen), "AB"[at // 4 % 2])
        for sex, race, size, chosen in COUNTS
        for at in range(size)
    ]
    write_rows(tmp_path / "a.csv", ("Candidate ID", "Job", "Sex", "Race", "Selected", "Site"), rows)
    report = {"language": language, "publish_statistics": statistics, "publish_segments": True}
    settings = config(columns={"id": ["Candidate ID", "Job"], "by": "Site"}, report=report)
    ll144.audit(tmp_path / "a.csv", settings).write(tmp_path / "out")
    pdf = tmp_path / "out" / "public" / "summary.pdf"
    assert verify(pdf)[0] == 0
    forge_text(pdf, "175", "176")
    assert "individuals: it prints 176" in verify(pdf)[1]
