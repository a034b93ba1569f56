"""Writes the query's first steps, which trim a table's cells and parse them into values."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce

from ll144.config import intake
from ll144.formats.cells import PADDING
from ll144.intake.bad_values import NO_VALUE
from ll144.intake.date_fields import DATE
from ll144.intake.fields import value_key
from ll144.intake.filters import COMMON_ROWS
from ll144.intake.id_forms import NOBODYS_ID
from ll144.intake.missing_values import missing_in
from ll144.warehouse.layout import Fact, QueryLayout
from ll144.warehouse.meanings import Labels, Meaning, Meanings, default_meaning, expected_meanings
from ll144.warehouse.query.dates import timestamp
from ll144.warehouse.query.filters import holds_nearly, holds_part
from ll144.warehouse.query.missing import (
    is_missing_number,
    without_missing_id,
    without_missing_text,
)
from ll144.warehouse.query.statement import (
    BETWEEN_COLUMNS,
    BETWEEN_FIELDS,
    BETWEEN_ROWS,
    SqlStatement,
)

JOIN_DATE = "join_date"
SHOWN_VALUES = 8

_NUMBER = r"[-+]?([0-9]+([.][0-9]*)?|[.][0-9]+)([eE][-+]?[0-2]?[0-9]?[0-9])?"
_POINT_OR_THOUSANDS = r"[1-9][0-9]{0,2}[.][0-9]{3}"


def table_values(
    sql: SqlStatement, layout: QueryLayout, table: int, name: Sequence[str], known: Meanings
) -> str:
    """A step with the text and the value of each fact in the table, and the keys of its joins."""
    config = layout.config
    how = config.joins[table - 1] if table else config.input
    facts = [fact for fact in layout.facts if fact.table == table]
    texts, keys, values = [], [], []

    def trimmed(column: str, *, is_date: bool = False) -> str:
        cell = sql.column(column)
        text = sql.as_text(sql.dialect.iso_date.format(cell) if is_date else cell)
        return sql.dialect.trimmed.format(sql.dialect.uncollated.format(text), "c.padding")

    for fact in facts:
        for text, column in zip(fact.texts, fact.columns, strict=True):
            cell = trimmed(column, is_date=fact.kind == "date")
            if fact.score and fact.missing:
                cell = without_missing_text(sql, cell, fact.missing)
            for mark in (BETWEEN_FIELDS, BETWEEN_COLUMNS, BETWEEN_ROWS) * (not fact.is_id):
                cell = f"REPLACE({cell}, {mark}, ' ')"
            texts.append(f"{cell} AS {text}")
            if fact.kind == "filter" or (fact.labelled and is_compared(layout, fact)):
                keys.append(f"{_folded(sql, text)} AS {text}_key")
        if fact.kind in ("score", "count", "band"):
            stored = f"stored_{fact.number}"
            if "{1}" in sql.dialect.number:
                texts.append(f"{sql.column(fact.columns[0])} AS {stored}")
            number = sql.dialect.number.format(fact.texts[0], stored)
            plain = sql.matches(fact.texts[0], _NUMBER)
            # Adding zero makes −0 the same score as 0.
            keys.append(f"CASE WHEN {plain} THEN {number} + 0 END AS number_{fact.number}")
        if not fact.labelled or is_compared(layout, fact):
            values.append(f"{_value(sql, layout, fact, how, known)} AS {fact.value}")
    for index in [table] if table else layout.joins:
        join = config.joins[index - 1]
        for key, pair in zip(join_keys(layout, index), join.on.items(), strict=True):
            missing = [value for one in pair for value in missing_in(one, config.labels.missing)]
            cell = without_missing_id(sql, trimmed(pair[bool(table)]), missing)
            texts.append(f"{loose_key_sql(sql, cell) if join.match == 'loose' else cell} AS {key}")
    if isinstance(how, intake.Join) and how.date:
        texts.append(f"{trimmed(how.date, is_date=True)} AS {JOIN_DATE}_text")
        values.append(f"{timestamp(sql, f'{JOIN_DATE}_text', how.date_order)} AS {JOIN_DATE}")

    select = f"SELECT {', '.join(texts)} FROM {sql.table(name)} CROSS JOIN ll144_constants AS c"
    step = sql.step(f"text_{table}", select, once=True)
    for title, columns in (("keys", keys), ("values", values)):
        if columns:
            select = f"SELECT *, {', '.join(columns)} FROM {step}"
            step = sql.step(f"{title}_{table}", select, once=title == "values")
    return step


def constants(sql: SqlStatement) -> None:
    """Add the step that holds the whitespace characters to trim."""
    sql.step("constants", f"SELECT {sql.text(PADDING)} AS padding")


def join_keys(layout: QueryLayout, join: int) -> list[str]:
    """The query's names for the key columns of one join."""
    return [f"key_{join}_{at}" for at in range(len(layout.config.joins[join - 1].on))]


