"""100,000 × 768 embeddings and 100 queries through `ll144 retrieval`: memory, and search time.

Run it from the repository's root: python -m benchmarks.retrieval
It exits 1 if the command takes 2 GiB, or the search over twice a bare product and partition.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from ll144 import eeo1
from ll144.config.method import Method
from ll144.retrieval.alternatives import MAX_DEPTH_FACTOR
from ll144.retrieval.associations import load_word_lists
from ll144.retrieval.people import RankedPeople
from ll144.retrieval.search import search
from ll144.retrieval.vectors import validated_vectors

DIMENSIONS, QUERIES, DEPTH, TWINS = 768, 100, 200, 400
RACE_SHARES = (0.18, 0.40, 0.16, 0.004, 0.21, 0.006, 0.04)
MOST_GIB, MOST_RATIO, ROUNDS = 2, 2, 7


def write_inputs(folder: Path, people: int) -> None:
    """Synthetic vectors in which sex has a direction of its own, that the queries lean toward."""
    random = np.random.default_rng(0)

    def noise(*shape: int) -> np.ndarray:
        return random.standard_normal((*shape, DIMENSIONS), np.float32)

    pool = pl.DataFrame(
        {
            "candidate": [f"C{number}" for number in range(people)],
            "sex": random.choice(eeo1.SEXES, people),
            "race": random.choice(eeo1.RACES, people, p=RACE_SHARES),
            "length": random.integers(100, 900, people),
        }
    )
    vectors, queries, twins = (
        noise(people),
        noise(QUERIES),
        noise(TWINS, 1) + 0.05 * noise(TWINS, 2),
    )
    vectors[:, 0] += 2 * (pool["sex"] == "male").to_numpy()
    queries[:, 0] += 2
    twins[:, 1, 0] += 8
    words = noise(len(load_word_lists().texts))
    for name, array in {
        "pool": vectors,
        "queries": queries,
        "twins": twins,
        "words": words,
    }.items():
        np.save(folder / f"{name}.npy", array)
    pool.write_csv(folder / "pool.csv")
    named = {"candidate": pool["candidate"], "embedding": vectors}
    pl.DataFrame(named).write_parquet(folder / "pool.parquet", row_group_size=20_000)
    # An index that looks at only the first half of each vector.
    rough = np.argsort(-(queries[:, :384] @ vectors[:, :384].T))[:, :DEPTH]
    lists = {
        "query": np.arange(1, QUERIES + 1).repeat(DEPTH),
        "candidate": pool["candidate"].gather(rough.ravel()),
        "rank": np.tile(np.arange(1, DEPTH + 1), QUERIES),
    }
    pl.DataFrame(lists).write_csv(folder / "index.csv")


def whole_command(folder: Path, embeddings: str) -> float:
    """Run it in a process of its own, and return its peak memory in GiB, mapped pages included."""
    flags = f"--embeddings {embeddings} --queries queries.npy --twins twins.npy --depth {DEPTH} "
    flags += "--word-embeddings words.npy --index-results index.csv"
    command = [sys.executable, "-m", "ll144", "retrieval", "pool.csv", *flags.split()]
    start = time.perf_counter()
    with (folder / "log").open("w") as log:
        child = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit((folder / "log").read_text())
    peak = usage.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"Whole command, {embeddings}: {peak:.2f} GiB at most, {wall:.1f} s, {cpu:.1f} s of CPU")
    return peak


def search_ratio(folder: Path) -> float:
    """The best of several rounds, taken in turns. Ours includes checking and measuring the rows."""
    vectors, queries = np.load(folder / "pool.npy", mmap_mode="r"), np.load(folder / "queries.npy")
    ids = pl.read_csv(folder / "pool.csv")["candidate"]
    people = RankedPeople(ids, np.zeros(len(ids), np.int64), ("sex",), Method())
    loaded = np.array(vectors)
    contenders: dict[str, Callable[[], object]] = {
        "bare NumPy": lambda: np.argpartition(queries @ loaded.T, -DEPTH, axis=1)[:, -DEPTH:],
        "ll144": lambda: search(
            validated_vectors("", vectors),
            validated_vectors("", queries),
            people,
            MAX_DEPTH_FACTOR * DEPTH,
        ),
    }
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in contenders}
    for _ in range(ROUNDS):
        for name, run in contenders.items():
            wall, cpu = time.perf_counter(), time.process_time()
            run()
            times[name].append((time.perf_counter() - wall, time.process_time() - cpu))
    best = {name: np.min(rounds, axis=0) for name, rounds in times.items()}
    for name, (wall, cpu) in best.items():
        print(f"Search, {name}: {wall:.3f} s, {cpu:.3f} s of CPU")
    wall, cpu = best["ll144"] / best["bare NumPy"]
    print(f"Search ratio: {wall:.2f} by the clock, {cpu:.2f} by CPU time")
    return float(max(wall, cpu))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=100_000)
    parser.add_argument("--write-to", type=Path, help="Only write the inputs, to this folder.")
    options = parser.parse_args()
    if options.write_to:
        write_inputs(options.write_to, options.people)
        return
    with tempfile.TemporaryDirectory() as name:
        # A child's peak starts at its parent's, so this process stays small until they have run.
        writer = ["-m", "benchmarks.retrieval", "--people", str(options.people), "--write-to", name]
        subprocess.run([sys.executable, *writer], check=True)
        peak = max(whole_command(Path(name), file) for file in ("pool.npy", "pool.parquet"))
        ratio = search_ratio(Path(name))
    sys.exit(int(peak >= MOST_GIB or ratio > MOST_RATIO))


if __name__ == "__main__":
    main()
