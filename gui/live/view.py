"""Live: one run of every policy, under one cursor."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QAction, QGuiApplication, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from core.charts import live
from core.charts.choices import choices_chart
from core.charts.stopping_run import evidence_chart
from core.live.session import Session
from core.live.stopping import weighs_evidence
from core.live.track import Track
from core.output.explanations import stop_sentence
from gui.live.board import Board
from gui.live.inspector import Inspector
from gui.live.player import FRAME_MILLISECONDS, Player
from gui.live.stage import StageCard
from gui.live.transport import Transport
from gui.plots.card import ChartCard, share_time
from gui.shell.preferences import preferences
from gui.theme import theme
from gui.widgets.banner import Banner
from gui.widgets.controls import Select, column, frame, label, row
from gui.widgets.legend import Legend
from gui.widgets.splitter import Splitter

HINT = "Press Play"  # Short enough for the smallest plot. Its caption says what will come.
WHY_WANTED = "why"  # Its key in the preferences.
FEW_TRACKS = 10
# Sizes, in lines of text. A narrower view shows the plots or the inspector, and a lower one
# goes without the strip of choices.
ROOMY_WIDTH, ROOMY_HEIGHT = 62, 42
# With less height than the first, the map and the stage take turns. With the second, plots stay.
MAP_AND_STAGE_HEIGHT, TALL_HEIGHT = 35, 56
SMALLEST = QSize(40, 28)
Refresher = Callable[[Session, Track], object]


class LiveView(QFrame):
    def __init__(self, player: Player, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.player = player
        self.transport = Transport(player, actions)
        self.notice = Banner(closable=False)
        self.stage = StageCard(player)
        self.inspector = Inspector(player, actions)
        self.inspector_folded = False
        self._inspector_for_plots = False  # A narrow view has room for only one of them.
        self.legend = Legend(lines=2, ink="text")
        self._parts_are_fixed = False
        self._make_plots()
        self._lay_out()

        self._curves: deque[Refresher] = deque([self._show_reward, self._show_regret])
        self._panels: deque[Refresher] = deque(
            [
                self._show_inspector_at_speed,
                self._show_pulls,
                self._show_choices,
                self._show_features,
                self._show_summary,
            ]
        )
        self._stale_curves = self._stale_panels = 0
        self._next_frame = QTimer(self, singleShot=True)
        self._next_frame.timeout.connect(self._refresh_some)

        self.legend.clicked.connect(self.inspector.choose)
        self.stage.view.marker_clicked.connect(self.inspector.choose)
        self.inspector.matching.drawn.connect(self.stage.show_redraws)
        self.board.map.picked.connect(self._try_visitor)
        self.inspector.what_if.visitor.changed.connect(self.board.map.show_changes)
        self.transport.why.clicked.connect(self.toggle_inspector)
        self._sides.splitterMoved.connect(self.refresh)
        player.moved.connect(self.refresh)
        theme.changed.connect(self.refresh)
        player.model.edited.connect(self._show_notice)

    def _make_plots(self) -> None:
        self.reward_mode = Select("Total or average reward", ["Total", "Average"], self.refresh)
        self.arms_mode = Select("Pulls or true means", ["Pulls", "True means"], self.refresh)
        self.evidence_mode = Select("Evidence or arms", ["Evidence", "Arms"], self.refresh)
        self.reward = ChartCard("Reward", self.reward_mode)
        self.regret = ChartCard("Regret")
        self.pulls = ChartCard("Pulls per arm", self.evidence_mode, self.arms_mode)
        self.choices = ChartCard("Choices", flat=True)
        for card in (self.reward, self.regret, self.pulls, self.choices):
            card.view.picked.connect(self.player.seek)
        self.time_zoom = share_time(self, self.reward, self.regret, self.pulls, self.choices)
        self.player.model.opened.connect(self.time_zoom.reset)
        self.hints = [card.add_hint(HINT) for card in (self.reward, self.regret, self.choices)]
        self.pulls_hint = self.pulls.add_hint(HINT)
        hidden = label("Hidden, as it would give the true means away.", "muted", wrap=True)
        self.hidden_regret = frame(column(label("Regret", "title"), hidden, None, margin=8), "card")

    def _lay_out(self) -> None:
        cards = row(spacing=8)
        for card in (self.reward, self.regret, self.hidden_regret, self.pulls):
            card.setMinimumWidth(1)  # They share the row equally, whatever their titles need.
            cards.addWidget(card, 1)
        self.plots = frame(cards)
        self.board = Board(self.player, self.plots, self.stage)
        panes: dict[QWidget, int] = {self.stage: 300, self.board: 190, self.choices: 124}
        self._rows = Splitter("stage", panes, stacked=True, steady=self.choices)
        self._centre = column(self.transport, self.notice, self._rows, self.legend, grow=self._rows)
        self._centre.addStretch()
        self._sides = Splitter("live", {frame(self._centre): 690, self.inspector: 340})
        self._whole = column(self._sides, grow=self._sides)
        self.setLayout(self._whole)

    @property
    def _narrow(self) -> bool:
        return self.width() < ROOMY_WIDTH * self.fontMetrics().height()

    def toggle_inspector(self) -> None:
        if self._narrow:
            self._inspector_for_plots = not self._inspector_for_plots
        else:
            self.inspector_folded = not self.inspector_folded
            preferences().setValue(WHY_WANTED, not self.inspector_folded)
        self.refresh()

    def fold_inspector_unless_wanted(self) -> None:
        """A launch goes without it, unless the user last chose to see it."""
        self.inspector_folded = not preferences().value(WHY_WANTED, False, bool)
        self.refresh()

    def show_panel(self, panel: QWidget) -> None:
        """Bring that panel of the inspector into sight, whatever has to make way."""
        self.inspector_folded, self._inspector_for_plots = False, True
        self.inspector.tabs.setCurrentWidget(panel)
        self.refresh()

    def copy_why(self) -> None:
        """The panel comes into sight first, since a hidden one is neither current nor laid out."""
        session, track = self.player.session, self.player.track
        if not (session and track):
            return
        self.player.pause()
        self.show_panel(self.inspector.why)
        picture = self.inspector.why.picture(f"{track.name}, round {session.cursor:,}")
        QGuiApplication.clipboard().setImage(picture)

    def show_only(self, parts: Sequence[QWidget]) -> None:
        """For a lesson: from now on show just those parts, whatever the room."""
        self._parts_are_fixed = True
        self._whole.insertWidget(0, self.transport)
        self.transport.show()
        self.transport.why.hide()
        self.hidden_regret.hide()
        self._rows.show()
        cards = (self.reward, self.regret, self.pulls)
        for part in (self.stage, *cards, self.choices):
            part.setVisible(part in parts)
        board, plotting = self.board, any(card in parts for card in cards)
        page = next((each for each in (board.map, board.weights) if each in parts), None)
        board.choose(page or self.plots)
        board.arrange(has_features=page is not None, tall=plotting)
        board.tabs.hide()
        board.setVisible(plotting or page is not None)
        self.inspector.show_only(parts)
        self.legend.setVisible(self.inspector.isHidden() and plotting)
        self.refresh()

    def minimumSizeHint(self) -> QSize:
        """Less than its parts need when all are shown, since some fold away as it shrinks."""
        return SMALLEST * self.fontMetrics().height()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        player, session, track = self.player, self.player.session, self.player.track
        self._show_notice()
        if not self._parts_are_fixed:
            self._show_parts(has_track=bool(track))
        if not (session and track):
            return
        self.legend.show_keys([live.track_key(each) for each in session.tracks])
        for hint in self.hints:
            hint.setVisible(not session.played)
        if not player.hurried:  # These all tell of one round, so none may lag behind.
            self.stage.show_round(session, track)
            self._show_inspector(session, track)
        self._stale_curves, self._stale_panels = len(self._curves), len(self._panels)
        if player.playing and not player.hurried:
            self._next_frame.start(FRAME_MILLISECONDS)  # This frame is the stage's.
        else:
            self._refresh_some()

    def _refresh_some(self) -> None:
        """While rounds pass, the parts share out the frames, so that no frame is slow."""
        player, session, track = self.player, self.player.session, self.player.track
        if not (session and track):
            return
        curves, panels = self._stale_curves, self._stale_panels
        if player.active and player.hurried:
            panels = min(panels, 1)
            if len(session.tracks) > FEW_TRACKS:
                curves = min(curves, 1)
        elif player.active:  # The stage is moving, which leaves time for one part.
            curves = min(curves, 1)
            panels = 0 if curves else min(panels, 1)
        self._stale_curves -= curves
        self._stale_panels -= panels
        _take_turns(self._curves, curves, session, track)
        _take_turns(self._panels, panels, session, track)
        if self._stale_curves or self._stale_panels:
            # Longer than a frame, so that in fast play the player's own tick comes first.
            self._next_frame.start(FRAME_MILLISECONDS * 3 // 2)

    def _show_parts(self, has_track: bool) -> None:
        em = self.fontMetrics().height()
        narrow, low = self._narrow, self.height() < ROOMY_HEIGHT * em
        explaining = self._inspector_for_plots if narrow else not self.inspector_folded
        plotting = not (narrow and explaining)
        holder = self._whole if narrow else self._centre
        if holder.indexOf(self.transport) < 0:
            holder.insertWidget(0, self.transport)
            self.transport.show()  # A change of parent hides it.
        self.transport.why.setChecked(explaining)
        self._rows.setVisible(has_track)
        self.inspector.setVisible(has_track and explaining)
        session = self.player.session
        self.legend.setVisible(bool(session and len(session.tracks) > 1) and not explaining)
        self._show_board(plotting)
        self.choices.setVisible(plotting and not (low or self.board.shows_features))
        self.regret.setVisible(self.player.show_truth)
        self.hidden_regret.setVisible(self.player.has_truth and not self.player.show_truth)

    def _show_board(self, plotting: bool) -> None:
        """The map needs more height than the plots. In a low view, it and the stage take turns."""
        session, board, lines = self.player.session, self.board, self.fontMetrics().height()
        has_features = bool(plotting and session and session.world.features)
        low = self.height() < MAP_AND_STAGE_HEIGHT * lines
        board.arrange(has_features, tall=self.height() > TALL_HEIGHT * lines, low=low)
        in_turns = has_features and low
        # Above both, the tabs stay where they are whichever is shown.
        holder = self._centre if in_turns else board.column
        if holder.indexOf(board.header) < 0:
            holder.insertWidget(max(holder.indexOf(self._rows), 0), board.header)
            board.header.setVisible(has_features)  # A change of parent hides it.
        on_stage = in_turns and board.page is self.stage
        board.setVisible(plotting and not on_stage)
        self.stage.setVisible(on_stage or not in_turns)
        board.make_room(self._rows.height() if board.shows_features and not in_turns else 0)

    def _show_notice(self) -> None:
        player, session = self.player, self.player.session
        if player.model.reader.busy:
            text = "Reading the data…"
        elif not player.model.resolution.experiment:
            text = "Put right what is marked in the set-up, and the run will carry on."
        elif session and not session.tracks:
            text = "Add a policy, or tick one that fits the arms."
        elif player.refusal:
            text = player.refusal
        else:
            text = stop_sentence(session.stop) if session and session.stop else ""
        if text != self.notice.message.text():
            self.notice.say(text)

    def _plots_are_wanted(self) -> bool:
        """Plots that lie behind the map leave their part of each frame to it."""
        return not self.plots.isHidden()

    def _show_reward(self, session: Session, track: Track) -> None:
        if not self._plots_are_wanted():
            return
        average = self.reward_mode.currentIndex() == 1
        self.reward.show_chart(live.reward_chart(session, average, self.player.show_truth))

    def _show_regret(self, session: Session, track: Track) -> None:
        if self.player.show_truth and self._plots_are_wanted():
            self.regret.show_chart(live.regret_chart(session))

    def _show_pulls(self, session: Session, track: Track) -> None:
        if not self._plots_are_wanted():
            return
        self.evidence_mode.setVisible(weighs_evidence(track))
        if weighs_evidence(track) and self.evidence_mode.currentIndex() == 0:
            self._show_evidence(session, track)
            return
        # With features, each round's true means are its visitor's, and the true map shows them.
        offered = session.world.moves and self.player.show_truth and not session.world.features
        self.arms_mode.setVisible(offered)
        truth = offered and self.arms_mode.currentIndex() == 1
        self.pulls_hint.setVisible(not (session.played or truth))
        self.pulls.show_chart(
            live.truth_chart(session, track) if truth else live.live_pulls_chart(session)
        )

    def _show_evidence(self, session: Session, track: Track) -> None:
        self.arms_mode.hide()
        self.pulls_hint.hide()
        chart = evidence_chart(session, track)
        self.pulls.show_chart(chart)
        if not chart.complete:  # The next frames replay the rest.
            self._stale_panels = len(self._panels)

    def _show_choices(self, session: Session, track: Track) -> None:
        if not self.board.shows_features:
            self.choices.show_chart(choices_chart(session, track))

    def _show_summary(self, session: Session, track: Track) -> None:
        if self.player.hurried:  # Otherwise the stage does not wait its turn.
            self.stage.show_round(session, track)

    def _show_features(self, session: Session, track: Track) -> None:
        self.board.map.show_round(session, track)
        self.board.weights.show_round(session, track)

    def _try_visitor(self, values: dict[str, float | str]) -> None:
        self.inspector_folded = False
        self.inspector.tabs.setCurrentWidget(self.inspector.what_if)
        self.refresh()
        self.inspector.what_if.visitor.change(values)

    def _show_inspector_at_speed(self, session: Session, track: Track) -> None:
        if self.player.hurried:
            self._show_inspector(session, track)

    def _show_inspector(self, session: Session, track: Track) -> None:
        self.inspector.show_round(session)
        self.inspector.show_explanation(track.explain(session.cursor))


def _take_turns(queue: deque[Refresher], count: int, session: Session, track: Track) -> None:
    """Call the first few in the queue, and send them to its back."""
    for _ in range(count):
        queue[0](session, track)
        queue.rotate(-1)
