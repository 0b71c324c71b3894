import csv
import html
import re
import threading
import tomllib

import numpy as np
import pytest
from pyqtgraph import ScatterPlotItem
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QLabel

from core.charts.chart import Area, Axis, Bars, Cells, Chart, Dots
from core.charts.compare import Plot
from core.experiment.files import Source
from core.output.tables import Grid
from gui.plots.view import ChartView
from gui.shell.dialogs import save_slowly
from gui.widgets.table import PADDING, Table
from tests.helpers import document, result, results


@pytest.fixture
def view(user):
    user.do("compare")
    return user.window.compare


def test_results_equal_the_command_lines(view):
    assert view.summary.contents.grid.rows[3][1] == result().reward.mean()
    assert view.verdict.sentence.text().startswith("thompson has the least regret")
    assert "allows for rare bad runs" in view.verdict.notes.text()


def test_the_lower_bound_waits_in_the_regret_plots_menu(user, view):
    def notes():
        return [key.name for key in view.cards[Plot.REGRET].chart.notes]

    assert notes() == ["95% interval of the mean"]
    user.choose("Copy or save the Regret plot", "Show the Lai–Robbins bound")
    assert notes() == ["Lai–Robbins, binds only as t → ∞", "95% interval of the mean"]


def test_an_edit_reruns_only_what_it_affects(user, view):
    before = view.display.findings.started
    user.type("c of policy 4", "0.5")
    assert [
        new.totals is old.totals
        for new, old in zip(view.display.findings.started, before, strict=True)
    ] == [True, True, True, False, True]
    assert np.array_equal(
        view.display.findings.started[3].totals, result(policy={"kind": "ucb1", "c": 0.5}).totals
    )


def test_quick_edits_end_on_the_last_ones_results(user, view):
    for p in (0.1, 0.2, 0.9):
        user.window.model.assign(("arms", 0, "p"), p)
    user.settle()
    assert np.array_equal(
        view.display.findings.started[3].totals, result([0.9, 0.3, 0.3, 0.3, 0.5]).totals
    )


def test_costly_work_waits_and_cancelling_keeps_what_is_done(user, view, qtbot):
    user.type("Runs", 5_000_000)
    assert re.fullmatch(
        r"Out of date\. This takes about .*\. Press Run\.", view.bar.status.full_text
    )
    qtbot.mouseClick(view.bar.button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: not view.stale and len(view.display.findings.started) == 5)
    user.click(view.bar.button)
    assert view.bar.status.full_text.startswith("Cancelled after")
    assert 100 < view.display.findings.started[0].runs < 5_000_000


def test_old_plots_fade_too(user, window, view):
    def contrast():
        plot = view.cards[Plot.REGRET].view
        image = window.grab(plot.rect().translated(plot.mapTo(window, QPoint()))).toImage()
        # One channel fades in proportion, which the grey of a strong colour does not.
        rgba = image.convertToFormat(QImage.Format.Format_RGBA8888)
        return np.ptp(np.frombuffer(rgba.constBits(), np.uint8)[1::4])

    fresh = contrast()
    user.type("Runs", 5_000_000)
    assert contrast() == pytest.approx(0.4 * fresh, abs=2)


def test_the_band_can_show_the_spread_on_log_time(user, view):
    user.select("What the bands show", "Spread of runs")
    user.tick("Log time")
    chart = view.cards[Plot.REGRET].chart
    band = [mark for mark in chart.marks if isinstance(mark, Area)][3]
    low, high = band.y[len(band.y) // 2 - 1 :][:2]
    assert chart.x.log
    assert high - low == pytest.approx(2 * result().regret.std(ddof=1))


def test_the_regret_curve_can_be_the_median(user, view):
    user.select("What the bands show", "Median, quantiles")
    last_line = view.cards[Plot.REGRET].chart.marks[-1]
    assert last_line.y[-1] == pytest.approx(np.median(result(policy="thompson").regret))


def test_the_worst_of_1000_runs_opens_in_live(user, view):
    user.type("Runs", 1000)
    user.choose(view.open_run, "thompson", "Worst")
    player = user.window.player
    assert user.window.live.isVisible()
    assert (
        player.track.row(player.session.cursor)["regret"]
        == result(policy="thompson", runs=1000).regret.max()
    )


def test_a_click_on_a_dot_opens_that_run(user, view):
    dots = [mark for mark in view.cards[Plot.FINAL_REGRET].chart.marks if isinstance(mark, Dots)][
        -1
    ]
    user.click_plot(view.cards[Plot.FINAL_REGRET], dots.x.max(), dots.y[dots.x.argmax()])
    assert user.window.player.track.name == "epsilon-greedy 0.3"
    assert user.window.player.run == view.display.findings.started[0].regret.argmax() + 1


def test_the_table_sorts_and_copies(user, view):
    header = view.summary.horizontalHeader()
    user.click(header.viewport(), pos=QPoint(header.sectionPosition(1) + 20, 8))
    user.click("Copy the table")
    lines = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    rewards = [float(line[1]) for line in lines[1:]]
    assert lines[0][:2] == ["policy", "reward_mean"]
    assert rewards == sorted(rewards)


def test_names_stay_text_everywhere(launch, answers, tmp_path):
    names = ["=1+1", "<b>x</b>"]
    user = launch(
        document(policies=[{"kind": "ucb1", "name": name} for name in names], title="<script>")
    )
    user.do("compare")
    view = user.window.compare
    answers += [tmp_path / "report.html", tmp_path / "runs.csv"]
    user.choose(view.export, "Report")
    user.choose(view.export, "Runs")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert not re.search("<b>|<script|src=|href=", page)
    with (tmp_path / "runs.csv").open() as file:
        assert [row[1] for row in csv.reader(file)][1:3] == ["'=1+1", "<b>x</b>"]
    labels = [each for each in user.window.findChildren(QLabel) if "<b>x" in each.text()]
    assert labels
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in labels)


