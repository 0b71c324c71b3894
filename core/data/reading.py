"""How the user's data was read."""

from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from core.data.options import Roles

PLACES_KEPT = 100


class Shape(StrEnum):
    LOG = auto()
    SUMMARY = auto()
    TABLE = auto()


class Event(StrEnum):
    """What was done to some rows, or to a whole sheet or column."""

    TITLE_SKIPPED = auto()
    HEADER_SKIPPED = auto()
    TOTAL_SKIPPED = auto()
    BLANK_SKIPPED = auto()
    FILTERED_OUT = auto()
    BLANK_AS_ZERO = auto()
    OUTCOMES_COUNTED = auto()
    EXCESS_KEPT = auto()
    COPY_SKIPPED = auto()
    TOTAL_CORRECTED = auto()
    UNEVEN_PARTS_ADDED = auto()
    NAME_MERGED = auto()
    SHEET_SKIPPED = auto()
    DATES_UNUSED = auto()
    TAKINGS_UNUSED = auto()
    DAY_FIRST = auto()
    MONTH_FIRST = auto()
    PERCENTAGES = auto()
    SHARES_AS_CHANCES = auto()
    WITHIN_SEGMENTS = auto()
    WITHIN_HOURS = auto()
    WITHIN_STRETCHES = auto()


@dataclass(frozen=True)
class Origin:
    """A file, or one sheet of a workbook. Only a text file has an encoding."""

    file: str
    sheet: str | None = None
    encoding: str | None = None

    def __str__(self) -> str:
        return self.file if self.sheet is None else f'{self.file}, sheet "{self.sheet}"'


@dataclass(frozen=True)
class Place:
    origin: Origin
    row: int  # As a spreadsheet counts them.


@dataclass(frozen=True)
class Note:
    """`places` holds the first PLACES_KEPT of the `count` rows."""

    event: Event
    subject: str = ""  # The name of the column or sheet.
    count: int = 0
    places: tuple[Place, ...] = ()


@dataclass(frozen=True)
class TableFile:
    """A reward table that an experiment can replay as it is."""

    path: Path
    encoding: str | None


@dataclass(frozen=True)
class Reading:
    name: str
    origins: list[Origin]
    shape: Shape
    columns: Roles
    where: tuple[tuple[str, str], ...]
    running_totals: bool
    lower_is_better: bool
    rows_used: int
    notes: list[Note]
    table_file: TableFile | None
