"""Adding and removing vendors' audits, each one's verdict, and the vendors side by side."""

from datetime import date
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from flask import abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from ll144.app.blocks import shown
from ll144.app.published.current import computed, document_named, opened, stamp, transcript_of
from ll144.app.state import app_state
from ll144.app.uploads import chosen_files
from ll144.commands.check import report_files, vendor_from
from ll144.commands.check.results import VendorCheck
from ll144.commands.check.transcript import Transcript
from ll144.commands.check.vendor_report import comparison_blocks, vendor_blocks
from ll144.commands.workspace.vendor_audits import VendorAudits, page_picture
from ll144.errors import Error
from ll144.report.words import default_words


class Listed(NamedTuple):
    document: Path
    transcript: Transcript | None
    problem: str = ""


def start() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("published/vendors.html", name="", listed=[])
    if not chosen_files():
        flash("Choose the vendors' audits first.", "problem")
        return redirect(url_for("published.vendors.start"), 303)
    state = app_state()
    with state.saving:
        audits = VendorAudits.start(state.workspace, f"Vendors {date.today()}")
    return _add(audits)


def vendors(key: str) -> ResponseReturnValue:
    audits = opened(key)
    if request.method == "POST":
        return _add(audits)
    return render_template(
        "published/vendors.html", name=audits.folder.name, listed=_listed(audits)
    )


def _add(audits: VendorAudits) -> ResponseReturnValue:
    uploads = chosen_files()
    if not uploads:
        flash("Choose the vendors' audits first.", "problem")
    for upload in uploads:
        try:
            with app_state().saving:
                audits.add(upload.filename or "", upload.stream)
        except Error as error:
            flash(str(error), "problem")
    return redirect(url_for("published.vendors.vendors", key=audits.folder.name), 303)


def _listed(audits: VendorAudits) -> list[Listed]:
    listed = []
    for document in audits.documents():
        try:
            listed.append(Listed(document, transcript_of(audits, document)))
        except Error as error:
            listed.append(Listed(document, None, str(error)))
    return listed


def _checked(audits: VendorAudits, what: str, transcripts: list[Transcript]) -> list[VendorCheck]:
    today = date.today()
    return computed(
        audits,
        ("check", what),
        f"{today} {audits.version()}",
        lambda: [vendor_from(transcript, today) for transcript in transcripts],
    )


def _pdf(
    audits: VendorAudits, what: str, checked: list[VendorCheck], name: str
) -> ResponseReturnValue:
    today = date.today()
    files = computed(
        audits,
        ("pdf", what),
        f"{today} {audits.version()}",
        lambda: report_files(checked, today, default_words()),
        None,
    )
    content = [*files.values()][-1]
    return send_file(BytesIO(content), "application/pdf", True, download_name=name)


def verdict(key: str, name: str) -> ResponseReturnValue:
    audits = opened(key)
    transcript = transcript_of(audits, document_named(audits, name))
    [vendor] = _checked(audits, name, [transcript])
    if "pdf" in request.args:
        return _pdf(audits, name, [vendor], f"{vendor.name} - check.pdf")
    documents = audits.documents()
    return render_template(
        "published/verdict.html",
        name=name,
        vendor=vendor,
        transcript=transcript,
        report=shown(vendor_blocks(vendor, default_words()), "Verdict"),
        following=next(
            (d for d in documents if d.name != name and not audits.is_confirmed(d)), None
        ),
        several=len(documents) > 1,
    )


def compare(key: str) -> ResponseReturnValue:
    audits = opened(key)
    listed = _listed(audits)
    transcripts = [one.transcript for one in listed if one.transcript]
    if len(transcripts) < 2:
        flash("Add the audits of two vendors or more to compare them.", "problem")
        return redirect(url_for("published.vendors.vendors"), 303)
    checked = _checked(audits, "", transcripts)
    if "pdf" in request.args:
        return _pdf(audits, "", checked, f"{audits.folder.name} - side by side.pdf")
    report = shown(comparison_blocks(checked, default_words()), "Vendors side by side")
    return render_template("published/compare.html", report=report, listed=listed)


def page(key: str, name: str, number: int) -> ResponseReturnValue:
    audits = opened(key)
    document = document_named(audits, name)
    if not 1 <= number <= transcript_of(audits, document, None).pages:
        abort(404)
    what = "page", name, number
    png = computed(audits, what, stamp(document), lambda: page_picture(document, number), None)
    return send_file(BytesIO(png), "image/png")


def remove(key: str, name: str) -> ResponseReturnValue:
    audits, back = opened(key), url_for("published.vendors.vendors")
    if request.method == "POST":
        with app_state().saving:
            for document in (path for path in audits.documents() if path.name == name):
                audits.remove(document)
                flash(f"“{name}” is in the bin.")
        return redirect(back, 303)
    return render_template(
        "confirm.html",
        title=f"Remove “{document_named(audits, name).name}”?",
        message="It goes to the bin, from which you can restore it with your corrections.",
        back=back,
    )
