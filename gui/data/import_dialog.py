"""A preview of the data, in which the user confirms what its columns mean."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from core.basics.formatting import counted, shortened
from core.data.columns import KNOWN_SHAPES, SHAPES, Reading
from core.data.observations import Observations
from core.data.reader import observe
from core.data.sheet import Sheet
from core.experiment.files import Source
from core.output.advice import advice_grid
from core.output.tables import Grid
from core.studies.advice import Advice, advise, experiment_from
from gui.background import Background
from gui.widgets.controls import Select, button, check_box, column, frame, label, row, show_text
from gui.widgets.table import Table

PREVIEW_ROWS, PREVIEW_COLUMNS = 50, 60


def _advice(sheet: Sheet, reading: Reading) -> tuple[Observations, Advice, Grid]:
    data = observe(sheet, reading)
    advice = advise(data)
    return data, advice, advice_grid(advice).only(["arm", "trials", "mean"])


class ImportDialog(QDialog):
    confirmed = Signal(object, object)  # The experiment's source, and the advice.

    def __init__(
        self, parent: QWidget, sheet: Sheet, readings: list[Reading], path: Path | None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import data")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.sheet, self.path = sheet, path
        self.advice: Advice | None = None
        self.worker = Background(self)
        self.worker.failed.connect(self._refuse)

        preview = Table("The first rows", sortable=True)
        names = [name or "(unnamed)" for name in sheet.header]
        cells = (
            [shortened(cell, 30) for cell in cells[:PREVIEW_ROWS]]
            for cells in sheet.columns[:PREVIEW_COLUMNS]
        )
        preview.show_grid(
            Grid(names[:PREVIEW_COLUMNS], list(zip(*cells, strict=True))),
            titles=names[:PREVIEW_COLUMNS],
        )
        self.shape = Select("This file is", list(SHAPES.values()), self._read)
        self.roles = {role: Select(role.title(), chosen=self._read) for role in vars(Reading())}
        self.form = QFormLayout()
        for select in (self.shape, *self.roles.values()):
            self.form.addRow(label(select.accessibleName(), "muted"), select)
        guess = readings[0] if readings else Reading(0, len(names) - 1)
        self.shape.setCurrentIndex(list(SHAPES).index(tuple(guess.roles)))
        for place, (role, select) in enumerate(self.roles.items()):
            select.set_options(names)
            index = getattr(guess, role)
            select.setCurrentIndex(
                min(max(place - 1, place > 0), len(names) - 1) if index is None else index
            )
        self.fixed = check_box(
            "Take the observed rates as the truth",
            "Otherwise each run draws its rates from what the data allows",
        )
        self.history = check_box(
            "Let the policies start from these counts", "Adds the counts as each arm's history"
        )
        several = "The columns can be read in several ways. Check this guess."
        unknown = f"The columns fit no known shape. {KNOWN_SHAPES}"
        doubt = label(several if readings else unknown, "notice", wrap=True)
        doubt.setVisible(len(readings) != 1)
        self.problem = label(role="problem", wrap=True)
        self.found = Table("The arms that this gives")
        self.import_button = button(
            "Import", "Make an experiment from this data", self._confirm, "primary"
        )

        choices = column(self.form, self.fixed, self.history, None)
        result = frame(column(self.problem, self.found, margin=4, grow=self.found), "card")
        title = label(f"{sheet.name}: {counted(len(sheet.lines), 'row')}", "title")
        buttons = row(None, button("Cancel", "Import nothing", self.close), self.import_button)
        top = frame(column(preview, margin=4), "card")
        self.setLayout(
            column(
                title,
                top,
                doubt,
                row(choices, result, spacing=14),
                buttons,
                spacing=10,
                margin=14,
                grow=top,
            )
        )
        self.resize(820, 560)
        self._read()

    @property
    def reading(self) -> Reading:
        roles = list(SHAPES)[self.shape.currentIndex()]
        return Reading(**{role: self.roles[role].currentIndex() for role in roles})

    def _read(self) -> None:
        chosen = self.reading.roles
        for role, select in self.roles.items():
            self.form.setRowVisible(select, role in chosen)
        self.import_button.setEnabled(False)
        if len(set(chosen.values())) < len(chosen):
            self.worker.drop()
            self._refuse("Choose a different column for each.")
        else:
            self.worker.start(partial(_advice, self.sheet, self.reading), self._show)

    def _refuse(self, cause: str) -> None:
        show_text(self.problem, cause)
        self.found.hide()

    def _show(self, answer: tuple[Observations, Advice, Grid]) -> None:
        self.data, self.advice, grid = answer
        self.problem.hide()
        self.found.show()
        self.found.show_grid(grid)
        self.fixed.setEnabled(self.advice.is_rate)
        self.import_button.setEnabled(True)

    def _confirm(self) -> None:
        if not self.advice:
            return
        fixed, history = self.fixed.isChecked() and self.advice.is_rate, self.history.isChecked()
        table = self.path if self.reading.shape == "table" else None
        document = experiment_from(
            self.sheet.name, self.data, self.advice, table=table, fixed=fixed, history=history
        )
        self.confirmed.emit(
            Source(document, also_read=(self.path,) if self.path else ()), self.advice
        )
