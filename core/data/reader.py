"""Turns a sheet's rows into observations."""

from math import isclose
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from core.basics import limits
from core.basics.problems import InputError
from core.data.columns import Reading
from core.data.observations import Observations, from_counts, from_rewards
from core.data.sheet import AVERAGES, Sheet
from core.data.table import table_from


def observe(sheet: Sheet, reading: Reading) -> Observations:
    if reading.arm is None:
        table = table_from(sheet)
        arms = np.repeat(np.arange(len(table.names)), table.columns.shape[1])
        return from_rewards(table.names, arms, table.columns.ravel())
    if reading.reward is not None:
        sheet = sheet.without_footer()
        names, arms = _arms(sheet, reading.arm)
        return _without_subtotals(from_rewards(names, arms, sheet.numbers(reading.reward)))
    return _without_subtotals(_summary(sheet, **reading.roles))


def _without_subtotals(data: Observations) -> Observations:
    """Spreadsheets call them "A Total". One that does not add up is an arm with such a name."""
    trials, totals = data.by_arm(data.trials), data.by_arm(data.total)
    by_label = {
        label.casefold(): arm
        for arm, name in enumerate(data.names)
        for label in (f"{name} total", f"total {name}")
    }

    def is_subtotal(arm: int) -> bool:
        whole = by_label.get(data.names[arm].casefold())
        return (
            whole is not None
            and trials[arm] in (1, trials[whole])
            and isclose(totals[arm], totals[whole], rel_tol=1e-4)
        )

    kept = [arm for arm in range(len(data.names)) if not is_subtotal(arm)]
    rows = np.isin(data.arm, kept)
    names, arms = [data.names[arm] for arm in kept], np.searchsorted(kept, data.arm[rows])
    if data.has_values:
        return from_rewards(names, arms, data.total[rows])
    return from_counts(names, arms, data.trials[rows], data.total[rows])


def _arms(sheet: Sheet, column: int) -> tuple[list[str], NDArray[np.intp]]:
    """Names that differ only in case, spacing or a full stop are one arm."""
    cells = sheet.columns[column]
    names: list[str] = []
    by_key: dict[str, int] = {}
    by_cell = {}
    for cell in dict.fromkeys(cells):
        name = " ".join(normalize("NFKC", cell).split())
        if not name or len(name) > 200:
            raise sheet.refusal(
                cells.index(cell), column, "is too long for a name" if name else "is empty"
            )
        by_cell[cell] = by_key.setdefault(name.casefold().removesuffix("."), len(names))
        if by_cell[cell] == len(names):
            names.append(name)
        if len(names) > limits.ARMS:
            raise InputError(
                f'{sheet.name}: "{sheet.header[column]}" has over {limits.ARMS:,} arms, the limit'
            )
    return names, np.fromiter(map(by_cell.__getitem__, cells), np.intp, len(cells))


def _summary(
    sheet: Sheet, arm: int, successes: int, trials: int | None = None, failures: int | None = None
) -> Observations:
    sheet = sheet.without({row for row in range(len(sheet.lines)) if sheet.is_totals(row)})
    if AVERAGES.fullmatch((label := sheet.columns[arm][-1].strip()).lower()):
        cause = "may sum up the other rows. Remove it if it does, or else move it"
        raise sheet.refusal(len(sheet.lines) - 1, arm, f'"{label}" {cause}')
    other = failures if trials is None else trials
    assert other is not None
    counts = np.array([sheet.numbers(column, whole=True) for column in (other, successes)])
    if trials is None:
        counts[0] += counts[1]
    for row in {0, len(sheet.lines) - 1} if len(sheet.lines) > 2 else ():
        label = sheet.columns[arm][row]
        if (
            counts[0, row]
            and (2 * counts[:, row] == counts.sum(axis=1)).all()
            and sheet.columns[arm].count(label) == 1
        ):
            if label.strip():
                cause = 'is the sum of the other rows. Call it "Total" if it is one, or move it'
                raise sheet.refusal(row, arm, f'"{label}" {cause}')
            return _summary(sheet.without({row}), arm, successes, trials, failures)
    for row in np.flatnonzero(counts[1] > counts[0])[:1]:
        cause = f"{counts[1, row]:,.0f} successes are more than the {counts[0, row]:,.0f} trials"
        raise sheet.refusal(row, successes, cause)
    names, arms = _arms(sheet, arm)
    return from_counts(names, arms, counts[0], counts[1])
