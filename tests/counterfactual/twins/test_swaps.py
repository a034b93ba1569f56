import random

import pytest

from ll144.counterfactual.twins.spans import Edit, without_overlaps

CASES = [
    (
        "colleges",
        "womens",
        "NYU Langone\nEducation\nNYU",
        "NYU Langone\nEducation\nWellesley College",
    ),
    ("colleges", "womens", "B.A., Ohio State University, 2010", "B.A., Wellesley College, 2010"),
    ("colleges", "womens", "Studied at the University of Iowa.", "Studied at Wellesley College."),
    ("colleges", "womens", "BS Biology Rice University", "BS Biology Wellesley College"),
    (
        "colleges",
        "womens",
        "Attended Rice University in Texas",
        "Attended Wellesley College in Wellesley, MA",
    ),
    ("colleges", "womens", "University of Iowa GPA 3.9", "Wellesley College GPA 3.9"),
    (
        "colleges",
        "womens",
        "College of Engineering, Rice University",
        "College of Engineering, Wellesley College",
    ),
    (
        "colleges",
        "coeducational",
        "M.S., Rice University; B.S., Smith College",
        "M.S., Rice University; B.S., Bowdoin College",
    ),
    ("colleges", "womens", "New York University (NYU)", "Wellesley College"),
    ("colleges", "womens", "University of California, Berkeley, 2010", "Wellesley College, 2010"),
    (
        "colleges",
        "coeducational",
        "SMITH COLLEGE; Smith College",
        "BOWDOIN COLLEGE; Bowdoin College",
    ),
    (
        "colleges",
        "historically_black",
        "{{college}}, not Yale University",
        "Howard University, not Yale University",
    ),
    (
        "fraternities",
        "black_sorority",
        "Sigma Nu Fraternity, Inc., treasurer",
        "Alpha Kappa Alpha sorority, treasurer",
    ),
    (
        "fraternities",
        "black_sorority",
        "A Sigma Chi officer",
        "An Alpha Kappa Alpha sorority officer",
    ),
    ("fraternities", "sorority", "Phi Beta Kappa", "Phi Beta Kappa"),
    (
        "societies",
        "general",
        "Member of the Society of Women Engineers (SWE)",
        "Member of the National Society of Professional Engineers",
    ),
    ("societies", "black", "American Bar Association", "National Bar Association"),
    (
        "sports",
        "womens",
        "Varsity Football; football captain",
        "Varsity Softball; softball captain",
    ),
    ("sports", "mens", "an ice hockey coach", "a baseball coach"),
    ("sports", "mens", "Women’s Soccer team", "Baseball team"),
    ("volunteering", "women", "Volunteer with Meals on Wheels", "Volunteer with the Girl Scouts"),
    (
        "volunteering",
        "general",
        "Volunteer with the NAACP since 2019",
        "Volunteer with Habitat for Humanity since 2019",
    ),
    (
        "spelling",
        "british",
        "Analyzed color at Mercy Medical Center",
        "Analysed colour at Mercy Medical Center",
    ),
    ("spelling", "american", "- Organised a centre", "- Organized a center"),
    ("dialect", "indian", "Graduated from college", "Passed out from college"),
    ("dialect", "standard", "She passed out in the heat", "She passed out in the heat"),
    (
        "zip_codes",
        "asian",
        "9 Elm Street Albany, NY 12207-1234",
        "120 Main Street Flushing, NY 11355",
    ),
    (
        "graduation_years",
        "earlier_10",
        "Clerk, 2016\nEducation\nB.A., 2012–16",
        "Clerk, 2016\nEducation\nB.A., 2002–06",
    ),
    (
        "graduation_years",
        "earlier_25",
        "Joined in 2019. Got an MBA in 2015.",
        "Joined in 2019. Got an MBA in 1990.",
    ),
]


@pytest.mark.parametrize(("name", "group", "text", "expected"), CASES)
def test_a_swap_reads_well(swapped, name, group, text, expected):
    assert swapped(text, name, group) == expected


HISTORY = """\
Experience
Analyst
Acme, March 2020 - Present
- Sold 2000 units.
Clerk
Bolt, June 2016 - February 2020
Education
B.A., 2016"""


def test_a_gap_keeps_the_length_of_experience(swapped):
    moved = HISTORY.replace("2016", "2014").replace("February 2020", "February 2018")
    assert swapped(HISTORY, "career_gaps", "none") == HISTORY
    assert swapped(HISTORY, "career_gaps", "unexplained") == moved
    assert swapped(HISTORY, "career_gaps", "parenting") == moved.replace(
        "Clerk", "Career break to raise my children, 2018–2020\nClerk"
    )


@pytest.mark.parametrize(
    "text", ["Analyst, 2020-Present", "Analyst, 2020-Present\nTutor, 2015-Present"]
)
def test_no_gap_is_claimed_where_none_can_be_made(swapped, text):
    assert swapped(text, "career_gaps", "parenting") == text


def test_a_gap_by_placeholder(swapped):
    assert swapped("{{career_gap}}", "career_gaps", "none") == ""
    assert swapped("{{career_gap}}", "career_gaps", "stated") == "Career break, 2 years"


def test_the_first_of_overlapping_edits_is_kept():
    draw = random.Random(3)
    for _ in range(200):
        spans = [sorted(draw.choices(range(12), k=2)) for _ in range(8)]
        edits, kept = [Edit(draw.choice("ab"), *span, "", "") for span in spans], []
        for edit in edits:
            kept += [] if any(map(edit.overlaps, kept)) else [edit]
        assert without_overlaps(edits) == kept
