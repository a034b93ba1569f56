"""Opens each file, and each sheet that was named, by itself: any may be stacked or joined."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ll144.config.model import Config
from ll144.errors import InputError, together
from ll144.intake.source_opening import open_applicants
from ll144.intake.sources import Source
from ll144.intake.table_views import view_of


class OpenedPart(NamedTuple):
    """A file, or one of its sheets, which `source.layout.sheets` then names."""

    path: Path
    source: Source


def is_workbook(file: Path) -> bool:
    return file.suffix.lower() in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def open_parts(files: Sequence[Path], sheets: Sequence[str]) -> list[OpenedPart]:
    """Of several workbooks, each is read from those of `sheets` that it has."""
    books = list(filter(is_workbook, files))
    held = {book: [x for x in sheets if len(books) == 1 or has_sheet(book, x)] for book in books}
    strays = [name for name in sheets if not any(name in own for own in held.values())]
    parts, errors = list[OpenedPart](), []
    for file in files:
        try:
            source = _open(file, [*held[file], *strays] if file in held else ())
            parts += (OpenedPart(file, one) for one in _each_sheet(source))
        except InputError as error:
            errors.append(error)
    if errors:
        raise together(errors)
    return parts


def _open(file: Path, sheets: Sequence[str]) -> Source:
    return open_applicants(Config.model_validate({"input": {"files": [file], "sheets": sheets}}))


def has_sheet(book: Path, name: str) -> bool:
    try:
        _open(book, [name])
    except InputError as error:
        return "has no sheet" not in str(error)
    return True


def _each_sheet(source: Source) -> Iterator[Source]:
    if len(source.layout.sheets) < 2:
        yield source
        return
    for view in map(view_of, source.tables):
        count, selected = (view.headers.get(column, column) for column in view.count_columns)
        unmatched = replace(view_of(view.table), count_columns=(count, selected))
        yield Source((unmatched,), source.layout.model_copy(update={"sheets": (view.sheet,)}))
