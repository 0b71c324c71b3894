"""A world, laid out for the loop: its arms' kernels and numbers, and when they change."""

from bisect import bisect_right
from collections import defaultdict
from typing import Any

import numpy as np

from core.arms import Distribution
from core.engine.run import Run
from core.experiment.model import Arm, Draw, Values, World
from core.native import kernels
from core.native.compiled import Arguments, Array, Setting, declared, per_class


@per_class
def has_lists(kind: type) -> bool:
    return bool(declared(kind, Array))


@per_class
def number_names(kind: type) -> list[str]:
    return list(declared(kind, Setting))


class Schedule:
    def __init__(self, world: World) -> None:
        self.world = world
        self._changes: dict[int, list[tuple[int, Values]]] = defaultdict(list)
        self._alive: list[Arguments] = []
        self._starts: list[list[int]] = []
        self._payers: list[list[tuple[int, int]]] = []
        self.draws: list[tuple[int, int, int]] = []
        self._numbers = np.zeros(2 * len(world.arms))
        for index, arm in enumerate(world.arms):
            self._add(index, arm)
        self.breaks = sorted(self._changes)

    def _add(self, index: int, arm: Arm) -> None:
        for cell, value in self._cells(index, arm.values):
            if isinstance(value, Draw):
                numbers = self._keep(value.distribution).addresses[0]
                self.draws.append((cell, kernels.address(value.kind), numbers))
            else:
                self._numbers[cell] = value
        for change in arm.changes:
            self._changes[change.round].append((index, change.values))
        self._starts.append([change.round for change in arm.changes])
        kind = kernels.address(arm.kind)
        if has_lists(arm.kind):
            self._payers.append([(kind, self._keep(stage).addresses[1]) for stage in arm.typical])
        else:
            self._payers.append([(kind, 0)] * (1 + len(arm.changes)))

    def _keep(self, distribution: Distribution) -> Arguments:
        self._alive.append(Arguments(type(distribution), distribution.given))
        return self._alive[-1]

    def _cells(self, index: int, values: Values) -> list[tuple[int, Any]]:
        """Where each of the arm's numbers lies: first numbers of all arms, then second ones."""
        names = enumerate(number_names(self.world.arms[index].kind))
        arms = len(self.world.arms)
        return [(slot * arms + index, values[name]) for slot, name in names if name in values]

    def start(self, runs: Run) -> None:
        runs.cells("first_number")[:], runs.cells("second_number")[:] = self._numbers.reshape(2, -1)

    def anchor(self, runs: Run, round: int) -> None:
        """Let each drift that is set in that round move on from its present value."""
        for cell, since, *_ in self.given(round)["drifts"]:
            if since == round:
                runs.cells("drift_origin")[:, cell % runs.arms] = self._row(runs, cell)

    def apply_changes(self, runs: Run, round: int) -> bool:
        for index, values in self._changes.get(round, ()):
            for cell, value in self._cells(index, values):
                self._row(runs, cell)[:] = value
        return round in self._changes

    @staticmethod
    def _row(runs: Run, cell: int) -> Any:
        return runs.cells("first_number" if cell < runs.arms else "second_number")[
            :, cell % runs.arms
        ]

    def given(self, round: int) -> dict[str, Any]:
        """The loop's settings that hold in that round."""
        stages = zip(self._payers, self._starts, strict=True)
        drifts = []
        for index, arm in enumerate(self.world.arms):
            if drift := arm.drift:
                resets = (c.round for c in arm.changes if drift.parameter in c.values)
                since = max((reset for reset in resets if reset <= round), default=1)
                [(cell, _)] = self._cells(index, {drift.parameter: None})
                numbers = (drift.motion, drift.size, drift.period, drift.low, drift.high)
                drifts.append((cell, since, *numbers))
        payers = [payers[bisect_right(starts, round)] for payers, starts in stages]
        return {"payers": payers, "drifts": drifts}
