"""Files as analytics and advertising tools export them."""

import pytest

from core.data.doubt import Doubt
from core.data.options import Blank, Role
from core.data.reading import Event
from tests.core.data.files import counts, events, read, refusal

HEADER = "day,ad,views,clicks\n"
DAYS = HEADER + "1,Red,700,20\n1,Blue,650,31\n2,Red,300,10\n2,Blue,350,9\n"
TOTALS = [("Red", 1000, 30), ("Blue", 1000, 40)]


@pytest.mark.parametrize("rows_after", [1, 600, 20_000])
def test_a_stray_quote_does_not_swallow_rows(rows_after):
    text = 'ad,views,clicks,note\nRed,9,1,\nBlue,9,2,"sale\n' + "Red,90,1,\n" * rows_after
    assert "row 3: a" in str(refusal(text))
    assert "quotation mark" in str(refusal(text))


def test_two_stray_quotes_do_not_cancel_out_but_a_note_may_have_lines():
    text = 'ad,views,clicks,note\nRed,9,1,"sale\nBlue,9,2,\nRed,9,1,12"\nBlue,9,3,\n'
    assert "row 2: a quotation mark is not closed" in str(refusal(text))
    text = 'ad,views,clicks,note\nRed,1000,30,"sale,\nthen rain"\nBlue,1000,40,\n'
    assert counts(text) == TOTALS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Date,Visits,Orders\n2026-05-01,900,12\n2026-05-02,870,15\n", "there is no arm column"),
        ("Metric,Old,New\nSessions,900,870\nOrders,12,15\n", "the arms are columns"),
        ("day,A visits,A clicks,B visits,B clicks\n1,90,3,80,4\n2,70,1,60,5\n", "side by side"),
        ("page,result,n\nA,won,3\nA,lost,97\nB,won,6\nB,lost,94\n", "each outcome seems"),
        ("user,variant,event\n1,A,view\n1,A,buy\n2,B,view\n3,B,view\n", "each row is an event"),
        ("variant,visitors,revenue\nA,900,410\nB,870,520\n", "sums of money will not do"),
    ],
)
def test_other_layouts_are_refused_with_their_cause_and_no_wrong_reading(text, cause):
    doubt = refusal(text)
    assert cause in str(doubt)
    assert doubt.answers == []


def test_columns_of_very_different_sizes_may_not_be_a_table():
    doubt = refusal("Date,Besuche,Käufe\n2026-05-01,900,12\n2026-05-02,870,15\n")
    assert [answer.table for answer in doubt.answers] == [True]


def test_plain_files_are_not_taken_for_other_layouts():
    buttons = "variant,visitors,orders\nOrder now,90,3\nView cart,80,5\n"
    assert counts(buttons) == [("Order now", 90, 3), ("View cart", 80, 5)]
    rare = HEADER + "1,Red,700,1\n1,Blue,650,0\n2,Red,300,1\n2,Blue,350,1\n"
    assert counts(rare) == [("Red", 1000, 2), ("Blue", 1000, 1)]
    assert counts("arm,reward\nA,1\nB,0\n") == [("A", 1, 1), ("B", 1, 0)]


@pytest.mark.parametrize(
    ("text", "likeliest"),
    [
        ("page,visitors,orders\n1,90,3\n2,80,5\n", ["page", "visitors", "orders"]),
        ("test,converted\n0,1\n1,0\n0,0\n1,1\n", ["test", "converted"]),
        ("ad,views,no clicks\nA,90,70\nB,80,50\n", ["ad", "views", "no clicks"]),
        ("ad,views,share\nA,60,60%\nB,40,40%\n", ["ad", "views", "share"]),
    ],
)
def test_a_likely_reading_is_offered_but_not_taken(text, likeliest):
    assert list(refusal(text).answers[0].columns.values()) == likeliest


