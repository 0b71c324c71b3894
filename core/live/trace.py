"""Every choice of one run, in order. Unlike a `Track` it never goes back, which is much quicker."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.basics.arrays import Floats
from core.engine.failures import RuleError
from core.engine.recording import Keep, Recording
from core.engine.replay import Replay, simulation_of
from core.engine.simulation import Simulation
from core.engine.sizes import rule_rows
from core.live.explanation import Decision
from core.maths.posteriors import FAMILIES
from core.policies.base import Posteriors
from core.policies.contender import Contender
from core.world.world import World

MOST_ROUNDS = 50  # Of a piece.
PIECE_CELLS = 2**17
PIECE_BELIEFS = 500


class Step(NamedTuple):
    """Its decision holds only until the next step is taken, since they share one policy."""

    decision: Decision
    p_best: Floats | None


def trace(
    world: World, policy: Contender, run: int, rounds: range, *, with_p_best: bool
) -> Iterator[Step]:
    """It ends early if a log runs out, and raises `RuleError` at a round where the rule fails."""
    simulation = simulation_of(world, policy, range(run, run + 1))
    seen = simulation.copy_of_policy()
    length = _piece_length(world, policy)
    # Pieces start at fixed rounds, so that no digit of p_best depends on where the trace starts.
    simulation.play((rounds.start - 1) // length * length)
    while simulation.played < min(rounds.stop - 1, simulation.end):
        start = simulation.played
        piece, failure = _play_piece(simulation, min(start + length, world.rounds))
        chances = _p_best(policy, piece.terms) if with_p_best else [None] * len(piece.log)
        for index, round in enumerate(range(start + 1, simulation.played + 1)):
            if round not in rounds:
                continue
            seen.memory[:, 0] = piece.memories[index]
            simulation.set_clocks(seen, round)
            decision = Decision(
                world=world,
                round=round,
                row=piece.log[index],
                before=seen,
                term_rows=piece.terms[index],
                match=simulation.match(round) if isinstance(simulation, Replay) else None,
            )
            yield Step(decision, chances[index])
        if failure and failure.round < rounds.stop:
            raise failure


def _piece_length(world: World, policy: Contender) -> int:
    if not policy.kind.compiled:  # So that what it prints comes with its round.
        return 1
    by_memory = PIECE_CELLS // rule_rows(world, policy)
    return max(1, min(MOST_ROUNDS, by_memory, PIECE_BELIEFS // len(world.arms)))


def _play_piece(simulation: Simulation, until: int) -> tuple[Recording, RuleError | None]:
    """Where the rule fails on the way, the piece ends with the round before."""
    state = simulation.save()
    try:
        return simulation.record(until, Keep.CHOICES), None
    except RuleError as failure:
        simulation.restore(state)
        return simulation.record(max(failure.round - 1, state.played), Keep.CHOICES), failure


def _p_best(policy: Contender, terms: Floats) -> Sequence[Floats | None]:
    """For each round, from its `terms` [round, term, arm]. None if the policy has no posteriors."""
    picture, names = policy.kind.beliefs, [term.name for term in policy.kind.terms]
    if not (isinstance(picture, Posteriors) and len(terms)):
        return [None] * len(terms)
    first, second = (terms[:, names.index(name)] for name in picture.parameters)
    family = FAMILIES[picture.family]
    if policy.kind.reads_context:  # Each visitor's beliefs are unlike the last one's.
        return [family(*pair).p_best for pair in zip(first, second, strict=True)]
    return list(family.maxima(first, second).chances)
