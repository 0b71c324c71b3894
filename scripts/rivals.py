"""Other simulators, for benchmark_engine.py. Usage: rivals.py NAME POLICY SIZE ROUNDS RUNS

SIZE is the number of Bernoulli arms, spaced evenly from 0.1 to 0.9; or, for numpy_linear, of
features. It prints the pulls a second.
"""

import sys
import time
from collections.abc import Callable

import numpy as np

Race = Callable[[], int]


def numpy(kind: str, means: np.ndarray, rounds: int, _: int) -> Race:
    """All runs at once, a round at a time: the usual way to write this in NumPy."""
    runs, generator = (400 if kind == "kl-ucb" else 2000) // len(means), np.random.default_rng(0)
    n, wins, rows = np.ones((runs, len(means))), np.zeros((runs, len(means))), np.arange(runs)

    def kl_bounds(mean: np.ndarray, budget: np.ndarray) -> np.ndarray:
        p = mean.clip(1e-12, 1 - 1e-12)
        low, high = p, np.minimum(1 - 1e-13, p + np.sqrt(budget / 2))
        for _ in range(12):
            q = (low + high) / 2
            over = p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q)) > budget
            low, high = np.where(over, low, q), np.where(over, q, high)
        return low

    scores = {
        "epsilon-greedy": lambda t: wins / n,
        "ucb1": lambda t: wins / n + np.sqrt(2 * np.log(t) / n),
        "kl-ucb": lambda t: kl_bounds(wins / n, np.log(t) / n),
        "thompson": lambda t: generator.beta(1 + wins, 1 + n - wins),
    }[kind]

    def race() -> int:
        for t in range(1, rounds + 1):
            arms = scores(t).argmax(axis=1)
            if kind == "epsilon-greedy":
                arms = np.where(
                    generator.random(runs) < 0.1, generator.integers(len(means), size=runs), arms
                )
            n[rows, arms] += 1
            wins[rows, arms] += generator.random(runs) < means[arms]
        return runs * rounds

    return race


def numpy_linear(kind: str, features: int, rounds: int, runs: int) -> Race:
    """Ten linear arms and normal features. All runs at once, with Sherman-Morrison updates."""
    generator, arms, rows = np.random.default_rng(0), 10, np.arange(runs)
    truth = generator.normal(size=(runs, arms, features))
    inverse = np.tile(np.eye(features), (runs, arms, 1, 1))
    weights = np.zeros((runs, arms, features))

    def race() -> int:
        for _ in range(rounds):
            x = generator.normal(size=(runs, features, 1))
            gains = (inverse.reshape(runs, -1, features) @ x).reshape(runs, arms, features)
            predictions, variances = (weights @ x)[..., 0], (gains @ x)[..., 0]
            boldness = 1 if kind == "linucb" else generator.normal(size=(runs, arms))
            pulled = rows, (predictions + boldness * np.sqrt(variances)).argmax(axis=1)
            rewards = (truth @ x)[..., 0][pulled] + generator.normal(size=runs)
            steps = gains[pulled] / (1 + variances[pulled])[:, None]
            weights[pulled] += steps * (rewards - predictions[pulled])[:, None]
            inverse[pulled] -= steps[:, :, None] * gains[pulled][:, None, :]
        return runs * rounds

    return race


def pymab(kind: str, means: np.ndarray, rounds: int, runs: int) -> Race:
    import pymab
    from pymab import policies

    policy = {
        "epsilon-greedy": policies.EpsilonGreedyPolicy,
        "ucb1": policies.UCBPolicy,
        "kl-ucb": policies.KLUCBPolicy,
        "thompson": policies.BernoulliThompsonSamplingPolicy,
    }[kind](n_arms=len(means))
    experiment = pymab.Experiment(
        environment=pymab.BanditEnvironment(means, pymab.BernoulliReward()),
        policies={kind: policy},
        config=pymab.ExperimentConfig(horizon=rounds, n_replicates=runs, seed=0),
    )

    def race() -> int:
        experiment.run()
        return runs * rounds

    return race


def smpybandits(kind: str, means: np.ndarray, rounds: int, runs: int) -> Race:
    from SMPyBandits import Policies

    names = {
        "epsilon-greedy": "EpsilonGreedy",
        "ucb1": "UCB",
        "kl-ucb": "klUCB",
        "thompson": "Thompson",
    }
    policy, generator = getattr(Policies, names[kind])(len(means)), np.random.default_rng(0)

    def race() -> int:
        for _ in range(runs):
            policy.startGame()
            for _ in range(rounds):
                arm = policy.choice()
                policy.getReward(arm, float(generator.random() < means[arm]))
        return runs * rounds

    return race


if __name__ == "__main__":
    name, kind, size, rounds, runs = sys.argv[1:]
    if name == "numpy_linear":
        ready = numpy_linear(kind, int(size), int(rounds), int(runs))
    else:
        maker = {each.__name__: each for each in (numpy, pymab, smpybandits)}[name]
        ready = maker(kind, np.linspace(0.1, 0.9, int(size)), int(rounds), int(runs))
    began = time.perf_counter()
    print(ready() / (time.perf_counter() - began))
