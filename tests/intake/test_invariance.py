"""The order of rows, their split into files, and rows against counts change nothing."""

from collections import Counter
from random import Random

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import ll144
from ll144.formats import aggregation, non_data_rows, source
from ll144.intake import source_opening, sources
from tests.making import config, write

COLUMNS = ["sex", "race", "job", "selected", "score", "date"]
ANCHOR = ("F", "White", "a", "no", "2", "2025-02-01")
person = st.tuples(
    st.sampled_from(["F", "male", "", "Non-binary"]),
    st.sampled_from(["White", "Black", "Asian; White", "Decline to state"]),
    st.sampled_from(["a", "A", "b", ""]),
    st.sampled_from(["1", "no", ""]),
    st.sampled_from(["1", "2", "2.5", ""]),
    st.sampled_from(["2024-12-31", "2025-02-01", "2025-03-01", ""]),
)
people = st.lists(person, max_size=25).map(lambda rows: [ANCHOR, *rows])
WINDOW = config(scope={"start": "2025-01-01"}, columns={"by": "job"})
few = settings(max_examples=settings().max_examples // 2, phases=[Phase.generate])


def table(rows, columns=COLUMNS):
    return pl.DataFrame(rows, schema=columns, orient="row")


def figures(result):
    return result.measures, result.segments, result.sample


@few
@given(people, st.randoms(), st.sampled_from(["first", "latest", "best"]))
def test_the_order_of_rows_changes_nothing_even_among_repeats(rows, random, rule):
    rows = [(*row, str(random.randrange(6) if index else 9)) for index, row in enumerate(rows)]
    results = [
        ll144.audit(table(order, [*COLUMNS, "id"]), WINDOW, repeats=rule)
        for order in (rows, random.sample(rows, len(rows)))
    ]
    assert figures(results[0]) == figures(results[1])
    assert results[0].account.ledger == results[1].account.ledger


@few
@given(people, st.randoms())
def test_splitting_into_files_changes_nothing(tmp_path_factory, rows, random):
    folder, cut = tmp_path_factory.mktemp("split"), random.randrange(len(rows) + 1)
    whole = table(rows).with_row_index("id")
    files = []
    for index, part in enumerate(part for part in (whole[:cut], whole[cut:]) if len(part)):
        files.append(folder / f"{index}.csv")
        part.select(random.sample(part.columns, part.width)).write_csv(files[-1])
    assert figures(ll144.audit(files, WINDOW)) == figures(ll144.audit(whole, WINDOW))


@few
@given(people)
def test_counts_give_what_rows_give(rows):
    counted = table([(*row, n) for row, n in Counter(rows * 2).items()], [*COLUMNS, "n"])
    by_counts = ll144.audit(counted, WINDOW, count="n")
    assert figures(by_counts) == figures(ll144.audit(table(rows * 2), WINDOW))


@few
@given(people)
def test_the_ledger_agrees_with_a_plain_count(rows):
    def fate(row):
        *_, selected, score, day = row
        if not day or day < "2025":
            return "before_window" if day else "no_date"
        return "used" if selected or score else "no_outcome"

    ledger = ll144.audit(table(rows), WINDOW).account.ledger
    fates = Counter({entry.reason: entry.rows for entry in ledger.left_out})
    assert ledger.rows_read == len(rows)
    assert fates + Counter(used=ledger.rows_used) == Counter(map(fate, rows))


@few
@given(people, st.randoms(), st.sampled_from(["first", "best", "keep_all"]), st.booleans())
def test_aggregating_a_large_file_changes_nothing(tmp_path_factory, rows, random, rule, by_race):
    def an_id(index):
        return str(random.choice([index, index, index, random.randrange(1, 4), ""]) if index else 0)

    folder, columns = tmp_path_factory.mktemp("large"), [*COLUMNS, "id"]
    rows = [(*row, an_id(index)) for index, row in enumerate(rows * 6)]
    files = [folder / "a.csv", folder / "b.csv"]
    files[0].write_text(
        table(rows[:-2], columns).write_csv() + "Total,,,9,,,\n\nPage 1 of 1,,,,,,\n"
    )
    table(rows[-2:], columns).write_csv(files[1])
    chosen = WINDOW.model_copy(update={"input": config(input={"row_per_race": by_race}).input})
    plain = ll144.audit(files, chosen, repeats=rule)
    with pytest.MonkeyPatch.context() as small:
        small.setattr(sources, "AGGREGATE_FROM_BYTES", 0)
        small.setattr(aggregation, "TRIAL_ROWS", random.choice([5, 40, 1000]))
        small.setattr(source, "BLOCK_BYTES", 400)
        small.setattr(non_data_rows, "MAX_FOOTER_ROWS", 3)
        assert ll144.audit(files, chosen, repeats=rule) == plain


def test_aggregating_gives_up_on_continuous_scores_and_changes_nothing(tmp_path, monkeypatch):
    random = Random(1)
    ids = ["" if n % 50 == 0 else "7" if n % 70 == 0 else n for n in range(1500)]
    rows = [f"{i},{random.choice('FM')},{random.choice('01')},{random.random()}" for i in ids]
    file = write(tmp_path, "a.csv", "\n".join(["id,sex,selected,score", *rows]))
    plain = ll144.audit(file, repeats="best")
    monkeypatch.setattr(sources, "AGGREGATE_FROM_BYTES", 0)
    monkeypatch.setattr(aggregation, "TRIAL_ROWS", 200)
    monkeypatch.setattr(source, "BLOCK_BYTES", 4000)
    (held,) = (
        source_opening.open_applicants(config(input={"files": file}))
        .load_aggregated(["sex", "score"])
        .parts
    )
    assert held.frame["sex"].dtype == pl.Categorical
    assert ll144.audit(file, repeats="best") == plain