def test_running_totals():
    rows = "3,Red,1000,30\n3,Blue,1000,40\n1,Red,200,5\n1,Blue,300,9\n2,Red,600,22\n2,Blue,700,20\n"
    assert [answer.running_totals for answer in refusal(HEADER + rows).answers] == [True, False]
    assert counts(HEADER + rows, running_totals=False) == [("Red", 1800, 57), ("Blue", 2000, 69)]
    assert counts("day,ad,views to date,clicks to date\n" + rows) == TOTALS
    data, _ = read(HEADER + rows, running_totals=True)
    assert data.trials.tolist() == [400, 300, 200, 300, 400, 400]
    assert data.total.tolist() == [8, 20, 5, 9, 17, 11]
    assert "only some" in str(refusal("day,ad,views,cumulative clicks\n" + rows))
    assert "row 4" in str(refusal(DAYS, running_totals=True))


def test_several_tests_are_pooled_only_on_request():
    text = "test,variant,users,orders\ncart,A,10,4\ncart,B,90,30\nlogo,A,90,3\nlogo,B,10,0\n"
    cart, logo = ("test", "cart"), ("test", "logo")
    assert [answer.where for answer in refusal(text).answers] == [(cart,), (logo,)]
    assert isinstance(refusal(text, arm="variant", trials="users", successes="orders"), Doubt)
    assert counts(text, where=(("TEST", "Logo "),)) == [("A", 90, 3), ("B", 10, 0)]
    assert counts(text, where=(cart, logo)) == [("A", 100, 7), ("B", 100, 30)]
    assert counts(text, where=(cart, logo, ("variant", "A"))) == [("A", 100, 7)]
    assert 'Did you mean "logo"' in str(refusal(text, where=(("test", "lgo"),)))


def test_a_summarys_segments_are_added_up_only_on_request():
    text = "variant,metric,users,orders\nA,x,50,4\nA,y,50,9\nB,x,60,3\nB,y,60,8\n"
    assert '"metric"' in str(refusal(text))
    assert counts(text, where=(("metric", "y"),)) == [("A", 50, 9), ("B", 60, 8)]
    assert "different measures" in str(refusal(text, arm="variant"))
    both = (("metric", "x"), ("metric", "y"))
    assert counts(text, arm="variant", where=both) == [("A", 100, 13), ("B", 120, 11)]


def test_arms_can_be_numbers():
    rows = "".join(f"{i // 2},{'NS'[i // 6]},{i % 3},{i}.5\n" for i in range(12))
    [likeliest] = refusal("shop,region,promotion,sales\n" + rows).answers
    assert likeliest.columns == {Role.ARM: "promotion", Role.REWARD: "sales"}
    text = "participant,run,trial,choice,reward\n7,1,1,2,1\n7,1,2,1,0\n8,1,1,2,0\n8,2,2,2,1\n"
    assert counts(text) == [("2", 3, 2), ("1", 1, 0)]


def test_a_blank_is_zero_only_among_successes_that_never_say_zero():
    text = DAYS + "3,Red,15,\n"
    assert counts(text)[0] == ("Red", 1015, 30)
    assert events(text) == {Event.BLANK_AS_ZERO: [6]}
    text += "3,Blue,12,0\n"
    assert 'row 6, column "clicks": is empty' in str(refusal(text))
    assert counts(text, blank=Blank.SKIP) == [("Red", 1000, 30), ("Blue", 1012, 40)]
    assert 'column "views": is empty' in str(refusal(DAYS + "3,Red,,4\n"))


def test_an_empty_day_is_skipped():
    assert counts(DAYS + "3,Red,,\n") == TOTALS
    assert events(DAYS + "3,Red,,\n") == {Event.BLANK_SKIPPED: [6]}


def test_a_blank_reward_needs_an_answer():
    text = "arm,reward\nA,2\nA,\nB,3\nB,1\n"
    assert [answer.blank for answer in refusal(text).answers] == [Blank.ZERO, Blank.SKIP]
    assert counts(text, blank=Blank.ZERO) == [("A", 2, 2), ("B", 2, 4)]
    assert counts(text + "B,NA\n", blank=Blank.SKIP) == [("A", 1, 2), ("B", 2, 4)]


def test_one_row_may_have_more_successes_than_trials():
    text = DAYS + "3,Red,1,3\n"
    assert counts(text)[0] == ("Red", 1001, 33)
    assert events(text) == {Event.EXCESS_KEPT: [6]}


