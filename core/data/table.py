"""A reward table: row t holds what each column's arm pays in round t."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from core.basics import limits
from core.basics.arrays import Floats
from core.basics.problems import InputError, one_line
from core.basics.storage import stamp
from core.data.cells import is_number
from core.data.column import Column
from core.data.files import open_sheets
from core.data.numbers import numbers
from core.data.reading import Event
from core.data.sheet import Sheet
from core.world.table import Table

ROW_LABELS = {"", "round", "t", "time", "day", "date", "index", "id", "row", "#", "unnamed: 0"}


def read_table(path: Path, encoding: str | None = None) -> Table:
    """An unchanged file gives the same object, so edits to its experiment do not reread it."""
    return _read_table(path.absolute(), encoding, stamp(path))


@lru_cache(maxsize=2)
def _read_table(path: Path, encoding: str | None, version: object) -> Table:
    sheets = open_sheets([path], encoding)
    if len(sheets) > 1:
        raise InputError(f"{path.name} has several sheets. Save the table in a file of its own")
    _, table = table_from(sheets[0])
    return table


def arm_columns(sheet: Sheet) -> list[Column]:
    has_row_labels = len(sheet.columns) > 1 and sheet.header[0].lower() in ROW_LABELS
    return sheet.columns[1:] if has_row_labels else sheet.columns


def table_from(sheet: Sheet) -> tuple[Sheet, Table]:
    """Also the sheet, less its rows of totals."""
    sheet = sheet.without_footer()
    names = [one_line(column.name) for column in arm_columns(sheet)]
    if len(names) > limits.ARMS:
        raise InputError(f"{sheet.name} has more than the limit of {limits.ARMS:,} columns")
    # Arms may be numbered, but "0,1" is more likely a first round than two names.
    numbered = [[str(i) for i in range(start, start + len(names))] for start in (0, 1)]
    if all(map(is_number, names)) and (names not in numbered or set(names) <= {"0", "1"}):
        raise InputError(f"{sheet.name}: the first row seems to hold rewards. Name the arms there")
    if len(set(names)) < len(names) or "" in names:
        raise InputError(f"{sheet.name}: each column needs a name of its own in the header")
    columns = np.array([numbers(sheet, column) for column in arm_columns(sheet)])
    if _ends_in_totals(columns):
        sheet = sheet.skipping_row(-1, Event.TOTAL_SKIPPED)
        columns = np.ascontiguousarray(columns[:, :-1])
    return sheet, Table(names, columns)


def _ends_in_totals(columns: Floats) -> bool:
    above, last = columns[:, :-1], columns[:, -1]
    if above.shape[1] < 3 or not np.allclose(above.sum(axis=1), last, rtol=1e-4):
        return False
    return bool(np.abs(last).max() > np.abs(above).max())
