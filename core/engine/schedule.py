"""A world, laid out for the loop: its arms' kernels and parameters, and when they change."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.basics import limits
from core.engine.books import Books
from core.engine.records import (
    DrawnFeature,
    DrawnParameter,
    DriftingParameter,
    FormulaParameter,
    Payer,
    WeightedArm,
)
from core.native import kernels
from core.native.compiled import Arguments, Array, Setting, declared, pack, per_class
from core.world.arm import Arm, Change
from core.world.features import Features
from core.world.formula import ArmFormula
from core.world.values import Draw, Weights
from core.world.world import World


@per_class
def parameter_slots(kind: type) -> dict[str, int]:
    """Where each numeric parameter of that kind of arm lies in the books."""
    return {name: slot for slot, name in enumerate(declared(kind, Setting))}


@per_class
def _has_lists(kind: type) -> bool:
    return bool(declared(kind, Array))


def most_parameters(world: World) -> int:
    return max(len(parameter_slots(kind)) + weights for kind, weights in world.weights_by_kind)


@dataclass(eq=False)
class _Group:
    """Arms that are alike, and so change together."""

    arm: Arm
    members: list[int]
    change_rounds: list[int]
    lists: list[Arguments]  # For each stage, if the kind has lists among its parameters.
    drift_rows: slice
    drift_starts: list[int]  # The rounds in which the drifting parameter is set.


class Schedule:
    """`arrays` are for the loop, and `hold_for` keeps them current."""

    def __init__(self, world: World) -> None:
        self._kept: list[Arguments] = []  # The loop holds their addresses.
        self._known_draws: dict[int, tuple[int, int, int]] = {}  # By the draw's id.
        self._formulas: list[FormulaParameter] = []
        self._weighted: list[WeightedArm] = []
        self._draws: list[DrawnParameter] = []
        self._drifts: list[DriftingParameter] = []
        self._changes: dict[int, list[tuple[_Group, Change]]] = defaultdict(list)
        self._opening = np.zeros((len(world.arms), most_parameters(world)))
        self.payers = np.zeros(len(world.arms), Payer.dtype)
        addresses = {kind: kernels.address(kind) for kind in world.kernels}
        self.payers["code"] = [addresses[arm.kind] for arm in world.arms]
        self._groups = [self._add(arm, members) for arm, members in world.groups]
        self.drifts = pack(DriftingParameter, self._drifts)
        self.arrays = {
            "payers": self.payers,
            "draws": pack(DrawnParameter, self._draws),
            "drifts": self.drifts,
            "formulas": pack(FormulaParameter, self._formulas),
            "weighted_arms": pack(WeightedArm, self._weighted),
            "drawn_features": pack(DrawnFeature, self._drawn_features(world.features)),
        }
        self.change_rounds = sorted(self._changes)
        self._changes_made = -2

    def _add(self, arm: Arm, members: list[int]) -> _Group:
        slots = parameter_slots(arm.kind)
        for name, slot in slots.items():
            value = arm.values[name]
            if isinstance(value, Weights):
                self._weighted += [WeightedArm(member, slot, len(slots)) for member in members]
                for column, weight in enumerate(value.columns):
                    self._add_number(weight, members, len(slots) + column)
            elif isinstance(value, ArmFormula):
                until = next((c.round for c in arm.changes if name in c.values), limits.ROUNDS + 2)
                self._add_formula(value, members, slot, until)
            # Until round 1, what is worked out in each round has its typical value.
            computed = isinstance(value, Weights | ArmFormula)
            self._add_number(value.typical if computed else value, members, slot)

        first_drift, drift_starts = len(self._drifts), [1]
        if drift := arm.drift:
            how = drift.motion, drift.size, drift.period, drift.low, drift.high
            self._drifts += [DriftingParameter(m, slots[drift.parameter], 1, *how) for m in members]
            drift_starts += [each.round for each in arm.changes if drift.parameter in each.values]

        stages = arm.typical if _has_lists(arm.kind) else []
        group = _Group(
            arm,
            members,
            change_rounds=[change.round for change in arm.changes],
            lists=[Arguments(arm.kind, stage.given) for stage in stages],
            drift_rows=slice(first_drift, len(self._drifts)),
            drift_starts=drift_starts,
        )
        for change in arm.changes:
            self._changes[change.round].append((group, change))
        return group

    def _add_number(self, value: float | Draw, members: list[int], slot: int) -> None:
        if isinstance(value, Draw):
            code, numbers, _ = self._draw_addresses(value)
            self._draws += [DrawnParameter(member, slot, code, numbers) for member in members]
        else:
            self._opening[members, slot] = value

    def _add_formula(self, formula: ArmFormula, members: list[int], slot: int, until: int) -> None:
        addresses = self._addresses(formula.shape, formula.given)
        bounds = formula.low, formula.high, formula.whole
        self._formulas += [FormulaParameter(m, slot, until, *addresses, *bounds) for m in members]

    def _drawn_features(self, features: Features) -> Iterator[DrawnFeature]:
        for feature in features.all:
            if feature.draw:
                addresses = self._draw_addresses(feature.draw)
                column = features.columns[feature.name].start
                yield DrawnFeature(column, len(feature.values), *addresses)

    def _draw_addresses(self, draw: Draw) -> tuple[int, int, int]:
        """Thousands of features or weights may share one draw, which is laid out once."""
        if id(draw) not in self._known_draws:
            self._known_draws[id(draw)] = self._addresses(draw.kind, draw.distribution.given)
        return self._known_draws[id(draw)]

    def _addresses(
        self, kind: type[kernels.Kernel], given: Mapping[str, Any]
    ) -> tuple[int, int, int]:
        """Those of the kernel's code, its numbers and its arrays."""
        self._kept.append(arguments := Arguments(kind, given))
        return kernels.address(kind), arguments.numbers_at, arguments.arrays_at

    def start(self, books: Books) -> None:
        books.cells("parameters")[:] = self._opening

    def start_drifts(self, books: Books) -> None:
        """Once the parameters are drawn, each drift has its origin."""
        arms, slots = self.drifts["arm"], self.drifts["parameter"]
        books.cells("drift_origin")[:, arms] = books.cells("parameters")[:, arms, slots]

    def apply_changes(self, books: Books, round: int) -> None:
        for group, change in self._changes[round]:
            slots, drift = parameter_slots(group.arm.kind), group.arm.drift
            parameters = books.cells("parameters")
            for name, value in change.values.items():
                if isinstance(value, Weights):
                    columns = slice(len(slots), len(slots) + len(value.columns))
                    parameters[:, group.members, columns] = value.columns
                elif name in slots:
                    parameters[:, group.members, slots[name]] = value
            if drift and drift.parameter in change.values:
                books.cells("drift_origin")[:, group.members] = change.values[drift.parameter]

    def changes_in(self, round: int) -> bool:
        return round in self._changes

    def next_change(self, round: int) -> int | None:
        index = bisect_right(self.change_rounds, round)
        return self.change_rounds[index] if index < len(self.change_rounds) else None

    def hold_for(self, round: int) -> None:
        """Bring the arrays to that round. Going on past one change touches only its own arms."""
        made = bisect_right(self.change_rounds, round)
        if made == self._changes_made:
            return
        groups = self._groups
        if made == self._changes_made + 1:
            groups = [group for group, _ in self._changes[self.change_rounds[made - 1]]]
        self._changes_made = made
        for group in groups:
            if group.lists:
                stage = bisect_right(group.change_rounds, round)
                self.payers["arrays"][group.members] = group.lists[stage].arrays_at
            if group.arm.drift:
                latest = bisect_right(group.drift_starts, round) - 1
                self.drifts["since"][group.drift_rows] = group.drift_starts[latest]
