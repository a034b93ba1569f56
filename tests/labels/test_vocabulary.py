import csv

from hypothesis import given
from hypothesis import strategies as st

from ll144.eeo1 import RACES
from ll144.labels import Unclear
from ll144.labels.vocabulary import LONGEST_LABEL

PIECES = [
    *["White", "Asian", "Pacific Islander", "Hispanic", "Latino", "Filipino", "Indian", "Male"],
    *["M", "N", "not", "or", "and", "other", "etc", "yes", "no", "1", "2", "hired", "unknown"],
    *[" - A person", "(e.g.", "(USA)", "â€™", "Ã", "\u0301", "ß", "İ", "\ud800", "\x00"],
    *" ,/;|()[]{}-:.?'\"\n\\+_",
]
LABELS = st.text() | st.builds(
    str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(PIECES), max_size=12)
)


def category(vocabulary, field, label):
    """A reading in the terms of the reference list."""
    found = getattr(vocabulary, field)(label)
    if isinstance(found, Unclear):
        return "ask"
    if field != "race":
        return "other" if found == "non_binary" else found
    races = {"white" if race == "mena" else race for race in found}
    if "hispanic" in races:
        return "hispanic"
    return "two_or_more" if len(races) > 1 else min(races, default="unknown")


def test_every_reference_label_maps_as_expected(vocabulary, reference_data):
    with (reference_data / "labels.csv").open(encoding="utf-8", newline="") as file:
        rows = [(row["field"], row["label"], row["expected"]) for row in csv.DictReader(file)]
    assert len(rows) > 300
    assert [(field, label, category(vocabulary, field, label)) for field, label, _ in rows] == rows


@given(LABELS, st.lists(LABELS, max_size=3))
def test_any_text_gets_a_known_answer_or_a_question(vocabulary, label, column):
    races = {*RACES, "mena"}
    for found, allowed in [
        (vocabulary.sex(label, column), {"male", "female", "non_binary", "unknown"}),
        (vocabulary.hispanic(label, column), {"yes", "no", "unknown"}),
        (vocabulary.race(label, column), races),
    ]:
        if isinstance(found, Unclear):
            assert found.suggestion in {*allowed, "unknown", None}
        else:
            assert found <= allowed if isinstance(found, frozenset) else found in allowed
    assert isinstance(vocabulary.yes_no(label), bool | Unclear | None)
    assert vocabulary.status_hint(label) in {"selected", "rejected", "undecided", None}
    assert vocabulary.race_flag(label) in {*races, None}


def test_an_overlong_label_is_asked_about_but_padding_is_not_length(vocabulary):
    assert vocabulary.race("White;" * LONGEST_LABEL) == Unclear()
    assert vocabulary.sex("Male;" * LONGEST_LABEL) == Unclear()
    assert vocabulary.race("White" + " " * LONGEST_LABEL) == {"white"}
