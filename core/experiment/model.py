"""A checked experiment, with every default filled in."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from math import isfinite
from typing import TYPE_CHECKING, Any

import numpy as np

from core.arms import Bernoulli, Distribution
from core.basics.problems import InputError, suggestion
from core.engine.drift import Drift, Motion
from core.engine.run import known_after
from core.maths.parameters import LARGEST

if TYPE_CHECKING:
    from core.data.table import Table
    from core.policies import Policy

Document = dict[str, Any]
Values = Mapping[str, Any]


@dataclass(frozen=True)
class Draw:
    """A parameter drawn afresh for each run and arm."""

    kind: type[Distribution]
    values: Values

    @property
    def distribution(self) -> Distribution:
        return self.kind(self.values)


@dataclass(frozen=True)
class History:
    pulls: int = 0
    reward: float = 0.0
    sd: float | None = None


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

    @property
    def steady(self) -> bool:
        """Whether it is the same in every round of every run."""
        return not (self.differs_by_run or self.changes or self.drift)

    @property
    def differs_by_run(self) -> bool:
        walks = self.drift is not None and self.drift.motion is Motion.WALK
        return walks or any(isinstance(value, Draw) for value in self.values.values())

    @property
    def history_squares(self) -> float | None:
        """The history's sum of squared deviations, if it can be known."""
        pulls, total, sd = self.history.pulls, self.history.reward, self.history.sd
        if sd is not None or pulls <= 1:
            return (sd or 0.0) ** 2 * max(pulls - 1, 0)
        return total * (1 - total / pulls) if self.kind is Bernoulli else None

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
        """Its distribution at each stage, with drawn parameters at their means."""
        return [
            self.kind(
                {
                    name: value.distribution.expectation() if isinstance(value, Draw) else value
                    for name, value in stage.items()
                }
            )
            for stage in self.stages()
        ]

    def reaches(self, stage: Values, likely: bool = False) -> dict[str, tuple[Any, ...]]:
        """The extremes to which draws and drift can take each parameter of a stage."""
        reaches: dict[str, tuple[Any, ...]] = {}
        for name, value in stage.items():
            if isinstance(value, Draw):
                drawn = value.distribution
                reaches[name] = drawn.likely_range() if likely else drawn.support()
            else:
                reaches[name] = (value,)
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


@dataclass(frozen=True, eq=False)
class World:
    """All that policies face. Equal worlds give the same runs, whatever their arms are called."""

    arms: tuple[Arm, ...]
    rounds: int
    seed: int = 1
    batch: int = 1
    delay: int = 0
    table: Table | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, World) and self._essence == other._essence

    def __hash__(self) -> int:
        return hash((self.rounds, self.seed, len(self.arms)))

    @cached_property
    def _essence(self) -> tuple[Any, ...]:
        arms = self.table or [(a.kind, a.values, a.history, a.changes, a.drift) for a in self.arms]
        return self.table, self.rounds, self.seed, self.batch, self.delay, arms

    @cached_property
    def names(self) -> list[str]:
        return [arm.name for arm in self.arms]

    @cached_property
    def groups(self) -> list[tuple[Arm, list[int]]]:
        """Each distinct arm, with the places of its twins. An entry's `count` makes twins."""
        groups: dict[tuple[int, int], tuple[Arm, list[int]]] = {}
        for index, arm in enumerate(self.arms):
            groups.setdefault((id(arm.values), id(arm.changes)), (arm, []))[1].append(index)
        return list(groups.values())

    @cached_property
    def unbounded_arm(self) -> Arm | None:
        """An arm that can pay outside [0, 1], if there is one."""
        supports = ((arm, *arm.support()) for arm, _ in self.groups)
        return next((arm for arm, low, high in supports if low < 0 or high > 1), None)

    @cached_property
    def arm_with_history(self) -> Arm | None:
        return next((arm for arm in self.arms if arm.history.pulls), None)

    @cached_property
    def reward_scale(self) -> float:
        if not self.unbounded_arm:
            return 1.0
        stages = [stage for arm, _ in self.groups for stage in arm.typical]
        # A tail too heavy to have an sd counts by its mean.
        sizes = (s.deviation() if isfinite(s.deviation()) else s.expectation() for s in stages)
        noise = 2 * max(sizes)
        return noise or max(abs(stage.expectation()) for stage in stages) or 1.0

    @cached_property
    def regret_span(self) -> float | None:
        """The most by which the regrets of two runs can differ.

        None leaves that to what always pulling the worst arm costs: either that is the most, as
        the true means are the same in every run, or nothing bounds them.
        """
        if self.table:
            return float(np.ptp(self.table.columns[:, : self.rounds], axis=0).sum())
        if not any(arm.differs_by_run for arm, _ in self.groups):
            return None
        widest_gap = float(np.ptp([arm.mean_range() for arm, _ in self.groups]))
        return self.rounds * widest_gap if widest_gap < LARGEST / 2 else None

    @cached_property
    def moves(self) -> bool:
        """Whether the true means change within a run."""
        return any(arm.changes or arm.drift for arm in self.arms)

    @cached_property
    def change_rounds(self) -> list[int]:
        rounds = {change.round for arm, _ in self.groups for change in arm.changes}
        return sorted(round for round in rounds if 1 < round <= self.rounds)

    @property
    def late(self) -> bool:
        return self.batch > 1 or self.delay > 0

    @property
    def regret_label(self) -> str:
        return "Regret against the best column" if self.table else "Regret"

    def known_after(self, round: int) -> int:
        return known_after(round, self.batch, self.delay)

    def changed(self, index: int, change: Change) -> World:
        arm = self.arms[index]
        changes = tuple(sorted((*arm.changes, change), key=lambda each: each.round))
        arms = (*self.arms[:index], replace(arm, changes=changes), *self.arms[index + 1 :])
        return replace(self, arms=arms)


@dataclass(frozen=True)
class Contender:
    """A policy with its parameters. Its name and its place in the file do not affect its runs."""

    kind: type[Policy]
    values: Values
    name: str = field(default="", compare=False)
    entry: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Branch:
    """One policy's run, with something different from one round on."""

    run: int
    round: int
    policy: Contender
    arm: int | None = None
    reward: float | None = None
    parameters: Values = field(default_factory=dict)
    changed_arm: int | None = None
    arm_parameters: Values = field(default_factory=dict)
    name: str = field(default="", compare=False)
    entry: int = field(default=0, compare=False)
    same_streams: bool = field(default=True, compare=False)


@dataclass(frozen=True)
class Experiment:
    world: World
    policies: tuple[Contender, ...]
    runs: int = 100
    title: str = ""
    notes: str = ""
    branches: tuple[Branch, ...] = ()
    sweep: tuple[str, ...] = ()

    def policy(self, name: str) -> Contender:
        """The policy of that name or, failing that, the only one of that kind."""
        names = [policy.name for policy in self.policies]
        if name in names:
            return self.policies[names.index(name)]
        alike = [policy for policy in self.policies if policy.kind.kind == name]
        if len(alike) == 1:
            return alike[0]
        hint = suggestion("" if alike else name, [policy.name for policy in alike] or names)
        raise InputError(f'There is no policy named "{name}". {hint}')
