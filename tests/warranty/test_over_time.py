"""A warranty tested period by period, from files to the documents."""

import json
from datetime import date, timedelta
from io import BytesIO
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader
from scipy.stats import fisher_exact, hypergeom

import ll144
from ll144.cli import main
from ll144.commands.warranty import check_warranty
from ll144.commands.workspace.warranty import points_to_check
from ll144.config.warranty import Warranty
from ll144.errors import Error
from ll144.render.theme import load_theme
from ll144.results.warranty import WarrantyResult
from ll144.warranty.analysis.deadlines import deadlines
from ll144.warranty.periods import period_of, periods_between, retest_days
from ll144.warranty.report.documents import BUYER_COPY, NOTICE_PDF, VERDICT, rendered

HEADER = "Applied Date,Sex,Job,Selected,People\n"
FAIR, WOMEN_LOW, MEN_LOW = (50, 50), (30, 50), (50, 30)
QUARTERLY = 'period = "quarter"\n'


def rows(first, last, selected, size=100, job="Sales"):
    """`size` women and as many men. The selected applied on one day, the others on another."""
    return "".join(
        f"{first},{sex},{job},Yes,{count}\n{last},{sex},{job},No,{size - count}\n"
        for sex, count in zip(("Female", "Male"), selected, strict=True)
    )


