"""The field for a parameter of an arm that is a formula. It is checked and drawn at every key."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from core.basics.problems import InputError, Place
from core.charts.formula import formula_picture, inputs_of
from core.experiment.arm_values import preview_value
from core.experiment.feature_editing import fits_a_formula
from core.experiment.formula_renaming import quoted
from core.maths.parameters import Quantity
from core.output.setup import CLOCK_MEANINGS, held_text, refusal_text
from core.world.formula import FUNCTIONS, ArmFormula
from gui.model import Model
from gui.setup.fields import Field
from gui.setup.formula_plot import FormulaPlot
from gui.setup.known import features_of, rounds_of
from gui.widgets.controls import (
    Select,
    column,
    described,
    frame,
    label,
    offer,
    quiet_button,
    restyle,
    row,
    show_text,
    with_menu,
)
from gui.widgets.growing_edit import GrowingEdit
from gui.widgets.typed import parse

MOST_OFFERED = 30


class ArmFormulaField(Field):
    """`extras` are the picture and the buttons, which the row shows when there is call for them."""

    typed = Signal()

    def __init__(self, model: Model, place: Place, parameter: Quantity[Any], name: str) -> None:
        super().__init__(model, place)
        self.parameter, self.key = parameter, str(place[-1])
        self.formula: ArmFormula | None = None
        self._drawn_for: object = None
        tip = f"{parameter.help}: a formula, or {parameter.allowed}"
        self.edit = described(GrowingEdit(), name, tip)
        self.edit.entered.connect(lambda text: model.assign(place, parse(text, parameter)))
        self.edit.textChanged.connect(self._check)
        self.edit.textChanged.connect(self.typed)
        self.problem = label(role="problem", wrap=True)
        self.plot = FormulaPlot(f"Picture of {name}", (parameter.low, parameter.high))
        self.held = label(role="muted", wrap=True)
        self.over = Select(f"Draw {name} over", chosen=self._check)
        for part in (self.held, self.over):  # They are empty until there is a sound formula.
            part.hide()
        insert = quiet_button("Insert…", f"Insert into {name}", "The names and functions on offer")
        to_number = quiet_button(
            "To number", f"Make {name} a number", "Replace it with its usual value"
        )
        to_number.clicked.connect(self._make_a_number)
        tools = row(with_menu(insert, self._offer_words), to_number, None, self.over, spacing=0)
        tools.setStretchFactor(self.over, 100)
        self.extras = frame(column(self.plot, self.held, tools, spacing=2))
        equation = row(label(f"{self.key} =", "muted"), self.edit, spacing=4, grow=self.edit)
        self.setLayout(column(equation, self.problem, self.extras, spacing=3))

    def refresh(self) -> None:
        self.edit.show_text(str(self.model.value(self.place)))
        self._check()

    def _check(self) -> None:
        """Once the formula is entered, its row reports any mistake in the usual way."""
        text, features = self.edit.toPlainText(), features_of(self.model)
        try:
            value = preview_value(text, self.parameter, features)
        except InputError as error:
            self._complain(f"{self.key}: {error}" if self.edit.modified else "", invalid=True)
            self._drawn_for = None  # The last picture stays, so that nothing jumps while typing.
            self.plot.setVisible(self.edit.modified and self.plot.picture is not None)
            return
        self.formula = value if isinstance(value, ArmFormula) else None
        inputs = inputs_of(self.formula, features) if self.formula else []
        self.over.set_options([f"over {name}" for name in inputs])
        self.over.setVisible(len(inputs) > 1)
        self.plot.setVisible(bool(inputs))
        if self.formula:
            self._draw(self.formula, inputs[self.over.currentIndex()])
        else:
            self._drawn_for = None
            self._complain("", invalid=False)
            self.held.hide()

    def _draw(self, formula: ArmFormula, over: str) -> None:
        wanted = (formula, features_of(self.model), rounds_of(self.model), over)
        if wanted == self._drawn_for:
            return
        self._drawn_for = wanted
        picture = formula_picture(*wanted)
        self.plot.show_picture(picture)
        show_text(self.held, held_text(picture))
        self._complain(refusal_text(picture, self.key, self.parameter), invalid=False)

    def _complain(self, text: str, invalid: bool) -> None:
        show_text(self.problem, text)
        restyle(self.edit, "invalid", invalid)

    def _make_a_number(self) -> None:
        value = self.parameter.default
        if self.formula:
            usual = self.formula.typical
            value = round(usual) if self.formula.whole else float(f"{usual:.3g}")
        self.edit.document().setModified(False)
        self.model.assign(self.place, value)

    def _offer_words(self, menu: QMenu) -> None:
        features = [each for each in features_of(self.model).all if fits_a_formula(each.name)]
        for feature in features[:MOST_OFFERED]:
            if not feature.values:
                offer(menu, feature.name, partial(self._insert, feature.name))
                continue
            values = menu.addMenu(feature.name)
            for value in feature.values[:MOST_OFFERED]:
                words = f"(1 if {feature.name} == {quoted(value)} else 0)"
                offer(values, value, partial(self._insert, words))
        menu.addSeparator()
        for name, meaning in CLOCK_MEANINGS.items():
            offer(menu, f"{name}\t{meaning}", partial(self._insert, name))
        menu.addSeparator()
        functions = menu.addMenu("Functions")
        for name, function in FUNCTIONS.items():
            call = f"{name}({', '.join('xy'[: function.arguments])})"
            offer(functions, call, partial(self._insert_call, name))
        offer(functions, "pi", partial(self._insert, "pi"))
        offer(menu, "a if x < y else b", partial(self._insert, "(1 if round < T / 2 else 0)"))

    def _insert(self, words: str) -> None:
        self.edit.setFocus()
        self.edit.insertPlainText(words)

    def _insert_call(self, name: str) -> None:
        """Around what is selected. The caret waits inside the brackets."""
        self._insert(f"{name}({self.edit.textCursor().selectedText()})")
        self.edit.moveCursor(self.edit.textCursor().MoveOperation.Left)
