"""The field for a typed formula, which is checked at every key."""

from core.basics.problems import InputError, Place
from core.policies.own.formula import Formula, formula_policy
from gui.model import Model
from gui.setup.fields import Field
from gui.widgets.controls import column, label, show_text
from gui.widgets.formula import FormulaView
from gui.widgets.typed import TypedEdit


class FormulaField(Field):
    def __init__(self, model: Model, place: Place) -> None:
        super().__init__(model, place)
        self.edit = TypedEdit("index", Formula.index)
        self.edit.entered.connect(lambda text: model.assign(place, text))
        self.edit.textChanged.connect(self._check)
        self.problem, self.preview = label(role="problem", wrap=True), FormulaView()
        self.setLayout(column(self.edit, self.problem, self.preview))

    def refresh(self) -> None:
        self.edit.show_value(self.model.value(self.place) or Formula.index.default)
        self._check()

    def _check(self) -> None:
        """Once the formula is entered, its row reports any problem in the usual way."""
        problem = ""
        try:
            kind = formula_policy(self.edit.text().strip())
            self.preview.show_formula(kind, kind.formula)
        except InputError as error:
            problem = f"The formula {error}"
        self.edit.mark(bool(problem))
        self.preview.setVisible(not problem)
        show_text(self.problem, problem if self.edit.isModified() else "")
