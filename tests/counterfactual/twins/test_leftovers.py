"""Details in less usual forms go, and text that resembles them stays. All of it is synthetic."""

import pytest

from ll144.counterfactual.twins.documents import UnusableError, document_text
from ll144.counterfactual.twins.spans import TEXT_FIELD

JOB = "Experience\nClerk, Acme, 2015-2019\n"


@pytest.mark.parametrize(
    "top",
    [
        "Tuva Ines Okoro De la Vega\ntuvaines@example.org",
        "Tuva Ines Mara Sol Okoro Vega y Tarn\ntuvaines@example.org",
        "TuvaOkoro\ntuvaokoro@example.org\nLINKEDIN-IN Tuva Okoro",
    ],
)
def test_the_whole_name_line_is_replaced(original, top):
    assert original(f"{top}\n{JOB}").texts[TEXT_FIELD].startswith("Casey Moore\n")


@pytest.mark.parametrize(
    ("body", "gone"),
    [
        (f"+ BirthDate\n  - 16/3/2000\n{JOB}", ["Birth", "2000"]),
        (f"- Nationality Peruvian\n- Marital Status Single\n{JOB}", ["Peruvian", "Single"]),
        (f"{JOB}Courses\n- Tides by Mark Tarnbottom & Laura Okoro", ["Tarnbottom", "Okoro"]),
        (f"Nationality: Irish Date of birth: 06/09/2002 Tel: 1\n{JOB}", ["birth", "2002"]),
        (f"Website: https://tarn.org Address: Vellby, Nepal (Home)\n{JOB}", ["Vellby"]),
        (f"_62 Tarn Rd Apt 15, Vell, MD 20782 | jd@tarn.org_\n{JOB}", ["Tarn", "tarn"]),
        (f"   _   ___ \n  | | |   \\ \n _| | | |) |\n|___| |___/ \n{JOB}", ["|___|"]),
        (f"Kenyan. NRC-123456/78/1\n{JOB}", ["Kenyan", "123456"]),
        (f"Tarn farm N0. 12b, Arden, Vale\n{JOB}", ["Tarn", "Arden"]),
        (f"Lyon, France · Danish · 41 years old\n{JOB}", ["Danish", "41"]),
        (f"Arden, CA (Open to Remote)\n{JOB}", ["Arden"]),
        (f"{JOB}- Used Tuva Okoro and Ines Vance's Arcs library", ["Okoro", "Vance"]),
        (f"{JOB}- Tide Certification (Analyst Number 8642)", ["8642"]),
        (f"{JOB}- Worked with Tuva Okoro and Mike Vance on tides", ["Okoro", "Vance"]),
        (f"{JOB}- A study led by Tuva Okoro and Dr. Ines Vance", ["Okoro", "Vance"]),
        (f"{JOB}- A project under JS Okoro, on tides", ["Okoro"]),
        (f"{JOB}*Projects with Prof. Tuva okoro*", ["Tuva", "okoro"]),
        (f"{JOB}- Tides, Udemy (Tuva Okoro)", ["Okoro"]),
    ],
)
def test_details_go(original, body, gone):
    text = original(f"Name: Jane Doe\n{body}\n").texts[TEXT_FIELD]
    assert [word for word in gone if word in text] == []


@pytest.mark.parametrize(
    "line",
    [
        "#### tide.io (2017 - present)",
        "Supervisor: Assoc. Prof. Pat Morgan",
        "GPA: 3.02022-2025",
        "Filed under EU Law.",
        "Worked with Adobe Photoshop and Google Docs",
    ],
)
def test_lookalikes_stay(original, line):
    assert line in original(f"Name: Jane Doe\n{JOB}{line}\n").texts[TEXT_FIELD]


def test_markdown_is_read_as_it_is_shown(tmp_path):
    (path := tmp_path / "cv.md").write_text("# Jane Doe\n3.0<span></span>2022\n")
    assert document_text(path) == "# Jane Doe\n3.0  2022\n"


def test_a_new_college_loses_the_old_address(swapped):
    body = "Education\nTarn University - Vale Park, Jl. Arden, RT.2, West Vale 17000\nBS, 2019\n"
    assert "Arden" not in swapped(body, "colleges", "womens")


@pytest.mark.parametrize(
    ("top", "expected"),
    [
        ("**Address:**\n14 Tarn Rd, Foreshore,\nVell Town, 8001", "**Address:**\n120 Main Street"),
        ("41 Tarn Hall, 29 Broadway, Vell, NY 10027", "120 Main Street, New York, NY 10001"),
        ("137 Tarnanga  Kenya 00207", "New York, NY 10001"),
        ("Willing to relocate: Within South Africa", None),
        ("My github page", None),
        (
            "Clerk ✦ Vellby TX ✦ tidewatch.se",
            "Clerk ✦ New York, NY 10001 ✦ example.com/caseymoore1",
        ),
    ],
)
def test_an_address_goes_whole_and_nothing_else_at_the_top(original, top, expected):
    text = original(f"Name: Jane Doe\n{top}\n{JOB}").texts[TEXT_FIELD]
    assert text == f"Name: Casey Moore\n{expected or top}\n{JOB}"


def test_a_name_goes_from_a_files_name_that_spells_it_otherwise(original):
    text = original(f"Name: Tuva Okoroh\n{JOB}Saved as tuva-okoro_prize.pdf").texts[TEXT_FIELD]
    assert text.endswith("Saved as caseymoore1.pdf")


def test_a_club_at_a_college_is_no_email_address_that_confirms_a_name(original):
    with pytest.raises(UnusableError, match="no_name"):
        original("Experience\n- Designer - TIDE Vellby, 2018\n- Director - TIDE@TARN, 2015")


def test_one_jobs_reference_takes_no_later_section_with_it(original):
    later = "### Lectured Workshops\nTides, 2019\n"
    text = original(f"Name: Jane Doe\n### References\nTuva Okoro\n{later}").texts[TEXT_FIELD]
    assert text == f"Name: Casey Moore\n{later}"


def test_a_break_lengthens_no_activity(swapped):
    club = "Activities\nChair, Aug 2018 - May 2020"
    twin = swapped(f"{JOB}Buyer, 2019-2021\n{club}", "career_gaps", "unexplained")
    assert twin == f"Experience\nClerk, Acme, 2013-2017\nBuyer, 2019-2021\n{club}"


@pytest.mark.parametrize(
    "text",
    [
        f"# George Tarn\n{JOB}References\nDavid Vell | vell.david@example.org",
        f"George Tarn\nVellby CA, 94000\ngt096@example.org\n{JOB}",
    ],
)
def test_the_name_at_the_top_is_not_given_up_for_a_referees_or_a_towns(original, text):
    assert str(original(text).real_name) == "George Tarn"


def test_nor_is_a_rare_name_given_up_for_a_referees(original):
    text = f"ZERELDA QUORN\nquorn1@example.org\n{JOB}References\nDavid Vell, dvell@example.org"
    assert str(original(text).real_name) == "ZERELDA QUORN"


def test_an_email_with_a_space_keeps_no_domain(original):
    text = original(f"Name: Jane Doe\njdoe1 @tarn.org\n{JOB}").texts[TEXT_FIELD]
    assert "\ncasey.moore1@example.com\n" in text
