"""Hashes a scorer's script, and recognizes the demo's toy scorer by that hash."""

import hashlib
from pathlib import Path

from ll144.resources import bundled

TOY_SCORER = "toy_scorer.py"


def script_digest(path: Path) -> str:
    """The file's SHA-256, the same for either kind of line ending, which a checkout may change."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def is_toy(digest: str) -> bool:
    """Whether `digest` is that of the demo's toy scorer, so that any copy is labeled a toy too."""
    toy = bundled("fixtures/demo") / TOY_SCORER
    return toy.is_file() and script_digest(toy) == digest
