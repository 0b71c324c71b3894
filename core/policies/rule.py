"""The contract of a rule, which is written for one run, and how it is applied to many."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, isnan

from core.basics.arrays import Floats
from core.maths.luck import Purpose, luck_for, uniform
from core.native.calls import at_round, attach, lane, scratch
from core.native.compiled import Array, WholeSetting
from core.policies.run import Event, Phase, Run, Scored


@dataclass(frozen=True)
class Failure:
    """Something that went wrong in a user's rule. Round 0 is before the first."""

    round: int
    line: int | None
    cause: str

    def __str__(self) -> str:
        when = f"round {self.round:,}" if self.round else "before round 1"
        return f"line {self.line}, {when}: {self.cause}" if self.line else f"{when}: {self.cause}"


class StateError(Exception):
    """A user's rule keeps state that a rewind could not restore."""


class Rule(Run):
    """What the loop asks of a policy: the hooks from `begin` to `recommend`."""

    explained = Array()  # The terms [term, arm], when they are asked for or a score is NaN.
    T = WholeSetting()  # The rounds in all.

    def begin(self) -> None:
        """Before round 1. `n`, `total` and `mean` already hold the arms' histories."""

    def prepare(self) -> None:
        """Once a round, before the scores."""

    def score(self, arm: int) -> tuple[float, ...]:
        """The arm's score, then its declared terms. It must change nothing.

        An infinite score asks for a first pull.
        """
        raise NotImplementedError

    def pick(self) -> None:
        """`arm` and `reason` name the top scorer. A rule may overrule them here."""

    def learn(self, arm: int, reward: float) -> None:
        """A reward has become known."""
        self.count(arm, reward)

    def recommend(self) -> int:
        """The arm that the policy would name as the best: by default, its most pulled."""
        return self.largest(self.pulls)

    def largest(self, amounts: Floats) -> int:
        """The arm with the largest amount. Means settle a tie, and then chance."""
        best, top = 0, (-inf, 0.0, 0.0)
        for arm in range(self.arms):
            lot = uniform(luck_for(self.key, Purpose.TIE, arm + 1, self.round))
            merit = amounts[arm], self.mean[arm], lot
            if merit > top:
                best, top = arm, merit
        return best

    def is_broken(self) -> bool:
        """Whether the rule has gone wrong in any lane, and the loop must stop."""
        return False

    def failure(self) -> Failure | None:
        """What has gone wrong in any of the runs, if the rule watches for that."""
        return None

    @classmethod
    def advice_on_types(cls) -> str:
        """Words to follow an error about types, if the rule's code suggests a cause."""
        return ""

    def save_objects(self) -> object:
        """A copy of any state that lies outside its fields, as an uncompiled rule's may."""
        return None

    def restore_objects(self, saved: object) -> None:
        pass

    def announce(self, event: Event, arm: int) -> None:
        self.event, self.event_arm = event, arm
        self.events += 1

    def count(self, arm: int, reward: float) -> None:
        n, total = self.n[arm] + 1, self.total[arm] + reward
        # A running mean would drift by rounding, and so destroy exact ties.
        self.n[arm], self.total[arm], self.mean[arm] = n, total, total / n

    @classmethod
    def entry(cls) -> Callable[..., float]:
        def perform(
            phase: int,
            numbers: int,
            arrays: int,
            memory: int,
            lanes: int,
            arms: int,
            round: int,
            t: float,
        ) -> float:
            runs = attach(cls, numbers, arrays, memory, lanes, arms)
            return at_round(runs, round, t).perform(phase)

        return perform

    def perform(self, phase: int) -> float:
        """When asked for scores, it gives a `Scored`. It fails if it is broken, or one is NaN."""
        if phase == Phase.SCORE or phase == Phase.EXPLAIN:
            if self.is_broken():
                return Scored.FAILED.value
            if phase == Phase.SCORE and self.score_the_winner():
                return Scored.THE_WINNER.value
            return self.score_all(phase == Phase.EXPLAIN).value
        if phase == Phase.PICK:
            for index in range(self.lanes):
                lane(self, index, False).pick()
        elif phase == Phase.LEARN:
            for index in range(self.lanes):
                run = lane(self, index, False)
                run.learn(run.arrived_arm, run.arrived_reward)
                run.has_learnt(run.arrived_arm)
        elif phase == Phase.BEGIN:
            for index in range(self.lanes):
                lane(self, index, False).begin()
        else:
            for index in range(self.lanes):
                run = lane(self, index, False)
                run.recommended = run.recommend()
        return 0.0

    def score_the_winner(self) -> bool:
        """Find the top score by a short cut, if the rule has one. See `skipping.py`."""
        return False

    def has_learnt(self, arm: int) -> None:
        """Keep that short cut sound after `learn`."""

    def settings_changed(self) -> None:
        """Keep it sound when a branch changes the parameters."""

    def score_all(self, explain: bool) -> Scored:
        """Score every arm of every lane, in two passes.

        In the first, a sampler or solver gives NaN where it would have to loop, so that the pass
        vectorises. The second works those few scores out in full.
        """
        for index in range(self.lanes):
            lane(self, index, False).prepare()
        scores = scratch(self)
        failed = False
        for arm in range(self.arms):
            gaps = self.lanes if explain else 0
            if not explain:
                for index in range(self.lanes):
                    scores[index] = lane(self, index, True).score(arm)[0]
                    gaps += isnan(scores[index])
            index = 0
            for _ in range(gaps):
                while not (explain or isnan(scores[index])):
                    index += 1
                scores[index] = lane(self, index, False).score_patiently(arm, explain)
                failed |= isnan(scores[index])
                index += 1
            for index in range(self.lanes):
                lane(self, index, False).scores[arm] = scores[index]
        return Scored.FAILED if failed else Scored.ALL

    def score_patiently(self, arm: int, explain: bool) -> float:
        terms = self.score(arm)
        if explain or isnan(terms[0]):
            for row, term in enumerate(terms):
                self.explained[row * self.arms + arm] = term
        return terms[0]
