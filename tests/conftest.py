import gc
import os
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The workers already fill the cores, and these libraries' idle threads spin.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# As in the command itself: searching the libraries' objects for garbage takes a tenth of the time.
gc.set_threshold(200_000, 10, 10)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=int(os.environ.get("LL144_EXAMPLES", "40")),
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

OUT_OF_REACH = "out of reach: "
"""How the reason for a skip begins when no installation could have prevented it."""


def _without_needless_skip(report):
    """With LL144_FAIL_ON_SKIP=1, which says that everything is installed, a skip is a failure."""
    strict = os.environ.get("LL144_FAIL_ON_SKIP") == "1"
    if strict and report.skipped and not hasattr(report, "wasxfail"):
        file, line, reason = report.longrepr
        reason = reason.removeprefix("Skipped: ")
        if not reason.startswith(OUT_OF_REACH):
            report.outcome = "failed"
            report.longrepr = f"LL144_FAIL_ON_SKIP forbids this skip: {reason} ({file}:{line})"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _without_needless_skip((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _without_needless_skip((yield))


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture
def without_small_samples(monkeypatch):
    """Leaves out the appendix's simulations of power, which take half the time of a small audit."""
    simulations = import_module("ll144.diagnostics.analysis.small_samples")
    monkeypatch.setattr(simulations, "_kept", lambda *_: ())


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory):
    """What `ll144 demo` writes. It is shared, so copy it to change it."""
    from tests.making import run

    done = run("demo", "--out", folder := tmp_path_factory.mktemp("demo"))
    assert done.exit_code == 0, done.output
    return folder


@pytest.fixture(scope="session")
def reference_data():
    """The folder of third-party data sets, which the project does not carry."""
    default = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("LL144_REFERENCE_DATA", default))
    if not folder.is_dir():
        pytest.skip(f"{OUT_OF_REACH}the third-party reference data; set LL144_REFERENCE_DATA")
    return folder


@pytest.fixture(scope="session")
def pretrained():
    """Gives back a model's name once its weights are here. One that then fails to load is a bug."""
    pytest.importorskip("sentence_transformers", reason="the models extra is absent")
    import httpx
    import torch
    from huggingface_hub import hf_hub_download

    torch.set_num_threads(1)

    def downloaded(name):
        try:
            hf_hub_download(name, "model.safetensors")
        except (OSError, httpx.HTTPError) as error:
            pytest.skip(f"{OUT_OF_REACH}{name} cannot be downloaded ({type(error).__name__})")
        return name

    return downloaded
