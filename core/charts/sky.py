"""What a policy believes of each arm, in the picture that it declares."""

from dataclasses import replace

import numpy as np

from core.basics.arrays import Floats
from core.charts.beliefs import TAIL, Arms
from core.charts.chart import Axis, Key, spanning
from core.charts.scene import Outlook, Shift, Sky
from core.live.explanation import Explanation
from core.live.visitors import has_true_map
from core.maths.posteriors import Beliefs, BetaBeliefs, LogitNormalBeliefs
from core.policies.base import Bounds, Heights, Posteriors
from core.policies.run import Reason
from core.world.labelled import LabelledWorld
from core.world.world import World

FEW_ARMS = 12
FINE_OUTLINE, COARSE_OUTLINE = 33, 9  # Points on one side of a density.
# A density this many times as high as a flat one takes the full width.
WIDEST_PEAK = 6.0
BEFORE_THE_PULL = Key("before the pull", "accent", "dot")


def sky(why: Explanation, arms: Arms, show_truth: bool, in_detail: bool) -> Sky:
    """Only `in_detail` has this round's marks, which would flicker at speed."""
    picture = why.kind.beliefs
    # A label is right or wrong, which the star already shows.
    truth = why.truth[arms] if show_truth and not isinstance(why.world, LabelledWorld) else None
    if isinstance(picture, Posteriors):
        made = _densities(why, picture, arms, truth)
    elif isinstance(picture, Bounds):
        made = _bounds(why, picture, arms, truth, in_detail)
    elif isinstance(picture, Heights):
        before, after = why.terms[picture.term][arms], why.next_terms[picture.term][arms]
        if _is_random(why, picture.term):
            after = before
        axis = spanning(picture.term.capitalize(), before, after)
        made = Sky(axis, Shift(columns(before), columns(after)), [BEFORE_THE_PULL], before)
    else:
        before, after = why.before.chances()[arms], why.after.chances()[arms]
        axis = spanning("Chance of a pull", before, after, percent=True)
        made = Sky(axis, Shift(columns(before), columns(after)), [BEFORE_THE_PULL], before)

    if made.truth is not None:
        made = replace(made, keys=[*made.keys, Key(truth_name(why.world), "text", "diamond")])
    if not in_detail or made.marks is None:
        return replace(made, marks=None, keys=[key for key in made.keys if key.look != "dot"])
    marks_are_scores = np.array_equal(made.marks, why.scores[arms])
    if marks_are_scores and why.reason in (Reason.TOP_SCORE, Reason.TIE):
        return replace(made, winning_mark=float(why.scores[why.arm]))
    return made


def truth_name(world: World) -> str:
    """What an arm's true mean is, in that world."""
    if has_true_map(world) or isinstance(world, LabelledWorld):
        return "true mean for this visitor"
    return "mean over all visitors" if world.features else "true mean"


def columns(heights: Floats) -> Outlook:
    """Beliefs that hold no doubt."""
    nothing = np.full(len(heights), np.nan)
    return Outlook(heights, nothing, nothing)


def reward_axis(label: str, *values: Floats | None) -> Axis:
    """It starts at zero, which keeps it still, unless that would squeeze the values together."""
    known = [each for each in values if each is not None]
    close_up = spanning(label, *known, zero=False)
    from_zero = spanning(label, *known)
    squeezed = close_up.high - close_up.low < 0.15 * (from_zero.high - from_zero.low)
    return close_up if squeezed else from_zero


def _is_random(why: Explanation, name: str) -> bool:
    return any(term.random for term in why.kind.terms if term.name == name)


def _densities(why: Explanation, picture: Posteriors, arms: Arms, truth: Floats | None) -> Sky:
    name = picture.marked or why.kind.terms[0].name
    marks, drawn = why.terms[name][arms], _is_random(why, name)
    assert why.posteriors
    assert why.next_posteriors
    before, after = why.posteriors.only(arms), why.next_posteriors.only(arms)
    reach, next_reach = _reach(before), _reach(after)
    informed = np.isfinite(before.second) & np.isfinite(after.second)
    # Draws all but always fall within the densities, and would only make the axis jump.
    held = [*(end[informed] for end in (*reach, *next_reach)), None if drawn else marks, truth]
    axis = reward_axis("Mean reward", *held)
    if isinstance(before, BetaBeliefs | LogitNormalBeliefs):
        axis = Axis("Success rate", max(axis.low, 0), min(axis.high, 1))
    outlook = Shift(_outline(before, *reach, axis), _outline(after, *next_reach, axis))
    keys = [Key("belief", "muted", "box"), Key(name, "accent", "dot")]
    return Sky(axis, outlook, keys, marks, drawn, truth=truth)


def _reach(beliefs: Beliefs) -> tuple[Floats, Floats]:
    return beliefs.quantile(TAIL), beliefs.quantile(1 - TAIL)


def _outline(beliefs: Beliefs, lows: Floats, highs: Floats, axis: Axis) -> Outlook:
    lows, highs = np.clip(lows, axis.low, axis.high), np.clip(highs, axis.low, axis.high)
    steps = np.linspace(0, 1, FINE_OUTLINE if len(lows) <= FEW_ARMS else COARSE_OUTLINE)
    densities = beliefs.density(lows[:, None] + (highs - lows)[:, None] * steps)
    peaks = np.maximum(densities[:, 1:-1].max(axis=1, keepdims=True), 1e-300)
    # A surer belief is wider, but less than in proportion, or it would dwarf all the others.
    sureness = np.sqrt(np.minimum(peaks, 1e150) * (axis.high - axis.low) / WIDEST_PEAK)
    widths = np.clip(sureness, 0.3, 1) * np.minimum(densities, peaks) / peaks
    return Outlook(np.full(len(lows), np.nan), lows, highs, np.nan_to_num(widths))


def _bounds(
    why: Explanation, picture: Bounds, arms: Arms, truth: Floats | None, in_detail: bool
) -> Sky:
    upper = picture.upper or why.kind.terms[0].name
    drawn, has_doubt = _is_random(why, upper), upper != picture.estimate

    def outlook(terms: dict[str, Floats]) -> Outlook:
        estimates = terms[picture.estimate][arms]
        if drawn or not has_doubt:
            return columns(estimates)
        lows = terms[picture.lower][arms] if picture.lower else estimates
        return Outlook(estimates, lows, terms[upper][arms])

    before, after = outlook(why.terms), outlook(why.next_terms)
    marks = why.terms[upper][arms]
    held = [before.estimates, before.lows, before.highs, after.estimates, after.lows, after.highs]
    axis = reward_axis("Mean reward", *held, marks if in_detail else None, truth)
    keys = [Key(picture.estimate, "muted", "box")]
    if drawn:
        keys.append(Key(upper, "accent", "dot"))
    elif has_doubt:  # The column has moved on since, and may no longer be the highest.
        keys.append(Key(f"{upper} before the pull", "accent", "dot"))
    else:
        keys.append(BEFORE_THE_PULL)
    if has_doubt and not drawn:
        stacked = [term.name for term in why.kind.terms if term.stacked]
        parts = [name for name in stacked if name not in (picture.estimate, upper)]
        keys.insert(1, Key(" + ".join(parts) or "doubt", "line", "box"))
    return Sky(axis, Shift(before, after), keys, marks, drawn, truth=truth)
