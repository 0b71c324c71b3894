"""Live: one run of every policy, under one cursor."""

from collections import deque
from collections.abc import Callable, Mapping

from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout

from core.charts import live
from core.charts.beliefs import beliefs_chart
from core.live.session import Session
from core.live.track import Track
from core.output.explanations import stop_sentence
from gui.live.inspector import Inspector
from gui.live.player import Player
from gui.live.transport import Transport
from gui.plots.card import ChartCard
from gui.widgets.banner import Banner
from gui.widgets.controls import Select, column, frame
from gui.widgets.legend import Legend
from gui.widgets.splitter import Splitter

READABLE_SPEED = 10
FEW_TRACKS = 10
Refresher = Callable[[Session, Track], object]


class LiveView(QFrame):
    def __init__(self, player: Player, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.player = player
        self.transport = Transport(player, actions)
        self.notice = Banner(closable=False)
        self.inspector = Inspector(player, actions)
        self.legend = Legend(lines=3, ink="text")
        self.legend.clicked.connect(self.inspector.choose)
        self.reward_mode = Select("Total or average reward", ["Total", "Average"], self.refresh)
        self.arms_mode = Select("Pulls or true means", ["Pulls", "True means"], self.refresh)
        self.reward, self.regret = ChartCard("Reward", self.reward_mode), ChartCard("Regret")
        self.pulls, self.beliefs = ChartCard("Pulls per arm", self.arms_mode), ChartCard("Beliefs")
        self.choices = ChartCard("Choices", flat=True)
        for card in (self.reward, self.regret, self.pulls, self.choices):
            card.view.picked.connect(player.seek)
        self.hints = [
            self.reward.add_hint("Play to see what each policy earns."),
            self.regret.add_hint("Play to see what each policy loses."),
            self.choices.add_hint("Play to see each round's choice."),
        ]
        self.pulls_hint = self.pulls.add_hint("Play to see where the pulls go.")

        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        for index, card in enumerate((self.reward, self.regret, self.pulls, self.beliefs)):
            grid.addWidget(card, *divmod(index, 2))
            grid.setRowStretch(index // 2, 1)
            grid.setColumnStretch(index % 2, 1)
        self.plots = Splitter("plots", {frame(grid): 460, self.choices: 130}, stacked=True)
        layout = column(self.transport, self.notice, self.legend, self.plots, grow=self.plots)
        layout.addStretch()
        centre = frame(layout)
        self.setLayout(column(Splitter("live", {centre: 690, self.inspector: 340})))

        self._curves: deque[Refresher] = deque([self._show_reward, self._show_regret])
        self._panels: deque[Refresher] = deque(
            [
                self._show_pulls,
                self._show_beliefs,
                self._show_choices,
                self._show_round,
                self._show_panel,
            ]
        )
        player.moved.connect(self.refresh)
        player.model.edited.connect(self._show_notice)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        """In fast play the panels take turns, and with many policies so do the curves."""
        if not self.isVisible():
            return
        player, session, track = self.player, self.player.session, self.player.track
        self._show_notice()
        for part in (self.plots, self.inspector, self.legend):
            part.setVisible(bool(track))
        if not (session and track):
            return
        self.legend.show_keys([live.track_key(each) for each in session.tracks])
        for hint in self.hints:
            hint.setVisible(not session.played)
        hurried = player.active and (session.busy or player.speed > READABLE_SPEED)
        crowded = hurried and len(session.tracks) > FEW_TRACKS
        _take_turns(self._curves, 1 if crowded else len(self._curves), session, track)
        _take_turns(self._panels, 1 if hurried else len(self._panels), session, track)

    def _show_notice(self) -> None:
        player, session = self.player, self.player.session
        if not player.model.resolution.experiment:
            text = "Put right what is marked in the set-up, and the run will carry on."
        elif session and not session.tracks:
            text = "Add a policy, or tick one that fits the arms."
        elif player.refusal:
            text = player.refusal
        else:
            text = stop_sentence(session.stop) if session and session.stop else ""
        if text != self.notice.message.text():
            self.notice.say(text)

    def _show_reward(self, session: Session, track: Track) -> None:
        average = self.reward_mode.currentIndex() == 1
        self.reward.show_chart(live.reward_chart(session, average, self.player.show_truth))

    def _show_regret(self, session: Session, track: Track) -> None:
        self.regret.show_chart(live.regret_chart(session))

    def _show_pulls(self, session: Session, track: Track) -> None:
        offered = session.world.moves and self.player.show_truth
        self.arms_mode.setVisible(offered)
        truth = offered and self.arms_mode.currentIndex() == 1
        self.pulls_hint.setVisible(not (session.played or truth))
        self.pulls.show_chart(
            live.truth_chart(session, track) if truth else live.live_pulls_chart(session)
        )

    def _show_beliefs(self, session: Session, track: Track) -> None:
        self.beliefs.show_chart(
            beliefs_chart(track.explain(session.cursor), track.name, self.player.show_truth)
        )

    def _show_choices(self, session: Session, track: Track) -> None:
        self.choices.show_chart(chart := live.choices_chart(session, track))
        self.choices.view.setMinimumHeight(30 + 14 * len(chart.y.names))

    def _show_round(self, session: Session, track: Track) -> None:
        self.inspector.show_round(session)

    def _show_panel(self, session: Session, track: Track) -> None:
        self.inspector.show_explanation(track.explain(session.cursor))


def _take_turns(queue: deque[Refresher], count: int, session: Session, track: Track) -> None:
    """Call the first few in the queue, and send them to its back."""
    for _ in range(count):
        queue[0](session, track)
        queue.rotate()
