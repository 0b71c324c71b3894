"""A log that switched arm by the day has only as much evidence as it has days."""

import numpy as np
import pytest

from core.batch.replays import Replays
from core.experiment.files import Source
from core.output.verdicts import caveats
from tests.core.replay.logs import log_document, written
from tests.helpers import results

ROWS_A_DAY = 200


def replayed(folder, day, arm, click):
    dates = np.datetime64("2026-03-01") + day
    path = written(folder, date=dates, arm=arm, click=click, propensity=[0.5] * len(day))
    [result] = results(Source(log_document(path, ["ucb1"], runs=50)).experiment())
    return result


def daily_rows(rates):
    """Exactly that share of each day's rows are clicks, and the arms take turns by the day."""
    day, place = np.divmod(np.arange(len(rates) * ROWS_A_DAY), ROWS_A_DAY)
    click = place % 10 < np.round(10 * np.array(rates))[day]
    return day, np.where(day % 2, "B", "A"), 1 * click


def test_days_that_differ_move_their_rows_as_one(tmp_path):
    # Each day is 0.1 off its arm's mean of 0.3, against a variance of 0.21 for a row.
    rows = daily_rows([0.2, 0.2, 0.4, 0.4] * 2)
    shuffled = np.random.default_rng(0).permutation(len(rows[0]))
    result = replayed(tmp_path, *(column[shuffled] for column in rows))
    assert result.job.world.log.clumping == pytest.approx(ROWS_A_DAY * 0.1**2 / 0.21)
    [note] = (note for note in caveats([result]) if "stretch" in note or "promise" in note)
    assert "in 8 stretches" in note


def test_a_few_days_give_a_wider_interval_than_the_same_rows_mixed(tmp_path):
    day, arm, click = daily_rows([0.2, 0.2, 0.4, 0.4] * 2)
    mixed = np.random.default_rng(0).permutation(len(day))
    by_day, by_row = (
        Replays.of(replayed(tmp_path, day, arm[order], click[order]))
        for order in (slice(None), mixed)
    )
    assert by_row.log.stretches is None
    assert np.ptp(by_day.rate_summary().ci95) > 3 * np.ptp(by_row.rate_summary().ci95)
