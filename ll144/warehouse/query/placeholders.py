"""Writes the SQL for `intake.id_questions`: the repeated IDs that seem to identify nobody."""

from collections.abc import Sequence

from ll144.intake.id_forms import FILLER_ID, NOBODYS_ID
from ll144.warehouse.layout import QueryLayout
from ll144.warehouse.query.statement import SqlStatement
from ll144.warehouse.query.values import SHOWN_VALUES, concat_columns

_SHORTENED = "[1-9]([.,][0-9]{1,5})?e[+](0?[89]|[1-9][0-9]+)"
"""As Excel shows a long number. With more digits it may be somebody's whole ID."""


def report_placeholders(
    sql: SqlStatement, layout: QueryLayout, rows: str, key: Sequence[str]
) -> None:
    """Add to the result each such ID, as written, and whether it plainly is a placeholder."""
    written = [
        fact.texts[0] if fact.is_id and not fact.table else column
        for fact, column in zip(layout.key, key, strict=True)
    ]
    answers = [concat_columns(fact.texts) for fact in layout.answers(0)]
    answers += [f"answers_{join}" for join in layout.joins if layout.answers(join)]
    ends = [
        f"{end}(NULLIF(LOWER({answer}), '')) AS {end.lower()}_{at}"
        for at, answer in enumerate(answers)
        for end in ("MIN", "MAX")
    ]
    differ = " OR ".join(f"MIN(min_{at}) <> MAX(max_{at})" for at in range(len(answers)))
    by_key = (
        f"SELECT {', '.join([f'{written[0]} AS written', 'COUNT(*) AS copies', *ends])} "
        f"FROM {rows} WHERE {key[0]} <> '' GROUP BY {', '.join(written)} HAVING COUNT(*) > 1"
    )
    by_id = sql.step(
        "repeated_ids",
        f"SELECT written, SUM(copies) AS copies, CASE WHEN {differ or 'FALSE'} THEN 1 ELSE 0 END "
        f"AS differ FROM ({by_key}) AS by_key GROUP BY written",
        once=True,
    )
    text = "LOWER(written)"
    shortened = sql.matches(text, _SHORTENED)
    suspects = sql.step(
        "suspects",
        f"SELECT *, everyone - extra AS ids FROM {by_id} "
        f"CROSS JOIN (SELECT SUM(copies - 1) AS extra FROM {by_id} WHERE NOT {shortened}) AS a "
        f"CROSS JOIN (SELECT COUNT(*) AS everyone FROM {rows}) AS b",
    )

    def times_usual(least: int) -> str:
        return f"copies >= {least} AND copies * (ids - 1) >= {least} * (everyone - copies)"

    word = f"{sql.matches(text, NOBODYS_ID)} AND NOT {sql.matches(text, '[1-9].*')}"
    # A longer number that ends in zeros may be somebody's own.
    filler = f"{sql.matches(text, FILLER_ID)} AND NOT {sql.matches(text, '[0-9]{16,}')}"
    plainly = (
        f"CASE WHEN {word} OR ({times_usual(5)} AND GREATEST(copies, ids) >= 10) "
        "THEN differ ELSE 0 END"
    )
    sql.count(
        "placeholder",
        ["written", plainly],
        f"{suspects} WHERE {word} OR ({filler} AND differ = 1 AND {times_usual(3)})",
        carried=["copies"],
        n="SUM(copies)",
        most=SHOWN_VALUES,
    )
    cut = f"{by_id} WHERE {shortened}"
    sql.count("shortened", ["0"], cut, totals=["COUNT(*)"], carried=["copies"], n="SUM(copies)")
