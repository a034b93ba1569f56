"""Signing, checking the answers and the real pages, and issuing the report."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

from flask import redirect, request, url_for
from flask.typing import ResponseReturnValue

from ll144.app.audit.current import Audit
from ll144.app.audit.downloads import summary_pages
from ll144.app.audit.elsewhere import set_elsewhere
from ll144.app.audit.saving import AUTOSAVE, edit, put_each, setting
from ll144.app.audit.statements import statement_fields
from ll144.app.audit.steps import COLUMNS, SIGN, STATEMENTS, TOOL, Step, step_of_question
from ll144.app.blocks import shown
from ll144.app.forms import Field, Form, day, tidied
from ll144.app.state import AppState, app_state
from ll144.commands.notice.languages import language_name
from ll144.commands.workspace.audits import (
    issued_on,
    issued_reports,
    statements_given,
    statements_out_of_place,
)
from ll144.commands.workspace.config_file import ConfigFile
from ll144.commands.workspace.data_files import unused_files
from ll144.commands.workspace.issuing import as_final, issue, issued_language
from ll144.commands.workspace.points_to_check import points_about_language, points_to_check
from ll144.commands.workspace.signing import (
    Revising,
    figures_shown,
    put_revision,
    put_signing,
    revising_of,
)
from ll144.config.editing import Settings
from ll144.errors import Error, counted
from ll144.pipeline.signing import needs_signing_again
from ll144.report.appendix.ledger import reason_text
from ll144.report.appendix.revision import changes_blocks
from ll144.report.issued import FinalReport
from ll144.report.wording import ENGLISH
from ll144.report.words import default_words
from ll144.results.audit import Results
from ll144.results.revision import PublishedRevision

_CHECK = "audit.issuing.check"
_REASON = "revision.reason"


def sign(key: str) -> ResponseReturnValue:
    audit = Audit.open(key, SIGN)
    results = audit.results()
    form = edit(
        audit,
        lambda: _signing_fields(audit, _revising(audit, results)),
        lambda settings, form: _sign(audit, results, settings, form),
    )
    if form.is_saved:
        return redirect(url_for(_CHECK), 303)
    reports, revising = issued_reports(audit.file), _revising(audit, results)
    changes = ""
    if results and revising:
        blocks = changes_blocks(revising.changes, results, audit.words_for(results))
        changes = shown(blocks, "What changed")
    return audit.page(
        "sign",
        form.status,
        form=form,
        results=results,
        reports=reports,
        particulars=_particulars(reports),
        revising=revising,
        changes=changes,
        figures=figures_shown(results) if results else "",
        sign_again=bool(results and needs_signing_again(audit.config, results)),
        as_issued=bool(reports and results and audit.is_as_issued(results)),
        tasks=[
            task for task in _tasks(audit, results) if not task[1].startswith(url_for(SIGN.view))
        ],
    )


def _particulars(reports: list[FinalReport]) -> dict[Path, str]:
    """By each report's folder, what tells it from others of the same revision and date."""
    codes = list(map(issued_language, reports))
    is_translated = bool(set(codes) - {"", ENGLISH})
    alike = [(x.revision, x.signed_on, code) for x, code in zip(reports, codes, strict=True)]
    return {
        report.folder: (f", in {language_name(code)}" if is_translated and code else "")
        + f" (issue {len(reports) - at} of {len(reports)})" * (alike.count(alike[at]) > 1)
        for at, (report, code) in enumerate(zip(reports, codes, strict=True))
    }


def _revising(audit: Audit, results: Results | None) -> Revising | None:
    return revising_of(audit.file, _with_saved_revision(audit, results)) if results else None


def _with_saved_revision(audit: Audit, results: Results) -> Results:
    """A form's results may be from before its reason was saved, as it was typed."""
    own = audit.config.revision
    revision = PublishedRevision(**own.model_dump(exclude={"folder"})) if own else None
    return results.model_copy(update={"revision": revision})


def _signing_fields(audit: Audit, revising: Revising | None) -> Iterator[Field]:
    if revising:
        hint = "Say what changed and why. The summary prints this on its first page."
        yield Field(_REASON, "Reason for the revision", "prose", tidied(revising.reason), hint=hint)
    hint = "The person who signs for the auditor, with their title."
    yield setting(audit, "auditor.signed_by", "Signed by", hint=hint)
    hint = "On or after the date of the audit."
    signed_on = setting(audit, "auditor.signed_on", "Date of signing", "date", hint=hint)
    if revising and not revising.reason and audit.config.auditor.signed_on == issued_on(audit.file):
        # The date belongs to the signature on the issued report.
        signed_on = replace(signed_on, proposed="", hint="The day on which you sign this revision.")
    yield signed_on
    hint = (
        "Optional. A PNG or JPEG picture, printed above the name. It is kept for this audit only."
    )
    yield setting(audit, "auditor.signature", "Picture of the signature", "picture", hint=hint)


