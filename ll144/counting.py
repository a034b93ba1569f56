"""Reads applicants' rows and counts them, for the required tables and for each feature."""

from collections.abc import Sequence
from dataclasses import dataclass

from ll144.config.model import Config
from ll144.diagnostics.counting import diagnostic_counts, diagnostic_fields
from ll144.diagnostics.counts import DiagnosticCounts
from ll144.intake.column_plan import ColumnPlan
from ll144.intake.counting import count_people
from ll144.intake.employer_counts import count_employers
from ll144.intake.ledger import LedgerBuilder
from ll144.intake.people import read_people
from ll144.intake.sources import Source
from ll144.intake.trace import RowTrace, trace_rows
from ll144.questions.publishing import screen_values
from ll144.results.account import Account
from ll144.results.base import AuditWarning
from ll144.results.questions import Question
from ll144.results.tally import EmployerCounts, Tally
from ll144.results.warranty import WarrantyCounts
from ll144.warranty.counting import warranty_counts


@dataclass(frozen=True)
class AuditInputs:
    """All that an audit is computed from: the counts, and the account of how they were read."""

    tally: Tally
    account: Account
    warnings: tuple[AuditWarning, ...]
    ledgers: tuple[LedgerBuilder, ...]
    warranty: WarrantyCounts | None
    diagnostics: DiagnosticCounts
    questions: tuple[Question, ...] = ()
    trace: RowTrace | None = None
    plan: ColumnPlan | None = None
    """None where no rows were read."""
    employers: tuple[EmployerCounts, ...] = ()
    """Only in a vendor's audit."""

    def approvals(self, config: Config) -> tuple[Question, ...]:
        """The questions on which of the data's values may be published under `config`."""
        return screen_values(
            config, self.tally, self.account, self.warnings, self.employers
        ).questions


def count_rows(config: Config, sources: Sequence[Source]) -> AuditInputs:
    """Count `sources`, in which a row is one person or a number of people."""
    people = read_people(config, sources, diagnostic_fields(config))
    tally = count_people(people, config.attributes)
    return AuditInputs(
        tally=tally,
        account=people.account,
        warnings=people.warnings,
        ledgers=people.ledgers,
        warranty=warranty_counts(config, sources, people),
        diagnostics=diagnostic_counts(config, people),
        questions=people.questions,
        trace=trace_rows(people, config) if config.report.trace else None,
        plan=people.plan,
        employers=tuple(count_employers(people, tally)) if config.audit.by_vendor else (),
    )
