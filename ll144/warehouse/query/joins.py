"""Writes the SQL that joins other tables to the applicants without duplicating any applicant."""

from collections.abc import Sequence
from dataclasses import dataclass

from ll144.intake.groupings import EMPLOYER
from ll144.warehouse.layout import Fact, QueryLayout
from ll144.warehouse.query.repeats import (
    PLACE,
    OrderTerm,
    by_content,
    order,
    ranked,
    report_choices,
)
from ll144.warehouse.query.statement import BETWEEN_ROWS, SqlStatement
from ll144.warehouse.query.values import (
    JOIN_DATE,
    concat_columns,
    join_keys,
    loose_key_sql,
    out_of_scope_conditions,
    report_cells,
    report_unreadable,
)


@dataclass
class SqlJoiner:
    """Joins one table, as `intake.joins.Joiner` does a file: `match`, `attach`, then `close`."""

    sql: SqlStatement
    layout: QueryLayout
    index: int
    values: str
    """The step with the joined table's values."""

    def __post_init__(self) -> None:
        self.join = self.layout.config.joins[self.index - 1]
        self.key = join_keys(self.layout, self.index)
        self.keys = ", ".join(self.key)
        self.keyed = " AND ".join(f"{key} <> ''" for key in self.key)
        self.keyed_values = f"{self.values} WHERE {self.keyed}"
        self.matched = f"matched_{self.index}"

    def _on(self) -> str:
        return " AND ".join(f"a.{key} = b.{key}" for key in self.key)

    def _marked(self, name: str, rows: str, among: str, mark: str) -> str:
        """`rows` with `mark`: 1 if `among` has the row's key. A blank matches nothing."""
        return self.sql.step(
            f"{name}_{self.index}",
            f"SELECT a.*, CASE WHEN b.{self.key[0]} IS NULL THEN 0 ELSE 1 END AS {mark} "
            f"FROM {rows} AS a LEFT JOIN (SELECT DISTINCT {self.keys} FROM {among} "
            f"WHERE {self.keyed}) AS b ON {self._on()}",
        )

    def _needed(self, name: str, rows: str, applicants: str) -> str:
        """Those of `rows` whose applicants are still in the audit."""
        marked = self._marked(name, rows, applicants, "needed")
        return f"(SELECT * FROM {marked} WHERE needed = 1)"

    def match(self, applicants: str) -> str:
        """Mark the applicants that this table has a row for, before any is left out."""
        sql, self.everyone = self.sql, applicants
        self.rows = self._marked("joined", self.values, applicants, self.matched)
        applicants = self._marked("matched", applicants, self.values, self.matched)
        if date := self.join.date:
            report_unreadable(sql, self.values, f"{JOIN_DATE}_text", JOIN_DATE, "date", date)
        if self.join.match is None:
            keys = ", ".join(f"{loose_key_sql(sql, key)} AS {key}" for key in self.key)
            theirs, ours = (
                f"{keys} FROM {side} WHERE {self.matched} = 0 AND {self.keyed}"
                for side in (self.rows, applicants)
            )
            near = f"(SELECT {theirs}) AS a JOIN (SELECT DISTINCT {ours}) AS b ON {self._on()}"
            sql.count("near", [str(self.index)], near)
        return applicants

    def attach(self, applicants: str, scoping: bool) -> str:
        """`applicants` with this table's scoping facts, or with its other facts.

        Only the diagnostic rows of the result are narrowed to those applicants. If the facts were
        too, an engine that recomputes a step at each reference would double its work with each
        join.
        """
        facts = [f for f in self.layout.facts if (f.table, f.scoping) == (self.index, scoping)]
        if not facts:
            return applicants
        sql, stage = self.sql, "scoping" if scoping else "facts"
        rows = self._marked(f"{stage}_needed", self.rows, applicants, "needed")
        answers = [fact for fact in facts if fact.kind == "answer"]
        # The unmatched are counted by category, so their answers are read too.
        or_unmatched = f" OR {self.matched} = 0" if answers else ""
        report_cells(sql, facts, f"(SELECT * FROM {rows} WHERE needed = 1{or_unmatched}) AS wanted")
        brought = {}
        if others := [fact for fact in facts if fact.kind != "answer"]:
            name = f"{stage}_{self.index}"
            rows = self._eligible(facts)
            if self.join.repeats:
                one = self._one_row_by_rule(name, rows, facts, applicants)
            else:
                one = self._one_row_by_agreement(name, rows, others, applicants)
            brought[one] = [c for f in others for c in (f.value, *f.texts * f.labelled)]
        if answers:
            brought[self._answers(answers)] = [f"answers_{self.index}"]
        for step, columns in brought.items():
            applicants = sql.step(
                f"with_{step.removeprefix('ll144_')}",
                f"SELECT a.*, {', '.join(f'b.{column}' for column in columns)} "
                f"FROM {applicants} AS a LEFT JOIN {step} AS b ON {self._on()}",
            )
        return applicants

    def _eligible(self, facts: Sequence[Fact]) -> str:
        """The rows in scope. Of an applicant with none, one is enough to say why."""
        sql, name = self.sql, f"eligible_{self.index}"
        if not (reasons := out_of_scope_conditions(self.layout.config.scope, facts)):
            return sql.step(name, f"SELECT * FROM {self.keyed_values}")
        out = f"CASE WHEN {' OR '.join(reasons.values())} THEN 1 ELSE 0 END"
        first = ", ".join(f"{f.value} NULLS LAST" for f in facts if f.kind in ("filter", "date"))
        return sql.step(
            name,
            f"SELECT * FROM (SELECT *, {out} AS unwanted, ROW_NUMBER() OVER (PARTITION BY "
            f"{self.keys} ORDER BY {out}, {first}) AS choice FROM {self.keyed_values}) AS scoped "
            "WHERE unwanted = 0 OR choice = 1",
        )

    def report_shared_keys(self, applicants: str) -> None:
        """Add to the result the number of matched keys that occur under several employers."""
        if employer := self.layout.named(EMPLOYER):
            shared = (
                f"(SELECT {self.keys} FROM {applicants} WHERE {self.matched} = 1 GROUP BY "
                f"{self.keys} HAVING COUNT(DISTINCT COALESCE({employer.value}, '')) > 1) AS twice"
            )
            self.sql.count("shared_keys", [str(self.index)], shared)

    def _one_row_by_rule(self, name: str, rows: str, facts: Sequence[Fact], applicants: str) -> str:
        """One row for each key, chosen by the join's repeat rule."""
        assert self.join.repeats
        rest = [OrderTerm(JOIN_DATE)] * bool(self.join.date) + by_content(facts)
        terms = order(self.layout, self.join.repeats, JOIN_DATE, facts, rest)
        step = ranked(self.sql, name, rows, self.key, terms)
        if any(fact.labelled for fact in facts):
            needed = self._needed(f"{name}_in_audit", step, applicants)
            report_choices(self.sql, name, needed, self.key, terms)
        return self.sql.step(f"one_{name}", f"SELECT * FROM {step} WHERE {PLACE} = 1")

    def _one_row_by_agreement(
        self, name: str, rows: str, facts: Sequence[Fact], applicants: str
    ) -> str:
        """One row for each key, where there is no repeat rule. Conflicts go into the result."""
        sql, columns = self.sql, []
        for fact in facts:
            number, text = fact.number, fact.texts[0]
            value = f"NULLIF({fact.value}, '')" if fact.kind == "id" else fact.value
            columns += [f"MAX({value}) AS most_{number}", f"MIN({value}) AS least_{number}"]
            if fact.labelled:
                said = f"MAX(CASE WHEN {value} IS NOT NULL THEN {text} END)"
                columns.append(f"COALESCE({said}, MAX({text})) AS label_{number}")
        step = sql.step(
            f"agreed_{name}",
            f"SELECT {self.keys}, {', '.join(columns)} FROM {rows} GROUP BY {self.keys}",
        )
        needed = f"{self._needed(f'{name}_in_audit', step, applicants)} AS a"
        kept = [f"most_{fact.number} AS {fact.value}" for fact in facts]
        for fact in facts:
            number, text = fact.number, fact.texts[0]
            if fact.labelled:
                # Whether two labels conflict depends on what they mean, so the reader judges.
                kept.append(f"label_{number} AS {text}")
                others = f"(SELECT DISTINCT {self.keys}, {text} FROM {rows}) AS b"
                pairs = f"{needed} JOIN {others} ON {self._on()} WHERE label_{number} <> {text}"
                sql.count("beside", [str(number), f"label_{number}", text], pairs)
            else:
                differ = f"{needed} WHERE most_{number} <> least_{number}"
                sql.count("conflict", [str(number)], differ)
        return sql.step(f"one_{name}", f"SELECT {self.keys}, {', '.join(kept)} FROM {step}")

    def _answers(self, facts: Sequence[Fact]) -> str:
        """For each key, the different answers in its rows. The reader merges them."""
        answer = concat_columns([text for fact in facts for text in fact.texts])
        column = f"answers_{self.index}"
        step = self.sql.step(
            column,
            f"SELECT {self.keys}, {self.sql.dialect.string_agg.format('answer', BETWEEN_ROWS)} "
            f"AS {column} FROM (SELECT DISTINCT {self.keys}, {answer} AS answer "
            f"FROM {self.keyed_values}) AS answered GROUP BY {self.keys}",
        )
        marked = self._marked("answered", step, self.everyone, self.matched)
        self.sql.count("unmatched", [str(self.index), column], f"{marked} WHERE {self.matched} = 0")
        return step

    def close(self, applicants: str) -> None:
        """Add this table's ledger to the result, given the applicants in scope."""
        rows = self._marked("used", self.rows, applicants, "needed")
        fate = (
            f"CASE WHEN NOT ({self.keyed}) THEN 'no_id' "
            f"WHEN {self.matched} = 0 THEN 'no_applicant' "
            "WHEN needed = 0 THEN 'applicant_left_out' "
            f"WHEN ROW_NUMBER() OVER (PARTITION BY {self.keys} ORDER BY needed) > 1 THEN 'merged' "
            "ELSE 'used' END"
        )
        self.sql.count("ledger", [str(self.index), fate], rows, totals=["COUNT(*)"])
