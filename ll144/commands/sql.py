"""`ll144 sql`: writes a query that counts inside a warehouse, and says what data it exports."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ll144 import __version__
from ll144.config.loading import read_config
from ll144.config.model import Config
from ll144.config.outside_paths import DATA
from ll144.errors import ConfigError, InputError, OutputError, counted, listed, quoted
from ll144.intake.source_opening import open_sources
from ll144.report.output_folder import is_taken, write_new
from ll144.report.words import Words, terminal_words
from ll144.warehouse import is_counts_file
from ll144.warehouse.bins import STEPS
from ll144.warehouse.layout import QueryLayout, columns_by_table, make_layout
from ll144.warehouse.medians import shared_middles
from ll144.warehouse.query import QueryRequest, write_query
from ll144.warehouse.query.values import SHOWN_VALUES
from ll144.warehouse.result import checked_labels, open_counts
from ll144.warehouse.result.bins import shared_extent
from ll144.warehouse.result.labels import read_labels

_PART = r'"(?:[^"]|"")+"|`[^`]+`|[^."`][^.]*'
_UNTESTED_DIALECTS = ("snowflake", "bigquery")
"""The dialects whose queries have not been run on a real warehouse."""


@dataclass(frozen=True)
class WarehouseQuery:
    text: str
    notes: tuple[str, ...]
    """Notes for the user, to show apart from the query."""


def warehouse_query(
    config: Config | Path,
    dialect: str,
    tables: Sequence[str],
    columns: Sequence[str] = (),
    scores: str | None = None,
    after: Sequence[Path] = (),
) -> WarehouseQuery:
    """Write the query for `config`. The other arguments are the flags of `ll144 sql`."""
    config = read_config(config, DATA) if isinstance(config, Path) else config
    layout = make_layout(
        config, columns_by_table(config, _assigned_columns(config, tables, columns))
    )
    if scores and not layout.plan.scores:
        raise ConfigError("--scores needs a score. Name one under [[scores]], or leave it out.")
    request = QueryRequest(dialect, [_name_parts(table) for table in tables], scores or "median")
    if after:
        request = _second_pass(request, layout, after, chosen=bool(scores))
    words = terminal_words(config)
    notes = ["exact"] * (request.scores == "exact") + ["never_run"] * (
        dialect in _UNTESTED_DIALECTS
    )
    if not (config.columns.person or layout.plan.count):
        notes.append("person_found" if layout.plan.person else "no_person")
    following = "next_pass" if request.scores == "distribution" else "next"
    return WarehouseQuery(
        f"{_comment(layout, request, words)}\n{write_query(layout, request)};\n",
        tuple(
            words(f"sql.notes.{note}", column=layout.plan.person) for note in (*notes, following)
        ),
    )


def save_query(query: WarehouseQuery, out: Path) -> None:
    if is_taken(out):
        raise OutputError(
            f"{out}: already exists, so nothing was written. Remove it, or name another file "
            "with --out."
        )
    write_new(out, query.text.encode())


def _name_parts(table: str) -> list[str]:
    """Split catalog.schema.table into its parts. A part with a dot in it is quoted."""
    parts = []
    for part in (found := re.findall(_PART, table)):
        if part[0] == "`":
            parts += part[1:-1].split(".")
        else:
            parts.append(part[1:-1].replace('""', '"') if part[0] == '"' else part)
    if ".".join(found) != table or not all(parts) or not 1 <= len(parts) <= 3:
        raise ConfigError(
            f"--table {quoted(table)} is not a table's name. Write TABLE, SCHEMA.TABLE or "
            "CATALOG.SCHEMA.TABLE, with double quotes around a part that has a dot in it."
        )
    return parts


def _assigned_columns(
    config: Config, tables: Sequence[str], columns: Sequence[str]
) -> dict[int, list[str]]:
    """The columns that `--column` assigns to each table, by the table's index."""
    if len(tables) != len(config.joins) + 1:
        raise ConfigError(
            f"The config has {counted(len(config.joins), 'join')}, so it needs "
            f"{counted(len(config.joins) + 1, 'table')}, and --table names {len(tables)}. Name the "
            "applicants' table, and then one for each join. For several tables of applicants, "
            "name a view of them all, or write a query for each."
        )
    assigned = defaultdict(list)
    for pair in columns:
        owners = [at for at, table in enumerate(tables) if pair.startswith(f"{table}=")]
        if not owners:
            raise ConfigError(
                f"--column {quoted(pair)} starts with none of the tables {listed(tables)}. "
                "Write TABLE=COLUMN, with the table as it stands after --table."
            )
        assigned[owners[-1]].append(pair.removeprefix(f"{tables[owners[-1]]}="))
    for at, table in enumerate(tables):
        if at and not assigned[at]:
            raise ConfigError(
                f"Nothing says which columns stand in {quoted(table)}. Name each that the audit "
                f"reads from it, as in --column {quoted(f'{table}=Gender')}."
            )
    return assigned


def _second_pass(
    request: QueryRequest, layout: QueryLayout, after: Sequence[Path], chosen: bool
) -> QueryRequest:
    """`request` with the labels, and any shared median, from the first queries' results."""
    config = layout.config
    files = config.input.model_copy(update={"files": tuple(after)})
    sources = open_sources(config.model_copy(update={"input": files, "joins": ()}))
    if not is_counts_file(sources):
        raise InputError(f"{sources[0].name}: --after takes the result of a query from ll144 sql.")
    first, counts, context = open_counts(config, sources[0])
    if list(map(set, first.table_columns)) != list(map(set, layout.table_columns)):
        raise ConfigError(f"{counts.name}: its query had other --column flags. Give the same ones.")
    if chosen or not layout.plan.scores or (len(after) == 1 and counts.modes() == {"median"}):
        return replace(request, known=read_labels(layout, counts, context))
    if counts.modes() != {"distribution"}:
        raise InputError(
            f"{counts.name}: a shared median needs a result of --scores distribution from each "
            "employer. To take only the labels from these, give --scores as well."
        )
    known = checked_labels(layout, counts, context)
    shared = shared_middles(layout, counts, known)
    extents = {fact.number: shared_extent(counts, fact) for fact in layout.of("score")}
    return replace(request, scores="shared", known=known, shared=shared, extents=extents)


def _comment(layout: QueryLayout, request: QueryRequest, words: Words) -> str:
    """The query's opening comment. It holds only our own wording, and nothing from the config."""
    scored = bool(layout.plan.scores)
    exported = {
        "counts": True,
        "reasons": layout.config.diagnostics.reasons,
        "histories": layout.plan.person,
        "ledger": True,
        "dates": layout.plan.date,
        "median": scored and request.scores != "exact",
        "bins": scored and request.scores in ("median", "shared"),
        "distribution": request.scores == "distribution",
        "exact": request.scores == "exact",
        "filters": layout.config.scope.filters,
        "part_filters": any(one.match == "part" for one in layout.config.scope.filters),
        "placeholders": layout.key and layout.config.input.repeats != "keep_all",
        "unreadable": layout.of("date", "score", "count", "band") or layout.config.joins,
    }
    points = [
        "- " + words(f"sql.leaves.{key}", bins=STEPS, values=SHOWN_VALUES)
        for key, applies in exported.items()
        if applies
    ]
    opening = words("sql.opening", version=__version__, dialect=request.dialect)
    lines = [
        line
        for text in (opening, "", words("sql.leaves.title"), *points, "", words("sql.closing"))
        for line in textwrap.wrap(text, 96, subsequent_indent="  " * (text in points)) or [""]
    ]
    return "\n".join(f"-- {line}".rstrip() for line in lines)
