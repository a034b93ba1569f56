"""Verifies a summary that is dropped in."""

from pathlib import PureWindowsPath
from secrets import token_hex

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ll144.app.blocks import shown
from ll144.app.jobs import PATIENCE
from ll144.app.state import app_state
from ll144.commands.verify import verify as check
from ll144.commands.verify.findings import VerifyFinding, outcome
from ll144.commands.verify.printout import printed_findings
from ll144.commands.workspace.folders import Workspace, safe_name, write_atomically
from ll144.config.model import Config
from ll144.errors import Error, InputError
from ll144.file_types import is_pdf
from ll144.report.words import app_words

_LARGEST_SUMMARY = 100_000_000


def verify() -> ResponseReturnValue:
    state = app_state()
    try:
        if request.method == "POST":
            name, content, workspace = *_received(), state.workspace
            key = workspace.root, ("verify", token := token_hex(8))
            state.worker.submit(key, token, lambda: _findings(workspace, name, content))
            return redirect(url_for("verify.verify", check=token), 303)
        job = state.worker.latest((state.workspace.root, ("verify", request.args.get("check"))))
        findings = job.outcome(PATIENCE) if job and not job.cancelled else None
    except Error as error:
        return render_template("verify.html", problem=str(error), findings=None), 422
    if not findings:
        return render_template("verify.html", problem="", findings=None)
    blocks = printed_findings(findings, app_words(Config()))
    return render_template(
        "verify.html", problem="", findings=shown(blocks, "Findings"), outcome=outcome(findings)
    )


def _received() -> tuple[str, bytes]:
    upload = request.files.get("files")
    if not upload or not upload.filename:
        raise InputError("Choose the summary's PDF first.")
    name = safe_name(PureWindowsPath(upload.filename).name)
    content = upload.read(_LARGEST_SUMMARY + 1)
    if len(content) > _LARGEST_SUMMARY:
        raise InputError(f"{name} is over 100 MB, which no summary is. Choose the summary's PDF.")
    if not is_pdf(content):
        raise InputError(f"{name} is not a PDF. Only a summary's PDF carries figures to verify.")
    # By any other ending it would be taken for data or for settings.
    return name if name.lower().endswith(".pdf") else f"{name}.pdf", content


def _findings(workspace: Workspace, name: str, content: bytes) -> list[VerifyFinding]:
    with workspace.scratch() as scratch:
        write_atomically(path := scratch / name, content)
        try:
            findings = check([path])
        except Error as error:
            raise InputError(str(error).replace(str(path), name)) from None
    return [one.model_copy(update={"file": one.file and name}) for one in findings]
