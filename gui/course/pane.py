"""The words of a step, what it asks of the learner, and the way on."""

from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from core.course.lessons import Answer, Prediction, Step
from gui.course.prose import Prose
from gui.theme import theme
from gui.widgets.controls import (
    Elided,
    button,
    column,
    discard,
    frame,
    label,
    restyle,
    row,
    scrolling,
    show_text,
    styled,
    tool,
)


class StepBar(QWidget):
    """A segment for each step, lit as far as the present one."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(4)
        self._index, self._count = 0, 1

    def show_step(self, index: int, count: int) -> None:
        self._index, self._count = index, count
        self.setAccessibleName(f"Step {index + 1} of {count}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        gap = 4
        pitch = (self.width() + gap) / self._count
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index in range(self._count):
                painter.setBrush(theme.colour("accent" if index <= self._index else "line"))
                painter.drawRoundedRect(QRectF(index * pitch, 0, pitch - gap, self.height()), 2, 2)


class AnswerButton(QPushButton):
    """Its words are in a label, since a button's own do not wrap."""

    def __init__(self, number: int, answer: Answer) -> None:
        super().__init__()
        styled(self, "answer").setAccessibleName(answer.text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.mark = label(str(number), "heading")
        self.mark.setMinimumWidth(self.fontMetrics().height())
        words = label(answer.text, "prose", wrap=True)
        self._row = row(self.mark, words, grow=words)
        self._row.setContentsMargins(10, 6, 8, 6)
        self.setLayout(self._row)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setSizePolicy(policy)

    def judge(self, *, right: bool, chosen: bool) -> None:
        self.setVisible(right or chosen)  # The rest make room for the explanation.
        self.mark.setText("✓" if right else "✗")
        restyle(self, "verdict", "right" if right else "wrong")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.unsetCursor()


class LessonPane(QFrame):
    answered = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        styled(self, "side")
        self.heading, self.bar = Elided("heading"), StepBar()
        self.leave_button = tool("close", "Leave the lesson")
        self.leave_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.title = label(role="display", wrap=True)
        self.text, self.after = Prose(), Prose()
        self.instruction = label(role="prompt", wrap=True)
        self.do_button = button("Do it for me", "Have the task done, and go on")
        self.do_button.setProperty("role", "link")
        self._task_heading = label("Your turn", "heading")
        task_top = row(self._task_heading, None, self.do_button)
        self.task = frame(column(task_top, self.instruction, spacing=2, margin=10), "notice")
        self.question = label(role="prompt", wrap=True)
        self.answers: list[AnswerButton] = []
        self._answer_list = column(spacing=5)
        self.waiting = label(role="muted", wrap=True)
        self.back_button = button("Back", "Go to the step before (Backspace)")
        self.next_button = button("Next", "Go on (Enter)", role="primary")
        self._lay_out()
        self._fit_width()
        theme.changed.connect(self._fit_width)

    def _lay_out(self) -> None:
        top = column(row(self.heading, self.leave_button, grow=self.heading), self.bar, spacing=4)
        top.setContentsMargins(16, 8, 12, 0)
        asked = self.task, self.question, self._answer_list, self.after
        body = column(self.title, self.text, *asked, None, spacing=12)
        body.setContentsMargins(16, 12, 0, 4)
        self.scroller = scrolling(body)
        self.scroller.verticalScrollBar().rangeChanged.connect(self._keep_outcome_in_sight)
        bottom = column(self.waiting, row(self.back_button, None, self.next_button))
        bottom.setContentsMargins(16, 6, 12, 10)
        layout = column(top, self.scroller, bottom, spacing=0, grow=self.scroller)
        layout.setContentsMargins(0, 0, 1, 0)
        self.setLayout(layout)

    def _fit_width(self) -> None:
        self.setMinimumWidth(min(theme.scaled(320), 480))
        self.setMaximumWidth(theme.scaled(420))

    def show_step(self, step: Step) -> None:
        self.title.setText(step.title)
        self.text.show_text(step.text)
        self.after.show_text("")
        self.task.setVisible(step.task is not None)
        self.instruction.setText(step.task.instruction if step.task else "")
        self._task_heading.setText("Your turn")
        self.do_button.show()
        show_text(self.question, step.prediction.question if step.prediction else "")
        for old in self.answers:
            discard(old)
        self.answers = []
        for index, answer in enumerate(step.prediction.answers if step.prediction else ()):
            made = AnswerButton(index + 1, answer)
            made.clicked.connect(partial(self._answer, index))
            self._answer_list.addWidget(made)
            self.answers.append(made)
        self.scroller.verticalScrollBar().setValue(0)

    def _answer(self, index: int) -> None:
        self.answered.emit(index)

    def show_done(self, after: str) -> None:
        self._task_heading.setText("✓ Done")
        self.do_button.hide()
        self.after.show_text(after)

    def show_answer(self, prediction: Prediction, chosen: int, after: str) -> None:
        for index, answer in enumerate(prediction.answers):
            self.answers[index].judge(right=answer.right, chosen=index == chosen)
        answer = prediction.answers[chosen]
        verdict = "**Right.**" if answer.right else "**Not quite.**"
        self.after.show_text(" ".join(filter(None, [verdict, answer.reply, after])))

    def _keep_outcome_in_sight(self, least: int, most: int) -> None:
        if self.after.source:
            self.scroller.verticalScrollBar().setValue(most)
