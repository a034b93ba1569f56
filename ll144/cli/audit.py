"""`ll144 audit`."""

import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ll144.cli.options import PATH, format_option, language_option, map_option, sheet_option
from ll144.cli.streams import FAILED, UNSETTLED, emit, expanded, say, say_written, showing_progress

if TYPE_CHECKING:
    from ll144.pipeline.audit import AuditResult
    from ll144.report.words import Words


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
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
@sheet_option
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
@language_option
@click.option(
    "--out",
    metavar="DIR",
    type=PATH,
    help="The folder to write to.  [default: audit-report]",
)
@format_option(default=None)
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
    import ll144

    with showing_progress():
        result = ll144.audit(expanded(files), **flags)
    report(result, out, form, configured=any(file.suffix.lower() == ".toml" for file in files))


def report(
    result: "AuditResult",
    out: Path | None = None,
    form: str | None = None,
    *,
    configured: bool = True,
) -> None:
    """Write the reports, print the result, and exit with the gate's code."""
    from ll144.commands.audit import printout
    from ll144.pipeline.audit import settings_of, words_for
    from ll144.render import terminal
    from ll144.report.warnings import gate_text

    settings, words = settings_of(result).report, words_for(result)
    folder, form = out or settings.out, form or settings.format
    with showing_progress():
        written = result.write(folder)
    for line in printout.printed_account(result, words):
        say(line)
    if form == "table":
        terminal.show(printout.printed_results(result, words), sys.stdout)
    else:
        emit(result.to_csv() if form == "csv" else result.to_json())
    say()
    for line in printout.printed_warnings(result, words):
        say(line)
    if result.valid_until and result.valid_until < date.today():
        say(words("terminal.warning", text=words("terminal.lapsed", date=result.valid_until)))
    say_written(folder, written, words)
    if settings.language.lower() != "en":
        say(words("terminal.translated"))
    if not result.final:
        say(_draft_line(result, words, configured))
    if gate := result.gate:
        say(words("terminal.gate", text=gate_text(gate, result, words)))
        sys.exit({"none_under": 0, "under": FAILED, "unsettled": UNSETTLED}[gate.outcome])


def _draft_line(result: "AuditResult", words: "Words", configured: bool) -> str:
    if not result.missing:
        return words("terminal.draft_complete")
    if not configured:
        return words("terminal.draft_init")
    return words("terminal.draft", count=len(result.missing), keys=", ".join(result.missing))
