"""A labelled data set as a bandit: an arm for each label, which pays 1 on its own rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats
from core.maths.luck import Luck
from core.maths.parameters import Whole
from core.native.compiled import Array
from core.world.arm import Arm
from core.world.distributions import Distribution
from core.world.features import Features
from core.world.world import Benchmark, World


@dataclass(frozen=True, eq=False)
class LabelledTable:
    """`labels` holds each row's index into `names`, and `contexts` its features [row, column]."""

    names: list[str]
    labels: NDArray[np.int64]
    features: Features
    contexts: Floats

    @property
    def rows(self) -> int:
        return len(self.labels)


class Label(Distribution):
    """Its true mean in a round is what it pays, so regret counts the mistakes."""

    title = "Label"
    pays_zero_or_one = True

    label = Whole(0, "Which label it is")
    labels = Array(np.int64)

    def pay(self, luck: Luck) -> float:
        return self.expectation()

    def expectation(self) -> float:
        return 1.0 if self.labels[max(self.round - 1, 0)] == self.label else 0.0

    def deviation(self) -> float:
        return 0

    def support(self) -> tuple[float, float]:
        return 0, 1


@dataclass(frozen=True, eq=False)
class LabelledWorld(World):
    benchmark = Benchmark("right label")
    has_parameters = False

    table: LabelledTable
    shuffle: bool

    @classmethod
    def of(
        cls, table: LabelledTable, rounds: int, seed: int, batch: int, delay: int, shuffle: bool
    ) -> "LabelledWorld":
        arms = tuple(
            Arm(name, Label, {"label": label, "labels": table.labels})
            for label, name in enumerate(table.names)
        )
        return cls(arms, rounds, seed, batch, delay, table, shuffle, features=table.features)

    @property
    def rewards(self) -> tuple[LabelledTable, bool]:
        return self.table, self.shuffle

    @property
    def varies(self) -> bool:
        return True

    @property
    def has_best_arm(self) -> bool:
        return False

    @property
    def table_contexts(self) -> Floats:
        return self.table.contexts

    @property
    def shuffled_rows(self) -> int:
        return self.table.rows if self.shuffle else 0
