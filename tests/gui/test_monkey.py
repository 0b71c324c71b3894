"""A seeded monkey at the real window. pytest-qt fails it on any exception or Qt warning.

For the long form, set MONKEY_MINUTES and, if you like, MONKEY_SEED. To see its progress, pass
-n 0 --capture=tee-sys to pytest: -s would turn off the check for Qt warnings. Only the long form
can judge whether memory leaks. MONKEY_ACTIONS lengthens the other monkeys.
"""

import faulthandler
import gc
import os
import random
import sys
import threading
import time

import pytest
from PySide6.QtCore import QByteArray, QEvent, QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QDialog,
    QLineEdit,
    QPlainTextEdit,
    QSplitter,
    QTabBar,
    QTextEdit,
    QWidget,
)

from core.experiment import editing
from core.experiment.files import Source, example_names, open_example
from core.policies import POLICY_KINDS
from gui.data.evaluation_window import EvaluationWindow
from gui.plots.card import ChartCard
from gui.plots.figure_dialog import FigureDialog
from gui.plots.view import ChartView
from gui.shell import dialogs
from gui.widgets.controls import Select
from gui.widgets.legend import Legend
from tests.core.replay.logs import log_document, segments_file
from tests.core.test_properties import damaged_documents
from tests.core.test_study_properties import damaged_logs
from tests.gui.heap import assert_no_leak, megabytes_in_use
from tests.gui.test_import_dialog import opened
from tests.helpers import VISITORS, document
from tests.test_evaluate import offers_file

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", 400))
SECONDS = 60 * float(os.environ.get("MONKEY_MINUTES", 0))
WARM_UP = 1 / 3  # Of the long form. Fonts, kernels and libraries load meanwhile.
TEXTS = [
    "",
    "0",
    "1",
    "2",
    "7",
    "0.5",
    "0.03",
    "0.9",
    "137",
    "3000",
    "-1",
    "x",
    "<b>",
    "nan",
    "0.1, 0.2",
    "mean + c / n",
    "n > 3",
    "age",
    "0.9 ** pulls",
    "sigmoid(age - 40)",
    "1 / (round - 1)",
    '0.2 if device == "phone" else 0.4',
    "device=phone",
    "bonus < 0.1 and n > 5",
]
STOPPING_AND_STYLED = document(
    [{"kind": "bernoulli", "p": 0.2, "count": 3}, 0.8],
    ["lucb", "track-and-stop", {"kind": "ucb1", "style": {"colour": "red", "dashes": "dotted"}}],
    rounds=300,
    runs=10,
    sweep={"vary": ["arms.A-C.count=1,4", "arms.A-C.p=0.1,0.3"]},
)
UNLOADED = document(policies=["ucb1", "mine"], policy_files={"mine": "missing.py"}, runs=10)
KEYS = [Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_End, Qt.Key.Key_1, Qt.Key.Key_Return]
FIELDS = QLineEdit | QTextEdit | QPlainTextEdit
VIEWS = QAbstractItemView | ChartView
CONTROLS = FIELDS | VIEWS | QAbstractButton | QAbstractSlider | QTabBar | Select | Legend


class Monkey:
    def __init__(self, user, seed, documents=()):
        self.documents = documents  # Opened now and then, as the examples are.
        self.window, self.qtbot, self.random = user.window, user.qtbot, random.Random(seed)

    def act(self):
        pick, window = self.random.choice, self.window
        roll = self.random.random()
        if roll < 0.05:  # These reach past the controls, which would first enter any typing.
            window.files.commit_typing()
        if roll < 0.01:
            window.files.open(pick(example_names()))
        elif roll < 0.015:
            self.open_visitors()
        elif roll < 0.022 and self.documents:
            window.model.open(Source(pick(self.documents)))
        elif roll < 0.03:
            window.setup.add_policy(pick(list(POLICY_KINDS.values())))
        elif roll < 0.05 and (
            entries := window.model.document.get(section := pick(["arms", "policies"]))
        ):
            window.model.assign((section, self.random.randrange(len(entries))), None)
        elif roll < 0.09:
            self.reshape()
        elif roll < 0.3:
            pick([a for key, a in window.commands.items() if key != "quit"]).trigger()
        else:
            open_dialogs = [each for each in window.findChildren(QDialog) if each.isVisible()]
            if open_dialogs and roll < 0.55:
                open_dialogs[0].close()
            else:
                self.poke(open_dialogs[-1] if open_dialogs else window.centralWidget())
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def open_visitors(self):
        """Unfolded, so that the forms of features, weights and formulas are within reach."""
        self.window.model.open(Source(document(policies=["linucb"], **VISITORS)))
        for row in (*self.window.setup.features.rows, *self.window.setup.arms.rows):
            row.unfold.click()

    def reshape(self):
        between, window = self.random.randint, self.window
        parts = window.findChildren(QSplitter) + window.findChildren(QDialog)
        target = self.random.choice([window, *(each for each in parts if each.isVisible())])
        if isinstance(target, QSplitter):
            target.setSizes([between(1, 1000) for _ in target.sizes()])
        else:
            target.resize(between(600, 1920), between(400, 1080))

    def poke(self, within):
        usable = [
            w
            for w in within.findChildren(QWidget)
            if isinstance(w, CONTROLS) and w.isVisible() and w.isEnabled()
        ]
        if not usable:
            return
        widget, pick = self.random.choice(usable), self.random.choice
        if isinstance(widget, FIELDS):
            widget.selectAll()
            self.qtbot.keyClick(widget, Qt.Key.Key_Delete)
            self.qtbot.keyClicks(widget, pick(TEXTS))
            self.qtbot.keyClick(widget, Qt.Key.Key_Return)
        elif isinstance(widget, Select):
            if widget.count():
                widget.setCurrentIndex(self.random.randrange(widget.count()))
                widget.activated.emit(widget.currentIndex())
        elif isinstance(widget, QAbstractButton) and getattr(widget, "menu", lambda: None)():
            while widget and (menu := widget.menu()):
                menu.aboutToShow.emit()
                widget = pick(menu.actions() or [None])
            if widget:
                widget.trigger()
        elif isinstance(widget, QAbstractButton):
            widget.click()
        elif self.random.random() < 0.2:
            self.qtbot.keyClick(widget, pick(KEYS))
        else:
            widget = widget.viewport() if isinstance(widget, VIEWS) else widget
            place = QPoint(
                self.random.randint(0, widget.width()), self.random.randint(0, widget.height())
            )
            self.qtbot.mouseMove(widget, place)
            self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=place)


