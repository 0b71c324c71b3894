"""Paints a pawn for each player, on the floor before its machine."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QTransform

from core.basics.formatting import more
from core.charts.scene import Marker, Scene
from gui.stage.beats import Beats, between, smooth
from gui.stage.canvas import LEFT, Canvas, colour
from gui.stage.layout import Layout


def marker_places(layout: Layout, scene: Scene, beats: Beats) -> list[QPointF]:
    """Where each marker's foot is."""
    starts = _spread(layout, [marker.place.before for marker in scene.markers])
    ends = _spread(layout, [marker.place.after for marker in scene.markers])
    ground, places = layout.floor.bottom() - 0.25 * layout.em, []
    for marker, start, end in zip(scene.markers, starts, ends, strict=True):
        leap = 0.25 if marker.place.before == marker.place.after else 1.3
        lift = leap * layout.em * math.sin(math.pi * beats.hop)
        places.append(QPointF(between(start, end, smooth(beats.hop)), ground - lift))
    return places


def _spread(layout: Layout, machines: Sequence[int | None]) -> list[float]:
    """Those at one machine stand side by side. Those at none wait at the left."""
    crowds, placed, xs = Counter(machines), Counter[int | None](), []
    for machine in machines:
        room = 2.5 * layout.em if machine is None else max(0.85 * layout.slot, 2.5 * layout.em)
        step = min(0.95 * layout.em, room / crowds[machine])
        half = step * (crowds[machine] - 1) / 2
        leftmost = layout.floor.left() + 0.4 * layout.em + half
        rightmost = layout.floor.right() - 0.3 * layout.em - half
        centre = leftmost if machine is None else min(layout.centres[machine], rightmost)
        xs.append(centre - half + step * placed[machine])
        placed[machine] += 1
    return xs


def paint_markers(canvas: Canvas, layout: Layout, scene: Scene, beats: Beats) -> None:
    standing = zip(scene.markers, marker_places(layout, scene, beats), strict=True)
    for marker, foot in sorted(standing, key=lambda pair: pair[0].chosen):
        paint_pawn(canvas, marker, foot, 1.3 if marker.chosen else 0.95)


def paint_pawn(canvas: Canvas, marker: Marker, foot: QPointF, ems: float) -> None:
    if marker.hollow:
        canvas.use(colour("card"), colour(marker.ink), 1.4)
    else:
        canvas.use(colour(marker.ink))
    size = ems * canvas.em
    canvas.painter.drawPath(QTransform(size, 0, 0, size, foot.x(), foot.y()).map(_pawn()))


@cache
def _pawn() -> QPainterPath:
    """One unit tall, with its foot at the origin."""
    path = QPainterPath(QPointF(-0.34, 0))
    path.cubicTo(-0.34, -0.72, 0.34, -0.72, 0.34, 0)
    path.closeSubpath()
    path.addEllipse(QPointF(0, -0.79), 0.21, 0.21)
    return path


def paint_totals(canvas: Canvas, box: QRectF, markers: Sequence[Marker], beats: Beats) -> None:
    """Names the pawns, with what each has earned. Those that do not fit are counted."""
    em, small = canvas.em, canvas.fonts.small
    canvas.rule(box.left(), box.right(), box.top() + 0.15 * em, colour("grid"))
    # A place has room for a long total, so that nothing shifts as the totals grow.
    total_room = small.width(": 8,888") + 0.4 * em
    rest = box.adjusted(0, 0.2 * em, 0, 0)
    for index, marker in enumerate(markers):
        name = small.fitted(marker.name, 12 * em)
        width = em + small.width(name) + total_room
        needed = width if index == len(markers) - 1 else width + small.width(more(len(markers)))
        if needed > rest.width() + 0.5 * em:
            canvas.text(rest, more(len(markers) - index), colour("muted"), small, LEFT)
            break
        paint_pawn(
            canvas, marker, QPointF(rest.left() + 0.4 * em, rest.center().y() + 0.45 * em), 0.9
        )
        ink = colour("text" if marker.chosen else "muted")
        total = marker.total.after if beats.learn else marker.total.before
        canvas.text(rest.adjusted(em, 0, 0, 0), f"{name}: {total}", ink, small, LEFT)
        rest.setLeft(rest.left() + width)
