"""Output that is lost gives exit code 2, which only a real process can show."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")

# Prints in each way that the commands do, writes a file, and fails its gate.
COMMAND = """
import sys, click
from ll144.__main__ import main, start
from ll144.cli.streams import emit, say

@main.command()
def gate():
    emit("x" * 100_000)
    print("y")
    say("a note")
    open("written", "w").close()
    sys.exit(1)

sys.argv[1:] = ["gate"]
start()
"""


def ended(redirection, folder, arguments=("-c", COMMAND), **streams):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", sys.executable, *arguments]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(command, cwd=folder, text=True, **streams)


def test_output_that_arrives_leaves_the_gates_code(tmp_path):
    done = ended("", tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (1, "x" * 100_000 + "y\n", "a note\n")


@pytest.mark.parametrize(("redirection", "cause"), [(">/dev/full", "No space"), (">&-", "closed")])
def test_a_lost_standard_output_gets_a_message(tmp_path, redirection, cause):
    done = ended(redirection, tmp_path)
    assert done.returncode == 2
    assert done.stderr.startswith("a note\nError: standard output cannot be written")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
    assert (tmp_path / "written").read_bytes() == b""


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_a_lost_standard_error_leaves_the_results_whole(tmp_path, redirection):
    done = ended(redirection, tmp_path)
    assert (done.returncode, done.stdout) == (2, "x" * 100_000 + "y\n")
    assert (tmp_path / "written").exists()


def test_help_for_a_reader_that_has_gone(tmp_path):
    theirs, ours = os.pipe()
    os.close(theirs)
    done = ended("", tmp_path, ("-um", "ll144", "--help"), stdout=ours)
    os.close(ours)
    assert done.returncode == 2
    assert "(Broken pipe)" in done.stderr
    assert "Exception" not in done.stderr


def test_a_closed_stream_that_nothing_is_printed_to_does_no_harm(tmp_path):
    done = ended("2>&- <&-", tmp_path, ("-m", "ll144", "--version"))
    assert (done.returncode, done.stdout.split()[0]) == (0, "ll144,")
