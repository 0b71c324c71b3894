"""How an arm's `p` or `mean` moves from round to round."""

from dataclasses import dataclass
from enum import IntEnum
from math import pi, sin

from core.maths.parameters import LARGEST
from core.native.compiled import inlined


class Motion(IntEnum):
    WALK = 0
    LINEAR = 1
    SINE = 2


@dataclass(frozen=True)
class Drift:
    """`size` is a walk's sd, a line's end or a sine's amplitude."""

    parameter: str
    motion: Motion
    size: float
    period: float
    low: float
    high: float

    def reach(self, starts: tuple[float, ...]) -> tuple[float, float]:
        if self.motion == Motion.WALK:
            return self.low, self.high
        if self.motion == Motion.LINEAR:
            return min(*starts, self.size), max(*starts, self.size)
        return min(starts) - abs(self.size), max(starts) + abs(self.size)


@inlined
def walk(value: float, step: float, low: float, high: float) -> float:
    value += step
    if low <= value <= high:
        return value
    if high == LARGEST:
        return min(2 * low - value, high)
    # A step may be longer than the range, and so be reflected several times.
    return high - abs((value - low) % (2 * (high - low)) - (high - low))


@inlined
def line(start: float, end: float, elapsed: float, length: float) -> float:
    return start + (end - start) * (elapsed / max(length, 1.0))


@inlined
def swing(amplitude: float, period: float, round: int) -> float:
    return amplitude * sin(2 * pi * (round - 1) / period)
