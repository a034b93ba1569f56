"""Finds and names the paths by which a settings file reaches outside its own folder.

Such a path is often meant. But the file may be someone else's, and its user has to know that it
will write elsewhere on their disk, or publish a picture from there.
"""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from ll144.notes import note

NamedPath = tuple[tuple[str | int, ...], Path]
"""A key of the config, and the path that it holds."""

LOOK = ("report.templates", "report.logo", "report.font", "report.bold_font", "input.categories")
"""The keys that any document's words and look come from."""
DATA = ("input.files", "input.categories", "joins.file")

_PUBLISHED = ("logo", "signature", "font", "bold_font", "templates", "categories", "summary")
# What is read from a folder that a key names. Any of it may be a link.
_READ_WITHIN = ("*.toml", "*/*.toml", "*/*.po", "*/results.json", "issued/*/*/results.json")


class OutsidePath(NamedTuple):
    key: str
    """Such as "report.logo"."""
    target: Path
    """Where it leads, past any links."""

    @property
    def is_published(self) -> bool:
        return self.key.rpartition(".")[2] in _PUBLISHED


def paths_in(value: object, key: tuple[str | int, ...] = ()) -> Iterator[NamedPath]:
    """Every path in a model of settings."""
    if isinstance(value, Path):
        yield key, value
    elif isinstance(value, BaseModel | dict):
        for name, inner in dict(value).items():
            yield from paths_in(inner, (*key, name))
    elif isinstance(value, tuple):
        for at, inner in enumerate(value):
            yield from paths_in(inner, (*key, at))


def leads_outside(folder: Path, path: Path) -> Path | None:
    """Where `path` leads, if that is not in `folder`."""
    # An impossible name is left for whatever opens it to explain.
    with suppress(OSError, ValueError):
        target = Path(os.path.normpath(path.absolute()))
        # Resolving a network path would already reach another machine.
        if target.anchor == folder.absolute().anchor:
            target = Path(os.path.realpath(path))
        return None if target.is_relative_to(os.path.realpath(folder)) else target
    return None


def outside_paths(folder: Path, settings: BaseModel) -> list[OutsidePath]:
    """Those of `settings`, which were read from a file in `folder`."""
    found = []
    for place, path in paths_in(settings):
        key = ".".join(part for part in place if isinstance(part, str))
        if path == Path("-"):
            continue
        if target := leads_outside(folder, path):
            found.append(OutsidePath(key, target))
        elif place[-1] != "out":
            with suppress(OSError, ValueError):
                within = sorted(file for pattern in _READ_WITHIN for file in path.glob(pattern))
                targets = filter(None, (leads_outside(folder, file) for file in within))
                found += (OutsidePath(key, target) for target in targets)
    return list(dict.fromkeys(found))


def name_outside_paths(
    file: Path | None,
    settings: BaseModel,
    only: Collection[str] | None = None,
    but: Collection[str] = (),
    *,
    writes: bool = True,
) -> None:
    """Tell the user of each outside path in `file` that is about to be used, chosen by its key."""
    for one in outside_paths(file.parent, settings) if file else ():
        if one.key in but or (only is not None and one.key not in only):
            continue
        use = "It is read."
        if writes and one.key.endswith(".out"):
            use = "Files are written there."
        elif one.is_published:
            use = "It goes into documents that others will see."
        note(f"{file}: {one.key} leads outside that file's folder, to {one.target}. {use}")
