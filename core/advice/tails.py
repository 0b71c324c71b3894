"""Room for the large amounts that an arm has not paid yet.

Between arms with like tails, a missed jackpot is as likely on either side. But an arm with a
heavier tail than its rival's has more of its mean in rare amounts, so it usually seems lower than
it is, and its spread does not show that.
"""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from core.advice.cells import Cells
from core.advice.units import Units
from core.basics.arrays import Floats, ratio

# The lower arm is credited with more amounts as large as its largest: always the least, and more by
# the square of the gap in heaviness. They were set by simulation, on lognormal and Pareto orders.
LEAST_UNSEEN, MOST_UNSEEN = 1.0, 20.0
UNSEEN_BY_HEAVINESS = 80.0


@dataclass(frozen=True)
class Tails:
    """An item for each arm. Both are 0 where the data has no single amounts, as in a summary."""

    heaviness: Floats  # Hill's estimate: the mean log of the top amounts over the next one.
    step: Floats  # What one more of its largest amount would add to its mean.

    @classmethod
    def of(cls, units: Units, whole: Cells) -> "Tails":
        paid = (units.total > 0) & (units.trials == 1)
        arm = units.arm[paid]
        ends = np.cumsum(np.bincount(arm, minlength=units.arms))
        by_arm = np.split(units.total[paid][np.argsort(arm, kind="stable")], ends[:-1])
        largest = np.array([amounts.max(initial=0) for amounts in by_arm])
        excess = np.where(largest > 0, np.maximum(largest - whole.pooled().means, 0), 0)
        heaviness = np.array([_heaviness(amounts) for amounts in by_arm])
        return cls(heaviness, ratio(excess, whole.arm_trials))

    def unseen_gap(self, leader: int, lower_is_better: bool) -> Floats:
        """How much of the leader's lead over each arm such amounts could undo."""
        if lower_is_better:
            step, heavier_by = self.step[leader], self.heaviness[leader] - self.heaviness
        else:
            step, heavier_by = self.step, self.heaviness - self.heaviness[leader]
        unseen = LEAST_UNSEEN + UNSEEN_BY_HEAVINESS * np.maximum(heavier_by, 0) ** 2
        return np.asarray(step * np.minimum(unseen, MOST_UNSEEN))


def _heaviness(amounts: Floats) -> float:
    """From the top 2 √n of them."""
    count = min(isqrt(4 * len(amounts)), len(amounts) - 1)
    if count < 1:
        return 0.0
    logs = np.log(np.partition(amounts, -count - 1)[-count - 1 :])
    return float(logs[1:].mean() - logs[0])
