"""What a table shows on a page: few columns, with each interval in the cell of its mean."""

import math
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from core.basics.formatting import aligned, aligned_rates
from core.output.tables import Grid, in_form

LOW, HIGH = "ci95_low", "ci95_high"
INTERVAL = "(95% CI)"


class Column(NamedTuple):
    title: str
    cells: Sequence[str]
    to_the_right: bool
    has_intervals: bool = False


def paper_columns(grid: Grid) -> list[Column]:
    intervals = _intervals(grid.header)
    ends = [name for pair in intervals.values() for name in pair]
    shown = grid.without([*grid.minor, *ends])
    texts, columns = shown.texts(), []
    for index, (name, title) in enumerate(zip(shown.header, shown.titles, strict=True)):
        if name not in shown.verbatim:
            title = _capitalised(title)
        if name in intervals:
            cells = _with_intervals(grid.only([name, *intervals[name]]))
            columns.append(Column(title.removesuffix(" mean"), cells, True, has_intervals=True))
        else:
            to_the_right = shown.numeric(index) or name in shown.verbatim
            columns.append(Column(title, [row[index] for row in texts], to_the_right))
    return columns


def _capitalised(title: str) -> str:
    """A title such as "ucb1.c" is a name, and stays as it is."""
    return title[:1].upper() + title[1:] if title.split(" ")[0].isalpha() else title


def _intervals(header: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The columns of each interval's ends, by that of its mean.

    The mean of `x_ci95_low` is `x_mean` or, failing that, the column before.
    """
    found = {}
    for before, low in pairwise(header):
        measure = low.removesuffix(LOW)
        if low.endswith(LOW) and measure + HIGH in header:
            mean = f"{measure}mean" if f"{measure}mean" in header else before
            found[mean] = low, measure + HIGH
    return found


def _with_intervals(grid: Grid) -> list[str]:
    """From rows of a mean and its two ends. Only a lopsided interval needs both ends written."""
    rows = [[float(cell) for cell in row] for row in grid.rows]
    numbers = [value for mean, low, high in rows for value in (mean, low, high, high - mean)]
    texts = iter(aligned_rates(numbers) if grid.header[0] in grid.rates else aligned(numbers))
    cells = []
    for (cell, *_), (mean, low, high) in zip(grid.rows, rows, strict=True):
        middle, first, last, margin = islice(texts, 4)
        if math.isnan(low):
            cells.append(in_form(cell, middle))
        elif math.isclose(high - mean, mean - low, rel_tol=1e-6):
            cells.append(f"{middle} ± {margin}")
        else:
            cells.append(f"{middle} [{first}, {last}]")
    return cells
