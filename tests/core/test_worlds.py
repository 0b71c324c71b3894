"""Histories, reward tables, late rewards, and arms that change."""

import tracemalloc

import numpy as np
import pytest
from scipy import stats

from core.engine.simulation import Simulation
from core.live.track import Track
from tests.helpers import experiment, known, log, result, table_track, track

ALWAYS_EXPLORE = {"kind": "epsilon-greedy", "epsilon": 1}


def truths(arm, rounds, run=1):
    played = track([arm], rounds=rounds, run=run)
    return np.array([played.truth(round)[0] for round in range(1, rounds + 1)])


def test_history_counts_toward_neither_reward_nor_regret():
    outcome = result([known(50, 50, 1), known(50, 0, 0)], rounds=10, runs=3)
    assert outcome.reward.tolist() == [10, 10, 10]
    assert outcome.pulls.tolist() == [10, 0]


def test_table_pays_by_round_and_measures_regret_against_the_best_column(tmp_path):
    rows = [[1, 0], [0, 1], [0, 1], [1, 1], [0, 1]]
    greedy = {"kind": "epsilon-greedy", "epsilon": 0, "ties": "first"}
    played = table_track(tmp_path, rows, greedy).rows(1, 5)
    assert played["earned"].tolist() == [1, 1, 1, 2, 2]
    assert played["regret"].tolist() == [-1, 0, 1, 1, 2]


def test_the_best_column_is_judged_on_the_experiments_rounds(tmp_path):
    greedy = {"kind": "epsilon-greedy", "epsilon": 0, "ties": "first"}
    played = table_track(tmp_path, [[1, 0], [1, 1], [0, 1], [0, 1]], greedy, rounds=2)
    assert played.row(2)["regret"] == 0


@pytest.mark.parametrize(("batch", "delay"), [(1, 0), (1, 3), (5, 0), (4, 6), (100, 100)])
def test_rewards_are_usable_exactly_when_the_feedback_rule_says(batch, delay):
    played = track(policy=ALWAYS_EXPLORE, rounds=40, feedback={"batch": batch, "delay": delay})
    rows = played.rows(1, 40)
    for s in range(1, 41):
        usable = rows[[r + delay <= batch * ((s - 1) // batch) for r in range(1, 41)]]
        before, arms = played.explain(s).before, usable["arm"].astype(int)
        assert before.t == len(usable)
        assert before.n.tolist() == np.bincount(arms, minlength=5).tolist()
        assert before.total.tolist() == np.bincount(arms, usable["reward"], 5).tolist()


def test_untried_arms_share_the_pulls_while_rewards_are_pending():
    arms = log(rounds=100, feedback={"batch": 100})["arm"].astype(int)
    assert np.bincount(arms).tolist() == [20] * 5


def test_regret_follows_each_rounds_best_arm():
    falling = {"kind": "bernoulli", "p": 1, "changes": [{"round": 4, "p": 0}]}
    stubborn = {"kind": "epsilon-greedy", "epsilon": 0, "ties": "first"}
    played = log([falling, 0.25], stubborn, rounds=6)
    assert played["reward"].tolist() == [1, 1, 1, 0, 0, 0]
    assert played["regret"].tolist() == [0, 0, 0, 0.25, 0.5, 0.75]


def test_line_and_sine():
    line = {"kind": "bernoulli", "p": 0.2, "drift": {"kind": "linear", "to": 0.6}}
    assert truths(line, 5) == pytest.approx([0.2, 0.3, 0.4, 0.5, 0.6])
    assert truths(line | {"changes": [{"round": 3, "p": 1}]}, 5) == pytest.approx(
        [0.2, 0.3, 1, 0.8, 0.6]
    )
    sine = line | {"drift": {"kind": "sine", "amplitude": 0.1, "period": 4}}
    assert truths(sine, 5) == pytest.approx([0.2, 0.3, 0.2, 0.1, 0.2])


def test_a_walk_has_normal_steps_and_reflects_at_the_bounds():
    free = truths(
        {"kind": "gaussian", "mean": 5, "sd": 1, "drift": {"kind": "walk", "sd": 2}}, 2000
    )
    assert free[0] == 5
    assert stats.kstest(np.diff(free) / 2, "norm").pvalue > 1e-4
    boxed = truths({"kind": "bernoulli", "p": 0.5, "drift": {"kind": "walk", "sd": 3}}, 2000)
    assert stats.kstest(boxed, "uniform").pvalue > 1e-4


def test_arms_that_share_their_changes_share_the_memory_for_them():
    changes = [{"round": round, "p": round % 2} for round in range(2, 2002)]
    made = experiment([{"kind": "bernoulli", "p": 0.5, "count": 1000, "changes": changes}])
    tracemalloc.start()
    played = Track(made.world, made.policies[0], 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 1000 * 2000 / 2  # Half of one number for each arm and change.
    assert played.truth(7).tolist() == [1] * 1000


def test_a_drift_goes_on_from_its_latest_change_whichever_way_a_round_is_reached():
    changes = [{"round": round, "p": 0.1} for round in (10, 20, 30)]
    arm = {"kind": "bernoulli", "p": 0.5, "changes": changes, "drift": {"kind": "linear", "to": 1}}
    played = track([arm], rounds=40)
    for round, since in [(35, 30), (15, 10), (25, 20), (11, 10), (40, 30)]:
        assert played.truth(round)[0] == pytest.approx(0.1 + 0.9 * (round - since) / (40 - since))


def test_a_checkpoint_holds_only_the_rewards_that_are_on_their_way():
    made = experiment(rounds=10**7, feedback={"delay": 10**6})
    simulation = Simulation(made.world, made.policies[0], range(1, 2))
    simulation.play(46)
    assert simulation.save().size < 4000


def test_the_cost_of_always_pulling_the_worst_arm_follows_the_changes():
    falling = {"kind": "bernoulli", "p": 0.9, "changes": [{"round": 11, "p": 0.4}]}
    rising = {"kind": "bernoulli", "p": 0.5, "drift": {"kind": "linear", "to": 0.79}}
    made = experiment([falling, rising], rounds=30)
    simulation = Simulation(made.world, made.policies[0], range(1, 2))
    simulation.play(30)
    gaps = [abs((0.9 if r < 10 else 0.4) - (0.5 + 0.01 * r)) for r in range(30)]
    assert simulation.books.worst_regret == pytest.approx(sum(gaps))
