"""Prints results to standard output, and notes and errors to standard error.

It also holds the exit codes, and expands wildcards in file names.
"""

import codecs
import io
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ll144.errors import printable
from ll144.notes import note_listener

if TYPE_CHECKING:
    from ll144.render.blocks import Block
    from ll144.report.words import Words

FAILED, BAD_INPUT, UNSETTLED, INTERRUPTED = 1, 2, 3, 130

_NARROWEST, _WIDEST = 40, 100
_INDENT_OF_PASTED = 6
_PLAIN = str.maketrans(
    {"−": "-", "–": "-", "—": "-", "“": '"', "”": '"', "’": "'", "·": "-", "…": "...", "≥": ">="}
)


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = unicodedata.normalize("NFKD", error.object[error.start : error.end].translate(_PLAIN))
    kept = (char if char.isascii() else "?" for char in text if not unicodedata.combining(char))
    return "".join(kept), error.end


def replace_unencodable_characters() -> None:
    """On a console such as Windows-1252, print the nearest character rather than fail."""
    codecs.register_error("ll144", _nearest_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="ll144")


def say(text: str = "") -> None:
    """Print a line to standard error."""
    click.echo(printable(text), err=True)


@contextmanager
def saying_notes() -> Iterator[None]:
    """Print the jobs' notes as they come, each once."""
    said: set[str] = set()

    def say_once(text: str) -> None:
        if text not in said:
            said.add(text)
            # On a terminal, over any line of progress.
            click.echo("\r" * sys.stderr.isatty() + f"Note: {text}", err=True)

    token = note_listener.set(say_once)
    try:
        yield
    finally:
        note_listener.reset(token)


def say_each(lines: Iterable[str]) -> None:
    for line in lines:
        say(line)


def screen_width() -> int:
    """The length of a line of prose on the terminal."""
    return max(_NARROWEST, min(shutil.get_terminal_size().columns, _WIDEST))


def say_wrapped(lines: Iterable[str]) -> None:
    """As `say_each`, but on a terminal wrapped at words. A line to paste is never broken."""
    for line in lines:
        indent = len(line) - len(line.lstrip(" "))
        if sys.stderr.isatty() and indent < _INDENT_OF_PASTED:
            line = textwrap.fill(
                printable(line),
                screen_width(),
                subsequent_indent=" " * (indent + 2),
                break_long_words=False,
                break_on_hyphens=False,
            )
        say(line)


def show(blocks: Iterable["Block"], *, narrow: bool = False) -> None:
    """Draw a result's headings, sentences and tables on standard output."""
    from ll144.render import terminal

    terminal.show(blocks, sys.stdout, narrow=narrow)


def say_written(folder: Path, files: Iterable[Path], words: "Words") -> None:
    """List the files that were written, on standard error."""
    say(words("terminal.wrote", folder=str(folder)))
    for path in files:
        say(f"  {path.relative_to(folder)}")


def emit(text: str) -> None:
    """Write text for another program to standard output, as UTF-8 unless that is a terminal."""
    click.echo(text if sys.stdout.isatty() else text.encode(), nl=False)


def expand_wildcards(files: Iterable[Path]) -> list[Path]:
    """Expand wildcards such as *.csv, for shells that do not, as on Windows."""
    return [
        match
        for file in files
        for match in ("*" in file.name and sorted(file.parent.glob(file.name))) or [file]
    ]


def can_ask() -> bool:
    """Whether someone is at a terminal to answer a question."""
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())
