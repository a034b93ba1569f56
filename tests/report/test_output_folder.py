import json
from contextlib import suppress
from pathlib import Path

import pytest

from ll144 import OutputError
from ll144.report import output_folder as module
from ll144.report.output_folder import MANIFEST, write_together

OLD = {"public/a.pdf": b"old a", "confidential/stale.csv": b"old b"}
NEW = {"public/a.pdf": b"new a", "confidential/c.json": b"new c"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_run_replaces_exactly_what_the_last_one_wrote(tmp_path):
    write_together(tmp_path, OLD)
    (tmp_path / "public/signed.pdf").write_bytes(b"mine")
    write_together(tmp_path, NEW)
    found = contents(tmp_path)
    assert set(json.loads(found.pop(MANIFEST))["files"]) == set(NEW)
    assert found == NEW | {"public/signed.pdf": b"mine"}


@pytest.mark.parametrize("name", ["public/a.pdf", "confidential/stale.csv", "confidential/c.json"])
def test_an_edited_or_foreign_file_stops_the_run(tmp_path, name):
    write_together(tmp_path, OLD)
    (tmp_path / name).write_bytes(b"signed")
    before = contents(tmp_path)
    with pytest.raises(OutputError, match=Path(name).name):
        write_together(tmp_path, NEW)
    assert contents(tmp_path) == before


def test_a_manifest_cannot_point_outside_its_folder(tmp_path):
    write_together(tmp_path / "out", OLD)
    manifest = tmp_path / "out" / MANIFEST
    manifest.write_text(manifest.read_text().replace("confidential/stale.csv", "../other"))
    with pytest.raises(OutputError, match="not a manifest"):
        write_together(tmp_path / "out", NEW)


def fail_at(monkeypatch, step, error):
    move, calls = module._move, []

    def failing(source, target):
        calls.append(source)
        if len(calls) == step:
            raise error
        move(source, target)

    monkeypatch.setattr(module, "_move", failing)


@pytest.mark.parametrize("step", range(1, 7))
@pytest.mark.parametrize("error", [PermissionError(13, "in use"), KeyboardInterrupt()])
def test_a_failure_at_any_step_leaves_the_earlier_report_whole(tmp_path, monkeypatch, step, error):
    write_together(tmp_path, OLD)
    before = contents(tmp_path)
    fail_at(monkeypatch, step, error)
    with pytest.raises((OutputError, KeyboardInterrupt)):
        write_together(tmp_path, NEW)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("step", range(1, 7))
def test_the_next_run_recovers_from_a_killed_one(tmp_path, monkeypatch, step):
    write_together(tmp_path, OLD)
    with monkeypatch.context() as killed, suppress(OutputError):
        fail_at(killed, step, OSError())
        killed.setattr(module, "_undo", lambda *_: None)
        write_together(tmp_path, NEW)
    write_together(tmp_path, {"public/a.pdf": b"third"})
    assert set(contents(tmp_path)) == {"public/a.pdf", MANIFEST}


def test_a_full_disk_leaves_no_folder_behind(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(OutputError, match="No space left"):
        write_together(tmp_path / "new" / "out", NEW)
    assert not list(tmp_path.iterdir())
