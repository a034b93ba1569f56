"""Sets of positions in a block of text, at one bit a byte, so that each step covers 64 bytes."""

import numpy as np
from numpy.typing import NDArray

Bitmap = NDArray[np.uint64]
Positions = NDArray[np.intp]
Bytes = NDArray[np.uint8]

CHUNK_BYTES = 400_000
"""Bytes that fit a processor's cache. Two of them are under the limit on a field."""


def where_equal(data: Bytes, *values: int) -> list[Bitmap]:
    """For each of `values`, where `data` has it. There is room for one position past the end."""
    packed = np.zeros((len(values), 8 * (len(data) // 64 + 1)), np.uint8)
    for start in range(0, len(data), CHUNK_BYTES):
        chunk = data[start : start + CHUNK_BYTES]
        for row, value in zip(packed, values, strict=True):
            bits = np.packbits(chunk == value, bitorder="little")
            row[start // 8 : start // 8 + len(bits)] = bits
    return list(packed.view("<u8"))


def positions(bits: Bitmap) -> Positions:
    words = np.flatnonzero(bits != 0)
    values = bits[words]
    below_lowest = values - np.uint64(1)
    if not (values & below_lowest).any():  # one in a word, as with the ends of long rows
        return np.asarray(words * 64 + np.bitwise_count(below_lowest))
    found = np.flatnonzero(np.unpackbits(values.view(np.uint8), bitorder="little").view(bool))
    return np.asarray(words[found >> 6] * 64 + (found & 63))


def count(bits: Bitmap) -> int:
    return int(np.bitwise_count(bits).sum())


def count_before(bits: Bitmap, places: Positions) -> Positions:
    """For each of `places`, how many of `bits` precede it."""
    words = places >> 6
    through = np.cumsum(np.bitwise_count(bits), dtype=np.int32)[words]
    later = np.bitwise_count(bits[words] >> (places & 63).astype(np.uint64))
    return np.asarray(through - later, np.intp)


def just_after(bits: Bitmap) -> Bitmap:
    """The positions that follow one of `bits`, and the first position."""
    moved = bits << np.uint64(1)
    moved[1:] |= bits[:-1] >> np.uint64(63)
    moved[0] |= np.uint64(1)
    return moved


def just_before(bits: Bitmap) -> Bitmap:
    moved = bits >> np.uint64(1)
    moved[:-1] |= bits[1:] << np.uint64(63)
    return moved


def beside(bits: Bitmap) -> Bitmap:
    return just_after(bits) | just_before(bits)


def between_pairs(bits: Bitmap) -> Bitmap:
    """From the first of `bits` to just before the second, from the third to the fourth, and on."""
    odd = bits.copy()
    for shift in (1, 2, 4, 8, 16, 32):
        odd ^= odd << np.uint64(shift)
    # A word's top bit now says whether it has an odd number, which inverts all the later words.
    odd[1:] ^= np.bitwise_xor.accumulate(odd[:-1].view(np.int64) >> 63).view(np.uint64)
    return odd
