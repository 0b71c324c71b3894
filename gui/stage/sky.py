"""Paints the beliefs above the machines."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from core.basics.arrays import Floats
from core.basics.formatting import number, percent
from core.charts.scene import Outlook, Rain, Scene
from gui.stage.beats import Beats, between, smooth, within
from gui.stage.canvas import LEFT, RIGHT, Canvas, colour, edge
from gui.stage.layout import Layout

RETIRED_OPACITY = 0.3
MOST_DROPS = 300
GOLDEN_RATIO = 0.618034  # Its multiples scatter evenly.


def paint_sky(canvas: Canvas, layout: Layout, scene: Scene, beats: Beats) -> None:
    _paint_axis(canvas, layout)
    if scene.sky.outlook.after.widths is None:
        _paint_columns(canvas, layout, scene, beats)
    else:
        _paint_densities(canvas, layout, scene, beats)
    if scene.sky.truth is not None:
        _paint_truth(canvas, layout, scene, scene.sky.truth)
    if scene.sky.marks is not None:
        _paint_marks(canvas, layout, scene, scene.sky.marks, beats)
    if scene.sky.rain:
        _paint_rain(canvas, layout, scene, scene.sky.rain, beats)


def _half_width(layout: Layout, scene: Scene) -> float:
    """Of a column, or of the widest density."""
    if not layout.roomy:
        return 0.4 * layout.slot
    if scene.sky.outlook.after.widths is None:
        return min(0.17 * layout.slot, 2 * layout.em)
    return min(0.25 * layout.slot, 3.6 * layout.em)


def _paint_axis(canvas: Canvas, layout: Layout) -> None:
    for value, text in layout.ticks:
        y = layout.height(value)
        canvas.rule(layout.sky.left(), layout.sky.right(), y, colour("grid"))
        box = QRectF(0, y - canvas.em / 2, layout.sky.left() - 0.3 * canvas.em, canvas.em)
        canvas.text(box, text, colour("muted"), canvas.fonts.small, RIGHT)


def _moving(layout: Layout, before: Floats, after: Floats, beats: Beats) -> list[float]:
    """The heights of values that move as the policy learns. A first value rises from zero."""
    start = layout.heights(np.where(np.isnan(before) & (beats.learn > 0), 0, before))
    end = layout.heights(after)
    heights: list[float] = between(start, end, smooth(beats.learn)).tolist()
    return heights


def _paint_columns(canvas: Canvas, layout: Layout, scene: Scene, beats: Beats) -> None:
    before, after = scene.sky.outlook.before, scene.sky.outlook.after
    estimates = _moving(layout, before.estimates, after.estimates, beats)
    tops = _moving(layout, before.highs, after.highs, beats)
    bottoms = _moving(layout, before.lows, after.lows, beats)
    half, zero = _half_width(layout, scene), layout.height(0)
    corner, grown = (0.2 * canvas.em if layout.roomy else 0), smooth(beats.weigh)
    for index, machine in enumerate(scene.machines):
        x, estimate = layout.centres[index], estimates[index]
        if math.isnan(estimate):
            continue
        strength = RETIRED_OPACITY if machine.retired else 1.0
        if not math.isnan(tops[index] + bottoms[index]):
            # The doubt is there from the start, faintly, and fills from the estimate outward.
            whole = _span(x, half, tops[index], bottoms[index])
            canvas.box(whole, colour(machine.ink, 0.2 * strength), corner)
            top = between(estimate, tops[index], grown)
            bottom = between(estimate, bottoms[index], grown)
            rim = edge(machine.ink, 0.6 * strength) if layout.roomy else None
            fill = colour(machine.ink, 0.3 * strength)
            canvas.box(_span(x, half, top, bottom), fill, corner, rim)
        # Where the doubt reaches below the estimate, a solid column would hide it.
        base = estimate if bottoms[index] > estimate + 1 else zero
        column = _span(x, half, estimate, base).adjusted(0, -canvas.hairline, 0, canvas.hairline)
        rim = edge(machine.ink, strength) if layout.roomy else None
        canvas.box(column, colour(machine.ink, strength), corner, rim)


def _span(x: float, half: float, one: float, other: float) -> QRectF:
    return QRectF(x - half, min(one, other), 2 * half, abs(one - other))


def _paint_densities(canvas: Canvas, layout: Layout, scene: Scene, beats: Beats) -> None:
    before, after = scene.sky.outlook.before, scene.sky.outlook.after
    assert before.widths is not None
    assert after.widths is not None
    widths = between(before.widths, after.widths, smooth(beats.learn)) * _half_width(layout, scene)
    tops = _moving(layout, before.highs, after.highs, beats)
    bottoms = _moving(layout, before.lows, after.lows, beats)
    heights = np.linspace(bottoms, tops, widths.shape[1], axis=1)
    centres = np.array(layout.centres)[:, None]
    # Up the right side, and down the left.
    xs = np.hstack([centres + widths, centres - widths[:, ::-1]]).tolist()
    ys = np.hstack([heights, heights[:, ::-1]]).tolist()
    for machine, x, y in zip(scene.machines, xs, ys, strict=True):
        if not math.isnan(y[0]):
            canvas.use(colour(machine.ink), edge(machine.ink) if layout.roomy else None)
            canvas.painter.drawPolygon(list(map(QPointF, x, y)))


def _paint_truth(canvas: Canvas, layout: Layout, scene: Scene, truth: Floats) -> None:
    half, em = _half_width(layout, scene), canvas.em
    for x, y in zip(layout.centres, layout.heights(truth).tolist(), strict=True):
        if math.isnan(y):  # Its formula makes it impossible for this visitor.
            continue
        if layout.roomy:
            canvas.rule(x - half - 0.4 * em, x + half, y - 0.5, colour("text", 0.3))
            canvas.diamond(QPointF(x - half - 0.4 * em, y), 0.27 * em)
        else:
            canvas.diamond(QPointF(x, y), min(0.2 * em, 0.22 * layout.slot), opacity=0.6)


def _paint_marks(canvas: Canvas, layout: Layout, scene: Scene, marks: Floats, beats: Beats) -> None:
    """They stay where they were at the choice, so that the belief is seen to move from there."""
    sky, em = scene.sky, canvas.em
    if sky.winning_mark is not None:
        y = layout.height(sky.winning_mark) - 0.5
        canvas.rule(layout.sky.left(), layout.sky.right(), y, colour("accent", 0.5 * beats.choose))
    targets = layout.heights(marks).tolist()
    starts = layout.heights(sky.outlook.before.estimates).tolist()
    radius = min(0.27 * em, max(0.22 * layout.slot, 0.12 * em))
    labels = [_label(mark, layout) for mark in marks.tolist()]
    half = _half_width(layout, scene)
    all_labelled = canvas.fonts.small.widest(labels) + 2 * half + 0.9 * em < layout.slot
    winner_last = sorted(range(layout.count), key=lambda index: index == scene.winner)
    for index in winner_last:
        x, target = layout.centres[index], targets[index]
        if math.isnan(target):
            continue
        if sky.marks_are_drawn:
            delay = 0.4 * index / layout.count
            share = within(beats.weigh, delay, delay + 0.6)
            y = between(layout.foyer.bottom(), target, _falling(share))
        else:
            share = beats.weigh
            start = target if math.isnan(starts[index]) else starts[index]
            y = between(start, target, smooth(share))
        opacity, lit = within(share, 0, 0.2), beats.choose if index == scene.winner else 0.0
        size = between(radius, 0.35 * em, lit)
        rim = colour("card", opacity) if layout.roomy else None
        canvas.dot(QPointF(x, y), size, colour("accent", opacity), rim)
        if all_labelled or lit:
            ink = colour("accent") if lit else colour("muted", within(share, 0.8, 1))
            clearance = max(half * _breadth(sky.outlook.before, index, marks[index]), size)
            _paint_label(canvas, layout, labels[index], QPointF(x, target), clearance, ink)


def _paint_rain(canvas: Canvas, layout: Layout, scene: Scene, rain: Rain, beats: Beats) -> None:
    """Set after set falls. Where there would be too many drops, only the winners do."""
    half, sets = _half_width(layout, scene), len(rain.draws)
    targets = layout.heights(rain.draws)
    shown = rain.won | (rain.draws.size <= MOST_DROPS)
    inks = {True: colour("accent"), False: colour("text", 0.45)}
    for index, machine in np.argwhere(shown).tolist():
        delay = 0.6 * index / sets
        if share := within(beats.weigh, delay, delay + 0.4):
            breadth = _breadth(scene.sky.outlook.before, machine, rain.draws[index, machine])
            aside = 1.2 * half * breadth * ((index * GOLDEN_RATIO) % 1 - 0.5)
            y = between(layout.foyer.bottom(), float(targets[index, machine]), _falling(share))
            won = bool(rain.won[index, machine])
            radius = (0.16 if won else 0.1) * canvas.em
            canvas.dot(QPointF(layout.centres[machine] + aside, y), radius, inks[won])


def _breadth(outlook: Outlook, machine: int, value: float) -> float:
    """How much of the full width the belief takes at that value."""
    if outlook.widths is None:
        return 1.0
    widths = outlook.widths[machine]
    values = np.linspace(outlook.lows[machine], outlook.highs[machine], len(widths))
    return min(1.0, 0.2 + float(np.interp(value, values, widths)))


def _label(mark: float, layout: Layout) -> str:
    return percent(mark) if layout.axis.percent else number(mark, 3)


def _paint_label(
    canvas: Canvas, layout: Layout, text: str, mark: QPointF, half: float, ink: QColor
) -> None:
    """Beside the column, just under the mark's level, where no line runs through it."""
    em, width = canvas.em, canvas.fonts.small.width(text)
    left = mark.x() + half + 0.25 * em
    if left + width > layout.sky.right() + 0.4 * em:
        left = mark.x() - half - 0.25 * em - width
    box = QRectF(left, min(mark.y() + 0.05 * em, layout.sky.bottom() - em), width, em)
    if not layout.roomy:
        canvas.box(box.adjusted(-0.15 * em, 0, 0.15 * em, 0), colour("card", 0.9), 0.2 * em)
    canvas.text(box, text, ink, canvas.fonts.small, LEFT)


def _falling(share: float) -> float:
    """Gathers speed, and bounces once."""
    if share < 0.7:
        return (share / 0.7) ** 2
    return 1 - 0.08 * math.sin(math.pi * within(share, 0.7, 1))
