"""Embeds texts with a sentence-transformers model, which needs the `models` extra."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ll144.models import load_sentence_model
from ll144.progress import show_bars
from ll144.retrieval.vectors import Vectors, validated_vectors


@dataclass(frozen=True)
class Encoder:
    name: str
    model: Any

    def documents(self, texts: Sequence[str]) -> Vectors:
        return self._encoded(self.model.encode_document, texts)

    def queries(self, texts: Sequence[str]) -> Vectors:
        return self._encoded(self.model.encode_query, texts)

    @property
    def limit(self) -> int:
        """The number of tokens past which the model reads nothing."""
        return int(min(self.model.max_seq_length or sys.maxsize, sys.maxsize))

    def count_truncated(self, texts: Sequence[str]) -> int:
        """How many of `texts` the model truncates."""
        if self.limit == sys.maxsize:
            return 0
        tokenizer, limit = self.model.tokenizer, self.limit
        tokens = (tokenizer(text, truncation=True, max_length=limit + 1) for text in texts)
        return sum(len(one["input_ids"]) > limit for one in tokens)

    def _encoded(self, encode: Any, texts: Sequence[str]) -> Vectors:
        # Padding nudges a vector by its batch. This way equal texts tie, whatever the rows' order.
        index = {text: at for at, text in enumerate(sorted(set(texts)))}
        matrix = encode(list(index), show_progress_bar=show_bars.get())
        return validated_vectors(self.name, matrix[[index[text] for text in texts]])


def load_encoder(name: str) -> Encoder:
    alternative = "Or embed the texts elsewhere, and give --embeddings FILE."
    return Encoder(name, load_sentence_model(name, "--model", alternative))
