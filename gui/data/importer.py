"""Brings data in from a file or the clipboard, and then gives advice on it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QWidget

from core.advice.advice import Advice
from core.charts.beliefs import advice_chart
from core.charts.chart import Key
from core.data.columns import Reading, readings
from core.data.sheet import Sheet, parse_sheet, read_sheet
from core.experiment.files import Source
from core.output.advice import advice_grid, advice_sentence
from gui.background import Background
from gui.data.import_dialog import ImportDialog
from gui.plots.card import ChartCard
from gui.shell import dialogs
from gui.shell.files import Files, checked
from gui.widgets.banner import Banner
from gui.widgets.controls import button, column, frame, label
from gui.widgets.table import Table

TERMS = (
    "Expected loss is what choosing that arm for good is expected to cost in each trial. "
    "Next share is the traffic that Thompson sampling would give it now."
)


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
        names, table = [arm.name for arm in advice.arms], Table("Advice", sortable=True)
        keys = [Key("", ("arm", arm), "box") for arm in range(len(names))]
        table.show_grid(advice_grid(advice), {0: keys})
        table.fit_height(8)
        body = column(
            label(advice_sentence(advice), "notice", wrap=True),
            frame(column(table, margin=4), "card"),
            label(TERMS, "muted", wrap=True),
            spacing=8,
        )
        if advice.beliefs:
            body.insertWidget(1, card := ChartCard("Posteriors"), 1)
            card.show_chart(advice_chart(names, advice.beliefs))
        plan = button(
            "Plan a test",
            "Would a bandit serve you better than an even split?",
            self.plan_wanted.emit,
            "primary",
        )
        plan.setEnabled(advice.is_rate)
        dialog = dialogs.present(self.window, "Advice", body, plan)
        plan.clicked.connect(dialog.close)
        dialog.resize(820, 560)
