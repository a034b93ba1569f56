"""Builds the appendix's section that shows each employer beside the pool."""

from collections.abc import Iterator

from ll144.render.blocks import Block, Heading, Note, Paragraph, Text
from ll144.report.cards import cards_note, overview
from ll144.report.words import Words, joined
from ll144.results.audit import Results
from ll144.results.employers import EmployerResult
from ll144.results.impact import MeasureResult, headline_results, lowest_firm_gap


def _name(employer: EmployerResult, words: Words) -> str:
    return employer.name or words("vendor.appendix.unnamed")


def verdicts(results: Results, words: Words) -> Iterator[tuple[str, Text]]:
    if results.employers:
        yield words("vendor.appendix.label"), lead(results, words)


def lead(results: Results, words: Words) -> Text:
    """How many employers have a firm gap of their own, and the lowest such ratio."""
    each = ((lowest_firm_gap(headline_results(one.measures)), one) for one in results.employers)
    firm = [(*lowest, employer) for lowest, employer in each if lowest]
    found = results.employer_findings
    if not (firm and found):
        return words.rich("vendor.appendix.none", count=len(results.employers))
    gap, result, employer = min(firm, key=lambda one: one[0].ratio)
    return joined(
        [
            words.rich(
                "vendor.appendix.some",
                count=len(firm),
                employers=len(results.employers),
            ),
            words(
                "vendor.appendix.lowest",
                employer=_name(employer, words),
                ratio=words.figures.ratio(gap.ratio),
                who=words.group(gap.category),
                against=words.group(gap.against),
                measure=words.measure(result.measure),
            ),
            words(
                "vendor.appendix.chance",
                comparisons=found.comparisons,
                by_chance=words.figures.decimal(found.by_chance, 1, [0]),
            ),
        ]
    )


def section(results: Results, words: Words) -> Iterator[Block]:
    if results.employers:
        yield Heading(words("vendor.appendix.heading"))
        yield Paragraph(joined([lead(results, words), words("vendor.appendix.intro")]))
        yield from beside_the_pool(results, words)


def beside_the_pool(results: Results, words: Words) -> Iterator[Block]:
    """For each published measure, a row for the pool and one for each employer."""
    for pool in (one for one in headline_results(results.measures) if one.measure.published):
        named: list[tuple[str, MeasureResult]] = [(words("vendor.pool"), pool)]
        named += (
            (_name(employer, words), own)
            for employer in results.employers
            for own in employer.measures
            if own.measure == pool.measure
        )
        yield Heading(words.measure(pool.measure), 2)
        yield overview(words("appendix.ledger.employer"), named, words)
        yield cards_note((result for _, result in named), words)
        if pool.median:
            yield Note(median_note(results.employers[0], words))


def median_note(employer: EmployerResult, words: Words) -> str:
    return words(f"vendor.median.{'own' if employer.own_medians else 'pool'}")
