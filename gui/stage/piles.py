"""Paints a machine's rewards as piles of coins: gold for wins, and grey for losses."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from core.charts.chart import round_up
from core.charts.scene import Piles
from gui.stage.canvas import GOLD, GOLD_RIM, Canvas, colour

# In ems. Coins shrink as the piles grow, until they melt into bars.
COIN_SIZES = (1.6, 1.25, 0.95, 0.75, 0.6, 0.48, 0.38, 0.3)


class Heap(NamedTuple):
    size: float
    golden: bool


def heaps(piles: Piles, machine: int) -> list[Heap]:
    """The wins and the losses, or one heap of amounts."""
    count, total = float(piles.counts[machine]), float(piles.totals[machine])
    if piles.pays_wins:
        return [Heap(total, golden=True), Heap(count - total, golden=False)]
    return [Heap(count, golden=total > 0)]


def largest_heap(piles: Piles) -> float:
    if piles.pays_wins:
        return float(max(piles.totals.max(), (piles.counts - piles.totals).max()))
    return float(piles.counts.max())


def paint_heaps(canvas: Canvas, box: QRectF, heaps: list[Heap], largest: float) -> None:
    """Side by side, on a scale that has room for the `largest` on the stage."""
    gap = 0.25 * canvas.em
    width = (box.width() - gap * (len(heaps) - 1)) / len(heaps)
    coin = _coin_size(canvas, width, box.height(), largest)
    for index, heap in enumerate(heaps):
        place = QRectF(box.left() + index * (width + gap), box.top(), width, box.height())
        if coin:
            _paint_coins(canvas, place, round(heap.size), coin, heap.golden)
        elif heap.size:
            height = max(place.height() * heap.size / round_up(max(largest, 1)), canvas.hairline)
            place.setTop(place.bottom() - height)
            canvas.box(place, _metal(heap.golden), 0.12 * canvas.em)


def paint_stack(canvas: Canvas, box: QRectF, heaps: list[Heap], full: float) -> None:
    """One above the other, for a machine too narrow for coins. `full` rewards would fill it."""
    bottom = box.bottom()
    for heap in heaps:
        height = box.height() * heap.size / full
        bar = QRectF(box.left(), bottom - height, box.width(), height)
        canvas.painter.fillRect(bar, _metal(heap.golden))
        bottom -= height


def _metal(golden: bool) -> QColor:
    return colour(GOLD) if golden else colour("muted", 0.4)


def _coin_size(canvas: Canvas, width: float, height: float, count: float) -> int | None:
    for ems in COIN_SIZES:
        size = round(ems * canvas.em)
        if (width // size) * (height // size) >= max(count, 6):
            return size
    return None


def _paint_coins(canvas: Canvas, box: QRectF, count: int, size: int, golden: bool) -> None:
    across = int(box.width() // size)
    rows, left_over = divmod(count, across)
    rim = colour(GOLD_RIM) if golden else colour("muted", 0.7)
    sharpness = math.ceil(canvas.painter.device().devicePixelRatioF())
    coin = _coin(size, sharpness, _metal(golden).rgba(), rim.rgba())
    left, top = round(box.center().x() - across * size / 2), round(box.bottom()) - rows * size
    canvas.painter.drawTiledPixmap(left, top, across * size, rows * size, coin)
    canvas.painter.drawTiledPixmap(left, top - size, left_over * size, size, coin)


@lru_cache(maxsize=32)
def _coin(size: int, sharpness: int, fill: int, rim: int) -> QPixmap:
    """Painted once and tiled, since a stage can hold a thousand."""
    coin = QPixmap(size * sharpness, size * sharpness)
    coin.setDevicePixelRatio(sharpness)
    coin.fill(Qt.GlobalColor.transparent)
    with QPainter(coin) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(QColor.fromRgba(fill))
        painter.setPen(QPen(QColor.fromRgba(rim), size / 12))
        inset = size / 10
        painter.drawEllipse(QRectF(inset, inset, size - 2 * inset, size - 2 * inset))
    return coin
