"""Renders every file of an audit's report, in memory."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ll144.config.model import Config
from ll144.counting import AuditInputs
from ll144.pipeline.appendix_sections import APPENDIX
from ll144.pipeline.trace_file import trace_csv
from ll144.progress import report_progress
from ll144.render import html
from ll144.render.pdf import render
from ll144.render.theme import Theme, theme_of
from ll144.report.appendix import appendix
from ll144.report.csv_files import csv_text, results_csv
from ll144.report.letters import letter, letter_paths
from ll144.report.questions import without_attribution
from ll144.report.summary import summary
from ll144.report.summary.posting import for_vendor
from ll144.report.words import Words, document_words
from ll144.report.workpapers import workpapers
from ll144.results.audit import CommonResults, PublicResult, Results, public_part, with_public_names
from ll144.results.employers import EmployerResult

LEFT_OUT, TRACE = "confidential/left-out.csv", "confidential/rows.csv"
WORD_FILES = ("confidential/summary.docx", "confidential/appendix.docx")


def report_files(results: Results, config: Config, only: str = "") -> dict[str, bytes]:
    """The content of each file, or of `only` one, by its path within the report's folder."""
    words = document_words(config, results.method, results.tool)
    words = for_vendor(without_attribution(words, results.open_questions), results)
    theme = theme_of(config.report)
    if not results.final:
        # An earlier release stored the picture with a draft too.
        results = results.model_copy(update={"signature_png": None})
    stored, results = results, _with_grades(results)
    public = public_part(results)
    front, back = summary(public, words), appendix(results, words, APPENDIX)
    files: dict[str, Callable[[], bytes]] = {
        "public/summary.pdf": lambda: render(front, theme),
        "public/summary.html": lambda: html.render(front, theme).encode(),
        "public/summary-fragment.html": lambda: html.fragment(front, theme).encode(),
        "public/summary.csv": lambda: _csv(public),
        "confidential/appendix.pdf": lambda: render(back, theme),
        "confidential/results.json": lambda: stored.to_json().encode(),
        "confidential/results.csv": lambda: _csv(results),
        "confidential/workpapers.xlsx": lambda: workpapers(results, words, theme),
    }
    for name, employer in letter_paths(results.employers).items():
        own = employer.model_copy(
            update={"measures": with_public_names(employer.measures, results)}
        )
        files[name] = partial(_letter, own, public, words, theme)
    if config.report.bind:
        bound = replace(back, title=front.title, blocks=front.blocks + back.blocks)
        files["confidential/report.pdf"] = lambda: render(bound, theme)
    if config.report.word:
        from ll144.render import docx

        # A signature must not stand under figures that anyone can edit.
        editable = summary(public.model_copy(update={"signature_png": None}), words)
        for name, document in zip(WORD_FILES, (editable, back), strict=True):
            files[name] = partial(docx.render, document, theme)
    return {name: content() for name, content in files.items() if only in ("", name)}


def _letter(employer: EmployerResult, pool: PublicResult, words: Words, theme: Theme) -> bytes:
    report_progress("Writing the letters")
    return render(letter(employer, pool, words), theme)


def _with_grades(results: Results) -> Results:
    """Results that an earlier release stored, with the grades of evidence that they lack."""
    methods = [results.method, *([results.retrieval.results.method] if results.retrieval else [])]
    if all(method.test != "fisher" for method in methods):
        return results
    from ll144.analysis.earlier_tables import with_evidence

    return with_evidence(results, results.method)


def _csv(results: CommonResults) -> bytes:
    return results_csv(results.measures + results.segments).encode()


def row_files(inputs: AuditInputs, config: Config) -> dict[str, bytes]:
    """The files with a line for each row that the config asks for. Results cannot rebuild them."""
    files = {}
    if config.report.list_left_out:
        rows = (row for ledger in inputs.ledgers for row in ledger.lines().iter_rows())
        files[LEFT_OUT] = csv_text(("file", "line", "reason", "detail"), rows).encode()
    if inputs.trace:
        files[TRACE] = trace_csv(inputs.trace, config, document_words(config))
    return files
