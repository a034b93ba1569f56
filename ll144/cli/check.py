"""Parses the flags of `ll144 check`, checks a published audit and prints the findings."""

import sys
from datetime import date
from pathlib import Path

import click

from ll144.cli.options import PATH, format_option, sheet_option
from ll144.cli.streams import FAILED, emit, say, show


@click.command()
@click.argument("table", required=False, type=PATH)
@click.option(
    "--audit-date", metavar="DATE", help="The audit's date, to see whether it has lapsed."
)
@sheet_option
@format_option()
@click.option(
    "--template", is_flag=True, help="Write a blank table to TABLE, or print it if none is named."
)
def check(
    table: Path | None, audit_date: str | None, sheet: str | None, form: str, template: bool
) -> None:
    """Check someone else's published audit.

    TABLE is a CSV file or a workbook (- is standard input) with the audit's figures as printed,
    under measure,segment,table,sex,race,applicants,selected,rate,impact_ratio. Exits 1 if a
    figure cannot be reproduced, a required one is absent, or the audit has lapsed.

    \b
    Examples:
      ll144 check --template vendor.csv
      ll144 check vendor.csv --audit-date 2026-03-02
    """
    if table is None and not template:
        raise click.UsageError("Name the file with the audit's tables, or give --template.")
    if template and (audit_date or sheet or form != "table"):
        raise click.UsageError("--template goes with no other option.")

    from ll144.commands import check as command
    from ll144.commands.check.report import check_blocks, check_csv, verdicts
    from ll144.render.blocks import plain
    from ll144.report.words import default_words

    words = default_words()
    if table is None or (template and str(table) == "-"):
        emit(command.template(words))
        return
    if template:
        command.write_template(table, words)
        say(words("check.template.wrote", file=str(table)))
        return
    result = command.check_file(table, sheet=sheet, audit_date=audit_date, today=date.today())
    if form == "table":
        show(check_blocks(result, words))
    else:
        emit(check_csv(result) if form == "csv" else f"{result.model_dump_json(indent=2)}\n")
        for verdict in verdicts(result, words):
            say(plain(verdict))
    if result.failed:
        sys.exit(FAILED)
