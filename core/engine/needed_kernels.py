"""The kernels that must be loaded before an experiment can play."""

from collections.abc import Iterable

from core.engine.loop import Loop
from core.engine.replay_loop import ReplayLoop
from core.native import kernels
from core.policies.contender import Contender
from core.world.log import LogWorld
from core.world.world import World


def kernels_for(world: World, policies: Iterable[Contender]) -> list[type[kernels.Kernel]]:
    arms = [arm for arm, _ in world.groups]
    needed: list[type[kernels.Kernel]] = [
        Loop,
        *([ReplayLoop] if isinstance(world, LogWorld) else []),
        *(policy.kind for policy in policies),
        *(arm.kind for arm in arms),
        *(draw.kind for arm in arms for draw in arm.draws),
        *(formula.shape for arm in arms for formula in arm.formulas.values()),
        *(feature.draw.kind for feature in world.features.all if feature.draw),
    ]
    return list(dict.fromkeys(needed))
