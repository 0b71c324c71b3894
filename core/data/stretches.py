"""Whether a log's arm was chosen for a whole stretch of rows at a time, such as a day."""

import numpy as np

from core.basics.arrays import Floats
from core.data.logged import Logged
from core.data.observations import Codes
from core.data.times import time_order
from core.maths.chance import is_beyond_chance

FEW_SWITCHES = 0.75  # As a share of those that a choice for each row would bring.


def find_stretches(log: Logged) -> Codes | None:
    """Numbers each row's unbroken run of one arm. None if arms were chosen row by row."""
    day = log.times.day
    # Times of day are slow to read, so the days alone are tried first.
    if not _switches_seldom(
        log, np.arange(log.rows) if day is None else time_order(day.astype(float))
    ):
        return None
    moments = log.times.moments()
    if moments is None:
        moments = np.zeros(log.rows)
    order = time_order(moments)
    arms = log.arms[order]
    if not _switches_seldom(log, order) or _is_sorted_by_arm(arms, moments[order]):
        return None
    stretch = np.empty(log.rows, np.int64)
    stretch[order] = np.cumsum(np.diff(arms, prepend=arms[0]) != 0)
    return stretch


def _switches_seldom(log: Logged, order: Codes) -> bool:
    """The propensities and the arms' shares each say how often it should. The lower is taken."""
    switches = np.diff(log.arms[order]) != 0
    chances = 1 - log.propensities[order][:-1]
    if log.users is not None:  # A user may well keep one arm.
        is_new_user = np.diff(log.users[order]) != 0
        switches, chances = switches[is_new_user], chances[is_new_user]
    shares = np.bincount(log.arms) / log.rows
    expected = float(min(chances.sum(), len(switches) * (1 - shares @ shares)))
    seen = int(np.count_nonzero(switches))
    if seen >= FEW_SWITCHES * expected:
        return False
    return is_beyond_chance((expected - seen) ** 2 / expected, freedom=1)


def _is_sorted_by_arm(arms: Codes, moments: Floats) -> bool:
    """Whether most moments list several arms, once each and always in the same order."""
    is_same_moment = np.diff(moments) == 0
    moment = np.cumsum(np.append(0, ~is_same_moment))
    ends = np.flatnonzero(is_same_moment & (np.diff(arms) != 0))
    if 2 * len(np.unique(moment[ends])) <= moment[-1] + 1:
        return False
    steps = set(zip(arms[ends].tolist(), arms[ends + 1].tolist(), strict=True))
    if any((second, first) in steps for first, second in steps):
        return False
    runs = len(ends) + moment[-1] + 1
    return bool(runs == len(np.unique(moment * (arms.max() + 1) + arms)))
