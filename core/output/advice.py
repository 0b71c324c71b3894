"""Advice as a sentence, a table and JSON."""

import numpy as np

from core.advice.advice import FEWEST_TRIALS, SURE, Advice
from core.basics.formatting import number, percent
from core.output.records import Record
from core.output.tables import Cell, Grid


def advice_records(advice: Advice) -> list[Record]:
    beliefs, unknown = advice.beliefs, np.full(len(advice.arms), np.nan)
    lows, highs = (beliefs.quantile(level) if beliefs else unknown for level in (0.025, 0.975))
    losses = beliefs.expected_loss if beliefs else unknown
    return [
        {"name": arm.name, "trials": arm.trials, "total": arm.total, "mean": arm.mean}
        # Thompson sampling gives each arm exactly its chance of being best.
        | {"interval": [low, high], "p_best": p, "expected_loss": loss, "next_share": p}
        for arm, low, high, p, loss in zip(
            advice.arms, lows, highs, advice.p_best, losses, strict=True
        )
    ]


def advice_grid(advice: Advice) -> Grid:
    rows: list[list[Cell]] = [
        [
            r["name"],
            r["trials"],
            r["mean"],
            *r["interval"],
            r["p_best"],
            r["expected_loss"],
            r["next_share"],
        ]
        for r in advice_records(advice)
    ]
    header = [
        "arm",
        "trials",
        "mean",
        "ci95_low",
        "ci95_high",
        "chance_best",
        "expected_loss",
        "next_share",
    ]
    return Grid(header, rows, ["chance_best", "next_share"])


def advice_sentence(advice: Advice) -> str:
    if len(advice.arms) == 1:
        return f"There is only one arm, {advice.arms[0].name}, so there is nothing to choose."
    if not advice.beliefs:
        return "No arm's rewards have varied yet, so it is too early to say: keep an even split."
    best = int(advice.p_best.argmax())
    name, chance, loss = (
        advice.arms[best].name,
        percent(advice.p_best[best]),
        advice.beliefs.expected_loss[best],
    )
    cost = (
        f"{number(1000 * loss, 2)} successes in 1,000 trials"
        if advice.is_rate
        else f"{number(loss, 2)} a trial"
    )
    if advice.p_best[best] < SURE:
        return (
            f"Keep testing: {name} leads, but is only {chance} likely to be the best, "
            f"and choosing it now is expected to cost {cost}."
        )
    if not advice.is_rate and min(arm.trials for arm in advice.arms) < FEWEST_TRIALS:
        return (
            f"Keep testing: {name} looks {chance} likely to be the best, but an arm with under "
            f"{FEWEST_TRIALS} rewards may not yet have shown its rare, large ones."
        )
    return f"Choose {name}: it is {chance.replace('>', 'more than')} likely to be the best."
