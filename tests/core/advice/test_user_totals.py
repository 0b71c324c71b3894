"""Users who return more often can spend less a visit, and more in all."""

from dataclasses import replace

import numpy as np
import pytest

from core.output.advice_sentences import advice_sentence
from core.studies.advice import advise
from tests.core.advice.data import rewards


def shoppers(visits):
    """Oak's 100 users spend 10 on their one visit, on average, and Elm's 8 on each of theirs."""
    spread = np.tile([-1, 1], 50)
    data = rewards(Oak=10 + spread, Elm=np.repeat(8 + spread, visits))
    return replace(data, user=np.r_[:100, np.repeat(np.arange(100, 200), visits)])


@pytest.mark.parametrize("final", [False, True])
def test_no_choice_where_totals_rank_the_arms_otherwise(final):
    advice = advise(shoppers(visits=2), final=final)
    assert advice.choice is None
    assert "1 against 2 trials and a total of 10 against 16" in advice_sentence(advice)


def test_more_visits_that_leave_the_order_alone_do_not_stop_a_choice():
    assert advise(shoppers(visits=[2] * 10 + [1] * 90)).choice == "Oak"
