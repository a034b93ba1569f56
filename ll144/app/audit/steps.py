"""The steps of an audit, and how each of them stands."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ll144.app.forms import day
from ll144.app.state import app_state
from ll144.commands.workspace.audits import is_vendor_check, issued_on, statements_given
from ll144.commands.workspace.config_file import ConfigFile
from ll144.config.model import Config
from ll144.config.warranty import Warranty
from ll144.errors import Error, counted
from ll144.results.questions import Question

if TYPE_CHECKING:
    from ll144.commands.workspace.review import Review
    from ll144.results.audit import Results


class Step(NamedTuple):
    title: str
    view: str


class Status(NamedTuple):
    text: str = ""
    tone: str = ""
    """ "todo" where the user has to act, and "done" for an issued report."""


FILES = Step("Files", "audit.files.files")
COLUMNS = Step("Columns", "audit.columns.columns")
QUESTIONS = Step("Questions", "audit.questions.questions")
TOOL = Step("What the tool does", "audit.tool.tool")
SCOPE = Step("Who is counted", "audit.scope.scope")
RESULTS = Step("Results", "audit.results.results")
STATEMENTS = Step("Statements", "audit.statements.statements")
SIGN = Step("Sign and issue", "audit.issuing.sign")
STEPS = (FILES, COLUMNS, QUESTIONS, TOOL, SCOPE, RESULTS, STATEMENTS, SIGN)
CONTRACT = Step("Contract", "audit.contract.contract")
TERMS = Step("Terms", "audit.terms.terms")
VERDICT = Step("Verdict", "audit.verdict.verdict")
BUYER_STEPS = (CONTRACT, TERMS, FILES, COLUMNS, QUESTIONS, TOOL, SCOPE, VERDICT)

ASKED_FIRST = ("differing_columns", "whose_files", "coinciding_ids")
"""How several files fit together, without which their merged columns make no sense."""
_ABOUT_COLUMNS = (
    *ASKED_FIRST,
    *("which_", "unused_", "other_", "no_demographics", "no_output", "whose_decision"),
    *("inferred", "estimated", "partly_inferred", "count_column", "rows_are_groups"),
    *("hispanic_by_values", "renamed_column"),
)


def steps_of(config: Config) -> tuple[Step, ...]:
    return BUYER_STEPS if is_vendor_check(config) else STEPS


def step_of_question(question: Question) -> Step:
    if question.kind == "which_sheet":
        return FILES
    return COLUMNS if question.kind.startswith(_ABOUT_COLUMNS) else QUESTIONS


def step_of_problem(message: str) -> Step:
    """The page that a message names last, as its fix. If none, it is a fault in a file."""
    places = {
        step: max(message.rfind(f"he {step.title} page"), message.rfind(f"“{step.title}” page"))
        for step in (*STEPS, CONTRACT, TERMS)
    }
    return max(places, key=places.__getitem__)


def statuses(
    file: ConfigFile, review: "Review | None", results: "Results | None", issued: bool | None
) -> dict[Step, Status]:
    """`review` and `results` are None until they are known. So is whether those were `issued`."""
    config = file.config
    given = statements_given(config, len(results.account.employers) if results else 0)
    made = sum(given.values())
    found = {
        FILES: _files(file, review),
        SCOPE: Status(_scope(config)),
        STATEMENTS: Status(f"{made} of {len(given)}", "todo" * (made < len(given))),
        SIGN: _sign(file, review, results, issued),
    }
    if config.warranty:
        found |= {CONTRACT: _contract(config.warranty), TERMS: _terms(config.warranty)}
    if review:
        found |= _from_review(review, results)
        found[VERDICT] = _verdict(results) if results else Status(found[RESULTS].text)
        for step in map(step_of_problem, review.problems):
            found[step] = Status("Needs a fix", "todo")
    return {step: found.get(step, Status()) for step in steps_of(config)}


def _files(file: ConfigFile, review: "Review | None") -> Status:
    from ll144.commands.workspace.data_files import unused_files, used_files

    if unused := unused_files(file):
        return Status(f"{len(unused)} not used yet", "todo")
    if not (used := used_files(file.config)):
        return Status("None yet", "todo") if file.config.retrieval is None else Status("A ranking")
    if review and FILES in map(step_of_question, review.open_questions):
        return Status("Choose the sheets", "todo")
    rows = (
        [counted(review.inputs.account.ledger.rows_read, "row")] if review and review.inputs else []
    )
    return Status(", ".join([counted(len(used), "file"), *rows]))


def _from_review(review: "Review", results: "Results | None") -> dict[Step, Status]:
    steps = list(map(step_of_question, review.open_questions))
    columns, read = steps.count(COLUMNS), review.inputs
    found = {
        COLUMNS: Status(f"{columns} to choose", "todo")
        if columns
        else Status("Done" * bool(review.plan)),
        QUESTIONS: _questions(steps, review),
        RESULTS: Status("" if read else "Waiting for answers" if steps else "Waiting for a fix"),
    }
    if read:
        names = {"selection": "selects", "cutoff": "selects", "scoring": "scores"}
        names |= {"class": "classes", "stage": "stages", "top": "ranks"}
        kinds = (names.get(part.measure.kind) for part in read.tally.slices)
        found[TOOL] = Status(", ".join(dict.fromkeys(filter(None, kinds))).capitalize())
    if results and results.record:
        count = len(results.record.findings)
        found[RESULTS] = Status(counted(count, "finding") if count else "No firm finding")
        if not count and any(one.code == "employer_gaps" for one in results.notices):
            found[RESULTS] = Status("A gap at a client")
    return found


def _questions(steps: list[Step], review: "Review") -> Status:
    """`steps` has the page of each open question. Those pages are marked as to do themselves."""
    if own := steps.count(QUESTIONS):
        return Status(f"{own} to answer", "todo")
    elsewhere = (f"{steps.count(step)} open under {step.title}" for step in dict.fromkeys(steps))
    return Status(", ".join(elsewhere) or ("Waiting for a fix" if review.problems else "None open"))


def _contract(terms: Warranty) -> Status:
    answers = [answer != "unknown" for _, answer in terms.contract]
    return Status(f"{sum(answers)} of {len(answers)} points" if any(answers) else "Not reviewed")


def _terms(terms: Warranty) -> Status:
    if "floor" not in terms.model_fields_set:
        return Status("Not confirmed yet", "todo")
    return Status(f"Floor of {terms.floor:.15g}" + f", each {terms.period}" * bool(terms.period))


def _verdict(results: "Results") -> Status:
    from ll144.report.words import default_words
    from ll144.warranty.report.verdict_sentences import outcome_title

    if (result := results.warranty) is None:
        return Status()
    if results.open_questions:
        return Status("Waiting for answers")
    return Status(outcome_title(result, default_words()), "todo" * bool(result.deadlines))


def _scope(config: Config) -> str:
    scope = config.scope
    limits = [
        "a period" * scope.dated,
        counted(len(scope.filters), "filter") * bool(scope.filters),
        "a sample" * (scope.every_nth > 1),
    ]
    return ", ".join(filter(None, limits)).capitalize() or "Everyone"


def _sign(
    file: ConfigFile, review: "Review | None", results: "Results | None", issued: bool | None
) -> Status:
    if signed := issued_on(file):
        if issued is False or (review and not review.inputs):
            return Status("Changed since it was issued", "todo")
        return Status(f"Issued {day(signed)}", "done")
    if not results or results.open_questions:
        return Status("Not yet")
    unsigned = [key for key in results.missing if key.startswith("auditor.signed_")]
    if len(results.missing) > len(unsigned):
        return Status("Not yet")
    from ll144.pipeline.signing import needs_signing_again

    if needs_signing_again(file.config, results):
        return Status("Changed since it was signed", "todo")
    return Status("Ready to sign" if unsigned else "Ready to issue", "todo")


def audit_state(folder: Path) -> Status:
    """How an audit stands, by what is known of it without reading its data."""
    state = app_state()
    try:
        file = ConfigFile.read(state.workspace, folder)
    except Error:
        return Status("Its settings cannot be read", "todo")
    if state.worker.latest((folder, "review")):
        from ll144.app.audit.current import Audit

        known = Audit(file).known_statuses()
    elif is_vendor_check(file.config):
        known = statuses(file, None, None, None)
    else:
        known = {SIGN: _sign(file, None, None, None)}
    if is_vendor_check(file.config):
        return _vendor_check_state(file.config, known)
    if known[SIGN].tone:
        return known[SIGN]
    if not file.config.input.files and file.config.retrieval is None:
        return Status("No files yet", "todo")
    for step in (FILES, COLUMNS, QUESTIONS, TOOL, SCOPE):
        if known.get(step, Status()).tone:
            return Status(f"{step.title}: {known[step].text.lower()}", "todo")
    given = statements_given(file.config)
    return Status(f"Draft, with {sum(given.values())} of {len(given)} statements")


def _vendor_check_state(config: Config, known: dict[Step, Status]) -> Status:
    if known[TERMS].tone and not config.input.files:
        return Status(f"Contract: {known[CONTRACT].text.lower()}")
    for step in BUYER_STEPS[:-1]:
        if known[step].tone:
            return Status(f"{step.title}: {known[step].text.lower()}", "todo")
    return known[VERDICT] if known[VERDICT].text else Status("Open it for the verdict")
