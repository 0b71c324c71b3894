"""Roles that a column's values settle, or that must be asked about."""

import pytest

from core.data.delimited import parse_sheet
from core.data.options import Role
from core.studies.reading import propose
from tests.core.data.files import counts, read, refusal

DAYS = ("2026-05-01", "2026-05-02")


def daily(header, cells):
    rows = [f"{ad},{cells.format(day=day)}\n" for day in DAYS for ad in ("Red", "Blue")]
    return f"ad,{header}\n" + "".join(rows)


def test_a_summarys_only_dates_are_used_whatever_their_name():
    text = daily("as of,views,orders", "{day},90,4")
    assert read(text)[1].columns[Role.DATE] == "as of"
    assert read(text, date="none")[0].day is None


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        (daily("from,until,views,orders", "{day},{day},90,4"), ["from", "until", "none"]),
        (daily("joined,clicked", "{day},1"), ["joined", "none"]),
    ],
)
def test_several_dates_or_those_of_a_log_are_asked_about(text, offered):
    assert [answer.columns[Role.DATE] for answer in refusal(text).answers] == offered
    assert propose([parse_sheet(text, "data.csv")]).doubt


def test_a_rates_trials_are_the_count_that_gives_it():
    text = "ad,views,clicks,orders,CTR,CVR\nRed,4000,200,10,5%,5%\nBlue,5000,100,8,2%,8%\n"
    assert counts(text, rate="CVR") == [("Red", 200, 10), ("Blue", 100, 8)]
    assert counts(text, rate="CTR") == [("Red", 4000, 200), ("Blue", 5000, 100)]


def test_a_rate_that_no_count_gives_is_asked_about():
    text = "ad,views,clicks,CVR\nRed,4000,200,7%\nBlue,5000,100,8%\n"
    assert '"views" or "clicks"' in str(refusal(text, rate="CVR"))


@pytest.mark.parametrize("name", ["renderMs", "TTFB", "wait_seconds", "time to pay", "duration"])
def test_the_direction_of_a_time_is_asked_about(name):
    doubt = refusal(f"variant,{name}\nA,310\nB,290\nA,350\nB,240\n")
    assert [answer.lower_is_better for answer in doubt.answers] == [True, False]


def test_an_offer_and_a_purchase_are_likelier_than_a_device_and_a_basket():
    rows = (
        f"{device},{9.5 + i},{offer},{i % 2}\n" for i in range(4) for device, offer in ("px", "dy")
    )
    doubt = refusal("device,basket_value,offer,purchased\n" + "".join(rows))
    assert doubt.answers[0].columns == {Role.ARM: "offer", Role.REWARD: "purchased"}
