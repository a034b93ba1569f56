"""The `--url` and `--chat` scorers, which call an endpoint over HTTP."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ll144.counterfactual.kit import Item
from ll144.counterfactual.scorers.endpoint import Endpoint, Reply
from ll144.counterfactual.scorers.model import Answer, Failed, fingerprint
from ll144.counterfactual.scorers.replies import at_path, from_chat, from_output, parsed_json
from ll144.counterfactual.scorers.settings import ScorerSettings, read_nonempty_text
from ll144.errors import ConfigError
from ll144.results.counterfactual import ScorerIdentity

_PLACEHOLDER = re.compile(r"\{(resume|job|requisition)\}")


class HttpScorer:
    """Posts each item as JSON to any endpoint, and reads the score from the response."""

    def __init__(self, settings: ScorerSettings) -> None:
        self._field, self._job = settings.field, settings.job_text()
        # An item's id is not sent: the copies that measure the noise must be identical.
        self._body: Any = {"resume": "{resume}", "requisition": "{requisition}"}
        if settings.body:
            self._body = _json_template(settings.body, self._job)
        elif self._job:
            self._body["job"] = "{job}"
        self._endpoint = endpoint = Endpoint("--url", settings.url or "", settings)
        self.identity = ScorerIdentity(
            kind="http",
            name=endpoint.host,
            fingerprint=fingerprint("http", endpoint.place, self._body, self._job, self._field),
        )

    def score(self, item: Item) -> Answer:
        reply = self._endpoint.post(_fill_json_template(self._body, item, self._job))
        if isinstance(reply, Failed):
            return reply
        return _finalize(from_output(reply.text, self._field), reply, self._endpoint)

    def close(self) -> None:
        self._endpoint.close()


class ChatScorer:
    """Sends each item in a prompt to an OpenAI-compatible chat endpoint."""

    def __init__(self, settings: ScorerSettings) -> None:
        assert settings.prompt is not None
        self._field, self._job = settings.field, settings.job_text()
        self._model, self._prompt = settings.chat_model, read_nonempty_text(settings.prompt)
        _check_placeholders(settings.prompt, self._prompt, self._job)
        self._endpoint = endpoint = Endpoint(
            "--chat", _completions_url(settings.chat or ""), settings
        )
        self.identity = ScorerIdentity(
            kind="chat",
            name=f"{self._model} ({endpoint.host})",
            fingerprint=fingerprint(
                "chat", endpoint.place, self._model, self._prompt, self._job, self._field
            ),
        )

    def score(self, item: Item) -> Answer:
        message = {"role": "user", "content": _fill_template(self._prompt, item, self._job)}
        reply = self._endpoint.post({"model": self._model, "temperature": 0, "messages": [message]})
        if isinstance(reply, Failed):
            return reply
        choice = at_path(parsed_json(reply.text), "choices.0")
        content = at_path(choice, "message.content")
        answer: Answer
        if not isinstance(content, str):
            answer = Failed("no_score", f"the answer is no chat reply: {reply.text}")
        elif at_path(choice, "finish_reason") in ("length", "content_filter"):
            # "8" may be what is left of "85".
            answer = Failed("reply_cut_short", content)
        else:
            answer = from_chat(content, self._field)
        return _finalize(answer, reply, self._endpoint)

    def close(self) -> None:
        self._endpoint.close()


def _finalize(answer: Answer, reply: Reply, endpoint: Endpoint) -> Answer:
    """Redact secrets from a failure, or mark a score that came from a cache."""
    if isinstance(answer, Failed):
        return replace(answer, detail=endpoint.redact(answer.detail))
    return replace(answer, cached=reply.cached)


def _completions_url(address: str) -> str:
    """The chat completions URL. Providers publish a base address, such as one that ends in /v1."""
    try:
        parts = urlsplit(address.strip())
    except ValueError:
        return address
    base = parts.path.rstrip("/").removesuffix("/chat/completions")
    return parts._replace(path=f"{base}/chat/completions").geturl()


def _json_template(path: Path, job: str) -> Any:
    text = read_nonempty_text(path)
    try:
        template = json.loads(text)
        json.dumps(template, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise ConfigError(
            f'{path}: is not JSON ({error}). Write the request as in {{"text": "{{resume}}"}}.'
        ) from None
    _check_placeholders(path, text, job)
    return template


def _check_placeholders(path: Path, template: str, job: str) -> None:
    if "{resume}" not in template:
        raise ConfigError(f"{path}: has no {{resume}}. Write that where the résumé is to stand.")
    if "{job}" in template and not job:
        raise ConfigError(f"{path}: has {{job}}. Name the job description with --job.")
    if job and "{job}" not in template:
        raise ConfigError(f"{path}: has no {{job}}. Write that where --job's text is to stand.")


def _fill_template(template: str, item: Item, job: str) -> str:
    """Fill in the placeholders in one pass, so that braces in a résumé stay text."""
    values = {"resume": item.as_text, "job": job, "requisition": str(item.requisition)}
    return _PLACEHOLDER.sub(lambda found: values[found[1]], template)


def _fill_json_template(template: Any, item: Item, job: str) -> Any:
    if isinstance(template, Mapping):
        return {key: _fill_json_template(value, item, job) for key, value in template.items()}
    if isinstance(template, list):
        return [_fill_json_template(value, item, job) for value in template]
    if template == "{resume}" and item.record is not None:
        return item.record
    return _fill_template(template, item, job) if isinstance(template, str) else template
