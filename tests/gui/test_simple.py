"""What a newcomer meets, and what waits until it is asked for."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel

from core.course.gallery import exhibits
from core.experiment.editing import new_document
from core.live.breakpoints import Condition
from gui.data.import_dialog import ImportDialog
from gui.shell.dialogs import Answer
from gui.widgets.dialog import FRAME, Dialog
from tests.helpers import document

SUMMARY = "variant,visitors,conversions\nA,1000,30\nB,1000,42\n"
EVERY_SETTING = ["rounds", "runs", "seed", "batch", "delay"]


def settings_shown(user):
    return [key for key, field in user.window.setup.settings.fields.items() if field.isVisible()]


def test_settings_wait_behind_more(user):
    assert settings_shown(user) == ["rounds"]
    user.do("compare")
    assert settings_shown(user) == ["rounds", "runs"]
    user.click("More settings")
    assert settings_shown(user) == EVERY_SETTING
    user.do("new")
    assert settings_shown(user) == ["rounds"]


def test_a_setting_that_is_not_at_its_default_is_never_hidden(launch):
    user = launch(document(runs=100, seed=1, feedback={"delay": 3}))
    assert settings_shown(user) == EVERY_SETTING
    user.type("Delay", 0)
    assert settings_shown(user) == EVERY_SETTING


def test_new_gives_three_arms_and_one_policy_ready_to_play(user, window):
    user.do("compare")
    user.do("new")
    user.press(Qt.Key.Key_Right)
    live, session = window.live, window.player.session
    assert (len(session.world.arms), len(session.tracks), session.cursor) == (3, 1, 1)
    parts = live.stage, live.reward, live.regret, live.pulls, live.inspector.why
    assert all(part.isVisible() for part in parts)


def test_why_waits_until_it_is_asked_for_and_is_then_remembered(launch):
    def start():
        user = launch(new_document())
        user.window.welcome()
        return user, user.window.live

    user, live = start()
    user.press(Qt.Key.Key_Right)
    assert all(part.isVisible() for part in (live.stage, live.reward, live.regret, live.pulls))
    assert not live.inspector.isVisible()
    assert not live.legend.isVisible()
    user.tick("Why")
    assert live.inspector.why.isVisible()
    assert live.inspector.title.text() == "Round 1"

    user, live = start()
    assert live.inspector.isVisible()
    user.do("fold_why")
    assert not live.transport.why.isChecked()
    user, live = start()
    assert not live.inspector.isVisible()


def test_an_example_opens_with_why(launch):
    user = launch(new_document())
    user.window.welcome()
    user.window.learning.open_example(exhibits()[0])
    user.settle()
    user.do("live")
    assert user.window.live.inspector.isVisible()


def test_matching_and_breakpoints_are_offered_only_where_they_apply(user, window):
    inspector = window.live.inspector
    matching = inspector.tabs.indexOf(inspector.matching)
    inspector.tabs.setCurrentWidget(inspector.breakpoints)
    boxes = inspector.breakpoints.boxes
    assert boxes[Condition.DISAGREEMENT].isVisible()
    assert not boxes[Condition.RESTART].isVisible()
    assert not inspector.tabs.isTabVisible(matching)
    user.click_row(inspector.policies, 4)  # thompson
    assert inspector.tabs.isTabVisible(matching)


def test_a_click_on_a_policys_name_chooses_it_and_leaves_the_keys_to_playback(user, window):
    user.click("Name of policy 4")
    user.press(Qt.Key.Key_Right)
    assert (window.player.track.name, window.player.session.cursor) == ("ucb1", 1)
    assert window.model.history.is_saved


def test_a_double_click_or_f2_renames_a_policy(user, window, qtbot):
    def enter(name):
        qtbot.keyClicks(window.focusWidget(), name)
        user.press(Qt.Key.Key_Return)

    user.click("Name of policy 4")
    user.press(Qt.Key.Key_F2)
    enter("Hopeful")
    qtbot.mouseDClick(user.find("Name of policy 5"), Qt.MouseButton.LeftButton)
    enter("Lucky draw")
    assert [track.name for track in window.player.session.tracks[3:]] == ["Hopeful", "Lucky draw"]


def test_advice_is_on_offer_only_while_its_data_is_open(user, window, answers):
    advice = window.commands["advice"]
    assert not advice.isEnabled()
    QGuiApplication.clipboard().setText(SUMMARY)
    user.do("paste")
    user.click(window.findChild(ImportDialog).import_button)
    assert advice.isEnabled()
    answers.append(Answer.Discard)
    user.do("new")
    assert not advice.isEnabled()


def test_a_long_message_does_not_push_the_window_off_the_screen(user, window):
    height = window.screen().availableSize().height()
    window.resize(960, height)
    for _ in range(40):
        window.centralWidget().widget(1).layout().addWidget(QLabel("A line\nand another"))
    for _ in range(5):  # Nested layouts take a pass each.
        user.settle()
    assert window.minimumSizeHint().height() > height == window.height()


def test_policies_show_their_defaults_and_the_ends_of_their_names(launch):
    policies = [
        {"kind": "sliding-window-ucb", "window": 200},
        {"kind": "sliding-window-ucb"},
        {"kind": "thompson-gaussian"},
    ]
    user = launch(document(policies=policies, rounds=1000))
    # 4 √(1000 ln 1000) is 333, and the slider has 100 steps from 10 to 2010.
    assert user.find("window of policy 2 slider").value() == 16
    assert user.find("noise_sd of policy 3").shown_text == "auto"
    assert user.find("Name of policy 1").shown_text.endswith("200")


def test_dialogs_keep_their_buttons_on_a_small_screen(user, window, monkeypatch):
    room = QRect(0, 0, 960, 540).marginsRemoved(FRAME)
    monkeypatch.setattr(Dialog, "room", lambda _: room)

    def check(title, button):
        [dialog] = [each for each in window.findChildren(Dialog) if each.windowTitle() == title]
        assert room.contains(dialog.geometry())
        assert dialog.rect().contains(user.find(button, dialog).geometry())
        user.click(user.find(button, dialog))

    user.choose("Copy or save the Regret plot", "Save as PDF")
    check("Save as a figure", "Close")
    QGuiApplication.clipboard().setText(SUMMARY)
    user.do("paste")
    check("Import data", "Import")
    check("Advice", "Close")
