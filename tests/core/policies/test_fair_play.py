"""Worlds in which a policy's defaults, or its final pick, could mislead."""

import pytest

from tests.helpers import result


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
