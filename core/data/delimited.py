"""Reads text whose cells are parted by commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TextIO

from core.basics.problems import InputError
from core.data.cells import is_number
from core.data.column import BLOCK
from core.data.layout import SAMPLE_ROWS, Row, sheet_from
from core.data.reading import Origin
from core.data.sheet import Sheet

SEPARATORS = "\t;,|"
WEB_PAGE = re.compile(r"\s*<(!doctype|!--|html|\?xml|table|head|body|meta)", re.IGNORECASE)
BYTE_ORDER_MARK = "\ufeff"


def parse_sheet(text: str, name: str) -> Sheet:
    return read_delimited(io.StringIO(text, newline=""), Origin(name))


def read_delimited(text: TextIO, origin: Origin) -> Sheet:
    first_lines = [text.readline().removeprefix(BYTE_ORDER_MARK), *islice(text, SAMPLE_ROWS)]
    if WEB_PAGE.match("".join(first_lines)):
        raise InputError(f"{origin} is a web page, not a CSV file. Download the raw file")
    separator = max(SEPARATORS, key=lambda each: _regularity(first_lines, each))
    rows = chain.from_iterable(_blocks(chain(first_lines, text), separator, origin))
    return sheet_from(rows, origin, comma_separated=separator == ",")


def _regularity(lines: list[str], separator: str) -> int:
    """How many of the rows that separator splits into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):  # The reading itself will report it.
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if len(row) > 1 and any(row):
                widths[len(row)] += 1
    return max(widths.values(), default=0)


def _blocks(lines: Iterable[str], separator: str, origin: Origin) -> Iterator[list[Row]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows_read = 0
    while True:
        lines_read = reader.line_num
        block: list[Row] = []
        try:
            block.extend(islice(reader, BLOCK))
        except csv.Error:
            raise InputError(
                f"{origin}, row {rows_read + len(block) + 1:,}: a cell has over "
                f"{csv.field_size_limit():,} characters. Is a quotation mark never closed?"
            ) from None
        if not block:
            return
        if reader.line_num - lines_read > len(block):  # Some cell has several lines.
            for number, row in enumerate(block, rows_read + 1):
                if _swallows_rows(row, separator):
                    raise InputError(
                        f"{origin}, row {number:,}: a quotation mark is not closed, so the rows "
                        "after it fall into one cell. Close the quote, or remove it"
                    )
        rows_read += len(block)
        yield block


def _swallows_rows(row: Row, separator: str) -> bool:
    """Whether a later line of some cell looks like a row of data."""
    later_lines = (line.split(separator) for cell in row for line in cell.splitlines()[1:])
    return any(len(cells) >= len(row) and any(map(is_number, cells)) for cells in later_lines)
