"""The plots of many runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import GOLDEN_RATIO, Floats
from core.basics.formatting import number, percent
from core.batch.chunks import QUANTILE_RUNS, Job
from core.batch.results import Measure, Result
from core.batch.stopping import can_stop
from core.charts.bands import Band
from core.charts.chart import (
    Axis,
    Bars,
    Chart,
    Dots,
    Key,
    Line,
    Mark,
    Numbers,
    Readout,
    band,
    categories,
    nearest,
    spanning,
    upright,
)
from core.charts.common import (
    CHANGE_KEY,
    change_marks,
    policy_key,
    pulls_chart,
    regret_caption,
    regret_title,
)
from core.charts.replay import rate_chart
from core.charts.stopping import stopping_chart
from core.maths.evidence import margin

POINTS = 160
DOTS = 2400
TAIL_DOTS = 20
BAND_EDGES = {
    Band.INTERVAL: ("ci95_low", "ci95_high"),
    Band.SD: ("minus_sd", "plus_sd"),
    Band.QUANTILES: ("q05", "q95", "q25", "q75"),
    Band.QUARTILES: ("q25", "q75"),
    Band.NONE: (),
}
LOWER_BOUND = Key(
    "Lai–Robbins, binds only as t → ∞",
    "muted",
    "guide",
    "No policy that does well on all arms can keep its regret under this line's slope for ever. "
    "The bound says nothing of any finite round, so a good policy can stay below it for a very "
    "long time. So can one that happens to suit these arms.",
)


@dataclass(frozen=True)
class Curve:
    """A policy's line, and the low and high edges of each of its bands, the widest first."""

    middle: Floats
    bands: Sequence[tuple[Floats, Floats]] = ()

    def without_start(self) -> "Curve":
        return Curve(self.middle[1:], [(low[1:], high[1:]) for low, high in self.bands])


@dataclass(frozen=True)
class Options:
    band: Band = Band.INTERVAL
    log_time: bool = False
    recent: bool = False
    lower_bound: bool = True


class Plot(Enum):
    """The plots that a comparison can have, in order."""

    REGRET = "Regret"
    REWARD = "Reward"
    BEST = "Best-arm pulls"
    FINAL_REGRET = "Final regret"
    PULLS = "Mean pulls per arm"
    RATE = "Reward per round"
    STOPPING = "Stopping times"


def plots_for(jobs: Sequence[Job]) -> list[Plot]:
    """Those that suit the jobs, in order."""
    plots = [Plot.STOPPING] if any(map(can_stop, jobs)) else []
    if jobs[0].world.has_truth:
        return [*plots, Plot.REGRET, Plot.REWARD, Plot.BEST, Plot.FINAL_REGRET, Plot.PULLS]
    return [*plots, Plot.REWARD, Plot.RATE, Plot.PULLS]


def all_charts(results: Sequence[Result], options: Options) -> dict[Plot, Chart]:
    plots = plots_for([result.job for result in results])
    return {plot: _chart(plot, results, options) for plot in plots}


def _chart(plot: Plot, results: Sequence[Result], options: Options) -> Chart:
    match plot:
        case Plot.REGRET:
            return curve_chart(results, "regret", options)
        case Plot.REWARD:
            return curve_chart(results, "reward", options)
        case Plot.BEST:
            return curve_chart(results, "best", options)
        case Plot.FINAL_REGRET:
            return distribution_chart(results)
        case Plot.RATE:
            return rate_chart(results)
        case Plot.STOPPING:
            return stopping_chart(results, options.log_time)
        case Plot.PULLS:
            keys = [policy_key(result.job.policy) for result in results]
            pulls = np.array([result.pulls for result in results])
            caption = "Where the pulls of a run go"
            return pulls_chart(plot.value, caption, results[0].job.world.names, keys, pulls)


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
) -> Curve:
    if options.band.is_about_median:
        lowest, low, median, high, highest = result.regret_quantiles(shown)
        outer = [(lowest, highest)] if options.band == Band.QUANTILES else []
        return Curve(median, [*outer, (low, high)] if result.runs > 1 else [])
    mean, sd = (values[shown] for values in result.curve(measure))
    half = sd if options.band == Band.SD else margin(sd, result.runs)
    if measure != "regret":
        if options.recent:
            # The runs' totals give the mean between two marks, but not its spread.
            return Curve(np.diff(mean, prepend=0) / np.diff(rounds, prepend=0))
        mean, half = mean / rounds, half / rounds
    if options.band == Band.NONE or not np.isfinite(half).all():
        return Curve(mean)
    return Curve(mean, [(mean - half, mean + half)])


def _band_key(kind: Band, runs: int) -> Key:
    if kind.is_about_median:
        shares = "50% and 90%" if kind == Band.QUANTILES else "50%"
        which = f"the first {QUANTILE_RUNS:,} runs" if runs > QUANTILE_RUNS else "runs"
        return Key(f"middle {shares} of {which}", "line", "box")
    return Key(
        "± 1 sd of the runs" if kind == Band.SD else "95% interval of the mean", "line", "box"
    )


def _reading(curve: Curve, index: int, kind: Band, text: Callable[[float], str]) -> str:
    middle = curve.middle[index]
    if not curve.bands:
        return text(middle)
    low, high = (edge[index] for edge in curve.bands[0])
    if kind.is_about_median:
        share = "90%" if kind == Band.QUANTILES else "50%"
        return f"{text(middle)} ({share} of runs: {text(low)} to {text(high)})"
    return f"{text(middle)} ± {text(high - middle)}"


