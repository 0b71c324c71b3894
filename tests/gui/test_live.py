import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QToolTip

from core.charts.chart import Line
from core.experiment.files import open_experiment
from core.live.breakpoints import Condition
from core.live.track import Track
from core.output.svg import to_svg
from gui.live.transport import SPEEDS
from gui.plots.items import Curve
from tests.helpers import document, result, table_file, track

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def drawn(card):
    """The policies' curves, from the plot's own items."""
    curves = [item for item in card.view.box.childGroup.childItems() if isinstance(item, Curve)]
    solid = [c for c in curves if c.isVisible() and c.opts["pen"].widthF() == 2]
    return [curve.getData() for curve in sorted(solid, key=lambda curve: curve.zValue())]


def test_keys_and_buttons_step(user, window):
    rounds = []
    for keys in [
        (Qt.Key.Key_Right,),
        (Qt.Key.Key_Right, SHIFT),
        (Qt.Key.Key_Right, CONTROL),
        (Qt.Key.Key_Left,),
    ]:
        user.press(*keys)
        rounds.append(user.find("Round").text())
    for name in ("step", "end", "back", "reset"):
        user.click(window.live.transport.buttons[name])
        rounds.append(user.find("Round").text())
    assert rounds == ["1", "11", "111", "110", "111", "1000", "999", "0"]


def test_space_plays_and_pauses(user, window, qtbot):
    user.press(Qt.Key.Key_Space, wait=False)
    assert window.live.transport.buttons["play"].text() == "Pause"
    qtbot.waitUntil(lambda: window.player.session.cursor > 0)
    user.press(Qt.Key.Key_Space)
    stopped = window.player.session.cursor
    qtbot.wait(50)
    assert window.player.session.cursor == stopped < 1000


def test_a_control_reached_by_tab_keeps_its_keys(user, window):
    user.tab_to("p of arm 1 slider")
    user.press(Qt.Key.Key_Right)
    assert (window.model.value(("arms", 0, "p")), window.player.session.cursor) == (0.31, 0)
    user.press(Qt.Key.Key_Escape)
    user.press(Qt.Key.Key_Right)
    assert window.player.session.cursor == 1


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


def test_a_reward_table_plays_in_the_window(launch, tmp_path):
    table = table_file(tmp_path, [[1, 0], [0, 1], [0, 1], [0, 1]])
    user = launch({"table": {"file": str(table)}, "policies": [{"kind": "ucb1", "ties": "first"}]})
    user.do("end")
    assert drawn(user.window.live.reward)[0][1][-1] == 3
    assert "best column" in user.window.live.regret.title.full_text


def test_why_ucb1_by_hand(launch):
    user = launch("ucb-by-hand")
    user.do("step")
    why = user.window.live.inspector.why
    assert [row[:5] for row in why.terms.contents.texts] == [
        ("▸ A", "20", "0.2500", "0.6786", "0.9286"),
        ("B", "30", "0.3333", "0.5541", "0.8874"),
        ("C", "50", "0.4000", "0.4292", "0.8292"),
    ]
    assert why.sentence.text().startswith("A had the top score, 0.9286")
    assert "n: 20 → 21" in why.consequence.text()


def test_matching_draws_converge_and_leave_the_run_alone(launch):
    user = launch("ucb-by-hand")
    inspector = user.window.live.inspector
    user.do("step")
    user.click_row(inspector.policies, 1)
    inspector.tabs.setCurrentWidget(inspector.matching)
    inspector.matching.generator = np.random.default_rng(0)
    user.settle()
    for count in (1, 100, 10_000):
        user.click(inspector.matching.buttons[count])
    _, p_best, shares, wins = zip(*inspector.matching.table.contents.grid.rows, strict=True)
    assert sum(wins) == 10_101
    assert p_best == pytest.approx([0.0944, 0.2574, 0.6482], abs=5e-5)
    assert shares == pytest.approx(p_best, abs=0.02)
    user.do("end")
    undisturbed = Track(user.window.player.session.world, user.window.player.track.policy, 1)
    assert np.array_equal(user.window.player.track.rows(1, 200), undisturbed.rows(1, 200))


