"""The set-up panel: title and notes, features, arms, policies, and the run's settings."""

from functools import partial
from itertools import accumulate

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QFrame, QMenu, QTextEdit

from core.basics import limits
from core.basics.formatting import counted
from core.charts.thumbnail import MeanProfile, mean_profiles
from core.experiment import editing
from core.experiment.arm_entries import arm_kind, arm_names
from core.experiment.feature_entries import feature_names
from core.experiment.policy_entries import policy_names
from core.experiment.schema import FROM_ARMS, SETTINGS, hides_truth, reward_source
from core.policies import Policy
from core.policies.own.formula import Formula
from core.world.arm import Arm
from core.world.distributions import Bernoulli
from gui.background import Background
from gui.live.player import Player
from gui.model import Model
from gui.setup.arm_row import ArmRow
from gui.setup.feature_row import FeatureRow, offer_features
from gui.setup.fields import Complaints, TypedField
from gui.setup.known import features_of
from gui.setup.log_form import LogForm
from gui.setup.many_arms import ManyArmsDialog
from gui.setup.policy_picker import PolicyPicker
from gui.setup.policy_row import PolicyRow
from gui.setup.rows import EntryList
from gui.setup.settings import Settings, Uses
from gui.setup.table_form import TableForm
from gui.shell.homework import Curtain
from gui.theme import theme
from gui.widgets.banner import Banner
from gui.widgets.controls import (
    column,
    described,
    frame,
    label,
    offer,
    scrolling,
    show_text,
    styled,
    tool,
    with_menu,
)
from gui.widgets.zoomed import keep_least_width

TALLEST_NOTES = 200
MEANS_MILLISECONDS = 100  # A number that changes more often cannot be read.


class Title(TypedField):
    def __init__(self, model: Model) -> None:
        super().__init__(model, ("title",), SETTINGS["title"], "Title")
        styled(self.edit, "headline").setPlaceholderText("Untitled")
        self.edit.textEdited.connect(lambda text: model.note_typing("title", text))
        self.edit.entered.connect(model.end_typing)


