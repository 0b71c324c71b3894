"""Arms' means, pasted from a spreadsheet."""

import numpy as np

from core.basics.problems import InputError
from core.data.cells import is_number
from core.data.column import BLOCK, Blocks, Column
from core.data.numbers import numbers
from core.data.reading import Origin
from core.data.sheet import Part, Sheet


def pasted_rows(text: str) -> tuple[list[str], list[float]]:
    """Cells from a spreadsheet: a row or a column of numbers, or names beside numbers."""
    rows = [line.split("\t") for line in text.splitlines() if line.strip()]
    if rows and len(rows) <= 2 and all(map(is_number, rows[-1])):
        rows = [list(cells) for cells in zip(*rows, strict=False)]
    rows = rows[1:] if rows[1:] and not is_number(rows[0][-1]) else rows
    if not rows or any(len(cells) > 2 for cells in rows):
        raise InputError("Paste one column of means, or a column of names beside one of means")
    means = [cells[-1] for cells in rows]
    blocks = Blocks()
    for start in range(0, len(means), BLOCK):
        blocks.append(means[start : start + BLOCK])
    column = Column("mean", blocks, np.arange(len(means), dtype=np.int32))
    sheet = Sheet("The cells", [column], [Part(Origin("The cells"), 0, 1)], comma_separated=False)
    names = [cells[0].strip() if cells[1:] else "" for cells in rows]
    return names, numbers(sheet, column).tolist()
