"""A lesson's paragraphs, in which [terms] show their meanings and **stars** make bold."""

import re
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QLabel, QToolTip

from core.course.glossary import meaning_of
from gui.theme import theme
from gui.widgets.controls import plain_tip, styled

TERM = re.compile(r"\[([^\]]+)\]")
BOLD = re.compile(r"\*\*(.+?)\*\*")


class Prose(QLabel):
    def __init__(self, role: str = "prose") -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        styled(self, role).setMinimumWidth(1)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.source = ""
        self.linkHovered.connect(self._define)
        self.linkActivated.connect(self._define)
        theme.changed.connect(self._render)

    def show_text(self, source: str) -> None:
        self.source = source
        self.setVisible(bool(source))
        self._render()

    def _render(self) -> None:
        style = f"color: {theme.palette.accent}; font-weight: 600; text-decoration: none"
        link = rf'<a href="\1" style="{style}">\1</a>'
        html = BOLD.sub(r"<b>\1</b>", TERM.sub(link, escape(self.source)))
        paragraphs = [f'<p style="line-height: 118%">{each}</p>' for each in html.split("\n\n")]
        self.setText("".join(paragraphs))

    def _define(self, term: str) -> None:
        QToolTip.showText(QCursor.pos(), plain_tip(meaning_of(term)), self)
