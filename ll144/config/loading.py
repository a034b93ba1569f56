"""Plain values to a `Config`, with every problem listed at once in the user's terms."""

import re
from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy
from datetime import date, timedelta
from difflib import get_close_matches
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ll144.config.model import CONFIG_VERSION, DEFAULT_OUT, Config
from ll144.config.outside_paths import name_outside_paths
from ll144.config.toml import read_toml
from ll144.errors import ConfigError, counted, did_you_mean, newer_format, quoted

_MOST_LISTED = 50
_EXPECTED = {
    "model_type": "must be a table, written under a [heading]",
    "dict_type": 'must be a table of pairs, such as { "a" = "b" }',
    "tuple_type": "must be a list of tables, each under a heading in double brackets: [[...]]",
    "string_type": "must be one piece of text, in quotes",
    "path_type": "must be a path, in quotes",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
}


class Problem(NamedTuple):
    """What is wrong with one setting."""

    path: tuple[str | int, ...]
    cause: str
    """A sentence without its subject, which names any other setting by its dotted key."""


class InvalidSettingsError(ConfigError):
    """Settings that do not validate. `problems` lets a form show each beside its field."""

    problems: Sequence[Problem] = ()


def load_config(path: str | PathLike[str]) -> Config:
    """Read an `audit.toml`. Paths in it are relative to the file.

    A warning of the logger `ll144` names each that leads outside the file's folder.

    Raises:
        ConfigError: with every problem in the file.
    """
    return read_config(Path(path), None)


def read_config(file: Path, uses: Collection[str] | None) -> Config:
    """`load_config`, for a job that `uses` only the paths under these keys. None is all."""
    config = config_of_file(file, read_toml(file, path_keys(Config)))
    name_outside_paths(file, config, uses)
    return config


def config_of_file(file: Path, settings: dict[str, Any]) -> Config:
    """The config that `file` would be if it held `settings`."""
    values = deepcopy(settings)
    version = values.get("version")
    if isinstance(version, int) and version > CONFIG_VERSION:
        raise ConfigError(newer_format(file, version, CONFIG_VERSION))
    report = values.setdefault("report", {})
    if isinstance(report, dict) and not report.get("out"):
        report["out"] = DEFAULT_OUT
    return validated(values, str(file), folder=file.parent)


def validated(values: dict[str, Any], origin: str, folder: Path | None = None) -> Config:
    details: list[ErrorDetails] = []
    try:
        config = Config.model_validate(values, context={"folder": folder})
    except ValidationError as error:
        details = error.errors()
        config = _sound_part(values, details)
    if not (dates := list(_impossible_dates(config))) and not details:
        return config
    raise invalid_settings(origin, Config, details, dates)


def invalid_settings(
    origin: str, model: type[BaseModel], details: list[ErrorDetails], others: list[Problem]
) -> InvalidSettingsError:
    """One error for all that pydantic found in validating `model`, and for `others`."""
    problems = [*(Problem(one["loc"], _cause(one, model)) for one in details), *others]
    lines = [f"{place_of(path)}: {cause}" for path, cause in problems]
    invalid = InvalidSettingsError(str(problems_in(origin, lines)))
    invalid.problems = problems
    return invalid


def problems_in(origin: str, problems: list[str]) -> ConfigError:
    lines = "\n".join(f"  {problem}" for problem in problems[:_MOST_LISTED])
    if len(problems) > _MOST_LISTED:
        lines += f"\n  and {len(problems) - _MOST_LISTED:,} more"
    return ConfigError(f"{origin}: {counted(len(problems), 'problem')}.\n\n{lines}")


def _sound_part(values: dict[str, Any], details: list[ErrorDetails]) -> Config:
    """The settings without the faulty ones, so that their dates can be compared all the same."""
    faulty = {detail["loc"][:2] for detail in details}
    sound = {
        name: {key: value for key, value in table.items() if (name, key) not in faulty}
        for name in ("audit", "auditor", "data", "scope")
        if isinstance(table := values.get(name), dict) and (name,) not in faulty
    }
    try:
        return Config.model_validate(sound)
    except ValidationError:
        return Config()


