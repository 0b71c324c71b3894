"""What a policy earns a round on a log, and how sure that is.

All the runs read the same rows, so their spread shows only the policy's own luck. Two more doubts
remain, however many runs there are. The rewards are a sample. And a lucky or unlucky start steers
every run alike, so each run is played once more from a random row.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import hypot, sqrt

import numpy as np

from core.basics.arrays import Floats
from core.batch.chunks import Total
from core.batch.results import Result, Summary, summarise
from core.maths.evidence import Lead, margin, unseen_chance
from core.maths.spread import TAIL, Spread, roughness
from core.world.log import Log, LogWorld


@dataclass(frozen=True)
class Replays:
    """Each run's reward per round: in the file's order, and when `shifted` to a random start."""

    log: Log
    rates: Floats
    shifted: Floats
    matched: Floats
    promised: float  # The rounds that a run should get.
    pulls: Floats  # Of each arm, over all the runs.

    @classmethod
    def of(cls, result: Result) -> "Replays":
        world = result.job.world
        assert isinstance(world, LogWorld)
        rates, shifted, matched = result.totals[[Total.RATE, Total.SHIFTED_RATE, Total.MATCHED]]
        promised = min(world.log.expected_matches, world.rounds)
        return cls(world.log, rates, shifted, matched, promised, result.pull_sums)

    @property
    def falls_short(self) -> bool:
        """Whether it matched too few rows for luck to explain. Their count is binomial."""
        return bool(self.matched.mean() < 0.9 * self.promised - 5 * sqrt(self.promised))

    @property
    def skips_unevenly(self) -> bool:
        """Whether it may have passed over whole stretches of the log, which were not typical."""
        return self.falls_short or bool(self.log.partly_offered)

    def rate_summary(self) -> Summary:
        """The interval is for what the policy would earn on fresh visitors."""
        summary, runs = summarise(self.rates), len(self.rates)
        if runs == 1:
            return summary
        least, most = sorted([summary.mean, float(self.shifted.mean())])
        luck = float(margin(self.shifted.std(ddof=1), runs))
        below, above = (hypot(room, luck) for room in self._rooms(TAIL))
        below += unseen_chance(runs) * self._stake
        low, high = np.clip([least - below, most + above], *self.log.extremes).tolist()
        return replace(summary, ci95=(low, high))

    def reward_summary(self, rewards: Floats) -> Summary:
        rounds, (low, high) = float(self.matched.mean()), self.rate_summary().ci95
        return replace(summarise(rewards), ci95=(rounds * low, rounds * high))

    def lead_over(self, rival: "Replays", runs: int, risk: float) -> Lead:
        """In that many runs. The two samples of rewards count as independent, which is cautious."""
        stake = max(self._stake, rival._stake)
        lead = Lead.of(-self.rates[:runs], -rival.rates[:runs], stake, risk)
        shifted = Lead.of(-self.shifted[:runs], -rival.shifted[:runs], lead.stake, risk)
        (below, above), (rival_below, rival_above) = self._rooms(risk / 2), rival._rooms(risk / 2)
        noise = max(hypot(below, rival_above), hypot(above, rival_below))
        shift = abs(lead.mean - shifted.mean)
        return replace(lead, sd=shifted.sd, stake=shifted.stake, shared_noise=noise, shift=shift)

    @property
    def _stake(self) -> float:
        """What a run would lose by locking on to the worst arm."""
        return max(float(self.rates.mean() - self.log.arm_means.min()), 0)

    def _rooms(self, tail: float) -> tuple[float, float]:
        """How far below and above a run's rate the truth may be, for its rewards being a sample."""
        (least, most), rate = self.log.extremes, float(self.rates.mean())
        return (
            self._spread.room_below(max(rate - least, 0) / self._trials, tail),
            self._spread.room_above(max(most - rate, 0) / self._trials, tail),
        )

    @cached_property
    def _trials(self) -> float:
        """How many independent rewards a run's are worth."""
        clumping = self.log.clumping
        if self.log.stretches is not None:  # A handful of them show their spread only roughly.
            of_stretches = np.bincount(self.log.stretches, self._shares)
            typical_share = max(float(of_stretches @ of_stretches), 1 / self.log.rows)
            clumping *= roughness(1 / typical_share) ** 2
        return max(float(self.matched.mean()) / clumping, 1)

    @property
    def _shares(self) -> Floats:
        """Each row's part in the rate, with the arms mixed as the policy mixed them."""
        of_arms = self.pulls / max(self.pulls.sum(), 1)
        return np.asarray(of_arms[self.log.arms] * self.log.weights_within_arms)

    @cached_property
    def _spread(self) -> Spread:
        """That of the log's rewards about the rate, with the arms mixed as the policy mixed them.

        A policy that chooses by visitor finds more clicks than its arms' averages, which scales it.
        """
        log, rate, shares = self.log, float(self.rates.mean()), self._shares
        least, mean = log.extremes[0], float(shares @ log.rewards)
        richer = max((rate - least) / (mean - least), 1) if mean > least else 1
        deviations = log.rewards - mean
        squares = shares * deviations * deviations
        most_variance = max((rate - least) * (log.extremes[1] - rate), float(squares.sum()))
        variance = min(richer * float(squares.sum()), most_variance)
        return Spread(variance / self._trials, float(squares @ deviations) / self._trials**2)
