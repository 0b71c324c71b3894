"""Paints the row of machines, and the reward that pops out of one."""

import math

from PySide6.QtCore import QPointF, QRectF

from core.charts.chart import round_up
from core.charts.scene import Machine, Piles, Pull, Scene
from gui.stage import piles as coins
from gui.stage.beats import Beats, between, smooth, within
from gui.stage.canvas import GOLD, GOLD_RIM, ON_GOLD, Canvas, Fonts, around, colour
from gui.stage.layout import Layout
from gui.stage.sky import RETIRED_OPACITY

STAR = "★"


def paint_machines(canvas: Canvas, layout: Layout, scene: Scene, beats: Beats) -> None:
    piles = scene.piles.after if beats.learn > 0.3 else scene.piles.before
    # The scale is that of the round's end, so that the coins do not change size in mid-round.
    largest = max(coins.largest_heap(scene.piles.before), coins.largest_heap(scene.piles.after))
    full = round_up(max(scene.piles.before.counts.max(), scene.piles.after.counts.max(), 4))
    for index, machine in enumerate(scene.machines):
        box, heaps = layout.machine(index), coins.heaps(piles, index)
        canvas.painter.setOpacity(RETIRED_OPACITY if machine.retired else 1)
        if layout.roomy:
            pulled = scene.pull is not None and scene.pull.machine == index
            _paint_lever(canvas, box, machine, math.sin(math.pi * beats.pay) if pulled else 0)
            coins.paint_heaps(canvas, _paint_cabinet(canvas, box, machine), heaps, largest)
        else:
            coins.paint_stack(canvas, _paint_slim_cabinet(canvas, box, machine), heaps, full)
    canvas.painter.setOpacity(1)
    if layout.roomy:
        _paint_tallies(canvas, layout, piles)
    else:
        _paint_names(canvas, layout, scene, scene.winner if beats.choose else None)
    if scene.pull and beats.pay > 0.3:
        _paint_reward(canvas, layout, scene.pull, within(beats.pay, 0.3, 1))


def _paint_cabinet(canvas: Canvas, box: QRectF, machine: Machine) -> QRectF:
    """Gives the room behind its glass."""
    em, bold = canvas.em, canvas.fonts.bold
    canvas.box(box, colour(machine.ink), 0.5 * em)
    sign = QRectF(box.left(), box.top(), box.width(), round(1.25 * em))
    star = f" {STAR}" if machine.best else ""
    name = bold.fitted(machine.name, sign.width() - 0.3 * em - bold.width(star))
    canvas.text(sign, name + star, colour("text"), bold)
    wall, gap = round(0.22 * em), round(0.14 * em)
    glass = box.adjusted(wall, sign.height(), -wall, -wall)
    canvas.box(glass, colour("card"), 0.3 * em)
    return glass.adjusted(gap, gap, -gap, -gap)


def _paint_slim_cabinet(canvas: Canvas, box: QRectF, machine: Machine) -> QRectF:
    cap = round(0.45 * canvas.em)
    canvas.painter.fillRect(box, colour(machine.ink, 0.25))
    canvas.painter.fillRect(QRectF(box.left(), box.top(), box.width(), cap), colour(machine.ink))
    return box.adjusted(0, cap + canvas.hairline, 0, 0)


def _paint_lever(canvas: Canvas, box: QRectF, machine: Machine, swing: float) -> None:
    em = min(canvas.em, box.width() / 4)
    pivot = QPointF(box.right() + 0.3 * em, box.top() + 0.58 * box.height())
    reach = 0.36 * box.height()
    knob = pivot + QPointF(0.22 * em, between(-reach, 0.8 * reach, swing))
    hinge = around(pivot - QPointF(0.2 * em, 0), 0.8 * em, 0.7 * em)
    canvas.line(pivot, knob, colour("muted"), 2)
    canvas.box(hinge, colour(machine.ink), 0.2 * em)
    canvas.dot(knob, (0.26 + 0.08 * swing) * em, colour("muted"))


def _paint_tallies(canvas: Canvas, layout: Layout, piles: Piles) -> None:
    small, room = canvas.fonts.small, layout.slot - 0.4 * canvas.em
    tallies = next((texts for texts in piles.tallies if small.widest(texts) <= room), [])
    for x, text in zip(layout.centres, tallies, strict=False):
        place = QPointF(x, layout.tallies.center().y())
        canvas.text(around(place, room, canvas.em), text, colour("muted"), small)


def _paint_names(canvas: Canvas, layout: Layout, scene: Scene, winner: int | None) -> None:
    """As many as fit under slim machines. The winner's and the best arm's come first."""
    small, taken = canvas.fonts.small, list[QRectF]()
    names = [machine.name for machine in scene.machines]
    room = min(small.widest(names), 5 * canvas.em) + 0.4 * canvas.em
    best = [index for index, machine in enumerate(scene.machines) if machine.best]
    notable = best[:1] if winner is None else [winner, *best[:1]]
    for index in [*notable, *range(0, layout.count, math.ceil(room / layout.slot))]:
        star = STAR if scene.machines[index].best else ""
        text = star + small.fitted(names[index], room)
        place = QPointF(layout.centres[index], layout.tallies.center().y())
        box = around(place, small.width(text) + 0.35 * canvas.em, canvas.em)
        box.moveRight(min(box.right(), layout.floor.right() + 0.4 * canvas.em))
        if not any(box.intersects(other) for other in taken):
            taken.append(box)
            canvas.text(box, text, colour("text" if index in notable else "muted"), small)


def reward_box(fonts: Fonts, layout: Layout, pull: Pull) -> QRectF:
    """Where the reward comes to rest: on the machine's shoulder."""
    em, bold, machine = fonts.em, fonts.bold, layout.machine(pull.machine)
    width = max(1.45 * em, bold.width(pull.reward) + 0.6 * em)
    if machine.width() > width + 3 * em:
        rest = machine.topLeft() + QPointF(0.1 * em, -0.1 * em)
    else:  # On the shoulder, it would cover the name.
        x = min(machine.center().x(), layout.floor.right() - width / 2)
        rest = QPointF(x, machine.top() - 0.55 * em)
    return around(rest, width, 1.45 * em)


def _paint_reward(canvas: Canvas, layout: Layout, pull: Pull, share: float) -> None:
    """It jumps from behind the glass."""
    em, bold, machine = canvas.em, canvas.fonts.bold, layout.machine(pull.machine)
    rest = reward_box(canvas.fonts, layout, pull)
    centre = machine.center() + (rest.center() - machine.center()) * smooth(share)
    centre -= QPointF(0, 1.6 * em * math.sin(math.pi * share))
    size = 0.4 + 0.6 * within(share, 0, 0.4) + 0.35 * math.sin(math.pi * share)
    canvas.painter.save()
    canvas.painter.translate(centre)
    canvas.painter.scale(size, size)
    box = around(QPointF(), rest.width(), rest.height())
    fill, rim, ink = (GOLD, GOLD_RIM, ON_GOLD) if pull.won else ("field", "muted", "text")
    canvas.box(box, colour(fill), em, colour(rim))
    canvas.text(box, pull.reward, colour(ink), bold)
    canvas.painter.restore()
