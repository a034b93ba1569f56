"""Users read American English, and what they made from the earlier spelling keeps working."""

import re

import pytest

from ll144.config.method import Method
from ll144.errors import ConfigError
from ll144.report.wording import earlier_spellings, load_sentences
from ll144.report.words import load_words
from tests.making import write

BRITISH = re.compile(
    r"(?i)\b(\w*(colour|favour|behaviour|neighbour|labelled|modelled|cancelled|spelt)\w*"
    r"|(equal|recogn|normal|summar|organ|penal)is(e|ed|es|ing|ation)|analys(e|ed|ing)"
    r"|licence|centre|catalogue|judgement|towards|mend(s|ed)?)\b"
)
KEY, THEN, NOW = "counterfactual.column.in_favour", "Flips in favour", "Flips in favor"


def test_no_sentence_is_spelled_the_british_way():
    sentences = load_sentences(None, None)
    assert [
        key for key, text in sentences.items() if BRITISH.search(re.sub(r"{\w+}", "", text))
    ] == []


@pytest.mark.parametrize("own", ["Ours", NOW])
def test_a_release_gets_its_own_spelling_and_a_users_wording_beats_both(tmp_path, own):
    assert earlier_spellings()["0.1.0"].keys() <= load_sentences(None, None).keys()
    assert load_words(Method())(KEY) == NOW
    assert load_words(Method(), release="0.1.0")(KEY) == THEN
    override(tmp_path, own)
    assert load_words(Method(), tmp_path, release="0.1.0")(KEY) == own


def override(folder, english):
    (folder / "wording").mkdir()
    write(folder / "wording", "counterfactual.toml", f'column.in_favour = "{english}"')


@pytest.mark.parametrize("own_english", [None, THEN, "Something else"])
def test_a_translation_of_the_earlier_spelling_still_holds(tmp_path, own_english):
    (tmp_path / "locale").mkdir()
    write(tmp_path / "locale", "es.po", f'msgctxt "{KEY}"\nmsgid "{THEN}"\nmsgstr "A favor"')
    if own_english:
        override(tmp_path, own_english)
    if own_english == "Something else":
        with pytest.raises(ConfigError, match="translates other English"):
            load_words(Method(), tmp_path, language="es")
    else:
        assert load_words(Method(), tmp_path, language="es")(KEY) == "A favor"


def test_our_translation_holds_for_a_users_copy_of_the_earlier_spelling(tmp_path):
    override(tmp_path, THEN)
    ours = load_words(Method(), language="es")(KEY)
    assert load_words(Method(), tmp_path, language="es")(KEY) == ours
