"""Live's debugger: Why, the matching draws, breakpoints and branches."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from core.charts.chart import Line
from core.experiment.files import open_experiment
from core.live.breakpoints import Condition
from core.live.track import Track
from gui.live.transport import SPEEDS
from tests.helpers import document, track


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


def test_the_highlight_in_why_follows_the_arm_that_is_worked_out(user, window):
    user.type("Round", 12)
    why = window.live.inspector.why
    for row, arm in (4, "E"), (1, "B"):
        user.click_row(why.terms, row)
        assert (why.terms.marked, why.formula_heading.text()[-1]) == (row, arm)
