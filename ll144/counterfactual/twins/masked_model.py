"""Uses a masked language model to pick the replacement that best fits a sentence."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from ll144.models import load_masked_model

Chooser = Callable[[str, Sequence[str], str], int]
"""Takes the text before, the options and the text after, and gives the index of the best."""

_CONTEXT_WORDS = 12


def masked_model(name: str) -> Chooser:
    """Load the model `name`, from the Hugging Face hub or a folder, as a `Chooser`."""
    tokenizer, model = load_masked_model(name, "--model")

    @cache
    def fit(before: str, option: str, after: str) -> float:
        """The sum of each token's log-likelihood given the rest. The option counts as one token."""
        import torch

        encoded = tokenizer(before + option + after, return_offsets_mapping=True, truncation=True)
        spans = encoded["offset_mapping"]
        places = [index for index, (start, end) in enumerate(spans) if end > start]
        tokens, rows = torch.tensor(encoded["input_ids"]), torch.arange(len(places))
        masked = tokens.repeat(len(places), 1)
        masked[rows, places] = tokenizer.mask_token_id
        with torch.inference_mode():
            logits = model(input_ids=masked).logits[rows, places]
        likelihoods: list[float] = logits.log_softmax(-1)[rows, tokens[places]].tolist()
        own = [spans[i][1] > len(before) and spans[i][0] < len(before + option) for i in places]
        return sum(
            value / sum(own) if is_own else value
            for value, is_own in zip(likelihoods, own, strict=True)
        )

    def choose(before: str, options: Sequence[str], after: str) -> int:
        left = "".join(re.findall(r"\S+\s*", before.rpartition("\n")[2])[-_CONTEXT_WORDS:])
        right = "".join(re.findall(r"\s*\S+", after.partition("\n")[0])[:_CONTEXT_WORDS])
        return max(range(len(options)), key=lambda index: fit(left, options[index], right))

    return choose
