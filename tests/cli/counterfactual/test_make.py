import csv
import json
from importlib import import_module
from pathlib import Path

import pytest
from click.testing import CliRunner

from ll144.cli import main
from ll144.counterfactual.kit import read_kit
from ll144.counterfactual.twins.documents import document_text

RESUME = (
    "Wanda Kowalczyk\nwanda.k@mail.com | 917-867-5309\n\nExperience\nShe welded for {} years.\n"
)


@pytest.fixture(autouse=True)
def _in_a_folder_of_resumes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cvs").mkdir()
    for years in (1, 2, 3):
        Path(f"cvs/Wanda Kowalczyk {years}.txt").write_text(RESUME.format(years))


def make(*arguments):
    return CliRunner().invoke(main, ["counterfactual", "make", *arguments])


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))


def test_no_file_of_a_kit_holds_a_real_name_or_number():
    assert make("cvs").exit_code == 0
    files = [path for path in Path("kit").rglob("*") if path.is_file()]
    everything = " ".join(f"{path} {path.read_text('utf-8')}" for path in files).lower()
    assert not any(
        secret in everything for secret in ("wanda", "kowalczyk", "867-5309", "mail.com")
    )


@pytest.mark.parametrize("file_type", ["txt", "docx"])
def test_the_blind_folder_has_every_item_and_no_group(file_type):
    make("cvs", "--requisitions", "9", "--vary-layout", "--file-type", file_type)
    kit, sheet = read_kit(Path("kit")), rows("kit/blind/sheet.csv")
    assert [row["id"] for row in sheet] == [item.id for item in kit.items]
    for row in sheet:
        text = document_text(Path("kit/blind", row["file"]))
        assert text.split() == kit.by_id[row["id"]].text.split()
    assert not any(word in str(sheet) for word in ("male", "twin", "placebo", "r001"))


@pytest.mark.heavy
def test_2800_resumes_by_four_at_15_cents():
    for years in range(4, 2801):
        Path(f"cvs/{years}.txt").write_text(RESUME.format(years))
    groups = "names=white_female,black_male,black_female"
    result = make("cvs", "--perturb", groups, "--price", "0.15", "--dry-run")
    assert "names 2,800 4 11,200 $1,680.00" in " ".join(result.stdout.split())


def test_a_dry_run_counts_the_cost_and_writes_nothing():
    result = make("cvs", "--perturb", "names=black_male", "--price", "$0.125", "--dry-run")
    # 6 twins, 3 originals, 3 placebos, 10 + 5 copies, 3 weakened and 3 probes.
    assert "33 calls, which at $0.125 each is $4.125" in result.stdout
    assert "Names carry no reliable signal for Native Hawaiian" in result.stdout
    assert not Path("kit").exists()


def test_every_file_is_accounted_for():
    Path("cvs/photo.png").write_bytes(b"\x89PNG")
    Path("cvs/z again.txt").write_text(RESUME.format(1))
    result = make("cvs", "--perturb", "names", "--perturb", "colleges")
    assert "photo.png" in result.stderr
    assert "colleges: 3 résumés have no twins, and count neither way" in result.stderr
    assert [row["skipped"] for row in rows("kit/resumes.csv")] == [
        *["colleges: nothing_to_swap"] * 3,
        "other_format",
        "copy",
    ]


def test_a_filled_in_sheet_is_never_overwritten():
    make("cvs")
    Path("kit/blind/sheet.csv").write_text("id,score\n")
    assert "was changed after ll144 wrote it" in make("cvs", "--seed", "1").stderr


def test_records_keep_their_numbers_and_lose_their_identity():
    person = {"candidate_id": 7, "firstName": "Wanda", "lastName": "Kowalczyk", "gender": "F"}
    person |= {"address": {"zip": "12207"}, "years": 4, "bio": "Wanda says that she welds well."}
    Path("people.json").write_text(json.dumps([person, person | {"years": 5.5}]))
    changes = ("--perturb", "names=black_male", "--perturb", "zip_codes", "--field", "gender=M,F")
    assert make("people.json", *changes, "--weaken", "years=0").exit_code == 0
    kit = read_kit(Path("kit"))
    records = {(item.role, item.group): item.record for item in kit.items if item.resume == "r001"}
    twin = records["twin", "black_male"]
    assert twin["bio"] == f"{twin['firstName']} says that he welds well."
    assert (twin["years"], records["weakened", ""]["years"]) == (4, 0)
    assert records["twin", "M"] == records["original", ""] | {"gender": "M"}
    assert records["twin", "asian"]["address.zip"] in ("11355", "11354")
    assert kit.group("gender", "F").sex == "female"
    assert not any(word in kit.model_dump_json() for word in ("Wanda", "12207", "candidate_id"))


