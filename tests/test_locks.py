"""Runs into one folder take turns."""

import hashlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import date
from threading import Event, Thread

import filelock
import pytest

from ll144 import OutputError, locks
from ll144.commands.post.files import write_posting
from ll144.commands.post.history import update_history
from ll144.commands.warranty import append_terms_template
from ll144.locks import LOCK_FILE, folder_lock
from ll144.progress import listener
from ll144.report import issued, output_folder
from ll144.report.issued import RESULTS, write_report
from ll144.report.output_folder import MANIFEST, recover, write_together


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def final_report(day):
    results = {"final": True, "auditor": {"signed_on": f"2026-01-{day:02}"}}
    return {"public/summary.pdf": b"%d" % day, RESULTS: json.dumps(results).encode()}


@contextmanager
def held_elsewhere(folder):
    taken, done = Event(), Event()

    def hold():
        with folder_lock(folder):
            taken.set()
            done.wait()

    (thread := Thread(target=hold)).start()
    taken.wait()
    try:
        yield done.set
    finally:
        done.set()
        thread.join()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(locks, "WAIT_SECONDS", 0)


def test_of_many_final_reports_at_once_one_is_in_place_and_the_rest_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "_POLL_SECONDS", 0.001)
    out, days = tmp_path / "out", range(1, 13)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda day: write_report(out, final_report(day)), days))
    folders = [out, *(out / "issued").iterdir()]
    assert sorted(int((one / "public/summary.pdf").read_bytes()) for one in folders) == list(days)
    for one in folders:
        for name, digest in json.loads((one / MANIFEST).read_bytes())["files"].items():
            assert hashlib.sha256((one / name).read_bytes()).hexdigest() == digest
    assert not list(out.rglob(".*"))


def test_no_run_gets_in_between_keeping_a_final_and_replacing_it(tmp_path, monkeypatch, impatient):
    write_report(tmp_path, final_report(1))
    refused = []

    def after_another_run(*arguments):
        with ThreadPoolExecutor(1) as pool:
            refused.append(pool.submit(write_together, tmp_path, final_report(2)).exception())
        return write_together(*arguments)

    monkeypatch.setattr(issued, "write_together", after_another_run)
    write_report(tmp_path, final_report(3))
    assert "another run" in str(refused[0])


@pytest.mark.parametrize(
    "write",
    [
        lambda folder: write_together(folder, {"a.pdf": b"a"}, ".manifest.json"),
        lambda folder: write_report(folder, final_report(1)),
        lambda folder: write_posting(folder, {"public/index.html": b"a"}, date(2026, 1, 1)),
        lambda folder: update_history(folder / "history.json", lambda history: history),
        lambda folder: append_terms_template(folder / "audit.toml"),
        recover,
    ],
)
def test_a_run_that_waits_in_vain_says_so_and_touches_nothing(tmp_path, impatient, write):
    (staged := tmp_path / ".ll144-unfinished" / "a.pdf").parent.mkdir()
    staged.write_bytes(b"the other run's")
    with held_elsewhere(tmp_path), pytest.raises(OutputError, match="another run of ll144"):
        write(tmp_path)
    assert contents(tmp_path) == {".ll144-unfinished/a.pdf": b"the other run's"}


def test_a_run_says_that_it_is_waiting_and_then_writes(tmp_path):
    said = []
    with held_elsewhere(tmp_path) as release:
        token = listener.set(lambda text: (said.append(text), release()))
        try:
            write_together(tmp_path, {"public/a.pdf": b"a"})
        finally:
            listener.reset(token)
    assert "Waiting for another run" in said[0]
    assert set(contents(tmp_path)) == {"public/a.pdf", MANIFEST}


def test_another_process_is_kept_out_until_the_holder_is_killed(tmp_path, impatient):
    script = (
        "import sys, pathlib, ll144.locks\n"
        "with ll144.locks.folder_lock(pathlib.Path(sys.argv[1])): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(OutputError, match="another run"):
            write_together(tmp_path, {"public/a.pdf": b"a"})
        holder.kill()
    assert (tmp_path / LOCK_FILE).exists()
    write_together(tmp_path, {"public/a.pdf": b"a"})
    assert set(contents(tmp_path)) == {"public/a.pdf", MANIFEST}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows removes no open file")
def test_a_lock_on_a_file_that_its_last_holder_removed_does_not_count(tmp_path, monkeypatch):
    def too_late(_):
        (tmp_path / LOCK_FILE).unlink()
        return True

    monkeypatch.setattr(locks, "try_lock", too_late)
    assert locks._acquire(tmp_path / LOCK_FILE) is None


def test_a_drive_without_locks_is_still_written_to(tmp_path, monkeypatch):
    def unsupported(*_, **__):
        raise OSError(37, "No locks available")

    monkeypatch.setattr(filelock, "lock_descriptor", unsupported)
    write_together(tmp_path, {"public/a.pdf": b"a"})
    assert set(contents(tmp_path)) == {"public/a.pdf", MANIFEST}


def test_another_command_puts_back_what_a_killed_one_had_moved_aside(tmp_path, monkeypatch):
    write_together(tmp_path, {"a.pdf": b"a"}, ".a.json")
    write_together(tmp_path, {"b.pdf": b"b"}, ".b.json")
    before, move = contents(tmp_path), output_folder._move

    def killed_before_arriving(source, target):
        if source.parent.name == "new":
            raise KeyboardInterrupt
        move(source, target)

    with monkeypatch.context() as killed, suppress(KeyboardInterrupt):
        killed.setattr(output_folder, "_move", killed_before_arriving)
        killed.setattr(output_folder, "_undo", lambda *_: None)
        write_together(tmp_path, {"a.pdf": b"new"}, ".a.json")
    assert not (tmp_path / "a.pdf").exists()
    write_together(tmp_path, {"b.pdf": b"b"}, ".b.json")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("link", [LOCK_FILE, ".ll144-unfinished", ".ll144-unfinished/old"])
def test_a_link_in_place_of_the_runs_own_files_is_not_followed(tmp_path, link):
    (other := tmp_path / "other" / "old").mkdir(parents=True)
    (other / "letter.txt").write_bytes(b"mine")
    (path := tmp_path / "out" / link).parent.mkdir(parents=True)
    path.symlink_to(other.parent / "made" if link == LOCK_FILE else other.parent)
    with pytest.raises(OutputError, match="link"):
        write_together(tmp_path / "out", {"public/a.pdf": b"a"})
    assert contents(other.parent) == {"old/letter.txt": b"mine"}
    assert [one.name for one in (tmp_path / "out").iterdir()] == [link.partition("/")[0]]
