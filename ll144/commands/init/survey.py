"""Reads the files as an audit would, to learn what a new config can state and what it must ask."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path
from typing import Any

from ll144.commands.init.file_matching import JoinProposal, group_files, propose_join
from ll144.commands.init.file_parts import OpenedPart, is_workbook, open_parts
from ll144.config.intake import NONE
from ll144.config.model import Config
from ll144.errors import ConfigError, InputError
from ll144.intake.column_detection import ColumnDetector
from ll144.intake.column_matching import OUTPUTS, column_roles
from ll144.intake.column_plan import ColumnPlan, make_plan
from ll144.intake.file_identities import employer_names
from ll144.intake.file_settings import file_keys
from ll144.intake.people import read_people
from ll144.intake.source_opening import open_applicants, open_sources
from ll144.intake.sources import FILE, Source
from ll144.intake.table_views import view_of
from ll144.months import MONTHS, SHORT_MONTHS
from ll144.questions import QuestionCollector
from ll144.results.questions import Question

_OUTPUTS = ("selection", "scores", "classes")
_MONTH = "|".join((*SHORT_MONTHS, *MONTHS))
_PERIOD = re.compile(rf"[\d\W_]+|(?<![a-z])(q|h|fy|part|page|old|new|{_MONTH})(?![a-z])")


@dataclass(frozen=True)
class JoinedFile:
    """A file that holds more about the applicants, and the key that seems to join it."""

    path: Path
    source: Source
    proposal: JoinProposal


@dataclass
class Survey:
    """What the files show."""

    input: dict[str, Any]
    """The keys of [input]."""
    joins: list[JoinedFile] = field(default_factory=list)
    sources: Sequence[Source] = ()
    """Empty if a question has to be answered before the file can be opened."""
    plan: ColumnPlan = field(default_factory=lambda: ColumnPlan("", (), {}, ""))
    named: dict[str, Any] = field(default_factory=dict)
    """The tables of the config that name the plan's columns, where no question is about them."""
    questions: Sequence[Question] = ()
    fault: str = ""
    """What stops the audit, if no answer can fix it."""

    def config(self) -> Config:
        joins = [
            {"file": join.path, "on": join.proposal.on, **sheet_keys(join.source.layout.sheets)}
            for join in self.joins
            if join.proposal.usable
        ]
        return Config.model_validate(
            {"version": 2, "input": self.input, "joins": joins, **self.named}
        )


def sheet_keys(sheets: Sequence[str]) -> dict[str, Any]:
    if len(sheets) > 1:
        return {"sheets": list(sheets)}
    return {"sheet": sheets[0]} if sheets else {}


def survey_files(files: Sequence[Path], sheets: Sequence[str]) -> Survey:
    try:
        parts = open_parts(files, sheets)
    except InputError as error:
        if len(files) > 1 or not error.questions:
            raise
        return Survey({"files": list(files), **sheet_keys(sheets)}, questions=error.questions)
    stacked, joined = group_files([part.source for part in parts])
    survey = Survey(_input_keys([parts[at] for at in stacked]))
    applicants = _pool(survey)
    survey.joins = [
        JoinedFile(*parts[at], propose_join(applicants, parts[at].source)) for at in joined
    ]
    _choose_columns(survey)
    return survey


def _input_keys(parts: Sequence[OpenedPart]) -> dict[str, Any]:
    """The files, and their sheets: once if the workbooks agree, and else for each."""
    sheets: dict[Path, tuple[str, ...]] = {}
    for path, source in parts:
        sheets[path] = (*sheets.get(path, ()), *source.layout.sheets)
    if len(named := {own for path, own in sheets.items() if is_workbook(path)}) < 2:
        return {"files": list(sheets), **sheet_keys(next(iter(named), ()))}
    each = zip(file_keys(list(sheets)), sheets.values(), strict=True)
    return {"files": list(sheets), "per_file": {key: sheet_keys(own) for key, own in each if own}}


def _pool(survey: Survey) -> Source:
    """The applicants' files as one, with their columns matched and any employers named."""
    source = open_applicants(survey.config())
    for question in source.questions:
        first = question.choices[0]
        if question.kind == "differing_columns" and _is_plain_match(question, source):
            for change in first.changes:
                own = survey.input.setdefault("per_file", {}).setdefault(change.table[2], {})
                own.setdefault("columns", {})[change.key] = change.value
        several = (question.kind, first.key) == ("coinciding_ids", "employers")
        if several and not _may_be_periods(survey, source):
            survey.input["employers"] = employer_names(survey.config())
    source = open_applicants(survey.config()) if source.questions else source
    # A join's key is looked for among the IDs as they are written.
    return replace(source, tables=tuple(replace(view_of(t), apart="") for t in source.tables))


