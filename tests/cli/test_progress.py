from threading import Event

import click

from ll144.cli import progress
from ll144.progress import report_progress


def test_long_work_says_what_it_is_doing_and_short_work_is_silent(monkeypatch):
    lines, heard = [], Event()

    def echo(line, **_):
        lines.append(line)
        if line.startswith("Reading"):
            heard.set()

    monkeypatch.setattr(click, "echo", echo)
    with progress.showing_progress():
        report_progress("Reading a.csv")
    assert lines == []
    monkeypatch.setattr(progress, "_LOG_SECONDS", 0.001)
    with progress.showing_progress():
        report_progress("Reading a.csv")
        assert heard.wait(60)
