"""Choosing how to read a file."""

from PySide6.QtCore import Qt

from gui.data.import_dialog import ImportDialog
from tests.core.contexts.test_importing import fruit_file
from tests.core.data.test_files import NEW, OLD, workbook


def opened(user, answers, *paths):
    answers.append(list(paths))
    user.do("import")
    return user.window.findChild(ImportDialog)


def totals(dialog):
    assert dialog.import_button.isEnabled()
    return [row[:3] for row in dialog.found.contents.grid.rows]


def test_totals_follow_the_filter_and_the_direction_is_asked(user, answers, tmp_path):
    rows = "cart,A,100,40\ncart,B,900,300\nlogo,A,900,30\nlogo,B,100,2\n"
    (path := tmp_path / "tests.csv").write_text("test,variant,users,errors\n" + rows)
    dialog = opened(user, answers, path)
    assert "several tests" in dialog.problem.text()
    user.select("Column of filter 1", "test")
    assert "lower or higher" in dialog.problem.text()
    assert not dialog.import_button.isEnabled()
    user.select("Better is", "Lower")
    assert totals(dialog) == [["A", 100, 40], ["B", 900, 300]]
    user.select("Value of filter 1", "logo")
    assert totals(dialog) == [["A", 900, 30], ["B", 100, 2]]
    user.click(dialog.fixed)
    user.click(dialog.import_button)
    assert user.window.model.document["arms"][1]["p"] == 0.98


def test_sheets_are_arms_and_one_can_be_chosen(user, answers, tmp_path):
    dialog = opened(user, answers, workbook(tmp_path, Old=OLD, New=NEW))
    assert totals(dialog) == [["Old", 700, 21], ["New", 690, 29]]
    assert user.find("Date").currentText() == "Date"
    assert "Skipped 1 row of totals" in dialog.details.text()
    user.select("Sheet", "Old")
    assert "no arm column" in dialog.doubt.text()
    assert not dialog.import_button.isEnabled()


def test_the_encoding_and_the_blanks_can_be_chosen(user, answers, tmp_path):
    (path := tmp_path / "log.csv").write_text("arm,reward\né,1\né,\nB,0\nB,1\n", "utf-8")
    dialog = opened(user, answers, path)
    user.select("Empty cells", "Skip the row")
    assert totals(dialog) == [["é", 1, 1], ["B", 2, 1]]
    user.select("Encoding", "cp1252")
    assert totals(dialog)[0][0] == "Ã©"
    user.select("Encoding", "ascii")
    assert "is not ascii text" in dialog.problem.text()


def test_a_labelled_file_becomes_an_experiment_with_the_chosen_features(user, answers, tmp_path):
    dialog = opened(user, answers, fruit_file(tmp_path))
    user.select("This file is", "A labelled data set: an arm for each label")
    assert totals(dialog) == [["pear", 10, 1 / 3], ["plum", 20, 2 / 3]]
    assert dialog.form.features.ticked == ["grams", "skin"]
    assert "telling the rows apart: picker." in dialog.details.text()
    user.click("Clear")
    user.click(dialog.import_button)
    world = user.window.player.session.world
    assert (world.names, list(world.features.by_name)) == (["pear", "plum"], ["grams"])
    assert len(user.window.player.session.tracks) == 3


def test_a_reward_table_can_have_features(user, answers, tmp_path):
    (path := tmp_path / "t.csv").write_text("device,Red,Blue\nphone,1,0\ndesk,0,1\nphone,1,1\n")
    dialog = opened(user, answers, path)
    user.select("This file is", "A reward table: a column for each arm")
    dialog.form.features.list.item(0).setCheckState(Qt.CheckState.Checked)
    user.settle()
    assert totals(dialog) == [["Red", 2, 2 / 3], ["Blue", 2, 2 / 3]]
    user.click(dialog.import_button)
    assert user.window.model.document["table"]["features"] == ["device"]
