"""Reads embeddings from npy and Parquet files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ll144.errors import InputError, counted, listed, quoted
from ll144.formats.cells import column_text
from ll144.formats.parquet import read_parquet
from ll144.formats.source import ByteSource, from_path
from ll144.intake.headers import ranking_columns
from ll144.results.account import InputFile
from ll144.retrieval.vectors import Vectors, validated_vectors

_NPY, _PARQUET = b"\x93NUMPY", b"PAR1"
_ROWS_IN_A_BATCH = 20_000


@dataclass(frozen=True)
class VectorFile:
    """The content of an npy or Parquet file of vectors."""

    file: InputFile
    arrays: dict[str, NDArray[Any]]
    """By column. An npy file has one, with no name."""
    labels: pl.DataFrame
    """The columns that are not vectors, as text."""
    categories: Path | None
    """The user's folder of further headers."""

    def column_for(self, role: str) -> str | None:
        """The column whose header best matches `role`, if any does."""
        tiers = ranking_columns(role, self.labels.columns, self.categories)
        return tiers[0][0] if tiers else None

    def vectors(self) -> Vectors:
        """The file's vectors, validated. It must have exactly one in each row."""
        name, (matrix, *others) = self.file.name, self.arrays.values()
        if others:
            raise InputError(
                f"{name}: has several columns of vectors: {listed(self.arrays)}. Keep one."
            )
        if matrix.ndim != 2:
            raise InputError(
                f"{name}: holds an array of shape {matrix.shape}. Save one vector to a row, as "
                "(rows, dimensions)."
            )
        return validated_vectors(name, matrix)

    def names(self, column: str) -> pl.Series:
        """The values of `column`, which must be unique and not blank."""
        names = self.labels[column]
        for cause, faulty in (("is blank", names == ""), ("repeats", names.is_duplicated())):
            if faulty.any():
                rows = ", ".join(f"row {row + 1:,}" for row in faulty.arg_true().head(5))
                raise InputError(
                    f"{self.file.name}: column {quoted(column)} {cause}: {rows}. "
                    "Give each vector a name of its own."
                )
        return names


def holds_vectors(path: Path) -> bool:
    """Whether `path` is an npy file, or a Parquet file with a column of lists of numbers."""
    if not path.is_file():
        return False
    source = from_path(path)
    if (start := _magic_bytes(source)).startswith(_PARQUET):
        read_parquet(source)
        with source.open() as file:
            return any(map(_is_vector, pl.scan_parquet(file).collect_schema().values()))
    return start == _NPY


def open_vectors(path: Path, categories: Path | None = None) -> VectorFile:
    source = from_path(path)
    start, labels = _magic_bytes(source), pl.DataFrame()
    if start == _NPY and path.is_file():
        kind, arrays = "NumPy array", {"": _memory_map(path, source.name)}
    elif start.startswith(_PARQUET):
        kind, (arrays, labels) = "Parquet", _parquet(source)
    else:
        raise InputError(
            f"{source.name}: is neither an npy nor a Parquet file. Save the vectors with "
            "numpy.save (not savez or pickle), or as Parquet with a column of lists."
        )
    first = next(iter(arrays.values()))
    if not all(array.size for array in arrays.values()):
        raise InputError(f"{source.name}: holds no vectors. Export it again.")
    file = InputFile(
        name=source.name, sha256=source.sha256, size=source.size, description=kind, rows=len(first)
    )
    return VectorFile(file, arrays, labels, categories)


def _magic_bytes(source: ByteSource) -> bytes:
    with source.open() as file:
        return file.read(len(_NPY))


def _memory_map(path: Path, name: str) -> NDArray[Any]:
    try:
        array: NDArray[Any] = np.load(path, mmap_mode="r", allow_pickle=False)
    # NumPy parses the header as Python, and a damaged one can raise nearly anything.
    except Exception:
        raise InputError(
            f"{name}: is cut short or damaged, or holds Python objects, which ll144 never "
            "unpickles. Save a plain array of numbers with numpy.save."
        ) from None
    if array.dtype.kind not in "fiu" or array.ndim == 0:
        raise InputError(
            f"{name}: holds {quoted(str(array.dtype))} in the shape {array.shape}, not vectors "
            "of real numbers. Save the embeddings as float32."
        )
    return np.asarray(array)[np.newaxis] if array.ndim == 1 else np.asarray(array)


def _is_vector(kind: pl.DataType) -> bool:
    return isinstance(kind, pl.List | pl.Array) and kind.inner.is_numeric()


def _parquet(source: ByteSource) -> tuple[dict[str, NDArray[Any]], pl.DataFrame]:
    read_parquet(source)  # It refuses a damaged file, on which polars might abort.
    with source.open() as file:
        scan = pl.scan_parquet(file)
        schema, rows = scan.collect_schema(), scan.select(pl.len()).collect().item()
        lists = [name for name, kind in schema.items() if _is_vector(kind)]
        floats = [at for at, kind in enumerate(schema.values()) if kind.is_float()]
        if not lists and len(floats) < 2:
            raise InputError(
                f"{source.name}: has no vectors among {listed(schema)}. Store them as a column of "
                "lists of numbers, or as one column of floats for each dimension."
            )
        vectors = {name: pl.col(name).cast(pl.List(pl.Float32)) for name in lists} or {
            "": pl.concat_list(pl.nth(floats).cast(pl.Float32))
        }
        arrays = {
            name: _matrix(source.name, scan.select(column), rows)
            for name, column in vectors.items()
        }
        plain = [
            at
            for at, kind in enumerate(schema.values())
            if not (kind.is_nested() or kind.is_float())
        ]
        labels = scan.select(pl.nth(plain)).collect() if plain else pl.DataFrame()
    return arrays, pl.DataFrame([column_text(column).alias(column.name) for column in labels])


def _matrix(name: str, scan: pl.LazyFrame, rows: int) -> NDArray[np.float32]:
    """A column of lists as a matrix, read in batches so that it is never in memory twice."""
    matrix = np.empty((0, 0), np.float32)
    for start in range(0, rows, _ROWS_IN_A_BATCH):
        lists = scan.slice(start, _ROWS_IN_A_BATCH).collect().to_series()
        sizes = lists.list.len().fill_null(0)
        if start == 0:
            matrix = np.empty((rows, sizes[0]), np.float32)
        if len(odd := (sizes != matrix.shape[1]).arg_true()):
            raise InputError(
                f"{name}: the vector in row {start + odd[0] + 1:,} has "
                f"{counted(sizes[odd[0]], 'dimension')}, and the one in row 1 has "
                f"{matrix.shape[1]:,}. Embed every row with the same model."
            )
        if matrix.size:
            matrix[start : start + len(lists)] = lists.list.to_array(matrix.shape[1]).to_numpy()
    return matrix
