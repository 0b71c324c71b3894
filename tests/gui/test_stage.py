import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QGuiApplication, QHelpEvent
from PySide6.QtWidgets import QApplication, QScrollArea, QToolTip

from core.experiment.files import open_example
from core.live.breakpoints import Condition
from gui.live.animation import AnimationDialog
from gui.live.transport import SPEEDS
from gui.stage.beats import Beats
from gui.stage.markers import marker_places
from gui.theme import theme
from tests.helpers import document


def tip_at(stage, point):
    place = point.toPoint()
    QApplication.sendEvent(stage, QHelpEvent(QEvent.Type.ToolTip, place, stage.mapToGlobal(place)))
    return QToolTip.text()


def test_a_step_is_acted_out_and_a_step_back_undoes_it(user, window, qtbot):
    stage = window.live.stage.view
    user.type("Round", 7)
    assert not stage.moving
    user.press(Qt.Key.Key_Right)
    assert stage.scene.caption.clock == "Round 8"
    assert stage.moving
    qtbot.waitUntil(lambda: stage.progress > 0.3)
    user.press(Qt.Key.Key_Left, wait=False)
    assert (stage.moving, stage.scene.caption.clock) == (True, "Round 8")
    qtbot.waitUntil(lambda: not stage.moving)
    assert (stage.scene.caption.clock, stage.progress) == ("Round 7", 1)


def test_a_stilled_stage_stays_still_in_the_next_launch(launch):
    launch().choose("Options of the stage", "Animate")
    user = launch()
    user.press(Qt.Key.Key_Right)
    stage = user.window.live.stage.view
    assert (stage.moving, stage.progress, stage.scene.caption.clock) == (False, 1, "Round 1")


def test_fast_play_shows_a_summary_and_a_pause_the_round(user, window, qtbot):
    stage = window.live.stage.view
    user.press(Qt.Key.Key_Space, wait=False)
    assert stage.moving
    assert window.player.session.cursor == 1
    user.find("Speed").setValue(SPEEDS.index(50))
    qtbot.waitUntil(lambda: stage.scene.pull is None)
    assert not stage.moving
    user.press(Qt.Key.Key_Space)
    assert stage.scene.pull.machine == window.player.track.row(window.player.session.cursor)["arm"]


def test_markers_and_machines_are_named_and_a_click_chooses_a_policy(launch):
    arms = [{"name": "<b>Oak", "kind": "bernoulli", "p": 1}, 0.5]
    user = launch(document(arms, ["ucb1", "round-robin"]))
    user.type("Round", 3)
    stage = user.window.live.stage.view
    layout = stage.arrangement(stage.scene)
    assert "Arm &lt;b&gt;Oak" in tip_at(stage, layout.machine(0).center())
    foot = marker_places(layout, stage.scene, Beats.at(1))[1]
    assert "round-robin pulled &lt;b&gt;Oak, which paid 1" in tip_at(stage, foot)
    user.click(stage, pos=foot.toPoint() - QPoint(0, 3))
    assert stage.scene.caption.subject == "round-robin"


def test_an_infinite_score_stands_above_the_axis(launch):
    user = launch(document([0.2, 1]))
    user.type("Round", 1)
    stage = user.window.live.stage.view
    layout = stage.arrangement(stage.scene)
    assert stage.scene.sky.marks.tolist() == [np.inf, np.inf]
    assert layout.height(np.inf) < layout.height(stage.scene.sky.axis.high) - 3


def test_the_scoreboard_gives_the_totals(launch):
    user = launch(document([0, 1], ["round-robin", "oracle"]))
    user.type("Round", 9)
    grid = user.window.live.inspector.policies.contents.grid
    assert [row[grid.header.index("reward")] for row in grid.rows] == [4, 9]


def test_matching_draws_land_on_the_stage(launch):
    user = launch(document(policies=["thompson"]))
    live, matching = user.window.live, user.window.live.inspector.matching
    user.type("Round", 5)
    live.inspector.tabs.setCurrentWidget(matching)
    user.settle()
    user.click(matching.buttons[1])
    scene = live.stage.view.scene
    assert scene.pull is None
    assert matching.wins.tolist() == np.eye(5)[scene.sky.marks.argmax()].tolist()
    user.click(matching.buttons[100])
    live.stage.view.hold(0.2)
    live.stage.grab()
    assert live.stage.view.scene.sky.rain.draws.shape == (40, 5)
    live.inspector.tabs.setCurrentWidget(live.inspector.why)
    assert live.stage.view.scene.pull


def test_nothing_gives_a_hidden_truth_away(launch):
    changing = {"kind": "bernoulli", "p": 0.2, "changes": [{"round": 5, "p": 0.9}]}
    branch = {"policy": "ucb1", "round": 2, "arm": "A"}
    user = launch(document([changing, 0.5], ["ucb1", "oracle"], rounds=10, branches=[branch]))
    live, inspector = user.window.live, user.window.live.inspector
    user.do("end")
    user.tick("Show true means")
    assert not live.regret.isVisible()
    assert "oracle" not in [track.name for track in user.window.player.session.tracks]
    assert not any(machine.best for machine in live.stage.view.scene.machines)
    for card in (live.reward, live.choices):
        assert "guide" not in [getattr(mark, "stroke", "") for mark in card.chart.marks]
    for panel in (inspector.history, inspector.what_if):
        inspector.tabs.setCurrentWidget(panel)
        assert "reward" in panel.table.contents.grid.header
        assert "regret" not in panel.table.contents.grid.header
    assert not inspector.breakpoints.boxes[Condition.WORSE_ARM].isEnabled()

    user.do("game")
    game = user.window.game
    user.press("1")
    user.click(game.finish_button)
    assert game.stage.scene.sky.truth is None
    assert game.ranking.contents.grid.header == ["place", "player", "reward"]
    user.window.player.set_truth_shown(True)
    assert (game.game.round, len(game.stage.scene.sky.truth)) == (1, 2)


