"""Quick ways to make many arms."""

import numpy as np

from core.basics import limits
from core.basics.problems import InputError
from core.data.pasted import pasted_rows
from core.experiment.editing import arm_of_kind
from core.experiment.model import Document
from core.maths.parameters import parameters_of
from core.world.distributions import ARM_KINDS


def mean_keys() -> dict[str, str]:
    """The kinds that can be made from a mean alone, each with the key that holds it."""
    return {name: kind.mean_key for name, kind in ARM_KINDS.items() if kind.mean_key}


def _checked_mean(kind: str, mean: float) -> float:
    key = mean_keys()[kind]
    parameter = parameters_of(ARM_KINDS[kind])[key]
    mean = float(f"{mean:.10g}")  # So that a file gets 0.3, and not 0.30000000000000004.
    if parameter.clean(mean) is None:
        raise InputError(f"{key} must be {parameter.allowed}, not {mean:g}")
    return mean


def _checked_range(kind: str, one_end: float, other_end: float) -> tuple[float, float]:
    ends = _checked_mean(kind, one_end), _checked_mean(kind, other_end)
    return min(ends), max(ends)


def _arm(kind: str, mean: float) -> Document:
    return arm_of_kind(kind) | {mean_keys()[kind]: _checked_mean(kind, mean)}


def evenly_spaced(kind: str, count: int, low: float, high: float) -> list[Document]:
    return [_arm(kind, mean) for mean in np.linspace(low, high, count)]


def one_best(kind: str, count: int, low: float, high: float) -> list[Document]:
    rest = _arm(kind, low) | {"count": count - 1}
    best = _arm(kind, high)
    return [rest, best] if count > 1 else [best]


def at_random(kind: str, count: int, low: float, high: float) -> list[Document]:
    low, high = _checked_range(kind, low, high)
    means = np.random.default_rng().uniform(low, high, count)
    rounded = [float(f"{mean:.4g}") for mean in means]
    return [_arm(kind, mean) for mean in np.clip(rounded, low, high)]


def afresh_in_each_run(kind: str, count: int, low: float, high: float) -> list[Document]:
    low, high = _checked_range(kind, low, high)
    draw = {"draw": "uniform", "low": low, "high": high}
    return [arm_of_kind(kind) | {mean_keys()[kind]: draw, "count": count}]


def pasted(kind: str, text: str) -> list[Document]:
    """From a spreadsheet: a number for each arm, with or without a name before it."""
    names, values = pasted_rows(text)
    if len(values) > limits.ARMS:
        raise InputError(f"That is more than the limit of {limits.ARMS:,} arms")
    return [
        {"name": name} | _arm(kind, value) if name else _arm(kind, value)
        for name, value in zip(names, values, strict=True)
    ]
