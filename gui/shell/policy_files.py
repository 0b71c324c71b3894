"""Adds the user's policy files, and reloads each when it is saved."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer
from PySide6.QtWidgets import QWidget

from core.basics.problems import InputError
from core.basics.storage import write_atomically
from core.experiment.policy_files import load_into
from core.policies.own import file
from gui.model import Model
from gui.shell import dialogs
from gui.widgets.banner import Banner

SETTLING_MILLISECONDS = 150


class PolicyFiles(QObject):
    def __init__(self, window: QWidget, model: Model, banner: Banner) -> None:
        super().__init__(window)
        self.window, self.model, self.banner = window, model, banner
        self._stamps: dict[Path, int] = {}
        # Editors save in several steps, often by replacing the file, so its folder is watched too.
        self._watcher = QFileSystemWatcher(self)
        self._timer = QTimer(self, singleShot=True, interval=SETTLING_MILLISECONDS)
        self._watcher.fileChanged.connect(lambda: self._timer.start())
        self._watcher.directoryChanged.connect(lambda: self._timer.start())
        self._timer.timeout.connect(self._reload)

    @property
    def paths(self) -> list[Path]:
        return list(self._stamps)

    def ask_to_add(self) -> None:
        if path := dialogs.ask_path(
            self.window, "Add a policy file (it will be run)", "Python (*.py)"
        ):
            self.add(path)

    def make_new(self) -> None:
        def write(path: Path) -> None:
            write_atomically(path, file.TEMPLATE.read_bytes())
            self.add(path)
            self.banner.say(
                f"Open {path} in your editor. Each time you save it, it is reloaded here."
            )

        dialogs.save_as(self.window, "hot hand", "Policy file", "py", write)

    def add(self, path: Path) -> None:
        self.watch(path)
        try:
            document = load_into(self.model.document, [path])
        except InputError as error:
            self.banner.warn(str(error))
            return
        self.banner.hide()
        if document is self.model.document:
            self.model.show(self.model.source)
        else:
            self.model.edit("Add policy", document)

    def watch(self, path: Path) -> None:
        if path.exists():
            self._stamps[path] = path.stat().st_mtime_ns
            watched = {*self._watcher.files(), *self._watcher.directories()}
            for each in {str(path.absolute()), str(path.absolute().parent)} - watched:
                self._watcher.addPath(each)

    def _reload(self) -> None:
        for path, stamp in list(self._stamps.items()):
            if path.exists() and path.stat().st_mtime_ns != stamp:
                self.add(path)
