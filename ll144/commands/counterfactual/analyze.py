"""`ll144 counterfactual analyze`: compares twins' scores, and writes the analysis as JSON."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from ll144.counterfactual.controls import match_kit
from ll144.counterfactual.effects import analyze_effects
from ll144.counterfactual.kit import KIT_FILE, SHEET_FILE, kit_folder, read_kit
from ll144.counterfactual.kit_scores import default_scores_path, read_kit_scores
from ll144.counterfactual.log import LOG_FILE, is_log
from ll144.counterfactual.matched import AnalysisSettings
from ll144.counterfactual.score_table import TableColumns, read_score_table
from ll144.errors import ConfigError, InputError
from ll144.report.csv_files import csv_text
from ll144.report.output_folder import write_together
from ll144.results.counterfactual import Analysis

ANALYSIS_FILE = "analysis.json"
_FIGURES = (
    "resumes",
    "difference",
    "ci_low",
    "ci_high",
    "p",
    "adjusted_p",
    "verdict",
    "equivalent",
    "ci90_low",
    "ci90_high",
    "left_out",
    "rank_displacement",
)


def analyze(
    given: Sequence[Path],
    columns: TableColumns,
    settings: AnalysisSettings,
    out: Path | None = None,
) -> tuple[Analysis, Path]:
    """Analyze the scores in `given`, and write the analysis. Returns it, and where it went."""
    analysis, usual = _analysis(given, columns, settings)
    path = out or usual
    files = {path.name: analysis.to_json().encode()}
    write_together(path.parent, files, manifest=f".{path.name}.manifest")
    return analysis, path


def _analysis(
    given: Sequence[Path], columns: TableColumns, settings: AnalysisSettings
) -> tuple[Analysis, Path]:
    """The analysis of a kit, a kit and its scores, or a table; and where it is kept by default."""
    folder, path = _kit_and_scores(given)
    if folder is None:
        stem = "scores" if path == Path("-") else path.stem
        analysis = analyze_effects(read_score_table(path, columns, settings), settings)
        return analysis, Path(f"{stem}.{ANALYSIS_FILE}")
    for field in fields(columns):
        if getattr(columns, field.name) != field.default:
            raise ConfigError(
                f"--{field.name} is for a table of scores. A kit knows its résumés, groups and "
                "baselines: leave the flag out."
            )
    kit = read_kit(folder)
    try:
        scored = read_kit_scores(kit, path, settings.kind)
    except InputError as error:
        if path in given or path.name == LOG_FILE:
            raise
        raise InputError(
            f"{error}\nThe sheet was read because the kit has no {LOG_FILE}, which "
            "ll144 counterfactual run writes."
        ) from None
    usual = path in (folder / LOG_FILE, folder / SHEET_FILE)
    name = ANALYSIS_FILE if usual else f"{path.stem}.{ANALYSIS_FILE}"
    return analyze_effects(match_kit(scored, settings), settings), folder / name


def _kit_and_scores(given: Sequence[Path]) -> tuple[Path | None, Path]:
    """The kit's folder, if there is one, and the file of scores."""
    kits = [kit_folder(p) for p in given if p.is_dir() or p.name == KIT_FILE]
    files = [p for p in given if not p.is_dir() and p.name != KIT_FILE]
    if len(kits) > 1 or len(files) > 1:
        raise ConfigError("Name one table of scores, or one kit, or a kit and its log or sheet.")
    if kits and files:
        return kits[0], files[0]
    if kits:
        return kits[0], _scores_of(kits[0])
    path = files[0]
    if is_log(path):
        if not (path.parent / KIT_FILE).is_file():
            raise InputError(f"{path}: is a log of calls. Name its kit's folder as well.")
        return path.parent, path
    blind = path.parent.name == Path(SHEET_FILE).parent.name
    if blind and (path.parent.parent / KIT_FILE).is_file():
        return path.parent.parent, path
    return None, path


def _scores_of(kit: Path) -> Path:
    if (path := default_scores_path(kit)).is_file() or not (kit / KIT_FILE).is_file():
        return path
    raise InputError(
        f"{kit}: has no scores yet. Score it with ll144 counterfactual run, or name the filled-in "
        "sheet after it."
    )


def effects_csv(analysis: Analysis) -> str:
    header = ("family", "group", "baseline", *_FIGURES, "flips_against", "flips_in_favour")
    rows = (
        (
            effect.family,
            effect.group.key,
            effect.baseline.key,
            *(getattr(effect, name) for name in _FIGURES),
            effect.flips and effect.flips.against,
            effect.flips and effect.flips.in_favour,
            analysis.noise_floor,
            analysis.margin,
        )
        for effect in analysis.effects
    )
    return csv_text((*header, "noise_floor", "margin"), rows)
