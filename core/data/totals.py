"""Rows that sum up other rows, and so must not be counted again."""

from dataclasses import replace
from math import isclose

import numpy as np

from core.basics.arrays import Floats
from core.basics.problems import InputError
from core.data.column import Column, Mask
from core.data.doubt import Doubt
from core.data.observations import Codes, Observations
from core.data.options import MEASURES, Options, Role
from core.data.reading import Event
from core.data.sheet import Sheet
from core.data.words import ALL_ARMS, CUMULATIVE, is_average, is_total, says

MOST_FALLS = 1 / 4  # Of the rows. Daily counts fall in over half of theirs.
# A running total may fall by this count or this share, as when an order is refunded.
SMALL_FALL, SMALL_SHARE = 2, 0.05
SECOND_DAY_RISE = 0.5  # A test's running total about doubles on its second day.
ROUNDING = 0.02  # Totals that come from rounded rates or means do not add up exactly.


def without_labelled_totals(sheet: Sheet, options: Options) -> Sheet:
    """In a log they can only be at the foot. In a summary they can be anywhere."""
    if Role.REWARD in options.columns:
        return sheet.without_footer()
    rows = np.logical_or.reduce([column.mapped(is_total, bool) for column in sheet.columns])
    sheet = sheet.skipping(rows, Event.TOTAL_SKIPPED)
    arms = sheet.column(options.columns[Role.ARM])
    if is_average(label := arms[-1].strip()):
        cause = "may sum up the other rows. Remove it if it does, or else move it"
        raise sheet.refusal(len(sheet) - 1, arms.name, f'"{label}" {cause}')
    return sheet


def unlabelled_total(sheet: Sheet, arms: Column, trials: Floats, totals: Floats) -> int | None:
    """A summary's first or last row, if it has no name and is the sum of the others."""
    if len(sheet) <= 2:
        return None
    for row in (0, len(sheet) - 1):
        is_sum = 2 * trials[row] == trials.sum() > 0 and isclose(2 * totals[row], totals.sum())
        label = arms[row]
        if not is_sum or sum(cell == label for cell in arms) > 1:
            continue
        if label.strip():
            cause = 'is the sum of the other rows. Call it "Total" if it is one, or move it'
            raise sheet.refusal(row, arms.name, f'"{label}" {cause}')
        return row
    return None


def summing_arms(sheet: Sheet, data: Observations) -> Mask | None:
    """The rows of each supposed arm that only sums up others."""
    rows = _totals_of_one_arm(data)
    return _total_of_all_arms(sheet, data) if rows is None else rows


def _total_of_all_arms(sheet: Sheet, data: Observations) -> Mask | None:
    """A daily report may have a row such as "All variants" for each day."""
    if data.has_values or len(data.names) <= 2:
        return None
    trials, totals = data.by_arm(data.trials), data.by_arm(data.total)
    arm = int(trials.argmax())
    is_half = isclose(2 * totals[arm], totals.sum(), rel_tol=ROUNDING)
    if not (is_half and 2 * trials[arm] == trials.sum() > 0):
        return None
    rows: Mask = data.arm == arm
    if says(data.names[arm], ALL_ARMS):
        return rows
    if _is_sum_row_by_row(data, arm):
        cause = 'is the sum of the other arms. Call it "Total" if it is one'
        raise InputError(f'{sheet.name}: "{data.names[arm]}" {cause}')
    return None


def _is_sum_row_by_row(data: Observations, arm: int) -> bool:
    """A real arm with half the traffic can match the others overall, but hardly in every row."""
    sizes = np.bincount(data.arm)
    if sizes.min() != sizes.max() or sizes[arm] == 1 or not data.total.any():
        return False
    by_arm = np.array(_in_order(data, data.arm))
    return all(
        np.allclose(2 * values[arm], values.sum(axis=0))
        for values in (data.trials[by_arm], data.total[by_arm])
    )


def _totals_of_one_arm(data: Observations) -> Mask | None:
    """Spreadsheets call them "A Total". One that does not add up is an arm with such a name."""
    arm_by_label = {
        label.casefold(): arm
        for arm, name in enumerate(data.names)
        for label in (f"{name} total", f"total {name}")
    }
    pairs = [
        (arm, arm_by_label[name.casefold()])
        for arm, name in enumerate(data.names)
        if name.casefold() in arm_by_label
    ]
    if not pairs:
        return None
    trials, totals = data.by_arm(data.trials), data.by_arm(data.total)
    found = [
        arm
        for arm, whole in pairs
        if trials[arm] in (1, trials[whole]) and isclose(totals[arm], totals[whole], rel_tol=1e-4)
    ]
    return np.isin(data.arm, found) if found else None


