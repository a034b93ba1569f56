import pytest

import ll144
from ll144.config.method import Method
from ll144.render.blocks import Span
from ll144.report.words import load_words


def overridden(tmp_path, text):
    (tmp_path / "wording").mkdir()
    (tmp_path / "wording" / "summary.toml").write_text(text)
    return load_words(Method(), tmp_path)


def test_users_text_is_never_markup_or_a_placeholder():
    text = load_words(Method()).rich("common.labelled", label="{text}", text="**{label}**")
    assert "".join(span.text for span in text) == "{text}. **{label}**"
    assert text[-1] == Span("**{label}**")


def test_a_user_can_reword_a_sentence(tmp_path):
    words = overridden(tmp_path, 'title = "Review of {tool}"')
    assert words("summary.title", tool="X") == "Review of X"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('title = "Review"', "{tool}"),
        ('[fact]\ndate = ""', "must not be empty"),
        ('titel = "Review of {tool}"', 'Did you mean "title"'),
        ('fact = "x"', "another form"),
    ],
)
def test_an_override_cannot_drop_anything(tmp_path, text, cause):
    with pytest.raises(ll144.ConfigError, match=cause):
        overridden(tmp_path, text)
