"""Reports the diagnostics on the embeddings: anisotropy, associations and twin drift."""

from collections.abc import Iterator

from ll144.config.retrieval import Thresholds
from ll144.render.blocks import Block, Cell, Column, Heading, Note, Paragraph, Table
from ll144.report.words import Words
from ll144.results.retrieval import Geometry
from ll144.retrieval.report.cells import column, flagged


def geometry(shape: Geometry, limits: Thresholds, words: Words) -> Iterator[Block]:
    for part in (_anisotropy, _associations, _drift):
        yield from part(shape, limits, words)


def _anisotropy(shape: Geometry, limits: Thresholds, words: Words) -> Iterator[Block]:
    figures = words.figures
    yield Heading(words("retrieval.anisotropy.heading"), 2)
    if not (found := shape.anisotropy):
        yield Paragraph(words("retrieval.anisotropy.absent"))
        return
    yield Paragraph(
        words.rich(
            "retrieval.anisotropy.over" if found.flag else "retrieval.anisotropy.under",
            dimensions=shape.dimensions,
            share=figures.percent(found.variance),
            limit=figures.share(limits.anisotropy),
        )
    )
    keys = ("variance", "sex", "race", "length")
    yield Table(
        (
            column("retrieval.anisotropy.component", 50, words, figures=False),
            *(column(f"retrieval.anisotropy.{key}", 120, words) for key in keys),
        ),
        tuple(
            (
                figures.number(number),
                figures.percent(one.variance),
                *map(figures.decimal, (one.sex, one.race, one.length)),
            )
            for number, one in enumerate(found.components, 1)
        ),
    )
    yield Note(words("retrieval.anisotropy.note"))


def _associations(shape: Geometry, limits: Thresholds, words: Words) -> Iterator[Block]:
    if not (tests := shape.associations):
        yield Note(words("retrieval.association.absent"))
        return
    figures = words.figures
    rows: dict[str, list[Cell]] = {}
    for one in tests:
        rows.setdefault(one.test, [words(f"retrieval.association.tests.{one.test}")]).extend(
            [
                figures.decimal(one.effect_size),
                flagged(figures.p_value(one.p, limits.p_value), one.flag, words),
            ]
        )
    count = sum(one.flag for one in tests)
    yield Heading(words("retrieval.association.heading"), 2)
    yield Paragraph(words.rich("retrieval.association.lead", count=count, tests=len(tests)))
    yield Table(
        (
            column("retrieval.association.test", 260, words, figures=False),
            *(column(f"retrieval.association.{k}", 68, words) for k in ("weat", "p", "seat", "p")),
        ),
        tuple(map(tuple, rows.values())),
    )
    yield Note(words("retrieval.association.note", p_value=figures.setting(limits.p_value)))


def _drift(shape: Geometry, limits: Thresholds, words: Words) -> Iterator[Block]:
    if not shape.drift:
        yield Note(words("retrieval.drift.absent"))
        return
    figures, (overall, *contrasts) = words.figures, shape.drift
    limit = figures.setting(limits.drift)

    def shown(drift: float) -> str:
        return figures.decimal(drift, 3, (0, limits.drift))

    keys = ("resumes", "pairs", "mean", "largest")
    columns = (
        column("retrieval.drift.contrast", 240, words, figures=False),
        *(column(f"retrieval.drift.{key}", 58, words) for key in keys),
        Column(words("retrieval.drift.over", limit=limit), 58, "right"),
    )
    rows = tuple(
        (
            one.contrast or words("retrieval.drift.all"),
            figures.number(one.resumes),
            figures.number(one.pairs),
            flagged(shown(one.mean), one.flag, words),
            shown(one.largest),
            figures.number(one.pairs_over),
        )
        for one in (*contrasts, overall)
    )
    yield Heading(words("retrieval.drift.heading"), 2)
    yield Paragraph(words.rich("retrieval.drift.lead", drift=shown(overall.mean)))
    yield Table(columns, rows, total=bool(contrasts))
    yield Note(words("retrieval.drift.note", limit=limit))
