"""Whole processes, interleaved, against the floor and the rivals. Prints a Markdown table.

Run it from the repository's root, on Linux, with the `benchmarks` extra: python -m benchmarks.speed
"""

import argparse
import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

BIN = Path(sys.executable).parent
RIVALS = Path(__file__).with_name("rivals.py")
MILLION = 1_000_000
Command = list[str | Path]


class Cost(NamedTuple):
    seconds: float
    gib: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gib:.2f} GiB"


def once(command: Command, folder: Path) -> Cost:
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read().decode()}")
    return Cost(seconds, usage.ru_maxrss / 2**20)


def compare(folder: Path, rounds: int, *commands: Command) -> list[Cost]:
    """Each command's median time and peak memory, over rounds in which they take turns."""
    runs = [[once(command, folder) for command in commands] for _ in range(rounds)]
    return [
        Cost(statistics.median(run.seconds for run in own), max(run.gib for run in own))
        for own in zip(*runs, strict=True)
    ]


def data(folder: Path, rows: int, decimals: int = 2, shape: str = ".csv") -> Path:
    """Made by another process, since a child's peak memory starts at its parent's."""
    command = [sys.executable, "-m", "benchmarks.data", folder, str(rows), str(decimals), shape]
    return Path(subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip())


def ours(file: Path, *flags: str) -> Command:
    return [BIN / "ll144", "audit", file, "--out", "report", *flags]


def script(name: str, file: Path) -> Command:
    return [sys.executable, RIVALS, name, file]


def row(case: str, cost: Cost, other: str, result: str, target: str = "", met: bool = True) -> str:
    verdict = f"{target}: {'met' if met else '**missed**'}" if target else ""
    return f"| {case} | {cost} | {other} | {result} | {verdict} |"


def within(case: str, cost: Cost, name: str, other: Cost, most: float) -> str:
    ratio = cost.seconds / other.seconds
    return row(case, cost, f"{name}: {other}", f"{ratio:.2f}×", f"within {most}×", ratio <= most)


def under(case: str, cost: Cost, gib: float) -> str:
    return row(case, cost, "", f"{cost.gib:.2f} GiB", f"under {gib} GiB", cost.gib < gib)


def ten_million(folder: Path, rounds: int) -> Iterator[str]:
    file = data(folder, 10 * MILLION)
    rival = [BIN / "aedt-audit", "summary", file, "--outcome=selected", "--race=race"]
    rival += ["--significance", "--format=html", "--out=rival.html"]
    cost, floor, aedt = compare(folder, rounds, ours(file), script("floor", file), rival)
    gain = aedt.seconds / cost.seconds
    faster = f"{gain:.1f}× faster"
    yield row("10M rows", cost, f"aedt-audit: {aedt}", faster, "2.5× faster", gain >= 2.5)
    yield within("10M rows", cost, "floor", floor, 4)
    yield under("10M rows", cost, 1)


def hundred_million(folder: Path, rounds: int) -> Iterator[str]:
    file = data(folder, 100 * MILLION)
    cost, floor = compare(folder, min(rounds, 3), ours(file), script("floor", file))
    yield within("100M rows", cost, "floor", floor, 3)
    yield under("100M rows", cost, 3)


def small(folder: Path, rounds: int) -> Iterator[str]:
    statsmodels = [sys.executable, "-c", "import statsmodels.stats.proportion"]
    cost, bare = compare(folder, 2 * rounds, ours(data(folder, 10_000)), statsmodels)
    yield within("10,000 rows", cost, "importing statsmodels", bare, 1.7)
    click = [sys.executable, "-c", "import click"]
    cost, bare = compare(folder, 5 * rounds, [BIN / "ll144", "--help"], click)
    yield within("`--help`", cost, "importing click", bare, 2)


def million(folder: Path, rounds: int) -> Iterator[str]:
    file = data(folder, MILLION)
    commands = ours(file, "--by=job"), ours(file), script("fairlearn", file)
    divided, whole, fairlearn = compare(folder, rounds, *commands)
    yield within("1M rows in 500 segments", divided, "in one", whole, 3)
    faster = f"{fairlearn.seconds / whole.seconds:.1f}× faster"
    yield row("1M rows", whole, f"pandas and fairlearn: {fairlearn}", faster)


def workbook(folder: Path, rounds: int) -> Iterator[str]:
    file = data(folder, 100_000, shape="-wide.xlsx")
    cost, floor = compare(folder, rounds, ours(file), script("floor", file))
    yield within("A workbook, 100,000 rows of 30 columns", cost, "floor", floor, 2.5)


def wide(folder: Path, rounds: int) -> Iterator[str]:
    file = data(folder, MILLION, shape="-wide.csv")
    cost, floor = compare(folder, rounds, ours(file), script("floor", file))
    yield within("A CSV, 1M rows of 40 columns", cost, "floor", floor, 6)


def join(folder: Path, rounds: int) -> Iterator[str]:
    file = data(folder, 4 * MILLION, shape="-join.toml")
    cost, floor = compare(folder, rounds, ours(file), script("floor", file))
    yield within("A join of two shuffled files of 4M rows", cost, "floor", floor, 3.5)
    yield under("A join of two shuffled files of 4M rows", cost, 1.3)


def decimals(folder: Path, rounds: int) -> Iterator[str]:
    nine, one = compare(folder, rounds, *(ours(data(folder, 10 * MILLION, n)) for n in (9, 1)))
    yield within("10M scores to nine decimals", nine, "to one", one, 1.3)


def utf_16(folder: Path, _: int) -> Iterator[str]:
    """Four times the rows should take no more than four times the time or the memory."""
    files = [data(folder, rows, shape="-utf-16.txt") for rows in (MILLION, 4 * MILLION)]
    few, many = compare(folder, 1, *map(ours, files))
    time_, memory = many.seconds / few.seconds, many.gib / few.gib
    result, met = f"{time_:.1f}× time, {memory:.1f}× memory", max(time_, memory) <= 4
    yield row("4M rows of UTF-16", many, f"a quarter of them: {few}", result, "within 4×", met)


CASES: dict[str, Callable[[Path, int], Iterator[str]]] = {
    "workbook": workbook,
    "wide": wide,
    "join": join,
    "10M": ten_million,
    "decimals": decimals,
    "100M": hundred_million,
    "small": small,
    "1M": million,
    "utf-16": utf_16,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=list(CASES))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--folder", type=Path, help="keep the 7 GB of data here for the next run")
    options = parser.parse_args()
    # As pip does on installing. Under PYTHONDONTWRITEBYTECODE each run would compile it anew.
    compileall.compile_dir(RIVALS.parents[1] / "ll144", quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        print("| Case | ll144 | Compared with | Result | Target |\n|---|---|---|---|---|")
        for name in options.only or CASES:
            for line in CASES[name]((options.folder or Path(scratch)).resolve(), options.rounds):
                print(line, flush=True)
