import pytest

from ll144.labels import Vocabulary


@pytest.fixture(scope="session")
def vocabulary():
    return Vocabulary.load()
