"""`ll144 audit`: computes an audit and writes its report."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from ll144.config.flags import Flags
from ll144.config.model import Config
from ll144.errors import Error, listed, quoted
from ll144.pipeline.arguments import split_arguments
from ll144.pipeline.audit import AuditResult, audit_asking, config_of, files_for, report_folder
from ll144.questions import choice, question
from ll144.report.issued import FinalReport, write_report
from ll144.results.questions import Question

REPEATED_FLAG = "repeated_flag"


@dataclass(frozen=True)
class WrittenAudit:
    """An audit's result, with its config and the report files that were written."""

    result: AuditResult
    config: Config
    folder: Path
    files: tuple[Path, ...]
    kept: FinalReport | None = None
    """The copy of the final report that they replaced."""


def repeated_flag(flag: str, used: str, dropped: Sequence[str]) -> Question:
    """The question about a flag that takes one value and was given several."""
    choices = [
        choice(key, flags=f"{flag} {quoted(value, len(value))}")
        for key, values in (("last", [used]), ("earlier", dropped))
        for value in values
    ]
    return question(
        REPEATED_FLAG, "ll144 audit", flag, choices, used=quoted(used), dropped=listed(dropped)
    )


def run_audit(
    files: Sequence[Path],
    out: Path | None = None,
    asked: Sequence[Question] = (),
    **flags: Unpack[Flags],
) -> WrittenAudit:
    """Audit `files` (data, a config or both), and write to `out` or the config's folder."""
    try:
        result = audit_asking(split_arguments(files, **flags), asked)
    except Error as error:
        # The value that was dropped may be the cause.
        error.questions += tuple(asked)
        raise
    config = config_of(result)
    folder = report_folder(result, out)
    result, content = files_for(result, folder)
    paths, kept = write_report(folder, content)
    return WrittenAudit(result, config, folder, tuple(paths), kept)
