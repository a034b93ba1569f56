"""Parses the flags of `ll144 notice`, asks for any missing facts and writes the notice."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ll144.cli.options import PATH, language_option, name_config
from ll144.cli.streams import can_ask, say, say_each, say_written
from ll144.errors import ConfigError, printable

if TYPE_CHECKING:
    from ll144.config.model import Config
    from ll144.report.words import Words

_AUDIENCES = click.Choice(["candidates", "employees"])


@click.command()
@click.argument("config", required=False, type=PATH, callback=name_config)
@click.option(
    "--audience",
    type=_AUDIENCES,
    help="Job candidates, or employees up for promotion.  [default: candidates]",
)
@click.option("--employer", metavar="NAME", help="The employer or employment agency.")
@click.option("--tool", metavar="NAME", help="The tool.")
@click.option("--positions", metavar="TEXT", help="The positions that it is used for. Optional.")
@click.option(
    "--assesses",
    metavar="TEXT",
    multiple=True,
    help="A qualification or characteristic that it assesses. Repeatable.",
)
@click.option(
    "--accommodation",
    metavar="TEXT",
    help="How to ask for an alternative process or an accommodation.",
)
@click.option("--alternative", metavar="TEXT", help="The alternative on offer, if there is one.")
@click.option(
    "--data-type",
    "data_types",
    metavar="TEXT",
    multiple=True,
    help="A type of data collected for the tool. Repeatable.",
)
@click.option("--data-source", metavar="TEXT", help="Where the data comes from.")
@click.option("--retention", metavar="TEXT", help="The policy on how long the data is kept.")
@click.option("--data-requests", metavar="TEXT", help="Where to send a written request about it.")
@click.option("--audit-url", metavar="URL", help="Where the audit's summary is posted. Optional.")
@click.option("--audit-date", metavar="DATE", help="The latest audit's date, for its expiry.")
@click.option(
    "--posted-on", metavar="DATE", help="The day the notice is given, for the first permitted use."
)
@click.option(
    "--last-use", metavar="DATE", help="The tool's last use, for how long the summary stays posted."
)
@click.option(
    "--closed-on",
    metavar="DATE",
    multiple=True,
    help="A further day that is no business day for you. Repeatable.",
)
@language_option
@click.option(
    "--out",
    metavar="DIR",
    type=PATH,
    help="The folder to write to.  [default: notice]",
)
def notice(config: Path | None, **facts: Any) -> None:
    """Write the notice to candidates or employees.

    The notice comes as HTML and as a Word file, with a one-page posting checklist. It needs no
    data. Its facts come from the flags, then from CONFIG (an audit.toml) if one is named, and
    what is still missing is asked for.

    \b
    Examples:
      ll144 notice
      ll144 notice audit.toml --posted-on 2026-03-09
      ll144 notice audit.toml --audience employees
    """
    from ll144.commands import notice as command
    from ll144.commands.notice.checklist import printed_dates, printed_notes
    from ll144.report.words import terminal_words

    settings = command.with_facts(command.read_settings(config, facts["out"]), facts)
    words = terminal_words(settings)
    if command.missing(settings) and can_ask():
        settings = _interview(settings, words)
    written = command.write_notice(settings, date.today())
    for line in printed_dates(written.dates, words):
        click.echo(printable(line))
    say_each(printed_notes(written.dates, words))
    say_each(words("terminal.warning", text=text) for text in written.warnings)
    say_written(written.files[0].parent, written.files, words)
    if settings.report.language.lower() != "en":
        say(words("terminal.translated"))


def _interview(settings: "Config", words: "Words") -> "Config":
    """Ask for each missing fact and date, and print the answers as TOML for the user to keep."""
    from ll144.commands import notice as command

    names = command.missing(settings)
    names += [name for name in command.DATES if not command.value_of(settings, name)]
    if "audience" not in command.notice_of(settings).model_fields_set:
        names.insert(0, "audience")
    say(words("notice.ask.intro"))
    try:
        for name in names:
            settings = _ask_until_valid(settings, name, words)
    except click.Abort:
        # Click would exit with 1, which here means that a check failed.
        raise KeyboardInterrupt from None
    say(f"\n{words('notice.ask.keep')}\n\n{command.as_toml(settings, names)}")
    return settings


def _ask_until_valid(settings: "Config", name: str, words: "Words") -> "Config":
    from ll144.commands import notice as command

    def ask(key: str) -> str:
        text: str = click.prompt(words(f"notice.ask.{key}"), "", show_default=False, err=True)
        return text.strip()

    while True:
        answer: str | list[str]
        if name == "audience":
            question = words("notice.ask.audience")
            answer = click.prompt(question, "candidates", type=_AUDIENCES, err=True)
        elif (answer := ask(name)) and name in command.LISTS:
            answer = [answer, *iter(lambda: ask("another"), "")]
        try:
            if answer or name in command.DATES:
                return command.with_facts(settings, {name: answer})
        except ConfigError as error:
            say(str(error).splitlines()[-1].partition(": ")[2])
