"""Counts the people whom a warranty covers, using the clause's own period and baseline."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

import polars as pl

from ll144 import law
from ll144.config.fields import column_key
from ll144.config.intake import Attribute, Scope
from ll144.config.model import Config
from ll144.config.outcomes import Selection
from ll144.config.warranty import Warranty
from ll144.config.warranty_pool import name_key
from ll144.errors import ConfigError, InputError, advice, quoted
from ll144.intake.column_detection import ColumnDetector
from ll144.intake.column_plan import demographic_plan, plain_date
from ll144.intake.counting import count_people, repeats_among, with_median
from ll144.intake.date_fields import DATE
from ll144.intake.fields import natural_order, yes_no_field
from ll144.intake.groupings import SEGMENT
from ll144.intake.outcomes import PEOPLE
from ll144.intake.people import NobodyLeftError, People, read_people
from ll144.intake.sources import ColumnData, Source, require_column
from ll144.labels import Vocabulary
from ll144.progress import report_progress
from ll144.results.base import is_earlier_method
from ll144.results.impact import Measure
from ll144.results.tally import Count, RepeatApplicants, Slice, Tally
from ll144.results.warranty import PeriodCounts, Population, WarrantyCounts
from ll144.warranty.periods import DAY, period_of, periods_between, retest_days

_QUALIFIED = "warranty qualified"
# With a first day, however early, intake finds the dates and accounts for rows that have none.
_EVER = date(1, 1, 1)
_MOST_PERIODS = 120


def warranty_counts(
    config: Config, sources: Sequence[Source], people: People
) -> WarrantyCounts | None:
    """The counts for the config's warranty, if it has one."""
    terms = config.warranty
    return None if terms is None else baseline_counts(config, terms, sources, people)


def baseline_counts(
    config: Config, terms: Warranty, sources: Sequence[Source], people: People | None = None
) -> WarrantyCounts:
    """The counts of the clause's baseline. Reuses the audit's `people` where nothing differs.

    The clause's period takes the place of the audit's. The audit's filters stay, since they say
    which rows are this tool's applicants at all.
    """
    # Slow to load, and every audit imports this module.
    from ll144.warranty.contract.conflicts import counts_differ, quoted_terms

    counts = _counts(config, terms, sources, people)
    as_quoted = quoted_terms(terms, counts.population)
    # Without dates, the clause's own periods cannot be counted, and its question stays open.
    if as_quoted and counts_differ(terms, as_quoted) and counts.population.first_date:
        with suppress(InputError, ConfigError):
            return replace(counts, as_quoted=_counts(config, as_quoted, sources, people))
    return counts


def _counts(
    config: Config, terms: Warranty, sources: Sequence[Source], people: People | None
) -> WarrantyCounts:
    if errors := list(_config_errors(terms, config, sources)):
        raise ConfigError("\n\n".join(errors))
    if people is None and terms.pool and is_list_of_selected(config, sources):
        config, sources = all_selected(config, sources)
    period = {"start": terms.start, "end": terms.end} if terms.dated else {}
    scope = config.scope.model_copy(update=period)
    retest = _retest_counts(config, terms, sources)
    later = None
    if terms.cured_on and not terms.period:
        if retest and retest.end and retest.end < (scope.end or date.max):
            later = _counts_between(retest.end + DAY, scope.end, config, terms, sources)
        # Those who applied after the cure would water down the breach that it answers.
        scope = scope.model_copy(update={"end": min(terms.cured_on - DAY, scope.end or date.max)})
    read = scope.model_copy(update={"start": scope.start or _EVER}) if terms.period else scope
    if people is None or terms.qualified or read != config.scope:
        first, people = people, _read(config, terms, read, sources)
        if first and people and not people.plan.person:
            # A warehouse's cells name no person, so their histories are not found by reading.
            people = replace(people, histories=first.histories)
    if people is None:
        nobody = Population(people=0, start=scope.start, end=scope.end)
        return WarrantyCounts(Tally((), {}, ()), nobody, retest=retest, later=later)
    population = _population(people, terms, scope)
    if not people.plan.date and not is_earlier_method(config.method):
        population = _with_dates(population, config, sources)
    counted = _only_qualified(people) if terms.qualified else people
    tally = _count(counted, terms, config.attributes)
    across = dict(_across_segments(counted, terms))
    columns = tuple(use for use in people.account.columns if use.column != LISTED)
    periods = _periods(config, terms, scope, sources, people) if terms.period else ()
    return WarrantyCounts(
        tally,
        population,
        columns,
        people.warnings,
        people.questions,
        across,
        periods,
        retest,
        later,
    )


