"""Where open and answered questions are shown, and what they hold back."""

import json

import pytest

import ll144
from ll144 import resources
from ll144.report.wording import placeholders
from tests.making import complete, pdf_text, run, write

ROWS = "\n".join(
    f"{sex},{race},{i},{'Yes' if i % 4 == 0 or (sex == 'Male' and i % 4 == 1) else 'No'},Dee Gray"
    for i in range(200)
    for sex, race in (("Male", "White"), ("Female", "Black"))
)
DATA = f"Gender,Race,Score,Hired,Recruiter ✅ 招聘\n{ROWS}"
ASK = "Is “Hired” the tool's decision, or a person's?"


@pytest.fixture
def export(tmp_path):
    return write(tmp_path, "export.csv", DATA)


@pytest.fixture(scope="module")
def draft(tmp_path_factory):
    folder = tmp_path_factory.mktemp("draft")
    done = run("audit", write(folder, "export.csv", DATA), "--out", folder / "out")
    return done, folder / "out"


def test_an_open_question_is_printed_and_stored_and_leaves_the_exit_code(draft):
    done, out = draft
    assert done.exit_code == 0
    (line,) = (x for x in done.stderr.splitlines() if x.startswith("Question:"))
    assert line.endswith(ASK)
    (stored,) = json.loads((out / "confidential/results.json").read_text("utf-8"))["questions"]
    assert (stored["kind"], stored["column"], stored["answer"]) == ("whose_decision", "Hired", None)


def test_a_draft_and_its_appendix_show_the_question(draft):
    summary = (draft[1] / "public/summary.html").read_text("utf-8")
    assert "1 question about the data is open" in summary
    assert "export.csv" not in summary
    assert ASK in pdf_text(draft[1] / "public/summary.pdf")
    appendix = pdf_text(draft[1] / "confidential/appendix.pdf")
    assert ASK in appendix
    assert "Recruiter ✅ 招聘" in appendix
    assert "Dee Gray" not in appendix


def test_a_decision_that_may_be_a_persons_is_not_credited_to_the_tool(draft):
    done, out = draft
    for text in (done.stdout, pdf_text(out / "public/summary.pdf")):
        text = " ".join(text.lower().split())
        assert "the tool selected" not in text
        assert "the tool moved forward" not in text
        assert "150 (37.5%) were selected" in text


def test_only_version_2_refuses_a_final_report(export):
    assert ll144.audit(export, complete(), final=True).final
    with pytest.raises(ll144.ConfigError, match="cannot be final with 1 open question") as raised:
        ll144.audit(export, complete(version=2), final=True)
    assert [one.column for one in raised.value.questions] == ["Hired"]


def test_the_appendix_lists_an_answer_and_the_summary_does_not(export, tmp_path):
    config = complete(
        version=2, scores=[{"column": "Score"}], answers={"whose_decision: Hired": "only_score"}
    )
    ll144.audit(export, config, final=True).write(tmp_path / "out")
    appendix = pdf_text(tmp_path / "out/confidential/appendix.pdf")
    assert "The tool only gives the score “Score”" in appendix
    assert "Hired" not in pdf_text(tmp_path / "out/public/summary.pdf")


def test_a_report_with_a_question_verifies_against_its_renamed_data(draft, export):
    assert run("verify", draft[1], export.rename(export.with_name("other.csv"))).exit_code == 0


def test_every_question_of_a_document_has_its_sentences_and_a_draft_shows_no_value():
    kinds = resources.load("report_templates/wording", "questions.toml")
    for kind in kinds.keys() - {"section", "unattributed", "terminal"}:
        assert set(kinds[kind]) == {"seen", "ask", "choices"}, kind
        assert set(placeholders(kinds[kind]["ask"])) <= {"column"}, kind


@pytest.mark.parametrize(("more", "code"), [("", 0), ("Purple,White,1,No,Dee Gray", 2)])
def test_an_answer_goes_in_the_config_that_was_given_or_one_that_init_writes(
    tmp_path, monkeypatch, more, code
):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "my export.csv", f"{DATA}\nMale,White,9999,No,Dee Gray\n{more}")
    write(tmp_path, "mine.toml", "version = 1")
    alone, both = run("audit", "my export.csv"), run("audit", "my export.csv", "mine.toml")
    assert (alone.exit_code, both.exit_code) == (code, code)
    assert 'run ll144 init "my export.csv"' in alone.stderr
    assert "in mine.toml under [labels.missing]" in both.stderr
    assert "audit.toml" not in both.stderr
