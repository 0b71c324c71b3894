"""The tabs by which the user goes from one view to another."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabBar, QWidget

from gui.widgets.controls import described, styled


class ViewTabs(QTabBar):
    """A tab holds a function that gives its view, so no view need be built until it is chosen.

    Each widget makes its window slower to open, and slower to take a new theme or text size.
    """

    def __init__(self) -> None:
        super().__init__()
        styled(described(self, "Views"), "views")
        self._views: list[Callable[[], QWidget]] = []

    def add(self, title: str, view: Callable[[], QWidget]) -> None:
        self._views.append(view)
        self.addTab(title)

    def chosen_view(self) -> QWidget:
        return self._views[self.currentIndex()]()
