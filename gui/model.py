"""The experiment being edited: its document, its undo history, and what it resolves to."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.basics.formatting import listed
from core.basics.problems import Place, Problem
from core.basics.storage import size_of, stamp
from core.experiment import editing
from core.experiment.files import Source, moved
from core.experiment.model import Document, Experiment
from core.experiment.policy_files import with_files_followed
from core.experiment.resolve import Resolution, resolve
from core.experiment.schema import REWARD_SOURCES, hides_truth, reward_source
from core.studies import loading
from gui.background import Background
from gui.history import Edit, History

# The sections whose problems may quote the truth.
TELLING = {("features",), *((source.key,) for source in REWARD_SOURCES)}
HIDDEN_PROBLEM = Problem((), "The hidden arms do not fit this set-up. Undo, or Reveal to see why")
QUICK_TO_READ = 100_000  # Bytes of data, past which a file is read on a thread.


class Model(QObject):
    """`edited` follows every change. `settled` follows once `experiment` has caught up with it.

    `half_typed` holds top-level values that are not yet edits, and `typed` follows its changes.
    """

    opened = Signal()
    resolving = Signal()  # Just before the document is checked against the catalogue.
    edited = Signal()
    typed = Signal()
    noted = Signal(str)  # What the latest edit took with it, for the user to be told.
    settled = Signal()
    lagged = Signal()  # `lag` may have changed.
    compiling = Signal(int, int)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source = Source({})
        self.half_typed: Document = {}
        self.resolution = Resolution(None, [])
        self.experiment: Experiment | None = None
        self.rule_failures: dict[int, str] = {}
        self.history = History(self)
        self.loader = Background(self)
        self.loader.waited.connect(self._report_progress)
        self.loader.failed.connect(self.failed)
        self.reader = Background(self)
        self.reader.failed.connect(self.failed)
        self._data_in_memory: object = None
        self._progress: list[tuple[int, int]] = []
        self._table_stamp: object = None
        self._revealed = False
        self._unloaded_files: list[str] = []

    @property
    def catching_up(self) -> bool:
        """Whether `experiment` is of an earlier set-up, as it is while new code compiles."""
        return self.experiment is not self.resolution.experiment

    @property
    def lag(self) -> str:
        """Why `experiment` is not what the set-up and its policy files now say, if it is not."""
        if self._unloaded_files:
            return f"The new code in {listed(self._unloaded_files)} is not loaded."
        return "The new set-up is not ready yet." if self.catching_up else ""

    def note_unloaded(self, names: list[str]) -> None:
        """Those policy files have changed, but their earlier code still plays."""
        if names != self._unloaded_files:
            self._unloaded_files = names
            self.lagged.emit()

    @property
    def document(self) -> Document:
        return self.source.document

    @property
    def problems(self) -> list[Problem]:
        failures = self.rule_failures.items()
        problems = [
            *self.resolution.problems,
            *(Problem(("policies", i), text) for i, text in failures),
        ]
        if self.truth_hidden and any(each.place[:1] in TELLING for each in problems):
            return [HIDDEN_PROBLEM, *(each for each in problems if each.place[:1] not in TELLING)]
        return problems

    @property
    def truth_hidden(self) -> bool:
        return hides_truth(self.document) and not self._revealed

    def hide_truth(self) -> None:
        self._revealed = False
        if hides_truth(self.document):
            self.show(self.source)
        else:
            self.edit("Hide the truth", self.document | {"hide_truth": True})

    def reveal(self) -> None:
        """This is no edit, so the file is still homework when it is next opened."""
        self._revealed = True
        self.show(self.source)

    @property
    def table_is_stale(self) -> bool:
        """Whether the reward table's file has changed since it was read."""
        return stamp(self.source.table_path) != self._table_stamp

    def open(self, source: Source) -> None:
        self.history.clear()
        self.source, self.experiment = source, None
        self._revealed = False
        self.opened.emit()
        self.show(source)

    def value(self, place: Place) -> Any:
        return editing.value_at(self.document, place)

    def assign(self, place: Place, value: Any, gesture: object = None) -> None:
        if repr(value) != repr(self.value(place)):
            key = next(step for step in reversed(place) if isinstance(step, str))
            verb = "Remove from" if isinstance(place[-1], int) and value is None else "Change"
            self.edit(f"{verb} {key}", editing.assign(self.document, place, value), gesture)

    def note_typing(self, key: str, text: str) -> None:
        """Words become an edit when they are entered, which may be too late for a crash."""
        changed = text != self.document.get(key, "")
        self.half_typed = {key: text} if changed else {}
        self.typed.emit()

    def end_typing(self) -> None:
        self.half_typed = {}
        self.typed.emit()

    def edit(self, text: str, document: Document, gesture: object = None) -> None:
        after = replace(self.source, document=with_files_followed(self.document, document))
        self.history.add(Edit(text, self.source, after, gesture))
        self.show(after)

    def undo(self) -> None:
        if self.history.done:
            self.show(self.history.step_back())

    def redo(self) -> None:
        if self.history.undone:
            self.show(self.history.step_forward())

    def show(self, source: Source) -> None:
        if self.source.path and source.path != self.source.path:  # Saved elsewhere since.
            source = moved(source, self.source.path)
        self.source = replace(self.source, document=source.document)
        self._table_stamp = stamp(self.source.table_path)
        self.resolving.emit()
        self.rule_failures = {}
        if self._data_is_large() and self._data_wanted() != self._data_in_memory:
            self._read_data()
        else:
            self.reader.drop()
            self._take(resolve(self.document, self.source.folder))

    def _data_is_large(self) -> bool:
        return size_of(self.source.table_path) > QUICK_TO_READ

    def _data_wanted(self) -> object:
        """The rewards' file, its version, and how it is to be read."""
        section = self.document.get(reward_source(self.document).key)
        return self.source.table_path, self._table_stamp, section

    def _read_data(self) -> None:
        """Resolve it on a thread first, which leaves the data cached."""
        document, data = self.document, self._data_wanted()

        def after_reading(resolution: Resolution) -> None:
            self._data_in_memory = data if resolution.experiment else None
            if resolution.experiment or self.document is not document:
                self.show(self.source)
            else:  # A file that was refused is not cached.
                self._take(resolution)

        self.loader.drop()
        if not self.reader.busy:  # One reading at a time, however fast the edits come.
            self.reader.start(partial(resolve, document, self.source.folder), after_reading)
        self.resolution = Resolution(None, [])
        self.edited.emit()
        self.lagged.emit()

    def _take(self, resolution: Resolution) -> None:
        self.resolution, experiment = resolution, resolution.experiment
        self._data_in_memory = self._data_wanted() if experiment else None
        self.edited.emit()
        if not experiment or loading.is_ready(experiment.world, experiment.policies):
            self.loader.drop()
            self._settle()
        else:
            self._load(experiment)

    def report_failures(self, failures: dict[int, str]) -> None:
        """Show, beside their policies, rules that failed while running."""
        if failures.items() - self.rule_failures.items():
            self.rule_failures |= failures
            self.edited.emit()

    def _load(self, experiment: Experiment) -> None:
        heard: list[tuple[int, int]] = []
        self._progress = heard  # A new list, so that an earlier load is no longer heard.

        def work() -> None:
            world, policies = experiment.world, experiment.policies
            loading.make_ready(world, policies, lambda done, of: heard.append((done, of)))

        self.loader.start(work, lambda _: self._settle())
        self.lagged.emit()

    def _settle(self) -> None:
        self.experiment = self.resolution.experiment
        self.compiling.emit(0, 0)
        self.settled.emit()

    def _report_progress(self) -> None:
        while self._progress:
            self.compiling.emit(*self._progress.pop(0))
