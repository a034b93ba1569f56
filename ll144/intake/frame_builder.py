"""Reads fields from the applicants' files and the joined files into one frame."""

from collections.abc import Mapping, Sequence
from functools import partial

import polars as pl

from ll144.config.fields import column_key
from ll144.config.intake import Scope
from ll144.errors import InputError, advice, listed
from ll144.intake.demographics import DEMOGRAPHICS
from ll144.intake.fields import Field, ReadContext, read_fields
from ll144.intake.joins import Joiner
from ll144.intake.ledger import LedgerBuilder
from ll144.intake.missing_values import among, missing_in
from ll144.intake.outcomes import is_score
from ll144.intake.repeats import PERSON, ROW
from ll144.intake.sources import Source, join_of, require_column
from ll144.results.base import audit_warning


class FrameBuilder:
    """Reads each field only for the rows still in the audit.

    So a label in a row that is filtered out needs no mapping.
    """

    def __init__(
        self,
        sources: Sequence[Source],
        fields: Sequence[Field],
        context: ReadContext,
        tie_break_order: Mapping[str, pl.Expr],
        scope: Scope,
        identity: Sequence[Field] | None,
    ) -> None:
        """Unless `identity` is None, rows that differ only in those fields may be merged."""
        self.source, self._context, self._tie_break_order = sources[0], context, tie_break_order
        suppliers: dict[Field, list[int]] = {field: [] for field in fields}
        for field in fields:
            with context.questions.deferring():
                suppliers[field] = _suppliers(field, sources, context)
        self.joiners = [
            Joiner(index, source, [field for field in fields if index in suppliers[field]], scope)
            for index, source in enumerate(sources)
            if index
        ]
        self._keys = [field for joiner in self.joiners for field in joiner.key_fields()]
        for field in self._keys:
            require_column(field.columns[0], sources[:1])
        self._own = [field for field in fields if 0 in suppliers[field]]
        read = self._own + self._keys
        if identity is None:
            self._data = self.source.load([column for field in read for column in field.columns])
        else:
            key = [field.columns[0] for field in identity]
            missing = missing_in(key[0], context.questions.config.labels.missing) if key else ()
            self._data = self.source.load_aggregated(
                [c for f in read if f not in identity and f.name != PERSON for c in f.columns],
                key,
                next((field.columns[0] for field in read if field.name == PERSON), ""),
                partial(among, values=missing) if missing else None,
            )
        self.ledger = LedgerBuilder(self._data)
        for data in (self._data, *(joiner.data for joiner in self.joiners)):
            for question in (one for rows in data.parts for one in rows.questions):
                context.questions.ask(question)

    def start(self) -> pl.DataFrame:
        """The first frame: every row, with its file and line and the keys of the joins."""
        frame = self._data.places().with_row_index(ROW)
        self._height = len(frame)
        frame = frame.with_columns(read_fields(self._keys, self._data, self._context))
        for joiner in self.joiners:
            frame = joiner.match(frame, self._context, self.source)
        return frame

    def add(self, frame: pl.DataFrame, fields: Sequence[Field]) -> pl.DataFrame:
        """`frame` with a column for each of `fields` that can be read.

        The errors of the others wait among the context's questions.
        """
        data, questions = self._data, self._context.questions
        if len(frame) < self._height:
            rows = pl.int_range(self._height, dtype=pl.UInt32, eager=True)
            data = data.where(rows.is_in(frame[ROW].implode()))
        for field in (field for field in fields if field in self._own):
            with questions.deferring():
                frame = frame.with_columns(read_fields([field], data, self._context))
        for joiner in self.joiners:
            with questions.deferring():
                frame = joiner.attach(frame, fields, self._context, self._tie_break_order)
        return frame


def _suppliers(field: Field, sources: Sequence[Source], context: ReadContext) -> list[int]:
    """The sources that a field is read from.

    A "Status" or "Date" in a joined file is seldom the applicants' own, so theirs is used. Answers
    and scores are the same thing wherever they stand, so they are combined.
    """
    having = [i for i, source in enumerate(sources) if all(map(source.has, field.columns))]
    if not having:
        for column in field.columns:
            require_column(column, sources)
        raise InputError(
            f"{sources[0].name}: the columns {listed(field.columns)} make one answer, but stand in "
            "different files. "
            + advice(
                terminal="Name columns of one file.",
                app="Choose columns of one file on the Columns page.",
            )
        )
    if having[0] or field.name in DEMOGRAPHICS or is_score(field.name):
        return having
    shadowed = having[1:] if field.columns and field.name != PERSON else ()
    for source in (sources[index] for index in shadowed):
        if column_key(field.columns[0]) not in map(column_key, join_of(source).on.values()):
            context.warnings.append(
                audit_warning("shadowed", column=field.columns[0], file=source.name)
            )
    return [0]
