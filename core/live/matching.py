"""Thompson's draws, repeated without a pull."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats
from core.maths.posteriors import Beliefs, winners

MOST_SETS = 40
MOST_DRAWS = 20_000


@dataclass(frozen=True)
class Redraws:
    """The first few of `asked` sets of draws: a row for each set, and the arm that won it."""

    draws: Floats
    winners: NDArray[np.intp]
    asked: int


def redraw(beliefs: Beliefs, count: int, generator: np.random.Generator) -> Redraws:
    """As many of `count` sets as can be watched, and drawn within a frame."""
    sets = min(count, MOST_SETS, max(1, MOST_DRAWS // len(beliefs.first)))
    draws = beliefs.draws(sets, generator)
    return Redraws(draws, winners(draws, generator), count)
