"""Conditions on which a run stops, forward or backward."""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from core.engine.loop import NO_ARM
from core.engine.simulation import Log
from core.live.track import Track
from core.policies.run import Event, Reason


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


@dataclass(frozen=True)
class Breakpoint:
    """`value` is a round, an arm's index or a regret. `other` is the track to disagree with."""

    condition: Condition
    track: Track
    value: float = 0
    other: Track | None = None

    def hits(self, start: int, stop: int) -> NDArray[np.intp]:
        """The rounds from `start` to `stop` on which it fires."""
        rounds = np.arange(start, stop + 1)
        if self.condition == Condition.ROUND:
            return rounds[np.flatnonzero(rounds == self.value)]
        log = self.track.rows(start - 1, stop)
        before, now = log[:-1], log[1:]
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


def explored(track: Track, log: Log) -> NDArray[np.bool_]:
    """A policy with a coin explores when that says so; others, when they pass their leader by."""
    if track.policy.kind.explores_by_coin:
        return np.asarray(log["reason"] == Reason.EXPLORE)
    return np.asarray(log["greedy"] == 0)
