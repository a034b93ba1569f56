"""The Verdict page: the warranty's outcome, trend and deadlines, and its documents."""

from datetime import date

from flask import abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ll144.app.audit.current import Audit
from ll144.app.audit.downloads import sent
from ll144.app.audit.files import add_files
from ll144.app.audit.results import ready_results
from ll144.app.audit.steps import TERMS, VERDICT
from ll144.app.blocks import shown
from ll144.commands.passed_deadlines import passed_deadlines
from ll144.commands.workspace.data_files import unused_files
from ll144.commands.workspace.warranty import document_names, points_to_check, warranty_file
from ll144.render.blocks import Note, Paragraph
from ll144.results.audit import Results
from ll144.results.warranty import WarrantyResult
from ll144.warranty.report.breach_notice import deadlines_note, deadlines_text
from ll144.warranty.report.verdict_page import detail_blocks, outcome_blocks


def verdict(key: str) -> ResponseReturnValue:
    audit = Audit.open(key, VERDICT)
    if request.method == "POST":
        add_files(audit)
        return redirect(url_for(VERDICT.view), 303)
    results, result = _ready(audit)
    words, due = audit.words_for(results), result.deadlines
    deadlines = due and (
        Paragraph(deadlines_text(result, due, words)),
        Note(deadlines_note(result, due, words)),
    )
    return audit.page(
        "verdict",
        result=result,
        outcome=shown(outcome_blocks(result, words), "Verdict"),
        details=shown(detail_blocks(result, words), "The figures"),
        deadlines=deadlines and shown(deadlines, "Deadlines"),
        passed=passed_deadlines(result, words, date.today()),
        questions=len(results.open_questions),
        unused=unused_files(audit.file),
        warnings=audit.file.outside_files() + points_to_check(results, result, words),
        documents=document_names(audit.file, results),
    )


def document(key: str, name: str) -> ResponseReturnValue:
    audit = Audit.open(key, VERDICT)
    (results, result), file = _ready(audit), audit.file
    if name not in document_names(file, results):
        return redirect(url_for(VERDICT.view), 303)
    content = audit.computed(name, file.version(), lambda: warranty_file(file, result, name))
    return sent(audit, name, content)


def _ready(audit: Audit) -> tuple[Results, WarrantyResult]:
    """Nobody is given a verdict on terms that are only the defaults."""
    terms = audit.config.warranty
    if terms is None or (audit.is_vendor_check and "floor" not in terms.model_fields_set):
        abort(redirect(url_for(TERMS.view, first=1), 303))
    results = ready_results(audit)
    return results, results.warranty or abort(404)
