"""`ll144 check`: checks whether someone else's published audit is consistent and complete.

Start with `check_file`. `document/` reads a PDF or the like into a transcript, `published/` reads
the figures of that or of a typed table, `analysis/` checks them, and `report.py` and
`vendor_report.py` put the findings into words.
"""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import count
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ll144 import eeo1
from ll144.commands.check.document import outline
from ll144.commands.check.published import COLUMNS
from ll144.commands.check.published.model import PublishedAudit
from ll144.commands.check.published.transcribed import published_from
from ll144.commands.check.reading import read_audit, read_either
from ll144.commands.check.results import Check, VendorCheck
from ll144.commands.check.transcript import ROLES, Statement, Transcript, with_blank_rows
from ll144.commands.workspace.folders import safe_name
from ll144.config.fields import Date
from ll144.config.method import Method
from ll144.errors import ConfigError, InputError, OutputError, advice, quoted, together
from ll144.formats.source import from_path
from ll144.labels import Vocabulary
from ll144.report.csv_files import csv_text
from ll144.report.output_folder import is_taken, write_new, write_together
from ll144.report.words import Words

__all__ = [
    "SIDE_BY_SIDE",
    "check_file",
    "check_transcript",
    "check_vendor",
    "check_vendors",
    "document_outline",
    "read_audit",
    "read_figures",
    "report_files",
    "template",
    "vendor_from",
    "write_reports",
    "write_template",
]

SIDE_BY_SIDE = "side-by-side.pdf"
_MANIFEST = ".ll144-check.json"


def check_file(
    path: Path, *, sheet: str | None = None, audit_date: str | None = None, today: date
) -> Check:
    """Check the audit in `path`: a PDF, a web page, a Word file, a sheet or a typed table.

    The result's `validity` has the audit's date, if the document or `audit_date` gives one, and
    `complete` says whether it has all that the rule requires. A document that opens but whose
    tables cannot be read, such as a scan, is `unsettled`.

    Raises:
        InputError: if the file cannot be opened, or a typed table has a cell that cannot be read.
    """
    return check_vendor(path, sheet=sheet, audit_date=audit_date, today=today).check


def check_vendor(
    path: Path, *, sheet: str | None = None, audit_date: str | None = None, today: date
) -> VendorCheck:
    """As `check_file`, with the figures by which vendors are compared."""
    day = None if audit_date is None else _past_day(audit_date, today)
    read = read_either(path, sheet)
    if isinstance(read, Transcript):
        return vendor_from(read, today, day)
    return _checked(Path(path.name).stem, read, today, day)


def check_vendors(
    paths: Sequence[Path], *, sheet: str | None = None, today: date
) -> list[VendorCheck]:
    """Each audit under a name of its own. One error names every file that cannot be opened."""
    vendors, errors = [], []
    for path in paths:
        try:
            vendors.append(check_vendor(path, sheet=sheet, today=today))
        except InputError as error:
            errors.append(error)
    if errors:
        raise together(errors)
    names = [vendor.name for vendor in vendors]
    for at, path in enumerate(paths):
        if names.count(names[at]) > 1:
            twins = [one for one, name in zip(paths, names, strict=True) if name == names[at]]
            name = f"{names[at]} ({_telling_part(path, twins)}, {path.suffix.lstrip('.')})"
            vendors[at] = vendors[at].model_copy(update={"name": name})
    return vendors


def _telling_part(path: Path, twins: Sequence[Path]) -> str:
    """The innermost name in `path` that some of `twins` lack. Each summary is in a "public"."""
    own, *others = ((*one.absolute().parent.parts, one.stem) for one in (path, *twins))
    telling = (part for part in reversed(own) if any(part not in other for other in others))
    return next(telling, path.absolute().parent.name)


def check_transcript(transcript: Transcript, *, today: date) -> Check:
    return vendor_from(transcript, today).check


def vendor_from(transcript: Transcript, today: date, audit_date: date | None = None) -> VendorCheck:
    """Check what was read from a document, as it stands or as a person corrected it."""
    from ll144.commands.check.analysis import validity_on
    from ll144.commands.check.analysis.document import as_read

    said = transcript.statements.get("audit_date", Statement())
    days = [
        day for day in said.days[: 1 if transcript.confirmed else None] if (day - today).days <= 1
    ]
    is_open = not audit_date and len({validity_on(today, day).lapsed for day in days}) > 1
    stated = said.day if said.day in days and not is_open else None
    published, doubts = published_from(transcript)
    name = transcript.vendor or Path(transcript.file).stem
    vendor = _checked(name, published, today, audit_date or stated)
    check = as_read(vendor.check, transcript, doubts, sorted(days) if is_open else ())
    return vendor.model_copy(update={"check": check, "transcript": transcript})


