"""Makes an experiment whose arms behave like the user's data."""

from math import sqrt
from pathlib import Path

import numpy as np

from core.basics.arrays import Floats
from core.basics.formatting import counted
from core.data.tallies import Observed, is_binary
from core.experiment.model import Document
from core.experiment.resolve import FORMAT

MOST_VALUES = 4000
EXTREMES = 500


def imported(
    name: str,
    arms: list[Observed],
    *,
    table: Path | None = None,
    fixed: bool = False,
    history: bool = False,
) -> Document:
    """Given the file of a reward `table`, the experiment replays it, unless an option is set."""
    binary, trials = is_binary(arms), sum(arm.trials for arm in arms)
    kinds = (
        ("round-robin", "thompson", "kl-ucb")
        if binary
        else ("round-robin", "thompson-gaussian", "ucb1")
    )
    notes = [f"From {name}: {counted(trials, 'reward')} of {counted(len(arms), 'arm')}."]
    if table and not (fixed or history):
        notes.append("Each round pays what its row of the table says.")
        world: Document = {"table": {"file": table.absolute().as_posix()}}
    else:
        notes.append(_how_they_pay(arms, binary, fixed))
        entries = [
            _arm(arm, binary, fixed) | (_history(arm, binary) if history else {}) for arm in arms
        ]
        world = {"rounds": min(max(trials, 1000), 100_000), "arms": entries}
    heading = {"format": FORMAT, "title": Path(name).stem[:200], "notes": " ".join(notes)}
    return heading | world | {"policies": [{"kind": kind} for kind in kinds]}


def _how_they_pay(arms: list[Observed], binary: bool, fixed: bool) -> str:
    if not binary:
        merged = any(len(arm.values) > MOST_VALUES for arm in arms)
        return "Rewards are resampled from the observed values." + merged * (
            f" Of more than {MOST_VALUES:,} distinct values, close ones are merged at their mean."
        )
    if fixed:
        return "The rates are fixed at the observed ones."
    return (
        "Observed rates are not the truth, so each run draws its rates from what the data allows."
    )


def _arm(arm: Observed, binary: bool, fixed: bool) -> Document:
    if not binary:
        values, counts = _merged(arm.values, arm.counts)
        weights = counts.astype(int).tolist()
        return {"name": arm.name, "kind": "discrete", "values": values.tolist(), "weights": weights}
    draw = {"draw": "beta", "a": 1 + round(arm.total), "b": 1 + arm.trials - round(arm.total)}
    return {"name": arm.name, "kind": "bernoulli", "p": arm.mean if fixed and arm.trials else draw}


def _history(arm: Observed, binary: bool) -> Document:
    spread = {} if binary else {"sd": sqrt(arm.squares / max(arm.trials - 1, 1))}
    total = round(arm.total) if binary else arm.total
    return {"history": {"pulls": arm.trials, "reward": total} | spread}


def _merged(values: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """Keeps the mean exact and both tails whole, and the file small."""
    if len(values) <= MOST_VALUES:
        return values, counts
    middle = np.linspace(EXTREMES, len(values) - EXTREMES, MOST_VALUES - 2 * EXTREMES, False)
    starts = np.r_[:EXTREMES, middle.astype(int), len(values) - EXTREMES : len(values)]
    merged = np.add.reduceat(counts, starts)
    return np.add.reduceat(values * counts, starts) / merged, merged
