"""Parameters of an arm that are not plain numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.maths.parameters import LARGEST
from core.world.distributions import Distribution

Values = Mapping[str, Any]


class Varying:
    """A parameter whose number differs from run to run, or from round to round."""

    @property
    def typical(self) -> float:
        """One number to stand for it, as in a picture of the arm."""
        raise NotImplementedError

    def reach(self, likely: bool) -> tuple[float, float]:
        """The least and the most that it can be; if `likely`, in all but negligibly few runs."""
        raise NotImplementedError


@dataclass(frozen=True)
class Draw(Varying):
    """A parameter drawn afresh for each run and arm."""

    kind: type[Distribution]
    values: Values

    @property
    def distribution(self) -> Distribution:
        return self.kind(self.values)

    @property
    def typical(self) -> float:
        return self.distribution.expectation()

    def reach(self, likely: bool) -> tuple[float, float]:
        return self.distribution.likely_range() if likely else self.distribution.support()


@dataclass(frozen=True)
class Weights(Varying):
    """A weight for each column of a context. The arm is given weights · context."""

    columns: tuple[float | Draw, ...]
    average_context: tuple[float, ...]

    @property
    def typical(self) -> float:
        weights = (each.typical if isinstance(each, Draw) else each for each in self.columns)
        return sum(weight * x for weight, x in zip(weights, self.average_context, strict=True))

    def reach(self, likely: bool) -> tuple[float, float]:
        return (-LARGEST, LARGEST) if any(self.columns) else (0.0, 0.0)
