"""Why a run could not go on."""

import numpy as np

from core.basics.arrays import Floats
from core.basics.problems import InputError
from core.engine.books import Books
from core.engine.schedule import parameter_slots
from core.policies.contender import Contender
from core.world.world import World


class RuleError(InputError):
    """A policy's run failed in that round; or, in round 0, before it could start."""

    def __init__(self, policy: Contender, cause: str, round: int = 0) -> None:
        super().__init__(policy, cause, round)
        self.policy, self.cause, self.round = policy, cause, round

    def __str__(self) -> str:
        return f"{self.policy.name}: {self.cause}"


def why_stopped(
    world: World, policy: Contender, books: Books, terms: Floats, runs: range, played: int
) -> RuleError:
    """What kept the loop from playing the round after `played`. `terms` is [term, arm]."""
    lane, cause = _impossible_arm(world, books) or _undefined_score(world, policy, books, terms)
    round = played + 1
    return RuleError(policy, f"run {runs[lane]:,}, round {round:,}: {cause}", round)


def _impossible_arm(world: World, books: Books) -> tuple[int, str] | None:
    """The first lane in which a formula has given an arm numbers that it cannot have."""
    for lane, parameters in enumerate(books.cells("parameters")):
        for arm, numbers in zip(world.arms, parameters, strict=True):
            values = dict(zip(parameter_slots(arm.kind), numbers, strict=False))
            if arm.formulas and (flaw := arm.flaw_in(values)):
                return lane, f"arm {arm.name}: {flaw}"
    return None


def _undefined_score(
    world: World, policy: Contender, books: Books, terms: Floats
) -> tuple[int, str]:
    """The rule leaves each arm's terms as they were in the last lane where it gave NaN."""
    undefined = np.isnan(books.cells("scores"))
    arm = int(undefined.any(axis=0).argmax())
    lane = int(np.flatnonzero(undefined[:, arm])[-1])
    values = zip(policy.kind.terms[1:], terms[1:, arm], strict=True)
    culprits = [f"{term.name} = {value}" for term, value in values if not np.isfinite(value)]
    because = f" ({', '.join(culprits)})" if culprits else ""
    return lane, f"the score of arm {world.names[arm]} is not a number{because}"
