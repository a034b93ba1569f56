"""Writes the statement of how test data was generated, and its limits: 6 RCNY § 5-302(b)."""

from collections.abc import Iterator, Sequence

from ll144.commands.simulate.spec import (
    AttributeTest,
    Condition,
    Draw,
    NumberDistribution,
    Rule,
    Spec,
)
from ll144.counterfactual.kit_scores import ScoredKit
from ll144.render.blocks import plain
from ll144.report.words import Words
from ll144.results.counterfactual import Control


def pool_account(spec: Spec, scoring: Sequence[str], by_rules: bool, words: Words) -> list[str]:
    """The paragraphs for a drawn pool. `scoring` says how it was scored and shortlisted."""
    seed = str(spec.seed)
    paragraphs = [words("simulate.account.drawn", count=spec.applicants, seed=seed)]
    if spec.basis:
        paragraphs.append(words("simulate.account.basis", basis=spec.basis))
    for attribute in spec.attributes:
        name, draw = attribute.name, _draw(attribute, words)
        cases = [
            words(
                "simulate.account.case", when=condition(case.when, words), draw=_draw(case, words)
            )
            for case in attribute.cases
        ]
        key = "simulate.account.otherwise" if cases else "simulate.account.attribute"
        paragraphs.append(words(key, name=name, cases=" ".join(cases), draw=draw))
    limits = [
        words("simulate.limits.pool"),
        words(f"simulate.limits.{'rules' if by_rules else 'scorer'}"),
    ]
    return [*paragraphs, *scoring, " ".join(limits)]


def rules_account(spec: Spec, words: Words) -> Iterator[str]:
    """Sentences that describe the base score and each scoring rule."""
    yield words("simulate.account.base", draw=_spread(spec.base, words))
    for number, rule in enumerate(spec.rules, 1):
        yield rule_text(number, rule, words)


def rule_text(number: int, rule: Rule, words: Words) -> str:
    key = ("per" if rule.per else "flat") + ("_when" if rule.when else "")
    points = ("−" if rule.points < 0 else "+") + _number(abs(rule.points), words)
    when = condition(rule.when, words)
    values = {"name": rule.name, "points": points, "per": rule.per, "when": when}
    return words(f"simulate.rule.{key}", number=number, **values)


def scorer_account(scored: ScoredKit, words: Words) -> str:
    """A sentence that says where the scores came from: a scorer or a filled-in sheet."""
    origin = scored.origin
    if origin.scorer is None:
        return words("simulate.account.sheet")
    key = "toy" if origin.scorer.toy else "scorer"
    return words(f"simulate.account.{key}", scorer=origin.scorer.name)


def kit_account(
    scored: ScoredKit,
    perturbation: str,
    controls: Sequence[Control],
    scoring: Sequence[str],
    words: Words,
) -> list[str]:
    """The paragraphs for test data made from a kit's twins."""
    twins = scored.of("twin", perturbation)
    labels = (group.label for group in scored.kit.groups if group.perturbation == perturbation)
    made = words(
        "simulate.account.twins",
        count=len({item.resume for item in twins}),
        twins=len(twins),
        groups="; ".join(labels),
        seed=str(scored.kit.seed),
    )
    limits = [words("simulate.limits.twins")]
    if scored.kit.no_signal and perturbation == "names":
        limits.append(
            words("kit.no_signal", groups=words.series(map(words.people, scored.kit.no_signal)))
        )
    return [made, *scoring, controls_text(controls, perturbation, words), " ".join(limits)]


def controls_text(controls: Sequence[Control], perturbation: str, words: Words) -> str:
    """A sentence that says whether the kit's controls held, failed or were not run."""
    relevant = [control for control in controls if control.family in ("", perturbation)]
    if any(control.outcome == "failed" for control in relevant):
        return words("simulate.controls.failed")
    held = any((control.check, control.outcome) == ("weakened", "held") for control in relevant)
    return words("simulate.controls.held" if held else "simulate.controls.not_run")


def condition(tests: Condition, words: Words) -> str:
    """A condition in words."""
    return (
        plain(words.series(_test(name, test, words) for name, test in tests.items()))
        if tests
        else ""
    )


def _test(name: str, test: AttributeTest, words: Words) -> str:
    if test.numeric:
        low, high = (_number(bound or 0, words) for bound in (test.at_least, test.under))
        key = "at_least" if test.under is None else "under" if test.at_least is None else "between"
        return words(f"simulate.test.{key}", name=name, low=low, high=high)
    values = [words("common.quoted", text=value) for value in test.one_of or test.none_of]
    key = "one_of" if test.one_of else "none_of"
    return words(f"simulate.test.{key}", count=len(values), name=name, values=", ".join(values))


def _draw(draw: Draw, words: Words) -> str:
    if not draw.shares:
        return _spread(draw, words)
    return ", ".join(
        words("simulate.draw.share", value=value, share=words.figures.share(share))
        if value
        else words("simulate.draw.blank", share=words.figures.share(share))
        for value, share in draw.shares.items()
    )


def _spread(spread: NumberDistribution, words: Words) -> str:
    names = {"mean": spread.mean, "sd": spread.sd, "low": spread.min, "high": spread.max}
    given = {name: _number(value, words) for name, value in names.items() if value is not None}
    key = "even" if spread.mean is None else "_".join(("normal", *list(given)[2:]))
    return words(f"simulate.draw.{key}", **given)


def _number(value: float, words: Words) -> str:
    return words.figures.exact(value).replace("-", "−")
