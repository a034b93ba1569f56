"""What the forms on columns, the tool and who is counted do to the figures."""

from statistics import median

import pytest

from tests.app.applicants import PEOPLE, STAGES, adding, as_csv, renamed, tally, without
from tests.app.driving import text_of

pytestmark = pytest.mark.heavy

SCORED = adding(PEOPLE, Score=range(100), Second=range(50))
ANSWERED = {"sex": "Gender", "race": "Race", "id": "Applicant ID", "date": "Applied Date"}
SELECTS = {"selection": {"column": "Selected"}}
WAY = "What should happen to the rows that match?"


def above_median(rows, column, sign=1):
    middle = median(row[column] for row in rows)
    return tally(rows, lambda row: sign * row[column] > sign * middle)


def test_another_column_can_be_made_the_decision(audit_of):
    audit = audit_of(rows := adding(PEOPLE, Zed=["Yes", "No"]))
    page = audit.page("columns").submit("Save", {"Use “Zed” as": "The tool's decision"})
    assert "Only one column can be used as" in page.alerts
    page.submit("Save", {"Use “Selected” as": "Not used"})
    assert audit.counts() == tally(rows, lambda row: row["Zed"] == "Yes")


def test_a_score_that_is_added_leaves_the_decision_that_was_found(audit_of):
    audit = audit_of(without(SCORED, "Score"))
    audit.page("columns").submit("Save", {"Use “Second” as": "The tool's score"})
    assert audit.counts("Selection") == tally(PEOPLE)
    assert audit.counts("Scoring") == above_median(SCORED, "Second")


def test_the_only_output_cannot_be_dropped(audit_of):
    audit = audit_of()
    page = audit.page("columns").submit("Save", {"Use “Selected” as": "Not used"})
    assert "needs the tool's decision" in page.alerts
    assert audit.counts() == tally(PEOPLE)


def test_race_can_come_from_a_column_for_each(audit_of):
    marks = {"P": "White", "Q": "Black or African American", "R": "Asian"}
    rows = [row | {c: "Yes" if row["Race"] == marks[c] else "No" for c in marks} for row in PEOPLE]
    audit = audit_of(without(rows, "Race"))
    audit.page("columns").submit("Save", {f"Use “{c}” as": f"Yes/no: {marks[c]}" for c in marks})
    assert audit.counts(table="race") == tally(PEOPLE, by="Race")


@pytest.mark.parametrize("instead", ["Role", "None: stop using it"])
def test_a_column_that_has_vanished_is_replaced_or_given_up(audit_of, instead):
    scope = {"filters": [{"column": "Job", "keep": "Cook"}]}
    audit = audit_of(renamed(PEOPLE, {"Job": "Role"}), columns={"by": "Job"}, scope=scope)
    label = "“Job” is in none of the files. Which column takes its place?"
    form = audit.page().form("Save").fill({label: instead})
    assert [form.send().status, form.send().status] == [200, 200]
    assert audit.counts() == tally([x for x in PEOPLE if x["Job"] == "Cook" or instead != "Role"])


def test_a_label_can_be_counted_otherwise_and_as_read_again(audit_of):
    audit = audit_of()
    audit.page("labels").submit("Save", {"“Asian”": "White"})
    merged = [row | {"Race": row["Race"].replace("Asian", "White")} for row in PEOPLE]
    assert audit.counts(table="race") == tally(merged, by="Race")
    audit.page("labels").submit("Save", {"“Asian”": "As ll144 reads it"})
    assert audit.counts(table="race") == tally(PEOPLE, by="Race")


def test_each_value_of_the_decision_means_what_the_user_says(audit_of):
    audit = audit_of(rows := adding(PEOPLE, Track=["Desk", "Two\nlines", "Yard", ""]))
    page = audit.page("tool/decision").submit("Show", {"Which column holds it?": "Track"})
    page = page.submit("Save", {"“Desk”": "Selected"})
    assert "Choose what this means" in page.alerts
    page.submit(
        "Save", {"“Two lines”": "Not selected", "“Yard”": "No decision", "A blank": "Not selected"}
    )
    decided = [row for row in rows if row["Track"] != "Yard"]
    assert audit.counts() == tally(decided, lambda row: row["Track"] == "Desk")
    audit.page("tool/decision").submit("Save", {"“Yard”": "Selected", "A blank": "No decision"})
    decided = [row for row in rows if row["Track"]]
    assert audit.counts() == tally(decided, lambda row: row["Track"] in ("Desk", "Yard"))


def test_scores_take_a_cutoff_a_direction_and_company(audit_of):
    audit = audit_of(SCORED)
    audit.page("tool/scores").submit("Save", {"Cutoff": "70"})
    assert audit.counts("Selection at") == tally(SCORED, lambda row: row["Score"] >= 70)
    audit.page("tool/scores").submit("Save", {"Cutoff": "0", "A low number is better": True})
    assert audit.settings()["scores"][0]["cutoff"] == 0
    assert audit.counts("Scoring") == above_median(SCORED, "Score", -1)
    form = audit.page("tool/scores").form("Save").fill({"Add a score": "Second"})
    assert [form.send().status, form.send().status] == [200, 200]
    audit.page("tool/scores").submit("Save", {"Stop auditing this score": True})
    assert audit.counts("Scoring") == above_median(SCORED, "Second")
    assert audit.counts("Selection") == tally(PEOPLE)


