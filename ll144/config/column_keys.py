"""Lists the settings that name a column of the data."""

from collections.abc import Iterator

from ll144.config.editing import KeyPath, Settings, value_at

_KEYS = {
    "columns": (
        *("id", "person", "sex", "race", "hispanic", "date"),
        *("by", "employer", "count", "selected_count"),
    ),
    "selection": ("column",),
    "classes": ("column",),
    "funnel": ("column", "status"),
    "diagnostics": ("reasons", "true_outcome"),
    "warranty": ("qualified",),
}
_BY_STAGE: tuple[KeyPath, ...] = (("funnel", "passed"), ("funnel", "passed_counts"))
_LISTS: tuple[KeyPath, ...] = (("scores",), ("attributes",), ("scope", "filters"))

KEYED_BY_COLUMN = (("columns", "race_flags"), ("labels", "missing"), ("funnel", "yes_means"))
"""The tables whose keys are headers."""


def column_settings(settings: Settings) -> Iterator[KeyPath]:
    """The path of each setting that holds a header, or a list of them."""
    yield from ((table, key) for table, keys in _KEYS.items() for key in keys)
    for path in _BY_STAGE:
        yield from ((*path, stage) for stage in value_at(settings, path) or ())
    for path in _LISTS:
        yield from ((*path, at, "column") for at in range(len(value_at(settings, path) or ())))
