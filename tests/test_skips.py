"""Where everything is installed, a test that could have run may not skip."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent

NEEDLESS = """
import pytest

@pytest.fixture(scope="session")
def program():
    pytest.skip("no program")

def test_fixture(program): ...

@pytest.mark.skipif(True, reason="no program")
def test_mark(): ...

def test_body():
    pytest.importorskip("an_absent_package")
"""
WHOLE_MODULE = """
import pytest

pytest.importorskip("an_absent_package")
"""
EXCUSED = """
import pytest

def test_data(reference_data): ...

def test_model(pretrained):
    pretrained("example/model")

@pytest.mark.xfail
def test_known_fault():
    assert False
"""
NO_HUB = {
    "sentence_transformers": "",
    "torch": "def set_num_threads(count): ...",
    "huggingface_hub": "def hf_hub_download(*names): raise ConnectionError",
}


@pytest.fixture
def outcome(tmp_path):
    """The exit code and the tally of pytest, run on `modules` under this suite's conftest.py."""

    def outcome(*options, strict, **modules):
        shutil.copy(TESTS / "conftest.py", tmp_path)
        for name, text in modules.items():
            (tmp_path / f"{name}.py").write_text(text)
        settings = {
            "LL144_FAIL_ON_SKIP": "1" if strict else "",
            "LL144_REFERENCE_DATA": str(tmp_path / "absent"),
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-q", "-p", "xdist.plugin", *options],
            cwd=tmp_path,
            env=os.environ | settings,
            capture_output=True,
            text=True,
        )
        return done.returncode, re.sub(r" in \d.*", "", done.stdout.splitlines()[-1])

    return outcome


def test_a_skip_is_allowed_by_default(outcome):
    assert outcome(strict=False, test_a=NEEDLESS, test_b=WHOLE_MODULE) == (0, "4 skipped")


@pytest.mark.parametrize(
    "options", [["--continue-on-collection-errors"], ["-n", "1"]], ids=["alone", "xdist"]
)
def test_every_kind_of_needless_skip_fails(outcome, options):
    found = outcome(*options, strict=True, test_a=NEEDLESS, test_b=WHOLE_MODULE)
    assert found == (1, "1 failed, 3 errors")


def test_absent_reference_data_and_a_model_that_cannot_be_downloaded_are_excused(outcome):
    assert outcome(strict=True, test_a=EXCUSED, **NO_HUB) == (0, "2 skipped, 1 xfailed")


def test_an_absent_models_extra_is_not_excused(outcome):
    absent = NO_HUB | {"sentence_transformers": "raise ModuleNotFoundError"}
    assert outcome(strict=True, test_a=EXCUSED, **absent) == (1, "1 skipped, 1 xfailed, 1 error")


def test_the_script_of_every_check_forbids_skips_before_it_tests():
    script = (TESTS.parent / ".ci" / "run").read_text("utf-8")
    assert script.index("\nexport LL144_FAIL_ON_SKIP=1\n") < script.index("make test\n")