def is_compared(layout: QueryLayout, fact: Fact) -> bool:
    """Whether the query needs a label's meaning, and not only its text, to compare rows."""
    ranked = layout.config.input.repeats not in (None, "keep_all")
    return ranked or fact.table > 0 or fact.kind == "name"


def loose_key_sql(sql: SqlStatement, key: str) -> str:
    """SQL for `intake.id_forms.loose_key`: no letter case, leading zeros or final ".0"."""
    return sql.replaced(f"LOWER({key})", r"^0*([1-9][0-9]*|0)([.]0+)?$", r"\1")


def concat_columns(texts: Sequence[str]) -> str:
    """SQL that concatenates the texts of several columns into one value."""
    return f" || {BETWEEN_COLUMNS} || ".join(texts)


def _folded(sql: SqlStatement, text: str) -> str:
    """SQL for `value_key`, exact for ASCII. Its result for other text is checked afterward."""
    lower = f"REPLACE(REPLACE(LOWER({text}), CHR(223), 'ss'), CHR(160), ' ')"
    spaced = sql.replaced(lower, r"\s+", " ")
    return sql.replaced(f"TRIM({spaced})", r"^(-?[0-9]+)[.,]00?$", r"\1")


def _value(
    sql: SqlStatement, layout: QueryLayout, fact: Fact, how: intake.FileLayout, known: Meanings
) -> str:
    text, number = fact.texts[0], f"number_{fact.number}"
    match fact.kind:
        case "id":
            text = without_missing_id(sql, text, fact.missing)
            return loose_key_sql(sql, text) if layout.config.input.id_match == "loose" else text
        case "person":
            return _person(sql, text, fact.missing, loose=layout.config.input.id_match == "loose")
        case "date":
            return timestamp(sql, text, how.date_order)
        case "score" if fact.missing:
            return f"CASE WHEN NOT {is_missing_number(sql, number, fact.missing)} THEN {number} END"
        case "score":
            return number
        case "count":
            whole = f"{number} BETWEEN 0 AND 1000000000000 AND {number} = FLOOR({number})"
            if not how.decimal:
                whole += f" AND NOT {sql.matches(text, _POINT_OR_THOUSANDS)}"
            return f"CASE WHEN {whole} THEN CAST({number} AS BIGINT) END"
        case "band":
            under = [
                f"WHEN {number} < {sql.number(e)} THEN {at}" for at, e in enumerate(fact.bands)
            ]
            return f"CASE {' '.join(under)} WHEN {number} IS NOT NULL THEN {len(under)} END"
    guess = _guess(sql, layout, fact)
    exact = known.get(fact.number, {})
    return _case(sql, concat_columns(fact.texts), exact, guess)


def _person(sql: SqlStatement, text: str, missing: Sequence[str], *, loose: bool) -> str:
    """SQL for `intake.histories.person_field`."""
    same = f"CASE WHEN {text} LIKE '%@%' THEN LOWER({text}) ELSE {text} END"
    given = f"{without_missing_text(sql, text, missing)} <> ''"
    somebodys = f"{given} AND NOT {sql.matches(f'LOWER({text})', NOBODYS_ID)}"
    return f"CASE WHEN {somebodys} THEN {loose_key_sql(sql, text) if loose else same} END"


