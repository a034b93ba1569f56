"""Drafts and issues an audit's report, and packs what was issued."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from ll144.commands.workspace.config_file import ConfigFile
from ll144.commands.workspace.signing import SIGNED_FINGERPRINT, revising_of
from ll144.config.editing import put
from ll144.errors import Error, InputError, OutputError
from ll144.pipeline.arguments import Arguments
from ll144.pipeline.audit import audit_asking, files_for
from ll144.pipeline.outputs import WORD_FILES, report_files
from ll144.progress import report_progress
from ll144.render.zips import zipped
from ll144.report.issued import ISSUED, RESULTS, FinalReport, final_in, keep_final, write_report
from ll144.report.output_folder import MANIFEST, locked, read_manifest, recover, sha256
from ll144.report.signature import load_signature
from ll144.results.audit import Results
from ll144.results.storage import read_results
from ll144.results.summary import fingerprint_of

SUMMARY, APPENDIX = "public/summary.pdf", "confidential/appendix.pdf"

_PAGE = "public/summary.html"
_PIXELS_PER_POINT = 1.6


def draft_file(file: ConfigFile, results: Results, name: str) -> bytes:
    """One file of the report of `results`, which is not written anywhere."""
    report_progress("Laying out the pages")
    return report_files(results, file.confined(), only=name)[name]


def page_pictures(pdf: bytes) -> list[bytes]:
    """A PNG of each page. The app cannot be framed, so it cannot frame a PDF either."""
    import pypdfium2

    pictures = []
    with pypdfium2.PdfDocument(pdf) as document:
        for number, page in enumerate(document, 1):
            report_progress(f"Drawing page {number}")
            page.render(_PIXELS_PER_POINT).to_pil().save(png := BytesIO(), "PNG", compress_level=3)
            pictures.append(png.getvalue())
    return pictures


def as_final(file: ConfigFile, fingerprint: str = "") -> ConfigFile:
    """The config under which `ll144 audit` writes the final report where the app does.

    With `fingerprint`, it writes no final report with any other.
    """
    settings = file.settings()
    put(settings, ("report", "final"), True)
    if file.report_folder != file.config.report.out:
        put(settings, ("report", "out"), file.relative(file.report_folder))
    if fingerprint:
        put(settings, SIGNED_FINGERPRINT, fingerprint)
    return file.changed(settings)


def issue(file: ConfigFile, checked: str) -> str:
    """Write the final report from the data itself, if all is still as the version `checked`.

    Returns its fingerprint.
    """
    out, config = _own_report_folder(file), as_final(file).confined()
    recover(out)
    result = audit_asking(Arguments(config, True, file.path, [], None, {}))
    if result.open_questions:
        raise InputError("A question is still open. Answer it on the Questions page.")
    result, files = files_for(result, out)
    if {file.version(), file.reread().version()} != {checked}:
        raise InputError(
            "The audit or its data changed after you checked it, so nothing was issued. "
            "Check it again."
        )
    if (revising := revising_of(file, result)) and not revising.reason:
        raise InputError(
            "The audit has changed since it was issued. Give the reason for the revision on the "
            "“Sign and issue” page."
        )
    # The last moment at which it can be cancelled.
    report_progress("Saving the report")
    with locked(out):
        recover(out)
        keep_final(out)
        _make_way(file, files)
        write_report(out, files)
        # At once, since a user of the app may well open the report's own files and save over them.
        keep_final(out)
    return fingerprint_of(result)


def _own_report_folder(file: ConfigFile) -> Path:
    if not file.is_inside(out := file.report_folder):
        raise InputError(
            f"{out} is or holds a link to another folder, which could lead outside "
            f"{file.workspace.root}. Remove that link."
        )
    return out


def _listed(out: Path) -> dict[str, str]:
    with suppress(OutputError):
        return read_manifest(out / MANIFEST)
    return {}


def _make_way(file: ConfigFile, files: Mapping[str, bytes]) -> None:
    """Move to the bin whatever ll144 would refuse to replace, since someone else wrote it."""
    out = file.report_folder
    earlier = _listed(out)
    for name in dict.fromkeys((*earlier, *files, *([] if earlier else [MANIFEST]))):
        path = out / name
        if path.exists() and not (path.is_file() and sha256(path) == earlier.get(name)):
            file.workspace.move_to_bin(path)


def is_as_issued(file: ConfigFile, results: Results) -> bool:
    """Whether issuing `results` would give the report that was issued, and is in its place."""
    try:
        if not (current := final_in(_own_report_folder(file))):
            return False
        picture = load_signature(file.confined().auditor.signature)
        final = results.model_copy(update={"final": True, "signature_png": picture})
        stored, aside = read_results(current.folder / RESULTS, Results), {"options": None}
        if dict(stored) | aside != dict(final) | aside:
            return False
        if (WORD_FILES[0] in issued_files(current, "confidential")) != file.config.report.word:
            return False
        # The look and the language are not among the results.
        return issued_files(current, "public").get(_PAGE) == draft_file(file, final, _PAGE)
    except Error:
        return False


def issued_files(report: FinalReport, part: str) -> dict[str, bytes]:
    """The files under a folder such as "public", if each is as it was written."""
    files = {}
    for name, digest in read_manifest(report.folder / MANIFEST).items():
        if name.startswith(f"{part}/"):
            files[name] = _unchanged(report.folder, name, digest)
    if files and MANIFEST.startswith(part):
        files[MANIFEST] = (report.folder / MANIFEST).read_bytes()
    return files


def issued_language(report: FinalReport) -> str:
    """The language that its summary states, such as es. Empty if that cannot be read."""
    from pypdf import PdfReader

    from ll144.commands.notice.languages import base_language

    with suppress(Exception):  # A damaged PDF fails in whichever way its parser trips.
        pdf = _unchanged(report.folder, SUMMARY, report.files[SUMMARY])
        return base_language(str(PdfReader(BytesIO(pdf)).root_object["/Lang"]))
    return ""


def _unchanged(folder: Path, name: str, digest: str) -> bytes:
    """A file as it was issued, from its own folder or else from the copy that was kept."""
    for path in (folder / name, *(copy / name for copy in folder.glob(f"{ISSUED}/*"))):
        if path.is_file() and hashlib.sha256(content := path.read_bytes()).hexdigest() == digest:
            return content
    raise OutputError(
        f"{folder / name} was changed or removed after the report was issued. Put it back as it "
        "was, or issue the report again on the “Sign and issue” page."
    )


def package(report: FinalReport, part: str) -> bytes:
    """A zip archive of the issued files under a folder such as "public"."""
    return zipped(issued_files(report, part))
