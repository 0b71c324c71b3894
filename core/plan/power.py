"""How often a design proves that the best arm beats the control."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from core.basics.arrays import Floats
from core.plan.designs import Day

FALSE_POSITIVE_RATE = 0.05
FEWEST_COUNTED_RUNS = 100  # With fewer, a power could be off by more than ten points.


@dataclass(frozen=True)
class Power:
    """Adaptive traffic breaks the z-test's usual threshold, so each design gets its own."""

    real_z: Floats  # The best arm's z, in each run that counts: where it is not the control.
    null_z: Floats  # The largest z, in each run where no arm is better than another.

    @classmethod
    def of(cls, real: Day, null: Day) -> "Power":
        best = real.rates.argmax(axis=1)
        best_z = real.z[np.arange(len(best)), best]
        return cls(best_z[best > 0], largest_z(null))

    @property
    def runs(self) -> int:
        return len(self.real_z)

    @property
    def known(self) -> bool:
        return self.runs >= FEWEST_COUNTED_RUNS

    @property
    def threshold(self) -> float:
        return self._threshold_for(FALSE_POSITIVE_RATE)

    @property
    def failures(self) -> Floats:
        """1 for each run that counts and proved nothing, and 0 for the others."""
        return (self.real_z <= self.threshold).astype(float)

    @property
    def chance(self) -> float:
        """NaN where too few runs count."""
        return self._chance_at(FALSE_POSITIVE_RATE) if self.known else np.nan

    @property
    def threshold_error(self) -> float:
        """The standard error that `chance` has because the threshold is itself an estimate."""
        rate = FALSE_POSITIVE_RATE
        two_errors = 2 * sqrt(rate * (1 - rate) / len(self.null_z))
        strict, lax = self._chance_at(rate - two_errors), self._chance_at(rate + two_errors)
        return max(self.chance - strict, lax - self.chance) / 2

    def _threshold_for(self, false_positive_rate: float) -> float:
        return float(np.quantile(self.null_z, 1 - false_positive_rate, method="higher"))

    def _chance_at(self, false_positive_rate: float) -> float:
        return float((self.real_z > self._threshold_for(false_positive_rate)).mean())


def largest_z(day: Day) -> Floats:
    """In each run, the z of the arm that looks best against the control."""
    return np.asarray(day.z[:, 1:].max(axis=1))