def are_running_totals(sheet: Sheet, options: Options, data: Observations, series: Codes) -> bool:
    """Rows of one `series` would make one running total."""
    if options.running_totals is not None:
        return options.running_totals
    names = [name for role, name in options.columns.items() if role in MEASURES - {Role.RATE}]
    said = [says(name, CUMULATIVE) for name in names]
    if all(said):
        return True
    if any(said):
        cause = "only some of the columns are called cumulative"
    elif data.is_rate and not data.has_values and _mostly_rise(sheet, data, series):
        cause = "each arm's counts always or nearly always rise"
    else:
        return False
    answers = [replace(options, running_totals=running) for running in (True, False)]
    raise Doubt(f"{sheet.name}: {cause}. Does each row include the earlier ones?", answers)


def increments(
    sheet: Sheet, options: Options, data: Observations, series: Codes
) -> tuple[Sheet, Floats, Floats]:
    """What each row adds to its arm's trials and total. Also the sheet, with its notes."""
    if Role.MEAN in options.columns:
        raise InputError(f"{sheet.name}: means cannot be running totals. Keep each arm's last row")
    in_order = _in_order(data, series)
    trials, totals = data.trials, data.total
    if not data.has_values:
        names = options.columns
        if Role.SUCCESSES in names:  # A rounded rate, though, can make them seem to fall.
            sheet, totals = _corrected(sheet, names[Role.SUCCESSES], totals, in_order)
        name = names.get(Role.TRIALS) or names[Role.FAILURES]
        sheet, trials = _corrected(sheet, name, trials, in_order)
    return sheet, _steps(trials, in_order), _steps(totals, in_order)


def _corrected(
    sheet: Sheet, name: str, counts: Floats, in_order: list[Codes]
) -> tuple[Sheet, Floats]:
    """What a small fall takes back is left out of the earlier totals, so the last one stands."""
    falls = -_steps(counts, in_order)
    before = counts + falls
    for row in np.flatnonzero(falls > np.maximum(SMALL_FALL, SMALL_SHARE * before))[:1]:
        cause = (
            f"the count falls from {before[row]:,.10g} to {counts[row]:,.10g}, too far for a "
            "running total. Mend it, or if each row stands alone, give --no-running-totals"
        )
        raise sheet.refusal(row, name, cause)
    corrected = np.empty(len(counts))
    for rows in in_order:
        corrected[rows[::-1]] = np.minimum.accumulate(counts[rows[::-1]])
    return sheet.noting(falls > 0, Event.TOTAL_CORRECTED, name), corrected


def _in_order(data: Observations, series: Codes) -> list[Codes]:
    """The rows of each series, in time order."""
    order = np.lexsort([series] if data.day is None else [data.day, series])
    return np.split(order, np.flatnonzero(np.diff(series[order])) + 1)


def _steps(values: Floats, in_order: list[Codes]) -> Floats:
    """Each row's value, less that of the row before it."""
    steps = np.empty(len(values))
    for rows in in_order:
        steps[rows] = np.diff(values[rows], prepend=0)
    return steps


def _mostly_rise(sheet: Sheet, data: Observations, series: Codes) -> bool:
    in_order = _in_order(data, series)
    trials, totals = _steps(data.trials, in_order), _steps(data.total, in_order)
    falls = np.count_nonzero((trials < 0) | (totals < 0))
    follow_in_time = data.day is not None or sheet.origin_column
    if follow_in_time and all(len(rows) == 2 for rows in in_order):
        # Two rows often rise a little by chance. But two files may be any two days' totals.
        first, second = np.transpose(in_order)
        least_rise = 0 if sheet.origin_column else SECOND_DAY_RISE
        return bool(not falls and (trials[second] > least_rise * trials[first]).all())
    later_rows = len(series) - len(in_order)
    return bool(falls <= MOST_FALLS * later_rows and np.bincount(series, trials > 0).max() >= 3)
