"""Pulls of one arm, outside any run."""

import numpy as np

from core.basics.arrays import Floats
from core.maths.luck import run_keys, split
from core.native import kernels
from core.native.calls import prototype
from core.native.compiled import Arguments
from core.world.distributions import Distribution, Question


def sample(distribution: Distribution, count: int, seed: int = 0, stream: int = 0) -> Floats:
    pay = prototype(type(distribution))(kernels.address(type(distribution)))
    arguments = Arguments(type(distribution), distribution.given)
    numbers, arrays = arguments.numbers_at, arguments.arrays_at
    lucks = split(run_keys(seed, range(count)), np.full(count, stream))
    return np.array(
        [pay(Question.REWARD, numbers, arrays, 1, luck, 0, 0, 0) for luck in lucks.tolist()]
    )
