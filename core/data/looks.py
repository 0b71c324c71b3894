"""What a column looks like, and so which roles it could take."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto

from core.data.cells import is_number, parse
from core.data.column import Column
from core.data.dates import is_date
from core.data.options import Role
from core.data.words import CHANCES, Hint, hint_of, plain, says

SAMPLE_BLOCKS = 4
EXAMPLES = 3
MOST_NUMBERED_ARMS = 100
NEVER_MEASURES = (
    Hint.TIME,
    Hint.ROW_NUMBER,
    Hint.USER,
    Hint.PROPENSITY,
    Hint.TEST,
    Hint.ARM,
    Hint.IDENTIFIER,
    Hint.STANDARD_ERROR,
)
ROLES_BY_HINT = {
    Hint.TIME: Role.DATE,
    Hint.USER: Role.USER,
    Hint.IDENTIFIER: Role.USER,
    Hint.PROPENSITY: Role.PROPENSITY,
}
SUMMARY_ROLES = {
    Hint.TRIALS: Role.TRIALS,
    Hint.SUCCESSES: Role.SUCCESSES,
    Hint.FAILURES: Role.FAILURES,
    Hint.RATE: Role.RATE,
    Hint.MEAN: Role.MEAN,
    Hint.SD: Role.SD,
}


class Kind(Enum):
    EMPTY = auto()
    TEXT = auto()
    DATES = auto()
    BINARY = auto()
    COUNTS = auto()
    PERCENTAGES = auto()
    NUMBERS = auto()


@dataclass(frozen=True)
class Look:
    """From a sample of the cells, leaving out the empty ones."""

    name: str
    hint: Hint | None
    kind: Kind
    cells: int
    distinct: int
    examples: list[str]
    low: float = 0
    high: float = 0

    @property
    def is_numeric(self) -> bool:
        return self.kind not in (Kind.EMPTY, Kind.TEXT, Kind.DATES)

    @property
    def is_measure(self) -> bool:
        return self.is_numeric and self.hint not in NEVER_MEASURES

    @property
    def is_plain_count(self) -> bool:
        return self.kind is Kind.COUNTS and self.hint is not Hint.AMOUNT

    @property
    def repeats(self) -> bool:
        """One repeat in a longer column is more likely a slip than a pattern."""
        return self.cells - self.distinct >= (1 if self.cells <= 4 else 2)

    @property
    def groups_rows(self) -> bool:
        return 1 < self.distinct <= self.cells / 2

    @property
    def is_label(self) -> bool:
        return self.kind is Kind.TEXT and self.hint not in (Hint.TIME, Hint.USER)

    @property
    def could_be_subject_lines(self) -> bool:
        """In a report on emails, a subject is no person."""
        return self.kind is Kind.TEXT and plain(self.name) == "subject"

    @property
    def could_be_dates(self) -> bool:
        """Also numbers such as 20260301."""
        return self.kind is Kind.DATES or (
            self.is_numeric and all(map(_is_full_date, self.examples))
        )

    @property
    def is_code(self) -> bool:
        """Whether it could number the arms."""
        return self.kind is Kind.COUNTS and self.groups_rows and self.distinct <= MOST_NUMBERED_ARMS

    @property
    def roles(self) -> list[Role]:
        if self.kind is Kind.DATES:
            return [Role.DATE]
        roles = []
        if (
            self.is_label
            or self.could_be_subject_lines
            or self.hint in (Hint.ARM, Hint.MAYBE_ARM)
            or (self.is_code and not self.hint)
        ):
            roles.append(Role.ARM)
        if self.hint in ROLES_BY_HINT:
            roles.append(ROLES_BY_HINT[self.hint])
        elif says(self.name, CHANCES) and 0 < self.low <= self.high <= 1:
            roles.append(Role.PROPENSITY)
        if not self.is_measure:
            return roles
        if self.kind is Kind.PERCENTAGES:
            roles.append(Role.RATE)
        elif self.hint in SUMMARY_ROLES:
            roles.append(SUMMARY_ROLES[self.hint])
        elif self.kind is Kind.COUNTS and not self.hint:
            roles += [Role.TRIALS, Role.SUCCESSES]
        return roles if self.hint in (Hint.TRIALS, Hint.SD) else [*roles, Role.REWARD]


def look_at(column: Column) -> Look:
    """A few bad cells do not change a column's kind: they must be reported, not worked around."""
    tally = Counter(cell.strip() for cell in column.sample(SAMPLE_BLOCKS))
    del tally[""]
    numeric = [cell for cell in tally if is_number(cell)]
    examples = list(tally)[:EXAMPLES]
    values: list[float] = []
    if not tally:
        kind = Kind.EMPTY
    elif 2 * sum(tally[cell] for cell in numeric) >= tally.total():
        values = [rough_value(cell) for cell in numeric]
        kind = _kind_of_numbers(numeric, values)
    elif sum(map(_is_full_date, examples)) > len(examples) / 2:
        kind = Kind.DATES
    else:
        kind = Kind.TEXT
    distinct = len({cell.casefold() for cell in tally})
    low, high = min(values, default=0), max(values, default=0)
    hint = hint_of(column.name)
    return Look(column.name, hint, kind, tally.total(), distinct, examples, low, high)


def rough_value(cell: str) -> float:
    """Roughly: where the cell reads two ways, it is the larger."""
    values = (parse(cell, decimal_comma) for decimal_comma in (False, True))
    return max(value for value in values if value is not None)


def _kind_of_numbers(cells: list[str], values: list[float]) -> Kind:
    if any("%" in cell for cell in cells):
        return Kind.PERCENTAGES
    if set(values) <= {0, 1}:
        return Kind.BINARY
    return Kind.COUNTS if all(value % 1 == 0 for value in values) else Kind.NUMBERS


def _is_full_date(cell: str) -> bool:
    """Arms can be called "May" or "1.2.10"."""
    return len(cell) >= 8 and cell[-1].isalnum() and any(map(str.isdigit, cell)) and is_date(cell)
