"""`ll144 init`: writes a commented `audit.toml` for an export. Start with `write_config`.

`file_matching` says which files are stacked and which joined, `survey` reads them as an audit
would, `config_text` writes down what it found, and `question_comments` adds what it has to ask.
`request` and `sample_sheet` write what a client is sent before there is an export, and `renewal`
and `renewed_files` start from the last audit's config.
"""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from ll144.commands.init.config_text import ConfigWriter
from ll144.commands.init.question_comments import with_questions
from ll144.commands.init.renewal import renew
from ll144.commands.init.survey import survey_files
from ll144.config.model import Config
from ll144.diagnostics.counting import file_counts
from ll144.errors import ConfigError, InputError, OutputError, naming_config
from ll144.formats.source import from_path
from ll144.pipeline.inputs import read_and_count
from ll144.questions.legal import legal_questions
from ll144.report.output_folder import is_taken, write_new
from ll144.results.questions import Question

_BLANKS = "fill in the blanks that only you can, such as the dates and the auditor's statement"


class LeftToDo(NamedTuple):
    """What the user still has to do in a new config."""

    tasks: list[str]
    questions: Sequence[Question]
    """In the order of their numbers in the config."""


def write_config(files: Sequence[Path], out: Path, sheets: Sequence[str] | None) -> LeftToDo:
    """Write the config for `files` to `out`."""
    _check_places(files, out)
    with naming_config(out):
        survey = survey_files(files, tuple(dict.fromkeys(sheets or ())))
    writer = ConfigWriter(survey, out)
    _write(out, with_questions(writer.text(), survey.questions))
    return LeftToDo([*dict.fromkeys(writer.tasks), _BLANKS], survey.questions)


def write_renewal(files: Sequence[Path], out: Path, sheets: Sequence[str], old: Path) -> LeftToDo:
    """Write the config for `files` to `out`, from that of the last audit, at `old`."""
    _check_places(files, out)
    for file in files:
        from_path(file)
    with naming_config(old):
        renewal = renew(old, files, out, sheets)
    with ExitStack() as undo, naming_config(out):
        for path, content in renewal.copies.items():
            if not is_taken(path):
                write_new(path, content)
                undo.callback(path.unlink)
        questions, fault = _asked(renewal.config())
        _write(out, with_questions(renewal.text(), questions))
        undo.pop_all()
    faults = [f"see to this, which stops the audit: {fault}"] * bool(fault)
    return LeftToDo([*renewal.notes, *faults, _BLANKS], questions)


def _asked(config: Config) -> tuple[list[Question], str]:
    """The questions that an audit would ask, and what else would stop it."""
    account, fault = None, ""
    try:
        inputs = read_and_count(config)
        asked, account = inputs.questions + inputs.approvals(config), inputs.account
    except (InputError, ConfigError) as error:
        asked = tuple(one for one in error.questions if one.choices)
        fault = "" if any(one.blocking for one in asked) else str(error)
    asked += legal_questions(config, account, file_counts(config).last_results)
    return [one for one in asked if not one.answer], fault


def _write(out: Path, text: str) -> None:
    write_new(out, text.replace("\n", os.linesep).encode())


def _check_places(files: Sequence[Path], out: Path) -> None:
    if is_taken(out):
        raise OutputError(
            f"{out}: already exists, so nothing was written. "
            "Move it, or name another file with --out."
        )
    if out.suffix.lower() != ".toml":
        raise ConfigError(f"{out}: a config's name ends in .toml. Choose such a name for --out.")
    if Path("-") in files:
        raise ConfigError("A config cannot point to standard input. Save the data as a file first.")
