"""An audit's matched twins: its résumés, the names that the user gave, and the tests made."""

import csv
import filecmp
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from secrets import randbelow
from typing import IO, Literal

from pydantic import Field

from ll144.commands.counterfactual.analyze import ANALYSIS_FILE
from ll144.commands.counterfactual.make import KitRequest, NameCheck, check_names, make
from ll144.commands.workspace.config_file import ConfigFile
from ll144.commands.workspace.folders import safe_name, unused, write_atomically, writing
from ll144.counterfactual.kit import KIT_FILE, SHEET_FILE
from ll144.counterfactual.log import LOG_FILE
from ll144.counterfactual.twins.files import FileType
from ll144.errors import InputError, listed, quoted
from ll144.progress import report_progress
from ll144.render.zips import zipped
from ll144.report.output_folder import sha256
from ll144.results.base import Frozen, Stored
from ll144.results.storage import read_stored

DOCUMENTS = (".docx", ".pdf", ".txt", ".md")
_FOLDER, _RESUMES, _ANSWERS = "twins", "resumes", "answers.json"
_TEST = re.compile(r"test-([1-9][0-9]{0,5})")


class EndpointOptions(Frozen):
    """How a tool is asked. It has no address and no key, so a folder cannot say whom to call."""

    kind: Literal["url", "chat"] = "url"
    chat_model: str = ""
    prompt: str = ""
    job: str = ""
    body: str = ""
    score_field: str = ""
    key_header: str = ""
    rate: float | None = None


class TwinAnswers(Stored):
    """What the user has told the app about an audit's twins."""

    format: Literal["ll144-twins"] = "ll144-twins"
    version: Literal[1] = 1
    names: dict[str, str] = Field(default_factory=dict)
    """Candidates' names by file. An empty one says that the résumé has none."""
    hidden: tuple[str, ...] = ()
    """Other names and details to take out of every résumé."""
    endpoints: dict[int, EndpointOptions] = Field(default_factory=dict)
    """By the number of the test."""


def confined(file: ConfigFile, path: Path) -> Path:
    """`path`, once it and all in it are known to be ordinary files of the workspace."""
    if not file.is_inside(path):
        raise InputError(
            f"{quoted(path.name)} is or holds a link that leads outside {file.workspace.root}, and "
            "the app uses nothing outside that folder. Put the real files in its place."
        )
    return path


def _home(file: ConfigFile) -> Path:
    return file.workspace.inside(file.folder / _FOLDER)


def read_answers(file: ConfigFile) -> TwinAnswers:
    if not (path := confined(file, _home(file) / _ANSWERS)).exists():
        return TwinAnswers()
    return read_stored(path, TwinAnswers, "answers about twins", "Delete it, and answer again.")[0]


def save_answers(file: ConfigFile, **changes: object) -> None:
    answers = read_answers(file).model_copy(update=changes)
    write_atomically(_home(file) / _ANSWERS, answers.to_json().encode())


def resume_files(file: ConfigFile) -> list[Path]:
    folder = confined(file, _home(file) / _RESUMES)
    return [
        path
        for path in (sorted(folder.iterdir()) if folder.is_dir() else ())
        if path.is_file() and path.suffix.lower() in DOCUMENTS
        if path.name.isprintable() and not path.name.startswith((".", "~$"))
    ]


def store_resume(file: ConfigFile, name: str, content: IO[bytes]) -> bool:
    """Save an upload under a safe name of its own. False if the same file is there already."""
    name = safe_name(PureWindowsPath(name).name)
    if Path(name).suffix.lower() not in DOCUMENTS:
        raise InputError(f"{quoted(name)} is not a Word (.docx), PDF or text file.")
    with file.workspace.scratch() as scratch:
        write_atomically(received := scratch / "upload", content)
        if any(filecmp.cmp(held, received, False) for held in resume_files(file)):
            return False
        with writing(path := unused(_home(file) / _RESUMES / name)):
            path.parent.mkdir(parents=True, exist_ok=True)
            received.replace(path)
    return True


