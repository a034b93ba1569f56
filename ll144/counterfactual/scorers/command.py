"""The `--command` scorer: runs a program that reads a résumé on stdin and prints its score."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO

from ll144.counterfactual.kit import Item
from ll144.counterfactual.scorers.deadline import CallThread, CallTimeoutError
from ll144.counterfactual.scorers.model import (
    LARGEST_ANSWER,
    Answer,
    Failed,
    ScorerError,
    fingerprint,
)
from ll144.counterfactual.scorers.replies import from_output
from ll144.counterfactual.scorers.scripts import is_toy, script_digest
from ll144.counterfactual.scorers.settings import ScorerSettings
from ll144.errors import ConfigError, quoted
from ll144.results.counterfactual import ScorerIdentity

_SCRIPTS = {".py", ".sh", ".js", ".mjs", ".r", ".rb", ".pl", ".ps1", ".jar"}
_SHELL_OPERATORS = {"|", "||", "&&", ";", "<", ">", ">>", "2>", "2>&1"}
# EX_TEMPFAIL of sysexits.h: the program asks to be tried again.
_TRY_AGAIN = 75


class CommandScorer:
    def __init__(self, command: str, settings: ScorerSettings) -> None:
        self._words, self._settings, self._worker = _words(command), settings, CallThread()
        scripts = [
            Path(word)
            for word in self._words
            if Path(word).suffix.lower() in _SCRIPTS and os.path.isfile(word)  # noqa: PTH113
        ][:1]
        digests = [script_digest(script) for script in scripts]
        self.identity = ScorerIdentity(
            kind="command",
            # The arguments may hold a key.
            name=(scripts[0] if scripts else Path(self._words[0])).name,
            fingerprint=fingerprint("command", self._words, digests, settings.field),
            toy=any(map(is_toy, digests)),
        )

    def score(self, item: Item) -> Answer:
        text = item.text if item.text is not None else json.dumps(item.record, ensure_ascii=False)
        # From a file, a program that never reads its input cannot block the write.
        with tempfile.TemporaryFile() as given:
            given.write(text.encode())
            given.seek(0)
            process = self._start(given, item)
        try:
            return self._worker.call(lambda: self._answer(process), self._settings.timeout)
        except CallTimeoutError:
            return Failed("timeout", transient=True)
        finally:
            if process.returncode is None:
                _kill(process)

    def _start(self, given: IO[bytes], item: Item) -> "subprocess.Popen[bytes]":
        # A Python program on Windows would otherwise read UTF-8 as Windows-1252.
        extra = {"PYTHONIOENCODING": "utf-8", "LL144_REQUISITION": str(item.requisition)}
        try:
            return subprocess.Popen(
                self._words,
                stdin=given,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | extra,
                start_new_session=True,
            )
        except OSError as error:
            raise ScorerError(
                f"--command: {quoted(self._words[0])} cannot be started ({error.strerror}). "
                'For a script, name its interpreter too, as in "python score.py".'
            ) from None

    def _answer(self, process: "subprocess.Popen[bytes]") -> Answer:
        assert process.stdout is not None
        assert process.stderr is not None
        with process, ThreadPoolExecutor(1) as pool:
            error_line = pool.submit(_last_line, process.stderr)
            output = process.stdout.read(LARGEST_ANSWER + 1)
            if len(output) > LARGEST_ANSWER:
                _kill(process)
                return Failed("too_large")
            if code := process.wait():
                return Failed(f"exit_{code}", error_line.result(), transient=code == _TRY_AGAIN)
        return from_output(output.decode("utf-8-sig", "replace"), self._settings.field)

    def close(self) -> None:
        self._worker.close()


def _words(command: str) -> list[str]:
    """Split `command` into arguments. Refuses shell syntax, and a program that is not found."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError:
        raise ConfigError("--command: a quotation mark is never closed. Close it.") from None
    if signs := _SHELL_OPERATORS.intersection(words):
        raise ConfigError(
            f"--command: is run without a shell, so {quoted(min(signs))} has no meaning in it. "
            "Put the line in a script, and name that."
        )
    if not words or shutil.which(words[0]) is None:
        raise ConfigError(
            "--command: its first word is not a program that can be run. Check the name; for a "
            'script, name its interpreter too, as in "python score.py".'
        )
    return words


def _last_line(stream: IO[bytes]) -> str:
    tail = b""
    while block := stream.read(65_536):
        tail = (tail + block)[-2000:]
    return tail.decode(errors="replace").strip().rpartition("\n")[2]


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """End the program and whatever it started, which would keep its pipes open."""
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
