"""Reads a TOML file, tolerating Windows paths and invisible spaces, and explains its errors."""

import re
import tomllib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from ll144.errors import ConfigError, quoted
from ll144.resources import read_text

_MAX_BYTES = 5_000_000

_TOKEN = re.compile(
    r"""
      \#[^\n]*
    | '''.*?''' | '[^'\n]*'
    | \"\"\"(?P<long>(?:[^\\]|\\.)*?)\"\"\"
    | \"\"\".*  # Never closed. Passed over, so that each later quote is not tried in turn.
    | "(?P<folder>[^"\n]*\\)"(?=[ \t]*(?:\#[^"\n]*)?$)
    | "(?P<short>(?:[^"\\\n]|\\[^\n])*)"
    | "[^\n]*
    | (?P<key>[\w-]+)(?=\s*=)
    | [\w-]+
    | (?P<space>[\xa0\u2009\u202f\u200b\ufeff])
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_ESCAPE = re.compile(r'\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[btnfr"\\]|[ \t]*\n)')


def _keep_backslashes(text: str, path_keys: Collection[str]) -> str:
    r"""Double the backslashes that were meant as such: in "data\new.csv", \n is no line break."""
    key = ""

    def fix(token: re.Match[str]) -> str:
        nonlocal key
        if token["space"]:  # Pasted from a web page or Word, and invisible.
            return " "
        key = token["key"] or key
        body = token["long"] or token["folder"] or token["short"]
        if not body:
            return token[0]
        escapes_only = "\\" not in _ESCAPE.sub("", body)
        is_path = key in path_keys or re.search(r"(?<![^\W_])[A-Za-z]:\\(?![n\"])", body)
        if "\\" not in body.replace("\\\\", "") or (escapes_only and not is_path):
            return token[0]
        quotes = '"""' if token["long"] else '"'
        return quotes + re.sub(r'\\(?!")', r"\\\\", body) + quotes

    return _TOKEN.sub(fix, text)


def unmistakable(text: str) -> str:
    r"""Valid TOML, in a spelling that `read_toml` does not take for a path such as "S:\new"."""

    def respelled(token: re.Match[str]) -> str:
        misread = token[0].startswith('"') and _keep_backslashes(token[0], ()) != token[0]
        return token[0].replace(":", "\\u003A") if misread else token[0]

    return _TOKEN.sub(respelled, text)


def read_toml(path: Path, path_keys: Collection[str] = ()) -> dict[str, Any]:
    """Parse a TOML file. The values of `path_keys` are paths, where a backslash is no escape."""
    return read_strict_toml(path, path_keys)[1]


def read_strict_toml(path: Path, path_keys: Collection[str]) -> tuple[str, dict[str, Any]]:
    """As `read_toml`, with the file's text in a form that any TOML parser reads alike."""
    # Whatever is wrong with the path, `read_text` says.
    with suppress(OSError):
        if path.stat().st_size > _MAX_BYTES:
            raise ConfigError(f"{path}: far too large for a config. Name the audit's .toml file.")
    text = read_text(path).removesuffix("\n") + "\n"
    # The time and memory that tomllib takes grow with the square of a key's parts.
    if re.search(r"(?:\.[ \t]*){100}", _TOKEN.sub("", text)):
        raise ConfigError(f"{path}: has a key with over 100 dots in it. Remove that line.")
    try:
        strict = _keep_backslashes(text, path_keys)
        return strict, tomllib.loads(strict)
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(_explain(path, text, str(error))) from None
    except (RecursionError, ValueError):
        raise ConfigError(
            f"{path}: holds brackets or a number too long to read. Remove that value."
        ) from None


def _explain(path: Path, text: str, cause: str) -> str:
    place = re.search(r" \(at line (\d+), column \d+\)", cause)
    if place is None:
        return f"{path}: {cause}. Look for a quote or bracket that is opened and never closed."
    line = text.split("\n")[int(place[1]) - 1].strip()
    if re.search(r"=\s*\[?\s*[“”‘’]|[“”]\s*\]?$", line):
        fix = 'Retype the curly quotes as straight ones ("), in a plain text editor.'
    elif re.search(r"=\s*\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}", line):
        fix = "That is not a possible date as year-month-day. Write it like 2026-03-02."
    elif "overwrite" in cause or "twice" in cause:
        fix = "That key or table stands in the file twice. Keep one, with every key under it."
    else:
        fix = 'Text goes in straight quotes (name = "Acme"), or in """ for several lines.'
    return f"{path}, line {place[1]}: {cause.replace(place[0], '')}.\n\n  {quoted(line)}\n\n{fix}"
