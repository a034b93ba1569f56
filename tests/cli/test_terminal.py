"""What a person sees of an audit, through a real terminal of 80 columns."""

import os
import re
import subprocess
import sys

import pytest

from tests.making import write

pty = pytest.importorskip("pty", reason="out of reach: Windows has no such terminal")


def on_screen(*arguments, cwd, **streams):
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    environment = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
    command = [sys.executable, "-m", "ll144", *map(str, arguments)]
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs} | streams
    with subprocess.Popen(command, cwd=cwd, env=environment, **streams):
        os.close(theirs)
        shown = b""
        try:
            while more := os.read(ours, 4096):
                shown += more
        except OSError:  # Linux's way to say that the other end has closed.
            pass
    os.close(ours)
    lines = re.sub(r"\x1b\[[0-9;]*m", "", shown.decode()).split("\r\n")
    return [line.rpartition("\r")[2] for line in lines]


@pytest.mark.heavy
def test_the_demo_fits_about_a_screen(tmp_path):
    lines = on_screen("demo", cwd=tmp_path)
    assert len(lines) <= 42
    assert max(map(len, lines)) <= 80
    text = " ".join(" ".join(lines).split())
    read = ('Sex: "Gender"', "A high score is read as better", "7,900 read")
    for part in (*read, "(a ratio of 0.73)", "summary.pdf", "--format table"):
        assert part in text


@pytest.mark.heavy
def test_like_warnings_are_said_once_and_a_question_starts_its_line(tmp_path):
    rows = "\n".join(f"{('Male', 'Female')[at % 2]},1,1,1,x" for at in range(20))
    data = write(tmp_path, "a.csv", f"sex,a,b,c,d\n{rows}\nMale,2,2,2,x")
    scores = [part for name in "abc" for part in ("--score", name)]
    lines = on_screen("audit", data, *scores, "--sex", "a", "--sex", "sex", cwd=tmp_path)
    text = " ".join(" ".join(lines).split())
    assert 'Not used: "d"' in text
    assert text.count("tied at the median") == 1
    assert 'Likewise: "Scoring: b", "Scoring: c".' in text
    assert any(line.startswith("Question: ll144 audit: --sex") for line in lines)


@pytest.mark.heavy
def test_a_format_in_the_config_brings_the_tables(tmp_path):
    write(tmp_path, "audit.toml", '[report]\nformat = "table"\n[columns]\nsex = "sex"')
    write(tmp_path, "a.csv", "sex,selected\nMale,Yes\nFemale,No")
    assert any("Impact" in line for line in on_screen("audit", "a.csv", "audit.toml", cwd=tmp_path))


@pytest.mark.heavy
def test_notes_that_go_to_a_file_keep_their_long_form(tmp_path):
    data = write(tmp_path, "a.csv", "sex,selected\nMale,Yes\nFemale,No")
    with (tmp_path / "notes.txt").open("wb") as notes:
        lines = on_screen("audit", data, cwd=tmp_path, stderr=notes)
    assert "--format table shows the tables here." in lines
    assert "  confidential/manifest.json\n" in (tmp_path / "notes.txt").read_text("utf-8")