def test_every_panel_follows_one_cursor(user, window):
    user.do("end")
    user.click_plot(window.live.regret, 400, 10)
    clicked = window.player.session.cursor
    assert clicked == pytest.approx(400, abs=5)
    assert window.live.inspector.title.text() == f"Round {clicked}"
    user.type("Round", 137)
    assert drawn(window.live.reward)[0][0][-1] == 137
    assert window.live.pulls.chart.marks[0].boxes[:, 3].sum() == 137
    history = window.live.inspector.history
    window.live.inspector.tabs.setCurrentWidget(history)
    user.settle()
    assert history.table.contents.grid.rows[history.table.marked][0] == 137
    user.click_row(history.table, history.table.marked - 2)
    assert user.find("Scrub through the rounds").value() == 135


def test_the_strip_shows_each_rounds_arm(user, window):
    user.do("step_10")
    lanes = window.live.choices.chart.marks[0].grid
    assert lanes[5, :10].tolist() == track(policy="thompson").rows(1, 10)["arm"].tolist()
    assert (lanes[5, 10:] == -1).all()


def test_any_run_can_be_chosen(user, window):
    user.do("end")
    user.type("Run", 42)
    assert drawn(window.live.regret)[3][1][-1] == result().regret[41]


def test_true_means_can_be_hidden(user, window):
    stage = window.live.stage.view
    assert stage.scene.sky.truth.tolist() == [0.3, 0.3, 0.3, 0.3, 0.5]
    user.tick("Show true means")
    assert stage.scene.sky.truth is None
    assert not window.live.reward.chart.notes


def test_a_breakpoint_stops_play_and_runs_backward(user, window):
    inspector = window.live.inspector
    user.click_row(inspector.policies, 3)
    user.do("step_100")
    inspector.tabs.setCurrentWidget(inspector.breakpoints)
    user.select("Arm to stop at", "C")
    assert inspector.breakpoints.boxes[Condition.ARM].isChecked()
    pulls = np.flatnonzero(track().rows(1, 1000)["arm"] == 2) + 1
    user.find("Speed").setValue(len(SPEEDS) - 1)
    user.press(Qt.Key.Key_Space)
    assert (
        window.live.notice.message.text()
        == f"Stopped at round {pulls[pulls > 100][0]}: ucb1 pulled C."
    )
    user.click(inspector.breakpoints.backward)
    assert window.player.session.cursor == pulls[pulls <= 100][-1]


def test_a_branch_is_drawn_saved_and_removed(user, window, answers, tmp_path):
    inspector = window.live.inspector
    user.do("end")
    user.type("Round", 137)
    user.click_row(inspector.policies, 4)
    inspector.tabs.setCurrentWidget(inspector.what_if)
    user.type("Reward instead", 5)
    user.click(inspector.what_if.make)
    assert "needs rewards from 0 to 1" in inspector.what_if.problem.text()
    user.type("Reward instead", 1)
    user.select("Arm to pull instead", "A")
    user.click(inspector.what_if.make)
    [dashed] = [
        m for m in window.live.regret.chart.marks if isinstance(m, Line) and m.stroke == "dashed"
    ]
    assert dashed.x[-1] == 1000
    assert inspector.policies.contents.texts[-1][1:3] == ("A", "forced")

    answers.append(tmp_path / "branched.toml")
    user.do("save")
    [branch] = open_experiment(tmp_path / "branched.toml").experiment().branches
    assert (branch.round, branch.arm, branch.reward, branch.policy.name) == (137, 0, 1, "thompson")
    user.click(inspector.what_if.remove)
    assert len(window.player.session.tracks) == 5


def test_a_branch_changes_a_policy_or_an_arm(launch):
    user = launch(document([0, 1], [{"kind": "epsilon-greedy", "epsilon": 1}], rounds=100))
    inspector = user.window.live.inspector
    inspector.tabs.setCurrentWidget(inspector.what_if)

    def regret_after_branching():
        user.click(inspector.what_if.make)
        branch = user.window.player.track
        user.do("end")
        return branch.row(100)["regret"] - branch.row(49)["regret"]

    user.type("Round", 50)
    user.click(inspector.what_if.make)
    assert "Choose another arm" in inspector.what_if.problem.text()
    user.type("Its new value", 0)
    assert regret_after_branching() == 0  # It no longer explores.

    user.click_row(inspector.policies, 0)
    user.type("Round", 50)
    user.type("Its new value", "")
    user.select("Parameter of an arm to change", "A: p")
    user.type("The arm's new value", 1)
    assert regret_after_branching() == 0  # It explores, but the arms are now as good.
    original = user.window.player.session.tracks[0]
    assert original.row(100)["regret"] > original.row(49)["regret"]


