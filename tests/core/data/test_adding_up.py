"""Rows that may not be added up: segments, measures, and files that overlap."""

import pytest

from core.data.doubt import Doubt
from core.data.options import Options, Role
from core.data.reader import read_data
from core.data.reading import Event
from tests.core.data.files import counts, events, refusal, totals

ROLES = {"arm": "ad", "trials": "views", "successes": "orders"}


def parts(column, first, second, views):
    red, other_red, blue, other_blue = views
    return (
        f"ad,{column},views,orders\nRed,{first},{red},9\nRed,{second},{other_red},20\n"
        f"Blue,{first},{blue},2\nBlue,{second},{other_blue},70\n"
    )


@pytest.mark.parametrize("labels", [("desk", "phone"), ("1", "2")])
def test_segments_in_an_uneven_mix_are_added_up_only_when_all_are_named(labels):
    text = parts("screen", *labels, (900, 100, 300, 700))
    each = [("screen", label) for label in labels]
    assert [answer.where for answer in refusal(text, **ROLES).answers] == [(x,) for x in each]
    assert Event.UNEVEN_PARTS_ADDED in events(text, where=tuple(each), **ROLES)


def test_segments_in_the_same_mix_are_added_up():
    text = parts("screen", "desk", "phone", (900, 100, 1790, 210))
    assert counts(text, **ROLES) == [("Red", 1000, 29), ("Blue", 2000, 72)]
    assert "--where screen=desk" in str(refusal(text.replace("ad,", "variant,")))


@pytest.mark.parametrize(
    "text",
    [
        parts("goal", "x", "y", (900, 100, 900, 100)),
        parts("kind", "signup", "purchase", (900, 100, 900, 100)),
        parts("kind", "x", "y", (900, 900, 880, 880)),
    ],
)
def test_different_measures_are_not_added_up(text):
    assert "different measures" in str(refusal(text, **ROLES))


def test_a_mix_that_only_follows_the_days_is_no_doubt():
    text = "day,ad,screen,views,orders\n" + "".join(
        f"{day},{ad},desk,{size * desk},5\n{day},{ad},phone,{size * phone},4\n"
        for day, desk, phone, sizes in ((1, 90, 10, (9, 1)), (2, 20, 70, (1, 9)))
        for ad, size in zip(("Red", "Blue"), sizes, strict=True)
    )
    assert counts(text, **ROLES) == [("Red", 990, 18), ("Blue", 910, 18)]


def export(path, orders_by_day):
    rows = [f"{day},Red,50,{n}\n{day},Blue,60,{n + 1}\n" for day, n in orders_by_day.items()]
    path.write_text("day,ad,views,orders\n" + "".join(rows))
    return path


def test_days_that_two_exports_share_count_once(tmp_path):
    paths = [export(tmp_path / "a.csv", {1: 7, 2: 3}), export(tmp_path / "b.csv", {2: 3, 3: 1})]
    data, reading = read_data(paths, Options())
    assert totals(data) == [("Red", 150, 11), ("Blue", 180, 14)]
    assert [(note.event, note.count) for note in reading.notes] == [(Event.COPY_SKIPPED, 2)]


def test_other_figures_for_the_same_day_are_asked_about(tmp_path):
    paths = [export(tmp_path / "a.csv", {1: 7, 2: 3}), export(tmp_path / "b.csv", {2: 5, 3: 1})]
    with pytest.raises(Doubt, match=r"b\.csv, row 2: a\.csv also has") as caught:
        read_data(paths, Options())
    red = [totals(read_data(paths, answer)[0])[0] for answer in caught.value.answers]
    assert red == [("Red", 100, 10), ("Red", 100, 6), ("Red", 200, 16)]


def test_logs_that_overlap_count_once_but_may_be_cut_within_a_day(tmp_path):
    def log(name, *days):
        rows = [
            f"{day},{ad},{int(row < clicks)}\n"
            for day, clicks in days
            for ad in ("Red", "Blue")
            for row in range(20)
        ]
        (tmp_path / name).write_text("day,ad,clicked\n" + "".join(rows))
        return tmp_path / name

    first = log("a.csv", (1, 2), (2, 3))
    copied, _ = read_data([first, log("b.csv", (2, 3), (3, 4))], Options())
    continued, _ = read_data([first, log("c.csv", (2, 5), (3, 4))], Options())
    assert totals(copied)[0] == ("Red", 60, 9)
    assert totals(continued)[0] == ("Red", 80, 14)


def test_parts_that_could_be_dates_are_offered_as_dates():
    text = parts("ds", "20260501", "20260502", (900, 100, 300, 700))
    assert [answer.columns[Role.DATE] for answer in refusal(text, **ROLES).answers] == [
        "ds",
        "none",
    ]
    assert counts(text, date="none", **ROLES) == [("Red", 1000, 29), ("Blue", 1000, 72)]
