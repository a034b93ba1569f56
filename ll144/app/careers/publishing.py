"""Shows the careers page before it is posted, hands out its files, and records that it is up."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from io import BytesIO
from typing import NamedTuple

from flask import abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from ll144.app.audit.saving import plain_value
from ll144.app.blocks import shown
from ll144.app.careers.current import fix_address, open_register, review_job, reviewed
from ll144.app.forms import Field, FieldError, Form, Option, digest
from ll144.app.state import app_state
from ll144.commands.notice.languages import language_name
from ll144.commands.post.files import CALENDAR, posting_files, write_posting
from ll144.commands.post.history import read_history
from ll144.commands.post.items import Place
from ll144.commands.post.live_page import page_version
from ll144.commands.post.notices import job_posting_texts
from ll144.commands.post.page import careers_page, editions, summary_files
from ll144.commands.post.review import RegisterReview, remember
from ll144.commands.workspace.register_file import POSTING, RegisterFile
from ll144.config.editing import put
from ll144.config.loading import InvalidSettingsError
from ll144.config.notice import Audience
from ll144.errors import InputError
from ll144.render.zips import zipped

_PACKAGES = {"careers-page.zip": "public/", "notices.zip": "notices/"}
_KEPT = "record.zip"


def publish(key: str) -> ResponseReturnValue:
    """Each download is made from the register as it stands, and leaves a record."""
    file = open_register(key)
    if request.method == "POST":
        return _download(file, request.form.get("file", ""))
    review = reviewed(file)
    is_ready = not review.having("missing")
    return render_template(
        "careers/publish.html",
        key=key,
        review=review,
        fix_address=fix_address,
        texts=dict(job_posting_texts(editions(review)[0])) if is_ready else {},
        folder=file.folder / POSTING,
        outside=file.outside_files(),
    )


def _download(file: RegisterFile, name: str) -> ResponseReturnValue:
    if name not in (*_PACKAGES, CALENDAR, _KEPT):
        abort(404)
    job, out = review_job(file), file.folder / POSTING
    if job.cancelled:
        return redirect(url_for("careers.publishing.publish"), 303)
    review: RegisterReview = job.outcome(None)
    files = posting_files(review)
    with app_state().saving:
        if not file.workspace.holds_all(out):
            raise InputError(f"{out} leads outside the app's folder. Move it away, and try again.")
        kept = write_posting(out, files, review.today)[-1]
        remember(file.history_path, review)
    if prefix := _PACKAGES.get(name):
        inside = {path: data for path, data in files.items() if path.startswith(prefix)}
        content = zipped({path.removeprefix(prefix): data for path, data in inside.items()})
    else:
        content = files[name] if name == CALENDAR else kept.read_bytes()
    kind = "text/calendar" if name == CALENDAR else "application/zip"
    name = f"record-{kept.name}" if name == _KEPT else name
    return send_file(BytesIO(content), kind, as_attachment=True, download_name=name)


def preview(key: str, name: str) -> ResponseReturnValue:
    """The page, or a summary that it links to."""
    review = reviewed(open_register(key))
    if review.having("missing"):
        return redirect(url_for("careers.publishing.publish"), 303)

    def locate(path: str) -> str:
        # The app runs no page but its own, so a summary is shown as its PDF.
        path = path.replace(".html", ".pdf") if path.startswith("audits/") else path
        return url_for("careers.publishing.preview", name=path)

    for edition in editions(review):
        if edition.index == name:
            page = careers_page(edition, locate)
            return render_template("careers/preview.html", page=page, body=shown(page.blocks, ""))
    found = (summary_files(tool).get(name) for tool in review.tools if name.endswith(".pdf"))
    return send_file(BytesIO(next(filter(None, found), None) or abort(404)), "application/pdf")


class _Outstanding(NamedTuple):
    """Something that posting or sending would settle."""

    place: Place
    """That of its date. The page as a whole has none."""
    label: str
    hint: str = ""
    """Why it is not checked to begin with."""
    notice: tuple[str, Audience] | None = None


def _outstanding(review: RegisterReview) -> Iterator[_Outstanding]:
    if any(one.kind == "page.out_of_date" for one in review.items):
        yield _Outstanding((), "The page, as it now stands")
    faulty = {one.place[:4] for one in review.having("problem")}
    for tool in (one for one in review.tools if one.is_posted):
        for audit in tool.summaries:
            if (audit.entry.posted_on or date.max) <= review.today:
                continue
            hint = "its audit has lapsed" if tool.has_lapsed else ""
            hint = "still under “Fix before posting”" if audit.place in faulty else hint
            label = f"{tool.name}: its audit's summary"
            label += f" in {language_name(audit.language)}" * (len(tool.summaries) > 1)
            yield _Outstanding((*audit.place, "posted_on"), label, hint)
        for audience in tool.entry.audiences if tool.needs_notice else ():
            given = tool.entry.notified_on(audience)
            is_new = tool.not_in_notice(audience, given)
            if is_new or (given or date.max) > review.today:
                yield _Outstanding(
                    (*tool.place, f"{audience}_notified_on"),
                    f"{tool.name}: the {'new ' if is_new else ''}notice to {audience}",
                    "in a policy, a job posting, or by mail or email" * (audience == "employees"),
                    (tool.name, audience),
                )


def posted(key: str) -> ResponseReturnValue:
    review = reviewed(file := open_register(key))
    outstanding = {digest(one): one for one in _outstanding(review)}
    made, now = (
        read_history(file.history_path).pages,
        page_version(review.register, review.tools, review.today),
    )
    stale = "changed since your last download" if made and made[-1].digests != now.digests else ""
    options = [Option(value, one.label, one.hint or stale) for value, one in outstanding.items()]
    on_site = tuple(value for value, one in outstanding.items() if not (one.hint or stale))
    form = Form(
        [
            Field(
                "done", "What is now posted or sent?", "checkboxes", (), options, proposed=on_site
            ),
            Field("day", "On which day?", "date", proposed=str(date.today())),
        ]
    )
    if request.method == "POST" and outstanding:
        form.receive(request.form, {})
        try:
            if not form.errors:
                _record(
                    key, file, review, [outstanding[value] for value in form.value("done")], form
                )
        except FieldError as error:
            form.errors[error.name] = str(error)
        except InvalidSettingsError as error:
            form.errors["day"] = error.problems[0].cause.capitalize()
    if request.method == "POST" and not form.errors:
        flash("That is recorded. Download the calendar again for the dates that follow from it.")
        return redirect(url_for("careers.overview.overview"), 303)
    return render_template("careers/posted.html", form=form), form.status


def _record(
    key: str, file: RegisterFile, review: RegisterReview, done: list[_Outstanding], form: Form
) -> None:
    if not done:
        raise FieldError("done", "Choose at least one.")
    if not (day := plain_value(form, "day")) or day > date.today():
        raise FieldError("day", "Give today or an earlier day.")
    with app_state().saving:
        if open_register(key).text != file.text:
            raise FieldError("", "Your tools were changed elsewhere just now. Save again.")
        settings = file.settings()
        for place in (one.place for one in done if one.place):
            put(settings, place, day)
        (changed := file.changed(settings)).save()
        notices = [one.notice for one in done if one.notice]
        on_site = any(one.notice is None or one.notice[1] == "candidates" for one in done)
        review = replace(review, register=changed.register)
        remember(file.history_path, review, page=on_site, notices=notices)
