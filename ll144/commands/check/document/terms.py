"""Tells what a piece of text in a table is: a figure, a column's header, or a category."""

import re
from functools import lru_cache

from ll144 import eeo1
from ll144.commands.check.published.labels import RowLabel, read_label
from ll144.commands.check.transcript import Role
from ll144.labels import Vocabulary, fold

_MARKS = re.compile(r"[*†‡§¶^¹²³⁴⁵⁶⁷⁸⁹⁰ᵃᵇᶜᵈ⚠✓✔✗✘▲▼●\ufe0f]+|\[\w{1,2}\]|(?<=[\d%]) ?\([a-e]\)")
_NUMBER = r"[<>≤≥]? ?(?:\d{1,3}(?:[ ,.']\d{3})+(?![\d.,])|\d+(?:[.,]\d+)?(?:e-\d+)?|\.\d+)(?: ?%)?"
_VERDICT = (
    r"pass(?:es|ed)?|fail(?:s|ed)?|ok|flag(?:ged)?|"
    r"ref(?:erence)?\.?(?: group)?|highest|[a-e]"
)
_FIGURE = re.compile(rf"(?i)(?:n ?= ?)?({_NUMBER})(?: ?\(?(?:{_VERDICT})\)?)?")
_COMPOUND = re.compile(rf"(?i)({_NUMBER}) ?(?:[(\[/|;]|of )(.*\d.*|[^\d]{{1,12}})")
_NO_FIGURE = re.compile(
    r"(?i)\(?([-–—−]+|#?n[/.]?a\.?\d?|n/?[cdr]|nan|#div/0!|(<|less than|under) ?2(\.0+)? ?%.*"
    r"|(excl|suppressed|withheld|omitted|redacted|insufficient"
    r"|too (few|small)(?! to judge))\w*\b.{0,30}"
    r"|(n/a|[-–—]) ?\(.{1,30}\)"
    r"|not (applicable|available|reported|calculated|computed|shown|assessed|included))\)?"
)
_REFERENCE = re.compile(r"(?i)\(?(ref\.?|reference|baseline|comparator)( group| category)?\)?")
_SIZE = re.compile(r"(?i)[,;]? ?\(?\bn ?= ?(\d[\d,]*)\)?")
_ASIDE = re.compile(r"\s*\([^()]*\)$")

_OTHER_COLUMN = re.compile(
    r"interval|\bci\b|\bp\b|\bz\b|\bs\.?d\b|deviation|signific|\bnot\b|\bnon|reject|\bmean\b|average"
    r"|differen|shortfall|expected|threshold|fifths|4/5|80 ?%|\bbelow\b|\blower\b|\bupper\b|odds"
    r"|(%|percent\w*|share|proportion) of (the |all )?(total|sample|pool|data|applicants|cand|pop)"
    r"|^(applicants?|candidates?|total|sample|pool) \(?(%|share)|^median|prior|previous|last year"
    r"|(comparator|reference|highest)( group)?('s)? (selection |scoring )?rate|^share$"
)
_ROLES: tuple[tuple[Role, re.Pattern[str]], ...] = (
    ("impact_ratio", re.compile(r"(?<!selection )\bratios?(?![a-z])|\ba?ir\b|^(adverse )?impact$")),
    (
        "rate",
        re.compile(r"\brates?(?![a-z])|%|percent|proportion|\bshare\b|\bsr\b|selection ratio"),
    ),
    (
        "selected",
        re.compile(
            r"\bsel(ected|ections|\b)|\babove\b|> ?median|advanc|\bpass(ed|ing|es|ers)|\bhire[ds]"
            r"|recommended|forward|shortlisted|successful|progress|qualified|invited|\boffers\b"
            r"|screened in|promoted|high scor|favorabl|^(#|n|no\.?|number) pass"
        ),
    ),
    (
        "applicants",
        re.compile(
            r"applica|applied|candidates|\bn\b|\bcount\b|\bnumber\b|^no\.?$|sample|\bsize\b|assessed"
            r"|people|individuals|#|headcount|takers|evaluated|scored|screened|records|volume"
            r"|employees|participants|^pool$|considered|tested"
        ),
    ),
)
_LONG_WORDS = re.compile("selected|advanced|passed|forward|applicants|candidates")
_BARE = re.compile(r"\(?(n|#|no\.?|number|count|%|percent|total)\)?")
_DIMENSION = re.compile(
    r"((by|and|or|x|of|sex|genders?|races?|ethnicity|ethnic|racial|intersection\w*+|categor\w++"
    r"|groups?|demographics?|protected|class|combined|eeo|1|results?|analysis) ?)+"
)
UNKNOWN_WORDS = re.compile(
    r"(?i)unknown|not known|undisclosed|unspecified|unreported|unidentified|declin|\bmissing\b"
    r"|\b(not|n't) (to )?(self.)?(disclos|provid|report|specif|identif|stat|say|giv|answer|record)"
    r"|opted out|\b(no|without|lack\w*)( self.reported)? (demographic|sex|gender|race)"
)
_LETTERS = {"m": "male", "f": "female"}


def unmarked(text: str) -> str:
    return " ".join(_MARKS.sub("", text).split())


def number_in(text: str) -> str | None:
    """The one number that a cell holds, without footnote marks."""
    found = _FIGURE.fullmatch(unmarked(text))
    return found[1].replace(" %", "%") if found else None


