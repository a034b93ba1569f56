"""Reads and saves an employer's `tools.toml` in a workspace, and adds summaries to it."""

import hashlib
import os
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from datetime import date
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import IO

from ll144.commands.post.history import History, history_path, update_history
from ll144.commands.workspace.config_file import ConfigFile, save_text
from ll144.commands.workspace.folders import Workspace, safe_name, unused, write_atomically
from ll144.commands.workspace.outside_files import outside_files
from ll144.config.editing import Settings, with_values
from ll144.config.loading import path_keys
from ll144.config.outside_paths import leads_outside, paths_in
from ll144.config.register import (
    REGISTER,
    REGISTER_VERSION,
    Register,
    RegisteredTool,
    register_of_file,
    same_name,
)
from ll144.config.toml import read_strict_toml
from ll144.errors import Error, InputError
from ll144.file_types import is_pdf
from ll144.report.output_folder import COPY_MANIFEST, manifest_of

POSTING = "posting"
"""The folder, beside the register, to which the app writes."""

_SUMMARIES = "summaries"
_LARGEST_SUMMARY = 100_000_000
_NEW = f"""\
# An employer's automated hiring tools. The app and `ll144 post` both read this.
version = {REGISTER_VERSION}
"""


@dataclass(frozen=True)
class RegisterFile:
    """A register as it stood when it was read."""

    workspace: Workspace
    folder: Path
    text: str
    register: Register
    _settings: Settings

    @classmethod
    def read(cls, workspace: Workspace, folder: Path) -> "RegisterFile":
        path = workspace.inside(folder / REGISTER)
        text, settings = read_strict_toml(path, path_keys(Register))
        return cls(workspace, folder, text, register_of_file(path, settings), settings)

    def settings(self) -> Settings:
        """A copy of its plain values, to change and hand to `changed`."""
        return deepcopy(self._settings)

    def changed(self, settings: Settings) -> "RegisterFile":
        """The file as it would be with `settings`. Nothing is written until `save`."""
        register = register_of_file(self.folder / REGISTER, settings)
        text = with_values(self.text, settings)
        return RegisterFile(self.workspace, self.folder, text, register, deepcopy(settings))

    def save(self) -> None:
        save_text(self.folder / REGISTER, self.text)

    @property
    def history_path(self) -> Path:
        return self.workspace.inside(history_path(self.folder / REGISTER))

    def keep_dated_notices(self, changed: "RegisterFile", today: date) -> None:
        """Remember what a notice said before `changed` adds to it, or as it gets a later day."""
        update_history(self.history_path, lambda history: self._dated(history, changed, today))

    def _dated(self, history: History, changed: "RegisterFile", today: date) -> History:
        for old, new in zip(self.register.tools, changed.register.tools, strict=False):
            is_known = bool(history.of_tool(self.register, old))
            is_dated = any(map(old.notified_on, old.audiences))
            if is_dated and not is_known and set(new.assesses) - set(old.assesses):
                history = history.with_notices(_with_only(self.register, old), today)
            days = ((who, old.notified_on(who), new.notified_on(who)) for who in new.audiences)
            if again := [(new.name, who) for who, was, now in days if was and now and was < now]:
                history = history.with_notices(_with_only(changed.register, new), today, again)
        return history

    def relative(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.folder)).as_posix()

    def _warranties(self) -> list[ConfigFile]:
        """The audits that it names and that can be read. A review says so of any other."""
        found = []
        for path in filter(None, (tool.warranty for tool in self.register.tools)):
            with suppress(Error):
                found.append(ConfigFile.read(self.workspace, path.parent, path.name))
        return found

    def confined(self) -> Register:
        """The register, once it is known to name nothing outside the workspace."""
        for _, path in paths_in(self.register):
            if not self.workspace.holds_all(path):
                raise InputError(
                    f"This list of tools uses {os.path.normpath(path)}, which is not a file inside "
                    f"{self.workspace.root}. The app uses nothing outside that folder. Add the "
                    "file again, or start the app on a folder that holds both."
                )
        for warranty in self._warranties():
            warranty.confined()
        return self.register

    def outside_files(self) -> list[str]:
        """A sentence for each file that it takes from another folder, or would write there."""
        found = outside_files(self.workspace, self.folder, self.register)
        if target := leads_outside(self.folder, self.folder / POSTING):
            found.append(f"The folder “{POSTING}” is a link, so the files are written to {target}.")
        return found

    def version(self) -> str:
        """A digest that changes with the register and with the files that it names."""
        stamps = [self.workspace.stamp(path) for _, path in paths_in(self.register)]
        stamps += [warranty.version() for warranty in self._warranties()]
        return hashlib.sha256(f"{self.text}{stamps}".encode()).hexdigest()[:24]

    def keep_summary(self, name: str, upload: IO[bytes], web_page: bytes | None = None) -> str:
        """Save a summary's PDF in the folder. Returns its path as the register names it."""
        name = safe_name(PureWindowsPath(name).name) or "summary"
        if len(content := upload.read(_LARGEST_SUMMARY + 1)) > _LARGEST_SUMMARY:
            raise InputError(f"{name} is over 100 MB, which no summary is. Choose its PDF.")
        if not is_pdf(content):
            raise InputError(f"{name} is not a PDF. Save it as one, or give its web address.")
        folder = self.workspace.inside(self.folder / _SUMMARIES)
        kept = (p for p in sorted(folder.glob("*.pdf")) if self.workspace.holds(p) and p.is_file())
        if not (path := next((one for one in kept if one.read_bytes() == content), None)):
            path = unused(folder / f"{name[:-4] if name.lower().endswith('.pdf') else name}.pdf")
            write_atomically(path, content)
        if web_page:
            page = path.with_suffix(".html")
            manifest = manifest_of({path.name: content, page.name: web_page})
            write_atomically(self.workspace.inside(page), web_page)
            write_atomically(self.workspace.inside(path.with_suffix(COPY_MANIFEST)), manifest)
        return self.relative(path)


def _with_only(register: Register, tool: RegisteredTool) -> Register:
    return register.model_copy(update={"tools": (tool,)})


def register_for(workspace: Workspace, employer: str, *, synthetic: bool = False) -> RegisterFile:
    """The register of `employer`, which is started if the workspace has none."""
    if not employer.strip():
        raise InputError("Give the employer's name, as candidates know it.")
    for folder in workspace.work(REGISTER).values():
        with suppress(Error):
            file = RegisterFile.read(workspace, folder)
            if same_name(file.register.employer.name, employer):
                return file
    name = safe_name(f"Careers page of {employer}")
    names = (workspace.root / f"{name}{f' ({n})' * (n > 1)}" for n in count(1))
    folder = next(one for one in names if not os.path.lexists(one))
    facts: Settings = {"name": employer.strip()} | ({"synthetic": True} if synthetic else {})
    text = with_values(_NEW, {"version": REGISTER_VERSION, "employer": facts})
    save_text(folder / REGISTER, text)
    return RegisterFile.read(workspace, folder)
