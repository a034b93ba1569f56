import random
import re
import tomllib

import pytest

import ll144
from ll144.commands.init import write_config
from tests.intake.answering import apply_answer
from tests.making import counts, heavy_but, run, save_workbook, write

pytestmark = pytest.mark.heavy


def people(header, seed, row, ids=range(1, 61)):
    """A file of random people. `row` is a pattern over id, sex, race, yes, result and score."""
    rng = random.Random(seed)
    lines = [
        row.format(
            id=number,
            sex=rng.choice(["Male", "Female"]),
            race=rng.choice(["White", "Asian", "Black"]),
            yes=rng.choice(["Yes", "No"]),
            result=rng.choice(["Passed", "Failed"]),
            score=rng.randint(40, 90),
        )
        for number in ids
    ]
    return "\n".join([header, *lines])


def open_questions(config):
    try:
        asked = ll144.audit(config).questions
    except ll144.InputError as error:
        asked = error.questions
    return [(one.kind, one.column) for one in asked if not one.answer]


def uncommented(text, tag):
    return re.sub(rf"(?m)^# (.*  # {tag})$", r"\1", text)


@pytest.fixture
def init(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def written(**files):
        done = run("init", *(write(tmp_path, f"{name}.csv", text) for name, text in files.items()))
        assert done.exit_code == 0, done.stderr
        return (tmp_path / "audit.toml").read_text("utf-8")

    return written


def test_the_config_gives_what_a_first_look_gives_and_attests_nothing(init):
    init(a="ID,Gender,Ethnicity,Race,Selected,Score\n1,F,Hispanic,White,1,3\n2,M,,Asian,0,1")
    result = ll144.audit("audit.toml")
    assert result.measures == ll144.audit("a.csv").measures
    assert result.auditor == ll144.Config().auditor
    assert result.data == ll144.Config().data


def test_unclear_labels_and_statuses_are_left_for_the_user_to_place(init, tmp_path):
    text = init(a='Gender,Race,Selected\nF,"O ""x"" \\",Hired\nM,White,Withdrawn\nM,White,Rejected')
    assert '"Withdrawn": 1 row, first on line 3. Perhaps' in text
    with pytest.raises(ll144.InputError, match=r"(?s)more than one category.*Withdrawn"):
        ll144.audit("audit.toml")
    text = text.replace('= ""  # 1 row', '= "unknown"')
    (tmp_path / "audit.toml").write_text(uncommented(text, "2a"), "utf-8")
    assert counts(ll144.audit("audit.toml"), "race") == {"white": (0, 1), "unknown": (1, 1)}


def test_the_joins_and_the_key_are_proposed_whatever_the_order_of_files(init):
    init(
        eeo="Applicant Number,Gender,Race\n1,F,White\n2,M,Black",
        scores="candidate_id,Job ID,Score\n1,7,10\n1,8,30\n2,7,20",
        ats="Candidate ID,Requisition ID,Selected\n1,7,0\n1,8,1\n2,7,1",
    )
    config = ll144.load_config("audit.toml")
    assert config.columns.id == ("Candidate ID", "Requisition ID")
    assert [join.on for join in config.joins] == [
        {"Candidate ID": "Applicant Number"},
        {"Candidate ID": "candidate_id", "Requisition ID": "Job ID"},
    ]
    assert counts(ll144.audit(config), "sex", "scoring") == {"female": (1, 2), "male": (0, 1)}


def test_files_with_the_same_columns_are_read_as_one(init):
    init(a="sex,selected\nF,1", b="SELECTED,Sex\n0,M")
    assert counts(ll144.audit("audit.toml"), "sex") == {"female": (1, 1), "male": (0, 1)}


def test_an_existing_config_is_never_overwritten(init, tmp_path):
    text = init(a="sex,selected\nF,1")
    assert run("init", "a.csv").exit_code == 2
    assert (tmp_path / "audit.toml").read_text("utf-8") == text


def test_a_stray_column_does_not_turn_a_second_export_into_a_join(init):
    init(a="id,sex,selected\n1,F,1", b="id,sex,selected,Location\n1,M,0,NYC")
    assert len(ll144.load_config("audit.toml").input.files) == 2


def test_the_vendors_scores_are_not_taken_for_the_applicants(init):
    init(a="Candidate ID,Score\n1,5", b="Candidate ID,Requisition ID,Gender\n1,7,M\n2,7,F")
    assert [file.name for file in ll144.load_config("audit.toml").input.files] == ["b.csv"]


def test_a_position_alone_is_never_proposed_as_a_persons_key(init):
    applicants = "Candidate ID,Job ID,Gender,Selected\n001,7,F,1\n002,7,M,0"
    text = init(a=applicants, b="candidate,job_id,Score\n1,7,5\n2,7,6")
    assert 'on = { "Candidate ID" = "candidate", "Job ID" = "job_id" }' in text
    assert "# 2 match if case and leading zeros are ignored." in text


OURS = "Application ID,Gender,Race,Selected", "{id},{sex},{race},{yes}"
THEIRS = (
    "Person : System ID,Person : Race,Person : Gender,Test : Status",
    "{id},{race},{sex},{result}",
)


def export(layout, seed, **options):
    return people(layout[0], seed, layout[1], **options)


def test_a_clean_file_gives_version_2_and_no_question(init):
    text = init(a=export(OURS, 1))
    assert tomllib.loads(text)["version"] == 2
    assert "Question" not in text
    assert '#   "Gender": used as sex (certain); 100% filled' in text


@pytest.mark.parametrize("layout", [OURS, THEIRS])
def test_two_employers_with_the_same_ids_are_pooled(init, layout):
    init(acme=export(OURS, 1), globex=export(layout, 2))
    result = ll144.audit("audit.toml")
    assert [(one.name, one.people) for one in result.account.employers] == [
        ("acme", 60),
        ("globex", 60),
    ]
    assert open_questions("audit.toml") == []


def test_two_years_with_the_same_ids_are_asked_about(init, tmp_path):
    text = init(hires_2024=export(OURS, 1), hires_2025=export(OURS, 2))
    assert "employers" not in tomllib.loads(text)["input"]
    tag = re.search(r"separate_ids = true  # (\w+)", text)[1]
    (tmp_path / "audit.toml").write_text(uncommented(text, tag), "utf-8")
    account = ll144.audit("audit.toml").account
    assert (account.people_used, account.employers) == (120, ())


def test_differing_files_with_no_id_in_common_are_stacked_and_asked_about(init):
    init(old=export(OURS, 1), new=export(THEIRS, 2, ids=range(100, 130)))
    assert ll144.audit("audit.toml").account.people_used == 90
    assert open_questions("audit.toml") == [("whose_files", "")]


def test_a_vendors_file_of_the_same_people_is_joined_though_it_has_their_sex(init):
    init(ats=export(OURS, 1), vendor=people("Application ID,Gender,Score", 1, "{id},{sex},{score}"))
    assert [join.file.name for join in ll144.load_config("audit.toml").joins] == ["vendor.csv"]


def test_a_file_of_other_people_with_the_same_ids_is_not_joined(init):
    ats = people("Application ID,Gender,Selected", 1, "{id},{sex},{yes}")
    text = init(ats=ats, eeo=people("Application ID,Gender,Race", 2, "{id},{sex},{race}"))
    assert ll144.load_config("audit.toml").joins == ()
    assert "disagree on who the person is" in text


def test_a_table_of_counts_needs_no_setting(init):
    init(
        a="Row Labels,Men,,Women,\n,Applied,Hired,Applied,Hired\nWhite,40,12,38,9\nAsian,20,4,22,3"
    )
    assert counts(ll144.audit("audit.toml"), "sex") == {"male": (16, 60), "female": (12, 60)}


def test_a_table_of_sex_and_race_in_one_label_needs_no_setting(init):
    init(a="Category,Applicants,Selected\nWhite Male,40,12\nAsian Female,22,3")
    assert counts(ll144.audit("audit.toml"), "race") == {"white": (12, 40), "asian": (3, 22)}


def test_several_sheets_are_one_table(tmp_path):
    sheets = {
        "2024": "Sex,Selected\nF,Yes\nM,No",
        "2025": "Gender,Selected\nF,No",
        "Key": "a,b\n1,2",
    }
    book, out = save_workbook(tmp_path / "book.xlsx", sheets), tmp_path / "audit.toml"
    assert run("init", book, "--sheet", "2024", "--sheet", "2025", "--out", out).exit_code == 0
    assert counts(ll144.audit(out), "sex") == {"female": (1, 2), "male": (0, 1)}


QUESTIONED = [
    people("ID,Gender,Race,AI Recommendation,Hired", 3, "{id},{sex},{race},{result},{yes}"),
    people("ID,Gender,Sex,Race,Selected", 4, "{id},{sex},{sex},{race},{yes}"),
    people("ID,Gender,Race,Score,Vendor Result", 5, "{id},{sex},{race},{score},{result}"),
    people("ID,Gender,Race,Selected", 6, "{id},{sex},{race},{yes}", [*range(40), 7, 8]),
    "Race,Men,,,Women,,\n,Applied,Passed,Hired,Applied,Passed,Hired\nWhite,40,28,3,39,29,2",
    "Gender,Race,Applicants,Hired\nFemale,White,10,2\nMale,White,20,5\n,Asian,3,1",
]


@pytest.mark.parametrize("data", heavy_but(QUESTIONED, *QUESTIONED[:2]), ids=range(len(QUESTIONED)))
def test_each_choice_settles_its_question_whether_uncommented_or_applied(tmp_path, data):
    out = tmp_path / "audit.toml"
    _, questions = write_config([write(tmp_path, "a.csv", data)], out, ())
    text, first = out.read_text("utf-8"), questions[0]
    assert (first.kind, first.column) in open_questions(out)
    for letter, choice in zip("abcdefgh", first.choices, strict=False):
        answered = [uncommented(text, f"1{letter}"), apply_answer(text, choice)]
        for config in answered if choice.changes else ():
            out.write_text(config, "utf-8")
            assert (first.kind, first.column) not in open_questions(out)


def test_questions_are_printed_and_a_doubtful_column_is_left_unnamed(tmp_path):
    out = tmp_path / "audit.toml"
    done = run("init", write(tmp_path, "a.csv", QUESTIONED[0]), "--out", out)
    assert "\nQuestion: a.csv: " in done.output
    assert ll144.load_config(out).selection.column == ""


def test_sheets_that_say_more_about_the_same_people_are_joined(tmp_path):
    sheets = {"Apps": "Candidate ID,Selected\n7,Yes\n9,No", "EEO": "Candidate ID,Sex\n9,F\n7,M"}
    book, out = save_workbook(tmp_path / "book.xlsx", sheets), tmp_path / "audit.toml"
    assert run("init", book, "--sheet", "Apps", "--sheet", "EEO", "--out", out).exit_code == 0
    assert counts(ll144.audit(out), "sex") == {"male": (1, 1), "female": (0, 1)}


def test_each_workbook_is_read_from_the_named_sheet_that_it_has(tmp_path):
    books = [
        save_workbook(tmp_path / f"{name}.xlsx", {name: text, "Old": "Sex,Selected\nM,Yes"})
        for name, text in (("Data", "Sex,Selected\nF,Yes"), ("Export", "Sex,Selected\nM,No"))
    ]
    out = tmp_path / "audit.toml"
    assert 'no sheet "Dta"' in run("init", *books, "--sheet", "Dta", "--out", out).stderr
    assert run("init", *books, "--sheet", "Data", "--sheet", "Export", "--out", out).exit_code == 0
    assert counts(ll144.audit(out), "sex") == {"female": (1, 1), "male": (0, 1)}


@pytest.mark.parametrize(("header", "last"), [("Response #", 60), ("ID", 45), ("Badge", 80)])
def test_a_file_is_not_joined_on_its_row_numbers(init, header, last):
    ats = people("Candidate ID,Selected", 1, "{id},{yes}")
    text = init(ats=ats, eeo=people(f"{header},Gender", 2, "{id},{sex}", range(1, last + 1)))
    assert ll144.load_config("audit.toml").joins == ()
    assert "only by chance" in text


def test_another_key_is_taken_where_the_ids_merely_coincide(init):
    ats = ["ID,Email,Selected", *(f"{n},p{n}@example.com,{n % 2}" for n in range(1, 21))]
    eeo = ["ID,Email,Sex", *(f"{21 - n},p{n}@example.com,{'MF'[n % 2]}" for n in range(1, 21))]
    init(ats="\n".join(ats), eeo="\n".join(eeo))
    assert counts(ll144.audit("audit.toml"), "sex") == {"female": (10, 10), "male": (0, 10)}


def test_a_recruiters_sex_does_not_make_strangers_of_the_applicants(init):
    ats = [f"C{n},{n % 2},{('Male', 'Female')[n // 2 % 2]}" for n in range(40)]
    eeo = [f"C{n},{('Male', 'Female')[n % 2]}" for n in range(40)]
    init(
        ats="\n".join(["Candidate ID,Selected,Recruiter Gender", *ats]),
        eeo="\n".join(["Candidate ID,Gender", *eeo]),
    )
    assert counts(ll144.audit("audit.toml"), "sex") == {"female": (20, 20), "male": (0, 20)}


def test_a_question_about_one_files_values_stands_until_it_is_answered(init, tmp_path):
    text = init(a="Sex,Selected\nF,Yes\nM,No", b="Sex,Rejected\nF,No\nM,Yes")
    assert ("opposite_columns", "Selected") in open_questions("audit.toml")
    tag = re.search(r'Yes = "No"  # (\w+)', text)[1]
    (tmp_path / "audit.toml").write_text(uncommented(text, tag), "utf-8")
    assert counts(ll144.audit("audit.toml"), "sex") == {"female": (2, 2), "male": (0, 2)}


def test_another_employers_file_is_stacked_though_its_outcome_has_an_unknown_name(init, tmp_path):
    text = init(a=export(OURS, 1), b=people("Ref,Sex,Race,Gate", 2, "{id},{sex},{race},{yes}"))
    tag = re.search(r'Selected = "Gate"  # (\w+)', text)[1]
    (tmp_path / "audit.toml").write_text(uncommented(text, tag), "utf-8")
    assert ll144.audit("audit.toml").account.people_used == 120


def test_a_yes_no_column_of_unknown_meaning_is_not_taken_for_the_outcome_unasked(init):
    init(a="Sex,Selected\nF,Yes\nM,No", b="Sex,Veteran\nF,No\nM,Yes")
    assert ("differing_columns", "") in open_questions("audit.toml")


def test_the_config_says_how_to_publish_a_breakdown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "people.csv").write_text(people("Sex,Race,Selected", 1, "{sex},{race},{yes}"))
    run("init", "people.csv")
    text = (tmp_path / "audit.toml").read_text("utf-8")
    assert re.search(r"publish_segments under \[report\]\.\nby = ", text)
    assert tomllib.loads(text)["report"]["publish_segments"] is False
