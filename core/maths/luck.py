"""Random numbers without a generator.

Each piece of luck is a hash of what it is for: SplitMix64's output at a position made from the
purpose, the arm and the count. So a run needs no random state, and nothing that one policy
does can shift the luck of another. Every sampler is exact and takes one piece of luck.
"""

from enum import IntEnum
from math import copysign, erfc, exp, log, log1p, nan, pi, sqrt
from typing import Any

import numpy as np

from core.basics.arrays import Floats
from core.maths import special
from core.maths.special import bits_of, from_bits, log_gamma
from core.native.compiled import inlined

# Raise this whenever the same seed would give other numbers. Saved branches note it.
STREAMS_VERSION = 1

Luck = np.uint64
SWAPS = 32  # Each halves the chance that a number has not yet moved to a random place.


class Purpose(IntEnum):
    REWARD = 0
    ARM_SCORE = 1
    POLICY = 2
    TIE = 3
    DRIFT = 4
    PARAMETER = 5
    SUCCESS = 6
    PLAN = 7
    FEATURE = 8
    ORDER = 9


@inlined
def split(luck: Any, index: Any) -> Any:
    """Further luck, independent for each index. Works on arrays too."""
    z = luck + np.uint64(index) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def run_keys(seed: int, runs: range) -> Any:
    return split(split(np.array([seed], np.uint64), np.ones(1)), np.arange(runs.start, runs.stop))


@inlined
def luck_for(run_key: Luck, purpose: Purpose, slot: int, count: int) -> Luck:
    luck: Luck = split(run_key, (purpose.value << 60) + (slot << 40) + count)
    return luck


@inlined
def uniform(luck: Luck) -> float:
    """Strictly between 0 and 1: (m + 1/2) / 2^52, where m is the top 52 bits.

    They go in as the mantissa of a float from 1 to 2, since AVX2 cannot convert 64-bit integers.
    """
    from_one_to_two = from_bits(bits_of(1.0) | int(np.int64(luck >> np.uint64(12))))
    return from_one_to_two - (1 - 2.0**-53)


@inlined
def below(luck: Luck, count: int) -> int:
    """Any of 0 ... count - 1."""
    return int(uniform(luck) * count)


@inlined
def shuffled(luck: Luck, place: int, count: int) -> int:
    """Which of 0 ... count - 1 lands in that place, when they are shuffled by this luck.

    It needs no table. Each swap pairs every number with another, and a coin that both share says
    whether they change places (Hoang, Morris and Rogaway's swap-or-not).
    """
    for swap in range(SWAPS):
        key = split(luck, swap + 1)
        partner = below(key, count) - place
        partner = partner + count if partner < 0 else partner
        if uniform(split(key, max(place, partner) + 1)) < 0.5:
            place = partner
    return place


LAYERS = 1024
TAIL = 4.038849846109504  # Where the tail must start for that many layers to have equal areas.


def _ziggurat_edges() -> Floats:
    height = exp(-TAIL * TAIL / 2)
    area = TAIL * height + sqrt(pi / 2) * erfc(TAIL / sqrt(2))
    edges = [area / height, TAIL]
    for _ in range(LAYERS - 2):
        height += area / edges[-1]
        edges.append(sqrt(-2 * log(height)))
    return np.array([*edges, 0.0])


EDGES = _ziggurat_edges()
HEIGHTS = np.exp(-EDGES * EDGES / 2)


@inlined
def normal(luck: Luck, hurried: bool) -> float:
    """A standard normal, by Marsaglia and Tsang's ziggurat."""
    while True:
        layer = luck & np.uint64(LAYERS - 1)
        above = layer + np.uint64(1)
        x: float = (2 * uniform(luck) - 1) * EDGES[layer]
        if abs(x) < EDGES[above]:
            return x
        if hurried:
            return nan
        if layer == 0:
            return copysign(_normal_tail(split(luck, 1)), x)
        height = HEIGHTS[layer] + uniform(split(luck, 1)) * (HEIGHTS[above] - HEIGHTS[layer])
        if height < exp(-x * x / 2):
            return x
        luck = split(luck, 2)


@inlined
def _normal_tail(luck: Luck) -> float:
    while True:
        excess = -log(uniform(luck)) / TAIL
        if -2 * log(uniform(split(luck, 1))) > excess * excess:
            return TAIL + excess
        luck = split(luck, 2)


@inlined
def _gamma_from_one(luck: Luck, shape: float, hurried: bool) -> float:
    """Marsaglia and Tsang's method, for a shape of at least 1."""
    d = shape - 1 / 3
    c = 1 / sqrt(9 * d)
    while True:
        x = normal(luck, hurried)
        y, u = c * x, uniform(split(luck, 3))
        v = (1 + y) * (1 + y) * (1 + y)
        # A squeeze from the Taylor remainder of ln(1 + y). It tightens as the shape grows.
        if (1 - u) * min(1.0, 1 + y) > 0.75 * d * (y * y) * (y * y):
            return d * v
        if hurried:
            return nan
        if v > 0 and log(u) < x * x / 2 + d * (1 - v + log(v)):
            return d * v
        luck = split(luck, 4)


