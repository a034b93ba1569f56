"""`ll144.audit`: files ─▶ counts ─▶ results ─▶ report."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, Unpack

from pydantic import PrivateAttr

from ll144.config.flags import Flags, with_flags
from ll144.config.model import Config
from ll144.counting import AuditInputs
from ll144.errors import naming_config
from ll144.pipeline.arguments import Arguments, FilePath, run_options, split_arguments
from ll144.pipeline.inputs import read_and_count
from ll144.pipeline.preloading import preloading
from ll144.progress import report_progress
from ll144.questions.pasting import beside_flags
from ll144.report.csv_files import results_csv
from ll144.report.issued import write_report
from ll144.results.audit import Results
from ll144.results.questions import Question
from ll144.results.storage import read_results

_LATER_STEPS = ("ll144.analysis.audit", "ll144.pipeline.features", "ll144.pipeline.outputs")


def audit(
    source: Any, config: Config | FilePath | None = None, **flags: Unpack[Flags]
) -> "AuditResult":
    """Compute a bias audit. Nothing is written until `write` is called on the result.

    Args:
        source: A data file or a list of them, an `audit.toml`, a `Config`, or a polars or
            pandas frame.
        config: The settings, where `source` is data.
        flags: The flags of `ll144 audit`, such as `selected="Status=Hired"`. They overrule
            the config.

    Raises:
        Error: if the settings or the data are wrong or ambiguous.
    """
    return audit_asking(split_arguments(source, config, **flags))


def audit_asking(given: Arguments, asked: Sequence[Question] = ()) -> "AuditResult":
    """`audit`, with the questions that the command line raised before any data was read."""
    with naming_config(given.config_path), beside_flags(given.flags):
        settings = with_flags(given.config, given.flags, given.files)

        # Loading the statistics libraries takes as long as reading millions of rows.
        with preloading(*_LATER_STEPS):
            inputs = read_and_count(settings, given.frame)
        inputs = replace(inputs, questions=(*asked, *inputs.questions))
        from ll144.pipeline.outputs import row_files

        results = compute(settings, inputs)
        listings = row_files(inputs, settings)

    results = results.model_copy(update={"options": run_options(given, settings)})
    result = AuditResult(**dict(results))
    result._config, result._config_path = settings, given.config_path
    result._row_files = listings
    return result


def compute(config: Config, inputs: AuditInputs) -> Results:
    """Every figure of an audit, from its counts."""
    from ll144.analysis.audit import analyze
    from ll144.pipeline.features import add_features
    from ll144.pipeline.signing import signed

    report_progress("Computing the tables")
    results = analyze(
        config,
        inputs.tally,
        inputs.account,
        inputs.warnings,
        inputs.questions,
        inputs.employers,
        inputs.diagnostics.last_results,
    )
    results = signed(config, add_features(config, inputs, results))
    return results.model_copy(update={"profile": inputs.plan.profile if inputs.plan else ()})


class AuditResult(Results):
    """Every figure of an audit. Its fields are those of `results.json`."""

    _config: Config = PrivateAttr(default_factory=Config)
    _config_path: Path | None = PrivateAttr(default=None)
    _row_files: dict[str, bytes] = PrivateAttr(default_factory=dict)

    def write(self, out: FilePath | None = None) -> list[Path]:
        """Write the reports into the folder `out`, or the config's, and return their paths.

        A final report that they replace is first copied to a folder under `issued`, which a
        warning of the logger `ll144` names.

        Raises:
            OutputError: with any earlier report left as it was.
        """
        from ll144.report.words import terminal_words

        folder = self._config.report.out if out is None else Path(out)
        paths, kept = write_report(folder, files_for(self, folder)[1])
        if kept:
            text = terminal_words(self._config)("terminal.record.kept", folder=str(kept.folder))
            logging.getLogger("ll144").warning(text)
        return paths

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a `results.json` that this or an earlier release wrote."""
        return read_results(Path(path), cls)

    def to_csv(self) -> str:
        """The text of `results.csv`."""
        return results_csv(self.measures + self.segments)

    def __eq__(self, other: object) -> bool:
        """Results are equal when their figures are, whether flags or a config gave them."""
        aside = {"options": None, "profile": ()}
        return isinstance(other, Results) and dict(self) | aside == dict(other) | aside

    def __repr__(self) -> str:
        keys = [result.measure.key for result in self.measures]
        return f"<AuditResult of {self.sample.people:,} people, measures {keys}>"


def files_for(result: AuditResult, out: Path) -> tuple[AuditResult, dict[str, bytes]]:
    """`result` as it is to be stored in the folder `out`, and the content of each file."""
    from ll144.pipeline.outputs import report_files
    from ll144.pipeline.signing import changes_for

    report_progress("Writing the reports")
    with naming_config(result._config_path):
        if result.revision and not result.changes:
            result = result.model_copy(update={"changes": changes_for(result._config, result, out)})
        return result, report_files(result, result._config) | result._row_files


def config_of(result: AuditResult) -> Config:
    """The settings that `result` was computed under. A function, so as to stay out of the API."""
    return result._config
