import pytest

from ll144 import eeo1, resources
from ll144.eeo1 import RACES, UNKNOWN
from ll144.errors import ConfigError
from ll144.intake import headers
from ll144.intake.count_tables.headings import read_heading
from ll144.labels import Unclear, Vocabulary
from ll144.labels.text import key


def extended(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return Vocabulary.load(folder)


def test_a_users_spellings_extend_ours(tmp_path):
    vocabulary = extended(
        tmp_path, "race.toml", '[names]\nblack = ["B", "Garifuna"]\nwhite = ["1"]'
    )
    assert vocabulary.race("b") == {"black"}
    assert vocabulary.race("1;B") == {"black", "white"}
    assert vocabulary.race("Garifuna (Not Hispanic), Asian") == {"black", "asian"}
    assert vocabulary.race("Black") == {"black"}
    assert isinstance(vocabulary.race("-1"), Unclear)
    assert isinstance(Vocabulary.load().race("Garifuna"), Unclear)


def test_a_users_spelling_wins_over_ours(tmp_path):
    (tmp_path / "sex.toml").write_text('[names]\nfemale = ["M"]\nmale = ["H"]')
    (tmp_path / "outcomes.toml").write_text('[names]\nyes = ["Offer"]\nno = ["N/A"]')
    (tmp_path / "hispanic.toml").write_text('[codes]\nno = ["1"]')
    vocabulary = extended(tmp_path, "race.toml", '[names]\npacific_islander = ["Filipino"]')
    assert vocabulary.race("Filipino") == vocabulary.race("3 - Filipino") == {"pacific_islander"}
    assert [vocabulary.sex(label, ["H", "M"]) for label in "HM"] == ["male", "female"]
    assert (vocabulary.yes_no("offer"), vocabulary.yes_no("N/A")) == (True, False)
    assert vocabulary.hispanic("1", ["0", "1"]) == "no"


def test_placing_other_leaves_longer_labels_alone(tmp_path):
    vocabulary = extended(tmp_path, "race.toml", '[names]\nunknown = ["Other"]')
    assert vocabulary.race("Other") == set()
    assert vocabulary.race("Native Hawaiian or Other Pacific Islander") == {"pacific_islander"}


def test_a_user_can_have_a_label_asked_about(tmp_path):
    vocabulary = extended(tmp_path, "race.toml", '[ask]\nnative_american = ["NA"]')
    assert vocabulary.race("NA") == Unclear("native_american")


def test_a_user_can_add_a_way_to_decline(tmp_path):
    vocabulary = extended(tmp_path, "answers.toml", '[declined]\nwhole = ["Keine Angabe"]')
    assert vocabulary.sex("keine Angabe") == vocabulary.hispanic("Keine Angabe") == "unknown"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[names]\nblak = ["B"]', r'"blak" has no meaning in \[names\]. Did you mean "black"'),
        ('[name]\nblack = ["B"]', 'Did you mean "names"'),
        ('black = ["B"]', '"black" has no meaning in the file'),
        ("[names]\nblack = [2]", "Put each spelling in quotes"),
        ('[names]\nblack = [" "]', "is blank"),
        ('[names]\nblack = "B"', "another form"),
        ('[names]\nblack = ["A"]\nasian = ["a"]', "under both black and asian"),
    ],
)
def test_a_faulty_override_is_named(tmp_path, text, message):
    with pytest.raises(ConfigError, match=rf"race\.toml: .*{message}"):
        extended(tmp_path, "race.toml", text)


@pytest.mark.parametrize("name", ["sex.toml", "race.toml", "hispanic.toml", "outcomes.toml"])
@pytest.mark.parametrize("beside_names", [("codes", "ask"), ("grammar",)])
def test_no_bundled_spelling_has_two_meanings(name, beside_names):
    tables = resources.load("categories", name)
    meanings = {}
    for table in ("names", "origins", "rare", "paired", *beside_names):
        for meaning, spellings in tables.get(table, {}).items():
            for spelling in spellings:
                found = (table == "ask", meaning)
                assert meanings.setdefault(key(spelling), found) == found, spelling


def test_no_word_that_needs_a_name_beside_it_is_read_alone(vocabulary):
    tables = resources.load("categories", "race.toml")
    codes = {key(code) for listed in tables["codes"].values() for code in listed}
    details = [text for listed in tables["details"].values() for text in listed]
    for spelling in (text for text in details if key(text) not in codes):
        for label in (spelling, key(spelling).upper()):
            assert isinstance(vocabulary.race(label), Unclear), label


def test_every_bundled_race_spelling_reads_as_listed(vocabulary):
    tables = resources.load("categories", "race.toml")
    assert set(tables["names"]) == {*RACES, eeo1.MENA, UNKNOWN}
    for table in ("names", "origins", "rare", "codes", "wordings"):
        for category, spellings in tables[table].items():
            for spelling in spellings:
                assert vocabulary.race(spelling) == {category}, spelling


def test_a_users_lists_are_read_anew_once_they_are_edited(tmp_path):
    for sex, role in (("male", "sex"), ("female", "race")):
        (tmp_path / "sex.toml").write_text(f'[names]\n{sex} = ["Zed"]')
        (tmp_path / "columns.toml").write_text(f'[{role}]\nnames = ["Quux"]')
        assert Vocabulary.load(tmp_path).sex("Zed") == sex
        assert headers.role("Quux", tmp_path).role == role
        assert read_heading("Zed Applicants", tmp_path).sex == "Zed"
    (tmp_path / "sex.toml").unlink()
    assert read_heading("Zed Applicants", tmp_path).sex == ""
