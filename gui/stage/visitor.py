"""Paints the visitor: a row of chips under the caption."""

from PySide6.QtCore import QPointF, QRectF

from core.basics.arrays import Floats
from core.basics.formatting import more
from core.charts.scene import Trait, Visitor
from gui.stage.canvas import LEFT, Canvas, colour

# In ems.
PADDING, GAP = 0.5, 0.35
BARCODE_WIDTH = 9.0


def paint_visitor(canvas: Canvas, box: QRectF, visitor: Visitor) -> None:
    """Traits that have no room are counted, and left to the tooltip."""
    em, small = canvas.em, canvas.fonts.small
    rest = box.adjusted(0, 0.1 * em, 0, -0.1 * em)
    canvas.text(rest, visitor.title, colour("muted"), small, LEFT)
    rest.setLeft(rest.left() + small.width(visitor.title) + PADDING * em)
    if visitor.barcode is not None:
        width = min(BARCODE_WIDTH * em, 0.4 * rest.width())
        _paint_barcode(
            canvas, QRectF(rest.left(), rest.top(), width, rest.height()), visitor.barcode
        )
        rest.setLeft(rest.left() + width + GAP * em)
    shown = 0
    for trait in visitor.traits:
        width = _chip_width(canvas, trait)
        count_room = small.width(more(visitor.features)) if shown + 1 < visitor.features else 0
        if width + GAP * em + count_room > rest.width():
            break
        _paint_chip(canvas, QRectF(rest.left(), rest.top(), width, rest.height()), trait)
        rest.setLeft(rest.left() + width + GAP * em)
        shown += 1
    if shown < visitor.features:
        canvas.text(rest, more(visitor.features - shown), colour("muted"), small, LEFT)


def _chip_width(canvas: Canvas, trait: Trait) -> float:
    fonts = canvas.fonts
    value = max(fonts.bold.width(trait.value), fonts.bold.width(trait.longest_value))
    return fonts.small.width(f"{trait.name} ") + value + 2 * PADDING * canvas.em


def _paint_chip(canvas: Canvas, box: QRectF, trait: Trait) -> None:
    fonts = canvas.fonts
    canvas.box(box, colour("wash"), box.height() / 2)
    name_width = fonts.small.width(f"{trait.name} ")
    words = box.adjusted((box.width() - name_width - fonts.bold.width(trait.value)) / 2, 0, 0, 0)
    canvas.text(words, trait.name, colour("muted"), fonts.small, LEFT)
    canvas.text(words.adjusted(name_width, 0, 0, 0), trait.value, colour("text"), fonts.bold, LEFT)


def _paint_barcode(canvas: Canvas, box: QRectF, heights: Floats) -> None:
    canvas.box(box, colour("wash"), 0.25 * canvas.em)
    margin = 0.2 * canvas.em
    bars = box.adjusted(margin, margin, -margin, -margin)
    width, ink = bars.width() / len(heights), colour("accent", 0.6)
    for place, height in enumerate(heights.tolist()):
        corner = QPointF(bars.left() + place * width, bars.bottom() - height * bars.height())
        canvas.box(QRectF(corner, QPointF(corner.x() + 0.8 * width, bars.bottom())), ink)
