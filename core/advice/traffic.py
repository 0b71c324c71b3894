"""How fast the data came in, and to which arms."""

from datetime import date
from itertools import pairwise
from statistics import median_low

import numpy as np

from core.advice.cells import Cells
from core.basics.arrays import Floats
from core.data.observations import Codes

RECENT = 0.25  # Of all the traffic.


def days_apart(dates: list[date]) -> int:
    """Each date stands for the usual gap between two, which may be a week or a month."""
    gaps = [(later - earlier).days for earlier, later in pairwise(dates)]
    return median_low(gaps or [1])


def days_covered(dates: list[date]) -> int:
    return days_apart(dates) * len(dates)


def even_dates(day: Codes, trials: Floats) -> float:
    """How many dates of equal traffic these are worth."""
    traffic = np.bincount(day, trials)
    return float(traffic.sum() ** 2 / (traffic @ traffic))


def recent_shares(by_date: Cells) -> Floats:
    """Each arm's share of the last dates. The very last alone may have had only a few rows."""
    so_far = np.cumsum(np.bincount(by_date.day, by_date.trials))
    first_day = np.searchsorted(so_far, (1 - RECENT) * so_far[-1], side="right")
    recent = by_date.by_arm(by_date.trials * (by_date.day >= first_day))
    return np.asarray(recent / recent.sum())
