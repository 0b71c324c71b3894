"""banditscope lesson"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gui.commands.screenshot import Theme

HELP_ORDER = 88


def command(
    name: Annotated[str, Argument(metavar="NAME", help="Its number, or its file's name.")],
    pictures: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Play it unseen, and save a picture of each step there."),
    ] = None,
    size: Annotated[str, Option(metavar="WxH", help="Of the pictures.")] = "1366x768",
    theme: Annotated[Theme, Option(help="Of the pictures.")] = Theme.light,
) -> None:
    """Take a lesson, or save it as pictures."""
    from gui.launch import open_window
    from gui.lesson_pictures import save_lesson_pictures

    if pictures:
        save_lesson_pictures(name, pictures, size, theme)
    else:
        sys.exit(open_window(None, [], lesson=name))
