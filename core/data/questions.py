"""Doubts that remain once each column has its role."""

from dataclasses import replace

from core.basics.formatting import listed
from core.data.doubt import Doubt
from core.data.options import Options, Role
from core.data.sheet import Sheet
from core.data.words import UNWANTED, Hint, hint_of, is_total, name_key, says

ANSWERS_OFFERED = 5
OUTCOME_ROLES = (Role.REWARD, Role.SUCCESSES, Role.RATE, Role.MEAN)


def check_direction(sheet: Sheet, options: Options) -> None:
    """More is better, unless the outcome's name casts doubt on that."""
    if options.lower_is_better is not None:
        return
    for role, name in options.columns.items():
        if role in OUTCOME_ROLES and (says(name, UNWANTED) or hint_of(name) is Hint.FAILURES):
            answers = [replace(options, lower_is_better=lower) for lower in (True, False)]
            raise Doubt(f'{sheet.name}: for "{name}", is lower or higher better?', answers)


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
