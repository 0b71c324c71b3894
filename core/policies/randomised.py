"""Policies that explore by favouring good arms only on average."""

from math import ceil, exp, inf, sqrt
from typing import Any

import numpy as np

from core.basics.arrays import Floats
from core.maths.luck import binomial, gumbel
from core.maths.parameters import Flag, Number
from core.native.compiled import ARMS, Field, WholeSetting
from core.policies.base import CHANCE, MEAN, Bounds, Policy, Sampling, Term, reward_scale
from core.policies.run import Reason
from core.world.values import Values
from core.world.world import World

FAMILY = "Randomised"
SUTTON_BARTO = "Sutton & Barto 2018, Reinforcement Learning: An Introduction, chapter 2"
WEIGHT = Term("weight", "Its weight, against 1 for the favourite")


class Weighted(Sampling):
    """Chances in proportion to exp(`logit`). The largest is taken off first, so none overflows."""

    weights = Field(float, ARMS)
    top = Field(float)
    all_weights = Field(float)

    def logit(self, arm: int) -> float:
        raise NotImplementedError

    def prepare(self) -> None:
        top, total = -inf, 0.0
        for arm in range(self.arms):
            top = max(top, self.logit(arm))
        for arm in range(self.arms):
            self.weights[arm] = weight = exp(max(self.logit(arm) - top, -690.0))
            total += weight
        self.top, self.all_weights = top, total

    def share(self, arm: int) -> float:
        return float(self.weights[arm] / self.all_weights)


class Softmax(Weighted):
    kind = "softmax"
    title = "Softmax"
    family = FAMILY
    summary = "Draws an arm with a chance that grows exponentially with its mean."
    source = "Sutton & Barto 1998, Reinforcement Learning: An Introduction, section 2.3"

    temperature = Number(
        0.1, "The higher, the more even the chances", low=1e-9, slider=(0.01, 1.01)
    )
    scale = reward_scale()

    # An untried arm's mean counts as 0, which is a fair guess only if rewards lie from 0 to 1.
    first_pulls = WholeSetting()

    formula = ("weight = exp(mean / (scale * temperature) - top)", "chance = weight / all_weights")
    terms = (CHANCE, Term("mean", "The average reward so far"), WEIGHT)
    sentences = {Reason.DRAWN: "It drew {arm}, whose mean of {mean} gave it a chance of {chance}."}

    def logit(self, arm: int) -> float:
        return float(self.mean[arm] / (self.scale * self.temperature))

    def score(self, arm: int) -> tuple[float, ...]:
        chance = inf if self.first_pulls and self.n[arm] == 0 else self.share(arm)
        return chance, self.mean[arm], self.weights[arm]

    def pick(self) -> None:
        if self.reason != Reason.FIRST_PULL:
            self.draw_arm()

    def chances(self) -> Floats:
        untried = self.scores == inf
        return np.asarray(untried / untried.sum()) if untried.any() else super().chances()

    @classmethod
    def derived(cls, world: World, values: Values) -> dict[str, Any]:
        return {"first_pulls": world.unbounded_arm is not None}


class Gradient(Weighted):
    kind = "gradient"
    title = "Gradient bandit"
    family = FAMILY
    summary = "Learns a preference for each arm, raising it when a reward beats the average."
    source = SUTTON_BARTO
    takes_history = False

    step_size = Number(
        0.1, "How far a reward moves the preferences", low=0, high=1e6, slider=(0, 1)
    )
    baseline = Flag(True, "Whether rewards are measured against their average")
    scale = reward_scale()

    preference = Field(float, ARMS)
    all_rewards = Field(float)

    formula = ("weight = exp(preference - top)", "chance = weight / all_weights")
    terms = (CHANCE, Term("preference", "What it has learnt of the arm"), WEIGHT)
    sentences = {
        Reason.DRAWN: "It drew {arm}, whose preference of {preference} gave a chance of {chance}."
    }

    def logit(self, arm: int) -> float:
        return float(self.preference[arm])

    def score(self, arm: int) -> tuple[float, ...]:
        return self.share(arm), self.preference[arm], self.weights[arm]

    def learn(self, arm: int, reward: float) -> None:
        self.count(arm, reward)
        self.all_rewards += reward
        average = self.all_rewards / self.t if self.baseline else 0.0
        step = self.step_size * (reward - average) / self.scale
        for other in range(self.arms):
            pulled = 1.0 if other == arm else 0.0
            self.preference[other] += step * (pulled - self.scores[other])


class BoltzmannGumbel(Policy):
    kind = "boltzmann-gumbel"
    title = "Boltzmann–Gumbel"
    family = FAMILY
    summary = "Adds to each mean a random nudge that shrinks as the arm is tried."
    source = "Cesa-Bianchi, Gentile, Lugosi & Neu 2017"

    c = Number(0.5, "The size of the nudges", low=0, slider=(0, 2))
    scale = reward_scale()

    formula = ("Z = Gumbel(0, 1)", "nudge = scale * c * Z / sqrt(n)", "score = mean + nudge")
    terms = (
        Term("score", "The nudged mean", random=True),
        MEAN,
        Term("nudge", "A random amount", stacked=True, random=True),
        Term("Z", "A standard Gumbel draw", random=True, listed=False),
    )
    beliefs = Bounds("mean")
    sentences = {
        Reason.TOP_SCORE: "{arm} had the top score, {score}: a mean of {mean}, {standing}, "
        "and a random nudge of {nudge}."
    }

    def score(self, arm: int) -> tuple[float, ...]:
        mean, n, z = self.mean[arm], self.n[arm], gumbel(self.arm_luck(arm))
        nudge = self.scale * self.c * z / sqrt(n) if n else inf
        return mean + nudge, mean, nudge, z


class PerturbedHistory(Policy):
    kind = "perturbed-history"
    title = "Perturbed history"
    family = FAMILY
    summary = "Mixes fake coin flips into each arm's record, and pulls the best-looking arm."
    source = "Kveton, Szepesvári, Ghavamzadeh & Boutilier 2019"
    unbounded_alternative = "boltzmann-gumbel"

    a = Number(1.1, "Fake flips for each real reward", low=0, high=100, slider=(0, 5))

    formula = (
        "flips = ceil(a * n)",
        "heads = Binomial(flips, 1 / 2)",
        "score = (total + heads) / (n + flips)",
    )
    terms = (
        Term("score", "The mean of real and fake rewards", stacked=True, random=True),
        Term("mean", "The average reward so far"),
        Term("flips", "The fake rewards", listed=False),
        Term("heads", "Those that came up 1", random=True),
    )
    beliefs = Bounds("mean")
    sentences = {
        Reason.TOP_SCORE: "With {heads} heads in {flips} fake flips added to its record, "
        "{arm} had the best mean, {score}."
    }

    def score(self, arm: int) -> tuple[float, ...]:
        n = self.n[arm]
        flips = float(ceil(self.a * n * (1 - 1e-15)))  # 1.1 × 10 must not round up to 12.
        heads = binomial(self.arm_luck(arm), flips, 0.5)
        return (self.total[arm] + heads) / (n + flips) if n else inf, self.mean[arm], flips, heads
