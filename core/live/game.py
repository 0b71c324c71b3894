"""The user's own run, on the same luck as the policies'."""

from dataclasses import dataclass, replace

import numpy as np

from core.basics.arrays import Floats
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
    mine: bool


class Game:
    def __init__(self, world: World, run: int) -> None:
        self.world = world
        self._simulation = Simulation(world, CARRIER, range(run, run + 1))
        self.over = False
        self.arms: list[int] = []
        self.rewards: list[float] = []
        self.regrets: list[float] = []

    @property
    def round(self) -> int:
        return len(self.arms)

    @property
    def known(self) -> int:
        """The rounds whose rewards the player may see: like the policies, not the late ones."""
        return self.round if self.over else self.world.known_after(self.round)

    def pull(self, arm: int) -> None:
        [row] = self._simulation.play_logged(self.round + 1, arm)
        self.arms.append(arm)
        self.rewards.append(float(row["reward"]))
        self.regrets.append(float(row["regret"]))
        self.over = self.round == self.world.rounds

    def seen(self) -> tuple[Floats, Floats]:
        """Each arm's count and mean, from the history and the rewards that have arrived."""
        known = self.known
        arms, size = np.array(self.arms[:known], int), len(self.world.arms)
        counts = np.bincount(arms, minlength=size) + [a.history.pulls for a in self.world.arms]
        totals = np.bincount(arms, self.rewards[:known], size) + np.array(
            [a.history.reward for a in self.world.arms]
        )
        return counts.astype(float), np.where(counts > 0, totals / np.maximum(counts, 1), np.nan)

    def truth(self) -> Floats:
        return self._simulation.books.true_means.copy()

    def ranking(self, session: Session) -> list[Standing]:
        """The player and the policies, by what they are known to have earned."""
        known = self.known
        regret = self.regrets[known - 1] if known else 0.0
        players = [Standing(0, PLAYER, sum(self.rewards[:known]), regret, mine=True)]
        for track in session.tracks:
            row = track.row(min(known, track.end))
            players.append(Standing(0, track.name, row["earned"], row["regret"], mine=False))
        standings = []
        for player in players:
            ahead = sum(other.reward > player.reward for other in players)
            standings.append(replace(player, place=ahead + 1))
        return sorted(standings, key=lambda standing: standing.place)
