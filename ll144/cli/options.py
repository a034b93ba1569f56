"""Defines the click options and types that several commands share, so that they match."""

from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from ll144.cli.repeated_options import report_repeats
from ll144.errors import naming_config

Option = Callable[[Callable[..., None]], Callable[..., None]]

# Click does not check the path, since the code that reads the file gives a better error.
PATH = click.Path(path_type=Path, readable=False)

sheet_option = click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
sheets_option = click.option(
    "--sheet",
    metavar="NAME",
    multiple=True,
    help="The sheet of a workbook. Repeat it to read several as one table.",
)
language_option = click.option(
    "--language",
    metavar="CODE",
    help="The documents' language: en, or es for Spanish.  [default: en]",
)
map_option = click.option(
    "--map",
    metavar="FIELD:LABEL=CATEGORY",
    multiple=True,
    help="What a label of sex, race or hispanic means, as in race:B=black. Repeatable.",
)


def name_config(ctx: click.Context, _: click.Parameter, path: Path | None) -> Path | None:
    """The callback of a parameter that is a config: the command's errors then name that file."""
    # The outermost context, which prints an error's questions.
    ctx.find_root().with_resource(naming_config(path))
    return path


def format_option(
    *, csv: bool = True, default: str | None = "table", shown: str = "table"
) -> Option:
    """`--format`, received as `form`. With no default, the config's `format` decides."""
    return click.option(
        "--format",
        "form",
        type=click.Choice(["table", "csv", "json"] if csv else ["table", "json"]),
        default=default,
        help=f"What is printed.  [default: {shown}]",
    )


class ShareType(click.ParamType[float]):
    """A proportion, written as 0.3 or as 30%. `zero` and `one` allow exactly 0 and 1."""

    name = "share"
    _LEAST = Decimal("0.000001")

    def __init__(self, *, zero: bool = False, one: bool = False) -> None:
        self.low, self.high = 0 if zero else self._LEAST, 1 if one else 1 - self._LEAST
        self.bounds = f"{'at least' if zero else 'above'} 0 and {'at most' if one else 'below'} 1"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        text = str(value).strip()
        try:
            number = Decimal(text.removesuffix("%")).scaleb(-2 * text.endswith("%"))
            possible = self.low <= number <= self.high
        except ArithmeticError:
            possible = False
        if not possible:
            self.fail(f"{text!r} is not {self.bounds}. Write it as 0.3 or 30%.", param, ctx)
        return float(number)


class OrderedGroup(click.Group):
    """A group that lists its commands in the order given, and reports their repeated options."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            report_repeats(command, rest, ctx)
        return name, command, rest

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)
