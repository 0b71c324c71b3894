"""Policies that keep a posterior for each arm's mean."""

from math import inf, isnan, sqrt
from typing import ClassVar

from core.maths.luck import Luck, Purpose, beta, luck_for, normal, uniform
from core.maths.parameters import Number
from core.maths.special import beta_bound
from core.native.compiled import ARMS, Field, inlined
from core.policies.base import KeepsVariance, Picture, Policy, Posteriors, Term
from core.policies.run import Reason
from core.policies.skipping import Rising

A = Term("a", "The prior's alpha plus the successes")
B = Term("b", "The prior's beta plus the failures")
POSTERIOR = ("a = alpha + successes", "b = beta + (n - successes)")

# The pooled variance counts as this many of an arm's own rewards. With fewer, an arm whose rare,
# large rewards have not yet appeared looks certain to pay nothing.
POOLED_WEIGHT = 30.0


class BetaPosterior(Policy):
    family = "Bayesian"
    unbounded_alternative = "thompson-gaussian"

    alpha = Number(1.0, "Successes assumed beforehand", low=1e-6, high=1e9, slider=(0.1, 20.1))
    beta = Number(1.0, "Failures assumed beforehand", low=1e-6, high=1e9, slider=(0.1, 20.1))

    successes = Field(float, ARMS)

    beliefs: ClassVar[Picture] = Posteriors("beta", ("a", "b"))

    def posterior(self, arm: int) -> tuple[float, float]:
        failures = max(self.n[arm] - self.successes[arm], 0.0)
        return self.alpha + self.successes[arm], self.beta + failures

    def begin(self) -> None:
        for arm in range(self.arms):
            self.successes[arm] = self.total[arm]

    def learn(self, arm: int, reward: float) -> None:
        self.count_success(arm, reward)

    def count_success(self, arm: int, reward: float) -> None:
        """A reward between 0 and 1 counts as a success with that chance."""
        coin = uniform(luck_for(self.key, Purpose.SUCCESS, 0, int(self.t)))
        self.successes[arm] += 1.0 if coin < reward else 0.0
        self.count(arm, reward)


class PosteriorSampler(BetaPosterior):
    formula: ClassVar[tuple[str, ...]] = (*POSTERIOR, "draw = Beta(a, b)")
    terms = (Term("draw", "One rate drawn from the posterior", stacked=True, random=True), A, B)
    sentences = {
        Reason.TOP_SCORE: "It drew one plausible rate from each arm's posterior, "
        "and {arm} drew the largest, {draw}."
    }

    def draw(self, arm: int, luck: Luck) -> tuple[float, float, float]:
        a, b = self.posterior(arm)
        return beta(luck, a, b, self.hurried), a, b

    def score(self, arm: int) -> tuple[float, ...]:
        return self.draw(arm, self.arm_luck(arm))


class Thompson(PosteriorSampler):
    kind = "thompson"
    title = "Thompson"
    summary = "Draws one plausible success rate for each arm, and pulls the largest."
    source = "Thompson 1933"


@inlined
def shrunk_variance(squares: float, n: float, pooled: float) -> float:
    """An arm's noise, judged from its own rewards and from those of all the arms."""
    return (squares + POOLED_WEIGHT * pooled) / (max(n - 1, 0.0) + POOLED_WEIGHT)


