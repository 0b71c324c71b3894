"""A log of past choices, replayed: a row counts as a round only if the policy picks its arm."""

from dataclasses import dataclass
from functools import cached_property
from math import nan

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats
from core.world.arm import Arm
from core.world.features import NO_FEATURES, Features
from core.world.propensities import Weights
from core.world.table import TableColumn
from core.world.world import Benchmark, World


@dataclass(frozen=True, eq=False)
class Log:
    """Each row's arm (an index into `names`), its reward, and the chance that the arm had."""

    names: list[str]
    arms: NDArray[np.int64]
    rewards: Floats
    propensities: Floats
    file_rows: NDArray[np.integer]  # As a spreadsheet numbers them.
    propensities_given: bool = True  # Otherwise they are the logged shares.
    users: NDArray[np.integer] | None = None  # From 0, the same for all of a user's rows.
    features: Features = NO_FEATURES
    contexts: Floats | None = None  # [row, column of the context]
    rewards_reversed: bool = False  # Whether the file's were swapped or negated: lower is better.
    # From 0, the same for all the rows whose arm was chosen at once, as for a whole day.
    stretches: NDArray[np.integer] | None = None

    @property
    def rows(self) -> int:
        return len(self.arms)

    @cached_property
    def chances_of_keeping(self) -> Floats:
        """Thinning the likelier rows by these leaves every arm as likely as the rarest was."""
        return np.asarray(self.propensities.min() / self.propensities)

    @cached_property
    def weights(self) -> Weights:
        return Weights(self.names, self.arms, self.propensities, self.users)

    @cached_property
    def partly_offered(self) -> dict[str, float]:
        """The arms that some rows could not have had, with the share of the rows that could."""
        if self.weights.too_high.any():  # Then the weights do not measure that share.
            return {}
        arms = np.flatnonzero(self.weights.too_low())
        return {self.names[arm]: float(self.weights.means[arm]) for arm in arms}

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The least and the most that a row is known to be able to pay."""
        if self.pays_wins:
            return 0.0, 1.0
        return float(self.rewards.min()), float(self.rewards.max())

    @cached_property
    def pays_wins(self) -> bool:
        return bool(((self.rewards == 0) | (self.rewards == 1)).all())

    @cached_property
    def weights_within_arms(self) -> Floats:
        """Each row's share of its arm's rows, once they are thinned."""
        kept = self.chances_of_keeping
        return np.asarray(kept / np.bincount(self.arms, kept)[self.arms])

    @cached_property
    def arm_means(self) -> Floats:
        return np.asarray(np.bincount(self.arms, self.weights_within_arms * self.rewards), float)

    @cached_property
    def clumping(self) -> float:
        """How many rows in effect move as one, because they share a user or a stretch."""
        surprises = self.rewards - self.arm_means[self.arms]
        groupings = [group for group in (self.users, self.stretches) if group is not None]
        if not groupings or not surprises.any():
            return 1.0
        squares = max((np.bincount(group, surprises) ** 2).sum() for group in groupings)
        return max(1.0, float(squares / (surprises @ surprises)))

    @cached_property
    def mean_reward(self) -> float:
        return float(self.rewards.mean())

    @property
    def expected_matches(self) -> float:
        """The rows that a policy keeps on average, whatever it does."""
        return self.rows * float(self.propensities.min())


@dataclass(frozen=True, eq=False)
class LogWorld(World):
    """Li, Chu, Langford and Wang's replay. The true means are unknown, and so is the regret."""

    benchmark = Benchmark("best arm")
    has_parameters = False
    has_truth = False

    log: Log

    @classmethod
    def of(cls, log: Log, rounds: int, seed: int, batch: int, delay: int) -> "LogWorld":
        values = {"column_mean": nan, "rewards": log.rewards}
        arms = tuple(Arm(name, TableColumn, values) for name in log.names)
        return cls(arms, rounds, seed, batch, delay, log, features=log.features)

    @property
    def rewards(self) -> Log:
        return self.log

    @property
    def varies(self) -> bool:
        return False  # The replay brings each visitor itself.

    @property
    def has_best_arm(self) -> bool:
        return False

    @property
    def judged_by_reward(self) -> bool:
        return True

    @cached_property
    def pays_wins(self) -> bool:
        return self.log.pays_wins

    @property
    def table_contexts(self) -> Floats | None:
        return self.log.contexts

    def _reward_sd(self) -> float:
        """Under even play. Rewards that are all the same are their own scale."""
        rewards, weights = self.log.rewards, self.log.chances_of_keeping
        mean = np.average(rewards, weights=weights)
        variance = np.average((rewards - mean) ** 2, weights=weights)
        return float(np.sqrt(variance) if np.ptp(rewards) else abs(mean) / 2)
