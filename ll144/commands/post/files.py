"""Turns a reviewed register into files, and writes them together with a copy that is kept."""

import os
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path

from ll144.commands.post.calendar import calendar
from ll144.commands.post.notices import notice_files, on_site
from ll144.commands.post.page import careers_page, editions, summary_files
from ll144.commands.post.printout import described
from ll144.commands.post.record import record
from ll144.commands.post.review import RegisterReview
from ll144.errors import ConfigError, OutputError, advice, counted
from ll144.progress import report_progress
from ll144.render import html
from ll144.render.theme import load_theme
from ll144.render.zips import zipped
from ll144.report.output_folder import (
    MANIFEST,
    is_taken,
    locked,
    name_links,
    write_new,
    write_together,
)

CALENDAR, RECORD, RECORDS = "calendar.ics", "record.html", "records"
POSTING_MANIFEST = ".manifest-posting.json"


def posting_files(review: RegisterReview) -> dict[str, bytes]:
    """Every file, by its path. Only those under `public/` are for the website."""
    if missing := review.having("missing"):
        lines = "\n".join(f"  {described(one)}" for one in missing)
        raise ConfigError(
            f"Nothing was written: the page lacks {counted(len(missing), 'fact')}.\n\n{lines}"
        )
    page = review.register.page
    theme = load_theme(page.templates, accent=page.accent, logo=page.logo, table="page")
    files: dict[str, bytes] = {}
    for edition in editions(review):
        report_progress("Writing the page and the notices")
        files[f"public/{edition.index}"] = html.render(careers_page(edition, str), theme).encode()
        fragment = html.fragment(careers_page(edition, on_site(page.url)), theme)
        files[f"public/{edition.named('fragment', 'html')}"] = fragment.encode()
        files.update(notice_files(edition, theme))
    for tool in (one for one in review.tools if one.is_posted):
        files |= {f"public/{path}": content for path, content in summary_files(tool).items()}
    files = dict(sorted(files.items(), key=lambda one: (not one[0].startswith("public/"), one[0])))
    files[RECORD] = html.render(record(review, files), theme).encode()
    return files | {CALENDAR: calendar(review)}


def write_posting(out: Path, files: Mapping[str, bytes], today: date) -> list[Path]:
    """Write `files` in place of the last run's. The last path is the copy under `records/`."""
    if uploaded := _uploaded_folder(out):
        raise OutputError(
            f"{out}: would put your private calendar and records in {uploaded}, which is uploaded "
            "whole, so nothing was written. "
            + advice(
                terminal="Choose a folder outside it with --out.",
                app="Move the app's folder out of it, and start the app there.",
            )
        )
    with locked(out):
        return _write_with_record(out, files, today)


def _write_with_record(out: Path, files: Mapping[str, bytes], today: date) -> list[Path]:
    if is_taken(out / MANIFEST):
        raise OutputError(
            f"{out}: is an audit's folder, so nothing was written. "
            + advice(terminal="Choose a folder of its own with --out.", app="Move it away.")
        )
    written = write_together(out, files, POSTING_MANIFEST)[:-1]
    # The calendar has the contract's deadlines, which are no regulator's concern.
    kept = zipped({name: content for name, content in files.items() if name != CALENDAR})
    paths = (out / RECORDS / f"{today}{f'_{n}' * (n > 1)}.zip" for n in count(1))
    path = next(path for path in paths if not is_taken(path) or _holds(path, kept))
    if not is_taken(path):
        name_links(out, [RECORDS])
        write_new(path, kept)
    return [*written, path]


def _uploaded_folder(out: Path) -> Path | None:
    """The `public` folder that `out` is or lies in, as it is named or where its links lead."""
    for path in map(Path, (os.path.normpath(out.absolute()), os.path.realpath(out))):
        for folder in (path, *path.parents):
            # Some disks ignore case, but the "Public" of Windows and macOS is no website's.
            is_ours = any(is_taken(folder.parent / name) for name in (MANIFEST, POSTING_MANIFEST))
            if (folder.name.lower() if is_ours else folder.name) == "public":
                return folder
    return None


def _holds(path: Path, content: bytes) -> bool:
    with suppress(OSError):
        return path.read_bytes() == content
    return False
