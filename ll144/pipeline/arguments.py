"""Sorts the arguments of `ll144.audit` into a config, data files and a data frame."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ll144.config.flags import as_flags, storable
from ll144.config.loading import read_config
from ll144.config.model import Config
from ll144.errors import ConfigError, advice
from ll144.results.audit import RunOptions

FilePath = str | PathLike[str]


class Arguments(NamedTuple):
    config: Config
    """The defaults, if none was given."""
    has_config: bool
    config_path: Path | None
    files: list[Path]
    frame: Any
    flags: dict[str, Any]


def is_config(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def split_arguments(
    source: Any, config: Config | FilePath | None = None, /, **flags: Any
) -> Arguments:
    given = list(source) if isinstance(source, list | tuple) else [source]
    paths = [Path(one) for one in given if isinstance(one, str | PathLike)]
    for path in paths:
        if path.name.lower().endswith(".toml.txt"):
            raise ConfigError(
                f"{path}: "
                + advice(
                    terminal="looks like a config that an editor saved as a text file. Rename it "
                    f"to {path.stem}.",
                    app="looks like an audit's settings that an editor saved as a text file, and "
                    "not like data. Leave it out.",
                )
            )
    files = [path for path in paths if not is_config(path)]
    config_paths = [path for path in paths if is_config(path)]
    if isinstance(config, str | PathLike):
        config_paths.append(Path(config))
    elif config is not None and not isinstance(config, Config):
        raise TypeError("the settings must be a path or a Config")
    configs = [one for one in (*given, config) if isinstance(one, Config)]
    # Which of its paths are used is known only once the audit runs.
    configs += (read_config(path, uses=()) for path in config_paths)
    if len(configs) > 1:
        raise ConfigError(
            advice(
                terminal="More than one config was given. An audit takes one.",
                app="The settings of more than one audit were given. Give those of one.",
            )
        )
    frames = [one for one in given if not isinstance(one, str | PathLike | Config)]
    if frames and (files or len(frames) > 1 or not hasattr(type(frames[0]), "columns")):
        raise TypeError("source must be a path, a list of paths, a Config, or one data frame")
    return Arguments(
        config=configs[0] if configs else Config(),
        has_config=bool(configs),
        config_path=next(iter(config_paths), None),
        files=files,
        frame=next(iter(frames), None),
        # They are read twice: to apply them, and to record them.
        flags={k: list(v) if isinstance(v, Iterator) else v for k, v in flags.items()},
    )


def run_options(given: Arguments, settings: Config) -> RunOptions:
    """What to record of a run whose flags and config together came to `settings`."""
    without_config = as_flags(settings) if given.has_config else None
    return RunOptions(flags=storable(given.flags), without_config=without_config)
