"""What one rule would have earned, three ways, and whether that can be relied on."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from math import nan, sqrt

import numpy as np

from core.basics.arrays import Floats
from core.evaluation.intervals import spread_of, unseen_effects
from core.evaluation.sample import Sample, effective_count
from core.maths.chance import ALARM
from core.maths.spread import Spread, roughness

FEWEST_ROWS = 30
FEWEST_CLICKS = 10
ROUNDING = 0.02  # Propensities that were rounded can put the mean weight off by this much.
# Each fold helps to choose the rule for the others, so their luck is shared. Where the choice is
# mostly luck, that about doubles the variance.
CROSS_FITTING = sqrt(2)


class Weakness(StrEnum):
    """Why an estimate is shaky. The first that applies is given."""

    WEIGHTS_FALL_SHORT = auto()  # Some visitors were never, or hardly ever, shown its choice.
    WEIGHTS_OVERSHOOT = auto()  # The propensities are not what the chances were.
    UNEVEN_FEATURES = auto()
    FEW_ROWS = auto()
    FEW_CLICKS = auto()


@dataclass(frozen=True)
class Estimate:
    """Of the reward per row, with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Trial:
    """A rule tried on the log. A row's `weight` is the rule's chance of the logged arm over the
    logger's, and its `score` is its doubly robust estimate of what the rule would have earned."""

    sample: Sample
    weight: Floats
    score: Floats
    is_learnt: bool = False

    @cached_property
    def mean_weight(self) -> float:
        return float(self.weight.mean())

    @cached_property
    def missing_share(self) -> float:
        """The share of the visitors about whom the log surely says nothing."""
        sample = self.sample
        unseen = self.weight.max() * sample.rows_together / sample.rows
        most = self.mean_weight + self._spread_of_weights.room_above(
            unseen, ALARM / sample.arm_count
        )
        return 1 - self.mean_weight if most < 1 - ROUNDING else 0.0

    @cached_property
    def weakness(self) -> Weakness | None:
        sample = self.sample
        if self.missing_share:
            return Weakness.WEIGHTS_FALL_SHORT
        least = self.mean_weight - self._spread_of_weights.room_below(0, ALARM / sample.arm_count)
        if least > 1 + ROUNDING:
            return Weakness.WEIGHTS_OVERSHOOT
        if effective_count(sample.by_unit(self.weight)) < FEWEST_ROWS:
            return Weakness.FEW_ROWS
        # If no heavy row had a click, the many light ones make the clicks look plentiful.
        paid = self.weight @ (sample.rewards != 0) / self.weight.sum()
        clicks = effective_count(sample.by_unit(self.weight * np.abs(sample.rewards)))
        if min(clicks, paid * effective_count(self.weight)) < FEWEST_CLICKS:
            return Weakness.FEW_CLICKS
        return None

    @cached_property
    def snips(self) -> Estimate:
        if not self.mean_weight:
            return Estimate(nan, *self.sample.extremes)
        value = float(self.weight @ self.sample.rewards / self.weight.sum())
        deviations = self.weight * (self.sample.rewards - value)
        return self._estimate(value, deviations, 1 / self.mean_weight)

    @cached_property
    def ips(self) -> Estimate:
        """Heavy rows that never came up pull it down unseen, so its interval holds SNIPS's too."""
        earned = self.weight * self.sample.rewards
        value = float(earned.mean())
        own = self._estimate(value, earned - value, 1)
        return Estimate(value, min(own.low, self.snips.low), max(own.high, self.snips.high))

    @cached_property
    def dr(self) -> Estimate:
        value = float(self.score.mean())
        return self._estimate(value, self.score - value, self._thinness)

    def is_ahead_of(self, other: "Trial", lower_is_better: bool, risk: float) -> bool:
        """By the doubly robust gap, row by row. SNIPS, which needs no model, must lean that way."""
        high, low = (other, self) if lower_is_better else (self, other)
        lead = high.snips.value - low.snips.value
        if not lead > 1e-12 * abs(high.snips.value):  # Less is rounding.
            return False
        gaps = high.score - low.score
        gap = float(gaps.mean())
        level = (high.snips.value + low.snips.value) / 2
        fall, _ = unseen_effects(high.weight - low.weight, level, self.sample)
        thinness = max(self._thinness, other._thinness)
        spread = spread_of(gaps - gap, self.sample).widened(thinness * self._dependence)
        least, most = self.sample.extremes
        unknown = low.missing_share * max(most - low.dr.value, 0)
        unknown += high.missing_share * max(high.dr.value - least, 0)
        return gap > spread.lead_needed(fall * thinness, risk) + unknown

    @property
    def _dependence(self) -> float:
        return self._roughness * (CROSS_FITTING if self.is_learnt else 1.0)

    @cached_property
    def _roughness(self) -> float:
        """A log may have only a handful of stretches, whose spread then needs Student's t."""
        if self.sample.stretches is None:
            return 1.0
        return roughness(effective_count(self.sample.by_unit(self.weight)))

    @property
    def _thinness(self) -> float:
        """With less than its due weight, the model is checked on fewer rows than it speaks for."""
        return 1 / self.mean_weight if 0 < self.mean_weight < 1 else 1.0

    @cached_property
    def _spread_of_weights(self) -> Spread:
        return spread_of(self.weight - self.mean_weight, self.sample)

    def _estimate(self, value: float, deviations: Floats, widening: float) -> Estimate:
        sample = self.sample
        least, most = sample.extremes
        level = min(max(value, least), most)
        fall, rise = unseen_effects(self.weight, level, sample)
        spread = spread_of(deviations, sample).widened(widening * self._dependence)
        # The visitors of whom nothing is known could have paid anything.
        low = level - spread.room_below(fall * widening) - self.missing_share * (level - least)
        high = level + spread.room_above(rise * widening) + self.missing_share * (most - level)
        if least >= 0:
            low = max(low, 0)
        if sample.pays_wins:
            high = min(high, 1)
        return Estimate(value, min(low, value), max(high, value))
