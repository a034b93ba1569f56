"""The `--embedding` scorer: a local model's cosine between a résumé and the job description."""

from pathlib import Path
from typing import Any

from ll144.counterfactual.kit import Item
from ll144.counterfactual.scorers.deadline import CallThread, CallTimeoutError
from ll144.counterfactual.scorers.model import Answer, Failed, Scored, fingerprint
from ll144.counterfactual.scorers.replies import from_value
from ll144.counterfactual.scorers.settings import ScorerSettings
from ll144.errors import ConfigError
from ll144.models import load_sentence_model
from ll144.results.counterfactual import ScorerIdentity


class EmbeddingScorer:
    def __init__(self, name: str, settings: ScorerSettings) -> None:
        job = settings.job_text()
        self._model = load_sentence_model(name, "--embedding")
        self._timeout, self._worker = settings.timeout, CallThread()
        if (read := self._characters_read(job)) is not None:
            raise ConfigError(
                f"{settings.job}: the model reads only its first {read:,} of {len(job):,} "
                "characters. Shorten it to what matters, or choose a model that reads more."
            )
        self._job = self._vector(job)
        self.identity = ScorerIdentity(
            kind="embedding",
            name=Path(name).name if Path(name).is_dir() else name,
            fingerprint=fingerprint("embedding", name, job),
        )

    def score(self, item: Item) -> Answer:
        text = item.as_text
        try:
            vector = self._worker.call(lambda: self._vector(text), self._timeout)
        except CallTimeoutError:
            return Failed("timeout")
        answer = from_value(round(float(vector @ self._job), 6), "")
        if isinstance(answer, Failed):
            return answer
        return Scored(answer.score, read=self._characters_read(text))

    def _vector(self, text: str) -> Any:
        # One at a time: padding to a batch's longest text would move the last digits.
        return self._model.encode(text, normalize_embeddings=True, show_progress_bar=False)

    def _characters_read(self, text: str) -> int | None:
        """The length at which the tokenizer silently truncates `text`; None if it all fits."""
        tokenizer, limit = self._model.tokenizer, self._model.max_seq_length
        if not callable(tokenizer) or not limit:
            return None
        room = limit - tokenizer.num_special_tokens_to_add()
        if len(tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]) <= room:
            return None
        # Not every tokenizer gives offsets, so find the longest start that fits.
        fits, too_long = 0, len(text)
        while too_long - fits > 1:
            middle = (fits + too_long) // 2
            tokens = tokenizer(text[:middle], add_special_tokens=False, verbose=False)["input_ids"]
            fits, too_long = (middle, too_long) if len(tokens) <= room else (fits, middle)
        return fits

    def close(self) -> None:
        self._worker.close()
