"""Defines `Config`, the model of a whole `audit.toml`, and two of its smaller tables."""

from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from ll144 import law
from ll144.config.diagnostics import Diagnostics
from ll144.config.fields import File, Files, NoBlanks, Section, Value, Values
from ll144.config.intake import Attribute, Columns, Input, Join, Labels, Scope
from ll144.config.method import Method
from ll144.config.notice import Notice
from ll144.config.outcomes import Classes, Funnel, Score, Selection
from ll144.config.record import Record
from ll144.config.retrieval import Retrieval
from ll144.config.statements import Audit, Auditor, Data, Revision, Tool
from ll144.config.warranty import Warranty
from ll144.errors import listed

CONFIG_VERSION = 2
DEFAULT_OUT = "audit-report"
OF_ONE_EMPLOYER = ("audit.employer", "tool.distribution_date", "data.pooled_basis")
"""The statements that a vendor's audit leaves to each employer that posts it."""
_PROSE = (
    *("tool.name", "tool.purpose", "data.source", "data.explanation", "data.demographics"),
    *("data.why_limited", "data.why_not_historical", "data.how_generated", "method.exclude_small"),
    *("auditor.involvement", "auditor.employment", "auditor.financial_interest"),
    "auditor.commentary",
)


class Counterfactual(Section):
    """The matched-twin tests that the appendix shows."""

    results: Annotated[Files, Field(min_length=1)]
    """The files that `ll144 counterfactual analyze` wrote."""


class Report(Section):
    """Where the reports are written, what they include, and their language and look."""

    out: File = Path(DEFAULT_OUT)
    format: Literal["table", "csv", "json"] = "table"
    final: bool = False
    publish_segments: bool = False
    approved_values: Annotated[dict[str, Values], NoBlanks] = Field(default_factory=dict)
    """By column, the values of filters, segments and classes that the summary may print."""
    publish_statistics: bool = False
    """Whether the summary's tables give standard deviations and the shortfall in people."""
    bind: bool = False
    """Whether to also write the summary and the appendix as one PDF."""
    word: bool = False
    """Whether to also write the summary and the appendix as Word files, to edit and brand."""
    list_left_out: bool = False
    trace: bool = False
    """Whether to write what became of each row, with its categories and outcome."""
    language: str = "en"
    templates: File | None = None
    accent: str | None = None
    logo: File | None = None
    font: File | None = None
    bold_font: File | None = None


class Config(Section):
    """The settings of an audit. Each field is a table of `audit.toml`."""

    version: Literal[1, 2] = 1
    audit: Audit = Field(default_factory=Audit)
    tool: Tool = Field(default_factory=Tool)
    auditor: Auditor = Field(default_factory=Auditor)
    data: Data = Field(default_factory=Data)
    revision: Revision | None = None
    input: Input = Field(default_factory=Input)
    joins: tuple[Join, ...] = ()
    columns: Columns = Field(default_factory=Columns)
    labels: Labels = Field(default_factory=Labels)
    selection: Selection = Field(default_factory=Selection)
    scores: tuple[Score, ...] = ()
    classes: Classes = Field(default_factory=Classes)
    funnel: Funnel | None = None
    attributes: tuple[Attribute, ...] = ()
    scope: Scope = Field(default_factory=Scope)
    method: Method = Field(default_factory=Method)
    warranty: Warranty | None = None
    diagnostics: Diagnostics = Field(default_factory=Diagnostics)
    record: Record | None = None
    counterfactual: Counterfactual | None = None
    retrieval: Retrieval | None = None
    notice: Notice | None = None
    report: Report = Field(default_factory=Report)
    answers: Annotated[dict[str, Value], NoBlanks] = Field(default_factory=dict)
    """The answers that no other setting expresses, by the kind and subject of each question."""

    @field_validator("scores")
    @classmethod
    def _each_score_once(cls, scores: tuple[Score, ...]) -> tuple[Score, ...]:
        """Two answers may each name a score. A table that only names it again adds nothing."""
        bare = [one for one in scores if one == Score(column=one.column)]
        fuller = {one.column for one in scores if one not in bare}
        again = {id(one) for at, one in enumerate(bare) if one.column in fuller or one in bare[:at]}
        return tuple(one for one in scores if id(one) not in again)

    @field_validator("attributes")
    @classmethod
    def _distinct_titles(cls, attributes: tuple[Attribute, ...]) -> tuple[Attribute, ...]:
        titles = [*law.TABLES, *(attribute.title for attribute in attributes)]
        if twice := {title for title in titles if titles.count(title) > 1}:
            raise ValueError(f"two tables would be called {listed(twice)}. Give one another name")
        return attributes


def required_items(config: Config, employers: int) -> tuple[str, ...]:
    """The keys of the items that a final report needs, with the data of so many `employers`."""
    test = config.data.kind == "test"
    applies = {
        "data.why_limited": config.scope.limited,
        "data.pooled_basis": config.data.is_pooled(employers),
        "data.why_not_historical": test,
        "data.how_generated": test,
    }
    if config.audit.by_vendor:
        applies |= dict.fromkeys(OF_ONE_EMPLOYER, False)
    return tuple(key for key in law.REQUIRED_ITEMS if applies.get(key, True))


def published_prose(statements: Any) -> dict[str, str]:
    """The user's own sentences in the summary, by their keys, from a config or from results."""
    texts = {key: attrgetter(key)(statements) for key in _PROSE}
    if statements.revision:
        texts["revision.reason"] = statements.revision.reason
    return {key: text for key, text in texts.items() if text}
