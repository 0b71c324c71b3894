"""Columns of arms and of users, as a number for each row."""

from unicodedata import normalize

import numpy as np

from core.basics import limits
from core.basics.problems import InputError
from core.data.column import Column, Mask
from core.data.observations import Codes
from core.data.sheet import Sheet
from core.data.words import name_key

LONGEST_NAME = 200


def read_arms(sheet: Sheet, column: Column) -> tuple[list[str], Codes, Mask]:
    """The names in order of first appearance, each row's arm, and the rows that spell theirs
    in another way."""
    names: list[str] = []
    arm_by_key: dict[str, int] = {}
    spellings: list[tuple[int, str]] = []

    def spelling_of(cell: str) -> int:
        name = " ".join(normalize("NFKC", cell).split())
        if not name or len(name) > LONGEST_NAME:
            cause = "is too long for a name" if name else "is empty"
            raise sheet.refusal(column.row_of(cell), column.name, cause)
        arm = arm_by_key.setdefault(name_key(name), len(names))
        if arm == limits.ARMS:
            raise InputError(
                f'{sheet.name}: "{column.name}" has over {limits.ARMS:,} arms, the limit'
            )
        if arm == len(names):
            names.append(name)
        elif names[arm] == f"{name}.":  # The full stop was a slip.
            names[arm] = name
        spellings.append((arm, name))
        return len(spellings) - 1

    spelling = column.mapped(spelling_of, np.int32)
    arms = np.array([arm for arm, _ in spellings], np.int32)
    differs = np.array([name != names[arm] for arm, name in spellings])
    if len(spellings) == len(names):  # Spellings are then arms, which saves a long log a copy.
        return names, spelling, differs[spelling]
    return names, arms[spelling], differs[spelling]


def read_users(column: Column) -> Codes:
    """Users are numbered in order of first appearance. A row with no ID is a user of its own.

    IDs are compared by their 64-bit hashes, since millions of strings would not fit in memory.
    """
    hashes = np.fromiter(map(hash, map(str.strip, column)), np.int64, len(column))
    anonymous = np.flatnonzero(hashes == hash(""))
    hashes[anonymous] = anonymous
    order = np.argsort(hashes)
    hashes.sort()
    starts_user = np.concatenate([[True], hashes[1:] != hashes[:-1]])
    del hashes
    if starts_user.all():
        return np.arange(len(column), dtype=np.int32)
    order = order.astype(np.int32)
    first_rows = np.minimum.reduceat(order, np.flatnonzero(starts_user))
    is_first = np.zeros(len(column), bool)
    is_first[first_rows] = True
    numbers = np.cumsum(is_first, dtype=np.int32)[first_rows] - 1
    users = np.empty(len(column), np.int32)
    users[order] = numbers[np.cumsum(starts_user, dtype=np.int32) - 1]
    return users
