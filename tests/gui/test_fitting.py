import ast

import pytest
from PySide6.QtCore import QRect
from PySide6.QtWidgets import QApplication, QWidget

from core.experiment.files import open_example
from core.output.tables import Grid
from gui.plots.view import ChartView
from gui.widgets.table import Table
from gui.widgets.typeset import Typesetter
from tests.helpers import document


def resize(user, width, height):
    user.window.resize(width, height)
    for _ in range(5):  # Nested layouts take a pass each.
        user.settle()


def sticking_out(page):
    """The visible widgets that reach beyond their parents."""
    widgets = [each for each in page.findChildren(QWidget) if each.isVisible()]
    return [
        (each.accessibleName(), each.geometry())
        for each in widgets
        if each.accessibleName()
        and not each.parentWidget().rect().contains(QRect(each.pos(), each.size()))
    ]


@pytest.mark.parametrize("view", ["compare", "sweep", "plan"])
def test_every_part_fits_a_small_window_and_names_its_rows(launch, view):
    source = open_example("five-slots").overridden(runs=10, rounds=100)
    source.document["plan"] = {"runs": 100, "days": 4}
    user = launch(source)
    user.do(view)
    page = user.window.pages.currentWidget()
    for size in (1280, 660), (960, 540):
        resize(user, *size)
        for tab in range(max(page.parts.tabs.count(), 1)):
            page.parts.tabs.setCurrentIndex(tab)
            resize(user, *size)
            assert user.window.size().toTuple() == size
            assert sticking_out(page) == []
            for plot in page.findChildren(ChartView):
                if plot.isVisible() and plot.chart.y.names:
                    assert len(plot.y_axis._tickLevels[0]) == len(plot.chart.y.names)
    assert page.parts.tabs.count() > 1
    resize(user, 1920, 1080)
    # Compare has cards for logs and for stopping too, which stay empty and hidden here.
    drawn = [plot for plot in page.findChildren(ChartView) if plot.chart]
    assert len(drawn) == (5 if view == "compare" else len(page.findChildren(ChartView)))
    assert all(plot.isVisible() for plot in drawn)
    assert not page.parts.tabs.isVisible()


def test_compare_shows_its_last_row_and_no_greyed_button(user, window):
    user.do("compare")
    resize(user, 1366, 768)
    table, bar = window.compare.summary, window.compare.bar
    assert table.isVisible()
    assert table.visualRect(table.model().index(4, 0)).bottom() < table.viewport().height()
    assert (bar.done.isVisible(), bar.button.isVisible()) == (True, False)
    user.type("Runs", 5_000_000)
    assert (bar.done.isVisible(), bar.button.isVisible()) == (False, True)


def test_sweep_opens_on_the_rounds_with_rates_in_its_table(launch):
    policies = [{"kind": "round-robin"}]
    user = launch(document([0.25, 0.75], policies=policies, rounds=200, runs=3))
    user.do("sweep")
    grid = user.window.sweep.table.contents.grid.only(["rounds", "regret_per_round"])
    # Every other pull loses a half.
    assert grid.rows == [[rounds, 0.25] for rounds in (2, 4, 10, 20, 40, 100, 200)]
    assert user.window.model.history.is_saved


def test_a_number_too_long_for_its_field_ends_in_an_ellipsis(user):
    user.click("More settings")
    seed = user.find("Seed")
    assert seed.shown_text == "1"
    user.type(seed, 123456789012345)
    assert seed.shown_text.startswith("12")
    assert seed.shown_text.endswith("…")


def test_a_long_arm_name_does_not_squeeze_the_policies(qtbot):
    qtbot.addWidget(table := Table("Policies"))
    table.resize(330, 100)
    table.show()
    table.show_grid(Grid(["policy", "arm", "paid"], [["thompson", "A long name " * 5, 1]]))
    QApplication.processEvents()
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance("thompson") + 10
    assert table.columnAt(table.viewport().width() - 5) == 2


def test_a_worked_formula_has_no_dash_for_nan_and_no_comma_in_a_number(qapp):
    written = []

    class Recorder(Typesetter):
        def text(self, text, ink="text"):
            written.append(text)
            return super().text(text, ink)

    values = {"a": 1100, "b": float("nan")}
    Recorder(qapp.font(), {}, values).set(ast.parse("Beta(a, b)", mode="eval").body)
    assert {"1\N{NARROW NO-BREAK SPACE}100", "NaN"} <= set(written)
