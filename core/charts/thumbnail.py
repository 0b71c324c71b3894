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
    if len(values) > 2 * BARS:
        ends = (low, high) if (low, high) == (0, 1) else tuple(np.quantile(rewards, [0.002, 0.99]))
        counts = np.bincount(
            ((rewards.clip(*ends) - ends[0]) / ((ends[1] - ends[0]) or 1) * (BARS - 1e-6)).astype(
                int
            ),
            minlength=BARS,
        )
    return list(np.pad(counts, 2 * (len(counts) == 1)) / counts.max())
