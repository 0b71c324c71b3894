"""Sweep's baseline, and what a click on a point does."""

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QToolTip

from core.charts.chart import Line
from core.experiment.files import Source, save
from gui.compare.point_menu import PointMenu
from gui.compare.sweep_view import SweepView
from tests.helpers import document

ARMS = [{"kind": "bernoulli", "p": 0.3, "count": 3}, 0.5]


@pytest.fixture
def sweeping(launch):
    def start(*texts):
        vary = {"sweep": {"vary": list(texts)}} if texts else {}
        user = launch(document(ARMS, ["round-robin", "oracle", "ucb1"], rounds=120, runs=5, **vary))
        user.do("sweep")
        return user

    return start


def choose_for_point(user, words):
    menu = user.window.sweep.findChild(PointMenu)
    assert menu.isVisible()
    next(action for action in menu.actions() if action.text().startswith(words)).trigger()
    menu.close()
    user.settle()


def test_a_baseline_is_subtracted_without_running_again(sweeping):
    user = sweeping("arms.A-C.count=1,3")
    view = user.window.sweep
    study = view.runner.study
    user.select("The baseline to subtract from each policy", "minus round-robin")
    lines = {mark.name: mark.y for mark in view.card.chart.marks if isinstance(mark, Line)}
    assert lines["oracle"] == pytest.approx([-12, -18])
    assert "difference" in view.table.contents.grid.header
    assert view.runner.study is study


def test_export_saves_the_table_in_any_format(sweeping, answers, tmp_path):
    user = sweeping("ucb1.c=1,2")
    answers.append(tmp_path / "sweep.md")
    user.choose("Export…", "Save as Markdown")
    assert (tmp_path / "sweep.md").read_text("utf-8").startswith("| ucb1.c | Policy |")


def readout(card):
    place, none = QPointF(card.view.rect().center()), Qt.MouseButton.NoButton
    move = QMouseEvent(QEvent.Type.MouseMove, place, place, none, none, Qt.KeyboardModifier(0))
    QApplication.sendEvent(card.view.viewport(), move)
    return QToolTip.text()


def test_the_readout_offers_a_click_only_where_one_applies_the_values(sweeping):
    user = sweeping("ucb1.c=1,2")
    assert "Click to apply" in readout(user.window.sweep.card)

    as_in_a_lesson = SweepView(user.window.model)
    user.qtbot.addWidget(as_in_a_lesson)
    as_in_a_lesson.show()
    user.qtbot.waitUntil(lambda: as_in_a_lesson.display is not None, timeout=30_000)
    text = readout(as_in_a_lesson.card)
    assert "ucb1.c = " in text
    assert "Click" not in text


def test_a_heat_map_can_show_any_policy_against_a_swept_baseline(sweeping):
    user = sweeping("ucb1.c=1,2", "ucb1.scale=1,2")
    user.select("The baseline to subtract from each policy", "minus ucb1")
    user.select("The policy that the heat map shows", "oracle")
    assert user.window.sweep.card.chart.title == "Extra regret of oracle over ucb1"


def test_a_click_applies_a_point_as_one_edit_and_the_sweep_stays(sweeping):
    user = sweeping("arms.A-C.count=1,5", "ucb1.c=0.5,3")
    view, model = user.window.sweep, user.window.model
    before, means = model.document, view.card.chart.marks[0].grid.tolist()
    user.click_plot(view.card, 1, 0)
    choose_for_point(user, "Apply arms.A-C.count = 5, ucb1.c = 0.5")
    assert (model.value(("arms", 0, "count")), model.value(("policies", 2, "c"))) == (5, 0.5)
    assert (view.stale, view.card.chart.marks[0].grid.tolist()) == (False, means)
    user.do("undo")
    assert model.document == before


def test_a_point_opens_in_compare_with_the_same_numbers(sweeping):
    user = sweeping()
    view = user.window.sweep
    lines = {mark.name: mark for mark in view.card.chart.marks if isinstance(mark, Line)}
    per_round = dict(zip(lines["ucb1"].x, lines["ucb1"].y, strict=True))
    user.click_plot(view.card, 24, per_round[24])
    choose_for_point(user, "Apply and open in Compare")
    assert user.window.compare.isVisible()
    regret = user.window.compare.display.findings.results[2].regret
    assert regret.mean() == pytest.approx(24 * per_round[24])
    user.do("sweep")
    assert view.card.chart.x.high == 120


def test_enter_on_a_sorted_row_offers_its_point(sweeping):
    user = sweeping("arms.B.p=0.1,0.9")
    table = user.window.sweep.table
    table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    user.click_row(table, 0)
    table.setFocus()
    user.press(Qt.Key.Key_Return)
    choose_for_point(user, "Apply arms.B.p = 0.9")
    assert [arm["p"] for arm in user.window.model.document["arms"]] == [0.3, 0.9, 0.3, 0.5]


def test_the_baseline_is_in_the_document_and_follows_its_policy(sweeping):
    user = sweeping("arms.A-C.count=1,3")
    view, model = user.window.sweep, user.window.model
    user.select("The baseline to subtract from each policy", "minus oracle")
    model.assign(("policies", 1, "name"), "seer")
    user.settle()
    assert model.document["sweep"]["baseline"] == "seer"
    assert view.baseline.currentText() == "minus seer"
    user.do("undo")
    user.do("undo")
    assert view.baseline.currentText() == "no baseline"
    assert "difference" not in view.table.contents.grid.header


def test_the_commands_follow_the_files_baseline(qapp, cli, tmp_path):
    def saved(baseline):
        sweep = {"vary": ["arms.A-C.count=1,3"], "baseline": baseline}
        made = document(ARMS, ["round-robin", "oracle"], rounds=120, runs=2, sweep=sweep)
        return save(Source(made), tmp_path / "a.toml").path

    assert "18 more regret than oracle" in cli("sweep", saved("oracle"))
    cli("figure", saved("oracle"), tmp_path / "a.svg", "--plot", "sweep")
    assert "Extra regret" in (tmp_path / "a.svg").read_text("utf-8")
    assert "sweep.baseline: There is no policy" in cli("sweep", saved("nobody"), fails=True)


def test_a_sweep_that_is_still_being_laid_out_goes_with_its_set_up(user, window, monkeypatch):
    monkeypatch.setattr("gui.compare.sweep_view.QUICK_TO_LAY_OUT", 0)
    window.commands["sweep"].trigger()
    assert window.sweep.builder.busy
    window.commands["live"].trigger()
    window.model.assign(("policies",), [])
    user.settle()
    assert window.sweep.runner.study is None
