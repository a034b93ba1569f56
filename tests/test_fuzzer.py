"""The fuzzer in tools/ still fits the readers, and notices a fault."""

import sys
from random import Random

import pytest

if sys.platform != "linux":
    pytest.skip("The fuzzer runs on Linux only", allow_module_level=True)

from tools.fuzz import __main__ as fuzzer
from tools.fuzz.mutations import mutated
from tools.fuzz.readers import READERS, Reader


@pytest.mark.heavy
@pytest.mark.parametrize("name", READERS)
def test_each_reader_takes_its_first_sample_as_it_is(name, tmp_path):
    sample = READERS[name].samples()[0]
    (path := tmp_path / f"case{sample.suffix}").write_bytes(sample.pack(sample.content))
    READERS[name].read(path)


def test_a_seed_gives_the_same_changes():
    runs = [[mutated(b'{"a": [1, "b"]}', Random(seed)) for seed in range(20)] for _ in range(2)]
    assert runs[0] == runs[1]
    assert len(set(runs[0])) > 10


def test_a_reader_that_never_ends_is_stopped(monkeypatch, tmp_path):
    def endless(_):
        while True:
            pass

    monkeypatch.setattr(fuzzer, "MOST_SECONDS", 0.1)
    assert isinstance(fuzzer.outcome(Reader(list, endless), tmp_path), fuzzer.OverLimit)
