"""Policies that hold up even if an opponent chooses the rewards.

Each divides what it sees by the chance that the arm had when it was pulled, so that rarely
pulled arms are judged fairly.
"""

from math import inf, sqrt

from core.maths.parameters import Number
from core.native.compiled import ARMS, Field
from core.policies.base import CHANCE, Sampling, Term, ln
from core.policies.randomised import WEIGHT, Weighted
from core.policies.run import Reason

LOSS = Term("loss", "What it reckons the arm would have missed, had it always been pulled")
BY_LOSS = {
    Reason.DRAWN: "It drew {arm}, whose reckoned loss of {loss} gave it a chance of {chance}."
}


class Adversarial(Sampling):
    family = "Adversarial"
    assumes = "Nothing else: the rewards may be chosen against it."
    unbounded_alternative = "gradient"
    takes_history = False

    def chance_then(self) -> float:
        """The chance that the arm had when it was pulled, which a branch can make next to 0."""
        return max(self.arrived_score, 1e-12)


class Exp3(Adversarial, Weighted):
    kind = "exp3"
    title = "Exp3"
    summary = "Raises an arm's weight exponentially with its rewards, and always explores a little."
    source = "Auer, Cesa-Bianchi, Freund & Schapire 2002"

    gamma = Number(0.1, "The share of even exploration, and the pace of learning", low=0, high=1)

    log_weight = Field(float, ARMS)

    formula = (
        "weight = exp(log_weight - top)",
        "chance = (1 - gamma) * (weight / all_weights) + gamma / K",
    )
    terms = (CHANCE, WEIGHT)
    sentences = {
        Reason.DRAWN: "It drew {arm}, whose weight of {weight} gave it a chance of {chance}."
    }

    def logit(self, arm: int) -> float:
        return float(self.log_weight[arm])

    def score(self, arm: int) -> tuple[float, ...]:
        return (1 - self.gamma) * self.share(arm) + self.gamma / self.arms, self.weights[arm]

    def learn(self, arm: int, reward: float) -> None:
        self.count(arm, reward)
        self.log_weight[arm] += self.gamma * reward / (self.arms * self.chance_then())


class Exp3Ix(Adversarial, Weighted):
    kind = "exp3-ix"
    title = "Exp3-IX"
    summary = "Like Exp3, but it explores by understating losses, which makes its regret steadier."
    source = "Neu 2015"

    loss = Field(float, ARMS)
    eta = Field(float)

    formula = (
        "eta = sqrt(2 * ln(K) / (K * T))",
        "weight = exp(-eta * loss - top)",
        "chance = weight / all_weights",
    )
    terms = (CHANCE, LOSS, WEIGHT)
    sentences = BY_LOSS

    def begin(self) -> None:
        self.eta = sqrt(2 * ln(self.arms) / (self.arms * self.T))

    def logit(self, arm: int) -> float:
        return float(-self.eta * self.loss[arm])

    def score(self, arm: int) -> tuple[float, ...]:
        return self.share(arm), self.loss[arm], self.weights[arm]

    def learn(self, arm: int, reward: float) -> None:
        self.count(arm, reward)
        self.loss[arm] += (1 - reward) / (self.chance_then() + self.eta / 2)


class TsallisInf(Adversarial):
    kind = "tsallis-inf"
    title = "Tsallis-INF"
    summary = "Near the best possible both on steady arms and against an opponent, with no tuning."
    source = "Zimmert & Seldin 2021"

    loss = Field(float, ARMS)
    eta = Field(float)
    least = Field(float)
    offset = Field(float)

    formula = ("eta = 2 / sqrt(round)", "chance = 4 / (eta * (loss - x))**2")
    terms = (CHANCE, LOSS)
    sentences = BY_LOSS

    def prepare(self) -> None:
        """Find x, an `offset` below the least loss, at which the chances add up to 1."""
        least = inf
        for arm in range(self.arms):
            least = min(least, self.loss[arm])
        self.eta, self.least = 2 / sqrt(self.round), least
        wanted, offset = self.eta / 2, 2 / self.eta
        for _ in range(100):
            squares = cubes = 0.0
            for arm in range(self.arms):
                inverse = 1 / (self.loss[arm] - least + offset)
                squares += inverse * inverse
                cubes += inverse * inverse * inverse
            # Newton's method on 1 / sqrt(squares), which is nearly a line.
            step = squares * (sqrt(squares) / wanted - 1) / cubes
            offset += step
            if step < 1e-7 * offset:
                break
        self.offset = offset

    def score(self, arm: int) -> tuple[float, ...]:
        distance = self.eta * (self.loss[arm] - self.least + self.offset)
        return 4 / (distance * distance), self.loss[arm]

    def learn(self, arm: int, reward: float) -> None:
        self.count(arm, reward)
        self.loss[arm] += (1 - reward) / self.chance_then()

    def facts(self) -> dict[str, float]:
        return super().facts() | {"x": self.least - self.offset}
