"""Values as they are typed. Unlike a spin box, this holds 0.0005 and any seed."""

from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit

from core.basics.problems import InputError
from core.maths.parameters import Numbers, Parameter, Quantity, Text
from gui.widgets.controls import described, restyle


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


class TypedEdit(QLineEdit):
    entered = Signal(object)

    def __init__(self, name: str, parameter: Parameter, width: int = 0) -> None:
        super().__init__()
        self.parameter = parameter
        worded = isinstance(parameter, Text)
        described(
            self, name, parameter.help if worded else f"{parameter.help}: {parameter.allowed}"
        )
        self.setMaxLength(2**30)
        if not isinstance(parameter, Text | Numbers):
            self.setAlignment(Qt.AlignmentFlag.AlignRight)
        if width:
            self.setFixedWidth(width)
        self.editingFinished.connect(self.commit)

    @property
    def value(self) -> Any:
        return parse(self.text(), self.parameter)

    def commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.value)

    def show_value(self, value: Any) -> None:
        """What the user is in the middle of typing is left alone."""
        if not self.isModified() and self.text() != (text := spell(value)):
            self.setText(text)
            self.setCursorPosition(0)

    def mark(self, invalid: bool) -> None:
        if invalid or self.property("invalid"):
            restyle(self, "invalid", invalid)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """A number is usually replaced whole. The click itself has yet to place the caret."""
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason and isinstance(
            self.parameter, Quantity
        ):
            QTimer.singleShot(0, self, self.selectAll)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            plays = event.key() == Qt.Key.Key_Space and not isinstance(
                self.parameter, Text | Numbers
            )
            undoes = event.matches(QKeySequence.StandardKey.Undo) or event.matches(
                QKeySequence.StandardKey.Redo
            )
            # With nothing half typed, these keys belong to the window.
            if (plays or undoes) and not self.isModified():
                return False
        return super().event(event)
