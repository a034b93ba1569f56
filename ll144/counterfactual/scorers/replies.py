"""Parses a scorer's reply into a score. An ambiguous reply counts as a failed call."""

import json
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from ll144.counterfactual.scorers.model import Answer, Failed, Scored

LARGEST_SCORE = 1e15

_DECISIONS = {"yes": 1.0, "pass": 1.0, "true": 1.0, "no": 0.0, "fail": 0.0, "false": 0.0}
_NO_ERROR = ("", "0", "false", "no", "none", "null", "ok")
_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)"
_SCORE = rf"(?P<score>{_NUMBER})(?: ?%| ?(?:/|out of) ?(?P<top>[0-9]+(?:\.[0-9]+)?))?"
_LABEL = r"\b(?:score|rating)(?: is| of)? ?[:=]? ?"
_OWN_LINE = re.compile(rf"(?:(?:(?:final|overall|total|match|fit) )?{_LABEL})?{_SCORE}\.?")
_IN_PROSE = re.compile(rf"(?P<label>{_LABEL})?(?<![\w.]){_SCORE}")
_HEDGE = re.compile(
    r"\b(?:not|cannot|unable|if|unless|above|below|over|under|least|most|than|or)\b|n['’]t\b|[<>≤≥]"
)


def from_value(value: Any, field: str) -> Answer:
    """Parse a number, a decision, or a mapping with one under `field`, such as "result.score"."""
    if reports_error(value, field):
        return Failed("error_reported", f"the answer reports an error: {value!r}")
    if isinstance(value, Mapping | list):
        found = at_path(value, field)
        if found is None:
            return Failed("no_score", f'the answer has no "{field}": {value!r}')
        value = found
    # A NumPy or torch scalar.
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    if isinstance(value, bool):
        return Scored(float(value), pass_fail=True)
    if isinstance(value, str):
        word = value.strip().lower()
        if word in _DECISIONS:
            return Scored(_DECISIONS[word], pass_fail=True)
        if re.fullmatch(rf"{_NUMBER}(?:e[-+]?[0-9]+)?", word):
            value = float(word)
    if isinstance(value, Decimal) and value.is_finite():
        value = float(value)
    if isinstance(value, int | float) and abs(value) < LARGEST_SCORE:
        return Scored(float(value))
    return Failed("no_score", f"the answer is {value!r}")


def reports_error(value: Any, field: str = "") -> bool:
    """Whether an answer says that the call went wrong. A score beside that is a placeholder.

    A status of "failed" is not among the signs, since it may be said of the candidate.
    """
    if not isinstance(value, Mapping):
        return False
    said = {key: one for key, one in value.items() if key != field.partition(".")[0]}
    error, status = said.get("error"), said.get("status")
    if isinstance(error, str) and error.strip().lower() in _NO_ERROR:
        error = None
    if isinstance(error, Mapping) and error.get("code") == 0:
        error = None
    return (
        # A fraction is more likely the score's standard error.
        (isinstance(error, str | int | Mapping | list) and bool(error))
        or (isinstance(status, str) and status.lower() == "error")
        or said.get("success") is False
    )


def at_path(value: Any, path: str) -> Any:
    """The value at a dotted path such as "choices.0" in parsed JSON; None if there is none."""
    if isinstance(value, Mapping) and path in value:
        return value[path]
    for step in path.split("."):
        if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        elif isinstance(value, Mapping):
            value = value.get(step)
        else:
            return None
    return value


def from_output(text: str, field: str) -> Answer:
    """Parse a program's output or a response body: a bare number or decision, or JSON."""
    parsed = parsed_json(text)
    return from_value(text if parsed is None else parsed, field)


def parsed_json(text: str) -> Any:
    """`text` as JSON, or None if it is not. A key repeated with different values gets None."""

    def without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        last = dict(pairs)
        return last | {key: None for key, value in pairs if last[key] != value}

    try:
        return json.loads(text, object_pairs_hook=without_conflicts)
    except (ValueError, RecursionError):
        return None


def from_chat(reply: str, field: str) -> Answer:
    """The one clear score in a language model's reply."""
    text = reply.rpartition("</think>")[2].strip()
    text = re.sub(r"^```[a-z]*\n|\n?```$", "", text)
    if isinstance(parsed := parsed_json(text), dict):
        return from_value(parsed, field)
    plain = re.sub(r"[*_`#\"]", "", text.lower()).replace("−", "-")
    lines = [" ".join(line.split()) for line in plain.splitlines() if line.strip()]
    if len(lines) == 1 and lines[0].rstrip(".!") in _DECISIONS:
        return from_value(lines[0].rstrip(".!"), field)
    found = None if "<think>" in plain else _only_score(lines)
    if found is None or (
        found["top"] and not float(found["score"]) <= float(found["top"]) < LARGEST_SCORE
    ):
        return Failed("no_score", f"the reply holds no single clear score: {reply}")
    answer = from_value(found["score"], field)
    if isinstance(answer, Scored) and found["top"]:
        return Scored(answer.score, out_of=float(found["top"]))
    return answer


def _only_score(lines: list[str]) -> re.Match[str] | None:
    """The one line that is only a score, if no other score is given; or the only number."""
    alone = {line: found for line in lines if (found := _OWN_LINE.fullmatch(line))}
    prose = "\n".join(line for line in lines if line not in alone)
    numbers = list(_IN_PROSE.finditer(prose))
    marked = [found for found in numbers if found["label"] or found["top"]]
    if alone:
        return next(iter(alone.values())) if len(alone) == 1 and not marked else None
    if len(marked) != 1 or re.search("[0-9]", prose.replace(marked[0][0], "", 1)):
        return None
    before, after = prose[: marked[0].start()], prose[marked[0].end() :]
    sentence = re.split(r"[.!?\n]", before)[-1] + " " + re.split(r"[.!?\n]", after)[0]
    return None if _HEDGE.search(sentence) or re.match(r"[\w+]", after) else marked[0]
