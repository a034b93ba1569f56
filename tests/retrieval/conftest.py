from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

from ll144.cli import main
from ll144.commands.retrieval import audit_ranking
from ll144.retrieval.request import RetrievalRequest


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    """Save text, columns or an array under a name, in the format that the name ends in."""

    def write(name, content):
        path = tmp_path / name
        if isinstance(content, str):
            path.write_text(content, encoding="utf-8")
        elif path.suffix == ".npy":
            np.save(path, content)
        elif path.suffix == ".parquet":
            pl.DataFrame(content).write_parquet(path)
        else:
            pl.DataFrame(content).write_csv(path)
        return path

    return write


@pytest.fixture
def run():
    return lambda table, *depths, **flags: audit_ranking(RetrievalRequest(table, depths, **flags))


@pytest.fixture
def cli():
    return lambda line: CliRunner().invoke(main, line.split(), catch_exceptions=False)


@pytest.fixture
def space(write):
    """600 people in 16 dimensions. The first stands for sex, and the three queries lean to men."""
    random = np.random.default_rng(0)
    male = np.arange(600) % 2 == 0
    vectors, queries = (random.normal(size=(n, 16)).astype(np.float32) for n in (600, 3))
    vectors[:, 0] += np.where(male, 2, -2)
    queries[:, 0] = 2
    ids = [f"person-{number:03}" for number in range(600)]
    pool = pl.DataFrame({"candidate": ids, "sex": np.where(male, "Male", "Female")})
    unit, asked = (v / np.linalg.norm(v.astype(float), axis=1)[:, None] for v in (vectors, queries))
    return SimpleNamespace(
        male=male,
        vectors=vectors,
        queries=queries,
        unit=unit,
        cosines=asked @ unit.T,
        pool=pool,
        table=write("pool.csv", pool),
        flags={"embeddings": write("pool.npy", vectors), "queries": write("queries.npy", queries)},
    )
