"""Each learnt weight with its interval, against the truth."""

import numpy as np

from core.basics.formatting import number, shortened
from core.charts.chart import (
    Chart,
    Dots,
    Key,
    Line,
    Mark,
    Readout,
    categories,
    nearest,
    spanning,
    upright,
)
from core.live.explanation import Explanation
from core.live.weights import Contrast, Contrasts
from core.policies.linear_model import LinearModel

MOST_ARMS = 4
FEW_WEIGHTS = 6  # The names of more have no room for the size of each step.
MOST_WEIGHTS = 128
DWARFING = 5  # A baseline of this many typical rewards would flatten every weight beside it.


def weights_chart(
    why: Explanation, contrasts: Contrasts, arms: list[int], show_truth: bool
) -> Chart:
    assert isinstance(why.before, LinearModel)
    names, effects = why.world.names, [contrasts.effects(why, arm) for arm in arms]
    sizes = np.abs([each.learnt for each in effects]).max(axis=0)
    shown = np.arange(len(sizes))
    if why.world.unbounded_arm and len(sizes) > 1:
        baselines = np.abs(why.before.mean[arms]).max()
        shown = shown[1:] if baselines > DWARFING * why.world.reward_scale else shown
    shown = np.sort(shown[np.argsort(-sizes[shown], kind="stable")[:MOST_WEIGHTS]])

    with_steps = len(shown) <= FEW_WEIGHTS
    x = categories("", [_name(contrasts.all[index], with_steps) for index in shown])
    marks: list[Mark] = [Line([x.low, x.high], [0, 0], "muted", "thin")]
    crowded = len(shown) * len(arms) > 40
    heights, truths = [], []
    for place, (arm, each) in enumerate(zip(arms, effects, strict=True)):
        at = np.arange(len(shown)) + 0.5 * ((place + 0.5) / len(arms) - 0.5)
        learnt, margins, ink = each.learnt[shown], each.margins[shown], ("strong arm", arm)
        heights += [learnt - margins, learnt + margins]
        marks.append(
            upright(at, learnt - margins, learnt + margins, ink, "thin" if crowded else "solid")
        )
        marks.append(Dots(at, learnt, ink, size=5 if crowded else 9))
        if show_truth and each.true is not None:
            truths.append(each.true[shown])
            marks.append(Dots(at, truths[-1], "text", "diamond", size=6 if crowded else 11))

    def describe(at: float, _: float) -> Readout:
        index = shown[nearest(at, len(shown))]
        contrast = contrasts.all[index]
        lines: Readout = [(None, _meaning(contrast))]
        for arm, each in zip(arms, effects, strict=True):
            learnt, margin = each.learnt[index], each.margins[index]
            text = f"{names[arm]}: {number(learnt, 3)} ± {number(margin, 2)}"
            if show_truth and each.true is not None:
                text += f", truly {number(each.true[index], 3)}"
            if contrast.step != 1:
                text += f" (a weight of {number(learnt / contrast.step, 3)})"
            lines.append((("arm", arm), text))
        return lines

    notes = [Key(names[arm], ("strong arm", arm), "dot") for arm in arms]
    caption = "What each change in the visitor adds, with its 95% interval"
    if not with_steps:
        caption = "What a step in each feature adds, with its 95% interval. Hover for the steps"
    if truths:
        notes.append(Key("true", "text", "diamond"))
    elif show_truth:
        notes.append(Key("no true weights of this form", "card", "dot"))
    title = "Weights" if len(shown) < MOST_WEIGHTS else f"The {MOST_WEIGHTS} largest weights"
    y = spanning("Log odds" if why.before.models_log_odds else "Reward", *heights, *truths)
    return Chart(title, x, y, marks, notes=notes, describe=describe, caption=caption)


def _name(contrast: Contrast, with_step: bool) -> str:
    if not (feature := contrast.feature):
        return "typical visitor" if with_step else "typical"
    if feature.values:
        return f"{feature.name}: {contrast.value}"
    return f"{feature.name} +{number(contrast.step)}" if with_step else feature.name


def _meaning(contrast: Contrast) -> str:
    if not (feature := contrast.feature):
        return "The whole prediction for a typical visitor"
    name = shortened(feature.name, 40)
    if feature.values:
        return f"When {name} is {contrast.value}, and not {contrast.usual}"
    return f"When {name} rises by {number(contrast.step)}"
