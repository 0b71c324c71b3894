"""The kinds of arm: what each pays, and its true mean."""

from collections.abc import Callable, Mapping
from enum import IntEnum
from math import exp, expm1, inf, isfinite, log, nan, sqrt
from typing import Any, ClassVar

import numpy as np

from core.maths.luck import Luck, beta, binomial, log_gamma_draw, normal, poisson, uniform
from core.maths.parameters import Number, Numbers, Whole
from core.maths.special import beta_bound
from core.native.calls import at_round, attach, lane
from core.native.compiled import Array, Field
from core.native.kernels import Kernel

NEGLIGIBLE = 1e-9
ARM_KINDS: dict[str, type["Distribution"]] = {}


class Question(IntEnum):
    """What the loop asks of an arm."""

    REWARD = 0
    MEANS = 1  # Of several lanes at once, which spares a call for each.


class Distribution(Kernel):
    """A kind of arm. Its parameters, as many as it needs, are numbers and lists of numbers.

    A subclass with a `kind` joins `ARM_KINDS`, from which files, forms and the catalogue follow.
    """

    kind: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    pays_zero_or_one: ClassVar[bool] = False
    mean_key: ClassVar[str | None] = None  # The parameter that is its true mean, if one is.

    true_mean = Field(float)  # Where the loop wants the answer to `MEANS`.

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            ARM_KINDS[cls.kind] = cls

    def pay(self, luck: Luck) -> float:
        raise NotImplementedError

    def expectation(self) -> float:
        """Its true mean."""
        raise NotImplementedError

    def deviation(self) -> float:
        """The standard deviation of a reward."""
        raise NotImplementedError

    def support(self) -> tuple[float, float]:
        """The least and the most that it can pay."""
        return 0, inf

    def likely_range(self) -> tuple[float, float]:
        """Where it pays, in all but a negligible share of its pulls."""
        return self.support()

    def spread(self) -> float:
        """Its sd; or, where its tail is too heavy to have one, its mean."""
        return self.deviation() if isfinite(self.deviation()) else self.expectation()

    def is_sound(self) -> bool:
        """Whether its numbers make sense together. A formula may change them in every round."""
        return True

    def flaw(self) -> str | None:
        """What is wrong with these parameters taken together, if it is not sound."""
        return None if self.is_sound() else f"these numbers make no {self.title} arm"

    @classmethod
    def entry(cls) -> Callable[..., float]:
        def answer(
            question: int,
            numbers: int,
            arrays: int,
            round: int,
            luck: Luck,
            true_means: int,
            lanes: int,
            stride: int,
        ) -> float:
            """The last three are for `MEANS`. Each lane's numbers lie `stride` bytes further on."""
            if question == Question.REWARD:
                return at_round(attach(cls, numbers, arrays, 0, 0, 0), round, 0.0).pay(luck)
            for index in range(lanes):
                arms = attach(cls, numbers + index * stride, arrays, true_means, lanes, 0)
                arm = at_round(lane(arms, index, False), round, 0.0)
                arm.true_mean = arm.expectation() if arm.is_sound() else nan
            return 0.0

        return answer


class Bernoulli(Distribution):
    kind = "bernoulli"
    title = "Bernoulli"
    summary = "Pays 1 with chance p, and otherwise 0: a click or a conversion."
    pays_zero_or_one = True
    mean_key = "p"

    p = Number(0.5, "The chance that a pull pays 1", low=0, high=1)

    def pay(self, luck: Luck) -> float:
        return 1.0 if uniform(luck) < self.p else 0.0

    def expectation(self) -> float:
        return self.p

    def deviation(self) -> float:
        return sqrt(self.p * (1 - self.p))

    def support(self) -> tuple[float, float]:
        return 0, 1