def _with_dates(population: Population, config: Config, sources: Sequence[Source]) -> Population:
    """With the first and last date, if one column plainly has them. No count depends on it."""
    detector = ColumnDetector(sources, config.input.categories, race_named=False)
    if not config.columns.date and (column := plain_date(detector)):
        named = config.columns.model_copy(update={"date": column})
        with suppress(InputError, ConfigError):
            account = read_people(config.model_copy(update={"columns": named}), sources).account
            days = {"first_date": account.first_date, "last_date": account.last_date}
            return population.model_copy(update=days)
    return population


def _periods(
    config: Config, terms: Warranty, scope: Scope, sources: Sequence[Source], people: People
) -> tuple[PeriodCounts, ...]:
    """Each period up to the last with data, counted as if it were the only one.

    So it has its own median, and adding a later file never changes it.
    """
    first, last = terms.start or people.account.first_date, people.account.last_date
    assert first
    assert last
    if len(spans := list(periods_between(first, last, terms))) > _MOST_PERIODS:
        raise InputError(
            f"The days from {first} to {last} make {len(spans):,} periods, and at most "
            f"{_MOST_PERIODS} can be tested. Correct any mistyped date in the data, or "
            + advice(
                terminal="set start and end under [warranty].",
                app="give the first and last day on the Terms page.",
            )
        )
    # Which of an application's rows is kept, or sampled, must not depend on other periods.
    reads_again = config.input.repeats not in (None, "keep_all") or scope.every_nth > 1

    def count(opens: date, closes: date) -> PeriodCounts:
        start, end = max(opens, scope.start or opens), min(closes, scope.end or closes)
        report_progress("Counting each period")
        own: People | None = None
        if not reads_again:
            rows = people.frame.filter(pl.col(DATE).dt.date().is_between(start, end))
            own = replace(people, frame=rows)
        elif start <= end:
            days = scope.model_copy(update={"start": start, "end": end})
            own = _read(config, terms, days, sources)
        cut_short = not terms.dated and (start, end) != (opens, closes)
        return replace(_period_counts(own, start, end, config, terms), cut_short=cut_short)

    found = [count(*span) for span in spans]
    if reads_again:
        # The whole data may have kept no row at all of its first or last periods.
        while (part := count(*period_of(spans[-1][1] + DAY, terms))).people:
            spans.append(period_of(part.start, terms))
            found.append(part)
        while (part := count(*period_of(spans[0][0] - DAY, terms))).people:
            spans.insert(0, period_of(part.start, terms))
            found.insert(0, part)
    return tuple(found)


def _retest_counts(
    config: Config, terms: Warranty, sources: Sequence[Source]
) -> PeriodCounts | None:
    """Those who applied after the cure, even if that is past the last day that is tested."""
    if not terms.cured_on:
        return None
    return _counts_between(*retest_days(terms.cured_on, terms), config, terms, sources)


def _counts_between(
    start: date, end: date | None, config: Config, terms: Warranty, sources: Sequence[Source]
) -> PeriodCounts:
    scope = config.scope.model_copy(update={"start": start, "end": end})
    people = _read(config, terms, scope, sources)
    counts = _period_counts(people, start, end, config, terms)
    if people is None:
        return counts
    left_out = people.account.ledger.left_out
    return replace(counts, rows_after=sum(e.rows for e in left_out if e.reason == "after_window"))


def _period_counts(
    people: People | None, start: date, end: date | None, config: Config, terms: Warranty
) -> PeriodCounts:
    if people is None or not (covered := _covered(people.frame, terms))[PEOPLE].sum():
        return PeriodCounts(start, end, Tally((), {}, ()))
    counted = _only_qualified(people) if terms.qualified else people
    day = pl.col(DATE).dt.date()
    first, last = people.frame.select(first=day.min(), last=day.max()).row(0)
    tally, across = _count(counted, terms, config.attributes), _across_segments(counted, terms)
    return PeriodCounts(start, end, tally, int(covered[PEOPLE].sum()), first, last, dict(across))