def test_titles_totals_and_repeated_headers_are_skipped_and_listed():
    text = "# ---\n# Shop\n# May\n# ---\n\nad,views,clicks\n,2000,70,Grand total\n"
    text += "Red,1000,30\nad,views,clicks\nBlue,1000,40\n"
    assert counts(text) == TOTALS
    assert events(text) == {
        Event.TITLE_SKIPPED: [1, 2, 3, 4],
        Event.TOTAL_SKIPPED: [7],
        Event.HEADER_SKIPPED: [9],
    }
    text = 'Report\n"May 1, 2026"\nCampaign,Impr.,Clicks\nRed,"1,000",30\nBlue,"1,000",40\n'
    assert counts(text + 'Total: Account,"2,000",70\n') == TOTALS


def test_a_stray_full_stop_is_not_kept_as_the_name():
    assert counts(DAYS.replace("1,Red", "1,Red.")) == TOTALS


def test_rows_keep_their_numbers_far_into_a_file():
    rows = ["arm,reward", *["A,1", "B,0"] * 1000]
    rows[700], rows[1200], rows[1500] = "", "arm,reward", "b ,0"
    assert events("\n".join(rows)) == {Event.HEADER_SKIPPED: [1201], Event.NAME_MERGED: [1501]}
    assert counts("\n".join(rows)) == [("A", 1000, 1000), ("B", 998, 0)]
    rows[1900] = "B,x"
    assert "row 1,901" in str(refusal("\n".join(rows)))


@pytest.mark.parametrize("second", ["ad,views,clicks\nRed,9,1\n", "country,users\nPeru,4\n"])
def test_several_tables(second):
    text = "# Users\nday,users\n1,5\n2,8\n3,9\n\n# More\n" + second
    assert "holds several tables: another begins at row 8" in str(refusal(text))


def test_fractional_conversions_but_not_money():
    text = "Ad,Clicks,Conversions\nRed,900,12.25\nBlue,800,20.5\n"
    assert counts(text) == [("Red", 900, 12.25), ("Blue", 800, 20.5)]
    assert "money" in str(refusal("Ad,Visitors,Sales\nRed,900,12.25\nBlue,800,20.5\n"))


@pytest.mark.parametrize(
    "text",
    [
        "ad,views,CTR\nRed,1000,3.0%\nBlue,1000,4%\n",
        "ad,views,click rate\nRed,1000,0.03\nBlue,1000,0.04\n",
        "ad;views;rate (%)\nRed;1000;3,0\nBlue;1000;4\n",
    ],
)
def test_rates(text):
    assert counts(text) == TOTALS


def test_a_rate_whose_unit_is_unclear_is_refused():
    assert "more than 100%" in str(refusal("ad,views,rate\nRed,1000,3\nBlue,1000,4\n"))
    assert "0.3% or 30%" in str(refusal("ad,views,rate %\nRed,1000,0.3\nBlue,1000,0.4\n"))


def test_means_with_their_standard_deviations():
    data, _ = read("group,n,average,std\nRed,11,2.5,3\nBlue,21,4,0.5\n")
    assert (data.total.tolist(), data.squares.tolist()) == ([27.5, 84], [90, 5])
    assert (data.is_rate, data.has_values) == (False, False)


def test_an_unwanted_outcome_needs_a_direction():
    text = "variant,users,unsubscribes\nA,900,40\nB,900,70\n"
    assert [answer.lower_is_better for answer in refusal(text).answers] == [True, False]
    assert read(text, lower_is_better=True)[0].lower_is_better
    assert not read(text, lower_is_better=False)[0].lower_is_better


def test_users_and_propensities_are_found_by_name():
    text = "userId,arm,reward,propensity\nx,A,1,.5\ny,B,0,.25\n,A,1,1\nx ,A,0,.5\n,B,0,.5\n"
    data, _ = read(text)
    assert data.user.tolist() == [0, 1, 2, 0, 3]
    assert data.propensity.tolist() == [0.5, 0.25, 1, 0.5, 0.5]
    skipping, _ = read(text.replace("y,B,0", "y,B,"), blank=Blank.SKIP)
    assert skipping.user.tolist() == [0, 2, 0, 3]
    data, reading = read(text, user="none", propensity="None")
    assert (data.user, data.propensity) == (None, None)
    assert reading.columns == {Role.ARM: "arm", Role.REWARD: "reward"}
    assert 'row 3, column "propensity"' in str(refusal(text.replace(".25", "0")))
