"""What some data says about each arm's mean."""

from dataclasses import dataclass

import numpy as np

from core.basics.arrays import Floats


@dataclass(frozen=True)
class Estimates:
    """Each arm's mean, and the number of independent trials that it is worth.

    The mean of an arm that is worth no trials is NaN.
    """

    means: Floats
    trials: Floats

    @property
    def totals(self) -> Floats:
        return np.where(self.trials > 0, self.means * self.trials, 0)
