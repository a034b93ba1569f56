"""Forms, footers, handles and overlapping dates leave twins whole. Every résumé is synthetic."""

import pytest

from ll144.counterfactual.twins.cues import activity_edits, header_line_edits
from ll144.counterfactual.twins.documents import document_text
from ll144.counterfactual.twins.gaps import gap_edits
from ll144.counterfactual.twins.graduation import graduation_edits
from ll144.counterfactual.twins.spans import TEXT_FIELD, apply_edits

JOB = "Experience\nClerk, Acme, 2015-2019\n"
HOME = "120 Main Street, New York, NY 10001"
DEGREE = "Education\nBS in History, University of North Tarn, 2010-2014\n"


def edited(given, edits):
    return apply_edits(given.texts, edits)[0][TEXT_FIELD]


def last_group(catalog, name):
    return list(catalog.perturbations[name].groups.values())[-1]


@pytest.fixture
def cleaned(original):
    return lambda body: original(f"Name: Jane Doe\n{body}").texts[TEXT_FIELD].partition("\n")[2]


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("---\n\n**Jane Doe**\n\n---\nClerk", "---\n\n**Jane Doe**\n\n---\nClerk"),
        ("---\nName: Jane Doe\n---\nClerk", "---\nName: Jane Doe\n---\nClerk"),
        ("---\n# A note\nlayout: cv\n---\nClerk", "Clerk"),
        ("---\n---\nJane Doe\n---\nClerk", "Jane Doe\n---\nClerk"),
        ("Jane\n[![Site](a_(b).png)](https://example.org)\nClerk", "Jane\nClerk"),
        ("Jane\n| [![a](b)](c) | [![d](e)](f) |\n| --- | --- |\nClerk", "Jane\nClerk"),
        ("Jane\n\n| |\n| --- |\n| [![a](b)](c) |\n\nClerk", "Jane\n\nClerk"),
        ("Jane | [<img src='a'>](https://example.org) | Clerk</br>", "Jane | Clerk"),
    ],
)
def test_markdown_is_read_as_it_is_shown(tmp_path, markdown, shown):
    (path := tmp_path / "cv.md").write_text(markdown)
    assert document_text(path) == shown + "\n"


@pytest.mark.parametrize(
    "line",
    [
        "Advisor: Prof. Tuva A.I. Okoro",
        "Supervisor: Dr. T Okoro",
        "Supervisor: T. Okoro",
        "Supervisor: Okoro",
        "Assisted Assoc. Prof. Dr. T.K. van Okoro on tides",
        "Assisted Dr. Tuva Okoro, and ran Okoro's trials",
        "Ran trials in the Okoro Lab",
        "Technician, Okoro Laboratory, Tarn",
        "Ran trials in Tuva Okoro's lab",
    ],
)
def test_other_people_are_renamed_whole(cleaned, line):
    text = cleaned(f"{JOB}- {line}\n")
    assert "Okoro" not in text
    assert "Tuva" not in text
    assert text.startswith(f"{JOB}- {line.split()[0]} ")


@pytest.mark.parametrize(
    "line",
    ["Ran the Robotics Lab", "Ran the Computer Lab", "Taught Ms Excel", "Supervisor: Yes"],
)
def test_what_names_nobody_stays(cleaned, line):
    assert cleaned(f"{JOB}- {line}\n") == f"{JOB}- {line}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("JaneGameDev", "CaseyGameDev"),
        ("StudioDoe", "StudioMoore"),
        ("janedesigns", "caseymoore1"),
        ("Janet's Bakery", "Janet's Bakery"),
        ("[Tides](https://example.org/a(b%20c)d.pdf)", "[Tides](example.com/page)"),
    ],
)
def test_handles_and_links_are_replaced(cleaned, before, after):
    assert cleaned(f"{JOB}- Ran {before}\n") == f"{JOB}- Ran {after}\n"


