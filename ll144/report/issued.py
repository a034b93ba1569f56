"""Finds the final reports in a report's folder, and keeps each before a run replaces it.

A kept report is a whole report's folder of its own, under `issued/`. Nothing here removes one.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ll144.errors import OutputError, advice
from ll144.report.output_folder import (
    MANIFEST,
    check_writable,
    locked,
    name_links,
    read_manifest,
    sha256,
    write_together,
)

ISSUED = "issued"
RESULTS = "confidential/results.json"

_UNFINISHED = ".unfinished"


class FinalReport(NamedTuple):
    folder: Path
    signed_on: date | None
    """None if its results are gone."""
    revision: int
    """0 for a report that revises none."""
    files: dict[str, str]
    """What its manifest lists."""

    def intact(self) -> set[str]:
        """The files that are still as they were written."""
        paths = {name: self.folder / name for name in self.files}
        return {n for n, path in paths.items() if path.is_file() and sha256(path) == self.files[n]}


def final_in(folder: Path) -> FinalReport | None:
    """The report in `folder`, by whichever release, unless it is known to be a draft."""
    try:
        files = read_manifest(folder / MANIFEST)
    except (OSError, OutputError):
        files = {}
    with suppress(OSError, ValueError, KeyError, TypeError):
        if not (results := json.loads((folder / RESULTS).read_bytes()))["final"]:
            return None
        day = date.fromisoformat(results["auditor"]["signed_on"])
        return FinalReport(
            folder, day, int((results.get("revision") or {}).get("number", 0)), files
        )
    with suppress(OSError):
        if b'class="stamp"' in (folder / "public/summary.html").read_bytes():
            return None
    in_doubt = "public/summary.pdf" in files and (folder / "public/summary.pdf").is_file()
    return FinalReport(folder, None, 0, files) if in_doubt else None


def _kept_in(out: Path) -> list[FinalReport]:
    found = filter(None, map(final_in, out.glob(f"{ISSUED}/[!.]*")))
    return sorted(found, key=_order, reverse=True)


def _order(one: FinalReport) -> tuple[int, date, int, str]:
    name = one.folder.name
    return one.revision, one.signed_on or date.min, len(name), name


def finals_in(out: Path) -> list[FinalReport]:
    """Each final report once: the current one if it is final, then those kept, the latest first."""
    finals = list(filter(None, [final_in(out)]))
    for one in _kept_in(out):
        if all(one.files != other.files for other in finals):
            finals.append(one)
    return finals


def write_report(out: Path, files: Mapping[str, bytes]) -> tuple[list[Path], FinalReport | None]:
    """Write an audit's files. Returns their paths, and the copy of any final that they replaced."""
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    # Under one lock, or a final that another run wrote meanwhile would be replaced uncopied.
    with locked(out):
        check_writable(out, files)
        kept = None if read_manifest(out / MANIFEST) == hashes else keep_final(out)
        paths = write_together(out, files)
        if any(name.endswith(".docx") for name in files):
            # These are made to be edited, and may well be saved in place.
            keep_final(out)
    return paths, kept


def keep_final(out: Path) -> FinalReport | None:
    """Copy the report in `out` if it is final, unless that has been done. Returns the copy.

    The caller has `out` locked.
    """
    if not (final := final_in(out)) or not final.files:
        return None
    try:
        intact = final.intact()
        copies = (one for one in _kept_in(out) if one.files == final.files)
        return next((one for one in copies if one.intact() >= intact), None) or _copy(final)
    except OSError as error:
        raise OutputError(
            f"{out / ISSUED}: the final report cannot be kept there ({error.strerror}), so it was "
            "left as it is and nothing was written.\nCheck that this is a folder that you may "
            "write to and that the disk has room"
            + advice(terminal=", or choose another place with --out.", app=", and try again.")
        ) from None


def _copy(final: FinalReport) -> FinalReport:
    """The copy takes its name only once all of it is on the disk."""
    out = final.folder
    name_links(out, [ISSUED])
    name = f"signed-{final.signed_on or 'undated'}" + f"-revision-{final.revision}" * bool(
        final.revision
    )
    places = (out / ISSUED / (name if n == 1 else f"{name}_{n}") for n in count(1))
    place, staging = next(p for p in places if not os.path.lexists(p)), out / ISSUED / _UNFINISHED
    shutil.rmtree(staging, ignore_errors=True)
    try:
        for part in ("public", "confidential"):
            # Whoever may not read the confidential folder may not read its copy.
            mode = (out / part).stat().st_mode if (out / part).is_dir() else 0o777
            (staging / part).mkdir(mode | 0o700, parents=True)
        for file in (file for file in (*final.files, MANIFEST) if (out / file).is_file()):
            (staging / file).parent.mkdir(parents=True, exist_ok=True)
            with (out / file).open("rb") as source, (staging / file).open("xb") as target:
                shutil.copyfileobj(source, target)
                target.flush()
                os.fsync(target.fileno())
        staging.rename(place)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return final._replace(folder=place)
