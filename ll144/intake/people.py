"""Runs the steps of intake: reads the people whom the audit covers, and accounts for every row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

import polars as pl

from ll144 import eeo1
from ll144.config.model import Config
from ll144.errors import InputError, advice, counted
from ll144.intake import demographics
from ll144.intake.classes import no_order_error
from ll144.intake.column_plan import ColumnPlan, make_plan
from ll144.intake.data_warnings import conflict_warnings, join_warnings
from ll144.intake.date_fields import DATE, date_field
from ll144.intake.demographics import RACE, answered, demographic_fields
from ll144.intake.fields import Field, ReadContext, text_field
from ll144.intake.filters import filter_fields
from ll144.intake.frame_builder import FrameBuilder
from ll144.intake.funnel import (
    check_stage_blanks,
    funnel_fields,
    funnel_tie_break_order,
)
from ll144.intake.groupings import BLANK, EMPLOYER, employer_fields, grouping_fields, with_segments
from ll144.intake.histories import checked_histories, find_histories, person_field
from ll144.intake.id_questions import IdReview
from ll144.intake.ledger import LedgerBuilder, row_count
from ll144.intake.measured import (
    leave_out_unmeasured,
    leave_out_unscored,
    measure_formulas,
    measure_gaps,
    with_people_counts,
)
from ll144.intake.outcomes import (
    CLASS,
    PEOPLE,
    MeasureFormula,
    count_field,
    outcome_fields,
    outcome_tie_break_order,
    people_in,
)
from ll144.intake.repeats import (
    PERSON,
    duplicate_rows,
    fill_across_race_rows,
    merge_race_rows,
    refuse_repeats,
    repeated,
    settle_disagreements,
)
from ll144.intake.scope import every_nth, within_scope
from ll144.intake.score_direction import direction_questions
from ll144.intake.sources import Source
from ll144.intake.value_settings import check_value_settings
from ll144.labels import Vocabulary
from ll144.progress import report_progress
from ll144.questions import QuestionCollector
from ll144.results.account import Account, Headcount
from ll144.results.base import AuditWarning, audit_warning
from ll144.results.questions import Question


class NobodyLeftError(InputError):
    """Every row was left out."""


@dataclass(frozen=True)
class People:
    """The people whom the audit covers, how to count them, and the account of their rows."""

    frame: pl.DataFrame
    """A row for each row used, with its fields."""
    formulas: tuple[MeasureFormula, ...]
    plan: ColumnPlan
    account: Account
    warnings: tuple[AuditWarning, ...]
    ledgers: tuple[LedgerBuilder, ...]
    questions: tuple[Question, ...]
    """Those that are open, and those that the config answers."""
    histories: pl.DataFrame | None = None
    """The applications of those who applied more than once, if anyone is known to have."""


def read_people(config: Config, sources: Sequence[Source], extra: Sequence[Field] = ()) -> People:
    """The people within the config's scope, with the audit's own fields and any `extra` ones.

    Raises:
        InputError: with every question that can be asked yet, if any is blocking.
    """
    questions = QuestionCollector(config)
    with questions.one_pass():
        return _read_people(config, sources, extra, questions)


def _read_people(
    config: Config, sources: Sequence[Source], extra: Sequence[Field], questions: QuestionCollector
) -> People:
    plan = make_plan(config, sources, questions)
    vocabulary = Vocabulary.load(config.input.categories)
    context = ReadContext(vocabulary, warnings=list(plan.warnings), questions=questions)
    tie_break_order = (
        funnel_tie_break_order(config.funnel) if config.funnel else {}
    ) | outcome_tie_break_order(config, plan)
    identity = [text_field(f"id {index}", column) for index, column in enumerate(plan.key)]
    key = [field.name for field in identity + list(employer_fields(config))] if identity else []
    scoping = [*identity, *employer_fields(config), *filter_fields(config.scope)]
    scoping += [date_field(plan.date)] if plan.date else []
    scoping += [count_field(PEOPLE, plan.count)] if plan.count else []
    others = [*_other_fields(config, plan), *extra]
    others += [person_field(plan.person, config)] if plan.person else []
    builder = FrameBuilder(
        sources,
        scoping + others,
        context,
        tie_break_order,
        config.scope,
        None if _needs_each_row(config, plan) else identity,
    )
    source, ledger = builder.source, builder.ledger

    ids = IdReview(config, plan.key, key, source, questions)
    with questions.deferring():
        check_value_settings(config, sources)

    written = builder.add(builder.start(), scoping)
    context.warnings += join_warnings(written, builder.joiners, config)
    frame = ids.apply_settings(written)
    if config.input.row_per_race and not questions.errors:
        frame = fill_across_race_rows(frame, key)
        for joiner in builder.joiners:
            frame = joiner.match_again(frame)
    frame = _require_rows(within_scope(frame, config.scope, ledger), ledger)
    frame = ids.ask(builder.add(frame, others), written)
    del written
    for question in direction_questions(config, plan, frame, source.name):
        questions.ask(question)
    if questions.errors:
        _ask_ahead(frame, key, config, plan, source, questions)
    questions.raise_if_blocked()

    report_progress("Counting the applicants")
    frame = with_people_counts(frame, plan, ledger)
    frame = _resolve_repeats(frame, key, config, plan, tie_break_order, ledger, context)
    frame = demographics.with_all_answers(every_nth(frame, key, config.scope.every_nth, ledger))
    context.warnings += conflict_warnings(frame)
    frame = frame.with_columns(
        *demographics.categories(config.method.middle_eastern),
        answered(RACE, eeo1.MENA).alias(eeo1.MENA),
    )
    joins = [j.close(frame, plan.tables, config.method.middle_eastern) for j in builder.joiners]

    formulas = measure_formulas(config, plan, frame, source)
    frame = leave_out_unscored(frame, config, plan, builder, context)
    frame = _require_rows(leave_out_unmeasured(frame, formulas, ledger), ledger)
    histories = _histories(frame, key, config, plan, source, context) if plan.person else None
    ledgers = (ledger, *(joiner.ledger for joiner in builder.joiners))
    account = Account(
        inputs=tuple(file for one in ledgers for file in one.inputs()),
        columns=plan.uses,
        labels=tuple(context.labels),
        ledger=ledger.close(row_count(frame)),
        joins=tuple(joins),
        people_used=int(frame[PEOPLE].sum()),
        gaps=tuple(measure_gaps(frame, formulas)),
        employers=_employers(frame),
        first_date=_day(frame[DATE].min()) if plan.date else None,
        last_date=_day(frame[DATE].max()) if plan.date else None,
        middle_eastern=people_in(frame, pl.col(eeo1.MENA)),
        repeats=config.input.repeats,
    )
    frame = with_segments(frame, config.columns.by, source)
    warnings, asked = tuple(context.warnings), tuple(questions.questions)
    return People(frame, tuple(formulas), plan, account, warnings, ledgers, asked, histories)


def _histories(
    frame: pl.DataFrame,
    key: Sequence[str],
    config: Config,
    plan: ColumnPlan,
    source: Source,
    context: ReadContext,
) -> pl.DataFrame | None:
    if plan.key[:1] == (plan.person,):
        # An answer may have made some of the key's IDs nobody's.
        frame = frame.with_columns(pl.when(pl.col(key[0]).is_not_null()).then(PERSON).alias(PERSON))
    found = find_histories(frame, [field.name for field in employer_fields(config)])
    return checked_histories(found, frame, config, plan, source.name, context)


def _needs_each_row(config: Config, plan: ColumnPlan) -> bool:
    """Whether identical rows must be kept separate, which rules out aggregation."""
    counts = plan.count or (config.funnel and config.funnel.passed_counts)
    listed = config.report.list_left_out or config.report.trace
    return bool(config.joins or config.scope.every_nth > 1 or counts or listed)


def _other_fields(config: Config, plan: ColumnPlan) -> Iterator[Field]:
    yield from demographic_fields(plan, config.labels)
    yield from outcome_fields(config, plan)
    yield from funnel_fields(config.funnel) if config.funnel else ()
    yield from grouping_fields(config)


def _day(moment: object) -> date | None:
    return moment.date() if isinstance(moment, datetime) else None


def _require_rows(frame: pl.DataFrame, ledger: LedgerBuilder) -> pl.DataFrame:
    if frame.is_empty():
        reasons = "\n".join(
            f"  {counted(entry.rows, 'row')}: {entry.reason.replace('_', ' ')} {entry.detail}"
            for entry in ledger.close(0).left_out
        )
        raise NobodyLeftError(
            f"{ledger.data.source.name}: no row is left to audit.\n\n{reasons}\n\n"
            + advice(
                terminal="Check the outcome column, and any dates and filters under [scope].",
                app="Check the tool's output on the “What the tool does” page, and any period and "
                "filters on the “Who is counted” page.",
            )
        )
    return frame


def _ask_ahead(
    frame: pl.DataFrame,
    key: Sequence[str],
    config: Config,
    plan: ColumnPlan,
    source: Source,
    questions: QuestionCollector,
) -> None:
    """When nothing can be counted, ask what the later steps would, so that one round is enough."""
    rule = config.input.repeats
    if key and set(key) <= set(frame.columns) and not config.input.row_per_race:
        if rule != "keep_all":
            settle_disagreements(frame, key, plan, source, questions)
        if rule is None:
            with questions.deferring():
                refuse_repeats(frame, key, plan.key, source)
    if config.funnel:
        with questions.deferring():
            check_stage_blanks(config.funnel, frame, source)


def _resolve_repeats(
    frame: pl.DataFrame,
    key: Sequence[str],
    config: Config,
    plan: ColumnPlan,
    tie_break_order: dict[str, pl.Expr],
    ledger: LedgerBuilder,
    context: ReadContext,
) -> pl.DataFrame:
    """Reduce each application to one row, by `row_per_race` and the repeat rule."""
    rule = config.input.repeats
    if config.input.row_per_race:
        frame = merge_race_rows(frame, key, ledger)
    if key and (blank := row_count(frame.filter(pl.col(key[0]).is_null()))):
        context.warnings.append(audit_warning("blank_ids", count=blank, column=plan.key[0]))
    if not key or rule == "keep_all":
        return frame
    source, questions = ledger.data.source, context.questions
    if rule is None:
        if len(repeats := repeated(frame, key)):
            _ask_ahead(frame, key, config, plan, source, questions)
            refuse_repeats(repeats, key, plan.key, source)
        return frame
    if rule == "best" and not tie_break_order:
        classes = frame[CLASS].drop_nulls().unique() if CLASS in frame.columns else ()
        raise no_order_error(source.name, plan.classes, list(classes))
    frame = settle_disagreements(frame, key, plan, source, questions)
    extra = duplicate_rows(frame, key, rule, DATE, tie_break_order)
    if rule != "best" and not plan.date and extra.any():
        context.warnings.append(audit_warning("repeats_by_order"))
    return ledger.leave_out(frame, extra, "repeat")


def _employers(frame: pl.DataFrame) -> tuple[Headcount, ...]:
    if EMPLOYER not in frame.columns:
        return ()
    counts = frame.group_by(pl.col(EMPLOYER).fill_null(BLANK)).agg(pl.col(PEOPLE).sum())
    ordered = counts.sort(PEOPLE, EMPLOYER, descending=[True, False])
    return tuple(Headcount(name=name, people=people) for name, people in ordered.iter_rows())
