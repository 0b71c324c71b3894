"""The main window, and the table of what it can be asked to do."""

from gui.window.main_window import MainWindow

__all__ = ["MainWindow"]
