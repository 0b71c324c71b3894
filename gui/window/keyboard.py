"""Decides who gets Space and the arrows: playback, unless the user types or tabs to a control."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QTabBar,
    QWidget,
)

from gui.widgets.growing_edit import GrowingEdit
from gui.widgets.typed import TypedEdit

Key = Qt.Key
SHARED_KEYS = (Key.Key_Space, Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_End)
TAB_KEYS = (Key.Key_Tab, Key.Key_Backtab)
ENTER_KEYS = (Key.Key_Return, Key.Key_Enter)
CONTROLS = (QAbstractButton, QAbstractSlider, QComboBox, QTabBar)


class Keyboard(QObject):
    """A control keeps the focus only if Tab brought it there. Otherwise the focus goes to rest.

    It watches the keys themselves, because Qt also reports Tab as the reason when it passes the
    focus on from a widget that has been hidden or disabled.
    """

    def __init__(self, window: QWidget, resting_place: Callable[[], QWidget]) -> None:
        super().__init__(window)
        self._window, self._resting_place = window, resting_place
        self._tab_is_down = False
        self._tabbed_to: QWidget | None = None
        window.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # So a click anywhere ends the typing.
        window.installEventFilter(self)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)

    def rest(self) -> None:
        self._resting_place().setFocus()

    def rest_unless_tabbed_to(self, control: QWidget) -> None:
        if control is not self._tabbed_to:
            self.rest()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """It sees the events of the window, and of the widget that has the focus."""
        kind = event.type()
        on_tabbed_control = watched is self._tabbed_to and isinstance(watched, CONTROLS)
        if kind == QEvent.Type.MouseButtonPress and on_tabbed_control:
            self.rest()
        if not isinstance(event, QKeyEvent):
            return False
        if kind == QEvent.Type.ShortcutOverride:
            if event.key() == Key.Key_Escape and isinstance(watched, TypedEdit | GrowingEdit):
                watched.cancel()  # The window then leaves the box, which would enter the text.
            if on_tabbed_control and event.key() in SHARED_KEYS:
                event.accept()  # This keeps the key from the window's shortcuts.
                return True
            return False
        pressed = kind == QEvent.Type.KeyPress
        self._tab_is_down = pressed and event.key() in TAB_KEYS
        # A field acts on Enter, and then passes it up to the window.
        entered = pressed and watched is self._window and event.key() in ENTER_KEYS
        if entered and isinstance(self._window.focusWidget(), QLineEdit):
            self.rest()
        return False

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        by_tab, self._tab_is_down = self._tab_is_down, False
        if old and old is not self._window:
            old.removeEventFilter(self)
        if not new or new.window() is not self._window:
            return
        # Only this one is watched: a filter on the whole application would slow every frame.
        new.installEventFilter(self)
        if by_tab:
            self._tabbed_to = new
        elif new is not self._tabbed_to or self._is_ours(old):  # Else, back from another window.
            self._tabbed_to = None
            if self._is_astray(old, new):
                self.rest()

    def _is_ours(self, widget: QWidget | None) -> bool:
        return widget is not None and widget.window() is self._window

    def _is_astray(self, old: QWidget | None, new: QWidget) -> bool:
        passed_on = old and self._is_ours(old) and not (old.isVisible() and old.isEnabled())
        behind_the_view = new.isAncestorOf(self._resting_place())
        return bool(passed_on) or behind_the_view or isinstance(new, CONTROLS)
