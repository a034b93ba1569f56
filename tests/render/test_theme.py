import re
from dataclasses import FrozenInstanceError

import pytest
from PIL import Image

from ll144 import resources
from ll144.errors import ConfigError
from ll144.render.theme import contrast, load_theme, tint

ROBOTO = resources.bundled("report_templates") / "fonts" / "Roboto-Regular.ttf"


@pytest.mark.parametrize(
    ("color", "ratio"),
    [("#000000", 21), ("#ffffff", 1), ("#767676", 4.54), ("#ff0000", 4.0), ("#0000ff", 8.59)],
)
def test_contrast_on_white_is_that_of_wcag(color, ratio):
    assert contrast(color) == pytest.approx(ratio, abs=0.005)


def test_a_tint_runs_from_white_to_its_color():
    assert [tint("#0033ff", part) for part in (0, 0.2, 1)] == ["#ffffff", "#ccd6ff", "#0033ff"]


def test_the_palest_grey_that_can_be_read_is_an_accent_and_the_next_is_not():
    assert load_theme(accent="#767676").colors.accent == "#767676"
    with pytest.raises(ConfigError, match=r"accent under \[report\].*is 4\.4.*darker"):
        load_theme(accent="#777777")


@pytest.mark.parametrize("accent", ["", "navy", "#123", "123456", "#12345g", "#123456\n"])
def test_an_accent_is_six_hex_digits(accent):
    with pytest.raises(ConfigError, match="#rrggbb"):
        load_theme(accent=accent)


@pytest.mark.parametrize("table", ["colors", "colours"])
def test_an_override_changes_only_its_keys_and_an_argument_beats_it(tmp_path, table):
    (tmp_path / "theme.toml").write_text(f'[{table}]\naccent = "#004400"\n[sizes]\nbody = 11')
    theme = load_theme(tmp_path)
    assert (theme.colors.accent, theme.sizes.body) == ("#004400", 11)
    assert theme.colors.alert == load_theme().colors.alert
    assert load_theme(tmp_path, accent="#4400AA").colors.accent == "#4400aa"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[color]\naccent = "#004400"', 'Did you mean "colors"?'),
        ("[colours]\n[colors]", "has both"),
        ('[colors]\nacent = "#004400"', 'Did you mean "accent"?'),
        ('[colors]\nmuted = "#cccccc"', "too pale"),
        ('[colors]\npanel = "#222222"', "too dark"),
        ("[colors]\nrule = 5", "rule has another form"),
        ("[sizes]\nbody = 90", "Give 8 to 13 points"),
        ("[sizes]\nbody = nan", "Give 8 to 13 points"),
        ('[sizes]\nbody = "10"', "not a number"),
        ("[sizes]\nbody = true", "not a number"),
    ],
)
def test_a_bad_override_names_its_file_and_the_fix(tmp_path, text, message):
    (tmp_path / "theme.toml").write_text(text)
    with pytest.raises(ConfigError, match=re.escape(message)) as raised:
        load_theme(tmp_path)
    assert str(tmp_path / "theme.toml") in str(raised.value)


def test_all_problems_are_listed_at_once(tmp_path):
    (tmp_path / "theme.toml").write_text('x = 1\n[colors]\nrule = "grey"\n[sizes]\nbdy = 9')
    with pytest.raises(ConfigError) as raised:
        load_theme(tmp_path)
    assert len(str(raised.value).splitlines()) == 3


@pytest.mark.parametrize("key", ["font", "bold_font", "logo"])
def test_a_missing_or_empty_file_names_its_key(tmp_path, key):
    with pytest.raises(ConfigError, match=rf"absent: cannot be read.* {key} under"):
        load_theme(**{key: tmp_path / "absent"})
    (tmp_path / "empty").touch()
    with pytest.raises(ConfigError, match=rf"empty: .*damaged.* {key} under"):
        load_theme(**{key: tmp_path / "empty"})


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda font: b"OTTO" + font[4:], "PostScript"), (lambda font: font[:9000], "damaged")],
)
def test_a_font_that_cannot_be_embedded_says_why(tmp_path, spoil, cause):
    (tmp_path / "brand.ttf").write_bytes(spoil(ROBOTO.read_bytes()))
    with pytest.raises(ConfigError, match=cause):
        load_theme(font=tmp_path / "brand.ttf")


def test_a_logo_in_another_format_is_refused(tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "logo.png", "GIF")
    with pytest.raises(ConfigError, match="not a PNG or JPEG"):
        load_theme(logo=tmp_path / "logo.png")


def test_a_theme_is_frozen():
    with pytest.raises(FrozenInstanceError):
        load_theme().logo = b""
