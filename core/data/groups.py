"""Rows that have several things in common, such as an arm and a day."""

import numpy as np

from core.basics.arrays import Floats
from core.data.observations import Codes, Observations


def groups(first: Codes, *others: Codes) -> Codes:
    """A number for each row, from 0. Rows that agree in all the codes share it."""
    group = first
    for codes in others:
        keys = group.astype(np.int64) * (int(codes.max()) + 1) + codes
        group = np.unique(keys, return_inverse=True)[1]
    return group


def count(group: Codes) -> int:
    return len(np.unique(group))


def group_sums(group: Codes, values: Floats) -> Floats:
    """For each row, the sum over all the rows of its group."""
    return np.asarray(np.bincount(group, values)[group], float)


def days_of(data: Observations) -> Codes:
    """Without dates, there is one day."""
    return np.zeros(len(data.arm), np.int32) if data.day is None else data.day