def _config_errors(terms: Warranty, config: Config, sources: Sequence[Source]) -> Iterator[str]:
    """An error message for each segment or group setting that the config cannot support."""
    if (terms.segments or terms.test_segments != "together") and not config.columns.by:
        yield (
            advice(
                terminal="warranty: the terms speak of segments, but no column of segments is "
                'named. Add by = "..." under [columns].',
                app="The warranty's terms speak of segments, but no column of segments is chosen. "
                "Choose one on the “What the tool does” page.",
            )
        )
    tables = {*law.TABLES, *(name_key(attribute.title) for attribute in config.attributes)}
    titles = {name_key(attribute.column): attribute.title for attribute in config.attributes}
    for name in terms.covered:
        if name_key(name) in tables:
            continue
        if title := titles.get(name_key(name)):
            yield (
                advice(
                    terminal=f"warranty.groups: the column {quoted(name)} is called "
                    f"{quoted(title)} under [[attributes]]. Write that name.",
                    app=f"The warranty covers column {quoted(name)}, which this audit calls "
                    f"{quoted(title)}. Correct that on the Terms page.",
                )
            )
        elif any(source.has(name) for source in sources):
            yield (
                advice(
                    terminal=f"warranty.groups: the data has a column {quoted(name)}, which the "
                    "audit does not read. To test it, add:\n\n  [[attributes]]\n  column = "
                    f"{quoted(name)}",
                    app=f"The warranty covers column {quoted(name)}, which the audit does not "
                    "read. Add it as a further attribute on the “What the tool does” page.",
                )
            )


def _read(
    config: Config, terms: Warranty, scope: Scope, sources: Sequence[Source]
) -> People | None:
    """Reads the people in `scope`. None if the clause's period has nobody: that is no error."""
    extra = []
    if terms.qualified:
        extra.append(
            yes_no_field(_QUALIFIED, "qualified", require_column(terms.qualified, sources))
        )
    try:
        return read_people(config.model_copy(update={"scope": scope}), sources, extra)
    except InputError as error:
        if not (terms.dated or terms.over_time):
            raise
        if isinstance(error, NobodyLeftError):
            return None
        raise InputError(
            f"{error}\n\nThe data was being read for "
            + advice(terminal="the period under [warranty].", app="the warranty's period."),
            questions=error.questions,
        ) from None


def _only_qualified(people: People) -> People:
    # The others stay in the frame, so that a median is still that of all applicants.
    counts = pl.col(_QUALIFIED).fill_null(False)
    formulas = tuple(
        replace(f, applicants=f.applicants * counts, selected=f.selected * counts)
        for f in people.formulas
    )
    return replace(people, formulas=formulas)


def _across_segments(people: People, terms: Warranty) -> Iterator[tuple[Measure, RepeatApplicants]]:
    """Each measure's repeat applicants in the named segments, each with its own median."""
    frame = _covered(people.frame, terms)
    if not terms.segments or people.histories is None or frame.is_empty():
        return
    for formula in people.formulas:
        rows, _ = with_median(frame, formula)
        if found := repeats_among(rows, people.histories, formula.applicants, formula.selected):
            yield formula.measure, found


def _count(people: People, terms: Warranty, attributes: Sequence[Attribute]) -> Tally:
    whole = people.frame.drop(SEGMENT, strict=False)
    tally = count_people(replace(people, frame=whole), attributes)
    if not terms.segments and terms.test_segments == "together":
        return tally
    return replace(tally, slices=(*tally.slices, *_segments(people, terms, attributes, tally)))


def _segments(
    people: People, terms: Warranty, attributes: Sequence[Attribute], whole: Tally
) -> Iterator[Slice]:
    """Each covered segment counted as a sample of its own, further attributes included."""
    frames = _covered(people.frame, terms).partition_by(SEGMENT)
    # A value that one segment lacks is a group with nobody in it there.
    blank = {
        name: dict.fromkeys(counts, Count()) for name, counts in whole.slices[0].attributes.items()
    }
    for frame in sorted(frames, key=lambda frame: natural_order(frame[SEGMENT][0])):
        for part in count_people(replace(people, frame=frame.drop(SEGMENT)), attributes).slices:
            further = {name: {**blank[name], **part.attributes[name]} for name in blank}
            yield replace(part, segment=frame[SEGMENT][0], attributes=further)
    # The others are listed with no counts, so that a misspelled name can be matched to them.
    covered = {frame[SEGMENT][0] for frame in frames}
    for name in sorted(set(people.frame[SEGMENT].unique()) - covered):
        yield Slice(whole.slices[0].measure, name, {}, None, {})


