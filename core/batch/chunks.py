"""The unit of batch work: some consecutive runs of one policy.

How runs are grouped depends on the world and the policy alone, and groups merge in run order.
So every statistic is the same to the last bit, whoever does the work.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats, Rows
from core.engine.failures import RuleError
from core.engine.recording import AtMarks
from core.engine.replay import Replay, simulation_of
from core.engine.simulation import Flag
from core.engine.sizes import run_needs
from core.native.calls import MOST_LANES
from core.policies.contender import Contender
from core.policies.stopping import NEVER, Stopping
from core.world.log import LogWorld
from core.world.world import World

# A block is some runs that advance in lock step, and a chunk is some blocks.
BLOCK_BYTES = 32 * 2**20
MODELS_BYTES = 2**19  # Models are read whole in every round, so they must stay in a core's cache.
BLOCK_WORK = 400_000_000
VECTOR_LANES = 8
FEWEST_IN_A_VECTOR = 4
CHUNK_WORK = 16_000_000
MOST_BLOCKS = 64
MARKS, EVEN_MARKS = 1000, 800
QUANTILE_RUNS = 2000  # Only these first runs keep their own curves, so that memory stays flat.


class Total(IntEnum):
    """The rows of `totals`, which has a column for each run."""

    REWARD = 0
    REGRET = 1
    PICKED_BEST = 2  # 1 if the recommended arm was a best one, and otherwise 0.
    STOP_ROUND = 3  # `NEVER` unless the policy stopped.

    # Only on a log.
    MATCHED = 4
    RATE = 5  # The reward per round.
    SHIFTED_RATE = 6  # The same, when the run is played again from a random row.


@dataclass(frozen=True)
class Moments:
    """The mean and the sum of squared deviations of some runs: [mark, measure]."""

    count: int
    mean: Floats
    squares: Floats

    @classmethod
    def of(cls, count: int, totals: Rows) -> "Moments":
        """From the loop's `RunTotals`."""
        names = "earned", "regret", "best_pulls"
        means = np.column_stack([totals[name] for name in names])
        return cls(count, means, np.column_stack([totals[f"{name}_squares"] for name in names]))

    def __add__(self, other: "Moments") -> "Moments":
        if not self.count:
            return other
        count, step = self.count + other.count, other.mean - self.mean
        between = step * step * (self.count * other.count / count)
        mean = self.mean + step * (other.count / count)
        return Moments(count, mean, self.squares + other.squares + between)


NO_MOMENTS = Moments(0, np.empty((0, 3)), np.empty((0, 3)))


@dataclass(frozen=True)
class Outcome:
    """What one chunk adds to its job's result."""

    totals: Floats  # [Total, run]
    pulls: Floats
    worst_regret: float  # Summed over the runs, as `pulls` is.
    curves: Moments
    regret_curves: tuple[Floats, ...]  # [mark, run], for each block with some of `QUANTILE_RUNS`.


