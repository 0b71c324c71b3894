"""All the policies of one run, under one cursor, advanced a few milliseconds at a time."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

from core.engine.branch import Branch
from core.engine.failures import RuleError
from core.experiment.model import Experiment
from core.live.breakpoints import Breakpoint, Stop
from core.live.track import Track, check_room
from core.policies.contender import Contender

# A stride is the number of rounds played between two looks at the clock.
FIRST_STRIDE = 32
SHORTEST_BACKWARD_STRIDE = 1024  # Going backward, each stride first pays for a replay.
LONGEST_STRIDE = 32_768
LONGEST_SCORING_STRIDE = 32  # For a breakpoint that has each round scored alone.
STRIDE_SECONDS = 0.003


def _without_oracles(experiment: Experiment) -> Experiment:
    """A policy that sees the truth would give it away with its first pull."""
    policies = tuple(each for each in experiment.policies if not each.kind.sees_truth)
    branches = tuple(each for each in experiment.branches if not each.policy.kind.sees_truth)
    return replace(experiment, policies=policies, branches=branches)


def _need_terms(breakpoints: Sequence[Breakpoint]) -> bool:
    return any(each.needs_terms for each in breakpoints)


class Session:
    """The cursor counts the rounds played. It chases `goal` whenever `work` is called."""

    def __init__(
        self,
        experiment: Experiment,
        run: int = 1,
        previous: "Session | None" = None,
        *,
        show_truth: bool = True,
    ) -> None:
        """Tracks of `previous` that an edit has left alone are taken over.

        Without `show_truth`, nothing made from the session may give the true means away.
        """
        if not show_truth:
            experiment = _without_oracles(experiment)
        self.show_truth = show_truth and experiment.world.has_truth
        self.experiment, self.world, self.run = experiment, experiment.world, run
        check_room(self.world, experiment.policies)
        reusable = list(previous.tracks) if previous else []
        self.tracks: list[Track] = []
        self._unstarted: dict[int, RuleError] = {}
        self._breakpoints: Sequence[Breakpoint] = ()
        for policy in experiment.policies:
            self._add_track(policy, None, reusable)
        for branch in experiment.branches:
            if branch.run == run and branch.policy.entry not in self._unstarted:
                self._add_track(branch.policy, branch, reusable)
        self.cursor = 0
        self.played = 0
        self.goal = 0
        self.horizon = 0  # How far to play beyond the cursor, so that the future can be drawn.
        self.stop: Stop | None = None  # The breakpoint that ended the latest move, if one did.
        self._stride = FIRST_STRIDE

    def _add_track(self, policy: Contender, branch: Branch | None, reusable: list[Track]) -> None:
        try:
            self.tracks.append(self._track(policy, branch, reusable))
        except RuleError as error:
            self._unstarted[policy.entry] = error

    def _track(self, policy: Contender, branch: Branch | None, reusable: list[Track]) -> Track:
        wanted = (self.world, policy, self.run, branch)
        for track in reusable:
            if (track.world, track.policy, track.run, track.branch) == wanted:
                reusable.remove(track)
                # They are equal, but may have new names or places in the file.
                track.world, track.policy, track.run, track.branch = wanted
                return track
        track = Track(*wanted)
        if branch:
            track.inherit(self.original(track))
        track.extend(1)  # A rule that cannot play at all says so before Play is pressed.
        return track

    def original(self, track: Track) -> Track:
        """The track that a branch left."""
        return next(each for each in self.tracks if each.policy.entry == track.policy.entry)

    @property
    def failures(self) -> dict[int, RuleError]:
        """By the policy's entry. One failing rule does not stop the others."""
        failures = dict(self._unstarted)
        for track in self.tracks:
            if track.failure:  # An original comes before its branches, and its failure counts.
                failures.setdefault(track.policy.entry, track.failure)
        return failures

    @property
    def last_round(self) -> int:
        """On a log, that is the one in which the longest run is found to have run out."""
        if self.world.has_truth:
            return self.world.rounds
        return min(self.world.rounds, max((track.end for track in self.tracks), default=0) + 1)

    @property
    def busy(self) -> bool:
        return self.cursor != self.goal or self.played < self.horizon

    def go(self, goal: int, breakpoints: Sequence[Breakpoint] = ()) -> None:
        """Head for that round, stopping early at any of the breakpoints."""
        self.goal = min(max(goal, 0), self.last_round)
        # A stride that suits one kind of search may be far too long for another.
        if breakpoints != self._breakpoints or (breakpoints and self.goal < self.cursor):
            self._stride = 1 if _need_terms(breakpoints) else FIRST_STRIDE
        elif _need_terms(breakpoints):
            self._stride = min(self._stride, LONGEST_SCORING_STRIDE)
        self._breakpoints = breakpoints
        self.stop = None

    def halt(self) -> None:
        self.goal, self.horizon = self.cursor, 0

    def reset(self) -> None:
        self.go(0)
        self.cursor = self.played = self.horizon = 0

    def work(self, seconds: float) -> None:
        deadline = perf_counter() + seconds
        while self.busy:
            began = perf_counter()
            if self.cursor == self.goal:
                self.played = self._catch_up(self.horizon)
            elif self._breakpoints:
                self._search()
            else:
                self.cursor = self._catch_up(self.goal)
            self.played = max(self.played, self.cursor)
            if max(self.goal, self.horizon) > (last := self.last_round):
                self.cursor, self.played = min(self.cursor, last), min(self.played, last)
                self.goal, self.horizon = min(self.goal, last), min(self.horizon, last)
            now = perf_counter()
            if self.busy:
                self._adjust_stride(now - began)
            if now + (now - began) > deadline:
                break

    def _adjust_stride(self, seconds_taken: float) -> None:
        is_replay_the_cost = self.goal < self.cursor and not _need_terms(self._breakpoints)
        shortest = SHORTEST_BACKWARD_STRIDE if is_replay_the_cost else 1
        stride = self._stride * min(2, STRIDE_SECONDS / seconds_taken)
        self._stride = int(min(max(stride, shortest), LONGEST_STRIDE))

    def _catch_up(self, until: int) -> int:
        """Bring all tracks to the same round, a stride nearer `until`, and give that round."""
        hindmost = min((t.reached for t in self.tracks if t.reached < t.end), default=until)
        arrival = min(until, hindmost + self._stride)
        for track in self.tracks:
            track.extend(arrival)
        return arrival

    def _search(self) -> None:
        """Move a stride toward the goal, or only as far as the nearest breakpoint that fires."""
        forward = self.goal > self.cursor
        if forward:
            start, stop = self.cursor + 1, min(self.cursor + self._stride, self.goal)
        else:
            start, stop = max(self.cursor - self._stride, self.goal), self.cursor - 1
        stops = []
        for breakpoint in self._breakpoints:
            rounds = breakpoint.hits(max(start, 1), max(stop, 1))
            if stop > 0 and len(rounds):
                stops.append(Stop(breakpoint, int(rounds[0] if forward else rounds[-1])))
        arrival = stop if forward else start
        if stops:
            self.stop = min(stops, key=lambda each: abs(each.round - self.cursor))
            self.goal = arrival = self.stop.round
        for track in self.tracks:
            track.extend(arrival)
        self.cursor = arrival
