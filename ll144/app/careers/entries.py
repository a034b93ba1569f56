"""Adds, changes and removes a register's entries: the employer, tools, audits, jobs, requests."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from secrets import token_hex
from typing import Any, NamedTuple

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ll144.app.audit.saving import plain_value
from ll144.app.careers import fields
from ll144.app.careers.current import NEW, open_register
from ll144.app.forms import Field, FieldError, Form, digest
from ll144.app.state import app_state
from ll144.commands.notice.languages import language_name
from ll144.commands.workspace.register_file import RegisterFile
from ll144.config import editing
from ll144.config.editing import Settings, put, table_at, value_at
from ll144.config.loading import InvalidSettingsError
from ll144.config.register import REGISTER
from ll144.errors import Error, InputError


class EntryKind(NamedTuple):
    fields: Callable[[fields.Fields], Iterator[Field]]
    title: str
    new_title: str = ""
    """Empty for what can be neither added nor removed."""
    identity: tuple[str, ...] = ()
    """The keys that tell an entry from one that has since taken its number."""


_KINDS = {
    "employer": EntryKind(fields.employer, "About the employer"),
    "tools": EntryKind(fields.tool, "About {tool}", "Add a tool", ("name",)),
    "coverage": EntryKind(fields.coverage, "Does the law cover {tool}?"),
    "audits": EntryKind(
        fields.audit, "An audit of {tool}", "Add an audit of {tool}", ("summary", "url")
    ),
    "jobs": EntryKind(fields.job, "Does the law cover this job?", "Record a job", ("title",)),
    "requests": EntryKind(
        fields.request, "A request about the data", "Record a request", ("received_on", "reference")
    ),
}
_ADDRESS = re.compile(
    r"employer|(tools|jobs|requests)\.(\d{1,4}|new)|tools\.\d{1,4}\.(coverage|audits\.(\d{1,4}|new))"
)
_MOVED = (
    "This entry was renamed or removed elsewhere, so nothing was changed. Go back to the list of "
    "tools, and open it again."
)
_REPLACED = (
    "The summary is replaced, so what you recorded of reading and posting the earlier one is "
    "cleared. Post the page again, and record the day."
)


class Entry(NamedTuple):
    """The entry that an address such as "tools.0.audits.new" names."""

    file: RegisterFile
    name: str
    path: tuple[str | int, ...]
    is_new: bool

    @classmethod
    def open(cls, key: str, address: str) -> "Entry":
        if not _ADDRESS.fullmatch(address):
            abort(404)
        settings, path = (file := open_register(key)).settings(), list[str | int]()
        for part in address.split("."):
            length = len(value_at(settings, path) or ())
            if part.isdigit() and int(part) >= length:
                if request.method == "POST":
                    raise InputError(_MOVED)
                abort(404)
            path.append(length if part == NEW else int(part) if part.isdigit() else part)
        name = next(part for part in reversed(path) if isinstance(part, str))
        return cls(file, name, tuple(path), address.endswith(NEW))

    @property
    def kind(self) -> EntryKind:
        return _KINDS[self.name]

    @property
    def tool(self) -> str:
        is_tools = self.path[0] == "tools" and (self.name != "tools" or not self.is_new)
        return self.file.register.tools[int(self.path[1])].name if is_tools else ""

    @property
    def identity(self) -> str:
        settings, keys = self.file.settings(), () if self.is_new else self.kind.identity
        return digest(self.tool, [value_at(settings, (*self.path, key)) for key in keys])

    def check_identity(self) -> None:
        if request.form.get("entry") != self.identity:
            raise InputError(_MOVED)


def edit(key: str, entry: str) -> ResponseReturnValue:
    state = app_state()
    with state.saving:
        memory = state.memory(open_register(key).folder)
        sent = digest(request.path, list(request.form.lists()))
        if request.method == "POST" and memory.last_form and memory.last_form[0] == sent:
            return redirect(url_for("careers.overview.overview"), 303)  # Pressed twice.
        opened = Entry.open(key, entry)
        form = Form(list(opened.kind.fields(fields.Fields(opened.file, opened.path))))
        if request.method == "POST":
            opened.check_identity()
            if _saved(opened, form):
                memory.last_form = sent, form
                return redirect(_next(opened, form), 303)
    title = opened.kind.new_title if opened.is_new else opened.kind.title
    page = render_template(
        "careers/entry.html",
        title=title.format(tool=opened.tool),
        form=form,
        opened=opened,
        entry=entry,
        once=token_hex(8),
        language_name=language_name,
    )
    return page, form.status


def _next(opened: Entry, form: Form) -> str:
    if opened.name == "tools" and opened.is_new:
        flash(f"“{form.text('name')}” is saved. Add its latest audit now, or come back to that.")
        return url_for("careers.entries.edit", entry=f"tools.{opened.path[1]}.audits.{NEW}")
    if opened.name == "employer" and not opened.file.register.tools:
        return url_for("careers.entries.edit", entry=f"tools.{NEW}")
    return url_for("careers.overview.overview")


def _saved(opened: Entry, form: Form) -> bool:
    file, settings = opened.file, opened.file.settings()
    form.receive(request.form, {})
    try:
        if "summary" in form and (upload := request.files.get("upload")):
            form.typed["summary"] = file.keep_summary(upload.filename or "", upload.stream)
        elif "summary" in form and "no_summary" in request.form:
            form.typed["summary"] = ""
    except Error as error:
        form.errors["summary"] = str(error)
    if opened.is_new:
        table_at(settings, opened.path)
    for name in form.typed:
        try:
            put(settings, form[name].path, _value(form, name, file))
        except FieldError as error:
            form.errors[name] = str(error)
    is_audit = opened.name == "audits" and not opened.is_new
    is_cleared = is_audit and _clear_if_replaced(file.settings(), settings, opened.path)
    if "decisions" in form and not form.value("decisions"):
        form.errors["decisions"] = "Choose hiring, promotion or both."
    try:
        changed = file.changed(settings)
        if not form.errors:
            file.keep_dated_notices(changed, date.today())
            changed.save()
            if is_cleared:
                flash(_REPLACED)
    except InvalidSettingsError as error:
        for path, cause in error.problems:
            name = next((x.name for x in form.fields if path[: len(x.path)] == x.path), "")
            cause = "Fill this in." if cause.startswith("is needed") else cause
            form.errors.setdefault(name, cause[:1].upper() + cause[1:])
    except Error as error:
        form.errors[""] = str(error)
    return not form.errors


def _clear_if_replaced(before: Settings, after: Settings, path: tuple[str | int, ...]) -> bool:
    """Clear what was said of a summary that another replaces, unless it was said anew just now."""
    old, new = table_at(before, path), table_at(after, path)

    def differ(*keys: str) -> bool:
        return any(str(old.get(key) or "") != str(new.get(key) or "") for key in keys)

    # A PDF that is added beside its link, or taken from it, is still the same summary.
    is_swapped = all(one.get("summary") for one in (old, new))
    is_replaced = differ("summary") and (is_swapped or differ("url", "date"))
    if not (is_replaced or (differ("url") and not new.get("summary"))):
        return False
    stale = [key for key in ("read_through", "posted_on") if old.get(key) and not differ(key)]
    for key in stale:
        del new[key]
    return bool(stale)


def _value(form: Form, name: str, file: RegisterFile) -> Any:
    value, one = plain_value(form, name), form[name]
    if one.path[-1] in fields.LINES:
        lines = (re.sub(r"^[-*•]\s+", "", line.strip()) for line in value.splitlines())
        return list(filter(None, lines)) or None
    if name == "summary" and value and not file.workspace.holds_all(file.folder / value):
        raise FieldError(name, "Choose the summary's PDF again.")
    return fields.BOOLEANS.get(value, value) if one.kind == "radios" else value


def remove(key: str, entry: str) -> ResponseReturnValue:
    state, back = app_state(), url_for("careers.overview.overview")
    with state.saving:
        opened = Entry.open(key, entry)
        if opened.is_new or not opened.kind.new_title:
            abort(404)
        if request.method == "POST":
            opened.check_identity()
            editing.remove(settings := opened.file.settings(), opened.path)
            changed = opened.file.changed(settings)
            state.workspace.copy_to_bin(opened.file.folder / REGISTER)
            changed.save()
            flash("It is removed. The bin has a copy of the list as it was.")
            return redirect(back, 303)
    what = {
        "tools": f"“{opened.tool}”",
        "audits": f"this audit of {opened.tool}",
        "jobs": "this job",
        "requests": "this request",
    }
    message = "It will no longer be in your record."
    if opened.name == "tools":
        message = (
            "If you have stopped using it, keep it and give its last use instead: its audit must "
            "stay posted for six months after that."
        )
    return render_template(
        "careers/remove.html",
        title=f"Remove {what[opened.name]}?",
        message=message,
        back=back,
        identity=opened.identity,
    )
