"""The line and the form of an arm."""

from functools import partial

from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from core.basics.formatting import number
from core.basics.problems import Place, Problem
from core.experiment import editing
from core.experiment.arm_entries import arm_kind, drifting_parameter
from core.experiment.schema import CHANGE, COUNT, DRAW_KINDS, DRIFT_KINDS, HISTORY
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
        keys = [
            key for key, parameter in self.parameters().items() if isinstance(parameter, Number)
        ]
        key = (self.kind and drifting_parameter(self.kind)) or next(iter(keys), None)
        return None if key is None or isinstance(self.entry.get(key), dict) else key

    def refresh(self, name: str, problems: list[Problem]) -> None:
        super().refresh(name, problems)
        self.kind_button.setText(self.kind.title if self.kind else "Kind?")
        # A long name takes the room of the kind, which is in the form too.
        long = self.fontMetrics().horizontalAdvance(self.name.edit.text() or name) > NAME_WIDTH - 12
        self.kind_button.setVisible(not (long and self.main))
        self.name.setFixedWidth(NAME_WIDTH + (long * (KIND_WIDTH + 2) if self.main else 60))

    def show_arm(self, index: int, arm: Arm | None) -> None:
        self.picture.show_arm(index, arm)
        summary = arm and not self.main and f"≈ {number(arm.typical[0].expectation(), 3)}"
        show_text(self.average, summary or "")

    def fill(self, form: Form) -> list[QWidget]:
        title = self.kind.title if self.kind else "Choose…"
        form.add_row("kind", with_menu(button(title, "The kind of arm"), self._offer_kinds))
        if self.kind:
            form.add_wide(label(self.kind.summary, "muted", wrap=True))
        for key, parameter in self.parameters().items():
            if isinstance(draw := self.entry.get(key), dict):
                kind = DRAW_KINDS.get(str(draw.get("draw")))
                title = f"{key}: a {draw.get('draw')} draw in each run"
                self._add_part(
                    form, title, (key,), parameters_of(kind) if kind else {}, parameter.default
                )
            else:
                form.add_fields(self.place, {key: parameter})
        form.add_fields(self.place, {"count": COUNT})
        form.add_wide(label("History: results known before round 1", "heading"))
        form.add_fields((*self.place, "history"), HISTORY.fields)
        if drift := self.entry.get("drift"):
            kind_name = str(drift.get("kind"))
            self._add_part(form, f"Drift: {kind_name}", ("drift",), DRIFT_KINDS.get(kind_name, {}))
        for index in range(min(len(self.entry.get("changes", [])), MOST_CHANGES_SHOWN)):
            self._add_part(form, "Change", ("changes", index), CHANGE.fields | self.parameters())
        return [
            with_menu(
                button("Vary…", "Let this arm change, drift or differ by run"), self._offer_parts
            )
        ]

    def _add_part(
        self,
        form: Form,
        title: str,
        keys: Place,
        parameters: dict[str, Parameter],
        without: object = None,
    ) -> None:
        place = (*self.place, *keys)
        remove = tool("close", f"Remove {title}", lambda: self.model.assign(place, without))
        form.add_wide(frame(row(label(title, "heading"), None, remove)))
        form.add_fields(place, parameters)

    def _offer_kinds(self, menu: QMenu) -> None:
        for name, kind in ARM_KINDS.items():
            entry = self.entry if kind is self.kind else editing.arm_of_kind(name, self.entry)
            offer(menu, kind.title, partial(self.model.assign, self.place, entry), kind.summary)

    def _offer_parts(self, menu: QMenu) -> None:
        def put(key: str, value: object) -> partial[None]:
            return partial(self.model.assign, (*self.place, key), value)

        if not self.kind:
            return
        rounds = (
            self.model.resolution.experiment.world.rounds
            if self.model.resolution.experiment
            else 1000
        )
        offer(
            menu,
            "Change at a round",
            put("changes", editing.with_another_change(self.entry, self.kind, rounds)),
        )
        if drifting_parameter(self.kind):
            for name, parameters in DRIFT_KINDS.items():
                drift = {"kind": name} | {key: p.default for key, p in parameters.items()}
                offer(menu, f"Drift: {name}", put("drift", drift))
        for key, parameter in self.parameters().items():
            if isinstance(parameter, Number):
                for name, draw in editing.draws_for(parameter).items():
                    offer(menu, f"Draw {key} in each run: {name}", put(key, draw))
        if COUNT.clean(self.entry.get("count")) not in (None, 1):
            split = editing.split_arms(self.model.document, self.index)
            offer(menu, "Split into separate arms", partial(self.model.edit, "Split arms", split))