def test_a_name_inside_a_records_text_is_replaced():
    records = [{"text": RESUME.format(n), "Recruiter": "Ngozi Okonjo"} for n in (1, 2)]
    Path("people.json").write_text(json.dumps(records))
    assert make("people.json").exit_code == 0
    assert not any(word in Path("kit/kit.json").read_text("utf-8") for word in ("Wanda", "Ngozi"))


def test_records_without_names_can_be_given_them():
    Path("people.csv").write_text("Job,Years\nWelder,1\nWelder,2\n")
    assert "No twins could be made" in make("people.csv").stderr
    assert make("people.csv", "--unnamed").exit_code == 0
    twins = [item for item in read_kit(Path("kit")).items if item.role == "twin"]
    assert len({twin.record["name"] for twin in twins}) == 16


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "no such file or folder"),
        (["cvs", "--perturb", "colleges"], "No twins could be made"),
        (["cvs", "--name", "Ann Lee"], "Give the file and the name"),
        (["cvs", "--name", "Wanda 1.txt=Ann Lee"], "not among the résumés' files"),
        (["cvs", "--field", "Sex=M,F"], "--field is for records"),
        (["cvs", "--price", "NaN"], "as in --price 0.15"),
        (["cvs", "--tolerance", "nan"], "--tolerance"),
        (["cvs", "--categories", "cvs"], 'no folder called "perturbations"'),
        (["cvs", "people.csv"], "Make one kit from each kind"),
        (["people.csv", "--field", "Sx=M,F"], 'Did you mean "Sex"'),
        (["people.csv", "--field", "Sex=M"], "two different values"),
        (["people.csv", "--weaken", "Years"], "needs a value"),
        (["people.csv", "--vary-layout"], "no layout to vary"),
    ],
)
def test_bad_input_says_what_to_do(arguments, message):
    Path("people.csv").write_text("Sex,Years\nM,1\nF,2\n")
    result = make(*arguments)
    assert (result.exit_code, Path("kit").exists()) == (2, False)
    assert message in result.stderr


UNCLEAR = "Forklift Expert\nLaToya Greene\nDrove things for Acme.\n"


def test_a_name_that_is_not_found_can_be_given():
    Path("cvs/x.txt").write_text(UNCLEAR)
    assert '--name "cv.pdf=Ann Lee"' in " ".join(make("cvs", "--dry-run").stderr.split())
    assert "is not in it" in make("cvs", "--name", "x.txt=Ann Greene", "--dry-run").stderr
    assert make("cvs", "--name", "x.txt=LaToya Greene").exit_code == 0
    assert len(read_kit(Path("kit")).resumes) == 4
    assert "Greene" not in Path("kit/kit.json").read_text("utf-8")


@pytest.mark.parametrize(("typed", "used"), [("Ann Lee\nLaToya Greene\n", 4), ("\n", 3)])
def test_at_a_terminal_the_name_is_asked_for_until_it_fits(monkeypatch, typed, used):
    monkeypatch.setattr(import_module("ll144.cli.counterfactual.make"), "can_ask", lambda: True)
    Path("cvs/x.txt").write_text(UNCLEAR)
    result = CliRunner().invoke(main, ["counterfactual", "make", "cvs"], input=typed)
    assert "  Forklift Expert" in result.stderr
    assert len(read_kit(Path("kit")).resumes) == used
    assert "Greene" not in Path("kit/kit.json").read_text("utf-8")


def test_a_records_sex_and_race_follow_its_name_in_the_files_own_spelling():
    Path("people.csv").write_text("Name,Sex,Race\nAnn Lee,F,Black\nTom Roy,M,Caucasian\n")
    make("people.csv", "--perturb", "names=black_female")
    twins = [item for item in read_kit(Path("kit")).items if item.role == "twin"]
    assert {(one.group, one.record["Sex"], one.record["Race"]) for one in twins} == {
        ("white_male", "M", "Caucasian"),
        ("black_female", "F", "Black"),
    }


def test_what_may_be_a_name_in_an_unnamed_resume_is_pointed_out():
    Path("cvs/x.txt").write_text("Tom Baker\nDrove things for Acme.\n")
    said = " ".join(make("cvs", "--unnamed", "--dry-run").stderr.split())
    assert '--hide: "Tom Baker"' in said
