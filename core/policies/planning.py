"""Bayesian policies that put a value on what a pull would teach them."""

from functools import lru_cache
from math import ceil, inf, isnan
from typing import Any

import numpy as np

from core.basics.arrays import Floats
from core.maths.luck import beta, split
from core.maths.parameters import Automatic, Number, Whole
from core.native.compiled import ARMS, Array, Field, WholeSetting
from core.policies.base import CHANCE, Posteriors, Sampling, Term
from core.policies.bayesian import POSTERIOR, A, B, BetaPosterior
from core.policies.run import Reason
from core.policies.skipping import Steady
from core.world.values import Values
from core.world.world import World

FAMILY = "Looking ahead"


class Gittins(BetaPosterior, Steady):
    kind = "gittins"
    title = "Gittins index"
    family = FAMILY
    summary = "The best policy when each round matters a fixed fraction less than the last."
    source = "Gittins 1979"

    discount = Number(
        0.9,
        "What the next round is worth, against this one",
        low=0,
        high=0.999,
        slider=(0.5, 0.99),
        fixed=True,
    )
    depth = Whole(
        Automatic[World](
            "5 / (1 − discount), at most 500",
            lambda _, values: min(500, ceil(5 / (1 - values["discount"]) - 1e-9)),
        ),
        "How many pulls it looks ahead",
        low=1,
        high=2000,
        fixed=True,
    )

    indices = Field(float, ARMS)
    solved_a = Field(float, ARMS)
    solved_b = Field(float, ARMS)
    # One layer of the backward induction, by the number of wins.
    layer_size = WholeSetting()
    gains = Field(float, "layer_size")
    times = Field(float, "layer_size")

    formula = (*POSTERIOR, "mean = a / (a + b)", "index = mean + learning")
    terms = (
        Term("index", "The sure reward for which it would just give the arm up"),
        Term("mean", "The posterior's mean", stacked=True),
        Term(
            "learning", "What it gains from being able to stop if the arm disappoints", stacked=True
        ),
        Term("a", A.help, listed=False),
        Term("b", B.help, listed=False),
    )
    sentences = {
        Reason.TOP_SCORE: "{arm} had the top index, {index}: it is expected to pay {mean}, "
        "and what a pull could teach is worth {learning} more."
    }

    @classmethod
    def lengths(cls, world: World, values: Values) -> dict[str, int]:
        return super().lengths(world, values) | {"layer_size": int(values["depth"]) + 1}

    def floor(self, arm: int) -> float:
        a, b = self.posterior(arm)
        return a / (a + b)

    def solve(self, a: float, b: float) -> float:
        """The index is the best ratio of discounted reward to discounted time.

        Stopping optimally against one ratio gives a better ratio, until it is the best.
        """
        index = a / (a + b)
        for _ in range(50):
            gain, time = self.play_against(index, a, b)
            index += gain / time
            if gain < 1e-7 * time:
                break
        return index

    def play_against(self, sure: float, a: float, b: float) -> tuple[float, float]:
        """Backward induction: the gain over a sure reward, and the time for which it plays."""
        gains, times, discount = self.gains, self.times, self.discount
        for wins in range(self.depth + 1):
            gain = ((a + wins) / (a + b + self.depth) - sure) / (1 - discount)
            gains[wins] = max(gain, 0.0)
            times[wins] = 1 / (1 - discount) if gain > 0 else 0.0
        for pulls in range(self.depth - 1, -1, -1):
            per_pull = 1 / (a + b + pulls)
            for wins in range(pulls + 1):
                p = (a + wins) * per_pull
                gain = p - sure + discount * (gains[wins] + p * (gains[wins + 1] - gains[wins]))
                time = 1 + discount * (times[wins] + p * (times[wins + 1] - times[wins]))
                plays = gain > 0 or pulls == 0
                gains[wins], times[wins] = gain if plays else 0.0, time if plays else 0.0
        return gains[0], times[0]

    def score(self, arm: int) -> tuple[float, ...]:
        """It remembers its last solution for each arm, which alters no result."""
        a, b = self.posterior(arm)
        if a != self.solved_a[arm] or b != self.solved_b[arm]:
            self.indices[arm], self.solved_a[arm], self.solved_b[arm] = self.solve(a, b), a, b
        return self.indices[arm], a / (a + b), self.indices[arm] - a / (a + b), a, b


