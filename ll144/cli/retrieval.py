"""Parses the flags of `ll144 retrieval`, audits the ranking and prints the result."""

from pathlib import Path
from typing import Any

import click

from ll144.cli.options import PATH, Option, format_option, map_option, name_config, sheet_option
from ll144.cli.streams import emit, say, say_each, say_written, show

_AUDIT_FLAGS = ("sex", "race", "hispanic", "map", "sheet")


def _column(name: str, text: str) -> Option:
    return click.option(f"--{name}", metavar="COL", help=text, multiple=name == "race")


def _file(name: str, text: str) -> Option:
    return click.option(f"--{name}", metavar="FILE", type=PATH, help=text)


@click.command()
@click.argument("table", type=PATH, required=False)
@click.option(
    "--depth",
    "depths",
    metavar="K",
    multiple=True,
    type=click.IntRange(min=1),
    help="A cut: the top K of each query count as selected. Repeatable.  [required]",
)
@_column("query", "The query's column. Found by its header if left out.")
@_column("candidate", "The column of people's IDs, likewise.")
@_column("score", "The column of scores, likewise.")
@_column("rank", "The column of ranks, likewise.")
@_column("sex", "The column of sex, likewise.")
@_column("race", "The column of race/ethnicity, likewise.")
@_column("hispanic", "A separate Hispanic or Latino column, likewise.")
@map_option
@_column("qualified", "A yes/no column that marks the qualified pool.")
@click.option(
    "--lower-is-better", is_flag=True, help="The best score is the lowest, as with a distance."
)
@click.option("--cosine", is_flag=True, help="The scores are raw cosine similarities.")
@sheet_option
@_file("pool", "Everyone who could be returned, where TABLE has only the returned lists.")
@_file("embeddings", "The pool's vectors (npy or Parquet), where TABLE is the pool.")
@click.option("--model", metavar="NAME", help="A sentence-transformers model to embed texts with.")
@_file("queries", "The queries: their vectors, or with --model a table of their texts.")
@_column("text", "The pool's column of texts. With --model alone, found by its header.")
@_column("length", "The pool's column of document lengths. Found by its header.")
@_file("index-results", "The lists that the vendor's approximate index returned.")
@_file("twins", "Paired vectors, or with --model the folder of a counterfactual kit.")
@_file("word-embeddings", "Vectors for WEAT and SEAT, where there is no --model.")
@click.option("--list-words", is_flag=True, help="Print the texts to embed for that, and stop.")
@click.option(
    "--threshold",
    "thresholds",
    metavar="NAME=X",
    multiple=True,
    help="A rule of thumb: p_value, wasserstein, anisotropy, drift, target_ratio or twin_variance.",
)
@click.option(
    "--config",
    metavar="FILE",
    type=PATH,
    callback=name_config,
    help="An audit.toml whose method, labels, language and look to use.",
)
@click.option(
    "--out",
    metavar="DIR",
    type=PATH,
    default="retrieval-report",
    show_default=True,
    help="The folder to write to.",
)
@format_option()
def retrieval(
    table: Path | None,
    config: Path | None,
    thresholds: tuple[str, ...],
    list_words: bool,
    out: Path,
    form: str,
    **flags: Any,
) -> None:
    """Audit a ranking or sourcing engine: its top K is a selection.

    TABLE has a row for each query and candidate, with a score or a rank, sex and race/ethnicity.
    With --pool it has only the returned lists. With --embeddings or --model it is the pool.

    \b
    Examples:
      ll144 retrieval scores.csv --depth 50 --depth 200
      ll144 retrieval returned.csv --pool pool.csv --depth 200
      ll144 retrieval pool.csv --embeddings pool.npy --queries queries.npy --depth 200
      ll144 retrieval pool.csv --model all-MiniLM-L6-v2 --queries jobs.csv --twins kit --depth 50
    """
    if not list_words and not (table and flags["depths"]):
        raise click.UsageError("Name a TABLE and a cut, as in: scores.csv --depth 200")

    from ll144.commands import retrieval as command
    from ll144.report.csv_files import results_csv
    from ll144.report.words import terminal_words
    from ll144.retrieval.associations import load_word_lists
    from ll144.retrieval.report.appendix import printed_account, printed_results
    from ll144.retrieval.request import RetrievalRequest, thresholds_from

    settings = command.ranking_config(config, {name: flags.pop(name) for name in _AUDIT_FLAGS})
    if list_words or not table:
        emit("".join(f"{text}\n" for text in load_word_lists(settings.input.categories).texts))
        return
    words = terminal_words(settings)
    request = RetrievalRequest(
        table, config=settings, thresholds=thresholds_from(thresholds), **flags
    )
    results = command.audit_ranking(request)
    written = command.write_ranking(results, settings, out)
    say_each(printed_account(results, words))
    if form == "table":
        show(printed_results(results, words))
    else:
        emit(results_csv(results.measures) if form == "csv" else results.to_json())
    say()
    say_written(out, written, words)
