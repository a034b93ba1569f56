"""Builds one SQL statement from named steps, and renders it in an engine's dialect.

Its skeleton is written as text. The user's names and values never enter that text: each appears in
it as a placeholder, and becomes a sqlglot node once the skeleton has been parsed.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import sqlglot
from sqlglot import exp

from ll144.errors import ConfigError, quoted
from ll144.warehouse.counts_file import ESCAPED, HEADER, ITEM_SEPARATORS
from ll144.warehouse.query.dialects import Dialect

# While the query works, control characters stand for the marks, so labels need no escaping yet.
BETWEEN_FIELDS, BETWEEN_COLUMNS, BETWEEN_ROWS = "CHR(31)", "CHR(30)", "CHR(29)"
CONTROLS = f"{BETWEEN_FIELDS} || {BETWEEN_COLUMNS} || {BETWEEN_ROWS}"
_UNSAFE_IN_NAMES = {"spark": r"\$\{", "bigquery": r"[`\\]"}


@dataclass
class SqlStatement:
    """Collects a query's steps (common table expressions) and the parts of its result."""

    dialect: Dialect
    _nodes: dict[str, exp.Expr] = field(default_factory=dict)
    _tables: set[str] = field(default_factory=set)
    _steps: list[str] = field(default_factory=list)
    _parts: list[str] = field(default_factory=list)

    def _placeholder(self, node: exp.Expr) -> str:
        self._nodes[name := f"placeholder_{len(self._nodes)}"] = node
        return name

    def text(self, value: str) -> str:
        """SQL for a string literal."""
        if "\0" in value:
            raise ConfigError(
                f"{quoted(value)} holds a null character, which SQL cannot. Remove it."
            )
        # Spark fills in ${name} even inside quotes, and clients rewrite the line ends in a file
        # and read it in their own encoding.
        pieces = re.split(r"(?<=\$)(?=\{)|([^ -~])", value)
        parts = [
            self._placeholder(exp.Literal.string(piece))
            if " " <= piece[0] <= "~"
            else self.dialect.character.format(ord(piece), piece.encode().hex())
            for piece in pieces
            if piece
        ]
        return f"({' || '.join(parts)})" if len(parts) > 1 else next(iter(parts), "''")

    def texts(self, values: Iterable[str]) -> str:
        return ", ".join(map(self.text, values))

    def number(self, value: float) -> str:
        return f"CAST('{float(value)!r}' AS {self.dialect.float_type})"

    def _identifier(self, name: str) -> exp.Expr:
        unsafe = _UNSAFE_IN_NAMES.get(self.dialect.name, r"\0")
        if found := re.search(rf"[\x00-\x1f]|{unsafe}", name):
            raise ConfigError(
                f"The name {quoted(name)} holds {quoted(found[0])}, which cannot be written in a "
                f"name for {self.dialect.name}. Give it another name in a view."
            )
        if self.dialect.escapes_names and not name.isascii():
            escaped = re.sub(r'[^ -~]|["\\]', lambda char: rf"\+{ord(char[0]):06X}", name)
            return exp.Var(this=f'U&"{escaped}"')
        return exp.to_identifier(name, quoted=True)

    def column(self, name: str) -> str:
        return self._placeholder(
            exp.Column(this=self._identifier(name), table=exp.to_identifier("t"))
        )

    def table(self, parts: Sequence[str]) -> str:
        """The table with this catalog, schema and name, as `t`."""
        names = zip(("this", "db", "catalog"), map(self._identifier, parts[::-1]), strict=False)
        self._tables.add(".".join(parts).lower())
        alias = exp.TableAlias(this=exp.to_identifier("t"))
        return self._placeholder(exp.Table(alias=alias, **dict(names)))

    def as_text(self, value: str) -> str:
        return f"COALESCE(CAST({value} AS {self.dialect.text_type}), '')"

    def exact_float(self, value: str) -> str:
        """SQL for a float in a form whose text reads back as the same float."""
        return self.dialect.exact_float.format(value) or value

    def matches(self, value: str, pattern: str) -> str:
        return self.dialect.matches.format(value, self.text(f"^({pattern})$"))

    def replaced(self, value: str, pattern: str, replacement: str) -> str:
        """Every match replaced. In `replacement`, \\1 is the first group."""
        replacement = replacement.replace("\\", self.dialect.group_mark)
        return self.dialect.replaced.format(value, self.text(pattern), self.text(replacement))

    def step(self, name: str, select: str, *, once: bool = False) -> str:
        """Add a named step, and return the name to select from."""
        self._steps.append(f"ll144_{name} AS {self.dialect.materialized * once} ({select})")
        return f"ll144_{name}"

    def count(
        self,
        part: str,
        fields: Sequence[str],
        source: str,
        *,
        totals: Sequence[str] = (),
        carried: Sequence[str] = (),
        n: str = "COUNT(*)",
        most: int = 0,
    ) -> None:
        """Add to the result a row for each combination of `fields` in `source`.

        `totals` and `n` are aggregates of the `carried` columns. With `most`, only so many of the
        commonest combinations are returned.
        """
        keys = [f"field_{at}" for at in range(len(fields))]
        named = [f"{value} AS {key}" for value, key in zip(fields, keys, strict=True)]
        sums = [f"{value} AS total_{at}" for at, value in enumerate([*totals, n])]
        grouped = (
            f"SELECT {', '.join(keys + sums)} "
            f"FROM (SELECT {', '.join([*named, *carried])} FROM {source}) AS each_row "
            f"GROUP BY {', '.join(keys)}"
        )
        if most:
            grouped += f" ORDER BY total_{len(totals)} DESC, {', '.join(keys)} LIMIT {most}"
        shown = map(self.as_text, [*keys, *(f"total_{at}" for at in range(len(totals)))])
        self._parts.append(
            f"SELECT {f' || {BETWEEN_FIELDS} || '.join([f'{part!r}', *shown])} AS item, "
            f"CAST(total_{len(totals)} AS BIGINT) AS n FROM ({grouped}) AS counted"
        )

    def add_constant_row(self, part: str, *fields: str) -> None:
        """Add to the result a row that is known before the query runs."""
        item = f" || {BETWEEN_FIELDS} || ".join(map(self.text, (part, *fields)))
        self._parts.append(f"SELECT {item} AS item, 0 AS n")

    def to_sql(self) -> str:
        """The whole statement as SQL, with the columns of `counts_file.HEADER`."""
        item = "item"
        for char in ESCAPED:
            item = f"REPLACE({item}, {self.text(char)}, '%{ord(char):02X}')"
        items = self.step("items", " UNION ALL ".join(self._parts))
        # A mark at the end keeps a blank or a space there from being trimmed.
        item = f"TRANSLATE({item}, {CONTROLS}, '{ITEM_SEPARATORS}') || '{ITEM_SEPARATORS[0]}'"
        result = self.step("result", f"SELECT {item} AS item, n FROM {items}")
        if (ascii_only := self.dialect.ascii_only.format("item")) != "item":
            result = self.step("ascii", f"SELECT {ascii_only} AS item, n FROM {result}")
        values = ("item", "n", "COUNT(*) OVER ()", "SUM(n + LENGTH(item)) OVER ()")
        columns = ", ".join(f"{v} AS {name}" for v, name in zip(values, HEADER, strict=True))
        skeleton = f"WITH {', '.join(self._steps)} SELECT {columns} FROM {result} ORDER BY 1"
        tree = sqlglot.parse_one(skeleton, read=self.dialect.name)
        if clash := {step.alias for step in tree.find_all(exp.CTE)} & self._tables:
            raise ConfigError(
                f"The table {quoted(min(clash))} has the name of one of the query's own steps. "
                "Put its schema before it."
            )
        for node in list(tree.find_all(exp.Column, exp.Table)):
            if node.name in self._nodes:
                node.replace(self._nodes[node.name].copy())
        raising = sqlglot.ErrorLevel.RAISE
        return tree.sql(self.dialect.name, copy=False, pretty=True, unsupported_level=raising)