def _is_plain_match(question: Question, source: Source) -> bool:
    """Whether a file's columns match in only one way, which leaves it with an output."""
    first, *others = (one for one in question.choices if one.changes)
    table = next(table for table in source.tables if table.name == question.file)
    lacking = {change.key for change in first.changes if change.value == NONE}
    roles = (pair for one in source.tables for pair in column_roles(one).items())
    outputs = {column for column, role in roles if role in (*OUTPUTS, "selected_count")}
    held = not outputs or bool(outputs.intersection(table.columns) - lacking)
    return held and not others and first.key != "race_flags"


def without_period(name: str) -> str:
    """A file's name without the numbers and words that may stand for a period."""
    return _PERIOD.sub("", name.casefold())


def _may_be_periods(survey: Survey, source: Source) -> bool:
    """Whether the files' names or dates suggest one employer's exports at different times."""
    names = list(map(without_period, employer_names(survey.config())))
    if len(set(names)) < len(names):
        return True
    sample = source.sample()
    for column in filter(source.has_everywhere, ColumnDetector([source]).best("date")[:1]):
        with suppress(InputError):
            places = sample.places().with_columns(date=sample.dates(column)).drop_nulls()
            parts = places.partition_by(FILE)
            spans = [(part["date"].sort()[0], part["date"].sort()[-1]) for part in parts]
            return any(a[1] <= b[0] or b[1] <= a[0] for a, b in combinations(spans, 2))
    return False


def _choose_columns(survey: Survey) -> None:
    """Name the columns that an audit would choose, but none that a question is about.

    Naming such a column would answer the question in the user's name.
    """
    config = survey.config()
    survey.sources, collector = open_sources(config), QuestionCollector(config)
    try:
        with collector.one_pass():
            survey.plan = make_plan(config, survey.sources, collector)
        asked: Sequence[Question] = collector.questions
    except (InputError, ConfigError) as error:
        asked = error.questions
    survey.named = _without_asked(_named_columns(survey), asked)
    _read(survey)
    if (fewer := _without_asked(survey.named, survey.questions)) != survey.named:
        survey.named = fewer
        _read(survey)


def _named_columns(survey: Survey) -> dict[str, Any]:
    plan = survey.plan
    columns = {
        "sex": plan.sex,
        "race": plan.race[0] if len(plan.race) == 1 else list(plan.race),
        "race_flags": dict(plan.race_flags),
        "hispanic": plan.hispanic,
        "id": list(plan.key),
        "date": plain_date_column(survey.sources[0]),
    }
    named = {
        "columns": {key: value for key, value in columns.items() if value},
        "selection": plan.selected and {"column": plan.selected},
        "scores": [{"column": score.column} for score in plan.scores],
        "classes": plan.classes and {"column": plan.classes},
    }
    return {table: keys for table, keys in named.items() if keys}


def plain_date_column(source: Source) -> str:
    """The date of application, if it is plain and can be read. The audit looks only if need be."""
    detector = ColumnDetector([source])
    best = detector.best("date")
    if len(best) != 1 or detector.candidates("date")[0].loose or not source.has_everywhere(best[0]):
        return ""
    try:
        source.load_aggregated(best).dates(best[0])
    except InputError:
        return ""
    return best[0]


def _without_asked(named: dict[str, Any], questions: Iterable[Question]) -> dict[str, Any]:
    changes = {
        (
            change.table[0],
            change.key if len(change.table) == 1 or change.table[0] == "scores" else "",
        )
        for question in questions
        if not question.answer
        for choice in question.choices
        for change in choice.changes
        # What each value means is asked of a column that is not itself in doubt.
        if not question.per_item
    }
    asked = {key for table, key in changes if table == "columns"}
    asked |= {"race", "race_flags"} if asked & {"race", ""} else set()
    # Naming one output turns off the search for the others, so they are named together or not.
    doubted = any((table, "column") in changes for table in _OUTPUTS) or "selected_count" in asked
    kept = {table: keys for table, keys in named.items() if not (doubted and table in _OUTPUTS)}
    columns = {key: value for key, value in named.get("columns", {}).items() if key not in asked}
    return kept | {"columns": columns} if "columns" in named else kept


def _read(survey: Survey) -> None:
    """Find the questions that an audit with the survey's config would ask."""
    config = survey.config()
    try:
        asked, survey.fault = read_people(config, open_sources(config)).questions, ""
    except (InputError, ConfigError) as error:
        asked = tuple(one for one in error.questions if one.choices)
        survey.fault = "" if any(question.blocking for question in asked) else str(error)
    seen = {(one.kind, one.file, one.column) for one in asked}
    blocking = (one for one in survey.sources[0].questions if one.blocking)
    own = (one for one in blocking if (one.kind, one.file, one.column) not in seen)
    survey.questions = [one for one in (*own, *asked) if not one.answer]
