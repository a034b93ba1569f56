"""`ll144 init`: writes a commented `audit.toml` for an export. Start with `write_config`."""

import os
from collections.abc import Sequence
from pathlib import Path

from ll144.commands.init.config_text import ConfigWriter
from ll144.errors import ConfigError, OutputError
from ll144.report.output_folder import is_taken, write_new


def write_config(files: Sequence[Path], out: Path, sheet: str | None) -> list[str]:
    """Write the config for `files` to `out`, and return what is left for the user to do in it."""
    if is_taken(out):
        raise OutputError(
            f"{out}: already exists, so nothing was written. "
            "Move it, or name another file with --out."
        )
    if out.suffix.lower() != ".toml":
        raise ConfigError(f"{out}: a config's name ends in .toml. Choose such a name for --out.")
    if Path("-") in files:
        raise ConfigError("A config cannot point to standard input. Save the data as a file first.")
    writer = ConfigWriter(files, out, sheet)
    write_new(out, writer.text().replace("\n", os.linesep).encode())
    return [
        *dict.fromkeys(writer.tasks),
        "fill in the blanks that only you can, such as the dates and the auditor's statement",
    ]
