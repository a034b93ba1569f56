"""`ll144 retrieval`: audits a ranking, and writes its results as JSON, CSV and PDF."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any

from ll144.config.flags import with_flags
from ll144.config.intake import Input
from ll144.config.loading import read_config
from ll144.config.model import Config
from ll144.config.outside_paths import LOOK
from ll144.counterfactual.kit import KIT_FILE, Kit, read_kit
from ll144.errors import ConfigError, InputError
from ll144.render.pdf import render
from ll144.render.theme import theme_of
from ll144.report.csv_files import results_csv
from ll144.report.output_folder import sha256, write_together
from ll144.report.words import document_words
from ll144.results.account import InputFile
from ll144.results.retrieval import RetrievalResults
from ll144.retrieval.report.appendix import document
from ll144.retrieval.request import RetrievalRequest
from ll144.retrieval.run import run_retrieval
from ll144.retrieval.storage import RESULTS_FILE
from ll144.retrieval.twins import TwinText, TwinTexts


def ranking_config(path: Path | None, flags: Mapping[str, Any]) -> Config:
    """The parts of an audit.toml that apply to a ranking, overridden by `flags`.

    Its columns and layout apply only if it names no files, since otherwise they describe those.
    """
    audit = read_config(path, LOOK) if path else Config()
    own = not audit.input.files
    columns = audit.columns.model_dump(include={"sex", "race", "race_flags", "hispanic"})
    config = Config(
        input=audit.input if own else Input(categories=audit.input.categories),
        columns=type(audit.columns)(**columns if own else {}),
        labels=audit.labels,
        method=audit.method,
        report=audit.report,
        data=audit.data,
    )
    return with_flags(config, flags)


def audit_ranking(request: RetrievalRequest) -> RetrievalResults:
    if request.table.suffix.lower() == ".npy":
        raise InputError(
            f"{request.table}: holds vectors, not people. Name the table of the pool first, and "
            "give this file with --embeddings."
        )
    twins = request.twins
    is_kit = twins is not None and (twins.is_dir() or twins.suffix.lower() == ".json")
    return run_retrieval(request, kit_twins(twins, request.model) if twins and is_kit else None)


def kit_twins(path: Path, model: str | None) -> TwinTexts:
    """Read a counterfactual kit as pairs of texts to embed."""
    kit, file = read_kit(path), path / KIT_FILE if path.is_dir() else path
    if not model:
        raise ConfigError(f"{path}: is a kit of texts. Name the model to embed them with --model.")
    if not (pairs := list(_pairs(kit))):
        raise InputError(f"{path}: has no twins. Make the kit again from other résumés.")
    entry = InputFile(
        name=file.name,
        sha256=sha256(file),
        size=file.stat().st_size,
        description="Counterfactual kit, as pairs of twins",
        rows=len(pairs),
    )
    return TwinTexts(entry, pairs)


def _pairs(kit: Kit) -> Iterator[TwinText]:
    """Each twin of a contrast's group with each of its baseline's, within one résumé."""
    texts = defaultdict(list)
    for item in kit.items:
        if item.role == "twin":
            texts[item.resume, item.perturbation, item.group].append(item.as_text)
    for contrast, resume in product(kit.contrasts, kit.resumes):
        sides = [
            kit.group(contrast.perturbation, key) for key in (contrast.baseline, contrast.group)
        ]
        name = f"{contrast.perturbation}: {sides[1].label} / {sides[0].label}"
        for first, second in product(*(texts[resume, g.perturbation, g.key] for g in sides)):
            yield TwinText(resume, name, first, second)


def write_ranking(results: RetrievalResults, config: Config, folder: Path) -> list[Path]:
    pages = document(results, document_words(config), synthetic=config.data.synthetic)
    files = {
        RESULTS_FILE: results.to_json().encode(),
        "retrieval.csv": results_csv(results.measures).encode(),
        "retrieval.pdf": render(pages, theme_of(config.report)),
    }
    return write_together(folder, files, "retrieval-manifest.json")