class InformationDirected(Sampling, BetaPosterior):
    kind = "information-directed"
    title = "Information-directed"
    family = FAMILY
    summary = "Mixes two arms so as to pay the least regret for each bit of information."
    source = "Russo & Van Roy 2018, with information measured by variance, from samples"
    MOST_ARMS = 200

    samples = Whole(
        256,
        "The posterior draws that it judges by",
        low=16,
        high=10_000,
        slider=(16, 1016),
        fixed=True,
    )

    draws = Field(float, ARMS, "samples")
    winners = Field(int, "samples")
    tops = Field(float, "samples")
    fresh = Field(float, "samples")
    drawn_n = Field(float, ARMS)
    regrets = Field(float, ARMS)
    information = Field(float, ARMS)
    wins = Field(float, ARMS)
    sums = Field(float, ARMS, ARMS)  # [winner, arm]: the arm's draws in the samples won by that.
    mix = Field(float, ARMS)
    mixed_regret = Field(float)
    mixed_information = Field(float)

    formula = ("ratio = mixed_regret**2 / mixed_information",)
    terms = (
        CHANCE,
        Term("regret", "What a pull is expected to cost"),
        Term("info", "How much the arm's expected reward depends on which arm is best"),
    )
    sentences = {
        Reason.DRAWN: "The mix with the least squared regret for its information gave {arm} a "
        "chance of {chance}: a pull costs {regret}, and tells it {info}."
    }

    @classmethod
    def misfit(cls, world: World, values: Values) -> str | None:
        if len(world.arms) > cls.MOST_ARMS:
            return (
                f"{cls.kind} weighs all pairs of at most {cls.MOST_ARMS} arms. Use thompson instead"
            )
        return super().misfit(world, values)

    def prepare(self) -> None:
        # An arm with a new reward gets all new draws. Each other arm renews one draw in 32, so
        # that a sample which happens to miss a tail does not last.
        for arm in range(self.arms):
            if self.round == 1 or self.drawn_n[arm] != self.n[arm]:
                self.redraw(arm, 0, 1)
            else:
                self.redraw(arm, self.round % 32, 32)
        self.weigh_arms()
        self.choose_mix()

    def redraw(self, arm: int, first: int, step: int) -> None:
        a, b = self.posterior(arm)
        self.drawn_n[arm], luck = self.n[arm], self.arm_luck(arm)
        fresh, count = self.fresh, (self.samples - first + step - 1) // step
        for index in range(count):  # Hurried, so that it vectorises.
            fresh[index] = beta(split(luck, first + index * step), a, b, True)
        for index in range(count):
            sample = first + index * step
            draw = beta(split(luck, sample), a, b, False) if isnan(fresh[index]) else fresh[index]
            self.draws[arm, sample] = draw

    def find_winners(self) -> None:
        """In each sample, the arm with the top draw."""
        draws, tops, winners = self.draws, self.tops, self.winners
        for sample in range(self.samples):
            tops[sample], winners[sample] = draws[0, sample], 0
        for arm in range(1, self.arms):
            for sample in range(self.samples):
                draw, top, winner = draws[arm, sample], tops[sample], winners[sample]
                tops[sample], winners[sample] = max(draw, top), arm if draw > top else winner

    def weigh_arms(self) -> None:
        draws, samples, sums = self.draws, self.samples, self.sums
        self.find_winners()
        best = 0.0
        for winner in range(self.arms):
            self.wins[winner] = 0
            for arm in range(self.arms):
                sums[winner, arm] = 0
        for sample in range(samples):
            winner = self.winners[sample]
            self.wins[winner] += 1
            best += self.tops[sample]
            for arm in range(self.arms):
                sums[winner, arm] += draws[arm, sample]
        for arm in range(self.arms):
            total = spread = 0.0
            for winner in range(self.arms):
                total += sums[winner, arm]
            for winner in range(self.arms):
                if self.wins[winner]:
                    shift = sums[winner, arm] / self.wins[winner] - total / samples
                    spread += self.wins[winner] * shift * shift
            self.regrets[arm], self.information[arm] = (best - total) / samples, spread / samples

    def choose_mix(self) -> None:
        least, first, second, share = inf, 0, 0, 1.0
        for one in range(self.arms):
            self.mix[one] = 0
            for other in range(one + 1):
                regret, information = self.regrets[other], self.information[other]
                more_regret, more_information = (
                    self.regrets[one] - regret,
                    self.information[one] - information,
                )
                q = 0.0
                if more_regret * more_information > 0:  # Else one arm of the pair is simply better.
                    q = min(
                        max(regret / more_regret - 2 * information / more_information, 0.0), 1.0
                    )
                regret, information = regret + q * more_regret, information + q * more_information
                ratio = regret * regret / max(information, 1e-200)
                if ratio < least:
                    least, first, second, share = ratio, one, other, q
                    self.mixed_regret, self.mixed_information = regret, information
        self.mix[first] += share
        self.mix[second] += 1 - share

    def score(self, arm: int) -> tuple[float, ...]:
        return self.mix[arm], self.regrets[arm], self.information[arm]

    def facts(self) -> dict[str, float]:
        return super().facts() | {
            "ratio": self.mixed_regret**2 / max(self.mixed_information, 1e-200)
        }


