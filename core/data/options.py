"""What the user can say about how to read their data."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from core.basics.problems import InputError, OptionError


class Role(StrEnum):
    """What a column can mean. Each has an option of the same name."""

    ARM = "arm"
    REWARD = "reward"
    TRIALS = "trials"
    SUCCESSES = "successes"
    FAILURES = "failures"
    RATE = "rate"
    MEAN = "mean"
    SD = "sd"
    DATE = "date"
    USER = "user"
    PROPENSITY = "propensity"
    SEGMENT = "segment"


class Blank(StrEnum):
    ZERO = "zero"
    SKIP = "skip"


Roles = dict[Role, str]  # The name of the column that has each role.

# The sets of roles that say how an arm did: one for a log, and several for a summary.
LOG = (Role.REWARD,)
SUMMARIES = (
    (Role.TRIALS, Role.SUCCESSES),
    (Role.SUCCESSES, Role.FAILURES),
    (Role.TRIALS, Role.RATE),
    (Role.TRIALS, Role.MEAN, Role.SD),
)
MEASURES = {role for shape in (LOG, *SUMMARIES) for role in shape}
EXTRAS = (Role.DATE, Role.USER, Role.PROPENSITY, Role.SEGMENT)
OFF = "none"  # In place of a column's name, this turns one of the extras off.


@dataclass(frozen=True)
class Options:
    """Whatever is left out is worked out if it is beyond doubt, and is otherwise asked for."""

    columns: Roles = field(default_factory=dict)
    table: bool = False
    sheets: tuple[str, ...] = ()
    where: tuple[tuple[str, str], ...] = ()  # Pairs of a column and a value.
    encoding: str | None = None
    running_totals: bool | None = None
    blank: Blank | None = None
    lower_is_better: bool | None = None

    @property
    def named(self) -> Roles:
        """The columns, less the extras that are turned off."""
        return {
            role: name
            for role, name in self.columns.items()
            if role not in EXTRAS or name.casefold() != OFF
        }

    @property
    def dates_are_off(self) -> bool:
        return Role.DATE in self.columns and Role.DATE not in self.named

    def with_columns(self, columns: Roles) -> "Options":
        return replace(self, columns=self.columns | columns)

    def without(self, role: Role) -> "Options":
        return replace(self, columns={r: name for r, name in self.columns.items() if r != role})

    def check(self) -> None:
        measures = self.named.keys() & MEASURES
        if self.table and (self.named or self.running_totals or self.blank):
            raise InputError("--table takes no columns, running totals or blanks")
        if not any(measures <= set(shape) for shape in (LOG, *SUMMARIES)):
            raise InputError(
                "Give --reward for a log. For a summary, give --successes with --trials or "
                "--failures, or else --trials with --rate or with --mean and --sd"
            )
        names = {role: name.strip().casefold() for role, name in self.named.items()}
        if names.get(Role.SEGMENT) == names.get(Role.DATE):  # Days may be the segments.
            names.pop(Role.SEGMENT, None)
        if len(set(names.values())) < len(names):
            raise InputError("Each role needs a different column")


def read_filter(text: str) -> tuple[str, str]:
    """A column and its value, from COL=VALUE."""
    column, equals, value = text.partition("=")
    if not equals:
        raise OptionError("where", f'A filter is COL=VALUE, such as country=France, not "{text}"')
    return column, value
