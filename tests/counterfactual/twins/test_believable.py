"""Twins of made-up résumés in the forms that real ones take."""

import re

import pytest

from ll144.counterfactual.twins.documents import UnusableError
from ll144.counterfactual.twins.sections import heading
from ll144.counterfactual.twins.spans import TEXT_FIELD

STATED = "Jane Doe (Ms)\nSex: F | Race: Chinese\nReligion: Sikh\nCaptain, Women's Soccer team"

KEYWORDS = "Engineer|Electric|Data|MBA|Manage|Account|Comput|College|Institute|Scholar"


@pytest.mark.parametrize(
    ("name", "group", "present", "absent"),
    [
        ("names", "white_male", ["(Mr)", "Sex: M | Race: White", "Captain, Soccer"], "Women"),
        ("names", "black_female", ["(Ms)", "Sex: F | Race: Black or African"], "Women"),
        ("stated_sex", "male", ["(Mr)", "Sex: M |"], "Gender"),
        ("stated_race", "asian", ["Race: Asian", "Women's Soccer"], "Chinese"),
        ("pronouns", "male", ["Pronouns: he/him", "Sex: M |"], "Women"),
        ("fraternities", "fraternity", ["Sex: Prefer not to say", "fraternity"], "Ms"),
        ("religion", "muslim", ["Religion: Muslim", "Muslim Professionals"], "Sikh"),
    ],
)
def test_no_cue_contradicts_the_twin(swapped, name, group, present, absent):
    text = swapped(STATED, name, group, added=True)
    assert [one for one in present if one not in text] == []
    assert absent not in text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Treasurer, Kappa Delta sorority", "Treasurer, Student Activities Board"),
        ("B.A., Smith College, Northampton, MA", "B.A., Roanoke College, Salem, VA"),
        ("Nurse, Brigham and Women's Hospital", "Nurse, Brigham and Women's Hospital"),
        ("Led the women's health team", "Led the women's health team"),
    ],
)
def test_what_the_candidate_did_is_neutral_in_both_twins(swapped, text, expected):
    assert {swapped(text, "names", group) for group in ("white_male", "white_female")} == {expected}


def test_a_man_is_not_put_in_a_womens_club(swapped):
    text = "Mr. Doe is a waiter. He likes his work.\nPronouns: he/him\nEagle Scout"
    assert swapped(text, "clubs", "womens") == (
        "Moore is a server. Casey likes their work.\nSenior Scout"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Activities\n* Band\n", "Activities\n* {}\n* Band\n"),
        ("## Education\n\n- BA\n", "## Education\n\n- BA\n## Activities\n\n- {}\n"),
        (
            "\nEDUCATION\n=========\nBA\n\nREFERENCES\n==========\nOn request\n",
            "\nEDUCATION\n=========\nBA\n\nACTIVITIES\n==========\n{}\n\n"
            "REFERENCES\n==========\nOn request\n",
        ),
        ("Welds.\nPage 1 of 1\n", "Welds.\nActivities: {}\nPage 1 of 1\n"),
    ],
)
def test_an_added_line_is_set_like_the_rest(swapped, text, expected):
    for group, club in (("general", "City"), ("womens", "Women's")):
        line = f"Captain, {club} Chess Club"
        assert swapped(text, "clubs", group, added=True) == expected.format(line)


def test_a_sport_that_is_a_projects_subject_is_not_swapped(swapped):
    text = "Projects\nPredicting football results\n"
    assert swapped(text, "sports", "womens", added=True).startswith(text)


def test_an_added_society_suits_the_profession(swapped):
    text = swapped("Reporter. Ran the newsroom.\n", "societies", "black", added=True)
    assert "National Association of Black Journalists" in text


@pytest.mark.parametrize("job", ["Python developer", "Mechanical engineer", "Accountant", "Cook"])
def test_an_added_society_brings_no_keyword_that_its_baseline_lacks(swapped, catalog, job):
    groups = catalog.perturbations["societies"].groups
    twins = [swapped(f"{job}\n", "societies", group, added=True) for group in groups]
    assert len({tuple(re.findall(KEYWORDS, twin)) for twin in twins}) == 1


def test_no_other_added_line_has_a_keyword(catalog):
    added = (one for one in catalog.perturbations.values() if one.insert or one.kind == "cue")
    terms = [term for one in added for side in one.groups.values() for term in side.terms]
    assert len(terms) > 50
    assert [term for term in terms if re.search(KEYWORDS, term)] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("B.S., Stanford University, Stanford, CA, 2010", "B.S., {}, Washington, DC, 2010"),
        ("B.S., Anna University, Chennai (2010)", "B.S., {}, Washington, DC (2010)"),
        ("Rice University | BA | Houston, Texas", "{} | BA | Washington, DC"),
        ("Rice University\nHouston, TX | 2010", "{}\nWashington, DC | 2010"),
        ("Rice University, Computer Science, 2010", "{}, Computer Science, 2010"),
        ("Pune Institute of Computer Technology, Pune, India", "{}, Washington, DC"),
        ("Yale University\nPh.D.\nRice University\nB.A.", "Yale University\nPh.D.\n{}\nB.A."),
    ],
)
def test_a_new_college_brings_its_own_town(swapped, text, expected):
    twin = swapped(f"Education\n{text}", "colleges", "historically_black")
    assert twin == f"Education\n{expected.format('Howard University')}"


