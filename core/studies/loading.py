"""Gets policies ready to play: their machine code, and whatever they work out beforehand."""

from collections.abc import Callable, Sequence

from core.engine.needed_kernels import kernels_for
from core.native import kernels
from core.policies.contender import Contender
from core.world.world import World

Compiling = Callable[[int, int], object]  # Hears how many kernels are compiled, and of how many.


def is_ready(world: World, policies: Sequence[Contender]) -> bool:
    """Whether they are sure to start at once. If not, call `make_ready` on a thread first."""
    if any(policy.kind.derives_slowly for policy in policies):
        return False
    return is_loaded(world, policies)


def make_ready(
    world: World, policies: Sequence[Contender], compiling: Compiling = lambda done, of: None
) -> None:
    load(world, policies, compiling)
    for policy in policies:
        policy.kind.derived(world, policy.values)


def is_loaded(world: World, policies: Sequence[Contender]) -> bool:
    """Whether their machine code is in memory."""
    return kernels.loaded(kernels_for(world, policies))


def load(
    world: World, policies: Sequence[Contender], compiling: Compiling = lambda done, of: None
) -> None:
    """Load their machine code. What is not in the cache is compiled, which takes seconds."""
    kernels.load(kernels_for(world, policies), compiling)


def stop_compiling() -> None:
    """For a program that is about to end."""
    kernels.stop_children()
