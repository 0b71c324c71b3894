"""The foot of the set-up: the rounds, and the settings that wait behind More."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout

from core.experiment.schema import FEEDBACK, SETTINGS
from gui.model import Model
from gui.setup.fields import TypedField
from gui.widgets.controls import label, quiet_button

WIDTHS = {"rounds": 7, "runs": 6, "seed": 4, "batch": 4, "delay": 4}  # In proportion.


@dataclass(frozen=True)
class Uses:
    """What a view takes from the set-up. Its `further` settings wait behind More."""

    settings: Sequence[str] = ()
    further: Sequence[str] = ()
    arms: bool = True
    policies: bool = True
    remark: str = ""


ONE_RUN = Uses(["rounds"], ["runs", "seed", "batch", "delay"])
MANY_RUNS = Uses(["rounds", "runs"], ["seed", "batch", "delay"])
PLAN = Uses(
    ["seed"],
    policies=False,
    remark="Plan asks whether a bandit would serve your traffic better than an A/B test. "
    "It tries four designs of its own on these arms, and uses none of your policies.",
)
PLAN_OF_TYPED_RATES = Uses(
    ["seed"],
    arms=False,
    policies=False,
    remark="Plan is using the conversion rates that you typed. Clear them to use the arms’ own.",
)
SUITE = Uses(arms=False)


class Settings(QFrame):
    """Once open, it stays so for that experiment, so that no field vanishes as it is edited."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model
        self.fields = {key: _field(model, key) for key in WIDTHS}
        self._captions = {key: label(key.title(), "muted") for key in WIDTHS}
        self.more = quiet_button("More", "More settings", "Show the seed, and late rewards")
        self.more.clicked.connect(self._open)
        self._uses = ONE_RUN
        self._is_open = False
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        for index, (key, field) in enumerate(self.fields.items()):
            grid.addWidget(self._captions[key], 0, index)
            grid.addWidget(field, 1, index)
        grid.addWidget(self.more, 1, len(WIDTHS), Qt.AlignmentFlag.AlignRight)
        self._grid = grid
        model.opened.connect(self._close)

    def show_for(self, uses: Uses) -> None:
        self._uses = uses
        self.refresh()

    def refresh(self) -> None:
        uses = self._uses
        if not all(_is_at_default(self.fields[key]) for key in uses.further):
            self._is_open = True
        shown = [*uses.settings, *uses.further] if self._is_open else uses.settings
        for index, (key, field) in enumerate(self.fields.items()):
            field.refresh()
            field.setVisible(key in shown)
            self._captions[key].setVisible(key in shown)
            self._grid.setColumnStretch(index, WIDTHS[key] if key in shown else 0)
        folded = [key for key in uses.further if key not in shown]
        self._grid.setColumnStretch(len(WIDTHS), sum(WIDTHS[key] for key in folded))
        self.more.setVisible(bool(folded))

    def _open(self) -> None:
        self._is_open = True
        self.refresh()

    def _close(self) -> None:
        self._is_open = False


def _field(model: Model, key: str) -> TypedField:
    if key in FEEDBACK:
        return TypedField(model, ("feedback", key), FEEDBACK[key], key.title())
    return TypedField(model, (key,), SETTINGS[key], key.title())


def _is_at_default(field: TypedField) -> bool:
    return field.model.value(field.place) in (None, field.edit.parameter.default)
