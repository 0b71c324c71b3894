"""The small pictures of formulas and means."""

import numpy as np
import pytest

from core.charts.formula import formula_picture, inputs_of
from core.charts.thumbnail import mean_profiles
from tests.helpers import AGE, DEVICE, experiment


def world_with(p):
    return experiment([{"kind": "bernoulli", "p": p}], features=[AGE, DEVICE], rounds=100_000).world


def picture(p, over=None):
    world = world_with(p)
    formula = world.arms[0].formulas["p"]
    over = over or inputs_of(formula, world.features)[0]
    return formula_picture(formula, world.features, world.rounds, over)


def test_a_category_gives_lines_or_bars():
    p = '0.1 if device == "phone" else age / 100'
    lines = picture(p).lines
    assert (set(lines["phone"]), lines["desktop"][-1]) == ({0.1}, 0.7)
    bars = picture(p, "device")
    assert (bars.bars, bars.held) == (("phone", "desktop"), {"age": 44})
    assert bars.lines[""] == pytest.approx([0.1, 0.44])


def test_a_long_run_shows_a_few_waves_or_the_part_that_moves():
    sixth_turn = 2.75 * 7
    assert sixth_turn <= picture("0.5 + 0.4 * sin(2 * pi * round / 7)").x[-1] <= 70
    assert 44 <= picture("0.9 ** pulls").x[-1] <= 200
    assert picture("round / T").x[-1] == 100_000


def test_values_that_would_stop_the_run_are_found():
    assert picture("age / 50").refused == 1.4
    assert np.isnan(picture("sqrt(age - 20) / 10").refused)
    assert picture("age / 70").refused is None


def test_an_arms_means_are_in_order_of_time_unless_visitors_matter():
    [fading] = mean_profiles(world_with("1 - round / T"), [0]).values()
    assert fading.heights == sorted(fading.heights, reverse=True)
    [parted] = mean_profiles(world_with('0.4 if device == "phone" else 0.2'), [0]).values()
    assert (parted.low, parted.high, parted.heights[0], parted.heights[-1]) == (0.2, 0.4, 0.5, 1)
