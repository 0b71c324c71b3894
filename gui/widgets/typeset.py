"""Typesets a Python expression as mathematics: fractions, roots and powers."""

import ast
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen

from core.basics.formatting import THIN_SPACE, number
from core.charts.palette import Ink
from gui.theme import theme

GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "eta": "η"}
SIGNS = {
    ast.Add: "+",
    ast.Sub: "−",
    ast.Mult: "·",
    ast.Mod: "mod",
    ast.Lt: "<",
    ast.LtE: "≤",
    ast.Gt: ">",
    ast.GtE: "≥",
    ast.Eq: "=",
    ast.NotEq: "≠",
}
# A formula writes "the largest q with this condition" as a call of this name.
LARGEST = "Largest"


class Binding(IntEnum):
    """How tightly an expression holds together. Inside a tighter one, it needs brackets."""

    LOOSE = 0
    SUM = 1
    PRODUCT = 2
    ATOM = 3


@dataclass(frozen=True)
class Box:
    """A piece of a formula, and the room that it takes.

    Heights count from the line through the middle of a minus sign. `draw` starts on that line,
    at the painter's origin.
    """

    width: float
    above: float
    below: float
    draw: Callable[[QPainter], object]

    def draw_at(self, painter: QPainter, x: float, y: float) -> None:
        painter.translate(x, y)
        self.draw(painter)
        painter.translate(-x, -y)


def beside(*boxes: Box) -> Box:
    def draw(painter: QPainter) -> None:
        x = 0.0
        for box in boxes:
            box.draw_at(painter, x, 0)
            x += box.width

    width = sum(box.width for box in boxes)
    above = max(box.above for box in boxes)
    below = max(box.below for box in boxes)
    return Box(width, above, below, draw)


def blank(width: float) -> Box:
    return Box(width, 0, 0, lambda painter: None)


