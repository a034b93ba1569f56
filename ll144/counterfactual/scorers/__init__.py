"""Adapters for the tool under test: a command, a function, a URL, a chat or an embedding model.

Start with `open_scorer`, which opens the one that the settings name. `model` has the interface.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from ll144.counterfactual.scorers.model import Answer, Failed, Scored, Scorer, ScorerError
from ll144.counterfactual.scorers.settings import ScorerSettings

__all__ = ["Answer", "Failed", "Scored", "Scorer", "ScorerError", "ScorerSettings", "open_scorer"]


@contextmanager
def open_scorer(settings: ScorerSettings) -> Iterator[Scorer]:
    """The scorer that `settings` name, ready to call. There is no default.

    Raises:
        ConfigError: if they name none or several, or one that cannot be loaded.
    """
    settings.check()
    with closing(_build(settings)) as scorer:
        yield scorer


def _build(settings: ScorerSettings) -> Scorer:
    if settings.command:
        from ll144.counterfactual.scorers.command import CommandScorer

        return CommandScorer(settings.command, settings)
    if settings.function:
        from ll144.counterfactual.scorers.function import FunctionScorer

        return FunctionScorer(settings.function, settings)
    if settings.embedding:
        from ll144.counterfactual.scorers.embedding import EmbeddingScorer

        return EmbeddingScorer(settings.embedding, settings)
    from ll144.counterfactual.scorers.web import ChatScorer, HttpScorer

    return ChatScorer(settings) if settings.chat else HttpScorer(settings)
