"""Computes an audit's core `Results` from its counts: tables, warnings and missing items."""

from collections.abc import Sequence
from typing import TypeVar

from ll144 import __version__, law
from ll144.analysis.employers import (
    employer_findings,
    employer_results,
    vendor_warnings,
)
from ll144.analysis.gate import gate
from ll144.analysis.measures import measure_results, sample, segment_findings
from ll144.analysis.readiness import (
    departure_warnings,
    funnel_warnings,
    missing_items,
    require_complete,
    statement_warnings,
    table_warnings,
)
from ll144.config.fields import Section
from ll144.config.model import OF_ONE_EMPLOYER, Config
from ll144.questions.employer_names import segments_reveal_clients
from ll144.questions.legal import legal_questions
from ll144.questions.publishing import screen_values
from ll144.results.account import Account
from ll144.results.audit import Results
from ll144.results.base import AuditWarning, audit_warning
from ll144.results.questions import NAMES_CLIENT, Question
from ll144.results.tally import EmployerCounts, Tally
from ll144.results.withheld import withholds_segments

_Statements = TypeVar("_Statements", bound=Section)


def analyze(
    config: Config,
    tally: Tally,
    account: Account,
    warnings: Sequence[AuditWarning],
    questions: Sequence[Question] = (),
    each_employer: Sequence[EmployerCounts] = (),
    earlier: Results | None = None,
) -> Results:
    """The results that the law requires. `ll144.pipeline.features` adds the rest.

    Raises:
        ConfigError: if the report is to be final and lacks a required item or an answer.
    """
    method = config.method
    every = measure_results(tally.slices, tally, method)
    measures = tuple(result for result in every if not result.segment)
    segments = tuple(result for result in every if result.segment)
    withheld = config.report.publish_segments and segments_reveal_clients(
        config, account, each_employer
    )
    screened = screen_values(config, tally, account, warnings, each_employer)
    with_segments = config.report.publish_segments and not withholds_segments(screened.warnings)
    shown = every if with_segments and not withheld else measures
    employers = employer_results(each_employer, tally, method)
    published = [result for result in shown if result.measure.published]
    missing = missing_items(config, account, measures)
    questions = (*questions, *legal_questions(config, account, earlier), *screened.questions)
    if config.report.final:
        # Before version 2, a config could be made final with questions open.
        held = (q for q in questions if config.version >= 2 or q.kind == NAMES_CLIENT)
        require_complete(missing, [q for q in held if not q.answer])
    return Results(
        ll144_version=__version__,
        final=config.report.final,
        missing=missing,
        audit=_published(config, config.audit, "audit"),
        valid_until=law.last_valid_day(config.audit.date) if config.audit.date else None,
        tool=_published(config, config.tool, "tool"),
        auditor=config.auditor.model_copy(update={"signature": None, "signed_fingerprint": ""}),
        data=_published(config, config.data, "data"),
        scope=config.scope,
        method=method,
        sample=sample(tally),
        measures=measures,
        segments=segments,
        segment_findings=segment_findings(segments, method),
        published_segments=segment_findings([r for r in published if r.segment], method),
        publish_statistics=config.report.publish_statistics,
        account=account,
        questions=questions,
        employers=employers,
        employer_findings=employer_findings(employers, method),
        gate=gate(measures, method),
        notices=(
            *departure_warnings(questions),
            *vendor_warnings(config, account, employers),
            *[audit_warning("client_segments")] * withheld,
            *screened.warnings,
            *warnings,
            *statement_warnings(config, account),
            *funnel_warnings(measures),
            *table_warnings(published, method),
        ),
    )


def _published(config: Config, statements: _Statements, table: str) -> _Statements:
    """A table of statements, without those that a vendor's audit leaves to each employer."""
    keys = [key for key in type(statements).model_fields if f"{table}.{key}" in OF_ONE_EMPLOYER]
    blanks = {key: type(statements).model_fields[key].default for key in keys}
    return statements.model_copy(update=blanks) if config.audit.by_vendor else statements
