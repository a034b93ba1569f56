"""Writes a set of output files so that they appear together or not at all.

A manifest lists the files with their hashes. The next run replaces exactly those, and stops
rather than touch a file that someone else wrote or edited. Runs into one folder take turns.
"""

import hashlib
import json
import re
import shutil
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from ll144.config.outside_paths import leads_outside
from ll144.errors import OutputError, advice
from ll144.locks import folder_lock
from ll144.notes import note

MANIFEST = "confidential/manifest.json"
COPY_MANIFEST = ".manifest.json"
"""The ending of the manifest beside a summary that was copied out of its audit's folder."""
_FORMAT, _VERSION = "ll144-manifest", 1
_LONGEST_STEM = 60
_STAGING_FOLDER = ".ll144-unfinished"
_MANIFEST_NAME = "manifest-name"


def write_together(
    folder: Path, files: Mapping[str, bytes], manifest: str = MANIFEST, **about: object
) -> list[Path]:
    """Write `files`, named by their paths within `folder`, in place of the last run's.

    `about` goes into the manifest.
    """
    hashes = _hashes(files)
    contents = {**files, manifest: _listing(hashes, **about)}
    with locked(folder):
        _undo(folder, manifest)
        earlier = read_manifest(folder / manifest)
        _check_replaceable(folder, earlier, hashes)
        name_links(folder, {PurePosixPath(name).parent for name in (*earlier, *contents)})
        try:
            _swap(folder, contents, manifest, [*{**earlier, **hashes}])
        finally:
            _undo(folder, manifest)
    return [folder / name for name in contents]


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of `folder`, and explain the system's refusal to write there."""
    try:
        with folder_lock(folder):
            yield
    except OSError as error:
        raise OutputError(_explain(folder, error)) from None


def name_links(folder: Path, parts: Iterable[PurePosixPath | str]) -> None:
    """Tell the user of each of these folders within `folder` that really lies elsewhere."""
    for path in sorted(folder / part for part in parts):
        if target := leads_outside(folder, path):
            note(f"{path} leads outside {folder} by a link, to {target}. Files are written there.")


