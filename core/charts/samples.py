"""A track's rounds in a part of its run, as finely as a plot can use them.

A wide part comes from the track's overview. A narrow one is replayed, for a few milliseconds at a
time: what is still missing when they are up is fetched by the next call.
"""

import math
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from core.basics.arrays import Floats
from core.engine.recording import Rounds
from core.engine.records import RoundRow
from core.live.track import Track

REPLAY_SECONDS = 0.01  # For each chart that is made.
FEWEST_ROWS = 128  # With fewer of the overview's rows in a part, it is replayed.
MOST_ROWS = 8192
FIRST_PIECE, PIECE_SECONDS = 16, 0.001
TRUTH_POINTS = 128


class Samples(NamedTuple):
    """The rows of the rounds `first`, `first + step` and so on."""

    first: int
    step: int
    rows: Rounds
    complete: bool = True

    @property
    def rounds(self) -> Floats:
        return self.first + self.step * np.arange(len(self.rows), dtype=float)

    def thinned(self, step: float) -> "Samples":
        """About that many rounds apart. Panning keeps the same rounds, so curves hold still."""
        skip = max(1, math.ceil(step / self.step))
        start = -(self.first // self.step) % skip
        first = self.first + start * self.step
        return Samples(first, self.step * skip, self.rows[start::skip], self.complete)


@dataclass
class _Replayed:
    """What was last fetched for a track. The plots of time all ask for the same rounds."""

    samples: Samples = field(default_factory=lambda: Samples(0, 0, np.empty(0, RoundRow.dtype)))
    truths: dict[int, Floats] = field(default_factory=dict)


_replayed: WeakKeyDictionary[Track, _Replayed] = WeakKeyDictionary()


def replay_deadline() -> float:
    return perf_counter() + REPLAY_SECONDS


def overview_samples(track: Track, low: float, high: float) -> Samples:
    """The rows that the track keeps, for the rounds from `low` to `high`."""
    start = max(int(low // track.stride), 1)
    rows = track.overview[start - 1 : int(high // track.stride)]
    return Samples(start * track.stride, track.stride, rows)


def detailed_samples(track: Track, low: float, high: float, width: float, until: float) -> Samples:
    """The rounds from `low` to `high`, for a plot that is `width` rounds wide."""
    if track.stride == 1 or width >= FEWEST_ROWS * track.stride:
        return overview_samples(track, low, high)
    step = math.ceil(width / MOST_ROWS)
    first = max(int(low // step), 1) * step
    count = max(int((min(high, track.end) - first) // step) + 1, 0)
    replayed = _replayed.setdefault(track, _Replayed())
    known = replayed.samples
    reusable = known.step == step and known.first <= first
    rows = known.rows[(first - known.first) // step :] if reusable else known.rows[:0]
    if len(rows) < count:
        more = _replay(track, first + len(rows) * step, step, count - len(rows), until)
        rows = joined(rows, *more)
        replayed.samples = Samples(first, step, rows)
    return Samples(first, step, rows[:count], complete=len(rows) >= count)


def _replay(track: Track, first: int, step: int, count: int, until: float) -> list[Rounds]:
    """Up to `count` rows, in pieces that grow while they are quick."""
    pieces = []
    size = math.ceil(FIRST_PIECE / step)
    while count > 0 and (began := perf_counter()) < until:
        size = min(size, count)
        pieces.append(track.rows(first, first + (size - 1) * step)[::step])
        first += size * step
        count -= size
        if perf_counter() - began < PIECE_SECONDS:
            size *= 2
    return pieces


def detailed_truths(
    track: Track, low: float, high: float, width: float, until: float
) -> tuple[dict[int, Floats], bool]:
    """The true means at some rounds from `low` to `high`, and whether those are all there."""
    # A power of two keeps most of the rounds as the plot zooms.
    step = 2 ** max(0, math.ceil(math.log2(width / TRUTH_POINTS)))
    wanted = range(max(int(low // step), 1) * step, int(min(high, track.end)) + 1, step)
    replayed = _replayed.setdefault(track, _Replayed())
    truths = {}
    for round in wanted:
        if round in replayed.truths:
            truths[round] = replayed.truths[round]
        elif perf_counter() < until:
            truths[round] = track.truth(round)
    replayed.truths = truths
    return truths, len(truths) == len(wanted)


def joined(*pieces: Rounds) -> Rounds:
    """Joining plain bytes is ten times faster than concatenating records."""
    return np.frombuffer(b"".join(piece.tobytes() for piece in pieces), RoundRow.dtype)
