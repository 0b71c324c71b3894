"""The few marks that all plots are made of."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.basics.arrays import Floats
from core.basics.formatting import number, shortened
from core.charts.palette import Ink

Stroke = Literal["solid", "faint", "dashed", "guide"]
Symbol = Literal["dot", "diamond", "ring"]
Readout = list[tuple[Ink | None, str]]


@dataclass(frozen=True)
class Axis:
    """A range of values. With `names` it holds categories, and i stands for the i-th name."""

    label: str
    low: float
    high: float
    log: bool = False
    percent: bool = False
    whole: bool = False
    names: tuple[str, ...] = ()

    def place(self, values: ArrayLike) -> Floats:
        """Positions along the axis, evenly spaced on the screen."""
        values = np.asarray(values, float)
        return np.log10(np.maximum(values, self.low)) if self.log else values

    def value(self, position: float) -> float:
        return float(10.0**position) if self.log else position

    @property
    def ends(self) -> tuple[float, float]:
        low, high = self.place([self.low, self.high])
        return float(low), float(high)

    def ticks(self, pixels: float, upright: bool = False) -> list[tuple[float, str]]:
        """As many labelled positions as fit. `upright` labels stand one above another."""
        if self.names:
            names = [shortened(name, 22 if upright else 12) for name in self.names]
            room = 13 if upright else 7 * max(map(len, names)) + 12
            step = max(1, math.ceil(len(names) * room / pixels))
            return [(float(index), names[index]) for index in range(0, len(names), step)]
        most = max(2.0, pixels / (34 if upright else 56))
        low, high = self.ends
        if self.log and high - low >= 1:
            multiples = (1, 2, 5) if 3 * (high - low) <= most else (1,)
            powers = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / most))
            values = [m * 10.0**power for power in powers for m in multiples]
            values = [value for value in values if self.low * 0.999 <= value <= self.high * 1.001]
        else:
            size = round_up(max((self.high - self.low) / most, 1 if self.whole else 0), (1, 2, 5))
            steps = range(
                math.ceil(self.low / size - 1e-9), math.floor(self.high / size + 1e-9) + 1
            )
            values = [index * size for index in steps]
        return [(float(self.place(value)), self._text(value)) for value in values]

    def _text(self, value: float) -> str:
        if self.percent:
            return f"{number(100 * value)}%"
        for suffix, size, span in (("G", 1e9, 1e9), ("M", 1e6, 1e6), ("k", 1e3, 1e4)):
            if abs(value) >= size and self.high - self.low >= span:
                return number(value / size, 6) + suffix
        return number(value, 8)


@dataclass(frozen=True)
class Line:
    x: ArrayLike
    y: ArrayLike
    ink: Ink
    stroke: Stroke = "solid"


@dataclass(frozen=True)
class Area:
    """A filled outline."""

    x: ArrayLike
    y: ArrayLike
    ink: Ink
    opacity: float = 0.2


@dataclass(frozen=True)
class Bars:
    """Rows of left, right, bottom and top."""

    boxes: Floats
    inks: Sequence[Ink]
    opacity: float = 1.0


@dataclass(frozen=True)
class Dots:
    x: ArrayLike
    y: ArrayLike
    ink: Ink
    symbol: Symbol = "dot"
    size: float = 7
    opacity: float = 1.0


@dataclass(frozen=True)
class Cells:
    """A picture that fills the plot. Cells hold indices into `inks`, or -1; row 0 is lowest."""

    grid: NDArray[np.intp]
    inks: Sequence[Ink]


Mark = Line | Area | Bars | Dots | Cells


@dataclass(frozen=True)
class Key:
    name: str
    ink: Ink
    look: Stroke | Symbol | Literal["box"] = "solid"
    meaning: str = ""  # A longer account, for those who hover over it.


@dataclass(frozen=True)
class Chart:
    """`keys` name the policies or the arms, and `notes` the marks particular to this chart."""

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    keys: Sequence[Key] = ()
    notes: Sequence[Key] = ()
    describe: Callable[[float, float], Readout] = lambda x, y: []
    pick: Callable[[float, float], Any] = lambda x, y: None


def round_up(value: float, steps: Sequence[float] = (1, 1.5, 2, 3, 4, 5, 6, 8)) -> float:
    """The next round number. Ranges that move in such steps hold still, and redraw cheaply."""
    if value <= 1e-300:
        return 0.0
    power = 10.0 ** math.floor(math.log10(value))
    candidates = [step * power for step in (*steps, 10)]
    return min(candidate for candidate in candidates if candidate >= value * (1 - 1e-12))


def spanning(label: str, *values: ArrayLike, zero: bool = True, percent: bool = False) -> Axis:
    """An axis with round ends that holds all the finite values."""
    flat = np.concatenate([np.ravel(each) for each in values] or [np.zeros(0)]).astype(float)
    flat = flat[np.isfinite(flat)]
    low, high = (float(flat.min()), float(flat.max())) if len(flat) else (0.0, 1.0)
    if zero or high - low <= 1e-9 * max(abs(low), abs(high)):
        low, high = -round_up(-low), round_up(high)
    else:
        step = round_up((high - low) / 5, (1, 2, 5))
        low, high = math.floor(low / step) * step, math.ceil(high / step) * step
    return Axis(label, low, high if high > low else low + 1, percent=percent)


def categories(label: str, names: Sequence[str]) -> Axis:
    return Axis(label, -0.5, max(len(names), 1) - 0.5, names=tuple(names))


def nearest(position: float, count: int) -> int:
    """The index, below `count`, that is nearest to the position."""
    return min(max(round(position), 0), count - 1)


def band(x: Floats, low: Floats, high: Floats, ink: Ink, opacity: float = 0.2) -> Area:
    """The area between two curves: along the low one, and back along the high one."""
    return Area(np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]), ink, opacity)


def upright(x: ArrayLike, low: ArrayLike, high: ArrayLike, ink: Ink, stroke: Stroke) -> Line:
    """Vertical strokes, as one line with gaps."""
    xs, lows, highs = np.broadcast_arrays(np.atleast_1d(np.asarray(x, float)), low, high)
    gaps = np.full(len(xs), np.nan)
    across = np.column_stack([xs, xs, gaps]).ravel()
    up = np.column_stack([lows, highs, gaps]).ravel()
    return Line(across, up, ink, stroke)
