"""Each arm's distinct rewards, and how often each came."""

from dataclasses import dataclass

import numpy as np

from core.basics.arrays import Floats
from core.data.observations import Observations


@dataclass(frozen=True)
class Observed:
    """The distinct rewards of one arm, in order, and how often each came."""

    name: str
    values: Floats
    counts: Floats

    @property
    def trials(self) -> int:
        return int(self.counts.sum())

    @property
    def total(self) -> float:
        return float(self.values @ self.counts)

    @property
    def mean(self) -> float:
        return self.total / self.trials if self.trials else np.nan

    @property
    def squares(self) -> float:
        return float((self.values - self.mean) ** 2 @ self.counts) if self.trials else 0.0


def is_binary(arms: list[Observed]) -> bool:
    return all(np.isin(arm.values, (0, 1)).all() for arm in arms)


def tallies(data: Observations) -> list[Observed]:
    if not data.has_values:
        sums = zip(data.names, data.by_arm(data.trials), data.by_arm(data.total), strict=True)
        return [Observed(name, np.array([0.0, 1.0]), np.array([n - s, s])) for name, n, s in sums]
    rewards = data.total[np.argsort(data.arm, kind="stable")]
    groups = np.split(rewards, np.cumsum(np.bincount(data.arm))[:-1])
    found = (np.unique(group, return_counts=True) for group in groups)
    return [
        Observed(name, values, counts.astype(float))
        for name, (values, counts) in zip(data.names, found, strict=True)
    ]
