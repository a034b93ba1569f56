"""Reads the labels in a published audit's cells as a table, a sex or a race/ethnicity."""

import re
from dataclasses import dataclass

from ll144 import eeo1
from ll144.labels import Unclear, Vocabulary, fold

LABELS = ("ethnicity", "sex", "race", "category")

_CUSTOM_CATEGORY = re.compile(r"(?i)other\s*:\s*(\S.*)", re.DOTALL)
_TOTAL = re.compile(r"(grand |sub-?)?totals?|overall|(all|both|any)( \w+)?")
FOOTNOTE_MARKS = re.compile(r"[*†‡§¹²³⁴⁵⁶⁷⁸⁹⁰]+")
_SEX_WORD = re.compile(r"(?i)(?<![a-z])(?:(?:fe)?males?|(?:wo)?m[ae]n)(?![a-z])")
_NO_LABEL = re.compile(r"[-–—−\s]*")


@dataclass(frozen=True)
class RowLabel:
    """The sex and race that a cell or a row names. Each is empty if it names none."""

    sex: str = ""
    race: str = ""
    not_hispanic: bool = False
    total: bool = False


def table_named(text: str) -> str | None:
    """The table that `text` names, or "unknown" for the row with one count for all three."""
    words = set(re.findall("[a-z]+", fold(text)))
    sex, race = words & {"sex", "gender"}, words & {"race", "ethnicity"}
    if eeo1.UNKNOWN in words:
        return eeo1.UNKNOWN
    if (sex and race) or any(word.startswith("intersect") for word in words):
        return "intersectional"
    return "sex" if sex else "race" if race else None


def read_label(text: str, column: str, vocabulary: Vocabulary) -> RowLabel | None:
    """Read one label; None if unclear. A merged cell may put a sex under race, or the reverse."""
    label = " ".join(FOOTNOTE_MARKS.sub("", text).split())
    # The rule's own table has "Non/Hispanic or Latino".
    label = re.sub(r"(?i)\bnon ?/ ?(?=hisp)", "Not ", label)
    if _NO_LABEL.fullmatch(label):
        return RowLabel()
    if _TOTAL.fullmatch(fold(label)):
        return RowLabel(total=True)
    if custom := _CUSTOM_CATEGORY.fullmatch(label):
        return _custom_category(custom[1], column)
    sex = vocabulary.sex(label)
    if column == "sex" and not isinstance(sex, Unclear):
        return _custom_category(label, column) if sex == eeo1.NON_BINARY else RowLabel(sex=sex)
    if race := _race(label, vocabulary):
        return race
    if len(words := _SEX_WORD.findall(label)) == 1:
        rest = _SEX_WORD.sub("", label).strip(" +,/&:;-–—").removesuffix("()").strip()
        race = _race(rest, vocabulary) if rest else RowLabel()
        if race and isinstance(sex := vocabulary.sex(words[0]), str):
            return RowLabel(sex, race.race, race.not_hispanic)
    if column == "category" and sex == eeo1.NON_BINARY and fold(label) != "other":
        return _custom_category(label, "sex")
    return None


def _custom_category(label: str, column: str) -> RowLabel:
    """A category that the audit defines for itself, beyond the EEO-1 categories."""
    return RowLabel(sex=label) if column == "sex" else RowLabel(race=label)


def _race(label: str, vocabulary: Vocabulary) -> RowLabel | None:
    races = vocabulary.race(label)
    if isinstance(races, Unclear) or len(races) > 1:
        return None
    if eeo1.MENA in races:
        return _custom_category(label, "race")
    if not races and vocabulary.hispanic(label) == "no":
        return RowLabel(not_hispanic=True)
    return RowLabel(race=min(races, default=eeo1.UNKNOWN))
