"""Some runs of one policy in one world, and the Python side of the loop that plays them."""

import ctypes
import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.engine.interpreter import Interpreter
from core.engine.loop import LOG_ROW, QUEUE_WIDTH, Loop, Task
from core.engine.schedule import Schedule
from core.experiment.model import Branch, Change, Contender, Draw, World
from core.luck import run_keys
from core.native import kernels
from core.native.compiled import Arguments, Floats, memory_rows
from core.policies import Policy
from core.problems import InputError

Log = NDArray[np.void]
Flag = NDArray[np.int64]

# ctypes lets go of the GIL for the length of the call.
LOOP_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_int64] * 8)
NOTHING = np.empty(0)


class RuleError(InputError):
    """A policy's rule failed in the middle of a run."""

    def __init__(self, policy: Contender, cause: str) -> None:
        super().__init__(policy, cause)
        self.policy, self.cause = policy, cause

    def __str__(self) -> str:
        return f"{self.policy.name}: {self.cause}"


@dataclass(frozen=True)
class State:
    """All that is needed to carry on. There is no generator to save."""

    played: int
    memory: Floats
    queue: Floats


def kernels_for(world: World, policies: Iterable[Contender]) -> list[type[kernels.Kernel]]:
    draws = [v.kind for arm in world.arms for v in arm.values.values() if isinstance(v, Draw)]
    needed: list[type[kernels.Kernel]] = [
        Loop,
        *(policy.kind for policy in policies),
        *(arm.kind for arm in world.arms),
        *draws,
    ]
    return list(dict.fromkeys(needed))


def run_bytes(world: World, policy: Contender) -> int:
    """The size of one run's state."""
    return 8 * (_memory_rows(world, policy) + _queue_rows(world))


def _memory_rows(world: World, policy: Contender) -> int:
    given = {**policy.values, **policy.kind.lengths(world, policy.values)}
    return memory_rows(policy.kind, given, len(world.arms))


def _aligned_zeros(rows: int, columns: int) -> Floats:
    """NumPy aligns to 16 bytes, which would split each wide vector over two cache lines."""
    spare = np.zeros(rows * columns + 7)
    start = -spare.ctypes.data % 64 // 8
    return spare[start : start + rows * columns].reshape(rows, columns)


def _queue_rows(world: World) -> int:
    return QUEUE_WIDTH * min(world.batch + world.delay, world.rounds) if world.late else 0


