"""Tries many visitors on one moment of a run, a lane for each."""

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats
from core.engine.branch import Branch
from core.engine.loop import Loop, Task
from core.engine.moments import State
from core.engine.records import DrawnFeature
from core.engine.simulation import NO_CONTEXT, Simulation
from core.engine.sizes import books_rows, rule_rows
from core.maths.luck import run_keys
from core.native.calls import MOST_LANES
from core.native.compiled import Compiled, Field, declared, pack
from core.policies.base import Sampling
from core.policies.contender import Contender
from core.policies.run import NO_ARM, Reason
from core.world.world import World

ALL_LANES_BYTES = 2**20  # Few enough to stay in the processor's cache.


class Trials(Simulation):
    """Every lane is a copy of the same run. Each method takes at most `lanes` visitors."""

    def __init__(self, world: World, policy: Contender, branch: Branch | None = None) -> None:
        lane_bytes = 8 * (books_rows(world) + rule_rows(world, policy))
        fitting = min(max(ALL_LANES_BYTES // lane_bytes, 1), MOST_LANES)
        # An uncompiled rule's objects are saved and restored for a single run.
        self.lanes = fitting if policy.kind.compiled else 1
        super().__init__(world, policy, range(1, self.lanes + 1), branch)
        # With no source of visitors, the loop leaves each lane's context as it is given.
        no_source = {"table_contexts": NO_CONTEXT, "drawn_features": pack(DrawnFeature, [])}
        self._settings.update(no_source)
        self._start = self.memory.copy()
        self._objects: object = None
        self._sets_scene = world.varies

    def stand_at(self, state: State) -> None:
        """Copy a single run's state into every lane, ready for its next round."""
        arms, rule_memory = len(self.world.arms), state.memory[books_rows(self.world) :]
        _copy_fields(Loop(self._loop_given, state.memory, arms), self.books)
        _copy_fields(self.policy.kind(self._given, rule_memory, arms), self._rule_view)
        self.played, self._objects = state.played, state.objects
        self._enter(self.played + 1)
        self._start[:] = self.memory

    def luck(self, count: int) -> NDArray[np.uint64]:
        """That many keys, each of which gives the policy other random numbers."""
        return np.asarray(run_keys(self.world.seed, range(1, count + 1)), np.uint64)

    def true_means(self, contexts: Floats) -> Floats:
        """[visitor, arm]."""
        self._seat(contexts)
        self._peek(sets_scene=True)
        self._rule_failed()  # The true means are known by then.
        return self.books.cells("true_means")[: len(contexts)].copy()

    def choices(self, contexts: Floats, key: np.uint64, true_means: Floats) -> NDArray[np.int64]:
        """The arm for each visitor, on the luck of that key. If the rule fails, there are none."""
        count, cells = len(contexts), self.books.cells
        self._seat(contexts)
        cells("key")[:], cells("arm")[:] = key, NO_ARM
        if self.policy.kind.sees_truth:
            cells("truth")[:count] = true_means
        self._peek(sets_scene=False)
        return np.full(count, NO_ARM) if self._rule_failed() else cells("arm")[:count].copy()

    def chances(self, contexts: Floats, key: np.uint64, true_means: Floats) -> Floats:
        """[visitor, arm]: the chances that the rule drew by, or else 1 for its choice."""
        arms = self.choices(contexts, key, true_means)
        chances = (arms[:, None] == np.arange(len(self.world.arms))).astype(float)
        if issubclass(self.policy.kind, Sampling):
            count = len(contexts)
            drawn = (self.books.cells("reason")[:count] == Reason.DRAWN) & (arms != NO_ARM)
            chances[drawn] = self.rule_field("scores")[:count][drawn]
        return np.asarray(chances, float)

    def rule_field(self, name: str) -> Floats:
        """A field of the rule in each lane, as the latest choices left it."""
        return self._rule_view.cells(name)

    def _seat(self, contexts: Floats) -> None:
        self.memory[:] = self._start
        self._rule_view.restore_objects(self._objects)
        seats = self.books.cells("context")
        seats[: len(contexts)], seats[len(contexts) :] = contexts, contexts[0]

    def _peek(self, sets_scene: bool) -> None:
        if sets_scene != self._sets_scene:
            self._sets_scene = sets_scene
            self._settings.update({"varies": sets_scene})
        self._call_loop(Task.PEEK, self.played + 1)

    def _rule_failed(self) -> bool:
        """Asking also clears the failure: a visitor who never came cannot stop the run."""
        watcher = self._interpreter or self._rule_view
        return watcher.failure() is not None


def _copy_fields(single: Compiled, lanes: Compiled) -> None:
    for name in declared(type(single), Field):
        lanes.cells(name)[:] = single.cells(name)
