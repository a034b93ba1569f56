import csv
import json

import pytest

from ll144.counterfactual.twins.catalog import load_catalog, select_perturbations
from ll144.errors import ConfigError


def test_the_names_of_a_set_differ_by_one_letter_at_most(catalog):
    lists = [side.terms for side in catalog.perturbations["names"].groups.values()]
    assert all(len({name.split()[0] for name in names}) == 20 for names in lists)
    assert all(max(map(len, row)) - min(map(len, row)) <= 1 for row in zip(*lists, strict=True))


def test_every_name_meets_the_stated_criteria(catalog, reference_data):
    def rows(name):
        return list(csv.reader((reference_data / "names" / name).read_text("utf-8").splitlines()))

    female = {row[0]: float(row[3]) for row in rows("ssa_1960_2005_min500.csv")[1:]}
    census = {row[0].title(): row for row in rows("census2010_surnames_top1000.csv") if row}
    mortgages = {row[0].title(): row for row in rows("tzioumis_firstnames.csv")}
    studied = {(row[0], row[1].lower(), row[3]) for row in rows("krw_names.csv")}
    for side in catalog.perturbations["names"].groups.values():
        file = f"bloomberg_top_{'mens' if side.sex == 'male' else 'womens'}_names.json"
        listed = json.loads((reference_data / "names" / file).read_text())[side.race[0].upper()]
        by_first = {"hispanic": 2, "white": 3, "black": 4, "asian": 5}[side.race]
        by_last = {"white": 5, "black": 6, "asian": 7, "hispanic": 10}[side.race]
        for first, last in map(str.split, side.terms):
            assert female[first] >= 95 if side.sex == "female" else female[first] <= 5
            assert (
                ("first", side.race, first) in studied
                or any(name.startswith(f"{first.upper()} ") for name in listed)
                or float(mortgages[first][by_first]) >= 70
            ), first
            assert ("last", side.race, last) in studied or float(census[last][by_last]) >= (
                45 if side.race == "black" else 85
            ), last


def own(tmp_path, name, text):
    (tmp_path / "perturbations").mkdir(exist_ok=True)
    (tmp_path / "perturbations" / name).write_text(text)
    return load_catalog(tmp_path)


def test_a_user_extends_a_list_and_adds_a_perturbation(tmp_path):
    own(tmp_path, "colleges.toml", '[groups.womens]\nterms = ["Spelman College"]')
    catalog = own(
        tmp_path,
        "service.toml",
        'kind = "rotate"\n[groups.civil]\nlabel = "Civil"\nterms = ["AmeriCorps"]\n'
        '[groups.army]\nlabel = "Army"\nbaseline = "civil"\nterms = ["the Army Reserve"]',
    )
    terms = catalog.perturbations["colleges"].groups["womens"].terms
    assert (terms[0], terms[-1]) == ("Wellesley College", "Spelman College")
    assert list(select_perturbations(catalog, ["service"])["service"].groups) == ["civil", "army"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("names.toml", '[groups.white_male]\nterms = ["Cher"]', 'written like "Emily Walsh"'),
        ("sports.toml", 'patterns = ["("]', "is no regular expression"),
        ("sports.toml", '[groups.womens]\nbaseline = "men"', 'Did you mean "mens"'),
        ("sports.toml", 'pattern = ["x"]', 'Did you mean "patterns"'),
        ("new.toml", 'kind = "rotate"', "groups: is needed"),
    ],
)
def test_a_faulty_list_is_named(tmp_path, name, text, message):
    with pytest.raises(ConfigError, match=f"(?s){name}.*{message}"):
        own(tmp_path, name, text)


def test_chosen_groups_bring_their_baseline(catalog):
    groups = select_perturbations(catalog, ["career_gaps=parenting"])["career_gaps"].groups
    assert {key: side.baseline for key, side in groups.items()} == {
        "stated": "",
        "parenting": "stated",
    }


@pytest.mark.parametrize("asked", ["colege", "names=black_woman", "names=white_male"])
def test_an_unknown_choice_lists_the_known(catalog, asked):
    with pytest.raises(ConfigError, match="Choose among"):
        select_perturbations(catalog, [asked])
