import pytest
from PySide6.QtCore import Qt

from tests.gui.curves import drawn
from tests.helpers import result, table_file

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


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


def test_a_reward_table_plays_in_the_window(launch, tmp_path):
    table = table_file(tmp_path, [[1, 0], [0, 1], [0, 1], [0, 1]])
    user = launch({"table": {"file": str(table)}, "policies": [{"kind": "ucb1", "ties": "first"}]})
    user.do("end")
    assert drawn(user.window.live.reward)[0][1][-1] == 3
    assert "best column" in user.window.live.regret.title.full_text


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


def test_a_click_in_a_number_lets_typing_replace_it(user, window, qtbot):
    user.do("end")
    box = user.find("Round")
    place = box.mapTo(window, box.rect().center())
    qtbot.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=place)
    user.settle()
    qtbot.keyClicks(box, "137")
    user.press(Qt.Key.Key_Return)
    assert window.player.session.cursor == 137
