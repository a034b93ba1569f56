from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ll144
from ll144.config.toml import read_toml
from tests.making import DEMO


@pytest.fixture
def load(tmp_path):
    def loaded(text, encoding="utf-8"):
        (tmp_path / "audit.toml").write_bytes(text.encode(encoding))
        return ll144.load_config(tmp_path / "audit.toml")

    return loaded


def problems(load, text):
    with pytest.raises(ll144.ConfigError) as error:
        load(text)
    assert "audit.toml" in str(error.value)
    return str(error.value)


def test_all_problems_are_listed_at_once(load):
    message = problems(
        load,
        """
        [audit]
        date = 2026-03-02
        emplyer = ""
        [auditor]
        signed_on = 2026-03-01
        employment = true
        [data]
        kind = "histrical"
        distribution_date = 2024-01-01
        [[scores]]
        cutof = 3
        [metod]
        """,
    )
    assert "7 problems" in message
    assert 'audit.emplyer: no such key. Did you mean "employer"?' in message
    assert 'Did you mean "historical"?' in message
    assert "It belongs under [tool]" in message
    assert 'scores[1].cutof: no such key. Did you mean "cutoff"?' in message
    assert "cannot be after auditor.signed_on" in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[audit]\ndate = 2026-02-30", "not a possible date"),
        ('[audit]\ndate = "2026-02-30"', "not a possible date"),
        ('[audit]\ndate = "03/04/2026"', "year-month-day"),
        ("[audit]\ndate = 03/04/2026", "year-month-day"),
        ("[audit]\ndate = 20260304", "year-month-day"),
        ("[audit]\ndate = 2099-01-01", "in the future"),
        ("[scope]\nstart = 2025-02-01\nend = 2025-01-31", "is after end"),
        ("[audit]\ndate = 2025-06-01\n[scope]\nend = 2025-06-02", "cannot be after audit.date"),
        ("[audit]\ndate = 2025-06-01\n[data]\npulled_on = 2025-06-02", "cannot be after"),
        ("[tool]\nname = “Acme”", "curly quotes"),
        ("[tool]\nname = Acme", "line 2"),
        ('[tool]\nname = "a"\nname = "b"', "twice"),
        ("version = 3", "Upgrade ll144"),
        ("[method]\nfail_under = 80", "less than or equal to 1"),
        ('[selection]\nselected = "a"\nrejected = "A"', "more than one of"),
        ('[labels.race]\nB = "blak"', 'Did you mean "black"'),
        ('[scores]\ncolumn = "a"', "double brackets"),
    ],
)
def test_a_bad_config_names_the_cause(load, text, cause):
    assert cause in problems(load, text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_config_as_notepad_saves_it(load, encoding):
    config = load('[tool]\r\npurpose = "screen résumés"\r\n', encoding)
    assert config.tool.purpose == "screen résumés"


@pytest.mark.parametrize(
    "typed", [r'"data\new\table.csv"', r'"data\\new\\table.csv"', r"'data\new\table.csv'"]
)
def test_backslashes_in_a_path_are_never_escapes(load, tmp_path, typed):
    assert load(f"[input]\nfiles = [\n{typed},\n]").input.files == (
        tmp_path / "data/new/table.csv",
    )


def test_a_pasted_no_break_space_is_a_space(load):
    assert load('[tool]\nname\xa0=\xa0"A\xa0B"').tool.name == "A\xa0B"


def test_backslashes_elsewhere(load, tmp_path):
    config = load(
        r'''[data]
        source = "From C:\Users\hr\new"
        explanation = "One\n\"two\""
        demographics = """Kept in D:\forms"""
        [report]
        out = "reports\"  # a folder
        '''
    )
    assert config.data.source == r"From C:\Users\hr\new"
    assert config.data.explanation == 'One\n"two"'
    assert config.data.demographics == r"Kept in D:\forms"
    assert config.report.out == tmp_path / "reports"


def test_blanks_are_not_yet_given_and_reports_go_beside_the_config(load, tmp_path):
    config = load('[audit]\ndate = ""\n[tool]\ndistribution_date = "June 3, 2024"')
    assert (config.audit.date, config.tool.distribution_date) == (None, date(2024, 6, 3))
    assert config.report.out == tmp_path / "audit-report"
    assert ll144.Config().report.out == Path("audit-report")


PIECES = [
    "",
    "\\",
    '"',
    "'''",
    '"""',
    "[",
    "]]",
    "{",
    "=",
    "\n",
    "\x00",
    "1e999",
    "-1",
    "[[]]",
    "~x/",
]


@settings(max_examples=200)
@given(
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), st.sampled_from(PIECES)), max_size=4)
)
def test_a_mangled_config_is_read_or_refused_without_a_traceback(tmp_path_factory, edits):
    text = (DEMO / "audit.toml").read_text("utf-8")
    for place, cut, piece in edits:
        start = int(place * len(text))
        text = text[:start] + piece + text[start + cut :]
    path = tmp_path_factory.getbasetemp() / "mangled.toml"
    path.write_text(text, "utf-8")
    try:
        outcome = ll144.load_config(path).version
    except ll144.ConfigError as error:
        outcome = str(error)
    assert outcome in (1, 2) or outcome.startswith(str(path))


def test_a_name_too_long_for_a_file_is_explained(tmp_path):
    with pytest.raises(ll144.ConfigError, match="cannot be read"):
        read_toml(tmp_path / f"{'t' * 400}.toml")
