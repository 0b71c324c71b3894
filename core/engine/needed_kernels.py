"""The kernels that must be loaded before an experiment can play."""

from collections.abc import Iterable

from core.engine.loop import Loop
from core.engine.replay_loop import ReplayLoop
from core.native import kernels
from core.policies.contender import Contender
from core.world.log import LogWorld
from core.world.world import World


def kernels_for(world: World, policies: Iterable[Contender]) -> list[type[kernels.Kernel]]:
    needed: list[type[kernels.Kernel]] = [
        Loop,
        *([ReplayLoop] if isinstance(world, LogWorld) else []),
        *(policy.kind for policy in policies),
        *world.kernels,
    ]
    return list(dict.fromkeys(needed))
