"""The bar that plays, steps and scrubs."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QEvent
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame

from core.basics import limits
from core.basics.formatting import number
from core.experiment.schema import RUN
from core.maths.parameters import Whole
from gui.live.player import Player
from gui.theme import icon
from gui.widgets.controls import Slider, action_button, check_box, column, label, row, styled
from gui.widgets.typed import TypedEdit

SPEEDS = (None, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000, 100_000, math.inf)
ROUND = Whole(0, "The round to show", low=0, high=limits.ROUNDS)


class Transport(QFrame):
    def __init__(self, player: Player, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        styled(self, "card")
        self.player, self._play = player, actions["play"]
        self.buttons = {
            key: action_button(actions[key]) for key in ("reset", "back", "step", "end")
        }
        self.buttons["play"] = styled(action_button(actions["play"], with_text=True), "primary")

        self.scrubber = Slider("Scrub through the rounds", 1)
        self.scrubber.valueChanged.connect(player.seek)
        self.round = TypedEdit("Round", ROUND, 76)
        self.round.entered.connect(self._go_to_round)
        self.total = label(role="muted")
        self.speed = Slider("Speed", len(SPEEDS) - 1)
        self.speed_text = label(role="muted")
        self.speed.valueChanged.connect(self._set_speed)
        self.run = TypedEdit("Run", RUN, 64)
        self.run.entered.connect(self._go_to_run)
        self.truth = check_box(
            "Show true means",
            "Show what the policies cannot know, and the regret",
            self._toggle_truth,
            True,
        )

        order = ("reset", "back", "play", "step", "end")
        keys = row(*(self.buttons[key] for key in order), spacing=1)
        self.why = check_box("Why", "Show the scoreboard and the panels that explain a round")
        place = self.scrubber, self.round, self.total
        position = row(keys, *place, self.why, spacing=8, grow=self.scrubber)
        speed = label("Speed", "muted"), self.speed, self.speed_text
        run = label("Run", "muted"), self.run
        options = row(*speed, None, self.truth, None, *run, spacing=8)
        options.setContentsMargins(4, 0, 0, 0)
        self.setLayout(layout := column(position, options, spacing=3))
        layout.setContentsMargins(8, 6, 10, 6)
        self._shown_active: bool | None = None
        self._offers_truth = True
        self._fit_to_font()
        player.moved.connect(self.refresh)

    def hold_to_the_run(self) -> None:
        """For a lesson, whose text speaks of one run, with the truth either shown or hidden."""
        self.run.setReadOnly(True)
        self._offers_truth = False
        self.truth.hide()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_to_font()

    def _fit_to_font(self) -> None:
        """Parts whose text changes keep one width, so that nothing shifts."""
        metrics = self.fontMetrics()
        self.buttons["play"].setFixedWidth(round(6.5 * metrics.height()))
        self.speed.setFixedWidth(6 * metrics.height())
        self.speed_text.setFixedWidth(metrics.horizontalAdvance("100,000 rounds/s") + 4)

    def refresh(self) -> None:
        player, session = self.player, self.player.session
        if self._shown_active != (active := player.active):
            self._shown_active = active
            self._play.setIconText("Pause" if active else "Play")
            self._play.setIcon(icon("pause" if active else "play"))
        for control in (self.scrubber, self.round, self.run):
            control.setEnabled(player.ready)
        self.run.show_value(player.run)
        self.truth.setChecked(player.show_truth)
        self.truth.setVisible(player.has_truth and self._offers_truth)
        self.truth.setEnabled(not player.model.truth_hidden)
        if player.speed in SPEEDS:
            self.speed.show_value(SPEEDS.index(player.speed))
        self.speed_text.setText(_speed_text(player.speed))
        if session:
            self.scrubber.blockSignals(True)
            self.scrubber.setMaximum(session.world.rounds)
            self.scrubber.blockSignals(False)
            self.scrubber.show_value(session.cursor)
            self.round.show_value(session.cursor)
            self.total.setText(f"of {session.world.rounds}")  # Spelled as in the box beside it.

    def _go_to_round(self, value: object) -> None:
        if (round := ROUND.clean(value)) is not None:
            self.player.seek(round)
        self.refresh()

    def _go_to_run(self, value: object) -> None:
        if run := RUN.clean(value):
            self.player.set_run(run)
        self.refresh()

    def _set_speed(self, index: int) -> None:
        self.player.set_speed(SPEEDS[index])
        self.refresh()

    def _toggle_truth(self) -> None:
        self.player.set_truth_shown(self.truth.isChecked())


def _speed_text(speed: float | None) -> str:
    if speed is None:
        return "gathers pace"
    if math.isinf(speed):
        return "full speed"
    return "1 round/s" if speed == 1 else f"{number(speed)} rounds/s"
