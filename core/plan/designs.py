"""Plays a design day by day, for all runs at once. The time does not depend on the traffic."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import count

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats
from core.maths.posteriors import rate_prior
from core.plan.draws import Draws
from core.plan.model import Plan
from core.plan.shares import thompson_shares
from core.policies.best_arm import TopTwoThompson
from core.world.feedback import known_after


class Design(StrEnum):
    EVEN_SPLIT = "even-split"
    ROLL_OUT = "test-then-roll-out"
    THOMPSON = "thompson"
    TOP_TWO = "top-two-thompson"


@dataclass(frozen=True)
class Day:
    """The end of a day, counting late conversions and those before the plan: [run, arm]."""

    rates: Floats
    visitors: Floats
    conversions: Floats
    today: Floats  # Each arm's share of this day's traffic.
    lost: Floats  # [run]
    mean_swing: float
    steered: bool  # Whether results have had any say in the split.
    rolled_out: NDArray[np.intp] | None  # Each run's arm, once a roll-out has chosen.

    @property
    def estimates(self) -> Floats:
        return np.asarray(self.conversions / np.where(self.visitors > 0, self.visitors, np.nan))

    @property
    def z(self) -> Floats:
        """Each arm's one-sided, unpooled z against the control.

        With no evidence it is 0, and with a difference but no noise it is infinite.
        """
        estimates = self.estimates
        variances = estimates * (1 - estimates) / np.maximum(self.visitors, 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            z = (estimates - estimates[:, :1]) / np.sqrt(variances + variances[:, :1])
        return np.where(np.isnan(z), 0, z)


def play(plan: Plan, design: Design, draws: Draws, test_days: int) -> Iterator[Day]:
    rates = draws.rates
    runs, arms = rates.shape
    best_rates = rates.max(axis=1, keepdims=True)
    adaptive = design in (Design.THOMPSON, Design.TOP_TWO)
    # A roll-out is decided on its day, with whatever has arrived, not at the next update.
    update_every = plan.update_every if adaptive else 1

    visitors, conversions = draws.so_far
    has_past = plan.visitors_so_far > 0
    past_days = plan.visitors_so_far / plan.visitors
    lost, total_swing = np.zeros(runs), past_days
    past_visitors, past_conversions = plan.counts_so_far
    prior = rate_prior(past_conversions, past_visitors)  # Flat, if nothing was collected.
    on_the_way: deque[tuple[Floats, Floats]] = deque()
    seen, days_seen = (visitors, conversions), 0
    shares = np.full(rates.shape, 1 / arms) if adaptive else None
    rolled_out = None
    for day in count(1):
        days_arrived = known_after(day - 1, update_every, plan.delay) - days_seen
        for _ in range(days_arrived):
            seen = on_the_way.popleft()
        days_seen += days_arrived
        has_results = has_past or days_seen > 0
        if adaptive and (days_arrived or (has_past and day == 1)):
            shares = _adaptive_shares(design, prior, *seen)
        elif design == Design.ROLL_OUT and rolled_out is None and day > test_days and has_results:
            rolled_out = draws.leaders(day, *seen)
            shares = np.eye(arms)[rolled_out]

        if shares is None:
            today = np.broadcast_to(_in_turn(plan, day) - _in_turn(plan, day - 1), rates.shape)
        else:
            kept = plan.least_share + (1 - arms * plan.least_share) * shares
            today = draws.traffic(day, plan.visitors, kept)
        todays_rates = np.minimum(rates * plan.swing(day), 1)
        gaps = np.minimum(best_rates * plan.swing(day), 1) - todays_rates
        visitors = visitors + today
        conversions = conversions + draws.conversions(day, today, todays_rates)
        lost = lost + (today * gaps).sum(axis=1)
        total_swing += plan.swing(day)
        on_the_way.append((visitors, conversions))
        yield Day(
            rates,
            visitors,
            conversions,
            today=today / plan.visitors,
            lost=lost,
            mean_swing=total_swing / (past_days + day),
            steered=shares is not None and has_results and arms * plan.least_share < 1,
            rolled_out=rolled_out,
        )


def _in_turn(plan: Plan, days: int) -> Floats:
    """Each arm's visitors after so many days, if the arms take them in turn."""
    arms = len(plan.rates)
    each, left_over = divmod(plan.visitors * days, arms)
    return np.where(np.arange(arms) < left_over, each + 1.0, each)


def _adaptive_shares(
    design: Design, prior: tuple[float, float], visitors: Floats, conversions: Floats
) -> Floats:
    a, b = prior[0] + conversions, prior[1] + visitors - conversions
    if design == Design.THOMPSON:
        return thompson_shares(a, b)
    return thompson_shares(
        a, b, TopTwoThompson.leader_share.default, TopTwoThompson.redraws.default
    )
