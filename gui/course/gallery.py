"""The examples, as cards with a picture and a question."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShortcut
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from core.course.gallery import Exhibit, Picture, pictures
from gui.background import Background
from gui.course.picture import PictureView
from gui.theme import theme
from gui.widgets.controls import column, described, label, row, scrolling, styled
from gui.widgets.dialog import Dialog

NARROWEST_CARD = 270


class Card(QPushButton):
    def __init__(self, number: int, exhibit: Exhibit) -> None:
        super().__init__()
        described(styled(self, "exhibit"), exhibit.title, exhibit.source.document.get("notes", ""))
        self.setAccessibleDescription(exhibit.question)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.picture = PictureView()
        title = label(f"{number}. {exhibit.title}", "title", wrap=True)
        question = label(exhibit.question, "muted", wrap=True)
        words = column(title, question, None, spacing=3, margin=4)
        self.setLayout(column(self.picture, words, margin=8, grow=words))


class Gallery(Dialog):
    chosen = Signal(Exhibit)

    def __init__(self, parent: QWidget, exhibits: list[Exhibit]) -> None:
        super().__init__(parent, "Examples", QSize(1200, 860))
        self.cards: dict[str, Card] = {}
        for number, exhibit in enumerate(exhibits, 1):
            self.cards[exhibit.name] = card = Card(number, exhibit)
            card.clicked.connect(partial(self._choose, exhibit))
        self._grid, self._columns = QGridLayout(), 0
        self._grid.setSpacing(10)
        advice = label("In teaching order. Each opens where its notes point.", "muted")
        top = row(label("Examples", "display"), None, advice)
        top.setContentsMargins(2, 0, 12, 0)
        self._body = scrolling(column(self._grid, None))
        layout = column(top, self._body, spacing=10, grow=self._body)
        layout.setContentsMargins(14, 12, 4, 10)
        self.setLayout(layout)
        self._arrange()
        # Left to Qt, Up and Down would do as Left and Right do.
        QShortcut(Qt.Key.Key_Up, self, partial(self._move_by_rows, -1))
        QShortcut(Qt.Key.Key_Down, self, partial(self._move_by_rows, 1))
        Background(self).start(partial(pictures, exhibits), self._show_pictures)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        columns = max(1, self.width() // theme.scaled(NARROWEST_CARD))
        if columns == self._columns:
            return
        for column_index in range(max(columns, self._columns)):
            self._grid.setColumnStretch(column_index, 1 if column_index < columns else 0)
        self._columns = columns
        for index, card in enumerate(self.cards.values()):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(index, columns))

    def _move_by_rows(self, rows: int) -> None:
        cards = list(self.cards.values())
        here = next((index for index, card in enumerate(cards) if card.hasFocus()), 0)
        there = min(here + rows * self._columns, len(cards) - 1)  # The last row may be short.
        if there >= 0:
            cards[there].setFocus(Qt.FocusReason.TabFocusReason)
            self._body.ensureWidgetVisible(cards[there])

    def _show_pictures(self, made: dict[str, Picture]) -> None:
        for name, picture in made.items():
            self.cards[name].picture.show_picture(picture)

    def _choose(self, exhibit: Exhibit) -> None:
        self.accept()
        self.chosen.emit(exhibit)
