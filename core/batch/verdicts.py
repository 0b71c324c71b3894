"""Which policy is better, by how much, and how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb

from core.basics.arrays import Floats
from core.batch.results import Result
from core.maths.evidence import FEWEST_RUNS, RISK, Lead, Strength


@dataclass(frozen=True)
class Contestant:
    """`losses` are its runs' regrets; or, where reward is the judge, their rewards negated.

    `stake` is the most by which the losses of two runs can differ in its world.
    """

    name: str
    losses: Floats
    stake: float

    @classmethod
    def of(cls, result: Result, name: str, by_reward: bool, scale: float = 1.0) -> "Contestant":
        stake = result.job.world.regret_span
        if stake is None:
            stake = result.worst_regret
        losses = -result.reward if by_reward else result.regret
        return cls(name, scale * losses, scale * stake)


@dataclass(frozen=True)
class Difference:
    """How much less `better` loses than `worse`, run by run on the same luck."""

    better: str
    worse: str
    lead: Lead

    @property
    def clear(self) -> bool:
        return self.lead.strength is Strength.CLEAR


@dataclass(frozen=True)
class Comparison:
    """Judged on the runs that all the contestants have finished. Each claim has that `risk`."""

    contestants: Sequence[Contestant]
    risk: float
    by_reward: bool

    @cached_property
    def runs(self) -> int:
        return min(len(each.losses) for each in self.contestants)

    @property
    def absent(self) -> list[str]:
        """Those with no runs yet. While there are any, there are no differences."""
        return [each.name for each in self.contestants if not len(each.losses)]

    @cached_property
    def ranking(self) -> list[Contestant]:
        """From the best."""
        return sorted(self.contestants, key=lambda each: each.losses[: self.runs].sum())

    @cached_property
    def differences(self) -> list[Difference]:
        pairs = combinations(self.ranking, 2)
        return [self._difference(*pair) for pair in pairs] if self.runs else []

    @cached_property
    def leads(self) -> list[Difference]:
        """The leader against each rival, from the nearest."""
        leader, *rivals = self.ranking
        return [self._difference(leader, rival) for rival in rivals] if self.runs else []

    @cached_property
    def unsettled(self) -> list[Difference]:
        return [each for each in self.leads if not each.clear]

    @property
    def winner(self) -> str | None:
        return self.ranking[0].name if self.leads and not self.unsettled else None

    @property
    def runs_needed(self) -> int | None:
        """The runs that would name a winner, should the leads hold."""
        if self.leads and self.runs < FEWEST_RUNS:
            return FEWEST_RUNS
        needed = []
        for difference in self.unsettled:
            if difference.lead.runs_needed is None:
                return None
            needed.append(difference.lead.runs_needed)
        return max(needed, default=None)

    def _difference(self, better: Contestant, worse: Contestant) -> Difference:
        losses = better.losses[: self.runs], worse.losses[: self.runs]
        lead = Lead.of(*losses, max(better.stake, worse.stake), self.risk)
        return Difference(better.name, worse.name, lead)


def compare(results: Sequence[Result], risk: float = RISK, names: Sequence[str] = ()) -> Comparison:
    """The pairs share the risk, by Bonferroni's rule, so that all the intervals hold together."""
    by_reward = any(result.job.world.judged_by_reward for result in results)
    named = zip(results, names or [result.job.policy.name for result in results], strict=True)
    contestants = [Contestant.of(result, name, by_reward) for result, name in named]
    return Comparison(contestants, risk / max(comb(len(results), 2), 1), by_reward)
