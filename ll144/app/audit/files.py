"""The Files page: adding, replacing and removing data, and its first rows as understood."""

from pathlib import Path

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ll144.app.audit.current import Audit
from ll144.app.audit.steps import FILES
from ll144.app.state import AppState, app_state
from ll144.app.uploads import chosen_files
from ll144.commands.workspace.config_file import ConfigFile
from ll144.commands.workspace.data_files import (
    DATA,
    employer_of,
    store_upload,
    unused_files,
    used_files,
    with_replacement,
    without_file,
)
from ll144.commands.workspace.file_parts import FilePart, parts_in_use
from ll144.commands.workspace.folders import writing
from ll144.commands.workspace.placement import placed, propose_placement
from ll144.commands.workspace.review import review_version
from ll144.errors import Error, InputError, listed


def files(key: str) -> ResponseReturnValue:
    audit = Audit.open(key, FILES)
    if request.method == "POST":
        add_files(audit)
        return redirect(url_for(FILES.view), 303)
    file, paths = audit.file, _every_file(audit.file)
    parts = audit.computed(
        "parts", files_version(file), lambda: [parts_in_use(file, path) for path in paths]
    )
    employers = {path: employer_of(audit.config, path) for path in paths}
    return audit.page("files", files=parts, employers=employers, shown=_problems_of(parts))


def _every_file(file: ConfigFile) -> list[Path]:
    return [*used_files(file.config), *unused_files(file)]


def files_version(file: ConfigFile) -> str:
    return f"{review_version(file)} {list(map(file.stamp, unused_files(file)))}"


def _problems_of(parts: list[list[FilePart]]) -> list[str]:
    return [part.problem for own in parts for part in own if part.problem]


def add_files(audit: Audit) -> None:
    """Store the request's files, and start working out how they belong."""
    uploads = chosen_files()
    if not uploads:
        flash("Choose a file first.", "problem")
    new, held = list[Path](), list[str]()
    for upload in uploads:
        try:
            path, is_new = store_upload(audit.file, upload.filename or "", upload.stream)
        except Error as error:
            flash(str(error), "problem")
            break
        new.append(path) if is_new else held.append(path.name)
    if held:
        flash(f"Already here, so not added again: {listed(held, 5)}.")
    if new:
        state, file = app_state(), audit.file
        audit.act(("place", *new), "new", lambda: _place(state, file, new))


def _place(state: AppState, file: ConfigFile, new: list[Path]) -> None:
    placement = propose_placement(file.reread(), new)
    with state.saving:
        placed(file.reread(), placement).save()


def named_file(audit: Audit) -> Path:
    """The audit's file that the address names. Its name is only compared, never opened."""
    files = {audit.file.relative(path): path for path in _every_file(audit.file)}
    return files.get(request.args.get("name", "")) or abort(redirect(url_for(FILES.view), 303))


def replace(key: str) -> ResponseReturnValue:
    audit = Audit.open(key, FILES)
    old, problem = named_file(audit), ""
    if request.method == "POST":
        try:
            _replace(audit, old)
            return redirect(url_for(FILES.view), 303)
        except Error as error:
            problem = str(error)
    return audit.page("replace", 422 if problem else 200, path=old, problem=problem)


def _replace(audit: Audit, old: Path) -> None:
    if not (upload := request.files.get("files")) or not upload.filename:
        raise InputError("Choose a file first.")
    new, is_new = store_upload(audit.file, upload.filename, upload.stream)
    if not is_new and (new == old or new in used_files(audit.config)):
        raise InputError(
            f"That is the same as {new.name}, which is here already. Choose the corrected file."
        )
    with app_state().saving:
        audit.save(with_replacement(audit.reload(), old, new))
        _discard(audit, old)
    flash(f"“{new.name}” has taken the place of “{old.name}”, with the same settings.")


def _discard(audit: Audit, path: Path) -> None:
    """Another audit may use a file outside this one's folder, so that stays where it is."""
    audit.memory.last_change = None
    own = audit.file.is_inside(path) and path.resolve().is_relative_to(audit.file.folder.resolve())
    if own and path.exists() and path not in (named for _, named in audit.file.paths):
        # Restored, it has to come back to where the Files page looks for files that are not used.
        with writing(folder := audit.file.workspace.inside(audit.file.folder / DATA)):
            folder.mkdir(exist_ok=True)
        audit.file.workspace.move_to_bin(path, restore_to=folder)


def remove(key: str) -> ResponseReturnValue:
    audit = Audit.open(key, FILES)
    path = named_file(audit)
    if request.method != "POST":
        return render_template(
            "confirm.html",
            title=f"Remove “{path.name}” from this audit?",
            message="The audit will no longer read it. If it is in the audit's own folder, it goes "
            "to the bin, from which you can restore it. Answers about codes or faults in the data "
            "are asked again if the other files need them.",
            back=url_for(FILES.view),
        )
    with app_state().saving:
        audit.save(without_file(audit.reload(), path))
        _discard(audit, path)
    flash(f"“{path.name}” is removed.")
    return redirect(url_for(FILES.view), 303)
