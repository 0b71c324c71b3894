"""Conditions on which a run stops, forward or backward."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from core.basics.formatting import number
from core.engine.loop import NO_ARM
from core.engine.simulation import Log
from core.live.explanation import event_text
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
            case Condition.RESTART | Condition.ELIMINATION:
                fires = now["event"] == Event[self.condition.name]
            case Condition.DISAGREEMENT:
                assert self.other
                others = self.other.rows(start, stop)["arm"]
                fires = (now["arm"] != others) & (others != NO_ARM)
        return rounds[np.flatnonzero(fires & (now["arm"] != NO_ARM))]

    def report(self, round: int, names: Sequence[str]) -> str:
        """Why it fired in that round."""
        before, now = self.track.rows(round - 1, round)
        pulled = f"{self.track.name} pulled {names[int(now['arm'])]}"
        match self.condition:
            case Condition.ROUND:
                return "it is the round you asked for"
            case Condition.ARM:
                return pulled
            case Condition.WORSE_ARM:
                return f"{pulled}, whose true mean is {number(now['gap'])} below the best"
            case Condition.EXPLORATION:
                return f"{pulled} to explore"
            case Condition.LEADER:
                old, new = names[int(before["leader"])], names[int(now["leader"])]
                return f"{new} overtook {old} as the best estimate of {self.track.name}"
            case Condition.REGRET:
                return f"the regret of {self.track.name} rose to {number(now['regret'], 6)}"
            case Condition.RESTART | Condition.ELIMINATION:
                return f"{self.track.name} {event_text(now, names)}"
            case Condition.DISAGREEMENT:
                assert self.other
                other = names[int(self.other.row(round)["arm"])]
                return f"{pulled}, but {self.other.name} pulled {other}"


def explored(track: Track, log: Log) -> NDArray[np.bool_]:
    """A policy with a coin explores when that says so; others, when they pass their leader by."""
    by_coin = Reason.EXPLORE in track.policy.kind.sentences
    return np.asarray(log["reason"] == Reason.EXPLORE if by_coin else log["greedy"] == 0)