def remove_resume(file: ConfigFile, path: Path) -> None:
    """Its name goes too, or another résumé with that file name would be given it."""
    names = read_answers(file).names
    file.workspace.move_to_bin(path)
    save_answers(file, names={key: name for key, name in names.items() if key != path.name})


def _request(file: ConfigFile, out: Path) -> KitRequest:
    paths, answers = resume_files(file), read_answers(file)
    given = {str(path): answers.names[path.name] for path in paths if path.name in answers.names}
    return KitRequest(resumes=paths, out=out, names=given, hide=answers.hidden)


def names_found(file: ConfigFile) -> tuple[NameCheck, ...]:
    report_progress("Reading the résumés")
    request = _request(file, _home(file))
    return check_names(request) if request.resumes else ()


def resumes_version(file: ConfigFile) -> str:
    """Changes whenever `names_found` may."""
    answers = read_answers(file)
    return f"{file.stamp(_home(file) / _RESUMES)} {answers.names} {answers.hidden}"


@dataclass(frozen=True)
class TwinTest:
    """One kit in an audit's folder, with its scores and its analysis."""

    file: ConfigFile
    number: int

    @property
    def folder(self) -> Path:
        return _home(self.file) / f"test-{self.number}"

    @property
    def kit_path(self) -> Path:
        return confined(self.file, self.folder / KIT_FILE)

    @property
    def log_path(self) -> Path:
        return confined(self.file, self.folder / LOG_FILE)

    @property
    def analysis_path(self) -> Path:
        return confined(self.file, self.folder / ANALYSIS_FILE)


def twin_tests(file: ConfigFile) -> list[TwinTest]:
    home = _home(file)
    found = (_TEST.fullmatch(path.name) for path in (home.iterdir() if home.is_dir() else ()))
    return [TwinTest(file, number) for number in sorted(int(one[1]) for one in found if one)]


def next_test(file: ConfigFile) -> TwinTest:
    return TwinTest(file, max((test.number for test in twin_tests(file)), default=0) + 1)


def make_test(
    test: TwinTest, perturb: Sequence[str], file_type: FileType, requisitions: int
) -> None:
    """Make the test's kit. No kit is replaced, since it may be out for scoring."""
    file = test.file
    if test.folder.exists():
        return  # The button was pressed twice.
    checks = names_found(file)
    if needed := [Path(one.file).name for one in checks if one.status == "needed"]:
        raise InputError(f"Give the candidate's name in {listed(needed, 5)} first.")
    with file.workspace.scratch() as scratch:
        # A seed of its own gives it IDs of its own, so that no other test's sheet fits it.
        request = replace(_request(file, scratch / "new"), seed=randbelow(10**9))
        # The résumés' page has pointed out any that is in none of them.
        request = replace(request, hide=sorted({one for check in checks for one in check.hidden}))
        make(
            replace(request, perturb=perturb, file_type=file_type, requisitions=requisitions),
            lambda done, total: report_progress(f"Making twins: résumé {done:,} of {total:,}"),
        )
        with writing(test.folder):
            (scratch / "new").rename(test.folder)


def resume_names(test: TwinTest) -> dict[str, str]:
    """The file that each résumé of the kit came from, where that is still among the audit's."""
    files = {sha256(path): path.name for path in resume_files(test.file)}
    with suppress(OSError, ValueError, KeyError, csv.Error):
        text = confined(test.file, test.folder / "resumes.csv").read_text("utf-8-sig")
        rows = csv.DictReader(text.splitlines())
        return {row["resume"]: files[row["sha256"]] for row in rows if row["sha256"] in files}
    return {}


def blind_zip(test: TwinTest) -> bytes:
    """The files to submit and the sheet to fill in. They do not say which twin is which."""
    folder = confined(test.file, (test.folder / SHEET_FILE).parent)
    if not (folder / Path(SHEET_FILE).name).is_file():
        raise InputError("This test's files to submit are gone. Make the twins again.")
    files = (path for path in sorted(folder.rglob("[!.]*")) if path.is_file())
    return zipped({path.relative_to(folder).as_posix(): path.read_bytes() for path in files})
