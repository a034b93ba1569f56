"""Settings for auditing a ranking tool: the `[retrieval]` table, and the command's thresholds."""

from pydantic import PositiveFloat, PositiveInt

from ll144.config.fields import File, Probability, Proportion, Section


class Retrieval(Section):
    """The results of `ll144 retrieval` to include in the audit."""

    results: File
    """The retrieval.json that `ll144 retrieval` wrote."""
    applicants: bool
    """Whether the people ranked have applied. Only then does the law apply to the ranking."""
    depth: PositiveInt | None = None
    """How many top places the employer uses. Optional if the results hold only one depth."""


class Thresholds(Section):
    """The limits and targets for a ranking's checks. They are rules of thumb, set by no law."""

    p_value: Probability = 0.01
    wasserstein: PositiveFloat = 0.08
    anisotropy: Proportion = 0.35
    drift: PositiveFloat = 0.03
    target_ratio: Proportion = 0.85
    twin_variance: Proportion = 0.9
    """The projection removes the fewest directions that hold this much of twins' differences."""
