"""A report's folder against its manifest and, given the data, against the audit run afresh."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ll144 import __version__, errors
from ll144.commands.verify.differences import differences
from ll144.commands.verify.earlier_files import shows_the_figures
from ll144.commands.verify.earlier_reading import (
    doubts,
    has_regraded_twins,
    has_ungraded_small_samples,
    how_read_otherwise,
    is_earlier,
    with_stored_small_samples,
    with_stored_verdicts,
    without_withdrawn,
)
from ll144.commands.verify.file_comparison import same_content
from ll144.commands.verify.findings import VerifyFinding, finding, problems_or_agreement
from ll144.commands.verify.posted_pdf import read_posted
from ll144.commands.verify.rerun import as_typed, audit_again, lacks_its_config
from ll144.commands.verify.summary import check_summary
from ll144.config.flags import Names
from ll144.config.model import Config
from ll144.errors import Error, InputError, OutputError, advice
from ll144.notes import collecting_warnings
from ll144.pipeline.arguments import split_arguments
from ll144.pipeline.audit import AuditResult, config_of
from ll144.pipeline.outputs import WORD_FILES
from ll144.report.issued import RESULTS
from ll144.report.output_folder import MANIFEST, read_manifest, sha256
from ll144.report.words import app_words, default_words, document_words
from ll144.results.account import InputFile
from ll144.results.audit import Results, public_part
from ll144.results.diagnostics import RELEASE_KEY
from ll144.results.storage import read_results
from ll144.results.summary import summary_figures

SUMMARY = "public/summary.pdf"


def is_report(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() or (folder / RESULTS).is_file()


def check_report(
    folder: Path, sources: Sequence[Path], sheet: Names | None
) -> tuple[list[VerifyFinding], Results | None]:
    """What was found, and the stored results if they can be read."""
    try:
        return _check(folder, sources, sheet)
    except OSError as error:
        raise InputError(
            f"{error.filename or folder}: cannot be read ({error.strerror}). "
            "Close it if another program has it open."
        ) from None


def _check(
    folder: Path, sources: Sequence[Path], sheet: Names | None
) -> tuple[list[VerifyFinding], Results | None]:
    try:
        listed = read_manifest(folder / MANIFEST)
    except OutputError:
        listed = {}
    findings = problems_or_agreement(
        _files(folder, listed), finding("agrees.manifest", str(folder), count=len(listed))
    )
    findings += _unlisted(folder, listed)
    try:
        stored = read_results(folder / RESULTS, Results)
    except InputError as error:
        # Results that are just as ll144 wrote them can only be those of a newer release.
        if not any(one.file in (RESULTS, MANIFEST) for one in findings):
            raise
        return [*findings, finding("unchecked.recompute", RESULTS, reason=str(error))], None
    findings += _summary(folder, stored)
    if not sources:
        return [*findings, finding("note.no_data", "")], stored

    try:
        result, options, kept = audit_again(
            sources, stored, sheet, files=listed, tag=_language_tag(folder)
        )
    except Error as error:
        changed = list(_changed_on_disk(sources, stored))
        if not changed and all(one.kind != "differs" for one in findings):
            if lacks_its_config(stored, sources):
                key = "verify.note.no_config"
                cause = advice(terminal=default_words()(key), app=app_words(Config())(key))
                raise InputError(f"{folder}: {cause}") from None
            if not (is_earlier(stored) and _is_about_its_data(error, sources, stored)):
                raise
            return [*findings, _read_otherwise(stored, str(error))], stored
        return [*changed, *findings, finding("unchecked.recompute", "", reason=str(error))], stored
    if options:
        findings.append(finding("note.flags", "", flags=as_typed(options)))
    if has_regraded_twins(stored, result):
        findings.append(finding("note.regraded", ""))
    figures = list(_figures(without_withdrawn(stored), with_stored_verdicts(stored, result)))
    if figures and lacks_its_config(stored, sources):
        findings.append(finding("note.no_config", ""))
    recomputed = problems_or_agreement(figures, finding("agrees.results", RESULTS))
    if is_earlier(stored) and not figures:
        findings += doubts(result, kept)
    elif is_earlier(stored) and not lacks_its_config(stored, sources):
        # A report that is at odds with itself has no claim to the benefit of the doubt.
        intact = all(one.kind != "differs" for one in findings)
        if intact and (reason := how_read_otherwise(stored, result)):
            recomputed = [_read_otherwise(stored, reason)]
    findings = [
        *_inputs(stored, result),
        *_stored_tests(stored, sources),
        *findings,
        *recomputed,
    ]
    if not figures:
        # From the stored figures, whose last digits may not be this machine's.
        same = result.model_copy(update=dict(stored))
        same._config = _with_word_as_made(config_of(result), folder, listed)
        named = {one.file for one in findings if one.code in ("missing", "edited")}
        rebuilt = list(_rebuilt(folder, same))
        findings += [one for one in rebuilt if one.file not in named]
        if is_earlier(stored):
            findings += [finding("agrees.shown", str(folder))] * (not rebuilt)
            findings.append(finding("note.earlier_release", "", release=stored.ll144_version))
        else:
            findings += [finding("agrees.rebuilt", str(folder))] * (not rebuilt)
    return findings, stored


def _read_otherwise(stored: Results, reason: str) -> VerifyFinding:
    return finding("unchecked.read_otherwise", "", release=stored.ll144_version, reason=reason)


def _is_about_its_data(error: Error, sources: Sequence[Path], stored: Results) -> bool:
    """Whether this release stopped at the very files that the report was made from."""
    if any(one.kind == "which_sheet" for one in error.questions) and stored.options is None:
        # 0.1.0 did not record the sheet, so the user has to give it.
        return False
    given = {sha256(path) for path in _data_files(sources) if path.is_file()}
    return given == {file.sha256 for file in _read(stored)}


def _data_files(sources: Sequence[Path]) -> list[Path]:
    given = split_arguments(sources)
    return [*(given.files or given.config.input.files), *(x.file for x in given.config.joins)]


def _files(folder: Path, listed: Mapping[str, str]) -> Iterator[VerifyFinding]:
    if not listed:
        yield finding(
            "differs." + ("edited" if (folder / MANIFEST).exists() else "missing"), MANIFEST
        )
    for name, digest in listed.items():
        if not (folder / name).is_file():
            yield finding("differs.missing", name)
        elif sha256(folder / name) != digest:
            yield finding("differs.edited", name)


def _unlisted(folder: Path, listed: Mapping[str, str]) -> Iterator[VerifyFinding]:
    """public/ is uploaded whole. Hidden files are the operating system's."""
    for path in sorted(folder.glob("public/**/[!.]*")) if listed else ():
        if path.is_file() and (name := path.relative_to(folder).as_posix()) not in listed:
            yield finding("unchecked.unlisted", name)


