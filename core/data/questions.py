"""Doubts that remain once each column has its role."""

from dataclasses import replace

from core.basics.formatting import listed
from core.basics.problems import InputError
from core.data.doubt import Doubt
from core.data.looks import look_at
from core.data.measure_roles import MANY_TRIALS
from core.data.measures import MARKS_FOR_BLANK
from core.data.numbers import counts
from core.data.observations import Observations
from core.data.options import Options, Role
from core.data.sheet import Sheet
from core.data.words import PER, UNWANTED, Hint, hint_of, is_total, name_key, says

ANSWERS_OFFERED = 5
UNEQUAL_TRAFFIC = 0.05
OUTCOME_ROLES = (Role.REWARD, Role.SUCCESSES, Role.RATE, Role.MEAN)


def check_direction(sheet: Sheet, options: Options) -> None:
    """More is better, unless the outcome's name casts doubt on that."""
    if options.lower_is_better is not None:
        return
    for role, name in options.columns.items():
        if role in OUTCOME_ROLES and (says(name, UNWANTED) or hint_of(name) is Hint.FAILURES):
            answers = [replace(options, lower_is_better=lower) for lower in (True, False)]
            raise Doubt(f'{sheet.name}: for "{name}", is lower or higher better?', answers)


def check_rewards_are_alike(sheet: Sheet, options: Options, data: Observations) -> None:
    """Rows of daily takings can be compared only if the arms had about the same traffic."""
    if data.is_rate or not data.has_values or data.user is not None:
        return
    reward = options.columns[Role.REWARD]
    if hint_of(reward) in (Hint.RATE, Hint.MEAN) or says(reward, PER):
        return
    for column in sheet.free_columns(options):
        if hint_of(column.name) is not Hint.TRIALS or look_at(column).low < MANY_TRIALS:
            continue
        traffic = data.by_arm(counts(sheet, column, MARKS_FOR_BLANK)) / data.by_arm(data.trials)
        if traffic.min() < (1 - UNEQUAL_TRAFFIC) * traffic.max():
            least, most = traffic.argmin(), traffic.argmax()
            raise InputError(
                f"{sheet.name}: a row of {data.names[most]} has {traffic[most]:,.0f} "
                f'"{column.name}" on average, and one of {data.names[least]} '
                f'{traffic[least]:,.0f}, so sums of "{reward}" cannot be compared. '
                f'Divide the one by the other, in a column called "{reward} per visitor"'
            )


def check_one_test(sheet: Sheet, options: Options) -> None:
    """Pooling tests whose splits differ can reverse the winner."""
    tests = [name for name in sheet.header if hint_of(name) is Hint.TEST]
    if sheet.origin_column and _names_sheets(sheet, sheet.origin_column):
        tests.append(sheet.origin_column)
    for name in tests:
        if name in options.named.values() or is_chosen(sheet, options, name):
            continue
        pairs = dict.fromkeys(
            zip(sheet.column(name), sheet.column(options.columns[Role.ARM]), strict=True)
        )
        arms_by_test: dict[str, set[str]] = {}
        spellings: dict[str, str] = {}
        for test, arm in pairs:
            if test.strip() and not is_total(test):
                first_spelling = spellings.setdefault(name_key(test), test.strip())
                arms_by_test.setdefault(first_spelling, set()).add(name_key(arm))
        # With one arm in each, the column only names the arms again.
        if len(arms_by_test) > 1 and any(len(arms) > 1 for arms in arms_by_test.values()):
            values = list(arms_by_test)
            answers = each_of(sheet, options, name, values)
            cause = f'"{name}" names several tests ({listed(values)}). Which one do you want?'
            raise Doubt(f"{sheet.name}: {cause}", answers)


def is_chosen(sheet: Sheet, options: Options, column: str) -> bool:
    """Whether the user has said which of its values to read."""
    if options.sheets and _names_sheets(sheet, column):
        return True
    return any(sheet.column(name).name == column for name, _ in options.where)


def each_of(sheet: Sheet, options: Options, column: str, values: list[str]) -> list[Options]:
    return [all_of(sheet, options, column, [value]) for value in values[:ANSWERS_OFFERED]]


def all_of(sheet: Sheet, options: Options, column: str, values: list[str]) -> Options:
    """The options that read the rows with those values."""
    if _names_sheets(sheet, column):
        return replace(options, sheets=tuple(values))
    return replace(options, where=(*options.where, *((column, value) for value in values)))


def _names_sheets(sheet: Sheet, column: str) -> bool:
    return column == sheet.origin_column and len({part.origin.file for part in sheet.parts}) == 1
