"""Defines the flags that choose and configure a scorer, for each command that calls one."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from ll144.cli.options import PATH

_OPTIONS: dict[str, dict[str, Any]] = {
    "command": {
        "metavar": "LINE",
        "help": "A program that reads a résumé on standard input and prints its score.",
    },
    "function": {"metavar": "FILE.py:NAME", "help": "A Python function of the résumé."},
    "url": {"metavar": "URL", "help": "An endpoint that takes each résumé by POST, as JSON."},
    "chat": {
        "metavar": "URL",
        "help": "A chat endpoint of the OpenAI kind. Needs --chat-model and --prompt.",
    },
    "embedding": {
        "metavar": "MODEL",
        "help": "A sentence-transformers model, by name or folder, run here. Needs --job.",
    },
    "chat_model": {"metavar": "NAME", "help": "The model to ask for at --chat."},
    "prompt": {"metavar": "FILE", "type": PATH, "help": "The prompt, with {resume} in it."},
    "body": {"metavar": "FILE", "type": PATH, "help": "The JSON for --url, with {resume} in it."},
    "job": {"metavar": "FILE", "type": PATH, "help": "The job description, as plain text."},
    "key_env": {"metavar": "NAME", "help": "The environment variable that holds the API key."},
    "key_header": {
        "metavar": "NAME",
        "help": "The header that carries the key.  [default: a bearer token]",
    },
    "score_field": {
        "metavar": "PATH",
        "help": "Where a JSON answer has the score, as in result.fit.  [default: score]",
    },
    "timeout": {
        "metavar": "SECONDS",
        "type": float,
        "help": "The longest that one call may take.  [default: 60]",
    },
    "rate": {"metavar": "N", "type": float, "help": "At most this many calls a minute."},
    "retries": {
        "metavar": "N",
        "type": click.IntRange(0),
        "help": "How often a throttled or broken call is tried again.  [default: 5]",
    },
}


def scorer_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags. The command receives them as one `ScorerSettings`, named `scorer`."""

    @wraps(command)
    def with_settings(**flags: Any) -> None:
        from ll144.counterfactual.scorers import ScorerSettings

        given = {name: value for name in _OPTIONS if (value := flags.pop(name)) is not None}
        command(scorer=ScorerSettings(**given), **flags)

    decorated: Callable[..., None] = with_settings
    for name, details in reversed(_OPTIONS.items()):
        decorated = click.option(f"--{name.replace('_', '-')}", **details)(decorated)
    return decorated
