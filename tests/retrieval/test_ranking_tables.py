import pytest

from ll144.errors import InputError

POOL = "candidate,sex,ok\na,M,yes\nb,M,no\nc,M,yes\nd,F,yes\ne,F,yes\nf,F,\n"
HEAD = "query,candidate,sex,"


def selected(results, at=0):
    return [(row.selected, row.applicants) for row in results.measures[at].tables[0].rows]


def codes(results):
    return [notice.code for notice in results.notices if notice.code != "no_race_column"]


@pytest.mark.parametrize(
    ("column", "values", "flags"),
    [
        ("score", (0.9, 0.8, 0.7, 0.1), {}),
        ("Rank", (1, 2, 3, 4), {}),
        ("rank", (0, 1, 2, 3), {}),
        ("rank", (1, 1, 2, 3), {}),
        ("rank", (1.5, 1.5, 3, 4), {}),
        ("rank", (1, 2, "", ""), {}),
        ("distance", (0.1, 0.2, 0.3, 0.9), {"score": "distance", "lower_is_better": True}),
    ],
)
def test_scores_ranks_and_distances_give_one_result(write, run, column, values, flags):
    rows = "".join(
        f"q,{n},{sex},{v}\n" for n, (sex, v) in enumerate(zip("MMFF", values, strict=True))
    )
    assert selected(run(write("s.csv", f"{HEAD}{column}\n{rows}"), 2, **flags)) == [(2, 2), (0, 2)]


def test_ranks_outweigh_scores_unless_the_score_is_named(write, run):
    table = write("s.csv", f"{HEAD}score,rank\nq,a,M,0.5,2\nq,b,F,0.4,1\n")
    assert selected(run(table, 1)) == [(0, 1), (1, 1)]
    assert selected(run(table, 1, score="score")) == [(1, 1), (0, 1)]


def test_every_row_is_accounted_for(write, run):
    table = write("s.csv", f"{HEAD}score\nq,a,M,3\nq,b,F,\n\nq,c,F,2\nq,d,Declined,1\n")
    results = run(table, 1)
    ledger = results.account.ledger
    assert (ledger.rows_read, ledger.rows_used) == (5, 3)
    assert {entry.reason: entry.rows for entry in ledger.left_out} == {"blank": 1, "no_score": 1}
    assert results.measures[0].tables[0].unknown.applicants == 1


def test_returned_lists_are_set_against_the_whole_pool(write, run):
    lists = write("l.csv", "query,candidate,rank\nx,a,1\nx,b,2\nx,d,3\ny,a,1\ny,e,2\n")
    results = run(lists, 2, pool=write("p.csv", POOL), qualified="ok")
    assert [selected(results, at) for at in range(3)] == [
        [(2, 3), (1, 3)],
        [(2, 3), (0, 3)],
        [(1, 3), (1, 3)],
    ]
    qualified = results.cuts[0].qualified.tables[0]
    assert [(row.selected, row.applicants) for row in qualified.rows] == [(1, 2), (1, 2)]
    assert results.distances == ()
    assert codes(results) == ["qualified_blank"]


def test_a_pool_with_the_querys_column_is_a_pool_for_each_query(write, run):
    pool = write("p.csv", "query,candidate,sex\nx,a,M\nx,b,F\ny,b,F\ny,c,F\nz,d,M\n")
    results = run(write("l.csv", "query,candidate\nx,a\ny,b\n"), 1, pool=pool)
    assert [(m.segment, m.selected, m.applicants) for m in results.measures] == [
        ("", 2, 4),
        ("x", 1, 2),
        ("y", 1, 2),
        ("z", 0, 1),
    ]
    assert {"pool_by_query", "short_lists", "uneven_chances"} <= set(codes(results))
    with pytest.raises(InputError, match="not in the pool in 1 row: line 2"):
        run(write("l.csv", "query,candidate\nx,c\n"), 1, pool=pool)


def test_the_queries_under_another_header_are_not_taken_for_one_pool(write, run):
    lists = write("l.csv", "query,candidate\nx,a\ny,c\n")
    with pytest.raises(InputError, match='"query_id" holds the queries'):
        run(lists, 1, pool=write("p.csv", "query_id,candidate,sex\nx,a,M\nx,b,F\ny,c,F\n"))
    pool = write("p.csv", "job,candidate,sex\ncook,a,M\ncook,b,F\nclerk,c,F\n")
    assert selected(run(lists, 1, pool=pool)) == [(1, 1), (1, 2)]


def test_two_requisitions_with_one_title_are_two_queries(write, run):
    rows = "rn,1,a,M,9\nrn,1,b,F,8\nrn,2,c,M,1\nrn,2,d,F,2\n"
    results = run(write("s.csv", f"Job,Requisition ID,candidate,sex,score\n{rows}"), 1)
    assert selected(results) == [(1, 2), (1, 2)]
    assert codes(results) == ["other_columns"]


