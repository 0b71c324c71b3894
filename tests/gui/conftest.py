import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QApplication, QWidget

from core.experiment.files import Source, open_example
from gui.shell import dialogs
from gui.shell.threads import put_window_first
from gui.theme import theme
from gui.window import MainWindow


class User:
    """Works the real widgets, and waits for the window to answer."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    def settle(self):
        QApplication.processEvents()
        while self.window.busy:
            self.qtbot.waitUntil(lambda: not self.window.busy, timeout=60_000)
            QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def find(self, name, within=None):
        widgets = (within or self.window).findChildren(QWidget)
        [widget] = [each for each in widgets if each.accessibleName() == name and each.isVisible()]
        return widget

    def _widget(self, target):
        return self.find(target) if isinstance(target, str) else target

    def click(self, target, **where):
        self.qtbot.mouseClick(self._widget(target), Qt.MouseButton.LeftButton, **where)
        self.settle()

    def tick(self, target):
        box = self._widget(target)
        self.click(box, pos=QPoint(7, box.height() // 2))

    def type(self, target, text):
        edit = self._widget(target)
        edit.setFocus()
        edit.selectAll()
        self.qtbot.keyClick(edit, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(edit, str(text))
        self.qtbot.keyClick(edit, Qt.Key.Key_Return)
        self.window.leave_field()
        self.settle()

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier, wait=True):
        self.qtbot.keyClick(self.window.focusWidget(), key, modifier)
        if wait:
            self.settle()

    def tab_to(self, target):
        control = self._widget(target)
        for _ in range(200):
            self.press(Qt.Key.Key_Tab, wait=False)
            if control.hasFocus():
                return
        raise AssertionError("Tab never reaches it")

    def select(self, target, text):
        select = self._widget(target)
        index = select.findText(text)
        assert index >= 0
        select.setCurrentIndex(index)
        select.activated.emit(index)
        self.settle()

    def choose(self, menu, *path):
        """Pick the entry of a menu, or of a button's menu, that starts with those words."""
        menu = self._widget(menu)
        for words in path:
            menu = menu.menu() if hasattr(menu, "menu") else menu
            menu.aboutToShow.emit()
            menu = next(action for action in menu.actions() if action.text().startswith(words))
        menu.trigger()
        self.settle()

    def do(self, command):
        assert self.window.commands[command].isEnabled()
        self.window.commands[command].trigger()
        self.settle()

    def click_row(self, table, row):
        self.click(table.viewport(), pos=table.visualRect(table.model().index(row, 0)).center())

    def click_plot(self, card, x, y):
        self.click(card.view.viewport(), pos=card.view.position_of(x, y).toPoint())


@pytest.fixture(scope="session", autouse=True)
def _threads_as_in_the_product(qapp):
    put_window_first(qapp)


@pytest.fixture
def answers(monkeypatch):
    """What the user will say to the next modal dialogs: paths, or Save, Discard and Cancel."""
    queue = []
    monkeypatch.setattr(dialogs, "ask_path", lambda *_: queue.pop(0))
    monkeypatch.setattr(dialogs, "ask_paths", lambda *_: queue.pop(0))
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: queue.pop(0))
    monkeypatch.setattr(dialogs, "ask_to_overwrite", lambda *_: queue.pop(0))
    return queue


@pytest.fixture
def launch(qtbot, answers, tmp_path, monkeypatch):
    monkeypatch.setenv("BANDITSCOPE_STATE", str(tmp_path / "state"))
    theme.apply("light")
    users = []

    def make(what="five-slots"):
        source = Source(what) if isinstance(what, dict) else what
        window = MainWindow(open_example(what) if isinstance(what, str) else source)
        window.resize(1366, 768)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        users.append(User(qtbot, window))
        users[-1].settle()
        return users[-1]

    yield make
    for each in users:
        answers[:] = [dialogs.Answer.Discard]
        each.window.close()
        each.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    theme.set_zoom(1)


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def window(user):
    return user.window
