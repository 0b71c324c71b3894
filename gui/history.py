"""The edits that can be undone or redone, and which state of the document is the saved one.

This is not a QUndoStack. PySide never frees the commands that it merges, and Qt crashes if
an edit is made while another is being redone, as when a field commits on losing the focus.
"""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from core.experiment.files import Source

MOST_EDITS = 500


@dataclass(frozen=True)
class Edit:
    text: str
    before: Source
    after: Source
    gesture: object = None  # Edits in a row that share one, such as a drag, are undone together.


class History(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.done: list[Edit] = []
        self.undone: list[Edit] = []  # The next to redo is last.
        self._done_when_saved: int | None = 0  # None if no undo or redo leads to what was saved.

    @property
    def is_saved(self) -> bool:
        return len(self.done) == self._done_when_saved

    def mark_saved(self) -> None:
        self._done_when_saved = len(self.done)
        self.changed.emit()

    def mark_unsaved(self) -> None:
        self._done_when_saved = None
        self.changed.emit()

    def clear(self) -> None:
        self.done, self.undone = [], []
        self.mark_saved()

    def add(self, edit: Edit) -> None:
        self._forget_undone()
        if self._continues_gesture(edit):
            self.done[-1] = replace(self.done[-1], after=edit.after)
        else:
            self.done.append(edit)
        if len(self.done) > MOST_EDITS:
            self._forget_oldest()
        self.changed.emit()

    def step_back(self) -> Source:
        edit = self.done.pop()
        self.undone.append(edit)
        self.changed.emit()
        return edit.before

    def step_forward(self) -> Source:
        edit = self.undone.pop()
        self.done.append(edit)
        self.changed.emit()
        return edit.after

    def _continues_gesture(self, edit: Edit) -> bool:
        if edit.gesture is None or not self.done or self.is_saved:
            return False
        return edit.gesture is self.done[-1].gesture

    def _forget_undone(self) -> None:
        self.undone = []
        if self._done_when_saved is not None and self._done_when_saved > len(self.done):
            self._done_when_saved = None

    def _forget_oldest(self) -> None:
        del self.done[0]
        if self._done_when_saved:
            self._done_when_saved -= 1
        else:
            self._done_when_saved = None
