"""Parses the flags of `ll144 sql` and prints or saves the query."""

from pathlib import Path

import click

from ll144.cli.options import PATH, name_config
from ll144.cli.streams import emit, expand_wildcards, say, say_each


@click.command()
@click.argument("config", type=PATH, callback=name_config)
@click.option(
    "--dialect",
    required=True,
    type=click.Choice(["postgres", "duckdb", "spark", "snowflake", "bigquery"]),
    help="The warehouse's kind of SQL.",
)
@click.option(
    "--table",
    metavar="NAME",
    multiple=True,
    required=True,
    help="The applicants' table or view, as in hr.applications. Repeat it for each join, in order.",
)
@click.option(
    "--column",
    metavar="TABLE=COL",
    multiple=True,
    help="A column that a joined table supplies. Repeatable.",
)
@click.option(
    "--scores",
    type=click.Choice(["median", "distribution", "exact"]),
    help="What leaves of the scores. The last two are for pooling employers.  [default: median]",
)
@click.option(
    "--after",
    metavar="FILE",
    multiple=True,
    type=PATH,
    help="The result of a first pass, whose labels and shared median this query takes. Repeatable.",
)
@click.option(
    "--out",
    metavar="FILE",
    type=PATH,
    help="Write the query to this new file, in UTF-8, and do not print it.",
)
def sql(
    config: Path,
    dialect: str,
    table: tuple[str, ...],
    column: tuple[str, ...],
    scores: str | None,
    after: tuple[Path, ...],
    out: Path | None,
) -> None:
    """Write a query that does the counting inside a warehouse.

    CONFIG is an audit.toml that names the table's columns. The data's owner runs the query and
    saves its result, which holds counts and no IDs. ll144 audit reads that as it reads rows.

    \b
    Examples:
      ll144 sql audit.toml --dialect postgres --table hr.applications --out counts.sql
      ll144 audit counts.csv audit.toml
    """
    from ll144.commands.sql import save_query, warehouse_query

    query = warehouse_query(config, dialect, table, column, scores, expand_wildcards(after))
    if out:
        save_query(query, out)
        say(f"Wrote {out}.")
    else:
        emit(query.text)
    say_each(query.notes)
