from datetime import date

import pytest

from core.data.reading import Event
from tests.core.data.files import events, read, refusal


def log(*days):
    return "date\tarm\treward\n" + "".join(f"{day}\t{arm}\t1\n" for day in days for arm in "AB")


@pytest.mark.parametrize(
    "days",
    [
        ("2026-06-02", "2026-05-31"),
        ("2026-06-02 08:15:00", "2026-05-31T23:59:59.5"),
        ("2026-06-03T01:00:00+05:30", "2026-05-31T12:00:00Z"),
        ("2026/6/2", "2026/05/31 9:30"),
        ("02/06/2026", "31/05/2026"),
        ("6/2/26 1:05 PM", "5/31/26 11:00 AM"),
        ("2.6.2026", "31.5.2026"),
        ("2 Jun 2026", "31-May-26"),
        ("Tue, June 2nd, 2026", "May 31, 2026"),
        ("20260602", "20260531"),
        ("2026年6月2日", "2026年5月31日"),
        ("46175", "46173.5"),
        ("1780401600", "1780228800000"),
    ],
)
def test_dates_as_people_spell_them(days):
    data, _ = read(log(*days))
    assert data.dates == [date(2026, 5, 31), date(2026, 6, 2)]
    assert data.day.tolist() == [1, 1, 0, 0]


def test_the_order_of_day_and_month_is_asked_only_where_it_matters():
    assert read(log("01/06/2026", "02/06/2026"))[0].dates == [date(2026, 6, 1), date(2026, 6, 2)]
    assert Event.DAY_FIRST in events(log("01/06/2026", "02/06/2026"))
    assert Event.MONTH_FIRST in events(log("06/01/2026", "06/02/2026"))
    unclear = log("12/05/2026", "01/06/2026")
    assert "could be 2026-05-12 or 2026-12-05" in str(refusal(unclear))
    assert read(unclear, date="none")[0].day is None
    assert "year first" in str(refusal(log("13/05/2026", "05/14/2026", "06/05/2026")))


def test_numbered_days_are_in_order_and_weeks_are_seven_days():
    assert read(log(10, 9))[0].day.tolist() == [1, 1, 0, 0]
    first, second = read(log(1, 2).replace("date", "week"))[0].dates
    assert (second - first).days == 7


def test_a_column_that_holds_no_dates_is_left_out_unless_it_was_asked_for():
    assert events(log("Monday", "Friday")) == {Event.DATES_UNUSED: []}
    assert '"Monday" is not a date' in str(refusal(log("Monday", "Friday"), date="date"))
    broken = log("2026-02-27", "2026-02-28", "2026-02-30")
    assert 'row 6, column "date": "2026-02-30" is not a date' in str(refusal(broken))
