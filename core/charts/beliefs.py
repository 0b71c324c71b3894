"""What a policy believed about each arm as it chose."""

import numpy as np
from numpy.typing import NDArray

from core.basics.arrays import Floats
from core.basics.formatting import number, percent
from core.charts.chart import (
    Area,
    Axis,
    Bars,
    Chart,
    Dots,
    Key,
    Mark,
    Readout,
    categories,
    nearest,
    spanning,
)
from core.charts.palette import Ink
from core.live.explanation import Explanation
from core.maths.posteriors import Beliefs, BetaBeliefs
from core.policies.base import Bounds, Heights, Posteriors

MOST_ARMS = 50
TAIL = 0.001
Arms = NDArray[np.intp]


def leading(scores: Floats, pulled: int) -> Arms:
    """The arms that are worth the room: the pulled one, and those with the top scores."""
    ranks = np.where(
        np.arange(len(scores)) == pulled, -1, np.argsort(np.argsort(-scores, kind="stable"))
    )
    return np.sort(np.argsort(ranks)[:MOST_ARMS])


def beliefs_chart(why: Explanation, name: str, show_truth: bool) -> Chart:
    arms, names = leading(why.scores, why.focus), why.world.names
    size = 8 if len(arms) <= 20 else 5
    truth = why.truth[arms]
    shown_truth = truth if show_truth else truth[:0]
    chances = None
    if why.posteriors:
        y, marks, notes = _posteriors(why, why.posteriors.only(arms), arms, shown_truth, size)
    elif isinstance(why.kind.beliefs, Bounds):
        y, marks, notes = _bounds(why, why.kind.beliefs, arms, shown_truth, size)
    else:
        if isinstance(why.kind.beliefs, Heights):
            heights = why.terms[why.kind.beliefs.term][arms]
            y = spanning(why.kind.beliefs.term.capitalize(), heights)
        else:
            chances = why.before.chances()
            heights, y = chances[arms], Axis("Chance of a pull", 0, 1)
        lefts = np.arange(len(arms)) - 0.3
        boxes = np.c_[lefts, lefts + 0.6, 0 * lefts, np.nan_to_num(heights.clip(y.low, y.high))]
        marks, notes = [Bars(boxes, _inks(arms))], []
        if chances is None or truth.min() < 0 or truth.max() > 1:
            # The true means do not fit this axis, so only their order and spacing are shown.
            spacing = (truth - truth.min()) / (np.ptp(truth) or 1)
            truth = y.low + (y.high - y.low) * (0.05 + 0.9 * spacing)
    if why.arm >= 0:
        at = float(np.searchsorted(arms, why.arm))
        marks.insert(0, Bars(np.array([[at - 0.5, at + 0.5, y.low, y.high]]), ["wash"]))
    if show_truth:
        marks.append(Dots(np.arange(len(arms)), truth, "text", "diamond", size + 1))
        rescaled = not np.array_equal(truth, shown_truth)
        notes.append(Key("true mean, rescaled" if rescaled else "true mean", "text", "diamond"))

    def describe(x: float, _: float) -> Readout:
        arm = int(arms[nearest(x, len(arms))])
        lines = [f"n: {number(why.before.n[arm])}"]
        lines += [f"{term}: {number(row[arm])}" for term, row in why.terms.items()]
        lines += [] if chances is None else [f"chance of a pull: {percent(chances[arm])}"]
        lines += [f"true mean: {number(why.truth[arm])}"] if show_truth else []
        return [(("arm", arm), f"Arm {names[arm]}"), *((None, line) for line in lines)]

    label = "Arm" if len(arms) == len(names) else f"The top {len(arms)} of {len(names):,} arms"
    x = categories(label, [names[arm] for arm in arms])
    return Chart(f"Beliefs of {name}", x, y, marks, notes=notes, describe=describe)


def _inks(arms: Arms) -> list[Ink]:
    return [("arm", arm) for arm in arms.tolist()]


