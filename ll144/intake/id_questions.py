"""Asks about IDs that would make one person of several, or several people of one.

Only rows whose ID recurs, in some spelling, can change a count. A large input keeps the IDs of
just those rows, so it raises the same questions as a small one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256

import polars as pl

from ll144.config.model import Config
from ll144.formats.aggregation import loose_hashes
from ll144.formats.model import ROWS
from ll144.intake.demographics import DEMOGRAPHICS, SEX, with_all_answers
from ll144.intake.equal_rows import any_equal
from ll144.intake.id_forms import (
    ending_in_zeros,
    in_scientific_form,
    is_placeholder_number,
    is_placeholder_word,
    loose_key,
)
from ll144.intake.ledger import row_count
from ll144.intake.missing_values import among, blank_choice, is_listed, missing_in, real_choice
from ll144.intake.question_items import rows_item
from ll144.intake.repeats import ROW, identified, repeated
from ll144.intake.sources import Source
from ll144.questions import QuestionCollector, choice, confirm, question, set_key
from ll144.results.questions import Question

_COMMONEST, _MOST_WORDS = 10, 1000
_MANY_ROWS = 10
_BY_CHANCE = 0.001
_DIFFER = "differ"


@dataclass(frozen=True)
class IdReview:
    """Applies the config's settings for IDs, and asks about the IDs as they were written."""

    config: Config
    columns: Sequence[str]
    """The headers of the ID's columns."""
    key: Sequence[str]
    """Their fields, and then the employer's, if there is one."""
    source: Source
    questions: QuestionCollector

    @property
    def _names(self) -> Sequence[str]:
        return self.key[: len(self.columns)]

    @property
    def _missing(self) -> tuple[str, ...]:
        return missing_in(self.columns[0], self.config.labels.missing)

    def apply_settings(self, frame: pl.DataFrame) -> pl.DataFrame:
        """`frame` without the placeholders that the config lists, and matched as it says."""
        if not self.key or not set(self.key) <= set(frame.columns):
            return frame
        if self._missing:
            frame = _without_ids(frame, self.key[0], among(pl.col(self.key[0]), self._missing))
        loose = self.config.input.id_match == "loose"
        return frame.with_columns(map(loose_key, self._names)) if loose else frame

    def ask(self, frame: pl.DataFrame, written: pl.DataFrame) -> pl.DataFrame:
        """`frame` as the answers have it, or as the likeliest would where a question blocks.

        `written` has every row that was loaded, from before `apply_settings`.
        """
        settings = self.config.input
        unused = settings.repeats == "keep_all" and not settings.row_per_race
        if not self.key or unused or not set(self.key) <= set(frame.columns):
            return frame
        rows = frame
        if self._missing or settings.id_match == "loose":
            rows = frame.with_columns(written.select(self._names)[frame[ROW]])
        rows = rows.filter(identified(self.key))
        hashes = loose_hashes(rows, self._names)
        if not any_equal(hashes):
            return frame
        rows = rows.filter(hashes.is_duplicated()).cast(dict.fromkeys(self._names, pl.String))
        repeats = repeated(rows, self.key)
        nobodys = self._shortened(repeats)
        repeats = repeats.filter(~pl.col(ROW).is_in(nobodys.implode()))
        nobodys = pl.concat([nobodys, *self._placeholders(repeats, row_count(frame))])
        if len(nobodys):
            frame = _without_ids(frame, self.key[0], pl.col(ROW).is_in(nobodys.implode()))
        if self._spelled_two_ways(rows.filter(~pl.col(ROW).is_in(nobodys.implode())), frame):
            frame = frame.with_columns(map(loose_key, self._names))
        return frame

    def _differ(self, rows: pl.DataFrame) -> pl.Expr:
        """Over a group of `rows`, whether their answers show them to be of different people."""
        asked = (SEX,) if self.config.input.row_per_race else DEMOGRAPHICS
        answers = [pl.col(name) for name in asked if name in rows.columns]
        differ = (bits.filter(bits > 0).n_unique() > 1 for bits in answers)
        return pl.any_horizontal(pl.len() < 0, *differ).alias(_DIFFER)

    @property
    def _has_rule(self) -> bool:
        return bool(self.config.input.repeats or self.config.input.row_per_race)

    def _shortened(self, repeats: pl.DataFrame) -> pl.Series:
        """The ROW of those that share an ID only because Excel cut it short."""
        for name, column in zip(self._names, self.columns, strict=True):
            groups = repeats.group_by(self.key).agg(self._differ(repeats))
            mixed = groups.filter(_DIFFER)[name]
            zeros = ending_in_zeros(groups[name], doubted=len(mixed) > 0)
            cut = pl.concat([in_scientific_form(groups[name]), zeros])
            if cut.is_empty():
                continue
            rows = repeats.filter(pl.col(name).is_in(cut.implode()))
            blocking = len(cut) > len(zeros) or mixed.is_in(cut.implode()).any()
            blocking = blocking or not self._has_rule
            separate = confirm("separate")
            if len(rows) == len(repeats) and not self.config.input.row_per_race:
                separate = separate.model_copy(update={"flags": "--repeats keep_all"})
            answer = self.questions.ask(
                question(
                    "shortened_ids",
                    self.source.name,
                    column,
                    [choice("correct"), separate, confirm("whole")],
                    blocking=blocking,
                    items=[rows_item(column, rows, self.source)],
                    count=len(rows),
                    ids=len(cut),
                )
            )
            if answer == "separate" or (blocking and not answer):
                return rows[ROW]
        return repeats[ROW].clear()

    def _placeholders(self, repeats: pl.DataFrame, total: int) -> list[pl.Series]:
        """For each placeholder, the ROW of those that have it for an ID."""
        name, found = self.key[0], []
        for text, plainly in self._placeholder_suspects(repeats, total):
            rows, blocking = repeats.filter(pl.col(name) == text), plainly or not self._has_rule
            answer = self.questions.ask(self._placeholder_question(text, rows, blocking))
            if answer == "blank" or (blocking and not answer):
                found.append(rows[ROW])
        return found

    def _placeholder_question(self, text: str, rows: pl.DataFrame, blocking: bool) -> Question:
        """Questions reach the appendix, so this quotes no ID that could be somebody's own."""
        column = self.columns[0]
        given = next((one for one in self._missing if is_listed(text, [one])), "")
        if given or is_placeholder_word(text) or is_placeholder_number(text):
            kind, label = "placeholder_id", text
            choices = [blank_choice(column, given or text), real_choice(kind, column, text)]
        else:
            kind, label, choices = "shared_id", column, [confirm("blank"), confirm("real")]
        return question(
            kind,
            self.source.name,
            column,
            choices,
            blocking=blocking,
            items=[rows_item(label, rows, self.source)],
            # Enough to tell a file's few such IDs apart, and too short to identify one.
            about=sha256(text.encode()).hexdigest()[:4],
            value=label,
            count=len(rows),
        )

    def _placeholder_suspects(
        self, repeats: pl.DataFrame, total: int
    ) -> Iterator[tuple[str, bool]]:
        """Each ID that may be a placeholder, and whether it plainly is one."""
        name = self.key[0]
        ids = repeats.group_by(name).agg(pl.len(), self._differ(repeats))
        ids = ids.sort("len", name, descending=[True, False])
        distinct = total - len(repeats) + len(ids)
        wordy = ids.filter(~pl.col(name).str.contains("[0-9]")).head(_MOST_WORDS)
        for text, count, differ in dict.fromkeys([*ids.head(_COMMONEST).rows(), *wordy.rows()]):
            times_usual = count / ((total - count) / (distinct - 1)) if distinct > 1 else count
            if is_placeholder_word(text):
                yield text, differ
            elif is_placeholder_number(text) and differ and min(count, times_usual) >= 3:
                yield text, times_usual >= 5 and max(count, distinct) >= _MANY_ROWS
            elif is_listed(text, self._missing) or (
                times_usual >= _MANY_ROWS and self._is_a_crowd(repeats, text)
            ):
                yield text, False

    def _is_a_crowd(self, repeats: pl.DataFrame, text: str) -> bool:
        """Whether the rows with an ID answer too variously to be one person who made a slip."""
        own = with_all_answers(repeats.filter(pl.col(self.key[0]) == text))
        own = own.filter(pl.any_horizontal(pl.col(DEMOGRAPHICS) > 0))
        sizes = own.group_by(DEMOGRAPHICS).len()["len"]
        return len(own) >= _MANY_ROWS and (sizes <= 0.75 * len(own)).all()

    def _spelled_two_ways(self, rows: pl.DataFrame, frame: pl.DataFrame) -> bool:
        """Ask about IDs such as 001100 and 1100. True if that blocks, and they seem to be one."""
        rows = rows.with_columns(
            *map(loose_key, self._names),
            spelling=pl.struct(self._names),
            lowered=pl.struct(pl.col(self._names).str.to_lowercase()),
        )
        rows = rows.filter(pl.col("spelling").n_unique().over(self.key) > 1)
        if rows.is_empty():
            return False
        groups = rows.group_by(self.key).agg(self._differ(rows), pl.col("lowered").n_unique())
        agree, chance = len(groups.filter(~pl.col(_DIFFER))), _chance_of_agreeing(frame)
        # Some systems give out IDs that differ only in letter case.
        if (groups["lowered"] == 1).all() and agree < len(groups) * (1 + chance) / 2:
            return False
        answers = [pl.col(name) > 0 for name in DEMOGRAPHICS if name in rows.columns]
        known = rows.group_by(self.key).agg(pl.any_horizontal(False, *answers).all().alias("known"))
        telling = min(agree, int(known["known"].sum()))
        blocking = agree >= 0.9 * len(groups) and chance**telling < _BY_CHANCE
        loose = set_key("input", "id_match", "loose")
        same = [choice("same", loose)]
        if not (blocking or self._has_rule or self.config.input.id_match == "loose"):
            rules = ("first", "latest", "best")
            same = [choice(f"same_{x}", loose, set_key("input", "repeats", x)) for x in rules]
        answer = self.questions.ask(
            question(
                "id_spellings",
                self.source.name,
                self.columns[0],
                [*same, choice("different", set_key("input", "id_match", "exact"))],
                blocking=blocking,
                items=[rows_item(self.columns[0], rows, self.source)],
                count=len(groups),
            )
        )
        return blocking and not answer


def _without_ids(frame: pl.DataFrame, name: str, condition: pl.Expr) -> pl.DataFrame:
    return frame.with_columns(pl.when(~condition).then(name).alias(name))


def _chance_of_agreeing(frame: pl.DataFrame) -> float:
    """How often two strangers give the same answers on sex and race, of those who answer."""
    chance = 1.0
    for name in (name for name in DEMOGRAPHICS[:2] if name in frame.columns):
        sizes = frame.filter(pl.col(name) > 0).group_by(name).agg(pl.col(ROWS).sum())[ROWS]
        if total := sizes.sum():
            chance *= sum((size / total) ** 2 for size in sorted(sizes))
    return chance
