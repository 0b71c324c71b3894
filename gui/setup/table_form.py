"""A table's file, its label, its features, and the order of its rows."""

from functools import partial
from pathlib import Path
from typing import Any

from core.basics.storage import stamp
from core.data.table import read_header
from core.experiment import editing
from core.experiment.schema import FROM_TABLE, TABLE
from core.maths.parameters import Flag
from core.output.featured import feature_counts
from gui.background import Background
from gui.model import Model
from gui.setup.fields import Field, FlagField, Form, TypedField
from gui.theme import icon
from gui.widgets.column_list import ColumnList
from gui.widgets.controls import Select, column, described, frame, label, row, show_text, tool
from gui.widgets.zoomed import fix_width

NO_LABEL = "(none: columns are arms)"


class TableForm(Field):
    def __init__(self, model: Model) -> None:
        super().__init__(model, ("table",))
        self.header: list[str] = []
        self._header_of: object = None
        self.reader = Background(self)  # A file that cannot be read is reported with its field.
        self.label = Select("Label", chosen=self._choose_label)
        described(self.label, "Label", TABLE.fields["label"].help)
        shuffle = TABLE.fields["shuffle"]
        assert isinstance(shuffle, Flag)
        self.shuffle = FlagField(model, ("table", "shuffle"), shuffle, "Shuffle the rows")
        self.shuffle.box.setText("Shuffle the rows in each run")
        self.summary = label(role="muted", wrap=True)
        self.columns = ColumnList("Features of the table")
        self.columns.chosen.connect(self._choose_features)
        self.columns.hide()
        self.unfold = tool("down", "Choose the table's features", self._toggle)
        fix_width(self.unfold, 20)
        self.file = TypedField(model, ("table", "file"), TABLE.fields["file"], FROM_TABLE.title)
        form = Form(model)
        form.add_row("Table", self.file)
        form.add_row("Label", self.label)
        form.add_row("Features", frame(row(self.summary, self.unfold, grow=self.summary)))
        self.setLayout(column(form, self.columns, self.shuffle, margin=4))

    def refresh(self) -> None:
        self.setVisible("table" in self.model.document)
        if "table" in self.model.document:
            self._read_header(self.model.source.table_path)
            self._show()

    def _given(self, key: str) -> Any:
        return TABLE.fields[key].clean(self.model.value(("table", key)))

    def _read_header(self, path: Path | None) -> None:
        encoding = self._given("encoding") or None
        if (path, encoding, stamp(path)) == self._header_of:
            return
        self._header_of, self.header = (path, encoding, stamp(path)), []
        self.reader.drop()
        if path:
            self.reader.start(partial(read_header, path, encoding), self._take_header)

    def _take_header(self, header: list[str]) -> None:
        self.header = header
        self.refresh()

    def _show(self) -> None:
        """A name that the file lacks is listed too, so that it can be taken out."""
        experiment = self.model.resolution.experiment
        features = experiment.world.features if experiment else None
        answers = self._as_in_header(self._given("label") or "")
        missing = [answers] if answers and answers not in self.header else []
        self.label.set_options([NO_LABEL, *self.header, *missing])
        self.label.setCurrentText(answers or NO_LABEL)
        ticked = [self._as_in_header(name) for name in self._given("features") or ()]
        others = [name for name in self.header if name != answers]
        if answers and not ticked:
            ticked = list(features.by_name) if features else others
        self.columns.show_columns(list(dict.fromkeys([*others, *ticked])), ticked)
        self.columns.needs_one = bool(answers)
        show_text(self.summary, "–" if features is None else feature_counts(features))
        self.file.refresh()
        self.shuffle.refresh()

    def _as_in_header(self, name: str) -> str:
        return next((each for each in self.header if each.casefold() == name.casefold()), name)

    def _toggle(self) -> None:
        self.columns.setVisible(self.columns.isHidden())
        self.unfold.setIcon(icon("down" if self.columns.isHidden() else "up"))

    def _choose_label(self) -> None:
        """The label cannot also be a feature."""
        answers = self.label.currentText() if self.label.currentIndex() > 0 else None
        document = editing.assign(self.model.document, ("table", "label"), answers)
        named = self._given("features") or ()
        features = [name for name in named if self._as_in_header(name) != answers]
        document = editing.assign(document, ("table", "features"), features)
        if document != self.model.document:
            self.model.edit("Change label", document)

    def _choose_features(self) -> None:
        self.model.assign(("table", "features"), self.columns.ticked or None)
