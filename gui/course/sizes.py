from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from gui.theme import theme

MARGIN = QSize(40, 30)


def fit_within(dialog: QWidget, parent: QWidget, width: int, height: int) -> None:
    """Give a dialog that size at the present text zoom, or as much of it as the window has."""
    wanted = QSize(theme.scaled(width), theme.scaled(height))
    dialog.resize(wanted.boundedTo(parent.window().size() - MARGIN))
