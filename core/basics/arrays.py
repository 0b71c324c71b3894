"""Names for the kinds of NumPy array that pass between layers, and small helpers for them."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Rows = NDArray[np.void]
GOLDEN_RATIO = (5**0.5 - 1) / 2  # The fractions of its multiples scatter evenly.


def ratio(top: Floats, bottom: Floats, otherwise: float = 0.0) -> Floats:
    """`top / bottom` where the bottom is positive."""
    result = np.full(np.broadcast(top, bottom).shape, otherwise)
    np.divide(top, bottom, out=result, where=bottom > 0)
    return result


def aligned_zeros(rows: int, columns: int) -> Floats:
    """NumPy aligns to 16 bytes, which would split each wide vector over two cache lines."""
    spare = np.zeros(rows * columns + 7)
    start = -spare.ctypes.data % 64 // 8
    return spare[start : start + rows * columns].reshape(rows, columns)
