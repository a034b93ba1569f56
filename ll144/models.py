"""Loads the pretrained models that the `models` extra provides, by hub name or from a folder.

No code that comes with a model is run.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ll144.errors import ConfigError, quoted
from ll144.progress import show_bars

# The package is not on PyPI, where its name could fetch a stranger's.
_INSTALL = (
    'Install it with pip install ".[models]" in ll144\'s own folder, or with '
    'pip install "ll144[models] @ git+URL".'
)
_CHECK_NAME = "Check its name and the connection, or give the folder of a downloaded model."
_NAME_MASKED = (
    "Name a masked language model, such as distilbert/distilbert-base-uncased, or a folder."
)


def load_sentence_model(name: str, flag: str, alternative: str = "") -> Any:
    """A sentence-transformers model.

    Errors name `flag`, and offer the sentence `alternative` where the extra is not installed.
    """
    with _needing_the_extra(flag, alternative):
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging
    if not show_bars.get():
        logging.disable_progress_bar()
    with _loading(name, flag, _CHECK_NAME):
        return SentenceTransformer(name, trust_remote_code=False)


def load_masked_model(name: str, flag: str) -> tuple[Any, Any]:
    """The tokenizer and the model of a masked language model. Errors name `flag`."""
    with _needing_the_extra(flag):
        import transformers
    library: Any = transformers
    library.logging.set_verbosity_error()
    library.logging.disable_progress_bar()
    with _loading(name, flag, _NAME_MASKED):
        tokenizer = library.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model, report = library.AutoModelForMaskedLM.from_pretrained(
            name, trust_remote_code=False, output_loading_info=True
        )
    # An embedding model loads too, with random weights where its predictions would be made.
    if report["missing_keys"] or tokenizer.mask_token_id is None:
        raise ConfigError(
            f"{flag}: {quoted(name)} was not trained to fill in words.\n{_NAME_MASKED}"
        )
    return tokenizer, model.eval()


@contextmanager
def _needing_the_extra(flag: str, alternative: str = "") -> Iterator[None]:
    try:
        yield
    except ImportError:
        message = f"{flag} needs the models extra. {_INSTALL}\n{alternative}"
        raise ConfigError(message.rstrip()) from None


@contextmanager
def _loading(name: str, flag: str, fix: str) -> Iterator[None]:
    try:
        yield
    # The hub, the network and each format of weights raise errors of their own.
    except Exception as error:
        cause = quoted(str(error).partition("\n")[0], 200)
        raise ConfigError(
            f"{flag}: the model {quoted(name)} cannot be loaded: {cause}\n{fix}"
        ) from None