@inlined
def log_gamma_draw(luck: Luck, shape: float) -> float:
    """The logarithm of a gamma variate, which does not underflow for tiny shapes."""
    return log(_gamma_from_one(luck, shape + 1, False)) + log(uniform(split(luck, 5))) / shape


@inlined
def beta(luck: Luck, a: float, b: float, hurried: bool) -> float:
    other = split(luck, 6)
    # Hurried, it draws whatever the shapes are: a table read under a condition stops vectors.
    if hurried or min(a, b) >= 1:
        x = _gamma_from_one(luck, a, hurried)
        draw = x / (x + _gamma_from_one(other, b, hurried))
        return draw * (1.0 if min(a, b) >= 1 else nan)
    return 1 / (1 + exp(min(700.0, log_gamma_draw(other, b) - log_gamma_draw(luck, a))))


@inlined
def gumbel(luck: Luck) -> float:
    return -special.log(-special.log(uniform(luck)))


@inlined
def binomial(luck: Luck, n: float, p: float) -> float:
    """By inversion where few successes are expected, and otherwise by Hörmann's BTRS."""
    rare = min(p, 1 - p)
    successes = _binomial_by_inversion(luck, n, rare) if n * rare < 10 else _btrs(luck, n, rare)
    return successes if p <= 0.5 else n - successes


@inlined
def _binomial_by_inversion(luck: Luck, n: float, p: float) -> float:
    left, k, chance, odds = uniform(luck), 0.0, exp(n * log1p(-p)), p / (1 - p)
    while left > chance and chance > 0 and k < n:
        left -= chance
        k += 1
        chance *= odds * (n + 1 - k) / k
    return k


@inlined
def _btrs(luck: Luck, n: float, p: float) -> float:
    sd, mode = sqrt(n * p * (1 - p)), np.floor((n + 1) * p)
    b = 1.15 + 2.53 * sd
    a = -0.0873 + 0.0248 * b + 0.01 * p
    while True:
        u, v = uniform(luck) - 0.5, uniform(split(luck, 1))
        edge = 0.5 - abs(u)
        k: float = np.floor((2 * a / edge + b) * u + n * p + 0.5)
        if edge >= 0.07 and v <= 0.92 - 4.2 / b:
            return k
        if 0 <= k <= n:
            height = log(v * (2.83 + 5.1 / b) * sd / (a / (edge * edge) + b))
            ways = log_gamma(mode + 1) - log_gamma(k + 1)
            ways += log_gamma(n - mode + 1) - log_gamma(n - k + 1)
            if height <= ways + (k - mode) * log(p / (1 - p)):
                return k
        luck = split(luck, 2)


@inlined
def large_binomial(luck: Luck, n: float, p: float) -> float:
    """For n up to 10^15. Past ten million, rounding would spoil the logarithms in `binomial`.

    A try succeeds if its uniform number is below p. The k-th smallest of n such numbers has a
    Beta distribution, so one draw of it settles all the tries on one side of it.
    """
    successes = 0.0
    while n > 1e7 and n * min(p, 1 - p) >= 10:
        k = float(np.floor(n * p))
        kth_smallest = beta(split(luck, 7), k, n + 1 - k, False)
        if kth_smallest < p:
            successes += k
            n, p = n - k, (p - kth_smallest) / (1 - kth_smallest)
        else:
            n, p = k - 1, p / kth_smallest
        luck = split(luck, 8)
    return successes + binomial(luck, n, p)


@inlined
def poisson(luck: Luck, mean: float) -> float:
    """By inversion for a small mean, and otherwise by Hörmann's PTRS."""
    k: float
    if mean < 10:
        left, k, chance = uniform(luck), 0.0, exp(-mean)
        while left > chance and chance > 0:
            left -= chance
            k += 1
            chance *= mean / k
        return k
    b = 0.931 + 2.53 * sqrt(mean)
    a = -0.059 + 0.02483 * b
    while True:
        u, v = uniform(luck) - 0.5, uniform(split(luck, 1))
        edge = 0.5 - abs(u)
        k = float(np.floor((2 * a / edge + b) * u + mean + 0.43))
        if edge >= 0.07 and v <= 0.9277 - 3.6224 / (b - 2):
            return k
        height = log(v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b))
        if k >= 0 and height <= k * log(mean) - mean - log_gamma(k + 1):
            return k
        luck = split(luck, 2)
