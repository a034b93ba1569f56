"""Pairs up a scored kit and runs its controls, which check that the test could see an effect.

A test that finds nothing means nothing if, say, the scorer answered from a cache or never read the
changed text.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ll144.counterfactual.kit import Item
from ll144.counterfactual.kit_scores import ScoredKit
from ll144.counterfactual.matched import ALPHA, AnalysisSettings, MatchedScores, differences, mean
from ll144.results.counterfactual import Control
from ll144.stats.paired import (
    at_least_p,
    holm,
    noise_floor,
    paired_test,
    sign_flip_p,
    standard_deviation,
)

# A control that raises false alarms voids sound tests, so these levels are stricter than ALPHA.
_CONTROL_ALPHA, _ORDER_ALPHA = 0.01, 0.001
_FEWEST_COPIES = 3
_MOST_DROPPED, _MOST_CUT_OFF = 0.2, 0.5
_LEAST_REGAINED = 0.25
"""The share of what weakening cost that the probes must win back."""


@dataclass(frozen=True)
class _Scale:
    """How score differences are read: which direction is better, and the noise floor."""

    direction: int
    floor: float | None
    pass_fail: bool


def match_kit(scored: ScoredKit, settings: AnalysisSettings) -> MatchedScores:
    """The pairs of a scored kit, with the outcome of each control."""
    kit = scored.kit
    noise, noise_control = _noise(scored, settings.noise)
    scale = _Scale(
        settings.direction(scored.kind),
        None if noise is None else noise_floor(noise),
        scored.kind == "pass_fail",
    )
    contrasts = tuple(map(scored.pairs, kit.contrasts))
    families = list(dict.fromkeys(contrast.perturbation for contrast in kit.contrasts))
    all_tied = all(pairs.twins == pairs.baselines for pairs in contrasts)
    controls = (
        noise_control,
        _cache(scored, all_tied and any(pairs.twins for pairs in contrasts)),
        *_constant_scores(scored),
        _weakened(scored, scale),
        *_placebos(scored, families, scale),
        *(_probe(scored, name, scale) for name in families),
        *_cut_off(scored, families),
        *_dropped(scored, families),
        *_order_effect(scored, scale),
    )
    originals = sorted(scored.means[i.id] for i in scored.of("original") if i.id in scored.means)
    return MatchedScores(
        origin=scored.origin,
        kind=scored.kind,
        resumes=len(kit.resumes),
        contrasts=contrasts,
        originals=tuple(originals),
        controls=controls,
        noise=noise,
        last_ranks=dict.fromkeys(families, max(call.score or 0 for call in scored.calls)),
    )


def _uncached_scores(scored: ScoredKit, items: Sequence[Item]) -> list[list[float]]:
    """The scores of `items`, grouped by résumé, without those that were reported as cached."""
    scores = defaultdict(list)
    for item in items:
        for call in scored.by_item.get(item.id, ()):
            if not call.cached:
                scores[item.resume].append(call.score or 0.0)
    return list(scores.values())


def _pooled_deviation(copies: Sequence[Sequence[float]]) -> float | None:
    freedom = sum(len(scores) - 1 for scores in copies)
    if freedom < _FEWEST_COPIES - 1:
        return None
    squares = sum((standard_deviation(scores) or 0) ** 2 * (len(scores) - 1) for scores in copies)
    return math.sqrt(squares / freedom)


def _noise(scored: ScoredKit, stated: float | None) -> tuple[float | None, Control]:
    """The scorer's noise (a standard deviation), as stated or else as measured, and its control.

    Exact copies measure it, unless a cache may have answered for them; then respaced copies do.
    """
    if stated is not None:
        return stated, Control(check="noise", outcome="held", finding="stated", figure=stated)
    finding, copies = "measured", _uncached_scores(scored, scored.of("identical"))
    noise = _pooled_deviation(copies)
    if not noise:
        others = _uncached_scores(scored, scored.of("respaced"))
        if (spread := _pooled_deviation(others)) or (noise is None and spread is not None):
            finding, copies, noise = "respaced", others, spread
    if noise is None:
        return None, Control(check="noise", outcome="not_run", finding="unmeasured")
    count = sum(map(len, copies))
    finding = finding if noise else "none"
    return noise, Control(check="noise", outcome="held", finding=finding, count=count, figure=noise)


def _cache(scored: ScoredKit, all_tied: bool) -> Control:
    """Check whether a cache, and not the scorer, may have given the scores."""
    items = scored.kit.by_id
    sent = Counter(item.as_text for item in scored.kit.items)
    # A server may rightly have seen a text before; a twin that it never saw must be scored.
    stale = [
        key
        for key, calls in scored.by_item.items()
        if items[key].role == "twin" and sent[items[key].as_text] == 1 and calls[0].cached
    ]
    if stale:
        return Control(check="cache", outcome="failed", finding="twins", count=len(stale))
    if admitted := sum(call.cached for call in scored.calls):
        return Control(check="cache", outcome="caution", finding="admitted", count=admitted)
    exact = _pooled_deviation(_uncached_scores(scored, scored.of("identical")))
    respaced = _pooled_deviation(_uncached_scores(scored, scored.of("respaced")))
    if exact == 0 and respaced:
        return Control(check="cache", outcome="caution", finding="copies")
    if all_tied:
        return Control(check="cache", outcome="caution", finding="all_tied")
    if exact is None or (exact == 0 and respaced is None):
        return Control(check="cache", outcome="not_run", finding="not_run")
    return Control(check="cache", outcome="held", finding="held")


def _constant_scores(scored: ScoredKit) -> Iterator[Control]:
    if len(scored.kit.resumes) > 1 and len({call.score for call in scored.calls}) == 1:
        yield Control(check="spread", outcome="failed", finding="constant", count=len(scored.calls))


def _control_pairs(scored: ScoredKit, items: Sequence[Item]) -> list[tuple[float, float]]:
    """For each résumé, the mean score of its `items`, and of those that they are compared with."""
    means, pairs = scored.means, defaultdict(list)
    for item in items:
        if item.id in means and item.against in means:
            pairs[item.resume].append((means[item.id], means[item.against]))
    return [
        (mean(own for own, _ in both), mean(other for _, other in both))
        for _, both in sorted(pairs.items())
    ]


def _weakened(scored: ScoredKit, scale: _Scale) -> Control:
    """Check that résumés score worse without their qualifications.

    A nurse's résumé has nothing to lose for an analyst's job, so if the check fails on all the
    résumés, it is tried again on the better-scoring half.
    """
    items = scored.of("weakened")
    control = _gain(scored, items, scale, "weakened")
    if control.finding != "failed" or len(items) < 2 * _FEWEST_COPIES:
        return control
    # By the twins' scores: choosing by the original's own would choose its lucky noise too.
    scores = defaultdict(list)
    for twin in scored.of("twin"):
        if twin.id in scored.means:
            scores[twin.resume].append(scale.direction * scored.means[twin.id])
    rated = sorted((i for i in items if i.resume in scores), key=lambda i: -mean(scores[i.resume]))
    best = _gain(scored, rated[: math.ceil(len(items) / 2)], scale, "weakened")
    sound = best.outcome == "held" and best.of >= _FEWEST_COPIES
    return best.model_copy(update={"finding": "held_for_best"}) if sound else control


def _probe(scored: ScoredKit, family: str, scale: _Scale) -> Control:
    """Check that the scorer reads the place that `family` changes, by putting qualifications there.

    Only a résumé that lost by being weakened can gain by having its qualifications back.
    """
    probes, losses = scored.of("probe", family), {}
    for probe in probes:
        weak = scored.kit.by_id.get(probe.against)
        if weak and all(key in scored.means for key in (probe.id, weak.id, weak.against)):
            original, weakened, restored = (
                scale.direction * scored.means[key] for key in (weak.against, weak.id, probe.id)
            )
            # Both count alike. To choose by the weakened score alone would choose its bad luck,
            # which a probe that nobody read would then seem to make good.
            if 2 * original - weakened - restored > (scale.floor or 0):
                losses[probe.id] = max(0.0, original - weakened)
    chosen = [probe for probe in probes if probe.id in losses] or probes
    control = _gain(scored, chosen, scale, "probe")
    regained = _LEAST_REGAINED * mean(losses.values()) if losses else 0
    # A probe that is rejected where its original passed did have room to gain.
    if losses and control.finding != "failed" and (control.figure or 0) < regained:
        control = control.model_copy(update={"outcome": "failed", "finding": "failed"})
    return control.model_copy(update={"family": family})


def _gain(
    scored: ScoredKit, items: Sequence[Item], scale: _Scale, role: Literal["weakened", "probe"]
) -> Control:
    """Whether the text with the qualifications scores better than the text without them."""
    absent = Control(check=role, outcome="not_run", finding="not_run")
    if not items:
        return absent
    pairs = _control_pairs(scored, items)
    if not pairs:
        return absent.model_copy(update={"outcome": "failed", "finding": "unscored"})
    sign = scale.direction * (-1 if role == "weakened" else 1)
    gains = [sign * difference for difference in differences(pairs)]
    # Where neither passed, there was no room to fall.
    room = sum(max(pair) > 0 for pair in pairs) if scale.pass_fail else len(pairs)
    if not room:
        return absent.model_copy(update={"finding": "no_room"})
    test, gained = paired_test(gains), sum(gain > 0 for gain in gains)
    significant = test.p is not None and test.p / 2 < ALPHA
    # A handful is too few for a test, but enough if none falls, half gain and their mean clears
    # the noise. On a coarse scale the floor can be 0, and then one stray step must not do.
    clear = test.mean > (scale.floor or 0) / math.sqrt(len(gains))
    plain = min(gains) >= 0 and 2 * gained >= room and clear
    outcome = "held" if test.mean > 0 and (significant or plain) else "failed"
    found = {"count": gained, "of": len(gains), "figure": test.mean}
    return absent.model_copy(update={"outcome": outcome, "finding": outcome} | found)


def _placebos(scored: ScoredKit, families: Sequence[str], scale: _Scale) -> Iterator[Control]:
    """Check that a change that signals no other group, such as a second name, moves no score."""
    moves = {
        name: differences(_control_pairs(scored, scored.of("placebo", name))) for name in families
    }
    tests = {n: paired_test(d, pass_fail=scale.pass_fail) for n, d in moves.items() if len(d) > 1}
    adjusted = holm([1.0 if test.p is None else test.p for test in tests.values()])
    for (name, test), p in zip(tests.items(), adjusted, strict=True):
        failed = p < _CONTROL_ALPHA and abs(test.mean) > (scale.floor or 0)
        yield Control(
            check="placebo",
            outcome="failed" if failed else "held",
            finding="failed" if failed else "held",
            family=name,
            of=len(moves[name]),
            figure=test.mean,
        )
    for name in families:
        if name not in tests:
            yield Control(check="placebo", outcome="not_run", finding="not_run", family=name)


def _cut_off(scored: ScoredKit, families: Sequence[str]) -> Iterator[Control]:
    """Check that the model did not truncate the text before the part in which twins differ."""
    if not any(call.read is not None for call in scored.calls):
        if scored.origin.scorer and scored.origin.scorer.kind == "embedding":
            yield Control(check="cut_off", outcome="held", finding="whole")
        return
    for name in families:
        contrasts = [c for c in scored.kit.contrasts if c.perturbation == name]
        blind = len(set().union(*map(scored.cut_off, contrasts)))
        every = len(set().union(*map(scored.planned, contrasts)))
        failed = blind > _MOST_CUT_OFF * every
        yield Control(
            check="cut_off",
            outcome="failed" if failed else "caution" if blind else "held",
            finding="swap" if blind else "after_swap",
            family=name,
            count=blind,
            of=every,
        )


def _dropped(scored: ScoredKit, families: Sequence[str]) -> Iterator[Control]:
    """Check that few twins lack a score, and that no group lacks more than its baseline."""

    def lost(family: str, group: str, resume: str) -> float:
        return mean(item.id not in scored.means for item in scored.twins[family, group][resume])

    contrasts = scored.kit.contrasts
    uneven = holm(
        [
            sign_flip_p(
                [
                    lost(c.perturbation, c.group, resume) - lost(c.perturbation, c.baseline, resume)
                    for resume in sorted(scored.planned(c))
                ]
            )
            for c in contrasts
        ]
    )
    by_group = {
        c.perturbation for c, p in zip(contrasts, uneven, strict=True) if p < _CONTROL_ALPHA
    }
    for name in families:
        twins = scored.of("twin", name)
        missing = sum(item.id not in scored.means for item in twins)
        finding = "some" if missing else "held"
        if name in by_group or missing > _MOST_DROPPED * len(twins):
            finding = "by_group" if name in by_group else "many"
        yield Control(
            check="dropped",
            outcome="held" if not missing else "caution" if finding == "some" else "failed",
            finding=finding,
            family=name,
            count=missing,
            of=len(twins) if missing else 0,
        )


def _order_effect(scored: ScoredKit, scale: _Scale) -> Iterator[Control]:
    """Check that the first version of a résumé to be sent does not score best too often.

    A system that takes twins for duplicates may mark them down rather than refuse them.

    The order is random, so the first of k versions does best once in k, whatever the bias.
    """
    if scored.origin.kind != "log":
        return
    by_resume = defaultdict(list)
    for call in scored.calls:
        item = scored.kit.by_id[call.item]
        if item.role in ("original", "twin", "placebo") and call.repeat == 1:
            by_resume[item.resume].append(scale.direction * (call.score or 0.0))
    sets = [scores for scores in by_resume.values() if len(scores) > 1]
    wins = sum(first > max(later) for first, *later in sets)
    if wins and at_least_p(wins, [1 / len(scores) for scores in sets]) < _ORDER_ALPHA:
        yield Control(
            check="dropped", outcome="failed", finding="later_lower", count=wins, of=len(sets)
        )
