import numpy as np
import pytest

from core.basics.formatting import aligned, number, percent
from core.charts.chart import Axis, Bars, Chart, Line, Span, categories
from core.charts.line_ends import spread
from core.charts.zoom import moved, zoomed


def texts(axis, pixels=600):
    return [tick.text for tick in axis.ticks(pixels, 15, lambda text: 7 * len(text))]


def test_huge_numbers_have_an_exponent_or_a_suffix_but_not_both():
    assert texts(Axis("", 0, 1e32), 150) == ["0", "5e+31", "1e+32"]
    assert texts(Axis("", 0, 2e12), 150) == ["0", "1T", "2T"]


def test_ticks_tell_neighbouring_rounds_apart_and_do_not_touch():
    axis = Axis("", 999_999_980, 1_000_000_000, whole=True)
    assert texts(axis, 250) == ["999,999,980", "999,999,990", "1,000,000,000"]


def test_names_are_shortened_before_any_is_left_out():
    axis = categories("", [f"Landing page {letter}" for letter in "ABCDE"])
    assert texts(axis, 600)[1] == "Landing page B"
    assert [text[-1] for text in texts(axis, 260)] == list("ABCDE")


def test_zero_has_no_sign():
    assert aligned([-0.0001, 5000.0]) == ["0", "5,000"]
    assert (number(-0.0), percent(-0.00001)) == ("0", "0.0%")


def test_a_zoom_cuts_lines_and_bars_at_its_edges():
    marks = [Line([0, 10], [0, 100], "text"), Bars(np.array([[0, 1, 0, 5], [3, 9, 0, 7.0]]), "ab")]
    line, bars = zoomed(Chart("", Axis("", 0, 10), Axis("", 0, 100), marks), Span(2, 4)).marks
    assert (line.x[1:3].tolist(), line.y[1:3]) == ([2, 4], pytest.approx([20, 40]))
    assert np.isnan(line.x[[0, 3]]).all()
    assert (bars.boxes.tolist(), bars.inks) == ([[3, 4, 0, 7]], ["b"])


def test_a_log_axis_zooms_by_what_is_seen():
    axis = Axis("", 1, 10_000, log=True)
    assert moved(axis, axis, 2, 0.5) == pytest.approx((10, 1000))
    chart = Chart("", axis, Axis("", 0, 4), [Line([1, 10_000], [0, 4], "text")])
    assert zoomed(chart, Span(10, 1000)).marks[0].y[1:3] == pytest.approx([1, 3])


def test_a_zoom_stops_at_ten_rounds_and_at_the_ends():
    axis = Axis("", 0, 1000, whole=True)
    assert moved(axis, axis, 1e9, 0.5) == (495, 505)
    assert moved(axis, Axis("", 900, 950), 1, 0, shift=5) == (950, 1000)
    assert moved(axis, Axis("", 900, 950), 0.01, 0.5) is None


def test_names_move_apart_as_little_as_they_can():
    assert spread([10, 50, 52, 100], 10, 0, 100) == [10, 46, 56, 100]
    assert spread([99, 100, 100], 10, 0, 100) == [80, 90, 100]
