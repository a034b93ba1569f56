"""Finds which of last time's files each new one follows, and gives it that file's settings."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ll144.commands.init.config_text import config_path
from ll144.commands.init.file_matching import group_files, propose_join
from ll144.commands.init.file_parts import OpenedPart, has_sheet, is_workbook, open_parts
from ll144.commands.init.survey import sheet_keys, without_period
from ll144.config.editing import Settings, put, remove, value_at
from ll144.config.intake import Join
from ll144.config.model import Config
from ll144.errors import InputError, advice, listed, quoted
from ll144.intake.file_settings import file_keys, settings_key

# From the surest sign that two names are of one export, to the least sure.
_SAME_NAME: tuple[Callable[[Path], str], ...] = (
    lambda file: "/".join(file.absolute().parts[-2:]).casefold(),
    lambda file: file.stem.casefold(),
    lambda file: re.sub(r"(?<!\d)(19|20)\d\d(?!\d)|[\W_]+", "", file.stem.casefold()),
)


@dataclass(frozen=True)
class FileMatch:
    """How the new files stand to the old ones."""

    old: Config
    successors: dict[Path, Path]
    """For each old file that has one, the new file in its place."""
    more_people: list[Path]
    more_columns: list[OpenedPart]
    applicants: OpenedPart | None
    sheets: Sequence[str]

    @classmethod
    def of(cls, old: Config, files: Sequence[Path], sheets: Sequence[str]) -> Self:
        joined = list(dict.fromkeys(join.file for join in old.joins))
        found = _by_name([*dict.fromkeys((*old.input.files, *joined))], files)
        people, columns = _grouped(old, files, sheets)
        rest = [file for file in dict.fromkeys(files) if file not in found.values()]
        others = [part for part in columns if part.path in rest]
        for join in (join for join in old.joins if join.file not in found):
            if len(fitting := [part for part in others if _fits(join, part)]) > 1:
                stem = without_period(join.file.stem)
                fitting = [part for part in fitting if without_period(part.path.stem) == stem]
            if len(fitting) == 1:
                found[join.file] = fitting[0].path
                others.remove(fitting[0])
        more = [f for f in rest if f not in found.values() and f not in (x.path for x in others)]
        # Of several files, one may be a lost client's and another a new client's.
        if len(old.input.files) == len(more) == 1 and old.input.files[0] not in found:
            found[old.input.files[0]] = more.pop()
        return cls(old, found, more, others, next(iter(people), None), sheets)


def _by_name(old: Sequence[Path], new: Sequence[Path]) -> dict[Path, Path]:
    found: dict[Path, Path] = {}
    for name in _SAME_NAME:
        for file in (file for file in old if file not in found):
            same = [one for one in new if name(one) == name(file) and one not in found.values()]
            rivals = [one for one in old if name(one) == name(file) and one not in found]
            if len(same) == len(rivals) == 1:
                found[file] = same[0]
    # "Cobalt 2025" is followed by "Cobalt export v2", if no other name could be meant.
    pairs = [
        (file, one)
        for file in old
        for one in new
        if file not in found and one not in found.values()
        if _words(file) and _words(file) <= _words(one)
    ]
    ends = Counter(file for pair in pairs for file in pair)
    return found | {file: one for file, one in pairs if ends[file] == ends[one] == 1}


def _words(file: Path) -> set[str]:
    return set(re.findall(r"[^\W\d_]+|(?<!\d)\d{1,3}(?!\d)", file.stem.casefold()))


def _grouped(
    old: Config, files: Sequence[Path], sheets: Sequence[str]
) -> tuple[list[OpenedPart], list[OpenedPart]]:
    """The files of applicants, and those that add columns, among the ones that open unaided."""
    layouts = (old.input, *old.input.per_file.values(), *old.joins)
    known = [*sheets, *(name for one in layouts for name in (one.sheet, *one.sheets) if name)]
    parts: list[OpenedPart] = []
    for file in files if len(files) > 1 else ():
        with suppress(InputError):
            held = [x for x in dict.fromkeys(known) if is_workbook(file) and has_sheet(file, x)]
            parts += open_parts([file], held[:1])
    with suppress(InputError):
        if parts:
            people, columns = group_files([part.source for part in parts])
            return [parts[at] for at in people], [parts[at] for at in columns]
    return [], []


def _fits(join: Join, part: OpenedPart) -> bool:
    return all(map(part.source.has, join.on.values()))


def carried_files(settings: Settings, match: FileMatch, path: Path) -> list[str]:
    """Put the new files into `settings`, for a config at `path`. Returns what to check."""
    old, successors = match.old, match.successors
    kept = {file: successors[file] for file in old.input.files if file in successors}
    if not (people := [*kept.values(), *match.more_people]):
        raise InputError(
            f"{listed(file.name for file in successors.values()) or 'The files'}: none seems to "
            "hold the applicants. "
            + advice(terminal="Name their export too.", app="Add their export too.")
        )
    keys = dict(zip(people, file_keys(people), strict=True))
    own = dict(_own_settings(settings, old, {file: keys[new] for file, new in kept.items()}))
    for key in ("employers", "per_file"):
        remove(settings, ("input", key))
    put(settings, ("input", "files"), [config_path(file, path) for file in people])
    put(settings, ("input", "per_file"), own or None)
    _keep_sheets(settings["input"], people, match.sheets)
    for file in people:
        _keep_sheets(own.get(keys[file], {}), [file], ())
    joins = [*_carried_joins(settings, match, path), *_new_joins(match, path)]
    settings.pop("joins", None)
    put(settings, ("joins",), joins or None)
    return list(_notes(match))


def _own_settings(
    settings: Settings, old: Config, keys: dict[Path, str]
) -> Iterator[tuple[str, Settings]]:
    """Each old file's own settings and those of its sheets, under its successor's key."""
    held = value_at(settings, ("input", "per_file")) or {}
    employers = dict(zip(old.input.files, old.input.employers, strict=False))
    for file, name in zip(old.input.files, file_keys(old.input.files), strict=True):
        if file in keys:
            was = settings_key(file, old.input.per_file) or name
            own = ({"employer": employers[file]} if file in employers else {}) | held.get(was, {})
            yield from [(keys[file], own)] * bool(own)
            sheets = (key for key in held if key.startswith(f"{was}:"))
            yield from ((keys[file] + key.removeprefix(was), held[key]) for key in sheets)


def _keep_sheets(layout: Settings, files: Sequence[Path], named: Sequence[str]) -> None:
    """A sheet such as "2025" is not in the new workbook, whose own is then looked for."""
    sheets = layout.pop("sheets", None) or [layout.pop("sheet", "")]
    layout.pop("sheet", None)
    held = [str(name) for name in ([sheets] if isinstance(sheets, str) else sheets) if name]
    books = list(filter(is_workbook, files))
    same = books and all(has_sheet(book, name) for book in books for name in held)
    layout.update(sheet_keys(named or (held if same else ())))


def _carried_joins(settings: Settings, match: FileMatch, path: Path) -> Iterator[Settings]:
    for join, own in zip(match.old.joins, settings.get("joins", ()), strict=True):
        if new := match.successors.get(join.file):
            _keep_sheets(own, [new], ())
            yield own | {"file": config_path(new, path)}


def _new_joins(match: FileMatch, path: Path) -> Iterator[Settings]:
    for part in match.more_columns:
        proposal = match.applicants and propose_join(match.applicants.source, part.source)
        if not (proposal and proposal.usable):
            raise InputError(
                f"{part.path.name}: the last audit had no such file, and it is not plain how it "
                "belongs. Renew without it, and then add it "
                + advice(terminal="under [[joins]].", app="on the Files page.")
            )
        sheets = sheet_keys(part.source.layout.sheets)
        yield {"file": config_path(part.path, path), **sheets, "on": proposal.on}


def _notes(match: FileMatch) -> Iterator[str]:
    old = dict.fromkeys((*match.old.input.files, *(join.file for join in match.old.joins)))
    pairs = ((x.name, y.name) for x, y in match.successors.items() if x.name != y.name)
    for before, now in pairs:
        yield f"{quoted(now)} is read with the settings of {quoted(before)}."
    if gone := [file.name for file in old if file not in match.successors]:
        yield f"No new file takes the place of {listed(gone)}."
    if new := [x.name for x in (*match.more_people, *(part.path for part in match.more_columns))]:
        yield f"The last audit had no file like {listed(new)}, so check how each is read."
