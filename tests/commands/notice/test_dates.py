from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ll144.commands.notice import with_facts
from ll144.commands.notice.dates import notice_period, posting_dates
from ll144.config.model import Config
from ll144.config.notice import Notice
from ll144.errors import ConfigError

day = date.fromisoformat


@pytest.mark.parametrize(
    ("posted", "first", "days_off"),
    [
        ("2026-03-09", "2026-03-24", []),
        ("2026-03-07", "2026-03-21", []),  # a Saturday
        ("2026-02-06", "2026-02-25", ["2026-02-12", "2026-02-16"]),  # Lincoln, Washington
        ("2026-06-26", "2026-07-14", ["2026-07-03"]),  # July 4 is a Saturday
        ("2026-10-30", "2026-11-18", ["2026-11-03", "2026-11-11"]),  # Election Day, Veterans Day
        ("2027-12-27", "2028-01-12", ["2027-12-31"]),  # New Year's Day, kept in the year before
    ],
)
def test_ten_whole_business_days_pass(posted, first, days_off):
    assert notice_period(day(posted), ()) == (day(first), tuple(map(day, days_off)))


def test_the_employers_own_closed_days_count_too():
    assert notice_period(day("2026-03-09"), [day("2026-03-10")])[0] == day("2026-03-25")


@given(st.dates(date(2023, 1, 1), date(2060, 1, 1)))
def test_numpy_counts_ten_business_days_between(posted):
    first, days_off = notice_period(posted, ())
    assert np.busday_count(posted + timedelta(1), first, holidays=list(days_off)) == 10


def test_a_year_without_a_calendar_is_refused():
    with pytest.raises(ConfigError, match="holidays are not known"):
        notice_period(day("2206-03-09"), ())


@pytest.mark.parametrize(
    ("last", "kept"),
    [("2026-06-15", "2026-12-15"), ("2026-08-31", "2027-02-28"), ("2027-08-29", "2028-02-29")],
)
def test_six_months(last, kept):
    assert dates(last_use=last).keep_through == day(kept)


def dates(audit=None, began=None, **notice):
    config = Config(audit={"date": audit}, tool={"distribution_date": began})
    return posting_dates(config, Notice(**notice))


def test_no_date_is_made_up():
    assert not any(vars(dates()).values())


def test_use_waits_for_the_audit():
    assert dates("2026-05-01", posted_on="2026-03-09").first_use == day("2026-05-01")


def test_dates_that_clash():
    lapsed = dates("2025-03-23", posted_on="2026-03-09")
    assert (lapsed.first_use, lapsed.clashes) == (None, ("lapses_first",))
    assert dates("2025-03-24", posted_on="2026-03-09").clashes == ()
    assert dates("2025-03-24", last_use="2026-03-25").clashes == ("used_after_lapse",)
    assert dates(began="2026-03-23", posted_on="2026-03-09").clashes == ("used_before_notice",)


def test_closed_days_from_a_flag_add_to_those_of_the_config():
    config = Config(notice={"posted_on": "2026-03-09", "closed_on": ["2026-03-10", "2026-03-11"]})
    config = with_facts(config, {"closed_on": ("2026-03-12",)})
    assert posting_dates(config, config.notice).first_use == day("2026-03-27")
