"""Builds the appendix's checklist: each requirement of 6 RCNY, and whether the summary has it."""

from collections.abc import Iterator

from ll144 import law
from ll144.render.blocks import Block, Column, Heading, Paragraph, Span, Table, Text
from ll144.report.words import Words
from ll144.results.audit import Results

_DEMOGRAPHIC_COLUMNS = ("columns.sex", "columns.race")


def checklist(results: Results, words: Words) -> Iterator[Block]:
    def column(key: str, width: float) -> Column:
        return Column(words(f"appendix.checklist.{key}"), width)

    yield Heading(words("appendix.checklist.heading"), new_page=True)
    yield Paragraph(words("appendix.checklist.intro"))
    yield Table(
        (column("section", 1.3), column("requirement", 3.6), column("status", 2.4)),
        tuple(
            (section, words(f"appendix.checklist.items.{item}"), status)
            for section, item, status in _items(results, words)
        ),
    )


def _items(results: Results, words: Words) -> list[tuple[str, str, Text]]:
    """The citation, wording key and status of each requirement."""

    def status(*keys: str, applies: bool = True) -> Text:
        if lacking := [words(f"common.item.{key}") for key in keys if key in results.missing]:
            text = words("appendix.checklist.missing", items="; ".join(lacking))
            return (Span(text, tone="alert"),)
        if applies:
            return words("appendix.checklist.present")
        return (Span(words("appendix.checklist.not_applicable"), tone="muted"),)

    def tables(wanted: bool) -> Text:
        return status(*_DEMOGRAPHIC_COLUMNS) if wanted else status(applies=False)

    data, employer = results.data, words("appendix.checklist.employer")
    published = [result for result in results.measures if result.measure.published]
    kinds = {result.measure.kind for result in published}
    excluded = any(r.reading == "excluded" for m in published for t in m.tables for r in t.rows)
    auditor = [key for key in law.REQUIRED_ITEMS if key.startswith("auditor.")]
    test = ("data.why_not_historical", "data.how_generated")
    until = results.valid_until and words("appendix.checklist.use_until", date=results.valid_until)
    selection = tables(bool(kinds - {"scoring"})) if kinds else status("funnel.tool_decides")
    return [
        ("§ 5-300", "independence", status(*auditor)),
        ("§ 5-301(a)", "yearly", until or employer),
        ("§ 5-301(b)(1)–(3)", "selection", selection),
        ("§ 5-301(b)(4)", "classes", tables("class" in kinds)),
        ("§ 5-301(b)(5), (c)(5)", "unknown", status()),
        ("§ 5-301(c)(1)", "median", status(applies="scoring" in kinds)),
        ("§ 5-301(c)(2)–(4)", "scoring", tables("scoring" in kinds)),
        ("§ 5-301(d)", "exclusion", status(applies=excluded)),
        ("§ 5-302", "historical", status("data.kind")),
        ("§ 5-302(a)", "pooled", status("data.pooled_basis", applies=bool(data.pooled_basis))),
        ("§ 5-302(b)", "test", status(*test, applies=data.kind == "test")),
        ("§ 5-303(a)(1)", "date", status("audit.employer", "tool.name", "audit.date")),
        ("§ 5-303(a)(1)", "source", status("data.source", "data.explanation")),
        ("§ 5-303(a)(2)", "distribution", status("tool.distribution_date")),
        ("§ 5-303(a), (b)", "post", employer),
        ("§ 5-303(c)", "keep_posted", employer),
        ("§ 5-304", "notice", employer),
        ("FAQ III.3", "limited", status("data.why_limited", applies=bool(data.why_limited))),
        ("FAQ III.6", "demographics", status("data.demographics")),
    ]
