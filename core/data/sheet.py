"""Named columns of cells, with the place that each row came from."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from core.basics import limits
from core.basics.problems import InputError, OptionError, suggestion
from core.data.column import Column, Mask, Positions
from core.data.options import Options
from core.data.reading import PLACES_KEPT, Event, Note, Origin, Place, TableFile
from core.data.words import is_average, is_total, name_key


class ColumnError(InputError):
    """No one column has this `name`, which is as the user spelt it."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(cause)
        self.name = name


@dataclass(frozen=True)
class Part:
    """The rows from position `start` on came from `origin`, beginning at its row `first_row`."""

    origin: Origin
    start: int
    first_row: int


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: list[Column]
    parts: list[Part]
    # Commas between cells show that 1.234 has a decimal point. Otherwise it could be 1,234.
    comma_separated: bool
    notes: tuple[Note, ...] = ()
    origin_column: str | None = None  # Added to several files or sheets, to tell them apart.

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def positions(self) -> Positions:
        return self.columns[0].positions

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    def column(self, name: str) -> Column:
        wanted = " ".join(name.split()).casefold()
        found = [column for column in self.columns if column.name.casefold() == wanted]
        if len(found) != 1:
            hint = "" if found else suggestion(name, self.header)
            cause = f'{self.name} has {len(found) or "no"} columns named "{name}". {hint}'
            raise ColumnError(name, cause)
        return found[0]

    def free_columns(self, options: Options) -> list[Column]:
        """Those that have no role."""
        return [column for column in self.columns if column.name not in options.named.values()]

    def whole_file(self, paths: Sequence[Path], options: Options) -> TableFile | None:
        """The file of which this sheet is all, if there is one."""
        if len(paths) == len(self.parts) == 1 and not (options.where or options.sheets):
            return TableFile(paths[0], self.parts[0].origin.encoding)
        return None

    def place(self, row: int) -> Place:
        position = int(self.positions[row])
        part = self.parts[bisect_right(self.parts, position, key=lambda part: part.start) - 1]
        return Place(part.origin, part.first_row + position - part.start)

    def row_numbers(self) -> Positions:
        """Each row's number in its own file or sheet, as a spreadsheet counts them."""
        starts = [part.start for part in self.parts]
        offsets = np.array([part.first_row - part.start for part in self.parts], np.int32)
        return self.positions + offsets[np.searchsorted(starts, self.positions, side="right") - 1]

    def fault(self, row: int, column: str, cause: str) -> str:
        place = self.place(row)
        return f'{place.origin}, row {place.row:,}, column "{column}": {cause}'

    def refusal(self, row: int, column: str, cause: str) -> InputError:
        return InputError(self.fault(row, column, cause))

    def with_note(self, note: Note) -> "Sheet":
        return replace(self, notes=(*self.notes, note))

    def noting(self, rows: Mask, event: Event, column: str = "") -> "Sheet":
        if not rows.any():
            return self
        found = np.flatnonzero(rows)
        places = tuple(self.place(row) for row in found[:PLACES_KEPT].tolist())
        return self.with_note(Note(event, column, len(found), places))

    def skipping(self, rows: Mask, event: Event, column: str = "") -> "Sheet":
        if not rows.any():
            return self
        if rows.all():
            raise InputError(f"{self.name} has nothing but totals and blanks")
        positions = self.positions[~rows]
        columns = [replace(each, positions=positions) for each in self.columns]
        return replace(self.noting(rows, event, column), columns=columns)

    def skipping_row(self, row: int, event: Event) -> "Sheet":
        rows = np.zeros(len(self), bool)
        rows[row] = True
        return self.skipping(rows, event)

    def without_footer(self) -> "Sheet":
        """Without the last rows, while they are labelled as totals or averages."""
        footer = np.zeros(len(self), bool)
        for row in reversed(range(len(self))):
            if not any(_is_footer(column, row) for column in self.columns):
                break
            footer[row] = True
        return self.skipping(footer, Event.TOTAL_SKIPPED)

    def filtered(self, where: tuple[tuple[str, str], ...]) -> "Sheet":
        """The rows that have, in each column that is named, one of the values given for it."""
        if len(where) > limits.FILTERS:
            cause = f"{len(where):,} filters are more than the limit of {limits.FILTERS}"
            raise OptionError("where", cause)
        wanted: dict[str, list[str]] = {}
        for name, value in where:
            wanted.setdefault(self.column(name).name, []).append(value)
        sheet = self
        for name, values in wanted.items():
            matches = [sheet._rows_with(name, value) for value in values]
            sheet = sheet.skipping(~np.logical_or.reduce(matches), Event.FILTERED_OUT, name)
        return sheet

    def _rows_with(self, name: str, value: str) -> Mask:
        column, key = self.column(name), name_key(value)
        rows = column.mapped(lambda cell: name_key(cell) == key, bool)
        if not rows.any():
            hint = suggestion(value, column.some_values())
            cause = f'{self.name} has no row whose "{name}" is "{value}". {hint}'
            raise OptionError("where", cause)
        return rows


def _is_footer(column: Column, row: int) -> bool:
    label = column[row]
    return (is_total(label) or is_average(label)) and sum(cell == label for cell in column) == 1
