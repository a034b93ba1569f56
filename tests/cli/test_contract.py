"""`ll144 warranty` on a contract, and on terms that contradict the clause that they quote."""

import json
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from pypdf import PdfReader

from ll144.cli import main
from ll144.config.loading import load_config
from ll144.results.contract import ContractReading
from tests.making import heavy_but
from tests.test_app_forms import JARGON
from tests.warranty.contract.making import as_word, contracts

pytestmark = pytest.mark.heavy

CONTRACTS = contracts("contracts")
SAMPLE = Path(__file__).parents[2] / "fixtures" / "formats" / "contract-1.json"
DATA = """
[input]
files = ["people.csv"]
[columns]
race = "none"
count = "People"
date = "Applied"
"""
# Women are at 0.82 over both quarters: 1.00 in the first and 0.64 in the second.
PEOPLE = "Sex,Applied,Selected,People\n" + "".join(
    f"{sex},{day},Yes,{chosen}\n{sex},{day},No,{100 - chosen}\n"
    for day, women in (("2025-02-10", 50), ("2025-05-10", 32))
    for sex, chosen in (("Female", women), ("Male", 50))
)
RATIO = "The impact ratio will be at least"


def run(*arguments):
    return CliRunner().invoke(main, ["warranty", *map(str, arguments)], catch_exceptions=False)


def verdict(folder, text, terms="", *flags):
    (folder / "people.csv").write_text(PEOPLE)
    (config := folder / "a.toml").write_text(f'{DATA}[warranty]\ntext = "{text}"\n{terms}')
    return run(config, *flags)


@pytest.mark.parametrize(
    ("text", "terms", "code", "conflicts"),
    [
        (f"{RATIO} 0.85.", "", 3, ["floor"]),
        (f"{RATIO} 0.90.", "floor = 0.85", 1, ["floor"]),
        (f"{RATIO} 0.83.", "floor = 0.85", 1, ["floor"]),
        (f"{RATIO} 0.90 by sex and 0.75 by race.", "floor = 0.85", 3, ["floor"]),
        (f"{RATIO} 0.85 in each calendar quarter.", "floor = 0.85", 1, ["period"]),
        (f"{RATIO} 0.85 in each half-year.", 'floor = 0.85\nperiod = "month"', 3, ["period"]),
        (f"{RATIO} 0.85 from January 1, 2025 to March 31, 2025.", "floor = 0.85", 3, ["dates"]),
        (f"{RATIO} 0.85 from April 1, 2025 to June 30, 2025.", "floor = 0.85", 1, ["dates"]),
        (f"{RATIO} eighty-five percent.", "floor = 0.85", 1, []),
        (f"{RATIO} four-fifths.", "floor = 0.85", 3, ["floor"]),
        (f"{RATIO} four-fifths under Section 9.2, or 85% of fees are refunded.", "", 0, []),
        (f"{RATIO} 0.80 in each calendar quarter.", "", 3, ["period"]),
        (f"{RATIO} 0.80 in each calendar quarter.", 'period = "year"', 3, ["period"]),
        (f"{RATIO} 0.80 in each calendar quarter.", 'period = "quarter"', 1, []),
        (f"{RATIO} 0.80 in each calendar quarter.", "end = 2025-03-31", 0, []),
        (
            f"{RATIO} 0.80 in each calendar quarter.",
            'period = "quarter"\nfirst_month = 2',
            1,
            ["period"],
        ),
        (f"{RATIO} 0.80 in any period of twelve months.", "", 0, []),
        (f"{RATIO} 0.80 in any period of twelve months.", 'period = "quarter"', 3, ["period"]),
        (f"{RATIO} 0.90 in each month.", "", 3, ["floor", "period"]),
        (f"{RATIO} 0.80 from April 1, 2025 to June 30, 2025.", "", 3, ["dates"]),
        (f"{RATIO} 0.80 from April 1, 2025 to June 30, 2025.", "start = 2025-04-01", 1, []),
        (
            "A ratio under 0.80 for two consecutive quarters is a breach.",
            'period = "quarter"',
            3,
            ["periods_in_a_row"],
        ),
    ],
)
def test_terms_that_contradict_their_clause_are_asked_about(tmp_path, text, terms, code, conflicts):
    done = verdict(tmp_path, text, terms, "--format=json")
    result = json.loads(done.stdout)
    assert (done.exit_code, [one["term"] for one in result.get("conflicts", ())]) == (
        code,
        conflicts,
    )
    if code == 3:
        assert (result["outcome"], result["deadlines"]) == ("not_testable", None)


