"""Writes the SQL that reduces the tables' rows to the people whom the audit covers."""

from collections.abc import Sequence

from ll144.intake.outcomes import PEOPLE, SELECTED_PEOPLE
from ll144.warehouse.layout import QueryLayout
from ll144.warehouse.meanings import Meanings
from ll144.warehouse.query.joins import SqlJoiner
from ll144.warehouse.query.placeholders import report_placeholders
from ll144.warehouse.query.repeats import (
    PLACE,
    OrderTerm,
    by_content,
    order,
    ranked,
    report_choices,
)
from ll144.warehouse.query.statement import SqlStatement
from ll144.warehouse.query.values import (
    constants,
    out_of_scope_conditions,
    report_cells,
    table_values,
)


def people_in_scope(
    sql: SqlStatement, layout: QueryLayout, tables: Sequence[Sequence[str]], known: Meanings
) -> str:
    """The step with a row for each row used. It mirrors `intake.people.read_people`."""
    constants(sql)
    rows, *joined = (table_values(sql, layout, at, name, known) for at, name in enumerate(tables))
    own = [fact for fact in layout.facts if not fact.table]
    report_cells(sql, [fact for fact in own if fact.scoping], rows)
    joiners = [SqlJoiner(sql, layout, at, step) for at, step in enumerate(joined, 1)]
    for joiner in joiners:
        rows = joiner.match(rows)
    for joiner in joiners:
        rows = joiner.attach(rows, scoping=True)
    for joiner in joiners:
        joiner.report_shared_keys(rows)
    rows = _leave_out(
        sql, layout, "in_scope", rows, out_of_scope_conditions(layout.config.scope, layout.facts)
    )
    report_cells(sql, [fact for fact in own if not fact.scoping], rows)
    for joiner in joiners:
        rows = joiner.attach(rows, scoping=False)
    rows = _resolve_repeats(sql, layout, _check_people_counts(sql, layout, rows), joiners)
    rows = _every_nth(sql, layout, rows)
    for joiner in joiners:
        joiner.close(rows)
    return rows


def _leave_out(
    sql: SqlStatement, layout: QueryLayout, name: str, rows: str, reasons: dict[str, str]
) -> str:
    """`rows` without those that meet a condition, each entered under the first that it meets."""
    if not reasons:
        return rows
    cases = " ".join(f"WHEN {condition} THEN '{reason}'" for reason, condition in reasons.items())
    reason = f"CASE {cases} ELSE '' END"
    weight = layout.named(PEOPLE)
    sql.count(
        "ledger",
        ["0", reason],
        f"{rows} WHERE {reason} <> ''",
        totals=["CAST(SUM(people) AS BIGINT)"],
        carried=[f"COALESCE({weight.value}, 0) AS people" if weight else "1 AS people"],
    )
    return sql.step(name, f"SELECT * FROM {rows} WHERE {reason} = ''")


def _check_people_counts(sql: SqlStatement, layout: QueryLayout, rows: str) -> str:
    """Report counts that are blank or below the number selected, and leave out counts of 0."""
    people, chosen = layout.named(PEOPLE), layout.named(SELECTED_PEOPLE)
    if not people:
        return rows
    sql.count("wrong", ["'blank_count'"], f"{rows} WHERE {people.value} IS NULL")
    if chosen:
        sql.count("wrong", ["'too_many'"], f"{rows} WHERE {chosen.value} > {people.value}")
    return _leave_out(sql, layout, "weighed", rows, {"zero_count": f"{people.value} = 0"})


def _key(layout: QueryLayout) -> list[str]:
    return [f"identity_{at}" for at in range(len(layout.key))]


def _resolve_repeats(
    sql: SqlStatement, layout: QueryLayout, rows: str, joiners: Sequence[SqlJoiner]
) -> str:
    key, rule = _key(layout), layout.config.input.repeats
    if not key:
        return rows
    named = (f"COALESCE({f.value}, '') AS {k}" for f, k in zip(layout.key, key, strict=True))
    rows = sql.step("identified", f"SELECT *, {', '.join(named)} FROM {rows}")
    sql.count("blank_ids", ["0"], f"{rows} WHERE {key[0]} = ''")
    if rule == "keep_all":
        return rows
    report_placeholders(sql, layout, rows, key)
    if rule is None:
        repeated = (
            f"(SELECT COUNT(*) AS copies FROM {rows} WHERE {key[0]} <> '' "
            f"GROUP BY {', '.join(key)} HAVING COUNT(*) > 1) AS repeated"
        )
        sql.count(
            "repeats", ["0"], repeated, totals=["COUNT(*)"], carried=["copies"], n="SUM(copies)"
        )
        return rows
    # Rows with the same keys for the joins have the same joined facts, so those break no tie.
    rest = [OrderTerm(column, is_text=True) for joiner in joiners for column in joiner.key]
    rest += by_content([f for f in layout.facts if not f.table and f not in layout.key])
    date = "".join(fact.value for fact in layout.of("date"))
    terms = order(layout, rule, date, layout.facts, rest)
    rows = ranked(sql, "repeats", rows, key, terms)
    report_choices(sql, "repeats", rows, key, terms)
    return _leave_out(
        sql, layout, "unrepeated", rows, {"repeat": f"{PLACE} > 1 AND {key[0]} <> ''"}
    )


def _every_nth(sql: SqlStatement, layout: QueryLayout, rows: str) -> str:
    key, step = _key(layout), layout.config.scope.every_nth
    if step == 1:
        return rows
    rows = _leave_out(sql, layout, "with_id", rows, {"no_id": f"{key[0]} = ''"})
    # Padding each run of digits puts A9 before A10.
    longer = (sql.replaced(column, "([0-9]+)", "0" * 20 + r"\1") for column in key)
    padded = [sql.replaced(column, "0*([0-9]{21})", r"\1") for column in longer]
    sorting = ", ".join(map(sql.dialect.by_code_point.format, padded + key))
    rows = sql.step(
        "in_order", f"SELECT *, DENSE_RANK() OVER (ORDER BY {sorting}) AS turn FROM {rows}"
    )
    return _leave_out(sql, layout, "sampled", rows, {"not_sampled": f"MOD(turn, {step}) <> 0"})
