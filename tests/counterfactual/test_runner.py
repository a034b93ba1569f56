import json
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ll144.counterfactual.log import read_log, recording
from ll144.counterfactual.pacing import answers, retry_after_seconds
from ll144.counterfactual.runner import call_order, run_kit
from ll144.counterfactual.scorers import Failed, Scored, ScorerError, ScorerSettings
from ll144.errors import InputError, OutputError
from tests.counterfactual.rig import ITEM, NEW_YEAR, Local, Stopwatch, small_kit, write_kit

KIT, SETTINGS = small_kit(3), ScorerSettings()
BUSY = Failed("http_503", transient=True)


def run(log, scorer, kit=KIT, **more):
    return run_kit(kit, scorer, SETTINGS, log, clock=Stopwatch().clock, **more)


def paced(replies, count, **settings):
    watch, replies = Stopwatch(), iter(replies)
    scorer = Local(lambda _: next(replies))
    got = list(answers(scorer, [ITEM] * count, ScorerSettings(**settings), clock=watch.clock))
    return got, watch.sleeps


def test_each_repeat_has_its_own_order_with_the_copies_spread_through_it():
    kit = small_kit()
    first, second = call_order(kit, 1), call_order(kit, 2)
    assert first != second
    assert sorted(item.id for item in first) == sorted(kit.by_id)
    places = [at for at, item in enumerate(first) if item.role == "identical"]
    assert {later - earlier for earlier, later in pairwise(places)} <= {15, 16}


def test_the_rate_is_kept():
    assert paced([1, 2, 3], 3, rate=30)[1] == [2, 2]


def test_backing_off_doubles_and_ends_in_a_missing_score():
    got, sleeps = paced([1, BUSY, BUSY, BUSY, BUSY, 2], 3, retries=3)
    assert (got, sleeps) == ([Scored(1), BUSY, Scored(2)], [1, 2, 4])


def test_retry_after_holds_even_for_the_next_item():
    throttled = Failed("http_429", transient=True, retry_after="17")
    assert paced([throttled, 5], 1) == ([Scored(5)], [17])
    assert paced([throttled, 5], 2, retries=0) == ([throttled, Scored(5)], [17])


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("Thu, 01 Jan 2026 00:01:30 GMT", 90), ("Wed, 31 Dec 2025 00:00:00 GMT", 0), ("soon", 0)],
)
def test_retry_after_as_a_date(header, seconds):
    assert retry_after_seconds(header, NEW_YEAR) == seconds


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        (
            [Failed("no_score", "oops")] * 8,
            'no score in 8 calls. The last failure: no_score, "oops"',
        ),
        ([Failed("unreachable", transient=True)], "no score in 1 call"),
        ([1, BUSY, BUSY, BUSY], "stopped answering"),
        ([Failed("http_429", transient=True, retry_after="86400")], "pause of 24.0 hours"),
    ],
)
def test_a_hopeless_run_stops(replies, message):
    with pytest.raises(ScorerError, match=message):
        paced(replies, 20, retries=0)


@given(st.floats(0, 1))
def test_a_log_cut_at_any_byte_resumes_to_the_same_log(tmp_path, share):
    log = tmp_path / "calls.jsonl"
    log.unlink(missing_ok=True)
    run(log, Local(len))
    whole = log.read_bytes()
    kept = whole[: int(len(whole) * share)]
    log.write_bytes(kept)
    scorer = Local(len)
    run(log, scorer)
    assert log.read_bytes() == whole
    assert len(scorer.seen) == len(KIT.items) - kept.count(b'Z"}')


@pytest.mark.heavy
def test_a_killed_process_neither_loses_nor_repeats_a_recorded_call(tmp_path):
    write_kit(tmp_path / "kit", KIT)
    (tmp_path / "dies.py").write_text(
        "import os\n"
        "def score(text):\n"
        "    with open('made', 'a') as file: file.write('.')\n"
        "    if os.path.getsize('made') == 12: os._exit(9)\n"
        "    return len(text)\n"
    )
    line = [
        sys.executable,
        "-m",
        "ll144",
        "counterfactual",
        "run",
        "kit",
        "--function=dies.py:score",
    ]
    first, second = (subprocess.run(line, cwd=tmp_path, capture_output=True) for _ in range(2))
    assert (first.returncode, second.returncode) == (9, 0)
    assert b"Resuming: 11 calls" in second.stderr
    assert len((tmp_path / "made").read_text()) == len(KIT.items) + 1
    assert len(read_log(tmp_path / "kit/calls.jsonl", KIT).calls) == len(KIT.items)


def test_failures_are_repeated_only_on_request_and_repeats_can_be_added(tmp_path):
    log = tmp_path / "calls.jsonl"
    summary = run(log, Local(lambda text: Failed("http_409") if "Anne" in text else 1))
    assert summary.failures == {"http_409": 3}
    failed = [json.loads(line) for line in log.read_text().splitlines() if "409" in line]
    assert [call.get("score") for call in failed] == [None] * 3
    assert run(log, Local(len)).made == 0
    assert run(log, Local(len), retry_failed=True).made == 3
    summary = run(log, Local(len), repeats=2)
    assert (summary.made, summary.scored) == (len(KIT.items), 2 * len(KIT.items))


