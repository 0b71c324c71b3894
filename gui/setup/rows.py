"""A list of arms or policies: one line for each, which unfolds into a full form."""

from typing import Any, ClassVar

from PySide6.QtWidgets import QFrame, QWidget

from core.basics.problems import Problem
from core.experiment import editing
from core.experiment.model import Document
from core.experiment.schema import NAME
from core.maths.parameters import Parameter
from gui.model import Model
from gui.setup.fields import Complaints, Field, Form, TypedField, field_for
from gui.theme import icon
from gui.widgets.controls import Elided, column, discard, frame, label, row, styled, tool
from gui.widgets.typeset import GREEK

PAGE = 12
SYMBOLS = GREEK | {
    "mean": "μ",
    "noise_sd": "σ",
    "mu": "μ",
    "temperature": "τ",
    "step_size": "α",
    "discount": "γ",
}


class EntryRow(QFrame):
    section: ClassVar[str]
    noun: ClassVar[str]

    def __init__(self, model: Model, index: int) -> None:
        super().__init__()
        self.model, self.index = model, index
        self.place = (self.section, index)
        self.name = TypedField(
            model, (*self.place, "name"), NAME, f"Name of {self.noun} {index + 1}"
        )
        styled(self.name.edit, "quiet")
        self.unfold = tool("down", f"All settings of {self.noun} {index + 1}", self._toggle)
        self.unfold.setFixedWidth(20)
        self.complaints = Complaints(model)
        self.symbol = label(role="muted")
        self.symbol.setFixedWidth(9)
        self.line = row(self.name, self.symbol, self.unfold, spacing=2)
        self.setLayout(layout := column(self.line, self.complaints, spacing=2))
        self._layout = layout
        self.main: Field | None = None
        self.details: QWidget | None = None
        self.unfolded = False
        self._shape: object = None
        self.fields: list[Field] = [self.name]
        self._lasting_fields = 1

    @property
    def entry(self) -> Document:
        entry: Document = self.model.value(self.place)
        return entry

    def lead_with(self, field: Field) -> None:
        self.line.insertWidget(0, field)
        self.fields.insert(0, field)
        self._lasting_fields += 1

    def parameters(self) -> dict[str, Parameter]:
        raise NotImplementedError

    def main_key(self) -> str | None:
        """The parameter that gets a place on the line itself."""
        raise NotImplementedError

    def fill(self, form: Form) -> list[QWidget]:
        """Add the fields, and give any buttons that belong beside Duplicate and Remove."""
        raise NotImplementedError

    def refresh(self, name: str, problems: list[Problem]) -> None:
        if (
            shape := (self.unfolded, self.main_key(), self.parameters(), _shape(self.entry))
        ) != self._shape:
            self._shape = shape
            self._rebuild()
        self.name.edit.setPlaceholderText(name)
        for field in self.fields:
            field.refresh()
        self.complaints.show_problems(problems, within=self.place)

    def _rebuild(self) -> None:
        for old in filter(None, (self.main, self.details)):
            discard(old)
        self.main = self.details = None
        self.fields = self.fields[: self._lasting_fields]
        if key := self.main_key():
            name = f"{key} of {self.noun} {self.index + 1}"
            self.main = field_for(self.model, (*self.place, key), self.parameters()[key], name)
            self.line.insertWidget(self.line.count() - 1, self.main, 1)
        self.symbol.setText(SYMBOLS.get(key or "", key or "")[:1])
        self.symbol.setToolTip(key or "")
        if self.unfolded:
            form = Form(self.model)
            buttons = self.fill(form)
            duplicate = tool("copy", f"Duplicate {self.noun} {self.index + 1}", self._duplicate)
            remove = tool("remove", f"Remove {self.noun} {self.index + 1}", self._remove)
            self.details = frame(
                column(form, row(*buttons, None, duplicate, remove), margin=8), "inset"
            )
            self._layout.addWidget(self.details)
        self.unfold.setIcon(icon("up" if self.unfolded else "down"))
        self.fields += [self.main] if self.main else []
        self.fields += self.details.findChildren(Field) if self.details else []

    def _toggle(self) -> None:
        self.unfolded = not self.unfolded
        self.model.edited.emit()

    def _duplicate(self) -> None:
        document = editing.duplicate(self.model.document, self.section, self.index)
        self.model.edit(f"Duplicate {self.noun}", document)

    def _remove(self) -> None:
        self.unfolded = False
        self.model.edit(
            f"Remove {self.noun}", editing.assign(self.model.document, self.place, None)
        )


def _shape(entry: Document) -> Any:
    """What decides which fields a form has, apart from the values in them."""
    tables = {
        key: (v.get("kind"), v.get("draw"))
        for key, v in entry.items()
        if isinstance(v, dict) and key != "history"
    }
    return entry.get("kind"), tables, len(entry.get("changes") or ())


class EntryList(QFrame):
    """Shows a page of rows at a time, so that thousands of entries cost no more than a dozen."""

    def __init__(self, model: Model, title: str, row_type: type[EntryRow], *tools: QWidget) -> None:
        super().__init__()
        self.model, self.row_type = model, row_type
        self.rows: list[EntryRow] = []
        self.first = 0
        self.count = Elided("muted")
        self.previous = tool("back", f"Previous {title.lower()}", lambda: self._turn(-PAGE))
        self.next = tool("step", f"Next {title.lower()}", lambda: self._turn(PAGE))
        header = row(
            label(title, "title"),
            self.count,
            self.previous,
            self.next,
            *tools,
            spacing=4,
            grow=self.count,
        )
        header.setContentsMargins(4, 0, 0, 0)
        self.complaints = Complaints(model)
        self._rows = column(spacing=2)
        self.setLayout(column(header, self._rows, self.complaints, spacing=2))

    def show_last(self) -> None:
        self._turn(len(self.model.document.get(self.row_type.section, [])))

    def refresh(self, names: list[str], summary: str = "") -> None:
        last_page = max(len(names) - 1, 0) // PAGE * PAGE
        self.first = min(max(self.first // PAGE * PAGE, 0), last_page)
        shown = range(self.first, min(self.first + PAGE, len(names)))
        for old in [each for each in self.rows if each.index not in shown]:
            self.rows.remove(old)
            discard(old)
        for index in shown[len(self.rows) :]:
            self.rows.append(self.row_type(self.model, index))
            self._rows.addWidget(self.rows[-1])
        problems = [p for p in self.model.problems if p.place[:1] == (self.row_type.section,)]
        for each in self.rows:
            each.refresh(names[each.index], [p for p in problems if p.place[:2] == each.place])
        self.complaints.show_problems(
            [p for p in problems if not (p.place[1:] and p.place[1] in shown)]
        )
        self.count.show_text(
            f"{shown.start + 1:,}–{shown.stop:,} of {len(names):,}" if last_page else summary
        )
        for turner, possible in (
            (self.previous, self.first > 0),
            (self.next, self.first < last_page),
        ):
            turner.setVisible(last_page > 0)
            turner.setEnabled(possible)

    def _turn(self, by: int) -> None:
        self.first += by
        self.model.edited.emit()
