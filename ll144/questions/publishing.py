"""Decides which of the data's own values the summary may print, and asks for their approval.

They get there in three ways: as a filter's values, as the names of segments, and as the names of
classes, stages and scores. What is withheld is recorded as a warning, by which `public_part` goes.
So a stored result is always published as it was when it was made.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ll144.config.fields import column_key
from ll144.config.model import Config
from ll144.questions.answers import is_made
from ll144.questions.building import choice, confirm, question, set_key
from ll144.questions.collector import assumed_answer
from ll144.questions.employer_names import filter_names_clients, segments_reveal_clients
from ll144.questions.private_values import are_plain, look_personal, mostly_rare
from ll144.results.account import PERSONAL_FILTER, Account
from ll144.results.base import AuditWarning, audit_warning
from ll144.results.questions import PUBLISH_VALUES, Choice, Question
from ll144.results.tally import EmployerCounts, Tally
from ll144.results.withheld import NAMED_BY


class Screening(NamedTuple):
    questions: tuple[Question, ...] = ()
    warnings: tuple[AuditWarning, ...] = ()


class _Printed(NamedTuple):
    """Values of one column, where the summary would print them."""

    place: str
    """A "filter", the "segments", or one of `NAMED_BY`."""
    column: str
    values: Sequence[str]
    is_personal: bool
    is_title: bool = False
    """Whether the auditor has given them as the titles of tables, which approves of them."""


def screen_values(
    config: Config,
    tally: Tally,
    account: Account,
    warnings: Sequence[AuditWarning],
    employers: Sequence[EmployerCounts],
) -> Screening:
    """The questions, and a warning for all that is withheld. `warnings` are intake's."""
    if assumed_answer(PUBLISH_VALUES):
        return Screening()
    by_column: dict[str, list[_Printed]] = {}
    for one in (
        *_filters(config, account, warnings),
        *_segments(config, tally, account, employers),
        *_titles(config, tally, account),
    ):
        by_column.setdefault(column_key(one.column), []).append(one)
    each = [_screen_column(config, printed) for printed in by_column.values()]
    return Screening(
        tuple(asked for one in each for asked in one.questions),
        tuple(warning for one in each for warning in one.warnings),
    )


def _screen_column(config: Config, printed: Sequence[_Printed]) -> Screening:
    # A buyer's check of a vendor publishes nothing, unless it is given an audit's date after all.
    is_check = config.warranty and config.warranty.without_audit and not config.audit.date
    asks = config.version >= 2 and not is_check
    doubtful = [
        one
        for one in printed
        if one.is_personal or (asks and not one.is_title and not are_plain(one.values))
    ]
    column = printed[0].column
    lists = config.report.approved_values
    key = next((name for name in lists if column_key(name) == column_key(column)), column)
    approved = {_folded(value): value for value in lists.get(key, ())}
    new = {_folded(x): x for one in doubtful for x in one.values if _folded(x) not in approved}
    every = [*approved.values(), *new.values()]
    approve = choice("publish", set_key("report.approved_values", key, list(every)))
    asked = question(PUBLISH_VALUES, "", column, [approve, confirm("withhold")])
    publish, withhold = asked.choices
    answer: Choice | None
    if is_made(withhold, {"answers": config.answers}):
        answer, withheld = withhold, printed
    else:
        withheld = [one for one in doubtful if any(_folded(x) in new for x in one.values)]
        answer = None if withheld else publish
    warnings = {
        (one.place, one.column): _warning(one, personal=one.is_personal and not answer)
        for one in withheld
    }
    questions = [asked.model_copy(update={"answer": answer})] * bool(asks and doubtful)
    return Screening(tuple(questions), tuple(warnings.values()))


def _warning(one: _Printed, *, personal: bool) -> AuditWarning:
    cause = "personal" if personal else "unapproved"
    if one.place in NAMED_BY:
        return audit_warning(f"{cause}_names", column=one.column, of=one.place)
    return audit_warning(f"{cause}_{one.place}", column=one.column)


def _folded(value: str) -> str:
    return " ".join(value.casefold().split())


def _filters(
    config: Config, account: Account, warnings: Sequence[AuditWarning]
) -> Iterator[_Printed]:
    # A filter that picks out single applicants, or a vendor's clients, is never published.
    settled = {one.values["column"] for one in warnings if one.code == PERSONAL_FILTER}
    for one in config.scope.filters:
        if one.column not in settled and not filter_names_clients(config, account, one):
            values = list(filter(None, one.keep or one.drop))
            yield _Printed("filter", one.column, values, look_personal(one.column, values))


def _segments(
    config: Config, tally: Tally, account: Account, employers: Sequence[EmployerCounts]
) -> Iterator[_Printed]:
    if not config.report.publish_segments or segments_reveal_clients(config, account, employers):
        return
    sizes: Counter[str] = Counter()
    for part in (one for one in tally.slices if one.segment and one.measure.published):
        people = sum(count.applicants for count in part.cells.values())
        sizes[part.segment] = max(sizes[part.segment], people)
    if sizes:
        # A ranking's segments are its queries.
        columns = config.columns.by or ("Query",)
        parts = [name.split(" / ", len(columns) - 1) for name in sizes]
        is_personal = mostly_rare(list(sizes.values())) or any(
            look_personal(column, [own[at] for own in parts if at < len(own)])
            for at, column in enumerate(columns)
        )
        yield _Printed("segments", " / ".join(columns), list(sizes), is_personal)


def _titles(config: Config, tally: Tally, account: Account) -> Iterator[_Printed]:
    measures = dict.fromkeys(part.measure for part in tally.slices if not part.segment)
    used = {use.role: use.column for use in account.columns}
    columns = {
        "classes": used.get("class") or config.classes.column or "Class",
        "stages": (config.funnel and config.funnel.column) or "Stage",
        "scores": "Score",
    }
    for place, kinds in NAMED_BY.items():
        own = (one.name for one in measures if one.published and one.kind in kinds and one.name)
        if names := list(dict.fromkeys(own)):
            # Classes in no stated order come straight from the cells.
            is_title = place != "classes" or bool(config.classes.order)
            is_personal = look_personal(columns[place], names) and not are_plain(names)
            yield _Printed(place, columns[place], names, is_personal, is_title)
