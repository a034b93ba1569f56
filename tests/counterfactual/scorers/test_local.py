import sys

import pytest

from ll144.counterfactual.kit import Item
from ll144.counterfactual.scorers import Failed, Scored, ScorerSettings, open_scorer
from ll144.errors import ConfigError
from tests.counterfactual.rig import ITEM

RECORD = Item(id="b", resume="r", role="original", record={"name": "Zoë", "years": 7})


def as_command(tmp_path, code, arguments="", **more):
    (tmp_path / "my scorer.py").write_text(f"import json, sys, threading\n{code}", encoding="utf-8")
    line = f'"{sys.executable}" -S "{tmp_path / "my scorer.py"}" {arguments}'
    return open_scorer(ScorerSettings(command=line, **more))


def as_function(tmp_path, code, **more):
    (tmp_path / "mine.py").write_text(code, encoding="utf-8")
    return open_scorer(ScorerSettings(function=f"{tmp_path / 'mine.py'}:score", **more))


def test_a_command_reads_the_resume_and_gets_its_arguments_as_typed(tmp_path):
    code = "assert sys.argv[1:] == ['$HOME', '*', 'hunter2']\nprint(sys.stdin.read().index('ë'))"
    with as_command(tmp_path, code, "$HOME * hunter2") as scorer:
        assert scorer.score(ITEM) == Scored(2)
        assert scorer.identity.name == "my scorer.py"
        assert "hunter2" not in scorer.identity.model_dump_json()


def test_a_command_gets_a_record_as_json(tmp_path):
    with as_command(tmp_path, "print(json.load(sys.stdin)['years'])") as scorer:
        assert scorer.score(RECORD) == Scored(7)


def test_a_command_that_fails_gives_no_score_whatever_it_printed(tmp_path):
    with as_command(tmp_path, "print(0)\nsys.exit('no licence')") as scorer:
        assert scorer.score(ITEM) == Failed("exit_1", "no licence")


def test_a_command_that_hangs_or_floods_is_ended(tmp_path):
    with as_command(tmp_path, "threading.Event().wait()", timeout=0.2) as scorer:
        assert scorer.score(ITEM).reason == "timeout"
    with as_command(tmp_path, "while True: print('9' * 9999)") as scorer:
        assert scorer.score(ITEM).reason == "too_large"


def test_a_function_gets_text_or_a_dict_and_may_print(tmp_path, capsys):
    with as_function(tmp_path, "def score(r):\n print('hi')\n return {'score': len(r)}") as scorer:
        assert (scorer.score(ITEM), scorer.score(RECORD)) == (Scored(20), Scored(2))
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("return 1 / 0", "exception"),
        ("raise SystemExit", "exception"),
        ("return None", "no_score"),
        ("return float('nan')", "no_score"),
    ],
)
def test_a_function_that_fails(tmp_path, body, reason):
    with as_function(tmp_path, f"def score(text): {body}") as scorer:
        assert scorer.score(ITEM).reason == reason


def test_a_function_that_hangs_does_not_hold_up_the_next_call(tmp_path):
    code = (
        "import threading\nfreed = threading.Event()\n"
        "def score(r):\n freed.wait() if isinstance(r, str) else freed.set()\n return 4"
    )
    with as_function(tmp_path, code, timeout=0.3) as scorer:
        assert (scorer.score(ITEM), scorer.score(RECORD)) == (Failed("timeout"), Scored(4))


def test_an_edited_function_is_another_scorer(tmp_path):
    with as_function(tmp_path, "def score(text): return 1") as first:
        pass
    with as_function(tmp_path, "async def score(text): return 2") as second:
        assert second.score(ITEM) == Scored(2)
    assert first.identity.fingerprint != second.identity.fingerprint


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "No scorer is named"),
        ({"command": "a", "function": "b:c"}, "--command and --function each name a scorer"),
        ({"embedding": "m"}, "also needs --job"),
        ({"command": "a", "key_env": "K"}, "--key-env goes with --url or --chat"),
        ({"command": "a", "timeout": float("nan")}, "--timeout must"),
        ({"command": "a", "rate": 0}, "--rate must"),
        ({"command": "cat | wc"}, "without a shell"),
        ({"command": "cat 'a"}, "never closed"),
        ({"command": "no-such-program-here"}, "not a program"),
        ({"function": "score"}, "file.py:name"),
        ({"function": "absent.py:score"}, "no such file"),
        ({"function": "absent_module:score"}, "cannot be imported"),
        ({"function": "json:lods"}, 'Did you mean "loads"'),
        ({"url": "ftp://127.0.0.1/"}, "not a web address"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(ConfigError, match=message), open_scorer(ScorerSettings(**settings)):
        pass


@pytest.mark.heavy
def test_a_model_that_cuts_text_off_is_caught(tmp_path, pretrained):
    (tmp_path / "job.txt").write_text("Data analyst: SQL, Python and dashboards.")
    settings = ScorerSettings(
        embedding=pretrained("sentence-transformers/all-MiniLM-L6-v2"), job=tmp_path / "job.txt"
    )
    texts = "SQL analyst", "Pastry chef", "word " * 254, "word " * 254 + "SQL analyst"
    with open_scorer(settings) as scorer:
        apt, inapt, full, cut = (scorer.score(ITEM.model_copy(update={"text": t})) for t in texts)
    assert apt.score > inapt.score + 0.2
    # It reads 256 tokens, two of which are its own marks.
    assert (full.read, cut.read, cut.score) == (None, 254 * 5, full.score)