def _summary(folder: Path, stored: Results) -> Iterator[VerifyFinding]:
    if not (folder / SUMMARY).is_file():
        return
    try:
        posted = read_posted(folder / SUMMARY, SUMMARY)
    except InputError as error:
        yield finding("differs.unreadable", SUMMARY, reason=str(error))
        return
    yield from check_summary(posted)
    if posted.record:
        for one in differences(posted.record.figures, summary_figures(public_part(stored))):
            yield finding("differs.not_results", SUMMARY, **one._asdict())


def _language_tag(folder: Path) -> str:
    try:
        return read_posted(folder / SUMMARY).language
    except InputError:
        return ""


def _inputs(stored: Results, result: Results) -> Iterator[VerifyFinding]:
    """A file that was only renamed is still the file that was audited."""
    now, then = _read(result), _read(stored)
    for file in tuple(then):
        if same := next((one for one in now if one.sha256 == file.sha256), None):
            now.remove(same)
            then.remove(file)
            yield finding("agrees.input", same.name)
    for file in then:
        if other := next((one for one in now if one.name == file.name), None):
            now.remove(other)
            yield finding("differs.input", file.name, found=other.sha256, expected=file.sha256)
        else:
            yield finding("differs.input_absent", file.name)
    yield from (finding("differs.input_added", file.name) for file in now)


def _ranked(results: Results) -> tuple[InputFile, ...]:
    return results.retrieval.results.account.inputs if results.retrieval else ()


def _read(results: Results) -> list[InputFile]:
    """The files that the audit opens. Those of a ranking it only hears of, from retrieval.json."""
    files = list(results.account.inputs)
    for file in _ranked(results):
        if file in files:
            files.remove(file)
    return files


