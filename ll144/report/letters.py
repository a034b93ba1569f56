"""Builds the confidential letter to each employer that contributed data to a vendor's audit.

A letter is given the public results and that employer's own, and so can reveal no other's.
"""

from collections.abc import Iterator, Sequence
from itertools import count

from ll144.render.blocks import Block, Document, Facts, Heading, Note, Paragraph, Text, Title
from ll144.report.appendix.employers import median_note
from ll144.report.cards import cards_note, overview
from ll144.report.findings import findings
from ll144.report.output_folder import file_stem
from ll144.report.page_frame import audit_document, text_or_placeholder, tool_name
from ll144.report.summary import revision
from ll144.report.summary.closing import signature
from ll144.report.summary.opening import how_to_read, measure_blocks
from ll144.report.summary.posting import what_to_add
from ll144.report.words import Words
from ll144.results.audit import PublicResult
from ll144.results.employers import EmployerResult
from ll144.results.impact import headline_results
from ll144.results.summary import summary_figures

LETTERS = "confidential/letters"


def letter_paths(employers: Sequence[EmployerResult]) -> dict[str, EmployerResult]:
    """Each named employer, by the path of its letter within the report's folder."""
    paths: dict[str, EmployerResult] = {}
    for employer in (one for one in employers if one.name):
        stem = f"letter-{file_stem(employer.name)}".rstrip("-")
        names = (f"{LETTERS}/{stem}{f'_{n}' * (n > 1)}.pdf" for n in count(1))
        paths[next(name for name in names if name not in paths)] = employer
    return paths


def letter(employer: EmployerResult, pool: PublicResult, words: Words) -> Document:
    title = words("vendor.letter.title", employer=employer.name)
    blocks = (
        Title(words("vendor.letter.kicker"), title, words("vendor.letter.subtitle")),
        *_contribution(employer, pool, words),
        *revision.notice(pool, words),
        *_results(employer, pool, words),
        Heading(words("vendor.letter.posting")),
        *what_to_add(words, test=pool.data.kind == "test"),
        *signature(pool, words),
        *_tables(employer, pool, words),
    )
    return audit_document(title, blocks, pool, words, confidential=True)


def _contribution(employer: EmployerResult, pool: PublicResult, words: Words) -> Iterator[Block]:
    day = pool.audit.date
    facts: dict[str, Text] = {
        "vendor.letter.tool": tool_name(pool, words),
        "summary.fact.date": text_or_placeholder(words.figures.day(day) if day else "", words),
        "summary.fact.auditor": text_or_placeholder(pool.auditor.name, words),
        "vendor.letter.period": _period(employer, pool, words),
        "summary.fact.people": words.figures.number(employer.people)
        if employer.individuals is None
        else words(
            "vendor.letter.people", people=employer.individuals, applications=employer.people
        ),
    }
    if pool.valid_until:
        facts["summary.fact.valid_until"] = words.figures.day(pool.valid_until)
    yield Facts(tuple((words(key), value) for key, value in facts.items()))
    kind = "test" if pool.data.kind == "test" else "historical" if pool.data.kind else "unstated"
    yield Paragraph(words.rich(f"vendor.letter.gave.{kind}", employer=employer.name))
    yield Note(words("vendor.letter.fingerprint", fingerprint=summary_figures(pool).fingerprint))


def _period(employer: EmployerResult, pool: PublicResult, words: Words) -> str:
    if employer.first_date and employer.last_date:
        return words.figures.days(employer.first_date, employer.last_date)
    first, last = pool.first_date or pool.scope.start, pool.last_date or pool.scope.end
    if first and last:
        return words("vendor.letter.within", period=words.figures.days(first, last))
    return words("vendor.letter.undated")


def _results(employer: EmployerResult, pool: PublicResult, words: Words) -> Iterator[Block]:
    own = headline_results(employer.measures)
    yield Heading(words("vendor.letter.found"))
    yield from findings(employer.measures, words)
    yield Paragraph(words("vendor.letter.differs"))
    pooled = {result.measure: result for result in pool.measures}
    for result in own:
        named = [(words("vendor.letter.yours"), result)]
        named += [(words("vendor.pool"), pooled[result.measure])]
        yield Heading(words.measure(result.measure), 2)
        yield overview(words("summary.fact.data"), named, words)
    yield cards_note([*own, *(pooled[result.measure] for result in own)], words)


def _tables(employer: EmployerResult, pool: PublicResult, words: Words) -> Iterator[Block]:
    yield from how_to_read(pool, words)
    if any(result.median for result in employer.measures):
        yield Paragraph(median_note(employer, words))
    for result in employer.measures:
        yield from measure_blocks(result, words)
