"""Where each single weight of an arm lies in its table of weights."""

from math import log10
from typing import Any, NamedTuple

from core.experiment.arm_values import is_draw
from core.experiment.feature_entries import category_values, feature_names
from core.experiment.model import Document
from core.experiment.schema import WEIGHT
from core.world.features import Feature


class WeightKey(NamedTuple):
    """A feature, with one of its values if it is a category."""

    names: tuple[str, ...]

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(name.lower() for name in self.names)


def weight_keys(document: Document, weights: Any) -> list[WeightKey]:
    """For one table of weights. A category whose values share a draw has one key for them all."""
    if is_draw(weights):
        return []
    given = weights if isinstance(weights, dict) else {}
    keys = []
    for entry, names in zip(document.get("features", []), feature_names(document), strict=True):
        values = category_values(entry)
        for name in names:
            if values is None or is_draw(given.get(name.lower())):
                keys.append(WeightKey((name,)))
            else:
                keys += [WeightKey((name, value)) for value in values]
    return keys


def slider_for(feature: Feature | None) -> tuple[float, float]:
    """A feature that varies ten times as much needs weights a tenth of the size."""
    if feature is None or feature.zero_or_one or not 1e-9 < feature.sd < 1e15:
        return WEIGHT.slider
    unit = 10.0 ** int(log10(feature.sd))
    low, high = WEIGHT.slider
    return low / unit, high / unit


def without_draws(weights: Any) -> Document:
    """The weights that are plain numbers, which are all that a change can take."""
    if not isinstance(weights, dict) or is_draw(weights):
        return {}
    plain = {
        key: without_draws(each) if isinstance(each, dict) else each
        for key, each in weights.items()
    }
    return {key: each for key, each in plain.items() if each != {}}
