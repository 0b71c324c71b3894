"""The few questions that need a window of their own."""

import platform
import re
import threading
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Protocol, TypeVar, runtime_checkable

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QLayout,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)

from core import VERSION
from core.basics.problems import InputError, explain
from core.basics.storage import check_writable
from gui.background import Background
from gui.shell.preferences import preferences
from gui.widgets.controls import button, column, described, label, row

Answer = QMessageBox.StandardButton
T = TypeVar("T")

_writing = threading.Lock()


@runtime_checkable
class UsesFiles(Protocol):
    def files_in_use(self) -> list[Path]: ...


def files_in_use(asker: QWidget) -> list[Path]:
    """What its window or any other open one reads, and so must not be written over."""
    shown = [each for each in QApplication.topLevelWidgets() if each.isVisible()]
    paths = []
    for window in {asker.window(), *shown}:
        for part in (window, *window.children()):
            if isinstance(part, UsesFiles):
                paths += part.files_in_use()
    return paths


def ask_path(parent: QWidget, title: str, pattern: str, suggested: str = "") -> Path | None:
    """A file to open or, given a suggested name, to save."""
    dialog = _file_dialog(parent, title, pattern)
    if suggested:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(suggested).suffix)
        dialog.selectFile(suggested)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    paths = _chosen_in(dialog)
    return paths[0] if paths else None


def ask_paths(parent: QWidget, title: str, pattern: str) -> list[Path]:
    """Any number of files to open."""
    dialog = _file_dialog(parent, title, pattern)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return _chosen_in(dialog)


def _file_dialog(parent: QWidget, title: str, pattern: str) -> QFileDialog:
    return QFileDialog(parent, title, str(preferences().value("folder", "")), pattern)


def _chosen_in(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        preferences().setValue("folder", str(paths[0].parent))
    return paths


def file_name(title: str, suffix: str) -> str:
    stem = "-".join(re.findall(r"\w+", title.lower()))[:60]
    return f"{stem or 'untitled'}.{suffix}"


def save_as(
    parent: QWidget, name: str, kind: str, suffix: str, write: Callable[[Path], object]
) -> None:
    if path := ask_path(parent, f"Save {kind}", f"{kind} (*.{suffix})", file_name(name, suffix)):
        try:
            check_writable([path], files_in_use(parent))
            write(path)
        except (InputError, OSError) as error:
            tell(parent, "Not saved", explain(error))


def save_slowly(
    parent: QWidget, name: str, kind: str, suffix: str, write: Callable[[Path], object]
) -> None:
    """For files that may be large: `write` runs on a thread, so it must not use Qt."""

    def start(path: Path) -> None:
        see_through(parent, "Not saved", partial(_write_in_turn, write, path))

    save_as(parent, name, kind, suffix, start)


def _write_in_turn(write: Callable[[Path], object], path: Path) -> None:
    """So that a long export cannot finish last, and replace a later one of the same name."""
    with _writing:
        write(path)


def see_through(
    parent: QWidget, failure: str, work: Callable[[], T], then: Callable[[T], object] | None = None
) -> None:
    """Do the work on a thread, even if the window closes. `failure` titles any complaint."""

    def finish(result: T) -> None:
        parent.unsetCursor()
        worker.deleteLater()
        if then:
            then(result)

    def complain(cause: str) -> None:
        parent.unsetCursor()
        worker.deleteLater()
        tell(parent, failure, cause)

    parent.setCursor(Qt.CursorShape.BusyCursor)
    worker = Background(parent, keep_alive=True)
    worker.failed.connect(complain)
    worker.start(work, finish)


def ask_to_save(parent: QWidget, name: str) -> Answer:
    answers = Answer.Save | Answer.Discard | Answer.Cancel
    return _ask(parent, "Unsaved changes", f"Save the changes to {name}?", answers, Answer.Save)


def ask_to_overwrite(parent: QWidget, name: str) -> Answer:
    question = (
        f"{name} was changed outside Banditscope. Overwrite those changes?\n\n"
        "To keep both, choose No and save under another name."
    )
    answers = Answer.Yes | Answer.No | Answer.Cancel
    return _ask(parent, "The file has changed", question, answers, Answer.No)


def ask_to_reveal(parent: QWidget) -> Answer:
    question = "Show what the arms truly pay? That gives the answer away."
    return _ask(parent, "Reveal the truth", question, Answer.Yes | Answer.No, Answer.No)


def _ask(parent: QWidget, title: str, question: str, answers: Answer, default: Answer) -> Answer:
    box = QMessageBox(QMessageBox.Icon.Question, title, question, answers, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    answer = Answer(box.exec())
    box.deleteLater()
    return answer


def present(parent: QWidget | None, title: str, body: QLayout, *extra: QWidget) -> QDialog:
    """Show a dialog that leaves the window running, and goes away when closed."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    close = button("Close", "Close this window", dialog.close)
    dialog.setLayout(column(body, row(None, *extra, close), spacing=12, margin=16, grow=body))
    dialog.show()
    return dialog


def tell(parent: QWidget | None, title: str, text: str, details: str = "") -> QDialog:
    message = label(text, wrap=True)
    message.setMinimumWidth(460)
    if not details:
        return present(parent, title, column(message))
    view = described(QPlainTextEdit(details, readOnly=True), "Details")
    view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    copy = button("Copy", "Copy the details", lambda: QGuiApplication.clipboard().setText(details))
    return present(parent, title, column(message, view), copy)


def show_about(parent: QWidget) -> None:
    about = "Banditscope: a simulator and time-travel debugger for multi-armed bandits."
    tell(parent, "About Banditscope", about, versions())


def versions() -> str:
    libraries = ("PySide6_Essentials", "pyqtgraph", "numpy", "scipy", "numba")
    lines = [f"Banditscope {VERSION}", f"Python {platform.python_version()}", f"Qt {qVersion()}"]
    lines += [f"{name} {version(name)}" for name in libraries]
    return "\n".join([*lines, platform.platform()])
