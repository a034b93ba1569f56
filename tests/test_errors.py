"""An error sends the user to their own config, whatever it is called."""

import ast
import re
from pathlib import Path

import pytest

import ll144
from ll144.errors import config_name, naming_config
from ll144.formats.prefetch import prefetch
from tests.making import run, write

DATA = 'input.files = "people.csv"\n'
NAMED = 'columns.sex = "Sex"\nselection.column = "Selected"\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "people.csv", "Sex,Origin,Selected\nMale,W,Yes\nFemale,B,No")


@pytest.mark.parametrize(
    ("arguments", "settings"),
    [
        (["audit"], DATA + 'columns.race = "Origin"'),
        (["audit", "--final"], DATA),
        (["audit", "people.csv"], 'report.logo = "absent.png"'),
        (["audit"], DATA + 'record.prompt_file = "absent.txt"'),
        (["warranty"], DATA + 'columns.race = "Origin"\nwarranty.floor = 0.8'),
        (["sql", "--dialect", "duckdb", "--table", "people"], DATA),
        (["notice"], DATA),
        (["notice"], 'report.templates = "absent"'),
        (["retrieval", "people.csv", "--depth", "1", "--config"], 'report.templates = "absent"'),
    ],
)
def test_a_command_names_the_config_that_it_was_given(arguments, settings):
    done = run(*arguments, write(Path(), "acme 2026.toml", settings))
    assert done.exit_code == 2
    assert re.search(r"(in|so) acme 2026\.toml", done.stderr), done.stderr
    assert "audit.toml" not in done.stderr
    assert config_name() == "audit.toml"


def test_the_library_names_it_when_it_computes_and_when_it_writes():
    with pytest.raises(ll144.InputError, match=r"\[labels.race\] in acme\.toml"):
        ll144.audit("people.csv", write(Path(), "acme.toml", NAMED), race="Origin")
    result = ll144.audit(write(Path(), "acme.toml", DATA + 'report.logo = "absent.png"'))
    with pytest.raises(ll144.Error, match=r"\[report\] in acme\.toml"):
        result.write()
    with pytest.raises(ll144.InputError, match=r"\[labels.race\] in audit\.toml"):
        ll144.audit("people.csv", race="Origin")


def test_the_thread_that_reads_ahead_knows_it():
    with naming_config(Path("acme.toml")):
        assert list(prefetch(config_name() for _ in range(5))) == ["acme.toml"] * 5


def test_no_message_sends_the_user_to_a_fixed_name():
    found = []
    for path in Path(ll144.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = (n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
        found += [text for text in texts if re.search(r"\b[Ii]n audit\.toml", str(text))]
    assert found == []


def test_a_new_config_says_how_to_run_itself():
    assert run("init", "people.csv", "--out", "acme 2026.toml").exit_code == 0
    assert 'with: ll144 audit "acme 2026.toml"\n' in Path("acme 2026.toml").read_text("utf-8")


def test_a_config_that_notepad_saved_as_text_is_not_read_as_data():
    with pytest.raises(ll144.ConfigError, match=r"Rename it to acme\.toml\.$"):
        ll144.audit(write(Path(), "acme.toml.txt", DATA))
