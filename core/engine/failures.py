"""Why a run could not go on."""

import numpy as np

from core.basics.arrays import Floats
from core.basics.problems import InputError
from core.engine.books import Books
from core.engine.schedule import parameter_slots
from core.policies.contender import Contender
from core.world.world import World


class RuleError(InputError):
    """A policy's run failed in that round; or, in round 0, before it could start.

    It was one of the `runs`, which were advancing together. With none, no run is to blame.
    """

    def __init__(
        self, policy: Contender, cause: str, round: int = 0, runs: range = range(0)
    ) -> None:
        super().__init__(policy, cause, round, runs)
        self.policy, self.cause, self.round, self.runs = policy, cause, round, runs

    def placed(self, place: str) -> "RuleError":
        """The same failure, with its cause led by where it happened."""
        return RuleError(self.policy, f"{place}, {self.cause}", self.round, self.runs)

    def __str__(self) -> str:
        return f"{self.policy.name}: {self.cause}"


def why_stopped(
    world: World, policy: Contender, books: Books, terms: Floats, runs: range, played: int
) -> RuleError:
    """What kept the loop from playing the round after `played`. `terms` is [term, arm]."""
    cause = _impossible_arm(world, books) or _undefined_score(world, policy, books, terms)
    round = played + 1
    return RuleError(policy, f"round {round:,}: {cause}", round, runs)


def _impossible_arm(world: World, books: Books) -> str | None:
    """Whether a formula has given an arm numbers that it cannot have, and which."""
    for parameters in books.cells("parameters"):
        for arm, numbers in zip(world.arms, parameters, strict=True):
            values = dict(zip(parameter_slots(arm.kind), numbers, strict=False))
            if arm.formulas and (flaw := arm.flaw_in(values)):
                return f"arm {arm.name}: {flaw}"
    return None


def _undefined_score(world: World, policy: Contender, books: Books, terms: Floats) -> str:
    """The rule leaves each arm's terms as they were in the last lane where it gave NaN."""
    undefined = np.isnan(books.cells("scores"))
    arm = int(undefined.any(axis=0).argmax())
    values = zip(policy.kind.terms[1:], terms[1:, arm], strict=True)
    culprits = [f"{term.name} = {value}" for term, value in values if not np.isfinite(value)]
    because = f" ({', '.join(culprits)})" if culprits else ""
    return f"the score of arm {world.names[arm]} is not a number{because}"
