"""Holds a matrix of validated (finite, nonzero) vectors, and reads it a block at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ll144.errors import InputError, counted
from ll144.retrieval.people import Floats, Ints

Float32s = NDArray[np.float32]

_NUMBERS_IN_A_BLOCK = 1 << 22
# Outside these, squares are lost in single precision.
_SHORTEST, _LONGEST = 1e-15, 1e15


@dataclass(frozen=True)
class Vectors:
    name: str
    """Their file or model, for messages."""
    matrix: NDArray[Any]
    """A row for each, as stored: perhaps a memory map, and of any type of number."""
    lengths: Float32s

    def __len__(self) -> int:
        return len(self.matrix)

    @property
    def dimensions(self) -> int:
        return int(self.matrix.shape[1])

    def blocks(self) -> Iterator[tuple[slice, Float32s]]:
        return _blocks(self.matrix)

    def unit(self, rows: Ints | slice = slice(None)) -> NDArray[np.float64]:
        """The vectors at `rows`, scaled to length 1. A row's position does not affect it."""
        chosen = np.array(self.matrix[rows], np.float64, order="C")
        chosen /= np.sqrt((chosen * chosen).sum(axis=1, keepdims=True))
        return chosen

    def require_same_dimensions(self, other: "Vectors") -> None:
        """Raise InputError unless `other` has the same number of dimensions."""
        if other.dimensions != self.dimensions:
            raise InputError(
                f"{other.name}: its vectors have {counted(other.dimensions, 'dimension')}, and "
                f"those of {self.name} have {self.dimensions:,}. Embed both with the same model."
            )


def validated_vectors(name: str, matrix: NDArray[Any], per_row: int = 1) -> Vectors:
    """Validate `matrix` as finite, nonzero vectors, `per_row` of them from each row of the file."""
    lengths = np.empty(len(matrix), np.float32)
    for rows, block in _blocks(matrix):
        lengths[rows] = np.sqrt(np.einsum("ij,ij->i", block, block))
    faults = {
        "has NaN, a blank, or an infinite or huge number": ~(lengths < _LONGEST),
        "is all zeros, or as good as, and so has no direction": lengths < _SHORTEST,
    }
    for cause, faulty in faults.items():
        if len(bad := np.unique(np.flatnonzero(faulty) // per_row + 1)):
            shown = ", ".join(f"row {row:,}" for row in bad[:5]) + " and more" * (len(bad) > 5)
            raise InputError(
                f"{name}: in {counted(len(bad), 'row')}, a vector {cause}: {shown} (counted "
                "from 1).\nEmbed those again, or remove them from every input."
            )
    return Vectors(name, matrix, lengths)


def row_cosines(first: Floats, second: Floats) -> NDArray[np.float64]:
    """The cosine between each row of `first` and the same row of `second`; 0 for a zero vector."""
    lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    return np.asarray((first * second).sum(axis=1) / np.maximum(lengths, _SHORTEST**2))


def _blocks(matrix: NDArray[Any]) -> Iterator[tuple[slice, Float32s]]:
    step = max(1, _NUMBERS_IN_A_BLOCK // matrix.shape[1])
    for start in range(0, len(matrix), step):
        rows = slice(start, start + step)
        with np.errstate(over="ignore"):
            block = np.asarray(matrix[rows], np.float32)
        yield rows, block
