"""A world, laid out for the loop: its arms' kernels and parameters, and when they change."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from core.engine.books import Books
from core.engine.records import DrawnParameter, DriftingParameter, Payer
from core.native import kernels
from core.native.compiled import Arguments, Array, Setting, declared, pack, per_class
from core.world.arm import Arm, Change
from core.world.values import Draw
from core.world.world import World


@per_class
def parameter_slots(kind: type) -> dict[str, int]:
    """Where each numeric parameter of that kind of arm lies in the books."""
    return {name: slot for slot, name in enumerate(declared(kind, Setting))}


def most_parameters(world: World) -> int:
    return max(len(parameter_slots(arm.kind)) for arm, _ in world.groups)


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
    """`payers`, `draws` and `drifts` are the loop's arrays. `hold_for` keeps them current."""

    def __init__(self, world: World) -> None:
        self._distributions: list[Arguments] = []  # The loop holds their addresses.
        self._draws: list[DrawnParameter] = []
        self._drifts: list[DriftingParameter] = []
        self._changes: dict[int, list[tuple[_Group, Change]]] = defaultdict(list)
        self._opening = np.zeros((len(world.arms), most_parameters(world)))
        self.payers = np.zeros(len(world.arms), Payer.dtype)
        self._groups = [self._add(arm, members) for arm, members in world.groups]
        self.draws = pack(DrawnParameter, self._draws)
        self.drifts = pack(DriftingParameter, self._drifts)
        self.change_rounds = sorted(self._changes)
        self._changes_made = -2

    def _add(self, arm: Arm, members: list[int]) -> _Group:
        slots = parameter_slots(arm.kind)
        self.payers["code"][members] = kernels.address(arm.kind)
        for name, slot in slots.items():
            if isinstance(arm.values[name], Draw):
                self._add_draws(arm.values[name], members, slot)
            else:
                self._opening[members, slot] = arm.values[name]

        first_drift, drift_starts = len(self._drifts), [1]
        if drift := arm.drift:
            how = drift.motion, drift.size, drift.period, drift.low, drift.high
            self._drifts += [DriftingParameter(m, slots[drift.parameter], 1, *how) for m in members]
            drift_starts += [each.round for each in arm.changes if drift.parameter in each.values]

        stages = arm.typical if declared(arm.kind, Array) else []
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

    def _add_draws(self, draw: Draw, members: list[int], slot: int) -> None:
        distribution, code = Arguments(draw.kind, draw.values), kernels.address(draw.kind)
        self._distributions.append(distribution)
        self._draws += [DrawnParameter(m, slot, code, distribution.numbers_at) for m in members]

    def start(self, books: Books) -> None:
        books.cells("parameters")[:] = self._opening

    def start_drifts(self, books: Books) -> None:
        """Once the parameters are drawn, each drift has its origin."""
        arms, slots = self.drifts["arm"], self.drifts["parameter"]
        books.cells("drift_origin")[:, arms] = books.cells("parameters")[:, arms, slots]

    def apply_changes(self, books: Books, round: int) -> None:
        for group, change in self._changes[round]:
            slots, drift = parameter_slots(group.arm.kind), group.arm.drift
            for name in change.values.keys() & slots.keys():
                books.cells("parameters")[:, group.members, slots[name]] = change.values[name]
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
