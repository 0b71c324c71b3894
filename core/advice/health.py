"""What is amiss in a test, whichever arm leads."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.advice.cells import Cells
from core.basics.arrays import Floats, ratio
from core.maths.chance import is_beyond_chance

DELIBERATE = 2  # An arm with this many times another's traffic was not meant to be level with it.
BARELY = 1 / 20  # Of the typical arm's traffic.
SHIFTED = 0.98  # A shifting split is worth a word once it leaves less than this of the evidence.


@dataclass(frozen=True)
class Health:
    never_shown: list[int]
    barely_shown: list[int]
    split_shifted: bool
    broken_split: tuple[int, int] | None  # The arms furthest above and below an even share.


def check_health(counts: Floats, daily: Cells, has_propensities: bool) -> Health:
    """`counts` has each arm's units. A log with propensities was never meant to be even."""
    shown = counts > 0
    barely = shown & (counts < BARELY * np.median(counts[shown]))
    shifted = not has_propensities and _shifts(daily)
    broken = None if has_propensities or shifted else _broken_split(daily, shown & ~barely)
    return Health(np.flatnonzero(~shown).tolist(), np.flatnonzero(barely).tolist(), shifted, broken)


def _broken_split(daily: Cells, counted: NDArray[np.bool_]) -> tuple[int, int] | None:
    """Whether the split among each day's arms is close to even, and yet beyond chance."""
    is_counted = counted[daily.arm].astype(float)
    even = ratio(daily.on_same_day(daily.trials * is_counted), daily.on_same_day(is_counted))
    arms = np.flatnonzero(counted)
    expected = daily.by_arm(even)[arms]
    fullness = daily.arm_trials[arms] / expected
    if fullness.max() >= DELIBERATE * fullness.min():
        return None
    if not is_beyond_chance(float(expected @ (fullness - 1) ** 2), len(arms) - 1):
        return None
    return int(arms[fullness.argmax()]), int(arms[fullness.argmin()])


def _shifts(daily: Cells) -> bool:
    total, shown = daily.trials.sum(), daily.arm_trials > 0
    if not daily.overlap.any() or daily.efficiency[shown].min() >= SHIFTED:
        return False
    expected = daily.on_same_day(daily.trials) * daily.arm_trials[daily.arm] / total
    misfit = (daily.trials**2 / expected).sum() - total
    return is_beyond_chance(misfit, (shown.sum() - 1) * (len(np.unique(daily.day)) - 1))
