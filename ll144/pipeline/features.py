"""Adds the results of the warranty, diagnostics, counterfactual tests and rankings to an audit.

A new feature is added here and in `appendix_sections`. If it needs counts of its own, it takes
them from the rows in `ll144.counting`.
"""

from ll144.analysis.record import audit_record
from ll144.config.model import Config
from ll144.counterfactual.evidence import counterfactual_evidence
from ll144.counting import AuditInputs
from ll144.diagnostics.analysis import diagnose
from ll144.results.audit import Results
from ll144.results.warranty import WarrantyResult
from ll144.retrieval.evidence import retrieval_evidence


def add_features(config: Config, inputs: AuditInputs, results: Results) -> Results:
    """`results` with each feature's result and the audit record."""
    results = results.model_copy(
        update={
            "diagnostics": diagnose(config, inputs.tally, inputs.diagnostics, results),
            "warranty": _warranty(config, inputs),
            "counterfactual": counterfactual_evidence(config, results),
            "retrieval": retrieval_evidence(config, results),
        }
    )
    audit = audit_record(config, inputs.diagnostics.tool_files, results)
    return results.model_copy(update={"record": audit})


def _warranty(config: Config, inputs: AuditInputs) -> WarrantyResult | None:
    if config.warranty is None or inputs.warranty is None:
        return None
    # Its reader of clauses is slow to load, and most audits have no warranty.
    from ll144.warranty.analysis.verdict import counted_verdict

    return counted_verdict(config, config.warranty, inputs.warranty)
