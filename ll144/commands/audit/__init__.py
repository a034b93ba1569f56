"""`ll144 audit`: computes an audit and writes its report."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from ll144.config.flags import Flags
from ll144.config.model import Config
from ll144.pipeline.audit import AuditResult, audit, config_of


@dataclass(frozen=True)
class WrittenAudit:
    """An audit's result, with its config and the report files that were written."""

    result: AuditResult
    config: Config
    folder: Path
    files: tuple[Path, ...]


def run_audit(
    files: Sequence[Path], out: Path | None = None, **flags: Unpack[Flags]
) -> WrittenAudit:
    """Audit `files` (data, a config or both), and write to `out` or the config's folder."""
    result = audit(files, **flags)
    config = config_of(result)
    folder = out or config.report.out
    return WrittenAudit(result, config, folder, tuple(result.write(folder)))