def unusual_documents(folder):
    """What no example has."""
    log = segments_file(folder)
    replay = log_document(log, ["thompson", "linucb"], {"features": ["device"]}, runs=5)
    return {"replay": replay, "stopping": STOPPING_AND_STYLED, "unloaded": UNLOADED}


def answer_dialogs(monkeypatch, folder):
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: dialogs.Answer.Discard)
    monkeypatch.setattr(dialogs, "ask_paths", lambda *_: [])
    monkeypatch.setattr(dialogs, "ask_to_overwrite", lambda *_: dialogs.Answer.Yes)
    monkeypatch.setattr(
        dialogs,
        "ask_path",
        lambda _, __, ___, name="": (
            folder / name if name[-4:] in ("toml", ".csv", ".svg") else None
        ),
    )


def open_small_suite(user):
    user.window.commands["suite"].trigger()
    user.type("Runs of each problem", 1)


def census(user):
    """What the process holds, once the window is back on the first example."""
    for dialog in user.window.findChildren(QDialog):
        dialog.close()
    user.window.learning.leave_lesson()
    for reader in (user.window.files.reader, user.window.importer.reader):
        reader.drop()
    user.window.banner.say("")
    user.window.resize(1366, 768)
    user.window.model.open(open_example("five-slots"))
    user.window.suite.close_cells()
    open_small_suite(user)
    for view in ("sweep", "plan", "game", "compare", "live"):
        user.do(view)
    user.qtbot.waitUntil(
        lambda: not any(t.name.startswith(("batch", "ThreadPool")) for t in threading.enumerate())
    )
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    return len(QApplication.allWidgets()), megabytes_in_use()


@pytest.mark.compiles_in_a_child  # In this process, numba would keep all that it compiles.
def test_the_monkey_breaks_and_leaks_nothing(user, monkeypatch, tmp_path):
    documents = list(unusual_documents(tmp_path).values())
    monkey = Monkey(user, int(os.environ.get("MONKEY_SEED", 1)), documents)
    answer_dialogs(monkeypatch, tmp_path)
    widgets, _ = census(user)
    heap_readings = []
    threads = set(threading.enumerate())
    began = time.monotonic()
    done = seconds = 0
    while done < ACTIONS or seconds < SECONDS:
        # A hang must not pass for patience.
        faulthandler.dump_traceback_later(120, exit=True, file=sys.__stderr__)
        monkey.act()
        done, seconds = done + 1, time.monotonic() - began
        if done % 1000 == 0 or done == ACTIONS:
            now, memory = census(user)
            held = f"{now} widgets, {threading.active_count()} threads, {memory:.1f} MB of heap"
            print(f"{done} actions, {seconds:.0f} s: {held}")
            assert now <= widgets + 10  # Menus that were opened keep their last submenus.
            if seconds > WARM_UP * SECONDS:
                heap_readings.append(memory)
            # Work that was dropped may take a moment to end.
            user.qtbot.waitUntil(lambda: set(threading.enumerate()) <= threads, timeout=60_000)
    faulthandler.cancel_dump_traceback_later()
    if SECONDS:
        assert_no_leak(heap_readings)


@pytest.mark.parametrize(
    "allocate",
    [
        lambda: QByteArray(4096, "x"),
        lambda: [bytes(32) for _ in range(64)],
    ],
    ids=["in Qt", "in small objects"],
)
def test_a_planted_leak_is_caught_and_memory_that_was_freed_is_not(allocate):
    before = megabytes_in_use()
    leaked = [allocate() for _ in range(10_000)]
    with pytest.raises(AssertionError, match="heap grew"):
        assert_no_leak([before, *[megabytes_in_use()] * 3])
    leaked.clear()
    assert_no_leak([before, *[megabytes_in_use()] * 3])


