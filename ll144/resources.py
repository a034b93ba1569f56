"""Finds and reads the data files that ship with ll144, and applies a user's overrides."""

import codecs
import tomllib
from collections.abc import Mapping
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

from ll144.errors import ConfigError, advice, quoted, set_outside

_PACKAGE = Path(__file__).resolve().parent


def bundled(folder: str) -> Path:
    """The path of a data folder: inside the package when installed, beside it in a checkout."""
    installed = _PACKAGE / folder
    return installed if installed.is_dir() else _PACKAGE.parent / folder


def read_text(path: Path) -> str:
    """Read a small text file, in any encoding and line endings that Notepad saves."""
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise ConfigError(
            f"{path}: cannot be read ({error.strerror}). Check the name and the folder."
        ) from None
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = raw.decode("utf-16", errors="replace")
    else:
        try:
            text = raw.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = raw.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def load(
    folder: str, name: str, override: Path | None = None, renamed: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """The bundled TOML file `name`, overridden by the file of that name in the folder `override`.

    `renamed` gives the present name of each table that the user's file may have by an older one.
    """
    content = deepcopy(_bundled_toml(folder, name))
    if override is not None and (path := override / name).is_file():
        changes = parse_toml(path)
        for old, new in (renamed or {}).items():
            if old in changes and new in changes:
                raise ConfigError(
                    f"{path}: "
                    + advice(
                        terminal=f"has both [{old}] and [{new}]. Put them together.",
                        app=f"has both {quoted(old)} and {quoted(new)}, which are one section. "
                        f"{set_outside('That file')}",
                    )
                )
            if old in changes:
                changes[new] = changes.pop(old)
        _overlay(content, changes, path)
    return content


@cache
def _bundled_toml(folder: str, name: str) -> dict[str, Any]:
    return parse_toml(bundled(folder) / name)


def parse_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise ConfigError(
            f"{path}: "
            + advice(
                terminal=f"not valid TOML: {error}. Fix that line.",
                app=f"cannot be read: {error}. {set_outside('That file')}",
            )
        ) from None


def _overlay(base: dict[str, Any], changes: dict[str, Any], path: Path) -> None:
    """Tables merge, lists grow, and other values are replaced."""
    for key, value in changes.items():
        current = base.get(key)
        if isinstance(current, dict | list | str) and type(value) is not type(current):
            raise ConfigError(
                f"{path}: {key} has another form than in the bundled {path.name}. "
                + advice(terminal="Write it as it stands there.", app=set_outside("That file"))
            )
        if isinstance(current, dict):
            _overlay(current, value, path)
        elif isinstance(current, list):
            current.extend(value)
        else:
            base[key] = value
