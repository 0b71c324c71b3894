"""The line and the form of an arm."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from core.basics.formatting import number
from core.basics.problems import Place, Problem
from core.experiment import editing
from core.experiment.arm_entries import arm_kind, drifting_parameter
from core.experiment.schema import (
    CHANGE,
    COLLECTED,
    COUNT,
    DRAW_KINDS,
    DRIFT_KINDS,
    HISTORY,
    SETTINGS,
)
from core.maths.parameters import Number, Parameter, parameters_of
from core.world.arm import Arm
from core.world.distributions import ARM_KINDS, Distribution
from gui.model import Model
from gui.setup.arm_picture import ArmPicture
from gui.setup.fields import Form
from gui.setup.rows import EntryRow
from gui.widgets.controls import (
    button,
    described,
    frame,
    label,
    offer,
    row,
    show_text,
    styled,
    tool,
    with_menu,
)

MOST_CHANGES_SHOWN = 20
NAME_WIDTH, KIND_WIDTH = 42, 80
NAME_PADDING = 12
WIDTH_WITHOUT_A_FIELD = NAME_WIDTH + 60


class ArmRow(EntryRow):
    section, noun = "arms", "arm"

    def __init__(self, model: Model, index: int) -> None:
        super().__init__(model, index)
        self.picture = ArmPicture()
        self.kind_button = styled(described(QToolButton(), f"Kind of arm {index + 1}"), "muted")
        with_menu(self.kind_button, self._offer_kinds).setFixedWidth(KIND_WIDTH)
        self.line.insertWidget(0, self.picture)
        self.line.insertWidget(2, self.kind_button)
        self.line.insertStretch(3)
        self.average = label(role="muted")
        self.line.insertWidget(5, self.average)

    @property
    def kind(self) -> type[Distribution] | None:
        return arm_kind(self.entry)

    def parameters(self) -> dict[str, Parameter]:
        return parameters_of(self.kind) if self.kind else {}

    def main_key(self) -> str | None:
        """The one that can drift, or else the first number, unless it is drawn in each run."""
        if not self.kind:
            return None
        key = drifting_parameter(self.kind) or next(iter(self._numbers()), None)
        if key is None or isinstance(self.entry.get(key), dict):
            return None
        return key

    def _numbers(self) -> dict[str, Number]:
        parameters = self.parameters().items()
        return {key: parameter for key, parameter in parameters if isinstance(parameter, Number)}

    def refresh(self, name: str, problems: list[Problem]) -> None:
        super().refresh(name, problems)
        self.kind_button.setText(self.kind.title if self.kind else "Kind?")
        text_width = self.fontMetrics().horizontalAdvance(self.name.edit.text() or name)
        # A long name takes the room of the kind, which is in the form too.
        crowded = self.main is not None and text_width > NAME_WIDTH - NAME_PADDING
        self.kind_button.setVisible(not crowded)
        if crowded:
            self.name.setFixedWidth(NAME_WIDTH + self.line.spacing() + KIND_WIDTH)
        else:
            self.name.setFixedWidth(NAME_WIDTH if self.main else WIDTH_WITHOUT_A_FIELD)

    def show_arm(self, index: int, arm: Arm | None) -> None:
        """Show its picture and, on a line that has no field, its mean."""
        self.picture.show_arm(index, arm)
        if arm and not self.main:
            show_text(self.average, f"≈ {number(arm.typical[0].expectation(), 3)}")
        else:
            show_text(self.average, "")

    def fill(self, form: Form) -> list[QWidget]:
        title = self.kind.title if self.kind else "Choose…"
        form.add_row("kind", with_menu(button(title, "The kind of arm"), self._offer_kinds))
        if self.kind:
            form.add_wide(label(self.kind.summary, "muted", wrap=True))
        for key, parameter in self.parameters().items():
            if isinstance(self.entry.get(key), dict):
                self._add_draw(form, key, parameter)
            else:
                form.add_fields(self.place, {key: parameter})
        form.add_fields(self.place, {"count": COUNT})
        form.add_wide(label("History: results known before round 1", "heading"))
        form.add_fields((*self.place, "history"), HISTORY.fields)
        if "collected" in self.entry:
            self._add_part(form, "Collected so far, for plans", ("collected",), COLLECTED.fields)
        if drift := self.entry.get("drift"):
            kind_name = str(drift.get("kind"))
            self._add_part(form, f"Drift: {kind_name}", ("drift",), DRIFT_KINDS.get(kind_name, {}))
        changes = self.entry.get("changes", [])
        for index in range(min(len(changes), MOST_CHANGES_SHOWN)):
            self._add_part(form, "Change", ("changes", index), CHANGE.fields | self.parameters())
        vary = button("Vary…", "Let this arm change, drift or differ by run")
        return [with_menu(vary, self._offer_parts)]

    def _add_draw(self, form: Form, key: str, parameter: Parameter) -> None:
        kind_name = str(self.entry[key].get("draw"))
        kind = DRAW_KINDS.get(kind_name)
        parameters = parameters_of(kind) if kind else {}
        title = f"{key}: a {kind_name} draw in each run"
        self._add_part(form, title, (key,), parameters, once_removed=parameter.default)

    def _add_part(
        self,
        form: Form,
        title: str,
        keys: Place,
        parameters: Mapping[str, Parameter],
        once_removed: object = None,
    ) -> None:
        """Fields under a heading, whose button puts `once_removed` in the place of them all."""
        place = (*self.place, *keys)
        remove = tool("close", f"Remove {title}", lambda: self.model.assign(place, once_removed))
        form.add_wide(frame(row(label(title, "heading"), None, remove)))
        form.add_fields(place, parameters)

    def _offer_kinds(self, menu: QMenu) -> None:
        for name, kind in ARM_KINDS.items():
            entry = self.entry if kind is self.kind else editing.arm_of_kind(name, self.entry)
            offer(menu, kind.title, partial(self.model.assign, self.place, entry), kind.summary)

    def _offer_parts(self, menu: QMenu) -> None:
        def offer_value(text: str, key: str, value: object) -> None:
            offer(menu, text, partial(self.model.assign, (*self.place, key), value))

        if not self.kind:
            return
        experiment = self.model.resolution.experiment
        rounds = experiment.world.rounds if experiment else SETTINGS["rounds"].default
        changes = editing.with_another_change(self.entry, self.kind, rounds)
        offer_value("Change at a round", "changes", changes)
        if drifting_parameter(self.kind):
            for name in DRIFT_KINDS:
                offer_value(f"Drift: {name}", "drift", editing.drift_of_kind(name))
        for key, parameter in self._numbers().items():
            for name, draw in editing.draws_for(parameter).items():
                offer_value(f"Draw {key} in each run: {name}", key, draw)
        count = COUNT.clean(self.entry.get("count"))
        if count is not None and count > 1:
            split = editing.split_arms(self.model.document, self.index)
            offer(menu, "Split into separate arms", partial(self.model.edit, "Split arms", split))
