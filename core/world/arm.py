"""One arm of an experiment: its kind, its parameters, and how they vary."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

from core.maths.parameters import parameters_of
from core.world.distributions import Distribution
from core.world.drift import Drift, Motion
from core.world.formula import ArmFormula
from core.world.values import Draw, Values, Varying, Weights


@dataclass(frozen=True)
class History:
    pulls: int = 0
    reward: float = 0.0
    sd: float | None = None


@dataclass(frozen=True)
class Collected:
    """A test's counts so far. Unlike a history, they are for plans, and policies never see them."""

    visitors: int = 0
    conversions: int = 0


@dataclass(frozen=True)
class Change:
    round: int
    values: Values


@dataclass(frozen=True)
class Arm:
    name: str
    kind: type[Distribution]
    values: Values
    history: History = History()
    changes: tuple[Change, ...] = ()
    drift: Drift | None = None
    collected: Collected | None = None

    @property
    def steady(self) -> bool:
        """Whether it is the same in every round of every run."""
        varies = any(isinstance(value, Varying) for value in self.values.values())
        return not (varies or self.changes or self.drift)

    @property
    def differs_by_run(self) -> bool:
        """Whether some of its parameters are drawn, or walk at random."""
        walks = self.drift is not None and self.drift.motion is Motion.WALK
        return walks or bool(self.draws)

    @property
    def draws(self) -> list[Draw]:
        """The distributions of its drawn parameters and weights."""
        values = [*self.values.values(), *(self.weights.columns if self.weights else ())]
        return [value for value in values if isinstance(value, Draw)]

    @property
    def formulas(self) -> dict[str, ArmFormula]:
        return {name: each for name, each in self.values.items() if isinstance(each, ArmFormula)}

    @property
    def weights(self) -> Weights | None:
        return next((each for each in self.values.values() if isinstance(each, Weights)), None)

    @property
    def is_computed(self) -> bool:
        """Whether it has weights or formulas, so that no one distribution stands for it."""
        return bool(self.weights or self.formulas)

    @property
    def history_squares(self) -> float | None:
        """The history's sum of squared deviations, if it can be known."""
        pulls, total, sd = self.history.pulls, self.history.reward, self.history.sd
        if sd is not None or pulls <= 1:
            return (sd or 0.0) ** 2 * max(pulls - 1, 0)
        return total * (1 - total / pulls) if self.kind.pays_zero_or_one else None

    def flaw_in(self, numbers: Values) -> str | None:
        """What is wrong with the numbers that its formulas have given it, if anything."""
        for name, formula in self.formulas.items():
            if not formula.allows(numbers[name]):
                allowed = getattr(self.kind, name).allowed
                return f"{name} came to {numbers[name]:.6g}, but must be {allowed}"
        return self.kind(numbers).flaw()

    def named(self, name: str) -> Arm:
        """A twin that shares the distributions already worked out, which may be large."""
        twin = copy(self)
        object.__setattr__(twin, "name", name)
        return twin

    def stages(self) -> list[Values]:
        """Its parameters at the start, and after each change."""
        stages = [self.values]
        for change in self.changes:
            stages.append({**stages[-1], **change.values})
        return stages

    @cached_property
    def typical(self) -> list[Distribution]:
        """Its distribution at each stage, with a typical number for each parameter that varies."""
        return [self._typical_of(stage) for stage in self.stages()]

    def _typical_of(self, stage: Values) -> Distribution:
        numbers = {k: v.typical if isinstance(v, Varying) else v for k, v in stage.items()}
        if self.formulas and not self.kind(numbers).is_sound():
            # Such an arm may have no mean. If a real round makes it so, the run says that.
            numbers = {name: each.default for name, each in parameters_of(self.kind).items()}
        return self.kind(numbers)

    def reaches(self, stage: Values, likely: bool = False) -> dict[str, tuple[Any, ...]]:
        """The extremes to which draws, formulas and drift can take each parameter of a stage."""
        reaches: dict[str, tuple[Any, ...]] = {
            name: value.reach(likely) if isinstance(value, Varying) else (value,)
            for name, value in stage.items()
        }
        if self.drift:
            reaches[self.drift.parameter] = self.drift.reach(reaches[self.drift.parameter])
        return reaches

    def _corners(self, likely: bool) -> list[Distribution]:
        return [
            self.kind(dict(zip(stage, corner, strict=True)))
            for stage in self.stages()
            for corner in product(*self.reaches(stage, likely).values())
        ]

    @cached_property
    def extremes(self) -> list[Distribution]:
        """Its distribution with the parameters at each combination of their extremes."""
        return self.typical if self.steady else self._corners(likely=False)

    def mean_range(self) -> tuple[float, float]:
        """The least and the most that its true mean can be, in all but negligibly few runs."""
        means = [corner.expectation() for corner in self._corners(likely=True)]
        return min(means), max(means)

    def support(self) -> tuple[float, float]:
        lows, highs = zip(*(extreme.support() for extreme in self.extremes), strict=True)
        return min(lows), max(highs)
