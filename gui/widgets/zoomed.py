"""Sizes that keep in proportion to the text as it is zoomed."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QSize
from PySide6.QtWidgets import QAbstractButton, QWidget

from gui.theme import theme


class _Follower(QObject):
    """A child of the widget, so that the theme stops calling once the widget has gone."""

    def __init__(self, widget: QWidget, resize: Callable[[int], object], pixels: int) -> None:
        super().__init__(widget)
        self._resize, self._pixels = resize, pixels
        theme.changed.connect(self.follow)
        self.follow()

    def follow(self) -> None:
        self._resize(theme.scaled(self._pixels))


def fix_width(widget: QWidget, pixels: int) -> None:
    _Follower(widget, widget.setFixedWidth, pixels)


def fix_height(widget: QWidget, pixels: int) -> None:
    _Follower(widget, widget.setFixedHeight, pixels)


def keep_least_width(widget: QWidget, pixels: int) -> None:
    _Follower(widget, widget.setMinimumWidth, pixels)


def fix_icon_size(button: QAbstractButton, pixels: int) -> None:
    _Follower(button, lambda side: button.setIconSize(QSize(side, side)), pixels)
