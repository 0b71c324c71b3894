"""Samples of visitors and rewards, worked out in Python so that nothing waits for a compiler."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from core.basics.arrays import Floats
from core.maths.luck import Luck, split
from core.world.arm import Arm
from core.world.distributions import ARM_KINDS, Distribution
from core.world.features import Features
from core.world.formula import ArmFormula
from core.world.values import Draw, Weights

SAMPLE = 1024
ALL_PULLS = 4 * SAMPLE


def sampled(draw: Draw, stream: int) -> Floats:
    """Values of the draw, in an order that is independent for each stream."""
    # From the sample's own key, which is 0, stream 0 would put the values in order of size.
    order = np.argsort(split(split(np.ones(1, Luck), np.array([stream])), np.arange(SAMPLE)))
    return _sample(draw.kind.kind, json.dumps(dict(draw.values)))[order]


@lru_cache(maxsize=256)
def _sample(kind: str, values_as_json: str) -> Floats:
    distribution = ARM_KINDS[kind](json.loads(values_as_json))
    with np.errstate(all="ignore"):  # Luck is arithmetic that wraps around.
        return np.array(
            [distribution.pay(luck) for luck in split(np.zeros(1, Luck), np.arange(SAMPLE))]
        )


def drawn_contexts(features: Features) -> Floats:
    """A row for each visitor."""
    contexts = np.zeros((SAMPLE, features.width))
    for stream, feature in enumerate(features.all):
        assert feature.draw
        values, start = sampled(feature.draw, stream), features.columns[feature.name].start
        if feature.values:
            contexts[np.arange(SAMPLE), start + values.astype(int)] = 1
        else:
            contexts[:, start] = values
    return contexts


def reward_sd(arms: Sequence[Arm], contexts: Floats, rounds: int) -> float:
    """The sd of one reward, over visitors, rounds and runs, if the arms are pulled in turn."""
    chosen = arms[:: -(-len(arms) // 64)]
    pulls = [
        distribution
        for index, arm in enumerate(chosen)
        for distribution in pulls_of(
            arm, index, contexts[: ALL_PULLS // len(chosen)], rounds, len(arms)
        )
    ]
    means = np.array([each.expectation() for each in pulls])
    spreads = np.array([each.spread() for each in pulls])
    return float(np.sqrt(means.var() + np.mean(spreads**2)))


def pulls_of(arm: Arm, index: int, contexts: Floats, rounds: int, arms: int) -> list[Distribution]:
    """The arm's distribution for each visitor, less any that its formulas make impossible."""
    count = len(contexts)
    played = np.linspace(1, rounds, count).round()
    clocks = np.column_stack([played, np.full(count, rounds), played // arms, np.full(count, arms)])
    streams = iter(range((index + 1) << 20, (index + 2) << 20))

    def numbers(value: Any) -> Floats:
        if isinstance(value, Draw):
            return sampled(value, next(streams))[:count]
        if isinstance(value, Weights):
            weights = np.column_stack([np.zeros((count, 0)), *map(numbers, value.columns)])
            return np.asarray((weights * contexts).sum(axis=1))
        if isinstance(value, ArmFormula):
            found = value.evaluate(contexts, clocks)
            return np.where([value.allows(each) for each in found], found, np.nan)
        return np.full(count, value)

    if any(isinstance(value, list) for value in arm.values.values()):
        return [arm.typical[0]] * count
    table = np.column_stack([numbers(value) for value in arm.values.values()])
    rows = table[np.isfinite(table).all(axis=1)].tolist()
    distributions = (arm.kind(dict(zip(arm.values, row, strict=True))) for row in rows)
    return [each for each in distributions if each.is_sound()] or [arm.typical[0]]