def test_two_scorers_or_kits_do_not_share_a_log(tmp_path):
    log = tmp_path / "calls.jsonl"
    run(log, Local(len, "one"))
    before = log.read_bytes()
    with pytest.raises(InputError, match='scores of "one", and two scorers'):
        run(log, Local(len, "two"))
    with pytest.raises(InputError, match="another kit"):
        run(log, Local(len, "one"), small_kit(4))
    assert log.read_bytes() == before


def test_a_scorer_that_never_worked_can_be_mended(tmp_path):
    with pytest.raises(ScorerError):
        run(tmp_path / "log", Local(lambda _: Failed("exit_1"), "broken"))
    assert run(tmp_path / "log", Local(len, "fixed")).scored == len(KIT.items)


@pytest.mark.parametrize("content", [b"my notes", b"a,b\n1,2\n", b'{"format": "ll144-kit"}'])
def test_another_file_is_left_alone(tmp_path, content):
    (tmp_path / "log").write_bytes(content)
    with pytest.raises(InputError, match="not a log of calls"):
        run(tmp_path / "log", Local(len))
    assert (tmp_path / "log").read_bytes() == content


def test_damage_in_the_middle_is_named(tmp_path):
    log = tmp_path / "log"
    run(log, Local(len))
    lines = log.read_bytes().splitlines(keepends=True)
    log.write_bytes(b"".join([*lines[:4], b'{"item\n', *lines[4:]]))
    with pytest.raises(InputError, match="line 5: is damaged"):
        read_log(log, KIT)


def test_a_log_that_notepad_saved_resumes(tmp_path):
    log = tmp_path / "log"
    run(log, Local(len))
    lines = log.read_bytes().splitlines()
    log.write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([*lines[:4], *lines[5:]]))
    assert run(log, Local(len)).made == 1
    assert len(read_log(log, KIT).calls) == len(KIT.items)


def test_a_log_that_lost_its_line_ends_is_not_taken_for_an_empty_one(tmp_path):
    log = tmp_path / "log"
    run(log, Local(len))
    joined = log.read_bytes().replace(b"\n", b"\r")
    log.write_bytes(joined)
    with pytest.raises(InputError, match="left alone"):
        run(log, Local(len))
    assert log.read_bytes() == joined


def test_a_second_run_cannot_write_at_the_same_time(tmp_path):
    log = tmp_path / "log"
    with recording(log, KIT, Local(len).identity), pytest.raises(OutputError, match="another run"):
        run(log, Local(len))


@pytest.mark.parametrize("reason", ["http_400", "http_403", "error_reported"])
def test_a_lasting_refusal_stops_the_run_and_costs_no_score(tmp_path, reason):
    log = tmp_path / "calls.jsonl"
    scorer = Local(lambda _: 1 if len(scorer.seen) <= 10 else Failed(reason))
    with pytest.raises(ScorerError, match=f"refused 5 calls.*{reason}"):
        run(log, scorer)
    assert len(scorer.seen) == 15
    summary = run(log, Local(lambda _: 1))
    assert (summary.made, summary.scored) == (len(KIT.items) - 10, len(KIT.items))


def test_items_that_are_refused_for_themselves_do_not_hold_up_the_rest(tmp_path):
    log, bad = tmp_path / "calls.jsonl", {item.id for item in call_order(KIT, 1)[3:8]}
    scorer = Local(lambda _: Failed("http_403") if scorer.seen[-1] in bad else 1)
    for _ in range(2):
        with pytest.raises(ScorerError, match="refused 5 calls"):
            run(log, scorer)
    assert {c.item for c in read_log(log, KIT).calls.values() if c.score} == KIT.by_id.keys() - bad


def test_scattered_refusals_are_retried_after_the_calls_that_were_never_made(tmp_path):
    log, order = tmp_path / "calls.jsonl", [item.id for item in call_order(KIT, 1)]
    bad = set(order[1:20:2])

    def answer(_):
        if len(scorer.seen) == 25:
            raise KeyboardInterrupt
        return Failed("http_400") if scorer.seen[-1] in bad else 1

    scorer = Local(answer)
    with pytest.raises(KeyboardInterrupt):
        run(log, scorer)
    with pytest.raises(ScorerError):
        run(log, scorer, retry_failed=True)
    assert (
        sum(call.score is not None for call in read_log(log, KIT).calls.values()) == len(order) - 10
    )


def test_scattered_refusals_and_duplicates_do_not_stop_the_run():
    replies = [1, *[Failed("http_400")] * 4] * 3 + [Failed("http_409")] * 20
    assert len(paced(replies, len(replies))[0]) == len(replies)
