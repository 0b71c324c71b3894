"""The contextual policies, against direct solves and published figures."""

import math

import numpy as np
import pytest
from scipy import optimize, special

from core.engine.simulation import Simulation
from core.policies import POLICY_KINDS
from tests import helpers
from tests.helpers import AGE, DEVICE, VISITORS, problems, result, standard_error, track

CONTEXTUAL = [kind for kind, policy in POLICY_KINDS.items() if policy.reads_context]
LINEAR = [kind for kind in CONTEXTUAL if not POLICY_KINDS[kind].models_log_odds]
ROUND = 60
LATE = {"batch": 7, "delay": 5}


def inputs(why):
    """1, then age in standard units, then the two devices."""
    age, *devices = why.before.context
    return np.array([1, (age - 44) / (52 / math.sqrt(12)), *devices])


def known_pulls(played, arm):
    whys = [played.explain(round) for round in range(1, played.world.known_after(ROUND - 1) + 1)]
    return [(inputs(why), why.row["reward"]) for why in whys if why.arm == arm]


def ridge_solution(played, ridge=1):
    """Each arm's prediction and doubt in `ROUND`."""
    x, found = inputs(played.explain(ROUND)), []
    for arm in range(3):
        a, b = ridge * np.eye(4), np.zeros(4)
        for seen, reward in known_pulls(played, arm):
            a, b = a + np.outer(seen, seen), b + reward * seen
        found.append((x @ np.linalg.solve(a, b), math.sqrt(x @ np.linalg.solve(a, x))))
    return np.transpose(found)


@pytest.mark.parametrize("feedback", [{}, LATE])
@pytest.mark.parametrize("kind", LINEAR)
def test_predictions_are_those_of_ridge_regression(kind, feedback):
    played = track(policy={"kind": kind, "ridge": 3}, feedback=feedback, **VISITORS)
    terms = played.explain(ROUND).terms
    assert [terms["prediction"], terms["w"]] == pytest.approx(ridge_solution(played, 3))


def test_linucb_adds_alpha_doubts():
    played = track(policy={"kind": "linucb", "alpha": 0.7}, **VISITORS)
    predictions, doubts = ridge_solution(played)
    assert played.explain(ROUND).scores == pytest.approx(predictions + 0.7 * doubts)


def test_linear_thompson_uses_the_doubt_as_an_sd():
    played = track(policy="linear-thompson", **VISITORS)
    whys = [played.explain(round) for round in range(1, 400)]
    nudges = [(why.scores - why.terms["prediction"]) / why.terms["w"] for why in whys]
    assert np.std(nudges) == pytest.approx(0.5, abs=4 * 0.5 / math.sqrt(2 * np.size(nudges)))


def test_linear_epsilon_greedy_leaves_the_best_prediction_with_chance_epsilon():
    played = track(policy={"kind": "linear-epsilon-greedy", "epsilon": 0.3}, **VISITORS)
    chances = np.full(3, 0.1)
    chances[ridge_solution(played)[0].argmax()] = 0.8
    assert played.explain(ROUND).before.chances() == pytest.approx(chances)


def test_squarecb_weighs_inverse_gaps():
    played = track(policy="squarecb", **VISITORS)
    predictions, _ = ridge_solution(played)
    chances = 1 / (3 + 10 * math.sqrt(ROUND) * (predictions.max() - predictions))
    chances[predictions.argmax()] += 1 - chances.sum()
    assert played.explain(ROUND).scores == pytest.approx(chances)


def laplace_steps(pulls):
    mean, precision = np.zeros(4), np.eye(4)
    for x, y in pulls:
        gain = np.linalg.solve(precision, x)

        def excess(z, before=mean @ x, variance=x @ gain, y=y):
            return z - before - variance * (y - special.expit(z))

        p = special.expit(optimize.brentq(excess, -99, 99))
        mean, precision = mean + gain * (y - p), precision + p * (1 - p) * np.outer(x, x)
    return mean, precision


@pytest.mark.parametrize("feedback", [{}, LATE])
@pytest.mark.parametrize("kind", ["logistic-ucb", "logistic-thompson"])
def test_the_logistic_model_takes_laplace_steps(kind, feedback):
    played = track(policy={"kind": kind, "alpha": 0.7}, feedback=feedback, **VISITORS)
    why = played.explain(ROUND)
    x, z = inputs(why), why.terms.get("Z", np.ones(3))
    for arm in range(3):
        mean, precision = laplace_steps(known_pulls(played, arm))
        w = math.sqrt(x @ np.linalg.solve(precision, x))
        assert why.scores[arm] == pytest.approx(special.expit(mean @ x + 0.7 * w * z[arm]))


