"""Reads data as an earlier release did, where this one would read it otherwise or stop to ask."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ll144 import __version__
from ll144.commands.verify.findings import VerifyFinding, finding
from ll144.config.intake import NONE
from ll144.config.model import Config
from ll144.counterfactual.evidence import evidence_of, read_analysis
from ll144.errors import counted, listed
from ll144.pipeline.arguments import Arguments, split_arguments
from ll144.pipeline.audit import AuditResult, config_of
from ll144.results.account import Account, ColumnUse
from ll144.results.audit import Results
from ll144.results.base import EARLIER_METHOD

Options = dict[str, Any]

EARLIER_ANSWERS = {
    "whose_decision": "the_tools",
    "inferred": "reported",
    "yes_is_bad": "good",
    "stage_yes_is_bad": "good",
    "pass": "selected",
    "opposite_columns": "same",
    "file_scales": "one_scale",
    "placeholder_id": "real",
    "shared_id": "real",
    "shortened_ids": "whole",
    "shortened_keys": "whole",
    "id_spellings": "different",
    "swapped_dates": "as_written",
    "two_tables": "different",
    "total_row": "group",
    "publish_values": "publish",
}
"""For each kind of question that blocks or withholds, what 0.1.0 chose unasked."""

_DEMOGRAPHIC_ROLES = ("sex", "race", "hispanic")
_SHEET_ALONE = "sheet_alone"
"""An option that no flag has, since a sheet that a flag names is followed onto the next too."""
METHOD = "method"
"""An option that no flag has: settings of `[method]`, in place of the config's."""
_SETTINGS = ("audit", "tool", "auditor", "data", "scope", "method", "final")


def is_earlier(stored: Results) -> bool:
    """Whether an earlier release made `stored`."""
    then, now = (
        list(map(int, re.findall(r"\d+", one))) for one in (stored.ll144_version, __version__)
    )
    return then < now or stored.version < Results.model_fields["version"].default


def without_withdrawn(stored: Results) -> Results:
    """An earlier release's results, less the date to keep records until, which is given no more."""
    record = stored.record and stored.record.model_copy(update={"keep_until": None})
    return stored.model_copy(update={"record": record}) if is_earlier(stored) else stored


def _uses(account: Account, role: str) -> list[ColumnUse]:
    return [use for use in account.columns if use.role == role]


def method_of(stored: Results, config: Config) -> Options:
    """The option that computes as the release of `stored` did, unless the config says otherwise."""
    if not is_earlier(stored):
        return Options()
    unset = (name for name in EARLIER_METHOD if name not in config.method.model_fields_set)
    return {METHOD: {name: getattr(stored.method, name) for name in unset}}


def with_stored_small_samples(stored: Results, fresh: Results) -> Results:
    """`fresh`, with the figures on small samples of `stored` if no setting can give them again."""
    if not (stored.diagnostics and fresh.diagnostics and has_ungraded_small_samples(stored)):
        return fresh
    update = {"small_samples": stored.diagnostics.small_samples}
    return fresh.model_copy(update={"diagnostics": fresh.diagnostics.model_copy(update=update)})


def has_regraded_twins(stored: Results, fresh: Results) -> bool:
    """Whether this release gives other verdicts for the twins of an earlier one's report."""
    analyses = fresh.counterfactual.analyses if fresh.counterfactual else ()
    return is_earlier(stored) and any(one.regraded for one in analyses)


def with_stored_verdicts(stored: Results, fresh: AuditResult) -> AuditResult:
    """`fresh`, with the twins' verdicts as their files hold them, as earlier releases took them."""
    if not has_regraded_twins(stored, fresh) or not (named := config_of(fresh).counterfactual):
        return fresh
    evidence = evidence_of(list(map(read_analysis, named.results)), fresh)
    return fresh.model_copy(update={"counterfactual": evidence})


def has_ungraded_small_samples(stored: Results) -> bool:
    """Whether its figures on small samples are from before the grades of evidence."""
    parts = stored.diagnostics.small_samples if stored.diagnostics else ()
    rows = [row for part in parts for row in part.rows]
    return is_earlier(stored) and bool(rows) and not any(row.strong for row in rows)


def arguments(sources: Sequence[Path], options: Options) -> Arguments:
    """`split_arguments`, for the options that this module gives."""
    flags = dict(options)
    sheet, method = flags.pop(_SHEET_ALONE, None), flags.pop(METHOD, None)
    given = split_arguments(sources, **(flags | {"sheet": None} if sheet else flags))
    # Figures that differ from the signed ones are to be listed, not refused.
    changed: dict[str, object] = {
        "auditor": given.config.auditor.model_copy(update={"signed_fingerprint": ""})
    }
    if revision := given.config.revision:
        changed["revision"] = revision.model_copy(update={"folder": None})
    if sheet:
        changed["input"] = given.config.input.model_copy(update={"sheet": None, "sheets": (sheet,)})
    if method:
        changed["method"] = given.config.method.model_copy(update=method)
    return given._replace(config=given.config.model_copy(update=changed))


