"""Plan's verdict: what it says, and how often it is wrong."""

import json
import os
import re
from dataclasses import replace
from math import nan, pi, sin

import pytest
from scipy import stats

from core.maths.evidence import RISK
from core.plan.assess import Assessor
from core.plan.designs import Design
from core.plan.model import read_plan
from core.plan.verdict import worst_loss
from core.studies.plan import PlanFindings
from tests.core.test_plan import plan
from tests.helpers import experiment

EVEN, ROLL_OUT, THOMPSON, TOP_TWO = Design
SEEDS = int(os.environ.get("PLAN_SEEDS", 60))


def findings(made):
    return PlanFindings(made, Assessor(made).assess())


def drawn_plan(*betas, **settings):
    arms = [{"kind": "bernoulli", "p": {"draw": "beta", "a": a, "b": b}} for a, b in betas]
    return read_plan({"plan": settings}, experiment(arms).world)


def claims(ranking, named):
    """The pairs (better, worse) that the sentences assert. They may name one rival by itself."""
    if not ranking:
        return set()
    rivals = ranking.leads if ranking.winner else [named]
    return {(ranking.leader, rival) for rival in rivals if ranking.beats(rival)}


def pairs(better, worse):
    return {(one, other) for one in better for other in worse}


# Each has the plan, and then all the true claims about losses and about power.
TRAPS = {
    # The rates are too close for any design to tell apart.
    "all but equal arms": (plan([0.03, 0.030001], days=3), set(), set()),
    # With two arms, Top-two splits evenly. Its power and an even split's differ only by the
    # error of their thresholds.
    "equal power": (
        plan([0.03, 0.036], days=3, test_days=3),
        pairs([THOMPSON], [EVEN, ROLL_OUT, TOP_TWO]),
        pairs([EVEN, ROLL_OUT, TOP_TWO], [THOMPSON]),
    ),
    # A one-day test picks the wrong arm in 0.7% of runs, so 100 runs often show no failure.
    # Student's interval alone then names the roll-out for half of all seeds. Over 100,000 runs
    # it loses 38.3, and Thompson 37.6.
    "a rare wrong roll-out": (
        plan([0.03, 0.043], test_days=1, runs=100),
        pairs([ROLL_OUT, THOMPSON], [EVEN, TOP_TWO]) | {(THOMPSON, ROLL_OUT)},
        pairs([EVEN, TOP_TWO], [ROLL_OUT, THOMPSON]) | {(THOMPSON, ROLL_OUT)},
    ),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_the_verdict_is_seldom_wrong(trap, monkeypatch):
    # The verdict uses neither the days needed nor the false positives.
    monkeypatch.setattr("core.plan.assess.DAYS_SEARCHED", 1)
    monkeypatch.setattr(Assessor, "_false_positive_rate", lambda *_: nan)
    made, true_of_losses, true_of_power = TRAPS[trap]
    wrong = 0
    for seed in range(SEEDS):
        verdict = findings(replace(made, seed=seed)).judgement
        false_of_losses = claims(verdict.losses, EVEN) - true_of_losses
        false_of_power = claims(verdict.power, verdict.losses.leader) - true_of_power
        wrong += bool(false_of_losses or false_of_power)
    print(f"{trap}: wrong for {wrong} of {SEEDS} seeds")
    assert wrong <= RISK * SEEDS


@pytest.mark.parametrize(
    "options", [["--delay", 730], ["--delay", 4], ["--update-every", 5, "--test-days", 5]]
)
def test_designs_that_never_hear_a_result_are_tied(cli, options):
    out = json.loads(cli("plan", "--rates", "10%,13%", "--days", 5, *options, "--json"))
    assert out["winner"] is None
    assert out["verdict"].endswith("so every design is an even split.")


def test_equal_rates_have_no_winner():
    found = findings(plan([0.2, 0.2], days=2))
    assert found.judgement.winner is None
    assert found.verdict.startswith("All the designs lost the same in every run.")


def test_a_short_lead_says_what_was_seen_and_the_runs_that_it_asks_for_settle_it():
    made = plan([0.1, 0.3], visitors=1000, days=20, test_days=2, runs=100)
    short = findings(made)
    assert short.judgement.winner is None
    # One day of even traffic loses 500 × 0.2, and a roll-out has two.
    seen = re.match(
        r"Thompson lost fewer conversions than a roll-out in 100 of 100 runs \((.*) against 200 on "
        r"average\), but that is too few runs to rule out a rare, very bad one\.",
        short.verdict,
    )
    assert float(seen[1]) == pytest.approx(100, abs=2)
    assert "Thompson does beat an even split, which loses 2,000." in short.verdict
    # A failure could cost 4,000, so its chance must be under 1 in 41: that takes 194 runs.
    assert "about 200 runs would settle it" in short.verdict
    assert findings(replace(made, runs=200)).judgement.winner is THOMPSON


def test_no_power_is_given_where_few_runs_count():
    # The second arm is the better one in about 1 run in 90.
    found = findings(drawn_plan((250, 4750), (203, 4797), days=4))
    for design in found.record()["designs"]:
        assert 0 < design["power_runs"] < 100
        assert design["days_for_80_power"] is None
    assert found.grid().only(["power", "time_to_80%_power"]).texts() == [("–", "–")] * 4
    assert re.search(r"better than the control in only \d\d of 2,000 runs", found.verdict)


def test_the_stake_is_everyone_sent_to_the_worst_arm():
    made = plan([0.2, 0.1, 0.5], visitors=100, days=2, weekly_swing=0.5)
    assert worst_loss(made) == pytest.approx(0.4 * 100 * (2 + 0.5 * sin(2 * pi / 7)))


@pytest.mark.parametrize("b", [30, 9000, 10**6, 10**9])
def test_drawn_rates_are_staked_at_one_in_a_billion(b):
    arms = [0, {"kind": "bernoulli", "p": {"draw": "beta", "a": 1000, "b": b}}]
    made = read_plan({"plan": {"visitors": 1, "days": 1}}, experiment(arms).world)
    # Beta(a, b) exceeds x if fewer than a of a + b - 1 uniform numbers are below x.
    assert stats.binom.cdf(999, 999 + b, worst_loss(made)) == pytest.approx(1e-9, rel=1e-3)


def test_a_least_share_that_leaves_nothing_to_steer_is_no_race():
    made = plan([0.03, 0.06], least_share=0.5, runs=100)
    assert findings(made).judgement.losses is None
