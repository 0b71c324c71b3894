"""What each design would earn, and what it would prove."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import numpy as np

from core.basics.arrays import Floats
from core.basics.memory import check_memory
from core.native import kernels
from core.plan.designs import Day, Design, play
from core.plan.draws import Binomials, Draws, Scenario
from core.plan.model import Plan
from core.plan.power import Power, largest_z
from core.plan.shares import Shares
from core.world.values import Draw

WANTED_POWER = 0.8
DAYS_SEARCHED = 90
FEWEST_NULL_RUNS = 2000
BYTES_PER_ARM = 32  # Visitors and conversions, of a real run and of a null one.


@dataclass(frozen=True)
class Assessment:
    design: Design
    conversions: Floats  # [run]
    lost: Floats  # [run]
    shares: Floats  # [day, arm]
    steered: bool  # Whether results had any say in the split.
    picks_best: float
    power: Power
    false_positive_rate: float
    bias: Floats  # [arm]
    days_needed: int | None  # None past the days searched, or where the power is not known.


class CancelledError(Exception):
    pass


def plan_kernels(plan: Plan) -> list[type[kernels.Kernel]]:
    return [Shares, Binomials, *(rate.kind for rate in plan.rates if isinstance(rate, Draw))]


def days_searched(plan: Plan) -> int:
    return max(DAYS_SEARCHED, plan.days)


class Assessor:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.cancelled = False
        self._days_done = dict.fromkeys(Design, 0)
        # Each design keeps the counts of the days whose results are on their way, and a few more.
        days_kept = min(plan.delay + plan.update_every, days_searched(plan)) + 8
        day_bytes = plan.runs * len(plan.rates) * BYTES_PER_ARM
        check_memory({"fewer runs or a shorter delay": len(Design) * days_kept * day_bytes})

    @property
    def progress(self) -> float:
        return sum(self._days_done.values()) / (len(Design) * days_searched(self.plan))

    def assess(self, designs: Sequence[Design] = tuple(Design)) -> list[Assessment]:
        plan, null_runs = self.plan, max(self.plan.runs, FEWEST_NULL_RUNS)
        self._real = Draws(plan, Scenario.REAL, plan.runs)
        self._calibration = Draws(plan, Scenario.CALIBRATION, 2 * null_runs)
        self._check = Draws(plan, Scenario.CHECK, null_runs)
        with ThreadPoolExecutor(kernels.usable_cores()) as pool:
            try:
                # The later designs are the slow ones, so they start first.
                futures = {
                    design: pool.submit(self._assess, design) for design in reversed(designs)
                }
                return [futures[design].result() for design in designs]
            finally:
                self.cancelled = True  # If one design fails, the others need not finish.

    def _days(self, design: Design, draws: Draws, days: int) -> Iterator[Day]:
        """The days of a design that is meant to last that long. They go on past its end."""
        test_days = self.plan.test_days or max(1, days // 2)
        for day in play(self.plan, design, draws, test_days):
            if self.cancelled:
                raise CancelledError
            yield day

    def _last_day(self, design: Design, draws: Draws, days: int) -> Day:
        return next(islice(self._days(design, draws, days), days - 1, None))

    def _assess(self, design: Design) -> Assessment:
        plan = self.plan
        real = self._days(design, self._real, plan.days)
        null = self._days(design, self._calibration, plan.days)
        shares, days_needed = [], None
        for number in range(1, plan.days + 1):
            last, last_null = next(real), next(null)
            shares.append(last.today.mean(axis=0))
            if not days_needed and _has_power(last, last_null):
                days_needed = number
            self._days_done[design] = number
        power = Power.of(last, last_null)

        if power.known and design == Design.ROLL_OUT:
            days_needed = self._roll_out_days()
        elif power.known and not days_needed:
            days_needed = self._search_on(design, real, null)
        self._days_done[design] = days_searched(plan)

        errors = np.ma.masked_invalid(last.estimates - last.rates * last.mean_swing)
        return Assessment(
            design,
            conversions=last.conversions.sum(axis=1)
            - sum(arm.conversions for arm in plan.collected),
            lost=last.lost,
            shares=np.array(shares),
            steered=last.steered,
            picks_best=self._picks_best(last),
            power=power,
            false_positive_rate=self._false_positive_rate(design, power.threshold),
            bias=errors.mean(axis=0).filled(np.nan),
            days_needed=days_needed,
        )

    def _false_positive_rate(self, design: Design, threshold: float) -> float:
        check = self._last_day(design, self._check, self.plan.days)
        return float((largest_z(check) > threshold).mean())

    def _picks_best(self, last: Day) -> float:
        """A roll-out has made its pick. Other designs pick the best estimate at the end."""
        picks = last.rolled_out
        if picks is None:
            picks = self._real.leaders(self.plan.days + 1, last.visitors, last.conversions)
        picked_rates = last.rates[np.arange(len(picks)), picks]
        return float((picked_rates == last.rates.max(axis=1)).mean())

    def _search_on(self, design: Design, real: Iterator[Day], null: Iterator[Day]) -> int | None:
        """The first day past the plan's end with enough power."""
        for number in range(self.plan.days + 1, days_searched(self.plan) + 1):
            if _has_power(next(real), next(null)):
                return number
            self._days_done[design] = number
        return None

    def _roll_out_days(self) -> int | None:
        """A roll-out's course depends on its length, so each length is played afresh."""

        def is_enough(days: int) -> bool:
            real = self._last_day(Design.ROLL_OUT, self._real, days)
            null = self._last_day(Design.ROLL_OUT, self._calibration, days)
            return _has_power(real, null)

        lengths = range(1, days_searched(self.plan) + 1)
        index = bisect_left(lengths, True, key=is_enough)
        return lengths[index] if index < len(lengths) else None


def _has_power(real: Day, null: Day) -> bool:
    return Power.of(real, null).chance >= WANTED_POWER
