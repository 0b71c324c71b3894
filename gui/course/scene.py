"""The views that a lesson plays in. They have an experiment of their own, apart from the user's."""

from collections.abc import Mapping
from functools import cached_property, partial

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.course.lessons import Goal, Pointer, Setting, Task
from core.live.matching import Redraws
from gui.compare.sweep_view import SweepView
from gui.compare.view import CompareView
from gui.course.parts import PANELS, ZONES, find_part
from gui.live.game import GameView
from gui.live.player import Player
from gui.live.view import LiveView
from gui.stage.painting import spotlight
from gui.stage.view import StageView


class LessonScene(QStackedWidget):
    """`changed` tells of anything that might complete a task."""

    changed = Signal()
    run_chosen = Signal(int, int)  # In Compare: the policy's entry, and the run.

    def __init__(self, player: Player, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.player, self.model = player, player.model
        self.live: LiveView = LiveView(player, actions)
        self.game: GameView = GameView(player)
        self.addWidget(self.live)
        self.addWidget(self.game)
        self._remove_distractions()
        self.setting: Setting | None = None
        self.ready = False  # Whether all is in place, so that any further move is the learner's.
        self._draws = 0  # In this step.
        self.model.settled.connect(self._take_places)
        player.moved.connect(self.changed)
        self.game.played.connect(self.changed)
        self.live.inspector.matching.drawn.connect(self._count_draws)

    @cached_property
    def compare(self) -> CompareView:
        view = CompareView(self.model)
        view.further_totals.remove("reward_sd")  # A lesson explains this one.
        view.run_chosen.connect(self.run_chosen)
        self._add_study(view)
        return view

    @cached_property
    def sweep(self) -> SweepView:
        view = SweepView(self.model)
        self._add_study(view)
        return view

    def _add_study(self, study: CompareView | SweepView) -> None:
        study.controls.hide()
        study.runner.changed.connect(partial(_run_unasked, study))
        self.addWidget(study)

    def _view(self, name: str) -> QWidget:
        if name == "compare":
            return self.compare
        if name == "sweep":
            return self.sweep
        return self.game if name == "game" else self.live

    def _remove_distractions(self) -> None:
        """With these, the learner could leave the run that the text speaks of."""
        self.live.transport.hold_to_the_run()
        for control in (self.game.length, self.game.finish_button, self.game.again_button):
            control.hide()

    def set_up(self, setting: Setting) -> None:
        before, self.setting, self.ready = self.setting, setting, False
        self._draws = 0
        self.player.pause()
        if not before or before.source is not setting.source:
            self.game.game = None
            self.setCurrentWidget(self.live)  # A study on show would start on the new experiment.
            self.model.open(setting.source)
        self._show_panels(setting)
        self.setCurrentWidget(self._view(setting.view))
        if self.model.experiment and not self.ready:
            self._take_places()

    def _show_panels(self, setting: Setting) -> None:
        wanted = [PANELS[setting.view][name](self) for name in setting.panels]
        view = self._view(setting.view)
        if isinstance(view, LiveView | GameView):
            view.show_only(wanted)
        elif isinstance(view, CompareView | SweepView):
            view.verdict.setVisible(view.verdict in wanted)
            view.parts.show_only(wanted)

    def _take_places(self) -> None:
        setting, experiment, player = self.setting, self.model.experiment, self.player
        if not (setting and experiment):
            return
        player.set_speed(setting.speed)
        if player.show_truth != setting.truth:
            player.set_truth_shown(setting.truth)
        policy = experiment.policy(setting.policy) if setting.policy else experiment.policies[0]
        wanted = (policy.entry, setting.run, setting.round)
        session, track = player.session, player.track
        if not (session and track) or (track.policy.entry, player.run, session.cursor) != wanted:
            if setting.round == 0:
                player.reset()  # Or the plots would show the future, faintly.
            player.open_run(*wanted)
        if len(experiment.policies) == 1:
            self.live.legend.hide()
        self.ready = True
        self.changed.emit()

    def _count_draws(self, redraws: Redraws) -> None:
        self._draws += redraws.asked
        self.changed.emit()

    def open_run(self, entry: int, run: int) -> None:
        """Leave Compare for the end of one of its runs."""
        assert self.setting
        assert self.model.experiment
        experiment = self.model.experiment
        [name] = [policy.name for policy in experiment.policies if policy.entry == entry]
        last, panels = experiment.world.rounds, ("stage", "choices")
        self.set_up(Setting(self.setting.source, "live", run, last, name, panels=panels))

    def progress(self, task: Task) -> int:
        """How much of the task is done, out of its count."""
        if task.goal is Goal.ROUND:
            return self.player.session.cursor if self.player.session else 0
        if task.goal is Goal.PULLS:
            return self.game.game.round if self.game.game else 0
        return self._draws

    def is_done(self, task: Task) -> bool:
        if not self.ready:
            return False
        if task.goal is Goal.POLICY:
            return bool(self.player.track and self.player.track.name == task.policy)
        return self.progress(task) >= task.count

    def hold_at(self, task: Task) -> None:
        """Stop at the task's round, which is the one that the text goes on to speak of."""
        if task.goal is not Goal.ROUND:
            return
        if self.progress(task) > task.count:
            self.player.seek(task.count)
        elif self.player.active:
            self.player.pause()

    def perform(self, task: Task) -> None:
        """Do it for the learner."""
        missing = task.count - self.progress(task)
        if task.goal is Goal.ROUND:
            self.player.seek(task.count, stepping=missing == 1)
        elif task.goal is Goal.PULLS and self.game.order:
            for pull in range(task.count - missing, task.count):
                self.game.pull(pull % len(self.game.order))
        elif task.goal is Goal.DRAWS:
            self.live.inspector.matching.draw(missing)
        elif task.goal is Goal.POLICY and self.player.session:
            names = [track.name for track in self.player.session.tracks]
            self.live.inspector.choose(names.index(task.policy))

    @property
    def _stage(self) -> StageView:
        return self.game.stage if self.currentWidget() is self.game else self.live.stage.view

    def reward_box(self, within: QWidget) -> QRect:
        """Where the stage's latest reward lies, as `within` measures. It may be empty."""
        stage = self._stage
        if not stage.isVisible():
            return QRect()
        return stage.resting_reward().translated(stage.mapTo(within, QPoint()))

    def box_of(self, pointer: Pointer, within: QWidget) -> QRect:
        """Where that is, as `within` measures. It is empty if out of sight."""
        assert self.setting
        part: QWidget
        if pointer.arm is None and pointer.part not in ZONES:
            part = find_part(self, self.setting.view, pointer.part)
            box = part.rect()
        else:
            part = self._stage
            box = _zone_of(part, pointer)
        if not (self.ready and part.isVisible()):
            return QRect()
        box &= part.visibleRegion().boundingRect()
        return box.translated(part.mapTo(within, QPoint()))


def _zone_of(stage: StageView, pointer: Pointer) -> QRect:
    if not stage.scene:
        return QRect()
    layout = stage.arrangement(stage.scene)
    zone = ZONES[pointer.part](layout) if pointer.arm is None else spotlight(layout, pointer.arm)
    return zone.toRect()


def _run_unasked(study: CompareView | SweepView) -> None:
    """On a slow computer a study would wait for Run, which a lesson does not show."""
    if study.runner.expense:
        study.request(forced=True)