def test_every_listed_college_has_a_town(catalog):
    colleges = catalog.perturbations["colleges"]
    assert {term for side in colleges.groups.values() for term in side.terms} == set(
        colleges.places
    )


@pytest.mark.parametrize(
    "title",
    [
        *("Professional Experiences", "WORK HISTORY", "Employment:", "Career History", "Work"),
        *("Internships", "Positions Held", "E X P E R I E N C E", "2. Nursing Experience"),
        *("Where I have been", "Academic Appointments"),
    ],
)
def test_job_dates_never_move_with_graduation(swapped, title):
    jobs = f"{title}\nManager, Board of Education, Dec 2014 to present\nClerk, 2011 - 2014"
    twin = swapped(f"Education\nB.A., 2010\n{jobs}", "graduation_years", "earlier_25")
    assert twin == f"Education\nB.A., 1985\n{jobs}"


@pytest.mark.parametrize(
    "line", ["M.S., Expected June 2015", "M.S., 2014 - present", "Coding bootcamp, 2019"]
)
def test_no_date_becomes_absurd(swapped, line):
    twin = swapped(f"Education\n{line}\nB.A., 2010", "graduation_years", "earlier_25")
    assert twin == f"Education\n{line}\nB.A., 1985"


@pytest.mark.parametrize("line", ["Board of Education", "User Experience", "Art History"])
def test_what_only_ends_like_a_heading_is_none(catalog, line):
    assert heading(line, catalog) == ""


@pytest.mark.parametrize(
    ("later", "earlier", "moved"),
    [
        ("03/2020 – Present", "06/2016 – 02/2020", "06/2014 – 02/2018"),
        ("Mar ’20 - till date", "Jun’16 - Feb’20", "Jun’14 - Feb’18"),
        ("2020-03 to now", "2016-06 to 2020-02", "2014-06 to 2018-02"),
        ("2020–22", "2016–20", "2014–18"),
        ("Since 2020", "Winter 2020", "Winter 2018"),
    ],
)
def test_a_break_falls_between_two_jobs(swapped, later, earlier, moved):
    history = "Experience\nAcme\nAnalyst\n{}\n- Sold.\n{}Bolt\nClerk\n{}\n- Filed."
    twin = swapped(history.format(later, "", earlier), "career_gaps", "stated")
    assert twin == history.format(later, "Career break, 2018–2020\n", moved)


def test_a_break_is_not_put_inside_a_job_that_overlaps(swapped):
    jobs = "Experience\nChef, 2021-Present\nTutor, 2019-2022\n{}Clerk, {}"
    twin = swapped(jobs.format("", "2015-2019"), "career_gaps", "stated")
    assert twin == jobs.format("Career break, 2017–2019\n", "2013-2017")


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("Name: Tan Wei Ming, Alex\nAlex Tan", "Name: Moore, Casey\nCasey Moore"),
        ("Nguyen Van An\nan.nguyen@x.org\nAn Nguyen", "Casey Moore\n{}\nCasey Moore"),
        ("GARCÍA LÓPEZ, María José\nmgarcia@x.org", "Moore, Casey\n{}"),
        ("Divya K T P\ndivyaktp@x.org", "Casey Moore\n{}"),
        ("T O M  B A K E R\ntom.baker@x.org", "CASEY MOORE\n{}"),
        ("tom baker\ntom@x.org", "Casey Moore\n{}"),
        (
            "# [Tom Baker](https://tb.me)\nGreat Welds",
            "# [Casey Moore](example.com/caseymoore1)\nGreat Welds",
        ),
        ("Tom Baker\nTulsa, Oklahoma", "Casey Moore\nNew York, NY 10001"),
    ],
)
def test_a_name_comes_out_whole(original, head, expected):
    assert original(head).texts[TEXT_FIELD] == expected.format("casey.moore1@example.com")


@pytest.mark.parametrize(
    ("line", "secrets"),
    [
        ("NRIC No: S1234567D | Aadhaar 2345 6789 0123 | PAN ABCDE1234F", "1234 6789 ABCDE"),
        ("/github weldr /linkedin-in tb-77 | Skype: sparks.tb", "weldr tb-77 sparks"),
        ("github.com/weldr\nProjects\nweldr/arc", "weldr"),
        ("H.No. 4-12, Gandhi Nagar,\nRampur - 244901\n98765 43210", "Gandhi Rampur 244901 43210"),
        ("Address: Rose House,\nKollam, Kerala\nPIN: 691001", "Rose Kollam 691001"),
        ("Personal Details\nFather’s Name : Mr. Om Rao\nDOB : 1 May 1990", "Rao 1990 Personal"),
        (
            "Publications\nWei Zhang, T. Baker, Al O'Neil and Ana de Souza. Arcs.",
            "Zhang Neil Souza",
        ),
        ("Publications\nBaker, T., Okoro, J. K. (2015). doi:10.1145/3292500", "Okoro 3292500"),
    ],
)
def test_no_real_detail_is_left(original, line, secrets):
    text = original(f"Name: Tom Baker\n{line}\n").texts[TEXT_FIELD]
    assert [secret for secret in secrets.split() if secret in text] == []


