"""Brings data in from a file or the clipboard, and then gives advice on it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QWidget

from core.data.columns import Reading, readings
from core.data.sheet import Sheet, parse_sheet, read_sheet
from core.experiment.files import Source
from core.studies.advice import Advice
from gui.background import Background
from gui.data.advice_window import show_advice
from gui.data.import_dialog import ImportDialog
from gui.shell import dialogs
from gui.shell.files import Files, checked
from gui.widgets.banner import Banner


class Importer(QObject):
    plan_wanted = Signal()

    def __init__(self, window: QWidget, files: Files, banner: Banner) -> None:
        super().__init__(window)
        self.window, self.files, self.banner = window, files, banner
        self.advice: Advice | None = None
        self.reader = Background(self)
        self.reader.failed.connect(banner.warn)

    def ask(self) -> None:
        if path := dialogs.ask_path(
            self.window, "Import data", "Data (*.csv *.tsv *.txt);;All files (*)"
        ):
            self.open(path)

    def open(self, path: Path) -> None:
        self._read(lambda: read_sheet(path), path)

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self._read(lambda: parse_sheet(text, "Pasted data"), None)

    def _read(self, read: Callable[[], Sheet], path: Path | None) -> None:
        def preview(answer: tuple[Sheet, list[Reading]]) -> None:
            self.banner.hide()
            dialog = ImportDialog(self.window, *answer, path)
            dialog.confirmed.connect(lambda source, advice: self._adopt(dialog, source, advice))
            dialog.open()

        self.banner.say("Reading the data…", {"Cancel": self.reader.drop})
        self.reader.start(lambda: (sheet := read(), readings(sheet)), preview)

    def _adopt(self, dialog: QDialog, source: Source, advice: Advice) -> None:
        def adopt(source: Source) -> None:
            if self.files.replace_with(source, unsaved=True):
                self.advice = advice
                self.show_advice()

        dialog.close()
        self.reader.start(lambda: checked(source), adopt)

    def show_advice(self) -> None:
        if not (advice := self.advice):
            self.banner.say(
                "Advice is about your own data. Import some first.", {"Import…": self.ask}
            )
            return
        show_advice(self.window, advice, self.plan_wanted.emit)