def test_the_employers_cut_is_chosen_with_the_order(audit_of):
    audit = audit_of(rows := adding(PEOPLE, Grade=["A", "B", "C", "D"]), **SELECTS)
    cut = "Which is the lowest class that the employer moves forward?"
    places = {f"“{name}”": str(place) for place, name in enumerate("ABCD", 1)}
    page = audit.page("tool/classes", column="Grade").submit("Save", {cut: "C"})
    assert "“C” has no place" in page.alerts
    page = page.submit("Save", places | {cut: "D"})
    assert "“D” is the worst class" in page.alerts
    page.submit("Save", {cut: "C"})
    assert audit.counts("Class “C” or") == tally(rows, lambda row: row["Grade"] != "D")
    assert "“B” or higher" not in audit.page("results").text
    form = audit.page("tool/classes").form("Save")
    assert form.value(cut) == ["C"]
    form.fill({cut: []}).send()
    assert "“B” or higher" in audit.page("results").text


def test_classes_take_an_order_and_a_value_that_means_no_result(audit_of):
    audit = audit_of(rows := adding(PEOPLE, Hue=["Red", "Blue", "Teal", "Void"]), **SELECTS)
    page = audit.page("tool/classes").submit("Show", {"Which column holds them?": "Hue"})
    page = page.submit("Save", {"“Teal”": "1", "“Red”": "1", "“Blue”": "3", "“Void”": "It means"})
    assert "Two classes have this place" in page.alerts
    page.submit("Save", {"“Red”": "2"})
    classed = [row for row in rows if row["Hue"] != "Void"]
    assert audit.counts("Class “Red” or") == tally(classed, lambda row: row["Hue"] != "Blue")
    audit.page("tool/classes").submit("Show", {"Which column holds them?": "None"}).submit("Save")
    assert "classes" not in audit.settings()
    assert audit.counts() == tally(PEOPLE)


def test_a_funnel_is_made_from_the_furthest_stage(audit_of):
    rows = adding(PEOPLE, Reached=[*STAGES, "Call"], State=["Closed", "Closed", "Withdrew"])
    audit = audit_of(rows, **SELECTS)
    columns = {
        "Which column names the furthest stage that each person reached?": "Reached",
        "Which column shows who withdrew or is still in progress?": "State",
    }
    answers = {"“Screen”": "1", "“Call”": "2", "“Interview”": "2", "“Offer”": "3"}
    answers["The tool decides who moves on from “Screen”"] = True
    answers["Which values of “State” mean that there is no decision?"] = ["Withdrew"]
    audit.page("tool/funnel").submit("Show", columns).submit("Save", answers)
    decided = [row for row in rows if (row["Reached"], row["State"]) != ("Screen", "Withdrew")]
    expected = tally(decided, lambda row: row["Reached"] != "Screen")
    assert audit.counts("Stage “Screen”") == expected
    last = {"The tool decides who moves on from “Offer”": True}
    assert "Nobody moves on" in audit.page("tool/funnel").submit("Save", last).alerts
    audit.page("tool/funnel").submit("Save", {"Remove the funnel from this audit": True})
    assert "funnel" not in audit.settings()


def test_a_funnel_is_made_from_a_column_for_each_stage(audit_of):
    rows = adding(PEOPLE, Met=["Yes", "No"])
    rows = [row | {"Met": row["Met"] * (row["Selected"] == "Yes")} for row in rows]
    audit = audit_of(rows)
    answers = {
        f"Stage {at}: the column of who moved on": x for at, x in ((1, "Selected"), (2, "Met"))
    }
    answers |= {"Name of stage 2": "Talk", "The tool decides stage 1": True}
    audit.page("tool/funnel").submit("Save", answers)
    assert audit.counts("Stage “Selected”") == tally(PEOPLE)
    reached = [row for row in rows if row["Selected"] == "Yes"]
    assert audit.counts("Stage “Talk”") == tally(reached, lambda row: row["Met"] == "Yes")


def test_segments_and_attributes_get_their_own_tables(audit_of):
    audit = audit_of(rows := adding(PEOPLE, Age=range(25, 60)))
    answers = {"Report separately by": ["Job"], "Also compare people by": ["Age"]}
    page = audit.page("tool/groups").submit("Save", answers)
    assert page.submit("Save", {"Divide at": "forty"}).status == 422
    page.submit("Save", {"Divide at": "40", "Name in the report": "Years"})
    assert audit.counts(segment="Cook") == tally([row for row in rows if row["Job"] == "Cook"])
    banded = [row | {"Age": "Under 40" if row["Age"] < 40 else "40 or over"} for row in rows]
    assert audit.counts(table="Years") == tally(banded, by="Age")
    audit.page("tool/groups").submit("Save", {label: [] for label in answers})
    assert not audit.page("results").tree.xpath("//select | //a[contains(@href, 'Years')]")


