"""The `ll144` command line: a module for each subcommand, which calls `ll144.commands`.

Start with `main` below, which lists the subcommands. `streams.py` does the printing.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from ll144 import __version__
from ll144.cli.app import app
from ll144.cli.audit import audit
from ll144.cli.check import check
from ll144.cli.counterfactual import counterfactual
from ll144.cli.demo import demo
from ll144.cli.init import init
from ll144.cli.notice import notice
from ll144.cli.options import OrderedGroup
from ll144.cli.post import post
from ll144.cli.power import power
from ll144.cli.questions import say_questions
from ll144.cli.retrieval import retrieval
from ll144.cli.simulate import simulate
from ll144.cli.sql import sql
from ll144.cli.streams import (
    BAD_INPUT,
    INTERRUPTED,
    replace_unencodable_characters,
    say,
    saying_notes,
)
from ll144.cli.verify import verify
from ll144.cli.warranty import warranty
from ll144.errors import Error
from ll144.notes import collecting_warnings
from ll144.progress import show_bars


@contextmanager
def _saying_warnings() -> Iterator[None]:
    """Print the warnings about a command's files last, unless an error kept it from writing any."""
    with collecting_warnings() as warnings:
        try:
            yield
        except (Error, KeyboardInterrupt):
            warnings.clear()
            raise
        finally:
            for text in warnings:
                say(f"Warning: {text}")


class _Commands(OrderedGroup):
    """The top-level group. It turns errors and Ctrl+C into messages and exit codes."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        replace_unencodable_characters()
        # Click would expand ~, %NAME% and wildcards on Windows, in labels as well as in paths.
        return super().main(*args, windows_expand_args=False, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        show_bars.set(sys.stderr.isatty())
        try:
            with saying_notes(), _saying_warnings():
                return super().invoke(ctx)
        except Error as error:
            say(f"Error: {error}")
            if error.questions:
                say_questions(error.questions, str(error))
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            # Click's own code for this is 1, which here means that a gate failed.
            say("Stopped. Any earlier report is as it was.")
            ctx.exit(INTERRUPTED)


@click.group(
    cls=_Commands,
    commands=[
        app,
        demo,
        init,
        audit,
        post,
        notice,
        warranty,
        power,
        counterfactual,
        simulate,
        retrieval,
        verify,
        check,
        sql,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="ll144")
def main() -> None:
    """The bias audit that New York City's Local Law 144 requires of automated hiring tools.

    \b
    Examples:
      ll144 app
      ll144 demo
      ll144 audit applicants.csv

    \b
    Exit codes:
      0  done, whatever was found
      1  a gate or check that you asked for failed
      2  bad input or usage, or the output cannot be written
      3  the data cannot settle the gate
    """
