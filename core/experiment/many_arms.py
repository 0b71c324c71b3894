"""Quick ways to make many arms."""

import numpy as np

from core.basics import limits
from core.basics.problems import InputError
from core.data.sheet import pasted_rows
from core.experiment.editing import arm_of_kind
from core.experiment.model import Document
from core.maths.parameters import parameters_of
from core.world.distributions import ARM_KINDS

# The kinds that a single number describes well enough, and which number that is.
CENTRES = {
    "bernoulli": "p",
    "gaussian": "mean",
    "poisson": "mean",
    "exponential": "mean",
    "constant": "value",
}


def _arm(kind: str, value: float) -> Document:
    parameter, value = parameters_of(ARM_KINDS[kind])[CENTRES[kind]], float(f"{value:.10g}")
    if parameter.clean(value) is None:
        raise InputError(f"{CENTRES[kind]} must be {parameter.allowed}, not {value:g}")
    return arm_of_kind(kind) | {CENTRES[kind]: value}


def evenly_spaced(kind: str, count: int, low: float, high: float) -> list[Document]:
    return [_arm(kind, value) for value in np.linspace(low, high, count)]


def one_best(kind: str, count: int, low: float, high: float) -> list[Document]:
    return [*[_arm(kind, low) | {"count": count - 1}] * (count > 1), _arm(kind, high)]


def at_random(kind: str, count: int, low: float, high: float) -> list[Document]:
    low, high = sorted(_arm(kind, end)[CENTRES[kind]] for end in (low, high))
    return [
        _arm(kind, min(max(float(f"{v:.4g}"), low), high))
        for v in np.random.default_rng().uniform(low, high, count)
    ]


def afresh_in_each_run(kind: str, count: int, low: float, high: float) -> list[Document]:
    low, high = sorted(_arm(kind, end)[CENTRES[kind]] for end in (low, high))
    return [
        arm_of_kind(kind)
        | {CENTRES[kind]: {"draw": "uniform", "low": low, "high": high}, "count": count}
    ]


def pasted(kind: str, text: str) -> list[Document]:
    """From a spreadsheet: a number for each arm, with or without a name before it."""
    names, values = pasted_rows(text)
    if len(values) > limits.ARMS:
        raise InputError(f"That is more than the limit of {limits.ARMS:,} arms")
    return [
        ({"name": name} if name else {}) | _arm(kind, value)
        for name, value in zip(names, values, strict=True)
    ]