class Gaussian(Distribution):
    kind = "gaussian"
    title = "Gaussian"
    summary = "Pays its mean plus normal noise."
    mean_key = "mean"

    mean = Number(0.0, "The average reward", slider=(-3, 3))
    sd = Number(1.0, "The standard deviation of a reward", low=0, slider=(0, 3))

    def pay(self, luck: Luck) -> float:
        return self.mean + self.sd * normal(luck, False)

    def expectation(self) -> float:
        return self.mean

    def deviation(self) -> float:
        return self.sd

    def support(self) -> tuple[float, float]:
        return (-inf, inf) if self.sd else (self.mean, self.mean)


class Uniform(Distribution):
    kind = "uniform"
    title = "Uniform"
    summary = "Pays any amount from low to high, all equally likely."

    low = Number(0.0, "The least that it pays", slider=(0, 1))
    high = Number(1.0, "The most that it pays", slider=(0, 1))

    def pay(self, luck: Luck) -> float:
        return self.low + (self.high - self.low) * uniform(luck)

    def expectation(self) -> float:
        return (self.low + self.high) / 2

    def deviation(self) -> float:
        return (self.high - self.low) / sqrt(12)

    def support(self) -> tuple[float, float]:
        return self.low, self.high

    def is_sound(self) -> bool:
        return self.low <= self.high

    def flaw(self) -> str | None:
        return None if self.is_sound() else f"low ({self.low:g}) is above high ({self.high:g})"


class Beta(Distribution):
    kind = "beta"
    title = "Beta"
    summary = "Pays a fraction from 0 to 1, with mean a / (a + b)."

    a = Number(2.0, "Pushes rewards toward 1", low=1e-6, high=1e13, slider=(0.1, 20))
    b = Number(2.0, "Pushes rewards toward 0", low=1e-6, high=1e13, slider=(0.1, 20))

    def pay(self, luck: Luck) -> float:
        return beta(luck, self.a, self.b, False)

    def expectation(self) -> float:
        return self.a / (self.a + self.b)

    def deviation(self) -> float:
        return sqrt(self.a * self.b / (self.a + self.b + 1)) / (self.a + self.b)

    def support(self) -> tuple[float, float]:
        return 0, 1

    def likely_range(self) -> tuple[float, float]:
        return 1 - beta_bound(self.b, self.a, NEGLIGIBLE), beta_bound(self.a, self.b, NEGLIGIBLE)


class Binomial(Distribution):
    kind = "binomial"
    title = "Binomial"
    summary = "Pays the number of successes in n tries, each with chance p."

    n = Whole(10, "The tries in one pull", low=1, high=10**9, slider=(1, 101))
    p = Number(0.5, "The chance that a try succeeds", low=0, high=1)

    def pay(self, luck: Luck) -> float:
        return binomial(luck, float(self.n), self.p)

    def expectation(self) -> float:
        return self.n * self.p

    def deviation(self) -> float:
        return sqrt(self.n * self.p * (1 - self.p))

    def support(self) -> tuple[float, float]:
        return 0, self.n


class Poisson(Distribution):
    kind = "poisson"
    title = "Poisson"
    summary = "Pays a count of independent events, such as orders in an hour."
    mean_key = "mean"

    mean = Number(3.0, "The average count", low=0, high=1e9, slider=(0, 10))

    def pay(self, luck: Luck) -> float:
        return poisson(luck, self.mean)

    def expectation(self) -> float:
        return self.mean

    def deviation(self) -> float:
        return sqrt(self.mean)


class Exponential(Distribution):
    kind = "exponential"
    title = "Exponential"
    summary = "Pays a positive amount, usually small: like a waiting time."
    mean_key = "mean"

    mean = Number(1.0, "The average reward", low=0, slider=(0, 5))

    def pay(self, luck: Luck) -> float:
        return -self.mean * log(uniform(luck))

    def expectation(self) -> float:
        return self.mean

    def deviation(self) -> float:
        return self.mean


class Gamma(Distribution):
    kind = "gamma"
    title = "Gamma"
    summary = "Pays a positive, skewed amount, with mean shape × scale."

    shape = Number(2.0, "The larger, the more symmetric", low=1e-6, high=1e9, slider=(0.1, 10))
    scale = Number(1.0, "Multiplies every reward", low=0, slider=(0, 5))

    def pay(self, luck: Luck) -> float:
        return self.scale * exp(log_gamma_draw(luck, self.shape))

    def expectation(self) -> float:
        return self.shape * self.scale

    def deviation(self) -> float:
        return sqrt(self.shape) * self.scale


