"""Gaps that move from day to day by more than their trials explain."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from core.advice.advice import advise
from core.advice.leads import Leads
from core.advice.scatter import Periods
from core.data.files import open_sheets
from core.data.options import Options
from core.data.reader import read_with_rows
from core.output.advice_sentences import advice_notes
from tests.core.advice.data import daily


def ads(gaps):
    return daily(*({"A": (1000, 50_000), "B": (1000 + gap, 50_000)} for gap in gaps))


def test_scattered_gaps_get_students_t_test():
    gaps, one = np.array([30.0, -10, 25, 5, 40, -5]), np.ones(1)
    periods = Periods.of(np.zeros(6, int), np.arange(6), np.ones(6), gaps)
    scatter = periods.scatter(lambda terms: terms.sum(keepdims=True), variance=6 * one)
    leads = Leads(6 * one, gaps.sum() * one, 6 * one, 6 * one).allowing_for(scatter)
    assert 2 * stats.norm.sf(leads.z[0]) == pytest.approx(stats.ttest_1samp(gaps, 0).pvalue)


def test_the_same_totals_convince_only_if_the_gap_is_steady():
    steady, wobbling = advise(ads([100] * 6)), advise(ads([400, -200, 300, -150, 350, -100]))
    assert (steady.choice, wobbling.choice) == ("B", None)
    assert steady.p_best[1] > 0.999
    assert wobbling.p_best[1] < 0.9
    assert wobbling.timeline.log_evidence[0][-1] < np.log(wobbling.evidence_needed)
    assert not advice_notes(steady)
    assert "moves over time" in advice_notes(wobbling)[0]


def test_one_tiny_day_raises_no_doubt():
    days = [{"A": (1000, 50_000), "B": (1200, 50_000)}] * 5 + [{"A": (1, 1), "B": (10, 500)}]
    advice = advise(daily(*days))
    assert (advice.choice, advice.unsteady_against) == ("B", [])


def test_a_gap_may_differ_between_segments():
    data = ads([500, 0] * 4)
    data = replace(data, day=data.day // 2, dates=data.dates[:4], segment=data.day % 2)
    assert advise(data).choice == "B"


def test_a_tables_slow_swings_count_for_less_than_the_same_values_shuffled(tmp_path):
    swings = 1040 + 100 * np.sin(np.arange(60) * np.pi / 15)

    def choice(column):
        path = tmp_path / "takings.csv"
        path.write_text("A,B\n" + "".join(f"1000,{value:.2f}\n" for value in column))
        _, data, _ = read_with_rows(open_sheets([path], None)[0], Options(table=True))
        return advise(data, final=True).choice

    assert choice(swings) is None
    assert choice(np.random.default_rng(0).permutation(swings)) == "B"
