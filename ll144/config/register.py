"""`tools.toml`: an employer's register of its tools, their audits, and candidates' requests."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from ll144.config.fields import Date, File, Numeric, Prose, Section, as_list
from ll144.config.loading import InvalidSettingsError, Problem, invalid_settings, path_keys
from ll144.config.notice import Audience, Dates, Items, ToolText
from ll144.config.outside_paths import name_outside_paths
from ll144.config.toml import read_toml
from ll144.errors import ConfigError, newer_format, quoted

REGISTER = "tools.toml"
REGISTER_VERSION = 1


def _as_address(text: str) -> str:
    if text and not re.fullmatch(r"(?i)https?://[\w-]+(\.[\w-]+)+(:\d+)?([/?#][^\s<>\"]*)?", text):
        raise ValueError("is not a web address. Copy all of it, from https:// on")
    return text


Address = Annotated[Prose, AfterValidator(_as_address)]
Decision = Literal["hiring", "promotion"]


class EmployerText(Section):
    """The employer's own words, which serve all its tools."""

    accommodation: Prose = ""
    """How to ask for an alternative selection process or a reasonable accommodation."""
    data_requests: Prose = ""
    """Where to send a written request about the data."""
    retention: Prose = ""
    """The data retention policy, for each tool that has none of its own."""


class Employer(EmployerText):
    """The employer or employment agency."""

    name: Prose = ""
    closed_on: Dates = ()
    """Days on which it is closed, beyond weekends and public holidays."""
    renewal_days: Annotated[int, Numeric, Field(ge=1, le=364)] = 90
    """How long before an audit lapses to start on the next. The law sets no such time."""
    synthetic: bool = False
    translations: dict[str, EmployerText] = Field(default_factory=dict)


class CareersPage(Section):
    """The page's address, languages and look."""

    url: Address = ""
    """Where the `public` folder is uploaded. Pasted text and emails link to it."""
    languages: Items = ()
    """Those beside English."""
    templates: File | None = None
    accent: str | None = None
    logo: File | None = None


class RegisteredAudit(Section):
    """One bias audit of a tool, by anyone."""

    summary: File | None = None
    """The summary's PDF, which is posted unchanged."""
    url: Address = ""
    """Where someone else has posted it: 6 RCNY § 5-303(b)."""
    date: Date | None = None
    """A summary that ll144 made gives its own date and auditor."""
    auditor: Prose = ""
    data: Literal["own", "pooled", "test"] | None = None
    """Whose data it used: this employer's alone, other employers' too, or test data."""
    basis: Literal["contributed", "never_used", "too_little_data", "none"] | None = None
    """Why this employer may rely on pooled or test data: 6 RCNY § 5-302."""
    read_through: bool = False
    """Whether the employer read it, and found in it all that the rule requires."""
    posted_on: Date | None = None
    """The day on which it went up on the employer's website."""


class Coverage(Section):
    """The employer's answers on whether the law covers a tool, and its own conclusion."""

    learns: bool | None = None
    """Whether it predicts or classifies, by inputs or weights that a computer in part chose."""
    weight: Literal["sole", "greatest", "overrules", "lesser"] | None = None
    """How much its output counts in the decision."""
    applicants: bool | None = None
    """Whether it assesses people who applied for a specific position, or are up for promotion."""
    in_city: bool | None = None
    """Whether it is used for a job, or by an employment agency, in the city: DCWP FAQ I.4."""
    covered: bool | None = None
    """A tool is posted unless this is false."""
    reason: Prose = ""


class RegisteredTool(ToolText):
    """One automated employment decision tool."""

    name: Prose
    vendor: Prose = ""
    decisions: Annotated[tuple[Decision, ...], BeforeValidator(as_list), Field(min_length=1)] = (
        "hiring",
    )
    first_use: Date | None = None
    """The distribution date: when this employer began, or will begin, using it."""
    last_use: Date | None = None
    candidates_notified_on: Date | None = None
    employees_notified_on: Date | None = None
    already_notified: Items = ()
    """Items of `assesses` that were edited after the notice, but that it did cover."""
    warranty: File | None = None
    """The `audit.toml` that has the terms of the vendor's warranty."""
    coverage: Coverage = Field(default_factory=Coverage)
    audits: tuple[RegisteredAudit, ...] = ()
    translations: dict[str, ToolText] = Field(default_factory=dict)

    @property
    def audiences(self) -> tuple[Audience, ...]:
        pairs: dict[Decision, Audience] = {"hiring": "candidates", "promotion": "employees"}
        return tuple(audience for one, audience in pairs.items() if one in self.decisions)

    @property
    def is_covered(self) -> bool:
        return self.coverage.covered is not False

    def notified_on(self, audience: Audience) -> Date | None:
        is_hiring = audience == "candidates"
        return self.candidates_notified_on if is_hiring else self.employees_notified_on


