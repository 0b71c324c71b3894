"""The plots of many runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats
from core.basics.formatting import number, percent
from core.batch.results import Measure, Result
from core.charts.chart import (
    Axis,
    Bars,
    Chart,
    Dots,
    Key,
    Line,
    Mark,
    Readout,
    band,
    categories,
    nearest,
    spanning,
    upright,
)
from core.charts.common import change_marks, policy_key, pulls_chart, regret_title
from core.maths.evidence import margin

POINTS = 160
DOTS = 2400
TAIL_DOTS = 20
GOLDEN_RATIO = 0.6180339887


@dataclass(frozen=True)
class Options:
    spread: bool = False
    log_time: bool = False
    recent: bool = False


def all_charts(results: Sequence[Result], options: Options) -> list[Chart]:
    keys = [policy_key(result.job.policy) for result in results]
    pulls = np.array([result.pulls for result in results])
    return [
        curve_chart(results, "regret", options),
        curve_chart(results, "reward", options),
        curve_chart(results, "best", options),
        distribution_chart(results),
        pulls_chart("Mean pulls per arm", results[0].job.world.names, keys, pulls),
    ]


def curve_chart(results: Sequence[Result], measure: Measure, options: Options) -> Chart:
    world, marks = results[0].job.world, results[0].job.marks()
    x = (
        Axis("Round", 1, max(world.rounds, 2), True)
        if options.log_time
        else Axis("Round", 0, world.rounds, whole=True)
    )
    shown = np.unique(
        np.searchsorted(x.place(marks), np.linspace(*x.ends, POINTS)).clip(0, len(marks) - 1)
    )
    rounds = marks[shown].astype(float)
    recent = options.recent and measure != "regret"
    keys = [policy_key(result.job.policy) for result in results]
    means, margins = [], []
    for result in results:
        mean, sd = (values[shown] for values in result.curve(measure))
        half = sd if options.spread else margin(sd, result.runs)
        if recent:
            # The runs' totals give the mean between two marks, but not its spread.
            mean, half = np.diff(mean, prepend=0) / np.diff(rounds, prepend=0), half * np.nan
        elif measure != "regret":
            mean, half = mean / rounds, half / rounds
        means.append(mean)
        margins.append(half)

    since = "at that time" if recent else "so far"
    title, label = {
        "regret": (regret_title(world), "Total regret"),
        "reward": ("Reward", f"Per round, {since}"),
        "best": ("Best-arm pulls", f"Share of pulls, {since}"),
    }[measure]
    lows, highs = np.subtract(means, margins), np.add(means, margins)
    if measure == "best":
        y = Axis(label, 0, 1, percent=True)
    elif measure == "regret":
        y = spanning(label, means, highs, lows if world.benchmark.realised else [])
    else:
        y = spanning(
            label, means, lows[:, len(rounds) // 8 :], highs[:, len(rounds) // 8 :], zero=False
        )

    drawn: list[Mark] = change_marks(world, x, y)
    notes = []
    for key, low, high in zip(keys, lows, highs, strict=True):
        if np.isfinite(low).all():
            drawn.append(band(rounds, low.clip(y.low, y.high), high.clip(y.low, y.high), key.ink))
            notes = [
                Key(
                    "± 1 sd of the runs" if options.spread else "95% interval of the mean",
                    "line",
                    "box",
                )
            ]
    if measure == "regret" and (constant := world.lower_bound()):
        bound = constant * np.log(rounds)
        drawn.append(Line(rounds[bound <= y.high], bound[bound <= y.high], "muted", "guide"))
        notes.insert(0, Key("Lai–Robbins (asymptotic)", "muted", "guide"))
    drawn += [Line(rounds, mean, key.ink) for key, mean in zip(keys, means, strict=True)]

    def describe(at: float, _: float) -> Readout:
        index, text = np.abs(rounds - at).argmin(), percent if measure == "best" else number
        readout: Readout = [(None, f"Round {rounds[index]:,.0f}")]
        for key, mean, half in zip(keys, means, margins, strict=True):
            doubt = f" ± {text(half[index])}" if np.isfinite(half[index]) else ""
            readout.append((key.ink, f"{key.name}: {text(mean[index])}{doubt}"))
        return readout

    return Chart(title, x, y, drawn, keys, notes, describe)


def _runs_to_show(result: Result, most: int) -> NDArray[np.intp]:
    """Runs of evenly spaced ranks, and all of the most extreme."""
    spaced = np.linspace(0, result.runs - 1, most).round().astype(int)
    best = np.arange(min(TAIL_DOTS, result.runs))
    worst = result.runs - 1 - best
    ranks = np.unique(np.concatenate([spaced, best, worst]))
    return np.argsort(result.regret).take(ranks)


def distribution_chart(results: Sequence[Result]) -> Chart:
    """A dot for each run, in a row for each policy."""
    results = results[::-1]  # Rows count from the bottom, and the first policy belongs on top.
    marks: list[Mark] = []
    clouds: list[tuple[np.ndarray, Floats, Floats]] = []
    for row, result in enumerate(results):
        ink = policy_key(result.job.policy).ink
        runs = _runs_to_show(result, DOTS // len(results))
        regrets = result.regret[runs]
        # Multiples of the golden ratio scatter the dots evenly over the height of their row.
        heights = row + 0.6 * (runs * GOLDEN_RATIO % 1 - 0.5)
        low, median, high = np.quantile(result.regret, [0.25, 0.5, 0.75])
        clouds.append((runs, regrets, heights))
        marks.append(Bars(np.array([[low, high, row - 0.38, row + 0.38]]), [ink], 0.18))
        marks.append(
            Dots(regrets, heights, ink, size=4.5 if len(runs) < 200 else 3.5, opacity=0.65)
        )
        marks.append(upright(median, row - 0.38, row + 0.38, "text", "solid"))
    x = spanning("Regret at the end of a run", *(regrets for _, regrets, _ in clouds))

    def pick(at: float, height: float) -> tuple[Result, int]:
        row = nearest(height, len(results))
        runs, regrets, heights = clouds[row]
        # A row is about a tenth as tall as the plot is wide.
        distances = np.hypot((regrets - at) / (x.high - x.low), (heights - height) / 12)
        return results[row], int(runs[distances.argmin()]) + 1

    def describe(at: float, height: float) -> Readout:
        result, run = pick(at, height)
        key = policy_key(result.job.policy)
        text = f"Run {run:,}: regret {number(result.regret[run - 1])}"
        return [(key.ink, key.name), (None, text), (None, "Click to open it in Live")]

    y = categories("", [result.job.policy.name for result in results])
    notes = [Key("a run", "muted", "dot"), Key("middle half", "line", "box"), Key("median", "text")]
    return Chart("Final regret", x, y, marks, notes=notes, describe=describe, pick=pick)
