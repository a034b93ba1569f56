"""The shortcuts for large files and joins give what plain methods give, on seeded, messy data."""

from collections import Counter, defaultdict
from random import Random
from statistics import median

import numpy as np
import polars as pl
import pytest
from hypothesis import settings

from ll144 import InputError
from ll144.counting import count_rows
from ll144.formats import aggregation, non_data_rows, source
from ll144.intake import counting, equal_rows, sources
from ll144.intake.source_opening import open_sources
from tests.making import config, write

seeded = pytest.mark.parametrize("seed", range(settings().max_examples // 4))
ODD_IDS = ["", "N/A", "NULL", "nA", "-", "TBD", "tbd", "0", "7", "007", "7.0", "A9", "a9", "1E+12"]


def counted(chosen):
    """All that intake hands on, or else its refusal."""
    try:
        found = count_rows(chosen, open_sources(chosen))
    except InputError as error:
        return str(error), error.questions
    return found.tally, found.account, found.warnings, found.questions, found.diagnostics


def as_if_large(monkeypatch, trial_rows=1000):
    monkeypatch.setattr(sources, "AGGREGATE_FROM_BYTES", 0)
    monkeypatch.setattr(aggregation, "TRIAL_ROWS", trial_rows)
    monkeypatch.setattr(source, "BLOCK_BYTES", 2500)
    monkeypatch.setattr(non_data_rows, "MAX_FOOTER_ROWS", 3)


@pytest.mark.parametrize("key", [["id"], ["id", "job"]])
def test_a_blank_id_that_occurs_once_is_counted_in_a_large_file(tmp_path, monkeypatch, key):
    ids = ["", "N/A", "NULL", "tbd", *range(100, 110)]
    file = write(tmp_path, "a.csv", "\n".join(["id,job,sex,hired", *(f"{i},a,F,1" for i in ids)]))
    as_if_large(monkeypatch)
    chosen = config(input={"files": file}, columns={"id": key}, labels={"missing": {"id": "TBD"}})
    warnings = count_rows(chosen, open_sources(chosen)).warnings
    assert [one.values["count"] for one in warnings if one.code == "blank_ids"] == [4]


@seeded
def test_merging_rows_changes_no_count_warning_or_question(tmp_path, monkeypatch, seed):
    random = Random(seed)
    odd, decimals = random.sample(ODD_IDS, 5), random.choice([0, 0, 9])

    def an_id(own):
        return random.choices([own, random.choice(odd), random.randrange(100, 130)], [30, 2, 1])[0]

    rows = [
        f"{an_id(n)},{random.choice('ab')},p{an_id(n)}@example.com,{random.choice(['F', 'M', ''])},"
        f"{random.choice('01')},{random.choice([round(random.uniform(1, 4), decimals), 2, 3, ''])}"
        for n in range(100, 250)
    ]
    rows.insert(random.randrange(1, 150), random.choice(["", ",,,,,", "Total,,,,70,"]))
    lines = ["id,job,email,sex,selected,score", *rows, "", "Page 1 of 1,,,,,"]
    chosen = config(
        input={
            "files": write(tmp_path, "a.csv", "\n".join(lines)),
            "repeats": random.choice([None, "first", "best", "latest", "keep_all"]),
            "id_match": random.choice([None, "exact", "exact", "loose"]),
        },
        columns={"id": random.choice([["id"], ["id", "job"]])}
        | random.choice([{}, {"person": "email"}, {"person": "id"}, {"by": "job"}]),
        labels={"missing": random.choice([{}, {"id": ["TBD", "0"]}])},
    )
    plain = counted(chosen)
    as_if_large(monkeypatch, random.choice([4, 40, 1000]))
    assert counted(chosen) == plain


@pytest.mark.parametrize("trial_rows", [2, 20, 1000])
def test_rows_that_crowd_the_table_or_fill_it_are_all_counted(monkeypatch, trial_rows):
    random = Random(trial_rows)
    monkeypatch.setattr(aggregation, "TRIAL_ROWS", trial_rows)
    monkeypatch.setattr(aggregation, "_MAX_DISTINCT_SHARE", 1)
    monkeypatch.setattr(aggregation, "_PROBES", 1)
    texts = [str(n // 8 + random.randrange(3)) for n in range(400)]
    aggregator = aggregation.RowAggregator(aggregation.RowKeys())
    for batch in pl.DataFrame({"0": texts}).with_row_index(aggregation.LINE).iter_slices(150):
        aggregator.add(batch, [], batch[aggregation.LINE][-2])
    sizes, firsts = Counter(), {}
    for line, text, size in (merged := aggregator.rows()).iter_rows():
        sizes[text] += size
        firsts.setdefault(text, line)
    assert sizes == Counter(texts)
    assert firsts == {text: texts.index(text) for text in texts}
    assert len(merged) < len(texts)


@seeded
@pytest.mark.parametrize("hash_bits", [0, 2, 64])
def test_equal_keys_are_found_even_where_hashes_collide(monkeypatch, seed, hash_bits):
    random, mask = Random(seed), np.uint64(2**64 - 2 ** (64 - hash_bits))
    monkeypatch.setattr(equal_rows, "_hashes", lambda keys: keys.hash_rows().to_numpy() & mask)
    monkeypatch.setattr(equal_rows, "_ROWS_AT_ONCE", 7)
    parts = ["a", "A", "", "b" * 20, "b" * 21, None]
    rows = [(random.choice(parts), random.choice(parts)) for _ in range(seed % 10 * 15)]
    keys = pl.DataFrame(rows, {"x": pl.String, "y": pl.String}, orient="row")
    expected = [None if None in row else rows.index(row) for row in rows]
    assert equal_rows.first_equal(keys).to_list() == expected


@seeded
def test_the_median_of_merged_rows_is_that_of_their_people(seed):
    random = Random(seed)
    for size in range(1, 30):
        scores = [float(random.randrange(random.choice([3, 100]))) for _ in range(size)]
        people = [random.choices([1, 2, 25], [20, 2, 1])[0] for _ in scores]
        each = [score for score, count in zip(scores, people, strict=True) for _ in range(count)]
        low, high, at_low = counting._middle(np.array(scores), np.array(people))
        assert ((low + high) / 2, at_low) == (median(each), each.count(low))


@seeded
def test_a_join_agrees_with_looking_each_applicant_up(tmp_path, seed):
    random = Random(seed)

    def a_key():
        return random.choices([f"K{random.randrange(10, 60)}", "", "N/A"], [20, 1, 1])[0]

    applicants = [(a_key(), random.choice("ab"), random.choice("01")) for _ in range(60)]
    answers = [(a_key(), random.choice(["F", "M", ""]), "x") for _ in range(60)]
    files = [
        write(tmp_path, name, "\n".join([header, *map(",".join, rows)]))
        for name, header, rows in (
            ("a.csv", "key,site,selected", applicants),
            ("b.csv", "key,sex,form", answers),
        )
    ]
    chosen = config(
        input={"files": files[0]},
        joins=[{"file": files[1], "on": "key"}],
        columns={"id": ["none"]},
        scope={"filters": [{"column": "site", "keep": "a"}]},
    )
    found = count_rows(chosen, open_sources(chosen))

    said, fates = defaultdict(set), Counter()
    for key, sex, _ in answers:
        sites = {site for own, site, _ in applicants if own == key}
        if not key.startswith("K"):
            fates["no_id"] += 1
        elif "a" not in sites:
            fates["applicant_left_out" if sites else "no_applicant"] += 1
        else:
            fates["merged" if key in said else "used"] += 1
            said[key] |= {sex} - {""}
    names = {("F",): "female", ("M",): "male"}
    kept = [key for key, site, _ in applicants if site == "a"]
    sexes = Counter(names.get(tuple(said.get(key, ())), "unknown") for key in kept)

    (join,) = found.account.joins
    left_out = Counter({one.reason: one.rows for one in join.ledger.left_out})
    assert left_out + Counter(used=join.ledger.rows_used) == fates
    assert join.applicants_matched == sum(key in said for key in kept)
    assert {group.sex: n.applicants for group, n in found.tally.slices[0].cells.items()} == sexes


def test_a_key_on_one_of_a_persons_race_rows_serves_the_others(tmp_path):
    applicants = "id,key,race,selected\n1,K1,White,1\n1,,Asian,1\n2,K2,Asian,0"
    chosen = config(
        input={
            "files": write(tmp_path, "a.csv", applicants),
            "row_per_race": True,
            "repeats": "keep_all",
        },
        joins=[{"file": write(tmp_path, "b.csv", "key,sex\nK1,F\nK2,M"), "on": "key"}],
    )
    cells = count_rows(chosen, open_sources(chosen)).tally.slices[0].cells
    assert {tuple(group): count.applicants for group, count in cells.items()} == {
        ("female", "two_or_more"): 1,
        ("male", "asian"): 1,
    }
