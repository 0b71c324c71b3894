"""What to do next, given the data so far."""

from dataclasses import dataclass

import numpy as np

from core.basics.arrays import Floats
from core.data.tallies import Observed, is_binary
from core.maths.posteriors import Beliefs, BetaBeliefs, NormalBeliefs
from core.policies.bayesian import shrunk_variance

SURE = 0.95
FEWEST_TRIALS = 30


@dataclass(frozen=True)
class Advice:
    """Without `beliefs`, the rewards have not varied, and so their noise cannot be judged."""

    arms: list[Observed]
    beliefs: Beliefs | None

    @property
    def is_rate(self) -> bool:
        return isinstance(self.beliefs, BetaBeliefs)

    @property
    def p_best(self) -> Floats:
        """Data never makes a rival impossible, though the integration may round it away."""
        if not self.beliefs or len(self.arms) == 1:
            return np.full(len(self.arms), 1 / len(self.arms))
        return np.clip(self.beliefs.p_best, 1e-15, 1 - 1e-15)


def advise(arms: list[Observed]) -> Advice:
    """The posteriors are those of `thompson`, or for other rewards of `thompson-gaussian`."""
    trials, totals = np.array([(arm.trials, arm.total) for arm in arms]).T
    if is_binary(arms):
        return Advice(arms, BetaBeliefs(1 + totals, 1 + trials - totals))
    if all(len(arm.values) == 1 for arm in arms):
        return Advice(arms, None)
    pooled = sum(arm.squares for arm in arms) / (trials - 1).sum()
    variances = np.array([shrunk_variance(arm.squares, arm.trials, pooled) for arm in arms])
    return Advice(arms, NormalBeliefs(totals / trials, np.sqrt(variances / trials)))
