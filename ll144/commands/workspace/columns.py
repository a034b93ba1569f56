"""What each column is used as, and the changes to a config that give one another use."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ll144 import eeo1
from ll144.commands.workspace.review import Review
from ll144.config.column_keys import KEYED_BY_COLUMN, column_settings
from ll144.config.editing import KeyPath, Settings, put, remove, table_at, value_at
from ll144.config.fields import as_list, column_key
from ll144.config.intake import NONE
from ll144.config.model import Config
from ll144.config.outcomes import Score
from ll144.intake.column_plan import ColumnPlan
from ll144.results.questions import WHOSE_DECISION

FLAG = "race:"
"""Starts the use of a yes/no column for one race, as in "race:black"."""
OUTPUTS = ("selected", "score", "class")
SINGLE: dict[str, KeyPath] = {
    "sex": ("columns", "sex"),
    "hispanic": ("columns", "hispanic"),
    "date": ("columns", "date"),
    "employer": ("columns", "employer"),
    "count": ("columns", "count"),
    "selected_count": ("columns", "selected_count"),
    "selected": ("selection", "column"),
    "class": ("classes", "column"),
    "reasons": ("diagnostics", "reasons"),
}
"""The uses that only one column can have, and the key that names it."""

# These are looked for unless the config says that there is none.
_DETECTED = ("sex", "race", "hispanic", "id", "date", "count")
_SWAPPED_DATES = ("input", "swapped_dates")

Uses = dict[str, list[str]]
"""The columns of each use."""


def outputs(config: Config, review: Review) -> tuple[str, tuple[Score, ...], str]:
    """The columns of the tool's decision, scores and classes, whether named or found."""
    plan = _settled_plan(review)
    selection = config.selection
    selects = selection.column or selection.selected or selection.rejected
    if not (selects or config.scores or config.classes.column or config.funnel):
        return plan.selected, plan.scores, plan.classes
    named = all(score.column for score in config.scores)
    selected = selection.column or (plan.selected if selects else "")
    return selected, config.scores if named else plan.scores, config.classes.column


def _settled_plan(review: Review) -> ColumnPlan:
    """The plan, less a decision that may be a person's. Naming it would answer that question."""
    plan = review.plan or ColumnPlan("", (), {}, "")
    doubted = {one.column for one in review.open_questions if one.kind == WHOSE_DECISION}
    return replace(plan, selected="") if plan.selected in doubted else plan


def column_uses(config: Config, review: Review) -> Uses:
    """What the config names, and for the rest what was found."""
    plan, named = _settled_plan(review), config.columns
    selected, scores, classes = outputs(config, review)
    races_named = named.race or named.race_flags
    flags = named.race_flags if races_named else plan.race_flags
    uses: Mapping[str, Sequence[str]] = {
        "sex": [named.sex or plan.sex],
        "race": named.race if races_named else plan.race,
        **{
            FLAG + race: [column for column in flags if flags[column] == race]
            for race in (*eeo1.RACES, eeo1.UNKNOWN)
        },
        "hispanic": [named.hispanic or plan.hispanic],
        "selected": [selected],
        "score": [score.column for score in scores],
        "class": [classes],
        "count": [named.count or plan.count],
        "selected_count": [named.selected_count or plan.selected_count],
        "id": named.id or plan.key,
        "date": [named.date or plan.date],
        "employer": [named.employer],
        "reasons": [config.diagnostics.reasons],
    }
    headers = {column_key(column): column for column in review.columns}
    return {
        use: [headers[key] for key in map(column_key, columns) if key in headers]
        for use, columns in uses.items()
    }


def name_outputs(settings: Settings, config: Config, review: Review) -> None:
    """Name the outputs that were only found, since naming one ends the search for the others."""
    selected, scores, classes = outputs(config, review)
    if selected and not config.selection.column:
        put(settings, SINGLE["selected"], selected)
    if classes and not config.classes.column:
        put(settings, SINGLE["class"], classes)
    for at, score in enumerate(scores):
        if not value_at(settings, ("scores", at, "column")):
            put(settings, ("scores", at, "column"), score.column)


