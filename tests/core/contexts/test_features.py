"""Visitors, and the arms that weigh their features."""

import json

import numpy as np
import pytest
from scipy import special, stats

from core.experiment.files import Source, save
from tests.helpers import (
    AGE,
    DEVICE,
    VISITORS,
    document,
    experiment,
    log,
    problems,
    result,
    track,
    visitors,
)

ROUNDS = range(1, 401)


def test_features_follow_their_distributions_and_are_independent():
    features = [AGE | {"count": 2}, DEVICE]
    seen = visitors(track([0.5], "uniform", features=features), range(1, 1001))
    first, second = ([visitor[name] for visitor in seen] for name in ("age1", "age2"))
    assert stats.kstest(first, stats.uniform(18, 52).cdf).pvalue > 1e-3
    assert stats.pearsonr(first, second).pvalue > 1e-3
    phones = sum(visitor["device"] == "phone" for visitor in seen)
    assert stats.binomtest(phones, 1000, 0.7).pvalue > 1e-3


def test_all_policies_meet_the_same_visitors_and_each_run_has_its_own():
    blind = visitors(track(policy="ucb1", **VISITORS), range(1, 30))
    assert blind == visitors(track(policy="linucb", **VISITORS), range(1, 30))
    assert blind != visitors(track(policy="ucb1", run=2, **VISITORS), range(1, 30))


def test_regret_is_against_the_best_arm_for_each_visitor():
    played = track(policy="round-robin", **VISITORS)
    regret = 0
    for round, visitor in zip(ROUNDS, visitors(played, ROUNDS), strict=True):
        age, phone = visitor["age"], visitor["device"] == "phone"
        means = [
            special.expit(-2 + 0.04 * age + 0.5 * phone),
            special.expit(1 - 0.03 * age),
            0.1 if phone else 0.3 + age / 200,
        ]
        assert played.explain(round).truth == pytest.approx(means)
        regret += max(means) - means[played.row(round)["arm"]]
    assert played.row(ROUNDS[-1])["regret"] == pytest.approx(regret)
    assert not log(policy="oracle", **VISITORS)["regret"].any()


def test_a_linear_arm_pays_its_line_plus_noise():
    arm = {"kind": "linear", "bias": 3, "sd": 2, "weights": {"age": 0.5}}
    played = track([arm], "uniform", features=[AGE])
    lines = [3 + 0.5 * visitor["age"] for visitor in visitors(played, ROUNDS)]
    noise = played.rows(1, ROUNDS[-1])["reward"] - lines
    assert stats.kstest(noise, stats.norm(0, 2).cdf).pvalue > 1e-3


def test_a_logistic_arm_pays_with_its_chance():
    rewards = log([{"kind": "logistic", "bias": -1}], "uniform", rounds=20_000)["reward"]
    assert stats.binomtest(int(rewards.sum()), 20_000, special.expit(-1)).pvalue > 1e-3


def test_drawn_weights_differ_by_run_arm_and_feature():
    ones = {"name": "x", "kind": "constant", "value": 1, "count": 4}
    draw = {"draw": "normal", "mean": 1, "sd": 1}
    arms = [{"kind": "linear", "sd": 0, "weights": draw, "count": 2}]
    outcome = result(arms, "round-robin", features=[ones], rounds=2, runs=500)
    # The two rewards are the sum of eight independent weights.
    assert stats.kstest(outcome.reward, stats.norm(8, np.sqrt(8)).cdf).pvalue > 1e-3


def test_weights_ignore_letter_case_as_all_keys_do():
    features = [{"name": "OS", "kind": "category", "values": ["iOS"]}]
    arm = {"kind": "linear", "sd": 0, "weights": {"os": {"ios": 4}}}
    assert log([arm], "uniform", features=features)["reward"][0] == 4


def test_weights_can_change_in_a_run():
    two = {"name": "x", "kind": "constant", "value": 2}
    change = {"round": 3, "weights": {"x": -1}}
    arm = {"kind": "linear", "sd": 0, "weights": {"x": 5}, "changes": [change]}
    assert log([arm], "uniform", features=[two], rounds=4)["reward"].tolist() == [10, 10, -2, -2]


def test_there_is_no_best_arm_and_no_lower_bound_where_visitors_differ():
    world = experiment(**VISITORS).world
    assert not world.has_best_arm
    assert world.lower_bound() is None


def weighing(weights):
    return {"arms": [{"kind": "linear", "weights": weights}], "features": [AGE, DEVICE]}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"features": [AGE | {"name": "round"}]}, 'feature 1, name: "round" has a meaning'),
        ({"features": [AGE | {"name": "sqrt"}]}, '"sqrt" has a meaning'),
        ({"features": [AGE, AGE | {"name": "Age"}]}, 'another feature is already named "Age"'),
        ({"features": [{"kind": "constant", "value": 1}]}, "feature 1, name: is missing"),
        ({"features": [AGE | {"kind": "linear"}]}, 'kind: "linear" is unknown'),
        ({"features": [AGE | {"low": 99}]}, "is above high"),
        ({"features": [DEVICE | {"values": ["a", "A"]}]}, "a list of different names"),
        ({"features": [DEVICE | {"weights": [1]}]}, "there are 1 for 2 values"),
        ({"features": [DEVICE | {"weights": [0, 0]}]}, "are all 0"),
        ({"features": [DEVICE | {"count": 1001}]}, "more than the limit of 2,000"),
        (weighing({"agee": 1}), 'weights, agee: unknown key. Did you mean "age"?'),
        (weighing({"device": 1}), "needs weights for its values: { phone = 0.5 }"),
        (weighing({"device": {"fone": 1}}), 'Did you mean "phone"?'),
        (weighing({"age": "old"}), "weights, age: must be a number"),
        (weighing([1, 2]), "weights: must be a table"),
        (weighing({"age": 1}) | {"features": []}, "Add [[features]] first"),
    ],
)
def test_mistakes_are_named(settings, message):
    assert message in problems(**settings)


def test_the_command_line_gives_the_context_and_leaves_out_the_best_arm(cli, tmp_path):
    save(Source(document(policies=["linucb"], runs=3, **VISITORS)), file := tmp_path / "e.toml")
    traced = json.loads(cli("trace", file, "--json", "--from", 5, "--to", 5))
    assert [traced["context"]] == visitors(track(**VISITORS), [5])
    assert json.loads(cli("run", file, "--json"))["policies"][0]["picks_best"] is None


def test_the_first_sample_visitors_are_as_varied_as_all():
    ages = experiment(**VISITORS).world.sample_contexts()[:100, 0]
    assert abs(ages.mean() - 44) < 4 * 15 / np.sqrt(100)
