"""Nothing done in the window loses a file, a comment or an unsaved edit."""

import errno
import json
import os
import shutil

import pytest
from PySide6.QtWidgets import QDialog, QLabel

from core.basics.storage import state_folder
from core.experiment.files import Source, open_experiment, save
from core.policies.own.file import TEMPLATE
from gui.shell.dialogs import Answer
from tests.helpers import document, table_file


def table_experiment(folder, rows):
    table_file(folder, rows)
    made = {"table": {"file": "table.csv"}, "runs": 2, "policies": [{"kind": "round-robin"}]}
    return save(Source(made, folder / "mine.toml"), folder / "mine.toml")


@pytest.mark.parametrize("victim", ["mine.toml", "table.csv", "mine.py"])
def test_an_export_never_replaces_a_file_in_use(launch, answers, tmp_path, victim):
    user = launch(table_experiment(tmp_path, [[1, 0], [0, 1]]))
    shutil.copy(TEMPLATE, tmp_path / "mine.py")
    user.window.policy_files.watch.add(tmp_path / "mine.py")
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


TWINS = """rounds = 20

# the red one
[[arms]]
kind = "bernoulli"
p = 0.5

# the blue one
[[arms]]
kind = "bernoulli"
p = 0.5

[[policies]]
kind = "ucb1"
"""
ONLY_BLUE = TWINS.replace('# the red one\n[[arms]]\nkind = "bernoulli"\np = 0.5\n\n', "")


@pytest.fixture
def twins(tmp_path):
    (path := tmp_path / "twins.toml").write_text(TWINS)
    return path


def remove_first_arm(user):
    user.click("All settings of arm 1")
    user.click("Remove arm 1")


def test_undo_brings_a_comment_back_after_a_save(launch, answers, twins, tmp_path):
    user = launch(open_experiment(twins))
    remove_first_arm(user)
    user.do("save")
    assert twins.read_text() == ONLY_BLUE
    user.do("undo")
    answers.append(other := tmp_path / "other.toml")
    user.do("save_as")
    assert other.read_text() == TWINS
    user.do("redo")
    user.do("save")
    assert other.read_text() == ONLY_BLUE


def copies():
    return list((state_folder() / "unsaved").glob("*.json"))


def crash(user):
    """Leave behind what a killed window would: its copy, with no live lock."""
    user.qtbot.waitUntil(user.window.recovery.path.exists)
    left = user.window.recovery.path.read_bytes()
    user.window.model.history.mark_saved()
    user.window.close()
    user.window.recovery.path.write_bytes(left)


def welcomed(launch, *what):
    user = launch(*what)
    user.window.welcome()
    user.settle()
    return user


@pytest.fixture
def reopened(launch, twins):
    """The red arm was removed, the window crashed, and the file is open again."""
    first = launch(open_experiment(twins))
    remove_first_arm(first)
    crash(first)
    return welcomed(launch, open_experiment(twins))


def test_restoring_after_saving_other_edits_brings_the_work_back(
    reopened, answers, twins, tmp_path
):
    reopened.click("More settings")
    reopened.type("Seed", 8)
    answers.append(Answer.Save)
    reopened.click("Restore")
    assert reopened.window.isWindowModified()
    answers += [Answer.No, other := tmp_path / "other.toml"]
    reopened.do("save")
    assert other.read_text() == ONLY_BLUE
    assert open_experiment(twins).document["seed"] == 8
    reopened.qtbot.waitUntil(lambda: not copies())


def test_the_offer_outlasts_cancel_other_messages_and_other_files(reopened, answers):
    reopened.click("More settings")
    reopened.type("Seed", 8)
    answers += [Answer.Cancel, Answer.Discard]
    reopened.click("Restore")
    reopened.do("new")
    reopened.window.banner.say("Another message")
    reopened.settle()
    reopened.click("Restore")
    assert reopened.window.model.source.toml().replace("\r", "") == ONLY_BLUE


def test_an_offer_is_one_windows_at_a_time_until_it_is_answered(reopened, launch):
    assert not launch().window.recovery.offer()
    reopened.window.close()
    welcomed(launch).click("Discard")
    assert not copies()


def test_restored_work_stays_on_a_full_disk(reopened, monkeypatch):
    def disk_full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    reopened.click("Restore")
    reopened.window.recovery.keep()
    [copy] = copies()
    assert len(json.loads(copy.read_text())["document"]["arms"]) == 1


@pytest.mark.parametrize("damage", ["", "[]", '{"document": 3, "path": null, "text": ""}'])
def test_a_damaged_copy_does_not_hide_a_sound_one(reopened, launch, damage):
    reopened.window.close()
    (state_folder() / "unsaved/0.json").write_text(damage)
    (user := welcomed(launch)).click("Restore")
    assert len(user.window.model.document["arms"]) == 1


@pytest.mark.parametrize("field", ["Notes", "Title"])
def test_words_still_being_typed_are_marked_unsaved_and_survive_a_crash(launch, qtbot, field):
    first = launch(document())
    (edit := first.find(field)).setFocus()
    qtbot.keyClicks(edit, "A long thought")
    assert first.window.isWindowModified()
    qtbot.waitUntil(first.window.recovery.path.exists)
    shutil.copy(first.window.recovery.path, state_folder() / "unsaved/left.json")
    first.window.leave_field()
    first.do("undo")
    assert not first.window.isWindowModified()
    (user := welcomed(launch)).click("Restore")
    assert user.window.model.document[field.lower()] == "A long thought"


def test_a_table_is_read_again_when_its_file_changes(launch, tmp_path, qtbot):
    user = launch(table_experiment(tmp_path, [[1, 1], [2, 2]]))
    window, path = user.window, tmp_path / "table.csv"
    user.do("compare")

    def mean_reward():
        display = window.compare.display
        return (
            None if window.compare.stale else display and display.findings.results[0].reward.mean()
        )

    qtbot.waitUntil(lambda: mean_reward() == 3)
    was = path.stat()
    fresh = table_file(tmp_path, [[4, 4], [5, 5]], "fresh.csv")
    os.utime(fresh, ns=(was.st_atime_ns, was.st_mtime_ns))  # The same size, and the same date.
    fresh.replace(path)
    qtbot.waitUntil(lambda: mean_reward() == 9)
    path.unlink()
    qtbot.waitUntil(lambda: "Cannot read" in window.setup.complaints.text())
    table_file(tmp_path, [[3, 3], [4, 4]])
    qtbot.waitUntil(lambda: mean_reward() == 7)
    assert not window.setup.complaints.isVisible()
    assert not window.isWindowModified()
