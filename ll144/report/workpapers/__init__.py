"""Builds the auditor's Excel workbook: the tables as formulas, the ledger, labels and settings.

Start with `workpapers`.
"""

from datetime import date, datetime, time
from io import BytesIO

from xlsxwriter import Workbook

from ll144.render.characters import metadata_text
from ll144.render.theme import Theme
from ll144.report.page_frame import tool_name
from ll144.report.words import Words
from ll144.report.workpapers import records
from ll144.report.workpapers.sheets import WorkbookWriter
from ll144.report.workpapers.tables import impact_sheets
from ll144.results.audit import Results

__all__ = ["workpapers"]

# A workbook must have a date, and the clock's would change its bytes.
_UNDATED = date(2000, 1, 1)


def workpapers(results: Results, words: Words, theme: Theme) -> bytes:
    """The content of `workpapers.xlsx`. The same results always give the same bytes."""
    content = BytesIO()
    title = words("workpapers.title", tool=tool_name(results, words))
    with Workbook(content, {"in_memory": True}) as workbook:
        workbook.set_properties(
            {
                "title": metadata_text(title, 255),
                "author": metadata_text(results.auditor.name, 255),
                "created": datetime.combine(results.audit.date or _UNDATED, time(12)),
            }
        )
        writer = WorkbookWriter(workbook, theme.colors, words)
        records.about(writer, title, results)
        impact_sheets(writer, "tables", results.measures)
        impact_sheets(writer, "segments", results.segments)
        records.ledger(writer, results)
        records.labels(writer, results)
        records.settings(writer, results)
    return content.getvalue()