class JobCoverage(Section):
    """The employer's record of whether a job is "in the city": DCWP FAQ I.4."""

    title: Prose
    location: Literal["office", "remote", "agency", "elsewhere"] | None = None
    covered: bool | None = None
    reason: Prose = ""


class DataRequest(Section):
    """A written request for the data policy: 6 RCNY § 5-304(d)(2)."""

    received_on: Date
    reference: Prose = ""
    """A ticket's number or the like. It goes in the calendar and the record, so use no name."""
    answered_on: Date | None = None
    withheld_because: Prose = ""
    """The explanation that was given, if the law barred an answer: 6 RCNY § 5-304(d)(3)."""


class Register(Section):
    """An employer's tools. Each field is a table of `tools.toml`."""

    version: Literal[1] = 1
    employer: Employer = Field(default_factory=Employer)
    page: CareersPage = Field(default_factory=CareersPage)
    tools: tuple[RegisteredTool, ...] = ()
    jobs: tuple[JobCoverage, ...] = ()
    requests: tuple[DataRequest, ...] = ()


def load_register(path: Path) -> Register:
    """Read a `tools.toml`. Paths in it are relative to the file."""
    register = register_of_file(path, read_toml(path, path_keys(Register)))
    name_outside_paths(path, register)
    return register


def register_of_file(path: Path, settings: dict[str, Any]) -> Register:
    """The register that `path` would be if it held `settings`."""
    if settings.keys() & {"audit", "tool", "input", "notice"} and "tools" not in settings:
        raise ConfigError(
            f"{path}: is an audit's settings, and not a register of tools. "
            "Start a register with: ll144 post --template tools.toml"
        )
    if isinstance(version := settings.get("version"), int) and version > REGISTER_VERSION:
        raise InvalidSettingsError(newer_format(path, version, REGISTER_VERSION))
    try:
        register = Register.model_validate(settings, context={"folder": path.parent})
    except ValidationError as error:
        raise invalid_settings(str(path), Register, error.errors(), []) from None
    if problems := list(_contradictions(register)):
        raise invalid_settings(str(path), Register, [], problems)
    return register


def _contradictions(register: Register) -> Iterator[Problem]:
    names = [_folded(tool.name) for tool in register.tools]
    for at, tool in enumerate(register.tools):
        if names[at] in names[:at]:
            cause = f"two tools are called {quoted(tool.name)}. Give one another name."
            yield Problem(("tools", at, "name"), cause)
        if tool.first_use and tool.last_use and tool.last_use < tool.first_use:
            cause = "the last use cannot be before the first. Correct one of them."
            yield Problem(("tools", at, "last_use"), cause)
        if not tool.is_covered and not tool.coverage.reason:
            cause = "say why the law does not cover this tool, since it will not be posted."
            yield Problem(("tools", at, "coverage", "reason"), cause)
        for number, audit in enumerate(tool.audits):
            place = "tools", at, "audits", number
            if not (audit.summary or audit.url):
                yield Problem((*place, "url"), "give the summary's PDF, or else its web address.")
            if audit.date and audit.posted_on and audit.posted_on < audit.date:
                cause = "it cannot have been posted before the audit. Correct one of the dates."
                yield Problem((*place, "posted_on"), cause)
    for at, request in enumerate(register.requests):
        if request.answered_on and request.answered_on < request.received_on:
            cause = "the answer cannot be before the request. Correct one of the dates."
            yield Problem(("requests", at, "answered_on"), cause)


def same_name(one: str, other: str) -> bool:
    """Whether two names differ at most in case and spacing. A sign or an "LLC" can be all that
    tells two tools or two employers apart."""
    return _folded(one) == _folded(other)


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name.casefold()).split())
