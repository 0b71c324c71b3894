"""Homework: hiding an experiment's truth, and revealing it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from core.experiment.schema import hides_truth
from gui.model import Model
from gui.shell import dialogs
from gui.widgets.controls import button, column, label, offer, row, styled


def ask_to_reveal(parent: QWidget, model: Model) -> None:
    if dialogs.ask_to_reveal(parent) == dialogs.Answer.Yes:
        model.reveal()


def offer_homework(parent: QWidget, model: Model, hide: Callable[[], None], menu: QMenu) -> None:
    hidden = model.truth_hidden
    tip = "Once saved, the experiment opens with its arms, notes and regret hidden"
    offer(menu, "Hide the Truth", hide, tip).setEnabled(not hidden)
    offer(menu, "Reveal…", partial(ask_to_reveal, parent, model)).setEnabled(hidden)
    stop = offer(menu, "No Longer Homework", partial(model.assign, ("hide_truth",), None))
    stop.setEnabled(hides_truth(model.document) and not hidden)


class Curtain(QFrame):
    """Stands in the place of what would give the truth away."""

    def __init__(self, model: Model, reason: str, role: str) -> None:
        super().__init__()
        styled(self, role)
        title, self.reason = label("The truth is hidden", "title"), label(reason, wrap=True)
        for words in (title, self.reason):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.reveal = button(
            "Reveal…", "Show the arms, the notes and regret", partial(ask_to_reveal, self, model)
        )
        parts = title, self.reason, row(None, self.reveal, None)
        self.setLayout(column(None, *parts, None, spacing=8, margin=12))
