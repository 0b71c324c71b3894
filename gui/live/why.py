"""Why this arm? A sentence, the formula with its numbers, and every arm's terms."""

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from core.basics.arrays import Floats
from core.basics.formatting import shortened
from core.charts.beliefs import leading
from core.charts.chart import Key
from core.charts.palette import Ink
from core.live.explanation import Explanation
from core.output import explanations
from core.output.stopping_run import evidence_sentence
from core.output.tables import Cell, Grid
from core.output.visitors import has_parts
from core.policies.base import Heights
from gui.live.log_rows import LogRowsPanel
from gui.live.own_state import StatePanel
from gui.live.parts import PartsPanel
from gui.live.player import Player
from gui.theme import theme
from gui.widgets.controls import column, label, scrolling, show_text
from gui.widgets.formula import FormulaView, term_inks
from gui.widgets.table import Table

FEWEST_ROWS = 5  # In sight at once, however little room there is.
ROOMY = 26  # In lines of text.
SHARPNESS = 2  # Of a picture of the panel.


class TermsTable(Table):
    """Its last column stacks each arm's terms into a bar."""

    def __init__(self) -> None:
        super().__init__("Each arm's terms", flexible=-1)
        self._ends = np.zeros((1, 0))
        self._inks: list[Ink] = []
        self.horizontalScrollBar().rangeChanged.connect(self.take_spare_height)

    def sizeHint(self) -> QSize:
        """The least that it needs, since the panel scrolls once its parts' hints do not fit."""
        return QSize(super().sizeHint().width(), self.minimumHeight())

    def take_spare_height(self) -> None:
        """It grows into any room that the panel has left, until every row is in sight."""
        rows, row_height = len(self.contents.order), self.row_height
        header = self.horizontalHeader().sizeHint().height() + 1
        if self.horizontalScrollBar().maximum() > 0:
            header += self.horizontalScrollBar().sizeHint().height()
        self.setMaximumHeight(header + rows * row_height)
        self.setMinimumHeight(header + min(rows, FEWEST_ROWS) * row_height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrollTo(self.contents.index(self.marked, 0))

    def show_bars(self, parts: list[Floats], inks: list[Ink]) -> None:
        parts = [np.where(np.isnan(part), 0, part) for part in parts]
        ends = np.cumsum([np.zeros(len(parts[0])), *parts], axis=0)
        finite = ends[np.isfinite(ends)]
        low, span = finite.min(), np.ptp(finite) or 1
        self._ends = np.nan_to_num((ends - low) / span, nan=1).clip(0, 1)
        self._inks = inks

    def paint_cell(self, painter: QPainter, box: QRect, row: int, column: int) -> None:
        if column < len(self.contents.titles) - 1:
            super().paint_cell(painter, box, row, column)
            return
        ends = self._ends[:, row] * box.width()
        for start, stop, ink in zip(ends, ends[1:], self._inks, strict=False):
            bar = QRectF(box.left() + start, box.top() + 6, stop - start, box.height() - 12)
            painter.fillRect(bar, theme.colour(ink, 1 if row == self.marked else 0.45))


class WhyPanel(QFrame):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self.player = player
        self.sentence = label(role="notice", wrap=True)
        self.evidence = label(wrap=True)
        self.formula_heading = label(role="heading")
        self.formula = FormulaView()
        self.terms_heading = label(role="heading")
        self.terms = TermsTable()
        self.terms.chosen.connect(self._work_out)
        self.after_heading = label("After the pull", "heading")
        self.consequence = label(wrap=True)
        self.parts = PartsPanel()
        self.state = StatePanel()
        self.log_rows = LogRowsPanel()
        parts = self.terms_heading, self.terms, self.parts, self.formula_heading, self.formula
        after = self.state, self.after_heading, self.consequence
        words = self.sentence, self.evidence, self.log_rows
        body = column(*words, *parts, *after, margin=10, grow=self.terms)
        body.addStretch()
        self.setLayout(column(scrolling(body)))
        self._why: Explanation | None = None
        self._arms: list[int] = []

    def show_explanation(self, why: Explanation) -> None:
        self._why, started = why, why.round > 0
        self.sentence.setText(
            explanations.sentence(why)
            if started
            else f"{why.kind.summary} Press → to play round 1."
        )
        show_text(self.evidence, evidence_sentence(why))
        pulled = why.arm >= 0
        self.after_heading.setVisible(pulled)
        show_text(self.consequence, explanations.consequence(why) if pulled else "")
        self.log_rows.show_explanation(why)
        self._show_terms(why)
        self.parts.show_arm(why, why.focus)
        self.state.show_arm(why, why.focus)
        self._show_formula(why, why.focus)

    def picture(self, title: str) -> QImage:
        """All of the panel, even what is scrolled out of sight, under that title."""
        body = self.sentence.parentWidget()
        assert body
        for _ in range(3):  # New text reaches the layouts around it one at a time.
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        endings = self.consequence, self.state, self.formula
        last = next(part for part in endings if not part.isHidden())
        margin, line = self.sentence.x(), 2 * self.fontMetrics().height()
        size = QSize(body.width() + margin, line + last.geometry().bottom() + margin)
        image = QImage(size * SHARPNESS, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(SHARPNESS)
        image.fill(theme.colour("card"))
        font = self.font()
        font.setBold(True)
        with QPainter(image) as painter:
            painter.setFont(font)
            painter.setPen(theme.colour("text"))
            box = QRect(margin, 0, body.width() - margin, line)
            fitted = painter.fontMetrics().elidedText(
                title, Qt.TextElideMode.ElideRight, box.width()
            )
            painter.drawText(box, Qt.AlignmentFlag.AlignBottom, fitted)
            body.render(painter, QPoint(0, line), renderFlags=QWidget.RenderFlag.DrawChildren)
        return image

    def _show_terms(self, why: Explanation) -> None:
        arms, names = leading(why.scores, why.focus), why.world.names
        self._arms = arms.tolist()
        score, *others = why.kind.terms
        columns = {"pending": why.before.pending} if why.world.late else {}
        columns["n"] = why.before.n
        is_narrow = self.width() < ROOMY * self.fontMetrics().height()
        if is_narrow and has_parts(why):
            # The table of parts has the doubt, so a narrow panel need not repeat it.
            others = [term for term in others if not term.stacked or term.name == "prediction"]
        if is_narrow:  # Nor a term that the stage draws as bars, unless it is stacked here.
            others = [t for t in others if t.stacked or why.kind.beliefs != Heights(t.name)]
        for term in [*others, score]:
            if term.listed:
                columns[term.name] = why.terms[term.name]
        rows: list[list[Cell]] = []
        for arm in self._arms:
            pointer = "▸ " if arm == why.arm else ""
            numbers = [float(values[arm]) for values in columns.values()]
            rows.append([pointer + shortened(names[arm], 10), *numbers, ""])
        stacked, inks = [t.name for t in why.kind.terms if t.stacked], term_inks(why.kind)
        self.terms.show_bars(
            [why.terms[name][arms] for name in stacked] or [np.zeros(len(arms))],
            [inks[name] for name in stacked],
        )
        marked = self._arms.index(why.focus) if why.round else -1
        keys = [Key("", ("arm", arm), "box") for arm in self._arms]
        self.terms.show_grid(Grid(["arm", *columns, ""], rows), {0: keys}, marked)
        self.terms.take_spare_height()
        self.terms.scrollTo(self.terms.contents.index(marked, 0))
        part = f", top {len(arms)} arms" if len(arms) < len(names) else ""
        self.terms_heading.setText(
            f"Before the pull{part}" if why.round else f"Before round 1{part}"
        )

    def _show_formula(self, why: Explanation, arm: int) -> None:
        name = shortened(why.world.names[arm], 20)
        self.formula_heading.setText("The rule" if arm < 0 else f"The rule, worked for {name}")
        self.formula_heading.setVisible(bool(why.before.working()))  # A file need not give one.
        self.formula.show_formula(
            why.kind, why.before.working(), None if arm < 0 else why.values(arm)
        )

    def _work_out(self, row: int) -> None:
        if self._why:
            self.terms.marked = row
            self.terms.viewport().update()
            self.parts.show_arm(self._why, self._arms[row])
            self.state.show_arm(self._why, self._arms[row])
            self._show_formula(self._why, self._arms[row])
