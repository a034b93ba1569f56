import pytest
from hypothesis import given
from hypothesis import strategies as st

from ll144.labels import fold


@pytest.mark.parametrize(
    ("one", "other"),
    [("  Not\u00a0 Selected\n", "not selected"), ("Sí", "SI\u0301"), ("Straße", "STRASSE")],
)
def test_case_spaces_and_unicode_forms_fold_together(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(("one", "other"), [("A+", "A-"), ("-1", "1"), ("sí", "si"), ("a b", "ab")])
def test_punctuation_and_accents_stay(one, other):
    assert fold(one) != fold(other)


@given(st.text())
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text)
