"""Defines the format of the query's saved result, reads it, and checks that it is complete.

Each row holds an item and a count, `n`. An item is the name of a part, such as "cell", "label" or
"ledger", followed by that part's fields.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize
from urllib.parse import unquote

from ll144.config.model import Config
from ll144.errors import InputError, advice, counted, quoted, set_outside
from ll144.formats import LINE, InputTable
from ll144.formats.limits import MAX_PEOPLE
from ll144.intake.sources import Source
from ll144.results.account import InputFile
from ll144.warehouse.settings import digests

FORMAT, VERSION = "ll144-counts", 2
HEADER = ("ll144_counts", "n", "result_rows", "checksum")
ITEM_SEPARATORS = "~^+"
"""The separators of an item's fields, of one answer's columns, and of one person's rows."""
ESCAPED = f'%{ITEM_SEPARATORS},;|"\\\t\r\n'
"""These are percent-encoded, so no cell needs quotes or holds anything like a separator."""
_ENCODED_LETTERS = re.compile("(?:%[89A-F][0-9A-F])+")


@dataclass(frozen=True)
class CountsRow:
    """One item of the result. `raw` holds its fields, still percent-encoded."""

    raw: tuple[str, ...]
    n: int
    file: int
    place: str

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(map(unquote, self.raw))


@dataclass(frozen=True)
class CountsFile:
    """The items of one result, or of several employers' results together, by part."""

    name: str
    inputs: tuple[InputFile, ...]
    parts: Mapping[str, Sequence[CountsRow]]

    def __getitem__(self, part: str) -> Sequence[CountsRow]:
        return self.parts.get(part, ())

    def items_for(self, part: str, subject: int) -> list[CountsRow]:
        """The items of `part` whose first field is `subject`, without that field."""
        return [replace(i, raw=i.raw[1:]) for i in self[part] if i.raw[0] == str(subject)]

    def modes(self) -> set[str]:
        """How the results report scores: the `QueryRequest.scores` of each query."""
        return {item.fields[2] for item in self["format"]}

    def person_columns(self) -> list[str]:
        """For each file, the column by which its query told people apart, or ""."""
        named = {item.file: "".join(item.fields) for item in self["person"]}
        return [named.get(file, "") for file in range(len(self.inputs))]

    def table_columns(self) -> list[list[str]]:
        """The columns of each table, which have to be the same in every file."""
        files = range(len(self.inputs))
        each = [sorted(i.fields for i in self["table"] if i.file == file) for file in files]
        held = [[list(columns) for _, _, *columns in tables] for tables in each]
        if any(list(map(set, other)) != list(map(set, held[0])) for other in held):
            raise InputError(
                f"{self.name}: these results have their columns in different tables, and cannot be "
                "pooled. "
                + advice(
                    terminal="Give ll144 sql the same --column flags for each employer.",
                    app=set_outside("The warehouse query"),
                )
            )
        return held[0]

    def table_name(self, table: int) -> str:
        return ", ".join(dict.fromkeys(item.fields[0] for item in self.items_for("table", table)))


def answer_rows(raw: str) -> list[tuple[str, ...]]:
    """One person's rows in a joined table, each with a label for every column of answers."""
    return [
        tuple(map(unquote, row.split(ITEM_SEPARATORS[1]))) for row in raw.split(ITEM_SEPARATORS[2])
    ]


def run_again() -> str:
    """The fix for a result that was damaged after the query ran."""
    return advice(
        terminal="Run the query again, and save its whole result unchanged.",
        app="The query was set outside the app, so ask whoever set it up for its whole result, "
        "unchanged. Add that on the Files page.",
    )


def holds_counts(table: InputTable) -> bool:
    return any(column.lower() == HEADER[0] for column in table.columns)


