"""What the user's data says about each arm."""

from dataclasses import dataclass
from math import isclose
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from core.basics import limits
from core.basics.arrays import Floats
from core.basics.problems import InputError
from core.data.columns import Reading
from core.data.sheet import AVERAGES, Sheet
from core.data.table import table_from


@dataclass(frozen=True)
class Observed:
    """The distinct rewards of one arm, in order, and how often each came."""

    name: str
    values: Floats
    counts: Floats

    @property
    def trials(self) -> int:
        return int(self.counts.sum())

    @property
    def total(self) -> float:
        return float(self.values @ self.counts)

    @property
    def mean(self) -> float:
        return self.total / self.trials if self.trials else np.nan

    @property
    def squares(self) -> float:
        return float((self.values - self.mean) ** 2 @ self.counts) if self.trials else 0.0


def is_binary(arms: list[Observed]) -> bool:
    return all(np.isin(arm.values, (0, 1)).all() for arm in arms)


def observe(sheet: Sheet, reading: Reading) -> list[Observed]:
    """The arms, in the order in which they first appear."""
    if reading.arm is None:
        table = table_from(sheet)
        return [_tallied(*arm) for arm in zip(table.names, table.columns, strict=True)]
    if reading.reward is not None:
        sheet = sheet.without_footer()
        names, arms = _arms(sheet, reading.arm)
        rewards = sheet.numbers(reading.reward)[np.argsort(arms, kind="stable")]
        groups = np.split(rewards, np.cumsum(np.bincount(arms))[:-1])
        return _without_subtotals([_tallied(*arm) for arm in zip(names, groups, strict=True)])
    return _without_subtotals(_summary(sheet, **reading.roles))


def _without_subtotals(arms: list[Observed]) -> list[Observed]:
    """Spreadsheets call them "A Total". One that does not add up is an arm with such a name."""
    by_label = {
        label.casefold(): arm
        for arm in arms
        for label in (f"{arm.name} total", f"total {arm.name}")
    }

    def is_subtotal(arm: Observed) -> bool:
        whole = by_label.get(arm.name.casefold())
        return bool(
            whole
            and arm.trials in (1, whole.trials)
            and isclose(arm.total, whole.total, rel_tol=1e-4)
        )

    return [arm for arm in arms if not is_subtotal(arm)]


def _tallied(name: str, rewards: Floats) -> Observed:
    values, counts = np.unique(rewards, return_counts=True)
    return Observed(name, values, counts.astype(float))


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
) -> list[Observed]:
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
    sums = zip(names, np.bincount(arms, counts[0]), np.bincount(arms, counts[1]), strict=True)
    return [Observed(name, np.array([0.0, 1.0]), np.array([n - won, won])) for name, n, won in sums]
