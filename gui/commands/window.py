"""banditscope window"""

import sys
from typing import Annotated

from typer import Argument

from core.cli.options import PolicyFiles

HELP_ORDER = 10


def command(
    file: Annotated[str | None, Argument(metavar="[FILE]")] = None, policy_files: PolicyFiles = None
) -> None:
    """Open the window."""
    from gui.launch import open_window

    sys.exit(open_window(file, policy_files or []))
