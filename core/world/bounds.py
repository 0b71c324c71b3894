"""How little regret is possible."""

import numpy as np

from core.world.distributions import Bernoulli, Gaussian
from core.world.world import World


def lai_robbins(world: World) -> float | None:
    """The c in c ln t: in the end, no policy that is good on all arms has less regret."""
    kinds = {arm.kind for arm in world.arms}
    if kinds not in ({Bernoulli}, {Gaussian}) or not all(arm.steady for arm in world.arms):
        return None
    arms = [arm.typical[0] for arm in world.arms]
    means = np.array([arm.expectation() for arm in arms])
    best, worse = means.max(), means < means.max()
    if kinds == {Bernoulli}:
        from scipy.special import rel_entr

        divergences = rel_entr(means[worse], best) + rel_entr(1 - means[worse], 1 - best)
        constant = ((best - means[worse]) / np.maximum(divergences, 1e-300)).sum()
    else:
        variances = np.array([arm.deviation() ** 2 for arm in arms])
        constant = (2 * variances[worse] / (best - means[worse])).sum()
    return float(constant) if 0 < constant < 1e100 else None
