"""Tells apart the config, data files and data frame among the arguments of `audit`."""

from os import PathLike
from pathlib import Path
from typing import Any

from ll144.config.loading import load_config
from ll144.config.model import Config
from ll144.errors import ConfigError

FilePath = str | PathLike[str]


def split_arguments(
    source: Any, config: Config | FilePath | None
) -> tuple[Config, list[Path], Any]:
    """The settings, the data files and the frame among what the caller gave."""
    given = list(source) if isinstance(source, list | tuple) else [source]
    paths = [Path(one) for one in given if isinstance(one, str | PathLike)]
    files = [path for path in paths if path.suffix.lower() != ".toml"]
    configs = [one for one in (*given, config) if isinstance(one, Config)]
    configs += [load_config(path) for path in paths if path not in files]
    if isinstance(config, str | PathLike):
        configs.append(load_config(config))
    if len(configs) > 1:
        raise ConfigError("More than one config was given. An audit takes one.")
    frames = [one for one in given if not isinstance(one, str | PathLike | Config)]
    if frames and (files or len(frames) > 1 or not hasattr(type(frames[0]), "columns")):
        raise TypeError("source must be a path, a list of paths, a Config, or one data frame")
    return configs[0] if configs else Config(), files, frames[0] if frames else None
