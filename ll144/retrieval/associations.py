"""Tests (by WEAT and SEAT) whether a model associates groups with kinds of work or worker."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from ll144.errors import InputError, counted, listed
from ll144.resources import load
from ll144.results.retrieval import Association
from ll144.retrieval.vector_files import VectorFile
from ll144.retrieval.vectors import Vectors
from ll144.stats.weat import Floats, association_scores, effect_size, permutation_p

Kind = Literal["weat", "seat"]


@dataclass(frozen=True)
class WordLists:
    """The content of categories/weat.toml."""

    words: Mapping[str, list[str]]
    sentences: Mapping[str, list[str]]
    """For each list, the sentences that its words are put in."""
    tests: Mapping[str, list[str]]
    """Two lists of targets, then two of attributes."""

    def texts_of(self, name: str, kind: Kind) -> list[list[str]]:
        """For each word of a list, the texts that stand for it."""
        frames = self.sentences[name] if kind == "seat" else ["{}"]
        return [[frame.replace("{}", word) for frame in frames] for word in self.words[name]]

    @property
    def texts(self) -> list[str]:
        """Everything that has to be embedded."""
        kinds: tuple[Kind, ...] = ("weat", "seat")
        each = (texts for k in kinds for name in self.words for texts in self.texts_of(name, k))
        return list(dict.fromkeys(text for texts in each for text in texts))


def load_word_lists(override: Path | None = None) -> WordLists:
    bundled, content = load("categories", "weat.toml"), load("categories", "weat.toml", override)
    # Each test has wording of its own, so a user's file may add words but not tests.
    lists = {name: content["lists"][name] for name in bundled["lists"]}
    return WordLists(
        {name: list(dict.fromkeys(map(str, one["words"]))) for name, one in lists.items()},
        {name: content["sentences"][bundled["lists"][name]["sentences"]] for name in lists},
        bundled["tests"],
    )


def stored_words(stored: VectorFile, lists: WordLists) -> Vectors:
    """The vectors of `lists.texts`: by a column of the texts, or else row by row."""
    vectors, texts, name = stored.vectors(), lists.texts, stored.file.name
    fix = "Embed each line that ll144 retrieval --list-words prints, and nothing else."
    if len(vectors) != len(texts):
        raise InputError(
            f"{name}: has {counted(len(vectors), 'vector')}, and the association tests have "
            f"{len(texts):,} texts. {fix}"
        )
    if not (column := stored.column_for("name")):
        return vectors
    index = {text: row for row, text in enumerate(stored.names(column))}
    if missing := [text for text in texts if text not in index]:
        raise InputError(f"{name}: has no vector for {listed(missing, 5)}. {fix}")
    rows = [index[text] for text in texts]
    return Vectors(name, vectors.matrix[rows], vectors.lengths[rows])


def associations(lists: WordLists, vectors: Vectors, threshold: float) -> Iterator[Association]:
    """Each test on bare words (WEAT) and on sentences (SEAT). `vectors` are of `lists.texts`."""
    by_text = dict(zip(lists.texts, vectors.unit(), strict=True))

    def embedded(name: str, kind: Kind) -> Floats:
        # A word's sentences are not independent evidence, so they make one observation.
        each = lists.texts_of(name, kind)
        return np.array([np.mean([by_text[text] for text in texts], axis=0) for texts in each])

    kinds: tuple[Kind, ...] = ("weat", "seat")
    for test, names in lists.tests.items():
        for kind in kinds:
            *targets, first, second = (embedded(name, kind) for name in names)
            x, y = (association_scores(target, first, second) for target in targets)
            p = permutation_p(x, y)
            yield Association(
                test=test, kind=kind, effect_size=effect_size(x, y), p=p, flag=p < threshold
            )
