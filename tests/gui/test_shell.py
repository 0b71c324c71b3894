"""Files, recovery, preferences and the keyboard."""

import os
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, QRect, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDialog,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTableView,
    QWidget,
)

from core.basics.problems import InputError
from core.basics.storage import state_folder
from core.experiment.files import EXAMPLES, Source, example_names, open_experiment, save
from gui.shell import system
from gui.shell.dialogs import Answer
from gui.shell.errors import ErrorReporter
from gui.shell.preferences import restore_layout, save_layout
from gui.widgets.splitter import Splitter
from gui.window import actions
from tests.helpers import document

ROOT = Path(__file__).parents[2]


def first_p(path):
    return open_experiment(path).document["arms"][0]["p"]


def test_an_example_is_never_saved_over(user, window, answers, tmp_path):
    user.type("p of arm 1", "0.11")
    answers.append(tmp_path / "mine.toml")
    user.do("save")
    user.type("p of arm 1", "0.12")
    user.do("save")
    assert (first_p(tmp_path / "mine.toml"), first_p(EXAMPLES / "five-slots.toml")) == (0.12, 0.3)
    assert not window.isWindowModified()
    assert window.windowTitle().startswith("mine.toml")


def test_saving_takes_in_what_is_half_typed(user, answers, tmp_path, qtbot):
    (edit := user.find("p of arm 1")).setFocus()
    qtbot.keyClicks(edit, "7")
    typed = float(edit.text())
    answers.append(tmp_path / "mine.toml")
    user.do("save")
    assert first_p(tmp_path / "mine.toml") == typed != 0.3


def test_notes_are_saved_as_typed_and_can_be_undone(launch, answers, tmp_path, qtbot):
    user = launch(document())
    (notes := user.find("Notes")).setFocus()
    qtbot.keyClicks(notes, "<b>Mine</b>")
    answers.append(tmp_path / "mine.toml")
    user.do("save")
    qtbot.keyClicks(notes, " too")
    user.window.leave_field()
    assert user.window.model.value(("notes",)) == "<b>Mine</b> too"
    user.do("undo")
    assert notes.toPlainText() == "<b>Mine</b>"
    assert open_experiment(tmp_path / "mine.toml").document["notes"] == "<b>Mine</b>"


def test_work_is_not_discarded_without_asking(user, window, answers, tmp_path):
    user.type("p of arm 1", "0.11")
    answers += [Answer.Cancel, Answer.Save, None, Answer.Save, tmp_path / "no/folder.toml"]
    assert not window.close()
    user.do("new")
    user.do("new")
    assert "Not saved" in window.banner.message.text()
    assert window.model.value(("arms", 0, "p")) == 0.11
    answers += [Answer.Save, tmp_path / "kept.toml"]
    user.do("new")
    assert first_p(tmp_path / "kept.toml") == 0.11
    assert len(window.model.document["arms"]) == 3


def test_an_example_opened_after_discarding_an_import_is_unedited(user, window, answers):
    window.files.replace_with(Source(document()), unsaved=True)
    assert window.isWindowModified()
    answers.append(Answer.Discard)
    window.files.open("horizon")
    user.settle()
    assert not window.isWindowModified()


