import numpy as np
import pytest
from scipy import stats

from core.maths.evidence import Lead, Strength


def test_the_interval_is_students_widened_for_an_unseen_failure():
    leader, rival = np.random.default_rng(0).normal([[10], [14]], 2, (2, 50))
    low, high = stats.ttest_rel(rival, leader).confidence_interval(0.99)
    unseen = stats.binomtest(0, 50).proportion_ci(0.99).high
    assert Lead.of(leader, rival, 30, 0.01).interval == pytest.approx(
        ((1 - unseen) * low - unseen * 30, (1 - unseen) * high + unseen * 30)
    )


@pytest.mark.parametrize("runs", [10, 100, 1000])
@pytest.mark.parametrize("failures", [0.5, 2, 3, 4, 8])
def test_a_lead_that_rare_failures_just_cancel_is_seldom_clear(runs, failures):
    """The hardest case: the contenders are equal, and so every clear lead is wrong."""
    chance = failures / runs
    wrong = 0.0
    for seen in range(runs + 1 if runs < 100 else 60):
        risky, steady = (np.arange(runs) < seen).astype(float), np.full(runs, chance)
        leads = Lead.of(risky, steady, 1, 0.05), Lead.of(steady, risky, 1, 0.05)
        if any(lead.strength is Strength.CLEAR for lead in leads):
            wrong += stats.binom.pmf(seen, runs, chance)
    assert wrong <= 0.05


def test_a_steady_lead_waits_for_enough_runs_to_rule_out_a_failure():
    def lead(runs):
        return Lead.of(np.full(runs, 8.0), np.full(runs, 10.0), 4000, 0.05)

    assert (lead(100).strength, lead(100).runs_ahead) == (Strength.UNLESS_A_RARE_FAILURE, 100)
    # The unseen chance is about ln 40 / runs, and must be under 2 / 4,000: 7,380 runs.
    assert lead(100).runs_needed == 10_000
    assert lead(7300).strength is Strength.UNLESS_A_RARE_FAILURE
    assert lead(7400).strength is Strength.CLEAR


def test_rounding_is_no_lead():
    lead = Lead.of(np.full(20, 0.3), np.full(20, 0.1 + 0.2), 0, 0.05)
    assert (lead.strength, lead.runs_needed) == (Strength.IDENTICAL, None)
