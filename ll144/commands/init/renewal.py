"""`ll144 init --renew`: carries last time's mappings and answers over to the next audit."""

import os
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

from ll144.commands.init.config_text import config_path, template
from ll144.commands.init.renewed_files import FileMatch, carried_files
from ll144.config.editing import Settings, put, remove, value_at, with_values
from ll144.config.intake import NONE
from ll144.config.loading import config_of_file, path_keys
from ll144.config.model import CONFIG_VERSION, DEFAULT_OUT, Config, published_prose
from ll144.config.outside_paths import LOOK, name_outside_paths
from ll144.config.toml import read_toml
from ll144.errors import ConfigError, InputError
from ll144.questions.renewal import periods_in
from ll144.report.issued import RESULTS, finals_in
from ll144.report.output_folder import is_taken
from ll144.results.audit import Results
from ll144.results.questions import NAMES_CLIENT, NOT_IN_POOL
from ll144.results.storage import read_results

EARLIER = "earlier-results"

# Each is a fact about one audit, or the auditor's word at one time.
_OF_ONE_AUDIT = {
    "audit": ("date",),
    "data": ("pulled_on",),
    "auditor": (
        *("involvement", "employment", "financial_interest", "commentary"),
        *("signed_by", "signed_on", "signature", "signed_fingerprint"),
    ),
    "scope": ("start", "end"),
    "input": ("swapped_dates", "multiply"),
    "diagnostics": ("earlier_results", "earlier_overlaps"),
    "warranty": ("start", "end", "found_on", "notified_on", "cured_on"),
    "notice": ("posted_on", "last_use", "closed_on", "out"),
    "report": ("final", "out"),
}
_LOOKED_FOR = ("sex", "race", "hispanic", "id", "date")
_IN_THE_TEMPLATE = ("repeats", "row_per_race")
_OUTCOMES = ("labels", "selection", "scores", "classes", "funnel")
_EVIDENCE_OF_ONE_AUDIT = ("revision", "counterfactual", "retrieval", "record")


@dataclass
class Renewal:
    """Next time's config, and what goes with it."""

    settings: Settings
    path: Path
    """Where the config is to be written."""
    copies: dict[Path, bytes] = field(default_factory=dict)
    """The earlier audits' results, by the path that the config names for each."""
    notes: list[str] = field(default_factory=list)
    """What the user has to check, in words that hold in the app too."""

    def text(self) -> str:
        """The commented config of `init`, with the settings in their places."""
        given, shared = self.settings, self.settings["input"]
        tables = {key: value for key, value in shared.items() if isinstance(value, dict)}
        plain = {key: shared[key] for key in shared if key not in (*tables, *_IN_THE_TEMPLATE)}
        parts = {
            "input": _lines(plain),
            "per_file": ["", *_lines({"input": tables} if tables else {})],
            "joins": ["", *_lines({key: given[key] for key in given if key == "joins"})],
            "columns": _lines({"columns": {"id": [], **given.get("columns", {})}})[1:],
            "outcomes": _lines({key: given[key] for key in _OUTCOMES if given.get(key)}),
        }
        blank = template(self.path, parts)
        return with_values(blank, _over(tomllib.loads(blank), given))

    def config(self) -> Config:
        return config_of_file(self.path, self.settings)


def _lines(settings: Settings) -> list[str]:
    return tomlkit.dumps(settings).split("\n")


def _over(blanks: Settings, settings: Settings) -> Settings:
    tables = {k: blanks[k] | v for k, v in settings.items() if isinstance(blanks.get(k), dict)}
    return blanks | settings | tables


def renew(old_path: Path, files: Sequence[Path], path: Path, sheets: Sequence[str] = ()) -> Renewal:
    """The config at `path` for `files`, which follows the audit at `old_path`. Writes nothing."""
    if old_path.suffix.lower() != ".toml":
        raise ConfigError(f"{old_path}: is not a config. Name last time's audit.toml.")
    settings = read_toml(old_path, path_keys(Config))
    old, renewal = config_of_file(old_path, settings), Renewal(settings, path)
    read = (*LOOK, "report.out", "diagnostics.earlier_results")
    name_outside_paths(old_path, old, read, writes=False)
    _forget_the_audit(renewal, old)
    for place in (key.split(".") for key in LOOK):
        if file := getattr(getattr(old, place[0]), place[1]):
            put(settings, place, config_path(file, path))
    renewal.notes += carried_files(settings, FileMatch.of(old, files, sheets), path)
    _forget_answers_about_the_data(settings, old)
    if not (last := _link_results(renewal, old)):
        _forget_dated_prose(renewal, old)
    _forget_absent_columns(settings, last)
    usual = path.parent / DEFAULT_OUT
    if is_taken(usual) or os.path.realpath(usual) == os.path.realpath(old.report.out):
        put(settings, ("report", "out"), f"{path.stem}-report")
    return renewal


