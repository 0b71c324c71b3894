"""What happens on an error that nobody expected: it is logged and shown, and work is kept."""

import traceback
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from PySide6.QtWidgets import QDialog, QWidget
from shiboken6 import isValid

from core.basics.storage import state_folder
from gui.shell import dialogs


class ErrorReporter:
    """To be installed as `sys.excepthook`, which PySide calls for errors in slots and events."""

    def __init__(self, window: QWidget, make_safe: Callable[[], object]) -> None:
        self.window, self.make_safe = window, make_safe
        self.dialog: QDialog | None = None
        self._seen: set[str] = set()

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        text = "".join(traceback.format_exception(kind, error, trace))
        if text in self._seen and self.dialog and isValid(self.dialog):
            return  # An error in painting repeats in every frame.
        self._seen.add(text)
        report, log = f"{dialogs.versions()}\n\n{text}", state_folder() / "errors.log"
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("a", encoding="utf-8") as file:
                file.write(f"--- {datetime.now():%Y-%m-%d %H:%M:%S}\n{report}\n")
        message = f"Something went wrong. You can still save your work. This report is in {log}."
        self.dialog = dialogs.tell(self.window, "Unexpected error", message, report)
        with suppress(Exception):
            self.make_safe()
