"""Running totals that are corrected, or kept for each segment."""

from core.data.reading import Event
from tests.core.data.files import counts, events, read, refusal


def report(*orders):
    rows = [
        f"{day},Red,{100 * day},{red}\n{day},Blue,{100 * day},{20 * day}\n"
        for day, red in enumerate(orders, 1)
    ]
    return "day,ad,views,orders\n" + "".join(rows)


def test_counts_that_nearly_always_rise_are_asked_about():
    doubt = refusal(report(20, 45, 44, 70))
    assert [answer.running_totals for answer in doubt.answers] == [True, False]


def test_a_small_fall_corrects_the_earlier_totals():
    text = report(20, 45, 44, 70)
    data, _ = read(text, running_totals=True)
    assert data.total[data.arm == 0].tolist() == [20, 24, 0, 26]
    assert events(text, running_totals=True) == {Event.TOTAL_CORRECTED: [6]}


def test_a_large_fall_is_refused_with_its_column_and_a_remedy():
    message = str(refusal(report(20, 45, 30, 70), running_totals=True))
    assert 'row 6, column "orders": the count falls from 45 to 30' in message
    assert "--no-running-totals" in message


def test_each_segment_has_its_own_running_totals():
    text = "day,ad,device,views,orders\n" + "".join(
        f"{day},{ad},{device},{views * day},{orders * day}\n"
        for day in (1, 2, 3)
        for ad in ("Red", "Blue")
        for device, views, orders in (("phone", 300, 9), ("desk", 100, 5))
    )
    assert refusal(text, arm="ad").answers[0].running_totals
    assert counts(text, arm="ad", running_totals=True) == [("Red", 1200, 42), ("Blue", 1200, 42)]


def test_two_days_are_asked_about_if_the_second_is_far_larger():
    assert [answer.running_totals for answer in refusal(report(20, 45)).answers] == [True, False]
    slight_rise = "day,ad,views,orders\n1,A,100,5\n1,B,100,6\n2,A,104,7\n2,B,103,6\n"
    assert counts(slight_rise) == [("A", 204, 12), ("B", 203, 12)]


def test_two_exports_are_asked_about_if_every_count_rises(cli, tmp_path):
    saturday, sunday = tmp_path / "saturday.csv", tmp_path / "sunday.csv"
    saturday.write_text("variant,visitors,conversions\nA,30000,900\nB,30000,1000\n")
    sunday.write_text("variant,visitors,conversions\nA,35000,1050\nB,35000,1170\n")
    assert "Does each row include the earlier ones?" in cli("advise", saturday, sunday, fails=True)
    assert "35,000" in cli("advise", saturday, sunday, "--running-totals", quiet=False)


def test_two_undated_parts_of_each_arm_are_just_added():
    text = "ad,views,orders\nA,100,5\nB,100,6\nA,300,15\nB,300,19\n"
    assert counts(text) == [("A", 400, 20), ("B", 400, 25)]