def _covered(frame: pl.DataFrame, terms: Warranty) -> pl.DataFrame:
    if not terms.segments:
        return frame
    named = set(map(name_key, terms.segments))
    present = [name for name in frame[SEGMENT].unique() if name_key(name) in named]
    return frame.filter(pl.col(SEGMENT).is_in(present))


def _population(people: People, terms: Warranty, scope: Scope) -> Population:
    frame, account = _covered(people.frame, terms), people.account

    def marked(answer: bool | None) -> int | None:
        if not terms.qualified:
            return None
        return int(frame[PEOPLE].filter(frame[_QUALIFIED].eq_missing(answer)).sum())

    repeats = repeats_among(frame, people.histories, pl.col(PEOPLE), pl.col(PEOPLE) * 0)
    return Population(
        people=int(frame[PEOPLE].sum()),
        individuals=sum(repeats.individuals.values()) if repeats else None,
        qualified=marked(True),
        not_qualified=marked(False),
        unmarked=marked(None),
        start=scope.start,
        end=scope.end,
        first_date=account.first_date,
        last_date=account.last_date,
        limited=bool(scope.filters) or scope.every_nth > 1,
        all_selected=people.plan.selected == LISTED,
        ledger=account.ledger,
    )


LISTED = "ll144: on the list of the selected"
"""The outcome column that is added to data that lists only the people selected."""

_OUTCOME_ROLES = {"selected", "selected_count", "score", "status", "stage", "class"}
# A column with more values than this is not one of decisions.
_FEW_VALUES = 20


def is_list_of_selected(config: Config, sources: Sequence[Source]) -> bool:
    """Whether no outcome is named, and no column looks as if it might hold one."""
    named = config.scores or config.classes.column or config.funnel or config.columns.selected_count
    if named or config.selection != Selection():
        return False
    found = ColumnDetector(sources, config.input.categories, race_named=False).roles()
    if not _OUTCOME_ROLES.isdisjoint(found.values()):
        return False
    used = [*found, *(use.column for use in demographic_plan(config, sources).uses)]
    used += [one.column for one in config.attributes] + [f.column for f in config.scope.filters]
    known = set(map(column_key, [*used, *config.columns.by, config.columns.count]))
    vocabulary = Vocabulary.load(config.input.categories)
    return not any(_has_negative_answer(source, known, vocabulary) for source in sources)


def _has_negative_answer(source: Source, known: set[str], vocabulary: Vocabulary) -> bool:
    """Whether any column of unknown purpose, whatever its header, has a value that means no."""
    if not (columns := [column for column in source.columns if column_key(column) not in known]):
        return False
    data = source.load(columns)
    distinct = (data.text(column).unique() for column in columns)
    few = (values for values in distinct if len(values) <= _FEW_VALUES)
    return any(vocabulary.yes_no(value) is False for values in few for value in values)


def all_selected(config: Config, sources: Sequence[Source]) -> tuple[Config, Sequence[Source]]:
    """The same data, with an outcome column that says yes on every row."""
    first, *joined = sources
    config = config.model_copy(update={"selection": Selection(column=LISTED)})
    return config, (_AllSelectedSource(first.tables, first.layout), *joined)


@dataclass(frozen=True)
class _AllSelectedSource(Source):
    """A source with one more column, `LISTED`, that is "Yes" on every row."""

    @property
    def columns(self) -> tuple[str, ...]:
        return (*super().columns, LISTED)

    def load(self, columns: Sequence[str]) -> ColumnData:
        return _with_listed(super().load([column for column in columns if column != LISTED]))

    def sample(self) -> ColumnData:
        return _with_listed(super().sample())

    def load_aggregated(
        self,
        columns: Sequence[str],
        key: Sequence[str] = (),
        person: str = "",
        is_listed: object = None,
    ) -> ColumnData:
        return self.load([*key, *columns, *filter(None, [person])])


def _with_listed(data: ColumnData) -> ColumnData:
    yes = pl.lit("Yes").alias(LISTED)
    parts = (replace(rows, frame=rows.frame.with_columns(yes)) for rows in data.parts)
    return replace(data, parts=tuple(parts))
