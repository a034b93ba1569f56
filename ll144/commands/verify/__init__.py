"""`ll144 verify`: a posted summary against itself, and a report against its data.

`summary` checks a PDF on its own. `report_folder` checks a folder and, given the data, has `rerun`
audit it again.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from ll144.commands.verify.differences import differences
from ll144.commands.verify.earlier_reading import (
    EARLIER_ANSWERS,
    METHOD,
    Options,
    arguments,
    doubts,
    narrower_columns,
    newly_set_aside,
)
from ll144.commands.verify.findings import VerifyFinding, finding, outcome, problems_or_agreement
from ll144.commands.verify.posted_pdf import PostedSummary, read_posted, without_spaces
from ll144.commands.verify.report_folder import SUMMARY, check_report, is_report
from ll144.commands.verify.summary import check_summary, prints_fingerprint
from ll144.config.flags import Names
from ll144.errors import InputError, advice
from ll144.pipeline.arguments import split_arguments
from ll144.pipeline.audit import audit_asking
from ll144.questions.collector import assuming
from ll144.results.audit import Results, public_part
from ll144.results.base import EARLIER_METHOD
from ll144.results.questions import PUBLISH_VALUES
from ll144.results.summary import as_version_1, summary_figures

__all__ = ["verify"]


def verify(paths: Sequence[Path], sheet: Names | None = None) -> list[VerifyFinding]:
    """Check whatever `paths` name: summaries, a report's folder, an audit.toml, data files."""
    for path in paths:
        if str(path) != "-" and not path.exists():
            raise InputError(f"{path}: no such file or folder. Check the name.")
        if path.suffix.lower() in (".html", ".htm"):
            raise InputError(
                f"{path}: a web page carries no figures to verify. "
                + advice(
                    terminal="Name the summary.pdf that was written with it, or the report's "
                    "folder.",
                    app="Choose the summary.pdf that was written with it.",
                )
            )
    folders = list(dict.fromkeys(filter(None, map(_folder, paths))))
    files = [path for path in paths if not _folder(path)]
    summaries = [read_posted(path) for path in files if _is_pdf(path)]
    sources = [path for path in files if not _is_pdf(path)]
    if len(folders) > 1:
        raise InputError(f"{folders[1]}: is a second report. Verify one at a time.")
    if sources and not folders:
        usual = split_arguments(sources).config.report.out
        if is_report(usual):
            folders = [usual]
        elif not summaries:
            raise InputError(
                f"{usual}: holds no report to verify. "
                + advice(
                    terminal="Also name the folder that ll144 audit wrote, or the summary's PDF.",
                    app="Write the report first, or choose the summary's PDF.",
                )
            )

    findings, results = check_report(folders[0], sources, sheet) if folders else ([], None)
    own = _own_summary(folders[0]) if summaries and results else None
    for posted in summaries:
        findings += check_summary(posted, own)
        if sources and not folders:
            findings += _against_data(posted, sources, sheet)
            findings += [finding("note.sentences", posted.name)] * bool(posted.original_pages)
        elif results:
            findings += _against(posted, results)
            findings += _sentences(posted, own) if own else ()
    return findings


def _folder(path: Path) -> Path | None:
    """The report that `path` stands for, if it is a folder or a report's results or manifest."""
    if path.name in ("results.json", "manifest.json") and is_report(path.resolve().parent.parent):
        return path.resolve().parent.parent
    if not path.is_dir():
        return None
    if not is_report(path):
        raise InputError(
            f"{path}: is not a report's folder, which holds public/ and confidential/. "
            + advice(
                terminal="Name the folder that ll144 audit wrote, or the summary's PDF.",
                app="Choose a report, or the summary's PDF.",
            )
        )
    return path


def _is_pdf(path: Path) -> bool:
    """A download may have lost its ending."""
    if path.suffix or not path.is_file():
        return path.suffix.lower() == ".pdf"
    with path.open("rb") as file:
        return file.read(5) == b"%PDF-"


