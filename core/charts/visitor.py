"""The visitor on the stage."""

import numpy as np

from core.basics.arrays import Floats
from core.basics.formatting import number, shortened
from core.charts.scene import Trait, Visitor
from core.world.features import Features

MOST_TRAITS = 32
FEW_FEATURES = 8  # With more, a barcode stands for them all.
MOST_BARS = 128


def spelt_value(value: float | str) -> str:
    """A feature's value."""
    return shortened(value, 24) if isinstance(value, str) else number(value, 3)


def visitor_of(features: Features, context: Floats, title: str) -> Visitor | None:
    if not features:
        return None
    values = features.read(context)
    traits = []
    for feature in features.all[:MOST_TRAITS]:
        # Room for the longest value keeps each trait in its place from round to round.
        extremes = [spelt_value(feature.mean + sds * feature.sd) for sds in (-2.03, 2.03)]
        longest = max([*map(spelt_value, feature.values)] or extremes, key=len)
        name, value = shortened(feature.name, 20), spelt_value(values[feature.name])
        traits.append(Trait(name, value, longest))
    barcode = _barcode(features, values) if len(values) > FEW_FEATURES else None
    return Visitor(title, traits, len(values), barcode)


def _barcode(features: Features, values: dict[str, float | str]) -> Floats:
    """A number is placed within two sds of its mean, and a category's value among the others."""
    heights = []
    for feature in features.all[:MOST_BARS]:
        value = values[feature.name]
        if isinstance(value, str):
            heights.append((feature.values.index(value) + 1) / len(feature.values))
        elif feature.sd > 0:
            heights.append(0.5 + (value - feature.mean) / (4 * feature.sd))
        else:
            heights.append(0)
    return np.clip(heights, 0, 1)
