"""Parses the flags of `ll144 warranty`, tests the warranty and prints the verdict."""

import sys
from pathlib import Path

import click

from ll144.cli.options import PATH, format_option, name_config
from ll144.cli.progress import showing_progress
from ll144.cli.streams import FAILED, UNSETTLED, emit, say, say_each, say_written, show


@click.command()
@click.argument("config", required=False, type=PATH, callback=name_config)
@click.option(
    "--template",
    is_flag=True,
    help="Print commented terms to fill in, or add them to the end of CONFIG.",
)
@click.option(
    "--published",
    metavar="TABLE",
    type=PATH,
    help="Use the vendor's published audit, in the form that ll144 check takes, in place of data.",
)
@click.option("--sheet", metavar="NAME", help="The sheet of that table, in a workbook.")
@click.option(
    "--out",
    metavar="DIR",
    type=PATH,
    help="Write the verdict page for the vendor there and, on a breach, a draft notice.",
)
@format_option(csv=False)
def warranty(
    config: Path | None,
    template: bool,
    published: Path | None,
    sheet: str | None,
    out: Path | None,
    form: str,
) -> None:
    """Say whether the vendor's warranty is met.

    CONFIG is an audit.toml with the contract's terms under [warranty]. The exit code is 0 if the
    warranty is met, 1 if it is breached, and 3 if it cannot be tested or the verdict is only
    indicative.

    \b
    Examples:
      ll144 warranty --template audit.toml
      ll144 warranty audit.toml --out to-vendor
      ll144 warranty --published vendor-audit.csv
    """
    if template and (published or sheet or out or form != "table"):
        raise click.UsageError("--template goes with no other option.")
    if sheet and not published:
        raise click.UsageError("--sheet goes with --published.")
    if not (config or template or published):
        raise click.UsageError("Name an audit.toml, or give --published TABLE or --template.")

    from ll144.commands import warranty as command
    from ll144.warranty.report.verdict_sentences import verdict_paragraph

    if template:
        return (
            say(command.append_terms_template(config)) if config else emit(command.terms_template())
        )
    with showing_progress():
        checked = command.check_warranty(config, published, sheet)
    result, words = checked.result, checked.words
    written = command.write_vendor_documents(checked, out) if out else []
    say_each(checked.notes)
    say()
    if form == "table":
        show(command.printed_verdict(result, words))
    else:
        emit(result.to_json())
        say(words("warranty.terminal.verdict", text=verdict_paragraph(result, words)))
    if out:
        say_written(out, written, words)
    codes = {"met": 0, "breached": FAILED, "not_testable": UNSETTLED}
    sys.exit(UNSETTLED if result.indicative else codes[result.outcome])
