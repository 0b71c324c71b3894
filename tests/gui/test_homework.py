"""While the truth is hidden, nothing in the window depends on it."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QLineEdit,
    QTextEdit,
    QWidget,
)

from core.experiment.files import open_experiment
from core.live.breakpoints import Condition
from gui.shell import dialogs
from gui.shell.dialogs import Answer
from gui.widgets.table import Table
from tests.helpers import document


@pytest.fixture(autouse=True)
def _answered(monkeypatch, answers):
    monkeypatch.setattr(dialogs, "ask_to_reveal", lambda *_: answers.pop(0))


def homework(best, change_at):
    """The means differ so slightly that every such experiment pays the same rewards."""
    arms = [{"kind": "bernoulli", "p": 0.4} for _ in range(3)]
    arms[best] |= {"p": 0.400001, "changes": [{"round": change_at, "p": 0.400002 + best / 1e6}]}
    kinds = ("ucb1", "oracle", "thompson", "cusum-ucb")
    return {
        "arms": arms,
        "rounds": 20,
        "runs": 4,
        "policies": [{"kind": kind} for kind in kinds],
        "notes": f"Arm {best + 1} is the best.",
        "task": "Find the best arm.",
        "hide_truth": True,
    }


def words_in(window):
    words = []
    for widget in window.findChildren(QWidget):
        if not widget.isVisible():
            continue
        words += [widget.toolTip(), widget.accessibleName()]
        if isinstance(widget, QLabel | QAbstractButton | QLineEdit):
            words.append(widget.text())
        elif isinstance(widget, QTextEdit):
            words.append(widget.toPlainText())
        elif isinstance(widget, QComboBox):
            words += [widget.itemText(index) for index in range(widget.count())]
        elif isinstance(widget, Table):
            words.append(repr(widget.contents.texts))
    return sorted(words)


def all_that_shows(user):
    """The pixels and the words of every panel and view, and what hovering says."""
    window, seen = user.window, {}

    def look(name):
        user.settle()
        seen[f"{name}: words"] = words_in(window)
        seen[f"{name}: pixels"] = window.grab().toImage()

    window.player.animated = False
    user.do("end")
    tabs = window.live.inspector.tabs
    for index in range(tabs.count()):
        user.click(tabs.tabBar(), pos=tabs.tabBar().tabRect(index).center())
        look(tabs.tabText(index))
    seen["stage: hover"] = [window.live.stage.view.scene.describe(arm) for arm in range(3)]
    for view in ("compare", "sweep", "plan", "game"):
        user.do(view)
        look(view)
    return seen


def test_two_truths_look_the_same_until_they_are_revealed(launch, answers):
    hidden, revealed = [], []
    for best, change_at in ((0, 5), (2, 12)):
        user = launch(homework(best, change_at))
        user.window.game.length.setCurrentIndex(0)
        hidden.append(all_that_shows(user))
        user.do("live")
        answers.append(Answer.Yes)
        user.click("Reveal…")
        revealed.append(user.window.live.stage.grab().toImage())
    assert [name for name in hidden[0] if hidden[0][name] != hidden[1][name]] == []
    assert revealed[0] != revealed[1]


def test_nothing_tells_which_feature_matters(launch):
    seen = []
    for telling in ("age", "visits"):
        names = ("age", "height", "visits")
        arms = [{"kind": "logistic", "weights": {telling: 1e-9}} for _ in range(3)]
        features = [{"name": name, "kind": "uniform", "low": 0, "high": 1} for name in names]
        policies = [{"kind": "logistic-ucb"}]
        user = launch(homework(0, 5) | {"arms": arms, "features": features, "policies": policies})
        seen.append(all_that_shows(user))
    assert [name for name in seen[0] if seen[0][name] != seen[1][name]] == []


def test_no_control_leads_to_the_truth(launch):
    user = launch(homework(0, 5))
    window, inspector = user.window, user.window.live.inspector
    user.tick("Show true means")
    assert not window.player.session.show_truth
    assert "oracle" not in [track.name for track in window.player.session.tracks]
    what_if = inspector.what_if
    assert what_if.value.isVisibleTo(what_if)
    assert not what_if.arm_parameter.isVisibleTo(what_if)
    assert not what_if.arm_value.isVisibleTo(what_if)
    assert not inspector.breakpoints.boxes[Condition.WORSE_ARM].isEnabled()
    assert not inspector.breakpoints.boxes[Condition.REGRET].isEnabled()
    for key in ("export", "advice", "add_arm", "many_arms"):
        assert not window.commands[key].isEnabled()
    user.do("game")
    user.press(Qt.Key.Key_1)
    user.click("Give up")
    assert not any(machine.best for machine in window.game.stage.scene.machines)
    assert "best" not in window.game.status.text()


def test_a_mistake_in_the_hidden_arms_is_not_quoted(launch, answers):
    user = launch(document([0.25, 1.75]) | {"hide_truth": "yes"})
    assert "Reveal" in user.window.setup.complaints.text()
    assert not any("1.75" in words for words in words_in(user.window))
    answers.append(Answer.Yes)
    user.click("Reveal…")
    assert any("1.75" in words for words in words_in(user.window))


def test_homework_is_set_saved_revealed_and_hidden_when_opened_again(launch, answers, tmp_path):
    user = launch(document() | {"runs": 4})
    window, menu = user.window, user.window.commands["homework"]
    user.do("compare")
    user.choose(menu, "Hide")
    assert not window.compare.isVisible()
    user.click(window.setup.task.viewport())
    user.qtbot.keyClicks(window.setup.task, "Find it")
    answers += [path := tmp_path / "homework.toml", Answer.No, Answer.Yes]
    user.do("save")
    saved = open_experiment(path).document
    assert (saved["hide_truth"], saved["task"]) == (True, "Find it")

    user.click(window.curtain.reveal)
    assert not window.setup.arms.isVisible()
    user.click(window.curtain.reveal)
    assert window.setup.arms.isVisible()
    assert window.compare.body.isVisible()
    assert not window.isWindowModified()

    window.files.open(path)
    user.settle()
    assert window.curtain.isVisible()
    assert not window.setup.arms.isVisible()


def test_setting_homework_asks_for_the_task_even_with_the_set_up_away(user, window):
    user.do("fold_setup")
    user.choose(window.commands["homework"], "Hide")
    assert window.setup.task.isVisible()
    assert window.setup.task.hasFocus()
    assert window.setup.task_box.findChild(QLabel).text() == "Task"
