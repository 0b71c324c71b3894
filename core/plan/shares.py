"""The traffic that Thompson sampling and its top-two form give each arm, for many runs at once.

`core.maths.posteriors` answers the same question for one set of arms, to five decimals. A plan asks
it a million times and needs only two or three, so this is a compiled sum over a graded grid.
"""

from collections.abc import Callable
from math import inf, sqrt

import numpy as np

from core.basics.arrays import Floats
from core.maths.special import exp, log
from core.native import kernels
from core.native.calls import attach, prototype
from core.native.compiled import Arguments, Array, Setting, WholeSetting

MOST_CELLS = 4096
REACH, FINEST, CORE = 9.0, 0.4, 2.5  # In standard deviations of an arm's log odds.


class Shares(kernels.Kernel):
    leader_share = Setting[float]()
    redraws = WholeSetting()
    a = Array()  # [run, arm]
    b = Array()
    shares = Array()

    # Working space.
    centres = Array()
    spreads = Array()
    weights = Array()
    redrawn = Array()
    middles = Array()
    widths = Array()
    softplus = Array()
    all_below = Array()
    any_above = Array()
    masses = Array()  # [arm, cell]
    below = Array()

    @classmethod
    def entry(cls) -> Callable[..., float]:
        def perform(numbers: int, arrays: int, arms: int) -> float:
            work = attach(cls, numbers, arrays, 0, 0, arms)
            for run in range(len(work.a) // arms):
                cells = work.lay_grid(run * arms)
                work.weigh(run * arms, cells)
                if work.leader_share < 1:
                    work.add_challengers(run * arms, cells)
            return 0.0

        return perform

    def lay_grid(self, first: int) -> int:
        """Cells of log odds that are narrow near each posterior and widen away from all of them."""
        z, end = inf, -inf
        for arm in range(self.arms):
            a, b = self.a[first + arm], self.b[first + arm]
            self.centres[arm], self.spreads[arm] = log(a / b), sqrt(1 / a + 1 / b)
            z = min(z, self.centres[arm] - REACH * self.spreads[arm])
            end = max(end, self.centres[arm] + REACH * self.spreads[arm])
        cells = 0
        while z < end and cells < MOST_CELLS:
            width = inf
            for arm in range(self.arms):
                width = min(width, max(self.spreads[arm], abs(z - self.centres[arm]) * (1 / CORE)))
            self.middles[cells], self.widths[cells] = z + FINEST * width / 2, FINEST * width
            z, cells = z + FINEST * width, cells + 1
        for cell in range(cells):
            self.softplus[cell], self.all_below[cell] = log(1 + exp(self.middles[cell])), 1.0
        return cells

    def weigh(self, first: int, cells: int) -> None:
        """Each arm's chance of the largest draw: that it lands in a cell, and all others below."""
        # `below` is divided by, so it has a floor: as low as leaves its product over arms a float.
        floor = 10.0 ** -min(15.0, 250 / self.arms)
        for arm in range(self.arms):
            a, b, row = self.a[first + arm], self.b[first + arm], arm * MOST_CELLS
            peak, total = a * self.centres[arm] - (a + b) * log(1 + a / b), 0.0
            for cell in range(cells):
                height = a * self.middles[cell] - (a + b) * self.softplus[cell] - peak
                self.masses[row + cell] = exp(max(height, -200.0)) * self.widths[cell]
            for cell in range(cells):
                self.below[row + cell] = total + self.masses[row + cell] / 2
                total += self.masses[row + cell]
            for cell in range(cells):
                self.masses[row + cell] *= 1 / total
                self.below[row + cell] = max(self.below[row + cell] * (1 / total), floor)
                self.all_below[cell] *= self.below[row + cell]
        for arm in range(self.arms):
            chance, row = 0.0, arm * MOST_CELLS
            for cell in range(cells):
                chance += self.masses[row + cell] * self.all_below[cell] / self.below[row + cell]
            self.shares[first + arm] = chance
        self.normalise(first)

    def add_challengers(self, first: int, cells: int) -> None:
        """A challenger wins one of the redraws; or, if the leader wins them all, was runner-up."""
        by_redraws = 0.0
        for arm in range(self.arms):
            p, all_won, found = self.shares[first + arm], 1.0, 0.0
            for _ in range(self.redraws):
                found, all_won = found + all_won, all_won * p
            self.weights[arm], self.redrawn[arm] = all_won, p * found
            by_redraws += p * found
        for cell in range(cells):
            self.any_above[cell] = 0
        for arm in range(self.arms):
            for cell in range(cells):
                self.any_above[cell] += self.odds_above(arm, cell)
        for arm in range(self.arms):
            p, second, row = self.shares[first + arm], 0.0, arm * MOST_CELLS
            for cell in range(cells):
                one_above = max(self.any_above[cell] - self.odds_above(arm, cell), 0.0)
                second += (
                    self.masses[row + cell]
                    * self.all_below[cell]
                    / self.below[row + cell]
                    * one_above
                )
            challenges = p * (by_redraws - self.redrawn[arm]) + second
            self.shares[first + arm] = self.leader_share * p + (1 - self.leader_share) * challenges
        self.normalise(first)

    def odds_above(self, arm: int, cell: int) -> float:
        return float(self.weights[arm] * (1 / self.below[arm * MOST_CELLS + cell] - 1))

    def normalise(self, first: int) -> None:
        total = 0.0
        for arm in range(self.arms):
            total += self.shares[first + arm]
        for arm in range(self.arms):
            self.shares[first + arm] /= total


def thompson_shares(a: Floats, b: Floats, leader_share: float = 1, redraws: int = 0) -> Floats:
    """For Beta(a, b) posteriors, with a row for each run."""
    arms, shares = len(a[0]), np.empty(a.shape)
    sizes = dict.fromkeys(["centres", "spreads", "weights", "redrawn"], arms)
    sizes |= dict.fromkeys(["middles", "widths", "softplus", "all_below", "any_above"], MOST_CELLS)
    sizes |= dict.fromkeys(["masses", "below"], arms * MOST_CELLS)
    given = {"a": a, "b": b, "shares": shares, "leader_share": leader_share, "redraws": redraws}
    arguments = Arguments(Shares, given | {name: np.empty(size) for name, size in sizes.items()})
    prototype(Shares)(kernels.address(Shares))(arguments.numbers_at, arguments.arrays_at, arms)
    return shares