class Notes(QTextEdit):
    """Reads as plain text, and is edited in place."""

    def __init__(self, model: Model, key: str, tip: str) -> None:
        super().__init__(placeholderText=key.title(), tabChangesFocus=True, acceptRichText=False)
        described(styled(self, "quiet"), key.title(), tip)
        self.key = key
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.model = model
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.textChanged.connect(lambda: model.note_typing(key, self.toPlainText()))

    def refresh(self) -> None:
        text = str(self.model.value((self.key,)) or "")
        if text != self.toPlainText() and not self.document().isModified():
            with QSignalBlocker(self):  # This is not typing.
                self.setPlainText(text)

    def commit(self) -> None:
        self.model.end_typing()
        if self.document().isModified():
            self.document().setModified(False)
            self.model.assign((self.key,), self.toPlainText() or None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.commit()

    def _fit(self) -> None:
        self.setFixedHeight(
            min(round(self.document().size().height()) + 4, theme.scaled(TALLEST_NOTES))
        )


class SetupPanel(QFrame):
    def __init__(self, model: Model, player: Player) -> None:
        super().__init__()
        keep_least_width(styled(self, "side"), 318)
        # A click on any control here first takes the focus, and so enters what is half typed.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.model, self.player = model, player
        self.title = Title(model)
        self.notes = Notes(model, "notes", "What to look for in this experiment")
        self.task = Notes(model, "task", SETTINGS["task"].help)
        styled(self.task, "task").setPlaceholderText(SETTINGS["task"].help)
        self.task_box = frame(column(label("Task", "heading"), self.task, spacing=3, margin=4))
        self.curtain = Curtain(model, "What the arms pay is for you to find out.", "inset")
        add_feature = tool("add", "Add a feature")
        self.features = EntryList(model, "Features", FeatureRow, add_feature)
        with_menu(add_feature, partial(offer_features, model=model, added=self.features.show_last))
        add = with_menu(tool("add", "Add arms or a feature"), self._offer_additions)
        self.arms = EntryList(model, "Arms", ArmRow, add)
        self._first_arms: list[int] = []  # Where each entry's arms start among all the arms.
        self.table, self.log = TableForm(model), LogForm(model)
        self.notice = Banner()
        self.profiler = Background(self)
        self._means_timer = QTimer(self, singleShot=True, interval=MEANS_MILLISECONDS)
        self._means_timer.timeout.connect(self._show_means_now)
        self.policies = EntryList(
            model, "Policies", PolicyRow, tool("add", "Add a policy", self.pick_policy)
        )
        self.policies.row_made.connect(self._follow_clicks)
        self.remark = label(role="inset", wrap=True)
        self.remark.hide()
        self.complaints = Complaints(model)
        self.settings = Settings(model)

        heading = column(self.title, self.task_box, self.notes, spacing=0)
        self.rewards = frame(column(self.features, self.arms, self.table, self.log))
        self.arms_or_curtain = frame(column(self.curtain, self.rewards))
        lists = self.arms_or_curtain, self.policies
        self.body = scrolling(column(heading, *lists, None, spacing=8, margin=8))
        footer = column(self.remark, self.notice, self.complaints, self.settings, margin=10)
        layout = column(self.body, footer, spacing=0, grow=self.body)
        self.setLayout(layout)
        layout.setContentsMargins(0, 0, 1, 0)
        model.opened.connect(self._start_afresh)
        model.edited.connect(self.refresh)
        theme.changed.connect(self.refresh)  # The rows' widths follow the text zoom.
        model.settled.connect(self._show_pictures)
        model.noted.connect(lambda text: self.notice.say(text, {"Undo": model.undo}))
        model.history.changed.connect(self.notice.hide)
        player.moved.connect(self._note_move)

    def show_for(self, uses: Uses) -> None:
        """Hide what the view does not use."""
        show_text(self.remark, uses.remark)
        self.arms_or_curtain.setVisible(uses.arms)
        self.policies.setVisible(uses.policies)
        self.settings.show_for(uses)

    def _offer_additions(self, menu: QMenu) -> None:
        has_own_arms = reward_source(self.model.document) is FROM_ARMS
        offer(menu, "Add an arm", self.add_arm).setEnabled(has_own_arms)
        offer(menu, "Make many arms…", self.make_many_arms)
        features = menu.addMenu("Add a feature")
        features.setEnabled(has_own_arms)
        features.setToolTipsVisible(True)
        features.menuAction().setToolTip("Something known of each visitor before an arm is chosen")
        offer_features(features, self.model, self.features.show_last)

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

    def rename_chosen_policy(self) -> None:
        if self.player.track and self.policies.isVisible():
            entry = self.player.track.policy.entry
            if entry < len(self.model.document.get("policies", [])):
                policy_row = self.policies.bring_up(entry)
                self.body.ensureWidgetVisible(policy_row.name)
                policy_row.chooser.start_editing()

    def _follow_clicks(self, policy_row: PolicyRow) -> None:
        policy_row.chooser.clicked.connect(partial(self._choose_policy, policy_row.index))

    def _choose_policy(self, entry: int) -> None:
        tracks = self.player.session.tracks if self.player.session else []
        if track := next((each for each in tracks if each.policy.entry == entry), None):
            self.player.choose(track)

    def refresh(self) -> None:
        document, experiment = self.model.document, self.model.resolution.experiment
        hidden = self.model.truth_hidden
        self.curtain.setVisible(hidden)
        self.rewards.setVisible(not hidden)
        self.notes.setVisible(not hidden)
        self.task_box.setVisible(hides_truth(document))
        self.notes.refresh()
        self.task.refresh()
        self.title.refresh()
        self.settings.refresh()
        self.table.refresh()
        self.log.refresh()
        self._refresh_features()
        if experiment:
            self.settings.fields["rounds"].edit.setPlaceholderText(str(experiment.world.rounds))

        names_by_entry = arm_names(document)
        self._first_arms = [0, *accumulate(map(len, names_by_entry))]
        entries = [_first_to_last(names) for names in names_by_entry]
        arms = self._resolved_arms()
        total = counted(len(arms), "arm") if arms and len(arms) != len(entries) else ""
        self.arms.refresh(entries, total)
        self.policies.refresh(policy_names(document))
        shown_in_lists = [("features",), ("arms",), ("policies",)]
        self.complaints.show_problems(
            [problem for problem in self.model.problems if problem.place[:1] not in shown_in_lists]
        )
        self._show_pictures()

    def _refresh_features(self) -> None:
        document = self.model.document
        names = feature_names(document)
        self.features.setVisible(bool(names))
        self.features.refresh([_first_to_last(each) for each in names])
        known = features_of(self.model).by_name if names else {}
        for feature_row in self.features.rows:
            own = names[feature_row.index]
            feature_row.show_feature(known.get(own[0]), len(own))

    def _resolved_arms(self) -> tuple[Arm, ...]:
        experiment = self.model.resolution.experiment
        return experiment.world.arms if experiment else ()

    def _show_pictures(self) -> None:
        """An entry that makes several arms shows the first of them."""
        arms = self._resolved_arms()
        for arm_row in self.arms.rows:
            first = self._first_arms[arm_row.index]
            arm_row.show_arm(first, arms[first] if arms else None)
        self._show_means_now()
        self.profiler.drop()
        if experiment := self.model.resolution.experiment:
            computed = [row.first_arm for row in self.arms.rows if arms[row.first_arm].is_computed]
            if computed:
                work = partial(mean_profiles, experiment.world, computed)
                self.profiler.start(work, self._show_profiles)

    def _show_profiles(self, profiles: dict[int, MeanProfile]) -> None:
        arms = self._resolved_arms()
        for arm_row in self.arms.rows:
            if profile := profiles.get(arm_row.first_arm):
                arm_row.show_means(arms[arm_row.first_arm], profile)

    def _note_move(self) -> None:
        if not self._means_timer.isActive() and any(each.moves for each in self.arms.rows):
            self._means_timer.start()

    def _show_means_now(self) -> None:
        """Beside each arm that moves, its true mean at Live's cursor."""
        moving = [arm_row for arm_row in self.arms.rows if arm_row.moves]
        session, track = self.player.session, self.player.track
        means = None
        if moving and session and track and session.show_truth and session.cursor:
            experiment = self.model.resolution.experiment
            if experiment and session.world is experiment.world:
                means = track.truth(min(session.cursor, track.end))
        for arm_row in moving:
            arm_row.show_mean_now(None if means is None else means[arm_row.first_arm])

    def _start_afresh(self) -> None:
        self.notice.hide()
        self.features.start_afresh()
        self.arms.start_afresh()
        self.policies.start_afresh()


def _first_to_last(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]}–{names[-1]}"
