"""Worlds in which a policy's defaults, or its final pick, could mislead."""

import json

import pytest

from core.experiment.files import Source, save
from tests.helpers import document, result


@pytest.mark.parametrize("kind", ["glr-kl-ucb", "cusum-ucb"])
def test_a_restarting_policy_picks_the_arm_that_it_now_favours(kind):
    rising = {"kind": "bernoulli", "p": 0.05, "changes": [{"round": 4001, "p": 1}]}
    policy = {"kind": kind, "explore": 0.2}
    outcome = result([0.6, rising], policy, rounds=6000, runs=64)
    assert outcome.pulls[0] > outcome.pulls[1]
    assert outcome.picks_best == 1


@pytest.mark.parametrize("offset", [-50, 8, 1000])
def test_softmax_plays_the_same_whatever_is_added_to_the_rewards(offset):
    def regret(offset):
        arms = [{"kind": "gaussian", "mean": offset + gain, "sd": 1} for gain in (0, 0.5, 1)]
        return result(arms, "softmax", rounds=300).regret

    assert regret(offset).tolist() == regret(0).tolist()


def test_cusum_says_when_it_is_blind_and_its_remedy_works(cli, tmp_path):
    def run(**settings):
        falling = {"kind": "bernoulli", "p": 0.09, "changes": [{"round": 40_001, "p": 0.01}]}
        policy = {"kind": "cusum-ucb", "name": "C"} | settings
        made = document([falling, 0.05], [policy], rounds=80_000, runs=32)
        path = save(Source(made), tmp_path / "low.toml").path
        return json.loads(cli("run", path, "--json", quiet=False))

    blind, tuned = run(), run(slack=0.03)
    assert blind["notes"] == [
        "C: It is blind here: no arm's mean moves by more than 0.08, and its slack lets 0.1 pass. "
        "Try slack = 0.03."
    ]
    assert tuned["notes"] == []
    assert tuned["policies"][0]["regret"]["mean"] < blind["policies"][0]["regret"]["mean"]
