"""Observations made from short descriptions."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np

from core.data.observations import from_counts, from_rewards


def counts(**arms):
    """Each arm is (successes, trials)."""
    successes, trials = np.array(list(arms.values()), float).T
    return from_counts(list(arms), np.arange(len(arms)), trials, successes)


def rewards(**arms):
    arm = np.repeat(np.arange(len(arms)), [len(values) for values in arms.values()])
    return from_rewards(list(arms), arm, np.concatenate(list(arms.values())).astype(float))


def dated(data, day):
    dates = [date(2026, 5, 1) + timedelta(index) for index in range(max(day) + 1)]
    return replace(data, day=np.asarray(day), dates=dates)


def daily(*days):
    """Each day maps arms to (successes, trials)."""
    names = list(dict.fromkeys(name for day in days for name in day))
    rows = [
        (index, names.index(name), *cell)
        for index, day in enumerate(days)
        for name, cell in day.items()
    ]
    day, arm, successes, trials = np.array(rows).T
    return dated(
        from_counts(names, arm, trials.astype(float), successes.astype(float)), day.tolist()
    )
