"""Turns the query's result into the same `AuditInputs` that intake would make from the rows.

Start at `read_warehouse_counts`. It rebuilds the counts as synthetic tables and runs intake on
those.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ll144.config.model import Config
from ll144.counting import AuditInputs
from ll144.diagnostics.counting import diagnostic_counts, diagnostic_fields
from ll144.errors import ConfigError, InputError, advice
from ll144.intake.counting import count_people
from ll144.intake.employer_counts import count_employers
from ll144.intake.fields import ReadContext
from ll144.intake.histories import checked_histories
from ll144.intake.people import NobodyLeftError, People, read_people
from ll144.intake.sources import Source
from ll144.labels import Vocabulary
from ll144.questions import QuestionCollector
from ll144.results.account import Account
from ll144.results.base import audit_warning
from ll144.results.tally import Tally
from ll144.results.warranty import WarrantyCounts
from ll144.warehouse.counts_file import CountsFile, read_counts, run_again
from ll144.warehouse.layout import QueryLayout, make_layout
from ll144.warehouse.meanings import Meanings
from ll144.warehouse.medians import refuse_unpooled_scores
from ll144.warehouse.result import accounts, faults
from ll144.warehouse.result.bins import read_bins
from ll144.warehouse.result.cells import config_of_cells, read_cells, tables_of_cells
from ll144.warehouse.result.histories import read_histories, refuse_other_person
from ll144.warehouse.result.labels import check_choices, check_filters, read_labels
from ll144.warehouse.result.placeholders import ask_about_ids
from ll144.warehouse.settings import named_columns, refuse_unsupported_settings
from ll144.warranty.counting import warranty_counts

# The cells' other warnings are about columns and labels, and were given when those were read.
_WARNINGS_ABOUT_PEOPLE = ("conflicting_", "unscored_kept")


def open_counts(config: Config, source: Source) -> tuple[QueryLayout, CountsFile, ReadContext]:
    """Read the files of counts, and rebuild the layout of the query that made them."""
    refuse_unsupported_settings(config)
    counts = read_counts(config, source)
    if len(held := counts.table_columns()) != len(config.joins) + 1:
        raise _contradiction_error(counts)
    questions = QuestionCollector(config)
    if config.columns.person:
        # Otherwise a column that the query never read would be reported as missing.
        refuse_other_person(config, counts, config.columns.person)
    layout = make_layout(config, held, counts.name, questions)
    refuse_other_person(config, counts, layout.plan.person)
    vocabulary = Vocabulary.load(config.input.categories)
    warnings = list(layout.plan.warnings)
    return layout, counts, ReadContext(vocabulary, warnings=warnings, questions=questions)


def _contradiction_error(counts: CountsFile) -> InputError:
    """The error for a file that was edited in a way that left its checksum valid."""
    return InputError(f"{counts.name}: its rows contradict each other.\n{run_again()}")


@contextmanager
def _refusing_contradictions(counts: CountsFile) -> Iterator[None]:
    """Report a parsing or lookup error in the block as a self-contradictory file of counts."""
    try:
        yield
    except (ValueError, LookupError, ArithmeticError, StopIteration):
        raise _contradiction_error(counts) from None


def checked_labels(layout: QueryLayout, counts: CountsFile, context: ReadContext) -> Meanings:
    """What the labels mean. Raise if the rows had errors or the query misread a label."""
    faults.refuse_unreadable(counts)
    faults.refuse_bad_joins(layout, counts)
    meanings = read_labels(layout, counts, context)
    check_filters(layout, counts, meanings, context)
    check_choices(layout, counts, meanings)
    ask_about_ids(layout, counts, context.questions)
    faults.refuse_bad_rows(layout, counts)
    return meanings


def read_warehouse_counts(config: Config, source: Source) -> AuditInputs:
    """The audit's inputs from the results in `source`."""
    layout, counts, context = open_counts(config, source)
    if len(config.input.employers) not in (0, len(counts.inputs)):
        raise ConfigError(
            advice(
                terminal="employers under [input] must name one employer for each file of counts.",
                app="Each file of counts needs one employer. Give them on the Files page.",
            )
        )
    refuse_unpooled_scores(layout, counts)
    with _refusing_contradictions(counts):
        with context.questions.one_pass():
            meanings = checked_labels(layout, counts, context)
        cells = read_cells(layout, counts, meanings)
        histories = read_histories(layout, counts, cells) if layout.plan.person else None
    derived = config_of_cells(layout)

    def read(in_segment: bool) -> tuple[list[Source], People]:
        tables = tables_of_cells(layout, counts, cells, meanings, in_segment)
        return tables, read_people(derived, tables, diagnostic_fields(derived))

    def count(tables: list[Source], people: People) -> tuple[Tally, WarrantyCounts | None]:
        people = replace(people, histories=histories)
        return count_people(people, derived.attributes), warranty_counts(derived, tables, people)

    if not cells:
        raise faults.nobody_left_error(counts, accounts.ledger(layout, counts, 0))
    try:
        tables, people = read(in_segment=False)
    except NobodyLeftError as error:
        raise faults.nobody_left_error(
            counts, accounts.ledger(layout, counts, 0), str(error)
        ) from None
    if histories is not None:
        plan = layout.plan
        histories = checked_histories(histories, people.frame, config, plan, counts.name, context)
        if config.method.design_effect and not all(counts.person_columns()):
            context.warnings.append(audit_warning("repeats_not_counted"))
    tally, warranty = count(tables, people)
    exact = counts.modes() == {"exact"}
    each = count_employers(replace(people, histories=histories), tally, own_medians=exact)
    employers = tuple(each) if config.audit.by_vendor else ()
    if layout.segments and layout.plan.scores and not exact:
        # A synthetic score holds for one median, so the segments are counted with their own.
        segments, covered = count(*read(in_segment=True))
        with _refusing_contradictions(counts):
            tally = _with_segments(tally, segments)
            if warranty and covered:
                warranty = replace(covered, tally=_with_segments(warranty.tally, covered.tally))

    if exact:
        # Only these scores are real. The cells' other questions are about nothing in the data.
        for question in people.questions:
            if question.kind == "score_code" and question.column in named_columns(config):
                context.questions.ask(question)
    diagnostics = diagnostic_counts(derived, people)
    with _refusing_contradictions(counts):
        account = accounts.account(layout, counts, meanings, cells, people, context)
        if not exact:
            bins = tuple(read_bins(layout, counts, cells, people))
            diagnostics = replace(diagnostics, scores=bins)
    for join in layout.joins:
        if shared := faults.total_rows(counts.items_for("shared_keys", join)):
            context.warnings.append(
                audit_warning("shared_keys", file=counts.table_name(join), count=shared)
            )
    if blank := faults.total_rows(counts["blank_ids"]):
        context.warnings.append(audit_warning("blank_ids", count=blank, column=layout.plan.key[0]))
    warnings = (
        *context.warnings,
        *(n for n in people.warnings if n.code.startswith(_WARNINGS_ABOUT_PEOPLE)),
    )
    if warranty:
        warranty = replace(_with_query_scope(warranty, config, account), warnings=warnings)
    return AuditInputs(
        tally,
        account,
        warnings,
        ledgers=(),
        warranty=warranty,
        diagnostics=diagnostics,
        questions=tuple(context.questions.questions),
        employers=employers,
    )


def _with_segments(whole: Tally, segments: Tally) -> Tally:
    slices = zip(whole.slices, segments.slices, strict=True)
    return replace(whole, slices=tuple(own if own.segment else part for part, own in slices))


def _with_query_scope(warranty: WarrantyCounts, config: Config, account: Account) -> WarrantyCounts:
    """The warranty's counts, with the period, ledger and columns of the query."""
    scope = config.scope
    about = {
        "start": scope.start,
        "end": scope.end,
        "first_date": account.first_date,
        "last_date": account.last_date,
        "limited": bool(scope.filters) or scope.every_nth > 1,
        "ledger": account.ledger,
    }
    population = warranty.population.model_copy(update=about)
    return replace(warranty, population=population, columns=account.columns)
