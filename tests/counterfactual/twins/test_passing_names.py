"""Names that nothing announces are replaced or asked about. Every résumé here is synthetic."""

import random

import pytest

from ll144.commands.counterfactual.make import KitRequest, check_names, make
from ll144.counterfactual.twins.originals import original_of
from ll144.counterfactual.twins.resumes import Resume
from ll144.counterfactual.twins.spans import TEXT_FIELD
from ll144.errors import InputError

TOP = "Name: Jane Doe\nExperience\nClerk, Acme, 2015-2019\n"


@pytest.mark.parametrize(
    ("line", "gone"),
    [
        ("- Photographed a play by Katarzyna Nowak", "Katarzyna Nowak"),
        ("- Introduced Kwabena Mensah to the archive", "Kwabena Mensah"),
        ("[2011] Giulia Romano :: Web design (giulia-f.com)", "Giulia Romano giulia-f"),
        ("- Headshots for Sarah Doe", "Sarah"),
        ("- Logos for Mr. Zarnov\n[2010] Josh Zarnov", "Josh Zarnov"),
        ("- [Download](/files/j-tarn-cv.pdf)", "tarn"),
        ("Github: [TideWatcher]", "TideWatcher"),
        ("TEL: 0086 155 5550 1234", "5550 1234"),
    ],
)
def test_people_and_their_links_go_unasked(original, line, gone):
    given = original(TOP + line)
    assert [word for word in gone.split() if word in given.texts[TEXT_FIELD]] == []
    assert given.possible_names == ()


@pytest.mark.parametrize(
    "line",
    [
        "- Worked with Morgan Stanley and Goldman Sachs",
        "- Scanned networks with Kali Linux",
        "- Ran the office in Santa Clara",
        "Cook, Suites by Tuva Tulsa — Tulsa, OK",
        "- Ran check-in/check-out for www.tarnhotel.org",
        "- Won the Maria Okoro Memorial Prize",
        "- Built an app with Ruby on Rails",
        "Senator Representing Art Students",
    ],
)
def test_firms_places_and_tools_stay_unasked(original, line):
    given = original(TOP + line)
    assert given.texts[TEXT_FIELD].endswith(line)
    assert given.possible_names == ()


@pytest.mark.parametrize(
    ("line", "doubtful"),
    [
        ("- Built a rig with Zerelda Quorn", "Zerelda Quorn"),
        ("- Built a rig with Kwabena", "Kwabena"),
        ("1. A theory of tides – Zerelda Milder, 2019", "Zerelda Milder"),
        ("- Took over the accounts of J. R. Tarnberton.", "J. R. Tarnberton"),
        ("- Mentored two interns, Paolo and another", "Paolo"),
        ("### Tides for All (Martin Stellar)", "Martin Stellar"),
        ("- Packaged a plugin by tokoro", "tokoro"),
        ("- Sold suits at Paolo Romano", "Paolo Romano"),
    ],
)
def test_what_may_be_a_name_stays_and_is_asked_about(original, line, doubtful):
    assert original(TOP + line).possible_names == (doubtful,)


def hiding(catalog, line, *hidden):
    resume = Resume("cv.txt", {TEXT_FIELD: TOP + line}, id="r001", hidden=hidden)
    return original_of(resume, catalog).texts[TEXT_FIELD].split("\n", 3)[3]


@pytest.mark.parametrize(
    ("line", "hidden", "expected"),
    [
        ("- A rig with Zerelda Quorn.", "zerelda quorn", "- A rig with Pat Morgan."),
        ("- Met Mark to mark up plans", "Mark", "- Met Morgan to mark up plans"),
        ("- Ran a stall (my aunt’s) in town", "(my aunt's)", "- Ran a stall in town"),
        ("- Call 518-555-0142 at the mill", "555-0142 at the mill", "- Call (212) 555-0101"),
    ],
)
def test_a_hidden_name_is_made_up_and_anything_else_goes(catalog, line, hidden, expected):
    assert hiding(catalog, line, hidden) == expected


def test_no_hidden_phrase_survives(catalog):
    draw = random.Random(7)
    text = "Zerelda Quorn and the tide mill 518-555-0142 with Dr. Ulm z@tarn.org in Vell"
    for _ in range(60):
        line = draw.sample(text.split(), 8)
        start = draw.randrange(6)
        phrase = " ".join(line[start : start + draw.randint(2, 3)])
        assert phrase not in hiding(catalog, "- " + " ".join(line), phrase), line


def test_the_kit_says_what_may_be_a_name_until_it_is_hidden(tmp_path):
    (path := tmp_path / "cv.txt").write_text(TOP + "- Built a rig with Zerelda Quorn in a week\n")
    request = {"resumes": [path], "out": tmp_path / "kit", "dry_run": True}
    ((words, around),) = check_names(KitRequest(**request))[0].possible_names
    assert (words, "rig with Zerelda Quorn in a" in around) == ("Zerelda Quorn", True)
    assert any("Zerelda Quorn" in warning for warning in make(KitRequest(**request))[1])
    kit, warnings = make(KitRequest(**request, hide=["Zerelda Quorn"]))
    assert "Quorn" not in kit.model_dump_json() + str(warnings)
    with pytest.raises(InputError, match=r"Zerelda Qorn.*no résumé holds that"):
        make(KitRequest(**request, hide=["Zerelda Qorn"]))
