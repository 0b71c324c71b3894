"""Arms may have good days of their own, which the first few dates cannot show."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from core.advice.advice import advise
from core.advice.verdict import Outcome
from core.output.advice_sentences import advice_notes, advice_sentence
from tests.core.advice.data import counts, daily, dated, rewards

DAY = {"A": (1000, 50_000), "B": (1300, 50_000)}


@pytest.mark.parametrize("final", [False, True])
def test_one_good_day_is_no_choice(final):
    advice = advise(daily(DAY), final)
    assert advice.verdict.outcome is Outcome.TOO_FEW_DATES
    assert "good days by luck, and 1 date cannot rule that out" in advice_sentence(advice)
    assert "without dates" in advice_notes(advice)[0]


@pytest.mark.parametrize(("clicks", "choice"), [(3300, None), (3700, "B")])
def test_a_final_look_at_one_date_assumes_the_most_wobble(clicks, choice):
    # The gap must pass 1.96 × 0.4 × √2 = 1.11 times the mean: a ratio of 3.5.
    assert advise(daily({"A": (1000, 10**6), "B": (clicks, 10**6)}), final=True).choice == choice


def test_it_waits_about_as_long_as_it_says():
    first = advise(daily(DAY))
    assert f"wait about {first.more_days} more days" in advice_sentence(first)
    assert advise(daily(*[DAY] * (1 + first.more_days))).choice == "B"
    # Identical days settle it a little sooner than the noisy ones that it expects.
    assert advise(daily(*[DAY] * (first.more_days - 1))).choice is None


def test_a_lead_beyond_any_wobble_needs_few_dates():
    assert advise(daily(*[{"A": (1000, 50_000), "B": (5000, 50_000)}] * 2)).choice == "B"


def test_one_level_day_does_not_make_arms_too_alike():
    day = {"A": (100_000, 10**6), "B": (100_100, 10**6)}
    assert advise(daily(day)).verdict.outcome is Outcome.UNDECIDED
    assert advise(daily(*[day] * 7)).verdict.outcome is Outcome.TOO_ALIKE


def test_only_data_without_dates_assumes_steady_arms():
    assert "only dates can show" in advice_sentence(advise(counts(**DAY)))
    assert advice_sentence(advise(daily(*[DAY] * 7))).endswith("however often you have looked.")


def test_the_plotted_evidence_is_that_of_each_days_advice():
    advice = advise(daily(*[DAY] * 6))
    passed = advice.timeline.log_evidence[0] >= np.log(advice.evidence_needed)
    assert passed.tolist() == [advise(daily(*[DAY] * days)).choice == "B" for days in range(1, 7)]


def test_a_final_look_at_a_week_needs_both_a_z_test_and_a_paired_t_test():
    luck, outcomes = np.random.default_rng(0), set()
    for _ in range(60):
        a, b = luck.binomial(2500, [[0.03], [0.035]], (2, 7))
        days = [{"A": (x, 2500), "B": (y, 2500)} for x, y in zip(a, b, strict=True)]
        table = [[clicks.sum(), 7 * 2500 - clicks.sum()] for clicks in (a, b)]
        by_trials = stats.chi2_contingency(table, correction=False).pvalue < 0.05
        by_days = stats.ttest_rel(a, b).pvalue < 0.05
        assert (advise(daily(*days), final=True).choice == "B") == (by_trials and by_days)
        outcomes.add((by_trials, by_days))
    assert {(True, True), (True, False), (False, False)} <= outcomes


@pytest.mark.parametrize(("good_days", "choice"), [([0.05] * 10, "B"), ([0.35, -0.25] * 5, None)])
def test_users_who_all_began_on_one_day_are_judged_by_their_later_days(good_days, choice):
    luck, users = np.random.default_rng(0), 1000
    chances = 0.3 + np.array([np.zeros(10), good_days])
    paid = luck.random((2, 10, users)) < chances[:, :, None]
    arm, day, user = np.indices(paid.shape).reshape(3, -1)
    data = dated(rewards(A=paid[0].ravel(), B=paid[1].ravel()), day.tolist())
    assert advise(replace(data, user=arm * users + user)).choice == choice


def test_a_large_lead_on_days_that_disagree_is_put_down_to_too_few_dates():
    days = [{"A": (180, 6000), "B": (clicks, 6000)} for clicks in (200, 300, 230)]
    assert "3 dates cannot rule that out" in advice_sentence(advise(daily(*days), final=True))
    assert advise(daily(*days)).verdict.outcome is Outcome.TOO_FEW_DATES
