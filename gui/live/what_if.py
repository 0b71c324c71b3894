"""Branches: what if something had been different at the cursor?"""

from typing import Any

from PySide6.QtWidgets import QFrame, QGridLayout

from core.basics.formatting import listed
from core.basics.problems import Problem
from core.charts.live import track_key
from core.experiment import editing
from core.experiment.model import Document
from core.experiment.resolve import resolve
from core.experiment.schema import REWARD
from core.live.arm_settings import ArmSetting, arm_settings
from core.live.explanation import Explanation
from core.live.track import Track
from core.maths.luck import STREAMS_VERSION
from core.maths.parameters import Parameter, parameters_of
from core.output.tables import Cell, Grid
from gui.live.other_visitor import OtherVisitorPanel
from gui.live.player import Player
from gui.widgets.controls import Select, button, column, label, row, scrolling, show_text
from gui.widgets.table import Table
from gui.widgets.typed import TypedEdit, spell

AS_IT_WAS = "as it was"


class WhatIfPanel(QFrame):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self.player, self.model = player, player.model
        self.heading = label(role="heading", wrap=True)
        self.arm = Select("Arm to pull instead")
        self.reward = TypedEdit("Reward instead", REWARD, 74)
        self.parameter = Select("Parameter of the policy to change", chosen=self._describe)
        self.value = TypedEdit("Its new value", REWARD, 74)
        self.arm_parameter = Select("Parameter of an arm to change", chosen=self._describe)
        self.arm_value = TypedEdit("The arm's new value", REWARD, 74)
        self.reward.setPlaceholderText(AS_IT_WAS)
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        lines = {
            "had pulled": row(self.arm),
            "and was paid": row(self.reward, None),
            "or had": row(self.parameter, self.value, grow=self.parameter),
        }
        for line, (words, controls) in enumerate(lines.items()):
            grid.addWidget(label(words), line, 0)
            grid.addLayout(controls, line, 1)
        self._faced = label("or faced")
        grid.addWidget(self._faced, len(lines), 0)
        arm_change = row(self.arm_parameter, self.arm_value, grow=self.arm_parameter)
        grid.addLayout(arm_change, len(lines), 1)
        self.problem = label(role="problem", wrap=True)
        self.problem.hide()
        self.make = button(
            "Branch",
            "Carry on from here with this difference, on the same luck",
            self._branch,
            "primary",
        )
        self.remove = button("Remove branch", "Remove the chosen branch", self._remove)
        self.table = Table("Branches")
        self.table.chosen.connect(lambda line: player.choose(self._branches[line]))
        self.note = label(role="muted", wrap=True)
        self.visitor = OtherVisitorPanel(player)
        body = column(
            self.visitor,
            self.heading,
            grid,
            self.problem,
            row(self.make, None, self.remove),
            self.table,
            self.note,
            None,
            spacing=8,
            margin=10,
        )
        self.setLayout(column(scrolling(body)))
        self._branches: list[Track] = []
        self._parameters: dict[str, Parameter] = {}
        self._arm_settings: list[ArmSetting] = []
        player.rebuilt.connect(self._offer)  # At once: in fast play, redrawing waits its turn.
        self.model.opened.connect(self._clear)

    def show_explanation(self, why: Explanation) -> None:
        session, track = self.player.session, self.player.track
        if not (session and track):
            return
        if session.world.features:
            self.visitor.show_explanation(why)
        self.heading.setText(f"What if, in round {max(why.round, 1):,}, {track.policy.name}")
        self._branches = [each for each in session.tracks if each.branch]
        # Regret rests on the true means, so without them branches are compared by reward.
        # So they are where a branch could lower its regret by spoiling the arms.
        by_regret = self.player.show_truth and not session.world.judged_by_reward
        title, field = ("regret", "regret") if by_regret else ("reward", "earned")
        rows: list[list[Cell]] = []
        for branch in self._branches:
            own = branch.row(why.round)[field]
            original = session.original(branch).row(why.round)[field]
            rows.append([branch.name, own, own - original])
        marked = self._branches.index(track) if track.branch else -1
        self.table.show_grid(
            Grid(["branch", title, "extra"], rows),
            {0: [track_key(each) for each in self._branches]},
            marked,
        )
        self.table.fit_height(6)
        self.table.setVisible(bool(rows))
        self.remove.setEnabled(bool(track.branch))

    def _clear(self) -> None:
        """What was typed for one experiment means nothing in the next."""
        for select in (self.arm, self.parameter, self.arm_parameter):
            select.set_options([])
        for edit in (self.reward, self.value, self.arm_value):
            edit.show_value(None)
        self.problem.hide()

    def _offer(self) -> None:
        session, track = self.player.session, self.player.track
        if not (session and track):
            return
        world = session.world
        self.visitor.setVisible(bool(world.features))
        self.arm.set_options([AS_IT_WAS, *world.names])
        self._parameters = {
            k: p for k, p in parameters_of(track.policy.kind).items() if not p.fixed
        }
        self.parameter.set_options(list(self._parameters))
        # Trying values until a branch matches its original would find an arm's own.
        self._arm_settings = [] if self.model.truth_hidden else arm_settings(world)
        self.arm_parameter.set_options([setting.title for setting in self._arm_settings])
        for control in (self._faced, self.arm_parameter, self.arm_value):
            control.setVisible(bool(self._arm_settings))
        self._describe()
        notes = ["A branch is drawn dashed beside the original, and is saved with the experiment."]
        if runs := sorted({b.run for b in session.experiment.branches} - {session.run}):
            notes.append(f"There are branches in run {listed([str(run) for run in runs])}.")
        if not all(branch.same_streams for branch in session.experiment.branches):
            notes.append(
                "The random streams have changed since a branch was saved: its luck differs."
            )
        self.note.setText(" ".join(notes))

    def _describe(self) -> None:
        """Show each parameter's present value, and read what is typed as its type."""
        if not (track := self.player.track):
            return
        key = self.parameter.currentText()
        self.value.parameter = self._parameters[key]
        self.value.setPlaceholderText(spell(track.policy.values[key]))
        if self._arm_settings:
            setting = self._arm_settings[self.arm_parameter.currentIndex()]
            self.arm_value.parameter = setting.parameter
            self.arm_value.setPlaceholderText(AS_IT_WAS)

    def _difference(self, original: Track, round: int) -> Document:
        difference: dict[str, Any] = {"reward": self.reward.value}
        if self.arm.currentIndex() > 0:
            difference["arm"] = self.arm.currentText()
        if self.value.value is not None:
            difference["parameters"] = {self.parameter.currentText(): self.value.value}
        if self.arm_value.value is not None and self._arm_settings:
            setting = self._arm_settings[self.arm_parameter.currentIndex()]
            difference["change"] = setting.change(original, round, self.arm_value.value)
        return {key: value for key, value in difference.items() if value is not None}

    def _branch(self) -> None:
        session, track = self.player.session, self.player.track
        if not (session and track and self.player.ready):
            return
        round = max(session.cursor, 1)
        if not (difference := self._difference(session.original(track), round)):
            show_text(self.problem, "Choose another arm, or type a reward or a new value.")
            return
        branch = {
            "policy": track.policy.name,
            "run": session.run,
            "round": round,
            **difference,
            "streams": STREAMS_VERSION,
        }
        document = editing.insert(self.model.document, "branches", [branch])
        resolution = resolve(document, self.model.source.folder)
        known = self.model.resolution.problems
        problems = [each for each in resolution.problems if each not in known]
        show_text(self.problem, "\n".join(str(Problem(p.place[2:], p.cause)) for p in problems))
        if not problems:
            self.model.edit("Branch", document)
            self.player.seek(round)
            if self.player.session:
                self.player.choose(self.player.session.tracks[-1])

    def _remove(self) -> None:
        if (track := self.player.track) and track.branch:
            self.model.assign(("branches", track.branch.entry), None)
