"""Pieces that the charts of one run and of many runs share."""

from collections.abc import Sequence

import numpy as np

from core.basics.arrays import Floats
from core.basics.formatting import number
from core.charts.chart import (
    Axis,
    Bars,
    Chart,
    Key,
    Line,
    Mark,
    Readout,
    categories,
    nearest,
    spanning,
    upright,
)
from core.policies.contender import Contender
from core.world.world import World

MOST_BARS = 160


def policy_key(policy: Contender) -> Key:
    return Key(policy.name, ("policy", policy.entry))


def regret_title(world: World) -> str:
    return f"Regret against the {world.benchmark.name}" if world.benchmark.realised else "Regret"


def change_marks(world: World, x: Axis, y: Axis) -> list[Mark]:
    rounds = [round for round in world.change_rounds[:200] if round <= x.high]
    return [upright(rounds, y.low, y.high, "muted", "guide")] if rounds else []


def pulls_chart(title: str, names: Sequence[str], keys: Sequence[Key], pulls: Floats) -> Chart:
    """`pulls` has a row for each key. Where bars would be too thin, each row is a line."""
    arms, width = np.arange(len(names)), 0.8 / max(len(keys), 1)
    marks: list[Mark] = []
    for index, (key, row) in enumerate(zip(keys, pulls, strict=True)):
        if pulls.size <= MOST_BARS:
            left = arms - 0.4 + index * width
            boxes = np.c_[left, left + 0.88 * width, 0 * row, row]
            marks.append(Bars(boxes, [key.ink] * len(names), 1 if key.look == "solid" else 0.45))
        else:
            # The tallest of each few arms stands for them all, so no peak is lost.
            starts = arms[:: -(-len(names) // 150)]
            edges = np.repeat(np.r_[starts, len(names)] - 0.5, 2)[1:-1]
            marks.append(Line(edges, np.repeat(np.maximum.reduceat(row, starts), 2), key.ink))

    def describe(x: float, y: float) -> Readout:
        arm = nearest(x, len(names))
        lines = [
            (k.ink, f"{k.name}: {number(row[arm])}") for k, row in zip(keys, pulls, strict=True)
        ]
        return [(None, f"Arm {names[arm]}"), *lines]

    y = spanning("Pulls", pulls, [4])
    return Chart(title, categories("Arm", names), y, marks, keys, describe=describe)
