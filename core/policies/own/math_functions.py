"""Stand-ins for the functions of `math` whose numba versions need Python at run time."""

import builtins
import math
from types import ModuleType
from typing import Any

from core.maths.special import log_gamma
from core.native.compiled import inlined

UNCOMPILABLE_MATH = (
    *("comb", "perm", "factorial", "isqrt", "lcm", "fsum", "prod", "dist"),
    *("frexp", "ldexp", "modf", "remainder", "nextafter", "ulp"),
)


@inlined
def power(base: float, exponent: float) -> float:
    return math.pow(float(base), float(exponent))


@inlined
def log(x: float, base: float | None = None) -> float:
    if base is None:
        return math.log(x)
    return math.log(x) / math.log(base)


@inlined
def lgamma(x: float) -> float:
    if x > 0:
        return log_gamma(float(x))
    if x == math.floor(x):
        return math.nan
    return math.log(math.pi / abs(math.sin(math.pi * x))) - log_gamma(1.0 - x)


@inlined
def gamma(x: float) -> float:
    negative = x < 0 and math.sin(math.pi * x) < 0
    return -math.exp(lgamma(x)) if negative else math.exp(lgamma(x))


STAND_INS: dict[Any, Any] = {math.pow: power, math.log: log, math.lgamma: lgamma, math.gamma: gamma}


def make_compilable(namespace: dict[str, Any]) -> None:
    """Put the stand-ins in place, however the file imported those functions."""
    patched = ModuleType("math")
    vars(patched).update({name: _stand_in(member) for name, member in vars(math).items()})
    for name, value in namespace.items():
        namespace[name] = patched if value is math else _stand_in(value)
    if namespace.get("pow", builtins.pow) is builtins.pow:
        namespace["pow"] = power


def _stand_in(value: object) -> object:
    return STAND_INS.get(value, value) if callable(value) else value
