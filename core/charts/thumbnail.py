"""The shape of an arm's rewards, in a few bars."""

import numpy as np

from core.native import kernels
from core.world.distributions import Distribution
from core.world.sampling import sample

BARS = 9
PULLS = 600


def thumbnail(distribution: Distribution) -> list[float]:
    """Heights from 0 to 1, from real pulls. Empty until the arm's kernel is ready."""
    if not kernels.loaded([type(distribution)]):
        return []
    rewards = sample(distribution, PULLS)
    low, high = distribution.support()
    values, counts = np.unique(rewards, return_counts=True)
    if len(values) <= 2 and (low, high) == (0, 1):
        counts = np.array([(rewards < 0.5).sum(), (rewards >= 0.5).sum()])
        return list(counts / PULLS)
    if len(values) == 1:
        return [0, 0, 1, 0, 0]
    if len(values) > 2 * BARS:
        if (low, high) != (0, 1):  # A long tail would squeeze the rest into one bar.
            low, high = np.quantile(rewards, [0.002, 0.99])
        counts, _ = np.histogram(rewards.clip(low, high), BARS, (low, high))
    return list(counts / counts.max())
