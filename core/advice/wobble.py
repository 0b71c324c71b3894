"""How far each arm's true mean may wobble from date to date, given the scatter seen so far.

A few dates cannot show a wobble, and a mild one hides in the trials' noise for weeks. So a lead is
judged at every size of wobble, each weighed by how well it fits the dates' gaps. At first the
largest counts heavily. Dates that agree with each other then rule it out.
"""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from core.basics.arrays import Floats

MOST_WOBBLE = 0.4  # A date's sd, as a share of the mean. A larger one is left for `Scatter` to see.
STEPS = 16
FEWEST_DATES = 1.5  # To show a scatter. Two dates of unequal size are worth less than 2.
# The prior is even in the log of the inflation, with a weight of 1 for each factor of e. No wobble
# and the most have these weights besides. They were set by simulation, to keep the risk under 5%.
STEADY_WEIGHT, MOST_WEIGHT = 5.0, 5.0


@dataclass(frozen=True)
class Wobble:
    """An item for each rival. An inflation is a variance over that which the trials explain."""

    dates: Floats  # How many of equal size they are worth.
    misfit: Floats  # Chi-squared, of the dates' gaps about their mean.
    most_inflation: Floats  # At `MOST_WOBBLE`.
    dilution: Floats  # 1, unless the dates' rows have less noise than the users who are compared.

    @classmethod
    def of(cls, dates: Floats, misfit: Floats, relative_error: Floats) -> "Wobble":
        """`relative_error` is the variance of the gap by its trials, over the squared mean."""
        dates = np.maximum(dates, 1)
        most = 1 + 2 * MOST_WOBBLE**2 / dates / np.maximum(relative_error, 1e-30)
        return cls(dates, misfit, most, np.ones(len(dates)))

    def only(self, rival: int) -> "Wobble":
        return Wobble(*(getattr(self, each.name)[[rival]] for each in fields(self)))

    def grown(self, factor: Floats | float) -> "Wobble":
        """With that many times the dates, and the new ones as scattered as the old."""
        # The first date or two say little about that, so two steady ones are counted in.
        misfit_a_date = np.maximum((self.misfit + 2) / (self.dates + 1), 1)
        added = self.dates * (factor - 1)
        return replace(self, dates=self.dates + added, misfit=self.misfit + added * misfit_a_date)

    @cached_property
    def _daily_inflations(self) -> Floats:
        return np.asarray(self.most_inflation ** np.linspace(0, 1, STEPS)[:, None])

    @property
    def inflations(self) -> Floats:
        """Of the lead's variance, with a row for each size of wobble, from none to the most."""
        return 1 + (self._daily_inflations - 1) * self.dilution

    @property
    def log_chances(self) -> Floats:
        """Of each row of `inflations`, given the scatter."""
        step = np.maximum(np.log(self.most_inflation), 1e-9) / (STEPS - 1)
        prior = np.tile(step, (STEPS, 1))
        prior[0] = step / 2 + STEADY_WEIGHT
        prior[-1] = step / 2 + MOST_WEIGHT
        inflations = self._daily_inflations
        log_fit = -((self.dates - 1) * np.log(inflations) + self.misfit / inflations) / 2
        return normalised(np.log(prior) + log_fit)

    @property
    def expected_inflation(self) -> Floats:
        return np.asarray((np.exp(self.log_chances) * self.inflations).sum(axis=0))

    def final_z(self, steady_z: Floats) -> Floats:
        """For a single look, which needs no prior: Student's test on the dates' gaps, as a z.

        A lead that is beyond the most wobble does not need the dates to agree.
        """
        from scipy.special import ndtri, stdtr

        freedom = np.maximum(self.dates, FEWEST_DATES) - 1
        inflation = 1 + (self.misfit / freedom - 1) * self.dilution
        t = steady_z / np.sqrt(np.maximum(inflation, 1e-30))
        by_dates = np.where(self.dates < FEWEST_DATES, 0, -ndtri(stdtr(freedom, -t)))
        return np.asarray(np.maximum(by_dates, steady_z / np.sqrt(self.inflations[-1])))


def normalised(log_weights: Floats) -> Floats:
    """So that each column's weights add up to 1."""
    shifted = log_weights - log_weights.max(axis=0)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=0)))
