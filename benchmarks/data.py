"""The seeded, synthetic files that the speed benchmarks read."""

import sys
from collections.abc import Callable
from datetime import date
from itertools import count, islice
from pathlib import Path

import numpy as np
import polars as pl

SEXES = {"Male": 0.5, "Female": 0.46, "Decline to state": 0.04}
RACES = {
    "White": 0.39,
    "Asian": 0.2,
    "Hispanic or Latino": 0.16,
    "Black or African American": 0.15,
    "Decline to state": 0.05,
    "Two or More Races": 0.04,
    "American Indian or Alaska Native": 0.006,
    "Native Hawaiian or Other Pacific Islander": 0.004,
}
JOBS = 500
_CHUNK = 2_000_000


def applicants(start: int, rows: int, decimals: int) -> pl.DataFrame:
    random = np.random.default_rng([144, start])

    def drawn(shares: dict[str, float]) -> pl.Series:
        return pl.Series(list(shares)).gather(
            random.choice(len(shares), rows, p=[*shares.values()])
        )

    score = random.normal(60, 13, rows).clip(0, 100).round(decimals)
    first_day = (date(2025, 1, 1) - date(1970, 1, 1)).days
    return pl.DataFrame(
        {
            "id": "A" + pl.int_range(start, start + rows, eager=True).cast(pl.String),
            "job": "J" + pl.Series(random.integers(JOBS, size=rows)).cast(pl.String),
            "date": pl.Series(first_day + random.integers(365, size=rows)).cast(pl.Date),
            "sex": drawn(SEXES),
            "race": drawn(RACES),
            "score": score,
            "selected": (score + random.normal(0, 6, rows) > 66).astype(np.int8),
        }
    )


def csv_file(folder: Path, rows: int, decimals: int = 2) -> Path:
    """The file of `rows` applicants in `folder`, written if it is not there yet."""
    path = folder / f"applicants-{rows}-{decimals}.csv"
    if not path.exists():
        unfinished = path.with_suffix(".part")
        with unfinished.open("wb") as file:
            for start in range(0, rows, _CHUNK):
                part = applicants(start, min(_CHUNK, rows - start), decimals)
                part.write_csv(file, include_header=not start)
        unfinished.rename(path)
    return path


def widened(file: Path, width: int) -> pl.DataFrame:
    """With columns that an export has and an audit does not use. Some need quotes."""
    rows, random = pl.read_csv(file, try_parse_dates=True), np.random.default_rng(144)

    def number(below: int) -> pl.Series:
        return pl.Series(random.integers(below, size=len(rows)))

    def one_of(*texts: str | None) -> pl.Series:
        return pl.Series(texts, dtype=pl.String).gather(number(len(texts)))

    kinds: dict[str, Callable[[], pl.Series]] = {
        "reference": lambda: "R-" + number(10**9).cast(pl.String),
        "office": lambda: one_of("New York, NY", "Newark, NJ", "Remote", "Stamford, CT"),
        "pages viewed": lambda: number(40),
        "channel": lambda: one_of("Careers site", "Job board", "Referral", "Agency", "Campus"),
        "minutes": lambda: pl.Series(random.gamma(2, 9, len(rows)).round(2)),
        "updated": lambda: (rows["date"].cast(pl.Int32) + number(30)).cast(pl.Date),
        "note": lambda: one_of(None, None, None, "Left a message", 'Asked for "hybrid", 3 days'),
        "team": lambda: "Team " + number(60).cast(pl.String),
    }
    extra = (make().alias(f"{kind} {n}") for n in count(1) for kind, make in kinds.items())
    return rows.with_columns(islice(extra, width - rows.width))


def split(file: Path, config: Path) -> None:
    """Two files, each in its own random order, and the `config` that joins them."""
    rows, names = pl.read_csv(file), [f"{file.stem}-{part}.csv" for part in ("ats", "self-id")]
    for seed, part in enumerate((rows.drop("sex", "race"), rows.select("id", "sex", "race"))):
        part.sample(fraction=1, shuffle=True, seed=seed).write_csv(file.with_name(names[seed]))
    config.write_text(f'input.files = "{names[0]}"\n[[joins]]\nfile = "{names[1]}"\non = "id"\n')


SHAPES: dict[str, Callable[[Path, Path], object]] = {
    "-utf-16.txt": lambda file, to: to.write_text(file.read_text("utf-8"), "utf-16"),
    ".xlsx": lambda file, to: pl.read_csv(file).write_excel(to),
    "-wide.xlsx": lambda file, to: widened(file, 30).write_excel(to),
    "-wide.csv": lambda file, to: widened(file, 40).write_csv(to),
    "-join.toml": split,
}
"""By the end of its name, how to write another form of a CSV file's applicants."""


def reshaped(file: Path, shape: str) -> Path:
    """The applicants of `file` in another shape, written if it is not there yet."""
    path = file.with_name(file.stem + shape)
    if not path.exists():
        unfinished = path.with_name(f"unfinished-{path.name}")
        SHAPES[shape](file, unfinished)
        unfinished.rename(path)
    return path


if __name__ == "__main__":
    folder, rows, decimals, shape = sys.argv[1:]
    Path(folder).mkdir(parents=True, exist_ok=True)
    print(reshaped(csv_file(Path(folder), int(rows), int(decimals)), shape))
