"""Builds the summary's source and explanation of the data: 6 RCNY §§ 5-302 and 5-303(a)."""

from collections.abc import Iterator

from ll144.questions.private_values import printable_header
from ll144.render.blocks import Block, Callout, Facts, Heading, Text
from ll144.report.page_frame import text_or_placeholder
from ll144.report.words import Words
from ll144.results.audit import PublicResult, Sample
from ll144.results.questions import NOT_IN_POOL


def data_section(result: PublicResult, words: Words) -> Iterator[Block]:
    data = result.data

    def stated(key: str, text: str) -> Text:
        """What the user wrote, or a placeholder if it is required and missing."""
        return text_or_placeholder(text, words) if f"data.{key}" in result.missing else text

    def chosen(key: str, choice: str | None) -> Text:
        return stated(key, words(f"summary.data.{choice}") if choice else "")

    outsider = any(question.kind == NOT_IN_POOL for question in result.open_questions)
    left_out = "; ".join(
        words("summary.data.left_out_item", reason=words(f"common.left_out.{reason}"), count=rows)
        for reason, rows in result.left_out.items()
    )
    facts = {
        "kind": chosen("kind", data.kind),
        "basis": chosen("pooled_basis", NOT_IN_POOL if outsider else data.pooled_basis),
        "employers": _employers(result, words),
        "why_not_historical": stated("why_not_historical", data.why_not_historical),
        "how_generated": stated("how_generated", data.how_generated),
        "vendor": result.tool.vendor,
        "source": stated("source", data.source),
        "explanation": stated("explanation", data.explanation),
        "demographics": stated("demographics", data.demographics),
        "pulled_on": words.figures.day(data.pulled_on) if data.pulled_on else "",
        "coverage": " ".join(coverage(result, words)),
        "why_limited": stated("why_limited", data.why_limited),
        "left_out": left_out and words("common.sentence", text=left_out[0].upper() + left_out[1:]),
        "gaps": " ".join(_gaps(result, words)),
        "unknown": _unknown(result.sample, words),
    }
    yield Heading(words("summary.data.heading"))
    if data.synthetic:
        key = "synthetic_test" if data.kind == "test" else "synthetic"
        yield Callout("", (words(f"summary.data.{key}"),))
    yield Facts(tuple((words(f"summary.data.{k}"), text) for k, text in facts.items() if text), 1)


def _employers(result: PublicResult, words: Words) -> str:
    if not result.employer_counts:
        return words("vendor.summary.employers", count=result.employers) * bool(result.employers)
    key = "employer_counts" if result.sample.individuals is None else "employer_applications"
    counts = words.series(map(words.figures.number, result.employer_counts))
    return words(f"summary.data.{key}", count=result.employers, counts=counts)


def _unknown(sample: Sample, words: Words) -> str:
    share = words.figures.percent(sample.unknown_share)
    if sample.individuals is None:
        return words(
            "summary.data.unknown_count", count=sample.unknown, people=sample.people, share=share
        )
    return words(
        "summary.data.unknown_individuals",
        count=sample.unknown_individuals or 0,
        people=sample.individuals,
        unknown=sample.unknown,
        applications=sample.people,
        share=share,
    )


def _gaps(result: PublicResult, words: Words) -> Iterator[str]:
    """Sentences on the people who were left out of one measure only."""
    measures = {one.measure.key: one.measure for one in result.measures}
    for gap in result.gaps:
        reason = words(f"common.left_out.{gap.reason}")
        measure = words.measure(measures[gap.measure])
        yield words("summary.data.gap", measure=measure, reason=reason, count=gap.people)


def coverage(result: PublicResult, words: Words) -> Iterator[str]:
    """Sentences on which rows the audit covers: dates, filters, sampling and repeat applicants."""
    scope = result.scope
    if scope.dated:
        key = "window" + ("_to" if not scope.start else "_from" if not scope.end else "")
        yield words(f"summary.data.{key}", start=scope.start or "", end=scope.end or "")
    first, last = result.first_date, result.last_date
    if first and last and (first, last) != (scope.start, scope.end):
        yield words("summary.data.observed", start=first, end=last)
    for column in map(printable_header, result.personal_filters):
        yield words("summary.data.personal_filter", column=words("common.quoted", text=column))
    for one in scope.filters:
        values = ", ".join(words("common.quoted", text=value) for value in one.keep or one.drop)
        column = words("common.quoted", text=printable_header(one.column))
        key = ("keep" if one.keep else "drop") + "_part" * (one.match == "part")
        yield words(f"summary.data.{key}", column=column, values=values)
    if scope.every_nth > 1:
        yield words("summary.data.every_nth", step=scope.every_nth)
    if result.repeats:
        yield words(f"summary.data.repeats.{result.repeats}")
