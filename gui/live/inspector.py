"""The right-hand side of Live: this round for every policy, and panels on the chosen one."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QTabWidget, QWidget

from core.basics.formatting import shortened
from core.charts.chart import Key
from core.charts.live import track_key
from core.live.explanation import Explanation
from core.live.session import Session
from core.live.track import Track
from core.output.explanations import reason_word
from core.output.tables import Cell, Grid
from core.policies.base import Posteriors
from gui.live.breakpoints import BreakpointsPanel
from gui.live.history import HistoryPanel
from gui.live.matching import MatchingPanel
from gui.live.player import Player
from gui.live.what_if import WhatIfPanel
from gui.live.why import WhyPanel
from gui.widgets.controls import column, label, row, styled, tool
from gui.widgets.table import Table

NARROWEST, ROOMY = 23, 29  # Widths, in lines of text.


class Inspector(QFrame):
    def __init__(self, player: Player, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        styled(self, "card")
        self.player = player
        self.title = label("This round", "title")
        self.title.setContentsMargins(5, 0, 0, 0)
        self.policies = Table("Scoreboard")
        self.policies.setToolTip("Click a policy to see why it chose as it did")
        self.policies.chosen.connect(self.choose)
        self.why = WhyPanel(player)
        self.matching = MatchingPanel()
        self.history = HistoryPanel(player)
        self.breakpoints = BreakpointsPanel(player, actions)
        self.what_if = WhatIfPanel(player)
        self.tabs = QTabWidget(usesScrollButtons=False)
        self.tabs.tabBar().setAccessibleName("Panels")
        panels = {
            "Why": (self.why, "Why did it pull this arm?"),
            "Matching": (
                self.matching,
                "Why Thompson sampling pulls each arm with its chance of being best",
            ),
            "History": (self.history, "The rounds so far"),
            "Breakpoints": (self.breakpoints, "Set breakpoints, at which Play stops"),
            "What if": (self.what_if, "Try something else from this round"),
        }
        for title, (panel, tip) in panels.items():
            self.tabs.setTabToolTip(self.tabs.addTab(panel, title), tip)
        self.copy_button = tool("copy", "Copy Why as a picture", actions["copy_why"].trigger)
        self.tabs.currentChanged.connect(player.moved)
        self.tabs.currentChanged.connect(self._offer_matching)
        player.rebuilt.connect(self._offer_matching)
        self._filler = QWidget()  # It keeps a scoreboard that is alone at the top.
        self._filler.hide()
        self.setLayout(
            layout := column(
                column(row(self.title, None, self.copy_button), self.policies, spacing=0, margin=6),
                self.tabs,
                spacing=0,
                margin=1,
                grow=self.tabs,
            )
        )
        layout.addWidget(self._filler, 1)

    def show_only(self, parts: Sequence[QWidget]) -> None:
        """For a lesson: the scoreboard, one of the panels, or both."""
        panel = next((part for part in parts if self.tabs.indexOf(part) >= 0), None)
        self.policies.setVisible(self.policies in parts)
        self.title.setMinimumHeight(self.copy_button.sizeHint().height())
        self.copy_button.hide()
        self.tabs.tabBar().hide()
        self.tabs.setVisible(panel is not None)
        if panel:
            self.tabs.setCurrentWidget(panel)
        self._filler.setVisible(panel is None)
        self.setVisible(panel is not None or self.policies in parts)

    def _offer_matching(self) -> None:
        """Its tab is there for a policy that keeps posteriors, and for as long as it is open."""
        track, index = self.player.track, self.tabs.indexOf(self.matching)
        applies = track is not None and isinstance(track.policy.kind.beliefs, Posteriors)
        wanted = applies or self.tabs.currentIndex() == index
        if wanted != self.tabs.isTabVisible(index):
            self.tabs.setTabVisible(index, wanted)

    def choose(self, index: int) -> None:
        """In fast play, the row of a policy that was removed can stay for a few frames."""
        if (session := self.player.session) and index < len(session.tracks):
            self.player.choose(session.tracks[index])

    def minimumSizeHint(self) -> QSize:
        em = self.fontMetrics().height()
        return QSize(max(NARROWEST * em, self.tabs.tabBar().sizeHint().width() + 2), 16 * em)

    def show_round(self, session: Session) -> None:
        """The scoreboard. A wider one has more columns, and a lower one fewer rows in sight."""
        em = self.fontMetrics().height()
        header = ["policy", "arm", "why", "reward"]
        if self.width() > ROOMY * em:
            header.insert(3, "paid")
            if self.player.show_truth:
                header.append("regret")
        scores = [_scores(session, track) for track in session.tracks]
        rows = [[score[name] for name in header] for score in scores]
        pulled = [int(track.row(session.cursor)["arm"]) for track in session.tracks]
        arms = [Key("", ("arm", arm) if arm >= 0 else "line", "box") for arm in pulled]
        chosen = session.tracks.index(self.player.track) if self.player.track else -1
        keys = {0: [track_key(track) for track in session.tracks], 1: arms}
        newly_chosen = chosen != self.policies.marked
        self.policies.show_grid(Grid(header, rows), keys, chosen)
        self.policies.fit_height(max(3, self.height() // (6 * em)))
        if newly_chosen:
            self.policies.scrollTo(self.policies.contents.index(chosen, 0))
        self.title.setText(f"Round {session.cursor:,}" if session.cursor else "Before round 1")

    def show_explanation(self, why: Explanation) -> None:
        panel = self.tabs.currentWidget()
        if isinstance(panel, WhyPanel | MatchingPanel | HistoryPanel | WhatIfPanel):
            panel.show_explanation(why)


def _scores(session: Session, track: Track) -> dict[str, Cell]:
    now = track.row(session.cursor)
    latest = track.row(min(session.cursor, track.end))  # A rule that has failed keeps its totals.
    started, arm = session.cursor > 0, int(now["arm"])
    return {
        "policy": track.name,
        "arm": shortened(session.world.names[arm], 8) if arm >= 0 else "",
        "why": reason_word(track.policy.kind, now) if started else "",
        "paid": now["reward"] if started else "",
        "reward": latest["earned"],
        "regret": latest["regret"],
    }
