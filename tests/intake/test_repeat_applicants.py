"""People who apply several times: who they are, how many, and the design effect."""

from collections import defaultdict
from random import Random

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ll144
from ll144.formats import aggregation
from ll144.intake import sources
from tests.intake.answering import ask
from tests.making import config, notices, pdf_text

KEY = {"id": ["Candidate ID", "Requisition"]}


def applications(people=40, each=5, selected=lambda person: person % 4 == 0):
    """Everyone applies `each` times, with the same outcome every time. Odd people are women."""
    rows = [
        (f"C{person}", f"R{job}", "MF"[person % 2], "Yes" if selected(person) else "No")
        for person in range(1, people + 1)
        for job in range(each)
    ]
    return pl.DataFrame(rows, ["Candidate ID", "Requisition", "Gender", "Selected"], orient="row")


def design_effect(histories):
    """The formula, from each person's outcomes."""
    n = sum(map(len, histories))
    p = sum(map(sum, histories)) / n
    return max(1, sum((sum(h) - p * len(h)) ** 2 for h in histories) / (n * p * (1 - p) or 1))


def test_five_applications_with_one_outcome_tell_as_much_as_one():
    def chosen(person):
        return person <= (40 if person % 2 else 64)

    once, five = (
        ll144.audit(applications(200, each, chosen), config(columns=KEY)) for each in (1, 5)
    )
    assert (five.sample.people, five.sample.individuals) == (1_000, 200)
    assert five.table("sex").design_effect == pytest.approx(5)
    women, alone = (result.table("sex").row("female") for result in (five, once))
    assert (women.selected, women.applicants, women.individuals) == (100, 500, 100)
    for name in ("impact_ratio", "ci_low", "ci_high", "rate_low", "adjusted_p", "fisher_p", "z"):
        assert getattr(women, name) == pytest.approx(getattr(alone, name)), name
    assert (women.reading, once.sample.individuals) == ("below_uncertain", None)

    plain = config(columns=KEY, method={"design_effect": False})
    unallowed = ll144.audit(applications(200, 5, chosen), plain)
    assert unallowed.table("sex").row("female").reading == "below_significant"


@given(st.randoms(use_true_random=False))
def test_the_counts_and_the_effect_are_those_of_each_persons_history(random):
    sexes = {person: random.choice(["M", "F", ""]) for person in range(1, 13)} | {1: "M", 2: "F"}
    rows = [
        (f"P{person}x", f"R{job}", sex, random.choice(["Yes", "No", "No", ""]), "ab"[job % 2])
        for person, sex in sexes.items()
        for job in range(random.randint(1, 4))
    ]
    rows += [("P1x", "R8", "M", "Yes", "a"), ("P1x", "R9", "M", "No", "a")]
    names = ["Candidate ID", "Requisition", "Gender", "Selected", "Site"]
    result = ll144.audit(
        pl.DataFrame(rows, names, orient="row"), config(columns=KEY | {"by": "Site"})
    )
    for segment in ("", "a"):
        histories = defaultdict(list)
        for person, _, sex, outcome, site in rows:
            if outcome and segment in ("", site):
                histories[person, sex].append(outcome == "Yes")
        table = result.table("sex", segment=segment)
        assert table.design_effect == pytest.approx(design_effect(histories.values()))
        assert table.row("male").individuals == sum(sex == "M" for _, sex in histories)
        assert table.unknown.individuals == sum(sex == "" for _, sex in histories)


def test_the_summary_prints_people_and_applications_apart(tmp_path):
    data = applications().with_columns(
        Gender=pl.when(pl.col("Candidate ID").is_in(["C1", "C2"])).then(None).otherwise("Gender"),
        Race=pl.lit("White"),
    )
    result = ll144.audit(data, config(columns=KEY))
    assert (result.sample.unknown, result.sample.unknown_individuals) == (10, 2)
    result.write(tmp_path)
    text = pdf_text(tmp_path / "public" / "summary.pdf")
    assert "200 applications" in text
    assert "design effect" in text
    assert "C17" not in text


