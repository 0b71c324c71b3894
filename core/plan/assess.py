"""What each design would earn, and what it would prove."""

from bisect import bisect_left
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import numpy as np

from core.experiment.model import Draw
from core.memory import check_memory
from core.native import kernels
from core.native.compiled import Floats
from core.plan.designs import Day, Design, World, leaders, play, true_rates
from core.plan.model import Plan
from core.plan.shares import Shares

FALSE_POSITIVE_RATE = 0.05
WANTED_POWER = 0.8
DAYS_SEARCHED = 90
FEWEST_NULL_RUNS = 2000


@dataclass(frozen=True)
class Assessment:
    """`power` is NaN where the control is best. `days_needed` is None past the days searched."""

    design: Design
    conversions: Floats
    lost: Floats
    shares: Floats
    picks_best: float
    power: float
    threshold: float
    false_positive_rate: float
    bias: Floats
    days_needed: int | None


class CancelledError(Exception):
    pass


def plan_kernels(plan: Plan) -> list[type[kernels.Kernel]]:
    return [Shares, *(rate.kind for rate in plan.rates if isinstance(rate, Draw))]


def days_searched(plan: Plan) -> int:
    return max(DAYS_SEARCHED, plan.days)


class Assessor:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.cancelled = False
        self._days_done = dict.fromkeys(Design, 0)
        waiting = min(plan.delay + plan.update_every, days_searched(plan)) + 8
        check_memory(
            {"fewer runs or a shorter delay": 2 * 4 * plan.runs * len(plan.rates) * 16 * waiting}
        )

    @property
    def progress(self) -> float:
        return sum(self._days_done.values()) / (len(Design) * days_searched(self.plan))

    def assess(self) -> list[Assessment]:
        plan, null_runs = self.plan, max(self.plan.runs, FEWEST_NULL_RUNS)
        kernels.load(plan_kernels(plan))
        sizes = {World.REAL: plan.runs, World.CALIBRATION: 2 * null_runs, World.CHECK: null_runs}
        self._rates = {world: true_rates(plan, world, runs) for world, runs in sizes.items()}
        with ThreadPoolExecutor(kernels.usable_cores()) as pool:
            try:  # The slow designs go first.
                return list(pool.map(self._assess, reversed(Design)))[::-1]
            finally:
                self.cancelled = True

    def _days(self, design: Design, world: World, days: int) -> Iterator[Day]:
        """The days of a design that is meant to last that long."""
        test_days = self.plan.test_days or max(1, days // 2)
        for day in play(self.plan, design, world, self._rates[world], test_days):
            if self.cancelled:
                raise CancelledError
            yield day

    def _last_day(self, design: Design, world: World, days: int) -> Day:
        return next(islice(self._days(design, world, days), days - 1, None))

    def _assess(self, design: Design) -> Assessment:
        plan, shares, needed = self.plan, [], None
        real, null = (
            self._days(design, world, plan.days) for world in (World.REAL, World.CALIBRATION)
        )
        # A roll-out's course depends on its length, so its days are searched apart.
        searching = design != Design.ROLL_OUT
        for number, day, null_day in zip(
            range(1, days_searched(plan) + 1), real, null, strict=False
        ):
            todays_threshold = _threshold(null_day)
            power = _power(day, todays_threshold)
            needed = needed or (number if power >= WANTED_POWER else None)
            self._days_done[design] = number
            if number <= plan.days:
                shares.append(day.today.mean(axis=0))
                last, threshold = day, todays_threshold
            if number >= plan.days and (needed or np.isnan(power) or not searching):
                break
        if not searching:
            needed = self._roll_out_days()
        self._days_done[design] = days_searched(plan)

        check = self._last_day(design, World.CHECK, plan.days)
        picks = leaders(last.visitors, last.conversions, np.random.default_rng(plan.seed))
        errors = np.ma.masked_invalid(last.estimates - last.rates * last.mean_swing)
        return Assessment(
            design,
            last.conversions.sum(axis=1),
            last.lost,
            np.array(shares),
            float((last.rates[np.arange(len(picks)), picks] == last.rates.max(axis=1)).mean()),
            _power(last, threshold),
            threshold,
            float((_statistic(check) > threshold).mean()),
            errors.mean(axis=0).filled(np.nan),
            needed,
        )

    def _roll_out_days(self) -> int | None:
        def is_enough(days: int) -> bool:
            real, null = (
                self._last_day(Design.ROLL_OUT, w, days) for w in (World.REAL, World.CALIBRATION)
            )
            return _power(real, _threshold(null)) >= WANTED_POWER

        lengths = range(1, days_searched(self.plan) + 1)
        index = bisect_left(lengths, True, key=is_enough)
        return lengths[index] if index < len(lengths) else None


def _statistic(day: Day) -> Floats:
    return np.asarray(day.z[:, 1:].max(axis=1))


def _threshold(null: Day) -> float:
    """Adaptive traffic breaks the z-test's usual threshold, so each design gets its own."""
    return float(np.quantile(_statistic(null), 1 - FALSE_POSITIVE_RATE, method="higher"))


def _power(day: Day, threshold: float) -> float:
    """Among the runs in which some arm really beats the control."""
    best = day.rates.argmax(axis=1)
    passes = day.z[np.arange(len(best)), best] > threshold
    return float(passes[best > 0].mean()) if best.any() else np.nan