def read_counts(config: Config, source: Source) -> CountsFile:
    """Read the files of counts, and check their row counts, checksums, version and settings."""
    parts: dict[str, list[CountsRow]] = defaultdict(list)
    inputs = []
    for table in source.tables:
        if not holds_counts(table):
            raise InputError(
                f"{table.name} "
                + advice(
                    terminal="is not a result of ll144 sql, as the other files are. Give rows or "
                    "counts, and not both.",
                    app="does not hold counts from a warehouse, as the other files do. Remove it, "
                    "or them, on the Files page.",
                )
            )
    for file, table in enumerate(source.tables):
        own = _read_items(source, file)
        _check_settings(table.name, own, config)
        for part, items in own.items():
            parts[part] += items
        rows = sum(map(len, own.values()))
        about = {"name": table.name, "sha256": table.sha256, "size": table.size}
        description = f"{table.description}, counts from a warehouse"
        inputs.append(InputFile.model_validate({**about, "description": description, "rows": rows}))
    labels = Counter[str]()
    for item in parts.get("label", ()):
        labels[item.raw[0]] += item.n
    if max([sum(item.n for item in parts.get("cell", ())), *labels.values()]) > MAX_PEOPLE:
        raise InputError(
            f"{source.name}: stands for more than {MAX_PEOPLE:,} rows, which is the limit. "
            + advice(
                terminal="Audit a shorter period.",
                app=f"Have it counted for a shorter period. {set_outside('The warehouse query')}",
            )
        )
    return CountsFile(source.name, tuple(inputs), dict(parts))


def _read_items(source: Source, file: int) -> dict[str, list[CountsRow]]:
    table = source.tables[file]
    data = replace(source, tables=(table,)).load(HEADER)
    texts = data.text(HEADER[0]).to_list()
    numbers, heights, checksums = (data.counts(column).to_list() for column in HEADER[1:])
    if set(heights) != {len(texts)}:
        raise InputError(
            f"{table.name}: has {counted(len(texts), 'row')}, but the query returned "
            f"{max(filter(None, heights), default=0):,}. Many SQL clients save only the first "
            f"rows, or those on the screen.\n{run_again()}"
        )

    def add_up(texts: Sequence[str]) -> bool:
        return None not in numbers and set(checksums) == {sum(numbers) + sum(map(len, texts))}

    # Some editors save an accent apart from its letter.
    if not add_up(texts) and not add_up(texts := [normalize("NFC", text) for text in texts]):
        raise InputError(
            f"{table.name}: its rows do not add up to its checksum, so it was edited or its text "
            f"was damaged in saving.\n{run_again()}"
        )
    parts = defaultdict(list)
    for text, n, line in zip(texts, numbers, data.places()[LINE], strict=True):
        # Only some engines encode what is outside ASCII, and their results may be pooled.
        text = _ENCODED_LETTERS.sub(lambda letters: unquote(letters[0]), text)
        part, *raw = text.removesuffix(ITEM_SEPARATORS[0]).split(ITEM_SEPARATORS[0])
        parts[part].append(CountsRow(tuple(raw), n, file, source.place(file, line)))
    # Clients may sort the rows, and nothing may depend on that.
    return {part: sorted(items, key=lambda item: item.raw) for part, items in parts.items()}


def _check_settings(name: str, parts: Mapping[str, Sequence[CountsRow]], config: Config) -> None:
    formats = [item.fields for item in parts.get("format", ())]
    if [fields[:1] for fields in formats] != [(FORMAT,)]:
        raise InputError(f"{name}: has no row that names its format.\n{run_again()}")
    if (version := "".join(formats[0][1:2])) not in map(str, range(1, VERSION + 1)):
        raise InputError(
            f"{name}: is version {quoted(version)} of {FORMAT}, and this release reads up to "
            f"version {VERSION}. Upgrade ll144, or write the query again with this release."
        )
    stored = [digest for item in parts.get("settings", ()) for digest in item.fields]
    now = digests(config)
    if changed := [
        section for section, digest in now.items() if f"{section} {digest}" not in stored
    ]:
        if "[columns]" in changed and config.labels.missing:
            changed[0] = "[columns] or [labels.missing]"
        raise InputError(
            f"{name}: these counts come from a query that was written with other settings"
            + advice(
                terminal=f" under {', '.join(changed)}.\nGive the config that ll144 sql was given, "
                "or write the query anew and have it run again.",
                app=". Undo any change to the columns or to who is counted. Otherwise the query "
                f"must be written anew. {set_outside('The warehouse query')}",
            )
        )
