"""All that the policies of an experiment face."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import ceil
from typing import Any, ClassVar, Self

from core.basics.arrays import Floats
from core.native.kernels import Kernel
from core.world.arm import Arm, Change, Collected
from core.world.even_play import drawn_contexts
from core.world.features import NO_FEATURES, Features
from core.world.feedback import known_after
from core.world.sampling import SAMPLE
from core.world.values import Draw


@dataclass(frozen=True)
class Benchmark:
    """What regret is measured against.

    A `realised` one counts what an arm really paid, and not its true mean. Regret can then fall.
    """

    name: str
    realised: bool = False


@dataclass(frozen=True, eq=False)
class World:
    """Each source of rewards is a subclass, which declares its benchmark and what it supports.

    Equal worlds give the same runs, whatever their arms are called.
    """

    benchmark: ClassVar[Benchmark]
    has_parameters: ClassVar[bool]  # Whether a branch can change its arms.
    has_truth: ClassVar[bool] = True  # Whether the true means, and so the regret, are known.

    arms: tuple[Arm, ...]
    rounds: int
    seed: int
    batch: int
    delay: int
    features: Features = field(default=NO_FEATURES, kw_only=True)

    @property
    def rewards(self) -> Any:
        """All that decides what the arms pay, for comparing worlds."""
        raise NotImplementedError

    @property
    def benchmark_arm(self) -> int | None:
        """The arm whose rewards a realised benchmark counts."""
        return None

    @property
    def regret_span(self) -> float | None:
        """The most by which the regrets of two runs can differ.

        None leaves that to what always pulling the worst arm costs: either that is the most, as
        the true means are the same in every run, or nothing bounds them.
        """
        return None

    @property
    def jackpot(self) -> float:
        """What one rare round could add to the measure that judges, though no run has met it."""
        return 0.0

    @property
    def varies(self) -> bool:
        """Whether the visitor or the arms' parameters must be worked out in every round."""
        return bool(self.features)

    @property
    def has_best_arm(self) -> bool:
        """Whether one arm is the best whoever comes, so that a policy can be right about it."""
        return not (self.features or self.judged_by_reward)

    @property
    def judged_by_reward(self) -> bool:
        """Whether regret is unknown, or a policy could lower it by spoiling the arms."""
        return False

    @cached_property
    def pays_wins(self) -> bool:
        """Whether every reward is 0 or 1."""
        if all(arm.kind.pays_zero_or_one for arm in self.arms):
            return True
        return self.conversion_rates() is not None

    @property
    def table_contexts(self) -> Floats | None:
        """Each row's context, if the visitors come from a table."""
        return None

    @property
    def shuffled_rows(self) -> int:
        """The rows of the table that each run takes in an order of its own, or 0 if it does not."""
        return 0

    def sample_contexts(self) -> Floats:
        """Some typical visitors, a row each."""
        if self.table_contexts is None:
            return drawn_contexts(self.features)
        return self.table_contexts[:: -(-len(self.table_contexts) // SAMPLE)]

    def lower_bound(self) -> float | None:
        """The c in c ln t, if in the end no policy that is good on all arms has less regret."""
        return None

    def conversion_rates(self) -> list[float | Draw] | None:
        """Each arm's steady chance of paying 1, if it pays only 0 or 1."""
        return None

    def collected(self) -> list[Collected]:
        """For a world with conversion rates, each arm's counts so far."""
        return [
            arm.collected or Collected(arm.history.pulls, round(arm.history.reward))
            for arm in self.arms
        ]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, World) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash((self.rounds, self.seed, len(self.arms)))

    def _identity(self) -> tuple[Any, ...]:
        return (
            type(self),
            self.rounds,
            self.seed,
            self.batch,
            self.delay,
            self.features,
            self.rewards,
        )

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
    def kernels(self) -> list[type[Kernel]]:
        """Those of its arms, draws, formulas and features, each once."""
        arms = [arm for arm, _ in self.groups]
        needed: list[type[Kernel]] = [
            *(arm.kind for arm in arms),
            *(draw.kind for arm in arms for draw in arm.draws),
            *(formula.shape for arm in arms for formula in arm.formulas.values()),
            *(feature.draw.kind for feature in self.features.all if feature.draw),
        ]
        return list(dict.fromkeys(needed))

    @cached_property
    def weights_by_kind(self) -> set[tuple[type[Kernel], int]]:
        """Each kind of arm, with how many weights such an arm has here."""
        return {(arm.kind, self.features.width if arm.weights else 0) for arm, _ in self.groups}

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
        return 2 * self._reward_sd() or max(abs(stage.expectation()) for stage in stages) or 1.0

    def _reward_sd(self) -> float:
        return max(stage.spread() for arm, _ in self.groups for stage in arm.typical)

    @cached_property
    def moves(self) -> bool:
        """Whether the true means change within a run, even for the same visitor."""
        changing = any(arm.changes or arm.drift for arm, _ in self.groups)
        return changing or bool(self.formula_names & {"round", "pulls", "idle"})

    @cached_property
    def formula_names(self) -> set[str]:
        """The features and clocks that the arms' formulas use."""
        formulas = (formula for arm, _ in self.groups for formula in arm.formulas.values())
        return {name for formula in formulas for name in formula.names}

    @cached_property
    def change_rounds(self) -> list[int]:
        rounds = {change.round for arm, _ in self.groups for change in arm.changes}
        return sorted(round for round in rounds if 1 < round <= self.rounds)

    @property
    def late(self) -> bool:
        return self.batch > 1 or self.delay > 0

    def known_after(self, round: int) -> int:
        return known_after(round, self.batch, self.delay)

    def usable_from(self, round: int) -> int:
        """The first round in which a policy knows that round's reward."""
        return ceil((round + self.delay) / self.batch) * self.batch + 1

    def changed(self, index: int, change: Change) -> Self:
        arm = self.arms[index]
        changes = tuple(sorted((*arm.changes, change), key=lambda each: each.round))
        arms = (*self.arms[:index], replace(arm, changes=changes), *self.arms[index + 1 :])
        return replace(self, arms=arms)
