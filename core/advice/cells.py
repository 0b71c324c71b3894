"""The data summed up by arm and day, and the means that make arms comparable."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.advice.units import Units, renumbered, sums
from core.basics.arrays import Floats, ratio
from core.data.observations import Codes
from core.maths.estimates import Estimates

ROUNDING = 1e-9  # Means closer than this share of their size differ only by rounding.
MOST_STEPS = 500
PIECE = 2**20


@dataclass(frozen=True)
class Cells:
    """An item for each arm on each day that it was shown. Without dates, there is one day.

    If the data has segments, each segment of a day counts as a day of its own.
    """

    arms: int
    arm: Codes
    day: Codes
    trials: Floats
    mean: Floats
    squares: Floats
    segments: int = 1  # In each day.

    @classmethod
    def of(cls, units: Units, by_day: bool) -> "Cells":
        """Unequal weights count as fewer trials: (Σ weight)² / Σ weight², after Kish."""
        day = units.day.astype(np.promote_types(units.day.dtype, np.int32)) if by_day else 0
        keys, cell = renumbered(day * units.arms + units.arm)

        def summed(values_of: Callable[[slice], Floats]) -> Floats:
            """In pieces, since a long log has no room for several more copies of a column."""
            total = np.zeros(len(keys))
            for start in range(0, len(cell), PIECE):
                rows = slice(start, start + PIECE)
                total += sums(cell[rows], values_of(rows), len(keys))
            return total

        def weighted_squares(rows: slice) -> Floats:
            deviations = ratio(units.total[rows], units.trials[rows]) - mean[cell[rows]]
            squares = units.squares[rows] + units.trials[rows] * deviations**2
            return units.weight[rows] ** 2 * squares

        weights = summed(lambda rows: units.weight[rows] * units.trials[rows])
        mean = ratio(summed(lambda rows: units.weight[rows] * units.total[rows]), weights)
        squared_weights = summed(lambda rows: units.weight[rows] ** 2 * units.trials[rows])
        trials = weights * ratio(weights, squared_weights)
        squares = summed(weighted_squares) * ratio(trials, squared_weights)
        shown = trials > 0
        days, arms = np.divmod(keys[shown], units.arms)
        return cls(units.arms, arms, days, trials[shown], mean[shown], squares[shown])

    def by_arm(self, values: Floats) -> Floats:
        return sums(self.arm, values, self.arms)

    def on_same_day(self, values: Floats) -> Floats:
        """For each cell, the sum over all the cells of its day."""
        return sums(self.day, values)[self.day]

    @cached_property
    def arm_trials(self) -> Floats:
        return self.by_arm(self.trials)

    @property
    def overall_mean(self) -> float:
        return float(self.trials @ self.mean / self.trials.sum())

    @property
    def overall_variance(self) -> float:
        """Of all the rewards, whatever their arm."""
        between = self.trials @ (self.mean - self.overall_mean) ** 2
        return float((self.squares.sum() + between) / max(self.trials.sum() - 1, 1))

    @property
    def _rivalled(self) -> Floats:
        """Each cell's trials, each counted by the share of its day that went to other arms."""
        return self.trials * (1 - self.trials / self.on_same_day(self.trials))

    @cached_property
    def overlap(self) -> Floats:
        """Each arm's trials, each counted by the share of its day that went to other arms."""
        return self.by_arm(self._rivalled)

    @property
    def efficiency(self) -> Floats:
        """The share of each arm's trials that comparing within days keeps: 1 if the split held."""
        steady_overlap = self.arm_trials * (1 - self.arm_trials / self.trials.sum())
        return np.minimum(ratio(self.overlap, steady_overlap), 1)

    def by_traffic(self, worth: Floats, comparison: Codes) -> Floats:
        """A weight for each cell, by which every segment counts as it does in the traffic.

        Otherwise evenly split segments would count for more, and an arm that is better only there
        could win. `worth` is how much a cell tells. Each `comparison` is scaled so that its
        weighted worth is what its unequal weights leave of it, after Kish.
        """
        if self.segments == 1:
            return np.ones(len(worth))
        segment = self.day % self.segments
        _, group = renumbered(comparison.astype(np.int64) * self.segments + segment)
        weights = ratio(sums(segment, self.trials)[segment], sums(group, worth)[group])
        scales = ratio(sums(comparison, weights * worth), sums(comparison, weights**2 * worth))
        return np.asarray(weights * scales[comparison])

    def pooled(self) -> Estimates:
        """Each arm's mean over all its days."""
        means = ratio(self.by_arm(self.trials * self.mean), self.arm_trials, np.nan)
        return Estimates(means, self.arm_trials)

    def within_days(self) -> Estimates:
        """Each arm's mean, had they all shared every day alike.

        It is the least-squares fit of reward = the day's level + the arm's effect, found in steps.
        """
        if self.segments > 1:
            return self._within_segments()
        effects, day_trials = np.zeros(self.arms), self.on_same_day(self.trials)
        for _ in range(MOST_STEPS):
            levels = self.mean - effects[self.arm]
            surplus = levels - self.on_same_day(self.trials * levels) / day_trials
            # Half, since an arm's rivals take their own steps to meet it.
            step = ratio(self.by_arm(self.trials * surplus), self.overlap) / 2
            effects += step
            if np.abs(step).max() <= ROUNDING * np.abs(effects).max():
                break
        means = self.overall_mean + effects - np.average(effects, weights=self.arm_trials)
        return Estimates(
            np.where(self.overlap > 0, means, np.nan), self.arm_trials * self.efficiency
        )

    def _within_segments(self) -> Estimates:
        trials = self.trials * self.by_traffic(self._rivalled, np.zeros_like(self.arm))
        kept = trials > 0  # A segment that had only one arm compares nothing.
        weighted = Cells(
            self.arms,
            self.arm[kept],
            self.day[kept],
            trials[kept],
            self.mean[kept],
            self.squares[kept],
        )
        found = weighted.within_days()
        known = np.isfinite(found.means)
        level = np.average(found.means[known], weights=self.arm_trials[known])
        means = found.means - level + self.overall_mean
        return Estimates(means, np.minimum(found.trials, self.arm_trials))
