"""What is known of a visitor before each choice.

A context is a row of numbers: one column for a numeric feature, and for a category a 0-or-1
column for each of its values.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.basics.arrays import Floats
from core.world.distributions import Discrete
from core.world.values import Draw


@dataclass(frozen=True)
class Feature:
    """A category has `values`, with their `shares`. A number has a `mean` and an `sd`.

    `draw` is where it comes from, unless that is a table. A category draws its value's index.
    """

    name: str
    draw: Draw | None = None
    values: tuple[str, ...] = ()
    shares: tuple[float, ...] = ()
    mean: float = 0.0
    sd: float = 0.0
    zero_or_one: bool = False

    @classmethod
    def drawn(cls, name: str, draw: Draw) -> "Feature":
        distribution = draw.distribution
        mean, sd = distribution.expectation(), distribution.spread()
        # Only 0 and 1 give a number from 0 to 1 so large a variance.
        low, high = distribution.support()
        zero_or_one = low >= 0 and high <= 1 and bool(np.isclose(sd * sd, mean * (1 - mean)))
        return cls(name, draw, mean=mean, sd=sd, zero_or_one=zero_or_one)

    @classmethod
    def category(cls, name: str, values: list[str], weights: list[float] | None) -> "Feature":
        chances = np.array(weights or [1.0] * len(values), float)
        indices = {"values": list(range(len(values))), "weights": chances.tolist()}
        shares = tuple((chances / chances.sum()).tolist())
        return cls(name, Draw(Discrete, indices), tuple(values), shares)

    @property
    def width(self) -> int:
        return len(self.values) or 1

    @property
    def column_names(self) -> list[str]:
        return [f"{self.name}={value}" for value in self.values] or [self.name]


@dataclass(frozen=True)
class Features:
    all: tuple[Feature, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.all)

    @cached_property
    def width(self) -> int:
        """The columns of a context."""
        return sum(feature.width for feature in self.all)

    @cached_property
    def by_name(self) -> dict[str, Feature]:
        return {feature.name: feature for feature in self.all}

    @cached_property
    def columns(self) -> dict[str, slice]:
        """Where each feature lies in a context."""
        places, start = {}, 0
        for feature in self.all:
            places[feature.name] = slice(start, start + feature.width)
            start += feature.width
        return places

    @cached_property
    def column_names(self) -> list[str]:
        return [name for feature in self.all for name in feature.column_names]

    @cached_property
    def average(self) -> Floats:
        """The mean of each column."""
        return np.array([mean for each in self.all for mean in each.shares or [each.mean]], float)

    @cached_property
    def typical(self) -> Floats:
        """One visitor to stand for all: each number's mean, and each category's commonest value."""
        values: dict[str, float | str] = {}
        for feature in self.all:
            if feature.values:
                values[feature.name] = feature.values[int(np.argmax(feature.shares))]
            elif feature.zero_or_one:
                values[feature.name] = round(feature.mean)
        return self.with_values(self.average, values)

    @cached_property
    def standard_units(self) -> tuple[Floats, Floats]:
        """The centre and the unit of each column. 0-or-1 and constant columns are left alone."""
        centres, units = np.zeros(self.width), np.ones(self.width)
        for feature in self.all:
            if feature.sd > 0 and not feature.zero_or_one:
                column = self.columns[feature.name]
                centres[column], units[column] = feature.mean, feature.sd
        return centres, units

    def read(self, context: Floats) -> dict[str, float | str]:
        """A context as each feature's number or value."""
        visitor: dict[str, float | str] = {}
        for feature in self.all:
            cells = context[self.columns[feature.name]]
            visitor[feature.name] = feature.values[cells.argmax()] if feature.values else cells[0]
        return visitor

    def with_values(self, context: Floats, values: Mapping[str, float | str]) -> Floats:
        """A copy of the context, with those features changed."""
        changed = context.copy()
        for name, value in values.items():
            options = self.by_name[name].values
            changed[self.columns[name]] = [option == value for option in options] or value
        return changed


NO_FEATURES = Features()
