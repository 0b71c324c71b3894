"""Advice on small cases, worked by hand."""

import json
from dataclasses import replace
from math import ceil

import numpy as np
import pytest
from scipy import integrate, stats

from core.advice.cells import Cells
from core.advice.leads import Leads
from core.advice.units import Units
from core.advice.verdict import Outcome
from core.basics.problems import InputError
from core.output.advice import advice_grid, advice_record
from core.output.advice_sentences import advice_notes, advice_sentence
from core.output.records import to_json
from core.studies.advice import advise
from tests.core.advice.data import counts, daily, dated, rewards


def leader(advice):
    return advice.names[advice.verdict.leader]


def notes(data):
    return " ".join(advice_notes(advise(data)))


def test_the_posteriors_of_rates(cli, tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("Variant,Visitors,Conversions\nOld,1000,30\nRed,1000,34\nNew,1000,36\n")
    out = json.loads(cli("advise", path, "--json"))
    # One trial in 30 succeeded, so the prior is Beta(1, 29).
    draws = np.random.default_rng(0).beta([31, 35, 37], [999, 995, 993], (400_000, 3))
    new = out["arms"][2]
    assert (new["mean"], new["adjusted_mean"], new["users"]) == (0.036, 0.036, None)
    assert new["p_best"] == pytest.approx((draws.argmax(axis=1) == 2).mean(), abs=0.003)
    assert new["next_share"] == new["p_best"]
    assert new["interval"] == pytest.approx(stats.beta(37, 993).interval(0.95))
    assert new["expected_loss"] == pytest.approx((draws.max(axis=1) - draws[:, 2]).mean(), rel=0.01)
    assert (out["choice"], out["notes"]) == (None, [])
    assert out["advice"].startswith("Keep testing: New leads")
    assert "If you must pick now, take New" in out["advice"]


@pytest.mark.parametrize(("successes", "choice"), [(350, "B"), (348, None)])
def test_a_final_look_is_a_two_sided_test(cli, tmp_path, successes, choice):
    table = [[300, 9700], [successes, 10_000 - successes]]
    assert (stats.chi2_contingency(table, correction=False).pvalue < 0.05) == bool(choice)
    path = tmp_path / "data.csv"
    path.write_text(f"variant,visitors,conversions\nA,10000,300\nB,10000,{successes}\n")
    assert json.loads(cli("advise", path, "--final", "--json"))["choice"] == choice
    assert json.loads(cli("advise", path, "--json"))["choice"] is None


@pytest.mark.parametrize("score", [-30.0, 0.0, 45.0])
def test_the_evidence_is_the_likelihood_ratio_averaged_over_gaps(score):
    size, variance = 5000, 0.04

    def averaged(sd):
        def ratio(gap):
            return np.exp((gap * score - gap**2 * size / 2) / variance) * stats.halfnorm.pdf(
                gap, 0, sd
            )

        return integrate.quad(ratio, 0, 0.05)[0]

    expected = np.mean([averaged(np.sqrt(variance / prior_size)) for prior_size in (30, 1000)])
    leads = Leads(*np.array([[size], [score], [size * variance], [0]]))
    assert np.exp(leads.log_evidence[0]) == pytest.approx(expected)


def test_an_arm_that_was_never_shown_is_left_out_with_a_note():
    data = counts(A=(0, 0), B=(200, 8000), C=(330, 8000))
    assert advise(data).choice == "C"
    assert "left out of the choice: A." in notes(data)
    level = advise(counts(A=(0, 0), B=(30, 1000), C=(30, 1000), D=(0, 0)))
    assert leader(level) == "B"
    assert level.p_best == pytest.approx([0, 0.5, 0.5, 0])
    assert level.next_share == pytest.approx([0.25] * 4)


def test_many_small_arms_without_clicks_do_not_take_the_traffic():
    luck = np.random.default_rng(0)
    clicks = luck.binomial(500_000, 0.0002 * luck.gamma(16, 1 / 16, 200))
    large = {f"large {n}": (each, 500_000) for n, each in enumerate(clicks)}
    advice = advise(counts(**large, **{f"small {n}": (0, 500) for n in range(50)}))
    # They are a fifth of the arms, and nothing sets them apart from the rest.
    assert advice.next_share[200:].sum() < 0.4


def test_a_late_start_is_not_a_broken_split():
    pair = {"A": (90, 3000), "B": (90, 3000)}
    assert "broken" not in notes(daily(pair, *[pair | {"C": (90, 3000)}] * 59, pair))


@pytest.mark.parametrize("control", [(150, 100_000), (2, 2000)])
def test_no_arm_leads_on_the_prior(control):
    data = counts(New=(0, 25), Old=control)
    advice = advise(data)
    assert (advice.choice, leader(advice)) == (None, "Old")
    assert advice.p_best[0] < 0.5
    assert advice_sentence(advice).endswith("give more traffic to New.")
    assert "Barely shown, next to the other arms: New." in notes(data)


def test_one_lucky_click_in_a_small_arm_is_no_choice():
    for final in (False, True):
        assert advise(counts(Old=(100, 100_000), New=(1, 30)), final).choice is None


def test_arms_are_compared_within_days():
    data = daily({"A": (900, 9000), "B": (120, 1000)}, {"A": (20, 1000), "B": (360, 9000)})
    advice = advise(data)
    assert advice.means == pytest.approx([0.092, 0.048])
    assert advice.estimates.means == pytest.approx([0.06, 0.08])
    assert advice.estimates.trials == pytest.approx([3600, 3600])  # 4 × 0.9 × 0.1 of each arm's.
    assert leader(advice) == "B"
    assert "adjusted_mean" in advice_grid(advice).header
    assert "split changed from day to day" in notes(data)


def test_adjusted_means_are_the_least_squares_fit():
    luck = np.random.default_rng(1)
    day = luck.integers(0, 6, 900)
    arm = np.repeat([0, 1, 2], 300)
    day[arm == 2] = luck.integers(4, 6, 300)
    values = luck.normal(day + 0.3 * arm)
    advice = advise(dated(rewards(A=values[:300], B=values[300:600], C=values[600:]), day.tolist()))
    effects = np.linalg.lstsq(np.c_[np.eye(3)[arm], np.eye(6)[day]], values)[0][:3]
    assert np.diff(advice.estimates.means) == pytest.approx(np.diff(effects))
    assert advice.estimates.means.mean() == pytest.approx(values.mean())


def test_a_day_with_one_arm_says_nothing():
    shared = {"A": (50, 1000), "B": (52, 1000)}
    alone, usual = advise(daily({"A": (9000, 20_000)}, shared)), advise(daily(shared))
    assert (alone.choice, leader(alone)) == (None, "B")
    assert np.diff(alone.estimates.means) == pytest.approx(np.diff(usual.means))


def test_arms_that_never_shared_a_day_are_not_compared():
    apart = advise(daily({"A": (100, 5000)}, {"B": (400, 5000)}))
    assert (apart.choice, apart.beliefs) == (None, None)
    assert "A and B never ran on the same day" in advice_sentence(apart)
    late = advise(daily({"A": (90, 5000), "B": (100, 5000)}, {"B": (100, 5000), "C": (400, 5000)}))
    assert "C and A never ran on the same day" in advice_sentence(late)


def test_an_arm_that_has_not_shown_its_large_orders_does_not_lose():
    orders = np.random.default_rng(0).lognormal(4, 1, 90)
    advice = advise(rewards(A=np.r_[orders, np.zeros(8910)], B=np.r_[20, 30, np.zeros(498)]))
    assert advice.choice is None
    assert advice.p_best[1] > 0.05


def test_a_trailing_arms_noise_is_judged_at_the_pairs_mean():
    # The pair's mean is 1.9, and B's 1, so B's standard error of 1 counts as 1.9.
    data = rewards(A=[2] * 900, B=[100] + [0] * 99)
    cells = Cells.of(Units.of_rows(data), by_day=False)
    leads = Leads.by_cell(cells, 0, data).summed(cells.by_arm)
    assert leads.z[1] == pytest.approx(1 / 1.9)
    assert advise(rewards(A=[0, 40] * 500, B=[30] + [0] * 999)).choice == "A"


def test_constant_rewards():
    assert advise(rewards(A=[3] * 60, B=[7] * 60)).choice == "B"
    assert advise(rewards(A=[3] * 3, B=[7] * 3)).choice is None
    assert "under 30 trials" in advice_sentence(advise(rewards(A=[3] * 25, B=[7] * 25)))
    for same in (rewards(A=[0.1] * 70_001, B=[0.1] * 999), counts(A=(0, 30), B=(0, 900))):
        assert advise(same).verdict.outcome is Outcome.NO_VARIATION


def test_a_user_counts_once_however_many_rows_they_have():
    once = rewards(A=[1] * 40 + [0] * 60, B=[1] * 50 + [0] * 50)
    rows = rewards(A=np.repeat(once.total[:100], 20), B=np.repeat(once.total[100:], 20))
    assert advise(rows).choice == "B"
    data = replace(rows, user=np.repeat(np.arange(200), 20))
    advice = advise(data)
    assert advice.choice is None
    assert advice.p_best == pytest.approx(advise(once).p_best)
    first = advice_record(advice)["arms"][0]
    assert (first["trials"], first["users"], first["total"]) == (2000, 100, 800)
    assert "repeated rows: 200 of 200" in notes(data)

    data.user[0] = 199
    assert advise(data).choice is None
    assert "more than one arm: 1 of 200" in notes(data)


def test_rows_stay_the_unit_where_users_try_both_arms():
    rows = rewards(A=[1] * 15 + [0] * 45, B=[1] * 45 + [0] * 15)
    data = replace(rows, user=np.arange(120) % 3)
    assert advise(data).choice == "B"
    assert "each row, not each user" in notes(data)


def test_propensities_undo_a_biased_log():
    # Both arms pay on phones only, and A was shown on nine phones in ten.
    rows = rewards(A=[1] * 900 + [0] * 100, B=[1] * 100 + [0] * 900)
    chances = np.repeat([0.9, 0.1, 0.1, 0.9], [900, 100, 100, 900])
    advice = advise(replace(rows, propensity=chances))
    assert advice.estimates.means == pytest.approx([0.5, 0.5])
    assert advice.estimates.trials == pytest.approx([360, 360])
    assert (advise(rows).choice, advice.choice) == ("A", None)


def test_lower_is_better_mirrors_the_advice():
    lower = advise(replace(counts(A=(400, 1000), B=(500, 1000)), lower_is_better=True))
    higher = advise(counts(A=(600, 1000), B=(500, 1000)))
    assert lower.choice == higher.choice == "A"
    assert lower.p_best == pytest.approx(higher.p_best)
    assert lower.expected_loss == pytest.approx(higher.expected_loss)
    times = rewards(A=[5, 6] * 40, B=[3, 4] * 40)
    assert advise(replace(times, lower_is_better=True)).choice == "B"


def test_the_forecast_traffic_is_about_what_settles_it():
    def after(trials):
        return advise(counts(A=(0.03 * trials, trials), B=(0.034 * trials, trials)))

    more = after(10_000).verdict.more_trials
    assert after(10_000 + more).choice == "B"
    assert after(10_000 + 0.8 * more).choice is None
    day = {"A": (150, 5000), "B": (170, 5000)}
    days = 2 + ceil(advise(daily(day, day)).more_days)
    assert advise(daily(*[day] * days)).choice == "B"
    assert advise(daily(*[day] * (days - 3))).choice is None


def test_arms_can_be_too_alike_to_matter():
    alike = advise(counts(A=(100_000, 10**6), B=(100_100, 10**6)))
    assert alike.choice is None
    assert "too alike" in advice_sentence(alike)
    assert "are level" in advice_sentence(advise(counts(A=(100, 1000), B=(100, 1000))))


@pytest.mark.parametrize(
    ("trials", "broken"),
    [((20_000, 18_000), True), ((20_000, 19_800), False), ((9000, 1000), False)],
)
def test_a_broken_split_is_noted_and_a_deliberate_one_is_not(trials, broken):
    said = notes(counts(A=(100, trials[0]), B=(100, trials[1])))
    assert "50/50 split, it is broken" in said if broken else said == ""


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "data",
    [
        counts(A=(3e13, 1e15), B=(3.1e13, 1e15)),
        counts(A=(5, 5), B=(9, 9)),
        counts(A=(1, 1), B=(0, 1)),
        counts(A=(3, 10)),
        counts(A=(3, 10), B=(0, 0)),
        counts(**{f"arm {n}": (n % 7, 100 + n) for n in range(1000)}),
        daily({"A": (2, 1), "B": (0, 0)}, {"A": (4, 150), "B": (3, 70)}),
        daily({"A": (2, 10)}, {"A": (4, 15)}),
        daily({"A": (2, 10), "B": (3, 10)}, {"C": (4, 15)}),
        dated(rewards(A=[1.5, 2], B=[2, 4], C=[9]), [0, 0, 0, 0, 1]),
        rewards(A=[2.5], B=[-1]),
        rewards(A=[2.5]),
        rewards(A=[1e12, 1e12 + 1e5], B=[1e12, 1e12 - 1e5]),
    ],
)
def test_odd_data_gets_a_sound_answer(data):
    record = json.loads(to_json(advice_record(advise(data))))
    assert sum(arm["p_best"] for arm in record["arms"]) == pytest.approx(1, abs=1e-4)
    assert "–" not in record["advice"]


def test_data_without_trials_is_refused():
    with pytest.raises(InputError, match="No arm has any trials"):
        advise(counts(A=(0, 0), B=(0, 0)))


def test_a_final_look_forecasts_no_more_traffic():
    data = counts(Oak=(30, 1000), Elm=(33, 1000))
    assert "more trials" in advice_sentence(advise(data))
    assert "more trials" not in advice_sentence(advise(data, final=True))


def test_an_interval_goes_below_zero_only_if_a_reward_does():
    def lowest(least):
        advice = advise(rewards(Oak=[least] + [0] * 48 + [900], Elm=[0] * 49 + [5]))
        return advice_record(advice)["arms"][1]["interval"][0]

    assert lowest(0) == 0
    assert lowest(-1) < 0
