"""Parses the flags of `ll144 audit`, runs the audit and prints the result."""

import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ll144.cli.options import PATH, format_option, language_option, map_option, sheets_option
from ll144.cli.progress import showing_progress
from ll144.cli.questions import note_config, say_questions
from ll144.cli.repeated_options import HELD_BACK, AskingCommand
from ll144.cli.streams import (
    FAILED,
    UNSETTLED,
    emit,
    expand_wildcards,
    say,
    say_each,
    say_wrapped,
    say_written,
    screen_width,
    show,
)

if TYPE_CHECKING:
    from ll144.commands.audit import WrittenAudit


@click.command(cls=AskingCommand)
@click.argument("files", nargs=-1, required=True, type=PATH, callback=note_config)
@click.option("--sex", metavar="COL", help="The column of sex. Found by its header if left out.")
@click.option(
    "--race", metavar="COL", multiple=True, help="The column of race/ethnicity, likewise."
)
@click.option("--hispanic", metavar="COL", help="A separate Hispanic or Latino column, likewise.")
@click.option(
    "--id",
    metavar="COL",
    multiple=True,
    help="What identifies an application, likewise. Repeat it for a key of several columns.",
)
@click.option(
    "--selected",
    metavar="COL[=VALUE]",
    multiple=True,
    help="A yes/no column, or a value that means selected. Repeatable.",
)
@click.option(
    "--rejected",
    metavar="VALUE",
    multiple=True,
    help="A value that means not selected. Repeatable.",
)
@click.option(
    "--undecided",
    metavar="VALUE",
    multiple=True,
    help="A value that means neither, such as Withdrawn. Such rows are left out of the rate. "
    "Repeatable.",
)
@click.option(
    "--score", metavar="COL", multiple=True, help="A score, for scoring rates. Repeatable."
)
@click.option("--cutoff", metavar="X", type=float, help="Also selection rates, for score >= X.")
@click.option(
    "--class", "class_", metavar="COL", help="The groups that the tool sorts people into."
)
@click.option(
    "--by", metavar="COL", multiple=True, help="Segments. Repeated, the columns are crossed."
)
@click.option("--count", metavar="COL", help="A row stands for this many people.")
@click.option("--selected-count", metavar="COL", help="Of them, so many were selected.")
@map_option
@click.option(
    "--exclude-small",
    metavar="JUSTIFICATION",
    help="Leave categories under 2% out of the impact ratios, for this reason.",
)
@sheets_option
@click.option(
    "--repeats",
    type=click.Choice(["first", "latest", "best", "keep_all"]),
    help="Which row counts when an application stands more than once.",
)
@click.option(
    "--list-left-out",
    is_flag=True,
    default=None,
    help="Write the line and reason of each row left out to confidential/left-out.csv.",
)
@click.option(
    "--trace",
    is_flag=True,
    default=None,
    help="Write each row's categories and outcome, and whether it counted, to "
    "confidential/rows.csv.",
)
@language_option
@click.option(
    "--out",
    metavar="DIR",
    type=PATH,
    help="The folder to write to.  [default: audit-report]",
)
@format_option(default=None, shown="a short view at a terminal, else table")
@click.option(
    "--final", is_flag=True, default=None, help="Lift the DRAFT stamp. Needs every required item."
)
@click.option(
    "--fail-under",
    metavar="X",
    type=float,
    help="Exit 1 if an impact ratio is under X, or 3 if the data cannot tell.",
)
def audit(files: tuple[Path, ...], out: Path | None, form: str | None, **flags: Any) -> None:
    """Compute the audit and write its reports.

    FILES are applicant exports with the same columns (- is standard input), an audit.toml, or
    both. A flag overrules the same setting in audit.toml. For --sex, --race, --hispanic, --id
    and --count, "none" says that there is no such column.

    \b
    Examples:
      ll144 audit applicants.csv
      ll144 audit export.xlsx --selected "Status=Advanced" --by "Job family"
      ll144 audit audit.toml --final
    """
    from ll144.commands.audit import repeated_flag, run_audit
    from ll144.questions.pasting import beside_flags

    ctx = click.get_current_context()
    # The outermost context, which prints an error's questions.
    ctx.find_root().with_resource(beside_flags(flags))
    asked = [repeated_flag(*one) for one in ctx.meta.get(HELD_BACK, ())]
    with showing_progress():
        written = run_audit(expand_wildcards(files), out, asked, **flags)
    show_audit(written, form)


def show_audit(written: "WrittenAudit", form: str | None = None) -> None:
    """Print an audit, and exit with its gate's code.

    A person at a terminal who asked for no format gets the short form. A pipe or a file never does.
    """
    from ll144.commands.audit import issue_printout, printout, short_printout
    from ll144.report.questions import without_attribution
    from ll144.report.words import terminal_words

    result, report = written.result, written.config.report
    words = without_attribution(terminal_words(written.config), result.open_questions)
    short = sys.stdout.isatty() and not form and "format" not in report.model_fields_set
    short_notes, form = short and sys.stderr.isatty(), form or report.format
    say_notes = say_wrapped if short_notes else say_each
    if short_notes:
        say_notes(short_printout.short_account(result, words, screen_width()))
    else:
        say_notes(printout.printed_account(result, words, each_file=sys.stderr.isatty()))
    if form == "table":
        show((short_printout.short_findings if short else printout.printed_results)(result, words))
    else:
        emit(result.to_csv() if form == "csv" else result.to_json())
    say()
    warnings = short_printout.short_warnings if short_notes else printout.printed_warnings
    say_notes(warnings(result, words, date.today()))
    say_questions(result.open_questions)
    if short_notes:
        say_notes(short_printout.short_written(written, words))
    else:
        say_written(written.folder, written.files, words)
    say_notes(issue_printout.printed_record(written, words))
    say_notes(printout.printed_status(written, words))
    if result.gate:
        sys.exit({"none_under": 0, "under": FAILED, "unsettled": UNSETTLED}[result.gate.outcome])
