"""A long list of fields: a page at a time, with a search."""

from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

from PySide6.QtWidgets import QLineEdit

from core.basics.problems import Place
from gui.model import Model
from gui.setup.fields import Field, Form
from gui.widgets.controls import column, described, discard, frame, label, row, tool

PAGE = 8

Item = TypeVar("Item", bound=Hashable)


class PagedFields(Field, Generic[Item]):
    """The fields are made again only when the page's items change, so typing is not disturbed."""

    def __init__(self, model: Model, place: Place, plural: str) -> None:
        super().__init__(model, place)
        self.search = described(QLineEdit(placeholderText="Find"), f"Find {plural}")
        self.search.textEdited.connect(lambda: self.turn_to(0))
        self.position = label(role="muted")
        self.previous = tool("back", f"Previous {plural}", lambda: self.turn_to(self._page - 1))
        self.next = tool("step", f"Next {plural}", lambda: self.turn_to(self._page + 1))
        self.bar = frame(row(self.search, self.position, self.previous, self.next, spacing=4))
        self.form = Form(model)
        self.stack = column(self.bar, self.form, spacing=4)
        self.setLayout(self.stack)
        self._page = 0
        self._shown: Sequence[Item] = ()
        self._fields: list[Field] = []

    def items(self) -> dict[Item, str]:
        """Each with the text that a search looks in."""
        raise NotImplementedError

    def add(self, form: Form, item: Item) -> None:
        raise NotImplementedError

    def turn_to(self, page: int) -> None:
        self._page = page
        self.refresh()

    def refresh(self) -> None:
        items = self.items()
        self.bar.setVisible(len(items) > PAGE)
        sought = self.search.text().strip().lower() if len(items) > PAGE else ""
        found = [item for item, text in items.items() if sought in text.lower()]
        last_page = max(len(found) - 1, 0) // PAGE
        self._page = min(self._page, last_page)
        first = self._page * PAGE
        shown = found[first : first + PAGE]
        position = f"{first + 1:,}–{first + len(shown):,} of {len(found):,}"
        self.position.setText(position if found else "None found")
        self.previous.setEnabled(self._page > 0)
        self.next.setEnabled(self._page < last_page)
        if shown != self._shown:
            self._rebuild(shown)
        for field in self._fields:
            field.refresh()

    def _rebuild(self, shown: Sequence[Item]) -> None:
        discard(self.form)
        self._shown, self.form = shown, Form(self.model)
        for item in shown:
            self.add(self.form, item)
        self._fields = self.form.findChildren(Field)
        self.stack.addWidget(self.form)