def _sign(audit: Audit, results: Results | None, settings: Settings, form: Form) -> None:
    """Save the form. Its button, but not saving as one types, signs the figures that it showed."""
    put_each(settings, form)
    if results is None:
        return
    revision = _with_saved_revision(audit, results).revision
    if _REASON in form.typed and (revising := _revising(audit, results)):
        put_revision(settings, revision := revising.revision(form.text(_REASON)))
    needed = (name for name in (_REASON, "auditor.signed_by", "auditor.signed_on") if name in form)
    is_signed = AUTOSAVE not in request.form and all(map(form.text, needed))
    if is_signed and request.form.get("figures") == figures_shown(results):
        put_signing(settings, results, revision)


def _tasks(audit: Audit, results: Results | None) -> Iterator[tuple[str, str]]:
    """What has to be done before the report can be issued, each with its address."""
    if not audit.has_data:
        yield "Add the applicant export", url_for("audit.files.files")
    steps = list(map(step_of_question, audit.review().open_questions))
    for step in dict.fromkeys(steps):
        yield (
            f"Answer {counted(steps.count(step), 'question')} under {step.title}",
            url_for(step.view),
        )
    given = statements_given(audit.config)
    for key in results.missing if results else (key for key in given if not given[key]):
        text = default_words()(f"common.item.{key}")
        yield text[0].upper() + text[1:], url_for(_step_of_item(key).view, _anchor=key)
    employers = len(results.account.employers) if results else 0
    for key in statements_out_of_place(audit.config, employers):
        item = default_words()(f"common.item.{key}")
        text = f"Clear what was said for another kind of data or audit: {item}"
        yield text, url_for(STATEMENTS.view, _anchor=key)
    if (revising := _revising(audit, results)) and not revising.reason:
        yield "Give the reason for the revision, and sign it", url_for(SIGN.view, _anchor=_REASON)
    elif results and needs_signing_again(audit.config, results):
        text = "Sign again: the figures, names or dates have changed since you signed"
        yield text, url_for(SIGN.view, change=1)


def _step_of_item(key: str) -> Step:
    steps = {"columns.": COLUMNS, "funnel.": TOOL, "auditor.signed_": SIGN}
    return next((steps[start] for start in steps if key.startswith(start)), STATEMENTS)


def check(key: str) -> ResponseReturnValue:
    audit = Audit.open(key, SIGN)
    if request.method == "POST":
        state, file, checked = app_state(), audit.file, request.form.get("checked", "")
        audit.act("issue", checked, lambda: _issue(state, file, checked))
        return redirect(url_for(SIGN.view), 303)
    results = audit.results()
    tasks = list(_tasks(audit, results))
    if results is None:
        return redirect(url_for(SIGN.view), 303)
    words, pages, problem = audit.words_for(results), [], ""
    try:
        pages = summary_pages(audit, results)
    except Error as error:
        problem = str(error)
    fields = [(STATEMENTS, x) for x in statement_fields(audit)]
    fields += ((SIGN, x) for x in _signing_fields(audit, _revising(audit, results)))
    return audit.page(
        "check",
        results=results,
        tasks=tasks,
        problem=problem,
        pages=len(pages),
        answers=[
            (
                one.label,
                _answer(one),
                url_for(step.view, change=1 if step == SIGN else None, _anchor=one.name),
            )
            for step, one in fields
            if one.saved
        ],
        warnings=[
            *audit.file.outside_files(),
            *points_about_language(audit.file, words),
            *points_to_check(results, words, date.today()),
        ],
        left_out=[(one, reason_text(one, words)) for one in results.account.ledger.left_out],
        unused=unused_files(audit.file),
        elsewhere=set_elsewhere(audit.config),
        signed=issued_on(audit.file),
        checked=audit.file.version(),
    )


def _answer(one: Field) -> str:
    if one.kind == "date":
        return day(date.fromisoformat(str(one.saved)))
    if one.kind in ("checkbox", "picture"):
        return "Yes" if one.kind == "checkbox" else "Added"
    return next((x.label for x in one.options if x.value == one.saved), str(one.saved))


def _issue(state: AppState, file: ConfigFile, checked: str) -> None:
    fingerprint = issue(file, checked)
    with state.saving:
        if (now := file.reread()).version() == checked:
            as_final(now, fingerprint).save()
