"""Reads and writes the log of scorer calls: append-only JSON lines, a header and then the calls."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, Literal, Self

from pydantic import PositiveInt, ValidationError, model_validator

from ll144.counterfactual.kit import Kit
from ll144.counterfactual.scorers.model import fingerprint
from ll144.errors import InputError, OutputError, advice, newer_format, quoted
from ll144.locks import try_lock
from ll144.results.base import Frozen
from ll144.results.counterfactual import ScorerIdentity

LOG_FILE = "calls.jsonl"
LOG_VERSION = 1
_START = b'{"format":"ll144-calls"'


class Header(Frozen):
    """The log's first line, which ties it to one kit and one scorer."""

    format: Literal["ll144-calls"]
    version: Literal[1]
    kit: str
    """A hash of the kit's items."""
    scorer: ScorerIdentity


class Call(Frozen):
    """One call to the scorer: its score, with the fields of `Scored`, or the reason it failed."""

    item: str
    repeat: PositiveInt
    score: float | None = None
    failure: str | None = None
    pass_fail: bool = False
    out_of: float | None = None
    read: int | None = None
    cached: bool = False
    default_temperature: bool = False
    at: datetime | None = None

    @model_validator(mode="after")
    def _one_outcome(self) -> Self:
        if (self.score is None) == (self.failure is None):
            raise ValueError("a call has either a score or a failure")
        return self


@dataclass(frozen=True)
class Log:
    header: Header
    calls: Mapping[tuple[str, int], Call]
    """By item and repeat, in the order made. A retry replaces the call that failed."""

    @property
    def has_scores(self) -> bool:
        return any(call.score is not None for call in self.calls.values())


def kit_digest(kit: Kit) -> str:
    return fingerprint(sorted((item.id, item.as_text) for item in kit.items))


def is_log(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return b'"ll144-calls"' in file.read(64)
    except OSError:
        return False


def read_log(path: Path, kit: Kit) -> Log:
    try:
        log, _ = _parse(path, path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check its name.") from None
    if log is None or not log.has_scores:
        raise InputError(
            f"{path}: holds no score. "
            + advice(
                terminal="Score the kit with ll144 counterfactual run.",
                app="Have the twins scored.",
            )
        )
    _check_kit(path, log, kit)
    return log


@dataclass(frozen=True)
class Recorder:
    """Appends to an open log. `earlier` is what the log held already."""

    earlier: Log
    _file: IO[bytes]

    def add(self, entry: Header | Call) -> None:
        """Append one line, unbuffered, so that killing the process loses nothing that was added."""
        line = f"{entry.model_dump_json(exclude_defaults=True)}\n".encode()
        try:
            while line:
                line = line[self._file.write(line) :]
        except OSError as error:
            raise _unwritable(self._file.name, error) from None


@contextmanager
def recording(path: Path, kit: Kit, scorer: ScorerIdentity) -> Iterator[Recorder]:
    """Start or resume the log at `path`, and lock it against a second run."""
    header = Header(format="ll144-calls", version=1, kit=kit_digest(kit), scorer=scorer)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("a+b", buffering=0)
    except OSError as error:
        raise _unwritable(path, error) from None
    with file:
        if not try_lock(file.fileno()):
            raise OutputError(f"{path}: another run is writing to it. Wait, or stop that.")
        file.seek(0)
        content = file.read()
        log, intact = _parse(path, content)
        # A log without a score is of a scorer that never worked, and has nothing to lose.
        if log is None or not log.has_scores:
            file.truncate(0)
            recorder = Recorder(Log(header, {}), file)
            recorder.add(header)
        else:
            _check_kit(path, log, kit)
            check_scorer(path, log.header.scorer, scorer)
            file.truncate(intact)
            if not content[:intact].endswith(b"\n"):
                file.write(b"\n")
            recorder = Recorder(log, file)
        yield recorder


def _parse(path: Path, content: bytes) -> tuple[Log | None, int]:
    """The log, and its length in bytes without a last line left incomplete by a killed run."""
    whole, _, last = content.rpartition(b"\n")
    try:
        json.loads(last)
        intact = content
    except (ValueError, RecursionError):
        intact = content[: len(content) - len(last)]
    only_header = not whole and b'{"item"' not in last
    if only_header and (_START.startswith(last) or last.startswith(_START)):
        return None, 0
    first, *lines = intact.split(b"\n")
    header = _header(path, first)
    calls: dict[tuple[str, int], Call] = {}
    for number, line in enumerate(lines, 2):
        if not line.strip():
            continue
        try:
            call = Call.model_validate_json(line)
        except ValidationError:
            raise InputError(
                f"{path}, line {number:,}: is damaged. Delete that line, and run again to make "
                "the call anew."
            ) from None
        earlier = calls.pop((call.item, call.repeat), None)
        if earlier and earlier.score is not None:
            raise InputError(
                f"{path}, line {number:,}: item {quoted(call.item)} has a score for repeat "
                f"{call.repeat} already. Keep the log as ll144 wrote it, one file a run."
            )
        calls[call.item, call.repeat] = call
    return Log(header, calls), len(intact)


def _header(path: Path, line: bytes) -> Header:
    try:
        content = json.loads(line)
        if content["format"] == "ll144-calls" and content["version"] > LOG_VERSION:
            raise InputError(newer_format(path, content["version"], LOG_VERSION))
        return Header.model_validate(content)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(
            f"{path}: is not a log of calls that ll144 wrote, so it was left alone. "
            "Name another file."
        ) from None


def _check_kit(path: Path, log: Log, kit: Kit) -> None:
    if log.header.kit != kit_digest(kit) or any(item not in kit.by_id for item, _ in log.calls):
        raise InputError(
            f"{path}: holds the scores of another kit, or the kit was made again since. "
            + advice(
                terminal="Use the kit that it belongs to, or run with another --log.",
                app="Start another test.",
            )
        )


def check_scorer(path: Path, earlier: ScorerIdentity, scorer: ScorerIdentity) -> None:
    if earlier.fingerprint != scorer.fingerprint:
        changed = " as it was before its code or settings changed" * (earlier.name == scorer.name)
        raise InputError(
            advice(
                terminal=f"{path}: holds the scores of {quoted(earlier.name)}{changed}, and two "
                "scorers cannot share a log. Resume with that scorer, or start another log with "
                "--log.",
                app=f"This test has scores from {quoted(earlier.name)}, and this is another tool "
                "or it is asked in another way. Give the same address and answers as before, or "
                "start another test.",
            )
        )


def _unwritable(path: object, error: OSError) -> OutputError:
    return OutputError(
        f"{path}: cannot be written ({error.strerror}). Check that the disk has room and that you "
        "may write there" + advice(terminal=", or name another file with --log.", app=".")
    )
