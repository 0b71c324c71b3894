"""How much memory a run takes, and what would make it smaller."""

from collections import Counter

from core.engine.books import CELL_BYTES, Books
from core.engine.records import LatePull
from core.engine.schedule import most_parameters
from core.maths.parameters import Whole, parameters_of
from core.native.compiled import memory_rows
from core.policies.contender import Contender
from core.world.world import World


def books_rows(world: World) -> int:
    return memory_rows(Books, {"most_parameters": most_parameters(world)}, len(world.arms))


def rule_rows(world: World, policy: Contender) -> int:
    given = {
        "features": world.features.width,
        **policy.values,
        **policy.kind.lengths(world, policy.values),
    }
    return memory_rows(policy.kind, given, len(world.arms))


def queue_rounds(world: World) -> int:
    """The most pulls of a run that can be waiting at once."""
    return min(world.batch + world.delay, world.rounds) if world.late else 0


def run_needs(world: World, policy: Contender, copies: int = 1) -> Counter[str]:
    """The bytes in that many copies of a run's state, as `check_memory` takes them."""
    parameters = parameters_of(policy.kind).items()
    sizes = [name for name, each in parameters if isinstance(each, Whole) and each.fixed]
    smaller_rule = f"a smaller {sizes[0]} in {policy.name}" if sizes else "fewer arms"
    needs: Counter[str] = Counter()
    needs["fewer arms"] += copies * CELL_BYTES * books_rows(world)
    needs[smaller_rule] += copies * CELL_BYTES * rule_rows(world, policy)
    needs["a shorter delay or batch"] += copies * LatePull.dtype.itemsize * queue_rounds(world)
    return needs
