"""The undo history, held to Qt's own, and the two ways in which it must do better."""

import gc
import random
import weakref

from PySide6.QtGui import QUndoCommand, QUndoStack

from core.experiment.files import Source
from gui import history
from gui.history import Edit, History


class Command(QUndoCommand):
    def __init__(self, text, gesture):
        super().__init__(text)
        self.gesture = gesture

    def id(self):
        return self.gesture or -1

    def mergeWith(self, other):
        return True


def test_random_use_agrees_with_an_undo_stack(qapp, monkeypatch):
    monkeypatch.setattr(history, "MOST_EDITS", 4)
    ours, qts, chance = History(qapp), QUndoStack(undoLimit=4), random.Random(0)
    for step in range(5000):
        roll = chance.random()
        if roll < 0.4:
            gesture = chance.choice([None, None, 1, 2])
            ours.add(Edit(str(step), Source({}), Source({}), gesture))
            qts.push(Command(str(step), gesture))
        elif roll < 0.7 and qts.canUndo():
            ours.step_back()
            qts.undo()
        elif roll < 0.9 and qts.canRedo():
            ours.step_forward()
            qts.redo()
        elif 0.9 < roll < 0.98:
            ours.mark_saved()
            qts.setClean()
        elif roll > 0.98:
            ours.mark_unsaved()
            qts.resetClean()
        texts = [edit.text for edit in (*ours.done, *reversed(ours.undone))]
        assert texts == [qts.text(index) for index in range(qts.count())]
        assert (len(ours.done), ours.is_saved) == (qts.index(), qts.isClean())


def test_an_edit_made_during_a_redo_follows_it(user, window):
    model = window.model
    model.assign(("rounds",), 200)
    user.do("undo")

    def edit_once():
        model.edited.disconnect(edit_once)
        model.assign(("runs",), 7)

    model.edited.connect(edit_once)
    user.do("redo")
    model.assign(("seed",), 3)
    assert [edit.text for edit in model.history.done] == [
        "Change rounds",
        "Change runs",
        "Change seed",
    ]
    assert (model.experiment.world.rounds, model.experiment.runs) == (200, 7)


def test_a_drag_keeps_none_of_the_documents_on_its_way(user, window):
    drag, passed = object(), []
    for rounds in range(200, 210):
        window.model.assign(("rounds",), rounds, drag)
        passed.append(weakref.ref(window.model.history.done[-1].after))
    user.settle()
    gc.collect()
    assert [source() is not None for source in passed] == [False] * 9 + [True]
