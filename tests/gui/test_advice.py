"""The advice window."""

import pytest
from PySide6.QtWidgets import QCheckBox, QDialog, QLabel

from core.charts.chart import Line
from core.studies.advice import advise
from gui.data.advice_window import show_advice
from gui.plots.card import ChartCard
from tests.core.advice.data import counts, daily


def shown(window, data):
    show_advice(window, advise(data), lambda: None)
    return window.findChild(QDialog)


def words(dialog):
    return " ".join(each.text() for each in dialog.findChildren(QLabel))


def test_a_final_look_can_settle_it_and_a_note_is_shown(user, window):
    dialog = shown(window, counts(Old=(600, 20_000), New=(630, 18_000)))
    assert "Keep testing: New" in words(dialog)
    assert "split, it is broken" in words(dialog)
    assert len(dialog.findChildren(ChartCard)) == 1
    user.click(dialog.findChild(QCheckBox))
    assert "Choose New" in words(dialog)


def test_dates_bring_the_rates_and_the_evidence_by_day(window):
    days = [{"Old": (100 + day, 2000), "New": (125 + day, 2000)} for day in range(10)]
    dialog = shown(window, daily(*days))
    _, rates, evidence = (card.chart for card in dialog.findChildren(ChartCard))
    assert rates.x.names[:2] == ("1 May", "2 May")
    assert rates.marks[0].y[[0, 9]] == pytest.approx([0.05, 0.0545])
    assert [text for _, text in rates.describe(0, 0)] == ["2026-05-01", "Old: 5.0%", "New: 6.2%"]
    against_old, enough = (mark for mark in evidence.marks if isinstance(mark, Line))
    chosen = [advise(daily(*days[:count])).choice == "New" for count in range(1, 11)]
    assert (against_old.y >= enough.y[0]).tolist() == chosen
    assert (chosen[0], chosen[-1]) == (False, True)
