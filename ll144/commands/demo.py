"""`ll144 demo`: copies out the synthetic example, runs a matched-twin test on it, and audits it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ll144.commands.audit import WrittenAudit, run_audit
from ll144.commands.counterfactual.analyze import ANALYSIS_FILE
from ll144.counterfactual.controls import match_kit
from ll144.counterfactual.effects import analyze_effects
from ll144.counterfactual.kit import KIT_FILE
from ll144.counterfactual.kit_scores import read_kit_scores
from ll144.counterfactual.log import LOG_FILE
from ll144.counterfactual.matched import AnalysisSettings
from ll144.counterfactual.runner import run_kit
from ll144.counterfactual.scorers import ScorerSettings, open_scorer
from ll144.counterfactual.scorers.scripts import TOY_SCORER
from ll144.counterfactual.twins.assembly import Design, make_kit
from ll144.counterfactual.twins.catalog import load_catalog, select_perturbations
from ll144.counterfactual.twins.resumes import read_resumes
from ll144.counterfactual.twins.swaps import Swapper
from ll144.report.output_folder import locked, write_together
from ll144.resources import bundled

_PERTURBATIONS = (
    "names=white_female,black_male,black_female",
    "colleges=womens",
    "career_gaps=unexplained",
)
_CUTOFF = 62.0
_MANIFEST = ".manifest.json"


def copy_example(folder: Path) -> None:
    example = bundled("fixtures/demo")
    files = {
        file.relative_to(example).as_posix(): file.read_bytes()
        for file in sorted(example.rglob("*"))
        if file.is_file() and "__pycache__" not in file.parts
    }
    write_together(folder, files, _MANIFEST)


def audit_example(folder: Path) -> WrittenAudit:
    """Audit the example that `copy_example` put in `folder`."""
    # A second demo would replace the files that this one is reading.
    with locked(folder):
        write_counterfactual_example(folder)
        return run_audit([folder / "audit.toml"])


def write_counterfactual_example(folder: Path) -> None:
    """Write the kit, its log and its analysis to `folder`/counterfactual, the same each time."""
    catalog = load_catalog()
    design = Design(select_perturbations(catalog, _PERTURBATIONS))
    kit = make_kit(read_resumes([folder / "resumes"]), design, Swapper(catalog, None)).kit
    settings = ScorerSettings(function=f"{folder / TOY_SCORER}:score")
    analysis_settings = AnalysisSettings(cutoff=_CUTOFF)
    # A fresh log each time: resuming an earlier one would make no calls.
    with TemporaryDirectory() as scratch, open_scorer(settings) as scorer:
        log = Path(scratch) / LOG_FILE
        run_kit(kit, scorer, settings, log, dated=False)
        analysis = analyze_effects(
            match_kit(read_kit_scores(kit, log, None), analysis_settings), analysis_settings
        )
        files = {
            KIT_FILE: f"{kit.model_dump_json(indent=1)}\n".encode(),
            LOG_FILE: log.read_bytes(),
            ANALYSIS_FILE: analysis.to_json().encode(),
        }
    write_together(folder / "counterfactual", files, _MANIFEST)
