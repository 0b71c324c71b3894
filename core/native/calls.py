"""How kernels reach their runs and one another. `lowering` gives each its machine code."""

import copy
import ctypes
import inspect
from typing import Any, TypeVar

import numpy as np

from core.basics.arrays import Floats
from core.native.compiled import Compiled, per_class

C = TypeVar("C", bound=Compiled)
MOST_LANES = 64
COMPILED_ONLY = "only compiled code can use raw addresses"


@per_class
def argument_types(kernel: Any) -> list[np.dtype[Any]]:
    """What a kernel's entry point takes, by its annotations. It always gives a float."""
    parameters = inspect.signature(kernel.entry(), eval_str=True).parameters.values()
    return [np.dtype(parameter.annotation) for parameter in parameters]


@per_class
def prototype(kernel: type) -> Any:
    """The ctypes type of a kernel's entry point."""
    arguments = map(np.ctypeslib.as_ctypes_type, argument_types(kernel))
    return ctypes.CFUNCTYPE(ctypes.c_double, *arguments)


def lane(runs: C, index: int, hurried: bool) -> C:
    """The run in that lane. If it is `hurried`, samplers give NaN where they would loop."""
    run = copy.copy(runs)
    run.lane_index = index
    return run


def scratch(runs: Compiled) -> Floats:
    """A cell for each lane, on the stack: LLVM can see that it overlaps nothing else."""
    return np.empty(runs.lanes)


def attach(owner: type[C], numbers: int, arrays: int, memory: int, lanes: int, arms: int) -> C:
    """An instance on the raw addresses of its settings, its arrays and its runs' memory."""
    raise NotImplementedError(COMPILED_ONLY)


def at_round(run: C, round: int, t: float) -> C:
    """The same runs, with their clocks set."""
    raise NotImplementedError(COMPILED_ONLY)


def address_of(cells: object, index: int | tuple[int, ...]) -> int:
    """Where an element of a `Field` or an `Array` lies."""
    raise NotImplementedError(COMPILED_ONLY)


def call(address: int, *arguments: object) -> float:
    """Call the kernel at that address."""
    raise NotImplementedError(COMPILED_ONLY)