def test_the_question_quotes_the_clause_and_no_period_is_called_met(tmp_path):
    done = verdict(tmp_path, f"{RATIO} 0.85.", 'period = "quarter"', "--out", tmp_path / "out")
    printed = " ".join(done.stdout.split())
    assert "at least 0.85”, but the floor was entered as 0.80. Which floor" in printed
    assert "Met" not in printed
    assert "Set floor under [warranty]" in done.stderr
    assert not list((tmp_path / "out").glob("*.pdf"))


def test_a_breach_either_way_stands_beside_its_question_and_the_vendor_gets_nothing(tmp_path):
    out, terms = tmp_path / "out", 'period = "quarter"'
    verdict(tmp_path, f"{RATIO} 0.80.", terms, "--out", out)
    assert len(list(out.glob("*.pdf"))) == 2
    done = verdict(tmp_path, f"{RATIO} 0.85.", terms, "--out", out)
    printed = " ".join(done.stdout.split())
    assert done.exit_code == 1
    for said in ("breached in Q2 2025", "breached under both", "Which floor"):
        assert said in printed
    assert "no breach in" not in printed
    assert "Nothing was written for the vendor" in done.stderr
    assert [path.name for path in out.iterdir()] == ["warranty-manifest.json"]


def test_a_contract_alone_gives_a_review_and_terms_that_then_give_a_verdict(tmp_path):
    (contract := tmp_path / "MSA.DOCX").write_bytes(as_word(CONTRACTS["negotiated"]["text"]))
    out = tmp_path / "review"
    assert run(contract, "--out", out).exit_code == 3
    pages = PdfReader(out / "contract-review.pdf").pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert "Validation study Not found" in text
    assert "Before first use, and after any material change" in text
    assert "Absent" not in text
    assert not JARGON.search(text)
    terms = load_config(out / "proposed-terms.toml").warranty
    assert (terms.clause, terms.floor, terms.period) == ("Section 4.1", 0.85, "quarter")
    assert {answer for _, answer in terms.contract} == {"unknown"}
    (tmp_path / "people.csv").write_text(PEOPLE)
    config = tmp_path / "a.toml"
    config.write_text((out / "proposed-terms.toml").read_text("utf-8") + DATA, "utf-8")
    assert run(config).exit_code == 1
    config.write_text(config.read_text("utf-8").replace("floor = 0.85", "floor = 0.6"), "utf-8")
    assert run(config).exit_code == 3


@pytest.mark.parametrize("name", heavy_but(CONTRACTS, *list(CONTRACTS)[::6]))
def test_the_proposed_terms_are_always_a_sound_config(tmp_path, name):
    (tmp_path / "c.docx").write_bytes(as_word(CONTRACTS[name]["text"]))
    assert run(tmp_path, "--out", tmp_path).exit_code == 3
    assert load_config(tmp_path / "proposed-terms.toml").warranty


def test_of_two_floors_neither_is_chosen(tmp_path):
    (contract := tmp_path / "c.docx").write_bytes(as_word(f"{RATIO} eighty percent (85%)."))
    run(contract, "--out", tmp_path)
    text = (tmp_path / "proposed-terms.toml").read_text("utf-8")
    assert "floor" not in tomllib.loads(text)["warranty"]
    assert "# floor = 0.8\n" in text
    assert "# floor = 0.85\n" in text


def test_a_missing_contract_is_a_plain_error(tmp_path):
    done = run(tmp_path / "gone.pdf")
    assert (done.exit_code, "gone.pdf: cannot be read" in done.stderr) == (2, True)


def test_the_stored_sample_opens():
    assert ContractReading.model_validate_json(SAMPLE.read_bytes()).points[0].reading == "found"
