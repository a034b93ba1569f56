"""Reads and saves one audit's `audit.toml`, and checks that its paths stay in the workspace."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ll144.commands.workspace.folders import CONFIG, Workspace, write_atomically
from ll144.commands.workspace.outside_files import outside_files
from ll144.config.editing import Settings, with_values
from ll144.config.loading import config_of_file, path_keys
from ll144.config.model import DEFAULT_OUT, Config
from ll144.config.outside_paths import NamedPath, paths_in
from ll144.config.toml import read_strict_toml
from ll144.errors import InputError


@dataclass(frozen=True)
class ConfigFile:
    """An audit's config as it stood when it was read."""

    workspace: Workspace
    folder: Path
    text: str
    config: Config
    _settings: Settings
    _stamps: dict[Path, object] = field(init=False, compare=False, repr=False)
    """Taken before any work, so that no outcome passes for that of a later file."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "_stamps", {path: self.stamp(path) for _, path in self.paths})

    @classmethod
    def read(cls, workspace: Workspace, folder: Path, name: str = CONFIG) -> "ConfigFile":
        """A file of another `name` can be read, and not saved."""
        path = workspace.inside(folder / name)
        text, settings = read_strict_toml(path, path_keys(Config))
        return cls(workspace, folder, text, config_of_file(path, settings), settings)

    def reread(self) -> "ConfigFile":
        """The config as it stands now."""
        return self.read(self.workspace, self.folder)

    @property
    def path(self) -> Path:
        return self.folder / CONFIG

    def settings(self) -> Settings:
        """A copy of its plain values, to change and hand to `changed`."""
        return deepcopy(self._settings)

    def changed(self, settings: Settings) -> "ConfigFile":
        """The file as it would be with `settings`. Nothing is written until `save`.

        Raises:
            InvalidSettingsError: with each problem and its place.
        """
        if settings == self._settings:
            return self
        config, text = config_of_file(self.path, settings), with_values(self.text, settings)
        return ConfigFile(self.workspace, self.folder, text, config, deepcopy(settings))

    def save(self) -> None:
        save_text(self.path, self.text)

    def relative(self, path: Path) -> str:
        """`path` as the config names it."""
        return Path(os.path.relpath(path, self.folder)).as_posix()

    @cached_property
    def paths(self) -> list[NamedPath]:
        """Every file and folder that an audit under this config would read."""
        return [(key, path) for key, path in paths_in(self.config) if key[-1] != "out"]

    @property
    def report_folder(self) -> Path:
        """The config's own, unless that is outside this folder, where others may share it."""
        out = self.config.report.out
        own = self.workspace.holds(out) and out.resolve().is_relative_to(self.folder.resolve())
        return out if own else self.folder / DEFAULT_OUT

    def is_inside(self, path: Path) -> bool:
        return self.workspace.holds_all(path)

    def confined(self) -> Config:
        """The config, once it is known to name nothing outside the workspace."""
        outside = [path for _, path in self.paths if not self.is_inside(path)]
        data = {*self.config.input.files, *(join.file for join in self.config.joins)}
        if outside:
            fix = (
                "Replace it on the Files page."
                if data.issuperset(outside)
                else "Start the app on a folder that holds both this audit and that file."
            )
            raise InputError(
                f"This audit uses {os.path.normpath(outside[0])}, which is not a file inside "
                f"{self.workspace.root}. The app uses nothing outside that folder. {fix}"
            )
        return self.config

    def outside_files(self) -> list[str]:
        """A sentence for each file that it takes from another folder."""
        return outside_files(self.workspace, self.folder, self.config)

    def version(self, aside: Mapping[str, Any] | None = None) -> str:
        """A digest that changes with the settings and with the files that they name.

        `aside` has the keys that do not count, by table, or True for a whole table.
        """
        aside = aside or {"report": {"final", "out"}, "auditor": {"signed_fingerprint"}}
        settings = self.config.model_dump_json(exclude=dict(aside))
        stamps = [
            self._stamps[path]
            for (table, key, *_), path in self.paths
            if (keys := aside.get(str(table), ())) is not True and key not in keys
        ]
        return hashlib.sha256(f"{settings}{stamps}".encode()).hexdigest()[:24]

    def stamp(self, path: Path) -> object:
        return self.workspace.stamp(path)


def save_text(path: Path, text: str) -> None:
    """Write a settings file, with the line endings that it has."""
    ending = os.linesep
    with suppress(OSError):
        ending = "\r\n" if b"\r" in path.read_bytes() else "\n"
    write_atomically(path, text.replace("\n", ending).encode())
