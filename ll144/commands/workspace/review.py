"""Reads an audit's data as far as its settings allow: the counts, or what stands in the way."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ll144.commands.workspace.config_file import ConfigFile
from ll144.config.model import Config
from ll144.counting import AuditInputs
from ll144.errors import ConfigError, Error, InputError, parts_of
from ll144.formats.limits import MAX_FILTER_VALUES
from ll144.intake.column_plan import ColumnPlan, make_plan
from ll144.intake.question_items import RowPlace, item_rows
from ll144.intake.source_opening import open_sources
from ll144.intake.sources import Label, Source, require_column
from ll144.pipeline.audit import compute
from ll144.pipeline.inputs import read_and_count
from ll144.questions import QuestionCollector
from ll144.questions.legal import legal_questions
from ll144.results.audit import Results
from ll144.results.questions import LEGAL_KINDS, Question, QuestionItem

_NOT_READ_BY_INTAKE: dict[str, Any] = {
    **dict.fromkeys(("tool", "auditor", "data", "revision", "notice", "counterfactual"), True),
    "audit": {"date", "employer"},
    "report": {
        *("out", "format", "final", "bind", "word", "language", "logo"),
        *("publish_segments", "publish_statistics", "approved_values"),
    },
    "method": {"exclude_small"},
    "warranty": {
        *("clause", "text", "floor", "minimum_size", "needs_significance", "periods_in_a_row"),
        *("notice_days", "notice_in_business_days", "cure_days", "cure_in_business_days"),
        *("found_on", "notified_on", "contract"),
    },
    "record": {"responses", "tool_version", "covers", "pulled_by", "export_filters"},
}


@dataclass(frozen=True)
class Review:
    """What the data shows under one config. It holds no rows."""

    inputs: AuditInputs | None
    """None while a question or a problem stops the audit."""
    plan: ColumnPlan | None
    """None if the files cannot be opened, or hold no rows of applicants."""
    questions: tuple[Question, ...] = ()
    """Open and answered alike."""
    problems: tuple[str, ...] = ()
    """What stops the audit, and no choice can settle."""
    item_rows: Mapping[QuestionItem, list[RowPlace]] = field(default_factory=dict)

    @property
    def open_questions(self) -> tuple[Question, ...]:
        return tuple(question for question in self.questions if not question.answer)

    @property
    def for_client(self) -> tuple[Question, ...]:
        """The open questions that whoever made the export can answer."""
        return tuple(one for one in self.open_questions if one.kind not in LEGAL_KINDS)

    @property
    def columns(self) -> tuple[str, ...]:
        """Every header that can be used, once."""
        profile = self.plan.profile if self.plan else ()
        return tuple(dict.fromkeys(one.column for one in profile if one.sampled))

    def under(self, config: Config) -> "Review":
        """With the questions that `config` itself raises, whose statements may have changed."""
        of_data = (one for one in self.questions if one.kind not in LEGAL_KINDS)
        account = self.inputs.account if self.inputs else None
        earlier = self.inputs.diagnostics.last_results if self.inputs else None
        legal = legal_questions(config, account, earlier)
        approvals = self.inputs.approvals(config) if self.inputs else ()
        return replace(self, questions=(*of_data, *legal, *approvals))


def review_version(file: ConfigFile) -> str:
    """Changes only when the data has to be read again, which a statement never calls for."""
    return file.version(_NOT_READ_BY_INTAKE if file.config.retrieval is None else None)


def review(file: ConfigFile) -> Review:
    places: dict[QuestionItem, list[RowPlace]] = {}
    token = item_rows.set(places)
    try:
        inputs = read_and_count(file.confined())
    except (InputError, ConfigError) as error:
        problems = (str(part) for part in parts_of(error) if not _is_answerable(part))
        asked = tuple(one for one in error.questions if one.choices)
        return Review(None, _partial_plan(file), asked, tuple(problems), places).under(file.config)
    finally:
        item_rows.reset(token)
    inputs = replace(inputs, ledgers=(), trace=None)
    return Review(inputs, inputs.plan, inputs.questions, (), places).under(file.config)


def _is_answerable(error: Error) -> bool:
    return any(question.blocking and question.choices for question in error.questions)


def _partial_plan(file: ConfigFile) -> ColumnPlan | None:
    """The columns that can be chosen in spite of whatever stops the audit."""
    plan = None
    for own in (file.config, _files_alone(file.config)):
        with suppress(InputError, ConfigError):
            file.confined()
            with (collector := QuestionCollector(own)).one_pass():
                plan = make_plan(own, open_sources(own), collector)
        if plan:
            break
    return plan


def _files_alone(config: Config) -> Config:
    return Config(version=config.version, input=config.input, joins=config.joins)


def draft_results(file: ConfigFile, inputs: AuditInputs) -> Results:
    """The results as a draft, whether or not the config asks for a final report."""
    config = file.confined()
    # A revision reads the report that it supersedes, which must be inside the workspace too.
    out = file.report_folder if file.is_inside(file.report_folder) else file.path
    report = config.report.model_copy(update={"final": False, "out": out})
    return compute(config.model_copy(update={"report": report}), inputs)


def source_of(file: ConfigFile, column: str) -> tuple[Source, str]:
    """The files that hold `column`, and its header there."""
    sources = open_sources(file.confined())
    header = require_column(column, sources)
    return next(source for source in sources if source.has(header)), header


def column_values(file: ConfigFile, column: str) -> list[Label]:
    """The different values in every row of `column`, the commonest first."""
    source, header = source_of(file, column)
    return source.load_aggregated([header]).labels(header, MAX_FILTER_VALUES)
