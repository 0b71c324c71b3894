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
