"""From a CSV file to a decision."""

import gc

from pyqtgraph import ViewBox
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QLabel

from core.experiment.files import open_experiment
from gui.data.import_dialog import ImportDialog
from tests.core.test_import import SUMMARY
from tests.helpers import document


def test_import_advise_plan_and_save(user, window, answers, tmp_path):
    (path := tmp_path / "spring.csv").write_text(SUMMARY)
    answers.append([path])
    user.do("import")
    dialog = window.findChild(ImportDialog)
    assert dialog.found.contents.grid.rows[2] == ["New", 1000, 36, 0.036]
    user.click(dialog.import_button)
    assert any(each.text().startswith("Keep testing: New") for each in window.findChildren(QLabel))
    assert window.player.session.world.names == ["Old", "Red", "New"]
    assert window.isWindowModified()

    user.click("Plan the rest")
    user.type("Days", 7)
    assert "Old about 3.01%" in window.plan.bar.status.full_text
    assert "on top of the 3,000 so far" in window.plan.bar.status.full_text
    assert window.plan.cards[3].chart.x.high == 7
    answers += [tmp_path / "plan.html", tmp_path / "spring.toml"]
    user.click(window.plan.export)
    user.do("save")
    assert window.plan.verdict.sentence.text() in (tmp_path / "plan.html").read_text("utf-8")
    assert open_experiment(tmp_path / "spring.toml").document["plan"] == {"days": 7}


def test_pasted_columns_can_be_corrected(user, window):
    QGuiApplication.clipboard().setText("g\tkept1\tkept7\nA\t1\t0\nA\t\t1\nB\t1\t0\nB\t0\t0\n")
    user.do("paste")
    dialog = window.findChild(ImportDialog)
    assert 'row 3, column "kept1": is empty' in dialog.problem.text()
    assert not dialog.import_button.isEnabled()
    user.select(dialog.form.roles["reward"], "kept7")
    assert dialog.found.contents.grid.rows == [["A", 2, 1, 0.5], ["B", 2, 0, 0]]


def test_typed_rates_and_a_mistake(user, window):
    user.do("plan")
    user.type("Conversion rates", "3%, 3.3%, 3.6%")
    assert window.plan.table.contents.texts[0][3] == "210.0"
    assert window.plan.table.contents.texts[0][9] in ("−0.01%", "0.00%", "0.01%")  # No bias.
    user.type("Conversion rates", "3,0%; 3,3%; 0,036")
    assert window.model.document["plan"]["rates"] == [0.03, 0.033, 0.036]
    user.type("Least share", 0.4)
    assert "cannot each keep" in window.plan.problem.text()
    assert not window.plan.export.isEnabled()
    user.type("Days", 0)
    assert window.plan.problem.text().startswith("Days: must be")
    user.type("Days", 14)
    user.type("Visitors a day", 0)
    assert window.plan.problem.text().startswith("Visitors a day: must be")


def test_the_arms_are_out_of_sight_while_typed_rates_stand_in_for_them(user, window):
    user.do("plan")
    user.type("Conversion rates", "3%, 3.3%")
    assert not window.setup.arms.isVisible()
    assert "rates that you typed" in window.setup.remark.text()
    user.type("Conversion rates", "")
    assert window.setup.arms.isVisible()


def test_closed_advice_leaves_nothing_behind(user, window):
    def held():
        user.do("advice")
        for dialog in window.findChildren(QDialog):
            dialog.close()
        user.settle()
        gc.collect()
        plots = sum(type(each) is ViewBox for each in gc.get_objects())
        return plots, len(QApplication.allWidgets())

    QGuiApplication.clipboard().setText(SUMMARY)
    user.do("paste")
    user.click(window.findChild(ImportDialog).import_button)
    assert held() == held() == held()


def test_a_file_with_only_a_plan_keeps_its_seed(launch, cli):
    user = launch({"seed": 7, "plan": {"rates": [0.03, 0.04], "days": 4}})
    user.do("plan")
    arguments = "plan", "--rates", "0.03,0.04", "--days", 4
    assert user.window.plan.verdict.sentence.text() in cli(*arguments, "--seed", 7)
    assert user.window.plan.verdict.sentence.text() not in cli(*arguments)


def test_a_button_settles_a_plan_whose_evidence_is_short(launch):
    settings = {"rates": [0.1, 0.3], "visitors": 1000, "days": 20, "test_days": 2, "runs": 100}
    user = launch(document(plan=settings))
    user.do("plan")
    view = user.window.plan
    assert "about 200 runs would settle it" in view.verdict.sentence.text()
    user.click(view.verdict.settle)
    assert user.window.model.document["plan"]["runs"] == 200
    assert view.verdict.sentence.text().startswith("Thompson loses the fewest conversions")
    assert not view.verdict.settle.isVisible()


def test_a_costly_plan_waits_and_can_be_cancelled(launch, qtbot):
    user = launch(document(plan={"rates": [0.1, 0.3], "days": 4, "runs": 100}))
    user.do("plan")
    view = user.window.plan
    user.type("Runs of the plan", 50_000)
    waiting = "Out of date. Press Run."
    assert (view.bar.status.full_text, view.veil.isVisible()) == (waiting, True)
    view.bar.button.click()
    assert (view.bar.button.text(), view.bar.status.full_text) == ("Cancel", "Simulating…")
    view.bar.button.click()
    assert (view.bar.button.text(), view.bar.status.full_text) == ("Run", waiting)
    user.do("undo")
    assert "100 runs" in view.bar.status.full_text
    assert (view.veil.isVisible(), view.export.isEnabled()) == (False, True)


def test_the_file_menu_exports_the_view_in_sight(user, window, answers, tmp_path):
    user.do("plan")
    user.type("Runs of the plan", 100)
    answers.append(path := tmp_path / "plan.html")
    user.choose(window.commands["export"], "Report")
    assert "Even split" in path.read_text("utf-8")
