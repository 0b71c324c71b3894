"""Special functions for rules. `exp` and `log` are plain arithmetic, so they vectorise."""

import math
from math import nan, pi, sqrt

import numpy as np

from core.native.compiled import inlined

LN2_HIGH, LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
SQRT_HALF_BITS = 0x3FE6A09E667F3BCD
ROUNDER = 1.5 * 2.0**52  # Adding this rounds to a whole number, and leaves it in the low bits.
TINY = 1e-300


@inlined
def bits_of(x: float) -> int:
    return int(np.float64(x).view(np.int64))


@inlined
def from_bits(bits: int) -> float:
    return float(np.int64(bits).view(np.float64))


@inlined
def log(x: float) -> float:
    """For x of at least `TINY`. It is 2 artanh((m - 1) / (m + 1)) for the mantissa m."""
    exponent = (bits_of(x) - SQRT_HALF_BITS) >> 52
    mantissa = from_bits(bits_of(x) - (exponent << 52))
    power = from_bits(bits_of(ROUNDER) + exponent) - ROUNDER  # AVX2 has no float(exponent).
    s = (mantissa - 1) / (mantissa + 1)
    z = s * s
    # Grouped in pairs (Estrin's scheme), the terms need not wait for one another.
    z2, z4 = z * z, (z * z) * (z * z)
    low = (1 / 3 + 1 / 5 * z) + z2 * (1 / 7 + 1 / 9 * z)
    high = (1 / 11 + 1 / 13 * z) + z2 * (1 / 15 + 1 / 17 * z)
    series = z * (low + z4 * (high + z4 * (1 / 19)))
    return power * LN2_HIGH + (2 * s + (2 * s * series + power * LN2_LOW))


@inlined
def exp(x: float) -> float:
    """Beyond ±700 it holds still, and so never overflows."""
    x = min(max(x, -700.0), 700.0)
    shifted = x * (1 / (LN2_HIGH + LN2_LOW)) + ROUNDER
    r = x - (shifted - ROUNDER) * LN2_HIGH - (shifted - ROUNDER) * LN2_LOW
    r2, r4 = r * r, (r * r) * (r * r)
    low = (1 / 2 + 1 / 6 * r) + r2 * (1 / 24 + 1 / 120 * r)
    middle = (1 / 720 + 1 / 5040 * r) + r2 * (1 / 40_320 + 1 / 362_880 * r)
    high = (1 / 3_628_800 + 1 / 39_916_800 * r) + r2 * (1 / 479_001_600)
    series = 1 + (r + r2 * (low + r4 * (middle + r4 * high)))
    return series * from_bits((bits_of(shifted) - bits_of(ROUNDER) + 1023) << 52)


@inlined
def log_gamma(x: float) -> float:
    """Stirling's series, after stepping up to where it is exact enough."""
    product = 1.0
    while x < 12:
        product *= x
        x += 1
    z = 1 / (x * x)
    series = (1 / 12 - z * (1 / 360 - z * (1 / 1260 - z * (1 / 1680 - z / 1188)))) / x
    stirling = (x - 0.5) * math.log(x) - x + 0.5 * math.log(2 * pi) + series
    return stirling if product == 1 else stirling - math.log(product)


@inlined
def sigmoid(x: float) -> float:
    return 1 / (1 + exp(-x))


@inlined
def entropy(p: float) -> float:
    return -p * log(max(p, TINY)) - (1 - p) * log(max(1 - p, TINY))


@inlined
def kl(p: float, q: float) -> float:
    """The divergence of Bernoulli(p) from Bernoulli(q). Finite even where q is 0 or 1."""
    q = min(max(q, 1e-15), 1 - 1e-15)
    return max(0.0, p * log(max(p / q, TINY)) + (1 - p) * log(max((1 - p) / (1 - q), TINY)))


@inlined
def _halley(x: float, mean: float, target: float) -> tuple[float, float]:
    """The step down from x, and 1 - q at x."""
    miss = exp(-x)
    q = max(1 - miss, TINY)
    excess, rise = (1 - mean) * x - mean * log(q) - target, max(q - mean, 1e-100)
    return excess * q * rise / (rise * rise - excess * mean * miss / 2), miss


@inlined
def kl_bound(mean: float, budget: float, hurried: bool) -> float:
    """The largest q with kl(mean, q) <= budget.

    In x = -ln(1 - q) the divergence is convex and ends as a line, so Halley's method comes down
    from any upper bound quickly, even next to q = 1.
    """
    has_room = (budget >= 1e-14) & (mean <= 1 - 1e-14)
    if not has_room and not hurried:  # Work under a condition would not vectorise for ARM.
        return mean
    target = budget + entropy(mean)
    near_zero, near_one = budget + sqrt(budget * (budget + 2 * mean)), sqrt(2 * budget * (1 - mean))
    above = mean + min(sqrt(budget / 2), min(near_zero, near_one))
    x = min(-log(max(1 - above, TINY)), target / (1 - mean))
    x -= _halley(x, mean, target)[0]
    attempts = 0
    while True:
        step, miss = _halley(x, mean, target)
        x, attempts = x - step, attempts + 1
        q = 1 - miss * (1 + step * (1 + step * (1 / 2 + step / 6)))
        # The error that is left is about the cube of this tolerance.
        if has_room & (abs(step) * miss <= 0.01 * min(q - mean, miss)) or attempts == 40:
            return q
        if hurried:
            return nan


@inlined
def _beta_fraction(a: float, b: float, x: float) -> float:
    """The continued fraction of the incomplete beta function, by its three-term recurrence."""
    top, bottom, value = 1.0, 1.0, 1.0
    next_bottom = 1 - (a + b) * x / (a + 1)
    for m in range(1, 1_000_000):
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        middle_top, middle_bottom = value + even * top, next_bottom + even * bottom
        shrink = 1 / (middle_bottom + odd * next_bottom)
        last, value = value, (middle_top + odd * value) * shrink
        top, bottom, next_bottom = middle_top * shrink, middle_bottom * shrink, 1.0
        if abs(value - last) < 1e-11 * abs(value):
            break
    return value


@inlined
def beta_bound(a: float, b: float, tail: float) -> float:
    """The point that Beta(a, b) exceeds with chance `tail`.

    Over the log odds z, the logarithm of that chance is concave, so Newton's method converges.
    """
    if tail >= 1:
        return 0.0
    target, log_beta = math.log(tail), log_gamma(a) + log_gamma(b) - log_gamma(a + b)
    sigmas = sqrt(max(-2 * target - math.log(2 * pi * max(-2 * target, 1.0)), 0.0))
    z = math.log(a / b) + min(sigmas * sqrt(1 / a + 1 / b), 30.0)
    for _ in range(100):
        log_x = min(z, 0.0) - math.log1p(math.exp(-abs(z)))
        x, log_density = math.exp(log_x), (a + b) * log_x - b * z - log_beta
        if x > (a + 1) / (a + b + 2):
            ratio = _beta_fraction(b, a, math.exp(log_x - z)) / b
            log_tail = log_density + math.log(ratio)
        else:
            log_tail = math.log(max(1 - math.exp(log_density) * _beta_fraction(a, b, x) / a, TINY))
            ratio = exp(log_tail - log_density)
        step = (log_tail - target) * ratio
        z = min(max(z + step, -700.0), 700.0)
        if abs(log_tail - target) < 1e-4 or (abs(z) == 700 and step * z > 0):
            break
    return 1 / (1 + math.exp(-z))
