"""Reads a CSV file, as people really save it, into named columns."""

import csv
import io
import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from core.basics import limits
from core.basics.arrays import Floats
from core.basics.problems import InputError, suggestion
from core.basics.storage import read_text
from core.data.cells import is_number, parse
from core.maths.parameters import LARGEST

SEPARATORS = "\t;,|"
SAMPLE_ROWS, PIECE = 200, 50_000
REMARKS = re.compile(r"(note|remark|comment)s?|備考")
TOTALS = re.compile(r"((grand |sub)?totals?|sum|overall|gesamt|summe|合計|総計|計):?|totals?:.*")
AVERAGES = re.compile(r"(average|avg\.?|mean|median|durchschnitt|mittelwert|moyenne|平均):?")


@dataclass(frozen=True)
class Sheet:
    """`lines` holds each row's number, as a spreadsheet counts them."""

    name: str
    header: list[str]
    columns: list[list[str]]
    lines: Sequence[int]
    separator: str

    def column(self, name: str) -> int:
        wanted = name.strip().casefold()
        found = [index for index, each in enumerate(self.header) if each.casefold() == wanted]
        if len(found) != 1:
            hint = "" if found else suggestion(name, self.header)
            raise InputError(f'{self.name} has {len(found) or "no"} columns named "{name}". {hint}')
        return found[0]

    def refusal(self, row: int, column: int, cause: str) -> InputError:
        place = f'row {self.lines[row]:,}, column "{self.header[column]}"'
        return InputError(f"{self.name}, {place}: {cause}")

    def without(self, rows: set[int]) -> "Sheet":
        if not rows:
            return self
        kept = [row for row in range(len(self.lines)) if row not in rows]
        if not kept:
            raise InputError(f"{self.name} has nothing but totals")
        columns = [[cells[row] for row in kept] for cells in self.columns]
        return replace(self, columns=columns, lines=[self.lines[row] for row in kept])

    def is_totals(self, row: int) -> bool:
        return any(TOTALS.fullmatch(cells[row].strip().lower()) for cells in self.columns)

    def without_footer(self) -> "Sheet":
        """Without the last rows, while they are labelled as totals or averages."""
        end = len(self.lines)
        while end and any(_is_footer(cells, end - 1) for cells in self.columns):
            end -= 1
        return self.without(set(range(end, len(self.lines))))

    def numbers(self, column: int, *, whole: bool = False) -> Floats:
        """The column as numbers. Its cells together decide what a comma or a point means."""
        cells = self.columns[column]
        if not whole and (plain := _plain_numbers(cells, self.separator)) is not None:
            return plain
        distinct = dict.fromkeys(cells)
        readings = [_reading(distinct, comma, whole) for comma in (False, True)]
        complete = [reading for reading in readings if len(reading) == len(distinct)]
        if not complete:
            cell = next(islice(distinct, max(map(len, readings)), None))
            noun = "a count" if whole else "a number"
            cause = f'"{cell[:40]}" is not {noun}' if cell.strip() else "is empty"
            raise self.refusal(cells.index(cell), column, cause)
        reading = complete[0]
        if self.separator != "," and reading != complete[-1]:
            cell = next(cell for cell in distinct if reading[cell] != complete[1][cell])
            if not whole:
                cause = f'"{cell}" could be {reading[cell]:g} or {complete[1][cell]:g}'
                raise self.refusal(cells.index(cell), column, f"{cause}. Save it comma-separated")
            reading = max(complete, key=lambda each: each[cell])  # Counts have no decimals.
        return np.fromiter(map(reading.__getitem__, cells), float, len(cells))


def _is_footer(cells: list[str], row: int) -> bool:
    label = cells[row].strip().lower()
    worded = TOTALS.fullmatch(label) or AVERAGES.fullmatch(label)
    return bool(worded) and cells.count(cells[row]) == 1


def _plain_numbers(cells: list[str], separator: str) -> Floats | None:
    """The quick way, for a column whose first cells leave no doubt about its decimal mark."""
    if separator != ",":
        sample = dict.fromkeys(cells[:SAMPLE_ROWS])
        by_point, by_comma = (len(_reading(sample, c, False)) == len(sample) for c in (False, True))
        if by_point == by_comma or (by_comma and "." in "".join(cells)):
            return None
        cells = [cell.replace(",", ".") for cell in cells] if by_comma else cells
    with suppress(ValueError):
        # In pieces, since NumPy holds the GIL, and with it the window, while it reads each.
        pieces = (cells[start : start + PIECE] for start in range(0, len(cells), PIECE))
        numbers: Floats = np.concatenate([np.array(piece, float) for piece in pieces])
        if (np.abs(numbers) <= LARGEST).all():
            return numbers
    return None