def _posteriors(
    why: Explanation, beliefs: Beliefs, arms: Arms, truth: Floats, size: float
) -> tuple[Axis, list[Mark], list[Key]]:
    assert isinstance(why.kind.beliefs, Posteriors)
    name = why.kind.beliefs.marked or why.kind.terms[0].name
    scores = why.terms[name][arms]
    y, marks = density_marks(beliefs, arms, scores, truth)
    marks.append(Dots(np.arange(len(arms)), np.clip(scores, y.low, y.high), "accent", size=size))
    return y, marks, [Key(name, "accent", "dot")]


def density_marks(beliefs: Beliefs, arms: Arms, *also: Floats) -> tuple[Axis, list[Mark]]:
    """A mirrored density for each arm, on an axis that holds those values too."""
    lows, highs, informed = (
        beliefs.quantile(TAIL),
        beliefs.quantile(1 - TAIL),
        np.isfinite(beliefs.second),
    )
    y = spanning("Mean reward", lows[informed], highs[informed], *also, zero=False)
    if isinstance(beliefs, BetaBeliefs):
        y = Axis("Success rate", max(y.low, 0), min(y.high, 1))
    lows, highs = np.maximum(lows, y.low), np.minimum(highs, y.high)
    points = lows[:, None] + (highs - lows)[:, None] * np.linspace(0, 1, 41)
    densities = beliefs.density(points)
    peaks = np.maximum(densities[:, 1:-1].max(axis=1, keepdims=True), 1e-300)
    # Each is scaled to its own peak, or a well-known arm would flatten all the others.
    widths = 0.42 * np.minimum(densities, peaks) / peaks
    marks: list[Mark] = [
        Area(at + np.r_[width, -width[::-1]], np.r_[heights, heights[::-1]], ink, 0.9)
        for at, (width, heights, ink) in enumerate(zip(widths, points, _inks(arms), strict=True))
    ]
    return y, marks


def _bounds(
    why: Explanation, bounds: Bounds, arms: Arms, truth: Floats, size: float
) -> tuple[Axis, list[Mark], list[Key]]:
    upper = bounds.upper or why.kind.terms[0].name
    estimates, tops = why.terms[bounds.estimate][arms], why.terms[upper][arms]
    bottoms = why.terms[bounds.lower][arms] if bounds.lower else estimates
    y = spanning("Mean reward", estimates, tops, bottoms, truth, zero=False)
    at, half = np.arange(len(arms)), 0.16 if len(arms) <= 12 else 0.34
    tops, bottoms = np.clip(tops, y.low, y.high), np.clip(bottoms, y.low, y.high)
    known = ~np.isnan(tops + bottoms)
    marks: list[Mark] = [
        Bars(np.c_[at - half, at + half, bottoms, tops][known], _inks(arms[known])),
        Dots(at, estimates, ("term", 0), size=size),
        Dots(at, tops, "accent", size=size),
    ]
    notes = [Key(bounds.estimate, ("term", 0), "dot"), Key(upper, "accent", "dot")]
    return (y, marks, notes) if upper != bounds.estimate else (y, marks[::2], notes[1:])


def matching_chart(names: list[str], p_best: Floats, wins: Floats) -> Chart:
    """Each arm's chance of being best, beside its share of the wins in repeated draws."""
    arms = leading(p_best, -1)
    at, shares = np.arange(len(arms)), wins[arms] / max(wins.sum(), 1)
    marks: list[Mark] = [
        Bars(np.c_[at - 0.36, at - 0.02, 0 * at, p_best[arms]], ["muted"] * len(arms)),
        Bars(np.c_[at + 0.02, at + 0.36, 0 * at, shares], ["accent"] * len(arms)),
    ]
    return Chart(
        "Probability matching",
        categories("Arm", [names[arm] for arm in arms]),
        spanning("Share", p_best, shares, percent=True),
        marks,
        notes=[Key("p_best", "muted", "box"), Key("share of wins", "accent", "box")],
    )
