"""An arm with a heavier tail than its rival's usually seems lower than it is."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from core.advice.advice import advise
from core.advice.cells import Cells
from core.advice.tails import Tails
from core.advice.units import Units
from core.output.advice_sentences import advice_notes
from tests.core.advice.data import rewards

QUANTILES = (np.arange(400) + 0.5) / 400


def test_heaviness_is_one_over_paretos_alpha():
    data = rewards(A=stats.pareto(1.5).ppf(QUANTILES), B=[0, 8] * 50, C=[-3, 0])
    units = Units.of_rows(data)
    tails = Tails.of(units, Cells.of(units, by_day=False))
    assert tails.heaviness == pytest.approx([1 / 1.5, 0, 0], abs=0.01)
    assert tails.step[1:] == pytest.approx([(8 - 4) / 100, 0])


@pytest.mark.parametrize("lower_is_better", [False, True])
def test_a_heavy_tail_that_has_missed_its_top_is_not_called_lower(lower_is_better):
    def advice(**arms):
        return advise(replace(rewards(**arms), lower_is_better=lower_is_better))

    # Both true means are 1, but the heavy arm's top 1% have not come up.
    light = stats.lognorm(1, scale=np.exp(-0.5)).ppf(QUANTILES)
    heavy = stats.lognorm(2.5, scale=np.exp(-3.125)).ppf(0.99 * QUANTILES)
    unlike, alike = advice(A=light, B=heavy), advice(A=light, B=light * heavy.mean())
    assert (unlike.choice, alike.choice) == (None, "B" if lower_is_better else "A")
    assert "large amounts that have not come yet" in advice_notes(unlike)[0]
    assert not advice_notes(alike)
