"""Feed damaged files to the readers. Each must give a result or an `ll144.Error`. Linux only.

    python -m tools.fuzz FOLDER [READER ...] [--seconds 10] [--seed 0]
    python -m tools.fuzz FOLDER READER --replay FILE

A seed always gives the same cases in the same order. FOLDER gets the smallest file that showed each
fault, with its traceback, and `tally.csv`. Should the process die, the cause is in `work/`.
"""

import argparse
import faulthandler
import logging
import random
import re
import resource
import signal
import sys
import time
import traceback
import warnings
from pathlib import Path

from ll144.errors import Error
from tools.fuzz.mutations import mutated
from tools.fuzz.readers import READERS, ROOT, Reader, Sample

MOST_SECONDS = 5
"""Of CPU for one case. No case is much over 100 kB, so it takes a step that is not linear."""
MOST_BYTES = 1 << 30
LONGEST_MESSAGE = 20_000
_LAST_RESORT_SECONDS = 150


class OverLimit(BaseException):
    """Not an `Exception`, so that no reader can take it for a damaged file."""


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def outcome(reader: Reader, path: Path) -> BaseException | None:
    """What reading `path` raises, under the limits. A warning or an unfit message is a fault."""
    started, held = time.process_time(), _resident_bytes()

    def guard(*_: object) -> None:
        if time.process_time() - started > MOST_SECONDS:
            raise OverLimit("time")
        if _resident_bytes() - held > MOST_BYTES:
            raise OverLimit("memory")

    signal.signal(signal.SIGPROF, guard)
    # A signal waits for compiled code to return, which it may never do.
    faulthandler.dump_traceback_later(_LAST_RESORT_SECONDS, exit=True, file=sys.__stderr__)
    try:
        with warnings.catch_warnings(record=True) as warned:
            signal.setitimer(signal.ITIMER_PROF, 0.2, 0.2)
            try:
                reader.read(path)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
    except KeyboardInterrupt:
        raise
    except Error as error:
        if len(str(error)) > LONGEST_MESSAGE or re.search("[\0\x1b\ud800-\udfff]", str(error)):
            return ValueError(f"unfit message: {error!r:.300}").with_traceback(error.__traceback__)
        return error
    except BaseException as error:  # A panic in polars is no Exception.
        return error
    finally:
        faulthandler.cancel_dump_traceback_later()
    return Warning(warned[0]) if warned else None


def _case(sample: Sample, rng: random.Random) -> bytes:
    content = sample.content
    for _ in range(rng.choice((1, 1, 1, 1, 1, 2, 2, 3, 5))):
        content = mutated(content, rng)
    content = sample.pack(content)
    return mutated(content, rng) if rng.random() < 0.05 else content


def _keep(folder: Path, name: str, case: Path, fault: BaseException) -> None:
    """Keep `case`, unless a smaller one failed in the same function in the same way."""
    frames = traceback.extract_tb(fault.__traceback__)
    ours = [frame for frame in frames if frame.filename.startswith(str(ROOT / "ll144"))]
    place = f"{Path(ours[-1].filename).stem}.{ours[-1].name.strip('<>')}" if ours else "outside"
    kept = folder / f"{name}-{type(fault).__name__}-{place}{''.join(case.suffixes)}"
    if not kept.exists():
        print(f"{kept}: {fault!r:.200}", flush=True)
    if not kept.exists() or kept.stat().st_size > case.stat().st_size:
        kept.write_bytes(case.read_bytes())
        trace = "".join(traceback.format_exception(fault))
        Path(f"{kept}.trace").write_text(trace, "utf-8", "backslashreplace")


def fuzz(name: str, folder: Path, seed: int, seconds: float) -> int:
    """Fuzz one reader, add a line to the tally, and return the number of faulty cases."""
    random.seed(0)  # for the boundaries in a web archive
    reader, samples = READERS[name], READERS[name].samples()
    wall, cpu = time.monotonic(), time.process_time()
    cases = refused = faults = 0
    while time.monotonic() - wall < seconds:
        rng = random.Random(f"{name} {seed} {cases}")
        sample = rng.choice(samples)
        (path := folder / "work" / f"case{sample.suffix}").write_bytes(_case(sample, rng))
        cases += 1
        if isinstance(raised := outcome(reader, path), Error):
            refused += 1
        elif raised is not None:
            faults += 1
            _keep(folder, name, path, raised)
        path.unlink()
    spent = f"{time.monotonic() - wall:.1f},{time.process_time() - cpu:.1f}"
    with (folder / "tally.csv").open("a") as tally:
        if not tally.tell():
            print("reader,seed,wall seconds,CPU seconds,cases,refused,faults", file=tally)
        print(name, seed, spent, cases, refused, faults, sep=",", file=tally)
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m tools.fuzz", usage=__doc__.replace("%", "%%"), epilog=", ".join(READERS)
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("readers", nargs="*", help="all, if none is named")
    parser.add_argument("--seconds", type=float, default=10, help="for each reader")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--replay", type=Path, help="a file to read as it is")
    given = parser.parse_args()
    if unknown := set(given.readers) - set(READERS):
        parser.error(f"no such reader: {', '.join(unknown)}")
    (given.folder / "work").mkdir(parents=True, exist_ok=True)
    resource.setrlimit(resource.RLIMIT_DATA, (6 * MOST_BYTES, 6 * MOST_BYTES))
    logging.disable()
    faulthandler.enable()
    names = given.readers or list(READERS)
    if given.replay:
        raised = outcome(READERS[names[0]], given.replay)
        print("".join(traceback.format_exception(raised)) if raised else "It was read.")
        return int(not isinstance(raised, Error | None))
    return min(1, sum(fuzz(name, given.folder, given.seed, given.seconds) for name in names))


if __name__ == "__main__":
    sys.exit(main())
