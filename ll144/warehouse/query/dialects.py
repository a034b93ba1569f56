"""The few pieces of SQL that differ among the five engines. The rest of the query is standard."""

from dataclasses import dataclass

from ll144.formats.cells import PADDING

_PADDED = "[" + "".join(rf"\x{{{{{ord(char):X}}}}}" for char in PADDING) + "]+"
_PERCENT_ENCODED = (
    "(SELECT STRING_AGG(CASE WHEN ASCII(letter) < 128 THEN letter ELSE UPPER(REGEXP_REPLACE("
    r"ENCODE(CONVERT_TO(letter, 'UTF8'), 'hex'), '(..)', '%\1', 'g')) END, '' ORDER BY place) "
    "FROM UNNEST(STRING_TO_ARRAY({0}, NULL)) WITH ORDINALITY AS letters(letter, place))"
)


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
    uncollated: str
    """Text without its column's collation, under which two IDs may be equal or a regex refused."""
    trimmed: str = "TRIM({0}, {1})"
    character: str = "CHR({0})"
    """A character from its code point, {0}, or from its UTF-8 in hexadecimal, {1}."""
    escapes_names: bool = False
    """Whether a name can be written in ASCII, as U&"a\\00F1o"."""
    ascii_only: str = "{0}"
    """A row of the result, percent-encoded outside ASCII if a client's encoding may lack that."""
    iso_date: str = "{0}"
    """A cell whose text starts with the year if it is stored as a date."""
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
            # A database's default never equates different texts, and unlike "C" can lowercase É.
            uncollated='({0} COLLATE "default")',
            trimmed="TRIM(BOTH {1} FROM {0})",
            escapes_names=True,
            ascii_only=f"CASE WHEN {{0}} ~ '[^ -~]' THEN {_PERCENT_ENCODED} ELSE {{0}} END",
            # A cast obeys the client's DateStyle.
            iso_date="(TO_JSON({0}) #>> '{{}}')",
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
            uncollated='({0} COLLATE "binary")',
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
            # Spark 3 has no COLLATE.
            uncollated="CAST(CAST({0} AS BINARY) AS STRING)",
            trimmed="TRIM(BOTH {1} FROM {0})",
            # Its CHR stops at 255.
            character="CAST(UNHEX('{1}') AS STRING)",
            group_mark="$",
        ),
        Dialect(
            "snowflake",
            text_type="VARCHAR",
            float_type="DOUBLE",
            matches="REGEXP_LIKE({0}, {1})",
            string_agg="ARRAY_TO_STRING(ARRAY_AGG({0}) WITHIN GROUP (ORDER BY {0}), {1})",
            uncollated="COLLATE({0}, '')",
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
            uncollated="COLLATE({0}, '')",
            number="COALESCE(SAFE_CAST({1} AS FLOAT64), SAFE_CAST({0} AS FLOAT64))",
            exact_float="FORMAT('%.17g', {0})",
        ),
    )
}
