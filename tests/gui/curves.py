"""Reads a plot as it was drawn."""

from gui.plots.items import Curve


def drawn(card):
    """The policies' curves, from the plot's own items."""
    curves = [item for item in card.view.box.childGroup.childItems() if isinstance(item, Curve)]
    solid = [c for c in curves if c.isVisible() and c.opts["pen"].widthF() == 2]
    return [curve.getData() for curve in sorted(solid, key=lambda curve: curve.zValue())]
