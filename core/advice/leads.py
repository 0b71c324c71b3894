"""Whether one arm's lead over each rival is real, however often the data was looked at.

The score sums the daily gaps between two arms. While they are equal it is a fair game, whatever
the days' levels and splits. Its evidence is the one-sided normal mixture of Howard, Ramdas,
McAuliffe and Sekhon (2021), which then has at most a 1 / x chance of ever reaching x.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core.advice.cells import ROUNDING, Cells
from core.advice.scatter import Scatter
from core.advice.wobble import Wobble, normalised
from core.basics.arrays import Floats, ratio
from core.data.observations import Observations

RISK = 0.05
# The test is keenest for gaps of about 1 / √size standard deviations: a large and a small one.
MIXTURE_SIZES = (30, 1000)
# With dates, these are the weights of those two sizes and of one date's. A gap as large as a day's
# noise shows within a few weeks, as most tests are meant to. A far larger one needs little help.
DATED_MIXTURE = (0.1, 0.45, 0.45)
MOST_STRETCH = 3  # Without a limit, an arm that pays next to nothing could never be beaten.
FINAL_Z = 1.959964  # A two-sided test at `RISK`.


@dataclass(frozen=True)
class Leads:
    """Sums over days, with an item for each rival. A day's size is n m / (n + m) trials."""

    size: Floats
    score: Floats  # The gap in means, times the size.
    pooled_variance: Floats  # The score's, if both arms' rewards are alike.
    own_variance: Floats  # The score's, from each arm's own rewards.
    widening: Floats | float = 1.0  # Of the score's sd, where the gap is unsteady over time.
    wobble: Wobble | None = None  # None without dates.
    unseen: Floats | float = 0.0  # The score that large amounts, not yet paid, could undo.

    @classmethod
    def by_cell(cls, cells: Cells, leader: int, data: Observations) -> "Leads":
        """The leader against each cell, on that cell's day."""

        def leaders(values: Floats) -> Floats:
            return cells.on_same_day(np.where(cells.arm == leader, values, 0))

        trials, mean = leaders(cells.trials), leaders(cells.mean)
        size = trials * cells.trials / (trials + cells.trials)
        gap = cells.mean - mean if data.lower_is_better else mean - cells.mean
        gap[np.abs(gap) <= ROUNDING * np.abs(mean)] = 0
        squares = leaders(cells.squares) + cells.squares + size * gap**2
        pooled = size * squares / np.maximum(trials + cells.trials - 1, 1)
        error = cells.squares / np.maximum(cells.trials - 1, 1) / cells.trials
        leaders_error = leaders(error)
        if not data.is_rate and data.total.min() >= 0:
            leaders_stretch, rivals_stretch = _stretches(cells, leader)
            leaders_error *= leaders_stretch[cells.arm] ** 2
            error *= rivals_stretch[cells.arm] ** 2
        weight = cells.by_traffic(size, cells.arm)
        size, own = weight * size, size**2 * (leaders_error + error)
        return cls(size, size * gap, weight**2 * pooled, weight**2 * own)

    def summed(self, total: Callable[[Floats], Floats]) -> "Leads":
        variances = total(self.pooled_variance), total(self.own_variance)
        return Leads(total(self.size), total(self.score), *variances)

    def extended(self, trials: float, gaps: Floats, variances: Floats) -> "Leads":
        """After so many more trials of each arm, whose rewards have those gaps and variances."""
        size = np.full(len(self.size), trials / 2)
        return replace(
            self,
            wobble=self.wobble and self.wobble.grown(1 + ratio(size, self.size)),
            size=self.size + size,
            score=self.score + size * gaps,
            pooled_variance=self.pooled_variance + size * variances,
            own_variance=self.own_variance + size * variances,
        )

    def grown(self, factor: float) -> "Leads":
        """With that many times the dates, all like those so far."""
        sums = replace(self.summed(lambda terms: factor * terms), unseen=self.unseen)
        return replace(
            sums, widening=self.widening, wobble=self.wobble and self.wobble.grown(factor)
        )

    def less_unseen(self, gap: Floats | float) -> "Leads":
        return replace(self, unseen=gap * self.size)

    def allowing_for(self, scatter: Scatter, wobble: Wobble | None = None) -> "Leads":
        """`scatter` is the unsteadiness that is plain, and `wobble` what may yet be hidden."""
        return replace(self, widening=scatter.widening(self.z), wobble=wobble)

    @property
    def variance(self) -> Floats:
        """With rare rewards and an uneven split, either variance alone can be far too small."""
        return np.maximum(self.pooled_variance, self.own_variance)

    @property
    def error(self) -> Floats:
        """The variance of the gap in means, by the trials alone."""
        return ratio(self.variance, self.size**2)

    @property
    def z(self) -> Floats:
        return np.asarray(self._steady_z / self.widening)

    @property
    def _steady_z(self) -> Floats:
        """The stretch in `own_variance` is for missed amounts too, so the two do not add up."""
        z = ratio(self.score, np.sqrt(self.variance))
        less_unseen = ratio(self.score - self.unseen, np.sqrt(self.pooled_variance))
        return np.where(self.unseen, np.minimum(z, less_unseen), z)

    @property
    def final_z(self) -> Floats:
        """For a single look."""
        # It has no risk to spare, so here the allowances for missed amounts do add up.
        steady_z = ratio(self.score - self.unseen, np.sqrt(self.variance))
        z = np.asarray(steady_z / self.widening)
        return np.asarray(np.minimum(z, self.wobble.final_z(steady_z))) if self.wobble else z

    @property
    def log_evidence(self) -> Floats:
        by_scatter = self._log_evidence_of(self.z)
        if not self.wobble:
            return by_scatter
        z = self._steady_z / np.sqrt(self.wobble.inflations)
        # Between equal arms, the lead itself would be a sign of a wobble.
        fit_of_lead = -(np.log(self.wobble.inflations) + z**2) / 2
        chances = normalised(self.wobble.log_chances + fit_of_lead)
        by_wobble = np.logaddexp.reduce(chances + self._log_evidence_of(z))
        return np.asarray(np.minimum(by_scatter, by_wobble))

    def _log_evidence_of(self, plain_z: Floats) -> Floats:
        from scipy.special import log_ndtr

        shares = [size / (self.size + size) for size in MIXTURE_SIZES]
        weights: tuple[float, ...] = (0.5, 0.5)
        if self.wobble:
            shares, weights = [*shares, 1 / (self.wobble.dates + 1)], DATED_MIXTURE
        mixtures = []
        for prior_share, weight in zip(shares, weights, strict=True):
            z = plain_z * np.sqrt(1 - prior_share)
            mixtures.append(np.log(2 * weight * np.sqrt(prior_share)) + z**2 / 2 + log_ndtr(z))
        return np.asarray(np.logaddexp.reduce(mixtures))


def _stretches(cells: Cells, leader: int) -> tuple[Floats, Floats]:
    """For each pair, how much larger each arm's rewards would be if it had the pair's mean.

    Amounts such as orders scatter in proportion to their size, so an arm that has missed its
    large ones by chance understates its noise just when it seems to trail.
    """
    trials, totals = cells.arm_trials, cells.by_arm(cells.trials * cells.mean)
    means = ratio(totals, trials)
    common = ratio(totals + totals[leader], trials + trials[leader])
    leaders, rivals = ratio(common, means[leader]), ratio(common, means)
    return leaders.clip(1, MOST_STRETCH), rivals.clip(1, MOST_STRETCH)


@dataclass(frozen=True)
class Bar:
    """What a lead must pass. `final` means that this is the only look, at a planned end."""

    arms: int
    final: bool

    @property
    def evidence(self) -> float:
        """Any of the arms could be chosen wrongly, so they share the risk."""
        return self.arms / RISK

    def passed_by(self, leads: Leads) -> NDArray[np.bool_]:
        if self.final:
            return leads.final_z >= FINAL_Z
        return np.asarray(leads.log_evidence >= np.log(self.evidence))
