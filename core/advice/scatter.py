"""Whether the gap between two arms moves from period to period more than its trials explain.

If each arm has good and bad days of its own, more trials on those days settle nothing: the days
are the units. If a good day tends to follow a good day, they are worth fewer units still.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.advice.units import renumbered, sums
from core.basics.arrays import Floats, ratio
from core.data.observations import Codes

# The chance of doubting a steady gap. It is high, since a doubt only delays a choice.
DOUBT = 0.05
FEWEST_FOR_CORRELATION = 8  # Periods.
MOST_CORRELATION = 0.99


@dataclass(frozen=True)
class Products:
    """Of one period's score and size with another's, so that the mean gap can be taken off last."""

    scores: Floats
    mixed: Floats
    sizes: Floats

    def summed(self, total: Callable[[Floats], Floats]) -> "Products":
        return Products(*(total(getattr(self, each.name)) for each in fields(self)))

    def about(self, gap: Floats) -> Floats:
        """The products of the surprises, each of which is score - size × gap."""
        return self.scores - gap * self.mixed + gap**2 * self.sizes


@dataclass(frozen=True)
class Periods:
    """An item for each rival in each period that it shared with the leader, in order of time."""

    arm: Codes
    period: Codes
    size: Floats
    score: Floats

    @classmethod
    def of(cls, arm: Codes, period: Codes, size: Floats, score: Floats) -> "Periods":
        """Adds up the items of the same arm and period, such as a day's segments."""
        periods = int(period.max()) + 1
        keys, item = renumbered(arm.astype(np.int64) * periods + period)
        size, score = sums(item, size), sums(item, score)
        shared = size > 0
        return cls(keys[shared] // periods, keys[shared] % periods, size[shared], score[shared])

    def scatter(self, total: Callable[[Floats], Floats], variance: Floats) -> "Scatter":
        """`total` sums the items, and `variance` is the summed score's if only trials matter."""
        size, score = self.size, self.score
        follows = np.diff(self.arm, prepend=-1) == 0
        last_size, last_score = (np.where(follows, np.roll(of, 1), 0) for of in (size, score))
        squares = Products(score**2, 2 * score * size, size**2)
        neighbours = Products(
            score * last_score, score * last_size + size * last_score, size * last_size
        )
        gap = ratio(total(score), total(size))
        return Scatter(
            periods=total(np.ones(len(size))),
            even_periods=ratio(total(size) ** 2, total(size**2)),
            squares=np.maximum(ratio(squares.summed(total).about(gap), variance), 0),
            neighbours=ratio(neighbours.summed(total).about(gap), variance),
        )


@dataclass(frozen=True)
class Scatter:
    """Of the periods' gaps about their mean, against the variance that the trials explain."""

    periods: Floats
    even_periods: Floats  # How many periods of equal size they are worth.
    squares: Floats  # The sum of the squared surprises.
    neighbours: Floats  # The sum of each surprise times the one before.

    @property
    def misfit(self) -> Floats:
        """Chi-squared, with periods counted by their size, so that a tiny one raises no doubt."""
        return self.squares * self.even_periods

    @cached_property
    def correlation(self) -> Floats:
        """Between neighbouring periods, or 0 where it is not plain."""
        from scipy.special import ndtri

        seen = ratio(self.neighbours, self.squares)
        # A short series understates it by about this much.
        unbiased = seen + ratio(1 + 4 * seen, self.periods)
        # Too low a value does far more harm than too high a one, so half a standard error is added.
        cautious = unbiased + np.sqrt(ratio(np.maximum(1 - seen**2, 0), self.periods)) / 2
        is_plain = seen * np.sqrt(self.periods) > -ndtri(DOUBT)
        is_plain &= self.periods >= FEWEST_FOR_CORRELATION
        return np.where(is_plain, np.minimum(cautious, MOST_CORRELATION), 0)

    @cached_property
    def is_unsteady(self) -> NDArray[np.bool_]:
        from scipy.special import chdtrc

        scatters = chdtrc(np.maximum(self.even_periods - 1, 1), self.misfit) < DOUBT
        return np.asarray((self.periods > 1) & (scatters | (self.correlation > 0)))

    @cached_property
    def freedom(self) -> Floats:
        """One less than the number of independent periods that these are worth."""
        worth = self.even_periods * (1 - self.correlation) / (1 + self.correlation)
        return np.maximum(worth - 1, 1)

    @cached_property
    def inflation(self) -> Floats:
        """How many times larger the score's variance is than the trials explain. At least 1."""
        by_periods = self.misfit / self.freedom
        return np.where(self.is_unsteady, np.maximum(by_periods, 1), 1)

    def widening(self, z: Floats) -> Floats:
        """What `z` must be divided by. Few periods give only a rough variance, so it is a t."""
        from scipy.special import ndtri, stdtr

        tail = stdtr(self.freedom, -np.abs(z) / np.sqrt(self.inflation))
        as_normal = -ndtri(np.maximum(tail, np.finfo(float).tiny))
        return np.where(self.inflation > 1, np.maximum(ratio(np.abs(z), as_normal), 1), 1)
