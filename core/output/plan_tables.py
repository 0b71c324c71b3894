"""A plan's assessments as tables and as JSON."""

from collections.abc import Sequence

import numpy as np

from core.basics.formatting import counted
from core.charts.plan import TITLES
from core.output.records import Record
from core.output.tables import Cell, Grid
from core.plan.assess import Assessment, days_searched
from core.plan.model import Plan


def designs_grid(plan: Plan, designs: Sequence[Assessment]) -> Grid:
    rows = [_row(plan, each) for each in designs]
    shares = ["picks_best", "power", "false_positives"]
    return Grid(list(rows[0]), [list(row.values()) for row in rows], shares, rates=["worst_bias"])


def _row(plan: Plan, each: Assessment) -> dict[str, Cell]:
    return {
        "design": TITLES[each.design],
        "conversions": float(each.conversions.mean()),
        "conversions_sd": float(each.conversions.std()),
        "lost": float(each.lost.mean()),
        "lost_sd": float(each.lost.std()),
        "picks_best": each.picks_best,
        "power": each.power.chance,
        "z_threshold": round(each.power.threshold, 2),
        "false_positives": each.false_positive_rate,
        "worst_bias": _biases(each)[np.nan_to_num(np.abs(each.bias)).argmax()],
        "time_to_80%_power": _time_needed(plan, each),
    }


def _biases(each: Assessment) -> list[float]:
    """To a hundredth of a percentage point. The JSON has every digit."""
    return [round(bias, 4) for bias in each.bias.tolist()]


def _time_needed(plan: Plan, each: Assessment) -> str:
    if each.days_needed:
        return counted(each.days_needed, "day")
    return f"over {days_searched(plan)} days" if each.power.known else "–"


def bias_grid(plan: Plan, designs: Sequence[Assessment]) -> Grid:
    rows: list[list[Cell]] = [[TITLES[each.design], *_biases(each)] for each in designs]
    return Grid(["design", *plan.names], rows, rates=plan.names)


def design_record(each: Assessment) -> Record:
    return {
        "kind": each.design.value,
        "conversions": each.conversions.mean(),
        "conversions_sd": each.conversions.std(),
        "lost": each.lost.mean(),
        "lost_sd": each.lost.std(),
        "picks_best": each.picks_best,
        "power": each.power.chance,
        "power_runs": each.power.runs,
        "threshold": each.power.threshold,
        "false_positive_rate": each.false_positive_rate,
        "bias": each.bias,
        "days_for_80_power": each.days_needed,
        "shares": each.shares,
    }
