"""The page that starts next year's audit from this one."""

import re

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ll144.app.audit.current import Audit
from ll144.app.forms import Field, Form
from ll144.app.uploads import chosen_files
from ll144.commands.workspace.audits import new_folder
from ll144.commands.workspace.renewal import renew_audit
from ll144.errors import Error


def renew(key: str) -> ResponseReturnValue:
    audit, problem = Audit.open(key, None), ""
    next_year, years = re.subn(r"(?<!\d)20\d\d(?!\d)", lambda x: str(int(x[0]) + 1), audit.name)
    name = next_year if years else f"{audit.name}, renewed"
    hint = "For your own list. It is not published."
    form = Form([Field("name", "Name of the new audit", "text", name, hint=hint)])
    if request.method == "POST":
        form.typed["name"] = request.form.get("name", "")
        uploads = [(one.filename or "", one.stream) for one in chosen_files()]
        try:
            new_folder(audit.file.workspace, form.text("name"))
        except Error as error:
            form.errors["name"] = str(error)
            return render_template("audit/renew.html", form=form, problem=""), form.status
        try:
            folder, notes = renew_audit(audit.file, form.text("name"), uploads)
        except Error as error:
            problem = str(error)
        else:
            flash(
                " ".join([f"The settings and answers of “{audit.name}” are carried over.", *notes])
            )
            return redirect(url_for("audit.files.files", key=folder.name), 303)
    return render_template("audit/renew.html", form=form, problem=problem), 422 if problem else 200
