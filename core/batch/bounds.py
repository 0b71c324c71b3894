"""Which policy is better, by how much, and how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.arms import Bernoulli, Gaussian
from core.batch.results import Result, summarise
from core.experiment.model import World
from core.formatting import counted, listed, number

FEWEST_RUNS = 10


@dataclass(frozen=True)
class Difference:
    """How much less regret `better` has than `worse`, run by run on the same luck."""

    better: str
    worse: str
    mean: float
    low: float
    high: float
    clear: bool

    @property
    def verdict(self) -> str:
        if self.low == self.high == 0:
            return "the same in every run"
        return f"{self.better} is better" if self.clear else "too close to call"


@dataclass(frozen=True)
class Comparison:
    """`ranking` starts with the least mean regret. All intervals hold together, 95% of the time."""

    runs: int
    ranking: list[str]
    differences: list[Difference]

    @property
    def verdict(self) -> str:
        best, *others = self.ranking
        if not others:
            return f"Add another policy to compare {best} with."
        if self.runs < FEWEST_RUNS:
            return (
                f"Too close to call on {counted(self.runs, 'run')}: a verdict needs {FEWEST_RUNS}."
            )
        against = [each for each in self.differences if each.better == best]
        if close := [each.worse for each in against if not each.clear]:
            return (
                f"Too close to call: {best} has the least regret over {self.runs:,} runs, "
                f"but cannot be told apart from {listed(close)}."
            )
        nearest = against[0]
        return (
            f"{best} has the least regret: {number(nearest.mean, 3)} less than the next, "
            f"{nearest.worse} (95% interval {number(nearest.low, 3)} to {number(nearest.high, 3)}, "
            f"{self.runs:,} runs)."
        )


def compare(results: Sequence[Result]) -> Comparison:
    """Paired Student intervals, widened by Bonferroni's rule for the number of pairs."""
    runs = min(result.runs for result in results)
    ranked = sorted(results, key=lambda result: result.regret[:runs].mean())
    pairs = list(combinations(ranked, 2))
    differences = []
    for better, worse in pairs:
        gain = summarise(worse.regret[:runs] - better.regret[:runs], 1 - 0.05 / len(pairs))
        # Sums taken in another order differ by rounding, which is no evidence.
        noise = 1e-9 * abs(float(worse.regret[:runs].mean()))
        clear = runs >= FEWEST_RUNS and gain.ci95[0] > noise
        names = better.job.policy.name, worse.job.policy.name
        differences.append(Difference(*names, gain.mean, *gain.ci95, clear))
    return Comparison(runs, [result.job.policy.name for result in ranked], differences)


def lai_robbins(world: World) -> float | None:
    """The c in c ln t: in the end, no policy that is good on all arms has less regret."""
    kinds = {arm.kind for arm in world.arms}
    if kinds not in ({Bernoulli}, {Gaussian}) or not all(arm.steady for arm in world.arms):
        return None
    arms = [arm.typical[0] for arm in world.arms]
    means = np.array([arm.expectation() for arm in arms])
    best, worse = means.max(), means < means.max()
    if kinds == {Bernoulli}:
        from scipy.special import rel_entr

        divergences = rel_entr(means[worse], best) + rel_entr(1 - means[worse], 1 - best)
        constant = ((best - means[worse]) / np.maximum(divergences, 1e-300)).sum()
    else:
        variances = np.array([arm.deviation() ** 2 for arm in arms])
        constant = (2 * variances[worse] / (best - means[worse])).sum()
    return float(constant) if 0 < constant < 1e100 else None
