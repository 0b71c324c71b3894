"""The line and the form of a policy."""

from PySide6.QtWidgets import QWidget

from core.basics.formatting import number
from core.basics.problems import Problem
from core.experiment.policy_entries import policy_kind
from core.experiment.schema import ENABLED
from core.maths.parameters import Automatic, Parameter, Quantity, Text, parameters_of
from core.policies import Policy
from core.policies.own.formula import Formula
from gui.model import Model
from gui.setup.fields import FlagField, Form, TypedField
from gui.setup.formula_field import FormulaField
from gui.setup.policy_picker import show_help
from gui.setup.rows import EntryRow
from gui.theme import theme
from gui.widgets.controls import label, show_text, tool


class PolicyRow(EntryRow):
    section, noun = "policies", "policy"

    def __init__(self, model: Model, index: int) -> None:
        super().__init__(model, index)
        self.enabled = FlagField(
            model, (*self.place, "enabled"), ENABLED, f"Run policy {index + 1}"
        )
        self.enabled.setFixedWidth(22)
        self.enabled.setContentsMargins(5, 0, 0, 0)
        self.lead_with(self.enabled)
        self.name.setMinimumWidth(129)
        self.caveat = label(role="muted", wrap=True)
        self.caveat.setContentsMargins(28, 0, 0, 0)
        self._layout.insertWidget(1, self.caveat)
        theme.changed.connect(self._colour)
        self._colour()

    def _colour(self) -> None:
        colour = theme.palette.colour(("policy", self.index))
        self.enabled.box.setStyleSheet(
            f"QCheckBox::indicator:checked {{ background: {colour}; border-color: {colour}; }}"
            f"QCheckBox::indicator:focus {{ border-color: {theme.palette.text}; }}"
        )

    @property
    def kind(self) -> type[Policy] | None:
        return policy_kind(self.entry)

    def parameters(self) -> dict[str, Parameter]:
        return parameters_of(self.kind) if self.kind else {}

    def main_key(self) -> str | None:
        key, parameter = next(iter(self.parameters().items()), (None, None))
        return key if isinstance(parameter, Quantity) else None

    def refresh(self, name: str, problems: list[Problem]) -> None:
        super().refresh(name, problems)
        self.name.setMaximumWidth(129 if self.main else 10_000)
        self._show_fit()

    def _show_fit(self) -> None:
        """Show any caveat about this world, and what each automatic default has come to."""
        experiment = self.model.resolution.experiment
        policy = (
            next((p for p in experiment.policies if p.entry == self.index), None)
            if experiment
            else None
        )
        caveat = experiment and policy and policy.kind.caveat(experiment.world, policy.values)
        show_text(self.caveat, caveat or "")
        for field in self.fields:
            if isinstance(field, TypedField) and isinstance(
                field.edit.parameter.default, Automatic
            ):
                field.edit.setPlaceholderText(
                    number(policy.values[str(field.place[-1])]) if policy else "auto"
                )

    def fill(self, form: Form) -> list[QWidget]:
        if not (kind := self.kind):
            form.add_fields(self.place, {"kind": Text("", "The kind of policy")})
            return []
        form.add_wide(label(kind.summary, "muted", wrap=True))
        parameters = dict(self.parameters())
        if issubclass(kind, Formula):
            form.add_wide(FormulaField(self.model, (*self.place, "index")))
            del parameters["index"]
        form.add_fields(self.place, parameters)
        return [tool("help", f"How {kind.title} works", lambda: show_help(self.window(), kind))]
