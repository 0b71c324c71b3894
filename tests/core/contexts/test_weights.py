"""Parts of predictions, and learnt weights against the truth."""

import numpy as np
import pytest
from scipy.special import expit

from core.live.parts import parts_of
from core.live.track import Track
from core.live.weights import Contrasts
from core.maths.posteriors import LogitNormalBeliefs
from tests.helpers import AGE, DEVICE, VISITORS, experiment, track

WEIGHTS = [{"age": 0.02, "device": {"phone": 0.5, "desktop": 0.2}}, {"age": -0.01}]


def world_of(kind, **more):
    arms = [
        {"kind": kind, "bias": bias, "weights": weights} | more
        for bias, weights in zip((-1.3, 0.4), WEIGHTS, strict=True)
    ]
    return {"features": [AGE, DEVICE], "arms": arms}


@pytest.mark.parametrize("settings", [{}, {"intercept": False}, {"standardise": False}])
@pytest.mark.parametrize("kind", ["linucb", "squarecb", "logistic-thompson"])
def test_the_parts_add_up_to_the_prediction_that_was_used(kind, settings):
    logistic = kind.startswith("logistic")
    world = VISITORS if logistic else world_of("linear", bias=1000)
    why = track(policy={"kind": kind} | settings, **world).explain(137)
    total = parts_of(why.before, why.world.features, [0, 1]).total
    assert (expit(total) if logistic else total) == pytest.approx(why.terms["prediction"][:2])


def test_a_part_is_the_weight_times_the_distance_from_the_average_visitor():
    policy = {"kind": "linear-epsilon-greedy", "epsilon": 1, "ridge": 1e-6}
    why = track(policy=policy, **world_of("linear", sd=0)).explain(200)
    age, phone, _ = why.before.context
    parts = parts_of(why.before, why.world.features, [0])
    assert parts.average == pytest.approx(-1.3 + 0.02 * 44 + 0.7 * 0.5 + 0.3 * 0.2, abs=1e-5)
    assert parts.added[:, 0] == pytest.approx([0.02 * (age - 44), 0.3 * (phone - 0.7)], abs=1e-5)


def test_only_differences_are_compared_with_the_truth():
    why = track(policy="linucb", **world_of("linear")).explain(5)
    contrasts = Contrasts(why.world.features)
    _, age, device = contrasts.all
    assert (age.step, device.value, device.usual) == (20, "desktop", "phone")
    assert contrasts.effects(why, 0).true == pytest.approx([-1.3 + 0.88 + 0.5, 0.4, -0.3])


def test_arms_of_another_form_have_no_true_weights():
    def known(policy, **world):
        why = track(policy=policy, **world).explain(5)
        contrasts = Contrasts(why.world.features)
        return [contrasts.effects(why, arm).true is not None for arm in range(why.before.arms)]

    assert known("logistic-ucb", **VISITORS) == [True, True, False]
    assert known("linucb", **VISITORS) == [False, False, False]
    assert known("linucb", **world_of("linear", bias="age * age")) == [False, False]


def coverage(policy, world, runs, round):
    made = experiment(policies=[policy], rounds=round, **world)
    contrasts, covered = Contrasts(made.world.features), []
    for run in range(1, runs + 1):
        why = Track(made.world, made.policies[0], run).explain(round)
        for effects in (contrasts.effects(why, arm) for arm in range(2)):
            covered.append(np.abs(effects.learnt - effects.true) <= effects.margins)
    return np.mean(covered, axis=0)


@pytest.mark.parametrize(
    ("policy", "world"),
    [
        ({"kind": "linear-epsilon-greedy", "epsilon": 1}, world_of("linear", sd=2)),
        ({"kind": "logistic-thompson", "alpha": 100}, world_of("logistic")),
    ],
)
def test_under_random_pulls_the_intervals_cover_as_often_as_they_claim(policy, world):
    # With 1,000 intervals for each contrast, the standard error is 0.007.
    assert coverage(policy, world, runs=500, round=1000) == pytest.approx(0.95, abs=0.021)


def test_a_policy_that_drops_unlucky_arms_covers_less_often_as_the_manual_says():
    covered = coverage("linucb", world_of("linear", sd=2), runs=500, round=1000)
    assert covered == pytest.approx(0.91, abs=0.03)


def test_a_belief_about_a_rate_has_normal_log_odds():
    beliefs = LogitNormalBeliefs(np.array([-1.0, 0.0]), np.array([0.6, 0.8]))
    assert beliefs.p_best == pytest.approx([0.158655, 0.841345], abs=1e-5)  # Φ(∓1).
    assert beliefs.quantile(0.841345) == pytest.approx(expit([-0.4, 0.8]), abs=1e-5)
    rates = np.linspace(0, 1, 2001)
    densities = beliefs.density(rates)
    assert np.trapezoid(densities, rates) == pytest.approx(1)
    assert np.trapezoid(densities * rates, rates) == pytest.approx(beliefs.mean)
