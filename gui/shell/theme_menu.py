"""The menu of themes."""

from functools import partial

from PySide6.QtWidgets import QMenu

from gui.shell.preferences import preferences
from gui.theme import CHOICES, theme
from gui.widgets.controls import offer


def offer_themes(menu: QMenu) -> None:
    for choice in CHOICES:
        action = offer(menu, choice.title(), partial(_choose, choice))
        action.setCheckable(True)
        action.setChecked(choice == theme.choice)


def _choose(choice: str) -> None:
    preferences().setValue("theme", choice)
    theme.apply(choice)
