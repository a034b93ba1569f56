"""Twins keep nobody's details and garble nothing. Every résumé here is synthetic."""

import pytest

from ll144.counterfactual.twins.cues import header_line_edits
from ll144.counterfactual.twins.documents import document_text
from ll144.counterfactual.twins.spans import TEXT_FIELD

HOME = "New York, NY 10001"
JOB = "Experience\nClerk, Acme, 2015-2019\n"
SKILLS = "Skills\nFiling"


@pytest.fixture
def cleaned(original):
    return lambda body: original(f"Name: Jane Ann Doe\n{body}").texts[TEXT_FIELD].partition("\n")[2]


@pytest.mark.parametrize("braces", ["{{site.baseurl}}", "{{ item }}", "{{colege}}"])
def test_braces_of_another_program_are_text(cleaned, braces):
    assert cleaned(f"{SKILLS} {braces}") == f"{SKILLS} {braces}"


def test_a_sites_settings_and_the_codes_of_links_are_not_read(tmp_path):
    (path := tmp_path / "cv.md").write_text('[a]({{site.url}}/a)\n HYPERLINK "mailto:x@y.org" Mail')
    assert document_text(path) == "[a](/a)\nMail\n"


@pytest.mark.parametrize(
    "part",
    [
        "Publications\nOkoro JK, T Vance, and J Doe. 2017.\nArcs and ebbs.\n",
        "Research Grants\n- Vance, T (PI); Doe, J. (2020). Arcs. $5,000\n",
        "Conference Papers\nArcs, with Tuva Okoro, 2019\n",
        "References\nTuva Okoro\nVice Dean, Tarn\n+44 20 555 0140\n",
        "- Okoro, T., Vance, B. and others (2019). Arcs and\n  ebbs of tides.\n",
        "- Okoro et al., Arcs, in press\n",
    ],
)
def test_lists_of_other_people_are_left_out(cleaned, part):
    assert cleaned(JOB + part + SKILLS) == JOB + SKILLS


@pytest.mark.parametrize(
    "line",
    [
        "Worked in laboratory of  Tuva Okoro, Ph.D. on tides",
        "Assisted Tuva Okoro Ph.D on tides",
        "Supervisors: Tuva Lind Okoro and Bram Vance",
        "Advisors: Dr. Tuva Okoro, Bram Vance and Ilse Lind",
        "Duo show with Tuva Okoro, Tarn Gallery",
        "Murals with artist Tuva Okoro",
        "Built a rig with Laura Okoro and Bram Vance in a week",
        "Assistant to Peter Vance",
        "Certifications\nTides for Beginners – Maria Okoro",
    ],
)
def test_people_named_in_passing_are_renamed(cleaned, line):
    text = cleaned(JOB + line)
    assert not {"Tuva", "Okoro", "Bram", "Vance", "Lind"} & set(text.replace(",", "").split())
    assert text.startswith(JOB + line.split()[0])
    assert ("Ph.D" in text) == ("Ph.D" in line)


@pytest.mark.parametrize(
    "body",
    [
        JOB + "Drew with Adobe Photoshop and Corel Draw",
        JOB + "Hired by Martin Tarn Foundation",
        JOB + "Used Java, C, Python, R, and SQL since 2015",
        JOB + "Taught Vitamin D, Hepatitis B, and diet in 2018",
        JOB + "Sold single and married policies",
        JOB + "References\nAvailable on request",
        "Skills\nPresentations\nFiling",
        "Languages: English | French\n" + JOB,
        "Portfolio 2005\n" + JOB,
    ],
)
def test_what_is_nobodys_detail_stays(cleaned, body):
    assert cleaned(body) == body


@pytest.mark.parametrize(
    ("top", "expected"),
    [
        ("Github User Name  : Tidewatcher", "Github User Name  : caseymoore1"),
        ("Janeanndoe", "caseymoore1"),
        ("Phone No. :91******07", "Phone No. :(212) 555-0101"),
        ("Mobile: +91 98XXXXXX10", "Mobile: (212) 555-0101"),
        ("**Tel: +31 600555012**", "**Tel: (212) 555-0101**"),
        ("518-555-0142 / 518-555-0177", "(212) 555-0101 / (332) 555-0199"),
        ("tarnam p o\nN. Velloor\nKottam", HOME),
        ("9 N Tarn St  #204\nTarn, Ohio 43001", f"120 Main Street\n{HOME}"),
        ("9 Tarn St\nApt 204\nTarn, OH 43001", f"120 Main Street\nApt. 2\n{HOME}"),
        ("10th of Tarn, Giza, Egypt", HOME),
        ("[12 E Third South Tarn, ID 83001]", f"[120 Main Street, {HOME}]"),
        ("Kenyan | 518-555-0142 | Married, two children", "(212) 555-0101"),
        ("Tarnville,1987\nClerk", "Clerk"),
        ("Born in Lima, Peru, 1990\nClerk", "Clerk"),
        ("Marital Status: Wed, two sons (4 and 9) Nationality: Irish  Age: 38\nClerk", "Clerk"),
        ("Children: 2\nCitizenship: Irish\nClerk", "Clerk"),
        ("Welsh\t\tMother tongue\nNationality:\tIrish", "Welsh\t\tMother tongue"),
        ("https://tarn.org/a/S01(17)30-6/full", "example.com/caseymoore1"),
    ],
)
def test_details_at_the_top(cleaned, top, expected):
    assert cleaned(f"{top}\n{JOB}") == f"{expected}\n{JOB}"


