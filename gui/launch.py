"""Starts the window, or takes a picture of it."""

import gc
import os
import re
import signal
import sys
import threading
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from core.basics import unfinished
from core.basics.problems import InputError
from gui.shell.system import check_system

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from core.experiment.files import Source


def _application() -> "QApplication":
    check_system()
    from PySide6.QtWidgets import QApplication

    app = QApplication.instance() or QApplication(["banditscope"])
    assert isinstance(app, QApplication)
    app.setApplicationName("Banditscope")
    app.setDesktopFileName("banditscope")
    return app


def open_window(file: str | None, policy_files: list[Path], lesson: str | None = None) -> int:
    gc.disable()  # Starting makes many objects and little garbage. The window collects later.
    from core.experiment.editing import new_document
    from core.experiment.files import Source, open_experiment

    source = open_experiment(file) if file else Source(new_document())
    from core.experiment.policy_files import load_into

    source = replace(source, document=load_into(source.document, policy_files, source.folder))
    app = _application()
    from PySide6.QtCore import QTimer

    from core.course.lesson_files import lesson_named
    from core.studies.loading import stop_compiling
    from gui.shell.errors import ErrorReporter
    from gui.shell.files import checked
    from gui.shell.preferences import preferences, restore_layout, save_layout
    from gui.shell.threads import put_window_first
    from gui.theme import theme
    from gui.window import MainWindow

    theme.apply(str(preferences().value("theme", "system")))
    window = MainWindow(checked(source))
    sys.excepthook = ErrorReporter(window, window.make_safe)
    window.policy_files.trust_loaded()
    restore_layout(window)
    chosen = lesson_named(window.learning.course, lesson) if lesson else None
    window.show()
    window.welcome(chosen)
    window.learning.go_to_opening()
    # After the first frame, and before a plot needs it.
    importer = threading.Thread(target=import_module, args=["scipy.special"], daemon=True)
    QTimer.singleShot(400, importer.start)

    def interrupt(number: int, _: object) -> None:
        window.recovery.keep()
        stop_compiling()
        unfinished.discard()
        os._exit(128 + number)

    signal.signal(signal.SIGINT, interrupt)
    for number in unfinished.ENDING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, interrupt)
    put_window_first(app)
    status = app.exec()
    save_layout(window)
    stop_compiling()
    return status


def hidden_application(look: str) -> "QApplication":
    """For commands that paint without showing a window."""
    if sys.platform == "linux":  # Elsewhere there is always a display, and only it has the fonts.
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = _application()
    from PySide6.QtCore import qInstallMessageHandler

    from gui.theme import theme

    qInstallMessageHandler(lambda *_: None)  # The offscreen platform lists what it cannot do.
    theme.apply(look)
    return app


def settle(is_busy: Callable[[], bool]) -> None:
    """Let a window that is not on screen finish its work."""
    from PySide6.QtCore import QCoreApplication, QEventLoop

    QCoreApplication.processEvents()
    while is_busy():
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    for _ in range(3):  # Nested layouts take a pass each.
        QCoreApplication.processEvents()


def read_size(size: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{3,4})[x×ｘ](\d{3,4})", size.lower())
    if not match:
        raise InputError(
            f'--size must be a width and a height from 100 to 9999, as in 1366x768, not "{size}"'
        )
    return int(match[1]), int(match[2])


def take_screenshot(
    source: "Source",
    out: Path,
    view: str,
    round: int | None,
    policy: str | None,
    size: str,
    look: str,
) -> None:
    from core.basics.storage import write_atomically
    from core.output.replacing import check_results

    experiment = source.experiment()
    entry = experiment.policy(policy).entry if policy else experiment.policies[0].entry
    width, height = read_size(size)
    if round is not None and round > experiment.world.rounds:
        raise InputError(f"--round is {round:,}, but there are only {experiment.world.rounds:,}")
    check_results([out], source.inputs())
    app = hidden_application(look)
    from PySide6.QtCore import Qt

    from gui.plots.export import png_bytes
    from gui.shell.threads import put_window_first
    from gui.studies.view import StudyView
    from gui.window import MainWindow

    put_window_first(app)
    window = MainWindow(source)
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    window.resize(width, height)
    window.show()
    settle(lambda: window.busy)
    window.commands[view].trigger()
    if view == "live":
        window.player.open_run(entry, 1, experiment.world.rounds if round is None else round)
    elif isinstance(page := window.pages.currentWidget(), StudyView):
        page.request(forced=True)
    settle(lambda: window.busy)
    write_atomically(out, png_bytes(window.grab().toImage()))
    window.close()
    window.deleteLater()