def _hashes(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def _listing(hashes: dict[str, str], **about: object) -> bytes:
    listing = {"format": _FORMAT, "version": _VERSION, **about, "files": hashes}
    return f"{json.dumps(listing, indent=2)}\n".encode()


def manifest_of(files: Mapping[str, bytes]) -> bytes:
    return _listing(_hashes(files))


def is_listed(manifest: Path, files: Mapping[str, bytes]) -> bool:
    """Whether `manifest` can be read, and has each of `files` as it is."""
    with suppress(OSError, OutputError):
        return _hashes(files).items() <= read_manifest(manifest).items()
    return False


def check_writable(folder: Path, files: Mapping[str, bytes]) -> None:
    """Raise what would stop an audit's `files` from being written, before anything else is done."""
    with locked(folder):
        _undo(folder, MANIFEST)
        _check_replaceable(folder, read_manifest(folder / MANIFEST), _hashes(files))


def recover(folder: Path) -> None:
    """Put back an audit's report that a killed run left half replaced."""
    if is_taken(folder / _STAGING_FOLDER):
        with locked(folder):
            _undo(folder, MANIFEST)


def file_stem(name: str) -> str:
    """`name` in letters, digits and hyphens that suit any disk and any web address."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", plain.lower()[:_LONGEST_STEM]))


def is_taken(path: Path) -> bool:
    """Whether `path` exists. An impossible name is left for `write_new` to explain."""
    with suppress(OSError):
        return path.exists()
    return False


def write_new(path: Path, content: bytes) -> None:
    """Write a file that its user will go on to edit, and so never over one that exists."""
    opened = False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            opened = True
            file.write(content)
    except OSError as error:
        if opened:
            with suppress(OSError):
                path.unlink()
        raise OutputError(
            f"{path}: cannot be written ({error.strerror}). "
            "Check that the disk has room, or name a file in a folder that you may write to."
        ) from None


def read_manifest(path: Path) -> dict[str, str]:
    """The hash of each file that a manifest lists; nothing if there is no manifest."""
    if not path.is_file():
        return {}
    try:
        content = json.loads(path.read_bytes())
        if content["format"] == _FORMAT and all(map(_is_inside, content["files"])):
            return dict(content["files"])
    except (ValueError, KeyError, TypeError):
        pass
    raise OutputError(
        f"{path}: is not a manifest that ll144 wrote, so nothing was written.\n"
        + advice(
            terminal="Move the earlier report away, or choose another place with --out.",
            app="Move the earlier report out of the audit's folder, and try again.",
        )
    )


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_inside(name: str) -> bool:
    """Whether `name` is a relative path that stays inside its folder, on any system."""
    paths = PurePosixPath(name), PureWindowsPath(name)
    return bool(name) and not any(path.anchor or ".." in path.parts for path in paths)


def _check_replaceable(folder: Path, earlier: Mapping[str, str], new: Mapping[str, str]) -> None:
    """Refuses to replace a file that ll144 did not write, that was edited, or that is open."""
    for name in {**earlier, **new}:
        path = folder / name
        if not path.exists():
            continue
        if not path.is_file() or sha256(path) not in (earlier.get(name), new.get(name)):
            cause = "was changed after ll144 wrote it" if name in earlier else "is not ll144's own"
            raise OutputError(
                f"{path}: {cause}, so nothing was written.\n"
                + advice(
                    terminal="Move or rename it, or choose another place with --out.",
                    app="Move or rename it, and try again.",
                )
            )
        # Excel leaves this beside a workbook that it has open.
        if path.with_name(f"~${path.name}").exists():
            raise PermissionError(13, "it is open in another program", str(path))


def _swap(folder: Path, contents: Mapping[str, bytes], manifest: str, replaced: list[str]) -> None:
    """Stages the new files, moves the old ones aside, and moves the new ones in.

    The manifest leaves first and arrives last, so its presence marks a complete report.
    """
    staging = folder / _STAGING_FOLDER
    for name, content in contents.items():
        (staging / "new" / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / "new" / name).write_bytes(content)
    (staging / _MANIFEST_NAME).write_text(manifest, "utf-8")
    (staging / "old").mkdir()
    for name in (manifest, *replaced):
        if (folder / name).exists():
            _move(folder / name, staging / "old" / name)
    (staging / "arriving").touch()
    for name in contents:
        _move(staging / "new" / name, folder / name)


def _undo(folder: Path, manifest: str) -> None:
    """Put back the earlier report if a swap stopped halfway, in this run or a killed one."""
    staging = folder / _STAGING_FOLDER
    if not staging.is_dir():
        return
    if any(path.is_symlink() and path.is_dir() for path in (staging, *staging.rglob("*"))):
        # Putting its files back would move them in from wherever the link leads.
        raise OutputError(
            f"{staging}: is or holds a link to another folder, which ll144 did not make, so "
            "nothing was written. Remove that link."
        )
    # The killed run may be another command's. Earlier releases did not record its manifest.
    if (record := staging / _MANIFEST_NAME).is_file():
        named = record.read_text("utf-8", "replace")
        manifest = named if _is_inside(named) and named.isprintable() else manifest
    elif any((staging / side / MANIFEST).exists() for side in ("old", "new")):
        manifest = MANIFEST
    if (staging / "old").is_dir() and not (folder / manifest).exists():
        if (staging / "arriving").exists():
            for name, digest in read_manifest(staging / "new" / manifest).items():
                if (folder / name).is_file() and sha256(folder / name) == digest:
                    (folder / name).unlink()
            (staging / "arriving").unlink()
        kept = [path for path in (staging / "old").rglob("*") if path.is_file()]
        for path in sorted(kept, key=lambda path: path == staging / "old" / manifest):
            _move(path, folder / path.relative_to(staging / "old"))
    shutil.rmtree(staging)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)


def _explain(folder: Path, error: OSError) -> str:
    path = Path(error.filename or folder)
    place = folder if _STAGING_FOLDER in path.parts else path
    fix = "Check that it is a folder that you may write to and that the disk has room"
    if isinstance(error, PermissionError) and place.suffix:
        fix = "Close it if Acrobat, Excel or another program has it open"
    return (
        f"{place}: cannot be written ({error.strerror}). Any earlier report is as it was.\n{fix}"
        + advice(terminal=", or choose another place with --out.", app=", and try again.")
    )
