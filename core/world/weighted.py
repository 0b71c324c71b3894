"""Arms whose mean is a weighted sum of the visitor's features, or a sigmoid of one."""

from math import inf, sqrt
from typing import Any

from core.maths.luck import Luck, normal, uniform
from core.maths.parameters import Number, Parameter
from core.maths.special import sigmoid
from core.native.compiled import Setting
from core.world.distributions import Distribution


class WeightedSum(Parameter, Setting[float]):
    """The user gives a weight for each feature. The arm reads weights · features."""

    allowed = "a weight for each feature, as in { age = 0.02, device = { phone = 0.5 } }"

    def __init__(self) -> None:
        self.default, self.help = None, "What each feature adds; those not named add nothing"

    def clean(self, value: object) -> Any:
        return value if isinstance(value, dict) else None


class Weighted(Distribution):
    bias = Number(0.0, "What the sum is when every feature is 0", slider=(-3, 3), optional=True)
    weights = WeightedSum()


class Linear(Weighted):
    kind = "linear"
    title = "Linear"
    summary = "Pays bias + weights · features, plus normal noise."

    sd = Number(1.0, "The standard deviation of the noise", low=0, slider=(0, 3), optional=True)

    def pay(self, luck: Luck) -> float:
        return self.expectation() + self.sd * normal(luck, False)

    def expectation(self) -> float:
        return self.bias + self.weights

    def deviation(self) -> float:
        return self.sd

    def support(self) -> tuple[float, float]:
        return (-inf, inf) if self.sd else (self.expectation(), self.expectation())


class Logistic(Weighted):
    kind = "logistic"
    title = "Logistic"
    summary = "Pays 1 with chance sigmoid(bias + weights · features), and otherwise 0."
    pays_zero_or_one = True

    def pay(self, luck: Luck) -> float:
        return 1.0 if uniform(luck) < self.expectation() else 0.0

    def expectation(self) -> float:
        return sigmoid(self.bias + self.weights)

    def deviation(self) -> float:
        return sqrt(self.expectation() * (1 - self.expectation()))

    def support(self) -> tuple[float, float]:
        return 0, 1
