"""Counts how often replay's intervals and verdicts are wrong, on logs with known truths.

    python scripts/measure_replay.py [LOGS] [WORD]

The truth is each policy's reward per round in 100,000 simulated runs of the same length. On
the logs whose rows are not independent, the arms are equal, so any clear difference is wrong.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from core.batch.chunks import Job
from core.batch.replays import Replays
from core.batch.results import Result
from core.batch.runner import Batch
from core.batch.verdicts import compare
from core.experiment.files import Source
from core.experiment.model import Experiment
from core.world.log import Log, LogWorld
from core.world.world import World

POLICIES = [
    {"kind": "thompson"},
    {"kind": "epsilon-greedy", "epsilon": 0, "initial": 1, "ties": "first"},  # It has no luck.
    {"kind": "uniform"},
]


@dataclass(frozen=True)
class Case:
    rates: list[float]
    shares: list[float]
    rows: int

    def log(self, random: np.random.Generator) -> Log:
        shares = np.array(self.shares) / sum(self.shares)
        arms = random.choice(len(shares), self.rows, p=shares)
        rewards = (random.random(self.rows) < np.array(self.rates)[arms]).astype(float)
        names = [str(arm) for arm in range(len(shares))]
        return Log(names, arms, rewards, shares[arms], np.arange(self.rows))

    def simulated(self) -> Experiment:
        rounds = round(self.rows * min(self.shares) / sum(self.shares))
        arms = [{"kind": "bernoulli", "p": rate} for rate in self.rates]
        return Source({"rounds": rounds, "arms": arms, "policies": POLICIES}).experiment()


@dataclass(frozen=True)
class Counts:
    """`biases` and `coverages` have an item for each policy. A bias is in standard errors.

    `right` is the share of logs in which Thompson clearly beat uniform, and `wrong` the share with
    any clear difference that is not so.
    """

    biases: list[float]
    coverages: list[float]
    right: float
    wrong: float


@dataclass(frozen=True)
class Wrong:
    """The share of logs with a clear difference: among all the policies, and in a run of two."""

    among_all: float
    worst_pair: float


CASES = {
    "50% and 40%, even": Case([0.5, 0.4], [1, 1], 4000),
    "50% and 40%, 1 to 4": Case([0.5, 0.4], [1, 4], 4000),
    "5% and 3%, even": Case([0.03, 0.05], [1, 1], 20_000),
    "90% and 20%, even": Case([0.9, 0.2], [1, 1], 4000),
    "34 equal arms at 0.5%, even": Case([0.005] * 34, [1] * 34, 10_000),
    "34 equal arms at 0.5%, 1 to 10": Case([0.005] * 34, list(np.geomspace(1, 10, 34)), 10_000),
    "5 equal arms at 30%, 1 to 5": Case([0.3] * 5, [1, 2, 3, 4, 5], 10_000),
}


Columns = dict[str, np.ndarray]
DAYS, ROWS = 14, 16_800


def switching(random: np.random.Generator, hours: int, swing: float, rise: float) -> Columns:
    """The arm is drawn every so many `hours`. Both arms share a rate that swings and rises."""
    seconds = np.arange(ROWS) * (DAYS * 86_400 // ROWS)
    stretch = seconds // (3600 * hours)
    stretches = stretch[-1] + 1
    arms = random.permutation(np.arange(stretches) % 2)[stretch]
    level = random.lognormal(0, swing, stretches)[stretch] * np.linspace(1, rise, ROWS)
    return {
        "time": np.datetime64("2026-01-01T00:00:00") + seconds,
        "arm": arms,
        "click": 1 * (random.random(ROWS) < 0.15 * level),
    }


def returning(
    random: np.random.Generator, rows_each: int, together: bool, spread: float = 0
) -> Columns:
    """Users keep their arm, and have rates of their own. With a `spread`, some come far more."""
    users = ROWS // rows_each
    activity = random.lognormal(0, spread, users)
    user = random.choice(users, ROWS, p=activity / activity.sum())
    if together:
        user.sort()
    rates = random.beta(0.3, 1.2, users)
    return {
        "user_id": user,
        "arm": random.integers(0, 2, users)[user],
        "click": 1 * (random.random(ROWS) < rates[user]),
    }


DEPENDENT = {
    "arm by the day, days swing by 30%": partial(switching, hours=24, swing=0.3, rise=1),
    "arm by the day, rates triple": partial(switching, hours=24, swing=0, rise=3),
    "arm by the hour, hours swing by 50%": partial(switching, hours=1, swing=0.5, rise=1),
    "arm by the hour, rates triple": partial(switching, hours=1, swing=0, rise=3),
    "users with 10 rows": partial(returning, rows_each=10, together=False),
    "users with 10 rows in a row": partial(returning, rows_each=10, together=True),
    "users with 100 rows, some far more": partial(
        returning, rows_each=100, together=False, spread=1.5
    ),
}
LOYAL = {"kind": "formula", "index": "n", "ties": "first"}  # It keeps to the first arm.


def replayed(columns: Columns, path: Path, runs: int = 20) -> list[Result]:
    """By way of a file. The last two results keep to one arm each, and so differ the most."""
    columns = columns | {"propensity": np.full(ROWS, 0.5)}
    rows = zip(*(each.astype(str).tolist() for each in columns.values()), strict=True)
    path.write_text("\n".join(map(",".join, [columns, *rows])))
    log = {"file": str(path), "arm": "arm", "reward": "click"}
    experiment = Source({"log": log, "policies": [*POLICIES, LOYAL]}).experiment()
    world = experiment.world
    swapped = replace(world, log=replace(world.log, arms=1 - world.log.arms))
    other_arm = play(swapped, replace(experiment, policies=experiment.policies[-1:]), runs)
    return play(world, experiment, runs) + other_arm


def count_wrong(make: Callable[[np.random.Generator], Columns], logs: int) -> Wrong:
    random, among_all, by_pair = np.random.default_rng(2), 0, []
    with TemporaryDirectory() as folder:
        for number in range(logs):
            results = replayed(make(random), Path(folder, f"{number}.csv"))
            among_all += any(each.clear for each in compare(results).differences)
            by_pair.append([bool(compare(pair).winner) for pair in combinations(results, 2)])
    return Wrong(among_all / logs, float(np.mean(by_pair, axis=0).max()))


def play(world: World, experiment: Experiment, runs: int) -> list[Result]:
    batch = Batch([Job(world, each, runs, with_curves=False) for each in experiment.policies], 1)
    list(batch.run())
    return batch.results


def count(case: Case, logs: int, runs: int = 50, true_runs: int = 100_000) -> Counts:
    experiment, random = case.simulated(), np.random.default_rng(1)
    rounds, names = experiment.world.rounds, [each.name for each in experiment.policies]
    regrets = np.array(
        [each.regret.mean() for each in play(experiment.world, experiment, true_runs)]
    )
    truths = max(case.rates) - regrets / rounds
    truth = dict(zip(names, truths, strict=True))
    means, covered, right, wrong = [], [], 0, 0
    for seed in range(logs):
        results = play(LogWorld.of(case.log(random), rounds, seed, 1, 0), experiment, runs)
        summaries = [Replays.of(result).rate_summary() for result in results]
        low, high = np.transpose([summary.ci95 for summary in summaries])
        means.append([summary.mean for summary in summaries])
        covered.append((low <= truths) & (truths <= high))
        clear = [(each.better, each.worse) for each in compare(results).differences if each.clear]
        right += ("thompson", "uniform") in clear
        wrong += any(truth[better] <= truth[worse] for better, worse in clear)
    errors = np.std(means, axis=0, ddof=1) / np.sqrt(logs)
    return Counts(
        ((np.mean(means, axis=0) - truths) / errors).round(1).tolist(),
        np.mean(covered, axis=0).tolist(),
        right / logs,
        wrong / logs,
    )


def main(logs: int = 500, word: str = "") -> None:
    for name, case in CASES.items():
        if word in name:
            print(f"{name}: {count(case, logs)}", flush=True)
    for name, make in DEPENDENT.items():
        if word in name:
            print(f"{name}: {count_wrong(make, logs)}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *sys.argv[2:3])
