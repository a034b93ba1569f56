"""A new register, for an employer to fill in."""

from pathlib import Path

from ll144.errors import OutputError
from ll144.report.output_folder import is_taken, write_new
from ll144.resources import bundled, read_text


def register_template() -> str:
    return read_text(bundled("report_templates") / "tools.toml.in")


def write_register_template(path: Path) -> None:
    if is_taken(path):
        raise OutputError(f"{path}: already exists, so nothing was written. Choose another name.")
    write_new(path, register_template().encode())