def _forget_the_audit(renewal: Renewal, old: Config) -> None:
    settings = renewal.settings
    settings["version"] = CONFIG_VERSION
    for table, keys in _OF_ONE_AUDIT.items():
        for key in keys:
            if isinstance(settings.get(table), dict):
                settings[table].pop(key, None)
    for table in _EVIDENCE_OF_ONE_AUDIT:
        settings.pop(table, None)
    if old.record and old.record.large_federal_contractor:
        put(settings, ("record", "large_federal_contractor"), True)
    since = old.tool.distribution_date
    if since and old.audit.date and since > old.audit.date:
        # It was only planned.
        remove(settings, ("tool", "distribution_date"))
    if old.data.pooled_basis == "never_used":
        remove(settings, ("data", "pooled_basis"))
    lost = {
        "Set this audit's period, since the last one had one.": old.scope.dated,
        "Set the warranty's period again.": old.warranty and old.warranty.dated,
        "Last time's counterfactual tests and rankings are not carried over.": old.counterfactual
        or old.retrieval,
        "The confidential record starts empty, so give the tool's version again.": old.record,
    }
    renewal.notes += (note for note, applies in lost.items() if applies)


def _forget_answers_about_the_data(settings: Settings, old: Config) -> None:
    """An answer about a column stays. One about a file's rows or employers is asked again."""
    names = [file.name for file in (*old.input.files, *(join.file for join in old.joins))]
    for key in list(value_at(settings, ("answers",)) or {}):
        if key.startswith((NOT_IN_POOL, NAMES_CLIENT)) or any(name in key for name in names):
            remove(settings, ("answers", key))


def _forget_absent_columns(settings: Settings, last: Results | None) -> None:
    """A column that was absent may be there now. One that was set aside stays so."""
    for name, own in (value_at(settings, ("input", "per_file")) or {}).copy().items():
        for column in [column for column, its in own.get("columns", {}).items() if its == NONE]:
            remove(settings, ("input", "per_file", name, "columns", column))
    seen = {one.role for one in last.profile} if last and last.profile else set(_LOOKED_FOR)
    for role in set(_LOOKED_FOR) - seen:
        if value_at(settings, ("columns", role)) in (NONE, [NONE]):
            remove(settings, ("columns", role))


def _link_results(renewal: Renewal, old: Config) -> Results | None:
    """Name copies of all earlier results. Returns last time's own, if they are found."""
    folders = (*(one.folder for one in finals_in(old.report.out)), old.report.out)
    found = (one for folder in folders for one in _readable(folder / RESULTS))
    # Another year's report may be kept in the same folder.
    last = next((one for one in found if one[1].audit.date in (old.audit.date, None)), None)
    linked = [one for path in old.diagnostics.earlier_files for one in _readable(path)]
    if len(linked) < len(old.diagnostics.earlier_files):
        renewal.notes.append(
            "Some results from before the last audit are gone, and are not linked."
        )
    if not last:
        renewal.notes.append(
            f"{old.report.out} has no results of the last audit, so the two are not compared."
        )
    elif not last[1].final:
        renewal.notes.append("The last audit was never issued, so its draft is linked.")
    for content, results in (*linked, *filter(None, [last])):
        renewal.copies[_place_for(content, results, renewal)] = content
    names = [config_path(copy, renewal.path) for copy in renewal.copies]
    put(renewal.settings, ("diagnostics", "earlier_results"), names or None)
    return last[1] if last else None


def _readable(path: Path) -> Iterator[tuple[bytes, Results]]:
    with suppress(InputError, OSError):
        yield path.read_bytes(), read_results(path, Results)


def _place_for(content: bytes, results: Results, renewal: Renewal) -> Path:
    stem, number = str(results.audit.date or "undated"), 1
    while True:
        path = renewal.path.parent / EARLIER / f"{stem}{f'_{number}' * (number > 1)}.json"
        held = renewal.copies.get(path) or (path.read_bytes() if path.is_file() else content)
        if held == content:
            return path
        number += 1


def _forget_dated_prose(renewal: Renewal, old: Config) -> None:
    """With no earlier results to hold them against, nothing would question these later."""
    for key, text in published_prose(old).items():
        place: Any = key.split(".")
        if key != "tool.name" and any(periods_in(text)) and value_at(renewal.settings, place):
            remove(renewal.settings, place)
            renewal.notes.append(f"This statement named a year, and is not carried over: {text}")
