"""The independent pieces of evidence in the data: its rows, or its users."""

from dataclasses import dataclass

import numpy as np

from core.basics.arrays import Floats, ratio
from core.data.observations import Codes, Observations


@dataclass(frozen=True)
class Units:
    """Rows of independent trials. `weight` undoes unequal chances of being shown."""

    arms: int
    arm: Codes
    day: Codes
    trials: Floats
    total: Floats
    squares: Floats
    weight: Floats

    @classmethod
    def of_rows(cls, data: Observations) -> "Units":
        rows = len(data.arm)
        day = np.broadcast_to(0, rows) if data.day is None else data.day
        weight = np.broadcast_to(1.0, rows) if data.propensity is None else 1 / data.propensity
        return cls(len(data.names), data.arm, day, data.trials, data.total, data.squares, weight)

    def merged(self, unit: Codes) -> "Units":
        """One trial for each `unit`, which pays its rows' mean on the first of their days."""
        count = int(unit.max()) + 1
        arm = np.zeros(count, self.arm.dtype)
        arm[unit] = self.arm
        first_day = np.full(count, self.day.max())
        np.minimum.at(first_day, unit, self.day)
        trials = sums(unit, self.trials)
        weights = sums(unit, self.weight * self.trials)
        mean = ratio(sums(unit, self.weight * self.total), weights)
        ones = (trials > 0).astype(float)
        return Units(self.arms, arm, first_day, ones, mean, np.zeros(count), ratio(weights, trials))


@dataclass(frozen=True)
class Users:
    """How users recur in the rows. `unit` numbers each pairing of a user with an arm."""

    unit: Codes
    by_arm: Floats
    count: int
    repeated: int  # Those with several rows.
    crossed: int  # Those in several arms.

    @classmethod
    def of(cls, user: Codes, arm: Codes, arms: int) -> "Users":
        if (user[1:] > user[:-1]).all():  # Nobody comes twice, so there is nothing to pair up.
            return cls(user, np.bincount(arm, minlength=arms).astype(float), len(user), 0, 0)
        pairs, unit = renumbered(user.astype(np.int64) * arms + arm)
        rows, arms_seen = np.bincount(user), np.bincount(pairs // arms)
        by_arm = np.bincount(pairs % arms, minlength=arms).astype(float)
        counts = ((rows > 0).sum(), (rows > 1).sum(), (arms_seen > 1).sum())
        return cls(unit, by_arm, *map(int, counts))

    @property
    def are_the_unit(self) -> bool:
        """Whether users come back to one arm. A few strays do not make their rows independent."""
        return self.repeated > 2 * self.crossed


def sums(group: Codes, values: Floats, groups: int = 0) -> Floats:
    """The sum of the values in each group."""
    return np.asarray(np.bincount(group, values, groups), float)


def renumbered(keys: Codes) -> tuple[Codes, Codes]:
    """The distinct keys in order, and each key's place among them."""
    if keys.max() > 4 * len(keys):
        return np.unique(keys, return_inverse=True)
    # Small keys need no sort, which on a long log would take most of the time and memory.
    used = np.bincount(keys) > 0
    return np.flatnonzero(used), (np.cumsum(used) - 1)[keys]
