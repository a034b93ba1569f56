import pandas as pd
import polars as pl
import pytest

import ll144
from tests.making import counts, write

DATA = {"sex": ["F", "F", "M", None], "selected": [1, None, 0, 1]}
EXPECTED = {"female": (1, 1), "male": (0, 1), "unknown": (1, 1)}


@pytest.mark.parametrize("kind", [pl.DataFrame, pl.LazyFrame, pd.DataFrame])
def test_a_frame(kind):
    assert counts(ll144.audit(kind(DATA)), "sex") == EXPECTED


def test_a_path_a_config_file_and_a_config(tmp_path):
    pl.DataFrame(DATA).write_csv(tmp_path / "a [1].csv")
    config = write(tmp_path, "audit.toml", '[input]\nfiles = "a [1].csv"')
    for source in (tmp_path / "a [1].csv", str(config), ll144.load_config(config)):
        assert counts(ll144.audit(source), "sex") == EXPECTED
    assert not (tmp_path / "audit-report").exists()
    assert tmp_path / "audit-report/public/summary.pdf" in ll144.audit(config).write()


def test_stored_results_open_and_give_the_same_reports(tmp_path):
    first = ll144.audit(pl.DataFrame(DATA)).write(tmp_path / "first")
    stored = ll144.AuditResult.load(tmp_path / "first/confidential/results.json")
    again = stored.write(tmp_path / "again")
    assert [path.read_bytes() for path in again] == [path.read_bytes() for path in first]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "does not hold the results"),
        ('{"format": "ll144-results", "version": 99}', "Upgrade ll144"),
        ('{"format": "ll144-results", "version": 1}', "damaged"),
    ],
)
def test_what_is_not_stored_results_is_refused(tmp_path, text, cause):
    with pytest.raises(ll144.InputError, match=cause):
        ll144.AuditResult.load(write(tmp_path, "results.json", text))


def test_a_misspelled_keyword_is_not_ignored():
    with pytest.raises(TypeError, match='Did you mean "selected"'):
        ll144.audit(pl.DataFrame(DATA), selcted="selected")


def test_every_public_name_exists():
    assert all(hasattr(ll144, name) for name in ll144.__all__)


def test_a_dict_is_not_silently_taken_for_no_config():
    with pytest.raises(TypeError, match="settings must be"):
        ll144.audit("applicants.csv", {"columns": {"sex": "Gender"}})
