"""Builds what `ll144 simulate` prints: the figures by group, and the next steps."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ll144.commands.simulate import explanation
from ll144.commands.simulate.files import CONFIG_FILE, POOL_FILE, Simulation
from ll144.errors import typed
from ll144.render.blocks import Block, Column, Heading, Note, Paragraph, Table
from ll144.report.words import Words


def printed_figures(simulated: Simulation, words: Words) -> Iterator[Block]:
    figures, rules = words.figures, simulated.rules
    for number, rule in enumerate(rules, 1):
        yield Paragraph(explanation.rule_text(number, rule, words))
    parts = [words("simulate.table.rule", number=n) for n in range(1, len(rules) + 1)]
    parts = [words("simulate.table.base"), *parts] if rules else []
    last = (words(f"simulate.table.{key}") for key in ("score", "shortlisted", "ratio"))
    headers = (words("simulate.table.applicants"), *parts, *last)
    for attribute, groups in groupby(simulated.figures, key=lambda group: group.attribute):
        rows = tuple(
            (
                group.group or words("simulate.table.blank"),
                figures.number(group.applicants),
                *map(figures.decimal, (group.base, *group.rules) if rules else ()),
                figures.decimal(group.score),
                figures.percent(group.rate),
                figures.ratio(group.impact_ratio),
            )
            for group in groups
        )
        yield Heading(attribute)
        yield Table((Column(""), *(Column(header, align="right") for header in headers)), rows)
    if rules:
        yield Note(words("simulate.table.note"))


def printed_notes(simulated: Simulation, out: Path, words: Words) -> Iterator[str]:
    yield from simulated.warnings
    yield words("simulate.wrote", count=len(simulated.pool), pool=str(out / POOL_FILE))
    config = out / CONFIG_FILE
    yield words("simulate.next", config=str(config), command=f"ll144 audit {typed(config)}")