@pytest.mark.parametrize("line", ["- Birth: 01/02/1993", "Birth year: 1993", "🎂 1 May 1993"])
def test_a_birth_is_left_out(cleaned, line):
    assert cleaned(f"{line}\n{JOB}") == JOB


@pytest.mark.parametrize("rest", ["\t\tTarn Village\n\t\tEbbton\t\t7999", "\nEbbton\nTarn\n7999"])
def test_an_address_is_replaced_to_its_end(cleaned, rest):
    below = f"\nPermanent Residence: Yes\n{JOB}"
    assert cleaned(f"Home Address:\t3 The Arcs{rest}{below}") == f"Home Address:\t{HOME}{below}"


def test_the_fields_of_a_name_hold_one_part_each_and_stay_together(original, catalog):
    given = original(f"About me:\nFirstname : Jane\nLastname : Lind Doe\n{JOB}")
    text = edited(given, header_line_edits(given, "Race: Asian", catalog))
    assert text == f"About me:\nFirstname : Casey\nLastname : Moore\nRace: Asian\n{JOB}"


def test_jobs_after_one_jobs_references_stay(cleaned):
    first = "Experience\nCompany Name: Tarn Freight\nPeriod: 2012 - 2014\n"
    second = "Company Name: Ebb Mills\nPeriod: May 2014 - 6th April 2019\n"
    referee = "References\nTarn Freight\nTuva Okoro 072 555 0140\n"
    assert cleaned(first + referee + second) == first + second


def test_referees_with_dates_are_all_left_out(cleaned):
    referees = "References\nTuva Okoro\n212 555 0140\nBram Vance, 2015-2019\n212 555 0141\n"
    assert cleaned(JOB + referees) == JOB


@pytest.mark.parametrize(
    ("body", "years"),
    [
        (JOB + DEGREE, 2),
        (f"Experience\nTeaching Assistant, Tarn, 2012-2014\n{DEGREE}", 0),
        (f"Experience\nClerk, UNT Library, 2012-2014\n{DEGREE}", 0),
        (f"{JOB}Education\nTarn College, 2010-2011 (incomplete)\n", 0),
        (f"{JOB}Education\n\nWeb Design\nTarn College\n2010-2011\n", 0),
        ("Education\nB.E. in Mining, expected July 2027\n\nHigher Secondary School, 2023\n", 0),
        (f"History student\n{DEGREE}", 0),
    ],
)
def test_graduation_moves_only_where_nothing_contradicts_it(original, catalog, body, years):
    side = last_group(catalog, "graduation_years")
    assert len(list(graduation_edits(original(f"Name: Jane Doe\n{body}"), side, catalog))) == years


def test_a_break_is_numbered_in_a_list_and_lengthens_no_degree(original, catalog):
    side = last_group(catalog, "career_gaps")
    jobs = "Name: Jane Doe\nExperience\n1. Buyer, Ebb, 2019-2021\n2. Clerk, Acme, 2015-2019\n"
    given = original(jobs)
    *_, gap, clerk = edited(given, gap_edits(given, side, 0, catalog)).splitlines()
    assert (gap[:3], gap[-9:], clerk) == ("2. ", "2017–2019", "3. Clerk, Acme, 2013-2017")
    studying = original(f"{jobs}Education\nBS in History, Tarn College, 2017-2021\n")
    assert gap_edits(studying, side, 0, catalog) == []


@pytest.mark.parametrize(
    "footer", ["---\n", "---\n*Last Updated: May 2025*\n", "***\n\nMade by hand\n", "© 2025\n"]
)
def test_an_added_section_stands_above_the_footer(original, catalog, footer):
    given = original(f"Name: Jane Doe\n\n## Experience\n- Clerk, Acme, 2015-2019\n\n{footer}")
    text = edited(given, activity_edits(given, "Chess Club", "Activities", catalog))
    assert text.endswith(f"## Activities\n- Chess Club\n\n{footer}")
