import pytest

import ll144
from tests.making import config, counts, frame, left_out, notices


def test_a_window_includes_both_end_days_to_the_last_minute():
    data = frame("""sex,selected,applied date
        F,1,2024-12-31 23:59
        F,1,2025-01-01 00:00
        F,0,2025-06-30 23:59
        F,1,2025-07-01 00:00
        F,1,""")
    result = ll144.audit(data, config(scope={"start": "2025-01-01", "end": "2025-06-30"}))
    assert counts(result, "sex") == {"female": (1, 2)}
    assert left_out(result) == {"no_date": 1, "before_window": 1, "after_window": 1}


def test_labels_in_rows_that_are_filtered_out_need_no_explaining():
    data = frame("race,selected,city\nWhite,1,new york\nOther,maybe,London")
    result = ll144.audit(data, config(scope={"filters": [{"column": "City", "keep": "New York"}]}))
    assert (counts(result, "race"), left_out(result)) == ({"white": (1, 1)}, {"filtered": 1})


def test_a_misspelled_filter_is_caught():
    data = frame("sex,selected,city\nF,1,New York")
    with pytest.raises(ll144.InputError, match='Did you mean "New York"'):
        ll144.audit(data, config(scope={"filters": [{"column": "city", "keep": "New Yrok"}]}))
    dropped = config(scope={"filters": [{"column": "city", "drop": "Lndon"}]})
    assert "absent_values" in notices(ll144.audit(data, dropped))


def test_every_nth_goes_by_the_number_in_the_id():
    rows = "\n".join(f"A{n},F,{int(n in (3, 6, 9, 12))}" for n in range(12, 0, -1))
    result = ll144.audit(frame(f"id,sex,selected\n{rows}"), config(scope={"every_nth": 3}))
    assert (counts(result, "sex"), left_out(result)) == ({"female": (4, 4)}, {"not_sampled": 8})


REPEATS = frame("""candidate id,req id,sex,selected,applied date,tag
    1,R1,F,0,2025-03-01,latest
    1,R1,F,0,2025-01-01,first
    1,R1,F,1,2025-02-01,best
    1,R2,F,0,2025-02-01,other job""")


def test_repeats_stop_the_run_until_a_rule_is_chosen():
    with pytest.raises(ll144.InputError, match=r"(?s)1 application in 3 rows.*--repeats"):
        ll144.audit(REPEATS)
    assert counts(ll144.audit(REPEATS, repeats="keep_all"), "sex") == {"female": (1, 4)}


@pytest.mark.parametrize("rule", ["first", "latest", "best"])
def test_each_rule_keeps_its_row_and_another_job_is_no_repeat(rule):
    result = ll144.audit(REPEATS, repeats=rule, by="tag")
    assert {one.segment for one in result.segments} == {rule, "other job"}
    assert left_out(result) == {"repeat": 2}


def test_ids_are_text_and_blank_ones_are_different_people():
    result = ll144.audit(frame("id,sex,selected\n007,F,1\n7,F,0\n,F,0\n,F,0"))
    assert counts(result, "sex") == {"female": (1, 4)}
    assert notices(result)["blank_ids"]["count"] == 2


def test_one_row_a_race_makes_one_person():
    data = frame("""id,sex,race,selected,applied date
        1,F,White,1,2025-01-05
        1,,Asian,,
        2,M,Chinese,0,2025-01-05
        2,M,Korean,0,2025-01-05""")
    result = ll144.audit(data, config(input={"row_per_race": True}, scope={"start": "2025-01-01"}))
    assert counts(result, "intersectional") == {"female+two_or_more": (1, 1), "male+asian": (0, 1)}
    assert left_out(result) == {"race_row": 2}


def test_one_row_a_race_does_not_hide_a_true_repeat():
    data = frame("id,race,selected\n1,White,1\n1,Asian,0")
    with pytest.raises(ll144.InputError, match="--repeats"):
        ll144.audit(data, config(input={"row_per_race": True}))


def test_pooled_employers_are_counted_and_may_share_ids():
    data = frame("id,sex,selected,client\n1,F,1,Acme\n1,M,0,Zenith\n2,M,0,ZENITH")
    result = ll144.audit(data, config(columns={"employer": "client"}))
    assert [(one.name, one.people) for one in result.account.employers] == [
        ("Zenith", 2),
        ("Acme", 1),
    ]


def test_further_attributes_get_the_same_statistics():
    data = frame(
        "sex,selected,age,veteran\nF,1,39,Yes\nF,0,40,no\nF,1,61,No\nF,1,,I decline to answer"
    )
    attributes = [{"column": "age", "bands": [40]}, {"column": "veteran"}]
    result = ll144.audit(data, config(attributes=attributes))
    assert counts(result, "age") == {"Under 40": (1, 1), "40 or over": (1, 2), "unknown": (1, 1)}
    assert counts(result, "veteran") == {"Yes": (1, 1), "No": (1, 2), "unknown": (1, 1)}
    assert result.table("age").row("40 or over").impact_ratio == 0.5


def test_a_column_of_names_is_refused_as_segments():
    rows = "\n".join(f"F,1,name {n}" for n in range(10_001))
    with pytest.raises(ll144.InputError, match="the limit"):
        ll144.audit(frame(f"sex,selected,name\n{rows}"), by="name")


def test_a_date_that_only_some_applications_have_is_not_taken_for_the_windows():
    data = frame("sex,selected,Rejection date\nF,0,2025-02-01\nF,1,")
    with pytest.raises(ll144.ConfigError, match="may not be the date of the application"):
        ll144.audit(data, config(scope={"start": "2025-01-01"}))
    named = config(scope={"start": "2025-01-01"}, columns={"date": "Rejection date"})
    assert notices(ll144.audit(data, named))["undated"] == {"count": 1}


def test_null_is_not_an_id_that_people_share():
    result = ll144.audit(frame("id,sex,selected\nNULL,F,0\nNULL,F,0\n1,F,1"), repeats="first")
    assert counts(result, "sex") == {"female": (1, 3)}


def test_na_among_regions_is_a_region():
    data = frame("sex,selected,region\nF,1,NA\nF,0,EMEA")
    result = ll144.audit(data, config(attributes=[{"column": "region"}]))
    assert counts(result, "region") == {"NA": (1, 1), "EMEA": (0, 1)}
