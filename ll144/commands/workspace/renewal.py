"""Starts next year's audit in a folder of its own, from last year's and the new files."""

import shutil
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import IO

from ll144.commands.init.renewal import renew
from ll144.commands.workspace.audits import new_folder
from ll144.commands.workspace.config_file import ConfigFile
from ll144.commands.workspace.data_files import DATA
from ll144.commands.workspace.folders import CONFIG, safe_name, unused, write_atomically, writing
from ll144.commands.workspace.outside_files import outside_file
from ll144.config.editing import put
from ll144.config.outside_paths import LOOK, outside_paths
from ll144.errors import Error, InputError


def renew_audit(
    old: ConfigFile, name: str, uploads: Iterable[tuple[str, IO[bytes]]]
) -> tuple[Path, list[str]]:
    """Make the new audit's folder, whole or not at all. Returns it, and what to check."""
    workspace, folder = old.workspace, new_folder(old.workspace, name)
    workspace.inside(old.config.report.out)
    with workspace.scratch() as scratch:
        new, files = scratch / "new", []
        for upload, content in uploads:
            files.append(unused(new / DATA / (safe_name(PureWindowsPath(upload).name) or "export")))
            write_atomically(files[-1], content)
        if not files:
            raise InputError("Choose this year's files first.")
        old.confined()
        try:
            renewal = renew(old.path, files, new / CONFIG)
        except Error as error:
            raise InputError(str(error).replace(str(new / DATA), DATA)) from None
        for one in outside_paths(old.folder, old.config):
            # Nothing would show where the copy came from.
            renewal.notes += [outside_file(workspace, one)] * (one.key in LOOK)
        # Copies, so that the folder can be sent or the old one removed.
        for place, source in old.paths:
            if place[0] == "report" or place == ("input", "categories"):
                copy = unused(new / ("pictures" if place[-1] == "logo" else "look") / source.name)
                with writing(copy):
                    copy.parent.mkdir(exist_ok=True)
                    (shutil.copytree if source.is_dir() else shutil.copyfile)(source, copy)
                put(renewal.settings, place, copy.relative_to(new).as_posix())
        for path, results in renewal.copies.items():
            write_atomically(path, results)
        write_atomically(new / CONFIG, renewal.text().encode())
        with writing(folder):
            new.rename(folder)
    return folder, renewal.notes
