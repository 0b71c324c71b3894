"""Which column a rate is a share of."""

import numpy as np

from core.basics.arrays import Floats, ratio
from core.data.cells import is_number
from core.data.guess import Guess, either
from core.data.looks import Look, rough_value
from core.data.options import Role, Roles
from core.data.sheet import Sheet

ROWS_COMPARED = 200
ROUNDING = 0.03  # A rate may have as few as two digits.
MOST_ROWS = 0.9


def with_trials_of_rate(sheet: Sheet, looks: list[Look], guess: Guess, roles: Roles) -> Guess:
    """Among several counts, the trials are the one that another divides by to give the rate."""
    measures = [look for look in looks if look.is_measure and look.name != roles[Role.RATE]]
    counts = [look for look in measures if look.is_plain_count]
    if len(counts) < 2:
        return guess
    rates = _first_values(sheet, roles[Role.RATE])
    figures = {look.name: _first_values(sheet, look.name) for look in measures}
    fitting = []
    for look in counts:
        tops = [top for name, top in figures.items() if name != look.name]
        if any(_match(ratio(top, figures[look.name]), rates) for top in tops):
            fitting.append(look)
    if len(fitting) == 1:
        return Guess(roles | {Role.TRIALS: fitting[0].name}, guess.doubt)
    return Guess(roles, f'"{roles[Role.RATE]}" could be a share of {either(fitting or counts)}')


def _first_values(sheet: Sheet, name: str) -> Floats:
    cells = sheet.column(name).sample(1)[:ROWS_COMPARED]
    return np.array([rough_value(cell) if is_number(cell) else 0 for cell in map(str.strip, cells)])


def _match(shares: Floats, rates: Floats) -> bool:
    """The rates may be in per cent. Zeros prove nothing."""
    telling = rates > 0
    return bool(telling.any()) and any(
        np.isclose(scale * shares, rates, rtol=ROUNDING)[telling].mean() >= MOST_ROWS
        for scale in (1, 100)
    )
