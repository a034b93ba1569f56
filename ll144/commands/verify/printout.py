"""Builds what `ll144 verify` prints: the outcome, then the findings by kind and by file."""

from collections.abc import Iterator, Sequence

from ll144.commands.verify.findings import VerifyFinding, outcome
from ll144.render.blocks import Block, Bullets, Heading, Paragraph, Text
from ll144.report.words import Words

_MAX_LISTED_PER_FILE = 12


def printed_findings(findings: Sequence[VerifyFinding], words: Words) -> Iterator[Block]:
    count = sum(one.kind == "differs" for one in findings)
    yield Paragraph(words.rich(f"verify.outcome.{outcome(findings)}", count=count))
    for kind in ("differs", "unchecked", "agrees", "note"):
        chosen = [one for one in findings if one.kind == kind]
        if chosen:
            yield Heading(words(f"verify.heading.{kind}"))
        for file in dict.fromkeys(one.file for one in chosen):
            items = list(_items([one for one in chosen if one.file == file], words))
            if file:
                yield Paragraph(words.rich("verify.line.file", file=file))
            yield Bullets(tuple(items))
    yield Heading(words("verify.heading.limit"))
    yield Paragraph(words("verify.outcome.limit"))


def _items(findings: Sequence[VerifyFinding], words: Words) -> Iterator[Text]:
    for one in findings[:_MAX_LISTED_PER_FILE]:
        yield words(f"verify.{one.kind}.{one.code}", **one.values)
    if len(findings) > _MAX_LISTED_PER_FILE:
        yield words("verify.line.more", count=len(findings) - _MAX_LISTED_PER_FILE)
