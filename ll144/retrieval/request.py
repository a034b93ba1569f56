"""Holds and validates the options of `ll144 retrieval`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from ll144.config.loading import describe, problems_in
from ll144.config.model import Config
from ll144.config.retrieval import Thresholds
from ll144.errors import ConfigError, quoted


@dataclass(frozen=True)
class RetrievalRequest:
    """Each field but the first and `config` is the flag of that name."""

    table: Path
    depths: tuple[int, ...]
    config: Config = field(default_factory=Config)
    """The method, the demographic columns and their labels."""
    thresholds: Thresholds = field(default_factory=Thresholds)
    query: str | None = None
    candidate: str | None = None
    score: str | None = None
    rank: str | None = None
    qualified: str | None = None
    text: str | None = None
    length: str | None = None
    lower_is_better: bool = False
    cosine: bool = False
    pool: Path | None = None
    embeddings: Path | None = None
    model: str | None = None
    queries: Path | None = None
    index_results: Path | None = None
    twins: Path | None = None
    word_embeddings: Path | None = None

    @property
    def searches(self) -> bool:
        """Whether the ranking is to be computed here, from vectors."""
        return bool(self.embeddings or self.model)

    def __post_init__(self) -> None:
        if self.searches:
            self._refuse(
                ("pool", "lower_is_better", "cosine"),
                "is for a table of scores or ranks. With --embeddings or --model the table is "
                "the pool, and ranking is by cosine. Leave it out.",
            )
            if not self.queries:
                raise ConfigError("Nothing is searched for. Name the queries with --queries FILE.")
            if not self.index_results:
                self._refuse(("score", "rank"), "names a column of --index-results. Give that too.")
        else:
            self._refuse(
                ("queries", "index_results", "twins", "word_embeddings", "text", "length"),
                "needs the candidates' vectors. Add --embeddings FILE or --model NAME.",
            )
        if self.cosine and self.lower_is_better:
            raise ConfigError(
                "--cosine says that the scores are similarities, of which higher is better. "
                "Leave out either it or --lower-is-better."
            )

    def _refuse(self, names: Sequence[str], why: str) -> None:
        for name in names:
            if getattr(self, name):
                raise ConfigError(f"--{name.replace('_', '-')} {why}")


def thresholds_from(entries: Sequence[str]) -> Thresholds:
    """The thresholds, with each NAME=VALUE in place of its default."""
    values = {}
    for entry in entries:
        name, _, value = (part.strip() for part in entry.partition("="))
        if not value:
            raise ConfigError(
                f"--threshold {quoted(entry)} is incomplete. Write NAME=VALUE, as in drift=0.05."
            )
        values[name] = value
    try:
        return Thresholds.model_validate(values)
    except ValidationError as error:
        problems = [describe(detail, Thresholds) for detail in error.errors()]
        raise problems_in("--threshold", problems) from None
