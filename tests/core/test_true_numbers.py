"""A plot's numbers are what it was drawn from, and not its marks, which are cut to fit."""

import numpy as np
import pytest
from scipy import stats

from core.charts.advice import advice_charts
from core.charts.evaluation import evaluation_chart
from core.charts.numbers import numbers_of
from core.charts.stopping_run import evidence_chart
from core.evaluation.evaluation import evaluate
from core.live.session import Session
from core.studies.advice import advise
from tests.core.advice.data import counts, daily
from tests.core.evaluation.logs import made
from tests.helpers import experiment


def rows_of(chart):
    header, *rows = numbers_of(chart)
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_an_evaluation_gives_every_rule_its_whole_interval():
    chances = [0.86, *[0.01] * 14]
    found = evaluate(made(np.random.default_rng(0), 600, [0.03] * 15, chances).log)
    chart = evaluation_chart(found)
    rows = rows_of(chart)
    assert len(rows) == 17
    assert {row["rule"]: (row["ci95_low"], row["ci95_high"]) for row in rows} == {
        rule.name: (rule.dr.low, rule.dr.high) for rule in found.rules
    }
    assert max(row["ci95_high"] for row in rows) > chart.x.high


def test_advice_gives_evidence_beyond_the_top_of_its_plot():
    advice = advise(daily(*[{"A": (100, 1000), "B": (200, 1000)}] * 14))
    chart = advice_charts(advice)["Evidence"]
    last = rows_of(chart)[-1]
    assert (last["date"], last["arm"]) == ("2026-05-14", "A")
    assert 10 ** last["log10_evidence"] > 1000 * chart.y.high


def test_posteriors_give_intervals_and_not_outlines():
    advice = advise(counts(Old=(30, 1000), Red=(34, 1000), New=(36, 1000)))
    new = rows_of(advice_charts(advice)["Posteriors"])[-1]
    # One trial in 30 succeeded, so the prior is Beta(1, 29).
    assert (new["arm"], new["expected"]) == ("New", pytest.approx(37 / 1030))
    assert (new["ci95_low"], new["ci95_high"]) == pytest.approx(stats.beta(37, 993).interval(0.95))


def test_a_runs_evidence_keeps_the_early_bounds_that_are_off_its_plot():
    session = Session(experiment((0.6, 0.4), ["lucb"], rounds=400))
    session.go(400)
    while session.busy:
        session.work(1)
    while not (chart := evidence_chart(session, session.tracks[0])).complete:
        pass
    bars = [row["rivals_upper_bound"] for row in rows_of(chart)]
    assert chart.y.high < max(filter(np.isfinite, bars))