@dataclass(frozen=True)
class Job:
    world: World
    policy: Contender
    runs: int
    with_curves: bool = True

    @property
    def run_work(self) -> int:
        """A run's cost, in scores worked out. The rest of a round costs about ten."""
        world = self.world
        visitor = world.features.width * (world.features.width if self._has_models else 1)
        if isinstance(world, LogWorld):  # Each is played twice, with no vectors to help.
            choices = world.log.chances_of_keeping.sum() if self._has_models else world.rounds
            return 8 * (world.log.rows + int(choices) * len(world.arms) * (1 + visitor // 4))
        return world.rounds * (len(world.arms) * (1 + visitor // 4) + 10)

    @property
    def _has_models(self) -> bool:
        return self.policy.kind.reads_context

    @property
    def lanes(self) -> int:
        """Long runs go in narrower blocks, so that even a few of them keep all cores busy."""
        if not self.policy.kind.compiled:  # So that what it prints reads in order.
            return 1
        if isinstance(self.world, LogWorld):
            return 1
        if self.runs < FEWEST_IN_A_VECTOR and self.run_work > CHUNK_WORK:  # Each gets a core.
            return 1
        by_work = VECTOR_LANES * max(1, BLOCK_WORK // (self.run_work * VECTOR_LANES))
        room = MODELS_BYTES if self._has_models else BLOCK_BYTES
        by_memory = room // run_needs(self.world, self.policy).total()
        return max(1, min(MOST_LANES, by_work, by_memory))

    @property
    def outdated_rounds(self) -> int:
        """The first rounds, whose pulls do not count toward the policy's most pulled arm.

        Where arms move, only the last tenth of a run counts, and none of it before a change.
        """
        world = self.world
        if not (self.policy.kind.recommends_most_pulled() and world.has_best_arm and world.moves):
            return 0
        before_changes = [round - 1 for round in world.change_rounds if round <= world.rounds]
        return max([world.rounds * 9 // 10, *before_changes])

    def chunks(self) -> list[range]:
        blocks = min(MOST_BLOCKS, max(1, CHUNK_WORK // (self.lanes * self.run_work)))
        size = self.lanes * blocks
        starts = range(1, self.runs + 1, size)
        return [range(start, min(start + size, self.runs + 1)) for start in starts]

    def marks(self) -> NDArray[np.int64]:
        """The rounds that curves record: spread to suit both linear and log time."""
        rounds = self.world.rounds
        if not self.with_curves:
            return np.empty(0, np.int64)
        if rounds <= MARKS:
            return np.arange(1, rounds + 1)
        even = np.linspace(0, rounds, EVEN_MARKS + 1)[1:]
        early = np.geomspace(1, rounds / 50, MARKS - EVEN_MARKS)
        return np.unique(np.rint(np.concatenate([even, early])).astype(np.int64))


def simulate(job: Job, runs: range, cancelled: Flag) -> Outcome | None:
    """Play one chunk. Gives None if cancelled on the way. A failure names the first run to fail."""
    try:
        return _play(job, runs, cancelled)
    except RuleError as error:
        suspects = error.runs
        if not suspects:
            raise
        if len(suspects) == 1:
            raise error.placed(f"run {suspects[0]:,}") from None
        # The earliest round to fail stopped them all, but an earlier run may fail in a later round.
        middle = len(suspects) // 2
        for half in (suspects[:middle], suspects[middle:]):
            if simulate(job, half, cancelled) is None:
                return None
        raise


def _play(job: Job, runs: range, cancelled: Flag) -> Outcome | None:
    marks, lanes, outdated = job.marks(), job.lanes, job.outdated_rounds
    simulation = simulation_of(job.world, job.policy, runs[:lanes])
    simulation.cancel_by(cancelled)
    totals = np.full((len(Total), len(runs)), NEVER)
    pulls = np.zeros(len(job.world.arms))
    worst_regret, curves = 0.0, NO_MOMENTS
    regret_curves = []
    for start in range(0, len(runs), lanes):
        block = runs[start : start + lanes]
        if start:
            simulation.restart(block)
        keeps_curves = job.with_curves and block.start <= QUANTILE_RUNS
        at_marks = AtMarks(marks, len(block) if keeps_curves else 0)
        if keeps_curves:
            regret_curves.append(at_marks.regrets)
        cells = simulation.books.cells
        simulation.play(outdated, at_marks)
        outdated_pulls = cells("pulls").copy()
        simulation.play(job.world.rounds, at_marks)
        if cancelled[0]:
            return None
        named = simulation.recommendations(outdated_pulls)
        recommended = cells("true_means")[np.arange(len(block)), named]
        columns = slice(start, start + lanes)
        totals[Total.REWARD, columns] = cells("earned")
        totals[Total.REGRET, columns] = cells("regret")
        totals[Total.PICKED_BEST, columns] = recommended == cells("best_mean")
        if isinstance(simulation.rule, Stopping):
            totals[Total.STOP_ROUND, columns] = simulation.rule.stop_rounds()
        pulls += cells("pulls").sum(axis=0)
        worst_regret += cells("worst_regret").sum()
        curves += Moments.of(len(block), at_marks.totals)
        if isinstance(simulation, Replay):
            _take_rates(simulation, block, job, totals[:, start])
    if cancelled[0]:
        return None
    return Outcome(totals, pulls, worst_regret, curves, tuple(regret_curves))


def _take_rates(replay: Replay, run: range, job: Job, totals: Floats) -> None:
    """Of a run that has just been played. A job of one run has no interval, so needs no shift."""
    totals[Total.MATCHED] = replay.played
    totals[Total.RATE] = replay.rate
    if job.runs > 1:
        replay.restart(run)
        replay.start_anywhere()
        try:
            replay.play(job.world.rounds)
        except RuleError as error:  # A trace, which starts at the first row, would not show it.
            raise error.placed("played again from a random row") from None
    totals[Total.SHIFTED_RATE] = replay.rate
