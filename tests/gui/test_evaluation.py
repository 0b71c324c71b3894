"""Evaluating a log from the import dialog."""

import threading

import pytest
from PySide6.QtCore import Qt

from core.data.logged import read_logged
from gui.data.evaluation_window import EvaluationWindow
from tests.core.data.files import options
from tests.gui.test_import_dialog import opened
from tests.test_evaluate import offers_file


def test_a_log_is_evaluated_and_then_again_with_a_feature(user, answers, tmp_path):
    dialog = opened(user, answers, offers_file(tmp_path))
    user.select("Arm", "offer")
    user.click("Evaluate")
    assert "No rule is known" in dialog.findChild(EvaluationWindow).sentence.text()

    features = user.find("Features of the log")
    assert [features.item(row).text() for row in range(features.count())] == ["device"]
    features.item(0).setCheckState(Qt.CheckState.Checked)
    user.click("Evaluate")
    [window] = dialog.findChildren(EvaluationWindow)
    assert "choosing by visitor beats the best single arm" in window.sentence.text()
    assert window.table.contents.grid.rows[1][:2] == ["learnt", pytest.approx(0.6)]
    assert window.table.contents.texts[1][:2] == ("learnt", "60.00%")
    assert window.card.chart.y.names[-2:] == ("learnt", "logged")
    assert window.card.isVisible()


def test_a_refusal_is_shown_and_a_summary_has_no_button(user, answers, tmp_path):
    (path := tmp_path / "log.csv").write_text("arm,reward\n" + "A,1\n" * 50 + "B,0\n" * 50)
    dialog = opened(user, answers, path)
    user.click("Evaluate")
    window = dialog.findChild(EvaluationWindow)
    assert "shares vary with time" in window.problem.text()
    assert not window.card.isVisible()
    assert window.problem.height() < window.height() < 300
    user.select("This file is", "A summary: trials and successes")
    assert not dialog.evaluate_button.isVisible()


def test_it_can_be_cancelled_and_run_again(user, tmp_path):
    log, allowed = read_logged([offers_file(tmp_path)], options(arm="offer")), threading.Event()

    def read():
        allowed.wait(30)
        return log

    window = EvaluationWindow(user.window, read)
    window.show()
    first = window.runner.study
    assert window.bar.button.text() == "Cancel"
    user.click(window.bar.button)
    assert window.bar.status.full_text == "Cancelled."
    allowed.set()
    user.click(window.bar.button)
    assert window.card.isVisible()
    assert not first.complete
