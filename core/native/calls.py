"""How kernels reach their runs and one another. `lowering` gives each its machine code."""

import copy
from typing import TypeVar

import numpy as np

from core.native.compiled import Compiled, Floats

C = TypeVar("C", bound=Compiled)
MOST_LANES = 64
COMPILED_ONLY = "only compiled code can use raw addresses"


def lane(runs: C, index: int, hurried: bool) -> C:
    """The run in that lane. A hurried sampler may give NaN where it would have to loop."""
    run = copy.copy(runs)
    run.lane_index = index
    return run


def scratch(runs: Compiled) -> Floats:
    """A cell for each lane, on the stack: LLVM can see that it overlaps nothing else."""
    return np.empty(runs.lanes)


def attach(
    owner: type[C], numbers: int, stride: int, arrays: int, memory: int, lanes: int, arms: int
) -> C:
    """An instance on raw addresses. Its settings lie `stride` cells apart."""
    raise NotImplementedError(COMPILED_ONLY)


def at_round(run: C, round: int, t: float) -> C:
    """The same runs, with their clocks set."""
    raise NotImplementedError(COMPILED_ONLY)


def address_of(cells: object, index: int) -> int:
    """Where an element of a `Field` or an `Array` lies."""
    raise NotImplementedError(COMPILED_ONLY)


def memory_of(runs: Compiled) -> int:
    """Where the runs' memory lies."""
    raise NotImplementedError(COMPILED_ONLY)


def call(address: int, *arguments: object) -> float:
    """Call the kernel at that address."""
    raise NotImplementedError(COMPILED_ONLY)
