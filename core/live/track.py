"""One policy's run, open at any round.

Rounds are not stored. A track keeps checkpoints and replays from the nearest one, so its
memory is bounded however long the run is.
"""

from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Iterable
from time import perf_counter

import numpy as np

from core.basics.arrays import Floats
from core.basics.memory import check_memory
from core.engine.branch import Branch
from core.engine.failures import RuleError
from core.engine.moments import Choosing, State
from core.engine.recording import Rounds
from core.engine.records import RoundRow
from core.engine.replay import Match, Replay, simulation_of
from core.engine.simulation import NO_CONTEXT
from core.engine.sizes import run_needs
from core.live.explanation import Explanation
from core.policies.contender import Contender
from core.policies.run import NO_ARM
from core.world.world import World

STATES_KEPT = 16  # The fewest that a long run holds: checkpoints, recent states and its own.
OVERVIEW_ROWS = 16_384
CHECKPOINT_BYTES = 16 * 2**20
CHECKPOINT_SECONDS = 0.001
LONGEST_PIECE = 8192
PIECE_SECONDS = 0.0005
TRUTH_SAMPLES = 512


NOT_PLAYED = np.zeros(1, RoundRow.dtype)[0]
NOT_PLAYED["arm"] = NOT_PLAYED["leader"] = NO_ARM
NOT_PLAYED["reward"] = NOT_PLAYED["earned"] = NOT_PLAYED["regret"] = NOT_PLAYED["ideal"] = np.nan


def check_room(world: World, policies: Iterable[Contender]) -> None:
    """Refuse to make tracks that would not fit in memory."""
    needs = (run_needs(world, policy, STATES_KEPT) for policy in policies)
    check_memory(sum(needs, Counter[str]()))