def _guess(sql: SqlStatement, layout: QueryLayout, fact: Fact) -> str:
    """SQL for a label's likely meaning, where no first pass has supplied the real one."""
    guesses = []
    for at, text in enumerate(fact.texts):
        key, default = f"{text}_key", default_meaning(fact)
        if fact.filter:
            wanted = fact.filter.keep or fact.filter.drop
            meanings: dict[str, Meaning] = dict.fromkeys(map(value_key, wanted), 1)
            default = 0
        else:
            meanings = expected_meanings(layout, fact, at)
        rest = "CAST(NULL AS BIGINT)" if default is None else str(default)
        if fact.filter and fact.filter.match == "part":
            rest = f"CASE WHEN {holds_part(sql, fact.filter, key)} THEN 1 ELSE 0 END"
        if fact.kind in ("word", "name"):
            rest, exceptions = key, {k: m for k, m in meanings.items() if m != k}
        else:
            exceptions = {k: m for k, m in meanings.items() if m != default}
        guesses.append(_case(sql, key, {(k,): m for k, m in exceptions.items()}, rest))
    return reduce(sql.dialect.bit_or.format, guesses)


def _case(sql: SqlStatement, subject: str, meanings: Mapping[Labels, Meaning], rest: str) -> str:
    alike = defaultdict(list)
    for labels, meaning in meanings.items():
        shown = sql.text(meaning) if isinstance(meaning, str) else str(meaning)
        alike["NULL" if meaning is None else shown].append(concat_columns([*map(sql.text, labels)]))
    cases = [f"WHEN {subject} IN ({', '.join(texts)}) THEN {m}" for m, texts in alike.items()]
    return f"CASE {' '.join(cases)} ELSE {rest} END" if cases else rest


def out_of_scope_conditions(scope: intake.Scope, facts: Sequence[Fact]) -> dict[str, str]:
    """Each reason to be out of scope that `facts` can show, with its condition."""
    reasons, named = {}, {fact.name: fact.value for fact in facts}
    for index, one in enumerate(scope.filters):
        if value := named.get(f"filter {index}"):
            reasons[f"filtered {index}"] = f"COALESCE({value}, 0) = {0 if one.keep else 1}"
    if scope.dated and (moment := named.get(DATE)):
        day = f"SUBSTRING({moment}, 1, 8)"
        reasons["no_date"] = f"{moment} IS NULL"
        if scope.start:
            reasons["before_window"] = f"{day} < '{scope.start:%Y%m%d}'"
        if scope.end:
            reasons["after_window"] = f"{day} > '{scope.end:%Y%m%d}'"
    return reasons


def report_unreadable(
    sql: SqlStatement, source: str, text: str, value: str, kind: str, column: str
) -> None:
    """Add to the result a column's commonest values that are neither readable nor blank."""
    wrong = f"{source} WHERE {value} IS NULL AND LOWER({text}) NOT IN ({sql.texts(NO_VALUE)})"
    fields = [sql.text(kind), sql.text(column), f"SUBSTRING({text}, 1, 41)"]
    sql.count("unreadable", fields, wrong, most=SHOWN_VALUES)


def report_cells(sql: SqlStatement, facts: Sequence[Fact], source: str) -> None:
    """Add to the result the labels and unreadable values of these facts in `source`."""
    for fact in facts:
        number, text = str(fact.number), fact.texts[0]
        if fact.kind == "name":
            sql.count("label", [number, text, fact.value], source)
        elif fact.labelled:
            sql.count("label", [number, *fact.texts], source)
        elif fact.filter:
            # The other values may be many, or be IDs, and their folding needs no check.
            doubtful = f"{fact.value} = 1 OR {sql.replaced(text, '[ -~]', '')} <> ''"
            sql.count("label", [number, text, fact.value], f"{source} WHERE {doubtful}")
            each = f"(SELECT COUNT(*) AS copies FROM {source} GROUP BY {text}) AS by_value"
            sql.count("rarity", [number, f"LEAST(copies, {COMMON_ROWS})"], each)
            if fact.filter.match != "part":
                others = (
                    f"(SELECT {text}, COUNT(*) AS copies FROM {source} WHERE {fact.value} = 0 "
                    f"GROUP BY {text}) AS by_value "
                    f"WHERE {holds_nearly(sql, fact.filter, _folded(sql, text))}"
                )
                sql.count("nearly", [number], others, carried=["copies"], n="SUM(copies)")
        elif not fact.is_id:
            # A code for "no score" was readable, though it has no value.
            value = f"number_{number}" if fact.missing else fact.value
            report_unreadable(sql, source, text, value, fact.kind, fact.columns[0])