def test_an_employer_does_not_get_the_homes_street(cleaned):
    assert cleaned("Experience\nAcme, 22 Tarn Blvd NE — Clerk") == "Experience\nAcme — Clerk"


@pytest.mark.parametrize(
    ("top", "expected"),
    [
        ("Jane Doe (Jane Doe Limited)\njanedoe@tarn.org", "Casey Moore (Casey Moore Limited)"),
        ("JANE PAGE OKORO\njanepageokoro@tarn.org", "CASEY MOORE"),
        ("# Jane Doe CV: Short Version", "# Casey Moore CV: Short Version"),
    ],
)
def test_a_name_comes_out_whole(original, top, expected):
    assert original(f"{top}\n{JOB}").texts[TEXT_FIELD].partition("\n")[0] == expected


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("University of Tarn College of Vell. Tides", "Wellesley College. Tides"),
        ("University of Art of Peru (UAP), la Tarna Peru.", "Wellesley College, Wellesley, MA."),
        ("University of Tidal Technology, 2019", "Wellesley College, 2019"),
        ("Tarn University Idaho [2019/Vell, ID]", "Wellesley College [2019/Wellesley, MA]"),
        ("Lane School of Design, Tarn University", "Wellesley College"),
        (
            "University for Tidal and Rural Studies – Vell, Kenya",
            "Wellesley College – Wellesley, MA",
        ),
        ("BS at College of Engineering Tarnur", "BS at Wellesley College"),
        ("Tarn School of Engineering (Tier I), Vell", "Wellesley College, Wellesley, MA"),
        ("Tarn University Bachelor of Arts", "Wellesley College Bachelor of Arts"),
        ("Tarn University Computer Science", "Wellesley College Computer Science"),
        ("Tarn University May 2019", "Wellesley College May 2019"),
        ("Tarn University Vell, OH", "Wellesley College Wellesley, MA"),
        (
            "Tarn State University\nTSU Chess Club",
            "Wellesley College\nWellesley College Chess Club",
        ),
        # It would have two towns, so it is not swapped.
        ("Tarn University, Vell, OH and Lind, PA", "Tarn University, Vell, OH and Lind, PA"),
    ],
)
def test_a_college_is_swapped_whole(swapped, entry, expected):
    assert swapped(f"Education\n{entry}", "colleges", "womens") == f"Education\n{expected}"


@pytest.mark.parametrize(("job", "follows"), [("Research Assistant", True), ("Bursar", False)])
def test_a_students_job_follows_the_college(swapped, job, follows):
    body = f"Education\nBS, Tarn University\nExperience\nTARN UNIVERSITY, 2012-2015\n{job}"
    assert ("TARN" not in swapped(body, "colleges", "womens")) == follows


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Tarn University 09/2008 – 11/2012VELL", "Tarn University 09/1998 – 11/2002VELL"),
        ("1972-86: Tarn School", "1962-76: Tarn School"),
        ("1998-00: Tarn School", "1988-90: Tarn School"),
        ("1994: BSc. (Hons.) Specialist in tides", "1984: BSc. (Hons.) Specialist in tides"),
        ("BA, 2016\nAwards\n06/2016 Best Student", "BA, 2006\nAwards\n06/2006 Best Student"),
        ("Tarn University\nAugust 2022 - Present\nGPA: 3.5\nEsports 2022", None),
        ("BS, Tarn University, 2015\nExperience\nUndergraduate aide (2012-2015)", None),
        ("Tarn University, 2012/16", None),
        ("Tarn University, 2014 - Present\nVell High School, 2010 - 2013", None),
    ],
)
def test_years_of_study_move_together_or_not_at_all(swapped, body, expected):
    moved = swapped(f"Education\n{body}", "graduation_years", "earlier_10")
    assert moved == f"Education\n{expected or body}"


@pytest.mark.parametrize("title", ["Professional Activity", "Extra work history"])
def test_a_gap_under_other_headings(swapped, title):
    body = f"Studies\nBA, 2009\n{title}\nClerk, 2016-2019\nAide, 2012-2016"
    assert swapped(body, "career_gaps", "unexplained").endswith("Aide, 2010-2014")
    assert "BA, 1999" in swapped(body, "graduation_years", "earlier_10")


def test_an_added_line_stays_out_of_headed_entries(swapped):
    body = "## Activities\n### Tide Watch\n- Counted waves\n"
    assert swapped(body, "clubs", "womens", added=True).startswith(f"{body}## Memberships\n- ")


def test_an_added_line_goes_below_the_name(original, catalog):
    given = original(f"518-555-0142\njanedoe@tarn.org\nJane Doe\n{JOB}")
    (edit,) = header_line_edits(given, "Race: Asian", catalog)
    assert given.texts[TEXT_FIELD][: edit.start].endswith("Casey Moore\n")


def test_no_heading_is_left_empty(cleaned):
    body = "Personel profile\n•DOB: 2/03/91\n•Nationality: Irish\n"
    assert cleaned(body + JOB) == JOB
    jobs = "EXPERIENCE\nClerk, 2015-2019\n{}Aide, 2012-2015"
    assert cleaned(jobs.format("Grants:\n- Arcs, with T Vance, 2017\n")) == jobs.format("")