class Lognormal(Distribution):
    kind = "lognormal"
    title = "Lognormal"
    summary = "Pays an amount whose logarithm is normal: like the size of an order."

    mu = Number(0.0, "The mean of the logarithm", low=-30, high=30, slider=(-2, 2))
    sigma = Number(1.0, "The sd of the logarithm", low=0, high=5, slider=(0, 2))

    def pay(self, luck: Luck) -> float:
        return exp(self.mu + self.sigma * normal(luck, False))

    def expectation(self) -> float:
        return exp(self.mu + self.sigma * self.sigma / 2)

    def deviation(self) -> float:
        return self.expectation() * sqrt(expm1(self.sigma**2))


class Pareto(Distribution):
    kind = "pareto"
    title = "Pareto"
    summary = "Pays at least its scale, and now and then vastly more."

    shape = Number(3.0, "The smaller, the heavier the tail", low=0, slider=(1.1, 6.1))
    scale = Number(1.0, "The least that it pays", low=0, slider=(0, 5))

    def pay(self, luck: Luck) -> float:
        return self.scale * exp(-log(uniform(luck)) / self.shape)

    def expectation(self) -> float:
        return self.scale * self.shape / (self.shape - 1)

    def deviation(self) -> float:
        return self.expectation() / sqrt(self.shape * (self.shape - 2)) if self.shape > 2 else inf

    def support(self) -> tuple[float, float]:
        return self.scale, inf

    def is_sound(self) -> bool:
        return self.shape > 1

    def flaw(self) -> str | None:
        return None if self.is_sound() else "shape must be above 1, or the arm has no finite mean"


class Constant(Distribution):
    kind = "constant"
    title = "Constant"
    summary = "Always pays the same: a safe option."
    mean_key = "value"

    value = Number(0.5, "What it pays", slider=(0, 1))

    def pay(self, luck: Luck) -> float:
        return self.value

    def expectation(self) -> float:
        return self.value

    def deviation(self) -> float:
        return 0

    def support(self) -> tuple[float, float]:
        return self.value, self.value


class Discrete(Distribution):
    kind = "discrete"
    title = "Discrete"
    summary = "Pays one of a list of values, such as those that you have observed."

    values = Numbers([0.0, 0.5, 1.0], "What it can pay")
    weights = Numbers(None, "How likely each value is, in any unit; by default all alike", low=0)
    cumulative = Array()
    moments = Array()  # The mean and the variance.

    def __init__(self, given: Mapping[str, Any]) -> None:
        values = np.array(given["values"], float)
        weights = np.array(given["weights"] or np.ones(len(values)), float)
        arrays = {"values": values, "weights": weights}
        super().__init__(arrays)
        if not self.flaw():
            mean = np.average(values, weights=weights)
            variance = np.average((values - mean) ** 2, weights=weights)
            running_total = np.cumsum(weights)
            arrays["moments"] = np.array([mean, variance])
            arrays["cumulative"] = running_total / running_total[-1]

    def pay(self, luck: Luck) -> float:
        """Bisect for the first value whose cumulative chance is above a uniform draw."""
        chance = uniform(luck)
        low, high = 0, len(self.values) - 1
        while low < high:
            middle = (low + high) >> 1
            if chance < self.cumulative[middle]:
                high = middle
            else:
                low = middle + 1
        return float(self.values[low])

    def expectation(self) -> float:
        return float(self.moments[0])

    def deviation(self) -> float:
        return sqrt(self.moments[1])

    def support(self) -> tuple[float, float]:
        possible = self.values[self.weights > 0]
        return float(possible.min()), float(possible.max())

    def flaw(self) -> str | None:
        if len(self.values) != len(self.weights):
            return f"there are {len(self.values):,} values but {len(self.weights):,} weights"
        return None if self.weights.any() else "at least one weight must be above 0"