def _first_sheet(fresh: Results) -> Options:
    """The option that reads only the first sheet, where the table was followed onto others."""
    first, *others = fresh.account.inputs
    sheet = re.search(r', sheet "(.*)"$', first.name)
    continued = others and all(one.sha256 == first.sha256 for one in others)
    return {_SHEET_ALONE: sheet[1]} if sheet and continued else Options()


def stored_columns(stored: Results, fresh: Results) -> Options:
    """The options that put back the sheet and columns of `stored`, where this release found others.

    A column that the user named is left alone, so that a changed config is still a difference.
    """
    options = _first_sheet(fresh) if len(stored.account.inputs) == 1 else Options()
    for role in (*_DEMOGRAPHIC_ROLES, "id"):
        then, now = _uses(stored.account, role), _uses(fresh.account, role)
        if then != now and all(use.found for use in (*then, *now)):
            names = [use.column for use in then] or [NONE]
            if len(names) == 1 or role in ("race", "id"):
                options[role] = names[0] if len(names) == 1 else names
    return options


def narrower_columns(fresh: Results) -> Iterator[Options]:
    """For a summary, which names no column: the options without those that only now are found."""
    hispanic, race = (_uses(fresh.account, role) for role in ("hispanic", "race"))
    ways = [Options(hispanic=NONE)] if hispanic and hispanic[0].found else []
    if len(race) > 1 and race[0].found:
        ways += [way | {"race": race[0].column} for way in (Options(), *ways)]
    if sheet := _first_sheet(fresh):
        ways += [way | sheet for way in (Options(), *ways)]
    yield from ways


def as_found(fresh: AuditResult, options: Options) -> AuditResult:
    """`fresh`, without the trace that `options` named columns which the earlier run had found."""
    columns = tuple(
        use.model_copy(update={"found": True}) if use.role in options else use
        for use in fresh.account.columns
    )
    account = fresh.account.model_copy(update={"columns": columns})
    return fresh.model_copy(update={"account": account})


def doubts(fresh: Results, options: Options, file: str = "") -> Iterator[VerifyFinding]:
    """Notes on what this release doubts in a reading that `options` helped to reproduce."""
    for question in fresh.open_questions:
        yield finding("note.doubtful", file, question=question.text)
    asked = {question.column for question in fresh.questions}
    left_out = [
        one.column
        for one in fresh.profile
        if one.role in _DEMOGRAPHIC_ROLES and one.role in options
        if not one.used and one.column not in asked
    ]
    if left_out:
        yield finding("note.unread_columns", file, columns=listed(left_out))


def how_read_otherwise(stored: Results, fresh: Results) -> str:
    """What this release reads otherwise, given the same files. "" if the cause lies elsewhere."""
    then, now = stored.account, fresh.account

    def given(account: Account) -> tuple[object, ...]:
        return (
            sorted(file.sha256 for file in account.inputs),
            account.repeats,
            [use for use in account.columns if not use.found],
        )

    meanings = {(x.role, x.label): x.meaning for x in then.labels}
    remapped = any(
        x.given and meanings.get((x.role, x.label), x.meaning) != x.meaning for x in now.labels
    )
    if remapped or given(then) != given(now):
        return ""
    if any(getattr(stored, name) != getattr(fresh, name) for name in _SETTINGS):
        return ""
    if columns := set(then.columns) ^ set(now.columns):
        return f"It uses other columns: {listed(sorted({use.column for use in columns}))}."
    if then.ledger != now.ledger:
        return (
            f"It uses {now.ledger.rows_used:,} of {now.ledger.rows_read:,} rows, where the report "
            f"used {then.ledger.rows_used:,} of {then.ledger.rows_read:,}."
        )
    if labels := set(then.labels) ^ set(now.labels):
        return f"It reads these values otherwise: {listed(sorted({x.label for x in labels}))}."
    medians = {one.measure: one.median for one in stored.measures}
    if any(medians.get(x.measure, x.median) != x.median for x in fresh.measures) and any(
        "workbook" in file.description for file in then.inputs
    ):
        # The account lists no scores, and earlier releases misread some kinds of cell.
        return "It reads other numbers from the workbook's cells."
    if stored.measures == fresh.measures and stored.notices != fresh.notices:
        return "Its tables are the same, but it gives other warnings."
    return ""


def newly_set_aside(fresh: Results, people: int | None) -> str:
    """The rows of sums that could explain why a summary has more `people` than `fresh`, or ""."""
    ledger = fresh.account.ledger
    rows = sum(entry.rows for entry in ledger.left_out if entry.reason in ("totals", "footer"))
    extra = (people or 0) - fresh.sample.people
    # In a table of counts, one row is any number of people.
    if rows and extra > 0 and (extra <= rows or _uses(fresh.account, "count")):
        return f"It leaves out {counted(rows, 'row')} of sums or notes."
    return ""
