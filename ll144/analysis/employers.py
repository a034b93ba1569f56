"""Computes each employer's own tables in a vendor's audit, and keeps clients out of the summary."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter

from ll144.analysis.measures import measure_results, sample, segment_findings
from ll144.config.method import Method
from ll144.config.model import OF_ONE_EMPLOYER, Config
from ll144.questions.employer_names import filter_names_clients
from ll144.results.account import CLIENT_FILTER, Account
from ll144.results.audit import SegmentFindings
from ll144.results.base import AuditWarning, audit_warning
from ll144.results.employers import EmployerResult
from ll144.results.impact import headline_results, lowest_firm_gap
from ll144.results.tally import EmployerCounts, Tally


def employer_results(
    employers: Sequence[EmployerCounts], pool: Tally, method: Method
) -> tuple[EmployerResult, ...]:
    """By name, with the applications that name no employer last."""
    ordered = sorted(employers, key=lambda one: (not one.name, one.name.casefold(), one.name))
    parts = [[part for part in one.tally.slices if part.measure.published] for one in ordered]
    measures = iter(measure_results([part for own in parts for part in own], pool, method))
    return tuple(
        EmployerResult(
            name=one.name,
            people=assessed.people,
            individuals=assessed.individuals,
            first_date=one.first_date,
            last_date=one.last_date,
            measures=tuple(islice(measures, len(own))),
            own_medians=one.own_medians,
        )
        for one, own in zip(ordered, parts, strict=True)
        for assessed in [sample(one.tally)]
    )


def employer_findings(
    employers: Sequence[EmployerResult], method: Method
) -> SegmentFindings | None:
    """Count the employers' significant results, and those expected by chance."""
    found = segment_findings([one for own in employers for one in own.measures], method)
    return found and found.model_copy(update={"segments": len(employers)})


def vendor_warnings(
    config: Config, account: Account, employers: Sequence[EmployerResult]
) -> Iterator[AuditWarning]:
    """Warn of what a vendor's audit leaves out, and of gaps in single employers' data."""
    if not config.audit.by_vendor:
        return
    if count := sum(bool(lowest_firm_gap(headline_results(one.measures))) for one in employers):
        yield audit_warning("employer_gaps", count=count)
    if any(attrgetter(key)(config) for key in OF_ONE_EMPLOYER):
        yield audit_warning("vendor_statements")
    for one in config.scope.filters:
        if filter_names_clients(config, account, one):
            yield audit_warning(CLIENT_FILTER, column=one.column)
    if unnamed := sum(one.people for one in employers if not one.name):
        yield audit_warning("no_employer", count=unnamed)
    stems = {file.stem for file in config.input.files if re.search(r"[\d_]", file.stem)}
    if as_files := [one.name for one in employers if one.name in stems]:
        yield audit_warning("named_for_file", count=len(as_files), name=as_files[0])
    if not employers and config.data.kind != "test":
        yield audit_warning("no_employers")
    elif len(employers) == 2:
        yield audit_warning("two_employers")
