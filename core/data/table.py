"""A reward table: row t holds what each column's arm pays in round t."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from core.basics import limits
from core.basics.arrays import Floats
from core.basics.problems import InputError, one_line
from core.basics.storage import stamp
from core.data.cells import is_number
from core.data.sheet import Sheet, read_sheet
from core.world.table import Table

ROW_LABELS = {"", "round", "t", "time", "day", "date", "index", "id", "row", "#", "unnamed: 0"}


def read_table(path: Path) -> Table:
    """An unchanged file gives the same object, so edits to its experiment do not reread it."""
    return _read_table(path.absolute(), stamp(path))


@lru_cache(maxsize=2)
def _read_table(path: Path, version: object) -> Table:
    return table_from(read_sheet(path))


def table_from(sheet: Sheet) -> Table:
    sheet = sheet.without_footer()
    first = 1 if len(sheet.header) > 1 and sheet.header[0].lower() in ROW_LABELS else 0
    names = [one_line(name) for name in sheet.header[first:]]
    if len(names) > limits.ARMS:
        raise InputError(f"{sheet.name} has more than the limit of {limits.ARMS:,} columns")
    # Arms may be numbered, but "0,1" is more likely a first round than two names.
    numbered = [[str(i) for i in range(start, start + len(names))] for start in (0, 1)]
    if all(map(is_number, names)) and (names not in numbered or set(names) <= {"0", "1"}):
        raise InputError(f"{sheet.name}: the first row seems to hold rewards. Name the arms there")
    if len(set(names)) < len(names) or "" in names:
        raise InputError(f"{sheet.name}: each column needs a name of its own in the header")
    columns = np.array([sheet.numbers(index) for index in range(first, len(sheet.header))])
    return Table(
        names, np.ascontiguousarray(columns[:, :-1]) if _ends_in_totals(columns) else columns
    )


def _ends_in_totals(columns: Floats) -> bool:
    above, last = columns[:, :-1], columns[:, -1]
    if above.shape[1] < 3 or not np.allclose(above.sum(axis=1), last, rtol=1e-4):
        return False
    return bool(np.abs(last).max() > np.abs(above).max())
