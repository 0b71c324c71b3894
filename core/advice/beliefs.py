"""What each arm's true mean could be, from a prior centred on the data."""

import numpy as np

from core.advice.cells import Cells
from core.basics.arrays import Floats, ratio
from core.maths.estimates import Estimates
from core.maths.posteriors import NormalBeliefs


def noise(whole: Cells) -> Floats:
    """The variance of each arm's rewards: its own or the arms' pooled one, whichever is larger.

    An arm that has not yet shown its rare, large rewards would otherwise look certain.
    """
    freedom = np.maximum(whole.arm_trials - 1, 0)
    squares = whole.by_arm(whole.squares)
    pooled = squares.sum() / max(freedom.sum(), 1)
    if pooled <= 1e-18 * whole.overall_variance:
        # No arm has varied, so only the gaps between them hint at what a reward could do.
        return np.full(whole.arms, whole.overall_variance)
    return np.asarray(np.maximum(ratio(squares, freedom), pooled))


def normal_beliefs(estimates: Estimates, whole: Cells) -> NormalBeliefs:
    """The prior has the mean and variance of all the rewards, so it is worth about one of them."""
    centre = estimates.totals.sum() / estimates.trials.sum()
    variances = noise(whole)
    prior_trials = variances / whole.overall_variance
    trials = estimates.trials + prior_trials
    means = (estimates.totals + prior_trials * centre) / trials
    return NormalBeliefs(means, np.sqrt(variances / trials))


def as_trials(by_user: Estimates, whole: Cells, row_trials: Floats) -> Estimates:
    """The yes-or-no trials that users' rates are worth: from one a user, to one a row."""
    rates = whole.mean
    if_all_or_nothing = whole.trials @ (rates * (1 - rates))
    seen = whole.squares.sum()
    trials_a_user = max(if_all_or_nothing / seen, 1) if seen > 0 else 1
    return Estimates(by_user.means, np.minimum(by_user.trials * trials_a_user, row_trials))
