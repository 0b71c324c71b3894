"""Paints a whole scene, at any point in its round."""

from PySide6.QtCore import QRectF

from core.charts.scene import Scene
from gui.stage.beats import Beats
from gui.stage.canvas import Canvas, colour
from gui.stage.header import paint_caption, paint_foyer
from gui.stage.layout import Layout
from gui.stage.machines import paint_machines
from gui.stage.markers import paint_markers, paint_totals
from gui.stage.sky import paint_sky
from gui.stage.visitor import paint_visitor


def paint_scene(canvas: Canvas, layout: Layout, scene: Scene, progress: float) -> None:
    """`progress` runs from 0, before the policy has looked at the arms, to 1, at rest."""
    beats = Beats.at(progress)
    if scene.winner is not None and beats.choose:
        canvas.box(spotlight(layout, scene.winner), colour("wash", beats.choose), canvas.em / 2)
    paint_sky(canvas, layout, scene, beats)
    paint_machines(canvas, layout, scene, beats)
    paint_markers(canvas, layout, scene, beats)
    paint_caption(canvas, layout.caption, scene, beats)
    if scene.visitor:
        paint_visitor(canvas, layout.visitor, scene.visitor)
    paint_foyer(canvas, layout, scene, beats)
    if not layout.totals.isEmpty():
        paint_totals(canvas, layout.totals, scene.markers, beats)


def spotlight(layout: Layout, machine: int) -> QRectF:
    return layout.lane(machine).adjusted(0, 0.1 * layout.em, 0, 0)
