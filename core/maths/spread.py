"""Intervals for a mean that hold with rare clicks, heavy weights and skewed amounts.

A normal interval fails there in two ways. The sum is skewed, and the rows that matter most may not
have come up at all, so that nothing in the spread shows them. So each end makes room for one more
row, as bad or as good as a row can be, and comes from a gamma distribution with the sum's skew.
For a count of rare clicks this is the exact Poisson interval, and with weights it is close to Fay
and Feuer's interval for a weighted sum of counts.
"""

from dataclasses import dataclass
from math import copysign, sqrt

from core.basics.arrays import Floats

TAIL = 0.025  # The chance of a miss at each end of a 95% interval.
LEAST_SKEW = 1e-4  # Below this, a gamma distribution is as good as normal.


def roughness(units: float) -> float:
    """How much wider an interval must be for a spread that so few units show: Student's t."""
    from scipy.special import ndtri, stdtrit

    units = max(units, 2)
    return float(stdtrit(units - 1, TAIL) / ndtri(TAIL)) * sqrt(units / (units - 1))


@dataclass(frozen=True)
class Spread:
    """How a mean may stray: the sums of the squares and cubes of the units' parts in it."""

    squares: float
    cubes: float

    @classmethod
    def of(cls, parts: Floats, rows: int) -> "Spread":
        squared = parts * parts
        return cls(float(squared.sum()) / rows**2, float(squared @ parts) / rows**3)

    def widened(self, factor: float) -> "Spread":
        return Spread(self.squares * factor**2, self.cubes * factor**3)

    def room_above(self, unseen: float, tail: float = TAIL) -> float:
        """How far above the mean the truth may be. One more row could add `unseen` to it."""
        from scipy.special import gammainccinv, gammaincinv, ndtri

        sd = sqrt(self.squares + unseen**2)
        if sd**3 == 0:
            return 0.0
        # The spread is estimated too, and grows with the mean, which doubles the skew.
        skew = 2 * (self.cubes + unseen**3) / sd**3
        if abs(skew) < LEAST_SKEW:
            return unseen - sd * float(ndtri(tail))
        shape = 4 / skew**2
        quantile = gammainccinv(shape, tail) if skew > 0 else gammaincinv(shape, tail)
        return unseen + sd * float(quantile - shape) / copysign(sqrt(shape), skew)

    def room_below(self, unseen: float, tail: float = TAIL) -> float:
        """How far below the mean the truth may be. One more row could take `unseen` from it."""
        return Spread(self.squares, -self.cubes).room_above(unseen, tail)

    def lead_needed(self, unseen: float, risk: float) -> float:
        """How far above 0 a gap must be to be believed.

        One heavy click skews a gap so much that the gamma's short tail ends within one standard
        error, however small the risk. The other rows' noise does not end there, so a skew may
        raise the bar but never lower it.
        """
        return max(self.room_below(unseen, risk), Spread(self.squares, 0).room_below(unseen, risk))
