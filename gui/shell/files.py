"""New, Open and Save, and the care that no work is lost on the way."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from core.basics.storage import check_writable
from core.experiment import editing, files
from core.experiment.files import Source
from core.experiment.model import Document
from core.experiment.resolve import resolve
from gui.background import Background
from gui.model import Model
from gui.shell import dialogs
from gui.shell.preferences import recent_files, remember_file
from gui.widgets.banner import Banner
from gui.widgets.controls import offer

PATTERN = "Experiments (*.toml)"


def checked(source: Source) -> Source:
    """Refuse only what the forms cannot show. Other mistakes are put right in the window."""
    resolution = resolve(source.document, source.folder)  # This also reads any reward table.
    if not editing.is_editable(source.document):
        resolution.strictly(source.path.name if source.path else "")
    return source


class Files(QObject):
    def __init__(self, window: QWidget, model: Model, banner: Banner) -> None:
        super().__init__(window)
        self.window, self.model, self.banner = window, model, banner
        self.reader = Background(self)
        self.reader.failed.connect(banner.warn)
        self.writer = Background(self, keep_alive=True)
        self.writer.failed.connect(self._report_not_saved)

    @property
    def name(self) -> str:
        source = self.model.source
        if source.path and not source.is_example:
            return source.path.name
        return str(source.document.get("title") or "Untitled")

    def ask_to_open(self) -> None:
        if path := dialogs.ask_path(self.window, "Open an experiment", f"{PATTERN};;All files (*)"):
            self.open(path)

    def open(self, file: str | Path) -> None:
        self.reader.start(lambda: checked(files.open_experiment(file)), self.replace_with)

    def replace_with(self, source: Source, *, unsaved: bool = False) -> bool:
        before = self.model.source
        if not self.may_discard():
            return False
        now = self.model.source
        just_saved = (now.path, now.text) != (before.path, before.text)
        if just_saved and now.path == source.path and not unsaved:
            source = now  # What was read from that file a moment ago is out of date.
        self.banner.hide()
        self.model.open(source)
        if unsaved:
            self.model.history.mark_unsaved()
        elif source.path and not source.is_example:
            remember_file(source.path)
        return True

    def may_discard(self) -> bool:
        self.commit_typing()
        self.writer.finish()
        if self.model.history.is_saved:
            return True
        answer = dialogs.ask_to_save(self.window, self.name)
        if answer == dialogs.Answer.Save:
            self.save()
            self.writer.finish()
            return self.model.history.is_saved
        return answer == dialogs.Answer.Discard

    def commit_typing(self) -> None:
        """A shortcut does not move the focus, so the field in hand may hold an edit."""
        commit: Callable[[], None] | None = getattr(self.window.focusWidget(), "commit", None)
        if commit:
            commit()

    def save(self) -> None:
        """The file is written on a thread. Until that is done, the work counts as unsaved."""
        self.writer.finish()
        source = self.model.source
        if not source.path or source.is_example:
            self.save_as()
        elif not source.changed_on_disk():
            self._save(source.path)
        else:
            answer = dialogs.ask_to_overwrite(self.window, self.name)
            if answer == dialogs.Answer.Yes:
                self._save(source.path)
            elif answer == dialogs.Answer.No:
                self.save_as()

    def save_as(self) -> None:
        self.writer.finish()
        suggested = dialogs.file_name(self.name.removesuffix(".toml"), "toml")
        if path := dialogs.ask_path(self.window, "Save the experiment", PATTERN, suggested):
            self._save(path)

    def _save(self, path: Path) -> None:
        self.commit_typing()
        source = self.model.source
        others = [each for each in dialogs.files_in_use(self.window) if each != source.path]

        def write() -> Source:
            check_writable([path], others)
            return files.save(source, path)

        self.writer.start(write, partial(self._note_saved, path, source.document))

    def _note_saved(self, path: Path, document: Document, saved: Source) -> None:
        model = self.model
        if model.document is document:
            model.source = saved
            model.history.mark_saved()
        else:  # It was edited meanwhile, and that edit is not in the file.
            model.source = replace(files.moved(model.source, path), text=saved.text)
            model.history.mark_unsaved()
        remember_file(path)
        model.edited.emit()

    def _report_not_saved(self, cause: str) -> None:
        self.banner.warn(f"Not saved. {cause}")

    def offer_reload(self) -> None:
        source = self.model.source
        if source.path and not self.writer.busy and source.changed_on_disk():
            reload = partial(self.open, source.path)
            self.banner.say(f"{self.name} was changed outside Banditscope.", {"Reload": reload})

    def offer_recent(self, menu: QMenu) -> None:
        for path in recent_files():
            offer(menu, path.name, partial(self.open, path), str(path))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)
