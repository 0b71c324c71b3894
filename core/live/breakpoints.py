"""Conditions on which a run stops, forward or backward."""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from core.engine.recording import Rounds
from core.live.estimates import estimate_row, goes_by_means, overtaking, passes_by_its_best
from core.live.stopping import stop_round
from core.live.term_formula import TermFormula
from core.live.track import Track
from core.policies import Policy
from core.policies.run import NO_ARM, Event, Reason

# The arms that a formula can watch, besides each by its index.
PULLED_ARM, ANY_ARM = -2, -1


class Condition(Enum):
    ROUND = "the round is"
    ARM = "it pulls arm"
    WORSE_ARM = "it pulls a worse arm"
    EXPLORATION = "it explores"
    LEADER = "its leader changes"
    REGRET = "its regret passes"
    DISAGREEMENT = "it disagrees with"
    RESTART = "it restarts an arm"
    ELIMINATION = "it eliminates an arm"
    STOPPING = "it stops testing"
    FORMULA = "a formula holds for"


@dataclass(frozen=True)
class Breakpoint:
    """`value` is a round, an arm's index or a regret. `other` is the track to disagree with."""

    condition: Condition
    track: Track
    value: float = 0
    other: Track | None = None
    formula: TermFormula | None = None

    @property
    def needs_terms(self) -> bool:
        """The log has none, so each round must be scored alone, which is far slower."""
        kind = self.track.policy.kind
        if self.condition == Condition.EXPLORATION:
            return not (kind.explores_by_coin or goes_by_means(kind))
        if self.condition == Condition.LEADER:
            return not goes_by_means(kind)
        return self.condition == Condition.FORMULA

    def arm_that_fits(self, round: int, pulled: int) -> int | None:
        """A watched arm for which the formula holds in that round, if there is one."""
        assert self.formula
        holds = self.formula.holds(self.track.choosing(round))
        if self.value == ANY_ARM:
            arm = int(holds.argmax())
        else:
            arm = pulled if self.value == PULLED_ARM else int(self.value)
        return arm if holds[arm] else None

    def _fires_by_terms(self, round: int, pulled: int) -> bool:
        if self.condition == Condition.FORMULA:
            return self.arm_that_fits(round, pulled) is not None
        if estimate_row(self.track.policy.kind) is None:
            return False
        if self.condition == Condition.LEADER:
            return overtaking(self.track, round) is not None
        return passes_by_its_best(self.track, round, pulled)

    def leaders(self, round: int) -> tuple[int, int] | None:
        """The old leader and the new, in a round in which the leader changed."""
        if self.needs_terms:
            return overtaking(self.track, round)
        before, now = self.track.rows(round - 1, round)["leader"].tolist()
        return before, now

    def hits(self, start: int, stop: int) -> NDArray[np.intp]:
        """The rounds from `start` to `stop` on which it fires."""
        rounds = np.arange(start, stop + 1)
        if self.condition == Condition.ROUND:
            return rounds[np.flatnonzero(rounds == self.value)]
        if self.condition == Condition.STOPPING:
            return rounds[np.flatnonzero(rounds == stop_round(self.track, stop))]
        log = self.track.rows(start - 1, stop)
        before, now = log[:-1], log[1:]
        if self.needs_terms:
            pulls = zip(rounds.tolist(), now["arm"].tolist(), strict=True)
            found = [r for r, arm in pulls if arm != NO_ARM and self._fires_by_terms(r, arm)]
            return np.array(found, np.intp)
        match self.condition:
            case Condition.ARM:
                fires = now["arm"] == self.value
            case Condition.WORSE_ARM:
                fires = now["gap"] > 0
            case Condition.EXPLORATION:
                fires = explored(self.track, now)
            case Condition.LEADER:
                fires = (now["leader"] != before["leader"]) & (before["leader"] >= 0)
            case Condition.REGRET:
                fires = (before["regret"] <= self.value) & (now["regret"] > self.value)
            case Condition.RESTART:
                fires = now["event"] == Event.RESTART
            case Condition.ELIMINATION:
                fires = now["event"] == Event.ELIMINATION
            case Condition.DISAGREEMENT:
                assert self.other
                others = self.other.rows(start, stop)["arm"]
                fires = (now["arm"] != others) & (others != NO_ARM)
        return rounds[np.flatnonzero(fires & (now["arm"] != NO_ARM))]


@dataclass(frozen=True)
class Stop:
    breakpoint: Breakpoint
    round: int


def can_tell_exploring(kind: type[Policy]) -> bool:
    return kind.explores_by_coin or _has_known_estimates(kind)


def can_tell_leader(kind: type[Policy]) -> bool:
    """A contextual policy has another for each visitor."""
    return _has_known_estimates(kind) and not kind.reads_context


def _has_known_estimates(kind: type[Policy]) -> bool:
    return goes_by_means(kind) or estimate_row(kind) is not None


def explored(track: Track, log: Rounds) -> NDArray[np.bool_]:
    """A policy with a coin explores when that says so; others, when they pass their leader by."""
    if track.policy.kind.explores_by_coin:
        return np.asarray(log["reason"] == Reason.EXPLORE)
    return np.asarray(log["greedy"] == 0)