def _reading(cells: dict[str, None], decimal_comma: bool, whole: bool) -> dict[str, float]:
    """The cells' values, up to the first that has none."""
    values = {}
    for cell in cells:
        value = parse(cell, decimal_comma)
        if value is None or (whole and (value < 0 or value % 1 or "%" in cell)):
            break
        values[cell] = value
    return values


def read_sheet(path: Path) -> Sheet:
    return parse_sheet(read_text(path, limits.DATA_FILE_BYTES, any_encoding=True), path.name)


def parse_sheet(text: str, name: str) -> Sheet:
    if re.match(r"\s*<(!doctype|!--|html|\?xml|table|head|body|meta)", text, re.IGNORECASE):
        raise InputError(f"{name} is a web page, not a CSV file. Download the raw file")
    try:
        separator = max(SEPARATORS, key=lambda each: _regularity(text, each))
        header_line = _header_line(list(islice(_rows(text[:1_000_000], separator), SAMPLE_ROWS)))
        reader = _reader(text, separator)
        header = [
            " ".join(cell.split()) for cell in next(islice(reader, header_line - 1, None), [])
        ]
        width = len(header)
        columns, lines = _body(reader, width, header_line + 1, name)
    except csv.Error as error:
        raise InputError(f"{name} is not a CSV file: {error}") from None
    if not lines:
        raise InputError(f"{name} needs a header and at least one row of data")
    used = [index for index in range(width) if _is_used(header[index], columns[index])]
    if not used:
        raise InputError(f"{name} has only notes")
    return Sheet(name, [header[i] for i in used], [columns[i] for i in used], lines, separator)


def _is_used(name: str, cells: list[str]) -> bool:
    return not REMARKS.fullmatch(name.lower()) and bool(name or "".join(cells).strip())


def _reader(text: str, separator: str) -> Iterator[list[str]]:
    # StringIO would hold four bytes for every letter.
    lines = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8", newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    return ((line, row) for line, row in enumerate(_reader(text, separator), 1) if any(row))


def _body(
    reader: Iterator[list[str]], width: int, line: int, name: str
) -> tuple[list[list[str]], Sequence[int]]:
    """The columns, and each row's number. Rows go a stretch at a time, which is much faster."""
    columns: list[list[str]] = [[] for _ in range(width)]
    spellings: list[dict[str, str]] = [{} for _ in range(width)]
    lines = array("q")
    while stretch := list(islice(reader, 500)):
        numbers, line = list(range(line, line + len(stretch))), line + len(stretch)
        if set(map(len, stretch)) != {width} or not all(map(any, stretch)):
            kept = [pair for pair in zip(numbers, stretch, strict=True) if "".join(pair[1]).strip()]
            for number in (number for number, row in kept if "".join(row[width:]).strip()):
                raise InputError(
                    f"{name}, row {number:,}: there are more cells than the header has"
                )
            numbers, stretch = (
                [n for n, _ in kept],
                [(row + [""] * width)[:width] for _, row in kept],
            )
        lines.extend(numbers)
        for column, seen, cells in zip(
            columns, spellings, zip(*stretch, strict=True), strict=False
        ):
            # Equal cells share one string, until a column proves to have few repeats.
            column += map(seen.setdefault, cells, cells) if len(seen) < 5000 else cells
    return columns, lines


def _regularity(text: str, separator: str) -> int:
    """How many of the first rows that separator splits into the same number of cells."""
    rows = islice(_rows(text[:100_000], separator), SAMPLE_ROWS)
    widths = Counter(len(row) for _, row in rows if len(row) > 1)
    return max(widths.values(), default=0)


def _header_line(sample: list[tuple[int, list[str]]]) -> int:
    """Titles above the header fill fewer cells than the rows of data do."""
    filled = [sum(bool(cell.strip()) for cell in row) for _, row in sample]
    usual = Counter(reversed(filled)).most_common(1)[0][0] if filled else 0
    for (line, row), count in zip(sample, filled, strict=True):
        unnamed_index = count == usual - 1 and not row[0].strip()
        if count >= usual or unnamed_index:
            return line
    return 1


def pasted_rows(text: str) -> tuple[list[str], list[float]]:
    """Cells from a spreadsheet: a row or a column of numbers, or names beside numbers."""
    rows = [line.split("\t") for line in text.splitlines() if line.strip()]
    if rows and len(rows) <= 2 and all(map(is_number, rows[-1])):
        rows = [list(cells) for cells in zip(*rows, strict=False)]
    rows = rows[1:] if rows[1:] and not is_number(rows[0][-1]) else rows
    if not rows or any(len(cells) > 2 for cells in rows):
        raise InputError("Paste one column of means, or a column of names beside one of means")
    lines = list(range(1, len(rows) + 1))
    sheet = Sheet("The cells", ["mean"], [[cells[-1] for cells in rows]], lines, "\t")
    return [cells[0].strip() if cells[1:] else "" for cells in rows], sheet.numbers(0).tolist()
