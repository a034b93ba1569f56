"""The library's entry point, and the result that it returns."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from os import PathLike
from pathlib import Path
from threading import Thread
from typing import Any, Self, Unpack

from pydantic import PrivateAttr

from ll144.config.flags import Flags, with_flags
from ll144.config.loading import load_config
from ll144.config.model import Config
from ll144.errors import ConfigError
from ll144.intake.ledger import LedgerBuilder
from ll144.pipeline.inputs import read_inputs
from ll144.progress import report_progress
from ll144.report.csv_files import csv_text, results_csv
from ll144.report.output_folder import write_together
from ll144.report.words import Words, document_words, terminal_words
from ll144.results.audit import Results
from ll144.results.storage import read_results

FilePath = str | PathLike[str]


class AuditResult(Results):
    """Every figure of an audit. Its fields are those of `results.json`."""

    _config: Config = PrivateAttr(default_factory=Config)
    _left_out: bytes | None = PrivateAttr(default=None)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a `results.json` that this or an earlier release wrote."""
        return read_results(Path(path), cls)

    def to_csv(self) -> str:
        """The text of `results.csv`."""
        return results_csv(self.measures + self.segments)

    def write(self, out: FilePath | None = None) -> list[Path]:
        """Write the reports into the folder `out`, or the config's, and return their paths.

        Raises:
            OutputError: with any earlier report left as it was.
        """
        from ll144.pipeline.outputs import report_files

        report_progress("Writing the reports")
        files = report_files(self, document_words(self._config, self.method), self._config.report)
        if self._left_out is not None:
            files["confidential/left-out.csv"] = self._left_out
        return write_together(self._config.report.out if out is None else Path(out), files)

    def __eq__(self, other: object) -> bool:
        """Results are equal when their figures are, wherever they are to be written."""
        return isinstance(other, Results) and dict(self) == dict(other)

    def __repr__(self) -> str:
        keys = [result.measure.key for result in self.measures]
        return f"<AuditResult of {self.sample.people:,} people, measures {keys}>"


def audit(
    source: Any, config: Config | FilePath | None = None, **flags: Unpack[Flags]
) -> AuditResult:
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
    settings, files, frame = sort_arguments(source, config)
    settings = with_flags(settings, flags, files)
    # Loading the statistics libraries takes as long as reading millions of rows.
    with _importing("ll144.analysis.audit", "ll144.pipeline.outputs"):
        counted = read_inputs(settings, frame)
    from ll144.analysis.audit import analyze
    from ll144.pipeline.features import add_features

    report_progress("Computing the tables")
    results = analyze(settings, counted.tally, counted.account, counted.warnings)
    result = AuditResult(**dict(add_features(settings, counted, results)))
    result._config = settings
    result._left_out = _left_out_csv(counted.ledgers) if settings.report.list_left_out else None
    return result


@contextmanager
def _importing(*modules: str) -> Iterator[None]:
    """Import `modules` in another thread. If that fails, the caller's own import says why."""

    def load() -> None:
        with suppress(Exception):
            for module in modules:
                import_module(module)

    thread = Thread(target=load)
    thread.start()
    try:
        yield
    finally:
        thread.join()


def sort_arguments(source: Any, config: Config | FilePath | None) -> tuple[Config, list[Path], Any]:
    """The settings, the data files and the frame among what the caller gave."""
    given = list(source) if isinstance(source, list | tuple) else [source]
    paths = [Path(one) for one in given if isinstance(one, str | PathLike)]
    files = [path for path in paths if path.suffix.lower() != ".toml"]
    configs = [one for one in (*given, config) if isinstance(one, Config)]
    configs += [load_config(path) for path in paths if path not in files]
    if isinstance(config, str | PathLike):
        configs.append(load_config(config))
    if len(configs) > 1:
        raise ConfigError("More than one config was given. An audit takes one.")
    frames = [one for one in given if not isinstance(one, str | PathLike | Config)]
    if frames and (files or len(frames) > 1 or not hasattr(type(frames[0]), "columns")):
        raise TypeError("source must be a path, a list of paths, a Config, or one data frame")
    return configs[0] if configs else Config(), files, frames[0] if frames else None


def settings_of(result: AuditResult) -> Config:
    return result._config


def words_for(result: AuditResult) -> Words:
    return terminal_words(settings_of(result), result.method)


def _left_out_csv(ledgers: Sequence[LedgerBuilder]) -> bytes:
    rows = (row for ledger in ledgers for row in ledger.lines().iter_rows())
    return csv_text(("file", "line", "reason", "detail"), rows).encode()