def test_a_candidate_id_beside_the_applications_own_is_found_and_said():
    data = applications().with_row_index("Application ID", 1_000).drop("Requisition")
    result = ll144.audit(data, config(columns={"id": "Application ID"}))
    assert result.sample.individuals == 40
    assert notices(result)["person_found"] == {"column": "Candidate ID"}
    refused = ll144.audit(data, config(columns={"id": "Application ID", "person": "none"}))
    assert (refused.sample.individuals, refused.table("sex").design_effect) == (None, 1)


def test_applicants_numbered_afresh_in_each_requisition_are_not_taken_for_one_person():
    random = Random(3)
    data = applications().with_columns(Gender=pl.Series(random.choices("MF", k=200)))
    first = ask(data, '[columns]\nid = ["Candidate ID", "Requisition"]')
    assert first.kinds == {"person_differs": False}
    assert first.result.sample.individuals is None
    first.check_every_choice_settles_it()


def test_a_key_that_does_not_say_which_part_is_the_person_is_asked_about():
    data = applications().rename({"Candidate ID": "Ref A", "Requisition": "Ref B"})
    first = ask(data, '[columns]\nid = ["Ref A", "Ref B"]')
    assert first.kinds == {"which_person": False}
    assert first.answer(which_person="“Ref A”").result.sample.individuals == 40


@pytest.mark.parametrize("nobodys", ["", "n/a", "TBD", "#N/A", "1.23E+17"])
def test_a_placeholder_is_nobody(nobodys):
    emails = [nobodys] * 10 + ["Ann@example.com", "ann@example.com"]
    data = applications(12, 1).with_columns(Email=pl.Series(emails))
    settings = config(columns={"id": "Candidate ID", "person": "Email"})
    assert ll144.audit(data, settings).sample.individuals == 11


def test_one_id_at_two_employers_is_two_people():
    data = applications(20, 2).rename({"Requisition": "Client"})
    columns = {"id": "Candidate ID", "employer": "Client", "person": "Candidate ID"}
    settings = config(columns=columns, input={"repeats": "keep_all"})
    assert ll144.audit(data, settings).sample.individuals is None


@pytest.mark.parametrize("key", [["Candidate ID", "Requisition"], ["Application ID"]])
def test_a_large_file_gives_what_a_small_one_does(key, tmp_path, monkeypatch):
    random = Random(5)
    data = applications(300, 3, lambda _: random.random() < 0.4).sample(500, seed=1, shuffle=True)
    data.with_row_index("Application ID", 1).write_csv(path := tmp_path / "a.csv")
    plain = ll144.audit(path, config(columns={"id": key}))
    assert plain.sample.individuals == data["Candidate ID"].n_unique()
    monkeypatch.setattr(sources, "AGGREGATE_FROM_BYTES", 0)
    monkeypatch.setattr(aggregation, "TRIAL_ROWS", 40)
    assert ll144.audit(path, config(columns={"id": key})) == plain


def test_a_warranty_that_needs_significance_allows_for_them():
    def chosen(person):
        return person <= (40 if person % 2 else 64)

    def verdict(each, **method):
        terms = {"groups": ["sex"], "needs_significance": True}
        settings = config(columns=KEY, warranty=terms, method=method)
        return ll144.audit(applications(200, each, chosen), settings).warranty

    once, five = (verdict(each).comparisons[0] for each in (1, 5))
    assert (five.individuals, five.design_effect) == (200, pytest.approx(5))
    for name in ("adjusted_p", "ci_low", "ci_high"):
        assert getattr(five.groups[1], name) == pytest.approx(getattr(once.groups[1], name))
    assert (verdict(5).outcome, verdict(5, design_effect=False).outcome) == ("met", "breached")
