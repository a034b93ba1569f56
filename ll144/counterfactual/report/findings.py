"""Sums up what a counterfactual test found, in a sentence or two."""

from collections import Counter
from collections.abc import Iterator

from ll144.counterfactual.report.formatting import AnalysisFormatter
from ll144.render.blocks import Text


def finding(voice: AnalysisFormatter) -> Iterator[Text]:
    """The sentences of the summary, which leads with the most serious verdict."""
    analysis, words = voice.analysis, voice.words
    counts: Counter[str] = Counter(effect.verdict for effect in analysis.effects)
    total = len(analysis.effects)
    if counts["invalid"] == total:
        yield words.rich("counterfactual.finding.invalid")
        return
    verdict = next(
        v for v in ("sensitive", "inside_noise", "inconclusive", "equivalent") if counts[v]
    )
    key = verdict
    if verdict == "sensitive" and total == 1:
        key = "sensitive_only"
    elif verdict == "equivalent" and counts["invalid"]:
        key = "part_equivalent"
    yield words.rich(
        f"counterfactual.finding.{key}",
        count=counts[verdict],
        total=words("counterfactual.finding.comparisons", count=total),
        margin=voice.size(analysis.margin),
    )
    if verdict == "sensitive":
        yield _largest(voice)
    if counts["invalid"]:
        yield words("counterfactual.finding.part_invalid", count=counts["invalid"])
    if analysis.resumes == 1:
        yield words("counterfactual.finding.one_resume")


def _largest(voice: AnalysisFormatter) -> str:
    analysis, words = voice.analysis, voice.words
    sensitive = (effect for effect in analysis.effects if effect.verdict == "sensitive")
    effect = max(sensitive, key=lambda effect: abs(effect.difference or 0))
    return words(
        f"counterfactual.largest.{analysis.kind}_{'worse' if effect.worse else 'better'}",
        group=words("common.quoted", text=effect.group.label),
        baseline=words("common.quoted", text=effect.baseline.label),
        size=voice.size(abs(effect.difference or 0)),
    )
