"""Adds the optional features to an audit's results and appendix. A new feature is added here.

A feature that needs counts of its own also takes them from the rows in `ll144.counting`.
"""

from ll144.analysis.record import audit_record
from ll144.config.model import Config
from ll144.counterfactual.evidence import counterfactual_evidence
from ll144.counterfactual.report import appendix as counterfactual
from ll144.counting import AuditInputs
from ll144.diagnostics.analysis import diagnose
from ll144.diagnostics.report import appendix as diagnostics
from ll144.report.appendix import (
    AppendixPart,
    checklist,
    inputs,
    labels,
    ledger,
    record,
    statistics,
)
from ll144.report.signature import load_signature
from ll144.results.audit import Results
from ll144.retrieval.evidence import retrieval_evidence
from ll144.retrieval.report import appendix as retrieval
from ll144.warranty.analysis.verdict import warranty_result
from ll144.warranty.report import appendix as warranty

APPENDIX = (
    AppendixPart(warranty.verdicts, warranty.section),
    AppendixPart(None, ledger.ledger_section),
    AppendixPart(None, labels.columns_and_labels),
    AppendixPart(diagnostics.verdicts, diagnostics.section),
    AppendixPart(counterfactual.verdicts, counterfactual.section),
    AppendixPart(retrieval.verdicts, retrieval.section),
    AppendixPart(record.verdicts, record.section),
    AppendixPart(None, statistics.full_statistics),
    AppendixPart(None, statistics.attributes),
    AppendixPart(None, statistics.segments),
    AppendixPart(None, inputs.inputs_and_settings),
    AppendixPart(None, checklist.checklist),
)
"""The parts of the confidential appendix, in their order."""


def add_features(config: Config, counts: AuditInputs, results: Results) -> Results:
    """`results` with the signature, each feature's result and the audit record."""
    results = results.model_copy(
        update={
            "signature_png": load_signature(config.auditor.signature),
            "diagnostics": diagnose(config, counts.tally, counts.diagnostics, results),
            "warranty": warranty_result(config, counts.warranty, results),
            "counterfactual": counterfactual_evidence(config, results),
            "retrieval": retrieval_evidence(config, results),
        }
    )
    audit = audit_record(config, counts.diagnostics.tool_files, results)
    return results.model_copy(update={"record": audit})