def curve_chart(
    results: Sequence[Result], measure: Measure, options: Options, part: Axis | None = None
) -> Chart:
    world, marks = results[0].job.world, min((result.marks for result in results), key=len)
    x = part or _time_axis(int(marks[-1]), options.log_time)
    shown = _marks_to_show(marks, x)
    rounds = marks[shown].astype(float)
    keys = [policy_key(result.job.policy) for result in results]
    if measure != "regret" and options.band.is_about_median:
        options = replace(options, band=Band.INTERVAL)
    if not world.has_truth:  # Runs of one log agree far better than it deserves.
        options = replace(options, band=Band.NONE)
    curves = [_curve(result, measure, options, shown, rounds) for result in results]
    if shown[0] > 0:  # The first mark was only there to give the second its rate.
        rounds, curves = rounds[1:], [curve.without_start() for curve in curves]
    middles = [curve.middle for curve in curves]
    lows = [low for curve in curves for low, _ in curve.bands]
    highs = [high for curve in curves for _, high in curve.bands]

    since = "at that time" if options.recent else "so far"
    best = "the best arm" if world.has_best_arm else "the round's best arm"
    title, label, caption = {
        "regret": (regret_title(world), "Total regret", regret_caption(world)),
        "reward": ("Reward", "Per round", f"What a pull pays on average, {since}"),
        "best": ("Best-arm pulls", "Share of pulls", f"Pulls that went to {best}, {since}"),
    }[measure]
    if options.band.is_about_median:
        label = "Median regret"
    if measure == "best":
        y = Axis(label, 0, 1, percent=True)
    elif part:
        y = spanning(label, *middles, *lows, *highs, zero=False)
    elif measure == "regret":
        y = spanning(label, *middles, *highs, *(lows if world.benchmark.realised else []))
    else:
        settled = len(rounds) // 8  # The first bands are so wide that they would flatten the rest.
        y = spanning(label, *middles, *(edge[settled:] for edge in lows + highs), zero=False)

    drawn: list[Mark] = change_marks(world, x, y)
    notes = [CHANGE_KEY] if drawn else []
    if measure == "regret" and options.lower_bound and (constant := world.lower_bound()):
        bound = constant * np.log(rounds)
        fits = (y.low <= bound) & (bound <= y.high)
        drawn.append(Line(rounds[fits], bound[fits], "muted", "guide"))
        in_view = fits.sum() > 1
        notes.append(
            LOWER_BOUND if in_view else replace(LOWER_BOUND, name="Lai–Robbins, off the plot")
        )
    for key, curve in zip(keys, curves, strict=True):
        for low, high in curve.bands:
            drawn.append(band(rounds, low.clip(y.low, y.high), high.clip(y.low, y.high), key.ink))
    if lows:
        notes.append(_band_key(options.band, max(result.runs for result in results)))
    for key, middle in zip(keys, middles, strict=True):
        drawn.append(Line(rounds, middle, key.ink, key.stroke, key.name))

    def describe(at: float, _: float) -> Readout:
        index = int(np.abs(rounds - at).argmin())
        text = percent if measure == "best" else number
        readout: Readout = [(None, f"Round {rounds[index]:,.0f}")]
        for key, curve in zip(keys, curves, strict=True):
            readout.append((key.ink, f"{key.name}: {_reading(curve, index, options.band, text)}"))
        return readout

    def with_band(kind: Band) -> Chart:
        return curve_chart(results, measure, replace(options, band=kind), part)

    return Chart(
        title,
        x,
        y,
        drawn,
        keys,
        notes,
        describe,
        caption=caption,
        detail=partial(curve_chart, results, measure, options),
        with_band=with_band if world.has_truth else None,
        numbers=partial(_curve_numbers, results, measure, options),
    )


def _curve_numbers(results: Sequence[Result], measure: Measure, options: Options) -> Numbers:
    """At every mark, though the plot shows only some."""
    name = {"regret": "regret", "reward": "reward_per_round", "best": "best_share"}[measure]
    middle = "median" if options.band.is_about_median else "mean"
    marks = min((result.marks for result in results), key=len)
    every, rounds = np.arange(len(marks)), marks.astype(float)
    edges = BAND_EDGES[options.band]
    yield ["round", "policy", *(f"{name}_{part}" for part in (middle, *edges))]
    for result in results:
        curve = _curve(result, measure, options, every, rounds)
        columns = np.full((1 + len(edges), len(marks)), np.nan)  # One run has no band.
        known = [curve.middle, *(edge for pair in curve.bands for edge in pair)]
        columns[: len(known)] = known
        for round, values in zip(marks.tolist(), columns.T.tolist(), strict=True):
            yield [round, result.job.policy.name, *values]


def _run_numbers(results: Sequence[Result]) -> Numbers:
    yield ["run", "policy", "regret"]
    for result in results:
        for run, regret in enumerate(result.regret, start=1):
            yield [run, result.job.policy.name, float(regret)]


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
    detail, numbers = partial(distribution_chart, results), partial(_run_numbers, results)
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
        caption="How each run ended",
        hint="click one to open it",
        detail=detail,
        numbers=numbers,
    )