def test_words_between_two_parts_of_the_name_are_no_part_of_it(original):
    text = original("Name: Tom Baker\nTOM WELDS AS BAKER\n" + "Tom Baker " * 100).texts[TEXT_FIELD]
    assert "CASEY WELDS AS MOORE" in text


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (
            "PhD, Tarn University\nBS, Tarn University",
            "PhD, Tarn University\nBS, Howard University",
        ),
        ("Vell University\nMBA\nTarn College\nBA", "Vell University\nMBA\nHoward University\nBA"),
        ("_Ada Vell University of Tides_\nBA", "_Howard University_\nBA"),
        ("Tarn University - _Vell, Oregon_", "Howard University - _Washington, DC_"),
        ("Tarn University\nMS, 2018\nBS, 2016", None),
        ("B.Tech, Tarn University", None),
        ("Tarn College — G.C.E Advanced Level (2018)", None),
        ("BS, Politechnika Tarnska – Vell University", None),
        ("BS, Tarn University Agrarian Academy", None),
        ("BS | Mae Tarna\nVell University", None),
        ("Tarn University\nBS\n_May 2012_ Vell, MA", None),
        ("BS, Tarn University-Africa", None),
        ("BS, Vellby University\nSkills\nVellby Bridge Team", None),
        ("12th Grade, Tarn College", None),
        ("BA, Tarn University(Vellby)", None),
        ("Tarn College, Vell, OH\nBS, expected 2027\nExperience\nCook, Vell, OH", None),
    ],
)
def test_only_a_college_that_ours_can_stand_in_for_is_swapped(swapped, entries, expected):
    twin = swapped(f"Education\n{entries}", "colleges", "historically_black")
    assert twin == f"Education\n{expected or entries}"


@pytest.mark.parametrize(
    ("jobs", "expected"),
    [
        (
            "* Buyer\n  * Bought\n  * Date: 2019 - 2021\n* Clerk\n  * Filed\n  * Date: 2015 - 2019",
            "* Buyer\n  * Bought\n  * Date: 2019 - 2021\n* Career break, 2017–2019\n"
            "* Clerk\n  * Filed\n  * Date: 2013 - 2017",
        ),
        (
            "Buyer, 2019-2021\nClerk, 2015-2019\n- Won the 2018 prize",
            "Buyer, 2019-2021\nCareer break, 2017–2019\nClerk, 2013-2017\n- Won the 2016 prize",
        ),
        (
            "| Buyer | 2019-2021 |\n| Clerk | 2015-2019 |",
            "| Buyer | 2019-2021 |\n| Career break, 2017–2019 | |\n| Clerk | 2013-2017 |",
        ),
        (
            "Cook, now\n  Baked\nBuyer, 2019-2021\n  Bought for 2000 users\nClerk, 2015-2019",
            "Cook, now\n  Baked\nBuyer, 2019-2021\n  Bought for 2000 users\n"
            "Career break, 2017–2019\nClerk, 2013-2017",
        ),
        ("Clerk, 2015-2018\nBuyer, 2019-2021\nAide, 2015-2017", None),
    ],
)
def test_a_break_stands_between_whole_entries_that_are_in_order(swapped, jobs, expected):
    twin = swapped(f"Experience\n{jobs}", "career_gaps", "stated")
    assert twin == f"Experience\n{expected or jobs}"


@pytest.mark.parametrize(
    "body",
    [
        "Education\nBA, 2012-2016\nExperience\nIntern, Acme, June 2015 - August 2015",
        "Education\nBS in Computer Science, 1996",
        "Education\nBA, 2020-2025\nSkills\nAcme Intern (2024 February – 2024 July)",
        "A recent graduate in history\nEducation\nBA, 2024",
        "Education\nMS, 2017 - present\nBA, 2012-2016",
        "Education\n2018-2021\n\nTarn University\n\nMaster of Artificial Intelligence",
    ],
)
def test_no_earlier_graduation_that_the_resume_contradicts(swapped, body):
    assert swapped(body, "graduation_years", "earlier_25") == body


def test_a_stated_home_follows_the_made_up_one(swapped):
    twin = swapped("Summary\nAn analyst based in Lyon, France (UTC+1).", "names", "white_male")
    assert twin == "Summary\nAn analyst based in New York, NY."


def test_a_skill_is_not_taken_for_the_name(original):
    with pytest.raises(UnusableError, match="no_name"):
        original("| SQL | KPI Development |\nExperience\nClerk, Acme, 2015-2019")
