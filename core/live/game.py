"""The user's own run, on the same luck as the policies'."""

import random
from dataclasses import dataclass, replace

import numpy as np

from core.basics.arrays import Floats
from core.engine.failures import RuleError
from core.engine.simulation import Simulation
from core.live.session import Session
from core.policies.baselines import RoundRobin
from core.policies.contender import Contender
from core.world.world import World

PLAYER = "You"
# Every pull is forced, so any rule that fits all worlds will do.
CARRIER = Contender(RoundRobin, {"ties": "first"})


@dataclass(frozen=True)
class Standing:
    place: int
    name: str
    reward: float
    regret: float
    best_pulls: int  # Of an arm that was the best at the time.
    mine: bool


@dataclass(frozen=True)
class Seen:
    """The rewards of each arm, its history included."""

    counts: Floats
    totals: Floats

    @property
    def means(self) -> Floats:
        return np.where(self.counts > 0, self.totals / np.maximum(self.counts, 1), np.nan)


class Game:
    """`order` gives the arm in each machine: shuffled, as the user has just seen the set-up."""

    def __init__(self, world: World, run: int) -> None:
        self.world = world
        self._simulation = Simulation(world, CARRIER, range(run, run + 1))
        self.order = random.sample(range(len(world.arms)), len(world.arms))
        self.given_up = False
        self.failure: str | None = None  # Why a round could not be played: a formula's fault.
        self.arms: list[int] = []
        self.rewards: list[float] = []
        self.regrets: list[float] = []
        self._gaps: list[float] = []

    @property
    def round(self) -> int:
        return len(self.arms)

    @property
    def earlier_pulls(self) -> float:
        """Those in the arms' histories, which every player starts with."""
        return float(self.seen(0).counts.sum())

    @property
    def over(self) -> bool:
        return self.given_up or bool(self.failure) or self.round == self.world.rounds

    @property
    def known(self) -> int:
        """The rounds whose rewards the player may see: like the policies, not the late ones."""
        return self.round if self.over else self.world.known_after(self.round)

    def pull(self, arm: int) -> None:
        state = self._simulation.save()
        try:
            [row] = self._simulation.record(self.round + 1, forced_arm=arm).log
        except RuleError as error:
            self._simulation.restore(state)
            self.failure = error.cause
            return
        self.arms.append(arm)
        self.rewards.append(float(row["reward"]))
        self.regrets.append(float(row["regret"]))
        self._gaps.append(float(row["gap"]))

    def pulls(self) -> Floats:
        return self._simulation.books.pulls.copy()

    def seen(self, rounds: int) -> Seen:
        """What the first few rounds showed."""
        counts = np.array([arm.history.pulls for arm in self.world.arms], float)
        totals = np.array([arm.history.reward for arm in self.world.arms], float)
        for arm, reward in zip(self.arms[:rounds], self.rewards[:rounds], strict=True):
            counts[arm] += 1
            totals[arm] += reward
        return Seen(counts, totals)

    def visitor(self) -> Floats:
        """The one who is waiting for a pull or, once the game is over, the last who came."""
        return self._simulation.visitor(max(self.round, 1) if self.over else self.round + 1)

    def truth(self) -> Floats:
        if not self.round:  # No visitor has come yet, so this is for the first.
            return self._simulation.peek().truth
        return self._simulation.books.true_means.copy()

    def ranking(self, session: Session) -> list[Standing]:
        """The player and the policies, by what they are known to have earned."""
        known = self.known
        regret = self.regrets[known - 1] if known else 0.0
        best_pulls = self._gaps[:known].count(0)
        players = [Standing(0, PLAYER, sum(self.rewards[:known]), regret, best_pulls, mine=True)]
        for track in session.tracks:
            log = track.rows(0, min(known, track.end))
            earned, regret = float(log["earned"][-1]), float(log["regret"][-1])
            best_pulls = int((log["gap"][1:] == 0).sum())
            players.append(Standing(0, track.name, earned, regret, best_pulls, mine=False))
        standings = []
        for player in players:
            ahead = sum(other.reward > player.reward for other in players)
            standings.append(replace(player, place=ahead + 1))
        return sorted(standings, key=lambda standing: standing.place)
