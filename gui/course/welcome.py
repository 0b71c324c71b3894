"""The first launch's offer of the first lesson."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from core.course.lessons import Lesson
from gui.theme import drawing, theme
from gui.widgets.controls import button, column, frame, label, row

INVITATION = (
    "Several slot machines, and one pays better than the rest. "
    "How do you find it, without wasting your pulls on the search?"
)


class Welcome(QDialog):
    """Enter accepts, and Esc skips."""

    def __init__(self, parent: QWidget, course: Sequence[Lesson]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Welcome")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        logo = QLabel()
        logo.setPixmap(drawing("banditscope").pixmap(theme.scaled(44)))
        top = row(logo, label("Welcome to Banditscope", "display"), None, spacing=12)
        first = course[0]
        offer = label(f"Lesson 1: {first.title}", "prompt"), label(first.summary, wrap=True)
        later = label(f"All {len(course)} lessons are in the Learn menu, for any time.", "muted")
        start = button("Start the lesson", "It takes a few minutes (Enter)", self.accept, "primary")
        start.setDefault(True)
        buttons = row(
            None, button("Skip (Esc)", "Go straight to the simulator", self.reject), start
        )
        invitation = label(INVITATION, "prose", wrap=True)
        card = frame(column(*offer, spacing=3, margin=12), "notice")
        self.setLayout(column(top, invitation, card, later, buttons, spacing=14, margin=22))
        self.setMinimumWidth(theme.scaled(460))
        start.setFocus()