class Simulation:
    def __init__(
        self, world: World, policy: Contender, runs: range, branch: Branch | None = None
    ) -> None:
        """`runs` count from 1, and advance together. A branch needs a single run."""
        if branch and branch.changed_arm is not None:
            world = world.changed(branch.changed_arm, Change(branch.round, branch.arm_parameters))
        kernels.load(kernels_for(world, [policy]))
        self.world, self.policy, self.branch = world, policy, branch
        self._schedule = Schedule(world)
        self._breaks = sorted({*self._schedule.breaks, *([branch.round] if branch else [])})
        self._segment = -1
        self._loop = LOOP_SIGNATURE(kernels.address(Loop))
        self._history = np.array([(a.history.pulls, a.history.reward) for a in world.arms]).T
        self._rule = Arguments(policy.kind, {})
        self._interpreter = None if policy.kind.compiled else Interpreter()
        try:
            rule = self._interpreter.address if self._interpreter else kernels.address(policy.kind)
        except kernels.CompileError as error:
            raise RuleError(policy, str(error)) from None
        self._settings = Arguments(
            Loop,
            {
                "rule": [rule, *self._rule.addresses],
                "rounds": world.rounds,
                "draws": self._schedule.draws,
                "is_table": bool(world.table),
                "best_column": np.argmax([arm.values.get("column_mean", 0) for arm in world.arms]),
                "history_pulls": self._history[0].sum(),
                "batch": world.batch,
                "delay": world.delay,
                "cancelled": [0],
                **_forcing(None, None),
            },
        )
        self.restart(runs)

    def restart(self, runs: range) -> None:
        self.played = 0
        self.memory = _aligned_zeros(_memory_rows(self.world, self.policy), len(runs))
        self.queue = np.zeros((_queue_rows(self.world), len(runs)))
        self._settings.update({"queue": self.queue})
        self._configure(1)
        view = self.view(self.memory)
        view.cells("key")[:] = run_keys(self.world.seed, runs)
        view.cells("leader")[:] = self._opening_leader()
        pulls, totals = self._history
        view.cells("n")[:], view.cells("total")[:] = pulls, totals
        view.cells("mean")[:] = totals / np.maximum(pulls, 1)
        self._schedule.start(view)
        self._perform(Task.DRAW)
        self._schedule.anchor(view, 1)
        self._perform(Task.SURVEY)
        self._perform(Task.BEGIN)

    def view(self, memory: Floats | None = None) -> Policy:
        """The runs as an ordinary Python object: by default on a copy of the memory."""
        memory = self.memory.copy() if memory is None else memory
        return self.policy.kind(self._given, memory, len(self.world.arms))

    def save(self) -> State:
        return State(self.played, self.memory.copy(), self.queue.copy())

    def restore(self, state: State) -> None:
        self.played, self.memory[:], self.queue[:] = state.played, state.memory, state.queue

    def cancel_by(self, flag: Flag) -> None:
        """Setting `flag[0]`, from any thread, stops `play` within a round."""
        self._settings.update({"cancelled": flag})

    def play(self, until: int, marks: NDArray[np.int64] | None = None) -> Floats:
        """Play on. Gives the moments across the runs at each of `marks`."""
        marks = np.empty(0, np.int64) if marks is None else marks
        moments = np.zeros((len(marks), 3, 2))
        while self.played < until:
            ahead = np.searchsorted(marks, self.played + 1)
            if not self._play_segment(until, marks=marks[ahead:], moments=moments[ahead:]):
                break
        return moments

    def play_logged(self, until: int, forced_arm: int | None = None) -> Log:
        """Play a single run on, and give a row for each round."""
        start = self.played
        log = np.empty(until - start, LOG_ROW)
        while self.played < until:
            self._play_segment(until, forced_arm, log=log[self.played - start :].view(np.float64))
        return log

    def peek(self) -> tuple[Policy, Floats]:
        """The policy as it chooses in the next round, and its terms. The run does not move."""
        state = self.save()
        terms = np.empty((len(self.policy.kind.terms), len(self.world.arms)))
        try:
            self._enter(self.played + 1)
            self._rule.update({"explained": terms})
            self._given["explained"] = terms.ravel()
            self._perform(Task.PEEK, self.played + 1)
            view = self.view()
        finally:
            self.restore(state)
        known = self.world.known_after(self.played)
        view.round, view.t = self.played + 1, float(self._history[0].sum() + known)
        return view, terms

    def recommendations(self) -> NDArray[np.int64]:
        self._perform(Task.RECOMMEND)
        recommended: NDArray[np.int64] = self.view(self.memory).cells("recommended").copy()
        return recommended

    def _play_segment(self, until: int, forced_arm: int | None = None, **outputs: Any) -> bool:
        """Play until something changes. Gives False if cancelled."""
        round = self.played + 1
        self._enter(round)
        forcing = _forcing(forced_arm, None)
        if self.branch and self.branch.round == round:
            forcing, until = _forcing(self.branch.arm, self.branch.reward), round
        elif self._segment < len(self._breaks):
            until = min(until, self._breaks[self._segment] - 1)
        self._settings.update({"log": NOTHING, "marks": NOTHING} | forcing | outputs)
        self.played = self._perform(Task.PLAY, until)
        return self.played == until

    def _enter(self, round: int) -> None:
        self._configure(round)
        if self._segment and self._breaks[self._segment - 1] == round:
            view = self.view(self.memory)
            if self._schedule.apply_changes(view, round):
                self._schedule.anchor(view, round)
                self._perform(Task.SURVEY)

    def _configure(self, round: int) -> None:
        segment = bisect_right(self._breaks, round)
        if segment == self._segment:
            return
        self._segment = segment
        values = dict(self.policy.values)
        if self.branch and round >= self.branch.round:
            values |= self.branch.parameters
        optional = {name: math.nan for name, value in values.items() if value is None}
        kind = self.policy.kind
        sizes = {"T": self.world.rounds} | kind.lengths(self.world, values)
        self._given = values | optional | sizes | kind.derived(self.world, values)
        self._rule.update(self._given)
        self._settings.update(
            self._schedule.given(round) | {"first_ties": values["ties"] == "first"}
        )

    def _perform(self, task: Task, until: int = 0) -> int:
        shape = self.memory.ctypes.data, self.memory.shape[1], len(self.world.arms)
        runs = self.view(self.memory)
        if self._interpreter:
            self._interpreter.runs = runs
        round = int(self._loop(task, *self._settings.addresses, *shape, self.played, until))
        if failure := (self._interpreter and self._interpreter.failure()) or runs.failure():
            raise RuleError(self.policy, failure)
        if round < 0:
            raise RuleError(self.policy, f"a score is not a number in round {-round:,}")
        return round

    def _opening_leader(self) -> int:
        pulls, totals = self._history
        means = np.where(pulls > 0, totals / np.maximum(pulls, 1), -np.inf)
        return int(means.argmax()) if pulls.any() else -1


def _forcing(arm: int | None, reward: float | None) -> dict[str, float]:
    return {
        "forced_arm": -1 if arm is None else arm,
        "forced_reward": math.nan if reward is None else reward,
    }