def test_the_report_holds_the_experiment_that_reproduces_it(cli, tmp_path):
    cli("run", "five-slots", "--runs", 30, "--seed", 5, "--report", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    again = Source(tomllib.loads(html.unescape(re.search("<pre>(.*)</pre>", page, re.DOTALL)[1])))
    assert page.count("<svg") == 5
    assert f">{results(again.experiment())[4].reward.mean():.1f}<" in page


def test_a_sweep_as_a_curve_and_as_a_heat_map(user, window):
    user.do("sweep")
    user.select("Vary: what to vary", "ucb1.c")
    user.select("Vary: spacing", "a list")
    user.type("Vary: values", "0.2, 2, 8")
    [ring] = [
        m for m in window.sweep.card.chart.marks if isinstance(m, Dots) and m.symbol == "ring"
    ]
    assert (ring.x[0], ring.y[0]) == (0.2, result(policy={"kind": "ucb1", "c": 0.2}).regret.mean())
    user.select("and: what to vary", "arms.E.p")
    user.select("The policy that the heat map shows", "ucb1")
    cells, ring, _ = window.sweep.card.chart.marks
    assert isinstance(cells, Cells)
    assert cells.grid.shape == (11, 3)
    assert ring.y == [3]  # With E at 0.3 like the rest, there is nothing to regret.
    assert window.model.document["sweep"]["vary"] == ["ucb1.c=0.2, 2, 8", "arms.E.p=0:1:11"]


def test_a_large_sweep_is_laid_out_off_the_windows_thread(launch):
    user = launch(document(rounds=20, runs=2, sweep={"vary": ["ucb1.c=0:4:20", "arms.E.p=0:1:20"]}))
    user.window.commands["sweep"].trigger()
    assert user.window.sweep.bar.status.full_text == "Laying out 400 points…"
    user.settle()
    assert (user.window.sweep.card.chart.marks[0].grid >= 0).sum() == 400


def test_dots_that_have_no_place_yet_are_left_out(qtbot):
    qtbot.addWidget(view := ChartView())
    marks = [Dots([1, 2], [np.nan, np.nan], "text"), Dots([1, 2, 3], [np.inf, 4, np.nan], "text")]
    view.show_chart(Chart("", Axis("", 0, 5), Axis("", 0, 5), marks))
    view.grab()
    scatters = [item for item in view.items() if isinstance(item, ScatterPlotItem)]
    assert [(dot.pos().x(), dot.pos().y()) for each in scatters for dot in each.points()] == [
        (2, 4)
    ]


def test_a_bar_is_painted_where_its_axes_say(qtbot):
    qtbot.addWidget(view := ChartView())
    view.resize(400, 300)
    bar = Bars(np.array([[0.5, 1, 5, 10]]), ["#ff0000"])
    view.show_chart(Chart("", Axis("", 0, 1), Axis("", 0, 10), [bar]))
    image, plot = view.grab().toImage(), view.box.geometry()
    red = [
        (right, down)
        for right in (0.45, 0.55, 0.95)
        for down in (0.05, 0.45, 0.55)
        if image.pixelColor(
            round(plot.left() + right * plot.width()), round(plot.top() + down * plot.height())
        ).name()
        == "#ff0000"
    ]
    assert red == [(0.55, 0.05), (0.55, 0.45), (0.95, 0.05), (0.95, 0.45)]


def test_a_column_fits_its_widest_name(qtbot):
    qtbot.addWidget(table := Table("Arms", flexible=1))
    table.show_grid(Grid(["", "n"], [["illi", 1], ["WWW", 2]]))
    assert table.columnWidth(0) >= table.fontMetrics().horizontalAdvance("WWW") + 2 * PADDING


def test_a_button_runs_what_would_settle_the_verdict(launch):
    policies = [{"kind": "explore-then-commit", "pulls_each": n, "name": f"{n}"} for n in (20, 21)]
    user = launch(document([1, 0], policies))
    user.do("compare")
    verdict = user.window.compare.verdict
    assert verdict.sentence.text().startswith("20 had less regret in 100 of 100 runs")
    assert verdict.settle.text() == "Run 5,000"
    user.click(verdict.settle)
    assert verdict.sentence.text().startswith("20 has the least regret")
    assert (user.window.model.document["runs"], verdict.settle.isVisible()) == (5000, False)


def exports_on_offer(view):
    menu = view.export.menu()
    menu.aboutToShow.emit()
    return [action.text().split()[0] for action in menu.actions() if action.isEnabled()]


def test_there_is_no_verdict_while_a_policy_has_no_runs(launch, qtbot):
    slow = {"kind": "information-directed", "name": "slow", "samples": 10_000}
    user = launch(document(policies=["uniform", "ucb1", slow], rounds=200_000, runs=20))
    user.do("compare")
    view = user.window.compare
    qtbot.mouseClick(view.bar.button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(
        lambda: view.display is not None and len(view.display.findings.started) == 2, timeout=30_000
    )
    assert view.verdict.sentence.text() == "The verdict comes when the runs are done."
    assert "verdict" not in view.differences.contents.grid.header
    assert exports_on_offer(view) == []
    user.click(view.bar.button)
    assert exports_on_offer(view) == ["Report", "Totals", "Differences", "Runs", "Curves"]
    assert view.verdict.sentence.text() == "No verdict yet: no run of slow has finished."
    assert view.differences.model().rowCount() == 0


def test_an_edit_that_stops_the_runs_withdraws_the_promise_of_a_verdict(launch, qtbot):
    user = launch(document(policies=["uniform", "ucb1"], runs=1_000_000))
    user.do("compare")
    view = user.window.compare
    qtbot.mouseClick(view.bar.button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: "verdict comes" in view.verdict.sentence.text(), timeout=30_000)
    user.type("Rounds", 0)
    assert view.verdict.sentence.text() == "No verdict: these runs were not finished."


def test_a_sweep_offers_the_group_and_follows_it_through_edits(launch):
    user = launch(document([0.5, {"kind": "bernoulli", "p": 0.3, "count": 4}], rounds=50))
    user.do("sweep")
    user.select("Vary: what to vary", "arms.C.p")
    assert "arms.B-E.p moves them all" in user.window.sweep.verdict.notes.text()
    user.select("Vary: what to vary", "arms.B-E.p")
    assert "moves them all" not in user.window.sweep.verdict.notes.text()
    user.window.model.assign(("arms", 0), None)
    assert user.window.model.document["sweep"]["vary"] == ["arms.A-D.p=0:1:11"]


def test_a_blind_policy_says_so_beside_its_row(launch):
    falling = {"kind": "bernoulli", "p": 0.05, "changes": [{"round": 500, "p": 0.02}]}
    rows = launch(document([falling], ["cusum-ucb", "ucb1"])).window.setup.policies.rows
    assert [row.caveat.isVisible() for row in rows] == [True, False]
    assert rows[0].caveat.text().startswith("It is blind here")


def test_the_totals_show_a_few_columns_until_all_are_asked_for(user, view):
    regret = ["regret_mean", "regret_ci95_low", "regret_ci95_high"]
    assert view.summary.contents.grid.header == ["policy", "reward_mean", *regret, "picks_best"]
    user.tick("All columns")
    assert view.summary.contents.grid.header == view.display.summary.header
    assert "reward_sd" in view.summary.contents.grid.header


def test_results_of_an_earlier_set_up_are_not_exported(user, window):
    user.do("compare")
    assert exports_on_offer(window.compare)
    user.do("live")
    window.model.assign(("arms", 0, "p"), 0.9)
    user.settle()
    assert exports_on_offer(window.compare) == []


def test_a_slow_export_does_not_replace_a_later_one(user, window, answers, tmp_path, qtbot):
    started, allowed = threading.Event(), threading.Event()

    def slowly(path):
        started.set()
        allowed.wait(10)
        path.write_text("first")

    answers[:] = [tmp_path / "same.csv"] * 2
    save_slowly(window, "runs", "CSV file", "csv", slowly)
    assert started.wait(10)
    save_slowly(window, "runs", "CSV file", "csv", lambda path: path.write_text("second"))
    qtbot.wait(50)
    allowed.set()
    user.settle()
    assert (tmp_path / "same.csv").read_text() == "second"


def test_a_table_that_is_saved_from_its_own_menu_has_all_its_columns(user, view, answers, tmp_path):
    assert "reward_sd" not in view.summary.contents.grid.header
    view.summary.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    answers.append(path := tmp_path / "totals.csv")
    user.choose("Copy or save the table", "Save as CSV")
    header, first, *_ = path.read_text().splitlines()
    assert header.startswith("policy,reward_mean,reward_sd,")
    assert first.startswith("thompson,")
