"""Finds a log's users and its propensities by their values, where their names do not tell."""

import numpy as np

from core.data.cells import parse
from core.data.codes import read_users
from core.data.column import Column
from core.data.looks import Kind, Look, look_at
from core.data.observations import Codes
from core.data.options import Options, Role
from core.data.shares import logged_shares, rows_to_judge
from core.data.sheet import Sheet
from core.data.words import CHANCES, Hint, says, sounds_like_an_outcome

FEWEST_USERS = 20
FEWEST_DUE_TO_STRAY = 20  # Rows that chance alone would have put in another arm than their user's.
STRAYS = 0.1  # Of those, the share that may really be in another.
WEIGHT_Z, ROUNDING = 4, 0.02
OVERALL_WEIGHT = (0.8, 1.25)


def user_by_values(sheet: Sheet, options: Options) -> list[str]:
    """A column of many values that recur and keep to one arm is what the arms were dealt to.

    Of several, such as accounts and their sessions, it is the one with the fewest values.
    """
    columns = [each for each in sheet.free_columns(options) if _could_be_users(look_at(each))]
    if not columns:
        return []
    rows = rows_to_judge(len(sheet))
    arm = _arms(sheet, options, rows)
    users = {each.name: read_users(each.only(rows)) for each in columns}
    kept = [name for name, user in users.items() if _keep_their_arm(user, arm)]
    return sorted(kept, key=lambda name: users[name].max())[:1]


def propensity_by_values(sheet: Sheet, options: Options) -> list[str]:
    """A "probability" could also be that of a click. Only a propensity's weights average 1."""
    columns = [each for each in sheet.free_columns(options) if says(each.name, CHANCES)]
    if not columns:
        return []
    rows = rows_to_judge(len(sheet))
    arm = _arms(sheet, options, rows)
    return [each.name for each in columns if _weights_average_one(each.only(rows), arm)][:1]


def _arms(sheet: Sheet, options: Options, rows: Codes) -> Codes:
    """Roughly, since the rows have not been checked yet."""
    return read_users(sheet.column(options.columns[Role.ARM]).only(rows))


def _could_be_users(look: Look) -> bool:
    is_something_else = look.hint in (Hint.TIME, Hint.ARM, Hint.MAYBE_ARM) or (
        look.is_numeric and sounds_like_an_outcome(look.name)
    )
    # Long IDs can look like Unix times, so only dates that are written out are passed over.
    could_be_ids = look.kind in (Kind.TEXT, Kind.COUNTS) and look.distinct >= FEWEST_USERS
    return could_be_ids and not is_something_else


def _keep_their_arm(user: Codes, arm: Codes) -> bool:
    _, first_rows = np.unique(user, return_index=True)
    returns = np.ones(len(user), bool)
    returns[first_rows] = False
    first_arm = arm[first_rows][user]
    due_to_stray = (1 - logged_shares(arm)[first_rows][user])[returns].sum()
    strays = np.count_nonzero(arm != first_arm)
    return bool(due_to_stray >= FEWEST_DUE_TO_STRAY and strays <= STRAYS * due_to_stray)


def _weights_average_one(column: Column, arm: Codes) -> bool:
    """For each arm, the sum of 1 / propensity over its rows should come to all the rows."""
    chances = column.mapped(_chance, float)
    usable = (chances > 0) & (chances <= 1)
    if usable.mean() < 1 - ROUNDING:  # A few may be totals, or slips to refuse later.
        return False
    weights, arm = 1 / chances[usable], arm[usable]
    shown = np.bincount(arm) > 0
    means = np.bincount(arm, weights)[shown] / len(arm)
    errors = np.sqrt(np.bincount(arm, weights**2))[shown] / len(arm)
    low, high = OVERALL_WEIGHT
    each_fits = np.abs(means - 1) <= WEIGHT_Z * errors + ROUNDING
    return bool(low < means.mean() < high and each_fits.all())


def _chance(cell: str) -> float:
    """0 if it is no number. "0,250" is a quarter, since a chance has no thousands."""
    return parse(cell.replace(",", "."), decimal_comma=False) or 0
