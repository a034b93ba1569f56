"""Builds the public summary, from a `PublicResult` alone. Start with `_SECTIONS`."""

import json
from dataclasses import replace

from ll144.render.blocks import Document
from ll144.report.page_frame import audit_document, tool_name
from ll144.report.summary import closing, data, fingerprint, opening, posting, revision
from ll144.report.words import Words
from ll144.results.audit import PublicResult

_SECTIONS = (
    opening.head,
    revision.notice,
    opening.what_was_found,
    opening.how_to_read,
    opening.commentary,
    opening.tables,
    data.data_section,
    posting.section,
    closing.method,
    closing.limits,
    fingerprint.section,
    closing.auditor,
)


def summary(result: PublicResult, words: Words) -> Document:
    """The summary as a document, with its figures embedded as JSON for `ll144 verify`."""
    title = words("summary.title", tool=tool_name(result, words))
    blocks = (block for section in _SECTIONS for block in section(result, words))
    document = audit_document(title, blocks, result, words, confidential=False)
    embedded = fingerprint.record(result, document.blocks, words).model_dump(mode="json")
    names = (
        *(result.audit.employer, result.tool.name, result.tool.vendor),
        *(result.auditor.name, result.auditor.signed_by, title),
    )
    # In ASCII, since XML cannot hold every character that a name may have.
    return replace(document, figures=json.dumps(embedded, separators=(",", ":")), names=names)
