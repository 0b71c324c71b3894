"""One line of input that wraps, and grows to show all of it."""

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QTextEdit

TALLEST = 160


class GrowingEdit(QTextEdit):
    """`entered` follows Enter, or the loss of the focus, if the text was edited."""

    entered = Signal(str)

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True, acceptRichText=False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._text_before_typing = ""
        self.document().setDocumentMargin(2)
        self.document().setModified(False)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    @property
    def modified(self) -> bool:
        return self.document().isModified()

    def show_text(self, text: str) -> None:
        """What the user is in the middle of typing is left alone."""
        self._text_before_typing = text
        if not self.modified and text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)

    def commit(self) -> None:
        if self.modified:
            self.document().setModified(False)
            self.entered.emit(self.toPlainText().strip())

    def cancel(self) -> None:
        if self.modified:
            self.document().setModified(False)
            self.show_text(self._text_before_typing)
            self.textChanged.emit()  # For whatever follows the typing.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:  # A menu may be about to add to it.
            self.commit()

    def event(self, event: QEvent) -> bool:
        """With nothing half typed, Undo and Redo act on the experiment."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if not self.modified and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False
        return super().event(event)

    def _fit(self) -> None:
        self.setFixedHeight(min(round(self.document().size().height()) + 6, TALLEST))
