"""What a linear model has learnt of each feature, how sure it is, and what is true.

A category's columns always add up to 1, as the bias's does. So no data can tell their weights
apart, and only differences are compared: between a category's values, or along a number.
"""

import math
from dataclasses import dataclass

import numpy as np

from core.basics.arrays import Floats
from core.engine.schedule import parameter_slots
from core.live.explanation import Explanation
from core.policies.linear_model import LinearModel
from core.world.distributions import Gaussian
from core.world.features import Feature, Features
from core.world.weighted import Linear, Logistic

Z95 = 1.959964


@dataclass(frozen=True)
class Contrast:
    """A number rising by `step`, or a category having `value` in place of `usual`.

    With no feature, it is the whole prediction for the typical visitor.
    """

    feature: Feature | None = None
    step: float = 1.0
    value: str = ""
    usual: str = ""


@dataclass(frozen=True)
class Effects:
    """One arm's effect for each contrast. The 95% interval reaches `margins` to either side."""

    learnt: Floats
    margins: Floats
    true: Floats | None


class Contrasts:
    """Row i of `matrix`, times the bias and the weights, is the effect of `all[i]`."""

    def __init__(self, features: Features) -> None:
        self.all = [Contrast()]
        rows = [np.r_[1, features.typical]]
        typical = features.read(features.typical)
        for feature in features.all:
            usual = typical[feature.name]
            changes: list[tuple[Contrast, float | str]] = []
            if isinstance(usual, str):
                others = [value for value in feature.values if value != usual]
                changes = [(Contrast(feature, value=value, usual=usual), value) for value in others]
            elif feature.sd > 0:
                step = _round_step(feature)
                changes = [(Contrast(feature, step), usual + step)]
            for contrast, value in changes:
                changed = features.with_values(features.typical, {feature.name: value})
                self.all.append(contrast)
                rows.append(np.r_[0, changed - features.typical])
        self.matrix = np.array(rows)

    def effects(self, why: Explanation, arm: int) -> Effects:
        """As the model stood when it chose."""
        assert isinstance(why.before, LinearModel)
        learnt, matrix = why.before.learnt(arm), self.matrix
        variances = ((matrix @ learnt.covariance) * matrix).sum(axis=1)
        margins = Z95 * noise_sd(why, arm) * np.sqrt(np.maximum(variances, 0))
        true = true_weights(why, arm)
        return Effects(matrix @ learnt.weights, margins, None if true is None else matrix @ true)


def _round_step(feature: Feature) -> float:
    """The 1, 2 or 5 times a power of ten that is nearest to its sd, so that effects compare."""
    if feature.zero_or_one:
        return 1.0
    power = 10.0 ** math.floor(math.log10(feature.sd))
    steps = [multiple * power for multiple in (1, 2, 5, 10)]
    return min(steps, key=lambda step: abs(math.log(step / feature.sd)))


def noise_sd(why: Explanation, arm: int) -> float:
    """What turns a model's doubt w, which is for noise of sd 1, into a standard error."""
    model, kind = why.before, why.world.arms[arm].kind
    assert isinstance(model, LinearModel)
    if model.models_log_odds:
        return 1.0
    if kind in (Linear, Gaussian):
        return float(why.parameters[arm, parameter_slots(kind)["sd"]])
    if kind.pays_zero_or_one:
        wins = min(max(model.total[arm], 0), model.n[arm])  # A branch can force any reward.
        rate = (wins + 1) / (model.n[arm] + 2)
        return math.sqrt(rate * (1 - rate))
    return why.world.reward_scale / 2


def true_weights(why: Explanation, arm: int) -> Floats | None:
    """The arm's bias and weights in this round, if it has the form that the model assumes."""
    model, declared = why.before, why.world.arms[arm]
    assert isinstance(model, LinearModel)
    same_form = declared.kind is (Logistic if model.models_log_odds else Linear)
    bias_formula = declared.formulas.get("bias")
    if not same_form or (
        bias_formula and set(bias_formula.names) & set(why.world.features.by_name)
    ):
        return None
    slots, numbers = parameter_slots(declared.kind), why.parameters[arm]
    return np.asarray(np.r_[numbers[slots["bias"]], numbers[len(slots) :][: model.features]])