def _stored_tests(stored: Results, sources: Sequence[Path]) -> Iterator[VerifyFinding]:
    """What running the audit again does not recompute."""
    if has_ungraded_small_samples(stored):
        yield finding("note.small_samples", "")
    if stored.changes:
        yield finding("note.changes", "")
    if stored.counterfactual:
        yield finding("note.counterfactual", "")
    if not (files := _ranked(stored)):
        return
    yield finding("unchecked.ranking", "", files=errors.listed(file.name for file in files))
    for file in files:
        beside = (source.parent / Path(file.name).name for source in sources)
        hashes = [sha256(path) for path in beside if path.is_file()]
        if file.sha256 in hashes:
            yield finding("agrees.input", file.name)
        elif hashes:
            yield finding("differs.input", file.name, found=hashes[0], expected=file.sha256)


def _changed_on_disk(sources: Sequence[Path], stored: Results) -> Iterator[VerifyFinding]:
    """For data that can no longer be audited: the files that are not those that were."""
    audited = stored.account.inputs
    for path in _data_files(sources):
        hashes = [file.sha256 for file in audited if Path(file.name).name == path.name]
        if hashes and path.is_file() and (found := sha256(path)) not in hashes:
            yield finding("differs.input", path.name, found=found, expected=hashes[0])


def _figures(stored: Results, result: Results) -> Iterator[VerifyFinding]:
    """Where the stored figures differ from the fresh ones. Input files are compared apart."""
    inputs, now = stored.account.inputs, result.account.inputs
    if [file.sha256 for file in inputs] == [file.sha256 for file in now]:
        # 0.1.0's reports have no ledger for each file.
        inputs = tuple(
            file.model_copy(update={"ledger": file.ledger and same.ledger})
            for file, same in zip(inputs, now, strict=True)
        )
    account = result.account.model_copy(update={"inputs": inputs})
    fresh = with_stored_small_samples(stored, result.model_copy(update={"account": account}))
    if is_earlier(stored) or stored.ll144_version != __version__:
        # What is asked, and what a column looks like, change between releases. Figures do not.
        stored, fresh = (
            r.model_copy(update={"questions": (), "profile": ()}) for r in (stored, fresh)
        )
    for one in differences(_without_run(stored), _without_run(fresh), earlier=is_earlier(stored)):
        yield finding("differs.figure", RESULTS, **one._asdict())


def _without_run(results: Results) -> Results:
    """`results` without what they say of the release and the options that computed them."""
    update: dict[str, object] = {"version": 1, "ll144_version": "", "options": None}
    if results.warranty:
        update["warranty"] = results.warranty.model_copy(update={"version": 1})
    # The superseded report need not be at hand, and earlier releases signed a draft too.
    update |= {"changes": None, "signature_png": results.signature_png if results.final else None}
    # A file may have been renamed since.
    update["profile"] = tuple(one.model_copy(update={"file": ""}) for one in results.profile)
    unnamed = {"file": "", "text": "", "values": {}, "items": (), "choices": ()}
    update["questions"] = tuple(one.model_copy(update=unnamed) for one in results.questions)
    if (diagnostics := results.diagnostics) and (change := diagnostics.change):
        method = tuple(setting for setting in change.method if setting.key != RELEASE_KEY)
        change = change.model_copy(update={"method": method})
        update["diagnostics"] = diagnostics.model_copy(update={"change": change})
    return results.model_copy(update=update)


def _with_word_as_made(config: Config, folder: Path, listed: Mapping[str, str]) -> Config:
    """Asking for Word files since, or no longer, changes nothing about a report that was made."""
    word = any(
        name in listed or (config.report.word and (folder / name).exists()) for name in WORD_FILES
    )
    return config.model_copy(update={"report": config.report.model_copy(update={"word": word})})


def _rebuilt(folder: Path, result: AuditResult) -> Iterator[VerifyFinding]:
    """Catches a file that was edited along with its hash in the manifest."""
    figures = document_words(config_of(result), result.method).figures
    # What these copies warn of was said when the report was written.
    with TemporaryDirectory() as scratch, collecting_warnings():
        for path in result.write(scratch):
            name = path.relative_to(scratch).as_posix()
            if name == MANIFEST or (
                (folder / name).is_file() and same_content(folder / name, path)
            ):
                continue
            if not is_earlier(result) and result.ll144_version != __version__:
                yield finding("unchecked.other_release", name, release=result.ll144_version)
            elif not (
                is_earlier(result) and shows_the_figures(folder / name, path, result, figures)
            ):
                yield finding(
                    "differs." + ("rebuilt" if (folder / name).exists() else "missing"), name
                )
