"""A plan, in the user's own terms, and how it is read from a document."""

import re
from dataclasses import dataclass
from math import pi, sin

from core.basics import limits
from core.basics.problems import DocumentError, InputError
from core.experiment.arm_entries import default_name
from core.experiment.entries import Entry
from core.experiment.model import Document
from core.experiment.resolve import SETTINGS
from core.maths.parameters import Number, Numbers, Parameter, Whole
from core.world.values import Draw
from core.world.world import World

CONTROL = re.compile(r"\b(control|ctrl|baseline|original|kontrolle)\b|コントロール", re.IGNORECASE)


class Rates(Numbers):
    allowed = "a list of rates from 0 to 1 (3% is 0.03)"


PLAN: dict[str, Parameter] = {
    "rates": Rates(
        None, "Conversion rates, the control's first; empty for the arms' own", low=0, high=1
    ),
    "visitors": Whole(5000, "Visitors a day", low=1, high=10**12),
    "days": Whole(14, "How long the experiment lasts", low=1, high=limits.PLAN_DAYS),
    "update_every": Whole(1, "The days between updates of the split", low=1, high=limits.PLAN_DAYS),
    "delay": Whole(0, "The days that a conversion takes to arrive", low=0, high=limits.PLAN_DAYS),
    "least_share": Number(0.0, "The share of traffic that every arm keeps", low=0, high=0.5),
    "weekly_swing": Number(
        0.0, "How far all rates rise and fall in a week: 0.2 is ±20%", low=0, high=1
    ),
    "test_days": Whole(
        None, "The days of testing before a roll-out; empty for half", low=1, high=limits.PLAN_DAYS
    ),
    "runs": Whole(2000, "How often each design is simulated", low=100, high=limits.PLAN_RUNS),
}


@dataclass(frozen=True)
class Plan:
    """The control comes first. `places` says where each arm stands in the experiment."""

    places: tuple[int, ...]
    names: tuple[str, ...]
    rates: tuple[float | Draw, ...]
    seed: int
    visitors: int
    days: int
    update_every: int
    delay: int
    least_share: float
    weekly_swing: float
    test_days: int | None
    runs: int

    def swing(self, day: int) -> float:
        """What all rates are multiplied by on that day. The first is day 1."""
        return 1 + self.weekly_swing * sin(2 * pi * (day - 1) / 7)


def read_plan(document: Document, world: World | None) -> Plan:
    """Without `rates` of its own, a plan takes those of the world's arms."""
    top = Entry(document, (), [])
    checked_seed = top.get("seed", SETTINGS["seed"])
    entry = top.table("plan")
    values = entry.read(PLAN)
    if entry.problems:
        raise DocumentError(entry.problems)
    if rates := values.pop("rates"):
        names = [default_name(index) for index in range(len(rates))]
    else:
        names, rates = _rates_of(world)
    control = next((index for index, name in enumerate(names) if CONTROL.search(name)), 0)
    places = sorted(range(len(names)), key=lambda index: index != control)
    names, rates = [names[i] for i in places], [rates[i] for i in places]
    plan = Plan(tuple(places), tuple(names), tuple(rates), checked_seed, **values)
    if not 2 <= len(rates) <= limits.PLAN_ARMS:
        raise InputError(
            f"A plan needs from 2 to {limits.PLAN_ARMS} rates, and this has {len(rates):,}"
        )
    if plan.least_share * len(rates) > 1:
        raise InputError(
            f"{len(rates)} arms cannot each keep a least share of {plan.least_share:g}"
        )
    if (plan.test_days or 0) > plan.days:
        raise InputError(f"The test of {plan.test_days} days is longer than the plan's {plan.days}")
    highest = max(
        rate.distribution.expectation() if isinstance(rate, Draw) else rate for rate in rates
    )
    if highest * (1 + plan.weekly_swing) > 1:
        raise InputError(f"The weekly swing would take the rate {highest:g} above 1")
    return plan


def _rates_of(world: World | None) -> tuple[list[str], list[float | Draw]]:
    rates = world.conversion_rates() if world else None
    if not (world and rates):
        raise InputError("A plan needs conversion rates: give some, or use steady Bernoulli arms")
    return world.names, rates
