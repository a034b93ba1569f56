"""`ll144 power`: computes how many applicants it takes to detect a gap, before any data exists."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from ll144.config.fields import exact
from ll144.config.method import Method
from ll144.errors import ConfigError
from ll144.render.blocks import Block, Column, Heading, Note, Paragraph, Table
from ll144.report.words import Words, load_words
from ll144.stats.power import detectable_ratio, power, size_needed

_OTHER_RATIOS = (0.9, 0.8, 0.7, 0.6, 0.5)
# With fewer people expected in a cell, the normal approximation is rough.
_MIN_EXPECTED = 5


@dataclass(frozen=True)
class PowerRequest:
    """The assumptions of a power calculation. Each field is the flag of that name."""

    rate: float
    """The selection rate of the reference category."""
    share: float
    reference_share: float | None
    """None if everyone else is in the reference."""
    ratio: float
    alpha: float
    power: float

    @property
    def shares(self) -> tuple[Fraction, Fraction]:
        share = exact(self.share)
        return share, 1 - share if self.reference_share is None else exact(self.reference_share)


@dataclass(frozen=True)
class SampleSize:
    """The people needed to detect `ratio`: in the category (`size`), the reference, and in all."""

    ratio: float
    size: int
    reference: int
    applicants: int


@dataclass(frozen=True)
class Detectability:
    """What a given number of applicants can show."""

    applicants: int
    size: int
    reference: int
    power: float
    detectable_ratio: float | None
    one_decision: float
    """How far one changed decision in the category moves its ratio."""


def sample_size(request: PowerRequest, ratio: float) -> SampleSize:
    share, other = request.shares
    size = size_needed(request.rate, ratio, float(other / share), request.alpha, request.power)
    reference = math.ceil(size * other / share)
    return SampleSize(ratio, size, reference, math.ceil(max(size / share, reference / other)))


def detectability(request: PowerRequest, applicants: int) -> Detectability:
    size, reference = (math.floor(applicants * share) for share in request.shares)
    if not size or not reference:
        raise ConfigError(
            f"--applicants {applicants:,} leaves nobody in one of the two categories. "
            "Give more applicants, or a larger share."
        )
    rate, alpha = request.rate, request.alpha
    return Detectability(
        applicants,
        size,
        reference,
        power(rate, request.ratio, size, reference, alpha),
        detectable_ratio(rate, size, reference, alpha, request.power),
        1 / (size * rate),
    )


def answer(request: PowerRequest, applicants: int | None) -> list[Block]:
    """The blocks to print: the sample sizes needed, and what `applicants` people could show.

    Raises:
        ConfigError: if the figures contradict each other.
    """
    if sum(request.shares) > 1:
        raise ConfigError(
            f"--share {request.share} and --reference-share {request.reference_share} add up "
            "to more than all the applicants. Lower one of them."
        )
    if request.power <= request.alpha:
        raise ConfigError(
            f"--power {request.power} is no more than --alpha {request.alpha}, which needs no "
            "data at all. Check that the two are not swapped."
        )
    have = None if applicants is None else detectability(request, applicants)
    return list(_blocks(request, have, load_words(Method(alpha=request.alpha))))


def _blocks(request: PowerRequest, have: Detectability | None, words: Words) -> Iterator[Block]:
    figures, need = words.figures, sample_size(request, request.ratio)
    given = {
        "ratio": figures.setting(request.ratio),
        "rate": figures.share(request.rate),
        "power": figures.share(request.power),
    }
    sizes = {"size": need.size, "reference": need.reference, "applicants": need.applicants}
    yield Paragraph(words.rich("power.needed", **given, **sizes))
    if have:
        yield Heading(words("power.with", applicants=have.applicants))
        detectable = figures.ratio(have.detectable_ratio)
        sentences = [
            "enough" if have.power >= request.power else "too_few",
            "no_gap" if have.detectable_ratio is None else "detectable",
            "one_decision" if have.one_decision < 1 else "one_decides",
        ]
        for key in sentences:
            yield Paragraph(
                words.rich(
                    f"power.{key}",
                    **given,
                    size=have.size,
                    reference=have.reference,
                    chance=figures.percent(min(math.floor(have.power * 100), 99) / 100, 0),
                    detectable=detectable,
                    step=figures.decimal(have.one_decision, 2, [0]),
                )
            )
    yield Heading(words("power.others"))
    rows = [sample_size(request, r) for r in sorted({request.ratio, *_OTHER_RATIOS}, reverse=True)]
    yield Table(
        tuple(
            Column(words(f"power.column.{key}"), align="right")
            for key in ("ratio", "size", "reference", "applicants")
        ),
        tuple(
            (figures.setting(n.ratio), *map(figures.number, (n.size, n.reference, n.applicants)))
            for n in rows
        ),
    )
    yield Note(words("power.method"))
    groups = [(one.size, one.reference) for one in (need, have) if one]
    lower = request.rate * request.ratio
    cells = (
        people * share
        for size, reference in groups
        for people, rate in ((size, lower), (reference, request.rate))
        for share in (rate, 1 - rate)
    )
    if min(cells) < _MIN_EXPECTED:
        yield Note(words("power.rough", count=_MIN_EXPECTED))
