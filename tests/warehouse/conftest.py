import pytest

from tests.warehouse import engines


@pytest.fixture(scope="session")
def duck():
    pytest.importorskip("duckdb")
    return engines.DuckDB()


@pytest.fixture(scope="session")
def postgres():
    with engines.postgres() as engine:
        yield engine


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    with engines.spark(tmp_path_factory.mktemp("spark")) as engine:
        yield engine