class GaussianThompson(KeepsVariance):
    kind = "thompson-gaussian"
    title = "Gaussian Thompson"
    family = BetaPosterior.family
    summary = "Thompson sampling for rewards of any size. It can learn how noisy they are."
    source = "Agrawal & Goyal 2013; Honda & Takemura 2014"
    assumes = "The arms stay the same, and the mean of an arm's rewards is roughly normal."

    noise_sd = Number(None, "The sd of a reward; empty to learn it", low=1e-15, slider=(0.1, 5.1))
    prior_sd = Number(
        None,
        "The doubt about a mean beforehand; empty for a flat prior",
        low=1e-15,
        slider=(0.1, 5.1),
    )
    prior_mean = Number(0.0, "The mean expected beforehand, if there is a prior_sd", slider=(-3, 3))

    pooled = Field(float)

    formula = ("sd = noise / sqrt(n)", "draw = Normal(centre, sd)")
    terms = (
        Term("draw", "One mean drawn from the posterior", stacked=True, random=True),
        Term("centre", "The posterior's mean"),
        Term("sd", "The posterior's standard deviation"),
        Term("noise", "The sd of one reward, given or learnt", listed=False),
    )
    beliefs = Posteriors("normal", ("centre", "sd"))
    sentences = {
        Reason.TOP_SCORE: "It drew one plausible mean from each arm's posterior, "
        "and {arm} drew the largest, {draw}.",
        Reason.TURN: "No arm's rewards have varied yet, so it cannot judge the noise. "
        "Until one does it pulls the arms in turn, and it was the turn of {arm}.",
    }

    def prepare(self) -> None:
        squares = freedom = size = 0.0
        for arm in range(self.arms):
            squares += self.squares[arm]
            freedom += max(self.n[arm] - 1, 0.0)
            size += self.total[arm] * self.mean[arm]
        # Rounding alone makes equal rewards seem to vary a little.
        self.pooled = squares / freedom if freedom and squares > 1e-20 * size else 0.0

    def is_blind(self) -> bool:
        return isnan(self.noise_sd) and self.pooled == 0

    def score(self, arm: int) -> tuple[float, ...]:
        n, variance = self.n[arm], self.noise_sd * self.noise_sd
        if isnan(variance):
            variance = shrunk_variance(self.squares[arm], n, self.pooled)
        prior = 0.0 if isnan(self.prior_sd) else 1 / (self.prior_sd * self.prior_sd)
        z = normal(self.arm_luck(arm), self.hurried)
        if self.is_blind() or n + prior == 0:
            # Using z on this path too keeps the draw free of any condition, so it vectorises.
            return inf + z, self.mean[arm], inf, sqrt(variance)
        sd = 1 / sqrt(prior + n / variance)
        centre = self.mean[arm] + (self.prior_mean - self.mean[arm]) * (prior * sd * sd)
        return centre + sd * z, centre, sd, sqrt(variance)

    def pick(self) -> None:
        if self.is_blind():
            self.take_turn()

    def working(self) -> tuple[str, ...]:
        with_prior = (
            "sd = 1 / sqrt(1 / prior_sd**2 + n / noise**2)",
            "centre = sd**2 * (prior_mean / prior_sd**2 + total / noise**2)",
            self.formula[-1],
        )
        return self.formula if isnan(self.prior_sd) else with_prior


class BayesUcb(BetaPosterior, Rising):
    kind = "bayes-ucb"
    title = "Bayes-UCB"
    summary = "Pulls the arm whose posterior reaches highest, asking for more certainty over time."
    source = "Kaufmann, Cappé & Garivier 2012"

    solved = Field(float)  # The favourite's quantile when it was last worked out, and for what.
    solved_a = Field(float)
    solved_b = Field(float)

    formula = (*POSTERIOR, "quantile = beta_quantile(a, b, 1 - 1 / (t + 1))")
    terms = (Term("quantile", "A rate that the posterior rarely exceeds", stacked=True), A, B)
    sentences = {
        Reason.TOP_SCORE: "The posterior of {arm}, Beta({a}, {b}), had the highest upper "
        "quantile, {quantile}."
    }

    def score(self, arm: int) -> tuple[float, ...]:
        a, b = self.posterior(arm)
        return beta_bound(a, b, 1 / (self.t + 1)), a, b

    def floor(self, arm: int) -> float:
        """Successes and time only raise a quantile, so an old one serves until a failure."""
        a, b = self.posterior(arm)
        still_holds = a >= self.solved_a and b <= self.solved_b
        if not (still_holds and self.solved > self.rival_ceiling):
            self.solved, self.solved_a, self.solved_b = self.score(arm)[0], a, b
        return self.solved
