"""Each rule against values worked out without it."""

import math

import numpy as np
import pytest

from core.policies.run import Reason
from tests.helpers import (
    experiment,
    known,
    log,
    result,
    results,
    standard_error,
    table_track,
    track,
)

ARTICLE = [known(20, 5), known(30, 10), known(50, 20)]
EPSILONS = [{"kind": "epsilon-greedy", "epsilon": epsilon} for epsilon in (0.3, 0.5, 0.7)]


def test_five_slots_agree_with_a_separate_program():
    outcomes = results(experiment(policies=[*EPSILONS, "ucb1", "thompson"], runs=20_000))
    means = [outcome.reward.mean() for outcome in outcomes]
    assert means == pytest.approx([440.8, 413.5, 384.1, 412.0, 468.3], abs=0.7)


def test_five_slots_agree_with_the_published_table():
    ucb = {"kind": "ucb1", "clock": "round", "start": "assume-success"}
    policies = [policy | {"ties": "first"} for policy in (*EPSILONS, ucb, {"kind": "thompson"})]
    published = [
        (436.46, 20.40),
        (414.29, 15.90),
        (382.96, 16.30),
        (409.08, 21.39),
        (466.38, 22.69),
    ]
    for outcome, (mean, sd) in zip(
        results(experiment(policies=policies, runs=5000)), published, strict=True
    ):
        assert outcome.reward.mean() == pytest.approx(mean, abs=3 * sd / math.sqrt(100))
        assert outcome.reward.std() == pytest.approx(sd, abs=3 * sd / math.sqrt(2 * 99))


def test_ucb1_scores():
    why = track(ARTICLE).explain(1)
    assert why.scores == pytest.approx([0.9286, 0.8874, 0.8292], abs=5e-5)
    assert why.terms["bonus"] == pytest.approx([0.68, 0.55, 0.43], abs=5e-3)
    assert why.arm == 0


def test_ucb1_does_not_swap_t_and_n():
    why = track([known(1, 0.5), known(100, 60)]).explain(1)
    assert why.scores == pytest.approx([3.538, 0.904], abs=5e-4)


def test_assumed_successes_do_not_add_to_t():
    played = track([0, 0], {"kind": "ucb1", "start": "assume-success", "ties": "first"})
    assert played.explain(1).scores.tolist() == [1, 1]
    assert played.explain(3).scores == pytest.approx([0.5 + math.sqrt(math.log(2))] * 2)


def test_ucb1_regret_on_ten_arms():
    regret = result(np.linspace(0.1, 0.9, 10).tolist(), rounds=10_000, runs=1000).regret
    assert 373 - 3 * standard_error(regret) < regret.mean() < 375 + 3 * standard_error(regret)


def test_ucb1_matches_the_textbook_loop_on_a_table(tmp_path):
    rows = np.random.default_rng(0).random((3000, 6)) < [0.17, 0.13, 0.07, 0.27, 0.01, 0.21]
    pulls, sums, chosen = [0] * 6, [0] * 6, []
    for round, row in enumerate(rows, 1):
        bounds = [
            s / n + math.sqrt(1.5 * math.log(round) / n) if n else math.inf
            for s, n in zip(sums, pulls, strict=True)
        ]
        chosen.append(arm := bounds.index(max(bounds)))
        pulls[arm] += 1
        sums[arm] += int(row[arm])
    policy = {"kind": "ucb1", "c": 1.5, "clock": "round", "ties": "first"}
    assert table_track(tmp_path, rows, policy).rows(1, 3000)["arm"].tolist() == chosen


def test_ucb1_scale_defaults_to_twice_the_largest_sd():
    arms = [{"kind": "gaussian", "mean": 0, "sd": sd} for sd in (1, 7)]
    assert experiment(arms).policies[0].values["scale"] == 14
    assert experiment().policies[0].values["scale"] == 1


def test_epsilon_greedy_explores_all_arms_at_its_rate():
    played = log([0, 0, 1], {"kind": "epsilon-greedy", "epsilon": 0.3}, rounds=100_000)
    explored = played["arm"][played["reason"] == Reason.EXPLORE].astype(int)
    assert np.bincount(explored) == pytest.approx([10_000] * 3, abs=4 * math.sqrt(9000))


def test_epsilon_greedy_exploits_the_best_mean_not_the_largest_sum():
    why = track([known(100, 40), known(2, 1)], {"kind": "epsilon-greedy", "epsilon": 0}).explain(1)
    assert why.arm == 1


def test_epsilon_greedy_steps_from_its_initial_estimate():
    policy = {
        "kind": "epsilon-greedy",
        "epsilon": 0,
        "initial": 5,
        "step_size": 0.1,
        "ties": "first",
    }
    played = track([1, 0], policy)
    assert played.explain(3).scores == pytest.approx([4.6, 4.5])
    assert played.explain(4).scores == pytest.approx([4.24, 4.5])


def test_ties_break_evenly_unless_told_otherwise():
    greedy = {"kind": "epsilon-greedy", "epsilon": 0}
    assert result(policy=greedy, rounds=1, runs=10_000).pulls == pytest.approx([0.2] * 5, abs=0.016)
    assert result(policy=greedy | {"ties": "first"}, rounds=1).pulls.tolist() == [1, 0, 0, 0, 0]


def test_thompson_pulls_each_arm_with_its_chance_of_being_best():
    shares = result(ARTICLE, "thompson", rounds=1, runs=100_000).pulls
    assert shares == pytest.approx([0.0944, 0.2574, 0.6482], abs=4 * math.sqrt(0.25 / 100_000))


def test_thompson_turns_a_partial_reward_into_a_coin_flip():
    terms = (
        track([{"kind": "gaussian", "mean": 0.3, "sd": 0}], "thompson", rounds=10_001)
        .explain(10_001)
        .terms
    )
    assert terms["a"] + terms["b"] == 10_002
    assert terms["a"] % 1 == 0
    assert terms["a"] == pytest.approx(3001, abs=4 * math.sqrt(2100))
