"""A sweep as curves with intervals, or as a heat map."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats
from core.basics.formatting import number, spelled
from core.batch.sweep import Point, Sweep
from core.batch.sweep_scores import Scores
from core.charts.chart import (
    Axis,
    Cells,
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
)
from core.charts.common import policy_key
from core.charts.palette import heat
from core.charts.zoom import refitted
from core.experiment.variations import Target

SHADES = 64
MOST_DOTS = 50
WORST_KEY = Key(
    "worst case", "text", "diamond", "The point at which a policy's mean is worst", guide=True
)
CUT_KEY = Key("only a bound: some never stopped", "muted", "plus")
HIDDEN_KEY = Key("No point is drawn where too few stopped", "card", "box")


def _word(value: str | float) -> str:
    return spelled(value, 4)


def sweep_chart(scores: Scores, column: int) -> Chart:
    """With two axes it shows one policy, the one in that column. A click picks a `Point`."""
    if len(scores.sweep.targets) == 1:
        return _curves(scores)
    return _heat_map(scores, column)


def _label(scores: Scores) -> str:
    unit = " per round" if scores.sweep.per_round else ""
    kind = "Mean" if scores.baseline is None else "Extra"
    return f"{kind} {scores.sweep.judge.noun}{unit}"


def _costs(scores: Scores) -> Floats:
    """[point, column]. Less is better, and what has not yet run is worst."""
    return np.nan_to_num(scores.losses, nan=np.inf)


def _ring_key(sweep: Sweep) -> Key:
    return Key(
        "highest mean" if sweep.judge.more_is_better else "lowest mean", "text", "ring", guide=True
    )


def _cut_off_keys(is_cut_off: NDArray[np.bool_], means: Floats) -> list[Key]:
    keys = []
    if np.isfinite(means[is_cut_off]).any():
        keys.append(CUT_KEY)
    if np.isnan(means[is_cut_off]).any():
        keys.append(HIDDEN_KEY)
    return keys


def _reading(scores: Scores, point: int, column: int) -> str:
    """By both ends, since a replay's interval is lopsided."""
    summary, cut = scores.summaries[point][column], scores.cut_offs[point][column]
    if cut.hides_mean:
        return "unknown, as too few runs stopped"
    if cut.applies:
        side = "at least" if cut.too_low else "at most"
        return f"{side} {number(summary.mean)}, as some runs never stopped"
    low, high = map(number, summary.ci95)
    return f"{number(summary.mean)} (95%: {low} to {high})"


def _axis_and_places(target: Target, values: Sequence[Any]) -> tuple[Axis, Floats]:
    if isinstance(values[0], str | bool) or len(values) == 1:
        names = [_word(value) for value in values]
        return categories(target.name, names), np.arange(len(values), dtype=float)
    at = np.array(values, float)
    # Values that crowd at the low end were surely meant for a log scale.
    log = bool(0 < 10 * at.min() <= at.max() and np.median(at) < at.max() / 3)
    axis = Axis(target.name, at.min(), at.max(), log, whole=target.counts_arms and not log)
    if log and all(float(f"{value:.4g}") == value for value in values):  # Short enough for ticks.
        axis = replace(axis, wanted_ticks=tuple(sorted(values)))
    return axis, at


def _curves(scores: Scores) -> Chart:
    sweep = scores.sweep
    [target], [variation] = sweep.targets, sweep.variations
    x, at = _axis_and_places(target, variation.values)
    order = np.argsort(at)
    # For each point and each policy: the mean, and the two ends of its interval.
    table = np.array([[(each.mean, *each.ci95) for each in point] for point in scores.summaries])
    table[:, :, 0] = scores.telling_means
    keys = [policy_key(policy) for policy in sweep.policies]
    marks: list[Mark] = []
    for column, key in enumerate(keys):
        is_cut = scores.is_cut_off[order, column]
        marks += _curve_marks(key, at[order], is_cut, table[order, column])
    for column, point in scores.worst_points.items():
        worst = scores.means[point, column]
        marks.append(Dots([at[point]], [worst], keys[column].ink, "diamond", 20, guide=True))
    points, columns = _best_places(scores)
    marks.append(
        Dots(at[points], scores.telling_means[points, columns], "text", "ring", 13, guide=True)
    )

    def point_near(position: float) -> int:
        return int(np.abs(x.place(at) - x.place(position)).argmin())

    def describe(position: float, _: float) -> Readout:
        point = point_near(position)
        readout: Readout = [(None, f"{target.name} = {_word(variation.values[point])}")]
        for column, key in enumerate(keys):
            reading = _reading(scores, point, column)
            if column == scores.baseline:
                reading = "the baseline"
            elif scores.worst_points.get(column) == point:
                reading += f", its {WORST_KEY.name}"
            readout.append((key.ink, f"{key.name}: {reading}"))
        return readout

    def pick(position: float, _: float) -> Point:
        return sweep.points[point_near(position)]

    subject, averaged = f"How {x.label} affects the {sweep.judge.noun}", "mean"
    if scores.baseline is not None:
        subject = f"Each policy's {sweep.judge.noun} minus that of {keys[scores.baseline].name}"
        averaged = "paired difference"
    notes = [Key(f"95% interval of the {averaged}", "line", "box"), _ring_key(sweep)]
    if scores.worst_points:
        notes.append(WORST_KEY)
    notes += _cut_off_keys(scores.is_cut_off, scores.telling_means)
    caption = f"{subject}. {'Higher' if sweep.judge.more_is_better else 'Lower'} is better"
    y = spanning(_label(scores), table)
    chart = Chart("Sweep", x, y, marks, keys, notes, describe, pick, caption)
    if scores.baseline is not None:
        chart = replace(chart, measured=subject)
    return replace(chart, detail=partial(refitted, chart))


