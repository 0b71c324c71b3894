"""The set-up panel: title and notes, arms, policies, and the run's settings."""

from itertools import accumulate

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QTextEdit

from core.basics import limits
from core.basics.formatting import counted
from core.experiment import editing
from core.experiment.arm_entries import arm_kind, arm_names
from core.experiment.policy_entries import policy_names
from core.experiment.schema import (
    FEEDBACK,
    FROM_ARMS,
    REWARD_SOURCES,
    SETTINGS,
    RewardSource,
    reward_source,
)
from core.policies import Policy
from core.policies.own.formula import Formula
from core.world.arm import Arm
from core.world.distributions import Bernoulli
from gui.model import Model
from gui.setup.arm_row import ArmRow
from gui.setup.fields import Complaints, TypedField
from gui.setup.many_arms import ManyArmsDialog
from gui.setup.policy_picker import PolicyPicker
from gui.setup.policy_row import PolicyRow
from gui.setup.rows import EntryList
from gui.widgets.controls import column, described, label, row, scrolling, styled, tool

TALLEST_NOTES = 200
SETTING_WIDTHS = {"rounds": 7, "runs": 6, "seed": 4, "batch": 4, "delay": 4}  # In proportion.


class Notes(QTextEdit):
    """Reads as plain text, and is edited in place."""

    def __init__(self, model: Model) -> None:
        super().__init__(placeholderText="Notes", tabChangesFocus=True, acceptRichText=False)
        described(styled(self, "quiet"), "Notes", "What to look for in this experiment")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.model = model
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.textChanged.connect(self._note_typing)

    def refresh(self) -> None:
        text = str(self.model.value(("notes",)) or "")
        if text != self.toPlainText() and not self.document().isModified():
            with QSignalBlocker(self):  # This is not typing.
                self.setPlainText(text)

    def _note_typing(self) -> None:
        """Notes become an edit when the focus leaves, which may be too late for a crash."""
        text = self.toPlainText()
        changed = text != (self.model.value(("notes",)) or "")
        self.model.note_typing({"notes": text} if changed else {})

    def commit(self) -> None:
        self.model.note_typing({})
        if self.document().isModified():
            self.document().setModified(False)
            self.model.assign(("notes",), self.toPlainText() or None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.commit()

    def _fit(self) -> None:
        self.setFixedHeight(min(round(self.document().size().height()) + 4, TALLEST_NOTES))


class DataFileRow(QFrame):
    """The file of one source of rewards. It shows only while the document uses that source."""

    def __init__(self, model: Model, source: RewardSource) -> None:
        super().__init__()
        assert source.file
        self.model, self.source = model, source
        self.file = TypedField(model, (source.key, "file"), source.file, source.title)
        self.setLayout(row(label(source.title, "muted"), self.file, margin=4))

    def refresh(self) -> None:
        self.file.refresh()
        self.setVisible(reward_source(self.model.document) is self.source)


class SetupPanel(QFrame):
    def __init__(self, model: Model) -> None:
        super().__init__()
        styled(self, "side").setMinimumWidth(318)
        # A click on any control here first takes the focus, and so enters what is half typed.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.model = model
        self.title = TypedField(model, ("title",), SETTINGS["title"], "Title")
        styled(self.title.edit, "headline").setPlaceholderText("Untitled")
        self.notes = Notes(model)
        self.add_arm_button = tool("add", "Add an arm", self.add_arm)
        self.many_button = tool("many", "Make many arms", self.make_many_arms)
        self.arms = EntryList(model, "Arms", ArmRow, self.many_button, self.add_arm_button)
        self.data_files = [DataFileRow(model, source) for source in REWARD_SOURCES if source.file]
        self.policies = EntryList(
            model, "Policies", PolicyRow, tool("add", "Add a policy", self.pick_policy)
        )
        self.complaints = Complaints(model)

        self.settings = {key: _setting_field(model, key) for key in SETTING_WIDTHS}
        grid = QGridLayout()
        grid.setVerticalSpacing(1)
        for index, (key, field) in enumerate(self.settings.items()):
            grid.addWidget(label(key.title(), "muted"), 0, index)
            grid.addWidget(field, 1, index)
            grid.setColumnStretch(index, SETTING_WIDTHS[key])

        heading = column(self.title, self.notes, spacing=0)
        rewards = column(self.arms, *self.data_files)
        self.body = scrolling(column(heading, rewards, self.policies, None, spacing=8, margin=8))
        footer = column(self.complaints, grid, margin=10)
        layout = column(self.body, footer, spacing=0, grow=self.body)
        self.setLayout(layout)
        layout.setContentsMargins(0, 0, 1, 0)
        model.opened.connect(self._start_afresh)
        model.edited.connect(self.refresh)
        model.settled.connect(self._show_pictures)

    def add_arm(self) -> None:
        """Add one of the same kind as the last."""
        document = self.model.document
        arms = document.get("arms", [])
        if reward_source(document) is not FROM_ARMS or len(arms) >= limits.ARMS:
            return
        last_kind = arm_kind(arms[-1]) if arms else None
        entry = editing.arm_of_kind((last_kind or Bernoulli).kind)
        self.model.edit("Add arm", editing.insert(document, "arms", [entry]))
        self.arms.show_last()

    def make_many_arms(self) -> None:
        ManyArmsDialog(self, self.model).open()

    def pick_policy(self) -> None:
        experiment = self.model.resolution.experiment
        PolicyPicker(self, experiment.world if experiment else None, self.add_policy).open()

    def add_policy(self, kind: type[Policy]) -> None:
        document = editing.insert(self.model.document, "policies", [{"kind": kind.kind}])
        self.model.edit("Add policy", document)
        self.policies.show_last()
        new_row = self.policies.rows[-1]
        if kind.family == Formula.family and not new_row.unfolded:
            new_row.unfold.click()

    def refresh(self) -> None:
        document, experiment = self.model.document, self.model.resolution.experiment
        self.notes.refresh()
        for field in (self.title, *self.settings.values()):
            field.refresh()
        for data_file in self.data_files:
            data_file.refresh()
        self.add_arm_button.setEnabled(reward_source(document) is FROM_ARMS)
        if experiment:
            self.settings["rounds"].edit.setPlaceholderText(str(experiment.world.rounds))

        entries = [_first_to_last(names) for names in arm_names(document)]
        arms = self._resolved_arms()
        total = counted(len(arms), "arm") if arms and len(arms) != len(entries) else ""
        self.arms.refresh(entries, total)
        self.policies.refresh(policy_names(document))
        shown_in_lists = [("arms",), ("policies",)]
        self.complaints.show_problems(
            [problem for problem in self.model.problems if problem.place[:1] not in shown_in_lists]
        )
        self._show_pictures()

    def _resolved_arms(self) -> tuple[Arm, ...]:
        experiment = self.model.resolution.experiment
        return experiment.world.arms if experiment else ()

    def _show_pictures(self) -> None:
        """An entry that makes several arms shows the first of them."""
        arms = self._resolved_arms()
        counts = [len(names) for names in arm_names(self.model.document)]
        firsts = [0, *accumulate(counts)]
        for arm_row in self.arms.rows:
            first = firsts[arm_row.index]
            arm_row.show_arm(first, arms[first] if arms else None)

    def _start_afresh(self) -> None:
        self.arms.start_afresh()
        self.policies.start_afresh()


def _setting_field(model: Model, key: str) -> TypedField:
    if key in FEEDBACK:
        return TypedField(model, ("feedback", key), FEEDBACK[key], key.title())
    return TypedField(model, (key,), SETTINGS[key], key.title())


def _first_to_last(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]}–{names[-1]}"
