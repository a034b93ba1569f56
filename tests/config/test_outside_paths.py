"""Each path by which a settings file leaves its folder is named when it is used."""

from pathlib import Path

import pytest
import tomlkit

import ll144
from ll144.config.loading import keys
from ll144.config.model import Config
from ll144.config.register import Register, load_register
from ll144.report.output_folder import write_together
from tests.app.applicants import picture
from tests.making import run

ROWS = "Sex,Race,Selected\n" + "Female,White,Yes\nMale,White,No\nMale,White,Yes\n" * 3
# What each table needs beside a path.
NEEDED = {
    "joins": {"on": "ID"},
    "revision": {"number": 1, "reason": "A fault.", "supersedes": "0" * 64},
    "retrieval": {"applicants": True},
    "tools": {"name": "Example Screener"},
}


@pytest.fixture
def received(tmp_path):
    """Writes a settings file into a folder, which has another called "mine" beside it."""
    for name in ("received", "mine"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.csv").write_text(ROWS)
    (tmp_path / "mine/photo.png").write_bytes(picture())

    def write(**tables):
        (path := tmp_path / "received/settings.toml").write_text(tomlkit.dumps(tables))
        return path

    return write


def every_key():
    for model, load in ((Config, ll144.load_config), (Register, load_register)):
        for table, name, kinds in keys(model):
            if Path in kinds:
                yield pytest.param(f"{table}.{name}", load, id=f"{table}.{name}")


@pytest.mark.parametrize(("key", "load"), list(every_key()))
def test_every_key_is_named_if_it_leads_outside_and_only_then(
    received, tmp_path, caplog, key, load
):
    *tables, name = key.split(".")
    for path, count in (("../received/x", 0), ("../mine/x", 1)):
        settings = {name: path}
        for table in reversed(tables):
            own = settings | NEEDED.get(table, {})
            settings = {table: [own] if table in ("joins", "tools", "audits") else own}
        load(received(**settings))
        assert len(caplog.messages) == count
    assert f"{key} leads outside that file's folder, to {tmp_path / 'mine/x'}." in caplog.text


@pytest.mark.parametrize("way", ["whole", "home", "backslashes", "link", "linked folder"])
def test_every_spelling_is_seen_through(received, tmp_path, caplog, monkeypatch, way):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "mine"))
    (tmp_path / "received/logo.png").symlink_to(photo := tmp_path / "mine/photo.png")
    (tmp_path / "received/pictures").symlink_to(photo.parent)
    path = {
        "whole": str(photo),
        "home": "~/photo.png",
        "backslashes": "..\\mine\\photo.png",
        "link": "logo.png",
        "linked folder": "pictures/photo.png",
    }[way]
    ll144.load_config(received(report={"logo": path}))
    assert f"to {photo}. It goes into documents that others will see." in caplog.text


def test_a_link_within_a_folder_of_wording_is_named(received, tmp_path, caplog):
    (tmp_path / "received/look/wording").mkdir(parents=True)
    (tmp_path / "received/look/wording/summary.toml").symlink_to(tmp_path / "mine/a.csv")
    ll144.load_config(received(report={"templates": "look"}))
    assert str(tmp_path / "mine/a.csv") in caplog.text


@pytest.mark.parametrize("path", ["a.csv", "-", "a\0b", "a" * 5000, "loop"], ids=len)
def test_nothing_else_is_named_even_if_the_folder_is_a_link(received, tmp_path, caplog, path):
    (tmp_path / "received/loop").symlink_to("loop")
    (tmp_path / "shortcut").symlink_to(received(input={"files": path}).parent)
    ll144.load_config(tmp_path / "shortcut/settings.toml")
    assert not caplog.messages


def notes(done):
    lines = (line.split() for line in done.stderr.splitlines() if line.startswith("Note: "))
    return [words[2] for words in lines]


def test_a_command_names_what_it_uses_and_not_what_a_flag_overrules(
    received, tmp_path, monkeypatch
):
    monkeypatch.setattr("ll144.pipeline.outputs.report_files", lambda *_: {})
    path = received(
        input={"files": "../mine/a.csv"},
        report={"out": "../mine/report", "logo": "../mine/photo.png"},
        notice={"out": "../mine/notice"},
    )
    done = run("audit", path)
    assert (done.exit_code, notes(done)) == (0, ["input.files", "report.logo", "report.out"])
    assert f"{tmp_path / 'mine/report'}. Files are written there." in done.stderr
    done = run("audit", path, path.with_name("a.csv"), "--out", tmp_path / "out")
    assert notes(done) == ["report.logo"]
    assert notes(run("notice", path)) == ["report.logo", "notice.out"]
    assert notes(run("notice", path, "--out", tmp_path / "out")) == ["report.logo"]
    assert notes(run("warranty", path)) == ["input.files", "report.logo"]


def test_the_library_names_a_linked_default_folder(received, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("ll144.pipeline.outputs.report_files", lambda *_: {})
    (tmp_path / "received/audit-report").symlink_to(tmp_path / "mine")
    result = ll144.audit(received(input={"files": "a.csv"}))
    assert not caplog.messages
    result.write()
    assert f"to {tmp_path / 'mine'}. Files are written there." in caplog.text


def test_a_link_within_the_folder_that_is_written_to_is_named(received, tmp_path, caplog):
    (tmp_path / "received/public").symlink_to(tmp_path / "mine")
    write_together(tmp_path / "received", {"public/a.pdf": b"a", "public/b.pdf": b"b"})
    (message,) = caplog.messages
    assert f"by a link, to {tmp_path / 'mine'}." in message
