"""What a matched-twin test found, as `analyze` stores it and the appendix shows it."""

from datetime import date
from typing import Literal

from pydantic import Field

from ll144.results.base import Frozen, Stored

Kind = Literal["score", "rank", "pass_fail"]
Verdict = Literal["invalid", "sensitive", "inside_noise", "equivalent", "inconclusive"]


class ScorerIdentity(Frozen):
    """What was tested. It holds no key, no argument of a command and no path of a URL."""

    kind: Literal["command", "function", "http", "chat", "embedding"]
    name: str
    fingerprint: str
    """A hash of the settings that bear on the scores."""
    toy: bool = False
    """Whether it is the example that comes with ll144."""


class ComparedGroup(Frozen):
    """A group of twins, and the EEO-1 categories that it signals, if any."""

    key: str
    label: str
    sex: str | None = None
    race: str | None = None


class Flips(Frozen):
    """Shares of the pairs in which the decision differs."""

    against: float
    """The baseline passes and the twin does not."""
    in_favour: float


class Effect(Frozen):
    """A group against its baseline. Differences are group minus baseline, in the scorer's units."""

    family: str
    """The perturbation, or the segment of a table."""
    group: ComparedGroup
    baseline: ComparedGroup
    resumes: int
    left_out: int
    """Résumés without a usable score on both sides."""
    verdict: Verdict
    equivalent: bool = False
    """Whether the 90% interval lies within the margin, as a significant effect's also may."""
    significant: bool = False
    worse: bool = False
    """Whether the group fared worse than the baseline, on average."""
    difference: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    ci90_low: float | None = None
    ci90_high: float | None = None
    test: Literal["paired_t", "sign_flip"] | None = None
    p: float | None = None
    adjusted_p: float | None = None
    flips: Flips | None = None
    rank_displacement: float | None = None


class Control(Frozen):
    """A check on the test itself. One that failed makes the effects of its family invalid."""

    check: Literal["noise", "cache", "weakened", "placebo", "probe", "cut_off", "dropped", "spread"]
    outcome: Literal["held", "caution", "failed", "not_run"]
    finding: str
    """What was seen, as a code that the wording has a sentence for."""
    family: str = ""
    """Empty where it bears on every effect."""
    count: int = 0
    of: int = 0
    figure: float | None = None


class Origin(Frozen):
    """Where the scores came from, and what became of each submission or row."""

    kind: Literal["log", "sheet", "table"]
    file: str
    sha256: str
    scored: int
    missing: int
    """Failed calls, calls not yet made, and blank cells."""
    scorer: ScorerIdentity | None = None
    first_day: date | None = None
    last_day: date | None = None
    no_twins: dict[str, int] = Field(default_factory=dict)
    """By perturbation, the résumés with nothing to swap."""
    no_signal: tuple[str, ...] = ()
    """The races that no name stands for."""


class GapGate(Frozen):
    """The outcome of `--max-gap`."""

    max_gap: float
    outcome: Literal["within", "exceeded", "unsettled"]


class Analysis(Stored):
    format: Literal["ll144-counterfactual"] = "ll144-counterfactual"
    version: Literal[1] = 1
    ll144_version: str
    origin: Origin
    kind: Kind
    lower_is_better: bool
    resumes: int
    alpha: float
    comparisons: int
    """How many tests Holm's adjustment covers."""
    best_as_baseline: bool
    """Whether no baseline was named, so that the group that fared best stands in."""
    cutoff: float | None
    margin: float | None
    margin_stated: bool
    noise_floor: float | None
    controls: tuple[Control, ...]
    effects: tuple[Effect, ...] = Field(min_length=1)
    gate: GapGate | None = None


class JointReading(Frozen):
    """The twins and the audit's own ratios, read together for one of the required tables."""

    table: Literal["sex", "race", "intersectional"]
    ratios: Literal["gap", "no_gap", "open"]
    twins: Literal["gap", "no_gap", "open"]
    below: tuple[str, ...]
    """The categories whose impact ratio is significantly below the threshold."""
    marked_down: tuple[str, ...]
    """The categories on the worse side of a sensitive effect."""


class CounterfactualEvidence(Frozen):
    analyses: tuple[Analysis, ...]
    readings: tuple[JointReading, ...]
    proxies: tuple[ComparedGroup, ...]
    """The marked-down sides that signal no category, such as a gap in employment."""
