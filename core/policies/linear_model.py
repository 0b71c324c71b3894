"""A linear model of each arm's reward, which the contextual policies share."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import Any, ClassVar

import numpy as np

from core.basics import limits
from core.basics.arrays import Floats
from core.maths.parameters import Flag, Number
from core.native.compiled import ARMS, Array, Field, WholeSetting
from core.policies.base import Policy
from core.world.values import Values
from core.world.world import World


@dataclass(frozen=True)
class Learnt:
    """One arm's model in the user's own units: the bias, and then a weight for each column."""

    weights: Floats
    inputs: Floats  # Turns (1, the context) into the model's inputs.
    root: Floats  # Of the covariance of the model's own weights.

    @cached_property
    def covariance(self) -> Floats:
        """Worked out only when asked for: with hundreds of features it takes a whole frame."""
        own_root = self.inputs.T @ self.root
        return np.asarray(own_root @ own_root.T)


class LinearModel(Policy):
    """Each arm has weights m, and a matrix V that says how unsure they are.

    For inputs x, it predicts m · x, with a doubt of w = √(x' V x). V is kept as U D U', where U
    is upper triangular and D is diagonal, so that rounding can never make it negative. With
    f = U' x, the doubt squared is the sum of D f².
    """

    family = "Contextual"
    assumes = "Each arm's mean is a straight line in the features, and stays so."
    takes_history = False
    reads_context = True
    # Whether it models the log odds of a reward, and not the reward itself.
    models_log_odds: ClassVar[bool] = False

    ridge = Number(
        1.0, "How firmly the weights start at 0", low=1e-9, slider=(0.1, 10.1), fixed=True
    )
    intercept = Flag(True, "Whether each arm has a weight for a constant 1", fixed=True)
    standardise = Flag(True, "Whether the units and offsets of numbers are taken out", fixed=True)

    centres = Array()
    units = Array()
    shifts_rewards = WholeSetting()
    rewards_come_late = WholeSetting()

    # Row i of `models` is row i of U and then weight i, with all the arms side by side in each
    # place. So one long pass, which vectorises, puts every arm's f and m · x in `products`.
    inputs = WholeSetting()
    row_length = WholeSetting()
    models = Field(float, "inputs", "row_length")
    products = Field(float, "row_length")
    diagonal = Field(float, "row_length")
    x = Field(float, "inputs")
    pushes = Field(float, "inputs")  # These two are the working of `absorb`.
    turns = Field(float, "inputs")

    predictions = Field(float, ARMS)
    doubts = Field(float, ARMS)
    origin = Field(float)  # Rewards are measured from this.

    @classmethod
    def lengths(cls, world: World, values: Values) -> dict[str, int]:
        inputs = world.features.width + (1 if values["intercept"] else 0)
        return {"inputs": inputs, "row_length": len(world.arms) * (inputs + 1)}

    @classmethod
    def derived(cls, world: World, values: Values) -> dict[str, Any]:
        width, standardise = world.features.width, values["standardise"]
        centres, units = (
            world.features.standard_units if standardise else (np.zeros(width), np.ones(width))
        )
        shifts_rewards = standardise and world.unbounded_arm is not None
        return {
            "centres": centres,
            "units": units,
            "shifts_rewards": shifts_rewards,
            "rewards_come_late": world.late,
        }

    @classmethod
    def misfit(cls, world: World, values: Values) -> str | None:
        if not (world.features or values["intercept"]):
            return f"{cls.kind} needs features or an intercept. Add one, or use ucb1 instead"
        if (size := len(world.arms) * world.features.width**2) > limits.MODEL_SIZE:
            return (
                f"{cls.kind} needs arms × features² to be at most {limits.MODEL_SIZE:,}, and here "
                f"it is {size:,}. Use fewer features, or use ucb1 instead"
            )
        return super().misfit(world, values)

    def cell(self, place: int, arm: int) -> int:
        """Where that place of the arm lies in a row."""
        return place * self.arms + arm

    def begin(self) -> None:
        for arm in range(self.arms):
            for i in range(self.inputs):
                self.models[i, self.cell(i, arm)] = 1
                self.diagonal[self.cell(i, arm)] = 1 / self.ridge

    def prepare(self) -> None:
        self.predict()

    def predict(self) -> None:
        """Set every arm's prediction and doubt, for the present context."""
        self.read_context()
        models, products = self.models, self.products
        odd = self.inputs % 2
        unpaired = self.x[0] if odd else 0.0
        for cell in range(self.row_length):
            products[cell] = unpaired * models[0, cell]
        for pair in range(self.inputs // 2):  # Two rows at a time halve the trips to memory.
            i = odd + 2 * pair
            x, y = self.x[i], self.x[i + 1]
            if x != 0 or y != 0:  # Most of a category's columns are 0.
                for cell in range(self.cell(i, 0), self.row_length):
                    products[cell] += x * models[i, cell] + y * models[i + 1, cell]
        for arm in range(self.arms):
            variance = 0.0
            for j in range(self.inputs):
                f = products[self.cell(j, arm)]
                variance += self.diagonal[self.cell(j, arm)] * f * f
            self.doubts[arm] = sqrt(variance)
            self.predictions[arm] = self.origin + products[self.cell(self.inputs, arm)]

    def learn(self, arm: int, reward: float) -> None:
        self.count(arm, reward)
        if self.rewards_come_late:  # Other visitors have come since.
            self.predict()
        self.fit(arm, reward)

    def fit(self, arm: int, reward: float) -> None:
        """Learn from the reward, given the prediction and the doubt for its visitor."""
        raise NotImplementedError

    def read_context(self) -> None:
        first = self.inputs - self.features
        self.x[0] = 1.0  # A feature takes its place if there is no intercept.
        for column in range(self.features):
            from_centre = self.context[column] - self.centres[column]
            self.x[first + column] = from_centre / self.units[column]

    def absorb(self, arm: int, step: float, weight: float) -> None:
        """Add step V x to the weights, and weight x x' to V's inverse, by Bierman's update."""
        models, diagonal, pushes, turns = self.models, self.diagonal, self.pushes, self.turns
        growth = 1.0
        for j in range(self.inputs):
            cell, before = self.cell(j, arm), growth
            f = self.products[cell]
            pushes[j], turns[j] = diagonal[cell] * f, -weight * f / before
            growth += weight * f * pushes[j]
            diagonal[cell] *= before / growth
        for i in range(self.inputs):
            gain = pushes[i]  # This grows into row i of V x.
            for j in range(i + 1, self.inputs):
                old = models[i, self.cell(j, arm)]
                models[i, self.cell(j, arm)] = old + gain * turns[j]
                gain += old * pushes[j]
            models[i, self.cell(self.inputs, arm)] += step * gain

    def learnt(self, arm: int) -> Learnt:
        """The covariance is for noise of sd 1."""
        block, diagonal = self.models[:, arm :: self.arms], self.diagonal[arm :: self.arms]
        root, weights = block[:, :-1] * np.sqrt(diagonal[:-1]), block[:, -1]
        # The inputs are this matrix times (1, the context).
        inputs = np.eye(self.features + 1)
        inputs[1:, 0] = -self.centres
        inputs[1:] /= self.units[:, None]
        inputs = inputs if self.intercept else inputs[1:]
        own_weights = inputs.T @ weights
        own_weights[0] += self.origin
        return Learnt(own_weights, inputs, root.copy())
