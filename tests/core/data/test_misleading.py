"""Exports that look like a plain summary or log, and would give a wrong number if read as one."""

import pytest

from core.data.options import Role
from core.data.reading import Event
from tests.core.data.files import counts, events, read, refusal


@pytest.mark.parametrize("name", ["std_error", "Std. Error", "Std. Error Mean", "StdErr", "se"])
def test_a_standard_error_is_no_standard_deviation(name):
    text = f"group,n,mean,{name}\nA,500,10,0.18\nB,500,10.1,0.18\n"
    assert f'"{name}" is a standard error' in str(refusal(text))
    assert f'"{name}" is a standard error' in str(refusal(text, sd=name))


def test_the_deviation_is_taken_from_beside_a_standard_error():
    text = "Group,N,Mean,Std. Error Mean,Std. Deviation\nA,500,10,0.18,4\nB,500,11,0.18,4\n"
    assert read(text)[1].columns[Role.SD] == "Std. Deviation"


@pytest.mark.parametrize(
    ("name", "no", "yes"), [("converted", 0, 1), ("purchase", False, True), ("is_buyer", 0, 1)]
)
@pytest.mark.parametrize("few", [3, 300])
def test_a_row_for_each_outcome_is_counted(name, no, yes, few):
    text = f"variant,{name},count\nA,{yes},{few}\nA,{no},9700\nB,{no},9600\nB,{yes},400\n"
    assert counts(text) == [("A", 9700 + few, few), ("B", 10000, 400)]
    assert Event.OUTCOMES_COUNTED in events(text)


def test_a_day_may_lack_its_row_of_successes():
    text = (
        "day,variant,converted,users\n1,A,0,90\n1,A,1,10\n1,B,0,80\n1,B,1,20\n"
        "2,A,0,50\n2,B,0,45\n2,B,1,5\n"
    )
    assert counts(text) == [("A", 150, 10), ("B", 150, 25)]


def test_rare_daily_successes_are_not_outcomes():
    text = "day,variant,converted,users\n1,A,0,90\n1,B,1,80\n2,A,1,50\n2,B,0,45\n"
    assert counts(text) == [("A", 140, 1), ("B", 125, 1)]


def test_rows_that_could_be_outcomes_or_rare_successes_are_refused():
    text = "variant,orders,users\nA,0,900\nA,1,100\nB,0,800\nB,1,200\n"
    assert 'all of "users" succeeded' in str(refusal(text))


DAILY = "day,variant,visitors,conversions\n"
DAYS = "1,A,1000,30\n1,B,1000,45\n2,A,900,20\n2,B,800,25\n"
SUMS = [("A", 1900, 50), ("B", 1800, 70)]


@pytest.mark.parametrize(("again", "rows"), [(DAYS, [6, 7, 8, 9]), ("2,B,800,25\n", [6])])
def test_repeated_rows_of_a_summary_count_once(again, rows):
    assert counts(DAILY + DAYS + again) == SUMS
    assert events(DAILY + DAYS + again)[Event.COPY_SKIPPED] == rows


def test_batches_that_match_by_chance_all_count():
    text = DAILY + "1,A,100,3\n1,A,100,3\n1,A,100,1\n1,B,100,4\n1,B,100,2\n"
    assert counts(text, running_totals=False) == [("A", 300, 7), ("B", 200, 6)]


def test_a_daily_total_is_no_arm():
    text = DAILY + DAYS + "1,{0},2000,75\n2,{0},1700,45\n"
    assert counts(text.format("All variants")) == SUMS
    assert 'data.csv: "Site" is the sum of the other arms' in str(refusal(text.format("Site")))


def test_an_arm_with_half_the_traffic_stays():
    text = DAILY + DAYS + "1,Control,2000,70\n2,Control,1700,50\n"
    assert counts(text) == [*SUMS, ("Control", 3700, 120)]


def test_currencies_are_not_averaged():
    text = "variant,shop,revenue\nA,us,$10\nB,us,$12\nA,us,0\nB,jp,￥1200\n"
    roles = {"arm": "variant", "reward": "revenue"}
    assert 'row 5, column "revenue": "￥1200" is in ¥' in str(refusal(text, **roles))
    assert counts(text, where=(("shop", "us"),), **roles) == [("A", 2, 10), ("B", 1, 12)]


@pytest.mark.parametrize("name", ["opt_outs", "OptOuts", "unsubs", "drop-offs", "uninstalls"])
def test_leaving_is_not_taken_to_be_good(name):
    doubt = refusal(f"variant,users,{name}\nA,10000,200\nB,10000,400\n")
    assert [answer.lower_is_better for answer in doubt.answers] == [True, False]


def test_the_subject_of_an_email_is_offered_as_the_arm():
    doubt = refusal("Subject,Sent,Opens,Clicks\nHello,20000,5000,600\nSale,20000,5400,500\n")
    assert doubt.answers[0].columns[Role.ARM] == "Subject"


def takings(name, visitors):
    rows = (
        f"2026-03-0{day},A,9000,1790{day}\n2026-03-0{day},B,{visitors},300{day}\n" for day in (1, 2)
    )
    return f"date,variant,visitors,{name}\n" + "".join(rows)


def test_daily_takings_from_unequal_traffic_are_not_compared():
    message = str(refusal(takings("revenue", 1000), reward="revenue"))
    assert 'a row of A has 9,000 "visitors" on average, and one of B 1,000' in message


@pytest.mark.parametrize(("name", "visitors"), [("revenue", 8900), ("revenue per visitor", 1000)])
def test_daily_takings_are_compared_where_traffic_cannot_mislead(name, visitors):
    assert counts(takings(name, visitors), reward=name) == [("A", 2, 35803), ("B", 2, 6003)]


def test_revenue_beside_orders_is_said_to_be_left_out():
    text = "variant,visitors,orders,{}\nA,6000,180,10884.88\nB,6000,209,6632.47\n"
    assert Event.TAKINGS_UNUSED in events(text.format("revenue"))
    assert not events(text.format("previous_revenue"))
