"""What Live's plots show."""

import re

import pytest
from pyqtgraph import ScatterPlotItem
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QToolTip

from core.charts.compare import Plot
from core.output.svg import to_svg
from gui.live.transport import SPEEDS
from tests.gui.curves import drawn
from tests.helpers import document, result, track


@pytest.mark.parametrize("speed", [10_000, SPEEDS[-1]])
def test_the_plots_end_where_the_batch_does_at_any_speed(user, window, speed):
    user.find("Speed").setValue(SPEEDS.index(speed))
    user.press(Qt.Key.Key_Space)
    expected = result(policy="thompson", runs=1)
    assert drawn(window.live.reward)[4][1][-1] == expected.reward[0]
    assert drawn(window.live.regret)[4][1][-1] == expected.regret[0]
    assert window.live.pulls.chart.marks[4].boxes[:, 3].tolist() == expected.pulls.tolist()


def test_average_reward_has_the_best_arm_as_its_guide(user, window):
    user.do("step_100")
    user.select("Total or average reward", "Average")
    assert window.live.reward.chart.marks[0].y[1:] == pytest.approx(0.5)
    assert drawn(window.live.reward)[3][1][-1] == track().row(100)["earned"] / 100


def test_hovering_shows_values(user, window, qtbot):
    user.do("end")
    view = window.live.regret.view
    qtbot.mouseMove(view.viewport(), view.position_of(1000, 50).toPoint())
    qtbot.mouseMove(view.viewport(), view.viewport().rect().topRight())
    assert "Round 1,000" in QToolTip.text()
    assert f"ucb1: {track().row(1000)['regret']:.4g}" in QToolTip.text()


def test_empty_plots_say_what_they_will_show(launch):
    user = launch("changing-arms")
    live = user.window.live

    def hints():
        return sum(hint.isVisible() for hint in (*live.hints, live.pulls_hint))

    assert hints() == 4
    user.do("step")
    assert hints() == 0
    user.do("reset")
    assert hints() == 4
    user.select("Pulls or true means", "True means")
    assert hints() == 3


def test_a_long_readout_counts_the_lines_it_leaves_out(launch, qtbot):
    policies = [{"kind": "ucb1", "name": f"P{index}"} for index in range(40)]
    user = launch(document(policies=policies))
    user.do("step_10")
    view = user.window.live.regret.view
    qtbot.mouseMove(view.viewport(), view.position_of(5, 1).toPoint())
    qtbot.mouseMove(view.viewport(), view.viewport().rect().topRight())
    assert len(re.findall(r"P\d+: ", QToolTip.text())) == 31
    assert "+9 more" in QToolTip.text()


@pytest.mark.parametrize("arms", [5, 50, 1000])
def test_the_legend_accounts_for_every_arm(launch, qtbot, arms):
    user = launch(document([0.5] * arms))
    legend, named = user.window.live.choices.notes, []
    legend.clicked.connect(named.append)
    for x in range(0, legend.width(), 10):
        qtbot.mouseClick(legend, Qt.MouseButton.LeftButton, pos=QPoint(x, legend.height() // 2))
    hidden = arms - len(set(named))
    assert (hidden > 0) == (arms > 5)
    assert legend.overflow == (f"+{hidden} more" if hidden else "")


def test_a_saved_plot_counts_the_arms_it_does_not_name(launch):
    drawing = to_svg(launch(document([0.5] * 50)).window.live.choices.chart)
    # The arms are named as a spreadsheet's columns are, so the 32nd is AF.
    assert ">AF<" in drawing
    assert ">AG<" not in drawing
    assert ">+18 more<" in drawing


def test_the_strip_shows_each_rounds_arm(user, window):
    user.do("step_10")
    lanes = window.live.choices.chart.marks[0].grid
    assert lanes[5, :10].tolist() == track(policy="thompson").rows(1, 10)["arm"].tolist()
    assert (lanes[5, 10:] == -1).all()


def test_cached_axes_are_never_stale(user, window):
    user.do("step_10")
    window.grab()
    user.do("end")
    window.resize(1900, 1050)
    user.settle()
    for card in (window.live.reward, window.live.choices):
        cached = card.view.grab().toImage()
        for axis in card.view.axes:
            axis.setCacheMode(axis.CacheMode.NoCache)
            axis.setCacheMode(axis.CacheMode.DeviceCoordinateCache)
        assert cached == card.view.grab().toImage()


def test_a_plots_top_tick_keeps_clear_of_its_caption(user, window):
    window.resize(1920, 1080)
    user.settle()
    for card in (window.live.reward, window.live.regret):
        top_tick = card.view.y() + card.view.position_of(0, card.chart.y.high).y()
        top_of_its_label = top_tick - card.fontMetrics().height() / 2
        assert top_of_its_label > card.caption.geometry().bottom() + 2


def test_no_grid_line_runs_into_a_hint(window):
    hint = window.live.pulls_hint
    plot = hint.parentWidget().grab().toImage()
    box = hint.geometry()
    beside_the_words = {plot.pixel(box.left() + 2, y) for y in range(box.top(), box.bottom())}
    assert len(beside_the_words) == 1


def test_drawing_dots_again_keeps_no_more_pictures_of_them(user, window):
    user.do("compare")
    view = window.compare.cards[Plot.FINAL_REGRET].view
    dots = [item for item in view.scene().items() if isinstance(item, ScatterPlotItem)]
    for _ in range(5):
        view.draw(view.chart)
    assert {len(item.fragmentAtlas) for item in dots} == {1}
