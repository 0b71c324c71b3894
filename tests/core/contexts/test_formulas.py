"""Parameters of arms that are formulas."""

import math

import pytest

from core.batch.chunks import Job
from core.batch.runner import Batch
from core.batch.verdicts import compare
from core.experiment.editing import arm_of_kind
from core.output.verdicts import comparison_verdict
from core.world.distributions import ARM_KINDS
from tests.helpers import AGE, DEVICE, experiment, log, problems, result, results, track, visitors


def paying(formula):
    return {"kind": "constant", "value": formula}


def test_the_clocks_count_as_documented():
    arms = [paying("1000 * round + 100 * pulls + idle + T / 100")] * 2
    rewards = log(arms, "round-robin", rounds=5)["reward"]
    assert rewards == pytest.approx([1001.05, 2002.05, 3102.05, 4102.05, 5202.05])


def test_conditions_and_functions():
    text = '(sigmoid(age / 50) if device == "phone" and not 30 <= age < 50 or age > 65 else -1)^3'
    played = track([paying(text)], "uniform", features=[AGE, DEVICE])
    expected = []
    for visitor in visitors(played, range(1, 101)):
        age, phone = visitor["age"], visitor["device"] == "phone"
        chosen = (phone and (age < 30 or age >= 50)) or age > 65
        expected.append((1 / (1 + math.exp(-age / 50))) ** 3 if chosen else -1)
    assert played.rows(1, 100)["reward"] == pytest.approx(expected)


def test_a_formula_with_no_names_is_a_number():
    [arm] = experiment([{"kind": "bernoulli", "p": "1 / 4"}]).world.arms
    assert arm.steady
    assert arm.values["p"] == 0.25


def test_a_change_takes_over_from_a_formula():
    arm = paying("round") | {"changes": [{"round": 3, "value": -1}]}
    assert log([arm], "uniform", rounds=4)["reward"].tolist() == [1, 2, -1, -1]


def test_formulas_that_differ_only_in_their_numbers_share_their_code():
    first, second = experiment([paying("2 * round"), paying("3.5 * round")]).world.arms
    assert first.values["value"].shape is second.values["value"].shape


@pytest.mark.parametrize(
    ("arm", "cause"),
    [
        ({"kind": "bernoulli", "p": "round / 4"}, "round 5: arm B: p came to 1.25"),
        ({"kind": "bernoulli", "p": "sqrt(3 - round) / 2"}, "round 4: arm B: p came to nan"),
        ({"kind": "binomial", "n": "1 + 4 / round", "p": 1}, "round 3: arm B: n came to 2.33333"),
        ({"kind": "uniform", "low": "round", "high": 6}, "round 7: arm B: low (7) is above high"),
    ],
)
def test_a_value_out_of_range_stops_the_run_and_is_not_clipped(arm, cause):
    made = experiment([0.5, arm], ["uniform"])
    batch = Batch([Job(made.world, made.policies[0], 3)])
    list(batch.run())
    assert cause in str(list(batch.failures.values()))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("agee / 100", 'unknown name "agee". Did you mean "age"?'),
        ("device / 2", 'uses the category device as a number. Write device == "phone"'),
        (
            '1 if device == "fone" else 0',
            'gives device the unknown value "fone". Did you mean "phone"?',
        ),
        ('1 if age == "old" else 0', "compares the number age with the text"),
        ("uniform()", 'has no function "uniform"'),
        ("__import__('os').getpid()", "may hold only"),
        ("age.real", "may hold only"),
        ("0.5 +", "cannot be read"),
        ("3 / 2", "must be a number from 0 to 1, not 1.5"),
    ],
)
def test_mistakes_are_named(text, message):
    assert message in problems([{"kind": "bernoulli", "p": text}], features=[AGE, DEVICE])


def test_a_formula_cannot_also_drift():
    arm = {"kind": "bernoulli", "p": "1 / round", "drift": {"kind": "walk", "sd": 0.1}}
    assert "cannot move a formula" in problems([arm])


NORMAL = {"draw": "normal", "mean": 0, "sd": 1}


@pytest.mark.parametrize("kind", ARM_KINDS)
def test_any_parameter_of_any_arm_can_be_a_formula(kind):
    """One that always gives the default changes no reward, and all that follows can be told."""
    plain = arm_of_kind(kind)
    numbers = {key: value for key, value in plain.items() if isinstance(value, int | float)}
    for key, value in numbers.items():
        arms = [plain | {key: f"{value} + 0 * pulls"}, {"kind": "logistic", "weights": NORMAL}]
        made = experiment(arms, ["round-robin", "ucb1"], features=[AGE], rounds=20, runs=10)
        outcomes = results(made)
        assert "nan" not in comparison_verdict(compare(outcomes)).sentence
        usual = result([plain, arms[1]], "round-robin", features=[AGE], rounds=20, runs=10)
        assert outcomes[0].reward.tolist() == usual.reward.tolist()


def test_drawn_weights_and_a_drawn_bias_get_a_verdict():
    arms = [{"kind": "logistic", "bias": NORMAL, "weights": NORMAL, "count": 2}]
    made = experiment(arms, ["oracle", "uniform"], features=[DEVICE], rounds=50, runs=300)
    assert compare(results(made)).winner == "oracle"
