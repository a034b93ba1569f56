"""Writes the steps of the query that count scores in bins with round edges."""

from ll144.warehouse.bins import STEPS, Extent, bin_dimensions
from ll144.warehouse.layout import Fact, QueryLayout
from ll144.warehouse.query.statement import SqlStatement


def count_bins(
    sql: SqlStatement, layout: QueryLayout, fact: Fact, rows: str, shared: Extent | None
) -> None:
    """Count people in the bins of `diagnostics.counting.scores.round_edges`."""
    assert fact.score
    score, ten = fact.value, sql.number(10)
    if shared:
        lowest, highest = map(sql.number, shared[:2])
        ends = f"SELECT {lowest} AS lowest, {highest} AS highest, {int(shared.whole)} AS integral"
    else:
        ends = (
            f"SELECT COALESCE(MIN({score}), 0) AS lowest, COALESCE(MAX({score}), 0) AS highest, "
            f"MIN(CASE WHEN {score} <> FLOOR({score}) THEN 0 ELSE 1 END) AS integral FROM {rows}"
        )
    # A hair less, so that the rounding of a float cannot tip it over to the next round width.
    least = (
        f"GREATEST(COALESCE(NULLIF(highest - lowest, 0) / {STEPS}, 1), integral, "
        f"GREATEST(ABS(lowest), ABS(highest)) * {sql.number(1e-12)}) * {sql.number(1 - 1e-9)}"
    )
    select = f"SELECT {least} AS finest FROM ({ends}) AS ends"
    power = f"CAST(FLOOR(LN(finest) / LN({ten})) AS BIGINT)"
    select = f"SELECT finest, {power} AS exponent FROM ({select}) AS spans"
    digit = " ".join(f"WHEN finest <= {d} * POWER({ten}, exponent) THEN {d}" for d in (2, 5))
    width = sql.step(
        f"width_{fact.number}",
        f"SELECT exponent, CASE {digit} ELSE 10 END AS digit, "
        f"POWER({ten}, GREATEST(exponent, 0)) AS up, POWER({ten}, GREATEST(-exponent, 0)) AS down "
        f"FROM ({select}) AS powers",
    )
    oriented_score = f"(0 - {score})" if fact.score.lower_is_better else score
    nearest = sql.step(
        f"nearest_{fact.number}",
        f"SELECT *, CAST(ROUND({oriented_score} * down / up / digit) AS BIGINT) AS edge "
        f"FROM {rows} CROSS JOIN {width} WHERE {score} IS NOT NULL",
    )
    # Dividing last gives the float nearest to the decimal edge, so 0.3 meets the edge 0.3.
    index = f"CASE WHEN {oriented_score} < edge * digit * up / down THEN edge - 1 ELSE edge END"
    facts, joins = bin_dimensions(layout)
    labels = [text for one in facts for text in one.texts] + [f"answers_{j}" for j in joins]
    fields = [str(fact.number), "digit", "exponent", index, *labels]
    sql.count("bin", fields, nearest, carried=["people"], n="SUM(people)")