def test_the_monkey_breaks_nothing_in_the_forms_of_features(user, window):
    monkey = Monkey(user, int(os.environ.get("MONKEY_SEED", 1)))
    for done in range(ACTIONS // 4):
        if done % 50 == 0:
            monkey.open_visitors()
        monkey.poke(monkey.random.choice([window.setup.features, window.setup.arms, window.setup]))
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        for dialog in window.findChildren(QDialog):
            dialog.close()


@pytest.mark.parametrize("name", ["replay", "stopping", "unloaded"])
def test_the_monkey_breaks_nothing_in_each_view_of(name, user, monkeypatch, tmp_path):
    monkey = Monkey(user, int(os.environ.get("MONKEY_SEED", 1)))
    answer_dialogs(monkeypatch, tmp_path)
    made = unusual_documents(tmp_path)[name]
    for view in ("live", "compare", "sweep") * (ACTIONS // 2000 + 1):
        user.window.model.open(Source(made))
        user.do(view)
        for _ in range(8):
            monkey.poke(monkey.random.choice([user.window.pages, user.window.setup]))
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        for dialog in user.window.findChildren(QDialog):
            dialog.close()


def test_damaged_logs_that_open_can_be_shown(user, window, tmp_path):
    damaged = [each for each in damaged_logs(segments_file(tmp_path)) if editing.is_editable(each)]
    for each in random.Random(0).sample(damaged, min(ACTIONS // 20, len(damaged))):
        window.model.open(Source(each))
        for row in window.setup.policies.rows:
            row.unfolded = True
        user.settle()
        assert repr(window.model.document) == repr(each)


def test_the_monkey_breaks_nothing_in_a_suite(user, window, monkeypatch):
    monkey = Monkey(user, int(os.environ.get("MONKEY_SEED", 1)))
    monkeypatch.setattr(dialogs, "ask_path", lambda *_: None)
    monkeypatch.setattr(dialogs, "ask_paths", lambda *_: [open_example("five-slots").path])
    open_small_suite(user)
    for _ in range(ACTIONS // 10):
        monkey.poke(monkey.random.choice([window.suite.view, window.setup.policies]))
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        for dialog in window.findChildren(QDialog):
            dialog.close()


def test_the_monkey_breaks_nothing_in_the_figure_dialog(user, window, monkeypatch, tmp_path):
    monkey = Monkey(user, int(os.environ.get("MONKEY_SEED", 1)))
    monkeypatch.setattr(dialogs, "ask_path", lambda _, __, ___, name: tmp_path / name)
    user.do("end")
    user.do("compare")
    cards = [card for card in window.findChildren(ChartCard) if card.chart]
    for card in monkey.random.choices(cards, k=ACTIONS // 80):
        user.choose(card.menu_button, "Save as")
        dialog = window.findChild(FigureDialog)
        for _ in range(6):
            monkey.poke(dialog.form)
            if monkey.random.random() < 0.5:
                user.type(dialog.form.edits["size"], "8.5x6cm")
                dialog.form.edits[monkey.random.choice(["x_range", "y_range"])].setText("0.4:70")
            user.settle()
        user.click(monkey.random.choice(dialog.outputs))
        for each in window.findChildren(QDialog):
            each.close()
        user.settle()


def test_the_monkey_breaks_nothing_in_evaluating_a_log(user, answers, monkeypatch, tmp_path):
    monkey = Monkey(user, int(os.environ.get("MONKEY_SEED", 1)))
    monkeypatch.setattr(dialogs, "ask_path", lambda *_: None)
    for _ in range(ACTIONS // 200):
        dialog = opened(user, answers, offers_file(tmp_path))
        user.select("Arm", "offer")
        for _ in range(20):
            if monkey.random.random() < 0.5:
                dialog.evaluate_button.click()
            if monkey.random.random() < 0.7:
                user.settle()
            shown = [each for each in dialog.findChildren(EvaluationWindow) if each.isVisible()]
            monkey.poke(monkey.random.choice([dialog.form.log_features, *shown]))
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        dialog.evaluate_button.click()  # Closing must be safe while it works.
        dialog.close()
        user.settle()


def test_damaged_files_that_open_can_be_shown_and_edited(user, window):
    damaged = [each for each in damaged_documents() if editing.is_editable(each)]
    for each in random.Random(0).sample(damaged, 80):
        window.model.open(type(window.model.source)(each))
        setup = window.setup
        for row in (*setup.features.rows, *setup.arms.rows, *setup.policies.rows):
            row.unfolded = True
        window.setup.add_arm()
        assert len(window.model.document["arms"]) == len(each.get("arms", [])) + 1
        assert len(window.setup.arms.rows) == len(window.model.document["arms"])
        window.model.undo()
        assert repr(window.model.document) == repr(each)  # NaN is not equal to itself.
