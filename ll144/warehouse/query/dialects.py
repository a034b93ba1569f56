"""The few pieces of SQL that differ among the five engines. The rest of the query is standard."""

from dataclasses import dataclass

from ll144.formats.cells import PADDING

_PADDING = " || ".join(f"CHR({ord(char)})" for char in PADDING)
_PADDED = "[" + "".join(rf"\x{{{{{ord(char):X}}}}}" for char in PADDING) + "]+"


@dataclass(frozen=True)
class Dialect:
    """One engine's SQL templates, with {0}, {1} and so on for their arguments."""

    name: str
    text_type: str
    float_type: str
    matches: str
    """A regex test. Patterns are anchored at both ends, since Snowflake always anchors them."""
    string_agg: str
    """Concatenates the values of a group, sorted and with a separator between them."""
    trimmed: str = "TRIM({0}, {1})"
    padding: str = _PADDING
    replaced: str = "REGEXP_REPLACE({0}, {1}, {2})"
    group_mark: str = "\\"
    """What stands before a group's number in a replacement."""
    number: str = "TRY_CAST({0} AS DOUBLE)"
    """A float from a cell's text, {0}, or from the stored cell, {1}, if text loses digits."""
    exact_float: str = ""
    """A float as text that reads back as the same float, if a cast does not give that."""
    materialized: str = ""
    """The keyword that keeps a step from being recomputed at each reference."""
    by_code_point: str = "{0}"
    bit_or: str = "({0} | {1})"


DIALECTS = {
    dialect.name: dialect
    for dialect in (
        Dialect(
            "postgres",
            text_type="TEXT",
            float_type="DOUBLE PRECISION",
            matches="({0} ~ {1})",
            string_agg="STRING_AGG({0}, {1} ORDER BY {0})",
            trimmed="TRIM(BOTH {1} FROM {0})",
            replaced="REGEXP_REPLACE({0}, {1}, {2}, 'g')",
            number="CAST({0} AS DOUBLE PRECISION)",
            # A cast obeys extra_float_digits, which a client may have lowered.
            exact_float="TO_CHAR({0}, '9.9999999999999999EEEE')",
            by_code_point='{0} COLLATE "C"',
        ),
        Dialect(
            "duckdb",
            text_type="TEXT",
            float_type="DOUBLE",
            matches="REGEXP_MATCHES({0}, {1})",
            materialized="MATERIALIZED",
            # Its TRIM builds the set of characters anew for each row.
            trimmed=f"REGEXP_REPLACE({{0}}, '^{_PADDED}|{_PADDED}$', '', 'g')",
            string_agg="STRING_AGG({0}, {1} ORDER BY {0})",
            replaced="REGEXP_REPLACE({0}, {1}, {2}, 'g')",
        ),
        Dialect(
            "spark",
            text_type="STRING",
            float_type="DOUBLE",
            matches="({0} RLIKE {1})",
            string_agg="ARRAY_JOIN(SORT_ARRAY(COLLECT_LIST({0})), {1})",
            trimmed="TRIM(BOTH {1} FROM {0})",
            # Its CHR stops at 255.
            padding=f"CAST(UNHEX('{PADDING.encode().hex()}') AS STRING)",
            group_mark="$",
        ),
        Dialect(
            "snowflake",
            text_type="VARCHAR",
            float_type="DOUBLE",
            matches="REGEXP_LIKE({0}, {1})",
            string_agg="ARRAY_TO_STRING(ARRAY_AGG({0}) WITHIN GROUP (ORDER BY {0}), {1})",
            number="COALESCE(AS_DOUBLE(TO_VARIANT({1})), TRY_CAST({0} AS DOUBLE))",
            exact_float="TO_VARCHAR({0}, 'S9.9999999999999999EEEE')",
            bit_or="BITOR({0}, {1})",
        ),
        Dialect(
            "bigquery",
            text_type="STRING",
            float_type="FLOAT64",
            matches="REGEXP_CONTAINS({0}, {1})",
            string_agg="ARRAY_TO_STRING(ARRAY_AGG({0} ORDER BY {0}), {1})",
            number="COALESCE(SAFE_CAST({1} AS FLOAT64), SAFE_CAST({0} AS FLOAT64))",
            exact_float="FORMAT('%.17g', {0})",
        ),
    )
}