def test_panels_that_wait_their_turn_in_fast_play_offer_nothing_stale(launch):
    user = launch(document([0.3, 0.6], ["ucb1", "epsilon-greedy"], rounds=1_000_000))
    window, inspector = user.window, user.window.live.inspector
    inspector.tabs.setCurrentWidget(inspector.what_if)
    window.commands["play"].trigger()
    offered = []
    for _ in range(4):
        window.commands["next_policy"].trigger()
        offered.append(inspector.what_if.parameter.itemText(0))
    assert offered == ["epsilon", "c", "epsilon", "c"]

    window.model.assign(("policies", 1), None)
    assert len(window.player.session.tracks) == 1
    inspector.policies.chosen.emit(1)
    assert window.player.track.name == "ucb1"
    window.player.pause()


def test_a_branch_from_other_random_streams_says_so(launch):
    branch = {"policy": "ucb1", "round": 2, "arm": "A", "streams": 99}
    inspector = launch(document(branches=[branch])).window.live.inspector
    inspector.tabs.setCurrentWidget(inspector.what_if)
    assert "random streams have changed" in inspector.what_if.note.text()


def test_playing_yourself(launch):
    user = launch(document([0, 1], rounds=4))
    game = user.window.game
    user.do("game")
    assert not user.window.setup.isVisible()
    good, bad = game.order.index(1), game.order.index(0)
    user.click(game.machines[bad])
    assert "true mean" not in game.machines[good].toolTip()
    for _ in range(5):
        user.press(str(good + 1))
    assert "true mean: 1" in game.machines[good].toolTip()
    assert game.ranking.contents.grid.rows[0] == [1, "You", 3, 1, 3]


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


def test_a_click_in_a_number_lets_typing_replace_it(user, window, qtbot):
    user.do("end")
    box = user.find("Round")
    place = box.mapTo(window, box.rect().center())
    qtbot.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=place)
    user.settle()
    qtbot.keyClicks(box, "137")
    user.press(Qt.Key.Key_Return)
    assert window.player.session.cursor == 137


def test_a_game_explains_its_history_and_ends_in_the_arms_own_colours(launch, monkeypatch):
    monkeypatch.setattr("core.live.game.random.sample", lambda *_: [1, 0])
    arms = [{"kind": "bernoulli", "p": 0.5, "history": {"pulls": n, "reward": 9}} for n in (30, 70)]
    user = launch(document() | {"arms": arms})
    game = user.window.game
    in_live = [machine.ink for machine in user.window.live.stage.view.scene.machines]
    user.do("game")
    assert "100 earlier pulls" in game.status.text()
    assert game.stage.scene.sky.keys[0].name == "earlier pulls and yours"
    assert [machine.ink for machine in game.stage.scene.machines] == in_live
    user.click("Give up")
    shown = [(machine.name, machine.ink) for machine in game.stage.scene.machines]
    assert shown == [("1: B", in_live[1]), ("2: A", in_live[0])]
    assert "its arm's name and colour" in game.status.text()


@pytest.mark.parametrize("speed", [10, 100_000])
def test_why_tells_of_the_round_in_its_heading_during_play(launch, qtbot, monkeypatch, speed):
    user = launch(document(rounds=10**8))
    inspector, explained = user.window.live.inspector, [0]
    monkeypatch.setattr(inspector.why, "show_explanation", lambda why: explained.append(why.round))
    user.window.player.set_speed(speed)
    user.press(Qt.Key.Key_Space, wait=False)
    pairs = set()

    def has_seen_enough():
        if explained[-1]:
            pairs.add((inspector.title.text(), f"Round {explained[-1]:,}"))
        return len(pairs) >= 8

    qtbot.waitUntil(has_seen_enough, timeout=30_000)
    assert all(heading == told for heading, told in pairs)
    user.press(Qt.Key.Key_Space)


def test_a_plots_top_tick_keeps_clear_of_its_caption(user, window):
    window.resize(1920, 1080)
    user.settle()
    for card in (window.live.reward, window.live.regret):
        top_tick = card.view.y() + card.view.position_of(0, card.chart.y.high).y()
        top_of_its_label = top_tick - card.fontMetrics().height() / 2
        assert top_of_its_label > card.caption.geometry().bottom() + 2