class Track:
    def __init__(
        self, world: World, policy: Contender, run: int, branch: Branch | None = None
    ) -> None:
        self.world, self.policy, self.run, self.branch = world, policy, run, branch
        self.reached = 0
        self.end = world.rounds  # Its last round: earlier, if its rule fails or a log runs out.
        self.failure: RuleError | None = None
        self.stride = 1
        self._simulation = simulation_of(world, policy, range(run, run + 1), branch)
        self._overview = np.empty(OVERVIEW_ROWS, RoundRow.dtype)
        self._checkpoints = [self._simulation.save()]
        self._recent: deque[State] = deque(maxlen=3)
        self._opening: np.void = np.zeros(1, RoundRow.dtype)[0]
        self._opening["arm"], self._opening["leader"] = NO_ARM, self._simulation.books.leader
        self._latest: tuple[int, np.void] = (0, self._opening)
        self._truths: dict[int, Floats] = {}
        self._truth_stride = 1
        self._piece = 16
        self._interval = CHECKPOINT_SECONDS
        self._unsaved_seconds = 0.0

    @property
    def name(self) -> str:
        return self.branch.name if self.branch else self.policy.name

    @property
    def overview(self) -> Rounds:
        """The rows of rounds `stride`, 2 `stride` and so on, as far as has been reached."""
        return self._overview[: self.reached // self.stride]

    def truths(self) -> tuple[Floats, Floats]:
        """In a world that moves: some of the rounds reached, and the true means in each."""
        means = np.reshape(list(self._truths.values()), (-1, len(self.world.arms)))
        return np.array(list(self._truths), float), means

    def inherit(self, original: "Track") -> None:
        """Let a new branch skip the past that it shares with the original."""
        assert self.branch
        if not self.policy.kind.compiled:  # Its objects belong to the original's own class.
            return
        if isinstance(self._simulation, Replay):  # It must find the rows of those rounds itself.
            return
        self._checkpoints = [c for c in original._checkpoints if c.played < self.branch.round]
        self.reached = self._checkpoints[-1].played
        self.stride, self._overview = original.stride, original._overview.copy()

    def extend(self, until: int) -> None:
        if min(until, self.end) > self.reached:
            self._seek(until)

    def rows(self, start: int, stop: int) -> Rounds:
        """The log of rounds `start` to `stop`, both included.

        Round 0 has a row of zeros, and rounds past the `end` have no arm and no totals.
        """
        pieces = [np.array([self._opening])] if start == 0 else []
        if start <= self.end:
            self._seek(max(start - 1, 0))
            while self._simulation.played < min(stop, self.end):
                pieces.append(self._try_piece(stop))
        missing = stop - start + 1 - sum(map(len, pieces))
        return np.concatenate([*pieces, np.full(max(missing, 0), NOT_PLAYED)])

    def row(self, round: int) -> np.void:
        if round == 0:
            return self._opening
        if self._latest[0] != round:
            self._latest = (round, self.rows(round, round)[0])
        return self._latest[1]

    def pulls(self, round: int) -> Floats:
        self._seek(round)
        return self._simulation.books.pulls.copy()

    def truth(self, round: int) -> Floats:
        """The true means in that round."""
        self._seek(round)
        return self._simulation.books.true_means.copy()

    def visitor(self, round: int) -> Floats:
        return self._simulation.visitor(round)

    def state_before(self, round: int) -> State:
        self._seek(max(round - 1, 0))
        return self._simulation.save()

    def choosing(self, round: int) -> Choosing:
        """The policy as it chooses in that round, even the next. Half the work of `explain`."""
        self._seek(round - 1)
        return self._simulation.peek()

    def explain(self, round: int, visitor: Floats = NO_CONTEXT) -> Explanation:
        """Why it chose as it did in that round. At round 0, how things stand before the first.

        Past the `end`, it explains the round in which the rule failed. Given a `visitor`, the
        policy and the truth are as they would have been for them, but the row is what happened.
        """
        row = self.row(round)
        round = min(round, self.end + 1)
        self._seek(max(round - 1, 0))
        before = self._simulation.peek(visitor)
        self._seek(round)
        after = self._simulation.peek(before.policy.context)
        failure = self.failure.cause if self.failure and round > self.end else None
        return Explanation(
            world=self.world,
            round=round,
            row=row,
            before=before.policy,
            term_rows=before.terms,
            failure=failure,
            match=self.match(round),
            truth=before.truth,
            parameters=before.parameters,
            after=after.policy,
            next_term_rows=after.terms,
        )

    def match(self, round: int) -> Match | None:
        """In a log, the rows that were read in that round."""
        if round < 1 or not isinstance(self._simulation, Replay):
            return None
        self.extend(round)
        return self._simulation.match(round)

    def _seek(self, round: int) -> None:
        self._restore(min(round, self.reached))
        while self._simulation.played < min(round, self.end):
            self._try_piece(round)

    def _try_piece(self, until: int) -> Rounds:
        """Where the rule fails on the way, this sets the `end` and plays nothing."""
        start = self._simulation.played
        try:
            return self._play_piece(min(until, self.end))
        except RuleError as error:
            self.failure, self.end = error, max(error.round - 1, 0)
        self.reached = min(self.reached, self.end)
        self._simulation.restore(self._checkpoints[0])
        self._seek(start)
        return self._overview[:0]

    def _restore(self, round: int) -> None:
        """Go to the latest known state that is not past that round."""
        index = bisect_right(self._checkpoints, round, key=lambda state: state.played) - 1
        known = [self._checkpoints[index], *(s for s in self._recent if s.played <= round)]
        latest = max(known, key=lambda state: state.played)
        if not latest.played <= self._simulation.played <= round:
            self._simulation.restore(latest)

    def _play_piece(self, until: int) -> Rounds:
        """Play toward `until` for about half a millisecond."""
        simulation, start = self._simulation, self._simulation.played
        if start == until - 1:
            # The last round goes alone, so that explaining it needs no replay.
            self._recent.append(simulation.save())
        stop = min(start + self._piece, max(until - 1, start + 1))
        if self.world.moves and stop > self.reached:
            next_sample = (self.reached // self._truth_stride + 1) * self._truth_stride
            stop = min(stop, next_sample)
        began = perf_counter()
        log = simulation.record(stop).log
        seconds = perf_counter() - began
        if simulation.played < stop:  # The log ran out.
            self.end = stop = until = simulation.played
            if stop == start:
                return log
        if stop - start == self._piece:
            fitting = max(1, int(self._piece * PIECE_SECONDS / seconds))
            self._piece = min(fitting, 2 * self._piece, LONGEST_PIECE)
        self._latest = (stop, log[-1].copy())
        if stop == until:
            self._recent.append(simulation.save())
        if stop > self.reached:
            self._add_to_overview(log[self.reached - start :])
            self._sample_truth()
            self._save_if_due(seconds)
        return log

    def _add_to_overview(self, log: Rounds) -> None:
        """When the overview is full, every other row makes way."""
        while (self.reached + len(log)) // self.stride > OVERVIEW_ROWS:
            self._overview[: OVERVIEW_ROWS // 2] = self._overview[1::2]
            self.stride *= 2
        until_next_sample = -(self.reached + 1) % self.stride
        sampled = log[until_next_sample :: self.stride]
        first = self.reached // self.stride
        self._overview[first : first + len(sampled)] = sampled
        self.reached += len(log)

    def _sample_truth(self) -> None:
        if self.world.moves and self.reached % self._truth_stride == 0:
            self._truths[self.reached] = self._simulation.books.true_means.copy()
            if len(self._truths) > TRUTH_SAMPLES:
                stride = self._truth_stride = 2 * self._truth_stride
                self._truths = {r: means for r, means in self._truths.items() if r % stride == 0}

    def _save_if_due(self, seconds: float) -> None:
        """Checkpoints lie an equal amount of work apart. When too many, every other one goes."""
        self._unsaved_seconds += seconds
        if self._unsaved_seconds > self._interval:
            self._unsaved_seconds = 0.0
            state = self._simulation.save()
            self._checkpoints.append(state)
            if len(self._checkpoints) > max(8, CHECKPOINT_BYTES // state.size):
                self._checkpoints = self._checkpoints[::2]
                self._interval *= 2