def test_open_by_dialog_drop_and_recent(user, window, answers, tmp_path):
    one, two = (save(Source(document([p])), tmp_path / f"{p}.toml").path for p in (0.1, 0.2))
    answers.append(one)
    user.do("open")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(two)])
    window.dropEvent(
        QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    user.settle()
    assert window.model.source.path == two
    user.choose(window.commands["recent"], "0.1.toml")
    assert window.model.source.path == one


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[[arms]", "line 1"), ("format = 2", "newer"), ("arms = 3", "list of tables")],
)
def test_a_file_that_cannot_open_leaves_the_present_one(
    user, window, answers, tmp_path, text, cause
):
    (path := tmp_path / "bad.toml").write_text(text + "\n")
    answers.append(path)
    user.do("open")
    assert cause in window.banner.message.text()
    assert window.player.ready


def test_every_example_opens_and_plays(user, window):
    for name in example_names():
        window.files.open(name)
        user.settle()
        user.do("step_10")
        assert not window.model.problems
        assert window.live.inspector.title.text() == "Round 10"


CRASH = """
import os
from PySide6.QtWidgets import QApplication
from core.experiment.files import open_example
from gui.window import MainWindow
from PySide6.QtCore import QTimer
app = QApplication([])
window = MainWindow(open_example("five-slots"))
window.model.assign(("arms", 0, "p"), 0.77)
timer = QTimer(app, interval=20, timeout=lambda: window.recovery.path.exists() and os._exit(0))
timer.start()
app.exec()
"""


def test_unsaved_work_is_offered_back_after_a_crash(launch):
    subprocess.run([sys.executable, "-c", CRASH], cwd=ROOT, check=True, timeout=60)
    user = launch()
    user.window.welcome()
    user.settle()
    user.click("Restore")
    assert user.window.model.value(("arms", 0, "p")) == 0.77
    assert user.window.isWindowModified()
    other = launch().window
    assert not other.recovery.offer()  # A live window's work is its own.


def test_an_unexpected_error_is_shown_logged_and_loses_nothing(user, window):
    user.type("p of arm 1", "0.11")
    reporter = ErrorReporter(window, window.make_safe)
    for _ in range(3):
        reporter(ZeroDivisionError, ZeroDivisionError("oops"), None)
    [dialog] = window.findChildren(QDialog)
    assert "ZeroDivisionError: oops" in dialog.findChild(QPlainTextEdit).toPlainText()
    assert "oops" in (state_folder() / "errors.log").read_text()
    assert "0.11" in window.recovery.path.read_text()


def test_errors_in_painting_are_reported_one_by_one(window, qtbot, monkeypatch):
    """One that is left pending while other widgets paint can crash PySide."""

    def fail(*_):
        raise ValueError("oops")

    with monkeypatch.context() as broken, qtbot.captureExceptions() as errors:
        broken.setattr("gui.setup.arm_picture.QRectF", fail)
        window.setup.update()
        qtbot.waitUntil(lambda: bool(errors))
    assert [kind for kind, _, _ in errors] == [ValueError] * len(window.setup.arms.rows)


def test_the_hint_shows_on_the_first_launch_only(launch):
    shown = []
    for _ in range(2):
        (window := launch().window).welcome()
        shown.append(window.hint.isVisible())
    assert shown == [True, False]


def test_another_view_dismisses_the_hint_but_not_a_warning(user, window):
    window.welcome()
    assert window.hint.isVisible()
    window.banner.warn(window.hint.message.text())
    user.do("game")
    assert (window.hint.isVisible(), window.banner.isVisible()) == (False, True)


def test_layout_is_remembered_and_reset(launch):
    first = launch().window
    usual = first.findChild(Splitter, "stage").sizes()
    first.findChild(Splitter, "stage").setSizes([200, 290, 124])
    save_layout(first)
    second = launch()
    restore_layout(second.window)
    splitter = second.window.findChild(Splitter, "stage")
    assert splitter.sizes()[1] > usual[1] + 50
    second.do("reset_layout")
    assert splitter.sizes()[1] < usual[1] + 20


def test_the_theme_reaches_the_plots(user, window):
    def corner():
        return window.live.regret.view.grab().toImage().pixelColor(1, 1).lightness()

    assert corner() > 240
    user.choose(window.commands["theme"], "Dark")
    assert corner() < 50


@pytest.mark.parametrize("look", ["Light", "Dark"])
def test_a_disabled_icon_fades_into_the_background(user, window, look):
    def contrast():
        image = window.grab(QRect(undo.mapTo(window, QPoint()), undo.size())).toImage()
        pixels = product(range(image.width()), range(image.height()))
        shades = [image.pixelColor(x, y).lightness() for x, y in pixels]
        return max(shades) - min(shades)

    undo = user.find("Undo")
    user.choose(window.commands["theme"], look)
    disabled = contrast()
    user.click("More settings")
    user.type("Seed", 5)
    assert 0 < disabled < contrast() / 2


def test_every_view_fits_a_small_screen_and_every_control_is_named(user, window):
    user.click("All settings of arm 1")
    for index in range(window.views.count()):
        window.views.setCurrentIndex(index)
        user.settle()
        assert window.minimumSizeHint().width() <= 1366
        assert window.minimumSizeHint().height() <= 700
    for widget in window.centralWidget().findChildren(QWidget):
        is_control = isinstance(widget, QAbstractButton | QLineEdit | QSlider | QComboBox)
        if is_control and not isinstance(widget.parent(), QTableView | QTabBar):
            assert widget.accessibleName()
            assert widget.toolTip()
            assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus


def test_shortcuts_are_unique_and_all_listed(window):
    keys = [key.toString() for action in window.commands.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    assert len(actions.shortcuts_grid().rows) == sum(
        bool(a.shortcuts()) for a in window.commands.values()
    )


def test_about_shows_versions(user, window):
    user.do("about")
    assert "numba 0." in window.findChild(QPlainTextEdit).toPlainText()


def command(*arguments, **environment):
    bare = {
        k: v
        for k, v in os.environ.items()
        if k not in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")
    }
    line = [sys.executable, ROOT / "main.py", *arguments]
    return subprocess.run(line, env=bare | environment, capture_output=True, text=True, timeout=120)


def test_screenshot_needs_no_display(tmp_path):
    ran = command(
        "screenshot",
        "five-slots",
        tmp_path / "a.png",
        "--size",
        "1400x800",
        "--theme",
        "dark",
        "--view",
        "compare",
    )
    assert (ran.returncode, ran.stderr) == (0, "")
    image = QImage(str(tmp_path / "a.png"))
    assert (image.width(), image.height()) == (1400, 800)
    assert image.pixelColor(700, 2).lightness() < 50


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display")
def test_a_missing_display_or_library_gets_a_remedy(monkeypatch):
    ran = command()
    assert ran.returncode == 2
    assert "DISPLAY is not set" in ran.stderr
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(system, "_loads", lambda library: "cursor" not in library)
    monkeypatch.setattr(system.platform, "freedesktop_os_release", lambda: {"ID_LIKE": "debian"})
    with pytest.raises(InputError, match=r"sudo apt install libxcb-cursor0$"):
        system.check_system()


def test_edits_made_in_an_editor_are_not_overwritten_unasked(launch, answers, tmp_path):
    user = launch(save(Source(document()), path := tmp_path / "mine.toml"))
    path.write_text(theirs := path.read_text() + '[[policies]]\nkind = "thompson"\n')
    user.click("More settings")
    user.type("Seed", 7)
    answers += [Answer.Cancel, Answer.No, ours := tmp_path / "ours.toml"]
    user.do("save")
    assert user.window.isWindowModified()
    user.do("save")
    assert path.read_text() == theirs
    assert open_experiment(ours).document["seed"] == 7

    ours.write_text(theirs)
    user.qtbot.addWidget(editor := QWidget())
    for each in (editor, user.window):
        each.show()
        each.activateWindow()
        user.qtbot.waitUntil(each.isActiveWindow)
    user.click("Reload")
    assert len(user.window.player.session.tracks) == 2

    ours.write_text("# Something else")
    answers.append(Answer.Yes)
    user.do("save")
    assert open_experiment(ours).document == open_experiment(path).document


def test_plan_shows_only_what_it_uses_and_says_why_amounts_will_not_do(launch):
    amounts = [{"kind": "gaussian", "mean": mean} for mean in (20, 24)]
    user = launch(document() | {"arms": amounts})
    setup, plan = user.window.setup, user.window.plan
    user.do("plan")
    assert setup.remark.isVisible()
    assert not setup.policies.isVisible()
    assert [key for key, field in setup.settings.fields.items() if field.isVisible()] == ["seed"]
    assert plan.problem.isVisible()
    assert "needs conversion rates" in plan.problem.text()
    user.type("Conversion rates", "3%, 4%")
    assert not plan.problem.isVisible()
    user.do("live")
    assert setup.policies.isVisible()
    assert not setup.remark.isVisible()
