"""Asks, in a renewed audit, what has become of a column that last time's settings name."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from ll144.config.column_keys import column_settings
from ll144.config.editing import KeyPath, value_at
from ll144.config.fields import column_key
from ll144.config.intake import NONE
from ll144.config.model import Config
from ll144.errors import together
from ll144.intake import headers
from ll144.intake.sources import Source
from ll144.questions import choice, question, set_key
from ll144.questions.collector import blocked
from ll144.results.questions import Choice, ConfigChange, Question

_DISPENSABLE = ("id", "person", "sex", "race", "hispanic", "date")
_OFFERED = 8


def ask_about_renamed(config: Config, sources: Sequence[Source]) -> None:
    """Raise a question for each named column that the data lacks, with the unused ones to pick."""
    settings = config.model_dump(mode="json")
    named: dict[str, list[KeyPath]] = {}
    for path in column_settings(settings):
        for header in _headers(value_at(settings, path)):
            named.setdefault(header, []).append(path)
    keys = (name for join in config.joins for name in (*join.on, *join.on.values()))
    used = set(map(column_key, (*named, *keys)))
    spare = [c for source in sources for c in source.columns if column_key(c) not in used]
    asked = [
        _question(header, places, settings, spare, sources[0].name)
        for header, places in named.items()
        if spare and not any(source.has(header) for source in sources)
    ]
    if asked:
        raise together(list(map(blocked, asked)))


def _headers(value: Any) -> list[str]:
    every = [value] if isinstance(value, str) else value or ()
    return [header for header in every if header not in ("", NONE)]


def _question(
    header: str,
    places: Sequence[KeyPath],
    settings: dict[str, Any],
    spare: Sequence[str],
    file: str,
) -> Question:
    role = (match := headers.role(header)) and match.role

    def likeness(other: str) -> tuple[bool, float]:
        same_role = bool(role and (found := headers.role(other)) and found.role == role)
        return same_role, SequenceMatcher(None, column_key(header), column_key(other)).ratio()

    def changes(new: str) -> Iterator[ConfigChange]:
        for path in places:
            table, key, held = tuple(path[:-1]), str(path[-1]), value_at(settings, path)
            if isinstance(held, list):
                rest = [new if one == header else one for one in held]
                yield set_key(table, key, [one for one in rest if one != NONE] or [NONE])
            else:
                yield set_key(table, key, new)

    likeliest = sorted(dict.fromkeys(spare), key=likeness, reverse=True)[:_OFFERED]
    choices: list[Choice] = [choice("column", *changes(name), name=name) for name in likeliest]
    if all(path[0] == "columns" and path[-1] in _DISPENSABLE for path in places):
        choices.append(choice("none", *changes(NONE)))
    return question("renamed_column", file, header, choices, blocking=True)
