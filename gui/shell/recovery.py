"""Keeps a copy of unsaved work, and offers it back after a crash."""

import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from core.basics.problems import InputError
from core.basics.storage import state_folder
from core.experiment.drafts import read_draft, write_draft
from core.experiment.files import Source
from gui.model import Model
from gui.shell.files import Files
from gui.widgets.banner import Banner

DELAY_MILLISECONDS = 1000


class Copy:
    """A window locks each copy that it keeps or offers. One with no live lock is abandoned."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # A lock is stale when its process has gone, never by age.

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def delete(self) -> None:
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
        self.release()


class Recovery(QObject):
    """A copy is deleted only once its work has been saved or declined."""

    def __init__(self, parent: QObject, model: Model, files: Files) -> None:
        super().__init__(parent)
        self.model, self.files = model, files
        self.banner = Banner()  # Its own, so that no other message takes the offer's place.
        self._is_failing = False
        self._own = Copy(state_folder() / "unsaved" / f"{uuid.uuid4().hex}.json")
        self._offered: Copy | None = None
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MILLISECONDS)
        self._timer.timeout.connect(self.keep)
        for signal in (model.edited, model.typed, model.history.changed):
            signal.connect(self._schedule)

    @property
    def path(self) -> Path:
        return self._own.path

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def keep(self) -> None:
        try:
            self._update_copy()
        except OSError as error:  # With nowhere to write, the window must still work.
            if not self._is_failing:
                self.files.banner.warn(
                    "A copy of your unsaved changes could not be kept: "
                    f"{error.strerror}. Banditscope keeps trying, but to be safe from a crash, "
                    "save them somewhere else."
                )
            self._is_failing = True
            self._schedule()
        else:
            self._is_failing = False

    def _update_copy(self) -> None:
        model = self.model
        if model.history.is_saved and not model.half_typed:
            self._own.delete()
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._own.claim()
        write_draft(self.path, replace(model.source, document=model.document | model.half_typed))

    def close(self) -> None:
        """The window's own work has been saved or declined. An open offer waits for the next."""
        self._timer.stop()
        self._own.delete()
        if self._offered:
            self._offered.release()

    def offer(self) -> bool:
        """Offer an abandoned copy, if there is one."""
        self._offered = None
        for path in sorted(self.path.parent.glob("*.json")):
            copy = Copy(path)
            if path == self.path or not copy.claim():
                continue
            try:
                source = read_draft(path)
            except InputError:  # It is left as it is, and must not hide the others.
                copy.release()
                continue
            self._offer(copy, source)
            return True
        return False

    def _offer(self, copy: Copy, source: Source) -> None:
        def discard() -> None:
            copy.delete()
            self.offer()

        def restore() -> None:
            if not self.files.replace_with(source, unsaved=True):
                self._offer(copy, source)
                return
            # Taken over and not copied, the work is safe even if nothing more can be written.
            self._own.delete()
            self._own = copy
            self.offer()

        self._offered = copy
        name = source.document.get("title") or (source.path and source.path.name)
        what = f"“{name}”" if name else "an untitled experiment"
        self.banner.say(
            f"Banditscope closed with unsaved changes to {what}.",
            {"Restore": restore, "Discard": discard},
        )
