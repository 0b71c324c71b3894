"""Advice as a table and JSON."""

import numpy as np

from core.advice.advice import Advice
from core.output.advice_sentences import advice_notes, advice_sentence
from core.output.records import Record
from core.output.tables import Grid


def advice_record(advice: Advice) -> Record:
    return {
        "arms": arm_records(advice),
        "advice": advice_sentence(advice),
        "choice": advice.choice,
        "notes": advice_notes(advice),
    }


def arm_records(advice: Advice) -> list[Record]:
    beliefs, unknown = advice.beliefs, np.full(len(advice.names), np.nan)
    lows, highs = (beliefs.quantile(level) if beliefs else unknown for level in (0.025, 0.975))
    if advice.never_negative:
        lows = np.maximum(lows, 0)
    means, next_share = advice.means, advice.next_share
    return [
        {
            "name": name,
            "trials": _whole_if_it_is(advice.trials[arm]),
            "users": int(advice.users.by_arm[arm]) if advice.users else None,
            "total": advice.totals[arm],
            "mean": means[arm],
            "adjusted_mean": advice.estimates.means[arm],
            "interval": [lows[arm], highs[arm]],
            "p_best": advice.p_best[arm],
            "expected_loss": advice.expected_loss[arm],
            "next_share": next_share[arm],
        }
        for arm, name in enumerate(advice.names)
    ]


def advice_grid(advice: Advice) -> Grid:
    """Users and adjusted means have a column only where they say something new."""
    header = ["arm", "trials"]
    if advice.users and advice.users.repeated:
        header.append("users")
    header.append("mean")
    if advice.is_adjusted:
        header.append("adjusted_mean")
    header += ["ci95_low", "ci95_high", "chance_best", "expected_loss", "next_share"]
    rows = []
    for record in arm_records(advice):
        cells = record | {"arm": record["name"], "chance_best": record["p_best"]}
        cells["ci95_low"], cells["ci95_high"] = record["interval"]
        rows.append([cells[column] for column in header])
    return Grid(header, rows, ["chance_best", "next_share"])


def _whole_if_it_is(count: float) -> float:
    return int(count) if count.is_integer() else count
