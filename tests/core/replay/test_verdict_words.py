"""What a replay's verdict says besides its winner."""

import numpy as np

from core.basics.formatting import in_full
from core.batch.verdicts import compare
from core.data.logged import read_logged
from core.data.options import Options
from core.data.replayed import replayable
from core.output.replay import earned_sentence
from core.output.verdicts import comparison_verdict
from tests.core.replay.logs import drawn_log, replaying
from tests.helpers import results


def test_a_close_call_says_who_is_clearly_behind_and_what_the_log_earned():
    log = drawn_log(np.random.default_rng(1), [0.1, 0.9], [1, 1], 1000)
    comparison = compare(results(replaying(log, ["ucb1", "thompson", "uniform"], runs=100)))
    sentence = comparison_verdict(comparison).sentence
    assert comparison.winner is None
    assert "clearly beats uniform." in sentence
    rate = log.rewards.sum() / 1000
    assert f"The log itself earned {rate:g} a row ({rate:.2%})." in sentence


def test_a_small_lead_is_written_without_an_exponent():
    written = [in_full(value) for value in (3.2149e-5, -3e-7, 0, 1234.5, 2e-30)]
    assert written == ["0.0000321", "−0.0000003", "0", "1,234", "2e-30"]


def test_what_a_log_earned_mentions_the_swap_where_lower_is_better(tmp_path):
    (path := tmp_path / "log.csv").write_text("arm,churn\n" + "A,0\nB,0\nA,1\nB,0\n" * 10)
    log = replayable(read_logged([path], Options(lower_is_better=True), ()))
    assert earned_sentence(log) == (
        "The log itself earned 0.75 a row (75.00%). "
        "Policies seek high rewards, so 0 and 1 are swapped."
    )
