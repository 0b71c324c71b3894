"""Quick forms of the simulated tests in scripts/measure_advice.py."""

import runpy
from pathlib import Path

import pytest
from scipy import stats

CASES = runpy.run_path(Path(__file__).parents[3] / "scripts/measure_advice.py")["CASES"]
TESTS = 20


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_advice_chooses_as_often_as_it_should(case, monkeypatch):
    """So few tests can only show a gross miss: one that luck would cause once in 100 times."""
    # The choice uses neither of these, and they would take a third of the time.
    monkeypatch.setattr("core.advice.advice._timeline", lambda *_: None)
    monkeypatch.setattr("core.advice.verdict._trials_needed", lambda *_: None)
    hits = round(case.share(TESTS) * TESTS)
    if case.best:
        assert hits >= stats.binom.ppf(0.01, TESTS, case.power)
    else:
        assert hits <= stats.binom.ppf(0.99, TESTS, 0.05)