def quarters(*selected, size=100):
    """From the first quarter of 2025 on. None leaves a quarter out."""
    starts = [date(2025 + at // 4, at % 4 * 3 + 1, 1) for at in range(len(selected) + 1)]
    return "".join(
        rows(starts[at], starts[at + 1] - timedelta(days=1), counts, size)
        for at, counts in enumerate(selected)
        if counts
    )


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def checked(data, terms=QUARTERLY, more='columns.count = "People"', header=HEADER):
        Path("people.csv").write_text(header + data)
        Path("audit.toml").write_text(f'input.files = "people.csv"\n{more}\n[warranty]\n{terms}')
        return check_warranty(Path("audit.toml"), None)

    return checked


def pages(checked, name):
    content = rendered(name, checked.result, checked.words, load_theme())
    return [" ".join(page.extract_text().split()) for page in PdfReader(BytesIO(content)).pages]


def text(checked, name):
    return " ".join(pages(checked, name))


def outcomes(checked):
    return [period.outcome for period in checked.result.periods]


def test_one_bad_quarter_is_a_breach_that_the_year_hides(check):
    data = quarters(FAIR, FAIR, WOMEN_LOW, FAIR)
    assert check(data, "").result.outcome == "met"
    checked = check(data)
    assert outcomes(checked) == ["met", "met", "breached", "met"]
    notice = text(checked, NOTICE_PDF)
    assert "Q3 2025 (Jul 1 – Sep 30, 2025)" in notice
    assert "Women (Selection, Q3 2025): a ratio of 0.600" in notice
    for other in ("Q1", "Q2", "Q4", "Men (", "indemnity"):
        assert other not in notice
    assert CliRunner().invoke(main, ["warranty", "audit.toml"]).exit_code == 1
    audited = ll144.audit("audit.toml")
    assert audited.warranty == checked.result
    assert WarrantyResult.model_validate_json(checked.result.to_json()) == checked.result


def test_the_periods_leave_the_public_summary_as_it_is(check):
    def public(terms):
        check(quarters(FAIR, WOMEN_LOW), terms)
        paths = ll144.audit("audit.toml").write("report")
        return [path.read_bytes() for path in paths if path.parent.name == "public"]

    assert public("") == public(QUARTERLY + "cured_on = 2025-04-01")
    appendix = PdfReader("report/confidential/appendix.pdf").pages
    assert any("Q2 2025" in page.extract_text() for page in appendix)


@pytest.mark.parametrize(
    ("selected", "outcome", "each"),
    [
        ((WOMEN_LOW, FAIR, WOMEN_LOW), "met", "met met met"),
        ((WOMEN_LOW, MEN_LOW), "met", "met met"),
        ((FAIR, WOMEN_LOW, WOMEN_LOW, FAIR), "breached", "met breached breached met"),
        ((WOMEN_LOW, None, FAIR), "not_testable", "met not_testable met"),
        ((FAIR, None, FAIR), "met", "met not_testable met"),
        ((WOMEN_LOW,), "met", "met"),
    ],
)
def test_two_periods_in_a_row(check, selected, outcome, each):
    checked = check(quarters(*selected), QUARTERLY + "periods_in_a_row = 2")
    assert (checked.result.outcome, outcomes(checked)) == (outcome, each.split())
    assert "for 2 periods in a row" in text(checked, VERDICT)


def test_runs_agree_with_counting_them(check):
    random = np.random.default_rng(7)
    for _ in range(8):
        low, length = (random.random(7) < 0.6).tolist(), int(random.integers(1, 4))
        runs = [(is_low, len(list(run))) for is_low, run in groupby(low)]
        expected = [is_low and count >= length for is_low, count in runs for _ in range(count)]
        data = quarters(*(WOMEN_LOW if is_low else FAIR for is_low in low))
        found = outcomes(check(data, f"{QUARTERLY}periods_in_a_row = {length}"))
        assert [outcome == "breached" for outcome in found] == expected


@pytest.mark.parametrize("in_a_row", [1, 2])
def test_a_fair_tools_chance_allows_for_every_period(check, in_a_row):
    # With 100 selected among 100 and 100, a given sex is under 0.80 at 44 or fewer.
    one = hypergeom.cdf(44, 200, 100, 100)
    exact = 1 - (1 - 2 * one) ** 2 if in_a_row == 1 else 2 * one**2
    fair = check(quarters(FAIR, FAIR), f"{QUARTERLY}periods_in_a_row = {in_a_row}").result.fair_tool
    assert fair.share == pytest.approx(exact, abs=4 * (exact / fair.runs) ** 0.5)


@pytest.mark.parametrize(
    ("terms", "more", "outcome", "coverage"),
    [
        ("", "", "breached", "doubtful"),
        ("end = 2025-05-10", "", "breached", "whole"),
        ("", "data.pulled_on = 2025-05-12", "not_testable", "unfinished"),
        ("found_on = 2025-05-12", "", "not_testable", "unfinished"),
        ("found_on = 2025-04-02", "", "breached", "doubtful"),
        ("", "scope.end = 2025-05-31", "not_testable", "unfinished"),
    ],
)
def test_a_period_that_the_data_covers_in_part(check, terms, more, outcome, coverage):
    data = quarters(FAIR) + rows("2025-04-01", "2025-05-10", WOMEN_LOW)
    checked = check(data, QUARTERLY + terms, f'columns.count = "People"\n{more}')
    assert (checked.result.outcome, checked.result.periods[-1].coverage) == (outcome, coverage)
    assert "women (0.600" in text(checked, VERDICT)


def test_what_could_not_be_tested_is_named(check):
    data = quarters(FAIR) + rows("2025-07-01", "2025-09-30", (1, 9), 10) + ",Female,Sales,No,5\n"
    page = text(check(data), VERDICT)
    assert "Periods with no data, so not tested: Q2 2025" in page
    assert "Periods with too few people to test: Q3 2025" in page
    assert "Rows with no date, and so in no period: 1" in page


def test_each_period_has_its_own_median(check):
    # Against the year's median of 50, nobody in the first quarter would be above it.
    data = "".join(
        f"{day},{sex},{base + step},{count}\n"
        for day, base, women in (("2025-02-01", 10, 30), ("2025-05-01", 80, 50))
        for sex, above in (("Female", women), ("Male", 100 - women))
        for step, count in ((0, 100 - above), (10, above))
    )
    first = check(data, header="Applied Date,Sex,Score,People\n").result.comparisons[0]
    assert {g.category: g.selected for g in first.groups} == {"female": 30, "male": 70}


@pytest.mark.parametrize("rule", ["first", "latest", "best", "keep_all"])
def test_applying_again_later_does_not_change_a_period(check, rule):
    data = "".join(
        f"{sex[0]}{n},{day},{sex},{'Yes' if n < selected else 'No'}\n"
        for day, counts in (("2025-02-01", WOMEN_LOW), ("2025-05-01", FAIR))
        for sex, selected in zip(("Female", "Male"), counts, strict=True)
        for n in range(100)
    )
    header = "Application ID,Applied Date,Sex,Selected\n"
    checked = check(data, more=f'input.repeats = "{rule}"', header=header)
    assert outcomes(checked) == ["breached", "met"]
    assert [period.people for period in checked.result.periods] == [200, 200]


CURED = QUARTERLY + "notified_on = 2025-04-10\ncure_days = 30\ncured_on = 2025-05-01\n"


@pytest.mark.parametrize(
    ("later", "outcome", "said", "has_notice"),
    [
        ("", "not_testable", "no data for it yet", True),
        (quarters(None, FAIR, FAIR), "met", "Breached, then cured", False),
        (quarters(None, FAIR, WOMEN_LOW), "breached", "It is failed", True),
        (quarters(None, None, (5, 5), size=10), "not_testable", "settles nothing", True),
        (quarters(None, FAIR, FAIR, MEN_LOW), "met", "It is passed", True),
    ],
)
def test_the_retest_is_the_first_whole_period_after_a_cure(check, later, outcome, said, has_notice):
    checked = check(quarters(WOMEN_LOW) + later, CURED)
    result = checked.result
    assert (result.retest.start, result.retest.end) == (date(2025, 7, 1), date(2025, 9, 30))
    assert (result.outcome, result.retest.outcome) == ("breached", outcome)
    assert (result.deadlines is not None) == has_notice
    assert said in text(checked, VERDICT)
    if outcome == "breached":
        assert "has therefore not been cured" in text(checked, NOTICE_PDF)


def test_a_retest_must_reach_the_group_that_was_in_breach(check):
    data = quarters(WOMEN_LOW, FAIR) + rows("2025-01-01", "2025-06-30", FAIR, job="Legal")
    data += rows("2025-07-01", "2025-09-30", FAIR, job="Legal")
    more = 'columns = { count = "People", by = "Job" }'
    result = check(data, CURED + 'test_segments = "separately"', more).result
    assert (result.retest.outcome, result.is_cured) == ("not_testable", False)


def test_without_periods_a_cure_does_not_water_down_the_breach(check):
    result = check(
        quarters(WOMEN_LOW, FAIR, FAIR), "cured_on = 2025-04-01\nretest_days = 91"
    ).result
    assert (result.outcome, result.is_cured, result.retest.people) == ("breached", True, 200)
    assert check(quarters(FAIR, WOMEN_LOW), "cured_on = 2025-04-01").result.outcome != "met"


def test_a_later_breach_gets_a_notice_of_its_own(check):
    dates = "found_on = 2025-04-03\nnotified_on = 2025-04-10\ncure_days = 30"
    checked = check(quarters(WOMEN_LOW, MEN_LOW), QUARTERLY + dates)
    notice = text(checked, NOTICE_PDF)
    for said in ("Men (Selection, Q2 2025)", "[date of sending]", "within 30 days"):
        assert said in notice
    assert "Q1" not in notice
    assert "needs a notice of its own" in text(checked, BUYER_COPY)


DAYS = QUARTERLY + "notice_days = 10\ncure_days = 30\n"
AUDITED = 'columns.count = "People"\naudit.date = 2026-01-10'


@pytest.mark.parametrize(
    ("selected", "terms", "more", "notice_by", "said"),
    [
        ((FAIR, WOMEN_LOW), "", "", date(2025, 7, 10), "counted from June 30, 2025"),
        ((FAIR, WOMEN_LOW), "", "audit.date = 2025-07-05", date(2025, 7, 15), "day of the audit"),
        ((WOMEN_LOW,) * 2, "periods_in_a_row = 2", "", date(2025, 7, 10), "To be safe"),
        (
            (WOMEN_LOW,) * 2,
            "periods_in_a_row = 2\nnotified_on = 2025-04-08",
            "audit.date = 2026-01-10",
            date(2026, 1, 20),
            "Q1 2025 and Q2 2025 came after the notice",
        ),
    ],
)
def test_a_breach_is_not_found_before_it_is_complete(check, selected, terms, more, notice_by, said):
    terms = f"{DAYS}found_on = 2025-04-03\n{terms}"
    checked = check(quarters(*selected), terms, f'columns.count = "People"\n{more}')
    assert checked.result.deadlines.notice_by == notice_by
    assert said in text(checked, BUYER_COPY)


@pytest.mark.parametrize(
    ("notice", "second"),
    [
        ("notified_on = 2025-07-08", "Notice was given on July 8, 2025. The vendor has until Aug"),
        ("", "Notice must be given to the vendor by July 15, 2025"),
    ],
)
def test_each_breach_has_its_own_deadlines(check, notice, second):
    data = quarters(FAIR, WOMEN_LOW, FAIR, MEN_LOW)
    checked = check(data, f"{DAYS}found_on = 2025-07-05\n{notice}", AUDITED)
    copy = text(checked, BUYER_COPY)
    assert f"Q2 2025: {second}" in copy
    assert "Q4 2025: Notice must be given to the vendor by January 20, 2026" in copy
    assert "until February 19, 2026" in copy
    assert ("Q2" in text(checked, NOTICE_PDF)) == (not notice)
    assert WarrantyResult.model_validate_json(checked.result.to_json()) == checked.result


@pytest.mark.parametrize(
    ("selected", "in_a_row", "outcome"),
    [
        ((FAIR, FAIR), 1, "met"),
        ((FAIR, WOMEN_LOW), 1, "not_testable"),
        ((FAIR, WOMEN_LOW), 2, "met"),
        ((FAIR, WOMEN_LOW, WOMEN_LOW), 2, "not_testable"),
        ((FAIR, WOMEN_LOW, FAIR), 2, "met"),
        ((WOMEN_LOW, WOMEN_LOW), 1, "breached"),
    ],
)
def test_an_unfinished_period_that_may_be_a_breach_is_not_met(check, selected, in_a_row, outcome):
    month = 3 * len(selected)
    data = quarters(*selected[:-1]) + rows(f"2025-0{month}-01", f"2025-0{month}-29", selected[-1])
    more = f'columns.count = "People"\nscope.end = 2025-0{month}-29'
    checked = check(data, f"{QUARTERLY}periods_in_a_row = {in_a_row}", more)
    assert checked.result.outcome == outcome
    assert ("may yet put" in text(checked, VERDICT)) == (outcome == "not_testable")


@pytest.mark.parametrize(
    ("selected", "end", "outcome", "is_cured", "said", "uncounted"),
    [
        ((WOMEN_LOW, FAIR, MEN_LOW), "", "breached", False, "Under it: men (0.600)", 0),
        ((FAIR, FAIR, WOMEN_LOW), "", "not_testable", False, "Under it: women (0.600)", 0),
        ((WOMEN_LOW, FAIR, FAIR), "", "breached", True, "(Jul 1 – Sep 30, 2025), no group", 0),
        ((WOMEN_LOW, FAIR, MEN_LOW), "end = 2025-06-30", "breached", True, "It is passed", 4),
    ],
)
def test_the_days_after_a_retest_are_tested(
    check, selected, end, outcome, is_cured, said, uncounted
):
    checked = check(quarters(*selected), f"cured_on = 2025-04-01\nretest_days = 91\n{end}")
    result = checked.result
    assert (result.outcome, result.is_cured) == (outcome, is_cured)
    assert (result.deadlines is not None) == (outcome == "breached" and not is_cured)
    assert said in text(checked, VERDICT)
    points = points_to_check(ll144.audit("audit.toml"), result, checked.words)
    after = [point for point in points if point.startswith("Dated after")]
    assert [point[-7:] for point in after] == ([f"{uncounted} rows."] if uncounted else [])


def test_an_unfinished_retest_under_the_floor_is_not_met(check):
    terms = "cured_on = 2025-04-01\nretest_days = 180\nfound_on = 2025-07-01"
    assert check(quarters(FAIR, WOMEN_LOW), terms).result.outcome == "not_testable"


def test_business_days_skip_weekends_and_federal_holidays():
    terms = Warranty(
        found_on="2025-11-21",
        notice_days=5,
        notice_in_business_days=True,
        cure_days=22,
        cure_in_business_days=True,
    )
    due = deadlines(terms, None)
    holidays = (date(2025, 11, 27), date(2025, 12, 25), date(2026, 1, 1))
    assert (due.notice_by, due.cure_by) == (date(2025, 12, 1), date(2026, 1, 2))
    assert due.holidays == holidays
    columbus = deadlines(terms.model_copy(update={"found_on": date(2025, 10, 10)}), None)
    assert columbus.notice_by == date(2025, 10, 20)
    with pytest.raises(Error, match="holidays are not known"):
        deadlines(terms.model_copy(update={"found_on": date(2500, 1, 1)}), None)


@given(
    st.dates(date(1990, 1, 1), date(2090, 1, 1)),
    st.sampled_from([("month", 1), ("quarter", 3), ("year", 12)]),
    st.integers(1, 12),
)
def test_periods_tile_the_calendar(day, length, first_month):
    terms, one = Warranty(period=length[0], first_month=first_month), timedelta(days=1)
    start, end = period_of(day, terms)
    assert start <= day <= end
    assert (start.day, (end + one).day, (start.month - first_month) % length[1]) == (1, 1, 0)
    assert round((end - start).days / 30.4) == length[1]
    assert [a for a, _ in periods_between(day, end + one, terms)] == [start, end + one]
    assert retest_days(day, terms)[0] == (day if day == start else end + one)


def test_a_contracts_own_quarters_go_by_their_dates(check):
    checked = check(rows("2025-02-01", "2025-04-30", WOMEN_LOW), QUARTERLY + "first_month = 2")
    assert "breached in Feb 1 – Apr 30, 2025" in text(checked, VERDICT)


def test_significance_allows_only_for_the_covered_comparisons(check):
    data, terms = rows("2025-01-01", "2025-01-01", (39, 60), 200), "needs_significance = true"
    p = fisher_exact([[39, 161], [60, 140]], alternative="less").pvalue
    earlier = 'columns.count = "People"\nmethod = { test = "fisher", design_effect = false }'
    for result, multiplier, outcome in (
        (check(data, terms).result, 2, "breached"),
        (check(data, terms, earlier).result, 6, "met"),
    ):
        (women,) = (g for g in result.comparisons[0].groups if g.category == "female")
        assert (result.outcome, women.adjusted_p) == (outcome, pytest.approx(multiplier * p))


@pytest.mark.parametrize(("size", "said"), [(100, "interval reaches"), (1000, "interval is under")])
def test_it_says_whether_the_interval_ends_under_the_floor(check, size, said):
    assert said in text(check(quarters((size * 3 // 10, size // 2), size=size)), VERDICT)


def test_the_vendors_copy_has_the_dates_and_not_the_fair_tool(check):
    checked = check(quarters(WOMEN_LOW), 'contract.indemnity = "present"')
    page = text(checked, VERDICT)
    assert "Jan 1 – Mar 31, 2025" in page
    assert "fair tool" not in page.lower()
    assert "fair tool" in text(checked, BUYER_COPY)
    assert "We invoke the indemnity" in text(checked, NOTICE_PDF)


@pytest.mark.heavy
def test_the_verdict_is_one_page_however_many_segments(check):
    data = "".join(
        rows(f"2025-{month:02}-01", f"2025-{month:02}-28", (30 + job % 20, 50), job=f"Job {job}")
        for month in range(1, 13)
        for job in range(month, month + 12)
    )
    terms = f'period = "month"\ntest_segments = "separately"\ntext = "{"Whereas. " * 900}"'
    (page,) = pages(check(data, terms, 'columns = { count = "People", by = "Job" }'), VERDICT)
    assert "Rows shown" in page


def test_data_that_cannot_be_divided_is_refused(check):
    with pytest.raises(Error, match="over time needs a date column"):
        check("Female,Yes,5\nMale,No,5\n", header="Sex,Selected,People\n")
    with pytest.raises(Error, match="mistyped date"):
        check(quarters(FAIR) + "1985-01-01,Male,Sales,No,1\n")
    with pytest.raises(Error, match="periods_in_a_row needs a period"):
        check(quarters(FAIR), "periods_in_a_row = 2")


def test_a_warehouse_and_a_published_audit_settle_no_period(check):
    check(quarters(FAIR), QUARTERLY + "names_published_audit = true")
    refused = CliRunner().invoke(
        main, ["sql", "audit.toml", "--dialect", "postgres", "--table", "t"]
    )
    assert (refused.exit_code, "period or cured_on" in refused.output) == (2, True)
    ll144.audit("audit.toml").write("report")
    published = ["warranty", "audit.toml", "--published", "report/public/summary.csv"]
    assert CliRunner().invoke(main, published).exit_code == 3


def test_the_stored_sample_opens_whole():
    stored = (Path(__file__).parents[2] / "fixtures/formats/warranty-v2.json").read_text("utf-8")
    assert json.loads(WarrantyResult.model_validate_json(stored).to_json()) == json.loads(stored)
