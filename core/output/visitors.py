"""Visitors in words and tables: who came, each feature's part, and who might have come."""

import math

import numpy as np

from core.basics.arrays import Floats
from core.basics.formatting import counted, listed, shortened
from core.charts.visitor import spelt_value
from core.live.decision_map import DecisionMap
from core.live.explanation import Explanation
from core.live.parts import parts_of
from core.live.visitors import has_true_map
from core.output.explanations import reason_word
from core.output.tables import Cell, Grid
from core.policies.linear_model import LinearModel
from core.world.features import Features

MOST_PARTS = 6
MOST_HELD = 4
DIGITS = 4


def visitor_text(features: Features, context: Floats) -> str:
    """The features' values, without their names."""
    return ", ".join(spelt_value(value) for value in features.read(context).values())


def held_sentence(made: DecisionMap, most: int = MOST_HELD) -> str:
    """What the features that are not on the map are held at."""
    mapped = [side.scale.feature.name for side in (made.across, made.up) if side]
    visitor = made.why.world.features.read(made.held)
    held = [
        f"{name} = {spelt_value(value)}" for name, value in visitor.items() if name not in mapped
    ]
    return listed(held, most) if held else ""


def rivals(why: Explanation, arm: int, count: int) -> list[int]:
    """That arm, and then the others with the top scores."""
    by_score = np.argsort(-why.scores, kind="stable").tolist()
    return [arm, *(each for each in by_score if each != arm)][:count]


def has_parts(why: Explanation) -> bool:
    return isinstance(why.before, LinearModel) and bool(why.world.features)


def parts_heading(why: Explanation) -> str:
    assert isinstance(why.before, LinearModel)
    return "Each feature’s part" + (", in log odds" if why.before.models_log_odds else "")


def parts_grid(why: Explanation, arms: list[int]) -> tuple[Grid, int]:
    """A column for each arm, which adds up downward; and the row that holds the parts' sum."""
    model, features = why.before, why.world.features
    assert isinstance(model, LinearModel)
    parts, visitor = parts_of(model, features, arms), list(features.read(model.context).items())
    shown = parts.largest(MOST_PARTS if len(visitor) <= MOST_PARTS else MOST_PARTS - 1)
    lines = [("average visitor", parts.average)]
    for index in shown:
        name, value = visitor[index]
        lines.append((f"+ {shortened(name, 16)} ({spelt_value(value)})", parts.added[index]))
    if rest := len(visitor) - len(shown):
        lines.append((f"+ the other {rest:,}", np.delete(parts.added, shown, axis=0).sum(axis=0)))
    sum_row = len(lines)
    lines.append(("= log odds" if model.models_log_odds else "= prediction", parts.total))
    if model.models_log_odds:
        lines.append(("prediction", why.terms["prediction"][arms]))
    score, *others = why.kind.terms
    on_top = [term.name for term in others if term.stacked and term.name != "prediction"]
    lines += [(f"+ {name} for doubt", why.terms[name][arms]) for name in on_top]
    if on_top:
        lines.append((f"= {score.name}", why.terms[score.name][arms]))
    # The same decimals in every column, so that the arms can be compared along a row.
    largest = np.nan_to_num(np.abs([values for _, values in lines])).max() or 1
    places = DIGITS - 1 - math.floor(math.log10(largest))
    rows: list[list[Cell]] = [[name, *values.round(max(places, 0))] for name, values in lines]
    return Grid(["part", *(why.world.names[arm] for arm in arms)], rows), sum_row


def other_visitor_sentence(real: Explanation, other: Explanation, changes: int) -> str:
    """What the policy would have done for a visitor with that many features changed."""
    if not changes:
        return "Drag a feature, or click the map. The run stays as it is."
    if np.isnan(other.scores).any() or np.isnan(other.term_rows[0]).any():
        return "For such a visitor, a formula gives a number that it must not."
    names, was, would = real.world.names, real.before.arm, other.before.arm
    how = reason_word(other.kind, other.choice)
    if was != would:
        return f"On the same luck, it would pull {names[would]} ({how}), and not {names[was]}."
    changed = counted(changes, "feature")
    return f"With {changed} changed, it would still pull {names[would]} ({how})."


def other_visitor_grid(
    real: Explanation, other: Explanation, arms: list[int], show_truth: bool
) -> Grid:
    score = other.kind.terms[0].name
    columns = {} if other is real else {"was": real.terms[score]}
    columns[score] = other.terms[score]
    if show_truth and has_true_map(other.world):
        columns["true mean"] = other.truth
    names = other.world.names
    rows: list[list[Cell]] = [
        [names[arm], *(float(values[arm]) for values in columns.values())] for arm in arms
    ]
    return Grid(["arm", *columns], rows)
