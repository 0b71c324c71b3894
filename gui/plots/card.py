"""A plot with its title, caption and notes, and buttons to enlarge it or take it away."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QLabel, QMainWindow, QMenu, QSizePolicy, QWidget

from core.basics.formatting import shortened
from core.charts.chart import Chart
from core.charts.framing import can_rescale
from core.charts.numbers import numbers_of
from core.output.svg import as_on_screen
from core.output.tables import write_csv
from gui.plots.figure_dialog import FigureDialog, copy_figure
from gui.plots.view import ChartView
from gui.plots.zoom import Zoom
from gui.shell.dialogs import save_slowly
from gui.widgets.controls import (
    Elided,
    button,
    column,
    described,
    label,
    offer,
    row,
    styled,
    tool,
    with_menu,
)
from gui.widgets.legend import Legend

GESTURES = "Scroll or pinch to zoom, drag to pan, and double-click to see it all."


def share_time(parent: QObject, *cards: "ChartCard") -> Zoom:
    """Make those cards show the same rounds, whichever of them is zoomed."""
    zoom = Zoom(parent)
    for card in cards:
        card.view.share_zooms(zoom)
    return zoom


class ChartCard(QFrame):
    menu_filled = Signal(QMenu)

    def __init__(self, name: str, *controls: QWidget, flat: bool = False) -> None:
        """A `flat` card is wide and low, so its title, caption and notes share one line."""
        super().__init__()
        styled(self, "card")
        self.view = ChartView()
        self.view.setAccessibleName(f"{name} plot")
        self.view.redrawn.connect(self._show_words)
        self.title, self.caption = Elided("title"), Elided("muted")
        self.title.show_text(name)
        self.reset_button = tool("zoom-out", f"Show all of the {name} plot", self._reset_zoom)
        self.reset_button.hide()
        fill = f"Fill the window with the {name} plot"
        self.fill_button = tool("enlarge", fill, self._enlarge)
        described(self.fill_button, fill, f"{fill}.\n{GESTURES}")
        self.menu_button = with_menu(tool("more", f"Copy or save the {name} plot"), self._fill_menu)
        buttons = row(self.reset_button, self.fill_button, self.menu_button, spacing=0)
        for made in (self.reset_button, self.fill_button, self.menu_button):
            styled(made, "slim").setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.notes, self.x_label = Legend(lines=1 if flat else 3), label(role="muted")
        self.enlarged: Enlarged | None = None

        if flat:
            self.title.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
            self.caption.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
            self.notes.setMinimumWidth(180)
            header = row(self.title, self.caption, self.notes, spacing=14, grow=self.notes)
            header.addLayout(row(self.x_label, *controls, buttons))
            layout = column(header, self.view, spacing=0, grow=self.view)
        else:
            header = row(self.title, *controls, buttons, spacing=2, grow=self.title)
            # The notes share a line with the name of the x axis, which leaves the plot more height.
            footer = row(self.notes, self.x_label, grow=self.notes)
            footer.setContentsMargins(0, 0, 10, 0)
            self.x_label.setContentsMargins(0, 2, 0, 0)
            footer.setAlignment(self.x_label, Qt.AlignmentFlag.AlignTop)
            layout = column(header, self.caption, self.view, footer, spacing=0, grow=self.view)
            layout.insertSpacing(layout.indexOf(self.view), 4)  # The top tick's label stands tall.
        layout.setContentsMargins(8, 3, 4, 3)
        self.setLayout(layout)

    @property
    def chart(self) -> Chart | None:
        """What is on screen, zoomed as it is there."""
        return self.view.chart

    def show_chart(self, chart: Chart) -> None:
        self.view.show_chart(chart)
        if self.enlarged:
            self.enlarged.show_chart(chart)

    def add_hint(self, text: str) -> QLabel:
        """Words across the middle of the plot, to show while it has nothing to draw."""
        hint = label(text, "hint")
        hint.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        layout = column(hint)
        layout.setAlignment(hint, Qt.AlignmentFlag.AlignCenter)
        layout.setContentsMargins(64, 0, 18, 24)
        self.view.viewport().setLayout(layout)
        return hint

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # As opposed to the window being minimised.
            self.shrink()

    def shrink(self) -> None:
        if self.enlarged:
            enlarged, self.enlarged = self.enlarged, None
            self.view.setFocus()
            enlarged.hide()
            enlarged.deleteLater()

    def _enlarge(self) -> None:
        if self.enlarged or not self.view.whole:
            return
        self.enlarged = Enlarged(self)
        self.enlarged.show_chart(self.view.whole)
        self.enlarged.show()
        self.enlarged.setFocus()

    def _reset_zoom(self) -> None:
        self.view.zoom.reset()

    def _show_words(self) -> None:
        chart = self.view.chart
        assert chart
        if chart.title != self.title.full_text:
            self.title.show_text(chart.title)
        caption = f"{chart.caption}: {chart.hint}" if chart.hint else chart.caption
        if caption != self.caption.full_text:
            self.caption.show_text(caption)
        self.caption.setVisible(bool(chart.caption))
        self.x_label.setText(shortened(chart.x.label, 40))
        self.notes.show_keys(chart.notes)
        self.reset_button.setVisible(self.view.zoomed_in)

    def _fill_menu(self, menu: QMenu) -> None:
        shown, whole = self.chart, self.view.whole
        if not (shown and whole):
            return
        offer(menu, "Copy", self._copy)
        offer(menu, "Save as PDF, SVG or PNG…", partial(self._open_figure, shown, whole))
        offer(menu, "Save the numbers as CSV…", partial(self._save_numbers, whole))
        self.menu_filled.emit(menu)

    def _copy(self) -> None:
        """The chart as it is now: more of it may have been drawn since the menu opened."""
        assert self.chart
        copy_figure(self.window(), self.chart, as_on_screen(self.chart))

    def _open_figure(self, shown: Chart, whole: Chart) -> None:
        # A zoom becomes the figure's range, which can then be widened again.
        chart = whole if can_rescale(whole, "x") else shown
        FigureDialog(self.window(), chart, shown.x).show()

    def _save_numbers(self, chart: Chart) -> None:
        write = partial(write_csv, lines=numbers_of(chart))
        save_slowly(self.window(), chart.title, "CSV file", "csv", write)


class Enlarged(QFrame):
    """A second card over the whole window. It shares the first one's chart, zoom and clicks."""

    def __init__(self, original: ChartCard) -> None:
        window = original.window()
        super().__init__(window)
        self._original = original
        central = window.centralWidget() if isinstance(window, QMainWindow) else None
        self._covered = central or window
        self._covered.installEventFilter(self)
        self.setAutoFillBackground(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        back = button("Back", "Back to all the plots (Esc)", original.shrink)
        self.card = ChartCard(f"enlarged {original.title.full_text}")
        self.card.fill_button.hide()
        self.card.view.setFocusProxy(self)
        self.card.view.share_zooms(original.view.time_zoom, original.view.own_zoom)
        self.card.view.click_hint = original.view.click_hint
        self.card.view.picked.connect(original.view.picked)
        self.legend = Legend(lines=3, ink="text")
        hint = Elided("muted")
        hint.show_text(GESTURES)
        top = row(self.legend, back, grow=self.legend)
        self.setLayout(column(top, self.card, hint, margin=8, grow=self.card))
        self._cover()

    def show_chart(self, chart: Chart) -> None:
        self.legend.show_keys(chart.keys)
        self.card.show_chart(chart)

    def _cover(self) -> None:
        covered = self._covered
        self.setGeometry(covered.rect() if covered.isWindow() else covered.geometry())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._cover()
        return False

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            # Accepting a ShortcutOverride keeps the key from the window's own shortcut.
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self._original.shrink()
            return True
        return super().event(event)
