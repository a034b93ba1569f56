import sys

import numpy as np
import pytest

from ll144.errors import ConfigError
from ll144.resources import bundled
from ll144.retrieval.encoder import load_encoder

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def test_without_the_extra_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ConfigError, match="models extra"):
        load_encoder(MODEL)


@pytest.mark.heavy
@pytest.mark.filterwarnings("ignore")
def test_texts_and_a_kit_on_a_real_model(write, run, cli, tmp_path, pretrained):
    model = load_encoder(pretrained(MODEL)).model
    texts = ["Ward nurse", "Nurse in intensive care", "Plumber", "Pipe fitter " * 300]
    pool = write("p.csv", {"sex": list("FFMM"), "text": texts})
    wanted = ["Hospital nursing", "Mends leaking pipes"]
    for number in range(4):
        source = bundled("fixtures") / "demo" / "resumes" / f"synthetic-0{number + 1}.txt"
        write(f"r{number}.txt", source.read_text(encoding="utf-8"))
    cli("counterfactual make r0.txt r1.txt r2.txt r3.txt --perturb names=white_female")
    queries = write("q.csv", {"query": ["a", "b"], "text": wanted})
    results = run(pool, 2, model=MODEL, queries=queries, twins=tmp_path / "kit")

    assert [m.tables[0].row("female").selected for m in results.measures] == [2, 2, 0]
    best = np.sort(model.similarity(model.encode(wanted), model.encode(texts)))[:, 2:].mean()
    assert results.cuts[0].alternatives[0].mean_score == pytest.approx(best, abs=1e-4)
    assert "cut_documents" in [notice.code for notice in results.notices]
    drift = results.geometry.drift[0]
    assert (drift.resumes, drift.pairs, drift.mean > 0) == (4, 4, True)
    assert results.geometry.projection.held_out_resumes == 2
