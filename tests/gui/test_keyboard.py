"""Space and the arrows do the same whatever was clicked last."""

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QScrollArea,
    QTabBar,
    QTextEdit,
    QWidget,
)
from shiboken6 import isValid

from gui.shell import dialogs
from gui.stage.view import StageView
from tests.helpers import document

Key = Qt.Key
CLICKABLE = (QAbstractButton, QAbstractSlider, QComboBox, QTabBar, QAbstractScrollArea, StageView)


def dismiss_popups():
    while popup := QApplication.activePopupWidget():
        popup.close()


def click_and_come_back(user, control):
    """Whatever the click opens is closed again."""
    window = user.window
    for area in window.findChildren(QScrollArea):
        if area.isAncestorOf(control):
            area.ensureWidgetVisible(control)
    QTimer.singleShot(0, dismiss_popups)  # A button's menu waits inside the click.
    target = control.viewport() if isinstance(control, QAbstractScrollArea) else control
    user.click(target, pos=QPoint(7, target.height() // 2))
    dismiss_popups()
    for dialog in window.findChildren(QDialog):
        dialog.close()
    window.activateWindow()
    user.qtbot.waitUntil(lambda: QApplication.activeWindow() is window)


def assert_keys_play(user, after=""):
    player = user.window.player
    player.pause()
    player.breakpoints = []  # One that was just ticked could stop Play at once.
    player.seek(5)
    before = (player.speed, user.window.model.document)
    user.window.live.setUpdatesEnabled(False)  # Painting would take most of the time.
    for key, goal in ((Key.Key_Right, 6), (Key.Key_Left, 5)):
        user.press(key, wait=False)
        assert player.session.goal == goal, after
    player.pause()
    for playing in (True, False):
        user.press(Key.Key_Space, wait=False)
        assert player.playing == playing, after
    assert (player.speed, user.window.model.document) == before, after


def controls_in(part):
    widgets = part.findChildren(QWidget)
    return [w for w in widgets if isinstance(w, CLICKABLE) and not isinstance(w, QTextEdit)]


def small(launch):
    policies = [{"kind": "thompson"}, {"kind": "ucb1"}]
    user = launch(document([0.3, 0.6]) | {"rounds": 30, "runs": 4, "policies": policies})
    user.window.player.set_animated(False)
    return user


def test_the_keys_play_after_a_click_on_any_control(launch, monkeypatch):
    monkeypatch.setattr(dialogs, "ask_path", lambda *_: None)
    monkeypatch.setattr(dialogs, "ask_paths", lambda *_: [])
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: dialogs.Answer.Discard)
    user = small(launch)
    window, clicked = user.window, []
    source, tabs = window.model.source, window.live.inspector.tabs
    folds = [user.find("Fold or Unfold the Set-up"), user.find("Fold or Unfold Why")]
    folds.append(user.find("Full Screen"))
    user.click("All settings of arm 1")
    for panel in range(tabs.count()):
        for control in controls_in(window):
            if not isValid(control) or control in clicked:
                continue
            tabs.setCurrentIndex(panel)
            if not (control.isVisible() and control.isEnabled()):
                continue
            clicked.append(control)
            name = control.accessibleName() or type(control).__name__
            # The worst start: in a field that would take all the keys.
            window.setup.title.edit.setFocus()
            click_and_come_back(user, control)
            if control in folds:
                click_and_come_back(user, control)
            if window.model.document != source.document:
                window.model.show(source)
            assert_keys_play(user, after=name)
            user.press(Key.Key_Escape)  # An enlarged plot would cover the next control.
    assert len(clicked) > 50


def test_the_keys_play_after_a_visit_to_any_other_view(launch):
    user = small(launch)
    views = user.window.views
    for index in range(1, views.count()):
        user.click(views, pos=views.tabRect(index).center())
        page = user.window.pages.currentWidget()
        controls = [each for each in controls_in(page) if each.isVisible() and each.isEnabled()]
        click_and_come_back(user, controls[-1])
        user.press(Key.Key_1, Qt.KeyboardModifier.ControlModifier)
        assert_keys_play(user, after=views.tabText(index))


def test_the_focus_of_a_plot_that_goes_does_not_pass_to_new(user, window):
    user.click(window.live.regret.view.viewport())
    window.files.open("ucb-by-hand")
    user.settle()
    assert_keys_play(user)
    assert window.model.source.path.stem == "ucb-by-hand"


def test_enter_ends_the_typing_of_a_name(user, window, qtbot):
    user.click(name := user.find("Name of arm 1"))
    qtbot.keyClicks(name, "Old one")
    user.press(Key.Key_Left)
    assert (name.cursorPosition(), window.player.session.cursor) == (6, 0)
    user.press(Key.Key_Return)
    assert window.model.value(("arms", 0, "name")) == "Old one"
    assert_keys_play(user)


def test_a_control_reached_by_tab_has_the_keys_until_it_is_clicked(user, window):
    transport = window.live.transport
    user.tab_to(transport.truth)
    user.press(Key.Key_Space)
    assert not window.player.show_truth
    user.tab_to(transport.speed)
    user.press(Key.Key_Right)
    assert (window.player.speed, window.player.session.cursor) == (0.5, 0)
    user.click(transport.speed)
    assert_keys_play(user)


def test_the_arrows_walk_through_the_views_once_tabbed_to(user, window):
    user.tab_to(window.views)
    user.press(Key.Key_Left)
    user.do("game")
    assert window.views.hasFocus()
    user.press(Key.Key_Escape)
    user.press(Key.Key_1)
    assert window.game.game.round == 1


@pytest.mark.parametrize("name", ["p of arm 1", "p of arm 2", "Title", "Rounds", "Round"])
def test_escape_drops_what_was_typed_and_leaves_the_box(launch, qtbot, name):
    user = launch(document([0.25, "round / T"], rounds=20))
    box = user.find(name)
    text = box.text if hasattr(box, "text") else box.toPlainText
    before = text()
    box.setFocus()
    box.selectAll()
    qtbot.keyClicks(box, "1")
    user.press(Key.Key_Escape)
    assert (text(), box.hasFocus()) == (before, False)
    assert (user.window.isWindowModified(), user.window.player.session.cursor) == (False, 0)


def test_escape_keeps_notes(user, window, qtbot):
    user.find("Notes").setFocus()
    qtbot.keyClicks(window.focusWidget(), "A long thought")
    user.press(Key.Key_Escape)
    assert "A long thought" in window.model.document["notes"]
