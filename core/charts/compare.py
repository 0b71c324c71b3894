"""The plots of many runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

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
from core.charts.common import change_marks, policy_key, pulls_chart, regret_caption, regret_title
from core.maths.evidence import margin

POINTS = 160
DOTS = 2400
TAIL_DOTS = 20
GOLDEN_RATIO = 0.6180339887
LOWER_BOUND = Key(
    "Lai–Robbins, binds only as t → ∞",
    "muted",
    "guide",
    "No policy that does well on all arms can keep its regret under this line's slope for ever. "
    "The bound says nothing of any finite round, so a good policy can stay below it for a very "
    "long time. So can one that happens to suit these arms.",
)


@dataclass(frozen=True)
class Options:
    spread: bool = False
    log_time: bool = False
    recent: bool = False
    lower_bound: bool = True


def all_charts(results: Sequence[Result], options: Options) -> list[Chart]:
    keys = [policy_key(result.job.policy) for result in results]
    pulls = np.array([result.pulls for result in results])
    return [
        curve_chart(results, "regret", options),
        curve_chart(results, "reward", options),
        curve_chart(results, "best", options),
        distribution_chart(results),
        pulls_chart(
            "Mean pulls per arm",
            "Where the pulls of a run go",
            results[0].job.world.names,
            keys,
            pulls,
        ),
    ]


def _time_axis(rounds: int, log: bool) -> Axis:
    if log:
        return Axis("Round", 1, max(rounds, 2), log=True, time=True)
    return Axis("Round", 0, rounds, whole=True, time=True)


def _marks_to_show(marks: NDArray[np.int64], x: Axis) -> NDArray[np.intp]:
    """The indices of marks spread evenly across the axis, and of the two before it.

    The nearer of those two carries the curve to the edge. The other gives that one its rate.
    """
    places = np.linspace(*x.ends, POINTS)
    spread = np.searchsorted(marks, [x.value(place) * (1 - 1e-12) for place in places])
    before = spread[0] - np.array([2, 1])
    return np.unique(np.concatenate([before, spread]).clip(0, len(marks) - 1))


def _curve(
    result: Result, measure: Measure, options: Options, shown: NDArray[np.intp], rounds: Floats
) -> tuple[Floats, Floats]:
    """The curve at those marks, and half the height of its band."""
    mean, sd = (values[shown] for values in result.curve(measure))
    half = sd if options.spread else margin(sd, result.runs)
    if measure == "regret":
        return mean, half
    if options.recent:
        # The runs' totals give the mean between two marks, but not its spread.
        return np.diff(mean, prepend=0) / np.diff(rounds, prepend=0), np.full(len(mean), np.nan)
    return mean / rounds, half / rounds


def curve_chart(
    results: Sequence[Result], measure: Measure, options: Options, part: Axis | None = None
) -> Chart:
    world, marks = results[0].job.world, results[0].job.marks()
    x = part or _time_axis(world.rounds, options.log_time)
    shown = _marks_to_show(marks, x)
    rounds = marks[shown].astype(float)
    keys = [policy_key(result.job.policy) for result in results]
    curves = np.array([_curve(result, measure, options, shown, rounds) for result in results])
    if shown[0] > 0:  # The first mark was only there to give the second its rate.
        rounds, curves = rounds[1:], curves[:, :, 1:]
    means, margins = curves[:, 0], curves[:, 1]
    lows, highs = means - margins, means + margins

    since = "at that time" if options.recent else "so far"
    best = "the best arm" if world.has_best_arm else "the round's best arm"
    title, label, caption = {
        "regret": (regret_title(world), "Total regret", regret_caption(world)),
        "reward": ("Reward", "Per round", f"What a pull pays on average, {since}"),
        "best": ("Best-arm pulls", "Share of pulls", f"Pulls that went to {best}, {since}"),
    }[measure]
    if measure == "best":
        y = Axis(label, 0, 1, percent=True)
    elif part:
        y = spanning(label, means, lows, highs, zero=False)
    elif measure == "regret":
        y = spanning(label, means, highs, lows if world.benchmark.realised else [])
    else:
        settled = len(rounds) // 8  # The first bands are so wide that they would flatten the rest.
        y = spanning(label, means, lows[:, settled:], highs[:, settled:], zero=False)

    drawn: list[Mark] = change_marks(world, x, y)
    notes = []
    if measure == "regret" and options.lower_bound and (constant := world.lower_bound()):
        bound = constant * np.log(rounds)
        fits = (y.low <= bound) & (bound <= y.high)
        drawn.append(Line(rounds[fits], bound[fits], "muted", "guide"))
        in_view = fits.sum() > 1
        notes.append(
            LOWER_BOUND if in_view else replace(LOWER_BOUND, name="Lai–Robbins, off the plot")
        )
    banded = np.isfinite(lows).all(axis=1)
    for row in np.flatnonzero(banded):
        low, high = lows[row].clip(y.low, y.high), highs[row].clip(y.low, y.high)
        drawn.append(band(rounds, low, high, keys[row].ink))
    if banded.any():
        meaning = "± 1 sd of the runs" if options.spread else "95% interval of the mean"
        notes.append(Key(meaning, "line", "box"))
    for key, mean in zip(keys, means, strict=True):
        drawn.append(Line(rounds, mean, key.ink, name=key.name))

    def describe(at: float, _: float) -> Readout:
        index = np.abs(rounds - at).argmin()
        text = percent if measure == "best" else number
        readout: Readout = [(None, f"Round {rounds[index]:,.0f}")]
        for key, mean, half in zip(keys, means, margins, strict=True):
            doubt = f" ± {text(half[index])}" if np.isfinite(half[index]) else ""
            readout.append((key.ink, f"{key.name}: {text(mean[index])}{doubt}"))
        return readout

    detail = partial(curve_chart, results, measure, options)
    return Chart(title, x, y, drawn, keys, notes, describe, caption=caption, detail=detail)


def _runs_to_show(result: Result, most: int, part: Axis | None) -> NDArray[np.intp]:
    """Of the runs in view: those of evenly spaced ranks, and all of the most extreme."""
    runs = np.argsort(result.regret)
    if part:
        start, stop = np.searchsorted(result.regret[runs], [part.low, part.high])
        runs = runs[max(start - 1, 0) : stop + 1]  # With a neighbour, so that one is always left.
    spaced = np.linspace(0, len(runs) - 1, most).round().astype(int)
    best = np.arange(min(TAIL_DOTS, len(runs)))
    worst = len(runs) - 1 - best
    return runs.take(np.unique(np.concatenate([spaced, best, worst])))


def distribution_chart(results: Sequence[Result], part: Axis | None = None) -> Chart:
    """A dot for each run, in a row for each policy."""
    detail = partial(distribution_chart, results)
    results = results[::-1]  # Rows count from the bottom, and the first policy belongs on top.
    marks: list[Mark] = []
    clouds: list[tuple[np.ndarray, Floats, Floats]] = []
    for row, result in enumerate(results):
        ink = policy_key(result.job.policy).ink
        runs = _runs_to_show(result, DOTS // len(results), part)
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
    x = part or spanning("Regret", *(regrets for _, regrets, _ in clouds))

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
    return Chart(
        "Final regret",
        x,
        y,
        marks,
        notes=notes,
        describe=describe,
        pick=pick,
        caption="How each run ended: click one to open it",
        detail=detail,
    )