def amount_in(text: str) -> float | None:
    digits = re.sub(r"[, %]", "", number_in(text) or "")
    return float(digits) if re.fullmatch(r"\d*\.?\d+", digits) else None


def may_be_equal(one: str, other: str) -> bool:
    """Whether two figures may be one value, rounded or scaled differently, as 45.2% and 0.45."""
    if one == other:
        return True

    def spans(text: str) -> list[tuple[float, float]]:
        text = re.sub(r",(?=\d\d?%?$)", ".", text)
        if (amount := amount_in(text)) is None:
            return []
        half = 0.4999 * 10 ** -len(text.rstrip("%").partition(".")[2])
        scales = (100,) if "%" in text else (1, 100) if amount > 2 and "%" in one + other else (1,)
        return [(amount / scale, half / scale) for scale in scales]

    return any(abs(a - b) <= x + y for a, x in spans(one) for b, y in spans(other))


def is_numeric(text: str) -> bool:
    """Whether a cell holds one number, or several, as "120 (45%)" does."""
    return bool(number_in(text) or _COMPOUND.fullmatch(unmarked(text)))


def placeholder_in(text: str) -> str | None:
    """What stands for a cell that is filled but holds no number: "N/A" or "reference"."""
    bare = unmarked(text)
    if _REFERENCE.fullmatch(bare):
        return "reference"
    return "N/A" if _NO_FIGURE.fullmatch(bare) or (text.strip() and not bare) else None


def is_figure(text: str) -> bool:
    return is_numeric(text) or placeholder_in(text) is not None


def is_year(text: str) -> bool:
    return bool(re.fullmatch(r"20[12]\d", text))


def split_size(text: str) -> tuple[str, str]:
    """ "Male (n = 1,200)" as its label and its count."""
    found = _SIZE.search(text)
    return (_SIZE.sub("", text).strip(), found[1]) if found else (text, "")


def is_other_column(header: str) -> bool:
    """Whether a header is that of a figure that the rule does not ask for."""
    text = fold(unmarked(header))
    # "Impact ratio (four-fifths rule)" is a ratio all the same.
    return bool(_OTHER_COLUMN.search(_ASIDE.sub("", text) if "ratio" in text else text))


@lru_cache(maxsize=4096)
def role_of(header: str) -> Role | None:
    """Which of the four figures a header names."""
    text = fold(unmarked(header))
    if is_other_column(header) or len(text.split()) > 10:
        return None
    # A narrow column may break a word, as in "Select ed".
    text += " " + " ".join(_LONG_WORDS.findall(text.replace(" ", "")))
    return next((role for role, form in _ROLES if form.search(text.strip())), None)


def is_bare(header: str) -> bool:
    """Whether a header, such as "n" or "%", takes its meaning from the one above it."""
    return bool(_BARE.fullmatch(fold(unmarked(header))))


def is_dimension(text: str) -> bool:
    """Whether the text only says what kind of category follows, as "Race/Ethnicity" does."""
    return bool(_DIMENSION.fullmatch(" ".join(re.findall(r"[a-z\d]+", fold(unmarked(text))))))


@lru_cache(maxsize=4096)
def category_of(text: str) -> RowLabel | None:
    """The category that a label names. None for a blank too."""
    label = unmarked(split_size(text)[0]).strip(" :.")
    label = re.sub(r"(?<=[a-z)])\d$", "", re.sub(r"(?<=\w)([-/]) (?=\w)", r"\1", label))
    if not re.search("[A-Za-z]", label) or len(label) > 120 or label.count("(") != label.count(")"):
        return None
    if label.lower() in _LETTERS:
        return RowLabel(sex=_LETTERS[label.lower()])
    if is_dimension(label) or is_figure(label):
        return None
    label = re.sub(r" [x×|·•] ", " / ", label)
    if found := read_label(label, "category", Vocabulary.load()):
        return found
    if (aside := _ASIDE.search(label)) and not category_of(aside[0].strip(" ()")):
        return category_of(label[: aside.start()])
    if re.match(r"(?i)(sub-?|grand )?total\b|overall\b", label):
        return RowLabel(total=True)
    is_short = len(label.split()) <= 7 and not re.search(r"\d|\.$", text)
    return RowLabel(race=eeo1.UNKNOWN) if is_short and UNKNOWN_WORDS.search(label) else None


def names_people(text: str) -> bool:
    """Whether a label names a sex or a race/ethnicity that the rule requires."""
    label = category_of(text)
    return bool(label and (label.sex in eeo1.SEXES or label.race in eeo1.RACES))


def is_data(cells: tuple[str, ...] | list[str]) -> bool:
    """Whether these are the cells of a row of figures, and not of a header or of prose."""
    figures = [cell for cell in cells if cell and is_figure(cell)]
    texts = [cell for cell in dict.fromkeys(cells) if cell and cell not in figures]
    if not figures or sum(bool(role_of(text)) for text in texts if len(text) < 40) > 1:
        return False
    if any(map(category_of, texts)) or (
        len(texts) == 1 and is_dimension(texts[0]) and is_numeric(figures[0])
    ):
        return True
    return len(figures) > 1 and not all(map(is_year, figures))


def split_run(text: str) -> list[str]:
    """A label and its figures with single spaces between them, as cells. Else just `text`."""
    words = text.split()
    at = len(words)
    while at and is_figure(words[at - 1]):
        at -= 1
    label = " ".join(words[:at])
    return [label, *words[at:]] if len(words) - at > 1 and category_of(label) else [text]
