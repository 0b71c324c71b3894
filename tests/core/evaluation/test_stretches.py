"""Which logs chose their arm for many rows at a time."""

from dataclasses import replace

import numpy as np
import pytest

from core.data.stretches import find_stretches
from core.data.times import Times
from core.evaluation.evaluation import evaluate
from core.output.evaluation import evaluation_notes
from tests.core.evaluation.logs import log_of, switching


def log_with(arms, day=None, propensity=0.5):
    return replace(log_of(arms, np.zeros(len(arms)), propensity), times=Times(day))


def test_each_run_of_one_arm_is_a_stretch():
    found = find_stretches(log_with(np.repeat([0, 1, 1, 0], 50)))
    assert found.tolist() == [0] * 50 + [1] * 100 + [2] * 50


def test_dates_show_the_stretches_of_a_shuffled_file():
    day = np.random.default_rng(0).permutation(np.repeat(np.arange(6), 50))
    assert find_stretches(log_with(day % 2, day)).tolist() == day.tolist()


def test_half_days_are_stretches_if_either_arm_may_come_first():
    arms, day = np.repeat([0, 1, 1, 0, 0, 1], 50), np.repeat(np.arange(3), 100)
    assert find_stretches(log_with(arms, day)).max() == 3


@pytest.mark.parametrize("day", [None, np.tile(np.repeat(np.arange(4), 50), 2)])
def test_a_file_that_was_sorted_by_arm_has_none(day):
    assert find_stretches(log_with(np.repeat([0, 1], 200), day)) is None


def test_a_logger_that_locks_on_has_none():
    arms = np.repeat([0, 1, 0, 1], 100)
    assert find_stretches(log_with(arms, propensity=0.99)) is None


def test_runs_that_users_explain_are_not_stretches():
    user = np.repeat(np.arange(200), 10)
    arms = np.random.default_rng(0).integers(0, 2, 200)[user]
    assert find_stretches(replace(log_with(arms), users=user)) is None
    assert find_stretches(log_with(arms)) is not None


def test_many_stretches_can_show_a_winner_but_a_few_cannot():
    luck = np.random.default_rng(0)
    assert evaluate(switching(luck, 300, 50, [0.2, 0.1]).log).winner.name == "always 0"
    few = evaluate(log_of(np.repeat([0, 1] * 5, 1500), np.tile(np.arange(3000) < 900, 5), 0.5))
    assert few.winner is None
    assert any("in 10 stretches" in note for note in evaluation_notes(few))