def _impossible_dates(config: Config) -> Iterator[Problem]:
    # A day's grace, since the auditor may be in another time zone than this clock.
    tomorrow = date.today() + timedelta(days=1)
    dates = {
        "audit.date": config.audit.date,
        "auditor.signed_on": config.auditor.signed_on,
        "data.pulled_on": config.data.pulled_on,
        "scope.start": config.scope.start,
        "scope.end": config.scope.end,
    }
    for key in ("audit.date", "auditor.signed_on", "data.pulled_on"):
        if (day := dates[key]) and day > tomorrow:
            cause = f"{day} is in the future. Correct it, or leave it blank for a draft."
            yield Problem(tuple(key.split(".")), cause)
    for earlier, later in (
        ("audit.date", "auditor.signed_on"),
        ("data.pulled_on", "audit.date"),
        ("scope.start", "audit.date"),
        ("scope.end", "audit.date"),
        ("scope.end", "data.pulled_on"),
    ):
        first, second = dates[earlier], dates[later]
        if first and second and first > second:
            cause = f"{first} cannot be after {later}, {second}. Correct one of them."
            yield Problem(tuple(earlier.split(".")), cause)


def describe(detail: ErrorDetails, model: type[BaseModel]) -> str:
    """One of pydantic's errors in validating `model`, in the user's terms."""
    return f"{place_of(detail['loc'])}: {_cause(detail, model)}"


def place_of(path: tuple[str | int, ...]) -> str:
    return "".join(
        f"[{part + 1}]"
        if isinstance(part, int)
        else f".{part if re.fullmatch(r'[a-zA-Z_]{1,80}', part) else quoted(part)}"
        for part in path
    ).lstrip(".")


def _cause(detail: ErrorDetails, model: type[BaseModel]) -> str:
    kind, given = detail["type"], detail["input"]
    if kind == "extra_forbidden":
        return f"no such key. {_nearest_key(detail['loc'], model)}"
    if kind == "missing":
        return "is needed here. Add it."
    cause = _EXPECTED.get(kind) or re.sub(
        r"^Value error, ", "", detail["msg"].replace("Input should", "must")
    )
    cause += "" if cause.endswith((".", "?")) else "."
    if kind.startswith("less_than") and next(iter(detail["ctx"].values())) <= 1:
        cause += " Write 80% as 0.80."
    if kind == "literal_error":
        cause += did_you_mean(str(given), re.findall(r"'(.+?)'", detail["ctx"]["expected"]))
    shown = "" if isinstance(given, dict | list | tuple) else f"{quoted(str(given))} "
    return f"{shown}{cause}"


def _nearest_key(location: tuple[int | str, ...], model: type[BaseModel]) -> str:
    *parents, key = (part for part in location if isinstance(part, str))
    if parents[-2:-1] == ["translations"]:
        parents.pop()  # The language's code.
    table, every = ".".join(parents), [(parent, name) for parent, name, _ in keys(model)]
    siblings = [name for parent, name in every if parent == table]
    homes = [f"[{parent}]" if parent else "the top" for parent, name in every if name == key]
    if near := get_close_matches(key.lower(), siblings, n=1, cutoff=0.8 if homes else 0.6):
        return f'Did you mean "{near[0]}"?'
    if homes:
        return f"It belongs under {' or '.join(homes)}."
    return f"The keys here are {', '.join(siblings)}."


@cache
def path_keys(model: type[BaseModel]) -> frozenset[str]:
    """The keys of `model`, at any depth, whose values are paths."""
    return frozenset(name for _, name, kinds in keys(model) if Path in kinds)


def keys(model: type[BaseModel], table: str = "") -> Iterator[tuple[str, str, list[type]]]:
    """Each key at any depth: its table, its name, and the classes in its type."""
    for name, field in model.model_fields.items():
        kinds = list(_classes(field.annotation))
        yield table, name, kinds
        for kind in kinds:
            if issubclass(kind, BaseModel) and kind is not model:
                yield from keys(kind, f"{table}.{name}".lstrip("."))


def _classes(annotation: Any) -> Iterator[type]:
    if isinstance(annotation, type):
        yield annotation
    for inner in get_args(annotation):
        yield from _classes(inner)
