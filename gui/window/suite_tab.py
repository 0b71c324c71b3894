"""Suite has no tab until it is asked for, and its cells open in a window of their own.

So a newcomer never meets it, and the user's work stays just as it was.
"""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt

from core.experiment.files import Source
from gui.background import Turns

if TYPE_CHECKING:
    from gui.suite.view import SuiteView
    from gui.window.main_window import MainWindow

OFFSET = 40  # So that the first window still shows behind a cell's.


class SuiteTab(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window = window
        self.view: SuiteView | None = None
        self.cell_windows: list[MainWindow] = []
        self._turns = Turns(self)  # To build, fill and show a window at once would be a stall.

    @property
    def paths(self) -> list[Path]:
        """The user's own problem files, and the data that they name."""
        if not self.view:
            return []
        study = self.view.runner.study
        problems = study.suite.problems if study else []
        inputs = [path for problem in problems for path in problem.source.inputs()]
        return [*self.view.problems.own, *inputs]

    def show(self) -> None:
        window = self.window
        if not self.view:
            from gui.suite.view import SuiteView

            self.view = view = SuiteView(window.model)
            view.cell_chosen.connect(self._open_cell)
            window.pages.addWidget(view)
            window.views.add("Suite", lambda: view)
        window.views.setCurrentIndex(window.views.count() - 1)

    def close_cells(self) -> None:
        """Each asks about its own unsaved work, and stays open if told to."""
        self._turns.drop()
        for other in list(self.cell_windows):
            other.close()

    def _open_cell(self, source: Source, entry: int) -> None:
        other = self._untouched_window() or self._new_window()
        self._turns.drop()
        self._turns.add("open", partial(other.files.replace_with, source))
        self._turns.add("show", partial(self._show_cell, other, entry))

    def _show_cell(self, other: MainWindow, entry: int) -> None:
        other.player.open_run(entry, run=1, round=0)
        other.commands["compare"].trigger()
        other.show()
        other.raise_()
        other.activateWindow()

    def _untouched_window(self) -> MainWindow | None:
        """One that shows an earlier cell, which the user has neither edited nor saved."""
        for other in self.cell_windows:
            model = other.model
            was_edited = model.history.done or model.history.undone or model.half_typed
            if not (was_edited or model.source.path):
                return other
        return None

    def _new_window(self) -> MainWindow:
        other = type(self.window)(Source({}))
        other.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        other.resize(self.window.size())
        other.move(self.window.x() + OFFSET, self.window.y() + OFFSET)
        other.closed.connect(lambda: self.cell_windows.remove(other))
        self.cell_windows.append(other)
        return other
