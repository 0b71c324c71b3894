"""A log's rows, dealt into folds, and how far they are independent of each other."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from core.basics.arrays import GOLDEN_RATIO, Floats
from core.data.observations import Codes
from core.world.log import Log

FOLDS = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class Sample(Log):
    """A log less its features, with the rows in the order of their folds.

    A unit is a stretch of rows whose arm was chosen once, or else a user, or else a row. `users`
    is None unless some user has several rows.
    """

    folds: list[slice]
    order: Codes  # Each row's place in the log.

    @classmethod
    def of(cls, log: Log, stretches: Codes | None) -> "Sample":
        user = log.users if log.users is not None and np.bincount(log.users).max() > 1 else None
        unit = np.arange(log.rows) if user is None else user
        if stretches is not None:
            unit = stretches
        # Multiples of the golden ratio fall in step with no cycle, such as arms that take turns.
        fold = (unit * GOLDEN_RATIO % 1 * FOLDS).astype(np.int8)
        order = np.argsort(fold, kind="stable")
        bounds = np.searchsorted(fold[order], np.arange(FOLDS + 1)).tolist()
        return cls(
            names=log.names,
            arms=log.arms[order],
            rewards=log.rewards[order],
            propensities=log.propensities[order],
            file_rows=log.file_rows[order],
            propensities_given=log.propensities_given,
            users=None if user is None else user[order],
            folds=[slice(start, stop) for start, stop in pairwise(bounds)],
            order=order,
            stretches=None if stretches is None else stretches[order],
        )

    @property
    def arm_count(self) -> int:
        return len(self.names)

    def by_unit(self, values: Floats) -> Floats:
        """The sum over each unit's rows."""
        unit = self.users if self.stretches is None else self.stretches
        return values if unit is None else np.asarray(np.bincount(unit, values), float)

    @cached_property
    def has_fixed_chances(self) -> bool:
        """Whether each arm had the same propensity in all its rows."""
        of_arm = np.zeros(self.arm_count)
        of_arm[self.arms] = self.propensities
        return bool(np.allclose(self.propensities, of_arm[self.arms], rtol=1e-3, atol=0))

    @cached_property
    def rows_together(self) -> float:
        """How many rows the typical row's unit has."""
        return typical_size(self.by_unit(np.ones(self.rows)))

    @cached_property
    def clumping_about_mean(self) -> float:
        """Like `clumping`, but about the mean of all rows: from 1 to about `rows_together`."""
        surprise = self.rewards - self.rewards.mean()
        if not surprise.any():
            return self.rows_together
        of_units = self.by_unit(surprise)
        return max(1.0, float(of_units @ of_units / (surprise @ surprise)))


def typical_size(sizes: Floats) -> float:
    """Their mean, with each counted in proportion to its size. None may be negative."""
    total = sizes.sum()
    return float(sizes @ sizes / total) if total else 0.0


def effective_count(sizes: Floats) -> float:
    """How many equal items they are worth: (their sum)² / (the sum of their squares)."""
    total = sizes.sum()
    return float(total / typical_size(sizes)) if total else 0.0
