import json
from dataclasses import replace
from itertools import islice
from math import hypot, sqrt

import numpy as np
import pytest
from scipy import stats

from core.maths.posteriors import BetaBeliefs
from core.plan.assess import Assessor
from core.plan.designs import Design, play
from core.plan.draws import Draws, Scenario
from core.plan.model import read_plan
from core.plan.shares import thompson_shares
from tests.helpers import experiment, known, result, standard_error

RATES = [0.030, 0.033, 0.036]


def plan(rates=RATES, **settings):
    return read_plan({"plan": {"rates": rates} | settings}, None)


def last_day(made, design, test_days=1):
    days = play(made, design, Draws(made, Scenario.REAL, made.runs), test_days)
    return next(islice(days, made.days - 1, None))


def test_the_three_rates(cli):
    out = json.loads(
        cli("plan", "--rates", "0.030,3.3%,0.036", "--visitors", 5000, "--days", 14, "--json")
    )
    even, roll_out, thompson, top_two = out["designs"]
    assert [design["kind"] for design in out["designs"]] == list(Design)
    assert (even["lost"], thompson["lost"]) == (
        pytest.approx(210, abs=0.01),
        pytest.approx(71, abs=4),
    )
    assert [even["picks_best"], thompson["picks_best"]] == pytest.approx([0.96] * 2, abs=0.015)
    for design in (even, roll_out, thompson, top_two):
        # Both the threshold (4,000 runs) and the check (2,000) are samples.
        assert design["false_positive_rate"] == pytest.approx(0.05, abs=3 * sqrt(0.0475 * 3 / 4000))
        assert design["conversions"] + design["lost"] == pytest.approx(2520, abs=5)
    assert thompson["bias"][0] < -0.0005 < even["bias"][0]
    assert out["winner"] == "thompson"
    assert out["verdict"].startswith("Thompson loses the fewest conversions: ")
    assert "An even split has the most power" in out["verdict"]


def test_an_even_split_agrees_with_normal_theory():
    [even] = Assessor(plan(runs=10_000)).assess([Design.EVEN_SPLIT])

    def power(days):
        # Dunnett's one-sided 5% point for two comparisons with a control is 1.916.
        return stats.norm.cdf(
            0.006 / sqrt((0.03 * 0.97 + 0.036 * 0.964) / (days * 5000 / 3)) - 1.916
        )

    assert even.power.threshold == pytest.approx(1.916, abs=0.05)
    assert even.power.chance == pytest.approx(power(14), abs=0.01)
    # Theory gives 79.6% at 8 days, so sampling error decides between 8 and 9.
    assert power(8) == pytest.approx(0.796, abs=0.001)
    assert even.days_needed in (8, 9)


@pytest.mark.parametrize(
    "pairs",
    [
        [(1, 1)] * 3,
        [(6, 16), (11, 21), (21, 31)],
        [(1, 300), (40, 9000), (4e5, 9e7)],
        [(3e7, 1e9), (3.001e7, 1e9), (90, 3000)],
    ],
)
def test_shares_agree_with_the_debuggers_p_best(pairs):
    a, b = np.array(pairs, float).T
    assert thompson_shares(a[None], b[None])[0] == pytest.approx(
        BetaBeliefs(a, b).p_best, abs=0.005
    )


def test_top_two_shares_agree_with_the_policy():
    arms = [known(400, 100), known(30, 8), known(300, 105), known(200, 56)]
    a, b = np.array([[101.0, 9, 106, 57]]), np.array([[301.0, 23, 196, 145]])
    pulled = result(arms, "top-two-thompson", rounds=1, runs=200_000).pulls
    assert thompson_shares(a, b, 0.5, 4)[0] == pytest.approx(pulled, abs=0.006)


@pytest.mark.parametrize("delay", [0, 1])
@pytest.mark.parametrize("design", Design)
def test_each_design_agrees_with_the_engine_under_batched_feedback(design, delay):
    rates, visitors, days = [0.1, 0.15, 0.2], 90, 8
    policy = {
        Design.EVEN_SPLIT: "round-robin",
        Design.ROLL_OUT: {"kind": "explore-then-commit", "pulls_each": 120},
    }.get(design, design.value)
    feedback = {"batch": visitors, "delay": delay * visitors}
    pulled = result(rates, policy, rounds=visitors * days, runs=6000, feedback=feedback).regret
    lost = last_day(
        plan(rates, visitors=visitors, days=days, delay=delay, runs=6000), design, 4
    ).lost
    assert (
        abs(lost.mean() - pulled.mean())
        <= 4 * hypot(standard_error(lost), standard_error(pulled)) + 1e-9
    )


def test_updates_least_share_and_swing():
    huge = {"visitors": 10**8, "runs": 100}
    assert last_day(plan(days=3, update_every=3, **huge), Design.THOMPSON).today[
        0
    ] == pytest.approx([1 / 3] * 3, abs=1e-3)
    assert last_day(plan(days=4, update_every=3, least_share=0.1, **huge), Design.THOMPSON).today[
        0
    ] == pytest.approx([0.1, 0.1, 0.8], abs=1e-3)
    swung = last_day(plan(days=2, weekly_swing=0.5, **huge), Design.EVEN_SPLIT)
    assert swung.estimates[0] == pytest.approx(
        np.multiply(RATES, 1 + 0.25 * np.sin(2 * np.pi / 7)), rel=3e-3
    )


