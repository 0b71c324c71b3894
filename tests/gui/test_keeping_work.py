"""Nothing done in the window loses a file, a comment or an unsaved edit."""

import shutil

import pytest
from PySide6.QtWidgets import QDialog, QLabel

from core.experiment.files import Source, save
from core.policies.own.file import TEMPLATE
from tests.helpers import table_file


def table_experiment(folder, rows):
    table_file(folder, rows)
    made = {"table": {"file": "table.csv"}, "runs": 2, "policies": [{"kind": "round-robin"}]}
    return save(Source(made, folder / "mine.toml"), folder / "mine.toml")


@pytest.mark.parametrize("victim", ["mine.toml", "table.csv", "mine.py"])
def test_an_export_never_replaces_a_file_in_use(launch, answers, tmp_path, victim):
    user = launch(table_experiment(tmp_path, [[1, 0], [0, 1]]))
    shutil.copy(TEMPLATE, tmp_path / "mine.py")
    user.window.policy_files.watch(tmp_path / "mine.py")
    before = (tmp_path / victim).read_bytes()
    user.do("plan")
    user.type("Runs of the plan", 100)
    answers.append(tmp_path / victim)
    user.click(user.window.plan.export)
    assert "already reads" in user.window.findChild(QDialog).findChild(QLabel).text()
    assert (tmp_path / victim).read_bytes() == before


def test_save_as_never_replaces_the_table(launch, answers, tmp_path):
    user = launch(table_experiment(tmp_path, [[1, 0], [0, 1]]))
    answers.append(tmp_path / "table.csv")
    user.do("save_as")
    assert "Not saved" in user.window.banner.message.text()
    assert (tmp_path / "table.csv").read_text() == "Ad 1,Ad 2\n1,0\n0,1\n"
