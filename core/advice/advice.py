"""What to do next, given the data so far."""

from dataclasses import dataclass

import numpy as np

from core.basics.arrays import Floats
from core.basics.formatting import number, percent
from core.data.observations import Observed, is_binary
from core.maths.posteriors import Beliefs, BetaBeliefs, NormalBeliefs
from core.output.records import Record
from core.output.tables import Cell, Grid
from core.policies.bayesian import shrunk_variance

SURE = 0.95
FEWEST_TRIALS = 30


@dataclass(frozen=True)
class Advice:
    """Without `beliefs`, the rewards have not varied, and so their noise cannot be judged."""

    arms: list[Observed]
    beliefs: Beliefs | None

    @property
    def is_rate(self) -> bool:
        return isinstance(self.beliefs, BetaBeliefs)

    @property
    def p_best(self) -> Floats:
        """Data never makes a rival impossible, though the integration may round it away."""
        if not self.beliefs or len(self.arms) == 1:
            return np.full(len(self.arms), 1 / len(self.arms))
        return np.clip(self.beliefs.p_best, 1e-15, 1 - 1e-15)

    def records(self) -> list[Record]:
        beliefs, unknown = self.beliefs, np.full(len(self.arms), np.nan)
        lows, highs = (beliefs.quantile(level) if beliefs else unknown for level in (0.025, 0.975))
        losses = beliefs.expected_loss if beliefs else unknown
        return [
            {"name": arm.name, "trials": arm.trials, "total": arm.total, "mean": arm.mean}
            # Thompson sampling gives each arm exactly its chance of being best.
            | {"interval": [low, high], "p_best": p, "expected_loss": loss, "next_share": p}
            for arm, low, high, p, loss in zip(
                self.arms, lows, highs, self.p_best, losses, strict=True
            )
        ]

    def grid(self) -> Grid:
        rows: list[list[Cell]] = [
            [
                r["name"],
                r["trials"],
                r["mean"],
                *r["interval"],
                r["p_best"],
                r["expected_loss"],
                r["next_share"],
            ]
            for r in self.records()
        ]
        header = [
            "arm",
            "trials",
            "mean",
            "ci95_low",
            "ci95_high",
            "chance_best",
            "expected_loss",
            "next_share",
        ]
        return Grid(header, rows, ["chance_best", "next_share"])

    @property
    def sentence(self) -> str:
        if len(self.arms) == 1:
            return f"There is only one arm, {self.arms[0].name}, so there is nothing to choose."
        if not self.beliefs:
            return (
                "No arm's rewards have varied yet, so it is too early to say: keep an even split."
            )
        best = int(self.p_best.argmax())
        name, chance, loss = (
            self.arms[best].name,
            percent(self.p_best[best]),
            self.beliefs.expected_loss[best],
        )
        cost = (
            f"{number(1000 * loss, 2)} successes in 1,000 trials"
            if self.is_rate
            else f"{number(loss, 2)} a trial"
        )
        if self.p_best[best] < SURE:
            return (
                f"Keep testing: {name} leads, but is only {chance} likely to be the best, "
                f"and choosing it now is expected to cost {cost}."
            )
        if not self.is_rate and min(arm.trials for arm in self.arms) < FEWEST_TRIALS:
            return (
                f"Keep testing: {name} looks {chance} likely to be the best, but an arm with under "
                f"{FEWEST_TRIALS} rewards may not yet have shown its rare, large ones."
            )
        return f"Choose {name}: it is {chance.replace('>', 'more than')} likely to be the best."


def advise(arms: list[Observed]) -> Advice:
    """The posteriors are those of `thompson`, or for other rewards of `thompson-gaussian`."""
    trials, totals = np.array([(arm.trials, arm.total) for arm in arms]).T
    if is_binary(arms):
        return Advice(arms, BetaBeliefs(1 + totals, 1 + trials - totals))
    if all(len(arm.values) == 1 for arm in arms):
        return Advice(arms, None)
    pooled = sum(arm.squares for arm in arms) / (trials - 1).sum()
    variances = np.array([shrunk_variance(arm.squares, arm.trials, pooled) for arm in arms])
    return Advice(arms, NormalBeliefs(totals / trials, np.sqrt(variances / trials)))
