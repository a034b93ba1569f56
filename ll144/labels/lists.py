"""Loads the lists of spellings in `categories/`, keeping the user's additions separate."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ll144 import resources
from ll144.errors import ConfigError, advice, did_you_mean, listed, quoted, set_outside
from ll144.labels.text import key, words

Tables = dict[str, dict[str, list[str]]]


@dataclass(frozen=True)
class SpellingLists:
    """One file of `categories/`: tables of named lists of spellings."""

    built_in: Tables
    """The built-in spellings."""
    combined: Tables
    """The built-in spellings, then the user's."""
    own: Tables
    """The user's alone."""
    source: Path

    def all_words(self) -> set[str]:
        """Every word of every spelling."""
        lists = (spellings for table in self.combined.values() for spellings in table.values())
        return {word for spellings in lists for text in spellings for word in words(text)}


class UserLists(NamedTuple):
    """A user's folder of lists as it stands. As a cache's key, it changes when they are edited."""

    folder: Path | None = None
    stamps: tuple[tuple[str, int, int, int], ...] = ()


def user_lists(folder: Path | None) -> UserLists:
    if folder is None:
        return UserLists()
    stamps = []
    for path in sorted(folder.glob("*.toml")):
        with suppress(OSError):
            stat = path.stat()
            stamps.append((path.name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
    return UserLists(folder.resolve(), tuple(stamps))


def load_lists(name: str, override: Path | None) -> SpellingLists:
    """The file `name` of `categories/`, extended by the file of that name in `override`."""
    ours: Tables = resources.load("categories", name)
    every = ours if override is None else resources.load("categories", name, override)
    source = (override or resources.bundled("categories")) / name
    own: Tables = {}
    for table, lists in every.items():
        _check_known(table, list(ours), source, "the file")
        own[table] = {}
        for entry, spellings in lists.items():
            _check_known(entry, list(ours[table]), source, f"[{table}]")
            own[table][entry] = spellings[len(ours[table][entry]) :]
            if not all(isinstance(text, str) and key(text) for text in own[table][entry]):
                raise ConfigError(
                    f"{source}: "
                    + advice(
                        terminal=f"{entry} in [{table}] holds something that is blank or is not "
                        'text. Put each spelling in quotes, numbers too: ["1", "2"].',
                        app=f"the list for {quoted(entry)} holds something that is blank or is not "
                        f"text. {set_outside('That list')}",
                    )
                )
    return SpellingLists(ours, every, own, source)


def _check_known(name: str, known: list[str], source: Path, place: str) -> None:
    if name not in known:
        raise ConfigError(
            f"{source}: {quoted(name)} has no meaning"
            + advice(
                terminal=f" in {place}.{did_you_mean(name, known)} Use one of {listed(known)}.",
                app=f".{did_you_mean(name, known)} {set_outside('That list')}",
            )
        )


def one_meaning_each(spellings: list[tuple[str, str]], source: Path) -> dict[str, str]:
    """Map the key of each of a user's spellings to its meaning. Two meanings are an error."""
    meanings: dict[str, str] = {}
    for spelling, meaning in spellings:
        earlier = meanings.setdefault(key(spelling), meaning)
        if earlier != meaning:
            raise ConfigError(
                f"{source}: {quoted(spelling)} is listed under both {earlier} and {meaning}. "
                + advice(terminal="Keep it under one.", app=set_outside("That list"))
            )
    return meanings
