"""The few marks that all plots are made of."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.basics.arrays import Floats
from core.basics.formatting import number
from core.charts.bands import Band
from core.charts.palette import Ink

Stroke = Literal["solid", "thin", "faint", "guide", "dashed", "dotted", "dash-dot", "long-dash"]
Symbol = Literal["dot", "diamond", "ring", "plus"]
Readout = list[tuple[Ink | None, str]]
Numbers = Iterable[Sequence[str | int | float]]  # A header, and then rows.

# The lengths of dashes and gaps, in widths of the line.
DASH_PATTERNS: dict[Stroke, tuple[float, ...]] = {
    "dashed": (3, 2),
    "dotted": (1, 1.2),
    "dash-dot": (4.5, 1.4, 1, 1.4),
    "long-dash": (7, 2),
    "guide": (4, 3),
}
SUFFIXES = (("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3))
NAME_LENGTHS = (24, 18, 12, 9, 6)  # Names are cut ever shorter before any is left out.


class Span(NamedTuple):
    low: float
    high: float


class Tick(NamedTuple):
    position: float
    text: str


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
    time: bool = False  # Plots of time zoom together.
    first_tick: float = -math.inf  # Anything lower is room for a strip, and has no numbers.
    suffixes: bool = True  # Whether 10,000 is written 10k.
    wanted_ticks: tuple[float, ...] = ()  # In rising order. They are used where all of them fit.
    # Nothing is drawn beyond this yet. It is not compared, or each round would redraw the axes.
    filled_to: float = field(default=math.inf, compare=False)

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

    def ticks(self, pixels: float, line: float, width_of: Callable[[str], float]) -> list[Tick]:
        """As many labels as fit side by side, in text with lines of that height."""
        if self.names:
            return self._names_across(pixels, line / 2, width_of)
        widest = max(map(width_of, self.end_texts()))
        return self._numbers(pixels / max(3.5 * line, widest + line))

    def upright_ticks(self, pixels: float, line: float) -> list[Tick]:
        """As many labels as fit one above another."""
        if self.names:
            step = math.ceil(len(self.names) * 0.8 * line / pixels)
            return self._names(range(0, len(self.names), step), NAME_LENGTHS[0])
        return self._numbers(pixels / (2.1 * line))

    def end_texts(self) -> list[str]:
        """The outermost of a dozen ticks or so, which are as wide as any will be."""
        ticks = self._numbers(12)
        return [tick.text for tick in ticks[:2] + ticks[-2:]]

    def _names_across(
        self, pixels: float, gap: float, width_of: Callable[[str], float]
    ) -> list[Tick]:
        shown = range(max(math.ceil(self.low), 0), math.floor(self.high) + 1)
        room = pixels / (self.high - self.low)
        longest = nlargest(5, (self.names[index] for index in shown), key=len)
        for letters in NAME_LENGTHS:
            needed = gap + max(width_of(_abridged(name, letters)) for name in longest)
            if needed <= room:
                break
        step = math.ceil(needed / room)
        return self._names([index for index in shown if index % step == 0], letters)

    def _names(self, indices: Iterable[int], letters: int) -> list[Tick]:
        return [Tick(float(index), _abridged(self.names[index], letters)) for index in indices]

    def _numbers(self, most: float) -> list[Tick]:
        most = max(most, 2.0)
        low, high = self.ends
        wanted = [value for value in self.wanted_ticks if self.low <= value <= self.high]
        if len(wanted) > 1 and np.diff(self.place(wanted)).min() * most >= high - low:
            values = wanted
        elif self.log and high - low >= 1:
            multiples = (1, 2, 5) if 3 * (high - low) <= most else (1,)
            powers = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / most))
            values = [multiple * 10.0**power for power in powers for multiple in multiples]
            values = [value for value in values if self.low * 0.999 <= value <= self.high * 1.001]
        else:
            size = round_up(max((self.high - self.low) / most, 1 if self.whole else 0), (1, 2, 5))
            first, last = math.ceil(self.low / size - 1e-9), math.floor(self.high / size + 1e-9)
            values = [index * size for index in range(first, last + 1)]
        values = [value for value in values if value >= self.first_tick - 1e-9 * (high - low)]
        return [Tick(float(self.place(value)), self._text(value)) for value in values]

    def _text(self, value: float) -> str:
        if self.percent:
            return f"{number(100 * value, 8)}%"
        if (
            self.suffixes and abs(value) < 1e15
        ):  # Beyond the last suffix, an exponent says it better.
            for suffix, size in SUFFIXES:
                if abs(value) >= size and self.high - self.low >= max(size, 1e4):
                    return number(value / size, 6) + suffix
        return number(value, 10)


def _abridged(name: str, letters: int) -> str:
    """Its middle gives way, since names that start alike mostly differ at their ends."""
    name = " ".join(name.split())
    if len(name) <= letters:
        return name
    tail = (letters - 1) // 2
    return f"{name[: letters - 1 - tail]}…{name[-tail:]}"


@dataclass(frozen=True)
class Line:
    x: ArrayLike
    y: ArrayLike
    ink: Ink
    stroke: Stroke = "solid"
    name: str = ""  # Written at its end, where there is room.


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
    guide: bool = False  # Whether they only point out other marks.


@dataclass(frozen=True)
class Cells:
    """A picture that fills the plot. Cells hold indices into `inks`, or -1; row 0 is lowest.

    With a `span`, it covers that part of the x axis instead.
    """

    grid: NDArray[np.intp]
    inks: Sequence[Ink]
    span: Span | None = None


@dataclass(frozen=True)
class Words:
    """Texts in cells that are 1 wide and 1 high, centred on those points.

    `forms` has a list of texts for each way of writing them, from the fullest to the shortest.
    """

    x: Floats
    y: Floats
    forms: Sequence[Sequence[str]]

    def fitting(self, room: float, width_of: Callable[[str], float]) -> Sequence[str]:
        """The fullest form that fits, if any does."""
        for texts in self.forms:
            if all(width_of(f" {text} ") < room for text in texts):
                return texts
        return []


Mark = Line | Area | Bars | Dots | Cells | Words


@dataclass(frozen=True)
class Key:
    name: str
    ink: Ink
    look: Stroke | Symbol | Literal["box"] = "solid"
    meaning: str = ""  # A longer account, for those who hover over it.
    guide: bool = False  # Whether it names `Dots` that are guides.

    @property
    def stroke(self) -> Stroke:
        """For the lines of what it names."""
        return self.look if self.look in DASH_PATTERNS else "solid"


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
    caption: str = ""  # What it shows, in a line.
    cursor: float | None = None  # Where on the x axis the time cursor stands, if it has one.
    # The chart again for a part of its x axis, with whatever more there is to see there.
    detail: Callable[[Axis], "Chart"] | None = None
    complete: bool = True  # If not, asking for the same detail again brings more of it.
    with_band: Callable[[Band], "Chart"] | None = None  # The chart again, with that kind of band.
    # What it was drawn from, where its marks are thinned, cut or hold only colours. The call must
    # be quick, and the rows safe to go through on another thread.
    numbers: Callable[[], Numbers] | None = None
    hint: str = ""  # What a click does. It follows the caption in the window, but not on paper.
    measured: str = ""  # What its numbers are, if the axes do not say. The caption by default.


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