@pytest.mark.parametrize(
    ("kind", "regret", "error"), [("logistic-thompson", 65.5, 0.7), ("logistic-ucb", 41, 1.2)]
)
def test_the_news_case_of_russo_and_others(kind, regret, error):
    normal = {"draw": "normal", "mean": 0, "sd": 1}
    found = result(
        [{"kind": "logistic", "bias": normal, "weights": normal, "count": 3}],
        {"kind": kind, "standardise": False},
        features=[{"name": "x", "kind": "bernoulli", "p": 1 / 6, "count": 6}],
        rounds=5000,
        runs=400,
    ).regret
    assert found.mean() == pytest.approx(regret, abs=4 * math.hypot(error, standard_error(found)))


def shop(kind, times=1, plus=0, pay_times=1, pay_plus=0):
    """The same three arms, with the feature and the rewards in other units."""
    arms = []
    for bias, slope in [(0.5, -1), (0, 0), (-0.5, 1)]:
        line = {"bias": bias - slope * plus / times, "weights": {"x": slope / times}}
        if kind == "linear":
            weights = {"x": pay_times * slope / times}
            line = {"bias": pay_times * line["bias"] + pay_plus, "weights": weights}
            line["sd"] = pay_times
        arms.append({"kind": kind} | line)
    feature = {"name": "x", "kind": "uniform", "low": plus, "high": plus + times}
    return {"arms": arms, "features": [feature], "rounds": 300, "runs": 20}


@pytest.mark.parametrize("units", [{"times": 1000}, {"plus": 1000}])
@pytest.mark.parametrize("kind", CONTEXTUAL)
def test_the_unit_of_a_feature_does_not_matter(kind, units):
    plain, other = (result(policy=kind, **shop("logistic", **each)) for each in ({}, units))
    assert other.regret == pytest.approx(plain.regret, rel=1e-6)


@pytest.mark.parametrize("units", [{"pay_times": 1000}, {"pay_plus": 1000}])
@pytest.mark.parametrize("kind", LINEAR)
def test_the_unit_of_reward_does_not_matter(kind, units):
    plain, other = (result(policy=kind, **shop("linear", **each)) for each in ({}, units))
    assert other.regret / units.get("pay_times", 1) == pytest.approx(plain.regret, rel=1e-6)


def test_two_segments_need_a_policy_that_sees_them():
    arms = [
        {"kind": "bernoulli", "p": f'0.04 if device == "{device}" else 0.02'}
        for device in ("phone", "desktop")
    ]
    even = DEVICE | {"weights": [1, 1]}
    made = helpers.experiment(
        arms, ["logistic-thompson", "thompson"], features=[even], rounds=50_000, runs=16
    )
    seeing, blind = helpers.results(made)
    assert seeing.regret.mean() < blind.regret.mean() / 5


def test_a_million_collinear_rounds_do_not_drift_from_a_direct_solve():
    """A category's columns add up to the intercept, and so does a constant."""
    features = [DEVICE, {"name": "five", "kind": "constant", "value": 5}]
    arm = {"kind": "constant", "value": '0.25 if device == "phone" else 0.75'}
    policy = {"kind": "linucb", "standardise": False}
    made = helpers.experiment([arm], [policy], features=features, rounds=10**6)
    simulation = Simulation(made.world, made.policies[0], range(1, 2))
    simulation.play(10**6 - 1)
    desktops = 2 * (simulation.books.earned - 0.25 * (10**6 - 1))
    kinds = [([1, 1, 0, 5], 10**6 - 1 - desktops, 0.25), ([1, 0, 1, 5], desktops, 0.75)]
    a = np.eye(4) + sum(count * np.outer(x, x) for x, count, _ in kinds)
    b = sum(count * reward * np.array(x) for x, count, reward in kinds)
    learnt = simulation.peek().policy.learnt(0)
    assert learnt.weights == pytest.approx(np.linalg.solve(a, b), abs=1e-8)
    assert learnt.covariance == pytest.approx(np.linalg.inv(a), abs=1e-8)


def test_what_is_learnt_is_given_in_the_users_units():
    arm = {"kind": "linear", "bias": 100, "sd": 0.1, "weights": {"age": -2}}
    played = track([arm], "linucb", features=[AGE], rounds=20_000)
    assert played.explain(20_000).before.learnt(0).weights == pytest.approx([100, -2], rel=1e-3)


def test_a_model_past_the_limit_is_refused():
    many = {"name": "x", "kind": "bernoulli", "p": 0.5, "count": 2000}
    arms = [{"kind": "bernoulli", "p": 0.5, "count": 13}]
    assert "at most 50,000,000" in problems(arms, ["linucb"], features=[many])