def _against_data(
    posted: PostedSummary, sources: Sequence[Path], sheet: Names | None
) -> list[VerifyFinding]:
    """A summary names neither its release nor its columns, so earlier readings are tried too."""
    withholding = {kind: key for kind, key in EARLIER_ANSWERS.items() if kind != PUBLISH_VALUES}
    found = _against_readings(posted, sources, sheet, withholding)
    if outcome(found) == "differs" and not (posted.record and posted.record.version > 1):
        # 0.1.0 published segments and names that are withheld now.
        earlier = _against_readings(posted, sources, sheet, EARLIER_ANSWERS)
        return found if outcome(earlier) == "differs" else earlier
    return found


def _against_readings(
    posted: PostedSummary, sources: Sequence[Path], sheet: Names | None, answers: Mapping[str, str]
) -> list[VerifyFinding]:
    # Without the report's folder, the only option that can be told is the one a summary prints.
    flags = Options(sheet=sheet) if sheet else Options()
    if posted.record and (justification := posted.record.figures.settings.exclude_small):
        flags["exclude_small"] = justification
    if posted.record and posted.record.figures.settings.test == "fisher":
        flags[METHOD] = EARLIER_METHOD if posted.record.version == 1 else {"test": "fisher"}
    with assuming(answers):
        try:
            fresh = audit_asking(arguments(sources, flags))
        except InputError as error:
            if not error.questions:
                raise
            return [finding("unchecked.summary_asks", posted.name, reason=str(error))]
        if outcome(found := _against(posted, fresh)) != "differs":
            return [*found, *doubts(fresh, Options(), posted.name)]
        for columns in narrower_columns(fresh):
            with suppress(InputError):
                earlier = audit_asking(arguments(sources, flags | columns))
                if outcome(same := _against(posted, earlier)) != "differs":
                    return [*same, *doubts(earlier, columns, posted.name)]
    if blocking := [one.text for one in fresh.open_questions if one.blocking]:
        # Whoever made the summary may have given another answer than the one assumed.
        return [finding("unchecked.summary_asks", posted.name, reason=" ".join(blocking))]
    if reason := newly_set_aside(fresh, posted.record.figures.people if posted.record else None):
        return [finding("unchecked.summary_read_otherwise", posted.name, reason=reason)]
    return found


def _against(posted: PostedSummary, results: Results) -> list[VerifyFinding]:
    figures = summary_figures(public_part(results))

    def problems() -> Iterator[VerifyFinding]:
        if posted.record:
            for one in differences(
                posted.record.figures, figures, earlier=posted.record.version == 1
            ):
                yield finding("differs.other_figures", posted.name, **one._asdict())
        elif posted.has_text and not any(
            prints_fingerprint(posted, one.fingerprint) for one in (figures, as_version_1(figures))
        ):
            yield finding("differs.other_fingerprint", posted.name, expected=figures.fingerprint)

    found = list(problems())
    revision = results.revision
    if revision and posted.record and posted.record.fingerprint == revision.supersedes:
        found.append(finding("note.superseded", posted.name, number=revision.number))
    return (
        problems_or_agreement(found, finding("agrees.same_figures", posted.name))
        if posted.record
        else found
    )


def _own_summary(folder: Path) -> PostedSummary | None:
    """If the report's own summary is missing or spoilt, that has been said."""
    with suppress(InputError):
        return read_posted(folder / SUMMARY)
    return None


def _sentences(posted: PostedSummary, own: PostedSummary) -> Iterator[VerifyFinding]:
    """Catches a sentence that was changed both on its page and in the copy that the PDF carries."""
    if not posted.original_pages:
        return
    pages = zip_longest(posted.original_pages, own.original_pages, fillvalue="")
    for page, (found, expected) in enumerate(pages, start=1):
        if without_spaces(found) != without_spaces(expected):
            yield finding("differs.other_summary", posted.name, page=page)