def _checked(name: str, published: PublishedAudit, today: date, day: date | None) -> VendorCheck:
    from ll144.commands.check.analysis import check_published, validity_on
    from ll144.commands.check.analysis.overview import overview

    check = check_published(published, Method(), validity_on(today, day) if day else None)
    return VendorCheck(name=name, overview=overview(published, check), check=check)


def read_figures(
    path: Path, *, sheet: str | None = None, vocabulary: Vocabulary | None = None
) -> PublishedAudit:
    """The figures in a file of any kind, for a use that cannot allow for a doubtful reading."""
    read = read_either(path, sheet, vocabulary)
    if not isinstance(read, Transcript):
        return read
    if check_transcript(read, today=date.max).unsettled:
        raise InputError(
            f"{read.file}: some of its tables could not be read or found. "
            + advice(
                terminal="Run ll144 check on it with --out FOLDER, correct the table that this "
                "writes, and give that table instead.",
                app="Confirm its figures under “Check a vendor” first.",
            )
        )
    return published_from(read)[0]


def document_outline(path: Path) -> list[str | list[tuple[str, ...]]]:
    """The paragraphs and tables of a document that has no pages to draw, as bare text."""
    return outline(from_path(path))


def report_files(vendors: Sequence[VendorCheck], today: date, words: Words) -> dict[str, bytes]:
    """A PDF for each vendor, in order, and then the side-by-side PDF if there are several."""
    from ll144.commands.check.vendor_report import comparison_document, vendor_document
    from ll144.render import pdf
    from ll144.render.theme import load_theme

    documents = [vendor_document(vendor, today, words) for vendor in vendors]
    names = [f"{stem}-check.pdf" for stem in _file_stems(vendors)]
    if len(vendors) > 1:
        documents.append(comparison_document(vendors, today, words))
        names.append(SIDE_BY_SIDE)
    theme = load_theme()
    return {name: pdf.render(one, theme) for name, one in zip(names, documents, strict=True)}


def write_reports(
    folder: Path, vendors: Sequence[VendorCheck], today: date, words: Words
) -> list[Path]:
    """Write the PDFs, and what was read from each document as a table to correct."""
    files = report_files(vendors, today, words)
    for stem, vendor in zip(_file_stems(vendors), vendors, strict=True):
        if vendor.transcript:
            files[f"{stem}-as-read.csv"] = template(words, vendor.transcript).encode()
    return write_together(folder, files, _MANIFEST)[:-1]


def _file_stems(vendors: Sequence[VendorCheck]) -> list[str]:
    stems: list[str] = []
    for vendor in vendors:
        stem = name = safe_name(vendor.name)[:80] or "audit"
        for number in count(2):
            if name.casefold() not in map(str.casefold, stems):
                break
            name = f"{stem} ({number})"
        stems.append(name)
    return stems


def _past_day(text: str, today: date) -> date:
    try:
        day: date = TypeAdapter(Date).validate_python(text)
    except ValidationError:
        raise ConfigError(
            f"--audit-date: {quoted(text)} is not a possible date. "
            "Write year-month-day, as in 2026-03-02."
        ) from None
    # A day's grace, since the auditor may be in another time zone than this clock.
    if day > today + timedelta(days=1):
        raise ConfigError(
            f"--audit-date: {day} is in the future. Give the date that the audit bears."
        )
    return day


def template(words: Words, transcript: Transcript | None = None) -> str:
    """A CSV table with a row for every category that the rule requires, and any figures read."""
    rows = []
    for row in with_blank_rows(transcript.rows if transcript else ()):
        labels = {"sex": "", "race": ""}
        for key in row.category.split("+") if row.table != eeo1.UNKNOWN else ():
            known = key in (*eeo1.SEXES, *eeo1.RACES)
            is_sex = key in eeo1.SEXES or (not known and row.table != "race" and not labels["sex"])
            own = key if key == eeo1.UNKNOWN else f"other: {key}"
            labels["sex" if is_sex else "race"] = words.category(key) if known else own
        rows.append([row.measure, row.segment, row.table, *labels.values(), *map(row.text, ROLES)])
    return csv_text(COLUMNS, rows)


def write_template(path: Path, words: Words) -> None:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise OutputError(
            f"{path}: the blank table is a CSV file, which any spreadsheet opens. "
            f"Name it {path.with_suffix('.csv').name}."
        )
    if is_taken(path):
        raise OutputError(
            f"{path}: already exists, so nothing was written. Choose another name, or leave out "
            "--template to check it."
        )
    write_new(path, template(words).encode())
