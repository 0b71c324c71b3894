"""Skipping arms that cannot win makes the same pulls as scoring them all."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.live.session import Session
from core.policies import POLICY_KINDS
from core.policies.run import Reason
from core.policies.skipping import Rising
from tests.helpers import experiment, known, result, track

SKIPPING = [kind for kind, policy in POLICY_KINDS.items() if issubclass(policy, Rising)]
NEW_PARAMETERS = {
    "ucb1": {"c": 9, "clock": "round"},
    "kl-ucb": {"c": 30},
    "bayes-ucb": {"alpha": 40},
    "gittins": {"alpha": 40},
    "moss": {"scale": 4},
}
RATES = st.sampled_from([0, 0.02, 0.5, 0.5, 0.98, 1])  # Few, so that ties are common.
ARMS = st.one_of(
    RATES,
    st.builds(known, st.just(12), st.sampled_from([0, 12]), st.just(0.5)),
    st.builds(
        lambda p: {"kind": "bernoulli", "p": p, "changes": [{"round": 60, "p": 1 - p}]}, RATES
    ),
    st.just({"kind": "beta", "a": 2, "b": 2}),
)


@pytest.mark.parametrize("kind", SKIPPING)
@settings(max_examples=8)
@given(
    arms=st.lists(ARMS, min_size=1, max_size=9),
    feedback=st.fixed_dictionaries({"batch": st.integers(1, 9), "delay": st.integers(0, 9)}),
    ties=st.sampled_from(["random", "first"]),
    fork=st.integers(1, 100),
)
def test_every_pull_is_the_one_that_scoring_all_the_arms_gives(kind, arms, feedback, ties, fork):
    """An explanation scores every arm afresh."""
    parameters = NEW_PARAMETERS.get(kind, {})
    branch = {"policy": "it", "round": fork, "arm": "A", "reward": 1, "parameters": parameters}
    policy = {"kind": kind, "name": "it", "ties": ties}
    made = experiment(arms, [policy], rounds=130, feedback=feedback, branches=[branch])
    played = Session(made, 1).tracks[-1]
    for round in range(1, 131):
        why = played.explain(round)
        if why.reason != Reason.FORCED:
            assert (why.arm, why.reason) == (why.before.arm, why.before.reason), round


def test_ucb1_pulls_alike_whether_it_skips_or_not():
    """It skips in a run alone, and scores every arm in a wide block."""
    world = {"arms": np.linspace(0.1, 0.9, 30).tolist(), "rounds": 50_000}
    batch = result(runs=8, **world)
    assert [track(run=run, **world).row(50_000)["regret"] for run in (1, 8)] == [*batch.regret[::7]]
