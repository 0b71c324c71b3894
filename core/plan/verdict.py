"""Which design loses least and which proves most, as far as the runs can show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from math import ceil, hypot, sqrt

from core.basics import limits
from core.maths.evidence import RISK, Lead, Strength
from core.plan.assess import Assessment
from core.plan.designs import Design
from core.plan.model import Plan
from core.world.values import Draw

RISK_PER_RIVAL = RISK / (len(Design) - 1)


@dataclass(frozen=True)
class Ranking:
    """The design that did best by some measure, and its lead over each rival, nearest first."""

    leader: Design
    leads: Mapping[Design, Lead]

    @property
    def unbeaten(self) -> list[Design]:
        return [rival for rival in self.leads if not self.beats(rival)]

    @property
    def winner(self) -> Design | None:
        return None if self.unbeaten else self.leader

    def beats(self, rival: Design) -> bool:
        return rival in self.leads and self.leads[rival].strength is Strength.CLEAR

    def runs_needed(self, plan: Plan) -> int | None:
        """The plan's runs that would make every lead clear, if a plan may have so many."""
        needed = []
        for rival in self.unbeaten:
            lead = self.leads[rival]
            if lead.runs_needed is None:
                return None
            # Not every run counts toward power.
            needed.append(_rounded_up(lead.runs_needed * plan.runs / lead.runs))
        return max(needed) if needed and max(needed) <= limits.PLAN_RUNS else None


@dataclass(frozen=True)
class Verdict:
    """Both rankings are None if results never steer the split, since all designs are then one.

    `power` is also None where too few runs count toward it.
    """

    losses: Ranking | None
    power: Ranking | None

    @property
    def winner(self) -> Design | None:
        return self.losses.winner if self.losses else None


def judge(plan: Plan, designs: Sequence[Assessment]) -> Verdict:
    if not any(each.steered for each in designs):
        return Verdict(None, None)
    # Sorting is stable, so of designs with equal power the one that loses least leads.
    by_losses = sorted(designs, key=lambda each: each.lost.mean())
    power = _rank_by_power(by_losses) if designs[0].power.known else None
    return Verdict(_rank_by_losses(by_losses, worst_loss(plan)), power)


def _rank_by_losses(in_order: Sequence[Assessment], stake: float) -> Ranking:
    leader, *rivals = in_order
    leads = {each.design: Lead.of(leader.lost, each.lost, stake, RISK_PER_RIVAL) for each in rivals}
    return Ranking(leader.design, leads)


def _rank_by_power(designs: Sequence[Assessment]) -> Ranking:
    leader, *rivals = sorted(designs, key=lambda each: -each.power.chance)
    leads = {}
    for rival in rivals:
        lead = Lead.of(leader.power.failures, rival.power.failures, 1, RISK_PER_RIVAL)
        # A threshold's error is shared by all runs, so their scatter does not show it.
        shared_error = hypot(leader.power.threshold_error, rival.power.threshold_error)
        leads[rival.design] = replace(lead, sd=hypot(lead.sd, shared_error * sqrt(lead.runs)))
    return Ranking(leader.design, leads)


def worst_loss(plan: Plan) -> float:
    """What a run would lose by sending everyone to the worst arm, with the rates far apart."""
    ranges = [_range_of(rate) for rate in plan.rates]
    widest_gap = max(high - low for (_, high), (low, _) in permutations(ranges, 2))
    return widest_gap * plan.visitors * sum(plan.swing(day) for day in range(1, plan.days + 1))


def _range_of(rate: float | Draw) -> tuple[float, float]:
    """The least and the most that a rate can be, all but negligibly."""
    return rate.distribution.likely_range() if isinstance(rate, Draw) else (rate, rate)


def _rounded_up(runs: float) -> int:
    """To the next hundred."""
    return 100 * ceil(runs / 100)
