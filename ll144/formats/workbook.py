"""Chooses which of a workbook's sheets to read, and asks where that is not plain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, islice, takewhile

from ll144.errors import InputError, advice, counted, did_you_mean, listed, quoted
from ll144.formats.archive import READ_FAULTS
from ll144.formats.cells import trim
from ll144.formats.continuation import (
    Evidence,
    continuation_evidence,
    is_mostly_copied,
    is_sequel_name,
)
from ll144.formats.header import find_header, known_names
from ll144.formats.limits import MAX_TITLE_ROWS
from ll144.formats.model import LINE, RawRecord, RawTable, ReadOptions
from ll144.formats.sheet_cells import SheetRow
from ll144.formats.sheets import InputSheet, is_page_title, read_grid, sheet_name
from ll144.questions import choice, confirm, question, set_key
from ll144.questions.text import question_lines
from ll144.results.questions import Choice


@dataclass
class Workbook:
    """A file's sheets. The first rows of each are parsed once, and the rest only to be read."""

    name: str
    kind: str
    sheets: Sequence[InputSheet]
    options: ReadOptions
    _heads: dict[str, list[RawRecord]] = field(default_factory=dict)
    _headers: dict[str, RawRecord] = field(default_factory=dict)

    def tables(self, *, several: bool) -> list[RawTable]:
        """The table of the chosen sheet, or with `several` of each sheet that holds the data."""
        if several and self.options.sheets:
            return self._listed_tables()
        if self.options.sheet is None:
            first, filled = self._choose(several=several)
        else:
            first, filled = self.by_name(self.options.sheet), []
        tables = [self._read(first)]
        sequels = self._sequels(first) if several else []
        for sheet in takewhile(lambda sheet: self._plainly_continues(first, sheet), sequels):
            if is_mostly_copied(table := self._read(sheet, tables[0]), tables):
                break
            tables = [replace(tables[0], is_part=True), *tables[1:], table]
        read = [table.sheet for table in tables]
        if others := listed((s.name for s in filled if s.name not in read), limit=5):
            why = "known column names" if self._known_names(first) else "data"
            note = f", the only visible sheet with {why} (not read: {others})"
            tables[0] = replace(tables[0], description=tables[0].description + note)
        return self._asking_about(tables, sequels)

    def filled_sheet_names(self) -> tuple[str, ...]:
        return tuple(sheet.name for sheet in self.sheets if self._head(sheet))

    def _listed_tables(self) -> list[RawTable]:
        sheets = {sheet.name: sheet for sheet in map(self.by_name, self.options.sheets)}
        in_order = [sheet for sheet in self.sheets if sheets.get(sheet.name) is sheet]
        # A sheet with no header may stand before the one that has it.
        lead = in_order.index(max(in_order, key=self._known_names))
        tables: dict[str, RawTable] = {}
        firsts: list[InputSheet] = []
        for sheet in in_order[lead:] + in_order[:lead]:
            if firsts and self._evidence(firsts[-1], sheet) != "none":
                start = tables[firsts[-1].name] = replace(tables[firsts[-1].name], is_part=True)
                tables[sheet.name] = self._read(sheet, start)
            else:
                firsts.append(sheet)
                tables[sheet.name] = self._read(sheet)
        _refuse_copied_sheets(self.name, tables)
        sequels = [sheet for first in firsts for sheet in self._sequels(first)]
        return self._asking_about([tables[name] for name in sheets], sequels)

    def _read(self, sheet: InputSheet, continuing: RawTable | None = None) -> RawTable:
        name, kind = sheet_name(self.name, sheet.name), self.kind
        if continuing:
            kind += f", under the header of sheet {quoted(continuing.sheet or '')}"
        table = read_grid(name, kind, "row", sheet.whole, self.options, continuing, sheet.cache)
        return replace(table, sheet=sheet.name)

    def _asking_about(
        self, tables: list[RawTable], sequels: Sequence[InputSheet]
    ) -> list[RawTable]:
        """`tables`, with a question if any of the `sequels` is not among them."""
        read = [table.sheet or "" for table in tables]
        if not (unread := [sheet.name for sheet in sequels if sheet.name not in read]):
            return tables
        choices = [self._together([*read, *unread]), confirm("separate")]
        asked = question(
            "continued_sheet", self.name, "", choices, count=len(unread), sheets=listed(unread)
        )
        return [replace(tables[0], questions=(asked,)), *tables[1:]]

    def _together(self, names: Sequence[str]) -> Choice:
        change = set_key(self.options.config_table, "sheets", list(names))
        return choice("together", change, sheets=listed(names))

    def _choose(self, *, several: bool) -> tuple[InputSheet, list[InputSheet]]:
        """The sheet to read, and all the sheets that hold data."""
        if len(self.sheets) == 1:
            return self.sheets[0], []
        filled = [sheet for sheet in self.sheets if len(self._head(sheet)) > 1]
        filled = filled or [sheet for sheet in self.sheets if self._head(sheet)][:1]
        if not filled:
            raise InputError(f"{self.name} is empty. Export the data again.")
        firsts: list[InputSheet] = []
        sequels: set[str] = set()
        for sheet in filled:
            if sheet.name not in sequels:
                firsts.append(sheet)
                if several and not sheet.hidden:
                    sequels.update(one.name for one in self._sequels(sheet))
        known = [sheet for sheet in firsts if self._known_names(sheet)]
        choices = [sheet for sheet in known or firsts if not sheet.hidden]
        if len(choices) != 1:
            raise self._which_sheet(filled, choices or known or firsts, several=several)
        return choices[0], filled

    def _which_sheet(
        self, filled: Sequence[InputSheet], choices: Sequence[InputSheet], *, several: bool
    ) -> InputError:
        names = listed(sheet.name for sheet in filled)
        hidden = [sheet.name for sheet in filled if sheet.hidden]
        message = (
            f"{self.name} has data on {counted(len(filled), 'sheet')}: {names}"
            + (f" (hidden: {listed(hidden)})" if hidden else "")
            + ". "
            + advice(
                terminal=f"Say which to read, for example: --sheet {quoted(choices[0].name)}",
                app="Say which to read on the Files page.",
            )
        )
        if not several:
            return InputError(message)
        by_header: dict[frozenset[str], list[InputSheet]] = {}
        for sheet in choices:
            header = frozenset(map(str.casefold, self._header(sheet).filled))
            by_header.setdefault(header, []).append(sheet)
        together = [
            self._together([one.name for sheet in alike for one in (sheet, *self._sequels(sheet))])
            for alike in by_header.values()
            if len(alike) > 1
        ]
        table = self.options.config_table
        each = [choice("one", set_key(table, "sheet", s.name), sheet=s.name) for s in choices]
        if len(by_header) > 1:
            each.append(choice("several"))
            message += advice(
                terminal="\nTo read several with different columns, give ll144 init a --sheet for "
                "each.",
                app="",
            )
        asked = question("which_sheet", self.name, "", together + each, blocking=True, sheets=names)
        if together:
            shown = asked.model_copy(update={"choices": asked.choices[: len(together)]})
            _, *how = question_lines(shown)
            lines = [message, "Or, since sheets have the same columns:", *how]
            message = advice(terminal="\n".join(lines), app=message)
        return InputError(message, questions=[asked])

    def by_name(self, wanted: str) -> InputSheet:
        key = trim(wanted).casefold()
        exact = [sheet for sheet in self.sheets if sheet.name == wanted]
        loose = [sheet for sheet in self.sheets if trim(sheet.name).casefold() == key]
        if len(exact or loose) == 1:
            return (exact or loose)[0]
        names = [sheet.name for sheet in self.sheets]
        raise InputError(
            f"{self.name} has no sheet {quoted(wanted)}.{did_you_mean(wanted, names)} "
            + advice(
                terminal=f"Give --sheet one of {listed(names)}.",
                app=f"Choose one of {listed(names)} on the Files page.",
            )
        )

    def _sequels(self, first: InputSheet) -> list[InputSheet]:
        """The sheets that may go on with the table of `first`, up to the next such table."""
        at = self.sheets.index(first)
        later, _ = self._up_to_header(first, self.sheets[at + 1 :])
        # Excel can insert a new sheet before the old one, where no other table claims it.
        earlier, claimed = self._up_to_header(first, self.sheets[:at])
        return later if claimed else later + earlier

    def _up_to_header(
        self, first: InputSheet, sheets: Sequence[InputSheet]
    ) -> tuple[list[InputSheet], bool]:
        """Those of `sheets` that fit under `first`, and whether one with its header ends them."""
        found = []
        for sheet in sheets:
            try:
                if self._evidence(first, sheet) != "none":
                    found.append(sheet)
                elif self._head(sheet) and self._header(sheet).filled == self._header(first).filled:
                    return found, True
            except (InputError, *READ_FAULTS):
                continue  # A fault in a sheet that is not read stops nothing.
        return found, False

    def _plainly_continues(self, first: InputSheet, sheet: InputSheet) -> bool:
        plain = self._evidence(first, sheet) == "plain"
        follows = self.sheets.index(sheet) > self.sheets.index(first)
        return plain and follows and not sheet.hidden and is_sequel_name(first.name, sheet.name)

    def _evidence(self, first: InputSheet, sheet: InputSheet) -> Evidence:
        if not self._head(first):
            return "none"
        header, head = self._header(first), self._head(first)
        titles = [row for row in head if row.line < header.line]
        rows = [row for row in self._head(sheet) if not is_page_title(row, titles)]
        return continuation_evidence(header, head[len(titles) + 1 :], rows)

    def _head(self, sheet: InputSheet) -> list[RawRecord]:
        def records() -> Iterator[RawRecord]:
            for item in sheet.content():
                if isinstance(item, SheetRow) and any(cells := tuple(map(trim, item.cells))):
                    yield RawRecord(item.line, cells)

        if sheet.name not in self._heads:
            self._heads[sheet.name] = sheet.cache.remember(
                "head", lambda: list(islice(records(), 2 * MAX_TITLE_ROWS))
            )
        return self._heads[sheet.name]

    def _header(self, sheet: InputSheet) -> RawRecord:
        if sheet.name not in self._headers:
            options = replace(self.options, header_line=None)
            self._headers[sheet.name] = find_header("", "row", self._head(sheet), options)
        return self._headers[sheet.name]

    def _known_names(self, sheet: InputSheet) -> int:
        return known_names(self._header(sheet), self.options.expected) if self._head(sheet) else 0


def _refuse_copied_sheets(name: str, tables: dict[str, RawTable]) -> None:
    frames = {sheet: next(table.batches()).frame.drop(LINE) for sheet, table in tables.items()}
    for first, second in combinations(frames, 2):
        if len(frames[first]) > 1 and frames[first].equals(frames[second]):
            raise InputError(
                f"{name}: sheets {quoted(first)} and {quoted(second)} hold the same rows, so "
                "everyone in them would count twice. "
                + advice(terminal="Read only one.", app="Mark one as not used on the Files page.")
            )
