"""Parses the flags of `ll144 init`, writes the config and prints what is left to do in it."""

from pathlib import Path

import click
from click.core import ParameterSource

from ll144.cli.options import PATH, sheets_option
from ll144.cli.progress import showing_progress
from ll144.cli.streams import expand_wildcards, say, say_each
from ll144.errors import counted, typed


@click.command()
@click.argument("files", nargs=-1, type=PATH)
@sheets_option
@click.option(
    "--out",
    metavar="FILE",
    type=PATH,
    default="audit.toml",
    show_default=True,
    help="The file to write, or with --request the folder. Nothing is ever overwritten.",
)
@click.option(
    "--request",
    is_flag=True,
    help="Before you have data, write a request for it and a sample sheet to send the client. "
    "Name a config to give it your name, logo and language.",
)
@click.option(
    "--renew",
    type=PATH,
    metavar="OLD.toml",
    help="Start from the last audit's config: keep its mappings and answers, and link its results.",
)
def init(
    files: tuple[Path, ...], sheet: tuple[str, ...], out: Path, request: bool, renew: Path | None
) -> None:
    """Look at an export and write a commented audit.toml.

    Files of different applicants are read as one, with their columns matched. For others, such as
    self-identification or the vendor's scores, a join is proposed. Questions about the data are
    written into the config, where they are answered.

    \b
    Examples:
      ll144 init --request
      ll144 init applicants.csv
      ll144 init applications.xlsx self-id.csv scores.csv
      ll144 init export-2027.csv --renew 2026/audit.toml --out 2027/audit.toml
    """
    if request and renew:
        raise click.UsageError("--renew needs the new data, and --request asks for it. Give one.")
    if request:
        _write_request(files, sheet, out)
        return
    if not files:
        raise click.UsageError(
            "Missing argument 'FILES...'. Name the export, or ask for one with --request."
        )
    from ll144.commands.init import write_config, write_renewal
    from ll144.questions.text import headed

    files = tuple(expand_wildcards(files))
    with showing_progress():
        tasks, questions = (
            write_renewal(files, out, sheet, renew) if renew else write_config(files, out, sheet)
        )
    say(f"Wrote {out}. Open it in a text editor, and:")
    if questions:
        say(f"  - answer {counted(len(questions), 'question')}, marked with the word Question")
    say_each(f"  - {task}" for task in tasks)
    say_each(f"Question: {headed(question)}" for question in questions)
    say(f"Then run: ll144 audit {typed(out)}")


def _write_request(files: tuple[Path, ...], sheet: tuple[str, ...], out: Path) -> None:
    from ll144.commands.init.request import write_request

    if sheet or len(files) > 1 or any(file.suffix.lower() != ".toml" for file in files):
        raise click.UsageError(
            "--request is for before you have data, and takes no file but one config. "
            "Leave out either the data or --request."
        )
    source = click.get_current_context().get_parameter_source("out")
    folder = Path() if source is ParameterSource.DEFAULT else out
    request, sample = write_request(folder, next(iter(files), None))
    say(f"Wrote {request} and {sample}.")
    say("Read the request, change what does not fit this client, and send both.")
    say("When the export arrives, run: ll144 init FILE")