def test_imported_rates_are_drawn_for_each_run():
    arms = [
        {"kind": "bernoulli", "p": {"draw": "beta", "a": 1 + won, "b": 1001 - won}}
        for won in (30, 33, 36)
    ]
    rates = Draws(read_plan({}, experiment(arms).world), Scenario.REAL, 20_000).rates
    assert (rates.argmax(axis=1) == 2).mean() == pytest.approx(0.561, abs=0.015)


def test_an_arm_named_control_is_the_control():
    arms = [
        {"name": name, "kind": "bernoulli", "p": p}
        for name, p in (("Red", 0.2), ("Uncontrolled", 0.3), ("Old (control)", 0.1))
    ]
    made = read_plan({}, experiment(arms).world)
    assert (made.names[0], made.rates, made.places) == ("Old (control)", (0.1, 0.2, 0.3), (2, 0, 1))


def test_no_power_when_the_control_is_best_and_no_trouble_with_a_trickle(cli):
    out = json.loads(cli("plan", "--rates", "0.5,0,0.1", "--visitors", 1, "--days", 2, "--json"))
    assert [design["power"] for design in out["designs"]] == [None] * 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--rates", "3,3.3"], "from 0 to 1"),
        (["--rates", "0.1"], "from 2 to 50 rates"),
        (["--rates", "a,b"], "such as 0.03"),
        (["--rates", "0.1,0.2,0.3", "--least-share", 0.4], "cannot each keep"),
        (["--rates", "0.1,0.9", "--weekly-swing", 0.2], "above 1"),
        (["--rates", "0.1,0.2", "--days", 0], "days: must be"),
        (["sutton-barto-2-2"], "needs conversion rates"),
    ],
)
def test_bad_plans(cli, arguments, message):
    assert message in cli("plan", *arguments, fails=True)


def test_a_roll_out_picks_the_arm_that_it_rolled_out():
    [roll_out] = Assessor(plan([0.03, 0.033], runs=20_000)).assess([Design.ROLL_OUT])
    # Seven days give each arm 17,500 visitors.
    chance = stats.norm.cdf(0.003 / sqrt((0.03 * 0.97 + 0.033 * 0.967) / 17_500))
    assert chance == pytest.approx(0.946, abs=5e-4)
    assert roll_out.picks_best == pytest.approx(chance, abs=4 * sqrt(0.946 * 0.054 / 20_000))


def test_tied_arms_are_picked_evenly():
    tied = np.tile([5.0, 1, 5, 5], (9000, 1))
    picks = Draws(plan([0.1] * 4), Scenario.REAL, 9000).leaders(1, np.full(tied.shape, 10), tied)
    assert np.bincount(picks) == pytest.approx([3000, 0, 3000, 3000], abs=4 * sqrt(2000))


@pytest.mark.parametrize("visitors", [50, 10**12])
def test_traffic_is_multinomial(visitors):
    runs, shares = 100_000, np.array([0.2, 0, 0.5, 0.3, 0])
    draws = Draws(plan([0.1] * 5), Scenario.REAL, runs)
    sent = draws.traffic(1, visitors, np.tile(shares, (runs, 1)))
    assert (sent.sum(axis=1) == visitors).all()
    assert sent.mean(axis=0) == pytest.approx(visitors * shares, abs=2 * sqrt(visitors / runs))
    covariance = np.diag(shares) - np.outer(shares, shares)
    assert np.cov(sent.T) / visitors == pytest.approx(covariance, abs=1.5 / sqrt(runs))


@pytest.mark.parametrize("design", Design)
def test_a_run_depends_on_its_seed_and_number_alone(design):
    few, many = (last_day(plan(days=3, runs=runs), design) for runs in (100, 300))
    assert np.array_equal(few.conversions, many.conversions[:100])
    reseeded = last_day(replace(plan(days=3, runs=100), seed=2), design)
    assert not np.array_equal(few.conversions, reseeded.conversions)


def test_no_numpy_generator_is_used(cli, monkeypatch):
    monkeypatch.delattr(np.random, "default_rng")
    printed = cli("plan", "--rates", "0.1,0.3", "--days", 2)
    assert "Thompson" in printed
    assert "That power is for a one-sided test" in printed


def test_the_table_shows_each_designs_threshold(cli):
    arguments = "plan", "--rates", "0.1,0.12"
    even, _, thompson, _ = json.loads(cli(*arguments, "--json"))["designs"]
    assert even["threshold"] == pytest.approx(1.645, abs=0.1)
    assert thompson["threshold"] > 1.85
    [row] = [line for line in cli(*arguments).splitlines() if line.startswith("Thompson  ")]
    assert f" {thompson['threshold']:.2f} " in row


def test_thompson_sends_nobody_to_a_hopeless_arm_of_a_trillion_visitors():
    made = plan([0.03, 0.033], visitors=10**12, days=5, runs=100)
    # Only the first day is split evenly.
    assert last_day(made, Design.THOMPSON).lost.mean() == pytest.approx(0.003 * 5e11, rel=1e-6)


@pytest.mark.parametrize("seed", ["-1", "1.5", '"x"', str(2**63)])
def test_a_file_with_only_a_plan_has_its_seed_checked(cli, tmp_path, seed):
    (path := tmp_path / "plan.toml").write_text(f"seed = {seed}\n[plan]\nrates = [0.1, 0.2]\n")
    assert "seed: must be a whole number" in cli("plan", path, fails=True)
