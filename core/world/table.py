"""A reward table: row t holds what each column's arm pays in round t."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.basics.arrays import Floats
from core.maths.luck import Luck
from core.maths.parameters import Number
from core.maths.posteriors import rate_beliefs
from core.native.compiled import Array
from core.world.arm import Arm, Collected
from core.world.distributions import Beta, Distribution
from core.world.features import NO_FEATURES, Features
from core.world.values import Draw
from core.world.world import Benchmark, World


@dataclass(frozen=True, eq=False)
class Table:
    names: list[str]
    columns: Floats
    features: Features = NO_FEATURES
    contexts: Floats | None = None  # [row, column of the context]

    @property
    def rows(self) -> int:
        return int(self.columns.shape[1])


class TableColumn(Distribution):
    """Pays what a reward table says. Its "true" mean is the column's, over the experiment."""

    title = "Table column"

    column_mean = Number(0.0, "The mean of the column")
    rewards = Array()

    def pay(self, luck: Luck) -> float:
        return float(self.rewards[self.round - 1])

    def expectation(self) -> float:
        return self.column_mean

    def deviation(self) -> float:
        return float(self.rewards.std())

    def support(self) -> tuple[float, float]:
        return float(self.rewards.min()), float(self.rewards.max())


@dataclass(frozen=True, eq=False)
class TableWorld(World):
    """It replays the table's first rows, one a round; or, shuffled, any of its rows."""

    benchmark = Benchmark("best column", realised=True)
    has_parameters = False

    table: Table
    shuffle: bool

    @classmethod
    def of(
        cls, table: Table, rounds: int, seed: int, batch: int, delay: int, shuffle: bool = False
    ) -> "TableWorld":
        played = table.columns if shuffle else table.columns[:, :rounds]
        arms = tuple(
            Arm(name, TableColumn, {"column_mean": column.mean(), "rewards": column})
            for name, column in zip(table.names, played, strict=True)
        )
        return cls(arms, rounds, seed, batch, delay, table, shuffle, features=table.features)

    @property
    def rewards(self) -> tuple[Table, bool]:
        return self.table, self.shuffle

    @property
    def table_contexts(self) -> Floats | None:
        return self.table.contexts

    @property
    def shuffled_rows(self) -> int:
        return self.table.rows if self.shuffle else 0

    def _reward_sd(self) -> float:
        return float(self.table.columns.std()) if self.features else super()._reward_sd()

    @property
    def benchmark_arm(self) -> int:
        return int(np.argmax([arm.values["column_mean"] for arm in self.arms]))

    @cached_property
    def regret_span(self) -> float:
        spans = np.ptp(self.table.columns, axis=0)
        worst_first = np.sort(spans)[::-1] if self.shuffle else spans
        return float(worst_first[: self.rounds].sum())

    def conversion_rates(self) -> list[float | Draw] | None:
        """A table is a sample, so each rate is drawn from what its column allows."""
        columns = self.table.columns
        if not np.isin(columns, (0, 1)).all():
            return None
        beliefs = rate_beliefs(columns.sum(axis=1), np.full(len(columns), float(self.table.rows)))
        shapes = zip(beliefs.first, beliefs.second, strict=True)
        return [Draw(Beta, {"a": a, "b": b}) for a, b in shapes]

    def collected(self) -> list[Collected]:
        return [Collected(self.table.rows, round(column.sum())) for column in self.table.columns]
