"""Where the names of lines go: beside their ends, moved apart where they would overlap."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.basics.formatting import shortened
from core.charts.chart import Chart, Line
from core.charts.palette import Ink

MOST_LETTERS = 28


class LineEnd(NamedTuple):
    x: float
    y: float
    name: str
    ink: Ink


def named_lines(chart: Chart) -> list[Line]:
    return [mark for mark in chart.marks if isinstance(mark, Line) and mark.name]


def short_name(line: Line) -> str:
    return shortened(line.name, MOST_LETTERS)


def line_ends(chart: Chart) -> list[LineEnd]:
    """The last point of each named line that has one, from the highest to the lowest."""
    ends = []
    for line in named_lines(chart):
        xs, ys = np.asarray(line.x, float), np.asarray(line.y, float)
        drawn = np.flatnonzero(np.isfinite(xs + ys))
        if len(drawn) and xs[drawn[-1]] > xs[drawn[0]]:
            last = drawn[-1]
            ends.append(LineEnd(float(xs[last]), float(ys[last]), short_name(line), line.ink))
    return sorted(ends, key=lambda end: -end.y)


def spread(places: Sequence[float], gap: float, least: float, most: float) -> list[float]:
    """Ascending places, moved as little as keeps them `gap` apart and within the limits."""
    groups: list[list[float]] = []  # Labels that touch move as one, centred on their places.

    def start(group: list[float]) -> float:
        length = gap * (len(group) - 1)
        centred = sum(group) / len(group) - length / 2
        return min(max(centred, least), most - length)

    for place in places:
        group = [place]
        while groups and start(groups[-1]) + gap * len(groups[-1]) > start(group):
            group = groups.pop() + group
        groups.append(group)
    return [start(group) + gap * index for group in groups for index in range(len(group))]
