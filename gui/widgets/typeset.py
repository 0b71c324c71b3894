"""Typesets a Python expression as mathematics: fractions, roots and powers."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen

from core.basics.formatting import number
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
LOOSE, SUM, PRODUCT, ATOM = range(4)


@dataclass(frozen=True)
class Box:
    """`draw` starts at the painter's origin, on the line through the middle of a minus sign."""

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

    return Box(
        sum(b.width for b in boxes), max(b.above for b in boxes), max(b.below for b in boxes), draw
    )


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

    def set(self, node: ast.expr, within: int = LOOSE) -> Box:
        box, binding = self._set(node)
        return self._bracketed(box) if binding < within else box

    def _set(self, node: ast.expr) -> tuple[Box, int]:
        match node:
            case ast.Name(id=name) if name in self.values:
                value = self.values[name]
                return self.text(
                    number(value), self.inks.get(name, "text")
                ), LOOSE if value < 0 else ATOM
            case ast.Name(id=name):
                return self.text(
                    GREEK.get(name, name.replace("_", " ")), self.inks.get(name, "text")
                ), ATOM
            case ast.BinOp(left, ast.Div(), right):
                return self._fraction(self.set(left), self.set(right)), PRODUCT
            case ast.BinOp(left, ast.Pow(), right):
                return self._power(self.set(left, ATOM), right), ATOM
            case ast.BinOp(left, sign, right) if type(sign) in SIGNS:
                binding = SUM if isinstance(sign, ast.Add | ast.Sub) else PRODUCT
                after = self.set(right, binding + isinstance(sign, ast.Sub | ast.Mod))
                return beside(
                    self.set(left, binding), self.text(f" {SIGNS[type(sign)]} "), after
                ), binding
            case ast.Compare(left, [sign], [right]) if type(sign) in SIGNS:
                return beside(
                    self.set(left), self.text(f" {SIGNS[type(sign)]} "), self.set(right)
                ), LOOSE
            case ast.UnaryOp(ast.USub(), operand):
                return beside(self.text("−"), self.set(operand, PRODUCT)), SUM
            case ast.IfExp(test, body, otherwise):
                words = self.text(" if ", "muted"), self.text(" else ", "muted")
                return beside(
                    self.set(body), words[0], self.set(test), words[1], self.set(otherwise)
                ), LOOSE
            case ast.Call(ast.Name(id="sqrt"), [argument]):
                return self._root(self.set(argument)), ATOM
            case ast.Call(ast.Name(id="Largest"), [name, condition]):
                words = self.text("the largest "), self.text(" with ")
                return beside(words[0], self.set(name), words[1], self.set(condition)), LOOSE
            case ast.Call(ast.Name(id="ln" | "log"), [argument]):
                return beside(self.text("ln "), self.set(argument, ATOM)), PRODUCT
            case ast.Call(ast.Name(id=name), arguments):
                parts = [box for each in arguments for box in (self.text(", "), self.set(each))][1:]
                inside = self._bracketed(beside(self.text(""), *parts))
                return beside(self.text(name.replace("_", " ")), inside), ATOM
            case ast.Constant(value=str(words)):
                return self.text(words, "muted"), ATOM
        return self.text(re.sub(r"\.0$", "", ast.unparse(node))), ATOM if isinstance(
            node, ast.Constant
        ) else LOOSE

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
            painter.setPen(QPen(theme.colour("text"), 1))
            painter.drawLine(QPointF(2, 0), QPointF(width - 2, 0))

        return Box(width, top.above + top.below + 1, bottom.above + bottom.below + 1, draw)

    def _root(self, inner: Box) -> Box:
        top, bottom, width = -inner.above - 2, inner.below - 1, inner.width + 13

        def draw(painter: QPainter) -> None:
            inner.draw_at(painter, 11, 0)
            painter.setPen(QPen(theme.colour("text"), 1))
            corners = [
                (0, bottom * 0.3),
                (2.5, bottom * 0.2),
                (5.5, bottom),
                (10, top),
                (width, top),
            ]
            painter.drawPolyline([QPointF(*corner) for corner in corners])

        return Box(width, 1 - top, inner.below, draw)

    def _power(self, base: Box, exponent: ast.expr) -> Box:
        font = QFont(self.font)
        font.setPointSizeF(self.font.pointSizeF() * 0.75)
        small, lift = Typesetter(font, self.inks, self.values).set(exponent), base.above * 0.7
        raised = Box(
            small.width, small.above + lift, 0, lambda painter: small.draw_at(painter, 0, -lift)
        )
        return beside(base, raised)