class Typesetter:
    def __init__(self, font: QFont, inks: Mapping[str, Ink], values: Mapping[str, float]) -> None:
        """Names that have `values` are set as those numbers."""
        self.font, self.inks, self.values = font, inks, values
        self.metrics = QFontMetricsF(font)

    def text(self, text: str, ink: Ink = "text") -> Box:
        drop, half = self.metrics.strikeOutPos(), self.metrics.height() / 2

        def draw(painter: QPainter) -> None:
            painter.setFont(self.font)
            painter.setPen(theme.colour(ink))
            painter.drawText(QPointF(0, drop), text)

        return Box(self.metrics.horizontalAdvance(text), half, half, draw)

    def set(self, node: ast.expr, within: Binding = Binding.LOOSE) -> Box:
        """The expression, in brackets if it binds less tightly than what it stands `within`."""
        box, binding = self._set(node)
        return self._bracketed(box) if binding < within else box

    def _set(self, node: ast.expr) -> tuple[Box, Binding]:
        match node:
            case ast.Name(id=name):
                return self._name(name)
            case ast.BinOp(left, ast.Div(), right):
                return self._fraction(self.set(left), self.set(right)), Binding.PRODUCT
            case ast.BinOp(left, ast.Pow(), right):
                return self._power(self.set(left, Binding.ATOM), right), Binding.ATOM
            case ast.BinOp(left, sign, right) if type(sign) in SIGNS:
                return self._arithmetic(left, sign, right)
            case ast.Compare(left, [sign], [right]) if type(sign) in SIGNS:
                return beside(self.set(left), self._sign(sign), self.set(right)), Binding.LOOSE
            case ast.UnaryOp(ast.USub(), operand):
                return beside(self.text("−"), self.set(operand, Binding.PRODUCT)), Binding.SUM
            case ast.IfExp(test, body, otherwise):
                when = beside(self.set(body), self.text(" if ", "muted"), self.set(test))
                fallback = beside(self.text(" else ", "muted"), self.set(otherwise))
                return beside(when, fallback), Binding.LOOSE
            case ast.Call(ast.Name(id=function), arguments):
                return self._call(function, arguments)
            case ast.Constant(value=str(words)):
                return self.text(words, "muted"), Binding.ATOM
            case ast.Constant():
                return self.text(ast.unparse(node).removesuffix(".0")), Binding.ATOM
        return self.text(ast.unparse(node)), Binding.LOOSE

    def _name(self, name: str) -> tuple[Box, Binding]:
        ink = self.inks.get(name, "text")
        if name not in self.values:
            return self.text(GREEK.get(name, name.replace("_", " ")), ink), Binding.ATOM
        value = self.values[name]
        # Elsewhere NaN is a dash, and thousands have commas. Here those would read as a minus
        # and as further arguments.
        text = "NaN" if math.isnan(value) else number(value, separator=THIN_SPACE)
        return self.text(text, ink), Binding.LOOSE if value < 0 else Binding.ATOM

    def _sign(self, sign: ast.operator | ast.cmpop) -> Box:
        return self.text(f" {SIGNS[type(sign)]} ")

    def _arithmetic(
        self, left: ast.expr, sign: ast.operator, right: ast.expr
    ) -> tuple[Box, Binding]:
        binding = Binding.SUM if isinstance(sign, ast.Add | ast.Sub) else Binding.PRODUCT
        # a - (b + c) keeps its brackets, though a + (b + c) needs none.
        right_binding = Binding(binding + 1) if isinstance(sign, ast.Sub | ast.Mod) else binding
        parts = self.set(left, binding), self._sign(sign), self.set(right, right_binding)
        return beside(*parts), binding

    def _call(self, function: str, arguments: list[ast.expr]) -> tuple[Box, Binding]:
        match arguments:
            case [argument] if function == "sqrt":
                return self._root(self.set(argument)), Binding.ATOM
            case [argument] if function in ("ln", "log"):
                return beside(self.text("ln "), self.set(argument, Binding.ATOM)), Binding.PRODUCT
            case [name, condition] if function == LARGEST:
                subject = beside(self.text("the largest "), self.set(name))
                return beside(subject, self.text(" with "), self.set(condition)), Binding.LOOSE
        inside = self.text("")
        for index, argument in enumerate(arguments):
            if index > 0:
                inside = beside(inside, self.text(", "))
            inside = beside(inside, self.set(argument))
        return beside(self.text(function.replace("_", " ")), self._bracketed(inside)), Binding.ATOM

    def _bracketed(self, inner: Box) -> Box:
        height, middle = inner.above + inner.below, (inner.below - inner.above) / 2

        def tall(bracket: Box) -> Box:
            def draw(painter: QPainter) -> None:
                painter.save()
                painter.translate(0, middle)
                painter.scale(1, height / self.metrics.height())
                bracket.draw(painter)
                painter.restore()

            return Box(bracket.width, inner.above, inner.below, draw)

        return beside(tall(self.text("(")), inner, tall(self.text(")")))

    def _fraction(self, top: Box, bottom: Box) -> Box:
        width = max(top.width, bottom.width) + 8

        def draw(painter: QPainter) -> None:
            top.draw_at(painter, (width - top.width) / 2, -top.below - 1)
            bottom.draw_at(painter, (width - bottom.width) / 2, bottom.above + 1)
            painter.setPen(QPen(theme.colour("text"), theme.zoom))
            painter.drawLine(QPointF(2, 0), QPointF(width - 2, 0))

        return Box(width, top.above + top.below + 1, bottom.above + bottom.below + 1, draw)

    def _root(self, inner: Box) -> Box:
        top, bottom = -inner.above - 2, inner.below - 1
        sign = 10 * theme.zoom
        width = sign + inner.width + 3

        def draw(painter: QPainter) -> None:
            inner.draw_at(painter, sign + 1, 0)
            painter.setPen(QPen(theme.colour("text"), theme.zoom))
            tick = [(0, bottom * 0.3), (sign * 0.25, bottom * 0.2), (sign * 0.55, bottom)]
            roof = [(sign, top), (width, top)]
            painter.drawPolyline([QPointF(*corner) for corner in (*tick, *roof)])

        return Box(width, 1 - top, inner.below, draw)

    def _power(self, base: Box, exponent: ast.expr) -> Box:
        font = QFont(self.font)
        font.setPointSizeF(self.font.pointSizeF() * 0.75)
        small = Typesetter(font, self.inks, self.values).set(exponent)
        lift = base.above * 0.7

        def draw(painter: QPainter) -> None:
            small.draw_at(painter, 0, -lift)

        return beside(base, Box(small.width, small.above + lift, 0, draw))
