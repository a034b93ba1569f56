"""The reports' sentences, read from `report_templates/wording/`.

A sentence holds {placeholders} and **strong** words. Both are found before any value is put
in, so users' text is never read as markup.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ll144.errors import ConfigError, advice, config_name, did_you_mean, set_outside
from ll144.render.blocks import Span, Text, spans
from ll144.report.released_wording import had_key, was_released
from ll144.resources import bundled, load, parse_toml

ENGLISH = "en"

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def load_sentences(templates: Path | None, categories: Path | None) -> dict[str, str]:
    """Every sentence by its key: the file's name, then the path of tables within it."""
    for folder in (templates, categories):
        if folder is not None and not folder.is_dir():
            raise ConfigError(
                f"{folder}: no such folder. "
                + advice(
                    terminal=f"Correct its name in {config_name()}.", app=set_outside("That folder")
                )
            )
    sentences: dict[str, str] = {}
    for (home, name), own in _bundled_files().items():
        sentences |= own
        override = categories if home == "categories" else templates
        if override is not None and (path := override / name).is_file():
            load(home, name, override)  # Refuses a table in place of a sentence, and the reverse.
            changed = {k: text for k, text in _users_own(path) if k in own or not had_key(k)}
            _check_override(own, changed, path)
            sentences |= changed
    return sentences


@cache
def _bundled_files() -> Mapping[tuple[str, str], Mapping[str, str]]:
    """The sentences of each file, by its folder and name. A user's files are always read anew."""
    files = [("categories", "eeo1.toml")] + [
        ("report_templates", f"wording/{file.name}")
        for file in sorted((bundled("report_templates") / "wording").glob("*.toml"))
    ]
    return {file: dict(_flattened(load(*file), Path(file[1]).stem)) for file in files}


def _users_own(path: Path) -> Iterator[tuple[str, str]]:
    """A user's file may be a whole copy of an earlier release's, which must not undo a fix."""
    return (one for one in _flattened(parse_toml(path), path.stem) if not was_released(*one))


def no_longer_used(templates: Path | None) -> list[str]:
    """The keys of the sentences that the user has reworded, and that no report has any more."""
    paths = sorted((templates / "wording").glob("*.toml")) if templates else []
    current = load_sentences(None, None) if paths else {}
    return [
        key for path in paths for key, _ in _users_own(path) if had_key(key) and key not in current
    ]


def app_sentences() -> dict[str, str]:
    """The app's form of the sentences that name a flag, a key or a command, by their keys."""
    files = load("report_templates", "app_wording.toml")
    return {key: text for name, table in files.items() for key, text in _flattened(table, name)}


def _flattened(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}.{key}")
        else:
            yield f"{prefix}.{key}", " ".join(str(value).split())


def _check_override(own: Mapping[str, str], changed: Mapping[str, str], path: Path) -> None:
    """Figures and required statements arrive through placeholders, so none may be dropped."""
    for key, sentence in changed.items():
        name = key.partition(".")[2]
        if key not in own:
            near = did_you_mean(name, (known.partition(".")[2] for known in own))
            raise ConfigError(
                f"{path}: there is no wording called {name}.{near}"
                + advice(terminal="", app=f" {set_outside('The wording')}")
            )
        needed = placeholders(own[key])
        if not sentence.replace("*", "").strip() or placeholders(sentence) != needed:
            raise ConfigError(
                f"{path}: {name} must not be empty, and must keep exactly its placeholders "
                f"({holders_text(needed)}). "
                + advice(terminal="Reword it so.", app=set_outside("The wording"))
            )


def placeholders(sentence: str) -> set[str]:
    return set(_PLACEHOLDER.findall(sentence))


def holders_text(names: set[str]) -> str:
    return " ".join(f"{{{name}}}" for name in sorted(names)) or "none"


def filled(sentence: str, values: Mapping[str, Text]) -> tuple[Span, ...]:
    parts: list[Span] = []
    for run, stretch in enumerate(sentence.split("**")):
        for index, piece in enumerate(_PLACEHOLDER.split(stretch)):
            parts += (
                Span(span.text, span.strong or run % 2 == 1, span.tone, span.link)
                for span in spans(values[piece] if index % 2 else piece)
                if span.text
            )
    return tuple(parts)
