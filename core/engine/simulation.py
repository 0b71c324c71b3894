"""Some runs of one policy in one world, and the Python side of the loop that plays them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats, aligned_zeros
from core.engine.branch import Branch
from core.engine.failures import RuleError, why_stopped
from core.engine.interpreter import Interpreter
from core.engine.loop import Loop, Task
from core.engine.moments import Choosing, State
from core.engine.needed_kernels import kernels_for
from core.engine.recording import Keep, Outputs, Recorder, Recording
from core.engine.records import LatePull, RuleAddresses
from core.engine.schedule import Schedule, most_parameters
from core.engine.sizes import books_rows, queue_rounds, rule_rows
from core.maths.luck import run_keys
from core.native import kernels
from core.native.calls import MOST_LANES, prototype
from core.native.compiled import Arguments, pack
from core.policies import Policy
from core.policies.contender import Contender
from core.policies.rule import Failure, StateError
from core.policies.run import NO_ARM
from core.world.arm import Change
from core.world.world import World

Flag = NDArray[np.int64]

NO_CONTEXT = np.empty(0)
NO_RECORDER = Recorder()


class Simulation:
    """`books` is a live view of the runs, for reading: it changes as they are played."""

    loop_kind: ClassVar[type[Loop]] = Loop

    def __init__(
        self, world: World, policy: Contender, runs: range, branch: Branch | None = None
    ) -> None:
        """`runs` count from 1, and advance together. A branch needs a single run."""
        if branch and branch.changed_arm is not None:
            world = world.changed(branch.changed_arm, Change(branch.round, branch.arm_parameters))
        kernels.load(kernels_for(world, [policy]))
        self.world, self.policy, self.branch = world, policy, branch
        self._schedule = Schedule(world)
        self._loop = prototype(Loop)(kernels.address(self.loop_kind))
        self._interpreter = None if policy.kind.compiled else Interpreter()
        try:
            self._code = (
                self._interpreter.address if self._interpreter else kernels.address(policy.kind)
            )
        except kernels.CompileError as error:
            raise RuleError(policy, f"{error}{policy.kind.advice_on_types()}") from None
        self._history_pulls = np.array([arm.history.pulls for arm in world.arms], float)
        self._history_totals = np.array([arm.history.reward for arm in world.arms], float)
        self._terms = np.zeros((len(policy.kind.terms), len(world.arms)))
        self._given: dict[str, Any] = {
            "T": world.rounds,
            "features": world.features.width,
            "explained": self._terms.ravel(),
        }
        self._branched: bool | None = None
        self._rule = Arguments(policy.kind, {})
        self._loop_given = {
            "reveals_truth": policy.kind.sees_truth,
            "rounds": world.rounds,
            "history_pulls": self._history_pulls.sum(),
            "most_parameters": most_parameters(world),
            "varies": world.varies,
            "features": world.features.width,
            "table_contexts": NO_CONTEXT if world.table_contexts is None else world.table_contexts,
            "shuffled_rows": world.shuffled_rows,
            **self._schedule.arrays,
            "benchmark_arm": NO_ARM if world.benchmark_arm is None else world.benchmark_arm,
            "batch": world.batch,
            "delay": world.delay,
            "cancelled": [0],
        }
        self._settings = Arguments(self.loop_kind, self._loop_given)
        self._cancelled: Flag = np.zeros(1, np.int64)
        self._runs = range(0)
        self.restart(runs)

    @property
    def rule(self) -> Policy:
        """A live view of the rule's own fields in all the runs, for reading."""
        return self._rule_view

    def restart(self, runs: range) -> None:
        if len(runs) > MOST_LANES:  # The kernels' scratch space would overflow.
            raise ValueError(f"At most {MOST_LANES} runs can advance together")
        if len(runs) == len(self._runs):
            self._wipe()
        else:
            self._allocate(len(runs))
        self.played, self._runs = 0, runs
        self.end = self.world.rounds  # A log's rows may run out sooner.
        self._configure(1)

        self.books.cells("key")[:] = run_keys(self.world.seed, runs)
        self._start_from_history()
        self._schedule.start(self.books)
        self._perform(Task.DRAW)
        self._schedule.start_drifts(self.books)
        self._perform(Task.SURVEY)
        self._perform(Task.BEGIN)

    def _allocate(self, lanes: int) -> None:
        world, arms = self.world, len(self.world.arms)
        rule_start = books_rows(world)
        self.memory = aligned_zeros(rule_start + rule_rows(world, self.policy), lanes)
        self._queue = np.zeros((queue_rounds(world), lanes), LatePull.dtype)
        self.books = Loop(self._loop_given, self.memory, arms)
        self._rule_view = self.policy.kind(self._given, self.memory[rule_start:], arms)
        if self._interpreter:
            self._interpreter.runs = self._rule_view
        memory = self._rule_view.memory.ctypes.data
        rule = RuleAddresses(self._code, self._rule.numbers_at, self._rule.arrays_at, memory)
        self._settings.update({"queue": self._queue, "rule": pack(RuleAddresses, [rule])})
        self._settings.update({"rule_cells": self._rule_view.memory, "terms": self._terms})

    def _wipe(self) -> None:
        self.memory[:], self._queue[:] = 0, 0

    def _start_from_history(self) -> None:
        pulls, totals, cells = self._history_pulls, self._history_totals, self.books.cells
        means = totals / np.maximum(pulls, 1)
        cells("n")[:], cells("total")[:], cells("mean")[:] = pulls, totals, means
        cells("leader")[:] = np.where(pulls > 0, means, -np.inf).argmax() if pulls.any() else NO_ARM

    def save(self) -> State:
        try:
            objects = self._rule_view.save_objects()
        except StateError as error:
            failure = Failure(self.played, None, str(error))
            raise RuleError(self.policy, str(failure), self.played) from None
        return State(self.played, self.memory.copy(), self._queue[self._waiting()], objects)

    def restore(self, state: State) -> None:
        self.played, self.memory[:] = state.played, state.memory
        self._queue[self._waiting()] = state.late_pulls
        self._rule_view.restore_objects(state.objects)

    def _waiting(self) -> NDArray[np.intp]:
        """The places in the queue of the rounds whose rewards have yet to arrive."""
        rounds = np.arange(self.world.known_after(self.played) + 1, self.played + 1)
        return rounds % max(len(self._queue), 1)

    def cancel_by(self, flag: Flag) -> None:
        """Setting `flag[0]`, from any thread, stops `play` within a round."""
        self._cancelled = flag
        self._settings.update({"cancelled": flag})

    def play(
        self, until: int, recorder: Recorder = NO_RECORDER, forced_arm: int | None = None
    ) -> None:
        outputs: Outputs = {}
        try:
            while self.played < min(until, self.end) and not self._cancelled[0]:
                outputs = recorder.room_after(self.played)
                self._settings.update(outputs)
                self._play_segment(until, forced_arm)
        finally:  # The loop writes to any output that is not empty.
            self._settings.update({name: rows[:0] for name, rows in outputs.items()})

    def record(self, until: int, keep: Keep = Keep.LOG, forced_arm: int | None = None) -> Recording:
        """Play on, and give every round that was played."""
        recording = Recording(keep, self.played, until, self._rule_view.memory, self._terms)
        self.play(until, recording, forced_arm)
        recording.end_at(self.played)
        return recording

    def copy_of_policy(self) -> Policy:
        memory = self._rule_view.memory.copy()
        return self.policy.kind(dict(self._given), memory, len(self.world.arms))

    def set_clocks(self, policy: Policy, round: int) -> None:
        """As they stand when it chooses in that round."""
        policy.round = round
        policy.t = float(self._loop_given["history_pulls"] + self.world.known_after(round - 1))

    def peek(self, context: Floats = NO_CONTEXT) -> Choosing:
        """A single run as it chooses in the next round, for that visitor if one is given.

        The run does not move. Where the rule fails, the terms that it had not reached are NaN.
        """
        with self._trying():
            self._choose_for(context)
            policy = self.copy_of_policy()
            truth, parameters = self.books.true_means.copy(), self.books.parameters.copy()
        self.set_clocks(policy, self.played + 1)
        return Choosing(policy, self._terms.copy(), truth, parameters)

    def visitor(self, round: int) -> Floats:
        """A single run's context in any round. It is luck, so nothing need be played."""
        kept = self.books.context.copy()
        self._call_loop(Task.OBSERVE, round)
        found, self.books.context = self.books.context.copy(), kept
        return found

    @contextmanager
    def _trying(self) -> Iterator[None]:
        """Enter the next round, and afterwards leave no trace of it."""
        state = self.save()
        try:
            self._enter(self.played + 1)
            yield
        finally:
            self._settings.update({"visitor": NO_CONTEXT})
            self.restore(state)

    def _choose_for(self, context: Floats) -> None:
        self._settings.update({"visitor": context})
        self._terms[:] = np.nan
        self._call_loop(Task.PEEK, self.played + 1)
        if self._interpreter:
            self._interpreter.failure()  # Playing that round is what reports it.

    def recommendations(self, outdated_pulls: Floats) -> NDArray[np.int64]:
        """The arm that each run names as the best, with those pulls [run, arm] left uncounted."""
        pulls = self.books.cells("pulls")
        pulls -= outdated_pulls
        self._perform(Task.RECOMMEND)
        pulls += outdated_pulls
        return self.books.cells("recommended").copy()

    def _play_segment(self, until: int, forced_arm: int | None) -> None:
        """Play until the arms change or the branch begins, if that is sooner."""
        round, branch, forced_reward = self.played + 1, self.branch, None
        self._enter(round)
        if change := self._schedule.next_change(round):
            until = min(until, change - 1)
        if branch and round < branch.round:
            until = min(until, branch.round - 1)
        elif branch and round == branch.round:
            until, forced_arm, forced_reward = round, branch.arm, branch.reward
        self._settings.update(
            {
                "forced_arm": NO_ARM if forced_arm is None else forced_arm,
                "forced_reward": math.nan if forced_reward is None else forced_reward,
            }
        )
        self.played = self._perform(Task.PLAY, until)
        if self.played < until and not self._cancelled[0]:
            self._stop_short()

    def _stop_short(self) -> None:
        """The loop could not play the next round."""
        raise why_stopped(self.world, self.policy, self.books, self._terms, self._runs, self.played)

    def _enter(self, round: int) -> None:
        self._configure(round)
        if self.branch and round == self.branch.round:
            self._rule_view.settings_changed()
        if self._schedule.changes_in(round):
            self._schedule.apply_changes(self.books, round)
            self._call_loop(Task.SURVEY)

    def _configure(self, round: int) -> None:
        """Give the loop and the rule the settings that hold in that round."""
        self._schedule.hold_for(round)
        branch = self.branch if self.branch and round >= self.branch.round else None
        if self._branched != bool(branch):
            self._branched = bool(branch)
            values = {**self.policy.values, **(branch.parameters if branch else {})}
            self._given.update(self.policy.kind.settings(self.world, values))
            self._rule.update(self._given)
            self._settings.update({"first_ties": values["ties"] == "first"})

    def _call_loop(self, task: Task, until: int = 0) -> int:
        """ctypes lets go of the GIL for the length of the call."""
        settings = self._settings.numbers_at, self._settings.arrays_at
        memory = self.memory.ctypes.data, len(self._runs), len(self.world.arms)
        return int(self._loop(task, *settings, *memory, self.played, until))

    def _perform(self, task: Task, until: int = 0) -> int:
        played = self._call_loop(task, until)
        failure = self._interpreter.failure() if self._interpreter else self._rule_view.failure()
        if failure:
            raise RuleError(self.policy, str(failure), failure.round, self._runs)
        return played
