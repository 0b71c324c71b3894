"""The Suite view, and the windows that its cells open."""

import csv

import pytest
from PySide6.QtCore import Qt

from core.experiment.files import Source, save
from gui.shell import dialogs
from tests.gui.conftest import User
from tests.helpers import document, table_file

BELLS = [{"kind": "gaussian", "mean": mean, "sd": 1} for mean in (0, 1)]


@pytest.fixture
def problem(tmp_path):
    def write(name, *arguments, **settings):
        made = document(*arguments, **{"rounds": 200, "runs": 200} | settings)
        return save(Source(made), tmp_path / f"{name}.toml").path

    return write


@pytest.fixture
def user(launch, answers, problem):
    """At Suite, with three policies on two problems of their own."""
    user = launch(document(policies=["uniform", "thompson", "oracle"], rounds=50))
    user.window.commands["suite"].trigger()  # Without waiting for the built-in suite to run.
    user.type("Runs of each problem", 1)
    user.tick("Baselines")
    answers.append([problem("coins", [0.4, 0.6]), problem("bells", BELLS)])
    user.choose("Problems", "Use my own files")
    user.type("Runs of each problem", "")
    return user


def cells(view):
    return [[tile.text for tile in tiles] for tiles in view.matrix.contents.matrix.tiles]


def open_cell(user, row, column):
    matrix = user.window.suite.view.matrix
    user.click(matrix.viewport(), pos=matrix.visualRect(matrix.model().index(row, column)).center())
    user.click("Open in Compare")
    other = User(user.qtbot, user.window.suite.cell_windows[-1])
    other.settle()
    return other


def test_it_has_no_tab_until_compare_offers_it(launch):
    user = launch(document(rounds=50))
    tabs = user.window.views
    assert "Suite" not in map(tabs.tabText, range(tabs.count()))
    user.do("compare")
    user.find("Suite").click()
    assert tabs.tabText(tabs.currentIndex()) == "Suite"
    user.type("Runs of each problem", 2)
    shown = user.window.suite.view.matrix.contents.matrix
    assert (len(shown.problems), len(shown.policies)) == (12, 6)


def test_it_shows_and_exports_the_results_and_follows_the_set_up(user, window, answers, tmp_path):
    view = window.suite.view
    assert view.matrix.contents.matrix.policies == ["oracle", "thompson", "uniform"]
    assert [row[0] for row in cells(view)] == ["★ 0", "★ 0"]
    assert cells(view)[1][1] == "no fit"
    assert float(cells(view)[0][2]) == pytest.approx(200 * 0.1, abs=1.5)
    assert [row[:2] for row in view.ranking.contents.texts][-1] == ("uniform", "3")
    assert view.verdict.sentence.text().startswith("oracle ranks first over 2 problems")

    answers += [tmp_path / "suite.html", tmp_path / "totals.csv"]
    user.choose("Export…", "Report")
    user.choose("Export…", "Totals", "Save as CSV")
    assert "oracle ranks first" in (tmp_path / "suite.html").read_text("utf-8")
    assert len((tmp_path / "totals.csv").read_text().splitlines()) == 1 + 3 + 2

    window.model.assign(("policies", 2, "enabled"), False)
    user.settle()
    assert view.verdict.sentence.text().startswith("No overall winner: thompson leads")


def test_the_matrix_and_ranking_go_to_csv_as_numbers(user, window, answers, tmp_path):
    def saved(table):
        answers.append(path := tmp_path / f"{table}.csv")
        user.choose("Export…", table, "Save as CSV")
        return list(csv.DictReader(path.read_text("utf-8").splitlines()))

    coins, bells = saved("Matrix")
    regrets = window.suite.view.display.findings.rows[0].results["uniform"].regret
    assert (float(coins["uniform"]), float(coins["oracle"])) == (regrets.mean(), 0)
    assert bells["thompson"] == "no fit"
    last = saved("Ranking")[-1]
    assert [float(last[f"{end}_rank"]) for end in ("best", "mean", "worst")] == [3, 3, 3]


