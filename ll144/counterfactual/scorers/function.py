"""The `--function` scorer: calls a Python function with a résumé's text, or a record as a dict."""

import asyncio
import importlib
import inspect
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from ll144.counterfactual.kit import Item
from ll144.counterfactual.scorers.deadline import CallThread, CallTimeoutError
from ll144.counterfactual.scorers.model import Answer, Failed, fingerprint
from ll144.counterfactual.scorers.replies import from_value
from ll144.counterfactual.scorers.scripts import is_toy, script_digest
from ll144.counterfactual.scorers.settings import ScorerSettings
from ll144.errors import ConfigError, did_you_mean, quoted
from ll144.results.counterfactual import ScorerIdentity

# Importing may load a model, which takes far longer than a call.
_SECONDS_TO_LOAD = 600


class FunctionScorer:
    def __init__(self, target: str, settings: ScorerSettings) -> None:
        place, _, name = target.rpartition(":")
        if not place or not name.isidentifier():
            raise ConfigError(
                f"--function: {quoted(target)} does not name a function. "
                "Write it as file.py:name or package.module:name."
            )
        self._settings, self._worker = settings, CallThread()
        self._folder = str(Path(place).resolve().parent if place.endswith(".py") else Path.cwd())
        sys.path.insert(0, self._folder)
        try:
            module = self._load(place)
            self._function = _function_in(module, place, name)
        except ConfigError:
            self.close()
            raise
        source = Path(getattr(module, "__file__", None) or "")
        digest = script_digest(source) if source.is_file() else ""
        self.identity = ScorerIdentity(
            kind="function",
            name=f"{Path(place).name}:{name}",
            fingerprint=fingerprint("function", Path(place).name, name, digest, settings.field),
            toy=is_toy(digest),
        )

    def _load(self, place: str) -> ModuleType:
        if place.endswith(".py") and not Path(place).is_file():
            raise ConfigError(f"{place}: no such file. Check the name and the folder.")
        load = _run_file if place.endswith(".py") else importlib.import_module
        try:
            with redirect_stdout(sys.stderr):
                return self._worker.call(
                    lambda: load(place), max(self._settings.timeout, _SECONDS_TO_LOAD)
                )
        except (Exception, SystemExit) as error:
            raise ConfigError(
                f"{place}: cannot be imported: {quoted(_describe(error), 200)}. Fix that, or name "
                "another --function."
            ) from None

    def score(self, item: Item) -> Answer:
        given = item.text if item.record is None else dict(item.record)
        try:
            # Standard output is for results.
            with redirect_stdout(sys.stderr):
                value = self._worker.call(lambda: self._call(given), self._settings.timeout)
        except CallTimeoutError:
            return Failed("timeout")
        except (Exception, SystemExit) as error:
            transient = isinstance(error, TimeoutError | ConnectionError)
            return Failed("exception", _describe(error), transient=transient)
        return from_value(value, self._settings.field)

    def _call(self, given: Any) -> Any:
        value = self._function(given)
        return asyncio.run(value) if inspect.iscoroutine(value) else value

    def close(self) -> None:
        self._worker.close()
        if self._folder in sys.path:
            sys.path.remove(self._folder)


def _run_file(place: str) -> ModuleType:
    """Run from the source itself: a cached copy could be stale, and would litter the folder."""
    module = ModuleType(f"ll144_scorer_{Path(place).stem}")
    module.__file__ = str(Path(place).resolve())
    sys.modules[module.__name__] = module
    exec(compile(Path(place).read_bytes(), place, "exec"), vars(module))
    return module


def _function_in(module: ModuleType, place: str, name: str) -> Callable[[Any], Any]:
    function: Callable[[Any], Any] | None = getattr(module, name, None)
    if not callable(function):
        raise ConfigError(
            f"{place}: has no function {quoted(name)}.{did_you_mean(name, vars(module))} "
            "Name one that takes a résumé and returns its score."
        )
    return function


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
