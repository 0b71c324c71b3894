"""A plot with its title, its notes, and a menu to take it away."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QWidget

from core.basics.formatting import shortened
from core.charts.chart import Chart
from gui.plots import export
from gui.plots.view import ChartView
from gui.shell.dialogs import save_as
from gui.widgets.controls import Elided, column, label, offer, row, styled, tool, with_menu
from gui.widgets.legend import Legend


class ChartCard(QFrame):
    def __init__(self, name: str, *controls: QWidget, flat: bool = False) -> None:
        """A `flat` card is wide and low, so it keeps all its words on one line."""
        super().__init__()
        styled(self, "card")
        self.view = ChartView()
        self.view.setAccessibleName(f"{name} plot")
        self.title = Elided("title")
        self.title.show_text(name)
        self.menu_button = with_menu(tool("more", f"Copy or save the {name} plot"), self._fill_menu)
        header = row(self.title, *controls, self.menu_button, spacing=2, grow=self.title)
        # The notes share a line with the name of the x axis, which leaves the plot more height.
        self.notes, self.x_label = Legend(lines=1 if flat else 3), label(role="muted")
        footer = row(self.notes, self.x_label, spacing=20 if flat else 6, grow=self.notes)
        footer.setContentsMargins(0, 0, 10, 0)
        footer.setAlignment(self.x_label, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout := column(header, self.view, spacing=0, grow=self.view))
        if flat:
            self.title.setFixedWidth(112)
            self.title.setSizePolicy(self.menu_button.sizePolicy())
            footer.setAlignment(self.x_label, Qt.AlignmentFlag.AlignVCenter)
            header.insertLayout(1, footer, 1)
        else:
            layout.addLayout(footer)
        layout.setContentsMargins(8, 3, 4, 3)

    @property
    def chart(self) -> Chart | None:
        return self.view.chart

    def show_chart(self, chart: Chart) -> None:
        if chart.title != self.title.full_text:
            self.title.show_text(chart.title)
        self.x_label.setText(shortened(chart.x.label, 40))
        self.notes.show_keys(chart.notes)
        self.view.show_chart(chart)

    def add_hint(self, text: str) -> QLabel:
        """Words across the middle of the plot, to show while it has nothing to draw."""
        hint = label(text, "muted", wrap=True)
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        hint.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.view.viewport().setLayout(layout := column(hint))
        layout.setContentsMargins(64, 0, 18, 44)
        return hint

    def _fill_menu(self, menu: QMenu) -> None:
        if not (chart := self.chart):
            return
        offer(menu, "Copy", lambda: QGuiApplication.clipboard().setImage(export.to_image(chart)))
        for suffix, title in export.FORMATS.items():
            write = partial(export.save_chart, chart)
            offer(
                menu,
                f"Save as {suffix.upper()}…",
                partial(save_as, self, chart.title, title, suffix, write),
            )
