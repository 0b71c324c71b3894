"""Values as they are typed. Unlike a spin box, this holds 0.0005 and any seed."""

from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence

from core.basics.problems import InputError
from core.maths.parameters import Numbers, Parameter, Quantity, Text
from gui.theme import theme
from gui.widgets.controls import described, restyle
from gui.widgets.eliding_edit import ElidingEdit


def parse(text: str, parameter: Parameter) -> Any:
    """None for nothing. What cannot be read stays text, for the checks to complain of."""
    text = text.strip()
    try:
        return parameter.read(text) if text else None
    except InputError:
        return text


def spell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(spell, value))
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "" if value is None else str(value)


class TypedEdit(ElidingEdit):
    entered = Signal(object)

    def __init__(self, name: str, parameter: Parameter, width: int = 0) -> None:
        super().__init__()
        self.parameter = parameter
        if isinstance(parameter, Text):
            described(self, name, parameter.help)
        else:
            described(self, name, f"{parameter.help}: {parameter.allowed}")
        self.setMaxLength(2**30)  # Qt's own limit would cut a long list of numbers short.
        self._takes_spaces = isinstance(parameter, Text | Numbers)
        if not self._takes_spaces:
            self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._text_before_typing = ""
        self._usual_width = width
        if width:
            self._fit_width()
            theme.changed.connect(self._fit_width)
        self.editingFinished.connect(self.commit)

    @property
    def value(self) -> Any:
        return parse(self.text(), self.parameter)

    def commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._text_before_typing = self.text()
            self.entered.emit(self.value)

    def cancel(self) -> None:
        if self.isModified():
            self.setText(self._text_before_typing)
            self.textEdited.emit(self.text())  # For whatever follows the typing.

    def show_value(self, value: Any) -> None:
        """What the user is in the middle of typing is left alone."""
        text = self._text_before_typing = spell(value)
        if not self.isModified() and self.text() != text:
            self.setText(text)
            self.setCursorPosition(0)

    def mark(self, invalid: bool) -> None:
        if invalid or self.property("invalid"):
            restyle(self, "invalid", invalid)

    def _fit_width(self) -> None:
        self.setFixedWidth(theme.scaled(self._usual_width))

    def focusInEvent(self, event: QFocusEvent) -> None:
        """A click selects a number, as it is usually replaced whole."""
        super().focusInEvent(event)
        clicked = event.reason() == Qt.FocusReason.MouseFocusReason
        if clicked and isinstance(self.parameter, Quantity):
            QTimer.singleShot(0, self, self.selectAll)  # After the click has placed the caret.

    def event(self, event: QEvent) -> bool:
        offered_a_shortcut = event.type() == QEvent.Type.ShortcutOverride
        if offered_a_shortcut and isinstance(event, QKeyEvent) and self._is_for_the_window(event):
            return False
        return super().event(event)

    def _is_for_the_window(self, event: QKeyEvent) -> bool:
        """With nothing half typed, Space plays, and Undo and Redo act on the experiment."""
        if self.isModified():
            return False
        if event.key() == Qt.Key.Key_Space:
            return not self._takes_spaces
        keys = QKeySequence.StandardKey
        return event.matches(keys.Undo) or event.matches(keys.Redo)
