"""Finds the top score without working out those that cannot win.

A rule joins in by subclassing one of these, which says how its scores can change. It must have
no `prepare`, and learning of one arm must leave the others' scores alone.
"""

from math import inf

from core.native.calls import at_round, lane, scratch
from core.native.compiled import Field, WholeSetting
from core.policies.base import Policy
from core.world.values import Values
from core.world.world import World

FEW_ARMS = 20
SLACK = 1e-5  # A solver's error may let a score dip as it rises. This is ten times the largest.
STRETCH = 48  # A stretch is this part of the rounds so far. A longer one has looser ceilings.


class Rising(Policy):
    """An arm's score can only rise with time, until the arm learns.

    So its score at the end of a stretch of rounds is a ceiling for the whole stretch. In most
    rounds the last winner is still above all the other ceilings, and nothing more is needed.
    """

    arm_count = WholeSetting()
    ceilings = Field(float, "arm_count")  # A run's ceilings lie together, as it searches them.
    last_round = Field(int)  # The stretch ends with this round, or else with this t.
    last_t = Field(float)

    favourite = Field(int)  # The last winner. Its own ceiling is not kept up.
    rival = Field(int)
    rival_ceiling = Field(float)  # No other arm's ceiling is higher.

    @classmethod
    def lengths(cls, world: World, values: Values) -> dict[str, int]:
        return {"arm_count": len(world.arms)}

    def skipping_pays(self) -> bool:
        """A cheap score may be quicker to work out for every arm, a vector at a time."""
        return True

    def fills_vectors(self) -> bool:
        return self.lanes >= 8

    def floor(self, arm: int) -> float:
        """No more than the arm's score. A rule with a costly score may know a quicker one."""
        return self.score(arm)[0]

    def stretch(self) -> int:
        return self.round // STRETCH + 2

    def settings_changed(self) -> None:
        self.last_round = 0

    def has_learnt(self, arm: int) -> None:
        if self.skipping_pays() and arm != self.favourite:
            self.set_ceiling(arm)
            if self.ceilings[arm] > self.rival_ceiling:
                self.rival, self.rival_ceiling = arm, self.ceilings[arm]

    def score_the_winner(self) -> bool:
        if not self.skipping_pays():
            return False
        if self.round > self.last_round or self.t > self.last_t:
            self.begin_stretch()
        floors = scratch(self)
        for index in range(self.lanes):
            run = lane(self, index, True)
            floors[index] = run.floor(run.favourite)
        for index in range(self.lanes):
            run = lane(self, index, False)
            if floors[index] > run.rival_ceiling:
                run.arm, run.top_score, run.tied = run.favourite, floors[index], 1
                run.scores[run.arm] = floors[index]
            else:
                run.search()
        return True

    def begin_stretch(self) -> None:
        last_round, last_t = self.round + self.stretch(), self.t + self.stretch()
        at_round(self, last_round, last_t).score_all(False)
        for index in range(self.lanes):
            run = lane(self, index, False)
            run.last_round, run.last_t, run.rival_ceiling = last_round, last_t, -inf
            for arm in range(self.arms):
                run.keep_as_ceiling(arm, run.scores[arm])
                if arm != run.favourite and run.ceilings[arm] > run.rival_ceiling:
                    run.rival, run.rival_ceiling = arm, run.ceilings[arm]

    def set_ceiling(self, arm: int) -> None:
        self.keep_as_ceiling(arm, at_round(self, self.last_round, self.last_t).score(arm)[0])

    def keep_as_ceiling(self, arm: int, score: float) -> None:
        """The arm's old score goes, so that it cannot seem to tie with the winner's."""
        self.ceilings[arm], self.scores[arm] = score + SLACK * abs(score), -inf

    def search(self) -> None:
        """Score each arm whose ceiling reaches the best score so far, the likeliest first."""
        self.set_ceiling(self.favourite)
        ceilings = self.ceilings
        first = self.favourite if ceilings[self.favourite] >= self.rival_ceiling else self.rival
        winner, tied = first, 1
        self.scores[first] = top = self.score(first)[0]
        rival, rival_ceiling = first, -inf
        for arm in range(self.arms):
            loser = arm
            if arm == first:
                continue
            if ceilings[arm] >= top:
                self.scores[arm] = score = self.score(arm)[0]
                tied = 1 if score > top else tied + (score == top)
                if score > top:
                    loser, winner, top = winner, arm, score
            if ceilings[loser] > rival_ceiling:
                rival, rival_ceiling = loser, ceilings[loser]
        self.arm, self.top_score, self.tied = winner, top, tied
        self.favourite, self.rival, self.rival_ceiling = winner, rival, rival_ceiling


class Steady(Rising):
    """An arm's score changes only when the arm learns. So one stretch lasts the whole run."""

    def stretch(self) -> int:
        return 2 * self.T


class CheapAndSteady(Steady):
    def skipping_pays(self) -> bool:
        return self.arms > FEW_ARMS or not self.fills_vectors()
