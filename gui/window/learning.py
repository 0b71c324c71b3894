"""What the main window offers a learner: lessons, the gallery of examples, and help."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from core.course.gallery import Exhibit, Opening, exhibits, opening
from core.course.lesson_files import read_course
from core.course.lessons import Lesson
from gui.course.gallery import Gallery
from gui.course.help import HelpDialog
from gui.course.parts import VIEWS
from gui.course.progress import is_finished, mark_finished
from gui.widgets.controls import offer
from gui.window import actions
from gui.window.lesson_window import LessonWindow

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow


class Learning(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window = window
        self.lesson_window: LessonWindow | None = None
        self._opening: Opening | None = None  # Where to go once the example can play.
        window.model.opened.connect(self._forget_opening)
        window.model.settled.connect(self._go_to_round)

    @cached_property
    def course(self) -> list[Lesson]:
        return read_course(VIEWS)

    def offer_lessons(self, menu: QMenu) -> None:
        for number, lesson in enumerate(self.course, 1):
            text = f"{number}. {lesson.title}"
            action = offer(menu, text, partial(self.start, lesson), lesson.summary)
            action.setCheckable(True)
            action.setChecked(is_finished(lesson))

    def continue_course(self) -> None:
        """With the first lesson that is not finished or, after the last, from the beginning."""
        self.start(next((each for each in self.course if not is_finished(each)), self.course[0]))

    def start(self, lesson: Lesson) -> LessonWindow:
        self.window.player.pause()
        made = self.lesson_window or self._make_lesson_window()
        self.lesson_window = made
        made.classroom.begin(lesson)
        made.show()
        made.raise_()
        made.activateWindow()
        return made

    def _make_lesson_window(self) -> LessonWindow:
        made = LessonWindow(self.course, self.window.commands)
        made.setGeometry(self.window.geometry())
        made.setWindowState(self.window.windowState())
        made.classroom.finished.connect(mark_finished)
        made.closed.connect(self._after_lesson)
        QShortcut(QKeySequence("F1"), made, partial(self.show_help, made))
        return made

    def leave_lesson(self) -> None:
        if self.lesson_window:
            self.lesson_window.close()

    def _after_lesson(self) -> None:
        if self.lesson_window:
            self.lesson_window.setParent(self.window)  # It lives on until Qt deletes it.
            self.lesson_window.deleteLater()
        self.lesson_window = None
        self.window.activateWindow()

    def show_help(self, over: QWidget | None = None) -> None:
        HelpDialog(over or self.window, actions.shortcuts_grid()).show()

    def show_gallery(self) -> None:
        gallery = Gallery(self.window, exhibits())
        gallery.chosen.connect(self.open_example)
        gallery.open()

    def open_example(self, exhibit: Exhibit) -> None:
        if self.window.files.replace_with(exhibit.source):
            self.go_to_opening()

    def go_to_opening(self) -> None:
        """If an example is open, show what its notes speak of."""
        window = self.window
        if not window.model.source.is_example:
            return
        self._opening = start = opening(window.model.source)
        window.commands[start.view].trigger()
        inspector = window.live.inspector
        panels = {"matching": inspector.matching, "breakpoints": inspector.breakpoints}
        inspector.tabs.setCurrentWidget(panels.get(start.panel, inspector.why))
        window.live.arms_mode.setCurrentIndex(1 if start.panel == "true means" else 0)
        window.compare.tabs.setCurrentIndex(1 if start.panel == "paired differences" else 0)
        window.compare.span.setCurrentIndex(0 if start.plot == "regret" else 1)
        if start.panel == "map":
            window.live.board.choose(window.live.board.map)
        window.live.inspector_folded = False  # An example's notes count on it.
        if start.panel in ("why", *panels):  # A narrow view shows these only when asked.
            window.live.show_panel(inspector.tabs.currentWidget())
        self._go_to_round()

    def _go_to_round(self) -> None:
        start, experiment = self._opening, self.window.model.experiment
        if not (start and experiment and experiment.policies):
            return
        self._opening = None
        named = [policy for policy in experiment.policies if policy.name == start.policy]
        policy = (named or experiment.policies)[0]
        self.window.player.open_run(policy.entry, start.run, start.round)

    def _forget_opening(self) -> None:
        self._opening = None
