"""Each feature's part in a linear model's prediction."""

from dataclasses import dataclass

import numpy as np

from core.basics.arrays import Floats
from core.policies.linear_model import LinearModel
from core.world.features import Features


@dataclass(frozen=True)
class Parts:
    """For some arms: what the `average` visitor would get, and what each feature adds to that.

    `added` is [feature, arm]. Measuring from the average visitor makes the parts the same however
    the model has shared a constant between its bias and a category's columns.
    """

    average: Floats
    added: Floats

    @property
    def total(self) -> Floats:
        return np.asarray(self.average + self.added.sum(axis=0))

    def largest(self, count: int) -> list[int]:
        """The features that move any of the arms most, in the world's order."""
        sizes = np.abs(self.added).max(axis=1)
        return sorted(np.argsort(-sizes, kind="stable")[:count].tolist())


def parts_of(model: LinearModel, features: Features, arms: list[int]) -> Parts:
    """For the visitor that the model has before it. A logistic model's parts are in log odds."""
    learnt = np.column_stack([model.learnt(arm).weights for arm in arms])
    bias, weights = learnt[0], learnt[1:]
    by_column = (model.context - features.average)[:, None] * weights
    starts = [columns.start for columns in features.columns.values()]
    return Parts(bias + features.average @ weights, np.add.reduceat(by_column, starts))
