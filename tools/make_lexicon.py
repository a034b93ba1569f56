"""Writes `categories/lexicon/`, the lists by which a name in a résumé is told from other words.

It needs Debian's scowl package and `pip install faker`: python -m tools.make_lexicon
"""

import argparse
import gzip
import importlib
import pkgutil
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ll144.lexicon import unaccented
from ll144.resources import bundled

# Larger sizes hold so many rare words that most surnames would pass for ordinary ones.
LARGEST_SIZE = 50
# A name counts as a word too only if that word is common: "mark", but not "peter".
COMMON_SIZE = 20


def scowl_words(folder: Path, size: int) -> Iterator[str]:
    for path in folder.glob("*-words.*"):
        if int(path.suffix[1:]) <= size:
            yield from filter(str.islower, path.read_text("utf-8").split())


def faker_names(part: str) -> Iterator[str]:
    """The "first" or "last" names of all of Faker's locales."""
    people = importlib.import_module("faker.providers.person")
    for locale in pkgutil.iter_modules(people.__path__):
        provider = importlib.import_module(f"{people.__name__}.{locale.name}").Provider
        for key in dir(provider):
            names = getattr(provider, key)
            if part in key and "format" not in key and isinstance(names, tuple | list | dict):
                yield from (name for name in names if isinstance(name, str))


def write(name: str, words: Iterable[str]) -> None:
    plain = {unaccented(word).lower() for word in words}
    text = "\n".join(sorted(word for word in plain if re.fullmatch("[a-z]{2,}", word)))
    path = bundled("categories") / "lexicon" / f"{name}.txt.gz"
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scowl", type=Path, default=Path("/usr/share/dict/scowl"))
    scowl = parser.parse_args().scowl
    given = {name.lower() for name in faker_names("first")}
    rarer = (word for word in scowl_words(scowl, LARGEST_SIZE) if word not in given)
    write("words", (*scowl_words(scowl, COMMON_SIZE), *rarer))
    write("given_names", given)
    write("surnames", faker_names("last"))