def test_a_period_includes_both_its_days_and_the_rest_are_accounted_for(audit_of):
    audit = audit_of()
    days = sorted(row["Applied Date"] for row in PEOPLE)
    first, last = days[20], days[90]
    page = audit.page("counted").submit("Update", {"First day": last, "Last day": first})
    assert "before the first" in page.alerts
    page = page.submit("Update", {"First day": first, "Last day": last})
    inside = [row for row in PEOPLE if first <= row["Applied Date"] <= last]
    assert audit.counts() == tally(inside)
    assert f"Rows counted {len(inside)} " in page.text
    listed = {
        cell
        for link in page.links
        if "reason=" in link
        for cell in audit.app.get(link).tree.xpath("//td[starts-with(., 'A1')]/text()")
    }
    assert listed == {row["Applicant ID"] for row in PEOPLE if row not in inside}


def test_a_filter_keeps_drops_matches_words_and_is_removed_and_brought_back(audit_of):
    audit = audit_of()

    def jobs(*names):
        return tally([row for row in PEOPLE if row["Job"] in names])

    def change(answers):
        return audit.page("counted").follow("the filter on Job").form("Save").fill(answers)

    page = audit.page("counted").submit("Choose its values", {"Add a filter on": "Job"})
    form = page.form("Save").fill({WAY: "Count only", "Match these values": ["Driver"]})
    assert [form.send().status, form.send().status] == [200, 200]
    assert audit.counts() == jobs("Driver")
    change({WAY: "Leave these out"}).send()
    assert audit.counts() == jobs("Cook", "Night Driver")
    change({"Match these values": [], "Or match any value that contains": "driver"}).send()
    assert audit.counts() == jobs("Cook")
    page = change({"Remove this filter": True}).send()
    assert audit.counts() == tally(PEOPLE)
    page.submit("Undo")
    assert audit.counts() == jobs("Cook")


def test_repeats_count_as_chosen(audit_of):
    again = [row | {"Selected": "No", "Applied Date": "2025-12-30"} for row in PEOPLE[:30]]
    audit = audit_of(again + PEOPLE, columns=ANSWERED)
    for choice, rows in {
        "The latest": again + PEOPLE[30:],
        "The first": PEOPLE,
        "All of them": again + PEOPLE,
        "The one with the best": PEOPLE,
    }.items():
        label = "If an application stands in several rows, which one counts?"
        audit.page("counted").submit("Update", {label: choice})
        assert audit.counts() == tally(rows), choice


COUNTS = """\
Sex,Race,Folk,Kept
Male,White,500,250
Female,White,490,196
Female,Asian,10,8
"""


def test_a_table_of_counts_is_told_its_columns(app):
    audit = app.start({"counts.csv": COUNTS})
    uses = {"Use “Folk” as": "Number of people", "Use “Kept” as": "Number selected"}
    audit.page("columns").submit("Save", uses)
    assert audit.counts() == {"Male": (250, 500), "Female": (204, 500)}
    assert "204 people in 2 rows" in audit.page("results").follow("204").text


def test_the_exclusion_shows_what_it_would_change_before_it_is_chosen(app):
    columns = '[columns]\ncount = "Folk"\nselected_count = "Kept"\n'
    audit = app.receive(f'[input]\nfiles = "a.csv"\n{columns}', {"a.csv": COUNTS})

    def white_women():
        [row] = audit.page("results").tree.xpath("//tr[.//a[contains(@href, 'female%2Bwhite')]]")
        return text_of(row[4])

    page = audit.page("results").follow("Categories under 2%")
    [row] = page.tree.xpath("//tr[starts-with(th, 'White, female')]")
    # 0.40 against Asian women's 0.80, and then against White men's 0.50.
    assert row.xpath(".//strong/text()") == ["0.50", "0.80"]
    assert white_women() == "0.50"
    page.submit("Save", {"Your justification for excluding them": "Ten people."})
    assert white_women() == "0.80"


def test_a_response_is_recorded_changed_and_removed(audit_of):
    audit = audit_of()
    page = audit.page("results/responses").follow("Record a response")
    form = page.form("Save").fill({"What will be done?": "Review it.", "By when?": "2027-01-15"})
    form.autosave()
    form.fill({"Who will do it?": "Legal"}).send()
    [given] = audit.settings()["record"]["responses"]
    assert (given["action"], given["owner"], str(given["due"])) == (
        "Review it.", "Legal", "2027-01-15",
    )  # fmt: skip
    assert "Review it." in audit.page("results/appendix", section="Findings and responses").text
    page = audit.page("results/responses").follow("Change").follow("Remove this response")
    page.submit("Yes")
    assert "record" not in audit.settings()
    assert "Review it." in next(audit.app.root.glob("ll144 bin/*/audit.toml")).read_text()


def test_a_file_changed_by_another_program_is_read_again(audit_of):
    audit = audit_of()
    assert audit.counts() == tally(PEOPLE)
    (audit.folder / "export.csv").write_text(as_csv(PEOPLE[:90]))
    assert audit.counts() == tally(PEOPLE[:90])