def has_output(settings: Settings) -> bool:
    named = (SINGLE["selected"], SINGLE["class"], SINGLE["selected_count"], ("funnel",))
    return any(value_at(settings, path) for path in (*named, ("scores",), ("retrieval",)))


def set_uses(settings: Settings, old: Uses, new: Uses) -> None:
    """Write each use whose columns differ between `old` and `new`."""
    changed = [use for use in new if new[use] != old[use]]
    # Once one of the two counts is named, the other is no longer looked for.
    if {"count", "selected_count"} & set(changed):
        changed += [use for use in ("count", "selected_count") if new[use] and use not in changed]
    for use in changed:
        first = next(iter(new[use]), NONE if use in _DETECTED else "")
        if use in ("selected", "class"):
            # What the old column's values meant says nothing about the new one's.
            remove(settings, SINGLE[use][:1])
        if use == "reasons" and not first:
            remove(settings, ("diagnostics", "reason_separator"))
        if use in SINGLE:
            put(settings, SINGLE[use], first)
        elif use == "id":
            put(settings, ("columns", "id"), new[use] or [NONE])
        elif use == "score":
            set_tables(settings, ("scores",), new[use])
    if any(use == "race" or use.startswith(FLAG) for use in changed):
        flags = {c: use.removeprefix(FLAG) for use in new if use.startswith(FLAG) for c in new[use]}
        put(settings, ("columns", "race"), new["race"] or (None if flags else [NONE]))
        put(settings, ("columns", "race_flags"), flags or None)


def set_tables(settings: Settings, path: KeyPath, columns: Sequence[str]) -> None:
    """Make a list of tables, such as the scores, have one for each column. Those there are kept."""
    keys = list(map(column_key, columns))
    kept = [one for one in value_at(settings, path) or [] if _key_of(one) in keys]
    added = [{"column": c} for c in columns if column_key(c) not in map(_key_of, kept)]
    put(settings, path, [*kept, *added] or None)


def table_of(settings: Settings, path: KeyPath, column: str) -> Settings:
    """The table of `column` in a list of tables."""
    keys = list(map(_key_of, value_at(settings, path)))
    return table_at(settings, (*path, keys.index(column_key(column))))


def _key_of(table: Settings) -> str:
    return column_key(str(table.get("column", "")))


def missing_columns(settings: Settings, review: Review) -> list[str]:
    """The columns that the config names and no file has, as after a file was replaced."""
    held = {NONE, *map(column_key, review.columns)}
    named = (str(name) for name in _named_columns(settings) if name != "")
    return [name for name in dict.fromkeys(named) if review.plan and column_key(name) not in held]


def _named_columns(settings: Settings) -> Iterator[Any]:
    for path in (*column_settings(settings), _SWAPPED_DATES):
        yield from as_list(value_at(settings, path) or [])
    for path in KEYED_BY_COLUMN:
        yield from value_at(settings, path) or {}


def replace_column(settings: Settings, old: str, new: str) -> None:
    """Use the column `new` wherever `old` is named, or with "" stop using it."""

    def others(names: Any) -> list[Any]:
        return [x for x in (new if str(name) == old else name for name in names) if x != ""]

    # From the last, so that a table that is removed does not move those still to come.
    for path in reversed([*column_settings(settings), _SWAPPED_DATES]):
        held = value_at(settings, path)
        if old not in map(str, as_list(held)):
            continue
        if not new and path[-1] == "column":
            remove(settings, path[:-1])
        elif not new and path[0] == "funnel" and path[1] != "status":
            remove(settings, ("funnel",))
        else:
            put(settings, path, (others(held) or None) if isinstance(held, list) else new)
    for path in KEYED_BY_COLUMN:
        if (held := value_at(settings, (*path, old))) is not None:
            put(settings, (*path, new), held if new else None)
            remove(settings, (*path, old))