def test_a_mistake_in_a_policy_stops_the_suite(user, window):
    window.model.assign(("policies", 1, "alpah"), 2)
    user.settle()
    view = window.suite.view
    assert "alpah" in view.status()
    assert view.veil.isVisible()


def test_a_cell_opens_in_compare_and_a_run_in_live_and_no_work_is_lost(user, window, answers):
    window.model.assign(("title",), "Unsaved")
    user.settle()
    mine = window.model.document
    other = open_cell(user, 1, 2)
    compared = other.window.compare.display.findings.results
    in_suite = window.suite.view.display.findings.rows[1].results
    assert {each.job.policy.name: each.regret.tolist() for each in compared} == {
        name: each.regret.tolist() for name, each in in_suite.items()
    }
    other.choose("Open a run…", "uniform", "Worst")
    assert other.window.live.isVisible()
    assert other.window.player.run == in_suite["uniform"].regret.argmax() + 1
    assert other.window.model.source.path is None  # Save must not replace the problem's file.
    assert window.model.document is mine
    assert window.isWindowModified()

    assert open_cell(user, 0, 0).window is other.window
    other.window.model.assign(("rounds",), 10)
    assert open_cell(user, 1, 0).window is not other.window
    answers.append(dialogs.Answer.Discard)
    window.suite.close_cells()
    assert (window.suite.cell_windows, answers) == ([], [])


def test_a_cell_keeps_its_data_and_both_windows_follow_the_policy_file(
    user, window, answers, tmp_path, qtbot
):
    code = "class Mine:\n    compiled = False\n    def score(self, arm):\n        return {}arm\n"
    mine = tmp_path / "mine.py"
    for sign in ("-", ""):  # So both versions are trusted.
        mine.write_text(code.format(sign))
        window.policy_files.add(mine)
    table_file(tmp_path, [[0, 1]] * 10)
    data = save(Source({"table": {"file": str(tmp_path / "table.csv")}}), tmp_path / "data.toml")
    user.type("Runs of each problem", 1)
    answers.append([data.path])
    user.choose("Problems", "Add experiment files")
    view = window.suite.view
    other = open_cell(user, 2, view.matrix.contents.matrix.policies.index("mine"))

    def regrets():
        compared = other.window.compare.display.findings.results[-1]
        return [view.display.findings.rows[2].results["mine"].regret[0], compared.regret[0]]

    assert regrets() == [0, 0]
    mine.write_text(code.format("-"))
    qtbot.waitUntil(lambda: not (view.stale or other.window.busy) and regrets() == [10, 10])


def test_a_failure_is_shown_in_its_cell_and_the_rest_finish(user, window):
    window.model.assign(("policies", 0), {"kind": "formula", "index": "sqrt(mean)"})
    user.settle()
    view = window.suite.view
    assert sorted(cells(view)[1]) == ["0", "failed", "no fit"]
    assert "failed on bells" in view.verdict.notes.text()
    assert view.bar.done.isVisible()


def test_a_long_suite_waits_for_run_and_can_be_cancelled(user, window, qtbot):
    view = window.suite.view
    user.type("Runs of each problem", "10,000,000")
    assert "Press Run" in view.bar.status.full_text
    qtbot.mouseClick(view.bar.button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: not view.stale, timeout=60_000)
    assert not any("★" in text for row in cells(view) for text in row)
    user.click(view.bar.button)
    assert view.bar.status.full_text.startswith("Cancelled at")


def test_bad_choices_are_named_and_can_be_taken_back(user, window, answers, problem):
    view = window.suite.view
    user.type("Runs of each problem", "many")
    assert "Runs must be" in view.bar.status.full_text
    user.type("Runs of each problem", "")
    for path, cause in {
        problem("broken", [7]): "broken.toml: arm 1, p",
        problem("homework", hide_truth=True): "hides the truth",
    }.items():
        answers.append([path])
        user.choose("Problems", "Add experiment files")
        assert cause in view.bar.status.full_text
        user.choose("Problems", path.name)
        assert view.bar.status.full_text == "2 problems"
