"""Finds the people who applied more than once, and links each one's applications.

A table of *histories* has a row for each PERSON who did and each ROW of the people's frame in which
they have APPLICATIONS. A warehouse returns alike people as one, so a PERSON stands for COPIES.
"""

from collections.abc import Sequence

import polars as pl

from ll144 import eeo1
from ll144.config.model import Config
from ll144.formats.aggregation import UNIQUE_ID_PLACEHOLDER
from ll144.intake.column_plan import ColumnPlan
from ll144.intake.demographics import RACE, SEX
from ll144.intake.equal_rows import any_equal
from ll144.intake.fields import Field, ReadContext
from ll144.intake.id_forms import FILLER_ID, is_nobodys, loose_key
from ll144.intake.missing_values import among, missing_in
from ll144.intake.outcomes import PEOPLE
from ll144.intake.person_column import person_choices
from ll144.intake.repeats import PERSON, ROW
from ll144.intake.sources import ColumnData
from ll144.questions import question
from ll144.results.base import audit_warning

APPLICATIONS, COPIES = "applications", "copies"
FILLER = "filler"
"""Whether the ID is such as 0 or 99999, which may be a placeholder or somebody's own."""
HISTORIES = pl.Schema(
    {
        ROW: pl.UInt32,
        PERSON: pl.UInt32,
        APPLICATIONS: pl.Int64,
        COPIES: pl.Int64,
        FILLER: pl.Boolean,
    }
)

CROWD = 10
"""An ID with this many applications is several people's, if their answers are mixed."""
_MIXED_UNDER = 0.75
_FEWEST_TO_DOUBT = 4
_KNOWN = {SEX: eeo1.SEXES, RACE: eeo1.RACES}


def person_field(column: str, config: Config) -> Field:
    """The field of a person's ID as it is compared; null where it identifies nobody."""
    missing = missing_in(column, config.labels.missing)

    def read(data: ColumnData, _: ReadContext) -> pl.Series:
        written = data.coded(column).alias(PERSON)
        kept = (written != UNIQUE_ID_PLACEHOLDER).arg_true()
        text, lower = pl.col(PERSON), pl.col("lower")
        ids = written.gather(kept).cast(pl.String).to_frame()
        ids = ids.with_columns(lower=text.str.to_lowercase())
        same = pl.when(text.str.contains("@", literal=True)).then(lower).otherwise(text)
        if config.input.id_match == "loose":
            same = loose_key(PERSON)
        nobodys = pl.lit(is_nobodys(ids["lower"])) | (among(text, missing) if missing else False)
        compared = ids.select(pl.when(~nobodys).then(same)).to_series()
        if len(kept) == len(written):
            return compared
        if kept.is_empty():
            return pl.repeat(None, len(written), dtype=pl.String, eager=True)
        places = pl.Series(dtype=pl.UInt32).clear(len(written))
        return compared.gather(places.scatter(kept, pl.int_range(len(kept), eager=True)))

    return Field(PERSON, (column,), read)


def find_histories(frame: pl.DataFrame, within: Sequence[str]) -> pl.DataFrame:
    """The histories of those in `frame`. An ID is one person only `within` such as an employer."""
    who = [PERSON, *within]
    rows = frame.select(ROW, PEOPLE, *who).drop_nulls(PERSON)
    if not any_equal(rows.select(who).hash_rows()) and (rows[PEOPLE] == 1).all():
        return HISTORIES.to_frame()
    rows = rows.with_columns(first=pl.col(ROW).first().over(who))
    return (
        rows.filter(pl.col(PEOPLE).sum().over("first") > 1)
        .select(
            ROW,
            pl.col("first").alias(PERSON),
            pl.col(PEOPLE).alias(APPLICATIONS),
            pl.lit(1).alias(COPIES),
            pl.col(PERSON).str.to_lowercase().str.contains(f"^({FILLER_ID})$").alias(FILLER),
        )
        .cast(HISTORIES)
    )


def checked_histories(
    histories: pl.DataFrame,
    frame: pl.DataFrame,
    config: Config,
    plan: ColumnPlan,
    file: str,
    context: ReadContext,
) -> pl.DataFrame | None:
    """`histories` without the IDs that several people share. None if no repeat applicant is left.

    A column that the user did not name is asked about, and not used, if its repeats look like
    strangers, as they do where each requisition numbers its applicants afresh.
    """
    if histories.is_empty():
        return None
    # A warehouse's histories also hold applications that were then left out.
    histories = histories.join(frame.select(ROW), on=ROW, how="semi")
    histories = histories.filter(pl.sum(APPLICATIONS).over(PERSON) > 1)
    if histories.is_empty():
        return None
    answers = _answers(histories, frame)
    guessed, allowed = not config.columns.person, config.method.design_effect
    if guessed and _look_like_strangers(answers, frame):
        if allowed:
            choices = person_choices([plan.person])
            context.questions.ask(question("person_differs", file, plan.person, choices))
        return None
    shared = _shared_ids(answers)
    if allowed and len(shared):
        count = int(shared[COPIES].sum())
        context.warnings.append(audit_warning("shared_person", count=count, column=plan.person))
    histories = histories.join(shared, on=PERSON, how="anti")
    if histories.is_empty():
        return None
    if allowed and guessed:
        context.warnings.append(audit_warning("person_found", column=plan.person))
    return histories


def _answers(histories: pl.DataFrame, frame: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """For sex and race, each person's known answers, their `kinds`, and the `commonest`'s count."""
    found = {}
    for name, known in _KNOWN.items():
        codes = pl.col(name).cast(pl.String).cast(pl.Enum(known), strict=False).to_physical()
        rows = histories.join(frame.select(ROW, codes).drop_nulls(), on=ROW)
        own = pl.first(COPIES), pl.first(FILLER), pl.sum(APPLICATIONS)
        each = rows.group_by(PERSON, name).agg(*own)
        found[name] = each.group_by(PERSON).agg(
            *own, kinds=pl.len(), commonest=pl.max(APPLICATIONS)
        )
    return found


def _shared_ids(answers: dict[str, pl.DataFrame]) -> pl.DataFrame:
    """The fillers whose answers differ at all, and the crowds."""
    kinds, size = pl.col("kinds"), pl.col(APPLICATIONS)
    crowd = (size >= CROWD) & (pl.col("commonest") <= _MIXED_UNDER * size)
    # One person may well give either of two races.
    fewest = {SEX: 2, RACE: 3}
    found = (
        people.filter((pl.col(FILLER) & (kinds > 1)) | (crowd & (kinds >= fewest[name])))
        for name, people in answers.items()
    )
    return pl.concat(found).select(PERSON, COPIES).unique()


def _look_like_strangers(answers: dict[str, pl.DataFrame], frame: pl.DataFrame) -> bool:
    """Whether one ID's answers differ more than half as often as those of strangers would."""
    differing, by_chance = 0, 0.0
    for name, everyone in answers.items():
        people = everyone.filter(~pl.col(FILLER))
        sizes = dict(frame.group_by(name).agg(pl.sum(PEOPLE)).iter_rows())
        known = [sizes[category] for category in _KNOWN[name] if category in sizes]
        differing += int(people.filter(pl.col("kinds") > 1)[COPIES].sum())
        for size, copies in sorted(people.group_by(APPLICATIONS).agg(pl.sum(COPIES)).rows()):
            by_chance += copies * (1 - sum((one / sum(known)) ** size for one in known))
    return differing >= _FEWEST_TO_DOUBT and 2 * differing > by_chance
