"""Starts a register, shows what it holds and what is due, and lets an issued audit join it."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ll144.app.careers.current import fix_address, open_register, reviewed
from ll144.app.forms import Field, Form, tidied
from ll144.app.state import app_state
from ll144.commands.notice.languages import language_name
from ll144.commands.workspace.folders import ROOT_KEY
from ll144.commands.workspace.register_file import RegisterFile, register_for
from ll144.config.register import REGISTER
from ll144.errors import Error, InputError


def _key(file: RegisterFile) -> str:
    return ROOT_KEY if file.folder == file.workspace.root else file.folder.name


def start() -> ResponseReturnValue:
    state = app_state()
    started = state.workspace.work(REGISTER)
    if len(started) == 1 and request.method != "POST" and "another" not in request.args:
        return redirect(url_for("careers.overview.overview", key=next(iter(started))), 303)
    hint = "Or the employment agency's, as it should stand on the page."
    form = Form([Field("name", "The employer's name", "text", hint=hint)])
    if request.method == "POST":
        form.typed["name"] = tidied(request.form.get("name", ""))
        try:
            with state.saving:
                file = register_for(state.workspace, form.text("name"))
            return redirect(url_for("careers.entries.edit", key=_key(file), entry="employer"), 303)
        except Error as error:
            form.errors["name"] = str(error)
    return render_template("careers/start.html", form=form, started=started), form.status


def overview(key: str) -> ResponseReturnValue:
    file, review, fault = open_register(key), None, ""
    try:
        review = reviewed(file)
    except InputError as error:
        # The entries stay within reach, since the fix is in one of them.
        fault = str(error)
    return render_template(
        "careers/overview.html",
        key=key,
        register=file.register,
        review=review,
        fault=fault,
        fix_address=fix_address,
        language_name=language_name,
    )


def join(key: str) -> ResponseReturnValue:
    from ll144.app.audit.current import Audit
    from ll144.app.audit.steps import SIGN
    from ll144.commands.workspace.joining import join_register

    audit = Audit.open(key, SIGN)
    with app_state().saving:
        file, tool = join_register(audit.reload())
    flash(f"The audit of “{tool}” is among your tools.")
    return redirect(url_for("careers.overview.overview", key=_key(file)), 303)
