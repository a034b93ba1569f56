"""Interprets labels for the query and its result, with the same code that intake uses on rows."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import polars as pl

from ll144 import eeo1
from ll144.errors import InputError
from ll144.intake.bad_values import NO_VALUE
from ll144.intake.fields import ReadContext, value_key
from ll144.intake.outcomes import OUTCOME
from ll144.labels import Vocabulary
from ll144.warehouse.layout import Fact, QueryLayout
from ll144.warehouse.synthetic_source import SyntheticSource, synthetic_source

Labels = tuple[str, ...]
"""A label for each column of a fact."""
Meaning = int | str | None
"""A label's value. It sorts as the fact does among repeats, where the highest is kept."""
Meanings = Mapping[int, Mapping[Labels, Meaning]]
"""Each label's value, by the number of the fact."""

_YES_OR_NO = ("yes", "no", "y", "n", "true", "false", "t", "f", "1", "0")
_DECISIONS = ("selected", "not selected", "rejected", "pass", "passed", "fail", "failed", "hired")
_DECLINED = ("unknown", "declined", "decline to state", "prefer not to say", "not specified")
_USUAL = {
    "sex": (*eeo1.SEXES, "m", "f", "man", "woman", "non-binary", "nonbinary"),
    "hispanic": (*_YES_OR_NO, "hispanic or latino", "not hispanic or latino"),
    "race": (
        *("white", "black", "asian", "hispanic", "hispanic or latino", "two or more races"),
        *("black or african american", "american indian or alaska native"),
        "native hawaiian or other pacific islander",
    ),
}


def label_table(
    name: str,
    fact: Fact,
    labels: Sequence[Labels],
    rows: Sequence[int],
    origins: Sequence[str] = (),
) -> SyntheticSource:
    """A source that holds one fact's labels, each standing for its number of `rows`."""
    columns = {column: [one[at] for one in labels] for at, column in enumerate(fact.columns)}
    return synthetic_source(name, columns, rows, origins)


def read_meanings(
    layout: QueryLayout, fact: Fact, table: SyntheticSource, context: ReadContext
) -> list[Meaning]:
    """The meaning of each row of a `label_table`."""
    values = fact.field.read(table.load(fact.columns), context).alias(fact.name)
    if fact.name in layout.tie_break_order:
        values = values.to_frame().select(layout.tie_break_order[fact.name]).to_series()
    return values.cast(pl.String if fact.kind in ("word", "name") else pl.Int64).to_list()


def default_meaning(fact: Fact) -> int | None:
    """The value that the query assumes for a label that it does not know."""
    rejected = 1
    return rejected if fact.name == OUTCOME else 0 if fact.kind == "answer" else None


def expected_meanings(layout: QueryLayout, fact: Fact, column: int) -> dict[str, Meaning]:
    """The likely meaning of the labels that one of a fact's columns may hold, by their keys.

    The query needs these only to choose among one person's rows. It reports each such choice, and
    the choice is checked once the labels are known.
    """
    keys = list(dict.fromkeys(map(value_key, _likely_labels(layout, fact))))
    context = ReadContext(Vocabulary.load(layout.config.input.categories))

    def read(some: Sequence[str]) -> Iterator[tuple[str, Meaning]]:
        blanks = [""] * len(fact.columns)
        labels = [(*blanks[:column], key, *blanks[column + 1 :]) for key in some]
        try:
            found = read_meanings(
                layout, fact, label_table("", fact, labels, [1] * len(some)), context
            )
        except InputError:
            if half := len(some) // 2:
                yield from chain(read(some[:half]), read(some[half:]))
        else:
            yield from zip(some, found, strict=True)

    return {key: value_key(m) if isinstance(m, str) else m for key, m in read(keys)}


def _likely_labels(layout: QueryLayout, fact: Fact) -> list[str]:
    config, funnel = layout.config, layout.config.funnel
    if fact.kind == "name":
        return [""]
    if fact.kind == "answer":
        ticks = (*_YES_OR_NO, "x") if layout.plan.race_flags and fact.name == "race" else ()
        return [*_USUAL[fact.name], *getattr(config.labels, fact.name), *ticks]
    if fact.kind == "word":
        given = [text for one in config.attributes for text in one.labels]
        return [*NO_VALUE, *_DECLINED, *given]
    selection = config.selection
    given = [*selection.selected, *selection.rejected, *selection.undecided]
    if fact.name == OUTCOME:
        return [*given, *NO_VALUE, *(() if selection.selected else (*_YES_OR_NO, *_DECISIONS))]
    stages = [*funnel.stages, *funnel.labels, *funnel.undecided] if funnel else []
    stages += config.diagnostics.true_outcome_labels
    return [*config.classes.order, *stages, "", *_YES_OR_NO, *_DECISIONS]
