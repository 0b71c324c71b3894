"""Rows that sum up other rows, and so must not be counted again."""

from dataclasses import replace
from math import isclose

import numpy as np

from core.basics.arrays import Floats
from core.basics.problems import InputError
from core.data.column import Column, Mask
from core.data.doubt import Doubt
from core.data.observations import Observations
from core.data.options import MEASURES, Options, Role
from core.data.reading import Event
from core.data.sheet import Sheet
from core.data.words import CUMULATIVE, is_average, is_total, says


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


def subtotals(data: Observations) -> Mask | None:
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


def are_running_totals(sheet: Sheet, options: Options, data: Observations) -> bool:
    if options.running_totals is not None:
        return options.running_totals
    names = [name for role, name in options.columns.items() if role in MEASURES - {Role.RATE}]
    said = [says(name, CUMULATIVE) for name in names]
    if all(said):
        return True
    if any(said):
        cause = "only some of the columns are called cumulative"
    elif data.is_rate and not data.has_values and _only_rise(data):
        cause = "each arm's counts only ever rise"
    else:
        return False
    answers = [replace(options, running_totals=running) for running in (True, False)]
    raise Doubt(f"{sheet.name}: {cause}. Does each row include the earlier ones?", answers)


def increments(sheet: Sheet, options: Options, data: Observations) -> tuple[Floats, Floats]:
    """What each row adds to its arm's trials and total."""
    if Role.MEAN in options.columns:
        raise InputError(f"{sheet.name}: means cannot be running totals. Keep each arm's last row")
    trials, totals = _steps(data, data.trials), _steps(data, data.total)
    if not data.has_values:
        # A rounded rate can make the successes seem to fall.
        falls = (trials < 0) | ((totals < 0) & (Role.RATE not in options.columns))
        for row in np.flatnonzero(falls)[:1]:
            cause = "its counts are less than before, so they are not running totals"
            raise sheet.refusal(row, options.columns[Role.ARM], cause)
    return trials, totals


def _steps(data: Observations, values: Floats) -> Floats:
    """Each row's value, less that of the arm's row before it in time."""
    order = np.lexsort([data.arm] if data.day is None else [data.day, data.arm])
    before = np.concatenate([[0], values[order[:-1]]])
    before[np.diff(data.arm[order], prepend=-1) != 0] = 0
    steps = np.empty(len(values))
    steps[order] = values[order] - before
    return steps


def _only_rise(data: Observations) -> bool:
    """Two rows often rise by chance, so this takes three."""
    trials, totals = _steps(data, data.trials), _steps(data, data.total)
    if (trials < 0).any() or (totals < 0).any():
        return False
    return bool(data.by_arm((trials > 0).astype(float)).max() >= 3)