def test_what_if_starts_afresh_in_another_experiment(user, window):
    what_if = window.live.inspector.what_if
    window.live.inspector.tabs.setCurrentWidget(what_if)
    user.select("Arm to pull instead", "B")
    user.type("Reward instead", 1)
    window.model.open(open_example("ucb-by-hand"))
    user.settle()
    assert (what_if.arm.currentIndex(), what_if.reward.text()) == (0, "")


def test_why_uses_its_room_before_it_scrolls(launch):
    user = launch(document([0.5] * 14, ["thompson"]))
    user.window.resize(1366, 1000)
    user.type("Round", 20)
    why = user.window.live.inspector.why
    assert why.terms.verticalScrollBar().maximum() == 0
    user.window.resize(1366, 650)
    user.settle()
    assert why.terms.verticalScrollBar().maximum() > 0
    assert why.findChild(QScrollArea).verticalScrollBar().maximum() == 0
    user.window.resize(1366, 540)
    user.settle()
    assert why.terms.geometry().bottom() < why.formula_heading.y()


def test_why_is_copied_whole_even_from_another_tab(user, window):
    inspector = window.live.inspector
    inspector.tabs.setCurrentWidget(inspector.history)
    user.type("Round", 20)
    user.click("Copy Why as a picture")
    picture = QGuiApplication.clipboard().image()
    assert "After" in inspector.why.after_heading.text()
    assert picture.height() > 2 * inspector.why.consequence.geometry().bottom()
    colours = {picture.pixelColor(40, y).name() for y in range(picture.height())}
    assert theme.colour("wash").name() in colours


def test_a_small_view_shows_the_plots_or_why(user, window):
    live = window.live
    window.setMinimumSize(960, 540)
    window.resize(960, 540)
    user.type("Round", 20)

    def in_sight(*parts):
        return all(part.visibleRegion().boundingRect() == part.rect() for part in parts)

    assert in_sight(live.transport, live.stage, live.reward, live.regret, live.pulls)
    user.tick("Why")
    assert in_sight(live.transport, live.stage, live.inspector)
    user.do("game")
    assert in_sight(window.game.stage, window.game.ranking, window.game.card)


def test_the_stage_grows_with_the_text(user, window):
    stage = window.live.stage.view
    usual = stage.arrangement(stage.scene).em
    theme.set_zoom(1.5)
    try:
        user.settle()
        assert stage.arrangement(stage.scene).em == pytest.approx(1.5 * usual, abs=1.5)
    finally:
        theme.set_zoom(1)


def test_a_stretch_is_saved_as_an_animation(user, window, answers, tmp_path, qtbot):
    user.type("Round", 50)
    user.do("animation")
    dialog = window.findChild(AnimationDialog)
    dialog.first.setText("51")
    user.click(dialog.save_button)
    assert dialog.problem.text() == "The first round, 51, comes after the last, 50."
    dialog.first.setText("50")
    answers.append(tmp_path / "round.gif")
    with qtbot.waitSignal(dialog.accepted, timeout=30_000):
        user.click(dialog.save_button)
    assert window.banner.isVisible()
    assert str(tmp_path / "round.gif") in window.banner.message.text()
    with Image.open(tmp_path / "round.gif") as film:
        assert film.size == (800, 450)
        assert film.n_frames > 20
        assert film.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    assert window.player.session.cursor == 50


@pytest.mark.parametrize(
    ("epsilon", "names"),
    [(0, []), (0.1, ["← explore", "exploit"]), (0.95, ["explore", "exploit →"])],
)
def test_a_coin_that_matters_has_both_its_zones_named(launch, monkeypatch, epsilon, names):
    user = launch(document(policies=[{"kind": "epsilon-greedy", "epsilon": epsilon}]))
    painted = []
    monkeypatch.setattr(
        "gui.stage.canvas.Canvas.text", lambda _, box, text, *more: painted.append(text)
    )
    user.window.live.stage.view.grab()
    assert [text for text in painted if "explo" in text] == names
    assert ("coin" in painted) == bool(names)


@pytest.mark.parametrize("last_sound", [0, 1])
def test_an_arm_that_becomes_impossible_ends_the_game_with_the_cause(launch, last_sound):
    user = launch(
        document([0.5, {"kind": "bernoulli", "p": f"0.5 if round <= {last_sound} else 2"}])
    )
    user.window.player.set_animated(False)
    user.do("game")
    for _ in range(3):
        user.press(Qt.Key.Key_1)
    assert f"round {last_sound + 1}: arm B: p came to 2" in user.window.game.status.text()


@pytest.mark.parametrize(
    ("arm", "cause"),
    [
        ({"kind": "pareto", "shape": "1 + 0 * pulls", "scale": 1}, "shape must be above 1"),
        ({"kind": "uniform", "low": "1 + x ** 2", "high": 1}, "low"),
    ],
    ids=["with no mean", "with its ends crossed"],
)
def test_an_arm_that_is_impossible_from_the_start_is_shown_as_a_failure(launch, arm, cause):
    features = [{"name": "x", "kind": "gaussian", "mean": 0, "sd": 1}]
    user = launch(document([arm, 0.5], features=features))
    user.do("step")
    user.window.live.stage.view.repaint()
    assert cause in user.window.player.track.failure.cause


def test_a_round_can_be_played_on_a_stage_with_no_room(user, window):
    view = window.live.stage.view
    view.setFixedHeight(0)
    user.do("step")  # Qt's warning of an empty picture would fail the test.
    assert view.scene.pull
