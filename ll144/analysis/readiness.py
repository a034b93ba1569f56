"""Finds the required items that a final report still lacks, and the warnings for the auditor."""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter

from ll144 import law
from ll144.config.fields import exact
from ll144.config.method import Method
from ll144.config.model import Config, required_items
from ll144.errors import ConfigError, advice, config_name, counted
from ll144.results.account import Account
from ll144.results.base import AuditWarning, audit_warning
from ll144.results.impact import ImpactTable, MeasureResult, revealing_rows
from ll144.results.questions import DEPARTS, Question
from ll144.results.tally import Count

_SIZES = ("applicants", "people")
_PAGES = {
    "columns.sex": "the Columns page",
    "columns.race": "the Columns page",
    "funnel.tool_decides": "the “What the tool does” page",
    "auditor.signed_by": "the “Sign and issue” page",
    "auditor.signed_on": "the “Sign and issue” page",
}


def missing_items(
    config: Config, account: Account, measures: Sequence[MeasureResult]
) -> tuple[str, ...]:
    """The keys of the required items that apply to this audit and are not there."""
    # The data supplies these, whether or not the config names them.
    with_people = {
        table.table
        for result in measures
        for table in result.tables
        if table.no_ratio != "nobody_known"
    }
    supplied = {
        "columns.sex": "sex" in with_people,
        "columns.race": "race" in with_people,
        "funnel.tool_decides": any(result.measure.published for result in measures),
    }
    return tuple(
        key
        for key in required_items(config, len(account.employers))
        if not (supplied[key] if key in supplied else attrgetter(key)(config))
    )


def require_complete(missing: Sequence[str], still_open: Sequence[Question]) -> None:
    """Raise a `ConfigError` if a required item is missing or a question is open."""
    problems = []
    if missing:
        items = "\n".join(f"  {key:<28} {law.REQUIRED_ITEMS[key]}" for key in missing)
        problems.append(
            f"The report cannot be final: it lacks {counted(len(missing), 'required item')}."
            + advice(
                terminal=f"\n\n{items}\n\nGive each in {config_name()}, which ll144 init starts "
                "for you, or leave out --final for a draft.",
                app=f" {_where_to_give(missing)}",
            )
        )
    if still_open:
        problems.append(
            f"The report cannot be final with {counted(len(still_open), 'open question')}. "
            + advice(
                terminal=f"Answer each in {config_name()}, or leave out --final for a draft.",
                app="Answer each on the Questions page.",
            )
        )
    if problems:
        raise ConfigError("\n\n".join(problems), questions=still_open)


def _where_to_give(missing: Sequence[str]) -> str:
    """The app's pages that take the `missing` items."""
    pages = Counter(_PAGES.get(key, "the Statements page") for key in missing)
    return f"Give {', '.join(f'{count} on {page}' for page, count in pages.items())}."


def statement_warnings(config: Config, account: Account) -> Iterator[AuditWarning]:
    """Warn of undated rows, and of statements that conflict with each other or the data."""
    day, data = config.audit.date, config.data
    since = None if config.audit.by_vendor else config.tool.distribution_date
    if undated := sum(e.rows for e in account.ledger.left_out if e.reason == "no_date"):
        yield audit_warning("undated", count=undated)
    own_data = data.kind == "historical" or data.pooled_basis == "contributed"
    if day and since and own_data and since > day:
        yield audit_warning("history_before_use")
    if day and since and data.pooled_basis == "never_used" and since < day:
        yield audit_warning("used_before_audit")
    if day and account.last_date and account.last_date > day:
        yield audit_warning("data_after_audit")
    if own_data and not account.employers and since and (account.first_date or since) < since:
        yield audit_warning("data_before_use")


def departure_warnings(questions: Sequence[Question]) -> Iterator[AuditWarning]:
    """Keep in sight each legal defect that the auditor has chosen to go on with."""
    for question in questions:
        if question.answer and question.answer.key == DEPARTS:
            yield audit_warning(question.kind)


def funnel_warnings(measures: Sequence[MeasureResult]) -> Iterator[AuditWarning]:
    """Warn if the selection equals the funnel's end, which people decided and not the tool.

    A status of Hired is easily named as the selection by mistake.
    """
    chosen = {result.measure.kind: result.selected for result in measures}
    stages = [result.measure for result in measures if result.measure.kind == "stage"]
    same = chosen.get("selection") and chosen["selection"] == chosen.get("funnel")
    if same and not stages[-1].published:
        yield audit_warning("selection_is_hire")


def table_warnings(published: Sequence[MeasureResult], method: Method) -> Iterator[AuditWarning]:
    """Warn of ties at the median, extreme cutoffs, notable exclusions and revealing rows."""
    uneven = dict[str, None]()
    for result in published:
        if result.lopsided and result.median and not result.segment:
            yield audit_warning(
                "lopsided",
                measure=result.measure.key,
                count=result.median.tied,
                rate=result.rate or 0.0,
            )
        if result.measure.kind == "cutoff" and not result.segment and result.rate in (0, 1):
            yield audit_warning(
                "cutoff_outside", measure=result.measure.key, rate=result.rate or 0.0
            )
        for table in result.tables:
            if not result.segment:
                yield from _exclusion_warnings(result.measure.key, table, method)
                uneven |= dict.fromkeys(_with_uneven_repeats(table, method))
    yield from (audit_warning("uneven_repeats", category=one) for one in list(uneven)[:1])
    if revealing := revealing_rows(published, method.revealing_under):
        yield audit_warning("revealing", count=len(revealing), size=method.revealing_under)


def _with_uneven_repeats(table: ImpactTable, method: Method) -> list[str]:
    """The categories with evidence of a gap whose people applied twice as often as the table's."""
    applications, people = (sum(getattr(row, x) for row in table.rows) for x in _SIZES)
    return [
        row.category
        for row in (table.rows if method.design_effect else ())
        if row.evidence in ("some", "strong")
        if row.applicants * people >= 2 * applications * row.people
    ]


def _exclusion_warnings(measure: str, table: ImpactTable, method: Method) -> Iterator[AuditWarning]:
    rates = {r.category: Count(r.applicants, r.selected).rate for r in table.rows if r.applicants}
    excluded = [row.category for row in table.rows if row.reading == "excluded"]
    top = max((rate for category, rate in rates.items() if category not in excluded), default=0)
    for category in excluded:
        if rates[category] > top or rates[category] == top > 0:
            yield audit_warning("excluded_highest", measure=measure, category=category)
        elif rates[category] < exact(method.threshold) * top:
            ratio = float(rates[category] / top)
            yield audit_warning("excluded_below", measure=measure, category=category, ratio=ratio)
