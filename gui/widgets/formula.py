"""A policy's formula, with one round's numbers in it."""

import ast
from collections.abc import Mapping, Sequence

from PySide6.QtGui import QFont, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from core.charts.palette import Ink
from core.policies import Policy
from gui.theme import theme
from gui.widgets.typeset import LARGEST, Box, Typesetter, beside, blank

LINE_GAP = 5


def term_inks(kind: type[Policy]) -> dict[str, Ink]:
    """Terms have the same colours in the formula, the bars and the beliefs plot."""
    parts = [term.name for term in kind.terms[1:] if term.stacked]
    inks: dict[str, Ink] = {name: ("term", index) for index, name in enumerate(parts)}
    return inks | {kind.terms[0].name: "accent"}


class FormulaView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Formula")
        self._equations: list[list[Box]] = []
        self._lines: list[Box] = []
        self._shown: tuple[type[Policy], Sequence[str], Mapping[str, float]] | None = None
        theme.changed.connect(self._typeset)

    def show_formula(
        self, kind: type[Policy], formula: Sequence[str], values: Mapping[str, float] | None = None
    ) -> None:
        self._shown = (kind, formula, values or {})
        self._typeset()

    def _typeset(self) -> None:
        if not self._shown:
            return
        kind, formula, values = self._shown
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * 1.08)
        symbols = Typesetter(font, term_inks(kind), {})
        numbers = Typesetter(font, term_inks(kind), values)
        self._equations = [_steps(line, symbols, numbers) for line in formula]
        self.setAccessibleDescription("; ".join(formula))
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """Break a long equation before an equals sign, and line that up under the first."""
        self._lines = []
        for name, *steps in self._equations:
            line = beside(name, *steps[:1])
            for step in steps[1:]:
                if line.width + step.width > self.width():
                    self._lines.append(line)
                    line = blank(min(name.width, theme.scaled(60)))
                line = beside(line, step)
            self._lines.append(line)
        heights = (self._scale(line) * (line.above + line.below) + LINE_GAP for line in self._lines)
        self.setFixedHeight(round(sum(heights)) + 2)
        self.update()

    def _scale(self, line: Box) -> float:
        """A line that is still too wide is drawn smaller."""
        return min(1.0, self.width() / line.width)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            top = 2.0
            for line in self._lines:
                scale = self._scale(line)
                painter.resetTransform()
                painter.translate(0, round(top + scale * line.above) + 0.5)
                painter.scale(scale, scale)
                line.draw(painter)
                top += scale * (line.above + line.below) + LINE_GAP


def _steps(line: str, symbols: Typesetter, numbers: Typesetter) -> list[Box]:
    """A name, its definition, the definition in numbers, and the result."""
    [statement] = ast.parse(line).body
    if not isinstance(statement, ast.Assign):
        assert isinstance(statement, ast.Expr)
        return [symbols.set(statement.value)]
    [name], definition = statement.targets, statement.value
    if isinstance(definition, ast.Compare):
        steps = [symbols.set(name), beside(symbols.text(" if "), symbols.set(definition))]
        if (holds := numbers.values.get(ast.unparse(name))) is not None:
            answer = symbols.text("? Yes" if holds else "? No")
            steps.append(beside(symbols.text("   Is ", "muted"), numbers.set(definition), answer))
        return steps
    drawn = _is_draw(definition)
    sign = symbols.text(" ~ " if drawn else " = ")
    steps = [symbols.set(name), beside(sign, symbols.set(definition))]
    names = {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)}
    if names & numbers.values.keys() and not isinstance(definition, ast.Name):
        steps.append(beside(symbols.text(" = ", "muted"), numbers.set(definition)))
    if ast.unparse(name) in numbers.values:
        # A draw or a search leads to its result, and is not equal to it.
        leads = drawn or _function(definition) == LARGEST
        steps.append(beside(symbols.text(" → " if leads else " = ", "muted"), numbers.set(name)))
    return steps


def _function(definition: ast.expr) -> str | None:
    """The function that the definition calls, if it is just a call."""
    return ast.unparse(definition.func) if isinstance(definition, ast.Call) else None


def _is_draw(definition: ast.expr) -> bool:
    """Formulas give distributions a capital letter, as in Beta(a, b)."""
    function = _function(definition)
    return function is not None and function != LARGEST and function[0].isupper()