@lru_cache(maxsize=4)
def _best_totals(rounds: int, priors: tuple[tuple[float, float], ...]) -> dict[str, Any]:
    """The most that can be expected from every state, by backward induction.

    The states with n pulls of the first arm and m of the second form a block: [wins, wins].
    """
    sizes = np.outer(*[np.arange(1, rounds + 2)] * 2)
    sizes *= np.add.outer(*[np.arange(rounds + 1)] * 2) <= rounds
    starts, totals = np.cumsum(sizes).reshape(sizes.shape) - sizes, np.zeros(sizes.sum())

    def block(n: int, m: int) -> Floats:
        return totals[starts[n, m] : starts[n, m] + sizes[n, m]].reshape(n + 1, m + 1)

    chances = [[(a + np.arange(n + 1)) / (a + b + n) for n in range(rounds)] for a, b in priors]
    for seen in reversed(range(rounds)):
        for n in range(seen + 1):
            p, q = chances[0][n][:, None], chances[1][seen - n]
            first, second = block(n + 1, seen - n), block(n, seen - n + 1)
            by_first = p * (1 + first[1:]) + (1 - p) * first[:-1]
            by_second = q * (1 + second[:, 1:]) + (1 - q) * second[:, :-1]
            np.maximum(by_first, by_second, out=block(n, seen - n))
    return {"best_totals": totals, "starts": starts.ravel()}


class BayesOptimal(BetaPosterior):
    kind = "bayes-optimal"
    title = "Bayes-optimal"
    family = FAMILY
    summary = "Works back from the last round through every possible future: none does better."
    source = "Bellman 1956"
    assumes = "There are two steady Bernoulli arms, drawn from the prior, and no reward is late."
    derives_slowly = True
    MOST_ROUNDS = 120

    alpha = Number(
        1.0, BetaPosterior.alpha.help, low=1e-6, high=1e9, slider=(0.1, 20.1), fixed=True
    )
    beta = Number(1.0, BetaPosterior.beta.help, low=1e-6, high=1e9, slider=(0.1, 20.1), fixed=True)

    best_totals = Array()
    starts = Array(np.int64)
    history_n = Field(float, ARMS)
    history_successes = Field(float, ARMS)

    formula = (
        "now = a / (a + b)",
        "later = now * if_won + (1 - now) * if_lost",
        "value = now + later",
    )
    terms = (
        Term("value", "The total expected from here on, after pulling this arm"),
        Term("now", "What this pull is expected to pay", stacked=True),
        Term("later", "What the best play then earns", stacked=True),
        *(Term(term.name, term.help, listed=False) for term in (A, B)),
        Term("if_won", "What the best play earns after a success", listed=False),
        Term("if_lost", "What it earns after a failure", listed=False),
    )
    beliefs = Posteriors("beta", ("a", "b"), marked="now")
    sentences = {
        Reason.TOP_SCORE: "Pulling {arm} and playing perfectly after that is worth the most: "
        "{now} now and {later} later."
    }

    @classmethod
    def misfit(cls, world: World, values: Values) -> str | None:
        two_coins = [arm.kind.pays_zero_or_one for arm in world.arms] == [True, True]
        if not two_coins or world.rounds > cls.MOST_ROUNDS:
            other = "thompson-gaussian" if world.unbounded_arm else "gittins"
            return (
                f"{cls.kind} needs two Bernoulli arms and at most {cls.MOST_ROUNDS} rounds. "
                f"Use {other} instead"
            )
        return None

    @classmethod
    def derived(cls, world: World, values: Values) -> dict[str, Any]:
        histories = (arm.history for arm in world.arms)
        priors = (
            (values["alpha"] + h.reward, values["beta"] + h.pulls - h.reward) for h in histories
        )
        return _best_totals(world.rounds, tuple(priors))

    def begin(self) -> None:
        for arm in range(self.arms):
            self.history_n[arm] = self.n[arm]
            self.successes[arm] = self.history_successes[arm] = self.total[arm]

    def record_after(self, arm: int, pulled: int, won: int) -> tuple[int, int]:
        """The arm's pulls and wins in this run, once `pulled` has paid `won`."""
        pulls = int(self.n[arm] - self.history_n[arm])
        wins = int(self.successes[arm] - self.history_successes[arm] + 0.5)
        return (pulls + 1, wins + won) if arm == pulled else (pulls, wins)

    def best_after(self, arm: int, won: int) -> float:
        """The most that can be expected after one more pull of that arm, with that reward."""
        n, first_wins = self.record_after(0, arm, won)
        m, second_wins = self.record_after(1, arm, won)
        if n + m > self.T:
            return 0.0
        start = self.starts[n * (self.T + 1) + m]
        return float(self.best_totals[start + first_wins * (m + 1) + second_wins])

    def score(self, arm: int) -> tuple[float, ...]:
        a, b = self.posterior(arm)
        now, if_won, if_lost = a / (a + b), self.best_after(arm, 1), self.best_after(arm, 0)
        later = now * if_won + (1 - now) * if_lost
        return now + later, now, later, a, b, if_won, if_lost