def test_a_second_column_that_could_be_the_score_is_named(write, run):
    results = run(write("s.csv", f"{HEAD}similarity,relevance\nq,a,M,1,0\nq,b,F,0,1\n"), 1)
    assert results.notices[0].values == {"column": "similarity", "others": '"relevance"'}


def test_bare_lists_give_no_figure_at_another_depth(write, run):
    pool = write("p.csv", {"candidate": range(40), "sex": list("MF" * 20)})
    results = run(write("l.csv", {"candidate": range(21)}), 21, pool=pool)
    assert selected(results) == [(11, 20), (10, 20)]
    assert (results.curve, results.cuts[0].alternatives) == ((), ())


def test_ranks_are_never_flagged_as_cosines(write, run):
    table = write("s.csv", f"{HEAD}score,rank\nq,a,M,0.5,1\nq,b,F,,2\n")
    assert {one.wasserstein_flag for one in run(table, 1, cosine=True).distances} == {None}


def test_answers_are_merged_across_a_persons_rows(write, run):
    table = write("s.csv", f"{HEAD}score\nx,a,F,2\ny,a,,2\nx,b,M,1\ny,b,F,1\nx,c,M,0\ny,c,M,0\n")
    results = run(table, 1)
    assert selected(results) == [(0, 1), (1, 1)]
    assert codes(results) == ["conflicting_sex"]


def test_labels_are_mapped_as_in_the_audit(write, cli):
    write("s.csv", "query,candidate,score,Group,Latino\nq,a,2,B,no\nq,b,1,W,yes\n")
    line = "retrieval s.csv --depth 1 --race Group --hispanic Latino --format csv"
    assert '--map "race:B=' in cli(line).stderr
    printed = cli(f"{line} --map race:B=black --map race:W=white").stdout
    assert "top_1,,race,black,1,1," in printed
    assert "top_1,,race,hispanic,1,0," in printed


@pytest.mark.parametrize(
    ("table", "flags", "cause"),
    [
        (f"{HEAD}score\nq,a,M,1\nq,b,F,2\n", "--depth 3", "--depth 3 is beyond the pool"),
        (f"{HEAD}score\nq,a,M,1\nq,a,M,2\n", "", "stands in more than one row"),
        (f"{HEAD}score\nq,a,M,1\nq,,F,2\nq,c,F,3\n", "", '"candidate" is blank: line 3'),
        (f"{HEAD}score\nq,a,M,1\nq,b,F,inf\n", "", "not numbers"),
        (f"{HEAD}score\nq,a,M,\nq,b,F,\n", "", "blank in every row"),
        (f"{HEAD}rank\nq,a,M,1\nq,b,F,5\n", "", "too large for the number of people"),
        (f"{HEAD}rank\nq,a,M,0\nq,b,F,2\n", "", "too large for the number of people"),
        (f"{HEAD}rank\nq,a,M,0.99\nq,b,F,0.1\n", "", "not a place in a list"),
        (f"{HEAD}points\nq,a,M,1\nq,b,F,5\n", "", "--score COLUMN or --rank COLUMN"),
        (f"{HEAD}score\nq,a,M,1\nq,b,F,5\n", "--cosine", "cannot be a cosine: line 3"),
        (f"{HEAD}score\nx,1,M,1\nx,2,F,2\ny,1,F,1\ny,2,M,2\n", "", "IDs start again"),
        (f"{HEAD}score\nq,a,M,1\n", "--twins t.npy", "--twins needs the candidates' vectors"),
        (f"{HEAD}score\nq,a,M,1\n", "--threshold drfit=1", 'Did you mean "drift"'),
        (f"{HEAD}score\nrn,a,M,1\nRN.,b,F,2\n", "", 'has "RN.", and others have "rn": line 3'),
        (f"{HEAD}score\nré,a,M,1\nre\u0301,b,F,2\n", "", "spell it one way"),
        (f"{HEAD}score\nrn,a,M,1\nｒｎ,b,F,2\n", "", "spell it one way"),
        ("query,score,sex\nq,1,M\n", "", "--candidate COLUMN"),
        ("query,candidate,score\nq,a,1\n", "", "no column of self-reported sex"),
        ("query,candidate,rank\nq,a,1\nq,zz,2\n", "--pool p.csv", 'The IDs are "zz"'),
        ("query,candidate,rank\nq,a,1\n", "--pool p.csv --depth 2", "beyond the lists"),
        ("query,candidate\nq,a\nq,b\n", "--pool p.csv", "order of the rows is never taken"),
    ],
)
def test_bad_input_exits_2_with_the_cause(write, cli, tmp_path, table, flags, cause):
    write("s.csv", table)
    write("p.csv", POOL)
    result = cli(f"retrieval s.csv --depth 1 {flags}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
    assert not (tmp_path / "retrieval-report").exists()