def _curve_marks(key: Key, at: Floats, is_cut: NDArray[np.bool_], rows: Floats) -> list[Mark]:
    """From rows of a mean and its two ends. Those cut off stand apart, so as to show no trend."""
    mean, low, high = rows.T
    exact = np.where(is_cut, np.nan, mean)
    marks: list[Mark] = []
    for stretch in np.split(np.arange(len(at)), np.flatnonzero(is_cut)):
        done = stretch[np.isfinite(low[stretch])]
        if len(done):
            marks.append(band(at[done], low[done], high[done], key.ink))
    marks.append(Line(at, exact, key.ink, key.stroke, key.name))
    if len(at) <= MOST_DOTS:
        marks.append(Dots(at, exact, key.ink, size=5))
    if (bounds := is_cut & np.isfinite(mean)).any():
        marks.append(Dots(at[bounds], mean[bounds], key.ink, "plus", 10))
    return marks


def _best_places(scores: Scores) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The points and the columns to ring: the best policy at each point, or the best setting."""
    varied = np.array(scores.sweep.varied_policies())
    plain = scores.without_baseline
    costs = _costs(plain)[:, varied]
    if scores.sweep.asks_which_policy:
        points = np.arange(len(costs))
    else:
        points = np.array([costs.min(axis=1).argmin()])
    columns = varied[costs[points].argmin(axis=1)]
    earned = ~plain.is_cut_off[points, columns]  # Otherwise it may be lowest only by the cap.
    return points[earned], columns[earned]


def _heat_map(scores: Scores, column: int) -> Chart:
    sweep = scores.sweep
    x, y = (
        categories(target.name, [_word(value) for value in variation.values])
        for target, variation in zip(sweep.targets, sweep.variations, strict=True)
    )
    means = scores.telling_means[:, column].reshape(len(x.names), len(y.names))
    is_cut = scores.is_cut_off[:, column].reshape(means.shape)
    done = np.isfinite(means)
    low, high = (means[done].min(), means[done].max()) if done.any() else (0.0, 0.0)
    best, worst = (high, low) if sweep.judge.more_is_better else (low, high)
    levels = (means - best) / ((worst - best) or 1)
    shades = np.where(done, levels * (SHADES - 1), -1).round().astype(int)
    across, up = divmod(int(_costs(scores)[:, column].argmin()), len(y.names))
    marks: list[Mark] = [
        Cells(shades.T, [heat(shade / (SHADES - 1)) for shade in range(SHADES)]),
    ]
    notes = [
        Key(number(best + (worst - best) * level, 3), heat(level), "box")
        for level in (0, 0.25, 0.5, 0.75, 1)
    ]
    if not is_cut[across, up]:
        marks.append(Dots([across], [up], "#000000", "ring", 15, guide=True))
        notes.append(_ring_key(sweep))
    if is_cut.any():
        across_cut, up_cut = np.nonzero(is_cut & done)
        marks.append(Dots(across_cut, up_cut, CUT_KEY.ink, "plus", 10))
        notes += _cut_off_keys(is_cut, means)
    if column in scores.worst_points:
        across, up = divmod(scores.worst_points[column], len(y.names))
        marks.append(Dots([across], [up], "#FFFFFF", "diamond", 17, guide=True))
        notes.append(WORST_KEY)

    def point_near(at: float, height: float) -> int:
        return nearest(at, len(x.names)) * len(y.names) + nearest(height, len(y.names))

    def describe(at: float, height: float) -> Readout:
        point = point_near(at, height)
        settings = sweep.points[point].settings
        return [
            *((None, f"{name} = {_word(value)}") for name, value in settings.items()),
            (None, f"{_label(scores)}: {_reading(scores, point, column)}"),
        ]

    def pick(at: float, height: float) -> Point:
        return sweep.points[point_near(at, height)]

    title = f"{_label(scores)} of {sweep.policies[column].name}"
    if scores.baseline is not None:
        title += f" over {sweep.policies[scores.baseline].name}"
    caption = "A cell for each pair of settings. Brighter is better"
    chart = Chart(title, x, y, marks, notes=notes, describe=describe, pick=pick, caption=caption)
    return replace(chart, measured=f"Colour: {title}")
