"""A final report is kept, signed for its own figures only, and revised in the open."""

import pytest
from pypdf import PdfReader

import ll144
from ll144.results.summary import fingerprint_of
from tests.app.applicants import PEOPLE, as_csv, picture, settings
from tests.making import audit_counts, complete, pdf_text, run

ROWS = (("Male", "White", 60, 100), ("Female", "Black", 40, 100))
CHANGED = (ROWS[0], ("Female", "Black", 45, 100))


def audited(rows=ROWS, final=True, **tables):
    return audit_counts(*rows, settings=complete(**tables), final=final)


def files_in(folder):
    parts = (path for part in ("public", "confidential") for path in (folder / part).iterdir())
    return {path.relative_to(folder): path.read_bytes() for path in parts}


def test_every_final_survives_whatever_is_run_afterward(tmp_path, caplog):
    finals = []
    for rows in (ROWS, CHANGED):
        audited(rows).write(tmp_path)
        finals.append(files_in(tmp_path))
    for _ in range(2):
        audited(final=False).write(tmp_path)
    kept = sorted((tmp_path / "issued").iterdir())
    assert list(map(files_in, kept)) == finals
    assert [run("verify", folder).exit_code for folder in kept] == [0, 0]
    assert [message.rpartition(" ")[2] for message in caplog.messages] == list(map(str, kept))


def test_the_same_final_again_makes_no_copy(tmp_path):
    for _ in range(2):
        audited().write(tmp_path)
    assert not (tmp_path / "issued").exists()


def test_a_final_that_cannot_be_kept_is_not_replaced(tmp_path):
    audited().write(tmp_path)
    before = files_in(tmp_path)
    (tmp_path / "issued").write_text("in the way")
    with pytest.raises(ll144.Error, match="cannot be kept there"):
        audited(CHANGED).write(tmp_path)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("final", [True, False])
def test_only_a_final_bears_the_signature(tmp_path, final):
    (path := tmp_path / "signature.png").write_bytes(picture())
    result = audited(final=final, auditor={"signature": path})
    result.write(tmp_path)
    pdf = tmp_path / "public/summary.pdf"
    assert any(page.images for page in PdfReader(pdf).pages) is final
    assert ("A. Signer" in pdf_text(pdf)) is final
    assert ("<img" in pdf.with_suffix(".html").read_text("utf-8")) is final
    assert bool(result.signature_png) is final


@pytest.mark.parametrize(
    ("rows", "tables"),
    [
        (CHANGED, {}),
        (ROWS, {"audit": {"employer": "Another"}}),
        (ROWS, {"method": {"threshold": 0.7}}),
    ],
)
def test_a_bound_signature_stands_over_no_other_figures(rows, tables):
    bound = {"auditor": {"signed_fingerprint": fingerprint_of(audited(final=False))}}
    assert audited(**bound).final
    assert not audited(rows, final=False, **bound, **tables).final
    with pytest.raises(ll144.Error, match="not those that were signed"):
        audited(rows, **bound, **tables)


def revised(supersedes, number=1, **more):
    revision = {"number": number, "reason": "Five were miscounted.", "supersedes": supersedes}
    return audited(CHANGED, revision=revision | more)


def test_a_revision_says_what_it_supersedes_and_the_appendix_what_changed(tmp_path):
    (first := audited()).write(tmp_path)
    revised(fingerprint_of(first)).write(tmp_path)
    summary = pdf_text(tmp_path / "public/summary.pdf")
    for part in ("Revision 1", "Five were miscounted.", fingerprint_of(first)):
        assert part in summary
    assert "40 of 100" not in summary
    assert "Female 40 of 100 45 of 100 0.67 0.75" in pdf_text(
        tmp_path / "confidential/appendix.pdf"
    )
    assert run("verify", tmp_path).exit_code == 0


def test_a_revision_of_a_report_that_the_folder_does_not_hold_is_refused(tmp_path):
    audited().write(tmp_path)
    with pytest.raises(ll144.Error, match="holds no final report with the fingerprint"):
        revised("0" * 64).write(tmp_path)


def test_a_word_file_bears_no_signature_and_editing_it_loses_nothing(tmp_path):
    (path := tmp_path / "signature.png").write_bytes(picture())
    audited(auditor={"signature": path}, report={"word": True}).write(tmp_path)
    word = tmp_path / "confidential/summary.docx"
    assert b"word/media/" not in word.read_bytes()
    word.write_text("edited")
    assert run("verify", tmp_path / "issued/signed-2026-03-02").exit_code == 0


@pytest.mark.heavy
def test_new_figures_over_an_old_signature_are_warned_of_even_after_a_draft(tmp_path):
    (config := tmp_path / "audit.toml").write_text(settings(stated=True))
    for rows, flags in ((PEOPLE, ["--final"]), (PEOPLE[1:], []), (PEOPLE[1:], ["--final"])):
        (tmp_path / "export.csv").write_text(as_csv(rows))
        done = run("audit", config, *flags)
    assert (done.exit_code, "[revision]" in done.output) == (0, True)
